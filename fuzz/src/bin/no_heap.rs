//! The call for crash handlers, with any amount of memory.

#![no_main]

checks::target!(checks::no_heap);

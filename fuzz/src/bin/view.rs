//! The typed view and its edits.

#![no_main]

checks::target!(checks::view);

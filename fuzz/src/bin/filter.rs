//! The text filter.

#![no_main]

checks::target!(checks::filter);

//! Parsing, renaming and encoding again.

#![no_main]

checks::target!(checks::round_trip);

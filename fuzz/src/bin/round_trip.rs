//! Parsing, renaming and encoding again.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| checks::round_trip(input));

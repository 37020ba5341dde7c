//! Itanium demangling in every style.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| checks::itanium(input));

//! MSVC demangling with every switch.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| checks::msvc(input));

//! Generated MSVC symbols, against `msvc-demangler`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    checks::peers::MSVC_DEMANGLER.compare(&mut checks::Choices::Given(input));
});

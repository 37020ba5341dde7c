//! Generated Itanium symbols, against `cpp_demangle`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    checks::peers::CPP_DEMANGLE.compare(&mut checks::Choices::Given(input));
});

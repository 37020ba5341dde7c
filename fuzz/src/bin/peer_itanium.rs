//! Generated Itanium symbols, against `cpp_demangle`.

#![no_main]

checks::target!(|input| {
    checks::peers::CPP_DEMANGLE.compare(&mut checks::Choices::Given(input));
});

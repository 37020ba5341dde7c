//! Generated MSVC symbols, against `msvc-demangler`.

#![no_main]

checks::target!(|input| {
    checks::peers::MSVC_DEMANGLER.compare(&mut checks::Choices::Given(input));
});

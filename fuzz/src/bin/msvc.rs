//! MSVC demangling with every switch.

#![no_main]

checks::target!(checks::msvc);

//! Itanium demangling in every style.

#![no_main]

checks::target!(checks::itanium);

//! Mangling C++.

#![no_main]

checks::target!(checks::declarations);

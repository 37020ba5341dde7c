//! Names that are already demangled, and labels.

#![no_main]

checks::target!(checks::text);

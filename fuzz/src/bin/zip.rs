//! Wheels and zip files.

#![no_main]

checks::target!(checks::zip);

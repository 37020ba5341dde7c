//! Each compiler's reading, and the alternatives.

#![no_main]

checks::target!(checks::readings);

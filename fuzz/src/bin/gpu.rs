//! GPU decorations, off and on.

#![no_main]

checks::target!(checks::gpu);

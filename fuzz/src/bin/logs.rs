//! The errors of linkers and loaders.

#![no_main]

checks::target!(checks::logs);

//! Profilers' tables and traces.

#![no_main]

checks::target!(checks::profile);

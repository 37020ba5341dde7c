//! Containers and images.

#![no_main]

checks::target!(checks::inspect);

//! Demangles and mangles C++ symbols, and understands the names of GPU code.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod itanium;
mod msvc;
mod support;

pub use support::{Error, ErrorKind, Limits};

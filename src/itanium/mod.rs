//! The Itanium C++ ABI.

pub(crate) mod tables;
pub(crate) mod tree;

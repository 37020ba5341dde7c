//! The Microsoft ABI: a parser, a lossless tree, a printer and an encoder.

pub(crate) mod tables;
pub(crate) mod tree;

pub(crate) use tree::Tree;

//! The Itanium C++ ABI, as clang, GCC and nvcc use it.

mod abbreviate;
mod direct;
mod edit;
mod encode;
mod explain;
mod fields;
mod locate;
mod merge;
mod parse;
mod print;
pub(crate) mod tables;
pub(crate) mod tree;

pub(crate) use direct::{Direct, skim_entity};
pub(crate) use encode::Encoder;
pub(crate) use explain::explain;
pub(crate) use parse::{parse, parse_name, parse_type};
pub(crate) use print::{PrintOptions, Printer};
pub(crate) use tree::Tree;

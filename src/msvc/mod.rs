//! The Microsoft ABI: a parser, a lossless tree, a printer and an encoder.

mod budget;
mod compare;
mod direct;
mod edit;
mod encode;
mod explain;
mod literal;
mod parse;
mod print;
mod slots;
pub(crate) mod tables;
pub(crate) mod tree;

pub(crate) use direct::Direct;
pub(crate) use encode::Encoder;
pub(crate) use explain::{Slot, explain};
pub(crate) use parse::{parse, parse_name, starts_name};
pub(crate) use print::{PrintOptions, Printer};
pub(crate) use tree::Tree;

//! The GPU layer: the decorations that toolchains put on and around names of either ABI.

mod abi;
mod candidates;
pub(crate) mod cross_abi;
pub(crate) mod cuid;
mod entity;
mod form;
pub(crate) mod forms;
mod glance;
mod nvcc;
mod pattern;
mod peel;
mod print;
mod reader;
mod role;
mod rust;
#[cfg(test)]
mod tests;
mod trees;

pub use abi::Abi;
pub use cuid::CuidRecipe;
pub(crate) use entity::write_entity;
pub(crate) use form::{Form, Layer, Origin};
pub(crate) use glance::{is_special, may_be_rust_hash};
pub(crate) use nvcc::{is_module_id, tu_namespace};
pub(crate) use pattern::Values;
pub(crate) use peel::may_have_suffix;
pub(crate) use reader::{Core, Extent, Reader, is_c_identifier};
pub use role::Role;
pub(crate) use trees::{Root, Trees};

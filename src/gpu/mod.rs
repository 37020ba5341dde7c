//! The GPU layer: the decorations that toolchains put on and around names of either ABI.

mod abi;
pub(crate) mod cross_abi;
pub(crate) mod cuid;
mod form;
pub(crate) mod forms;
mod nvcc;
mod pattern;
mod peel;
mod print;
mod reader;
mod role;
mod rust;
mod trees;

pub use abi::Abi;
pub use cuid::CuidRecipe;
pub(crate) use form::Origin;
pub(crate) use reader::{Extent, Reader};
pub use role::Role;

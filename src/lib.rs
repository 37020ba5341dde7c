//! Demangles and mangles C++ symbols, and understands the names of GPU code.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod decl;
mod demangler;
mod explain;
#[cfg(feature = "std")]
mod filter;
mod gpu;
#[cfg(feature = "inspect")]
pub mod inspect;
mod itanium;
mod mangler;
mod msvc;
mod options;
mod short;
mod support;
mod symbol;

pub use decl::{Language, Target, UnknownTarget};
pub use demangler::{Demangler, demangle};
pub use explain::Explanation;
#[cfg(feature = "std")]
pub use filter::Filter;
pub use gpu::{Abi, CuidRecipe, Role};
pub use mangler::{MangleError, MangleErrorKind, MangleOptions, Mangled, Mangler, mangle};
pub use options::{Gpu, Options, Style};
pub use support::{Error, ErrorKind, Limits};
pub use symbol::{Part, Symbol};

#[cfg(all(doctest, feature = "inspect"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

//! What is known without an include. Each name has a scrap of C++, which is read only when a
//! lookup finds nothing else, so a text's own declarations win and start-up costs nothing.

mod attributes;
pub(super) mod gpu;
mod macros;
pub(super) mod platform;
pub(super) mod standard;
mod toolkits;

use alloc::string::String;

pub(super) use attributes::{changes_symbols, is_of_clang, is_unmodelled};
pub(super) use macros::{Predefined, predefined};

use crate::Target;
use crate::target::System;

/// A standard library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Library {
    Gnu,
    /// libstdc++ with the strings and lists that it had before C++11.
    OldGnu,
    /// With the name of its inline namespace.
    Llvm(&'static str),
    Microsoft,
}

impl Library {
    pub fn of(target: Target) -> Self {
        match target.system {
            System::Darwin => Self::Llvm("__1"),
            System::Android => Self::Llvm("__ndk1"),
            System::Emscripten | System::Wasi => Self::Llvm("__2"),
            System::Msvc => Self::Microsoft,
            _ => Self::Gnu,
        }
    }
}

/// The text in the first row of `table` that lists `name`, with the name in place of `$`.
fn row(table: &[(&str, &str)], name: &str) -> Option<String> {
    let (_, text) =
        table.iter().find(|(names, _)| names.split(' ').any(|listed| listed == name))?;
    Some(text.replace('$', name))
}

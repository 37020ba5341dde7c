//! How a header is expanded, and which of its declarations are listed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::path::PathBuf;

use super::{CompileCommand, HeaderError};
use crate::Language;

/// How [`Header::open`](crate::Header::open) expands a file, and what of it is listed.
///
/// ```
/// let mut options = kmangle::HeaderOptions::default();
/// options.include_directories.push("include".into());
/// options.macros.push(kmangle::Macro::Define("_GLIBCXX_USE_CXX11_ABI=0".into()));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeaderOptions {
    /// Where included files are sought.
    pub include_directories: Vec<PathBuf>,
    /// Where they are sought after that, as system headers.
    pub system_include_directories: Vec<PathBuf>,
    /// Macros to define and undefine, in order.
    pub macros: Vec<Macro>,
    /// The standard as a compiler names it, such as `c++20`. Default: `gnu++17`.
    pub standard: Option<String>,
    /// clang's name for the standard library, such as `libc++`. Default: the compiler's own.
    pub standard_library: Option<String>,
    /// How the file is compiled. The fields above come on top of its options.
    pub compile_command: Option<CompileCommand>,
    /// What expands the file.
    pub preprocessor: Preprocessor,
    /// Also list what is declared in included files at or under these paths.
    pub from: Vec<PathBuf>,
}

/// A macro on a compiler's command line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Macro {
    /// `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
    Define(String),
    /// `NAME`.
    Undefine(String),
}

/// What expands a header.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preprocessor {
    /// A compiler on `PATH` that fits the compiler and the target, or else the built-in reader.
    #[default]
    Any,
    /// This program, which takes the options of clang or of GCC.
    Program(PathBuf),
    /// The built-in reader, which follows no `#include` and refuses what it cannot know.
    BuiltIn,
}

impl Macro {
    pub(super) fn argument(&self) -> String {
        match self {
            Self::Define(definition) => format!("-D{}", definition.trim_start()),
            Self::Undefine(name) => format!("-U{}", name.trim()),
        }
    }

    pub(super) fn directive(&self) -> String {
        match self {
            Self::Define(definition) => {
                let line = definition.lines().next().unwrap_or("");
                let (name, value) = line.split_once('=').unwrap_or((line, "1"));
                format!("#define {name} {value}\n")
            }
            Self::Undefine(name) => format!("#undef {name}\n"),
        }
    }

    /// A compiler would take `@name` for a file of further options.
    fn check(&self) -> Result<(), HeaderError> {
        let (Self::Define(text) | Self::Undefine(text)) = self;
        match text.trim_start().starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '$')) {
            true => Ok(()),
            false => Err(HeaderError::options(format_args!("`{text}` names no macro"))),
        }
    }
}

impl HeaderOptions {
    /// These options on top of those of the compile command, once they are checked.
    pub(super) fn merged(&self) -> Result<Self, HeaderError> {
        let mut merged = self.clone();
        if let Some(command) = &self.compile_command {
            let flags = &command.flags;
            merged.macros = [&flags.macros[..], &self.macros].concat();
            merged.standard = merged.standard.or(flags.standard.clone());
            merged.standard_library = merged.standard_library.or(flags.standard_library.clone());
        }
        merged.macros.iter().try_for_each(Macro::check)?;
        for name in [&mut merged.standard, &mut merged.standard_library].into_iter().flatten() {
            *name = name.trim().to_lowercase();
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "+.".contains(c)) {
                return Err(HeaderError::options(format_args!("`{name}` names no standard")));
            }
        }
        Ok(merged)
    }

    /// The value of `__cplusplus`, if a standard is given.
    pub(super) fn cplusplus(
        &self,
        language: Option<Language>,
    ) -> Result<Option<&'static str>, HeaderError> {
        let is_of_c = |name: &str| {
            name.starts_with("cl") || language == Some(Language::C) && !name.contains("++")
        };
        let Some(standard) = self.standard.as_deref().filter(|it| !is_of_c(it)) else {
            return Ok(None);
        };
        Ok(Some(match standard.strip_prefix("c++").or(standard.strip_prefix("gnu++")) {
            Some("98" | "03") => "199711L",
            Some("11" | "0x") => "201103L",
            Some("14" | "1y") => "201402L",
            Some("17" | "1z") => "201703L",
            Some("20" | "2a") => "202002L",
            Some("23" | "2b") => "202302L",
            Some("26" | "2c") => "202400L",
            _ => {
                return Err(HeaderError::options(format_args!(
                    "`{standard}` is no standard of C++: expected one such as c++17 or gnu++20"
                )));
            }
        }))
    }
}

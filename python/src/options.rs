//! Keyword arguments as the library's options.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use kmangle::{Gpu, Language, Limits, MangleOptions, Options, Role, Style, inspect};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};

use crate::work::DEEPEST;

pub type Keywords<'a, 'py> = &'a Bound<'py, PyDict>;

pub fn reading(keywords: Option<Keywords>) -> PyResult<Options> {
    const STYLES: [(&str, Style); 2] = [("llvm", Style::Llvm), ("gnu", Style::Gnu)];
    const MODES: [(&str, Gpu); 3] =
        [("annotate", Gpu::Annotate), ("strip", Gpu::Strip), ("raw", Gpu::Raw)];
    gather(keywords, |options: &mut Options, keyword| match keyword.name {
        "style" => keyword.set(&mut options.style, |it| it.one_of(STYLES)),
        "gpu" => keyword.set(&mut options.gpu, |it| it.one_of(MODES)),
        "compiler" => keyword.set(&mut options.compiler, |it| it.parsed().map(Some)),
        "short" => keyword.set(&mut options.short, |it| it.number(1, usize::MAX).map(Some)),
        "params" => keyword.set(&mut options.params, Keyword::value),
        "types" => keyword.set(&mut options.types, Keyword::value),
        "verbose" => keyword.set(&mut options.verbose, Keyword::value),
        "strip_underscore" => keyword.set(&mut options.strip_underscore, Keyword::value),
        "access_specifier" => keyword.set(&mut options.access_specifier, Keyword::value),
        "calling_convention" => keyword.set(&mut options.calling_convention, Keyword::value),
        "return_type" => keyword.set(&mut options.return_type, Keyword::value),
        "member_type" => keyword.set(&mut options.member_type, Keyword::value),
        "variable_type" => keyword.set(&mut options.variable_type, Keyword::value),
        _ => limit(&mut options.limits, keyword),
    })
}

pub fn writing(keywords: Option<Keywords>) -> PyResult<MangleOptions> {
    use Language::{C, Cpp, Cuda, Hip, OpenCl};
    const LANGUAGES: [(&str, Language); 5] =
        [("c++", Cpp), ("cuda", Cuda), ("hip", Hip), ("opencl", OpenCl), ("c", C)];
    let path = |it: &Keyword| Ok(Some(it.value::<PathBuf>()?.to_string_lossy().into()));
    let pairs = |it: &Keyword| it.value.cast::<PyMapping>()?.items()?.extract();
    gather(keywords, |options: &mut MangleOptions, keyword| match keyword.name {
        "target" => keyword.set(&mut options.target, |it| it.parsed().map(Some)),
        "compiler" => keyword.set(&mut options.compiler, |it| it.parsed().map(Some)),
        "language" => keyword.set(&mut options.language, |it| it.one_of(LANGUAGES).map(Some)),
        "rdc" => keyword.set(&mut options.rdc, Keyword::value),
        "tu_id" => keyword.set(&mut options.tu_id, Keyword::value),
        "cuid" => keyword.set(&mut options.cuid, Keyword::value),
        "compile_command" => keyword.set(&mut options.compile_command, Keyword::value),
        "source" => keyword.set(&mut options.source, path),
        "block" => keyword.set(&mut options.block, |it| it.number(1, u32::MAX).map(Some)),
        "parameter" => keyword.set(&mut options.parameter, |it| it.number(0, u32::MAX).map(Some)),
        "renames" => keyword.set(&mut options.renames, pairs),
        _ => limit(&mut options.limits, keyword),
    })
}

pub fn scanning(keywords: Option<Keywords>) -> PyResult<inspect::Options> {
    gather(keywords, |options: &mut inspect::Options, keyword| match keyword.name {
        "max_decompressed" => {
            keyword.set(&mut options.max_decompressed, |it| it.number(0, u64::MAX))
        }
        "max_nesting" => keyword.set(&mut options.max_nesting, |it| it.number(0, 256)),
        "max_expansion" => keyword.set(&mut options.max_expansion, |it| it.number(0, u64::MAX)),
        _ => Err(keyword.unexpected()),
    })
}

pub fn role(name: &str) -> PyResult<Role> {
    one_of(name, Role::ALL.iter().map(|&role| (role.as_str(), role)))
}

fn limit(limits: &mut Limits, keyword: &Keyword) -> PyResult<()> {
    match keyword.name {
        "max_input" => keyword.set(&mut limits.input, |it| it.number(0, usize::MAX)),
        "max_output" => keyword.set(&mut limits.output, |it| it.number(0, usize::MAX)),
        "max_depth" => keyword.set(&mut limits.depth, |it| it.number(0, DEEPEST)),
        "max_steps" => keyword.set(&mut limits.steps, |it| it.number(0, u32::MAX)),
        _ => Err(keyword.unexpected()),
    }
}

fn gather<T: Default>(
    keywords: Option<Keywords>,
    set: impl Fn(&mut T, &Keyword) -> PyResult<()>,
) -> PyResult<T> {
    let mut options = T::default();
    for (name, value) in keywords.into_iter().flatten() {
        set(&mut options, &Keyword { name: &name.extract::<String>()?, value })?;
    }
    Ok(options)
}

struct Keyword<'a, 'py> {
    name: &'a str,
    value: Bound<'py, PyAny>,
}

impl<'py> Keyword<'_, 'py> {
    /// `None` leaves the default. An error gets the keyword's name.
    fn set<T>(&self, option: &mut T, read: impl FnOnce(&Self) -> PyResult<T>) -> PyResult<()> {
        let py = self.value.py();
        if !self.value.is_none() {
            *option = read(self).map_err(|error| {
                let message = format!("{}: {}", self.name, error.value(py));
                match error.is_instance_of::<PyTypeError>(py) {
                    true => PyTypeError::new_err(message),
                    false => PyValueError::new_err(message),
                }
            })?;
        }
        Ok(())
    }

    fn value<T: FromPyObjectOwned<'py>>(&self) -> PyResult<T> {
        self.value.extract().map_err(Into::into)
    }

    fn parsed<T: FromStr<Err: Display>>(&self) -> PyResult<T> {
        self.value::<String>()?.parse().map_err(|error| PyValueError::new_err(format!("{error}")))
    }

    fn number<T: TryFrom<i128> + PartialOrd + Display>(&self, least: T, most: T) -> PyResult<T> {
        // `short=True` would be a width of 1.
        if self.value::<bool>().is_ok() {
            return Err(PyTypeError::new_err("expected a number, not a bool"));
        }
        let number = self.value::<i128>()?;
        T::try_from(number).ok().filter(|it| least <= *it && *it <= most).ok_or_else(|| {
            PyValueError::new_err(format!("{number} is not between {least} and {most}"))
        })
    }

    fn one_of<T: Copy, const N: usize>(&self, choices: [(&str, T); N]) -> PyResult<T> {
        one_of(&self.value::<String>()?, choices.into_iter())
    }

    fn unexpected(&self) -> PyErr {
        PyTypeError::new_err(format!("unexpected keyword argument '{}'", self.name))
    }
}

fn one_of<'a, T>(word: &str, choices: impl Iterator<Item = (&'a str, T)> + Clone) -> PyResult<T> {
    choices.clone().find(|(name, _)| *name == word).map(|(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.map(|(name, _)| name).collect();
        PyValueError::new_err(format!("'{word}' is none of {}", names.join(", ")))
    })
}

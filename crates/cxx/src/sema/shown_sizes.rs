//! The number that nvcc writes for a known `sizeof` or `alignof` in a dependent expression.
//!
//! It takes the size of the outermost part of the type as it is written. For a typedef or a
//! qualifier that is 0, with an alignment of 1.

use super::Sema;
use crate::error::{Outcome, refuse};
use crate::lex::Name;
use crate::model::*;
use crate::prelude::gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outermost {
    Type,
    Alias,
    Unknown,
}

impl Sema {
    /// What `name` is, which has stood for `ty`.
    pub(crate) fn outermost_of_name(&self, name: &Name, ty: Term) -> Outermost {
        let class = self.tag_of(ty).map(|class| &self.scopes[class]);
        if class.is_none_or(|it| it.is_named_by_typedef || it.name.as_ref() != Some(name)) {
            return Outermost::Alias;
        }
        // As in C, a class may have a typedef of its own name.
        let is_built_in = gpu::text(name, self.settings.language).is_some();
        match is_built_in || self.typedef_names.get(name).is_some() {
            true => Outermost::Unknown,
            false => Outermost::Type,
        }
    }

    pub(crate) fn note_typedef(&mut self, name: &Name) {
        if self.spelling().folds_constants {
            self.typedef_names.insert(name.clone(), ());
        }
    }

    /// Notes how `ty` was written in a `sizeof`.
    pub(crate) fn note_measured(&mut self, ty: Term, outermost: Outermost) {
        let known = self.measured.entry(ty, || outermost);
        if *known != outermost {
            *known = Outermost::Unknown;
        }
    }

    /// The literal that stands for `measure` of `operand`, if that is not its value.
    pub fn shown_measure(&mut self, measure: Measure, operand: Term) -> Outcome<Option<Term>> {
        let outermost = match self.form(self.bare(operand)) {
            Form::Integer(..) | Form::Float(..) => Outermost::Type,
            Form::Qualified(..) => Outermost::Alias,
            _ => self.measured.get(&operand).copied().unwrap_or(Outermost::Unknown),
        };
        match outermost {
            Outermost::Type => Ok(None),
            Outermost::Alias => {
                let ty = self.builtin(self.size_type())?;
                self.term(Form::Integer(ty, (measure != Measure::Size).into())).map(Some)
            }
            Outermost::Unknown => refuse!(
                NotModelled,
                "beside a template parameter, nvcc may write a size as 0, depending on how its type is named"
            ),
        }
    }
}

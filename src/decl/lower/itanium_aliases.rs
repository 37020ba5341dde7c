//! Types that mention a template parameter only where an alias drops it, as `void_t<T>*` does.
//!
//! clang mangles such a type as it was written, and not as what it means. So it takes a
//! substitution of its own, which an equal type does not refer to.

use super::itanium::Lowering;
use super::unsupported;
use crate::decl::error::Outcome;
use crate::decl::model::*;
use crate::itanium::tree::Id;

/// What is done with a type for which that depends on how the alias was defined. A symbol that
/// has one is made both ways, and is given only if both agree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sugar {
    Absent,
    Shared,
    Distinct,
}

impl Lowering<'_> {
    pub fn sugared_type(&mut self, written: Term, meaning: Term) -> Outcome<Id> {
        // A class is known by its declaration, and a built-in type has no spelling of its own.
        let is_plain = matches!(self.unit.form(meaning), Form::Tag(_))
            || matches!(self.unit.form(self.unit.unqualified(meaning)), Form::Builtin(_));
        let (inner, qualifiers) = self.unit.split(written);
        match *self.unit.form(inner) {
            Form::Applied(..) => Err(unsupported("template arguments as they were written")),
            Form::Guarded(inner, _) if self.unit.is_dependent(inner) => {
                self.unit.qualified(inner, qualifiers).and_then(|inner| self.ty(inner))
            }
            Form::Guarded(..) | Form::Member { .. } if is_plain => self.ty(meaning),
            Form::Guarded(..) | Form::Member { .. } if self.sugar != Sugar::Distinct => {
                self.sugar = Sugar::Shared;
                self.ty(meaning)
            }
            Form::Guarded(..) | Form::Member { .. } => self.distinct_type(meaning),
            _ => self.distinct_type(written),
        }
    }

    fn distinct_type(&mut self, ty: Term) -> Outcome<Id> {
        let id = self.new_type(ty)?;
        self.tree.keep_distinct(id);
        Ok(id)
    }
}

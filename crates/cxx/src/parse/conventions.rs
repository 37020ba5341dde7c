//! Calling conventions and promises, which go through pointers and arrays to reach a function type.

use super::Parser;
use super::attributes::check_combined;
use super::declarators::Step;
use crate::error::{Outcome, refuse};
use crate::model::*;
use crate::target::Arch;

impl Parser<'_> {
    /// `ty` with `noreturn` or `nothrow` on the function that it is or points to.
    pub(super) fn with_promises(
        &mut self,
        ty: Term,
        no_return: bool,
        no_throw: bool,
        behind_qualifier: Option<Term>,
    ) -> Outcome<Term> {
        if let Form::Function(signature) = self.form(ty).clone() {
            let noexcept = signature
                .noexcept
                .or(no_throw.then(|| self.sema.integer(Builtin::Bool, 1)).transpose()?);
            let no_return = no_return || signature.no_return;
            return self.changed(
                ty,
                Signature { noexcept, no_return, ..signature },
                behind_qualifier,
            );
        }
        let Some((inner, step)) = self.last_step(ty) else { return Ok(ty) };
        self.deeper(|parser| parser.with_promises(inner, no_return, no_throw, behind_qualifier))
            .and_then(|inner| self.derive(inner, &step))
    }

    /// `ty` with `convention` on the function that it is or points to, if there is one.
    pub(super) fn with_convention(
        &mut self,
        ty: Term,
        convention: Convention,
        behind_qualifier: Option<Term>,
    ) -> Outcome<Option<Term>> {
        match self.form(ty).clone() {
            Form::Function(signature) => {
                let target = self.settings.target;
                check_combined(signature.convention, convention)?;
                let convention = match (convention, target.arch) {
                    (
                        Convention::Microsoft
                        | Convention::SystemV
                        | Convention::Swift
                        | Convention::PreserveMost
                        | Convention::PreserveAll
                        | Convention::Registers(_),
                        _,
                    ) => Some(convention),
                    (Convention::Vectorcall, Arch::X86_64) => Some(convention),
                    (Convention::Cdecl, _) if !target.is_windows() => None,
                    (_, Arch::X86) if !signature.variadic => Some(convention),
                    _ => None,
                };
                return self
                    .changed(ty, Signature { convention, ..signature }, behind_qualifier)
                    .map(Some);
            }
            // Instantiation rebuilds this pointer, and takes `__cdecl` for no convention at all.
            Form::MemberPointer { member, .. }
                if convention == Convention::Cdecl
                    && self.is_dependent(ty)
                    && self.signature(member).is_some() =>
            {
                return self.with_convention(ty, Convention::Thiscall, behind_qualifier);
            }
            Form::Array(_, Some(bound)) if self.is_dependent(bound) => return Ok(None),
            _ => {}
        }
        let Some((inner, step)) = self.last_step(ty) else { return Ok(None) };
        let inner =
            self.deeper(|parser| parser.with_convention(inner, convention, behind_qualifier))?;
        inner.map(|inner| self.derive(inner, &step)).transpose()
    }

    /// The function that `ty` leads to through a qualified pointer, if the compiler is clang.
    pub(super) fn function_behind_qualifier(&self, mut ty: Term) -> Option<Term> {
        let mut is_qualified = false;
        while let Some((inner, step)) = self.last_step(ty) {
            is_qualified |= matches!(step, Step::Qualify(_));
            ty = inner;
        }
        let is_function = matches!(self.form(ty), Form::Function(_));
        (is_function && is_qualified && self.sema.spelling().has_clang_types).then_some(ty)
    }

    /// What `ty` is derived from and how, if an attribute goes through it.
    fn last_step(&self, ty: Term) -> Option<(Term, Step)> {
        Some(match *self.form(ty) {
            Form::Pointer(inner) => (inner, Step::Pointer),
            Form::Reference(inner, kind) => (inner, Step::Reference(kind)),
            Form::MemberPointer { class, member } => (member, Step::MemberPointer(class)),
            Form::Qualified(inner, qualifiers) => (inner, Step::Qualify(qualifiers)),
            Form::Array(inner, bound) => (inner, Step::Array(bound)),
            _ => return None,
        })
    }

    /// clang builds the type anew around a changed function, and loses a qualifier if it is the
    /// outermost part of a typedef. Where a qualifier was written is not kept here.
    fn changed(
        &mut self,
        old: Term,
        new: Signature,
        behind_qualifier: Option<Term>,
    ) -> Outcome<Term> {
        let new = self.sema.term(Form::Function(new))?;
        if behind_qualifier == Some(old)
            && self.sema.without_convention(new, Convention::Cdecl)? != old
        {
            refuse!(
                NotModelled,
                "an attribute is not supported on a function behind a typedef of a qualified pointer"
            );
        }
        Ok(new)
    }
}

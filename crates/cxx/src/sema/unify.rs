//! Matching a pattern with a type. It only proposes arguments; substituting them is the proof.

use alloc::vec::Vec;

use super::Sema;
use crate::error::{Outcome, refuse};
use crate::model::*;

/// The argument proposed for each parameter.
pub(super) type Slots = [Option<Term>];

impl Sema {
    /// Proposes arguments that would make `pattern` into `actual`. False means that their forms
    /// differ, which rules out a partial specialization.
    pub(super) fn unify(
        &mut self,
        pattern: Term,
        actual: Term,
        slots: &mut Slots,
    ) -> Outcome<bool> {
        if !self.is_dependent(pattern) {
            return Ok(match (self.form(pattern), self.form(actual)) {
                (Form::Integer(_, a), Form::Integer(_, b)) => a == b,
                _ => pattern == actual || self.sort(pattern) == Sort::Value,
            });
        }
        self.nested(|sema| sema.unify_forms(pattern, actual, slots))
    }

    fn unify_forms(&mut self, pattern: Term, actual: Term, slots: &mut Slots) -> Outcome<bool> {
        match (self.form(pattern).clone(), self.form(actual).clone()) {
            (Form::Parameter { index, sort, shape, .. }, _) => {
                if let (Sort::Value, Some(ty), &Form::Integer(own, _)) =
                    (sort, shape, self.form(actual))
                    && !self.has_placeholder(ty)?
                    && !self.unify(ty, own, slots)?
                {
                    if self.tag_of(ty).or(self.tag_of(own)).is_some() {
                        return Ok(false);
                    }
                    if self.settings.compiler != Default::default() {
                        refuse!(
                            NotModelled,
                            "compilers differ on deducing a value from one of another type"
                        );
                    }
                }
                if let (
                    Sort::Value,
                    Some(ty),
                    Form::Unary("&", _) | Form::Null(_) | Form::Float(..),
                ) = (sort, shape, self.form(actual))
                    && self.is_dependent(ty)
                    && !self.is_dependent(actual)
                {
                    let own = self.value_type(actual)?;
                    self.unify(ty, own, slots)?;
                }
                let first = slots
                    .get_mut(index as usize)
                    .map_or(actual, |slot| *slot.get_or_insert(actual));
                // Substitution would hide a conflict between `T` and `const T`.
                Ok(sort != Sort::Type || first == actual || self.any_dependent(&[first, actual]))
            }
            (Form::Qualified(inner, qualifiers), _) => {
                let own = self.qualifiers(actual);
                let actual = self.requalified(actual, own.without(qualifiers))?;
                Ok(self.unify(inner, actual, slots)? && own | qualifiers == own)
            }
            (Form::Pointer(a), Form::Pointer(b))
            | (Form::BlockPointer(a), Form::BlockPointer(b))
            | (Form::Reference(a, _), Form::Reference(b, _))
            | (Form::Vector(a, ..), Form::Vector(b, ..))
            | (Form::Complex(a), Form::Complex(b))
            | (Form::Atomic(a), Form::Atomic(b)) => {
                self.unify_referents(pattern, actual, a, b, slots)
            }
            (
                Form::MemberPointer { class, member },
                Form::MemberPointer { class: b, member: c },
            ) => Ok(self.unify(class, b, slots)? && self.unify(member, c, slots)?),
            (Form::Array(a, bound), Form::Array(b, length)) => Ok(bound.is_some()
                == length.is_some()
                && self.unify_bound(bound, length, slots)?
                && self.unify(a, b, slots)?),
            (Form::Function(a), Form::Function(b)) => {
                if a.marks != b.marks {
                    refuse!(
                        NotModelled,
                        "deduction from a function with `noescape` is not supported"
                    );
                }
                let throws = self.integer(Builtin::Bool, 0)?;
                Ok(self.unify_lists(&a.params, &b.params, slots)?
                    && self.unify(a.result, b.result, slots)?
                    && self.unify_optional(a.noexcept, b.noexcept.or(Some(throws)), slots)?)
            }
            (Form::Applied(template, args), Form::Applied(other, others)) => Ok(self
                .unify(template, other, slots)?
                && self.unify_lists(&args, &others, slots)?),
            (Form::Applied(template, args), Form::Tag(class)) => {
                let Some((other, others)) = self.scopes[class].instance.clone() else {
                    return Ok(false);
                };
                let has_pack =
                    |id: TemplateId| self.templates[id].parameters.iter().any(|it| it.pack);
                if let Form::Parameter { shape: Some(shape), .. } = *self.form(template)
                    && matches!(*self.form(shape), Form::Template(own) if !has_pack(own) && has_pack(other))
                    && self.flattened(&others).len() == args.len()
                {
                    refuse!(
                        NotModelled,
                        "compilers differ on whether a template with a pack fits this parameter"
                    );
                }
                let other = self.term(Form::Template(other))?;
                Ok(self.unify(template, other, slots)?
                    && self.unify_lists(&args, &others, slots)?)
            }
            (Form::Cast(Cast::Implicit, _, operands), _) => self.unify(operands[0], actual, slots),
            (Form::Guarded(meaning, _) | Form::Unary("()", meaning), _) => {
                self.unify(meaning, actual, slots)
            }
            (
                Form::Member { .. } | Form::Decltype(_) | Form::Trait(..) | Form::BoundPack(..),
                _,
            ) => Ok(true),
            _ => Ok(self.sort(pattern) == Sort::Value),
        }
    }

    /// `T&&` is an lvalue reference when `T` is one, though only a function deduces that.
    fn unify_referents(
        &mut self,
        pattern: Term,
        actual: Term,
        inner: Term,
        actual_inner: Term,
        slots: &mut Slots,
    ) -> Outcome<bool> {
        match (self.form(pattern), self.form(actual)) {
            (Form::Reference(_, Reference::Rvalue), Form::Reference(_, Reference::Lvalue)) => {
                self.unify(inner, actual, slots).map(|_| false)
            }
            _ => self.unify(inner, actual_inner, slots),
        }
    }

    fn unify_optional(
        &mut self,
        pattern: Option<Term>,
        actual: Option<Term>,
        slots: &mut Slots,
    ) -> Outcome<bool> {
        pattern.zip(actual).map_or(Ok(true), |(pattern, actual)| self.unify(pattern, actual, slots))
    }

    /// The bound of an array gives its value to a parameter of any integer type.
    pub(super) fn unify_bound(
        &mut self,
        pattern: Option<Term>,
        actual: Option<Term>,
        slots: &mut Slots,
    ) -> Outcome<bool> {
        match pattern.zip(actual).map(|(pattern, actual)| {
            (self.form(self.bare(pattern)).clone(), self.form(actual).clone())
        }) {
            Some((Form::Parameter { index, shape: Some(ty), .. }, Form::Integer(_, length)))
                if self.integer_type(ty).is_some() =>
            {
                if slots.get(index as usize).is_some_and(Option::is_none) {
                    self.check_deduced_bound(ty)?;
                }
                let length = self.term(Form::Integer(ty, length))?;
                self.unify_optional(pattern, Some(length), slots)
            }
            _ => self.unify_optional(pattern, actual, slots),
        }
    }

    pub(super) fn unify_lists(
        &mut self,
        patterns: &[Term],
        actuals: &[Term],
        slots: &mut Slots,
    ) -> Outcome<bool> {
        let (patterns, actuals) = (self.flattened(patterns), self.flattened(actuals));
        self.spend(actuals.len())?;
        let mut actuals = &actuals[..];
        let mut fits = true;
        for (position, &pattern) in patterns.iter().enumerate() {
            if let Form::Expansion(pattern) = *self.form(pattern) {
                let later =
                    patterns[position + 1..].iter().filter(|&&later| !self.is_expansion(later));
                let (taken, rest) = actuals.split_at(actuals.len().saturating_sub(later.count()));
                fits &= self.unify_pack(pattern, taken, slots)?;
                actuals = rest;
            } else {
                let Some(&actual) = actuals.split_off_first() else { return Ok(false) };
                fits &= !self.is_expansion(actual) && self.unify(pattern, actual, slots)?;
            }
        }
        Ok(fits)
    }

    pub(super) fn unify_pack(
        &mut self,
        pattern: Term,
        actuals: &[Term],
        slots: &mut Slots,
    ) -> Outcome<bool> {
        let mut packs: Vec<(usize, Option<Term>, Vec<Term>)> = Vec::new();
        for pack in self.packs_in(pattern)? {
            if let Form::Parameter { index, .. } = *self.form(pack)
                && let Some(slot) = slots.get_mut(index as usize)
            {
                packs.push((index as usize, slot.take(), Vec::new()));
            }
        }
        let mut fits = true;
        for &actual in actuals {
            let (element, is_open) = match *self.form(actual) {
                Form::Expansion(inner) => (inner, true),
                _ => (actual, false),
            };
            fits &= self.unify(pattern, element, slots)?;
            for (index, _, items) in &mut packs {
                match slots[*index].take() {
                    Some(item) if is_open => items.push(self.term(Form::Expansion(item))?),
                    item => items.extend(item),
                }
            }
        }
        for (index, earlier, items) in packs {
            let is_deduced = earlier.is_none() && items.len() == actuals.len();
            slots[index] =
                if is_deduced { Some(self.term(Form::Pack(items.into()))?) } else { earlier };
        }
        Ok(fits)
    }
}

//! Implicit conversions, and which of two is the better.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::typing::untyped;
use super::{Sema, viable};
use crate::error::{Outcome, refuse};
use crate::model::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Exact,
    /// Of an enumeration to the type that it is declared with.
    Underlying,
    Promotion,
    Conversion,
    PointerToBool,
    /// By a constructor or a conversion function.
    User,
    Ellipsis,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Conversion {
    pub rank: Rank,
    /// The function of a conversion of rank `User`, unless several fit or it fills an aggregate.
    pub by: Option<FunctionId>,
    /// The target, or what it refers to.
    pub to: Term,
    pub binds: Option<Reference>,
    /// Whether it binds the object of a member function that has no `&` or `&&`.
    pub takes_any_object: bool,
    /// Whether it is exact but for the qualifiers or the `noexcept` of what is pointed to.
    pub adjusts: bool,
    /// The length of the array that it fills from a list.
    pub length: Option<i128>,
}

impl Conversion {
    pub fn new(rank: Rank, to: Term) -> Self {
        Self {
            rank,
            by: None,
            to,
            binds: None,
            takes_any_object: false,
            adjusts: false,
            length: None,
        }
    }
}

impl Sema {
    /// How `argument` converts to `to`, if it does.
    pub(super) fn conversion(
        &mut self,
        argument: Term,
        to: Term,
        allows_user: bool,
    ) -> Outcome<Option<Conversion>> {
        self.nested(|sema| {
            let to = sema.unqualified(sema.canonical(to));
            let (target, binds) = match *sema.form(to) {
                Form::Reference(referent, kind) => (referent, Some(kind)),
                _ => (to, None),
            };
            let takes_temporary = binds != Some(Reference::Lvalue)
                || sema.qualifiers(target).cv() == Qualifiers::CONST;
            let found = match sema.form(argument).clone() {
                Form::Braces(items) if takes_temporary => {
                    sema.list_conversion(&items, target, allows_user)?
                }
                Form::Braces(_) => None,
                _ => sema.value_conversion(argument, to, takes_temporary, allows_user)?,
            };
            Ok(found.map(|found| Conversion { to: target, binds, ..found }))
        })
    }

    fn value_conversion(
        &mut self,
        argument: Term,
        to: Term,
        takes_temporary: bool,
        allows_user: bool,
    ) -> Outcome<Option<Conversion>> {
        let Some(argument) = self.chosen_overload(argument, to)? else { return Ok(None) };
        let from = self.argument_type(argument).map(|ty| self.canonical(ty))?;
        let (source, target) = (self.referent(from), self.referent(to));
        let is_class = self.class_of(target).is_some();
        let binds_rvalue = target != to && !self.is_lvalue(to);
        if (is_class || target != to) && self.is_related(source, target)? {
            let is_function = self.signature(source).is_some();
            let fits = match self.form(to) {
                Form::Reference(_, kind) => {
                    self.qualifiers(target).cv().includes(self.qualifiers(source).cv())
                        && (is_function
                            || if self.is_lvalue(from) {
                                *kind == Reference::Lvalue
                            } else {
                                takes_temporary
                            })
                }
                _ => true,
            };
            let rank = if self.class_of(source) == self.class_of(target) {
                Rank::Exact
            } else {
                Rank::Conversion
            };
            return Ok(fits.then_some(Conversion::new(rank, to)));
        }
        if binds_rvalue && self.is_lvalue(from) && self.are_similar(source, target) {
            return Ok(None);
        }
        if is_class || self.class_of(source).is_some() {
            return if allows_user {
                self.user_conversion(argument, to, takes_temporary, false)
            } else {
                Ok(None)
            };
        }
        let (source, target) = (self.decayed(from)?, self.unqualified(target));
        let rank =
            if takes_temporary { self.standard_rank(argument, source, target)? } else { None };
        Ok(rank.map(|rank| Conversion {
            adjusts: rank == Rank::Exact && source != target,
            ..Conversion::new(rank, to)
        }))
    }

    /// `argument`, or the one of its overloads that has the type that `to` calls for.
    pub(super) fn chosen_overload(&mut self, argument: Term, to: Term) -> Outcome<Option<Term>> {
        if !self.is_overload_set(argument) {
            return Ok(Some(argument));
        }
        let (name, has_ampersand) = match *self.form(self.bare(argument)) {
            Form::Unary("&", name) => (name, true),
            _ => (argument, false),
        };
        let wanted = match *self.form(self.unqualified(self.referent(to))) {
            Form::Pointer(ty) | Form::MemberPointer { member: ty, .. } => ty,
            Form::Tag(_) => return Err(untyped()),
            _ => self.referent(to),
        };
        let function =
            self.signature(wanted).is_some().then(|| viable(self.function_of_type(name, wanted)));
        let Some(function) = function.transpose()?.flatten() else { return Ok(None) };
        let function = self.term(Form::Functions([function].into(), None))?;
        Ok(Some(if has_ampersand { self.term(Form::Unary("&", function))? } else { function }))
    }

    /// Whether an expression names functions among which only a context can choose.
    pub(super) fn is_overload_set(&self, expression: Term) -> bool {
        match self.form(self.overloaded_name(expression)) {
            Form::Functions(functions, given) => {
                functions.len() != 1
                    || given.is_none() && self.functions[functions[0]].parameters.is_some()
            }
            _ => false,
        }
    }

    /// An expression without its `&`.
    pub(super) fn overloaded_name(&self, expression: Term) -> Term {
        match *self.form(self.bare(expression)) {
            Form::Unary("&", name) => self.bare(name),
            _ => self.bare(expression),
        }
    }

    /// Whether a reference to `target` can be bound to `source`, qualifiers aside.
    pub(super) fn is_related(&mut self, source: Term, target: Term) -> Outcome<bool> {
        match (self.class_of(source), self.class_of(target)) {
            (Some(derived), Some(base)) => self.derives(derived, base),
            _ => match (self.form(source).clone(), self.form(target).clone()) {
                (Form::Array(a, _), Form::Array(b, None)) => self.is_same_unqualified(a, b),
                (Form::Function(_), _) => Ok(self.promises_more(source, target)),
                _ => self.is_same_unqualified(source, target),
            },
        }
    }

    pub(super) fn is_same_unqualified(&mut self, a: Term, b: Term) -> Outcome<bool> {
        Ok(self.requalified(self.canonical(a), Qualifiers::NONE)?
            == self.requalified(self.canonical(b), Qualifiers::NONE)?)
    }

    /// Whether the function type `from` is `to`, perhaps with a `noexcept` or a `noreturn` more.
    pub(super) fn promises_more(&self, from: Term, to: Term) -> bool {
        self.signature(from).zip(self.signature(to)).is_some_and(|(from, to)| {
            let (noexcept, no_return) =
                (to.noexcept.and(from.noexcept), to.no_return && from.no_return);
            let marks = if to.marks.is_empty() { &to.marks } else { &from.marks }.clone();
            Signature { noexcept, no_return, marks, ..from.clone() } == *to
        })
    }

    /// Whether two types differ only in their qualifiers, at any level.
    pub(super) fn are_similar(&self, a: Term, b: Term) -> bool {
        self.levels(a, b).is_some()
    }

    /// The qualifiers of two similar types below their first pointer, from the outside in.
    fn levels(&self, mut a: Term, mut b: Term) -> Option<Vec<[Qualifiers; 2]>> {
        let mut levels = Vec::new();
        loop {
            (a, b) = match (self.form(self.unqualified(a)), self.form(self.unqualified(b))) {
                (&Form::Pointer(a), &Form::Pointer(b)) => (a, b),
                (&Form::Array(a, m), &Form::Array(b, n)) if m == n || n.is_none() => (a, b),
                (
                    &Form::MemberPointer { class: c, member: a },
                    &Form::MemberPointer { class: d, member: b },
                ) if c == d => (a, b),
                (a, b) => return (a == b).then_some(levels),
            };
            levels.push([self.qualifiers(a), self.qualifiers(b)]);
        }
    }

    pub(super) fn only_gains_qualifiers(&self, from: Term, to: Term) -> bool {
        let mut is_constant = true;
        self.levels(from, to).is_some_and(|levels| {
            levels.into_iter().all(|[from, to]| {
                let fits = from == to || to.includes(from) && is_constant;
                is_constant &= to.has(Qualifiers::CONST);
                fits
            })
        })
    }

    /// The conversion between two types that are no classes and have no qualifiers.
    fn standard_rank(&mut self, argument: Term, from: Term, to: Term) -> Outcome<Option<Rank>> {
        let is_null = self.integer_type(to).is_none()
            && !self.is_floating(to)
            && self.is_null_pointer(argument, from)?;
        let are_numbers =
            [from, to].iter().all(|&ty| self.integer_type(ty).is_some() || self.is_floating(ty));
        let rank = match (self.form(from).clone(), self.form(to).clone()) {
            (Form::Builtin(Builtin::Void), _) | (_, Form::Builtin(Builtin::Void)) => {
                return Ok(None);
            }
            _ if self.only_gains_qualifiers(from, to) => Rank::Exact,
            _ if self.is_extended(from) || self.is_extended(to) => {
                match self.is_number(from) && self.is_number(to) {
                    true => Rank::Conversion,
                    false => return Err(untyped()),
                }
            }
            (
                _,
                Form::Pointer(_) | Form::MemberPointer { .. } | Form::Builtin(Builtin::Nullptr),
            ) if is_null => Rank::Conversion,
            (Form::Pointer(_) | Form::MemberPointer { .. }, Form::Builtin(Builtin::Bool)) => {
                Rank::PointerToBool
            }
            (Form::Pointer(a), Form::Pointer(b)) => {
                let is_function = self.signature(a).is_some();
                let gains = self.qualifiers(b).includes(self.qualifiers(a));
                let is_base = self.class_of(a).is_some() && self.is_related(a, b)?;
                match is_function {
                    true if self.promises_more(a, b) => Rank::Exact,
                    true if self.settings.target.is_msvc() && self.is_builtin(b, Builtin::Void) => {
                        Rank::Conversion
                    }
                    false if gains && (is_base || self.is_builtin(b, Builtin::Void)) => {
                        Rank::Conversion
                    }
                    _ => return Ok(None),
                }
            }
            (
                Form::MemberPointer { class: base, member: a },
                Form::MemberPointer { class, member: b },
            ) => {
                let fits = self.promises_more(a, b) || self.qualified(a, self.qualifiers(b))? == b;
                match fits && self.is_related(class, base)? {
                    true if class == base => Rank::Exact,
                    true => Rank::Conversion,
                    false => return Ok(None),
                }
            }
            (Form::Tag(tag), _) if self.scopes[tag].scoped => return Ok(None),
            (Form::Builtin(Builtin::Float), Form::Builtin(Builtin::Double)) => Rank::Promotion,
            (Form::Tag(tag), Form::Builtin(_))
                if self.scopes[tag].is_fixed && self.scopes[tag].underlying == Some(to) =>
            {
                Rank::Underlying
            }
            (_, Form::Builtin(to_builtin)) if are_numbers => {
                let is_promoted = self.integer_type(from).is_some()
                    && self.promoted_type(argument)? == Some(to_builtin);
                if is_promoted { Rank::Promotion } else { Rank::Conversion }
            }
            _ => return Ok(None),
        };
        Ok(Some(rank))
    }

    /// Whether `argument`, of type `ty`, is a null pointer. On Windows any constant zero is, as in C++98.
    fn is_null_pointer(&mut self, argument: Term, ty: Term) -> Outcome<bool> {
        if self.integer_type(ty).is_none() || self.tag_of(ty).is_some() {
            return Ok(self.is_builtin(ty, Builtin::Nullptr));
        }
        if !self.settings.target.is_msvc() {
            return Ok(matches!(self.form(self.bare(argument)), Form::Integer(_, 0))
                && !self.is_character(ty));
        }
        if let Form::Cast(Cast::Substituted, ..) = self.form(argument) {
            refuse!(NotModelled, "whether this zero is a null pointer on Windows is not known");
        }
        let (mut variables, mut is_run) = (Vec::new(), false);
        self.mentions(argument, |form| {
            match *form {
                Form::Variable(id) => variables.push(id),
                Form::Operand(_)
                | Form::Argument { .. }
                | Form::Call(..)
                | Form::Invoke(..)
                | Form::Access { .. }
                | Form::Unary("*", _) => is_run = true,
                _ => {}
            }
            false
        })?;
        Ok(!is_run
            && variables.iter().all(|&id| !self.variables[id].is_local)
            && viable(self.evaluate(argument))?.is_some_and(|it| it.value == 0))
    }

    fn list_conversion(
        &mut self,
        items: &[Term],
        to: Term,
        allows_user: bool,
    ) -> Outcome<Option<Conversion>> {
        let mut worst = Conversion::new(Rank::Exact, to);
        let element = match *self.form(to) {
            Form::Array(element, bound) => {
                let text = items
                    .first()
                    .filter(|_| items.len() == 1)
                    .and_then(|&only| self.string_for(element, only));
                let count = text.as_ref().map_or(items.len(), |units| units.len() + 1) as i128;
                let length = match bound.map(|it| self.form(it)) {
                    Some(&Form::Integer(_, length)) => length,
                    _ => count,
                };
                worst.length = Some(length);
                if length < count || text.is_some() {
                    return Ok((length >= count).then_some(worst));
                }
                Some(element)
            }
            _ => self.listed_element(to),
        };
        match (element, self.class_of(to), items) {
            (Some(element), ..) => {
                for &item in items {
                    let Some(found) = self.conversion(item, element, true)? else {
                        return Ok(None);
                    };
                    worst.rank = worst.rank.max(found.rank);
                }
            }
            (None, None, []) => {}
            (None, None, &[only]) => return self.conversion(only, to, allows_user),
            (None, None, _) => return Ok(None),
            (None, Some(_), &[only]) if self.is_copy_of(only, to)? => {
                return self.conversion(only, to, false);
            }
            (None, Some(_), _) if !allows_user => return Ok(None),
            (None, Some(_), _) => {
                let list = self.term(Form::Braces(items.into()))?;
                // What narrows or is deleted is a conversion all the same.
                let check = |sema: &mut Self| sema.check_making(to, Initialization::copy(list));
                let is_valid = viable(self.in_frame(self.frame.again(false), check))?.is_some();
                return Ok(is_valid.then_some(Conversion::new(Rank::User, to)));
            }
        }
        Ok(Some(worst))
    }

    /// Whether `item` is an object of the class `ty`, or of one derived from it.
    pub(super) fn is_copy_of(&mut self, item: Term, ty: Term) -> Outcome<bool> {
        if matches!(self.form(item), Form::Braces(_) | Form::Designated(..))
            || self.is_overload_set(item)
        {
            return Ok(false);
        }
        let own = self.object_type(item)?;
        Ok(self.class_of(own).is_some() && self.is_related(own, ty)?)
    }

    /// `Less` if `a` is the better way to pass one argument.
    pub(super) fn compare_conversions(
        &mut self,
        a: &Conversion,
        b: &Conversion,
    ) -> Outcome<Ordering> {
        let better = |is_first: bool, is_second: bool| is_second.cmp(&is_first);
        let lists =
            better(self.listed_element(a.to).is_some(), self.listed_element(b.to).is_some());
        let lengths = match (a.length.zip(b.length), self.form(a.to), self.form(b.to)) {
            (Some((m, n)), &Form::Array(x, p), &Form::Array(y, q))
                if self.unqualified(x) == self.unqualified(y) =>
            {
                m.cmp(&n).then(q.is_some().cmp(&p.is_some()))
            }
            _ => Ordering::Equal,
        };
        let kind = |rank: Rank| rank.max(Rank::PointerToBool);
        let order = kind(a.rank)
            .cmp(&kind(b.rank))
            .then(if a.rank == Rank::Ellipsis { Ordering::Equal } else { lists })
            .then(lengths)
            .then(a.rank.cmp(&b.rank))
            .then(a.adjusts.cmp(&b.adjusts));
        if order.is_ne() || a.rank == Rank::Ellipsis {
            return Ok(order);
        }
        if a.rank == Rank::User
            && (a.by != b.by || a.by.is_none() && !self.is_same_unqualified(a.to, b.to)?)
        {
            return Ok(Ordering::Equal);
        }
        let (x, y) = (self.unqualified(a.to), self.unqualified(b.to));
        if a.rank == Rank::User
            && x != y
            && let Some(function) = a.by
        {
            let ty = self.function_type(function)?;
            let result = self.operand(self.signature(ty).ok_or_else(untyped)?.result)?;
            if let (Some(a), Some(b)) =
                (self.conversion(result, x, false)?, self.conversion(result, y, false)?)
            {
                return self.compare_conversions(&a, &b);
            }
        }
        let nearness = better(self.is_nearer(x, y)?, self.is_nearer(y, x)?);
        let kinds = match (a.binds, b.binds) {
            _ if a.takes_any_object || b.takes_any_object => Ordering::Equal,
            (Some(first), Some(second)) => {
                let preferred =
                    if self.signature(x).is_some() { Reference::Lvalue } else { Reference::Rvalue };
                better(first == preferred, second == preferred)
            }
            _ => Ordering::Equal,
        };
        let (p, q) = (self.qualifiers(a.to), self.qualifiers(b.to));
        let are_references =
            a.binds.and(b.binds).is_some() && self.is_same_unqualified(a.to, b.to)?;
        let qualifiers = match are_references {
            true => better(q.includes(p), p.includes(q)),
            false => better(self.only_gains_qualifiers(x, y), self.only_gains_qualifiers(y, x)),
        };
        Ok(nearness.then(kinds).then(qualifiers))
    }

    /// Whether the class or pointer `a` lies between an argument and `b`.
    pub(super) fn is_nearer(&mut self, a: Term, b: Term) -> Outcome<bool> {
        let (a, b) = match (self.form(a), self.form(b)) {
            (&Form::Pointer(a), &Form::Pointer(b)) if self.is_builtin(b, Builtin::Void) => {
                return Ok(self.class_of(a).is_some());
            }
            (&Form::Pointer(a), &Form::Pointer(b)) if self.signature(a).is_some() => {
                return Ok(a != b && self.promises_more(a, b));
            }
            (&Form::Pointer(a), &Form::Pointer(b))
            | (&Form::MemberPointer { class: b, .. }, &Form::MemberPointer { class: a, .. }) => {
                (a, b)
            }
            _ => (a, b),
        };
        match (self.class_of(a), self.class_of(b)) {
            (Some(derived), Some(base)) if derived != base => self.derives(derived, base),
            _ => Ok(false),
        }
    }

    /// `argument`, with the conversion function called that it needs to become `to`.
    pub(super) fn converted(
        &mut self,
        argument: Term,
        to: Term,
        allows_explicit: bool,
    ) -> Outcome<Term> {
        let is_list = matches!(self.form(argument), Form::Braces(_));
        let mut found = self.conversion(argument, to, true)?;
        let has_rivals =
            found.is_none_or(|it| it.rank == Rank::User && self.class_of(it.to).is_none());
        if has_rivals
            && allows_explicit
            && !is_list
            && !self.is_overload_set(argument)
            && !self.is_copy_of(argument, self.referent(to))?
        {
            found = self.user_conversion(argument, to, !self.is_lvalue(to), true)?.or(found);
        }
        let Some(found) = found else {
            refuse!(Invalid, "this does not convert to the type that is needed")
        };
        let target = self.referent(to);
        match (found.rank, found.by) {
            _ if is_list => {
                self.term(Form::Cast(Cast::Copy, self.unqualified(target), [argument].into()))
            }
            (Rank::User, None) => refuse!(Invalid, "this conversion is ambiguous"),
            (Rank::User, Some(function))
                if self.functions[function].name == FunctionName::Constructor =>
            {
                self.term(Form::Cast(Cast::Copy, self.unqualified(target), [argument].into()))
            }
            (Rank::User, Some(function)) => {
                let class = self.object_type(argument).map(|ty| self.class_of(ty))?;
                self.use_function(class, function)?;
                self.term(Form::Invoke(function, [argument].into()))
            }
            _ => {
                let argument = self.chosen_overload(argument, to)?.unwrap_or(argument);
                if self.frame.probes
                    && self.is_lvalue(to)
                    && !self.qualifiers(target).has(Qualifiers::CONST)
                    && self.bit_width(argument)?.is_some()
                {
                    refuse!(Invalid, "a reference cannot be bound to a bit-field");
                }
                let source = self.value_type(argument)?;
                self.check_upcast(source, self.unqualified(target)).map(|()| argument)
            }
        }
    }

    /// In a probe, checks the step from a class, or a pointer to one, to its base.
    pub(super) fn check_upcast(&mut self, from: Term, to: Term) -> Outcome<()> {
        let (from, to) = match (self.form(from), self.form(to)) {
            (&Form::Pointer(from), &Form::Pointer(to)) => (from, to),
            (&Form::MemberPointer { class: base, .. }, &Form::MemberPointer { class, .. }) => {
                return self.check_fixed_base(class, base);
            }
            _ => (from, to),
        };
        match (self.class_of(from), self.class_of(to)) {
            (Some(derived), Some(base)) if derived != base && self.frame.probes => {
                if self.count_subobjects(derived, base)? > 1 {
                    refuse!(Invalid, "the base `{}` is ambiguous", self.scope_name(base));
                }
                self.check_base(derived, base)
            }
            _ => Ok(()),
        }
    }

    /// The same, for a base that may not be virtual either.
    pub(super) fn check_fixed_base(&mut self, class: Term, base: Term) -> Outcome<()> {
        if let (Some(derived), Some(base), true) =
            (self.class_of(class), self.class_of(base), self.frame.probes)
            && self.path_to_base(derived, base)?.is_none()
        {
            refuse!(Invalid, "the base `{}` is virtual", self.scope_name(base));
        }
        self.check_upcast(class, base)
    }
}

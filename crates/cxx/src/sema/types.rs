//! Making terms, with the rules that keep one type from having two forms.

use alloc::vec::Vec;

use super::{Sema, too_deep};
use crate::Language;
use crate::error::{Outcome, refuse};
use crate::model::*;

impl Sema {
    /// The id of `form`, which must be in normal form.
    pub fn term(&mut self, form: Form) -> Outcome<Term> {
        if let Some(&term) = self.term_ids.get(&form) {
            return Ok(term);
        }
        let (mut depth, mut dependent, mut unexpanded, mut sugared) = (0, false, false, false);
        form.for_each_child(|child| {
            let child = &self.terms[child];
            depth = depth.max(child.depth);
            dependent |= child.dependent;
            unexpanded |= child.unexpanded;
            sugared |= child.canonical.is_some();
        });
        match form {
            Form::Parameter { pack, .. } => (dependent, unexpanded) = (true, pack),
            Form::BoundPack(..) => (dependent, unexpanded) = (true, true),
            Form::Trait(ref name, _) if &**name == "__integer_pack" => unexpanded = true,
            Form::Expansion(_) | Form::PackSize(_) | Form::Fold { .. } => unexpanded = false,
            Form::Tag(scope) => depth = self.scopes[scope].depth,
            Form::Function(_) => sugared = true,
            _ => {}
        }
        if depth >= self.settings.limits.depth {
            return Err(too_deep());
        }
        let data = TermData {
            form: form.clone(),
            depth: depth + 1,
            dependent,
            unexpanded,
            canonical: None,
        };
        let canonical = if sugared { self.canonical_form(&form)? } else { None };
        let canonical = canonical.filter(|other| *other != form).map(|other| self.term(other));
        let term = self.model.terms.add(TermData { canonical: canonical.transpose()?, ..data });
        self.term_ids.insert(form, term);
        Ok(term)
    }

    fn canonical_form(&mut self, form: &Form) -> Outcome<Option<Form>> {
        Ok(Some(match *form {
            Form::Qualified(inner, qualifiers) => {
                Form::Qualified(self.canonical(inner), qualifiers)
            }
            Form::Pointer(inner) => Form::Pointer(self.canonical(inner)),
            Form::BlockPointer(inner) => Form::BlockPointer(self.canonical(inner)),
            Form::Reference(inner, kind) => Form::Reference(self.canonical(inner), kind),
            Form::Array(inner, bound) => Form::Array(self.canonical(inner), bound),
            Form::Expansion(inner) => Form::Expansion(self.canonical(inner)),
            Form::MemberPointer { class, member } => {
                Form::MemberPointer { class, member: self.canonical(member) }
            }
            Form::Function(ref signature) => {
                let params = signature.params.iter().map(|&param| self.adjusted(param));
                let params = params.collect::<Outcome<_>>()?;
                let result = self.canonical(signature.result);
                Form::Function(Signature { result, params, ..signature.clone() })
            }
            _ => return Ok(None),
        }))
    }

    /// The type that a parameter written as `ty` has in its function's type.
    pub fn adjusted(&mut self, ty: Term) -> Outcome<Term> {
        let ty = self.canonical(ty);
        match *self.form(ty) {
            Form::Qualified(inner, qualifiers) => match self.array_behind_aliases(inner) {
                Some(array) => self.qualified(array, qualifiers).and_then(|it| self.adjusted(it)),
                None => Ok(inner),
            },
            Form::Array(element, _) => self.term(Form::Pointer(element)),
            Form::Function(_) => self.pointer(ty),
            // A pattern keeps its qualifiers until it is expanded.
            Form::Expansion(pattern) if !matches!(self.form(pattern), Form::Qualified(..)) => {
                let pattern = self.adjusted(pattern)?;
                self.term(Form::Expansion(pattern))
            }
            _ => Ok(ty),
        }
    }

    pub fn builtin(&mut self, builtin: Builtin) -> Outcome<Term> {
        self.term(Form::Builtin(builtin))
    }

    pub(crate) fn integer(&mut self, ty: Builtin, value: i128) -> Outcome<Term> {
        let ty = self.builtin(ty)?;
        self.term(Form::Integer(ty, value))
    }

    /// `ty` with its qualifiers, or those of its elements, changed.
    pub fn requalified(&mut self, ty: Term, qualifiers: Qualifiers) -> Outcome<Term> {
        let (mut ty, mut bounds) = (ty, Vec::new());
        while let Form::Array(element, bound) = *self.form(ty) {
            bounds.push(bound);
            ty = element;
        }
        let ty = self.unqualified(ty);
        let qualifiers = match self.form(ty) {
            Form::Function(_) => Qualifiers::NONE,
            Form::Reference(..) if qualifiers.has(Qualifiers::RESTRICT) => Qualifiers::RESTRICT,
            Form::Reference(..) => Qualifiers::NONE,
            _ => qualifiers,
        };
        let ty = match qualifiers {
            Qualifiers::NONE => ty,
            _ => self.term(Form::Qualified(ty, qualifiers))?,
        };
        bounds.into_iter().rev().try_fold(ty, |ty, bound| self.term(Form::Array(ty, bound)))
    }

    pub fn qualified(&mut self, ty: Term, more: Qualifiers) -> Outcome<Term> {
        match more {
            Qualifiers::NONE => Ok(ty),
            _ => self.requalified(ty, self.qualifiers(ty) | more),
        }
    }

    /// In OpenCL, `ty` in `space` unless it names another.
    pub(crate) fn in_default_space(&mut self, ty: Term, space: AddressSpace) -> Outcome<Term> {
        match self.settings.language {
            Language::OpenCl => self.qualified(ty, Qualifiers::in_space(space)),
            _ => Ok(ty),
        }
    }

    fn check_referable(&self, ty: Term) -> Outcome<()> {
        match self.signature(ty) {
            Some(signature)
                if signature.this != Qualifiers::NONE || signature.reference.is_some() =>
            {
                refuse!(Invalid, "only a member function can have qualifiers")
            }
            _ => self.check_restrict(ty),
        }
    }

    pub fn pointer(&mut self, pointee: Term) -> Outcome<Term> {
        if self.is_reference(pointee) {
            refuse!(Invalid, "there is no pointer to a reference");
        }
        self.check_referable(pointee)?;
        let pointee = self.without_convention(pointee, Convention::Cdecl)?;
        let pointee = self.in_default_space(pointee, AddressSpace::Generic)?;
        self.term(Form::Pointer(pointee))
    }

    pub(crate) fn reference(&mut self, referent: Term, kind: Reference) -> Outcome<Term> {
        self.check_referable(referent)?;
        let referent = self.without_convention(referent, Convention::Cdecl)?;
        match *self.form(self.unqualified(referent)) {
            Form::Builtin(Builtin::Void) => refuse!(Invalid, "there is no reference to void"),
            Form::Reference(inner, Reference::Lvalue) => {
                self.term(Form::Reference(inner, Reference::Lvalue))
            }
            Form::Reference(inner, Reference::Rvalue) => self.term(Form::Reference(inner, kind)),
            _ => self.term(Form::Reference(referent, kind)),
        }
    }

    pub(crate) fn member_pointer(&mut self, class: Term, member: Term) -> Outcome<Term> {
        let class = self.unqualified(class);
        let is_class =
            self.tag_of(class).is_some_and(|tag| self.scopes[tag].kind == ScopeKind::Class);
        if !is_class && !self.is_dependent(class) {
            refuse!(Invalid, "a pointer to a member needs a class");
        }
        if self.is_reference(member) || self.is_builtin(member, Builtin::Void) {
            refuse!(Invalid, "no member has this type");
        }
        self.check_restrict(member)?;
        let member = self.without_convention(member, Convention::Thiscall)?;
        self.term(Form::MemberPointer { class, member })
    }

    /// `ty` without a mention of the convention that it would have anyway.
    pub(crate) fn without_convention(&mut self, ty: Term, default: Convention) -> Outcome<Term> {
        match self.signature(ty) {
            Some(signature) if signature.convention == Some(default) => {
                self.term(Form::Function(Signature { convention: None, ..signature.clone() }))
            }
            _ => Ok(ty),
        }
    }

    pub(crate) fn array(&mut self, element: Term, bound: Option<Term>) -> Outcome<Term> {
        if let Form::Function(_)
        | Form::Reference(..)
        | Form::Builtin(Builtin::Void)
        | Form::Array(_, None) = self.form(self.unqualified(element))
        {
            refuse!(Invalid, "an array cannot have elements of this type");
        }
        let bound = match bound {
            Some(bound) if !self.is_dependent(bound) => match self.evaluate(bound)?.value {
                length @ 0x8000_0000.. if self.settings.target.pointer_size() == 4 => {
                    refuse!(
                        NotModelled,
                        "an array of {length} elements is not supported on a 32-bit target"
                    )
                }
                length @ 0..=0x7fff_ffff_ffff_ffff => Some(self.integer(self.size_type(), length)?),
                length => refuse!(Invalid, "an array cannot have {length} elements"),
            },
            other => other,
        };
        self.term(Form::Array(element, bound))
    }

    pub(crate) fn function(&mut self, mut signature: Signature) -> Outcome<Term> {
        if let Form::Function(_) | Form::Array(..) = self.form(signature.result) {
            refuse!(Invalid, "a function cannot return a function or an array");
        }
        if signature.params.iter().any(|&param| self.is_builtin(param, Builtin::Void)) {
            refuse!(Invalid, "a parameter cannot be void");
        }
        signature.noexcept.take_if(|_| self.is_before(2017));
        signature.params.iter().try_for_each(|&param| self.check_restrict(param))?;
        if let Some(condition) = signature.noexcept
            && !self.is_dependent(condition)
            && self.sort(condition) == Sort::Value
        {
            let holds = self.truth_of(condition)?;
            signature.noexcept = holds.then(|| self.integer(Builtin::Bool, 1)).transpose()?;
        }
        self.term(Form::Function(signature))
    }

    /// Whether `test` holds for `term` or for any term that it is made of.
    pub fn mentions(&mut self, term: Term, mut test: impl FnMut(&Form) -> bool) -> Outcome<bool> {
        let (mut pending, mut seen) = (Vec::from([term]), hashbrown::HashSet::new());
        while let Some(term) = pending.pop() {
            self.spend(1)?;
            if test(self.form(term)) {
                return Ok(true);
            }
            self.form(term)
                .for_each_child(|child| pending.extend(seen.insert(child).then_some(child)));
        }
        Ok(false)
    }

    pub fn has_placeholder(&mut self, mut ty: Term) -> Outcome<bool> {
        loop {
            ty = match *self.form(ty) {
                Form::Auto { .. } | Form::Constrained(..) | Form::Deduced(_) => return Ok(true),
                Form::Qualified(inner, _)
                | Form::Pointer(inner)
                | Form::Reference(inner, _)
                | Form::Array(inner, _)
                | Form::Expansion(inner)
                | Form::MemberPointer { member: inner, .. }
                | Form::Function(Signature { result: inner, .. }) => inner,
                _ => return Ok(false),
            };
            self.spend(1)?;
        }
    }
}

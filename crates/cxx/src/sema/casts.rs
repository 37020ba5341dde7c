//! Casts and `throw`: whether they are valid.

use super::typing::untyped;
use super::{Sema, viable};
use crate::error::{Outcome, refuse};
use crate::model::*;

impl Sema {
    /// What a cast of these operands does, as an initialization.
    pub(super) fn cast_initialization(
        &mut self,
        kind: Cast,
        operands: &[Term],
    ) -> Outcome<Initialization> {
        let operands = if let Cast::New(form) = kind { form.split(operands).1 } else { operands };
        let operand = match kind {
            Cast::Copy => operands[0],
            Cast::Braces | Cast::New(Allocation { bracket: Some('{'), .. }) => {
                self.term(Form::Braces(operands.into()))?
            }
            _ => self.term(Form::Pack(operands.into()))?,
        };
        Ok(Initialization { operand, is_direct: kind != Cast::Copy })
    }

    pub(super) fn cast_type(&mut self, kind: Cast, ty: Term, operands: &[Term]) -> Outcome<Term> {
        if self.has_placeholder(ty)? {
            return Err(untyped());
        }
        let is_written = !matches!(
            kind,
            Cast::Lambda
                | Cast::Qualifying
                | Cast::Decay
                | Cast::Implicit
                | Cast::Folded
                | Cast::Counted
                | Cast::Substituted
        );
        if is_written && self.frame.probes {
            self.check_cast(kind, self.canonical(ty), operands)?;
        }
        match (kind, self.form(ty)) {
            (Cast::New(Allocation { is_array: false, .. }), &Form::Array(element, _)) => {
                self.pointer(element)
            }
            (Cast::New(_), _) => self.pointer(ty),
            _ => self.result_type(ty),
        }
    }

    fn check_cast(&mut self, kind: Cast, ty: Term, operands: &[Term]) -> Outcome<()> {
        let is_conversion = matches!(kind, Cast::Plain | Cast::Functional | Cast::Static);
        self.class_of(ty)
            .filter(|_| operands.is_empty())
            .map_or(Ok(()), |class| self.check_no_closure(class))?;
        if self.is_builtin(ty, Builtin::Void)
            && operands.len() <= 1
            && (is_conversion || kind == Cast::Braces && operands.is_empty())
        {
            return operands.iter().try_for_each(|&operand| self.type_of(operand).map(drop));
        }
        match kind {
            Cast::New(form) => return self.check_allocation(form, ty, operands),
            Cast::Const | Cast::Reinterpret | Cast::Dynamic
                if self.is_named_cast(kind, ty, operands[0])? =>
            {
                return Ok(());
            }
            Cast::Const | Cast::Reinterpret | Cast::Dynamic => {
                refuse!(Invalid, "this cast is not valid")
            }
            Cast::Functional if self.element(ty) != ty => {
                refuse!(Invalid, "an array is made only from braces")
            }
            _ => {}
        }
        let initialization = self.cast_initialization(kind, operands)?;
        let failure = match self.check_initialization(ty, initialization) {
            Err(fault)
                if self.settings.target.is_msvc()
                    && fault.is_invalid()
                    && viable(self.check_destruction(ty))?.is_none() =>
            {
                refuse!(NotModelled, "whether Windows compilers check this destructor is not known")
            }
            Err(fault)
                if fault.is_invalid()
                    && is_conversion
                    && operands.len() == 1
                    && self.class_of(ty).is_none() =>
            {
                fault
            }
            other => return other,
        };
        let from = self.type_of(operands[0]).map(|ty| self.canonical(ty))?;
        let (source, target) = match (
            self.decayed(from).map(|it| self.form(it).clone())?,
            self.form(self.unqualified(ty)).clone(),
        ) {
            (_, Form::Reference(target, _)) if self.is_lvalue(from) || !self.is_lvalue(ty) => {
                (self.referent(from), target)
            }
            (Form::Pointer(source), Form::Pointer(target)) => (source, target),
            _ => return if self.is_scalar_cast(kind, from, ty)? { Ok(()) } else { Err(failure) },
        };
        let keeps = self.qualifiers(target).includes(self.qualifiers(source));
        let is_untyped = self.is_builtin(source, Builtin::Void) && self.signature(target).is_none();
        let is_down = !is_untyped && self.is_related(target, source)?;
        if kind == Cast::Static && keeps && is_down {
            self.check_fixed_base(target, source)?;
        } else if kind != Cast::Static {
            self.check_any_base(source, target)?;
        }
        if kind != Cast::Static || keeps && (is_untyped || is_down) { Ok(()) } else { Err(failure) }
    }

    /// A cast in the style of C passes over access, but not over an ambiguous base or down from a virtual one.
    fn check_any_base(&mut self, source: Term, target: Term) -> Outcome<()> {
        let (Some(from), Some(to)) = (self.class_of(source), self.class_of(target)) else {
            return Ok(());
        };
        let is_valid = match (self.derives(from, to)?, self.derives(to, from)?) {
            (true, _) => self.count_subobjects(from, to)? == 1,
            (_, true) => {
                self.count_subobjects(to, from)? == 1 && self.path_to_base(to, from)?.is_some()
            }
            _ => true,
        };
        if !is_valid {
            refuse!(Invalid, "this base is ambiguous or virtual");
        }
        Ok(())
    }

    /// Whether a cast that is no implicit conversion is one between numbers or pointers.
    fn is_scalar_cast(&mut self, kind: Cast, from: Term, to: Term) -> Outcome<bool> {
        let (from, to) = (self.decayed(from)?, self.unqualified(to));
        let is_number = |ty| self.integer_type(ty).is_some() || self.is_floating(ty);
        Ok(match (self.form(from), self.form(to)) {
            _ if is_number(from) && is_number(to) => true,
            (Form::MemberPointer { .. }, Form::MemberPointer { .. }) => return Err(untyped()),
            _ if kind == Cast::Static => false,
            (Form::Pointer(_) | Form::Builtin(Builtin::Nullptr), Form::Builtin(_))
                if self.integer_type(to).is_some() =>
            {
                self.size_of(to)? >= self.settings.target.pointer_size()
                    || self.settings.target.is_msvc()
            }
            (_, Form::Pointer(_)) => self.integer_type(from).is_some(),
            _ => false,
        })
    }

    /// Whether a `const_cast`, a `reinterpret_cast` or a `dynamic_cast` is valid.
    fn is_named_cast(&mut self, kind: Cast, ty: Term, operand: Term) -> Outcome<bool> {
        let own = self.type_of(operand).map(|it| self.canonical(it))?;
        let (from, to) = match self.is_reference(ty) {
            true if !self.is_lvalue(own) && self.is_lvalue(ty) => return Ok(false),
            true if !self.is_reference(own)
                && (kind == Cast::Reinterpret || self.class_of(own).is_none()) =>
            {
                return Ok(false);
            }
            true => (self.pointer(self.referent(own))?, self.pointer(self.referent(ty))?),
            false => (self.decayed(own)?, self.unqualified(ty)),
        };
        let (source, target) = match (self.form(from), self.form(to)) {
            (&Form::Pointer(source), &Form::Pointer(target)) => (source, target),
            (Form::MemberPointer { .. }, Form::MemberPointer { .. }) => return Err(untyped()),
            _ if kind != Cast::Reinterpret => return Ok(false),
            _ if self.is_extended(from) || self.is_extended(to) => return Err(untyped()),
            (Form::Pointer(_) | Form::Builtin(Builtin::Nullptr), _) | (_, Form::Pointer(_)) => {
                return self.is_scalar_cast(kind, from, to);
            }
            _ => return Ok(from == to && self.integer_type(to).is_some()),
        };
        let keeps = self.qualifiers(target).cv().includes(self.qualifiers(source).cv());
        match (kind, self.class_of(source)) {
            (Cast::Const, _) => Ok(self.signature(source).is_none() && self.are_similar(from, to)),
            (Cast::Reinterpret, _)
                if [source, target]
                    .iter()
                    .all(|&it| matches!(self.form(self.unqualified(it)), Form::Pointer(_))) =>
            {
                Err(untyped())
            }
            (Cast::Reinterpret, _) => Ok(keeps),
            (_, Some(_)) if !keeps || !self.is_complete(source)? => Ok(false),
            (_, Some(_)) if self.is_related(source, target)? => {
                self.check_upcast(source, target).map(|()| true)
            }
            (_, Some(class)) => {
                self.note(Effects { is_trivial: false, is_nothrow: Ok(!self.is_reference(ty)) });
                Ok(self.is_polymorphic(class)?
                    && (self.is_builtin(target, Builtin::Void)
                        || self.class_of(target).is_some() && self.is_complete(target)?))
            }
            _ => Ok(false),
        }
    }

    /// In a probe, checks the throwing of `operand`, whose copy is of type `ty`.
    pub(super) fn check_throw(&mut self, operand: Term, ty: Term) -> Outcome<()> {
        self.note(Effects { is_trivial: false, is_nothrow: Ok(false) });
        match self.form(ty).clone() {
            _ if !self.frame.probes => Ok(()),
            Form::Pointer(object)
                if self.class_of(object).is_some() && !self.is_complete(object)? =>
            {
                refuse!(Invalid, "what is thrown must be complete")
            }
            _ => self.check_initialization(ty, Initialization::copy(operand)),
        }
    }
}

//! The types that the built-in operators take and give.

use alloc::vec::Vec;

use super::Sema;
use super::operators::{is_comparison, mismatch};
use super::typing::{is_assignment, untyped};
use crate::error::Outcome;
use crate::model::*;

impl Sema {
    /// The type that an arithmetic operand is computed in, if it is one.
    pub(super) fn promoted_type(&mut self, operand: Term) -> Outcome<Option<Builtin>> {
        let ty = self.value_type(operand)?;
        match *self.form(ty) {
            Form::Builtin(builtin @ (Builtin::Float | Builtin::Double | Builtin::LongDouble)) => {
                Ok(Some(builtin))
            }
            Form::Tag(tag) if self.scopes[tag].assumed => Err(untyped()),
            Form::Tag(tag) if self.scopes[tag].scoped => Ok(None),
            _ if let Some(builtin) = self.integer_type(ty) => {
                Ok(Some(match self.bit_width(operand)?.filter(|_| self.tag_of(ty).is_none()) {
                    Some(..32) => Builtin::Int,
                    Some(32) if self.holds(builtin, -1) => Builtin::Int,
                    Some(32) => Builtin::UnsignedInt,
                    _ => self.promoted(ty)?,
                }))
            }
            _ if self.is_extended(ty) || self.is_dependent(ty) => Err(untyped()),
            _ => Ok(None),
        }
    }

    /// The usual arithmetic conversions.
    pub(super) fn usual_type(&mut self, a: Builtin, b: Builtin) -> Outcome<Term> {
        let floating = [Builtin::LongDouble, Builtin::Double, Builtin::Float]
            .into_iter()
            .find(|&it| it == a || it == b);
        let (a, b) = (self.builtin(a)?, self.builtin(b)?);
        self.builtin(floating.map_or_else(|| self.common_type(a, b), Ok)?)
    }

    /// Whether a pointer to `ty` can be moved by an integer.
    fn has_stride(&mut self, pointer: Term) -> Outcome<bool> {
        match *self.form(pointer) {
            Form::Pointer(ty) => {
                Ok(self.signature(ty).is_none() && (!self.frame.probes || self.is_complete(ty)?))
            }
            _ => Ok(false),
        }
    }

    /// The type of an lvalue that an operator writes to.
    fn written_type(&mut self, operator: &str, operand: Term) -> Outcome<Term> {
        let ty = self.type_of(operand)?;
        let object = self.referent(ty);
        let is_fixed = self.qualifiers(object).has(Qualifiers::CONST)
            || matches!(self.form(object), Form::Array(..) | Form::Function(_));
        if self.is_lvalue(ty) && !is_fixed { Ok(ty) } else { Err(mismatch(operator)) }
    }

    pub(super) fn unary_type(&mut self, operator: &str, operand: Term) -> Outcome<Term> {
        let ty = self.value_type(operand)?;
        if self.is_extended(ty) && operator != "throw" || operator.starts_with("__") {
            return self.extended_unary(operator, operand);
        }
        let number = if matches!(operator, "delete" | "delete[]" | "throw") {
            None
        } else {
            self.promoted_type(operand)?
        };
        match (operator, self.form(ty).clone(), number) {
            ("!", ..) => self.as_bool(operand).and_then(|_| self.builtin(Builtin::Bool)),
            ("*", Form::Pointer(pointee), _) => self.lvalue(pointee),
            ("+", Form::Pointer(_), _) => Ok(ty),
            ("+" | "-", _, Some(number)) => self.builtin(number),
            ("~", _, Some(number)) if self.integer_range(number).is_some() => self.builtin(number),
            ("++" | "--", Form::Builtin(own), Some(_)) if own != Builtin::Bool => {
                self.written_type(operator, operand)
            }
            ("++" | "--", ..) if self.has_stride(ty)? => self.written_type(operator, operand),
            ("delete" | "delete[]", ..) => {
                self.check_deletion(operator, operand).and_then(|()| self.builtin(Builtin::Void))
            }
            ("throw", ..) => {
                self.check_throw(operand, ty).and_then(|()| self.builtin(Builtin::Void))
            }
            _ => Err(mismatch(operator)),
        }
    }

    pub(super) fn binary_type(&mut self, operator: &str, left: Term, right: Term) -> Outcome<Term> {
        match operator {
            "," => return self.type_of(left).and_then(|_| self.type_of(right)),
            "&&" | "||" => {
                return self
                    .as_bool(left)
                    .and_then(|_| self.as_bool(right))
                    .and_then(|_| self.builtin(Builtin::Bool));
            }
            ".*" | "->*" => return self.pointed_member_type(operator, left, right),
            "<=>" => return self.ordering_type(left, right),
            "=" => {
                let ty = self.written_type(operator, left)?;
                return self
                    .decayed(ty)
                    .and_then(|target| self.converted(right, target, false))
                    .map(|_| ty);
            }
            _ if is_assignment(operator) => {
                let (result, own) = (
                    self.binary_type(&operator[..operator.len() - 1], left, right)?,
                    self.value_type(left)?,
                );
                let result = self.operand(result)?;
                return self
                    .converted(result, own, false)
                    .and_then(|_| self.written_type(operator, left));
            }
            _ => {}
        }
        let (a, b) = (self.value_type(left)?, self.value_type(right)?);
        if self.is_extended(a) || self.is_extended(b) {
            return self.extended_binary(operator, left, right);
        }
        let numbers = [self.promoted_type(left)?, self.promoted_type(right)?];
        let [is_first_integer, is_second_integer] =
            numbers.map(|it| it.is_some_and(|it| self.integer_range(it).is_some()));
        let are_integers = is_first_integer && is_second_integer;
        let pointer = match (operator, numbers) {
            (_, [Some(_), Some(_)]) if is_comparison(operator) => {
                return self.builtin(Builtin::Bool);
            }
            ("<<" | ">>", [Some(a), _]) if are_integers => return self.builtin(a),
            ("+" | "-" | "*" | "/", [Some(a), Some(b)]) => return self.usual_type(a, b),
            ("%" | "&" | "|" | "^", [Some(a), Some(b)]) if are_integers => {
                return self.usual_type(a, b);
            }
            ("+" | "-" | "[]", _) if is_second_integer && self.has_stride(a)? => a,
            ("+" | "[]", _) if is_first_integer && self.has_stride(b)? => b,
            ("-", _) if self.has_stride(a)? && self.are_similar(a, b) => {
                return self.builtin(self.difference_type());
            }
            _ if is_comparison(operator) && self.are_comparable(operator, left, right)? => {
                return self.builtin(Builtin::Bool);
            }
            _ => return Err(mismatch(operator)),
        };
        match *self.form(pointer) {
            Form::Pointer(element) if operator == "[]" => {
                let base = self.type_of(left)?;
                let is_expiring = !self.is_lvalue(base)
                    && matches!(self.form(self.referent(base)), Form::Array(..));
                self.reference(
                    element,
                    if is_expiring { Reference::Rvalue } else { Reference::Lvalue },
                )
            }
            _ => Ok(pointer),
        }
    }

    fn are_comparable(&mut self, operator: &str, left: Term, right: Term) -> Outcome<bool> {
        let (a, b) = (self.value_type(left)?, self.value_type(right)?);
        if self.integer_type(a).is_some() && a == b {
            return Ok(true);
        }
        let are_pointers = [a, b].iter().all(|&ty| matches!(self.form(ty), Form::Pointer(_)));
        Ok((are_pointers || matches!(operator, "==" | "!="))
            && self.composite_pointer(left, right)?.is_some())
    }

    /// The type that two pointers, or a pointer and a null, have in common.
    fn composite_pointer(&mut self, left: Term, right: Term) -> Outcome<Option<Term>> {
        let (a, b) = (self.value_type(left)?, self.value_type(right)?);
        let mut targets = Vec::from([a, b]);
        if let (&Form::Pointer(x), &Form::Pointer(y)) = (self.form(a), self.form(b)) {
            if self.signature(x).is_some() != self.signature(y).is_some() {
                return Ok(None);
            }
            for pointee in [x, y] {
                let pointee = self.qualified(pointee, self.qualifiers(x) | self.qualifiers(y))?;
                targets.push(self.pointer(pointee)?);
            }
        }
        for target in targets {
            if matches!(
                self.form(target),
                Form::Pointer(_) | Form::MemberPointer { .. } | Form::Builtin(Builtin::Nullptr)
            ) && self.conversion(left, target, false)?.is_some()
                && self.conversion(right, target, false)?.is_some()
            {
                return Ok(Some(target));
            }
        }
        self.are_similar(a, b)
            .then(|| self.combined(a, b).map(|it| self.unqualified(it)))
            .transpose()
    }

    /// The type with the qualifiers of two similar ones, and the `const` that lets each gain them.
    fn combined(&mut self, a: Term, b: Term) -> Outcome<Term> {
        let mut qualifiers = self.qualifiers(a) | self.qualifiers(b);
        let (mut ty, other) = (self.unqualified(a), self.unqualified(b));
        if ty != other {
            let (&Form::Pointer(x), &Form::Pointer(y)) = (self.form(ty), self.form(other)) else {
                return Err(untyped());
            };
            (ty, qualifiers) = (
                self.nested(|sema| sema.combined(x, y)).and_then(|it| self.pointer(it))?,
                qualifiers | Qualifiers::CONST,
            );
        }
        self.qualified(ty, qualifiers)
    }

    /// The type of `object.*pointer`. That of a member function is the bare function type.
    fn pointed_member_type(
        &mut self,
        operator: &str,
        object: Term,
        pointer: Term,
    ) -> Outcome<Term> {
        let object = if operator == "->*" { self.term(Form::Unary("*", object))? } else { object };
        let (whole, pointer) = (self.type_of(object)?, self.value_type(pointer)?);
        let Form::MemberPointer { class, member } = *self.form(pointer) else {
            return Err(mismatch(operator));
        };
        let (own, kind) = (self.qualifiers(self.referent(whole)).cv(), self.is_lvalue(whole));
        let fits = self.signature(member).is_none_or(|signature| {
            signature.this.includes(own)
                && match signature.reference {
                    Some(Reference::Lvalue) => kind || signature.this == Qualifiers::CONST,
                    Some(Reference::Rvalue) => !kind,
                    None => true,
                }
        });
        if !fits || !self.is_related(self.referent(whole), class)? {
            return Err(mismatch(operator));
        }
        self.check_upcast(self.referent(whole), class)?;
        if self.signature(member).is_some() {
            return Ok(member);
        }
        let member = self.qualified(member, own)?;
        self.reference(member, if kind { Reference::Lvalue } else { Reference::Rvalue })
    }

    pub(super) fn conditional_type(&mut self, then: Term, otherwise: Term) -> Outcome<Term> {
        let types = [self.type_of(then)?, self.type_of(otherwise)?].map(|ty| self.canonical(ty));
        let throws =
            [then, otherwise].map(|it| matches!(self.form(self.bare(it)), Form::Unary("throw", _)));
        if types[0] == types[1] || throws.contains(&true) {
            return Ok(types[usize::from(throws[0])]);
        }
        // One operand may convert to the other: as a reference of its kind, or else as a class.
        let (operands, mut targets) = ([then, otherwise], Vec::new());
        for (from, to) in [(0, 1), (1, 0)] {
            let (source, target) = (self.referent(types[from]), self.referent(types[to]));
            let gains = self.is_related(source, target)?
                && self.qualifiers(target).includes(self.qualifiers(source));
            let is_same_kind = self.is_lvalue(types[from]) == self.is_lvalue(types[to]);
            let has_class = self.class_of(source).or(self.class_of(target)).is_some();
            let are_references = self.is_reference(types[from]) && self.is_reference(types[to]);
            if gains && is_same_kind && are_references
                || self.converts_to_lvalue(operands[from], types[to])?
            {
                targets.push((to, types[to]));
            } else if has_class && gains {
                targets.push((to, target));
            } else if has_class
                && !self.is_related(source, target)?
                && !self.is_related(target, source)?
            {
                let value =
                    if self.class_of(target).is_some() { target } else { self.decayed(target)? };
                targets.extend(self.conversion(operands[from], value, true)?.map(|_| (to, value)));
            }
        }
        let (a, b) = (self.decayed(types[0])?, self.decayed(types[1])?);
        match targets[..] {
            [(_, target)] => return Ok(target),
            [(_, x), (_, y)] if x == y => return Ok(x),
            [] => {}
            _ => return Err(mismatch("?:")),
        }
        if self.class_of(a).or(self.class_of(b)).is_some() {
            return match (self.as_scalar(then)?, self.as_scalar(otherwise)?) {
                (Some(_), Some(_)) => Err(untyped()),
                _ => Err(mismatch("?:")),
            };
        }
        match (self.promoted_type(then)?, self.promoted_type(otherwise)?) {
            _ if a == b => Ok(a),
            (Some(a), Some(b)) => self.usual_type(a, b),
            _ => self.composite_pointer(then, otherwise)?.ok_or_else(|| mismatch("?:")),
        }
    }

    /// Whether a conversion function makes `operand` an lvalue of the type `to`, which is no base of it.
    fn converts_to_lvalue(&mut self, operand: Term, to: Term) -> Outcome<bool> {
        let (source, target) = (self.object_type(operand)?, self.referent(to));
        if self.class_of(source).is_none()
            || !self.is_lvalue(to)
            || self.is_related(source, target)?
        {
            return Ok(false);
        }
        let Some(function) = self.user_conversion(operand, to, false, false)?.and_then(|it| it.by)
        else {
            return Ok(false);
        };
        let result = self.function_signature(function)?.result;
        Ok(self.is_lvalue(result) && self.is_same_unqualified(self.referent(result), target)?)
    }
}

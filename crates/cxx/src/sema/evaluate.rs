//! Arithmetic on constants.

use core::cmp::Ordering;

use super::Sema;
use super::operators::is_comparison;
use super::values::unevaluated;
use crate::error::{Fault, Outcome, fault, refuse};
use crate::model::*;

/// A value of an integer or enumeration type.
#[derive(Clone, Copy, Debug)]
pub struct Constant {
    pub ty: Term,
    pub value: i128,
}

fn overflow() -> Fault {
    fault!(Invalid, "this constant expression overflows")
}

fn compares(operator: &str, order: Option<Ordering>) -> bool {
    match (operator, order) {
        ("!=", order) => order != Some(Ordering::Equal),
        (_, Some(Ordering::Less)) => operator.starts_with('<'),
        (_, Some(Ordering::Greater)) => operator.starts_with('>'),
        (_, Some(Ordering::Equal)) => operator.ends_with('='),
        (_, None) => false,
    }
}

impl Sema {
    /// The value of an expression of an integer type, or of a class that converts to one.
    pub fn evaluate(&mut self, expression: Term) -> Outcome<Constant> {
        if let Form::Integer(ty, value) = *self.form(expression) {
            return Ok(Constant { ty, value });
        }
        let mut value = self.value_of(expression)?;
        if let Form::Object(..) = self.form(value) {
            value = self.as_scalar(value)?.map_or(Ok(value), |it| self.value_of(it))?;
        }
        match *self.form(value) {
            Form::Integer(ty, value) => Ok(Constant { ty, value }),
            _ => refuse!(Invalid, "this is not an integer"),
        }
    }

    pub(super) fn constant(&mut self, Constant { ty, value }: Constant) -> Outcome<Term> {
        self.term(Form::Integer(ty, value))
    }

    pub(super) fn truth(&mut self, value: bool) -> Outcome<Term> {
        self.integer(Builtin::Bool, value.into())
    }

    pub(super) fn is_true(&self, value: Term) -> bool {
        match *self.form(value) {
            Form::Integer(_, value) => value != 0,
            Form::Float(_, bits) => f64::from_bits(bits) != 0.0,
            ref form => !matches!(form, Form::Null(_)),
        }
    }

    pub(crate) fn cast_constant(&mut self, value: i128, ty: Term) -> Outcome<Constant> {
        let ty = self.unqualified(ty);
        match self.range_of(ty) {
            Some(range) => Ok(Constant { ty, value: wrapped(value, range)? }),
            // What the type is stored as is not known, and no symbol will be made of it.
            None if self.only_compares
                && self.tag_of(ty).is_some_and(|tag| self.scopes[tag].assumed) =>
            {
                Ok(Constant { ty, value })
            }
            None => refuse!(NotModelled, "values of this type are not evaluated"),
        }
    }

    /// A `float` or a `double`. Wider types would round in another way.
    pub(crate) fn float(&mut self, ty: Term, value: f64) -> Outcome<Term> {
        match self.unbounded_float(ty, value)? {
            rounded if matches!(*self.form(rounded), Form::Float(_, bits) if f64::from_bits(bits).is_finite()) => {
                Ok(rounded)
            }
            _ => Err(unevaluated()),
        }
    }

    /// The same, where an infinity or a NaN is meant and no overflow.
    pub(super) fn unbounded_float(&mut self, ty: Term, value: f64) -> Outcome<Term> {
        let value = match self.form(ty) {
            Form::Builtin(Builtin::Float) if !value.is_nan() => f64::from(value as f32),
            Form::Builtin(Builtin::Float | Builtin::Double) => value,
            _ => refuse!(NotModelled, "only `float` and `double` are evaluated"),
        };
        self.term(Form::Float(ty, value.to_bits()))
    }

    /// A scalar value as one of type `ty`.
    pub(super) fn cast_value(&mut self, value: Term, ty: Term) -> Outcome<Term> {
        let ty = self.unqualified(self.canonical(ty));
        let is_pointer = matches!(
            self.form(ty),
            Form::Pointer(_) | Form::MemberPointer { .. } | Form::Builtin(Builtin::Nullptr)
        );
        match self.form(value).clone() {
            Form::Object(own, _) if own == ty => Ok(value),
            Form::Object(..) | Form::Indeterminate => Err(unevaluated()),
            _ if self.is_builtin(ty, Builtin::Bool) => self.truth(self.is_true(value)),
            Form::Integer(_, 0) | Form::Null(_) if is_pointer => self.term(Form::Null(ty)),
            Form::Integer(_, value) if self.is_builtin(ty, Builtin::Float) => {
                self.float(ty, (value as f32).into())
            }
            Form::Integer(_, value) if self.is_floating(ty) => self.float(ty, value as f64),
            Form::Integer(_, value) => {
                self.cast_constant(value, ty).and_then(|it| self.constant(it))
            }
            Form::Float(_, bits) if !f64::from_bits(bits).is_finite() => {
                self.unbounded_float(ty, f64::from_bits(bits))
            }
            Form::Float(_, bits) if self.is_floating(ty) => self.float(ty, f64::from_bits(bits)),
            Form::Float(_, bits) => match self.cast_constant(f64::from_bits(bits) as i128, ty)? {
                whole if whole.value == f64::from_bits(bits) as i128 => self.constant(whole),
                _ => Err(overflow()),
            },
            Form::Address(own, ..)
                if let (&Form::Pointer(from), &Form::Pointer(to)) =
                    (self.form(own), self.form(ty)) =>
            {
                let location = self.pointed(value).and_then(|it| self.as_class(it, from, to))?;
                self.address(ty, &location)
            }
            Form::Unary("&", _) if is_pointer => Ok(value),
            _ => Err(unevaluated()),
        }
    }

    /// The result of an operation in `builtin`, which wraps only if that is unsigned.
    fn result(&mut self, builtin: Builtin, value: Option<i128>) -> Outcome<Term> {
        let (value, ty) = (value.ok_or_else(overflow)?, self.builtin(builtin)?);
        let constant = self.cast_constant(value, ty)?;
        match self.integer_range(builtin) {
            Some((_, true)) if constant.value != value => Err(overflow()),
            _ => self.constant(constant),
        }
    }

    /// The value of an operand, after its promotion if it is a number.
    fn promoted_value(&mut self, operand: Term) -> Outcome<Term> {
        let value = self.value_of(operand)?;
        match self.promoted_type(operand)? {
            Some(builtin) => self.builtin(builtin).and_then(|ty| self.cast_value(value, ty)),
            None => Ok(value),
        }
    }

    pub(super) fn unary_value(&mut self, operator: &str, operand: Term) -> Outcome<Term> {
        if operator == "!" {
            return self.truth_of(operand).and_then(|it| self.truth(!it));
        }
        let value = self.promoted_value(operand)?;
        match (operator, self.form(value).clone()) {
            ("+", _) => Ok(value),
            ("-", Form::Float(ty, bits)) => self.unbounded_float(ty, -f64::from_bits(bits)),
            ("-", Form::Integer(ty, value)) => self.result(self.promoted(ty)?, value.checked_neg()),
            ("~", Form::Integer(ty, value)) => self.result(self.promoted(ty)?, Some(!value)),
            _ => refuse!(Invalid, "`{operator}` does not take this operand"),
        }
    }

    pub(super) fn binary_value(
        &mut self,
        operator: &str,
        left: Term,
        right: Term,
    ) -> Outcome<Term> {
        if let "&&" | "||" = operator {
            let first = self.truth_of(left)?;
            let value = if first == (operator == "||") { first } else { self.truth_of(right)? };
            return self.truth(value);
        }
        if operator == "<=>" {
            return self.ordering(left, right);
        }
        let ty = self.binary_type(operator, left, right)?;
        let (left, right) = (self.promoted_value(left)?, self.promoted_value(right)?);
        match (self.form(left).clone(), self.form(right).clone()) {
            (Form::Integer(_, a), Form::Integer(_, b)) if matches!(operator, "<<" | ">>") => {
                self.shift(operator, Constant { ty, value: a }, b)
            }
            (Form::Integer(x, a), Form::Integer(y, b)) => {
                self.integer_value(operator, self.common_type(x, y)?, a, b)
            }
            (Form::Integer(x, _) | Form::Float(x, _), Form::Integer(y, _) | Form::Float(y, _)) => {
                let is_double =
                    self.is_builtin(x, Builtin::Double) || self.is_builtin(y, Builtin::Double);
                let ty = self.builtin(if is_double { Builtin::Double } else { Builtin::Float })?;
                let (left, right) = (self.cast_value(left, ty)?, self.cast_value(right, ty)?);
                let (&Form::Float(_, a), &Form::Float(_, b)) = (self.form(left), self.form(right))
                else {
                    return Err(unevaluated());
                };
                let (a, b) = (f64::from_bits(a), f64::from_bits(b));
                match operator {
                    "+" => self.float(ty, a + b),
                    "-" => self.float(ty, a - b),
                    "*" => self.float(ty, a * b),
                    "/" => self.float(ty, a / b),
                    _ => self.truth(compares(operator, a.partial_cmp(&b))),
                }
            }
            _ => self.pointer_value(operator, left, right),
        }
    }

    fn integer_value(
        &mut self,
        operator: &str,
        common: Builtin,
        a: i128,
        b: i128,
    ) -> Outcome<Term> {
        let ty = self.builtin(common)?;
        let (a, b) = (self.cast_constant(a, ty)?.value, self.cast_constant(b, ty)?.value);
        let value = match operator {
            _ if is_comparison(operator) => return self.truth(compares(operator, Some(a.cmp(&b)))),
            "/" | "%" if b == 0 => refuse!(Invalid, "this constant expression divides by zero"),
            "|" => Some(a | b),
            "^" => Some(a ^ b),
            "&" => Some(a & b),
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" if !self.holds(common, -1) && common != Builtin::UnsignedInt128 => {
                Some(a.wrapping_mul(b))
            }
            "*" => a.checked_mul(b),
            "/" => a.checked_div(b),
            _ => a.checked_rem(b),
        };
        self.result(common, value)
    }

    fn shift(&mut self, operator: &str, left: Constant, count: i128) -> Outcome<Term> {
        let bits = self.integer_range(self.promoted(left.ty)?).map_or(0, |(bits, _)| bits);
        if !(0..bits.into()).contains(&count) {
            refuse!(Invalid, "a value of {bits} bits cannot be shifted by {count}");
        }
        let value = if operator == "<<" { left.value << count } else { left.value >> count };
        self.cast_constant(value, left.ty).and_then(|it| self.constant(it))
    }

    fn pointer_value(&mut self, operator: &str, left: Term, right: Term) -> Outcome<Term> {
        let is_null = |form: &Form| matches!(form, Form::Null(_) | Form::Integer(_, 0));
        match (self.form(left).clone(), self.form(right).clone()) {
            (a, b) if matches!(operator, "==" | "!=") && (is_null(&a) || is_null(&b)) => {
                self.truth((is_null(&a) == is_null(&b)) == (operator == "=="))
            }
            (Form::Integer(..), Form::Address(..)) if operator == "+" => {
                self.pointer_value(operator, right, left)
            }
            (Form::Address(ty, ..), Form::Integer(_, offset)) => {
                let mut location = self.pointed(left)?;
                let offset = if operator == "-" { -offset } else { offset };
                match location.path.last_mut() {
                    Some(last) => {
                        *last = u32::try_from(i128::from(*last).saturating_add(offset))
                            .map_err(|_| overflow())?
                    }
                    None if offset == 0 => {}
                    None => return Err(unevaluated()),
                }
                self.address(ty, &location)
            }
            (Form::Address(_, x, a), Form::Address(_, y, b)) if x == y && a.len() == b.len() => {
                match (operator, a.last().zip(b.last())) {
                    ("-", Some((&a, &b))) => {
                        self.integer(self.difference_type(), i128::from(a) - i128::from(b))
                    }
                    ("-", None) => self.integer(self.difference_type(), 0),
                    _ => self.truth(compares(operator, Some(a.cmp(&b)))),
                }
            }
            (Form::Address(_, x, _), Form::Address(_, y, _))
                if x != y
                    && matches!(operator, "==" | "!=")
                    && [x, y].iter().any(|&it| !self.variables[it].name.is_empty()) =>
            {
                self.truth(operator == "!=")
            }
            (Form::Unary("&", a), Form::Unary("&", b)) if matches!(operator, "==" | "!=") => {
                self.truth((a == b) == (operator == "=="))
            }
            _ => Err(unevaluated()),
        }
    }
}

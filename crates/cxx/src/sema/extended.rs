//! The types of operations on vectors, complex numbers and the other numbers that C++ itself lacks.

use super::Sema;
use super::operators::is_comparison;
use super::typing::untyped;
use crate::error::Outcome;
use crate::model::*;

/// The floating-point types, from the narrowest.
const FLOATS: [Builtin; 5] =
    [Builtin::Float16, Builtin::Float, Builtin::Double, Builtin::LongDouble, Builtin::Float128];

impl Sema {
    /// Whether `ty` is a real number whose conversions are known.
    pub(super) fn is_number(&self, ty: Term) -> bool {
        match *self.form(self.unqualified(ty)) {
            Form::Builtin(builtin) => {
                FLOATS.contains(&builtin) || self.integer_range(builtin).is_some()
            }
            ref form => matches!(form, Form::BitInt { .. }),
        }
    }

    pub(super) fn extended_unary(&mut self, operator: &str, operand: Term) -> Outcome<Term> {
        let (own, ty) = (self.type_of(operand)?, self.value_type(operand)?);
        match (operator, self.form(ty).clone()) {
            ("__real__" | "__imag__", Form::Complex(part)) => self.part_of(own, part),
            ("+" | "-", Form::Vector(..) | Form::Complex(_)) | ("~", Form::BitInt { .. }) => Ok(ty),
            ("+" | "-", _) if self.is_number(ty) => Ok(ty),
            _ => Err(untyped()),
        }
    }

    /// The type of a `part` of an expression of type `whole`: an lvalue if that is one.
    fn part_of(&mut self, whole: Term, part: Term) -> Outcome<Term> {
        match self.is_reference(whole) {
            true if self.is_lvalue(whole)
                && self.qualifiers(self.referent(whole)) == Qualifiers::NONE =>
            {
                self.lvalue(part)
            }
            true => Err(untyped()),
            false => Ok(part),
        }
    }

    pub(super) fn extended_binary(
        &mut self,
        operator: &str,
        left: Term,
        right: Term,
    ) -> Outcome<Term> {
        let (a, b) = (self.value_type(left)?, self.value_type(right)?);
        let is_arithmetic = matches!(operator, "+" | "-" | "*" | "/");
        let vector = match (self.form(a).clone(), self.form(b).clone()) {
            _ if !self.spelling().has_clang_types
                || self.settings.language == crate::Language::OpenCl =>
            {
                return Err(untyped());
            }
            (Form::Vector(element, ..), _) if operator == "[]" => {
                return self.type_of(left).and_then(|own| self.part_of(own, element));
            }
            // Whether a number fits the elements is not checked.
            (Form::Vector(..), _) if a == b || self.is_number(b) && !self.frame.probes => a,
            (_, Form::Vector(..)) if self.is_number(a) && !self.frame.probes => b,
            (Form::Complex(x), Form::Complex(y)) if is_arithmetic => {
                return self.complex_type(x, y);
            }
            (Form::Complex(x), _) if is_arithmetic => return self.complex_type(x, b),
            (_, Form::Complex(y)) if is_arithmetic => return self.complex_type(a, y),
            _ if is_arithmetic => return self.common_number(a, b),
            _ if is_comparison(operator) => {
                return self.common_number(a, b).and_then(|_| self.builtin(Builtin::Bool));
            }
            _ => return Err(untyped()),
        };
        match *self.form(vector) {
            Form::Vector(..) if is_arithmetic => Ok(vector),
            Form::Vector(element, ..)
                if matches!(operator, "&" | "|" | "^") && self.integer_type(element).is_some() =>
            {
                Ok(vector)
            }
            Form::Vector(element, lanes, kind) if is_comparison(operator) => {
                self.mask_type(element, lanes, kind)
            }
            _ => Err(untyped()),
        }
    }

    /// What a comparison of vectors gives: the first signed type of the element's size, in an order that each kind has.
    fn mask_type(&mut self, element: Term, lanes: u32, kind: VectorKind) -> Outcome<Term> {
        use Builtin::*;
        let bits = 8 * self.size_of(element)? as u32;
        let (types, kind) = match kind {
            VectorKind::Extended => ([Char, Short, Int, Long, LongLong], kind),
            _ => ([LongLong, Long, Int, Short, Char], VectorKind::Gnu),
        };
        let found =
            types.into_iter().find(|&it| self.integer_range(it).is_some_and(|it| it.0 == bits));
        let element =
            self.builtin(found.filter(|_| !self.is_builtin(element, Bool)).ok_or_else(untyped)?)?;
        self.term(Form::Vector(element, lanes, kind))
    }

    fn complex_type(&mut self, a: Term, b: Term) -> Outcome<Term> {
        let part = self.common_number(a, b)?;
        if self.is_floating(part) { self.term(Form::Complex(part)) } else { Err(untyped()) }
    }

    /// The usual arithmetic conversions. A `_BitInt` is not promoted, and ranks below a plain type of its width.
    fn common_number(&mut self, a: Term, b: Term) -> Outcome<Term> {
        if !self.is_number(a) || !self.is_number(b) {
            return Err(untyped());
        }
        if let Some(&widest) =
            FLOATS.iter().rfind(|&&it| self.is_builtin(a, it) || self.is_builtin(b, it))
        {
            return self.builtin(widest);
        }
        let mut ranked = |ty| {
            let is_plain = self.integer_type(ty).is_some();
            let ty = if is_plain { self.promoted(ty).and_then(|it| self.builtin(it))? } else { ty };
            self.range_of(ty)
                .map(|(bits, signed)| ((bits, is_plain, !signed), ty))
                .ok_or_else(untyped)
        };
        let (a, b) = (ranked(a)?, ranked(b)?);
        let (((bits, _, is_unsigned), _), ((widest, _, has_no_sign), ty)) =
            if a.0 <= b.0 { (a, b) } else { (b, a) };
        // The plain type would lose its sign.
        if bits == widest && is_unsigned && !has_no_sign { Err(untyped()) } else { Ok(ty) }
    }

    /// The type of `vector.xy` or the like, if `expression` is that.
    pub(super) fn swizzle_type(&mut self, expression: Term) -> Outcome<Option<Term>> {
        let Form::Access { object, arrow: false, ref name, .. } = *self.form(expression) else {
            return Ok(None);
        };
        let (name, whole) = (name.clone(), self.type_of(object)?);
        let Form::Vector(element, lanes, kind @ VectorKind::Extended) =
            *self.form(self.unqualified(self.referent(whole)))
        else {
            return Ok(None);
        };
        let is_among = |letters: &str| {
            name.chars().all(|it| letters.find(it).is_some_and(|at| at < lanes as usize))
        };
        let repeats = name.char_indices().any(|(at, it)| name[..at].contains(it));
        if !is_among("xyzw") && !is_among("rgba") || repeats {
            return Err(untyped());
        }
        let part = if name.len() == 1 {
            element
        } else {
            self.term(Form::Vector(element, name.len() as u32, kind))?
        };
        self.part_of(whole, part).map(Some)
    }
}

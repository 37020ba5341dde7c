//! The compiler's own functions, in constant expressions.

use super::Sema;
use super::values::unevaluated;
use crate::error::{Outcome, refuse};
use crate::model::*;

impl Sema {
    /// The type of a call of one of the compiler's own functions.
    pub(super) fn intrinsic_type(&mut self, name: &str, args: &[Term]) -> Outcome<Term> {
        match (name.trim_start_matches("__builtin_"), args) {
            ("is_constant_evaluated", _) => self.builtin(Builtin::Bool),
            ("offsetof" | "strlen", _) => self.builtin(self.size_type()),
            ("expect" | "labs", _) => self.builtin(Builtin::Long),
            ("abs", _) => self.builtin(Builtin::Int),
            ("llabs", _) => self.builtin(Builtin::LongLong),
            ("inf" | "huge_val" | "nan", _) => self.builtin(Builtin::Double),
            ("inff" | "huge_valf" | "nanf", _) => self.builtin(Builtin::Float),
            ("bswap16", _) => self.builtin(Builtin::UnsignedShort),
            ("bswap32", _) => self.builtin(Builtin::UnsignedInt),
            ("bswap64", _) => {
                let target = self.settings.data_model();
                let is_long =
                    target.long_size() == 8 && target.system != crate::target::System::Darwin;
                self.builtin(if is_long {
                    Builtin::UnsignedLong
                } else {
                    Builtin::UnsignedLongLong
                })
            }
            // The parser makes the second of a literal whose value is not worked out.
            ("bit_cast" | "literal", &[ty, ..]) => Ok(self.unqualified(ty)),
            ("addressof", &[object]) => self.object_type(object).and_then(|ty| self.pointer(ty)),
            (name, _)
                if matches!(name.trim_end_matches('l'), "clz" | "ctz" | "popcount" | "ffs") =>
            {
                self.builtin(Builtin::Int)
            }
            _ => refuse!(NotModelled, "`{name}` is not evaluated"),
        }
    }

    pub(super) fn intrinsic(&mut self, name: &str, args: &[Term]) -> Outcome<Term> {
        let (ty, name) = (self.intrinsic_type(name, args)?, name.trim_start_matches("__builtin_"));
        let value = match (name, args) {
            ("is_constant_evaluated", []) => 1,
            ("bit_cast", &[_, operand]) => return self.bit_cast(ty, operand),
            ("literal", _) => refuse!(NotModelled, "the value of this literal is not worked out"),
            ("expect", &[value, _]) => self.evaluate(value)?.value,
            ("addressof", &[object]) => {
                return self.location_of(object).and_then(|it| self.address(ty, &it));
            }
            ("offsetof", &[offset]) => return Ok(offset),
            ("inf" | "inff" | "huge_val" | "huge_valf", []) => {
                return self.unbounded_float(ty, f64::INFINITY);
            }
            ("nan" | "nanf", &[payload]) if matches!(self.form(payload), Form::String(_, units) if units.is_empty()) =>
            {
                return self.unbounded_float(ty, f64::from_bits(0x7ff8 << 48));
            }
            ("abs" | "labs" | "llabs", &[operand]) => {
                self.evaluate(operand).and_then(|it| self.cast_constant(it.value, ty))?.value.abs()
            }
            ("bswap16" | "bswap32" | "bswap64", &[operand]) => {
                ((self.evaluate(operand)?.value as u64).swap_bytes()
                    >> (64 - 8 * self.size_of(ty)?))
                .into()
            }
            ("strlen", &[text]) => {
                let (mut location, mut length) =
                    (self.value_of(text).and_then(|it| self.pointed(it))?, 0);
                while self.load(&location).map(|it| self.is_true(it))? {
                    *location.path.last_mut().ok_or_else(unevaluated)? += 1;
                    length += 1;
                }
                length
            }
            (_, &[operand]) => {
                let stem = name.trim_end_matches('l');
                let builtin =
                    [Builtin::UnsignedInt, Builtin::UnsignedLong, Builtin::UnsignedLongLong]
                        .get(name.len() - stem.len())
                        .ok_or_else(unevaluated)?;
                let (value, own) = (self.evaluate(operand)?.value, self.builtin(*builtin)?);
                let (bits, unused) =
                    (self.cast_constant(value, own)?.value, 128 - 8 * self.size_of(own)? as u32);
                match stem {
                    "popcount" => bits.count_ones(),
                    "ffs" if bits == 0 => 0,
                    _ if bits == 0 => return Err(unevaluated()),
                    "ffs" => bits.trailing_zeros() + 1,
                    "ctz" => bits.trailing_zeros(),
                    _ => bits.leading_zeros() - unused,
                }
                .into()
            }
            _ => return Err(unevaluated()),
        };
        self.cast_constant(value, ty).and_then(|it| self.constant(it))
    }

    /// A number with the bits of `operand`.
    fn bit_cast(&mut self, ty: Term, operand: Term) -> Outcome<Term> {
        let bits = match self.value_of(operand).map(|it| self.form(it).clone())? {
            Form::Integer(_, value) => value,
            Form::Float(own, bits) if self.is_builtin(own, Builtin::Float) => {
                (f64::from_bits(bits) as f32).to_bits().into()
            }
            Form::Float(_, bits) => bits.into(),
            _ => return Err(unevaluated()),
        };
        match self.form(ty) {
            Form::Builtin(Builtin::Float) => self.float(ty, f32::from_bits(bits as u32).into()),
            Form::Builtin(Builtin::Double) => self.float(ty, f64::from_bits(bits as u64)),
            _ => self.cast_constant(bits, ty).and_then(|it| self.constant(it)),
        }
    }
}

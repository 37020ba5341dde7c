//! The integer types of the target.

use super::*;
use crate::error::{Outcome, refuse};
use crate::target::Arch;

/// `value`, reduced to an integer of that many bits.
pub(crate) fn wrapped(value: i128, (bits, signed): (u32, bool)) -> Outcome<i128> {
    match (bits, signed) {
        (1, _) => Ok((value != 0).into()),
        (128, false) if value < 0 => refuse!(NotModelled, "this value is too large to work with"),
        (_, true) => Ok(value << (128 - bits) >> (128 - bits)),
        (_, false) => Ok(((value as u128) << (128 - bits) >> (128 - bits)) as i128),
    }
}

impl Model {
    pub fn size_type(&self) -> Builtin {
        match self.settings.data_model() {
            target if target.is_32_bit() && target.arch != Arch::Wasm32 => Builtin::UnsignedInt,
            target if target.is_windows() => Builtin::UnsignedLongLong,
            _ => Builtin::UnsignedLong,
        }
    }

    pub fn difference_type(&self) -> Builtin {
        match self.size_type() {
            Builtin::UnsignedInt => Builtin::Int,
            Builtin::UnsignedLong => Builtin::Long,
            _ => Builtin::LongLong,
        }
    }

    /// The width and signedness of an integer type.
    pub fn integer_range(&self, builtin: Builtin) -> Option<(u32, bool)> {
        let target = self.settings.data_model();
        let long = target.long_size() as u32 * 8;
        Some(match builtin {
            Builtin::Bool => (1, false),
            Builtin::Char => (8, target.has_signed_char()),
            Builtin::SignedChar => (8, true),
            Builtin::UnsignedChar | Builtin::Char8 => (8, false),
            Builtin::Short => (16, true),
            Builtin::UnsignedShort | Builtin::Char16 => (16, false),
            Builtin::Int => (32, true),
            Builtin::UnsignedInt | Builtin::Char32 => (32, false),
            Builtin::Long => (long, true),
            Builtin::UnsignedLong => (long, false),
            Builtin::LongLong => (64, true),
            Builtin::UnsignedLongLong => (64, false),
            Builtin::Int128 => (128, true),
            Builtin::UnsignedInt128 => (128, false),
            Builtin::WideChar if target.is_windows() => (16, false),
            Builtin::WideChar => (32, !target.is_arm_linux()),
            _ => return None,
        })
    }

    /// The same of any type whose values are integers.
    pub(crate) fn range_of(&self, ty: Term) -> Option<(u32, bool)> {
        match *self.form(self.unqualified(ty)) {
            Form::BitInt { bits: bits @ 2..=127, signed } => Some((bits, signed)),
            _ => self.integer_range(self.integer_type(ty)?),
        }
    }

    pub fn holds(&self, builtin: Builtin, value: i128) -> bool {
        self.integer_range(builtin).is_some_and(|range| wrapped(value, range) == Ok(value))
    }

    /// The integer type that `ty` is, or that an enumeration is stored as.
    pub fn integer_type(&self, ty: Term) -> Option<Builtin> {
        match *self.form(self.unqualified(ty)) {
            Form::Builtin(builtin) => self.integer_range(builtin).map(|_| builtin),
            Form::Tag(scope) if self.scopes[scope].kind == ScopeKind::Enum => {
                self.scopes[scope].underlying.map_or(Some(Builtin::Int), |ty| self.integer_type(ty))
            }
            _ => None,
        }
    }

    /// The type that an operand of type `ty` is computed in.
    pub fn promoted(&self, ty: Term) -> Outcome<Builtin> {
        let Some(builtin) = self.integer_type(ty) else {
            refuse!(NotModelled, "only integers and enumerations are evaluated");
        };
        if let Some(promoted) = self.tag_of(ty).and_then(|tag| self.scopes[tag].promoted) {
            return Ok(promoted);
        }
        Ok(match (builtin, self.integer_range(builtin)) {
            (_, Some((..32, _))) | (Builtin::WideChar, Some((_, true))) => Builtin::Int,

            (Builtin::WideChar | Builtin::Char32, _) => Builtin::UnsignedInt,
            _ => builtin,
        })
    }

    /// The usual arithmetic conversions.
    pub fn common_type(&self, a: Term, b: Term) -> Outcome<Builtin> {
        use Builtin::*;
        const RANKS: [[Builtin; 2]; 4] = [
            [Int, UnsignedInt],
            [Long, UnsignedLong],
            [LongLong, UnsignedLongLong],
            [Int128, UnsignedInt128],
        ];
        let (a, b) = (self.promoted(a)?, self.promoted(b)?);
        let rank = |ty| RANKS.iter().position(|pair| pair.contains(&ty)).unwrap_or(0);
        let (low, high) = if rank(a) <= rank(b) { (a, b) } else { (b, a) };
        let needs_unsigned = match (self.integer_range(low), self.integer_range(high)) {
            (Some((low_bits, false)), Some((high_bits, _))) => low_bits == high_bits,
            _ => false,
        };
        Ok(if needs_unsigned { RANKS[rank(high)][1] } else { high })
    }
}

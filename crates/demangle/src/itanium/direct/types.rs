//! Types. Each common kind has a small function, so that choosing among them needs no stack frame.

use core::hint::select_unpredictable;

use super::pass::{Kind, Pass, Rest, Shape, Start};
use crate::itanium::parse::leaves::{cv_qualifiers, decimal};
use crate::itanium::tables::Builtin;
use crate::itanium::tree::Qualifiers;
use crate::support::by_byte;

/// What a byte starts. One jump on this is guessed wrong less often than a series of tests.
#[derive(Clone, Copy)]
enum Opening {
    Builtin,
    Substitution,
    Nested,
    Unscoped,
    Pointer,
    Qualified,
    Param,
    Literal,
    Other,
}

static OPENINGS: [Opening; 256] = by_byte!(|byte| match byte {
    b'S' => Opening::Substitution,
    b'N' => Opening::Nested,
    b'0'..=b'9' => Opening::Unscoped,
    b'P' | b'R' | b'O' => Opening::Pointer,
    b'K' | b'V' | b'r' => Opening::Qualified,
    b'T' => Opening::Param,
    b'L' => Opening::Literal,
    _ if Builtin::from_letter(byte).is_some() => Opening::Builtin,
    _ => Opening::Other,
});

impl<'a> Pass<'a> {
    /// `type`
    #[inline(never)]
    pub fn ty(&mut self, input: &'a [u8]) -> Rest<'a> {
        self.type_or(input, |_, _| None, Self::rare_type)
    }

    /// A common `type`, or else what `literal` or `other` reads.
    #[inline(always)]
    pub fn type_or(
        &mut self,
        input: &'a [u8],
        literal: impl FnOnce(&mut Self, &'a [u8]) -> Rest<'a>,
        other: impl FnOnce(&mut Self, &'a [u8]) -> Rest<'a>,
    ) -> Rest<'a> {
        let &[first, second, _, _, ..] = input else { return None };
        match OPENINGS[usize::from(first)] {
            Opening::Builtin => {
                self.out.push_word(Builtin::word(first));
                self.shape = Shape::PLAIN;
                Some(&input[1..])
            }
            Opening::Substitution => match self.usual_substitution(input) {
                Some((rest, written)) if !rest.starts_with(b"I") => {
                    self.out.repeat(written.text);
                    self.shape = written.shape;
                    Some(rest)
                }
                _ if second == b't' => self.unscoped_type(input),
                _ => self.substituted_type(input),
            },
            Opening::Nested => self.nested_type(input),
            Opening::Unscoped => self.unscoped_type(input),
            Opening::Pointer => self.pointer_type(input),
            Opening::Qualified => self.qualified_type(input),
            Opening::Param if second <= b'_' => self.param_type(input),
            Opening::Literal => literal(self, input),
            Opening::Param | Opening::Other => other(self, input),
        }
    }

    /// Begins a type that takes a slot.
    #[inline(always)]
    fn open(&mut self) -> Option<Start> {
        self.descend().map(|()| self.start())
    }

    /// Ends the type that `input` starts with.
    #[inline(always)]
    fn close(&mut self, start: Start, input: &[u8], shape: Shape, rest: &'a [u8]) -> Rest<'a> {
        self.ascend();
        self.shape = shape;
        self.remember(start, shape, self.offset(input)).map(|()| rest)
    }

    #[inline(never)]
    fn nested_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let start = self.open()?;
        let (rest, ..) = self.prefixes(input.get(1..)?, None)?;
        self.close(start, input, Shape::PLAIN, rest)
    }

    #[inline(never)]
    fn unscoped_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let start = self.open()?;
        let (rest, _) = self.unscoped_name(input, None)?;
        self.close(start, input, Shape::PLAIN, rest)
    }

    /// `substitution [ template-args ]`
    #[inline(never)]
    fn substituted_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let start = self.open()?;
        match self.substitution(input, false)? {
            rest @ [b'I', ..] if self.out.last() != Some(b'>') => {
                let rest = self.template_args(rest, None)?;
                self.close(start, input, Shape::PLAIN, rest)
            }
            rest => Some(rest).inspect(|_| self.ascend()),
        }
    }

    #[inline(never)]
    fn param_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let start = self.open()?;
        let rest = self.template_param(input.get(1..)?, true)?;
        self.close(start, input, self.shape, rest)
    }

    /// `( "P" | "R" | "O" ) type`
    #[inline(never)]
    fn pointer_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let start = self.open()?;
        let (&code, pointee) = input.split_first()?;
        let rest = self.ty(pointee)?;
        let reference = if code == b'R' { Kind::LvalueReference } else { Kind::RvalueReference };
        let kind = select_unpredictable(code == b'P', Kind::Other, reference);
        let shape = if self.shape.is_simple() { self.sign(kind) } else { self.rare_pointer(kind)? };
        self.close(start, input, shape, rest)
    }

    /// Writes `*`, `&` or `&&`.
    #[inline(always)]
    pub fn sign(&mut self, kind: Kind) -> Shape {
        let sign = select_unpredictable(kind == Kind::Other, *b"**", *b"&&");
        self.out.push_block(&sign, 1 + u32::from(kind == Kind::RvalueReference));
        Shape::of(kind)
    }

    /// `cv-qualifiers type`
    #[inline(never)]
    fn qualified_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let start = self.open()?;
        let (inner, qualifiers) = match input {
            [b'K', inner @ ..] => (inner, Qualifiers::CONST),
            _ => rare_qualifiers(input)?,
        };
        if let [b'F', signature @ ..] = inner {
            let rest = self.function_type(signature, qualifiers)?;
            return self.close(start, input, self.shape, rest);
        }
        let rest = self.ty(inner)?;
        let shape = match (self.shape, qualifiers) {
            (Shape::PLAIN, Qualifiers::CONST) => {
                self.qualifiers(qualifiers);
                Shape::of(Kind::Const)
            }
            _ => self.rare_qualified(qualifiers)?,
        };
        self.close(start, input, shape, rest)
    }

    #[inline(always)]
    pub fn qualifiers(&mut self, qualifiers: Qualifiers) {
        match qualifiers {
            Qualifiers::NONE => {}
            Qualifiers::CONST => self.out.push_block(b" const  ", 6),
            _ => self.qualifier_words(qualifiers),
        }
    }

    #[cold]
    fn qualifier_words(&mut self, qualifiers: Qualifiers) {
        qualifiers.words().for_each(|word| self.out.append(word));
    }

    #[inline(never)]
    pub fn rare_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let start = self.open()?;
        let rest = match input {
            [b'F', rest @ ..] => self.function_type(rest, Qualifiers::NONE)?,
            [b'A', rest @ ..] => self.array_type(rest)?,
            [b'M', rest @ ..] => self.member_pointer(rest)?,
            [b'D', b'p', pattern @ ..] => self.expansion(pattern, Self::ty)?,
            _ => {
                let rest = match input {
                    [b'Z', rest @ ..] => self.local_name(rest, None)?,
                    [b'D', b't' | b'T', rest @ ..] => self.decltype(rest)?,
                    [b'D', b'v', rest @ ..] => self.vector_type(rest)?,
                    [b'u', rest @ ..] if Builtin::at(input).is_none() => self.vendor_type(rest)?,
                    _ => return self.long_builtin(start, input),
                };
                self.shape = Shape::PLAIN;
                rest
            }
        };
        self.close(start, input, self.shape, rest)
    }

    /// A `builtin-type` of two letters or more, or `"DF" digits "_"`.
    fn long_builtin(&mut self, start: Start, input: &'a [u8]) -> Rest<'a> {
        self.ascend();
        self.shape = Shape::PLAIN;
        let Some((rest, builtin)) = Builtin::at(input) else {
            self.out.push("_Float");
            return self.digits(input.strip_prefix(b"DF")?)?.strip_prefix(b"_");
        };
        match builtin {
            Builtin::Nullptr if self.settings.gnu => self.out.push("decltype(nullptr)"),
            _ => self.out.append(builtin.row().name),
        }
        if let Builtin::Auto | Builtin::DecltypeAuto = builtin {
            match self.settings.auto_takes_slot {
                Some(true) => self.remember(start, Shape::PLAIN, self.offset(input))?,
                Some(false) => {}
                None => self.first_in_doubt = self.first_in_doubt.min(self.slots.len() as u32),
            }
        }
        Some(rest)
    }

    /// `"Dv" digits "_" type`, after its `Dv`.
    fn vector_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let rest = self.ty(decimal(input).ok()?.0.strip_prefix(b"_")?)?;
        self.styled(" vector[", " __vector(");
        self.digits(input)?;
        self.styled("]", ")");
        Some(rest)
    }

    /// `"u" source-name template-args`, after its `u`.
    fn vendor_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let arguments = self.source_name(input, None)?.0.strip_prefix(b"I")?;
        self.out.push("(");
        let rest = self.list(arguments, |byte| byte != b'E', Self::ty)?;
        self.out.push(")");
        rest.get(1..)
    }

    /// `digits`, as they are spelled.
    #[inline(always)]
    pub fn digits(&mut self, input: &'a [u8]) -> Rest<'a> {
        const ONES: u64 = u64::MAX / 0xff;
        let block = input.first_chunk::<8>()?;
        // Their number is a toss-up, so this finds the first other byte without a branch.
        let values = u64::from_le_bytes(*block) ^ (ONES * u64::from(b'0'));
        match ((values | values.wrapping_add(ONES * (0x80 - 10))) & ONES << 7).trailing_zeros() / 8
        {
            len @ 1..8 => {
                self.out.push_block(block, len);
                input.get(len as usize..)
            }
            _ => self.many_digits(input),
        }
    }

    #[cold]
    fn many_digits(&mut self, input: &'a [u8]) -> Rest<'a> {
        let len = input.iter().position(|byte| !byte.is_ascii_digit()).filter(|&len| len > 0)?;
        self.out.append(&input[..len]);
        input.get(len..)
    }
}

#[cold]
fn rare_qualifiers(input: &[u8]) -> Option<(&[u8], Qualifiers)> {
    cv_qualifiers(input).ok()
}

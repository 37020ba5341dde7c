//! The types and values of literals.

use alloc::vec::Vec;

use super::{Locate, Parsed, Parser};
use crate::error::{Outcome, refuse};
use crate::lex::{
    Encoding, IntegerLiteral, Kind, Piece, Tokens, character, floating, integer, pieces,
};
use crate::model::*;

impl Parser<'_> {
    /// literal = number | character | string { string }
    #[inline(never)]
    pub(super) fn literal<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let term = match (input.token().kind, floating(input.peek())) {
            (Kind::String, _) => return self.string_literal(input),
            (Kind::Character, _) => self.character_literal(input.peek()),
            _ if let Some(at) = input.peek().find('_') => {
                self.user_literal(input.peek().split_at(at))
            }
            (_, Some((value, suffix))) => self.floating_literal(value, &suffix),
            _ => self.integer_literal(input.peek()),
        };
        Ok((input.next(), term.at(input)?))
    }

    fn character_type(&self, encoding: Encoding) -> Builtin {
        match encoding {
            Encoding::Wide => Builtin::WideChar,
            Encoding::Utf8 if !self.sema.is_before(2020) => Builtin::Char8,
            Encoding::Plain | Encoding::Utf8 => Builtin::Char,
            Encoding::Utf16 => Builtin::Char16,
            Encoding::Utf32 => Builtin::Char32,
        }
    }

    fn floating_literal(&mut self, value: f64, suffix: &str) -> Outcome<Term> {
        let builtin = match suffix {
            "" => Builtin::Double,
            "f" => Builtin::Float,
            "l" => Builtin::LongDouble,
            "f16" => Builtin::Float16,
            "q" => Builtin::Float128,
            "i" | "fi" | "if"
                if self.sema.spelling().has_clang_types
                    && self.lookup("operator \"\"i", Wanted::Any)?.is_none() =>
            {
                let part = self.sema.builtin(if suffix == "i" {
                    Builtin::Double
                } else {
                    Builtin::Float
                })?;
                return self
                    .sema
                    .term(Form::Complex(part))
                    .and_then(|ty| self.unevaluated_literal(ty));
            }
            _ => refuse!(NotModelled, "the suffix `{suffix}` is not supported"),
        };
        let ty = self.sema.builtin(builtin)?;
        match builtin {
            Builtin::Double | Builtin::Float => self.sema.float(ty, value),
            _ => self.unevaluated_literal(ty),
        }
    }

    /// A literal of which only the type is known.
    fn unevaluated_literal(&mut self, ty: Term) -> Outcome<Term> {
        self.sema.term(Form::Trait("__builtin_literal".into(), [ty].into()))
    }

    /// The call that a number with a suffix of the program's own stands for.
    fn user_literal(&mut self, (digits, suffix): (&str, &str)) -> Outcome<Term> {
        let functions = self.literal_operators(suffix)?;
        let cooked = match integer(digits) {
            Some(literal) => self.sema.integer(Builtin::UnsignedLongLong, literal.value.into())?,
            None => self.floating_literal(0.0, "l")?,
        };
        let (ty, mut raw) = (self.sema.type_of(cooked)?, None);
        for id in functions {
            match self.function_signature(id)?.params[..] {
                [only] if self.unqualified(only) == ty => {
                    return self
                        .sema
                        .term(Form::Functions([id].into(), None))
                        .and_then(|it| self.sema.term(Form::Call(it, [cooked].into())));
                }
                [only] if matches!(self.form(self.unqualified(only)), Form::Pointer(_)) => {
                    raw = Some((id, false))
                }
                [] => raw = Some((id, true)),
                _ => {}
            }
        }
        let Some((id, is_template)) = raw else {
            refuse!(Invalid, "no operator for `{suffix}` takes this number")
        };
        let (given, args) = match is_template {
            true => (
                Some(
                    digits
                        .bytes()
                        .map(|it| self.sema.integer(Builtin::Char, it.into()))
                        .collect::<Outcome<_>>()?,
                ),
                List::default(),
            ),
            false => (
                None,
                [self.string(Builtin::Char, digits.bytes().map(u32::from).collect())?].into(),
            ),
        };
        self.sema
            .term(Form::Functions([id].into(), given))
            .and_then(|it| self.sema.term(Form::Call(it, args)))
    }

    fn string_literal<'t>(&mut self, mut input: Tokens<'t>) -> Parsed<'t, Term> {
        let (mut encoding, mut all, mut suffix) = (Encoding::Plain, Vec::new(), None);
        while input.is_kind(Kind::String) {
            let Some((own, more)) = pieces(input.peek()) else {
                refuse!(NotModelled at input, "this kind of string is not evaluated");
            };
            encoding = if own == Encoding::Plain { encoding } else { own };
            all.extend(more);
            input = input.next();
            if input.is_kind(Kind::Word) && !input.token().follows_space {
                (suffix, input) = (Some(input), input.next());
            }
        }
        let (element, mut units) = (self.character_type(encoding), Vec::new());
        for piece in all {
            match (piece, self.integer_range(element)) {
                (Piece::Unit(unit), _) => units.push(unit),
                (Piece::Character(it), Some((8, _))) => {
                    units.extend(it.encode_utf8(&mut [0; 4]).bytes().map(u32::from))
                }
                (Piece::Character(it), Some((16, _))) => {
                    units.extend(it.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit)))
                }
                (Piece::Character(it), _) => units.push(it.into()),
            }
        }
        let (length, text) = (
            self.sema.integer(self.size_type(), units.len() as i128)?,
            self.string(element, units)?,
        );
        let Some(suffix) = suffix else { return Ok((input, text)) };
        let functions = self.literal_operators(suffix.peek()).at(suffix)?;
        let (given, args) = match functions
            .iter()
            .find(|&&id| self.functions[id].parameters.as_ref().is_some_and(|it| !it[0].pack))
        {
            Some(_) if functions.len() > 1 => {
                refuse!(NotModelled at suffix, "which operator this string calls is not worked out")
            }
            Some(_) => (Some([text].into()), List::default()),
            None => (None, [text, length].into()),
        };
        let callee = self.sema.term(Form::Functions(functions.into(), given))?;
        Ok((input, self.sema.term(Form::Call(callee, args))?))
    }

    fn literal_operators(&mut self, suffix: &str) -> Outcome<Vec<FunctionId>> {
        let name = FunctionName::LiteralOperator(suffix.into()).key();
        let Some(Meaning::Functions(overloads)) = self.lookup(&name, Wanted::Any)? else {
            refuse!(UnknownName, "`{name}` is not declared")
        };
        overloads
            .unread
            .as_ref()
            .map_or(Ok(overloads.functions.clone()), |fault| Err(fault.inherited()))
    }

    fn string(&mut self, element: Builtin, units: Vec<u32>) -> Outcome<Term> {
        let element =
            self.sema.builtin(element).and_then(|ty| self.sema.qualified(ty, Qualifiers::CONST))?;
        let bound = self.sema.integer(self.size_type(), units.len() as i128 + 1)?;
        let ty = self.sema.array(element, Some(bound))?;
        self.sema.term(Form::String(ty, units.into()))
    }

    /// An integer literal has the first type that its suffix allows and that holds it.
    fn integer_literal(&mut self, text: &str) -> Outcome<Term> {
        use Builtin::*;
        let Some(IntegerLiteral { value, decimal, unsigned, longs }) =
            integer(&text.replacen(['z', 'Z'], "", 1))
        else {
            refuse!(
                NotModelled,
                "`{text}` is neither an integer of at most 64 bits nor a floating-point number"
            );
        };
        if text.contains(['z', 'Z']) {
            let is_signed = !unsigned && self.holds(self.difference_type(), value.into());
            return self.sema.integer(
                if is_signed { self.difference_type() } else { self.size_type() },
                value.into(),
            );
        }
        let types = [Int, UnsignedInt, Long, UnsignedLong, LongLong, UnsignedLongLong];
        let fits = |&builtin: &Builtin| {
            let is_allowed = if self.holds(builtin, -1) { !unsigned } else { unsigned || !decimal };
            is_allowed && self.holds(builtin, value.into())
        };
        let ty = types[longs * 2..].iter().copied().find(fits).unwrap_or(UnsignedLongLong);
        self.sema.integer(ty, value.into())
    }

    fn character_literal(&mut self, text: &str) -> Outcome<Term> {
        if let Some(several) = text
            .strip_prefix('\'')
            .and_then(|it| it.strip_suffix('\''))
            .filter(|it| (2..=4).contains(&it.len()) && it.is_ascii() && !it.contains('\\'))
        {
            return self.sema.integer(
                Builtin::Int,
                several.bytes().fold(0, |all, it| all << 8 | i128::from(it)),
            );
        }
        let Some((encoding, code)) = character(text) else {
            refuse!(NotModelled, "{text} is not one character")
        };
        let ty = self.sema.builtin(self.character_type(encoding))?;
        let value = self.sema.cast_constant(code.into(), ty)?.value;
        self.sema.term(Form::Integer(ty, value))
    }
}

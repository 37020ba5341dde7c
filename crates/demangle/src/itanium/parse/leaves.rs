//! Numbers, identifiers, qualifiers and references: the productions that hold no others.

use core::hint::select_unpredictable;

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{char, digit1, one_of, satisfy};
use nom::combinator::{eof, opt, peek, recognize};
use nom::error::context;
use nom::sequence::{delimited, preceded, terminated};

use super::{Dialect, Parser};
use crate::itanium::tables::Abbreviation;
use crate::itanium::tree::{Id, Node, Qualifiers};
use crate::support::{ErrorKind, Failure, Parsed, Span, expected, fail, spelled};

/// `digits = digit { digit }`
#[inline(always)]
pub(in crate::itanium) fn decimal(input: &[u8]) -> Parsed<'_, u32> {
    // One digit or two is a toss-up, so this takes both without a branch.
    if let [first @ b'0'..=b'9', second, _, ..] = *input {
        let (first, has_two) = (u32::from(first - b'0'), second.is_ascii_digit());
        let rest = &input[1 + usize::from(has_two)..];
        if !rest[0].is_ascii_digit() {
            let both = first * 10 + u32::from(second & 0xf);
            return Ok((rest, select_unpredictable(has_two, both, first)));
        }
    }
    long_decimal(input)
}

#[cold]
fn long_decimal(input: &[u8]) -> Parsed<'_, u32> {
    match nom::character::complete::u32::<_, ()>(input) {
        Ok((rest, number)) if number < u32::MAX => Ok((rest, number)),
        _ if starts_with_digit(input) => fail(input, ErrorKind::BadNumber),
        _ => expected(input, "a number"),
    }
}

/// `number = [ "n" ] digits`
pub(in crate::itanium) fn number(input: &[u8]) -> Parsed<'_, &[u8]> {
    context("a number", recognize((opt(char('n')), digit1))).parse(input)
}

/// `[ digits ] "_"`, which counts `_` as 0 and `0_` as 1.
#[inline]
pub(in crate::itanium) fn position(input: &[u8]) -> Parsed<'_, u32> {
    // A digit or none is a toss-up, so this takes both without a branch.
    if let [first, _, _, ..] = *input {
        let has_digit = first.is_ascii_digit();
        if let [b'_', rest @ ..] = &input[usize::from(has_digit)..] {
            return Ok((rest, select_unpredictable(has_digit, u32::from(first & 0xf) + 1, 0)));
        }
    }
    rare_position(input)
}

#[inline(never)]
fn rare_position(input: &[u8]) -> Parsed<'_, u32> {
    match input {
        [b'_', rest @ ..] => Ok((rest, 0)),
        _ => terminated(decimal, char('_')).map(|number| number + 1).parse(input),
    }
}

/// `seq-id = { digit | "A".."Z" }`
pub(super) fn seq_id(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_while(|byte: u8| byte.is_ascii_digit() || byte.is_ascii_uppercase())(input)
}

/// `"S" seq-id "_"`, which counts `S_` as 0.
#[inline(always)]
pub(in crate::itanium) fn slot_number(input: &[u8]) -> Parsed<'_, usize> {
    Ok(match input {
        [_, b'_', rest @ ..] => (rest, 0),
        [_, digit @ (b'0'..=b'9' | b'A'..=b'Z'), b'_', rest @ ..] => (rest, base36(*digit) + 1),
        _ => {
            let (rest, digits) = delimited(char('S'), seq_id, char('_')).parse(input)?;
            let append = |sum: usize, &digit| sum.saturating_mul(36).saturating_add(base36(digit));
            (rest, digits.iter().fold(0, append).saturating_add(1))
        }
    })
}

/// `[ code ]`, which stands for `qualifier`.
#[inline(always)]
pub(super) fn qualifier<'a>(
    code: impl nom::Parser<&'a [u8], Error = Failure>,
    qualifier: Qualifiers,
) -> impl nom::Parser<&'a [u8], Output = Qualifiers, Error = Failure> {
    opt(code).map(move |code| qualifier.when(code.is_some()))
}

/// `cv-qualifiers = [ "r" ] [ "V" ] [ "K" ]`
#[inline(always)]
pub(in crate::itanium) fn cv_qualifiers(input: &[u8]) -> Parsed<'_, Qualifiers> {
    match input {
        [b'K', rest @ ..] => Ok((rest, Qualifiers::CONST)),
        [b'r' | b'V', ..] => (
            qualifier(char('r'), Qualifiers::RESTRICT),
            qualifier(char('V'), Qualifiers::VOLATILE),
            qualifier(char('K'), Qualifiers::CONST),
        )
            .map(|(restrict, volatile, constant)| restrict | volatile | constant)
            .parse(input),
        _ => Ok((input, Qualifiers::NONE)),
    }
}

/// `[ ref-qualifier ]`, where `ref-qualifier = "R" | "O"`
#[inline(always)]
pub(in crate::itanium) fn ref_qualifier(input: &[u8]) -> Parsed<'_, Qualifiers> {
    Ok(match input {
        [b'R', rest @ ..] => (rest, Qualifiers::LVALUE),
        [b'O', rest @ ..] => (rest, Qualifiers::RVALUE),
        _ => (input, Qualifiers::NONE),
    })
}

#[inline]
pub(super) fn starts_with_digit(input: &[u8]) -> bool {
    input.first().is_some_and(u8::is_ascii_digit)
}

#[inline]
pub(super) fn starts_with_alphanumeric(input: &[u8]) -> bool {
    input.first().is_some_and(u8::is_ascii_alphanumeric)
}

/// `call-offset = "h" number "_" | "v" number "_" number "_"`
pub fn call_offset(input: &[u8]) -> Parsed<'_, ()> {
    let offset = || terminated(number, char('_'));
    match input {
        [b'h', ..] => (char('h'), offset()).map(drop).parse(input),
        [b'v', ..] => (char('v'), offset(), offset()).map(drop).parse(input),
        _ => expected(input, "a call offset"),
    }
}

impl<'a> Parser<'a> {
    /// `<length-prefixed identifier>`
    #[inline(always)]
    pub(super) fn counted_text(&self, input: &'a [u8]) -> Parsed<'a, Span> {
        let (text, length) = decimal(input)?;
        match text.get(length as usize..) {
            _ if length == 0 => fail(input, ErrorKind::BadNumber),
            Some(rest) => Ok((rest, self.span(text, rest))),
            None => expected(&[], "as many bytes of an identifier as its length says"),
        }
    }

    /// `source-name = <length-prefixed identifier>`
    #[inline(always)]
    pub(super) fn source_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, text) = self.counted_text(input)?;
        self.make("source-name", input, (rest, Node::Identifier { text, internal: false }))
    }

    /// `[ digits ] "_"`, as the span of the digits.
    pub(super) fn ordinal(&self, input: &'a [u8]) -> Parsed<'a, Span> {
        let (rest, _) = position(input)?;
        Ok((rest, Span::new(self.offset(input), input.len() - rest.len() - "_".len())))
    }

    /// `production`, as the span of its bytes.
    pub(super) fn spelled<P: nom::Parser<&'a [u8], Error = Failure>>(
        &self,
        production: P,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, Span> + use<'a, P> {
        spelled(self.input_len, production)
    }

    /// The bytes of `from` that precede `rest`, as a node.
    pub(super) fn verbatim(&mut self, from: &[u8], rest: &[u8]) -> Id {
        let span = self.span(from, rest);
        self.tree.add(Node::Verbatim(span))
    }

    /// `substitution = "S" seq-id "_" | "St" | "Sa" | "Sb" | "Ss" | "Si" | "So" | "Sd"`
    #[inline(always)]
    pub(super) fn substitution(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        if let [_, b'a'..=b'z', ..] = input {
            return self.abbreviation(input);
        }
        let slot = self.slot(input)?;
        self.found("substitution", input, slot)
    }

    /// `"S" seq-id "_"`, as the node in that slot.
    #[inline(always)]
    pub(super) fn slot(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, slot) = slot_number(input)?;
        if slot >= self.first_auto {
            self.chooses(Dialect::AUTO_TAKES_SLOT);
        }
        match self.tree.substitutions.get(slot) {
            Some(&id) => Ok((rest, id)),
            None => fail(input, ErrorKind::BadReference),
        }
    }

    #[inline(always)]
    fn abbreviation(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match Abbreviation::at(input) {
            Some((rest, name)) => self.make("substitution", input, (rest, Node::Std(name))),
            None => expected(input, "a substitution"),
        }
    }

    /// `template-param = "T" [ "L" digits "_" ] [ digits ] "_"`
    pub(super) fn template_param(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, level) = match input {
            [_, b'L', b'0'..=b'9', ..] => preceded(tag("TL"), position).parse(input)?,
            _ => (&input[1..], 0),
        };
        let (rest, index) = position(rest)?;
        self.context.has_parameters = true;
        let in_constraint = self.context.constrained.is_some();
        if !in_constraint {
            self.context.highest_level = self.context.highest_level.max(level);
        }
        let param = Node::TemplateParam { level, index, in_constraint };
        self.make("template-param", input, (rest, param))
    }

    /// `discriminator = "_" digit | "__" digits "_"`, or nothing. Older compilers end a symbol
    /// with `[ "_" ] digits`.
    pub(super) fn discriminator(&self, input: &'a [u8]) -> Parsed<'a, Span> {
        let long = (tag("__"), digit1, char('_')).map(drop);
        let last = (opt(char('_')), digit1, peek(alt((eof, recognize(one_of(".@")))))).map(drop);
        let short = (char('_'), satisfy(|it| it.is_ascii_digit())).map(drop);
        match input {
            [b'_' | b'0'..=b'9', ..] => self.spelled(opt(alt((long, last, short))))(input),
            _ => Ok((input, Span::new(self.offset(input), 0))),
        }
    }
}

#[inline]
fn base36(digit: u8) -> usize {
    usize::from(if digit.is_ascii_digit() { digit - b'0' } else { digit - b'A' + 10 })
}

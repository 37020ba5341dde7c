//! What nom needs to parse symbols: the result type and the error.
//!
//! A production may have changed the tables by the time that it fails, so it is never tried and
//! taken back. `opt`, `alt` and `many0` decide on what changes no state, and `cut` guards the rest.

use nom::Parser;
use nom::combinator::{cut, opt, recognize};
use nom::sequence::preceded;

use super::{Error, ErrorKind, Span};

pub type Parsed<'a, T> = nom::IResult<&'a [u8], T, Failure>;

/// A parse error. It counts from the end of the input, which is all that a production can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: ErrorKind,
    remaining: u32,
    expected: &'static str,
}

impl Failure {
    #[inline]
    fn at(input: &[u8], expected: &'static str) -> Self {
        let kind = match input {
            [] => ErrorKind::UnexpectedEnd,
            _ => ErrorKind::UnexpectedByte,
        };
        Self { kind, remaining: input.len() as u32, expected }
    }

    /// The public error for a parse of `input` that ended in `error`.
    pub fn locate(error: nom::Err<Self>, input: &[u8]) -> Error {
        let failure = match error {
            nom::Err::Error(failure) | nom::Err::Failure(failure) => failure,
            nom::Err::Incomplete(_) => Self::at(&[], ""),
        };
        Error::new(failure.kind, input.len() - failure.remaining as usize)
            .expecting(failure.expected)
    }
}

impl nom::error::ParseError<&[u8]> for Failure {
    #[inline]
    fn from_error_kind(input: &[u8], _: nom::error::ErrorKind) -> Self {
        Self::at(input, "")
    }

    fn append(_: &[u8], _: nom::error::ErrorKind, other: Self) -> Self {
        other
    }

    #[cold]
    fn from_char(input: &[u8], wanted: char) -> Self {
        const MARKS: &str = "$:<>?@AEFINWZ_p";
        let at = MARKS.bytes().position(|mark| char::from(mark) == wanted);
        Self::at(input, at.map_or("", |at| &MARKS[at..=at]))
    }
}

impl nom::error::ContextError<&[u8]> for Failure {
    #[inline]
    fn add_context(input: &[u8], expected: &'static str, inner: Self) -> Self {
        if inner.kind.is_limit() { inner } else { Self::at(input, expected) }
    }
}

/// A syntax error at the start of `input`. `what` completes "expected ...".
#[cold]
pub fn expected<'a, T>(input: &'a [u8], what: &'static str) -> Parsed<'a, T> {
    Err(nom::Err::Error(Failure::at(input, what)))
}

/// Any other error at the start of `input`. A limit is a `nom::Err::Failure`: nothing retries it.
#[cold]
pub fn fail<T>(input: &[u8], kind: ErrorKind) -> Parsed<'_, T> {
    let failure = Failure { kind, ..Failure::at(input, "") };
    Err(if kind.is_limit() { nom::Err::Failure(failure) } else { nom::Err::Error(failure) })
}

/// `[ opener body ]`. Once `opener` has matched, `body` must too.
#[inline(always)]
pub fn maybe<'a, T>(
    opener: impl Parser<&'a [u8], Error = Failure>,
    body: impl Parser<&'a [u8], Output = T, Error = Failure>,
) -> impl Parser<&'a [u8], Output = Option<T>, Error = Failure> {
    opt(preceded(opener, cut(body)))
}

/// `production`, as the span of its bytes in an input of `input_len` bytes.
pub fn spelled<'a>(
    input_len: usize,
    production: impl Parser<&'a [u8], Error = Failure>,
) -> impl FnMut(&'a [u8]) -> Parsed<'a, Span> {
    let mut bytes = recognize(production);
    move |input| {
        let (rest, bytes) = bytes.parse(input)?;
        Ok((rest, Span::new(input_len - input.len(), bytes.len())))
    }
}

//! Why a declaration was refused, and where.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

/// A line and a column, from 1. Line 0 is built-in text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Syntax,
    /// A compiler would reject it too. Only this counts as a substitution failure.
    Invalid,
    /// It may well be valid, but what it means is not known here.
    Unknown,
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    cause: Cause,
    message: String,
    place: Option<Place>,
    /// Where the trouble lies, if that is in another declaration than the one refused.
    origin: Option<Place>,
    /// Whether the refused declaration may have given a linkage that later ones do not repeat.
    hides_linkage: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault(Arc<Details>);

pub(super) type Outcome<T> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(cause: Cause, message: fmt::Arguments<'_>) -> Self {
        let message = alloc::fmt::format(message);
        Self(Arc::new(Details { cause, message, place: None, origin: None, hides_linkage: false }))
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    pub fn is_limit(&self) -> bool {
        self.cause() == Cause::Limit
    }

    /// Gives the fault a place, unless it has a more exact one.
    pub fn at(mut self, place: Place) -> Self {
        if self.0.place.is_none() && place.line != 0 {
            Arc::make_mut(&mut self.0).place = Some(place);
        }
        self
    }

    pub fn hides_linkage(&self) -> bool {
        self.0.hides_linkage
    }

    pub fn hiding_linkage(mut self, hides: bool) -> Self {
        Arc::make_mut(&mut self.0).hides_linkage = hides;
        self
    }

    /// The same fault, as met by a declaration that depends on the one it was found in.
    pub fn inherited(&self) -> Self {
        let Details { cause, place, origin, .. } = *self.0;
        let cause = if cause == Cause::Limit { cause } else { Cause::Unknown };
        let message = self.0.message.clone();
        Self(Arc::new(Details {
            cause,
            message,
            place: None,
            origin: origin.or(place),
            hides_linkage: false,
        }))
    }
}

impl From<Fault> for nom::Err<Fault> {
    fn from(fault: Fault) -> Self {
        if fault.is_limit() { Self::Failure(fault) } else { Self::Error(fault) }
    }
}

impl From<nom::Err<Fault>> for Fault {
    fn from(error: nom::Err<Fault>) -> Self {
        match error {
            nom::Err::Error(fault) | nom::Err::Failure(fault) => fault,
            nom::Err::Incomplete(_) => fault!(Syntax, "unexpected end of the input"),
        }
    }
}

/// A [`Fault`] from a [`Cause`] and a format string.
macro_rules! fault {
    ($cause:ident, $($message:tt)+) => {
        $crate::decl::error::Fault::new(
            $crate::decl::error::Cause::$cause,
            format_args!($($message)+),
        )
    };
}

/// Returns a [`Fault`], placed at a token if one is named.
macro_rules! refuse {
    ($cause:ident at $input:expr, $($message:tt)+) => {
        return Err($crate::decl::error::fault!($cause, $($message)+).at($input.place()).into())
    };
    ($cause:ident, $($message:tt)+) => {
        return Err($crate::decl::error::fault!($cause, $($message)+).into())
    };
}

pub(super) use {fault, refuse};

/// A refused declaration: the cause and the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DeclError {
    place: Place,
    message: String,
}

impl From<Fault> for DeclError {
    fn from(fault: Fault) -> Self {
        let Details { message, place, origin, .. } = Arc::unwrap_or_clone(fault.0);
        let message = match origin {
            Some(Place { line, column }) => {
                format!("{message} (in a declaration that this one needs, at {line}:{column})")
            }
            None => message,
        };
        Self { place: place.unwrap_or(Place { line: 1, column: 1 }), message }
    }
}

impl DeclError {
    /// The line, from 1.
    pub fn line(&self) -> u32 {
        self.place.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u32 {
        self.place.column
    }

    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for DeclError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line(), self.column(), self.message)
    }
}

impl core::error::Error for DeclError {}

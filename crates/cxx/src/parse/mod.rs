//! The parser. C++ cannot be parsed without knowing what its names mean, so the productions are
//! methods of [`Parser`], and declare and look up names as they go. The large ones
//! that seldom recurse are `#[inline(never)]`, to keep their locals off the frames of those that do.

mod aliases;
mod assumptions;
mod attributes;
mod bindings;
mod classes;
mod constraints;
mod context;
mod conventions;
mod declarations;
mod declarators;
mod enums;
mod expressions;
mod extent;
mod fields;
mod friends;
mod functions;
mod instantiations;
mod keywords;
mod lambdas;
mod literals;
mod locals;
mod names;
mod outside;
mod parameters;
mod passed_over;
mod postfix;
mod primaries;
mod queries;
mod recovery;
mod redeclarations;
mod requests;
mod skipping;
mod specifiers;
mod statements;
mod templates;
mod variables;

use context::Context;
pub(super) use context::{Mode, Parser, Replay};
pub use keywords::is_keyword;
pub(super) use queries::{Component, Written};

use super::error::{Fault, fault};
use super::lex::{Kind, Tokens};

type Parsed<'t, T> = nom::IResult<Tokens<'t>, T, Fault>;

/// Why `what` does not come next. The likeliest cause is a macro that is not defined here.
#[cold]
fn missing(input: Tokens<'_>, what: &str) -> Fault {
    let token = input.token();
    let suspect =
        input.previous().into_iter().chain([token]).find(|token| token.looks_like_macro());
    match (&token.doubt, suspect) {
        (Some(doubt), _) => doubt.clone(),
        (None, Some(suspect)) => fault!(
            UnknownName,
            "expected {what}; `{}` may be a macro, which is not defined here",
            suspect.text
        )
        .at(suspect.place),
        _ if token.kind == Kind::End => {
            fault!(Syntax, "expected {what} before the end of the input")
        }
        _ => fault!(Syntax, "expected {what}, found `{}`", token.text),
    }
    .at(token.place)
}

fn expected<'t, T>(input: Tokens<'t>, what: &str) -> Parsed<'t, T> {
    Err(missing(input, what).into())
}

/// What follows `text`, which must come next.
fn expect<'t>(input: Tokens<'t>, text: &str) -> Result<Tokens<'t>, Fault> {
    input.after(text).ok_or_else(|| missing(input, &alloc::format!("`{text}`")))
}

/// Places a fault of meaning at the tokens that it is about.
trait Locate {
    fn at(self, input: Tokens<'_>) -> Self;
}

impl<T> Locate for Result<T, Fault> {
    fn at(self, input: Tokens<'_>) -> Self {
        self.map_err(|fault| fault.at(input.place()))
    }
}

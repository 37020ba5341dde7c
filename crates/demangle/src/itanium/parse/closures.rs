//! Closures and other types without a name.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1};
use nom::combinator::{cond, peek, value};
use nom::error::context;
use nom::sequence::{delimited, preceded, terminated};

use super::Parser;
use super::leaves::decimal;
use crate::itanium::tree::{Id, Node};
use crate::support::{Parsed, expected, maybe};

/// The kinds of nvcc's extended lambdas.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::itanium) enum Extended {
    Device,
    TrailingReturn,
    HostDevice,
}

/// `( "dl" | "dtl" | "hdl" 3 * ( digits "_" ) ) digits "_"`, as the kind and the last number.
pub(in crate::itanium) fn extended_header(input: &[u8]) -> Parsed<'_, (Extended, u32)> {
    let kind = alt((
        value(Extended::Device, tag("dl")),
        value(Extended::TrailingReturn, tag("dtl")),
        value(Extended::HostDevice, tag("hdl")),
    ));
    let number = |input| terminated(decimal, char('_')).parse(input);
    let (rest, kind) = context("dl, dtl or hdl", kind).parse(input)?;
    preceded(cond(kind == Extended::HostDevice, (number, number, number)), number)
        .map(|captures| (kind, captures))
        .parse(rest)
}

impl<'a> Parser<'a> {
    /// ```text
    /// unnamed-type = ( "Ut" | "Ub" | "Ul" lambda-signature "E" ) [ digits ] "_"
    ///              | "Ue" type source-name | extended-lambda
    /// ```
    pub(super) fn unnamed_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let unnamed = match input {
            [b'U', b't', ..] => preceded(tag("Ut"), |i| self.ordinal(i))
                .map(|number| Node::UnnamedType { number })
                .parse(input)?,
            [b'U', b'b', ..] => preceded(tag("Ub"), |i| self.ordinal(i))
                .map(|number| Node::Block { number })
                .parse(input)?,
            [b'U', b'l', ..] => {
                // Its template parameters are its own, so none of them is a bare pack.
                let signature = |i| self.pattern(Self::lambda_signature, i);
                let (rest, signature) = delimited(tag("Ul"), signature, char('E')).parse(input)?;
                let (rest, number) = self.ordinal(rest)?;
                (rest, Node::Lambda { signature, number })
            }
            [b'U', b'e', ..] => {
                let (rest, underlying) = preceded(tag("Ue"), |i| self.ty(i)).parse(input)?;
                let (rest, first) = self.source_name(rest)?;
                (rest, Node::UnnamedEnum { underlying, first })
            }
            [b'U', b'n', b'v', ..] => return self.pattern(Self::extended_lambda, input),
            _ => return expected(&input[1..], "an unnamed type or a closure type"),
        };
        self.make("unnamed-type", input, unnamed)
    }

    /// `lambda-signature = { param-decl } [ requires-clause ] parameters [ requires-clause ]`
    fn lambda_signature(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let outer_level = core::mem::take(&mut self.context.highest_level);
        let (rest, head) = self.template_head(input)?;
        // The head may hold the parameters of a template template parameter, one level further in.
        self.context.highest_level = 0;
        let (rest, params) = self.parameters(rest, |rest| !matches!(rest, [b'E' | b'Q', ..]))?;
        let level = core::mem::replace(&mut self.context.highest_level, outer_level);
        let (rest, requires) = self.unnamed_requires_clause(rest)?;
        let level = u8::try_from(level).unwrap_or(u8::MAX);
        Ok((rest, self.tree.add(Node::LambdaSignature { head, params, requires, level })))
    }

    /// ```text
    /// extended-lambda = "Unvdl" digits "_" type name digits "_" { type }
    ///                 | "Unvdtl" digits "_" type name type digits "_" { type }
    ///                 | "Unvhdl" 3 * ( digit "_" ) digits "_" type name digits "_" type { type } "E" { type }
    /// ```
    /// The first `digits` counts the captures, whose types come last.
    #[cold]
    fn extended_lambda(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (after_code, _) = tag("Unv")(input)?;
        let (rest, (kind, captures)) = extended_header(after_code)?;
        let header = self.span(after_code, rest);
        let parts = self.tree.arena.open_list();
        let (rest, ()) = self.part(Self::ty)(rest)?;
        let (rest, ()) = self.part(Self::name)(rest)?;
        let (rest, _) = cond(kind == Extended::TrailingReturn, self.part(Self::ty)).parse(rest)?;
        let (mut rest, ()) = self.part(|parser: &mut Self, i| parser.punctuation(i, '_'))(rest)?;
        if kind == Extended::HostDevice {
            (rest, ()) = self.parts(|rest| !rest.starts_with(b"E"), Self::ty)(rest)?;
            (rest, ()) = self.part(|parser: &mut Self, i| parser.punctuation(i, 'E'))(rest)?;
        }
        for _ in 0..captures {
            (rest, ()) = self.part(Self::ty)(rest)?;
        }
        let parts = self.tree.arena.close_list(parts);
        self.make("extended-lambda", input, (rest, Node::ExtendedLambda { header, parts }))
    }

    /// `[ digits ] mark`, kept as spelled.
    fn punctuation(&mut self, input: &'a [u8], mark: char) -> Parsed<'a, Id> {
        self.kept(input, (maybe(peek(digit1), decimal), char(mark)))
    }
}

//! Whole names: a symbol with its module, and the records that wrap a symbol or a type.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, digit0, digit1};
use nom::combinator::{opt, peek};
use nom::sequence::{preceded, terminated};

use super::{Meaning, Parser, Tables};
use crate::msvc::tree::{Node, NodeId};
use crate::support::{Parsed, expected, maybe};

#[derive(Clone, Copy)]
pub(super) enum Record {
    Thrown,
    Catchable,
    Auxiliary,
}

/// The kind of record that `input` starts with, and what follows its head.
pub(super) fn head(input: &[u8]) -> Option<(&[u8], Record)> {
    // x86 puts one more underscore before the exception records.
    let record = input.strip_prefix(b"__").or_else(|| input.strip_prefix(b"_"));
    match record {
        Some([b'C', b'T', rest @ ..]) if rest.starts_with(b"??") => Some((rest, Record::Catchable)),
        Some(record @ [b'C' | b'T', ..]) => Some((thrown_head(record).ok()?.0, Record::Thrown)),
        _ => Some((after_auxiliary_head(input)?, Record::Auxiliary)),
    }
}

/// `( "CTA" | "TI" [ "C" ] [ "V" ] [ "U" ] ) decimal`
fn thrown_head(input: &[u8]) -> Parsed<'_, ()> {
    let info = (tag("TI"), opt(tag("C")), opt(tag("V")), opt(tag("U")));
    (alt((tag("CTA").map(drop), info.map(drop))), digit1).map(drop).parse(input)
}

/// `auxiliary-kind "$" [ decimal "$" ]`, if a symbol follows.
fn after_auxiliary_head(input: &[u8]) -> Option<&[u8]> {
    const KINDS: [&str; 20] = [
        "$chain$",
        "$cppxdata$",
        "$handlerMap$",
        "$ip2state$",
        "$pdata$",
        "$stateUnwindMap$",
        "$tryMap$",
        "$unwind$",
        "__catch$",
        "__catchsym$",
        "__ehfuncinfo$",
        "__ehhandler$",
        "__m2mep@",
        "__mep@",
        "__sehtable$",
        "__t2m@",
        "__tryblocktable$",
        "__unep@",
        "__unwindfunclet$",
        "__unwindtable$",
    ];
    let input = if input.starts_with(b"___") { &input[1..] } else { input };
    let rest = KINDS.iter().find_map(|kind| input.strip_prefix(kind.as_bytes()))?;
    let numbered: Parsed<_> = opt((digit1, tag("$"))).parse(rest);
    numbered.ok().map(|(rest, _)| rest).filter(|rest| rest.starts_with(b"?"))
}

impl<'a> Parser<'a> {
    /// `mangled-name = linkage-name | type-name | thrown | catchable | auxiliary | bare-template`
    #[inline(always)]
    pub(super) fn mangled_name(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        match input {
            [b'?', b'$', ..] => self.helper_or_template(input),
            [b'?', ..] => self.linkage_name(input),
            [b'.', ..] => self.type_name(input),
            _ => self.wrapper(input),
        }
    }

    /// A variable whose name starts with `$`, or else all the input as a `bare-template`.
    #[inline(never)]
    fn helper_or_template(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let as_variable = self.linkage_name(input);
        if as_variable.is_ok() || self.budget.overrun().is_some() {
            return as_variable;
        }
        self.tables = Tables::new();
        self.note("", input, input, Meaning::Retry);
        let as_template = self.bare_template(input);
        if self.budget.overrun().is_some() { as_template } else { as_template.or(as_variable) }
    }

    /// `bare-template = "?$" identifier { argument }`
    fn bare_template(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (rest, name) = preceded(tag("?$"), |i| self.simple_name(i)).parse(input)?;
        let (rest, args) = self.many(&[], |rest| !rest.is_empty(), Self::argument)(rest)?;
        let template = self.tree.add(Node::Template { name, args });
        self.make("bare-template", input, (rest, Node::BareTemplate(template)))
    }

    /// `linkage-name = symbol [ "::<!" module ">" ]`
    #[inline(always)]
    pub(super) fn linkage_name(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (rest, symbol) = self.symbol(input)?;
        if !rest.starts_with(b":") {
            return Ok((rest, symbol));
        }
        let module = terminated(self.spelled(take_till1(|byte| byte == b'>')), char('>'));
        match maybe(tag("::<!"), module).parse(rest)? {
            (rest, Some(module)) => {
                self.make("linkage-name", input, (rest, Node::InModule { symbol, module }))
            }
            _ => Ok((rest, symbol)),
        }
    }

    /// `type-name = "." result`
    #[inline(never)]
    fn type_name(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (rest, ty) = preceded(char('.'), |i| self.result(i)).parse(input)?;
        // `.Data` is not `char` with a suffix.
        if !rest.is_empty() && input[1] != b'?' {
            return expected(rest, "the end of the type");
        }
        self.make("type-name", input, (rest, Node::TypeName(ty)))
    }

    /// ```text
    /// thrown = head result      auxiliary = head linkage-name
    /// catchable = head symbol [ symbol ] decimal [ "-" decimal ]
    /// ```
    #[cold]
    #[inline(never)]
    fn wrapper(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let Some((rest, record)) = head(input) else {
            return expected(input, "a symbol");
        };
        let head = self.span(input, rest);
        match record {
            Record::Thrown => {
                let (rest, ty) = self.result(rest)?;
                self.make("thrown", input, (rest, Node::Thrown { head, ty }))
            }
            Record::Auxiliary => {
                let (rest, function) = self.linkage_name(rest)?;
                self.make("auxiliary", input, (rest, Node::Auxiliary { head, function }))
            }
            Record::Catchable => {
                let (rest, descriptor) = self.with_own_tables(Self::symbol)(rest)?;
                let (rest, constructor) = maybe(peek(char('?')), |i| self.symbol(i)).parse(rest)?;
                // A size, then up to three offsets, of which the second may be -1.
                let (rest, layout) = self.spelled((digit1, opt((char('-'), digit0))))(rest)?;
                let node = Node::Catchable { head, descriptor, constructor, layout };
                self.make("catchable", input, (rest, node))
            }
        }
    }
}

//! Whole entities: functions, variables and the special names that a compiler adds.

use nom::Parser as _;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::opt;
use nom::error::context;
use nom::sequence::{delimited, preceded, terminated};

use super::Parser;
use super::leaves::{call_offset, number, seq_id, starts_with_alphanumeric};
use super::packs::SUBSTITUTED_PACK;
use super::vendors::starts_object_size;
use crate::itanium::tables::{Builtin, Special, Target};
use crate::itanium::tree::{Id, Node};
use crate::support::{ErrorKind, List, Parsed, expected, fail, maybe};

/// Whether a parameter type starts `input`, and not what can follow an encoding.
#[inline]
fn starts_parameter(input: &[u8]) -> bool {
    match input {
        [b'E' | b'Q', ..] => false,
        [b'_', ..] => input.starts_with(SUBSTITUTED_PACK.as_bytes()),
        _ => starts_with_alphanumeric(input),
    }
}

impl<'a> Parser<'a> {
    /// `mangled-name = "_Z" encoding`
    pub(super) fn mangled_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let Some(rest) = input.strip_prefix(b"_Z") else {
            return fail(input, ErrorKind::NotMangled);
        };
        let (rest, entity) = self.encoding(rest)?;
        if starts_with_alphanumeric(rest) {
            return expected(rest, "the end of the name");
        }
        self.found("mangled-name", input, (rest, entity))
    }

    /// `encoding = special-name | name [ signature ]`
    pub(super) fn encoding(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        self.deeper(|parser: &mut Self, input: &'a [u8]| {
            if let [b'T' | b'G', ..] = input {
                return parser.special_name(input);
            }
            parser.context.function = None;
            let (rest, name) = parser.name(input)?;
            if !starts_parameter(rest) {
                return Ok((rest, name));
            }
            parser.context.function = Some(name);
            let function = parser.signature(rest, name)?;
            parser.context.function = None;
            parser.found("encoding", input, function)
        })(input)
    }

    /// `signature = [ enable-if ] [ type ] parameters [ requires-clause ]`
    #[inline]
    fn signature(&mut self, input: &'a [u8], name: Id) -> Parsed<'a, Id> {
        let (rest, name) = match input {
            [b'U', b'a', ..] => self.enable_if(input, name)?,
            _ => (input, name),
        };
        let outer_level = core::mem::take(&mut self.context.highest_level);
        let (rest, result) = match self.tree.spells_result(name) {
            true => self.ty(rest).map(|(rest, result)| (rest, Some(result)))?,
            false => (rest, None),
        };
        let (rest, params) = self.parameters(rest, starts_parameter)?;
        if core::mem::replace(&mut self.context.highest_level, outer_level) > 0 {
            self.tree.has_outer_levels = true;
        }
        let (rest, requires) = self.requires_clause(rest, name)?;
        Ok((rest, self.tree.add(Node::Function { name, result, params, requires })))
    }

    /// `enable-if = "Ua9enable_ifI" { template-arg } "E"`
    #[cold]
    fn enable_if(&mut self, input: &'a [u8], name: Id) -> Parsed<'a, Id> {
        let opener = context("Ua9enable_ifI", tag("Ua9enable_ifI"));
        let enabled = preceded(opener, self.until('E', Self::template_arg))
            .map(|conditions| Node::EnabledIf { name, conditions })
            .parse(input)?;
        self.make("enable-if", input, enabled)
    }

    /// `parameter = type [ object-size ]`
    #[inline(always)]
    fn parameter(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match self.ty(input)? {
            (rest, ty) if starts_object_size(rest) => self.object_size(rest, ty),
            parameter => Ok(parameter),
        }
    }

    /// `parameters = parameter { parameter }`, where a lone `"v"` is no parameter.
    #[inline]
    pub(super) fn parameters(
        &mut self,
        input: &'a [u8],
        continues: impl Fn(&[u8]) -> bool + Copy,
    ) -> Parsed<'a, List> {
        let (rest, params) = self.many(continues, Self::parameter)(input)?;
        match self.tree[params] {
            [] => expected(rest, "a parameter type"),
            [only] if matches!(self.tree[only], Node::Builtin(Builtin::Void)) => {
                Ok((rest, List::EMPTY))
            }
            _ => Ok((rest, params)),
        }
    }

    /// ```text
    /// special-name = special-code target | "T" call-offset encoding
    ///              | "Tc" call-offset call-offset encoding
    ///              | "TC" type number "_" type | "GR" name [ seq-id "_" ]
    /// ```
    #[inline(never)]
    fn special_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let special = match input {
            [b'T', b'h' | b'v' | b'c', ..] => self.thunk(input)?,
            [b'T', b'C', ..] => {
                let (rest, derived) = preceded(tag("TC"), |i| self.ty(i)).parse(input)?;
                let (rest, offset) = terminated(self.spelled(number), char('_')).parse(rest)?;
                let (rest, base) = self.ty(rest)?;
                (rest, Node::ConstructionVtable { derived, offset, base })
            }
            [b'G', b'R', ..] => {
                let (rest, name) = preceded(tag("GR"), |i| self.name(i)).parse(input)?;
                let (rest, index) = self.spelled((seq_id, opt(char('_'))))(rest)?;
                (rest, Node::ReferenceTemporary { name, index })
            }
            _ => {
                let Some((rest, kind)) = Special::at(input) else {
                    return expected(input, "a special name");
                };
                let (rest, target) = match kind.row().target {
                    Target::Type => self.ty(rest)?,
                    Target::Name => self.name(rest)?,
                    Target::Encoding => self.encoding(rest)?,
                    Target::Argument if matches!(rest, [b'X' | b'L', ..]) => {
                        self.template_arg(rest)?
                    }
                    Target::Argument => return expected(rest, "a value"),
                    Target::Module => self.module_name(rest, None)?,
                };
                (rest, Node::Special { kind, target })
            }
        };
        self.make("special-name", input, special)
    }

    /// `"T" ( call-offset | "c" call-offset call-offset ) encoding`
    fn thunk(&mut self, input: &'a [u8]) -> Parsed<'a, Node> {
        let offsets = (maybe(char('c'), call_offset), call_offset);
        let (rest, offsets) = preceded(char('T'), self.spelled(offsets)).parse(input)?;
        let (rest, target) = self.encoding(rest)?;
        Ok((rest, Node::Thunk { offsets, target }))
    }

    /// ```text
    /// local-name = "Z" encoding "E" ( name | "s" ) [ discriminator ]
    ///            | "Z" encoding "Ed" [ digits ] "_" name
    /// ```
    #[inline(never)]
    pub(super) fn local_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        // What the function and its entity spell is theirs, whatever surrounds this name.
        let constrained = self.context.constrained.take();
        let highest_level = self.context.highest_level;
        let (rest, function) =
            delimited(char('Z'), self.deeper(Self::encoding), char('E')).parse(input)?;
        let (rest, entity) = self.deeper(Self::local_entity)(rest)?;
        let (rest, discriminator) = self.discriminator(rest)?;
        self.context.constrained = constrained;
        self.context.highest_level = highest_level;
        self.make("local-name", input, (rest, Node::Local { function, entity, discriminator }))
    }

    /// `"s" | "d" [ digits ] "_" name | name`
    fn local_entity(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match input {
            [b's', rest @ ..] => Ok((rest, self.tree.add(Node::StringLiteral))),
            [b'd', b'_' | b'0'..=b'9', ..] => {
                let (rest, parameter) = preceded(char('d'), |i| self.ordinal(i)).parse(input)?;
                let (rest, entity) = self.name(rest)?;
                Ok((rest, self.tree.add(Node::InDefaultArgument { parameter, entity })))
            }
            _ => self.name(input),
        }
    }
}

//! The types and qualifiers that vendors add. Each has its own rule for taking a slot.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::{peek, value};
use nom::sequence::{preceded, terminated};

use super::leaves::decimal;
use super::{Dialect, Parser};
use crate::itanium::tree::{Id, Node, Qualifiers};
use crate::support::{List, Parsed, maybe};

/// Whether `input` starts with an attribute of the parameter before it.
#[inline(always)]
pub(super) fn starts_object_size(input: &[u8]) -> bool {
    matches!(input, [b'U', rest @ ..]
        if rest.starts_with(b"17pass_object_size") || rest.starts_with(b"25pass_dynamic_object_size"))
}

/// Whether `input` starts with the fixed-length form of an SVE or a RISC-V vector.
#[inline(always)]
pub(super) fn starts_fixed_vector(input: &[u8]) -> bool {
    matches!(input, [b'9', b'_', b'_', b'S', b'V', b'E', rest @ ..] | [b'9', b'_', b'_', b'R', b'V', b'V', rest @ ..]
        if rest.strip_prefix(b"_VLSIu").is_some_and(is_name_before_literal))
}

#[cold]
fn is_name_before_literal(input: &[u8]) -> bool {
    decimal(input).is_ok_and(|(name, length)| name.get(length as usize) == Some(&b'L'))
}

impl<'a> Parser<'a> {
    /// `vendor-type = "u" source-name [ template-args ]`, with its slot if it takes one.
    pub(super) fn vendor_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, name) = preceded(char('u'), |i| self.simple_id(i)).parse(input)?;
        let text = match self.tree[name] {
            Node::Identifier { text, .. } => &self.tree[text],
            _ => &[],
        };
        let has_no_slot = match text {
            [b'_', b'_', b'S', b'V', ..] => self.chooses(Dialect::SVE_TYPE_HAS_NO_SLOT),
            b"__vector_quad" | b"__vector_pair" | [b'_', b'_', b'r', b'v', b'v', b'_', ..] => {
                !self.chooses(Dialect::VECTOR_TYPE_TAKES_SLOT)
            }
            _ => text == b"externref_t",
        };
        let (rest, ty) = self.make("vendor-type", input, (rest, Node::VendorType(name)))?;
        Ok((rest, if has_no_slot { self.unslotted(ty) } else { self.remember(ty) }))
    }

    /// `fixed-vector = ( "9__SVE_VLS" | "9__RVV_VLS" ) "Iu" source-name literal "E"`
    ///
    /// It looks like a template, but neither its name nor its first argument takes a slot.
    #[cold]
    pub(super) fn fixed_vector(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, name) = self.source_name(input)?;
        let name = self.unslotted(name);
        let (rest, element) = preceded(tag("Iu"), |i| self.source_name(i)).parse(rest)?;
        let element = self.tree.add(Node::VendorType(element));
        let element = self.unslotted(element);
        let (rest, bits) = terminated(|i| self.template_arg(i), char('E')).parse(rest)?;
        let args = self.tree.arena.add_list(&[element, bits]);
        self.make("fixed-vector", input, (rest, Node::Template { name, args, requires: None }))
    }

    /// `vendor-qualifier { vendor-qualifier } cv-qualifiers type`, with its slot if it takes one.
    pub(super) fn vendor_qualified_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, vendor) = self.vendor_qualifiers(input)?;
        let is_for_parameter = |name: &[u8]| {
            matches!(
                name,
                b"noescape"
                    | b"ns_consumed"
                    | b"ns_returns_retained"
                    | b"swift_context"
                    | b"swift_async_context"
                    | b"swift_error_result"
                    | b"swift_indirect_result"
            )
        };
        if self.are_all_named(vendor, is_for_parameter) {
            let (rest, ty) = self.qualified_type(input, rest, vendor)?;
            return Ok((rest, self.unslotted(ty)));
        }
        // `id` and `Class` are builtins, which the protocols make one type with one slot.
        let has_protocols = self.are_all_named(vendor, |name| name.starts_with(b"objcproto"));
        let builtin = value((), peek(alt((tag("11objc_object"), tag("10objc_class")))));
        let (rest, ty) = match has_protocols
            .then(|| maybe(builtin, |i| self.source_name(i)).parse(rest))
            .transpose()?
        {
            Some((rest, Some(name))) => {
                let (inner, qualifiers) = (self.unslotted(name), Qualifiers::NONE);
                self.make(
                    "qualified-type",
                    input,
                    (rest, Node::Qualified { inner, qualifiers, vendor }),
                )?
            }
            _ => self.qualified_type(input, rest, vendor)?,
        };
        Ok((rest, self.remember(ty)))
    }

    /// `{ vendor-qualifier }`
    pub(super) fn vendor_qualifiers(&mut self, input: &'a [u8]) -> Parsed<'a, List> {
        if input.starts_with(b"U3AS") {
            self.chooses(Dialect::UNSPELLED_ADDRESS_SPACE);
        }
        // To clang these make types of their own, which take slots of their own.
        let starts_type = |rest: &[u8]| {
            rest.starts_with(b"U7_Atomic")
                || rest.starts_with(b"U13block_pointer")
                || rest.get(3..).is_some_and(|name| name.starts_with(b"objcproto"))
        };
        let continues = |rest: &[u8]| match rest {
            [b'U', b'0'..=b'9', ..] if rest.len() == input.len() => true,
            [b'U', b'0'..=b'9', ..] => !starts_type(input) && !starts_type(rest),
            _ => false,
        };
        self.many(continues, Self::vendor_qualifier)(input)
    }

    /// `vendor-qualifier = "U" source-name [ template-args ]`
    fn vendor_qualifier(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let qualifier = preceded(char('U'), self.deeper(Self::simple_id)).parse(input)?;
        self.found("vendor-qualifier", input, qualifier)
    }

    /// `object-size = "U" source-name`, which follows its `parameter` and takes no slot.
    #[cold]
    pub(super) fn object_size(&mut self, input: &'a [u8], parameter: Id) -> Parsed<'a, Id> {
        let annotated = preceded(char('U'), |i| self.source_name(i))
            .map(|attribute| Node::Annotated { parameter, attribute })
            .parse(input)?;
        self.make("object-size", input, annotated)
    }

    /// `inner` with a slot for its address space, unless its qualifiers have one.
    #[cold]
    pub(super) fn in_address_space(&mut self, inner: Id) -> Id {
        if let Node::Qualified { .. } = self.tree[inner] {
            return inner;
        }
        let (qualifiers, vendor) = (Qualifiers::NONE, List::EMPTY);
        let qualified = self.tree.add(Node::Qualified { inner, qualifiers, vendor });
        self.remember(qualified)
    }

    #[cold]
    pub(super) fn is_clangs_convention(&mut self, vendor: List) -> bool {
        let is_convention = |name: &[u8]| {
            name.ends_with(b"call") || name.ends_with(b"_abi") || name.starts_with(b"preserve_")
        };
        self.are_all_named(vendor, is_convention)
            && !self.chooses(Dialect::CONVENTION_IS_A_QUALIFIER)
    }

    fn are_all_named(&self, vendor: List, test: fn(&[u8]) -> bool) -> bool {
        let tree = &self.tree;
        tree[vendor]
            .iter()
            .all(|&id| matches!(tree[id], Node::Identifier { text, .. } if test(&tree[text])))
    }

    pub(super) fn unslotted(&mut self, id: Id) -> Id {
        self.tree.add(Node::Unslotted(id))
    }
}

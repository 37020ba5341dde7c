//! Packs, and the types that expand or index them.

use nom::bytes::complete::tag;
use nom::error::context;

use super::{Parser, Production};
use crate::itanium::tree::{Id, Node};
use crate::support::Parsed;

/// What clang writes for a pack of a class template, where a member's pack expands with it.
pub(super) const SUBSTITUTED_PACK: &str = "_SUBSTPACK_";

impl<'a> Parser<'a> {
    /// `pack-expansion = "Dp" type`
    pub(super) fn pack_expansion(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, pattern) = self.pattern(Self::ty, &input[2..])?;
        self.make("pack-expansion", input, (rest, Node::Expansion(pattern)))
    }

    /// `pack-index = "Dy" ( type | "J" { template-arg } "E" ) expression`
    pub(super) fn pack_index(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, pack) = self.pattern(Self::template_arg, &input[2..])?;
        let (rest, index) = self.expression(rest)?;
        self.make("pack-index", input, (rest, Node::PackIndex { pack, index: Some(index) }))
    }

    /// `substituted-pack = "_SUBSTPACK_"`
    #[cold]
    pub(super) fn substituted_pack(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let pack = self.kept(input, context("a type", tag(SUBSTITUTED_PACK)))?;
        self.found("substituted-pack", input, pack)
    }

    /// `substituted-pack | bare-pack`, as a type.
    #[cold]
    #[inline(never)]
    pub(super) fn substituted_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match self.substituted_pack(input)? {
            (rest, pack) if self.is_bare_pack(pack) => self.bare_pack(input, rest, pack),
            pack => Ok(pack),
        }
    }

    /// `production`, in which a pack may stand for each of its elements.
    #[inline(always)]
    pub(super) fn pattern<R>(
        &mut self,
        production: impl Production<'a, R>,
        input: &'a [u8],
    ) -> Parsed<'a, R> {
        self.context.open_patterns += 1;
        let parsed = production(self, input);
        self.context.open_patterns -= 1;
        parsed
    }

    /// Whether the type `id` is a pack that nothing expands, which is how clang before 23 writes
    /// `T...[N]`.
    #[inline]
    pub(super) fn is_bare_pack(&self, id: Id) -> bool {
        matches!(self.tree[id], Node::TemplateParam { .. } | Node::Verbatim(_))
            && self.context.open_patterns == 0
            && self.is_pack(id)
    }

    #[inline(never)]
    fn is_pack(&self, id: Id) -> bool {
        let (tree, context) = (&*self.tree, &self.context);
        let Some(function) = context.function else { return false };
        let Node::TemplateParam { level, index, .. } = tree[id] else { return true };
        let Node::Template { args, .. } = tree[tree.innermost(function)] else { return false };
        let Some(&(mut argument)) = tree[args].get(index as usize) else { return false };
        if let Node::Declared { argument: declared, .. } = tree[argument] {
            argument = declared;
        }
        matches!(tree[argument], Node::Pack { items, .. } if !items.is_empty())
            && level.max(context.highest_level) == 0
            && context.constrained.is_none()
    }

    /// `bare-pack = template-param | substitution | substituted-pack`, which has just been read as
    /// `pack`. Its element takes a slot after its own.
    #[cold]
    pub(super) fn bare_pack(&mut self, from: &[u8], rest: &'a [u8], pack: Id) -> Parsed<'a, Id> {
        if !from.starts_with(b"S") {
            self.remember(pack);
        }
        self.make("bare-pack", from, (rest, Node::PackIndex { pack, index: None }))
    }
}

//! Replaces identifiers all through a parsed tree.

use alloc::vec::Vec;

use super::abbreviate::can_be_abbreviated;
use super::merge::Merger;
use super::tree::{Id, Node, Tree};
use crate::support::Span;

impl Tree {
    /// The nodes of a parsed tree that must stay apart from equal ones, in order.
    pub(crate) fn twins(&self) -> Vec<Id> {
        Merger::default().find_distinct(self)
    }

    /// Tells the encoder that nodes have been added or changed, and may now equal others.
    pub fn edited(&mut self) {
        if core::mem::take(&mut self.shared_as_parsed) {
            self.members_share_slots = self.reuses_type_of_member();
        }
    }

    fn reuses_type_of_member(&self) -> bool {
        let nodes = || self.arena.nodes().iter();
        let members = nodes().filter_map(|node| match *node {
            Node::MemberPointer { member, .. } => Some(member),
            _ => None,
        });
        let mut members =
            members.filter(|&it| matches!(self[it], Node::FunctionType { .. })).peekable();
        if members.peek().is_none() {
            return false;
        }
        let mut uses = alloc::vec![0_u32; self.arena.len()];
        for mut node in nodes().copied() {
            let fields = node.fields_mut();
            let listed =
                fields.lists.into_iter().flatten().flat_map(|list| self[*list].iter().copied());
            let children = fields.ids.into_iter().flatten().map(|id| *id).chain(listed);
            children.for_each(|id| uses[id.index()] += 1);
        }
        members.any(|member| uses[member.index()] > 1)
    }

    /// Gives each identifier the new name that `renames` has for it, all at once. Returns the new
    /// place of `root`. Types that become equal share a slot when the tree is next encoded.
    pub fn rename(&mut self, root: Id, renames: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Id {
        if self.shared_as_parsed {
            self.edited();
            self.distinct = self.twins();
            self.keep_variables_distinct();
        }
        let mut names = renames.iter().flat_map(|(old, new)| [old.as_ref(), new.as_ref()]);
        if !names.any(can_be_abbreviated) {
            self.replace_identifiers(renames);
            return root;
        }
        let root = self.spell_out(root);
        self.replace_identifiers(renames);
        self.abbreviate(root)
    }

    /// A variable that holds a closure has a slot, which a class of its new name may not use.
    fn keep_variables_distinct(&mut self) {
        self.distinct.extend(self.arena.nodes().iter().filter_map(|node| match *node {
            Node::InInitializer { variable, .. } => Some(variable),
            _ => None,
        }));
        self.distinct.sort_unstable_by_key(|id| id.index());
        self.distinct.dedup();
    }

    fn replace_identifiers(&mut self, renames: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) {
        let new_names: Vec<Span> =
            renames.iter().map(|(_, new)| self.text.add(new.as_ref())).collect();
        let is_builtin = self.builtin_words();
        for (node, is_builtin) in self.arena.nodes_mut().iter_mut().zip(is_builtin) {
            if let Node::Identifier { text, .. } = node
                && !is_builtin
                && let Some(at) =
                    renames.iter().position(|(old, _)| old.as_ref() == &self.text[*text])
            {
                *text = new_names[at];
            }
        }
    }

    /// For each node, whether it is a word of the compiler's, such as `AS1`, and not of the source.
    fn builtin_words(&self) -> Vec<bool> {
        let mut is_builtin = alloc::vec![false; self.arena.len()];
        for node in self.arena.nodes() {
            match *node {
                Node::Qualified { vendor, .. } | Node::Method { vendor, .. } => {
                    self[vendor].iter().for_each(|id| is_builtin[id.index()] = true);
                }
                Node::Annotated { attribute, .. } => is_builtin[attribute.index()] = true,
                Node::VendorType(name) => is_builtin[self.unqualified(name).index()] = true,
                _ => {}
            }
        }
        is_builtin
    }
}

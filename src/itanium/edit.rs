//! Changes to the names in a parsed tree.

use alloc::vec::Vec;

use super::merge::Merger;
use super::tree::{Id, Node, Tree};
use crate::support::Span;

impl Tree {
    /// The `Identifier` node that names the function or variable `root` itself, if it has one.
    pub fn entity_name(&self, root: Id) -> Option<Id> {
        let name = match self[root] {
            Node::Function { name, .. } => self.unqualified(name),
            _ => self.unqualified(root),
        };
        matches!(self[name], Node::Identifier { .. }).then_some(name)
    }

    /// The text of the entity's own identifier.
    pub fn identifier(&self, root: Id) -> Option<Span> {
        match self[self.entity_name(root)?] {
            Node::Identifier { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Replaces the entity's own identifier. Substitutions stay where they are.
    pub fn set_identifier(&mut self, root: Id, new: Span) {
        if let Some(name) = self.entity_name(root)
            && let Node::Identifier { text, .. } = &mut self.arena[name]
        {
            *text = new;
        }
    }

    /// Gives each identifier the new name that `renames` has for it, all at once. Returns whether
    /// any was found. Types that become equal share a slot when the tree is next encoded.
    pub fn rename(&mut self, renames: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> bool {
        if core::mem::take(&mut self.shared_as_parsed) {
            self.distinct = Merger::default().find_distinct(self);
        }
        let new_names: Vec<Span> =
            renames.iter().map(|(_, new)| self.text.add(new.as_ref())).collect();
        let mut found = false;
        for node in self.arena.nodes_mut() {
            if let Node::Identifier { text, .. } = node
                && let Some(at) =
                    renames.iter().position(|(old, _)| old.as_ref() == &self.text[*text])
            {
                (*text, found) = (new_names[at], true);
            }
        }
        found
    }
}

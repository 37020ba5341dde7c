//! Makes equal nodes one node, so that the encoder can hand out slots by identity.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::tree::{Id, Node, Tree};
use crate::support::{List, Span};

#[derive(Clone, Debug, Default)]
pub(super) struct Merger {
    merged: Tree,
    /// For each node of the source so far, its node in `merged`.
    ids: Vec<Id>,
    nodes: HashMap<Node, Id>,
    lists: HashTable<List>,
    spans: HashTable<Span>,
    hasher: DefaultHashBuilder,
    items: Vec<Id>,
}

impl Merger {
    /// A copy of `source` in which equal nodes are one, and the place of `root` in it.
    pub fn merge(&mut self, source: &Tree, root: Id) -> (&Tree, Id) {
        self.clear();
        self.merged.members_share_slots = source.members_share_slots;
        let mut distinct = source.distinct.iter().peekable();
        for (index, &node) in source.arena.nodes()[..=root.index()].iter().enumerate() {
            let node = self.translate(source, node);
            let id = match distinct.next_if(|id| id.index() == index) {
                Some(_) => self.merged.add(node),
                None => self.intern(node),
            };
            self.ids.push(id);
        }
        (&self.merged, self.ids[root.index()])
    }

    /// The nodes of a parsed tree that must stay apart from equal ones, in order.
    pub fn find_distinct(&mut self, source: &Tree) -> Vec<Id> {
        self.clear();
        let identities = identities(source);
        let mut has_slot = vec![false; source.arena.len()];
        let mut distinct = Vec::new();
        for (index, &node) in source.arena.nodes().iter().enumerate() {
            let node = self.translate(source, node);
            let mut id = self.intern(node);
            let stays_apart = match identities[index] {
                Identity::Spelling => false,
                Identity::Slot => core::mem::replace(&mut has_slot[id.index()], true),
                Identity::Local => true,
            };
            if stays_apart {
                id = self.merged.add(node);
                has_slot.push(true);
                distinct.push(Id::from_index(index));
            }
            self.ids.push(id);
        }
        distinct
    }

    fn clear(&mut self) {
        self.merged.clear_nodes();
        self.merged.text.reset(&[]);
        self.ids.clear();
        self.nodes.clear();
        self.lists.clear();
        self.spans.clear();
    }

    fn intern(&mut self, node: Node) -> Id {
        *self.nodes.entry(node).or_insert_with(|| self.merged.add(node))
    }

    fn id(&self, id: &mut Id) {
        *id = self.ids[id.index()];
    }

    fn list(&mut self, source: &Tree, list: &mut List) {
        let Self { merged, ids, lists, hasher, items, .. } = self;
        items.clear();
        items.extend(source[*list].iter().map(|item| ids[item.index()]));
        let hash = hasher.hash_one(&items[..]);
        *list =
            lists.find(hash, |&known| merged[known] == items[..]).copied().unwrap_or_else(|| {
                let new = merged.arena.add_list(items);
                *lists.insert_unique(hash, new, |&known| hasher.hash_one(&merged[known])).get()
            });
    }

    fn span(&mut self, source: &Tree, span: &mut Span) {
        let Self { merged, spans, hasher, .. } = self;
        let text = &source[*span];
        let hash = hasher.hash_one(text);
        *span = spans.find(hash, |&known| &merged[known] == text).copied().unwrap_or_else(|| {
            let new = merged.text.add(text);
            *spans.insert_unique(hash, new, |&known| hasher.hash_one(&merged[known])).get()
        });
    }

    /// `node` with its children, lists and text replaced by their merged ones.
    fn translate(&mut self, source: &Tree, mut node: Node) -> Node {
        // Where a parameter was spelled matters to its text, not to what it is.
        if let Node::TemplateParam { in_constraint, .. } = &mut node {
            *in_constraint = false;
        }
        let fields = node.fields_mut();
        fields.ids.into_iter().flatten().for_each(|id| self.id(id));
        fields.lists.into_iter().flatten().for_each(|list| self.list(source, list));
        fields.spans.into_iter().flatten().for_each(|span| self.span(source, span));
        node
    }
}

/// What makes a node the same as another.
#[derive(Clone, Copy)]
enum Identity {
    Spelling,
    /// Its spelling, unless the symbol gave that spelling an earlier slot and did not use it.
    Slot,
    /// Nothing: it is a local name, whose node does not hold the function that it is in.
    Local,
}

fn identities(tree: &Tree) -> Vec<Identity> {
    let mut identities = vec![Identity::Spelling; tree.arena.len()];
    for slot in tree.substitutions.iter() {
        identities[slot.index()] = Identity::Slot;
    }
    for (index, node) in tree.arena.nodes().iter().enumerate() {
        match *node {
            // The encoder keeps these apart by rule, so that two member pointers can still merge.
            Node::MemberPointer { member, .. }
                if member.index() + 1 == index
                    && !tree.members_share_slots
                    && matches!(tree[member], Node::FunctionType { .. }) =>
            {
                identities[member.index()] = Identity::Spelling;
            }
            Node::Local { function, entity, .. } => {
                let mut outermost = entity;
                while let Node::Nested { scope: inner, .. }
                | Node::Template { name: inner, .. }
                | Node::Method { name: inner, .. } = tree[outermost]
                    && inner.index() > function.index()
                {
                    outermost = inner;
                }
                if outermost != entity && matches!(tree[outermost], Node::Identifier { .. }) {
                    identities[outermost.index()] = Identity::Local;
                }
            }
            _ => {}
        }
    }
    identities
}

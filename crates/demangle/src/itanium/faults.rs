//! Counts what no compiler would have written. A symbol that is read with the wrong numbering of
//! slots often parses, but then uses a template as a type, or spells what it could have substituted.

use super::tables::{Abbreviation, Operator};
use super::tree::{Id, Node, Tree};
use crate::support::{Buffer, List, borrower};

/// Scratch space, reused from symbol to symbol.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    of_nodes: Buffer<Fact>,
    /// An open hash table of the shapes that have a slot.
    shapes: Buffer<u64>,
}

borrower!(Facts: of_nodes, shapes);

#[derive(Clone, Copy, Debug, Default)]
struct Fact {
    /// A hash of the node's structure.
    shape: u64,
    /// Whether nodes of one shape may differ, as the parameters of two templates do.
    is_dependent: bool,
    /// Whether it holds a parameter that no signature inside it binds.
    is_open: bool,
    /// Whether it is given template arguments somewhere.
    is_template: bool,
    is_function: bool,
}

impl Tree {
    /// How many things in a parsed tree are no C++, or are not compressed as they must be.
    pub fn count_faults(&mut self) -> u32 {
        self.facts.clear();
        if !self.gather_facts() || !self.facts.shapes.reserve(2 * self.substitutions.len()) {
            return 0;
        }
        let judge = Judge { tree: self, facts: &self.facts.of_nodes };
        let misuses: usize = self.arena.nodes().iter().map(|&node| judge.misuses(node)).sum();
        (misuses + self.facts.repeats(&self.substitutions)) as u32
    }

    /// Whether `id` holds a parameter that no signature inside it binds.
    pub(super) fn is_open(&mut self, id: Id) -> bool {
        self.gather_facts() && self.facts.of_nodes[id.index()].is_open
    }

    /// Goes on to the nodes that were added since the last call. Says whether there was room.
    #[inline(never)]
    fn gather_facts(&mut self) -> bool {
        let new = self.facts.of_nodes.len()..self.arena.len();
        if self.arena.is_starved() || !self.facts.of_nodes.reserve(new.len()) {
            return false;
        }
        for index in new {
            let node = self.arena.nodes()[index];
            let fact = self.facts.structure(self, index, node);
            self.facts.of_nodes.push(fact);
            match node {
                // A substitution can make one parameter a template here and a type there.
                Node::Template { name, .. }
                    if !matches!(self[name], Node::TemplateParam { .. }) =>
                {
                    self.facts.of_nodes[name.index()].is_template = true;
                }
                Node::Function { name, .. } => {
                    if let Node::Template { name, .. } = self[self.innermost(name)] {
                        self.facts.of_nodes[name.index()].is_function = true;
                    }
                }
                _ => {}
            }
        }
        true
    }
}

impl Facts {
    pub fn clear(&mut self) {
        self.of_nodes.clear();
        self.shapes.clear();
    }

    fn structure(&self, tree: &Tree, index: usize, node: Node) -> Fact {
        let (kind, own, children, list, text): (u8, u64, &[Id], List, &[u8]) = match node {
            Node::Identifier { text, .. } => (1, 0, &[], List::EMPTY, &tree[text]),
            Node::Std(name) => (2, name as u64, &[], List::EMPTY, &[]),
            Node::Builtin(builtin) => (3, builtin as u64, &[], List::EMPTY, &[]),
            Node::Nested { scope, name } => (4, 0, &[scope, name], List::EMPTY, &[]),
            Node::Template { name, args, .. } => (5, 0, &[name], args, &[]),
            Node::Pointer(inner) => (6, 0, &[inner], List::EMPTY, &[]),
            Node::Reference { inner, rvalue } => (7, rvalue.into(), &[inner], List::EMPTY, &[]),
            Node::Qualified { inner, qualifiers, vendor } => {
                (8, qualifiers.bits().into(), &[inner], vendor, &[])
            }
            Node::Literal { ty, value } => (9, 0, &[ty], List::EMPTY, &tree[value]),
            Node::Pack { items, .. } => (10, 0, &[], items, &[]),
            Node::Expansion(inner) | Node::ExpressionArg(inner) => {
                (11, 0, &[inner], List::EMPTY, &[])
            }
            Node::Slotted(inner) | Node::VendorType(inner) => (12, 0, &[inner], List::EMPTY, &[]),
            Node::TemplateParam { index, .. } => (DEPENDENT, index.into(), &[], List::EMPTY, &[]),
            Node::FunctionParam { .. } => (DEPENDENT, !index as u64, &[], List::EMPTY, &[]),
            Node::Function { name: inner, .. }
            | Node::Method { name: inner, .. }
            | Node::Unslotted(inner)
            | Node::Array { element: inner, .. }
            | Node::Decltype { expression: inner, .. }
            | Node::PackIndex { pack: inner, .. } => {
                (DEPENDENT + 1, index as u64, &[inner], List::EMPTY, &[])
            }
            Node::Operation { operands, .. } => (DEPENDENT + 1, index as u64, &[], operands, &[]),
            Node::Unresolved { ty, levels, name } => {
                (DEPENDENT + 1, index as u64, &[ty.unwrap_or(name), name], levels, &[])
            }
            Node::FunctionType { result, params, .. } => {
                (DEPENDENT + 1, index as u64, &[result], params, &[])
            }
            Node::Local { function, entity, .. } => {
                (DEPENDENT + 1, index as u64, &[function, entity], List::EMPTY, &[])
            }
            _ => (DEPENDENT + 1, index as u64, &[], List::EMPTY, &[]),
        };
        let shape = text.iter().fold(mix(kind.into(), own), |shape, &byte| mix(shape, byte.into()));
        let leaf = Fact {
            shape,
            is_dependent: kind >= DEPENDENT,
            is_open: kind == DEPENDENT,
            ..Fact::default()
        };
        children.iter().chain(&tree[list]).map(|id| self.of_nodes[id.index()]).fold(
            leaf,
            |fact, child| Fact {
                shape: mix(fact.shape, child.shape),
                is_dependent: fact.is_dependent || child.is_dependent,
                is_open: fact.is_open || child.is_open,
                ..fact
            },
        )
    }

    /// How many of `slots` spell what an earlier one holds.
    fn repeats(&mut self, slots: &[Id]) -> usize {
        self.shapes.resize(2 * slots.len(), 0);
        let facts = slots.iter().map(|id| self.of_nodes[id.index()]);
        let is_repeat = |fact: &Fact| {
            let mut at = fact.shape as usize % self.shapes.len();
            while ![0, fact.shape].contains(&self.shapes[at]) {
                at = (at + 1) % self.shapes.len();
            }
            core::mem::replace(&mut self.shapes[at], fact.shape) == fact.shape
        };
        facts.filter(|fact| !fact.is_dependent).filter(is_repeat).count()
    }
}

/// The first kind of node whose shape does not say what it is.
const DEPENDENT: u8 = 13;

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(26) ^ value)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(32)
}

struct Judge<'a> {
    tree: &'a Tree,
    facts: &'a [Fact],
}

impl Judge<'_> {
    /// How many of its children `node` cannot have.
    fn misuses(&self, node: Node) -> usize {
        let tree = self.tree;
        let unless = |fits: bool| usize::from(!fits);
        match node {
            Node::Function { name, result, params, .. } => {
                unless(result.is_none_or(|result| self.is_type(result)))
                    + self.misfits(params, Self::is_parameter)
                    + unless(self.fits_closure(name, params) && !self.facts[name.index()].is_open)
            }
            Node::Special { target, .. } => unless(!self.facts[target.index()].is_open),
            Node::FunctionType { result, params, .. } => {
                unless(self.is_type(result)) + self.misfits(params, Self::is_parameter)
            }
            Node::LambdaSignature { params, .. } => self.misfits(params, Self::is_parameter),
            Node::Nested { scope, .. } => {
                unless(self.is_name(scope) && !self.facts[scope.index()].is_template)
            }
            Node::Template { name, args, .. } => {
                unless(self.is_name(name) && !tree[args].contains(&name))
                    + self.misfits(args, Self::is_argument)
            }
            Node::Pack { items, .. } | Node::Operation { operands: items, .. } => {
                self.misfits(items, Self::is_argument)
            }
            Node::Pointer(inner)
            | Node::Reference { inner, .. }
            | Node::Array { element: inner, .. } => {
                unless(self.is_type(inner) && !matches!(tree[inner], Node::Reference { .. }))
            }
            Node::Qualified { inner, vendor, .. } if vendor.is_empty() => {
                let is_bare =
                    !matches!(tree[inner], Node::Reference { .. } | Node::Qualified { .. });
                unless(self.is_type(inner) && is_bare)
            }
            Node::Expansion(pattern) => unless(self.facts[pattern.index()].is_dependent),
            _ => 0,
        }
    }

    #[inline(never)]
    fn misfits(&self, list: List, fits: fn(&Self, Id) -> bool) -> usize {
        self.tree[list].iter().filter(|&&id| !fits(self, id)).count()
    }

    /// Whether `id` can be a scope or a template.
    fn is_name(&self, id: Id) -> bool {
        use Node::{Array, Expansion, FunctionType, Pointer, Qualified, Reference};
        let is_compound = matches!(
            self.tree[id],
            Pointer(_)
                | Reference { .. }
                | Qualified { .. }
                | Array { .. }
                | FunctionType { .. }
                | Expansion(_)
        );
        !is_compound && !self.is_auto(id)
    }

    /// Whether `id` is a type, a value, or a template that is no function.
    fn is_argument(&self, id: Id) -> bool {
        !self.facts[id.index()].is_function && !self.is_auto(id) && !self.is_libcxx(id)
    }

    fn is_type(&self, id: Id) -> bool {
        !self.facts[id.index()].is_template && !self.is_libcxx(id)
    }

    /// A parameter loses its qualifiers, and an array or a function becomes a pointer.
    fn is_parameter(&self, id: Id) -> bool {
        let is_adjusted = match self.tree[id] {
            Node::Qualified { vendor, .. } => !vendor.is_empty(),
            Node::Array { .. } | Node::FunctionType { .. } => false,
            _ => true,
        };
        is_adjusted && self.is_type(id) && !self.is_auto(id)
    }

    fn is_auto(&self, id: Id) -> bool {
        matches!(self.tree[id], Node::Slotted(inner) if matches!(self.tree[inner], Node::Builtin(_)))
    }

    /// Whether `id` is `std::__1`, which is known to be a namespace.
    fn is_libcxx(&self, id: Id) -> bool {
        let tree = self.tree;
        matches!(tree[id], Node::Nested { scope, name }
            if matches!(tree[scope], Node::Std(Abbreviation::Std))
                && matches!(tree[name], Node::Identifier { text, .. } if &tree[text] == b"__1"))
    }

    /// A closure's call operator has the parameters that the closure's name repeats.
    fn fits_closure(&self, function: Id, params: List) -> bool {
        let tree = self.tree;
        let mut name = tree.innermost(function);
        if let Node::Template { name: template, .. } = tree[name] {
            name = template;
        }
        let shapes = |list: List| tree[list].iter().map(|id| self.facts[id.index()].shape);
        if let Node::Nested { scope, name } = tree[name]
            && let Node::OperatorName(Operator::Call) = tree[name]
            && let Node::Lambda { signature, .. } = tree[tree.unqualified(scope)]
            && let Node::LambdaSignature { params: declared, .. } = tree[signature]
        {
            return shapes(declared).eq(shapes(params));
        }
        true
    }
}

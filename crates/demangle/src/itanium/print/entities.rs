//! Functions and special names.

use super::Writer;
use super::binding::{Binding, Owner};
use super::declarators::Shape;
use crate::itanium::tables::Target;
use crate::itanium::tree::{Id, Node, Qualifiers};
use crate::support::{List, Region, Span};

/// What a function's name says about the rest of its declaration.
#[derive(Default)]
struct Trailer {
    qualifiers: Qualifiers,
    vendor: List,
    conditions: List,
    requires: Option<Id>,
}

impl Writer<'_> {
    /// Prints the symbol's own entity.
    #[inline]
    pub(super) fn entity(&mut self, id: Id, with_params: bool) {
        let name = match self.tree[id] {
            Node::Function { .. } if with_params => return self.function(id, true),
            Node::Function { name, .. } => name,
            _ => id,
        };
        self.with_frame(Owner::Function(name), |w, inner| w.function_name(name, inner));
    }

    /// Prints the function that a local name is in. GNU leaves out its return type.
    pub(super) fn enclosing_function(&mut self, id: Id) {
        match self.tree[id] {
            Node::Function { .. } => self.function(id, !self.gnu),
            _ => self.node(id),
        }
    }

    fn function(&mut self, id: Id, with_result: bool) {
        let Node::Function { name, result, params, requires } = self.tree[id] else { return };
        let result = result.filter(|_| with_result);
        self.with_frame(Owner::Function(name), |w, inner| {
            let mut wraps = None;
            if let Some(result) = result {
                match w.signature(inner, |w| w.region(Region::ReturnType, |w| w.left(result))) {
                    Shape::Plain => w.push(" "),
                    _ => wraps = Some(result),
                }
            }
            match result {
                Some(_) => w.node(name),
                None => w.function_name(name, inner),
            }
            w.signature(inner, |w| w.after_name(name, params, wraps, requires));
        });
    }

    /// The type in a conversion operator's name refers forward, to that operator's arguments.
    #[inline]
    fn function_name(&mut self, name: Id, inner: Binding) {
        let tree = self.tree;
        if tree.is_template(name) && matches!(tree[tree.unqualified(name)], Node::Conversion(_)) {
            return self.under(inner, |w| w.node(name));
        }
        self.node(name);
    }

    #[inline]
    fn after_name(&mut self, name: Id, params: List, wraps: Option<Id>, requires: Option<Id>) {
        let trailer = self.trailer(name);
        self.params(params, trailer.qualifiers.has(Qualifiers::EXPLICIT_OBJECT));
        let result_right = |w: &mut Self, here: bool| {
            if let Some(result) = wraps.filter(|_| here) {
                w.region(Region::ReturnType, |w| w.right(result));
            }
        };
        result_right(self, !self.gnu);
        if trailer.qualifiers != Qualifiers::NONE || !trailer.vendor.is_empty() {
            self.region(Region::Qualifiers, |w| {
                w.qualifiers(trailer.qualifiers);
                w.vendor_qualifiers(trailer.vendor);
            });
        }
        result_right(self, self.gnu);
        if !trailer.conditions.is_empty() {
            self.region(Region::Specifiers, |w| {
                w.bracketed(" [enable_if:", "]", |w| w.list(trailer.conditions));
            });
        }
        self.requires_clause(trailer.requires.filter(|_| self.gnu));
        self.requires_clause(requires);
    }

    #[inline]
    fn trailer(&self, mut name: Id) -> Trailer {
        let mut trailer = Trailer::default();
        loop {
            name = match self.tree[name] {
                Node::Method { name, qualifiers, vendor } => {
                    (trailer.qualifiers, trailer.vendor) = (qualifiers, vendor);
                    name
                }
                Node::EnabledIf { name, conditions } => {
                    trailer.conditions = conditions;
                    name
                }
                Node::Local { entity, .. } | Node::InDefaultArgument { entity, .. } => entity,
                Node::Template { requires, .. } => return Trailer { requires, ..trailer },
                _ => return trailer,
            };
        }
    }

    #[inline]
    pub(super) fn requires_clause(&mut self, constraint: Option<Id>) {
        if let Some(constraint) = constraint {
            self.constraint(constraint);
        }
    }

    #[cold]
    fn constraint(&mut self, constraint: Id) {
        let binding = Binding { in_constraint: true, ..self.binding };
        self.region(Region::Specifiers, |w| {
            w.under(binding, |w| w.between(" requires ", constraint, ""));
        });
    }

    /// The entities that appear inside others, and special names.
    pub(super) fn other_entity(&mut self, id: Id) {
        match self.tree[id] {
            Node::Function { name, .. } => {
                let is_local = matches!(self.tree[name], Node::Local { .. });
                self.function(id, !(self.gnu && is_local));
            }
            Node::Special { kind, target } => {
                let row = kind.row();
                self.words(row.words(self.gnu));
                match (row.target, self.tree[target]) {
                    // The names in a value or a pointer to a member are not the symbol's.
                    (Target::Argument, _) | (_, Node::MemberPointer { .. }) => {
                        self.region(Region::Name, |w| w.node(target));
                    }
                    _ => self.node(target),
                }
            }
            Node::Thunk { offsets, target } => {
                self.words(match self.tree[offsets] {
                    [b'h', ..] => "non-virtual thunk to ",
                    [b'v', ..] => "virtual thunk to ",
                    _ => "covariant return thunk to ",
                });
                self.node(target);
            }
            Node::ConstructionVtable { derived, base, .. } => {
                self.region(Region::Specifiers, |w| {
                    w.between("construction vtable for ", base, "-in-");
                });
                self.node(derived);
            }
            Node::ReferenceTemporary { name, index } => {
                self.region(Region::Specifiers, |w| w.reference_temporary(index));
                self.node(name);
            }
            _ => self.expression(id),
        }
    }

    fn words(&mut self, words: &str) {
        self.region(Region::Specifiers, |w| w.push(words));
    }

    fn reference_temporary(&mut self, index: Span) {
        self.push("reference temporary ");
        if self.gnu {
            let digits = self.tree[index].iter().filter_map(|&byte| char::from(byte).to_digit(36));
            let append = |sum: u64, digit| sum.wrapping_mul(36).wrapping_add(u64::from(digit));
            self.push("#");
            self.out.push_decimal(digits.fold(0, append).wrapping_add(u64::from(index.len > 1)));
            self.push(" ");
        }
        self.push("for ");
    }
}

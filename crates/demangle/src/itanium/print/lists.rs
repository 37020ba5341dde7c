//! Lists of arguments and parameters, and the packs that expand inside them.

use super::binding::Binding;
use super::declarators::Shape;
use super::{Enclosure, Writer};
use crate::itanium::tables::Operator;
use crate::itanium::tree::{Id, Node};
use crate::support::{List, Region};

impl Writer<'_> {
    #[inline]
    pub(super) fn template_args(&mut self, args: List) {
        if self.gnu && self.out.last() == Some(b'<') {
            self.push(" ");
        }
        let region = self.begin(Region::TemplateArgs);
        self.angled(|w| w.list(args));
        self.end(region);
    }

    #[inline(always)]
    pub(super) fn angled(&mut self, print: impl FnOnce(&mut Self)) {
        let outer = core::mem::replace(&mut self.enclosure, Enclosure::Angles);
        self.out.push("<");
        print(self);
        if self.gnu && self.out.last() == Some(b'>') && self.out.len() != self.dropped_comma_at {
            self.push(" ");
        }
        self.out.push(">");
        self.enclosure = outer;
    }

    #[inline]
    pub(super) fn params(&mut self, params: List, explicit_object: bool) {
        let region = self.begin(Region::Params);
        self.bracketed("(", ")", |w| {
            if explicit_object {
                w.push("this ");
            }
            w.list(params);
        });
        self.end(region);
    }

    #[inline(never)]
    pub(super) fn pack(&mut self, id: Id, items: List) -> Shape {
        self.deeper(id, |w| w.list(items));
        Shape::Plain
    }

    /// Prints types or template arguments.
    #[inline(never)]
    pub(super) fn list(&mut self, list: List) {
        self.separated(&self.tree[list], Self::node);
    }

    pub(super) fn operands(&mut self, operands: &[Id]) {
        self.separated(operands, Self::list_operand);
    }

    /// Prints `items` with commas. An empty pack gets none, but GNU sees to that only at the end.
    #[inline]
    fn separated(&mut self, items: &[Id], print: impl Fn(&mut Self, Id)) {
        let mut end = self.out.len();
        for &item in items {
            let start = self.out.len();
            let region = if self.out.is_outlining() && !self.is_several(item) {
                self.begin(Region::Item)
            } else {
                None
            };
            print(self, item);
            self.end(region);
            if self.out.len() > start {
                end = self.out.len();
            } else if !self.gnu {
                continue;
            }
            self.out.push(", ");
        }
        if self.out.len() > end + ", ".len() {
            self.dropped_comma_at = end;
        }
        self.out.truncate(end);
        // A list of leaves takes no other steps.
        self.steps_left = self.steps_left.saturating_sub(items.len() as u32);
    }

    /// Whether `id` stands for any number of items, which get a region each.
    fn is_several(&mut self, mut id: Id) -> bool {
        while let Node::Declared { argument: inner, .. } | Node::ExpressionArg(inner) =
            self.tree[id]
        {
            id = inner;
        }
        let (id, _) = self.resolve(id, self.binding);
        matches!(
            self.tree[id],
            Node::Pack { .. }
                | Node::Expansion(_)
                | Node::Operation { operator: Operator::Expansion, .. }
        )
    }

    /// Prints `pattern` once for each element of the pack in it, or with `...` if it holds none.
    pub(super) fn expansion(&mut self, pattern: Id) {
        let start = self.out.len();
        let outer_len = self.pack_len.take();
        match self.first_element(pattern) {
            Some(0) => self.take_back(start, pattern),
            Some(len) => {
                for element in 1..len {
                    self.push(", ");
                    self.element(pattern, element);
                }
            }
            None if self.gnu || self.out.is_outlining() => {
                self.take_back(start, pattern);
                self.region(Region::Item, |w| {
                    if w.gnu {
                        w.gnu_operand(pattern)
                    } else {
                        w.node(pattern)
                    }
                    w.push("...");
                });
            }
            None => self.push("..."),
        }
        self.pack_len = outer_len;
    }

    /// `(int, char)[1]`
    #[cold]
    pub(super) fn pack_index(&mut self, pack: Id, index: Option<Id>) {
        self.bracketed("(", ")", |w| match w.tree[pack] {
            Node::Pack { .. } => w.node(pack),
            _ => w.expansion(pack),
        });
        self.bracketed("[", "]", |w| match index {
            Some(index) => w.node(index),
            None => w.push("?"),
        });
    }

    /// The length of the pack in `pattern`.
    pub(super) fn expansion_len(&mut self, pattern: Id) -> Option<u32> {
        let start = self.out.len();
        let outer_len = self.pack_len.take();
        let len = self.first_element(pattern);
        self.take_back(start, pattern);
        self.pack_len = outer_len;
        len
    }

    /// Prints the first element, which is how the pack's length comes to light.
    fn first_element(&mut self, pattern: Id) -> Option<u32> {
        self.element(pattern, 0);
        self.pack_len
    }

    fn element(&mut self, pattern: Id, element: u32) {
        let binding = Binding { element: Some(element), ..self.binding };
        self.under(binding, |w| w.region(Region::Item, |w| w.node(pattern)));
    }
}

//! Lists of arguments and parameters, and the packs that expand inside them.

use super::binding::Binding;
use super::{Enclosure, Writer};
use crate::itanium::tables::{Operator, Precedence};
use crate::itanium::tree::{Id, Node};
use crate::support::{List, Region};

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn template_args(&mut self, args: List) {
        if self.gnu && self.out.last() == Some(b'<') {
            self.push(" ");
        }
        self.region(Region::TemplateArgs, |w| w.angled(|w| w.list(args)));
    }

    #[inline(always)]
    pub(super) fn angled(&mut self, print: impl FnOnce(&mut Self)) {
        let outer = core::mem::replace(&mut self.enclosure, Enclosure::Angles);
        self.push("<");
        print(self);
        if self.gnu && self.out.last() == Some(b'>') && self.out.len() != self.dropped_comma_at {
            self.push(" ");
        }
        self.push(">");
        self.enclosure = outer;
    }

    #[inline(always)]
    pub(super) fn params(&mut self, params: List, explicit_object: bool) {
        self.region(Region::Params, |w| {
            w.bracketed("(", ")", |w| {
                if explicit_object {
                    w.push("this ");
                }
                w.list(params);
            });
        });
    }

    #[inline(always)]
    pub(super) fn list(&mut self, list: List) {
        self.items(&self.tree[list]);
    }

    /// Prints `items` with commas. An empty pack takes its comma back; GNU does that only at the
    /// end of a list.
    pub(super) fn items(&mut self, items: &[Id]) {
        let start = self.out.len();
        let mut kept = start;
        for (index, &item) in items.iter().enumerate() {
            if if self.gnu { index > 0 } else { kept > start } {
                self.push(", ");
            }
            let before = self.out.len();
            self.item(item);
            if self.out.len() > before {
                kept = self.out.len();
            } else if !self.gnu {
                self.out.truncate(kept);
            }
        }
        if self.out.len() > kept {
            self.out.truncate(kept);
            self.dropped_comma_at = kept;
        }
        // A list of leaves takes no other steps.
        self.steps_left = self.steps_left.saturating_sub(items.len() as u32);
    }

    #[inline(always)]
    fn item(&mut self, id: Id) {
        match self.tree[id] {
            Node::Pack { .. } | Node::Expansion(_) => self.node(id),
            Node::Declared { .. } | Node::ExpressionArg(_) | Node::Operation { .. } => {
                self.expression_item(id);
            }
            _ => self.region(Region::Item, |w| w.node(id)),
        }
    }

    #[inline(never)]
    fn expression_item(&mut self, id: Id) {
        match self.tree[id] {
            Node::Declared { argument: inner, .. } | Node::ExpressionArg(inner) => {
                self.deeper(id, |w| w.item(inner));
            }
            Node::Operation { operator: Operator::Expansion, .. } => self.node(id),
            _ if self.gnu => self.region(Region::Item, |w| w.node(id)),
            _ => self.region(Region::Item, |w| w.operand(id, Precedence::Assignment)),
        }
    }

    /// Prints `pattern` once for each element of the pack in it, or with `...` if it holds none.
    pub(super) fn expansion(&mut self, pattern: Id) {
        let start = self.out.len();
        let outer_len = self.pack_len.take();
        match self.first_element(pattern) {
            Some(0) => self.out.truncate(start),
            Some(len) => {
                for element in 1..len {
                    self.push(", ");
                    self.element(pattern, element);
                }
            }
            None if self.gnu => {
                self.out.truncate(start);
                self.region(Region::Item, |w| w.gnu_operand(pattern));
                self.push("...");
            }
            None => self.push("..."),
        }
        self.pack_len = outer_len;
    }

    /// The length of the pack in `pattern`.
    pub(super) fn expansion_len(&mut self, pattern: Id) -> Option<u32> {
        let start = self.out.len();
        let outer_len = self.pack_len.take();
        let len = self.first_element(pattern);
        self.out.truncate(start);
        self.pack_len = outer_len;
        len
    }

    /// Prints the first element, which is how the pack's length comes to light. The text may yet
    /// be taken back, so nothing may copy it.
    fn first_element(&mut self, pattern: Id) -> Option<u32> {
        let may_reuse = core::mem::take(&mut self.may_reuse);
        self.element(pattern, 0);
        self.may_reuse = may_reuse;
        self.pack_len
    }

    fn element(&mut self, pattern: Id, element: u32) {
        let binding = Binding { element: Some(element), ..self.binding };
        self.under(binding, |w| w.region(Region::Item, |w| w.node(pattern)));
    }
}

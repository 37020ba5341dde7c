//! What nvcc puts deep inside an Itanium name: a stub's variables, and namespaces for one TU.

use core::ops::Range;

use memchr::memmem::Finder;

use super::form::Layer;
use super::forms::{ANONYMOUS_NAMESPACE, INTERNAL_NAMESPACE, STUB_GUARD, STUB_STATIC};
use super::pattern::Values;
use super::reader::{Core, Reader};
use super::trees::{Root, range_of};
use crate::itanium::tables::Special;
use crate::itanium::tree::{Id, Node};
use crate::support::{Error, Limits};

/// A quick test for the few symbols whose tree is worth searching for nvcc's namespaces.
#[derive(Clone, Debug)]
pub(super) struct TuNamespaces(Finder<'static>);

impl Default for TuNamespaces {
    fn default() -> Self {
        // What `_INTERNAL_` and `_GLOBAL__N__` have in common.
        Self(Finder::new("AL_"))
    }
}

impl Reader {
    /// If the entity is a static variable of a stub, or its guard, makes the kernel the entity.
    pub(super) fn read_stub_variable(
        &mut self,
        symbol: &[u8],
        variable: Range<usize>,
        limits: &Limits,
    ) -> Result<bool, Error> {
        let Core::Mangled(Root::Itanium(root)) = self.core else { return Ok(false) };
        let tree = &self.trees.itanium;
        let (form, name) = match tree[root] {
            Node::Special { kind: Special::Guard, target } => (&STUB_GUARD, target),
            _ => (&STUB_STATIC, root),
        };
        let Node::Local { function, .. } = tree[name] else { return Ok(false) };
        let Some(stub) = self.trees.identifier(Root::Itanium(function)) else { return Ok(false) };
        if !self.read_nvcc_stub(symbol, self.in_symbol(stub), limits)? {
            return Ok(false);
        }
        let values = Values { text: variable, ..Values::default() };
        let layer = Layer { form, values, outer: self.base.clone(), inner: self.base.clone() };
        self.layers.insert(self.layers.len() - 1, layer);
        Ok(true)
    }

    /// Notes the TU id in `_INTERNAL_<id>` and `_GLOBAL__N__<id>`, and takes the first out of the
    /// tree: it is no part of the source name.
    #[inline]
    pub(super) fn read_tu_namespaces(&mut self, symbol: &[u8]) {
        if matches!(self.core, Core::Mangled(Root::Itanium(_)))
            && self.tu_namespaces.0.find(symbol).is_some()
        {
            self.search_tu_namespaces(symbol);
        }
    }

    fn search_tu_namespaces(&mut self, symbol: &[u8]) {
        let mut first = None;
        for id in (0..self.trees.itanium.arena.len()).map(Id::from_index) {
            let tree = &self.trees.itanium;
            let Node::Nested { scope, name } = tree[id] else { continue };
            let Node::Identifier { text, .. } = tree[tree.unqualified(scope)] else { continue };
            let namespace = self.in_symbol(range_of(text));
            // An edited identifier is not in the symbol, and is not a namespace.
            if namespace.end > symbol.len() {
                continue;
            }
            let internal = INTERNAL_NAMESPACE.match_whole(symbol, namespace.clone());
            let internal =
                internal.filter(|layer| is_module_id(&symbol[layer.values.tu_id.clone()]));
            if internal.is_some() && matches!(tree[scope], Node::Identifier { .. }) {
                self.trees.itanium.arena[id] = tree[name];
            }
            first =
                first.or(internal).or_else(|| ANONYMOUS_NAMESPACE.match_whole(symbol, namespace));
        }
        let id = |layer: &Layer| &symbol[layer.values.tu_id.clone()];
        if let Some(layer) = first.filter(|new| self.layers.iter().all(|old| id(old) != id(new))) {
            self.layers.push(layer);
        }
    }
}

/// Whether `id` starts as nvcc's module ids do, with the eight hex digits of a checksum.
fn is_module_id(id: &[u8]) -> bool {
    matches!(id.first_chunk::<9>(), Some([hash @ .., b'_']) if hash.iter().all(u8::is_ascii_hexdigit))
}

//! Finds the place in the symbol of a node that could not be printed or encoded.

use alloc::vec::Vec;

use super::parse::retrace;
use super::tree::{Id, Tree};
use crate::support::Limits;

/// The start of the first production that ends once `node` has been made. Nodes keep no offsets,
/// which only an error needs, so this parses the input again, if it may use the heap.
#[cold]
pub(super) fn offset_of(tree: &Tree, node: Id, limits: &Limits) -> usize {
    if tree.arena.can_starve() {
        return 0;
    }
    let mut trace = Vec::new();
    // A name that was read alone is a level deeper in its symbol, whose rest may be broken.
    retrace(tree, &Limits { depth: limits.depth.saturating_add(1), ..*limits }, &mut trace);
    let piece = trace.iter().find(|piece| piece.meaning.index() >= node.index());
    piece.map_or(0, |piece| piece.range.start)
}

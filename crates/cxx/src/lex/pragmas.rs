//! The pragmas that change a layout, a symbol or a macro. The others are passed over.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::literal::integer;
use super::token::{Kind, Name, Packing, Token};
use crate::error::{Fault, fault};
use crate::prelude::changes_symbols;

/// What the directives so far mean for declarations.
#[derive(Clone, Debug, Default)]
pub(crate) struct Directives {
    pub pragmas: Pragmas,
    /// Whether a file is included, which is not read and may declare anything.
    pub includes: bool,
    pub includes_hip: bool,
    /// The next value of `__COUNTER__`.
    pub(super) counter: u32,
    /// Whether a use of `__COUNTER__` may have been missed, or the numbers of lines are not known.
    pub(super) lost_count: bool,
    /// What `#line` adds to the number of a line.
    pub(super) renumbering: u32,
}

/// What the pragmas so far say of the declarations that follow.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pragmas {
    packing: Packing,
    pushed: Arc<Vec<(Option<Name>, Packing)>>,
    /// Whether a pragma has changed the layout of classes in a way that is not followed.
    is_lost: bool,
    /// For each open `clang attribute push`, why its region cannot be read.
    regions: Arc<Vec<Option<Fault>>>,
    /// From `redefine_extname`: the symbols of C names.
    external_names: Arc<hashbrown::HashMap<Name, Result<Name, Fault>>>,
}

impl Pragmas {
    pub fn packing(&self) -> Packing {
        if self.is_lost { Packing::Unknown } else { self.packing }
    }

    pub fn doubt(&self) -> Option<&Fault> {
        self.regions.last()?.as_ref()
    }

    pub fn external_name(&self, name: &str) -> Option<&Result<Name, Fault>> {
        self.external_names.get(name)
    }

    pub fn lose_packing(&mut self) {
        self.is_lost = true;
    }

    /// Obeys a pragma. With a `doubt`, a compiler may or may not see it.
    pub fn apply(&mut self, tokens: &[Token], doubt: Option<Fault>) {
        let words: Vec<&str> = tokens.iter().map(|token| &*token.text).collect();
        match words[..] {
            ["pack", "(", .., ")"] if doubt.is_none() => self.pack(&tokens[2..tokens.len() - 1]),
            ["options", "align", "=", how @ ("packed" | "natural")] if doubt.is_none() => {
                Arc::make_mut(&mut self.pushed).push((None, self.packing));
                self.packing = if how == "packed" { Packing::Bytes(1) } else { Packing::Natural };
            }
            ["options", "align", "=", "reset"] if doubt.is_none() => {
                self.packing =
                    Arc::make_mut(&mut self.pushed).pop().map_or(Packing::Natural, |it| it.1);
            }
            ["pack" | "ms_struct" | "align" | "vtordisp" | "pointers_to_members", ..]
            | ["options", "align", ..] => self.is_lost = true,
            ["redefine_extname", old, new] => {
                let new = doubt.map_or_else(|| Ok(new.into()), Err);
                Arc::make_mut(&mut self.external_names).insert(old.into(), new);
            }
            ["clang", "attribute", .., "pop"] => drop(Arc::make_mut(&mut self.regions).pop()),
            ["clang", "attribute", ref rest @ ..] => {
                let found = rest
                    .iter()
                    .map(|word| word.trim_matches('_'))
                    .find(|word| changes_symbols(word));
                let own = found.map(|word| {
                    fault!(NotModelled, "the attribute `{word}` is not supported in a pragma")
                        .hiding_linkage(true)
                });
                let doubt = self.doubt().cloned().or(own);
                let regions = Arc::make_mut(&mut self.regions);
                if !rest.contains(&"push") {
                    regions.pop();
                }
                regions.push(doubt);
            }
            _ => {}
        }
    }

    /// pack = [ "push" | "pop" ] [ "," identifier ] [ [ "," ] number ]
    fn pack(&mut self, operands: &[Token]) {
        let mut operands = operands.iter().filter(|token| !token.is(",")).peekable();
        let action =
            operands.next_if(|token| token.is("push") || token.is("pop") || token.is("show"));
        let label = operands.next_if(|token| token.kind == Kind::Word);
        let bytes = operands.next().map(|token| integer(&token.text).map(|it| it.value));
        // A word alone may be a macro for the number.
        let is_unsure = label
            .is_some_and(|label| action.is_none() || bytes.is_none() && label.looks_like_macro());
        let (label, pushed) =
            (label.map(|label| label.text.clone()), Arc::make_mut(&mut self.pushed));
        let packing = match bytes {
            None => None,
            Some(Some(0)) => Some(Packing::Natural),
            Some(Some(bytes @ (1 | 2 | 4 | 8 | 16))) => Some(Packing::Bytes(bytes as u8)),
            Some(_) => Some(Packing::Unknown),
        };
        match action.map(|action| &*action.text) {
            Some("push") => pushed.push((label, self.packing)),
            Some("pop") => {
                if let Some(at) =
                    pushed.iter().rposition(|(own, _)| label.is_none() || *own == label)
                {
                    self.packing = pushed[at].1;
                    pushed.truncate(at);
                }
            }
            Some(_) => {}
            None => self.packing = Packing::Natural,
        }
        self.packing = if is_unsure { Packing::Unknown } else { packing.unwrap_or(self.packing) };
    }
}

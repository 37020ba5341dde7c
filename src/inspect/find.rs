//! From a kernel's name in the source to its device symbols.

use std::collections::BTreeSet;
use std::fmt;
use std::string::String;
use std::vec::Vec;

use super::kernels::{self, Kernel};
use super::model::{Image, Unit};
use super::names::Names;

/// Why [`Inspector::find`](super::Inspector::find) could not read its expression.
///
/// ```
/// let error = kmangle::inspect::Inspector::default().find("axpy<float").unwrap_err();
/// assert_eq!(error.offset(), 10);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FindError {
    message: String,
    offset: usize,
}

impl FindError {
    /// The byte of the expression at which it was refused, from 0.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl fmt::Display for FindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for FindError {}

pub(super) fn matching(units: &[Unit], expression: &str) -> Result<Vec<Kernel>, FindError> {
    let mut names = Names::default();
    let kernels = units.iter().flat_map(kernels::of);
    Ok(kernels.filter(|kernel| names.instance(&kernel.symbol) == expression).collect())
}

/// Instances of the entities whose own names are closest, the most alike first.
pub(super) fn nearest(units: &[Unit], expression: &str, count: usize) -> Vec<String> {
    /// Comparing is quadratic, and what tells names apart for a reader comes early.
    const COMPARED: usize = 200;
    let head = |text: &str| text.chars().take(COMPARED).collect::<String>().to_lowercase();
    let (wanted, wanted_name) = (head(expression), head(last_identifier(expression)));
    let mut names = Names::default();
    let symbols: BTreeSet<_> = units
        .iter()
        .flat_map(Unit::images)
        .flat_map(Image::kernels)
        .map(|kernel| &kernel.name)
        .collect();
    let mut ranked = BTreeSet::new();
    for symbol in symbols {
        let name = head(last_identifier(names.entity(symbol)));
        let distance = strsim::osa_distance(&wanted_name, &name);
        // A part of a long name is a better guess than a short name that is as many edits away.
        let distance = if name.contains(&wanted_name) { distance.min(2) } else { distance };
        // Instances are worth telling apart only once the name is right.
        let shown =
            if distance == 0 { names.instance(symbol) } else { names.entity(symbol).into() };
        ranked.insert((distance, strsim::levenshtein(&wanted, &head(&shown)), shown));
    }
    ranked.into_iter().take(count).map(|(_, _, shown)| shown).collect()
}

fn last_identifier(name: &str) -> &str {
    let name = name.split('<').next().unwrap_or(name);
    name.rsplit("::").next().unwrap_or(name).trim()
}

//! From a kernel's name in the source to its device symbols.

use std::collections::BTreeSet;
use std::fmt;
use std::string::String;
use std::vec::Vec;

use kmangle_cxx::{Fit, Query};

use super::kernels::{self, Kernel};
use super::model::{Image, Platform, Unit};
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

pub(super) fn matching(
    units: &[Unit],
    mut names: Names,
    expression: &str,
) -> Result<Vec<Kernel>, FindError> {
    // The host decides what `size_t` is, in the device code too.
    let (name, parameters) = split_parameters(expression);
    let platforms = [Platform::Other, Platform::Windows];
    let mut queries = platforms.map(|platform| query(name, platform));
    let mut overloads = platforms.map(|it| parameters.map(|list| query(&as_argument(list), it)));
    let pasted = without_spaces(expression);
    let (mut found, mut is_named) = (Vec::new(), false);
    for unit in units {
        let host = usize::from(unit.platform == Platform::Windows);
        let (query, overload) = (&mut queries[host], &mut overloads[host]);
        found.extend(kernels::of(unit).into_iter().filter_map(|kernel| {
            let by_name = query.as_mut().ok().and_then(|it| fit(it, &mut names, &kernel.symbol));
            is_named |= by_name.is_some();
            let mut is_it = |overload: &mut Query| {
                overload.fit(&as_argument(split_parameters(&names.signature(&kernel.symbol)).1?))
            };
            let by_name = by_name.filter(|_| {
                overload.as_mut().is_none_or(|it| it.as_mut().ok().and_then(&mut is_it).is_some())
            });
            let mut is_pasted =
                || is_on_host(&pasted, &kernel) || is_spelled(&pasted, &mut names, &kernel.symbol);
            Some((by_name.or_else(|| is_pasted().then_some(Fit::Partial))?, kernel))
        }));
    }
    // `k<int>` is the start of `k<int, float>` only if it is not an instance itself.
    let best = found.iter().map(|&(fit, _)| fit).max();
    let found: Vec<_> =
        found.into_iter().filter(|&(fit, _)| Some(fit) == best).map(|(_, kernel)| kernel).collect();
    match queries {
        [Err(error), _] if found.is_empty() => Err(error),
        _ if found.is_empty() && is_named => Err(FindError {
            message:
                "no kernel has these parameters; leave them out, or spell out your own typedefs"
                    .into(),
            offset: name.len(),
        }),
        _ => Ok(found),
    }
}

/// `k<int>(int*)` as a name and its parameters.
fn split_parameters(expression: &str) -> (&str, Option<&str>) {
    let mut depth = 0;
    let is_start = |character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        depth == 0
    };
    let start =
        expression.trim_end().rfind(is_start).filter(|_| expression.trim_end().ends_with(')'));
    start.map_or((expression, None), |at| (&expression[..at], Some(&expression[at..])))
}

/// Parameters are compared as the function type that they make.
fn as_argument(parameters: &str) -> String {
    ["f<void", parameters, ">"].concat()
}

fn query(expression: &str, platform: Platform) -> Result<Query, FindError> {
    let triple = match platform {
        Platform::Windows => "x86_64-pc-windows-msvc",
        Platform::Other => "x86_64-linux-gnu",
    };
    Query::new(expression, triple.parse().unwrap_or_default()).map_err(|error| {
        let lines = expression.split_inclusive('\n').take(error.line() as usize - 1);
        let line = lines.map(str::len).sum();
        let column = expression[line..].chars().take(error.column() as usize - 1);
        FindError {
            message: error.message().into(),
            offset: line + column.map(char::len_utf8).sum::<usize>(),
        }
    })
}

fn fit(query: &mut Query, names: &mut Names, symbol: &str) -> Option<Fit> {
    let entity = names.entity(symbol);
    if last_identifier(entity) != query.name() {
        return None;
    }
    // The entity alone serves where the arguments have no spelling in C++, as lambdas have not.
    query.fit(entity).or_else(|| query.fit(&names.instance(symbol)))
}

/// Whether `text` is one of the kernel's host symbols, as a linker error or a backtrace has them.
fn is_on_host(text: &str, kernel: &Kernel) -> bool {
    let locations = [&kernel.stub, &kernel.handle, &kernel.key];
    locations.into_iter().flatten().any(|location| location.symbol.as_deref() == Some(text))
}

/// Whether `text` is the symbol, or its name as a tool prints it. That can pick one overload.
fn is_spelled(text: &str, names: &mut Names, symbol: &str) -> bool {
    text == symbol
        || text.contains(last_identifier(names.entity(symbol)))
            && [names.instance(symbol), names.signature(symbol), names.text(symbol).into()]
                .iter()
                .any(|name| without_spaces(name) == text)
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Instances of the entities whose own names are closest, the most alike first.
pub(super) fn nearest(
    units: &[Unit],
    mut names: Names,
    expression: &str,
    count: usize,
) -> Vec<String> {
    /// Comparing is quadratic, and what tells names apart for a reader comes early.
    const COMPARED: usize = 200;
    let head = |text: &str| text.chars().take(COMPARED).collect::<String>().to_lowercase();
    let (wanted, wanted_name) = (head(expression), head(last_identifier(expression)));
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
        let distance = if name.contains(&wanted_name) { distance.min(1) } else { distance };
        // Instances are worth telling apart only once the name is right.
        let shown =
            if distance == 0 { names.instance(symbol) } else { names.entity(symbol).into() };
        ranked.insert((distance, strsim::levenshtein(&wanted, &head(&shown)), shown));
    }
    ranked.into_iter().take(count).map(|(_, _, shown)| shown).collect()
}

fn last_identifier(name: &str) -> &str {
    let name = name.split('<').next().unwrap_or(name);
    let name = name.rsplit("::").next().unwrap_or(name);
    name.split('(').next().unwrap_or(name).trim()
}

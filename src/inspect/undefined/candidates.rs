//! Finds the definition that was most likely meant.
//!
//! A candidate has the wanted symbol's own name. Names are only used to find those few; which of
//! them is nearest, and why it differs, comes from comparing views.

use std::cmp::Reverse;

use std::rc::Rc;
use std::string::{String, ToString};
use std::vec::Vec;

use hashbrown::HashMap;

use super::files::TableId;
use super::lists::is_symbol;
use super::table::{Definition, Format, Reference, Table, Visibility, reader};
use super::wanted::{self, Wanted};
use crate::inspect::compilers::Judge;
use crate::view::{Cause, Diff, Difference, Entity, Kind, Linkage, Name, Qualifiers, Word};
use crate::{Compiler, Demangler};

/// A search through a table's names is quick, and an index of them takes as long as about this many.
const SEARCHES_BEFORE_INDEX: usize = 24;
/// A name in more scopes than this says nothing about an unrelated one.
const COMMON: usize = 200;

pub(super) struct Candidate<'t> {
    pub id: TableId,
    pub table: &'t Table,
    pub definition: &'t Definition,
    pub view: Entity,
    pub diff: Diff,
}

impl Candidate<'_> {
    /// Whether it is the very thing that is wanted. Where one side is only a text, its name does
    /// not show that.
    pub fn serves(&self, wanted: &Wanted, user: Option<&Table>) -> bool {
        let reference = Reference { name: self.name().into(), ..wanted.reference.clone() };
        self.diff.cause.is_none() && wanted::satisfies(self.table, &reference, user)
    }

    pub fn name(&self) -> &str {
        self.table.name(self.definition)
    }
}

/// The definitions of one name, each with the scopes that [`scopes`] gives it.
type Namesakes = Rc<Vec<(usize, Vec<String>)>>;

#[derive(Default)]
struct Index {
    namesakes: HashMap<String, Namesakes>,
    /// For every name, its definitions. Most of a large library's are local.
    exports: Option<HashMap<String, Vec<usize>>>,
    all: Option<HashMap<String, Vec<usize>>>,
}

pub(super) struct Finder {
    pub judge: Judge,
    indexes: HashMap<TableId, Index>,
}

impl Finder {
    pub fn new(compiler: Option<Compiler>) -> Self {
        Self { judge: Judge::new(compiler), indexes: HashMap::new() }
    }

    /// The best candidate for `wanted` in `scope`. The flag of a table says that it is no runtime.
    pub fn best<'t>(
        &mut self,
        wanted: &Wanted,
        view: &Entity,
        tables: &'t [Table],
        scope: &[(TableId, bool)],
    ) -> Option<Candidate<'t>> {
        let user = wanted.user.map(|id| &tables[id]);
        let mut all = self.namesakes(&wanted.reference.name, view, tables, scope);
        all.retain(|it| {
            let is_for_gpu =
                [it.table].into_iter().chain(user).any(|table| table.format == Format::Device);
            let is_same = it.diff.cause.is_none_or(|cause| cause == Cause::GpuRole);
            user.is_none_or(|user| user.fits(it.table)) || is_for_gpu && is_same
        });
        let mut other_scopes: Vec<_> =
            all.iter().filter(|it| has_moved(&it.diff)).map(|it| &it.view.scope).collect();
        other_scopes.dedup();
        let is_only_scope = other_scopes.len() == 1;
        let is_own = |id| scope.contains(&(id, true));
        all.retain(|it| is_plausible(view, it, is_only_scope, is_own(it.id)));
        all.into_iter().min_by_key(|it| {
            let (name, is_local) = (it.name(), it.definition.visibility == Visibility::Local);
            // An overload that the file uses too is another function, and not this one changed.
            let is_used = it.diff.cause.is_some() && user.is_some_and(|user| user.needs(name));
            let distance = it.diff.distance()
                + 2 * u32::from(is_used)
                + 2 * u32::from(is_local && it.diff.cause.is_some())
                + u32::from(is_local && name.contains('.'));
            let shared =
                name.bytes().zip(wanted.reference.name.bytes()).take_while(|(a, b)| a == b);
            let is_foreign = user.is_some_and(|user| !user.fits(it.table));
            let is_other_form =
                name.starts_with("__imp_") != wanted.reference.name.starts_with("__imp_");
            let is_old = it.definition.visibility == Visibility::OldVersion;
            (
                distance,
                is_foreign,
                is_local,
                is_old,
                is_other_form,
                Some(it.id) == wanted.user,
                Reverse(shared.count()),
            )
        })
    }

    /// For a typeinfo its class's vtable, and for a C name the same with another version number.
    pub fn clue<'t>(
        &mut self,
        wanted: &Wanted,
        view: &Entity,
        tables: &'t [Table],
        scope: &[(TableId, bool)],
    ) -> Option<Candidate<'t>> {
        let is_clue: fn(&Entity, &Entity) -> bool = match view.kind {
            Kind::Typeinfo => {
                |a, b| b.kind == Kind::Vtable && (&a.scope, &a.name) == (&b.scope, &b.name)
            }
            _ if view.linkage == Linkage::C => |a, b| {
                let [a, b] =
                    [a, b].map(|it| it.name.identifier().filter(|_| it.linkage == Linkage::C));
                a != b && a.map(unnumbered) == b.map(unnumbered)
            },
            _ => return None,
        };
        let namesakes = self.namesakes(&wanted.reference.name, view, tables, scope);
        namesakes
            .into_iter()
            .find(|it| it.definition.visibility != Visibility::Local && is_clue(view, &it.view))
    }

    fn namesakes<'t>(
        &mut self,
        symbol: &str,
        view: &Entity,
        tables: &'t [Table],
        scope: &[(TableId, bool)],
    ) -> Vec<Candidate<'t>> {
        let path = qualified_name(self.judge.demangler(None), symbol);
        let (key, own_scopes) = (key(&path), scopes(&path));
        let found: Vec<_> =
            scope.iter().map(|&(id, _)| (id, self.look_up(id, &tables[id], key))).collect();
        let is_common = found.iter().map(|(_, namesakes)| namesakes.len()).sum::<usize>() > COMMON;
        let mut candidates = Vec::new();
        for (id, namesakes) in found {
            // Of what is local, a name with a code is only found as it stands.
            let hidden = if is_spelled(key) { Vec::new() } else { tables[id].locals_of(symbol) };
            let hidden = hidden.iter().map(|index| (index, &own_scopes));
            for (index, scopes) in
                namesakes.iter().map(|(index, scopes)| (index, scopes)).chain(hidden)
            {
                let (table, definition) = (&tables[id], &tables[id].definitions[*index]);
                let is_near = scopes.last() == own_scopes.last() || is_within(scopes, &own_scopes);
                if (is_near || !is_common)
                    && let Some(other) = self.view(symbol, table, definition)
                {
                    candidates.push(Candidate {
                        id,
                        table,
                        definition,
                        diff: view.diff(&other),
                        view: other,
                    });
                }
            }
        }
        candidates
    }

    /// The view of a definition. It loses the platform's underscore if `wanted` shows none.
    fn view(&mut self, wanted: &str, table: &Table, definition: &Definition) -> Option<Entity> {
        let name = table.name(definition);
        let is_bare =
            !is_symbol(wanted) || !wanted.starts_with(['_', '?']) || wanted.starts_with("_Z");
        let bare =
            name.strip_prefix('_').filter(|_| table.has_prefix() && is_bare && !name.contains('@'));
        let name = bare.unwrap_or(name);
        wanted::view(reader(&mut self.judge, Some(table), name), name)
    }

    fn look_up(&mut self, id: TableId, table: &Table, wanted: &str) -> Namesakes {
        let (index, demangler) = (self.indexes.entry(id).or_default(), self.judge.demangler(None));
        if let Some(namesakes) = index.namesakes.get(wanted) {
            return namesakes.clone();
        }
        let mut path =
            |position: usize| qualified_name(demangler, table.name(&table.definitions[position]));
        let positions = if !is_spelled(wanted) {
            let exports = || {
                (0..table.definitions.len())
                    .filter(|&it| table.definitions[it].visibility != Visibility::Local)
            };
            index.exports.get_or_insert_with(|| by_key(exports(), &mut path)).get(wanted).cloned()
        } else if index.all.is_none() && index.namesakes.len() < SEARCHES_BEFORE_INDEX {
            Some(table.containing(wanted))
        } else {
            let all = || by_key(0..table.definitions.len(), &mut path);
            index.all.get_or_insert_with(all).get(wanted).cloned()
        };
        let paths = positions.into_iter().flatten().map(|position| (position, path(position)));
        let namesakes =
            paths.filter(|(_, path)| key(path) == wanted).map(|(it, path)| (it, scopes(&path)));
        let namesakes = Rc::new(Vec::from_iter(namesakes));
        if !namesakes.is_empty() || index.all.is_none() {
            index.namesakes.insert(wanted.into(), namesakes.clone());
        }
        namesakes
    }
}

/// Operators and some standard classes have codes, so no search for their names would find them.
fn is_spelled(key: &str) -> bool {
    !key.is_empty() && !["operator", "basic_", "allocator"].iter().any(|it| key.starts_with(it))
}

fn by_key(
    positions: impl Iterator<Item = usize>,
    mut path: impl FnMut(usize) -> String,
) -> HashMap<String, Vec<usize>> {
    let mut all = HashMap::<String, Vec<usize>>::new();
    positions.for_each(|position| all.entry_ref(key(&path(position))).or_default().push(position));
    all
}

/// `ns::Vec::get`, without arguments or parameters.
pub(super) fn qualified_name(demangler: &mut Demangler, name: &str) -> String {
    if is_symbol(name) {
        return demangler.entity(name).ok().filter(|it| !it.is_empty()).unwrap_or(name).into();
    }
    let Some(view) = wanted::view_of_text(name) else { return name.into() };
    let mut words = Vec::<String>::new();
    for name in view.scope.iter().chain([&view.name]) {
        words.push(match &name.word {
            Word::Constructor | Word::Destructor => words.last().cloned().unwrap_or_default(),
            Word::Local(function) => Name::from(function.name.word.clone()).to_string(),
            word => Name::from(word.clone()).to_string(),
        });
    }
    words.join("::")
}

/// The scopes and the last name of a qualified name. MSVC's `` `vftable' `` and the like are none.
fn split(path: &str) -> (&str, &str) {
    let path = path.rsplit_once("::`").filter(|it| !it.1.contains("::")).map_or(path, |it| it.0);
    let is_operator = |name: &str| {
        name.strip_prefix("operator")
            .is_some_and(|it| !it.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    let starts = [0].into_iter().chain(path.match_indices("::").map(|(at, _)| at + 2));
    let start = starts.clone().find(|&at| is_operator(&path[at..])).or(starts.last()).unwrap_or(0);
    (&path[..start.saturating_sub(2)], &path[start..])
}

/// What all candidates for a name have in common.
pub(super) fn key(path: &str) -> &str {
    match split(path).1 {
        conversion if conversion.starts_with("operator ") => "operator ",
        "string" => "basic_string",
        "istream" => "basic_istream",
        "ostream" => "basic_ostream",
        "iostream" => "basic_iostream",
        name => unnumbered(name.trim_start_matches(['~', '_'])),
    }
}

/// `name` without the version that ICU or CUDA adds: `u_strlen_72`, `cuMemAlloc_v2`.
fn unnumbered(name: &str) -> &str {
    let is_number = |it: &str| it.strip_prefix('v').unwrap_or(it).parse::<u16>().is_ok();
    name.rsplit_once('_')
        .filter(|(stem, end)| !stem.is_empty() && is_number(end))
        .map_or(name, |it| it.0)
}

/// The scopes but for those with a digit, which may stand for a version.
fn scopes(path: &str) -> Vec<String> {
    let is_stable = |name: &&str| !name.is_empty() && !name.contains(|c: char| c.is_ascii_digit());
    split(path).0.split("::").filter(is_stable).map(|name| key(name).into()).collect()
}

/// Whether one list is the other with something put in.
fn is_within<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    let (short, mut long) = if a.len() < b.len() { (a, b.iter()) } else { (b, a.iter()) };
    short.iter().all(|item| long.any(|other| other == item))
}

fn has(diff: &Diff, cause: Cause) -> bool {
    diff.differences.iter().any(|difference| difference.cause == cause)
}

/// Whether the entity is in another scope, and differs in no more than a qualifier besides.
fn has_moved(diff: &Diff) -> bool {
    diff.cause == Some(Cause::Scope) && diff.distance() <= 10
}

/// Whether the entity may be a member of a class. Only MSVC says so for sure.
fn may_be_member(entity: &Entity) -> bool {
    let is_class = |name: &Name| {
        name.arguments.is_some()
            || name.identifier().is_some_and(|it| it.starts_with(char::is_uppercase))
    };
    entity.access.is_some()
        || entity.function.as_ref().is_some_and(|function| function.qualifiers != Qualifiers::NONE)
        || entity.scope.last().is_some_and(is_class)
}

/// How far apart two entities of one name and scope may be, and still be two versions of one.
fn greatest_distance(wanted: &Entity, candidate: &Entity, diff: &Diff) -> u32 {
    let is_of_other_build = |it: &Difference| matches!(&*it.place, "scope" | "ABI");
    let functions = [wanted, candidate].into_iter().flat_map(|entity| &entity.function);
    let parameters = functions.map(|function| function.parameters.len()).max().unwrap_or(0);
    match diff.cause {
        // Every class has its own `operator<<`, and they are no versions of each other.
        _ if matches!(wanted.name.word, Word::Operator(_)) && !may_be_member(wanted) => {
            Diff::UNRELATED_TYPES - 1
        }
        // What is from another build has to be nearly the same otherwise.
        _ if diff.differences.iter().any(is_of_other_build) => Diff::UNRELATED_TYPES,
        Some(Cause::TemplateArgument) => 3 * Diff::UNRELATED_TYPES,
        _ => Diff::UNRELATED_TYPES + 2 * parameters.min(8) as u32,
    }
}

/// Whether someone who wrote `wanted` may have meant the candidate. `is_only_scope` says that no
/// third scope has such an entity.
fn is_plausible(wanted: &Entity, candidate: &Candidate, is_only_scope: bool, is_own: bool) -> bool {
    let Candidate { diff, view, .. } = candidate;
    let is_operator = matches!(wanted.name.word, Word::Operator(_));
    if has(diff, Cause::Absent) {
        return false;
    }
    if has(diff, Cause::ExternC) {
        let mangled = if wanted.linkage == Linkage::C { view } else { wanted };
        return mangled.name.arguments.is_none()
            && (mangled.scope.is_empty() || is_own && !may_be_member(mangled));
    }
    if !has(diff, Cause::Scope) {
        return diff.distance() <= greatest_distance(wanted, view, diff);
    }
    let words = |entity: &Entity| Vec::from_iter(entity.scope.iter().map(|name| name.word.clone()));
    let (a, b) = (words(wanted), words(view));
    let is_class = [wanted, view].map(may_be_member);
    let is_distinctive = wanted.name.identifier().is_some_and(|name| name.len() >= 10);
    let has_parameters = wanted.function.as_ref().is_some_and(|it| !it.parameters.is_empty());
    let is_related = match (a.split_last(), b.split_last()) {
        // A class or a namespace has moved with all that is in it.
        (Some((a, _)), Some((b, _))) if a == b => return has_moved(diff),
        // A namespace was added or left out.
        (Some(_), Some(_)) if is_within(&a, &b) && is_class == [false; 2] => {
            return has_moved(diff);
        }
        (Some(_), Some(_)) if is_within(&a, &b) => has_parameters || is_distinctive,
        // The namespace or the class was left out of a declaration or a definition.
        (None, _) | (_, None) => {
            is_class == [false; 2] || has_parameters || is_distinctive || wanted.function.is_none()
        }
        _ => is_class == [false; 2],
    };
    has_moved(diff) && is_related && is_only_scope && is_own && !is_operator
}

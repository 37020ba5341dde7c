//! Decides which symbols are wanted, and which of those no file defines.

use std::boxed::Box;
use std::collections::{HashMap, HashSet};
use std::format;
use std::string::String;
use std::vec::Vec;

use super::advice::{self, Case};
use super::candidates::Finder;
use super::files::{Closure, Files, TableId};
use super::missing::Missing;
use super::platform;
use super::table::{Format, Reference, Stage, Table, Visibility, file_name, reader};
use super::wanted::{self, Wanted};
use crate::view::{Cause, Diff, Linkage};

pub(super) struct Search<'f> {
    pub files: &'f mut Files,
    pub finder: Finder,
    pub missing: Vec<Missing>,
    /// The given tables that export each name. An archive may have thousands of members.
    providers: HashMap<String, Vec<TableId>>,
    /// How many symbols were left to libraries that are not at hand.
    unchecked: usize,
    /// Whether no file was given but those that need something.
    pub is_alone: bool,
    /// Whether those are objects in a log, which name no libraries either.
    pub lacks_libraries: bool,
}

/// The libraries beside the given files in which a symbol is looked for.
#[derive(Default)]
pub(super) struct Surroundings {
    pub closure: Closure,
    /// The C library of this machine, which stands in for that of another system.
    pub c_library: Vec<TableId>,
}

pub(super) enum Verdict {
    DefinedIn(TableId),
    /// The flag says that the finding stands even if a lost library may have the symbol.
    Missing(Box<Missing>, bool),
}

impl<'f> Search<'f> {
    pub fn new(files: &'f mut Files) -> Self {
        let (finder, providers) = (Finder::new(files.options.compiler), Default::default());
        let mut search = Self {
            files,
            finder,
            missing: Vec::new(),
            providers,
            unchecked: 0,
            is_alone: false,
            lacks_libraries: false,
        };
        search.index_given();
        search
    }

    pub fn index_given(&mut self) {
        self.providers.clear();
        for &id in self.files.given.iter().filter(|&&id| is_indexed(&self.files.tables[id])) {
            let table = &self.files.tables[id];
            table
                .exports()
                .for_each(|it| self.providers.entry(table.name(it).into()).or_default().push(id));
        }
    }

    /// The table that satisfies `reference`, which `user` has.
    pub fn provider(
        &self,
        reference: &Reference,
        user: Option<TableId>,
        whole: &[TableId],
    ) -> Option<TableId> {
        let (tables, user) = (&self.files.tables, user.map(|id| &self.files.tables[id]));
        let satisfies = |id: &&TableId| wanted::satisfies(&tables[**id], reference, user);
        let mut indexed = wanted::spellings(&reference.name, user)
            .into_iter()
            .filter_map(|name| self.providers.get(&name));
        (whole.iter().find(satisfies))
            .or_else(|| indexed.find_map(|ids| ids.iter().find(satisfies)))
            .copied()
    }

    /// The libraries of `around`, and the given tables that are not indexed.
    pub fn whole_tables(&self, around: &Surroundings) -> Vec<TableId> {
        let given = self.files.given.iter().filter(|&&id| !is_indexed(&self.files.tables[id]));
        around.closure.libraries.iter().chain(given).copied().collect()
    }

    /// What is there for `user` without being given: what a loader loads, or a compiler links.
    pub fn surroundings(&mut self, user: TableId) -> Surroundings {
        let table = &self.files.tables[user];
        let (format, is_linked) = (table.format, table.stage == Stage::Linked);
        let defaults = match format {
            Format::Elf if table.is_python_module() => platform::PYTHON_LIBRARIES,
            Format::Elf if !is_linked => &platform::DEFAULT_LIBRARIES,
            _ => &[],
        };
        let mut around = Surroundings { closure: self.files.closure(user), c_library: Vec::new() };
        around.closure.libraries.extend(self.files.system_libraries(defaults, user));
        if format == Format::MachO || !is_linked && around.closure.libraries.is_empty() {
            around.c_library = self.files.c_library();
        }
        around
    }

    /// Checks all that the given files need.
    pub fn check_files(&mut self) {
        let mut lost = HashSet::new();
        self.is_alone = self.files.given.len() == 1;
        for user in self.files.given.clone() {
            if self.files.tables[user].stage == Stage::Linked {
                let around = self.surroundings(user);
                for (name, by) in
                    around.closure.lost.iter().filter(|(name, _)| lost.insert(name.clone()))
                {
                    self.missing
                        .push(advice::lost_library(name, Some(&self.files.tables[*by].file)));
                }
                self.check(&[user], &around);
            }
        }
        let linked = self.inputs_of_link();
        let kind = |id: &TableId| {
            (self.files.tables[*id].format as u8, format!("{:?}", self.files.tables[*id].machine))
        };
        let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
        linked.into_iter().for_each(|id| groups.entry(kind(&id)).or_default().push(id));
        for users in groups.into_values() {
            let mut around = self.surroundings(users[0]);
            self.add_libraries_of_given(&mut around);
            self.check(&users, &around);
        }
        if self.unchecked > 0 {
            let count = match self.unchecked {
                1 => "1 symbol was".into(),
                count => format!("{count} symbols were"),
            };
            self.files.notes.push(format!(
                "{count} left to a toolchain or to system libraries that are not at hand"
            ));
        }
    }

    /// Adds what the given libraries load. For a link, they need not be found.
    pub fn add_libraries_of_given(&mut self, around: &mut Surroundings) {
        for id in self.files.given.clone() {
            around.closure.libraries.extend(self.files.closure(id).libraries);
        }
    }

    /// The objects, and the members of archives that they pull in. With no object, every member.
    fn inputs_of_link(&self) -> Vec<TableId> {
        let (tables, given) = (&self.files.tables, self.files.given.iter().copied());
        let is_object = |table: &Table| {
            table.stage == Stage::Object
                || table.format == Format::List && !table.references.is_empty()
        };
        let mut inputs: Vec<_> = given.clone().filter(|&id| is_object(&tables[id])).collect();
        if inputs.is_empty()
            && !given
                .clone()
                .any(|id| tables[id].stage == Stage::Linked && tables[id].is_executable)
        {
            return given.filter(|&id| tables[id].stage == Stage::Member).collect();
        }
        let mut taken: HashSet<_> = inputs.iter().copied().collect();
        for next in 0.. {
            let Some(&user) = inputs.get(next) else { break };
            let providers =
                tables[user].references.iter().filter_map(|it| self.provider(it, Some(user), &[]));
            inputs.extend(
                providers.filter(|&id| tables[id].stage == Stage::Member && taken.insert(id)),
            );
        }
        inputs
    }

    fn check(&mut self, users: &[TableId], around: &Surroundings) {
        let (whole, mut positions) = (self.whole_tables(around), HashMap::<_, usize>::new());
        let (mut undefined, mut unchecked) = (Vec::<Wanted>::new(), 0);
        for &user in users {
            let table = &self.files.tables[user];
            for reference in
                table.references.iter().filter(|it| self.provider(it, Some(user), &whole).is_none())
            {
                let is_unread = |library: &String| around.closure.unread.contains(library);
                if reference.library.as_ref().is_some_and(is_unread) {
                    unchecked += usize::from(around.closure.lost.is_empty());
                } else if table.is_executable
                    || !platform::is_pythons(platform::source_name(&reference.name, table))
                {
                    let position = *positions
                        .entry((&reference.name, &reference.version))
                        .or_insert(undefined.len());
                    if position == undefined.len() {
                        undefined.push(Wanted {
                            reference: reference.clone(),
                            user: Some(user),
                            needed_by: Vec::new(),
                        });
                    }
                    undefined[position].needed_by.push(table.file.clone());
                }
            }
        }
        self.unchecked += unchecked;
        for wanted in undefined {
            let Verdict::Missing(missing, is_near) = self.explain(&wanted, around) else {
                continue;
            };
            let is_named = wanted.reference.library.is_some();
            if is_near
                || is_named
                || around.closure.lost.is_empty()
                    && !self.is_left_to_toolchain(&wanted, &missing, around)
            {
                let missing = self.look_nearby(&wanted, around, *missing);
                self.missing.push(missing);
            }
        }
    }

    /// Whether `wanted` may well be in a library that a compiler adds to a link, or that macOS has
    /// in its shared cache.
    fn is_left_to_toolchain(
        &mut self,
        wanted: &Wanted,
        missing: &Missing,
        around: &Surroundings,
    ) -> bool {
        let (tables, symbol) = (&self.files.tables, &wanted.reference.name);
        let Some(user) = wanted
            .user
            .map(|id| &tables[id])
            .filter(|user| user.stage != Stage::Linked || user.format == Format::MachO)
        else {
            return false;
        };
        let name = platform::source_name(symbol, user);
        let view = wanted::view(self.finder.judge.demangler(None), symbol);
        let is_c = view.as_ref().is_none_or(|view| view.linkage == Linkage::C);
        let is_runtimes = view.as_ref().is_none_or(|view| platform::may_be_runtimes(view, name));
        let has_candidate = missing.candidate.is_some();
        let is_left = match user.format {
            // Shared memory and the device runtime look like any undefined variable or C function.
            Format::Device => !has_candidate && view.is_none_or(|view| view.function.is_none()),
            _ if is_c && platform::is_toolchains(name, user.has_device_code) => true,
            Format::Elf if around.c_library.is_empty() => {
                // Only libstdc++ is looked for, and libc++ has a namespace of its own.
                let namespace =
                    view.and_then(|view| Some(view.scope.get(1)?.identifier()? == "__1"));
                is_runtimes && namespace == Some(true)
            }
            _ => {
                let in_c_library =
                    around.c_library.iter().any(|&id| tables[id].exports_of(name).next().is_some());
                let is_systems =
                    is_c && (symbol.starts_with("__imp_") || wanted.reference.version.is_some());
                is_runtimes
                    || in_c_library
                    || is_systems && !has_candidate
                    || wanted.reference.version.as_ref().is_some_and(|it| is_runtime_version(it))
            }
        };
        self.unchecked += usize::from(is_left);
        is_left
    }

    /// Looks for what `wanted` meant, once no table has its very name.
    pub fn explain(&mut self, wanted: &Wanted, around: &Surroundings) -> Verdict {
        let tables = &self.files.tables;
        let scope = self.scope(around);
        let (user, name) = (wanted.user.map(|id| &tables[id]), &wanted.reference.name);
        let view = wanted::view(reader(&mut self.finder.judge, user, name), name);
        let candidate =
            view.as_ref().and_then(|view| self.finder.best(wanted, view, tables, &scope));
        if let Some(candidate) = candidate.as_ref().filter(|it| it.serves(wanted, user)) {
            return Verdict::DefinedIn(candidate.id);
        }
        let is_near = candidate.as_ref().is_some_and(|it| {
            let is_doubtful = matches!(it.diff.cause, Some(Cause::TemplateArgument | Cause::Scope));
            let is_local = it.definition.visibility == Visibility::Local;
            !is_doubtful
                && scope.contains(&(it.id, true))
                && !(is_local && it.diff.cause.is_some())
                && it.diff.distance() <= Diff::UNRELATED_TYPES
                && Some(it.id) != wanted.user
                && user.is_some_and(|user| user.stage == Stage::Linked)
        });
        let named = wanted.reference.library.as_deref();
        let library = named.and_then(|name| {
            scope.iter().map(|&(id, _)| &tables[id]).find(|it| it.is_called(name))
        });
        let lost: Vec<String> =
            around.closure.lost.iter().map(|(name, _)| file_name(name).into()).collect();
        let lost = if library.is_some() { &[] } else { &lost[..] };
        let lacks_libraries = self.lacks_libraries;
        let view = view.as_ref();
        let clue = view
            .filter(|_| candidate.is_none())
            .and_then(|view| self.finder.clue(wanted, view, tables, &scope));
        let case = Case { wanted, view, user, library, lost, lacks_libraries, clue };
        Verdict::Missing(case.finding(&mut self.finder.judge, candidate).into(), is_near)
    }

    /// Each table that may have a candidate, and whether it is more than the C or C++ runtime.
    fn scope(&self, around: &Surroundings) -> Vec<(TableId, bool)> {
        let mut seen = HashSet::new();
        let given = self.files.given.iter().map(|&id| (id, true));
        let loaded = around.closure.libraries.iter().map(|&id| (id, !self.is_runtime(id)));
        given.chain(loaded).filter(|(id, _)| seen.insert(*id)).collect()
    }

    pub fn is_runtime(&self, id: TableId) -> bool {
        platform::DEFAULT_LIBRARIES.iter().any(|name| self.files.tables[id].is_called(name))
    }
}

/// A library has a hash table of its own. Objects are too many to ask one by one.
fn is_indexed(table: &Table) -> bool {
    table.stage != Stage::Linked && table.format != Format::List
}

fn is_runtime_version(version: &str) -> bool {
    ["GLIBC", "CXXABI_", "GCC_"].iter().any(|family| version.starts_with(family))
}

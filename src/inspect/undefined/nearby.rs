//! Libraries that a file does not load, and that may have been meant for it.
//!
//! With `--as-needed` a linker drops a library that supplies nothing. So if the one symbol that a
//! file wanted from a library does not fit, the file has no trace of that library but its run path.

use std::boxed::Box;
use std::format;
use std::path::PathBuf;
use std::vec::Vec;

use super::files::{Closure, Files, TableId};
use super::missing::Missing;
use super::search::{Search, Surroundings, Verdict};
use super::table::{Format, Stage};
use super::wanted::{self, Wanted};
use super::{advice, paths, platform};
use crate::view::{Cause, Linkage};

/// A directory with more libraries is a system's, and no project's.
const MOST_IN_A_DIRECTORY: usize = 64;

impl Search<'_> {
    /// `missing`, or a better finding if it has no candidate.
    pub fn look_nearby(
        &mut self,
        wanted: &Wanted,
        around: &Surroundings,
        missing: Missing,
    ) -> Missing {
        let is_placed = wanted.reference.library.is_some() || !around.closure.lost.is_empty();
        if missing.cause != Cause::Absent || is_placed {
            return missing;
        }
        match self.runtime_with(wanted, around) {
            Some(id) => advice::runtime_not_linked(missing, &self.files.tables[id].file),
            None if self.is_alone => self.look_in_directories(wanted, around, missing),
            None => missing,
        }
    }

    /// The library that a C compiler does not link by itself, if that has `wanted`.
    fn runtime_with(&mut self, wanted: &Wanted, around: &Surroundings) -> Option<TableId> {
        let is_elf = |id: TableId| self.files.tables[id].format == Format::Elf;
        if !wanted.user.is_none_or(is_elf) || wanted.needed_by.is_empty() {
            return None;
        }
        let name = &wanted.reference.name;
        let library = match wanted::view(self.finder.judge.demangler(None), name)? {
            view if platform::may_be_runtimes(&view, name) => "libstdc++.so.6",
            view if view.linkage == Linkage::C => "libm.so.6",
            _ => return None,
        };
        if self.files.given.iter().any(|&id| self.files.tables[id].is_called(library)) {
            return None;
        }
        let mut libraries = self.files.of_this_machine(&[library]);
        libraries.retain(|id| !around.closure.libraries.contains(id));
        self.defined_in(wanted, libraries).ok()
    }

    fn defined_in(
        &mut self,
        wanted: &Wanted,
        libraries: Vec<TableId>,
    ) -> Result<TableId, Box<Missing>> {
        let provider = self.provider(&wanted.reference, wanted.user, &libraries);
        let closure = Closure { libraries, ..Closure::default() };
        let around = Surroundings { closure, ..Surroundings::default() };
        match provider.map_or_else(|| self.explain(wanted, &around), Verdict::DefinedIn) {
            Verdict::DefinedIn(id) => Ok(id),
            Verdict::Missing(missing, _) => Err(missing),
        }
    }

    fn look_in_directories(
        &mut self,
        wanted: &Wanted,
        around: &Surroundings,
        missing: Missing,
    ) -> Missing {
        let view = wanted::view(self.finder.judge.demangler(None), &wanted.reference.name);
        let namespace = view.as_ref().and_then(|view| view.scope.first()?.identifier());
        let mut libraries = self.files.nearby(wanted.user, namespace);
        libraries.retain(|id| Some(*id) != wanted.user && !around.closure.libraries.contains(id));
        if libraries.is_empty() {
            return missing;
        }
        match self.defined_in(wanted, libraries) {
            Ok(id) => advice::not_linked(missing, &self.files.tables[id].file),
            Err(better) => {
                let Some(file) = &better.file else { return missing };
                self.files.notes.push(format!("also looked in {file}, which was not named"));
                *better
            }
        }
    }
}

impl Files {
    /// The libraries in `--library-path` and in the run paths of `user`. For a Python module, also
    /// those of a package that has a library named after `namespace`.
    fn nearby(&mut self, user: Option<TableId>, namespace: Option<&str>) -> Vec<TableId> {
        let user = user.map(|id| &self.tables[id]);
        let mut directories = self.library_paths.clone();
        directories.extend(user.into_iter().flat_map(paths::run_paths));
        if let Some((user, namespace)) = user.filter(|it| it.is_python_module()).zip(namespace) {
            // ATen's namespace is `at`, and it is a part of PyTorch's libraries.
            let name = format!("lib{}.so", if namespace == "at" { "torch" } else { namespace });
            let sites = self.python_sites(user);
            let mut packages = sites.iter().flat_map(|site| paths::in_python_site(site));
            directories.extend(packages.find(|package| package.join(&name).is_file()));
        }
        let is_linked = user.is_some_and(|user| user.stage == Stage::Linked);
        let mut tables = Vec::new();
        for directory in directories {
            let is_library = |path: &PathBuf| {
                let name = paths::name_of(path);
                [".so", ".dylib", ".dll"].iter().any(|end| name.ends_with(end))
                    || name.contains(".so.")
                    || !is_linked && [".a", ".lib"].iter().any(|end| name.ends_with(end))
            };
            let libraries: Vec<_> = paths::entries(&directory).filter(is_library).collect();
            if libraries.len() <= MOST_IN_A_DIRECTORY {
                // Nobody asked about them, so their faults are no concern.
                let known = (self.problems.len(), self.notes.len());
                tables.extend(libraries.iter().flat_map(|path| self.open_named(path)));
                self.problems.truncate(known.0);
                self.notes.truncate(known.1);
            }
        }
        tables
    }
}

//! Answers for the symbols that were asked about by name or in a log.

use std::collections::HashSet;
use std::format;
use std::path::Path;
use std::string::String;
use std::vec::Vec;

use super::candidates::{key, qualified_name};
use super::files::{Files, TableId};
use super::log::{Complaint, Log, Subject};
use super::missing::Missing;
use super::search::{Search, Surroundings, Verdict};
use super::table::{Reference, Stage, Table, file_name, reader};
use super::wanted::{self, Wanted};
use super::{advice, platform};
use crate::view::Cause;

/// Reads the binaries that the log names, unless a file of that name was given.
pub(super) fn open_named_files(files: &mut Files, log: &Log) {
    let users = log.complaints.iter().filter_map(|complaint| complaint.needed_by.as_ref());
    let mut seen = HashSet::new();
    for name in users.chain(&log.libraries).filter(|name| seen.insert(*name)) {
        let path = name.split('(').next().unwrap_or(name);
        if !files.given.iter().any(|&id| files.tables[id].is_called(file_name(path))) {
            let tables = files.open_named(Path::new(path));
            files.given.extend(tables);
        }
    }
    files.sites.extend(log.sites.iter().map(Into::into));
}

impl Search<'_> {
    pub fn answer(&mut self, complaints: &[Complaint]) {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        let references = self.references_by_key();
        for Complaint { subject, needed_by } in complaints {
            let needed_by = needed_by.as_deref();
            match subject {
                Subject::Symbol(reference)
                    if seen.insert((&reference.name, &reference.version)) =>
                {
                    let name = qualified_name(self.finder.judge.demangler(None), &reference.name);
                    let namesakes = references.get(key(&name)).map_or(&[][..], Vec::as_slice);
                    all.push(self.identify(reference, needed_by, namesakes));
                }
                Subject::Library(name) if seen.insert((name, &None)) => {
                    let lost = advice::lost_library(name, needed_by);
                    self.missing.push(match self.files.given_place_of(name) {
                        Some(path) => advice::off_the_path(lost, &path),
                        None => lost,
                    });
                }
                Subject::Input(name) if seen.insert((name, &None)) => {
                    self.missing.push(advice::lost_input(name));
                }
                Subject::Version { library, version } if seen.insert((version, &None)) => {
                    let wanted = self.with_version(version, needed_by);
                    if wanted.is_empty() {
                        self.missing.push(advice::lost_version(library, version, needed_by));
                    }
                    all.extend(wanted);
                }
                _ => {}
            }
        }
        self.is_alone = self.has_only_users(complaints);
        let is_linked = |&id: &TableId| self.files.tables[id].stage == Stage::Linked;
        self.lacks_libraries = self.is_alone && !self.files.given.iter().any(is_linked);
        let mut shared = Surroundings::default();
        self.add_libraries_of_given(&mut shared);
        let (mut has_device_code, mut last) = (false, None::<(TableId, Surroundings)>);
        for wanted in all {
            if let Some(user) =
                wanted.user.filter(|&user| last.as_ref().is_none_or(|it| it.0 != user))
            {
                let mut around = self.surroundings(user);
                around.closure.libraries.extend(&shared.closure.libraries);
                last = Some((user, around));
            }
            let around =
                last.as_ref().filter(|_| wanted.user.is_some()).map_or(&shared, |it| &it.1);
            let mut missing = self.answer_one(&wanted, around);
            // A kernel's name may be only in the GPU images, which take long to read.
            let may_be_kernel = |cause| matches!(cause, Cause::Absent | Cause::GpuRole);
            if wanted.user.is_none()
                && !has_device_code
                && missing.as_ref().is_some_and(|it| may_be_kernel(it.cause))
            {
                has_device_code = true;
                self.files.read_device_code();
                self.index_given();
                missing = self.answer_one(&wanted, around);
            }
            let missing = missing.map(|missing| self.look_nearby(&wanted, around, missing));
            self.missing.extend(missing);
        }
    }

    /// Whether each given file is one that is complained of.
    fn has_only_users(&self, complaints: &[Complaint]) -> bool {
        fn path(name: &str) -> &str {
            file_name(name.split('(').next().unwrap_or(name))
        }
        let users: HashSet<_> =
            complaints.iter().filter_map(|it| it.needed_by.as_deref()).map(path).collect();
        let is_user = |it: &Table| users.contains(path(&it.file));
        self.files.given.iter().all(|&id| is_user(&self.files.tables[id]))
    }

    fn answer_one(&mut self, wanted: &Wanted, around: &Surroundings) -> Option<Missing> {
        let by_name = self.provider(&wanted.reference, wanted.user, &self.whole_tables(around));
        let provider =
            match by_name.map_or_else(|| self.explain(wanted, around), Verdict::DefinedIn) {
                Verdict::DefinedIn(provider) => provider,
                Verdict::Missing(missing, _) => return Some(*missing),
            };
        let is_object = |id: TableId| self.files.tables[id].stage != Stage::Linked;
        if wanted.user.is_some_and(is_object)
            && self.is_runtime(provider)
            && !self.files.given.contains(&provider)
        {
            // A compiler was assumed to add it, and the complaint shows that none did.
            let Verdict::Missing(missing, _) = self.explain(wanted, &Surroundings::default())
            else {
                return None;
            };
            return Some(advice::runtime_not_linked(*missing, &self.files.tables[provider].file));
        }
        let (table, name) = (&self.files.tables[provider], &wanted.reference.name);
        let file = &table.file;
        let text = wanted::text(reader(&mut self.finder.judge, Some(table), name), name);
        let doubt = match wanted.is_text() {
            true => ". If it is linked, give the object too: two symbols can have one text",
            false => "",
        };
        self.files.notes.push(format!(
            "{file} defines {text}, so link or load that file, after those that need it{doubt}"
        ));
        None
    }

    /// The references of the given files, by what their names have in common with a text of them.
    fn references_by_key(&mut self) -> hashbrown::HashMap<String, Vec<(TableId, usize)>> {
        let mut references = hashbrown::HashMap::<String, Vec<_>>::new();
        for &id in &self.files.given {
            for (position, reference) in self.files.tables[id].references.iter().enumerate() {
                let name = qualified_name(self.finder.judge.demangler(None), &reference.name);
                references.entry_ref(key(&name)).or_default().push((id, position));
            }
        }
        references
    }

    /// Finds the reference that a name in a log stands for. A linker prints it demangled.
    fn identify(
        &mut self,
        asked: &Reference,
        needed_by: Option<&str>,
        namesakes: &[(TableId, usize)],
    ) -> Wanted {
        let as_asked = Wanted {
            reference: asked.clone(),
            user: None,
            needed_by: needed_by.into_iter().map(String::from).collect(),
        };
        let view = as_asked.is_text().then(|| wanted::view_of_text(&asked.name)).flatten();
        let mut matches = Vec::new();
        for &(id, position) in namesakes {
            let (table, demangler) = (&self.files.tables[id], self.finder.judge.demangler(None));
            let reference = &table.references[position];
            let is_it = match &view {
                // Both go through the same reader, so that what it leaves out plays no part.
                Some(view) => {
                    let text = wanted::text(demangler, reference.name.trim_start_matches("__imp_"));
                    wanted::view_of_text(&text)
                        .is_some_and(|other| view.diff(&other).cause.is_none())
                }
                None => [&*reference.name, platform::source_name(&reference.name, table)]
                    .contains(&asked.name.trim_start_matches("__declspec(dllimport) ")),
            };
            if is_it && asked.version.as_ref().is_none_or(|_| asked.version == reference.version) {
                let is_named =
                    needed_by.is_some_and(|name| file_name(&table.file) == file_name(name));
                let is_defined = self
                    .provider(reference, Some(id), &self.whole_tables(&Surroundings::default()))
                    .is_some();
                matches.push((
                    (is_defined, !is_named, table.stage == Stage::Member),
                    id,
                    reference,
                ));
            }
        }
        // One text stands for several symbols, such as the variants of a constructor.
        let Some(&(_, id, reference)) = matches.iter().min_by_key(|it| it.0) else {
            return as_asked;
        };
        let needed_by = Vec::from([self.files.tables[id].file.clone()]);
        Wanted { reference: reference.clone(), user: Some(id), needed_by }
    }

    /// What the file `needed_by` needs in `version`.
    fn with_version(&self, version: &str, needed_by: Option<&str>) -> Vec<Wanted> {
        let is_user =
            |&&id: &&TableId| needed_by.is_some_and(|name| self.files.tables[id].is_called(name));
        let Some(&user) = self.files.given.iter().find(is_user) else { return Vec::new() };
        let table = &self.files.tables[user];
        let references =
            table.references.iter().filter(|it| it.version.as_deref() == Some(version));
        let wanted = |it: &Reference| Wanted {
            reference: it.clone(),
            user: Some(user),
            needed_by: [table.file.clone()].into(),
        };
        references.map(wanted).collect()
    }
}

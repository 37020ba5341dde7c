//! The files that have been read, and the libraries that a loader would load with one.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;
use std::{format, io, vec};

use super::binaries::{self, Contents};
use super::table::{Format, Stage, Table, file_name};
use super::{lists, paths, platform};
use crate::inspect::options::Options;
use crate::inspect::problem::{Problem, Result};
use crate::inspect::scan::Scan;
use crate::inspect::{contents, directory, sniff, zip};

/// The position of a table among all that have been read.
pub(super) type TableId = usize;

#[derive(Default)]
pub(super) struct Files {
    pub options: Options,
    pub tables: Vec<Table>,
    /// The tables of the files that were asked about, and not only loaded with one.
    pub given: Vec<TableId>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub library_paths: Vec<PathBuf>,
    /// Directories of Python packages that a log shows.
    pub sites: Vec<PathBuf>,
    by_path: HashMap<PathBuf, Range<TableId>>,
    system_paths: OnceCell<Vec<PathBuf>>,
    site_paths: HashMap<PathBuf, Vec<PathBuf>>,
}

/// The libraries that are loaded with a file.
#[derive(Default)]
pub(super) struct Closure {
    pub libraries: Vec<TableId>,
    /// Each that is not found, and the table that asks for it.
    pub lost: Vec<(String, TableId)>,
    /// The names of those that are not at hand, be they lost, optional or the system's.
    pub unread: HashSet<String>,
}

impl Files {
    /// Reads the file at `path`, unless it has been read under any name.
    pub fn open(&mut self, path: &Path) -> io::Result<Range<TableId>> {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(tables) = self.by_path.get(&real) {
            return Ok(tables.clone());
        }
        let contents = contents::Contents::open(path, self.options.max_decompressed)?;
        let tables = self.read(&path.to_string_lossy(), contents.bytes(), Some(path));
        contents.verify()?;
        self.by_path.insert(real, tables.clone());
        Ok(tables)
    }

    /// Reads the binaries under `directory`.
    pub fn open_all(&mut self, directory: &Path) -> io::Result<Vec<TableId>> {
        let mut tables = Vec::new();
        for (path, _) in directory::files(directory, &mut self.problems)? {
            let is_binary =
                contents::Contents::open_regular(&path).map(|it| sniff::is_binary(it.bytes()));
            match is_binary.and_then(|it| if it { self.open(&path) } else { Ok(0..0) }) {
                Ok(read) => tables.extend(read),
                Err(error) => self.problems.push(directory::unreadable(&path, &error)),
            }
        }
        Ok(tables)
    }

    /// Reads a binary that another file or a log names. What is no binary there is passed over,
    /// as a loader passes over a linker script.
    pub fn open_named(&mut self, path: &Path) -> Range<TableId> {
        let mut start = [0; 16];
        let read = |start: &mut [u8]| io::Read::read_exact(&mut std::fs::File::open(path)?, start);
        let is_binary = path.is_file()
            && read(&mut start).is_ok()
            && (start.contains(&0) || start.starts_with(b"!<"));
        is_binary.then(|| self.open(path).ok()).flatten().unwrap_or_default()
    }

    pub fn read(&mut self, name: &str, bytes: &[u8], path: Option<&Path>) -> Range<TableId> {
        self.scan(name, bytes, path, |scan, contents| {
            if bytes.starts_with(b"#!") {
                contents.notes.push(format!("{name} is a script, which has no symbols"));
            } else if !binaries::read(scan, bytes, path.and_then(Path::parent), contents)? {
                contents
                    .tables
                    .push(lists::read(name, bytes, |text| crate::names::view(text).is_some())?);
            }
            Ok(())
        })
    }

    /// Reads the GPU images in the linked files that were given.
    pub fn read_device_code(&mut self) {
        for id in self.given.clone() {
            let table = &self.tables[id];
            if let (Stage::Linked, true, Some(path)) =
                (table.stage, table.has_device_code, table.path.clone())
                && let Ok(contents) = contents::Contents::open_regular(&path)
            {
                let (name, bytes) = (table.file.clone(), contents.bytes());
                let read = |scan: &mut Scan, into: &mut _| {
                    binaries::read_device_code(scan, bytes, Stage::Stub, into)
                };
                let tables = self.scan(&name, bytes, None, read);
                self.given.extend(tables);
            }
        }
    }

    fn scan(
        &mut self,
        name: &str,
        bytes: &[u8],
        path: Option<&Path>,
        read: impl FnOnce(&mut Scan, &mut Contents) -> Result<()>,
    ) -> Range<TableId> {
        let (mut contents, start) = (Contents::default(), self.tables.len());
        let options = Options { symbols: true, ..self.options };
        let mut interned = Default::default();
        Scan::new(options, name, bytes, &mut interned, &mut self.problems, &mut |_, _| {})
            .attempt(|scan| read(scan, &mut contents));
        // The members of a zip file have no place on disk to look around in.
        let path = path.filter(|_| !zip::is_zip(bytes));
        contents.tables.iter_mut().for_each(|table| table.path = path.map(Path::to_path_buf));
        self.tables.append(&mut contents.tables);
        self.notes.append(&mut contents.notes);
        start..self.tables.len()
    }

    /// What a loader would load with `root`, breadth first. A file that was given goes before any
    /// of its name in a directory.
    pub fn closure(&mut self, root: TableId) -> Closure {
        let (mut closure, mut names, mut loaded) =
            (Closure::default(), HashSet::new(), HashSet::from([root]));
        let mut chains = VecDeque::from([vec![root]]);
        while let Some(chain) = chains.pop_front() {
            let last = chain[chain.len() - 1];
            for index in 0..self.tables[last].needed.len() {
                let (needed, format) = (&self.tables[last].needed[index], self.tables[last].format);
                let (name, is_optional) = (needed.name.clone(), needed.is_optional);
                if !names.insert(name.clone()) {
                    continue;
                }
                let is_systems = platform::is_system_library(format, &name);
                let known = closure
                    .libraries
                    .iter()
                    .copied()
                    .chain([root])
                    .find(|&id| self.tables[id].own_name.as_ref() == Some(&name));
                match known
                    .or_else(|| self.find(&name, &chain))
                    .or_else(|| self.find_in_python(&name, root).filter(|_| !is_systems))
                {
                    Some(id) if loaded.insert(id) => {
                        closure.libraries.push(id);
                        chains.push_back([&chain[..], &[id]].concat());
                    }
                    Some(_) => {}
                    None => {
                        if !is_optional && !is_systems {
                            closure.lost.push((name.clone(), last));
                        }
                        closure.unread.insert(name);
                    }
                }
            }
        }
        closure
    }

    /// Those of the system's libraries `names` that are there for `user`, and what they load.
    pub fn system_libraries(&mut self, names: &[&str], user: TableId) -> Vec<TableId> {
        let found: Vec<_> = names.iter().filter_map(|name| self.find(name, &[user])).collect();
        found.iter().flat_map(|&id| self.closure(id).libraries).chain(found.clone()).collect()
    }

    /// The C library of this machine, whatever it is for.
    pub fn c_library(&mut self) -> Vec<TableId> {
        self.of_this_machine(&["libc.so.6", "libm.so.6"])
    }

    pub fn of_this_machine(&mut self, names: &[&str]) -> Vec<TableId> {
        let directories = self.system_paths.get_or_init(paths::of_system).clone();
        let places = |name| directories.iter().map(move |directory| directory.join(name));
        let found = names.iter().filter_map(|name| places(name).find(|path| path.is_file()));
        found.flat_map(|path| self.open_named(&path)).collect()
    }

    /// Where the library `name` is, if it was given or is in a directory that was.
    pub fn given_place_of(&self, name: &str) -> Option<PathBuf> {
        let given = self.given.iter().filter_map(|&id| self.tables[id].path.clone());
        let listed = self.library_paths.iter().map(|directory| directory.join(file_name(name)));
        given.chain(listed).find(|path| path.ends_with(file_name(name)) && path.is_file())
    }

    fn find(&mut self, name: &str, chain: &[TableId]) -> Option<TableId> {
        let user = chain[chain.len() - 1];
        let is_it = |&id: &TableId| self.tables[id].is_called(name) && self.is_loadable(id, user);
        if let Some(given) = self.given.iter().copied().find(is_it) {
            return Some(given);
        }
        let chain: Vec<_> = chain.iter().map(|&id| &self.tables[id]).collect();
        let variable = match self.tables[user].format {
            Format::MachO => "DYLD_LIBRARY_PATH",
            Format::Windows if cfg!(windows) => "PATH",
            _ => "LD_LIBRARY_PATH",
        };
        let given = [self.library_paths.clone(), paths::from_environment(variable)].concat();
        let places =
            paths::places(name, &chain, &given, self.system_paths.get_or_init(paths::of_system));
        places.iter().find_map(|path| self.open_named(path).find(|&id| self.is_loadable(id, user)))
    }

    fn is_loadable(&self, library: TableId, user: TableId) -> bool {
        let (library, user) = (&self.tables[library], &self.tables[user]);
        library.stage == Stage::Linked && library.format == user.format && library.fits(user)
    }

    /// The directories of the Python packages that may be loaded with `table`.
    pub fn python_sites(&self, table: &Table) -> Vec<PathBuf> {
        let mut sites = Vec::from_iter(table.path.as_deref().and_then(paths::python_site_of));
        if table.is_python_module() || !self.sites.is_empty() {
            sites.extend(self.sites.iter().cloned().chain(paths::python_sites()));
        }
        sites
    }

    /// A Python module is loaded after the packages that it uses, and so finds their libraries
    /// loaded already.
    fn find_in_python(&mut self, name: &str, root: TableId) -> Option<TableId> {
        for site in self.python_sites(&self.tables[root]) {
            let directories =
                self.site_paths.entry(site).or_insert_with_key(|it| paths::in_python_site(it));
            let places: Vec<_> =
                directories.iter().map(|directory| directory.join(file_name(name))).collect();
            let found = places
                .iter()
                .find_map(|path| self.open_named(path).find(|&id| self.is_loadable(id, root)));
            if let Some(id) = found {
                let directory = self.tables[id].path.as_deref().and_then(Path::parent)?;
                self.notes.push(format!(
                    "assuming that Python has loaded the libraries in {}",
                    directory.display()
                ));
                return found;
            }
        }
        None
    }
}

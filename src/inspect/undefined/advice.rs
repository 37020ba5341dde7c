//! The words of a finding: what there is in the place of a symbol, and what to do.

use std::format;
use std::path::Path;
use std::string::{String, ToString};
use std::vec::Vec;

use super::candidates::Candidate;
use super::missing::Missing;
use super::table::{Format, Stage, Table, Visibility, file_name, reader};
use super::wanted::{self, Wanted};
use crate::Demangler;
use crate::inspect::compilers::Judge;
use crate::view::{Cause, Difference, Entity, Kind, Linkage, Word};

/// A wanted symbol with all that is known of it.
pub(super) struct Case<'a> {
    pub wanted: &'a Wanted,
    pub view: Option<&'a Entity>,
    pub user: Option<&'a Table>,
    /// The library that the reference names, if it was found.
    pub library: Option<&'a Table>,
    /// The libraries that were not found.
    pub lost: &'a [String],
    /// Whether none was given to look in.
    pub lacks_libraries: bool,
    /// What is no candidate, and yet shows why there is none.
    pub clue: Option<Candidate<'a>>,
}

/// `libfoo.so` for a path or a member of a wheel, and `libfoo.a(x.o)` for a member of an archive.
fn short(file: &str) -> &str {
    let packed = [".whl(", ".zip("].iter().find_map(|it| file.split_once(it)?.1.strip_suffix(')'));
    let file = packed.unwrap_or(file);
    let path = file.split('(').next().unwrap_or(file);
    &file[path.len() - file_name(path).len()..]
}

impl Case<'_> {
    pub fn finding(&self, judge: &mut Judge, candidate: Option<Candidate>) -> Missing {
        let Wanted { reference, needed_by, .. } = self.wanted;
        let text = wanted::text(reader(judge, self.user, &reference.name), &reference.name);
        let is_mangled = |view: &&Entity| view.linkage != Linkage::C && view.kind != Kind::Unknown;
        let mut shown =
            self.view.filter(is_mangled).map_or_else(|| text.clone(), |view| format!("{view:#}"));
        shown.extend(reference.version.iter().map(|version| format!(", version {version}")));
        let summary = match &needed_by[..] {
            [] => format!("undefined: {shown}"),
            [file] => format!("{} needs {shown}", short(file)),
            [file, other] => format!("{} and {} need {shown}", short(file), short(other)),
            [file, others @ ..] => {
                format!("{} and {} other files need {shown}", short(file), others.len())
            }
        };
        let (cause, detail, fix) = match &candidate {
            Some(candidate) => {
                let demangler = reader(judge, Some(candidate.table), candidate.name());
                self.with_candidate(demangler, candidate)
            }
            None => self.without_candidate(),
        };
        Missing {
            symbol: Some(reference.name.clone()),
            text,
            needed_by: needed_by.first().cloned(),
            candidate: candidate.as_ref().map(|candidate| candidate.name().into()),
            file: candidate.as_ref().map(|candidate| candidate.table.file.clone()),
            cause,
            differences: candidate.map(|candidate| candidate.diff.differences).unwrap_or_default(),
            summary,
            detail,
            fix,
        }
    }

    fn user_name(&self) -> &str {
        self.wanted.needed_by.first().map_or("the code that needs it", |file| short(file))
    }

    fn without_candidate(&self) -> (Cause, String, String) {
        let user = self.user_name();
        if let Some((library, version)) = self.library.zip(self.wanted.reference.version.as_deref())
            && !library.versions.contains(version)
        {
            return (
                Cause::SymbolVersion,
                lacks_version(&library.file, version),
                newer(&library.file, user),
            );
        }
        if let Some(Candidate { table, view, .. }) = &self.clue {
            let library = short(&table.file);
            let (detail, fix) = match view.kind {
                Kind::Vtable => (
                    format!("{library} has the class's vtable, and no typeinfo."),
                    format!("Build {library} without -fno-rtti, or {user} with it."),
                ),
                _ => (
                    format!("{library} has {}, which differs only in a version number.", view.name),
                    format!(
                        "Rebuild {user} with the headers of this {library}, or use the version of {library} that it was built against."
                    ),
                ),
            };
            return (Cause::Absent, detail, fix);
        }
        if !self.lost.is_empty() {
            let detail =
                format!("It may be in {}, which could not be found.", self.lost.join(" or "));
            return (
                Cause::Absent,
                detail,
                "Give that library too, or the directory that it is in.".into(),
            );
        }
        if self.lacks_libraries {
            return (
                Cause::Absent,
                "No library was given to look for it in.".into(),
                "Ask again with the libraries and objects that should define it, as files or as -L DIR -lNAME.".into(),
            );
        }
        let is_template =
            |view: &Entity| view.scope.iter().chain([&view.name]).any(|it| it.arguments.is_some());
        let fix = match (self.view, self.library) {
            (_, Some(library)) => format!(
                "Use the version of {} that {user} was built against.",
                short(&library.file)
            ),
            _ if self.user.is_some_and(|user| user.format == Format::Device) => {
                format!(
                    "Add the object that defines it, compiled as relocatable device code, to the device link of {user}."
                )
            }
            (Some(view), _) if matches!(view.kind, Kind::Vtable | Kind::Typeinfo) => format!(
                "Define the first virtual function of the class that is not inline, and link {user} with it.{}",
                if view.kind == Kind::Typeinfo { " Compile it without -fno-rtti." } else { "" }
            ),
            (Some(view), _) if is_template(view) => {
                format!(
                    "Let {user} see the template's definition, or instantiate it where it is defined."
                )
            }
            _ => format!(
                "Link {user} with the object or library that defines it, in the version whose headers it was compiled with."
            ),
        };
        (Cause::Absent, "No file defines it, or anything like it.".into(), fix)
    }

    /// Whether a plain name may be a C++ variable's, which Itanium does not mangle outside a scope.
    fn may_be_global(&self, linkage: &Difference) -> bool {
        linkage.right == "C"
            && self.view.is_some_and(|it| it.kind == Kind::Variable && !it.scope.is_empty())
    }

    fn with_candidate(
        &self,
        demangler: &mut Demangler,
        candidate: &Candidate,
    ) -> (Cause, String, String) {
        let (user, library) = (self.user_name(), short(&candidate.table.file));
        let is_local = candidate.definition.visibility == Visibility::Local;
        // A global variable's name is plain unless it is internal, so it shows no language linkage.
        let is_global = candidate.view.kind == Kind::Variable && candidate.view.scope.is_empty();
        let is_only_hidden = |cause| {
            cause == Cause::NotExported
                || cause == Cause::ExternC
                    && is_global
                    && self.view.is_some_and(|it| it.linkage == Linkage::C)
        };
        let Some(cause) = candidate.diff.cause.filter(|&cause| !is_local || !is_only_hidden(cause))
        else {
            return self.same_name(candidate);
        };
        let differences = &candidate.diff.differences;
        let main = differences.iter().find(|it| it.cause == cause).unwrap_or(&differences[0]);
        let has = match cause {
            Cause::ExternC if self.may_be_global(main) => {
                format!("it in the global namespace or with C linkage, as {}", candidate.name())
            }
            Cause::ExternC => format!(
                "it with {} linkage, as {}",
                main.right,
                wanted::text(demangler, candidate.name())
            ),
            Cause::GpuRole => wanted::text(demangler, candidate.name()),
            Cause::Scope | Cause::InlineNamespace if main.place == "scope" => {
                format!("{:#}", candidate.view)
            }
            _ if matches!(&*main.place, "spelling" | "ABI" | "decoration") => {
                format!("it as {}", candidate.name())
            }
            Cause::TemplateArgument if differences.len() > 1 => format!("{:#}", candidate.view),
            _ => {
                let mut phrases: Vec<_> = differences.iter().take(4).map(phrase).collect();
                phrases.extend((differences.len() > 4).then(|| "more".into()));
                format!("it with {}", phrases.join(" and "))
            }
        };
        let hidden = if is_local { ", and does not export it" } else { "" };
        (
            cause,
            format!("{library} has {has}{hidden}."),
            self.fix(cause, main, candidate, [user, library]),
        )
    }

    /// The candidate means the same, and cannot be linked to.
    fn same_name(&self, candidate: &Candidate) -> (Cause, String, String) {
        let Candidate { table, definition, view, .. } = candidate;
        let (user, library) = (self.user_name(), short(&table.file));
        if self.user.is_some_and(|user| !user.fits(table)) {
            let (has, mark) = if table.format == Format::Device {
                ("device", "__host__")
            } else {
                ("host", "__device__")
            };
            let fix = format!("Mark its definition in {library} {mark} too.");
            return (Cause::GpuRole, format!("{library} has it only in {has} code."), fix);
        }
        if definition.visibility == Visibility::Local {
            let fix = match table.format {
                _ if view.linkage == Linkage::Internal
                    || matches!(table.stage, Stage::Object | Stage::Member) =>
                {
                    let or_extern = match view.function {
                        Some(_) => "",
                        None => ", and add `extern` if it is const",
                    };
                    format!("Remove any `static` from its definition in {library}{or_extern}.")
                }
                Format::Windows => format!("Export it from {library} with __declspec(dllexport)."),
                _ if table.is_executable => format!("Link {library} with -rdynamic."),
                _ => format!(
                    "Export it from {library}: give it default visibility, and list it in any version script."
                ),
            };
            return (
                Cause::NotExported,
                format!("{library} has it, but as a local or hidden symbol."),
                fix,
            );
        }
        let versions = table.exports_of(candidate.name()).filter_map(|it| it.version.as_deref());
        let mut versions: Vec<_> = versions.collect();
        versions.sort_unstable();
        match (&self.wanted.reference.version, versions.join(" and ")) {
            (None, versions) => (
                Cause::SymbolVersion,
                format!(
                    "{library} has it only in the old version {versions}, for programs that are linked already."
                ),
                format!(
                    "Change {user} to use what replaces it, or link it with an older {library}."
                ),
            ),
            (Some(version), versions) if versions.is_empty() => (
                Cause::SymbolVersion,
                lacks_version(&table.file, version),
                newer(&table.file, user),
            ),
            (Some(_), versions) => (
                Cause::SymbolVersion,
                format!("{library} has it in version {versions}."),
                newer(&table.file, user),
            ),
        }
    }

    fn fix(
        &self,
        cause: Cause,
        main: &Difference,
        candidate: &Candidate,
        [user, library]: [&str; 2],
    ) -> String {
        let (left, right) = (&*main.left, &*main.right);
        let rebuild = format!("Rebuild {user} with the headers of this {library}");
        let or_use = format!("or use the version of {library} that it was built against");
        match cause {
            Cause::StringAbi => {
                let value = u8::from(right.contains("cxx11"));
                format!("Build {user} with -D_GLIBCXX_USE_CXX11_ABI={value}, as {library} was.")
            }
            Cause::Stdlib => {
                format!("Build {user} with {}, as {library} was.", standard_library(candidate))
            }
            Cause::Polyfill => format!("{rebuild} and the same -std= as that, {or_use}."),
            Cause::InlineNamespace if [left, right].iter().any(|it| it.contains("__debug::")) => {
                let how = if right.contains("__debug::") { "with" } else { "without" };
                format!("Build {user} {how} -D_GLIBCXX_DEBUG, as {library} was.")
            }
            Cause::InlineNamespace => format!(
                "Build {user} with the headers that have {right}, as {library} was, {or_use}."
            ),
            Cause::CompilerMangling
                if candidate.diff.differences.iter().any(|it| it.place == "ABI") =>
            {
                format!(
                    "Build {user} for the ABI of {library}: MSVC and MinGW cannot link each other's C++."
                )
            }
            Cause::CompilerMangling => format!(
                "Build {user} with the compiler that built {library}. -fclang-abi-compat=17 makes a newer clang spell templates as older ones do."
            ),
            Cause::ExternC if self.may_be_global(main) => {
                format!("Declare it in the global namespace, or extern \"C\", in {user}.")
            }
            Cause::ExternC if right == "C" => format!("Declare it extern \"C\" in {user}."),
            Cause::ExternC => format!(
                "Define it extern \"C\" in {library}, or drop that from its declaration in {user}."
            ),
            Cause::TemplateArgument => {
                format!(
                    "Instantiate it for {left} in {library}, or let {user} see the template's definition."
                )
            }
            Cause::Scope
                if candidate.view.scope.iter().any(|name| name.word == Word::Anonymous) =>
            {
                format!("Move it out of the anonymous namespace in {library}.")
            }
            Cause::Scope => format!(
                "Declare it in {} in {user}, or define it in {} in {library}.",
                scope(right),
                scope(left)
            ),
            Cause::ClassVsStruct => {
                format!("Declare it as {right} everywhere in {user}, as in {library}.")
            }
            Cause::CallingConvention => format!(
                "Declare it {} in {user}, as in {library}.",
                right.split(' ').next().unwrap_or(right)
            ),
            Cause::GpuRole if main.place == "TU id" => {
                format!(
                    "Compile the host and device sides of {user} and {library} with one -cuid, or give it external linkage."
                )
            }
            Cause::GpuRole => format!(
                "Declare it __global__ in both {user} and {library}, and compile both with one GPU compiler and language."
            ),
            Cause::NotExported => format!(
                "Declare it without __declspec(dllimport) in {user}, or link that with the import library of a DLL in the place of {library}."
            ),
            Cause::ParameterType
                if [left, right].iter().any(|it| it.starts_with("wchar_t")) && self.is_msvc() =>
            {
                format!("Build {user} with the same /Zc:wchar_t as {library}.")
            }
            _ => format!("{rebuild}, {or_use}."),
        }
    }

    fn is_msvc(&self) -> bool {
        self.wanted.reference.name.contains('?')
    }
}

/// What the candidate has at the place of one difference.
fn phrase(Difference { place, left, right, .. }: &Difference) -> String {
    match (&**place, &**right) {
        ("access" | "calling convention", _) => format!("{right} in the place of {left}"),
        ("parameters", _) => format!("the parameters {right}"),
        ("qualifiers" | "name", "") => format!("the {left} left out"),
        ("qualifiers", _) => format!("the qualifier {right}"),
        ("name", _) => right.to_string(),
        (_, "") => format!("no {place}"),
        _ if place.contains(|c: char| c.is_ascii_digit()) => format!("{right} as {place}"),
        _ => format!("{right} as its {place}"),
    }
}

fn scope(name: &str) -> &str {
    if name.is_empty() { "the global namespace" } else { name }
}

fn standard_library(candidate: &Candidate) -> &'static str {
    let mut found = candidate.diff.differences.iter().filter(|it| it.cause == Cause::Stdlib);
    match found.next().and_then(|it| it.right.split("::").nth(1)) {
        Some("__ndk1") => "the NDK's libc++",
        Some("__Cr") => "Chromium's libc++",
        Some("__1" | "__2") => "libc++ (-stdlib=libc++)",
        _ => "libstdc++ (-stdlib=libstdc++)",
    }
}

fn lacks_version(library: &str, version: &str) -> String {
    format!("{library} has no version {version}.")
}

fn newer(library: &str, user: &str) -> String {
    format!(
        "Load the {0} that {user} was linked with or a newer one, or rebuild {user} against this {0}.",
        short(library)
    )
}

/// `missing`, once `library` has turned out to define it.
pub(super) fn not_linked(missing: Missing, library: &str) -> Missing {
    let user = missing.needed_by.as_deref().map_or("the code that needs it", short);
    let whole = short(library).split('(').next().unwrap_or(library);
    let fix = format!("Link {user} with {whole}, and name that after the objects that need it.");
    Missing { detail: format!("{library} defines it, but is not linked in."), fix, ..missing }
}

/// `missing`, once `library` of the C or C++ runtime has turned out to define it.
pub(super) fn runtime_not_linked(missing: Missing, library: &str) -> Missing {
    let user = missing.needed_by.as_deref().map_or("the code that needs it", short);
    let name = file_name(library).trim_start_matches("lib").split('.').next().unwrap_or(library);
    let (what, how) = match name {
        "stdc++" => (
            "the C++ runtime",
            "g++ or clang++ in the place of gcc or clang, or add -lstdc++".into(),
        ),
        _ => (file_name(library), format!("-l{name}")),
    };
    Missing {
        detail: format!("It is in {what}, which is not linked in."),
        fix: format!("Link {user} with {how} after the objects."),
        ..missing
    }
}

/// A finding about a whole library.
fn of_library(library: &str, user: Option<&str>, what: &str) -> Missing {
    Missing {
        symbol: None,
        text: library.into(),
        needed_by: user.map(String::from),
        candidate: None,
        file: None,
        cause: Cause::Absent,
        differences: Vec::new(),
        summary: user.map_or_else(
            || format!("not found: {what}"),
            |it| format!("{} needs {what}", short(it)),
        ),
        detail: String::new(),
        fix: String::new(),
    }
}

pub(super) fn lost_library(library: &str, user: Option<&str>) -> Missing {
    Missing {
        detail: "It is in no directory that the loader searches, so the symbols that may be in it were not checked.".into(),
        fix: format!("Install {}, or add its directory to the loader's path or to the run path.", file_name(library)),
        ..of_library(library, user, &format!("the library {library}"))
    }
}

/// `missing`, a library that the loader did not find and that is at `path`.
pub(super) fn off_the_path(missing: Missing, path: &Path) -> Missing {
    let directory = path.parent().filter(|it| *it != "").unwrap_or(".".as_ref()).display();
    Missing {
        detail: format!("It is in {directory}, where the loader did not look."),
        fix: format!("Add {directory} to the loader's path or to the run path."),
        ..missing
    }
}

/// `name` is as the linker was given it: `-lfoo` or `foo.lib`.
pub(super) fn lost_input(name: &str) -> Missing {
    let option = if name.starts_with("-l") { "-L" } else { "/LIBPATH:" };
    Missing {
        summary: format!("the link needs the library {name}"),
        detail: "It is in no directory that the linker searches.".into(),
        fix: format!(
            "Install its development files, or give the linker its directory with {option}DIR."
        ),
        ..of_library(name, None, name)
    }
}

pub(super) fn lost_version(library: &str, version: &str, user: Option<&str>) -> Missing {
    Missing {
        cause: Cause::SymbolVersion,
        file: Some(library.into()),
        detail: lacks_version(library, version),
        fix: newer(library, user.map_or("the program", short)),
        ..of_library(library, user, &format!("version {version} of {}", short(library)))
    }
}

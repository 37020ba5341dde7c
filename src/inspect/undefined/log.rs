//! The errors of linkers, loaders and Python, as users paste them.

use std::string::String;
use std::vec::Vec;

use super::table::{Reference, file_name, split_version};

/// Something that a log says is missing.
pub(super) struct Complaint {
    pub subject: Subject,
    pub needed_by: Option<String>,
}

pub(super) enum Subject {
    /// Its name may be demangled.
    Symbol(Reference),
    Library(String),
    /// A library that a linker was told to take: `-lfoo` or `foo.lib`.
    Input(String),
    Version {
        library: String,
        version: String,
    },
}

#[derive(Default)]
pub(super) struct Log {
    pub complaints: Vec<Complaint>,
    /// Libraries that a symbol was looked for in.
    pub libraries: Vec<String>,
    /// The directories of installed Python packages that a traceback shows.
    pub sites: Vec<String>,
    /// The object that GNU ld last said it is in.
    object: Option<String>,
}

impl Log {
    pub fn read(&mut self, text: &str) {
        // A web page or a chat keeps spaces as ones that do not break.
        let text = without_colours(text).replace(['‘', '’'], "'").replace('\u{a0}', " ");
        for line in text.split(['\n', '\r']).map(|line| line.trim().trim_start_matches('\u{feff}'))
        {
            self.note_site(line);
            _ = (self.loader(line))
                .or_else(|| self.lost_input(line))
                .or_else(|| self.windows(line))
                .or_else(|| self.apple(line))
                .or_else(|| self.gnu(line))
                .or_else(|| self.undefined_symbol(line))
                .or_else(|| self.referenced_by(line));
        }
        self.object = None;
    }

    fn symbol(
        &mut self,
        symbol: &str,
        version: Option<&str>,
        needed_by: Option<&str>,
    ) -> Option<()> {
        let (name, own_version, _) =
            split_version(Some(symbol.trim()).filter(|it| !it.is_empty())?);
        let version = version.or(own_version).map(String::from);
        self.add(
            Subject::Symbol(Reference { name: name.into(), version, library: None }),
            needed_by,
        )
    }

    fn add(&mut self, subject: Subject, needed_by: Option<&str>) -> Option<()> {
        self.complaints.push(Complaint { subject, needed_by: needed_by.map(String::from) });
        Some(())
    }

    /// What the loaders of glibc, musl, Android and HIP say, but for `undefined symbol:`.
    fn loader(&mut self, line: &str) -> Option<()> {
        if let Some((before, _)) = line.split_once(": cannot open shared object file") {
            let program = before.split_once(": error while loading").map(|(program, _)| program);
            return self.add(Subject::Library(last_field(before).into()), program);
        }
        if let Some((before, rest)) = line.split_once(": version `")
            && let Some((version, rest)) = rest.split_once("' not found (required by ")
        {
            let (library, version) = (String::from(last_field(before)), version.into());
            self.libraries.push(library.clone());
            return self.add(Subject::Version { library, version }, rest.split(')').next());
        }
        if let Some((before, rest)) = line.split_once(": symbol ")
            && let Some((wanted, _)) = rest.split_once(" not defined in file ")
            && let Some((symbol, version)) = wanted.split_once(" version ")
        {
            return self.symbol(
                symbol.trim_end_matches(','),
                Some(version),
                Some(last_field(before)),
            );
        }
        if let Some(wanted) = between(line, "Error relocating ", ": symbol not found") {
            let (file, symbol) = wanted.rsplit_once(": ")?;
            return self.symbol(symbol, None, Some(file));
        }
        if let Some(symbol) = between(line, "cannot locate symbol \"", "\"") {
            return self.symbol(symbol, None, between(line, "referenced by \"", "\""));
        }
        self.symbol(first_word(line.split_once("Cannot find Symbol with name: ")?.1), None, None)
    }

    /// GNU ld and gold, LLD, ld64 before and since Xcode 15, mold, link.exe and lld-link.
    fn lost_input(&mut self, line: &str) -> Option<()> {
        const LEADS: [&str; 4] = [
            "cannot find -l",
            "unable to find library -l",
            "library not found for -l",
            "library not found: ",
        ];
        let after = |lead| Some(first_word(line.split_once(lead)?.1).trim_end_matches(':'));
        let name = LEADS.into_iter().find_map(after).or(between(line, "library '", "' not found"));
        let is_windows =
            ["LNK1104", "LNK1181", "could not open '"].iter().any(|it| line.contains(it));
        let file = between(line, "'", "'").filter(|file| is_windows && file.ends_with(".lib"));
        let input = name.map(|name| ["-l", name].concat()).or(file.map(String::from))?;
        self.add(Subject::Input(input), None)
    }

    /// link.exe gives the symbol in parentheses after its text, in any language.
    fn windows(&mut self, line: &str) -> Option<()> {
        if let Some(symbol) = between(line, "procedure entry point ", " could not be located") {
            return self.symbol(symbol, None, None);
        }
        let (before, rest) = line.split_once("LNK2019:").or_else(|| line.split_once("LNK2001:"))?;
        let rest = rest.split_once("external symbol ").map_or(rest, |(_, rest)| rest);
        let symbol = match rest.split_once('"') {
            Some((words, quoted)) if !words.contains(" referenced in ") => {
                match quoted.split_once("\" (") {
                    Some((_, symbol)) => symbol.split(')').next()?,
                    None => quoted.split('"').next()?,
                }
            }
            _ => first_word(rest),
        };
        // Visual Studio puts the number of a project in front: `1>`.
        let object = before.split_once(" : ").and_then(|(object, _)| object.rsplit('>').next());
        self.symbol(symbol, None, object.filter(|&object| object != "LINK"))
    }

    /// ld64 and dyld.
    fn apple(&mut self, line: &str) -> Option<()> {
        if let Some(symbol) = line.strip_suffix(", referenced from:") {
            return self.symbol(symbol.trim_matches('"'), None, None);
        }
        let file = between(line, "dlopen(", ", ");
        if let Some((_, library)) = line.split_once("Library not loaded: ") {
            return self.add(Subject::Library(library.trim_matches('\'').into()), file);
        }
        if let Some((_, library)) = line.split_once("Expected in:") {
            self.libraries.push(without_uuid(library).into());
            return Some(());
        }
        let (_, rest) = (line.split_once("Symbol not found: "))
            .or_else(|| line.split_once("symbol not found in flat namespace "))?;
        self.symbol(first_word(rest).trim_matches(['\'', '(', ')']), None, file)
    }

    /// GNU ld, gold and nvlink.
    fn gnu(&mut self, line: &str) -> Option<()> {
        if let Some((before, _)) =
            line.split_once(": in function `").or_else(|| line.split_once(": In function `"))
        {
            self.object = Some(last_field(before).into());
            return Some(());
        }
        if let Some((_, rest)) = line.split_once("Undefined reference to '") {
            return self.symbol(rest.split('\'').next()?, None, between(rest, "' in '", "'"));
        }
        if let Some(symbol) = between(line, "hidden symbol `", "' isn't defined") {
            return self.symbol(symbol, None, None);
        }
        let (before, rest) = line.split_once("undefined reference to ")?;
        let (symbol, _) = rest.split_once(['`', '\''])?.1.rsplit_once('\'')?;
        let (symbol, version) =
            symbol.split_once("', version '").map_or((symbol, None), |it| (it.0, Some(it.1)));
        let place = last_field(before.trim_end().trim_end_matches(" error:").trim_end_matches(':'));
        let file = place.split(':').next().filter(|file| is_binary(file)).map(String::from);
        let source = place.split(':').next().filter(|file| is_source(file));
        let object = self.object.as_deref();
        let object =
            source.filter(|_| object.is_some_and(is_temporary)).or(object).map(String::from);
        self.symbol(symbol, version, file.or(object).as_deref())
    }

    /// LLD, mold, glibc's loader and `ldd -r`.
    fn undefined_symbol(&mut self, line: &str) -> Option<()> {
        const LEADS: [&str; 6] = [
            "undefined symbol: ",
            "undefined hidden symbol: ",
            "undefined protected symbol: ",
            "undefined internal symbol: ",
            "undefined reference: ",
            "undefined reference due to --no-allow-shlib-undefined: ",
        ];
        let (before, rest) = LEADS.iter().find_map(|lead| line.split_once(lead))?;
        let before = before.trim_end().trim_end_matches(':');
        if before.ends_with("error")
            || before.ends_with("warning")
            || before.ends_with("-undefined")
        {
            // mold once put the object before the symbol.
            return match rest.split_once(": ").filter(|(file, _)| is_binary(file)) {
                Some((file, symbol)) => self.symbol(symbol, None, Some(file)),
                None => self.symbol(rest, None, None),
            };
        }
        // A loader's name is mangled, and a program may have quoted the message or gone on after it.
        let is_part = |c: char| c.is_alphanumeric() || "_$@.".contains(c);
        let word =
            |text| str::split(text, |c| !is_part(c)).next().unwrap_or("").trim_end_matches('.');
        let is_demangled = rest[word(rest).len()..].starts_with(['(', ':', '<']);
        let version = rest.split_once(", version ").map(|(_, version)| word(version));
        let listed = rest.strip_suffix(')').and_then(|rest| Some(rest.rsplit_once('(')?.1));
        let file =
            if before.is_empty() { listed } else { last_field(before).rsplit(['\'', '"']).next() };
        self.symbol(
            if is_demangled { rest } else { word(rest) },
            version,
            file.filter(|_| !is_demangled || !before.is_empty()),
        )
    }

    /// The lines that say which file the last symbol is needed by.
    fn referenced_by(&mut self, line: &str) -> Option<()> {
        let last = self.complaints.last_mut().filter(|last| last.needed_by.is_none())?;
        let file = if let Some(rest) = line.strip_prefix(">>>") {
            let rest = rest.trim_start().trim_start_matches("referenced by ");
            let file = rest.split(":(").next()?.split(" (disallowed").next()?;
            match rest.rsplit_once(" in archive ") {
                Some((_, archive)) => archive,
                None => Some(file).filter(|file| is_binary(file))?,
            }
        } else if let Some(file) = line.strip_prefix("Referenced from:") {
            without_uuid(file)
        } else {
            line.rsplit_once(" in ").map(|(_, file)| file).filter(|file| is_binary(file))?
        };
        last.needed_by = Some(file.into());
        Some(())
    }

    fn note_site(&mut self, line: &str) {
        const END: &str = "-packages/";
        if let Some(at) = line.find(END)
            && let Some(site) = line[..at + END.len() - 1].rsplit(['"', '\'', ' ', '(']).next()
            && !self.sites.iter().any(|known| known == site)
            && self.sites.len() < 16
        {
            self.sites.push(site.into());
        }
    }
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

/// `c` of `a: b: c`.
fn last_field(text: &str) -> &str {
    text.rsplit(": ").next().unwrap_or(text).trim()
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or("")
}

fn without_uuid(path: &str) -> &str {
    path.rsplit("> ").next().unwrap_or(path).trim().trim_matches('\'')
}

/// Whether `file` is named like an object, a member of an archive or a library.
fn is_binary(file: &str) -> bool {
    let name = file.trim_end_matches(')');
    [".o", ".obj", ".a", ".so", ".dylib"].iter().any(|end| name.ends_with(end))
        || name.contains(".so.")
}

fn is_source(file: &str) -> bool {
    [".c", ".cc", ".cpp", ".cxx"].iter().any(|end| file.ends_with(end))
}

/// Whether GCC named the object, for a command that compiles and links, and has removed it since.
fn is_temporary(object: &str) -> bool {
    let random = file_name(object).strip_prefix("cc").and_then(|name| name.strip_suffix(".o"));
    random.is_some_and(|it| it.len() == 6) && ["tmp", "Temp"].iter().any(|it| object.contains(it))
}

/// `text` without the escape sequences that colour it on a terminal.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next();
    let after_code =
        |piece| str::split_once(piece, |c: char| c.is_ascii_alphabetic()).map(|it| it.1);
    first.into_iter().chain(pieces.filter_map(after_code)).collect()
}

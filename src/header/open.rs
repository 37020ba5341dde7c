//! From a file to a header, through a compiler's preprocessor where there is one.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use kmangle_cxx::has_kernel_keyword;
use kmangle_demangle::write::Request;

use super::assumptions::Expansion;
use super::listing::Listing;
use super::program::{Job, Program};
use super::text::{self, included};
use super::{
    Header, HeaderError, HeaderOptions, Macro, Places, Preprocessor, is_for_gpu, markers, toolkit,
};
use crate::{Language, MangleOptions};

/// The headers of C whose names end in `.h`, and whose types the front end knows by itself.
const OF_C: &str = "assert.h ctype.h errno.h float.h inttypes.h limits.h math.h stdarg.h \
    stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h wchar.h";

struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    /// Whether a compiler that reads `path` gets `text`.
    is_saved: bool,
}

impl Header {
    /// Reads and expands the file at `path`, for the target and the language in `mangling`.
    ///
    /// ```
    /// use kmangle::{Header, HeaderOptions, MangleOptions, Mangler};
    ///
    /// let mangling = MangleOptions::default();
    /// let header = Header::open("tests/fixtures/kernels.cuh", &HeaderOptions::default(), &mangling)?;
    /// assert!(Mangler::new(mangling)?.mangle_header(header).iter().any(Result::is_ok));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(
        path: impl AsRef<Path>,
        options: &HeaderOptions,
        mangling: &MangleOptions,
    ) -> Result<Self, HeaderError> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|error| HeaderError::unreadable(path, error))?;
        let (text, is_utf8) = text::decoded(&bytes);
        Source { path, text: &text, is_saved: is_utf8 && path.is_file() }.header(options, mangling)
    }

    /// As [`open`](Self::open), for `text` that is taken to be in a file at `path`.
    pub fn expand(
        path: impl AsRef<Path>,
        text: &str,
        options: &HeaderOptions,
        mangling: &MangleOptions,
    ) -> Result<Self, HeaderError> {
        Source { path: path.as_ref(), text, is_saved: false }.header(options, mangling)
    }

    /// How the compiler failed, if the built-in reader took its place although the header includes
    /// more than that reader knows. This happens only if all the [`HeaderOptions`] are the default.
    pub fn failure(&self) -> Option<&HeaderError> {
        self.failure.as_ref()
    }
}

impl Source<'_> {
    fn header(
        &self,
        given: &HeaderOptions,
        mangling: &MangleOptions,
    ) -> Result<Header, HeaderError> {
        let options = &given.merged()?;
        let request = &mangling.clone().resolved().map_err(HeaderError::options)?;
        let language = self.language(request);
        let standard =
            options.cplusplus(language)?.map(|it| Macro::Define(format!("__cplusplus={it}")));
        let mut header = self.read(options, request, language.unwrap_or_default())?;
        header.language = language;
        if language.is_none() && self.looks_like_c() {
            header.notes.push(format!(
                "assuming that {} is C++, though it looks like C: in the language `c` its names are not mangled",
                self.path.display()
            ));
        }
        header.macros_before.extend(standard.iter().map(Macro::directive));
        if options.standard_library.as_deref() == Some("libc++") {
            header.macros_before += "#define _LIBCPP_VERSION 1\n";
        }
        header.places = Places::of(&header.text).named(&self.path.to_string_lossy(), self.text);
        Ok(header)
    }

    fn language(&self, request: &Request) -> Option<Language> {
        let extension = self.path.extension().unwrap_or_default().to_ascii_lowercase();
        let by_extension = match extension.to_str() {
            Some("hip") => Some(Language::Hip),
            Some("cl") => Some(Language::OpenCl),
            _ => None,
        };
        let is_for_gpu = matches!(extension.to_str(), Some("cu" | "cuh"))
            || is_for_gpu(request)
            || has_kernel_keyword(self.text);
        let by_text = is_for_gpu.then(|| {
            let includes = |start| included(self.text).any(|name| name.starts_with(start));
            if includes("hip/") && !includes("cuda") { Language::Hip } else { Language::Cuda }
        });
        request.language.or(by_extension).or(request.implied_language()).or(by_text)
    }

    fn looks_like_c(&self) -> bool {
        const USUAL_IN_C: [&str; 5] =
            ["(void)", "typedef struct", "typedef enum", "(struct ", ".h>"];
        // A header that is meant for both languages gives the same symbols in either.
        const NOT_IN_C: [&str; 9] = [
            "::",
            "class",
            "namespace",
            "template",
            "operator",
            "extern \"",
            "__cplusplus",
            "BEGIN_",
            "_BEGIN",
        ];
        let lines = self.text.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
        let code = lines.filter_map(|line| line.split("/*").next());
        let has =
            |words: &[&str]| code.clone().any(|line| words.iter().any(|it| line.contains(it)));
        self.path.extension().is_some_and(|it| it == "h") && has(&USUAL_IN_C) && !has(&NOT_IN_C)
    }

    fn read(
        &self,
        options: &HeaderOptions,
        request: &Request,
        language: Language,
    ) -> Result<Header, HeaderError> {
        let from = Listing::roots(&options.from)?;
        if markers::is_expanded(self.text) {
            let text = Listing::of_expanded_file(self.text, &from);
            let mut header = Header { text, ..Header::default() };
            if *options != (HeaderOptions { from: options.from.clone(), ..Default::default() })
                && options.preprocessor != Preprocessor::BuiltIn
            {
                header
                    .notes
                    .push("the file is a preprocessor's output, and is not expanded again".into());
            }
            return Ok(header);
        }
        let program = match &options.preprocessor {
            Preprocessor::Program(path) => {
                Some(Program::named(path, request.target.unwrap_or_default())?)
            }
            Preprocessor::Any => Program::find(
                request,
                language,
                options.standard_library.as_deref() == Some("libc++"),
            ),
            Preprocessor::BuiltIn => None,
        };
        let Some(program) = program else { return self.unexpanded(options) };
        match self.expanded(&program, options, request, language, from) {
            // With no option given, a machine that lacks an included file still gets what it would
            // get without a compiler.
            Err(failure) if *options == HeaderOptions::default() => Ok(self.after(failure)),
            header => header,
        }
    }

    /// The header for the built-in reader.
    fn unexpanded(&self, options: &HeaderOptions) -> Result<Header, HeaderError> {
        let macros_before = options.macros.iter().map(Macro::directive).collect();
        let mut header = Header { macros_before, text: self.text.into(), ..Header::default() };
        let reason = match options.preprocessor {
            Preprocessor::Any => "no compiler on PATH fits, so ",
            _ => "",
        };
        if let Some(name) = included(self.text).next() {
            header.notes.push(format!(
                "{reason}the built-in reader ran, which reads no included file, such as `{name}`"
            ));
        }
        Ok(header)
    }

    fn after(&self, failure: HeaderError) -> Header {
        let is_known = |name: &str| {
            toolkit::is_known(name)
                || OF_C.split(' ').any(|it| it == name)
                || !name.contains(['.', '/'])
        };
        let mut names = included(self.text).peekable();
        let is_harmless =
            names.peek().is_some() && names.all(is_known) && !self.text.contains("#error");
        let mut header = Header { text: self.text.into(), ..Header::default() };
        match is_harmless {
            true => header.notes.push(format!("{failure}")),
            false => header.failure = Some(failure),
        }
        header.notes.push("the built-in reader ran instead, which reads no included file".into());
        header
    }

    fn expanded(
        &self,
        program: &Program,
        options: &HeaderOptions,
        request: &Request,
        language: Language,
        mut from: Vec<PathBuf>,
    ) -> Result<Header, HeaderError> {
        let no_room = |error| HeaderError::preprocessor(format!("no temporary files: {error}"));
        let needs_scratch = !self.is_saved || language.is_offloading();
        let scratch = needs_scratch.then(tempfile::tempdir).transpose().map_err(no_room)?;
        let in_scratch = |name| scratch.as_ref().map(|scratch| scratch.path().join(name));
        let copy = in_scratch("header").filter(|_| !self.is_saved);
        if let Some(copy) = &copy {
            fs::write(copy, self.with_own_name()).map_err(no_room)?;
        }
        let stand_ins = in_scratch("stand-ins").filter(|_| language.is_offloading());
        stand_ins.as_deref().map(toolkit::write_stand_ins).transpose().map_err(no_room)?;
        let output = program.expand(&Job {
            file: copy.as_deref().unwrap_or(self.path),
            home: copy.as_ref().and(self.path.parent()),
            stand_ins: stand_ins.as_deref(),
            language,
            target: request.target.unwrap_or_default(),
            is_nvcc: request.nvcc,
            includes_system_header: self.text.contains("#include <"),
            options,
        })?;
        let name = program.name();
        if !markers::is_expanded(&output) {
            let message = format!("`{name}` is no preprocessor: its output has no line markers");
            return Err(HeaderError::preprocessor(message));
        }
        from.extend(self.path.canonicalize());
        let Listing { text, macros, files } = Listing::of_output(&output, &from);
        let expansion = Expansion { program: &name, source: self.text, macros: &macros, language };
        let stood_in = files.iter().find_map(|file| file.strip_prefix(stand_ins.as_ref()?).ok());
        let notes = expansion.assumptions(options, request.compiler, stood_in);
        let preprocessor = Some(name.into());
        // What the command line defines also picks the built-in names of the standard library.
        let picks_abi = |it: &&Macro| it.argument().contains("_GLIBCXX_USE_CXX11_ABI");
        let macros_before = options.macros.iter().filter(picks_abi).map(Macro::directive).collect();
        Ok(Header {
            macros_before,
            text,
            macros_after: macros,
            preprocessor,
            notes,
            ..Header::default()
        })
    }

    /// The text, after a directive that keeps the name of its copy out of messages.
    fn with_own_name(&self) -> String {
        let mut text = String::from("#line 1 \"");
        for byte in self.path.to_string_lossy().bytes() {
            _ = write!(text, "\\{byte:03o}");
        }
        text + "\"\n" + self.text.trim_start_matches('\u{feff}')
    }
}

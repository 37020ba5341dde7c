//! The options of a compile command that shape preprocessing. Whatever is not listed is dropped.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::cuid::program_name;
use crate::header::Macro;
use crate::header::program::harmless;
use crate::header::toolkit::ARCHITECTURES;
use crate::{Language, Target};

/// What the value of an option is.
#[derive(Clone, Copy)]
enum Meaning {
    /// A directory, for the option of that name.
    Directory(&'static str),
    /// A file to read first, for the option of that name.
    Forced(&'static str),
    /// A directory, for an option that only clang has.
    ClangDirectory(&'static str),
    Define,
    Undefine,
    Standard,
    Library,
    Language,
    Target,
    Toolkit,
    /// GPU architectures, which some libraries name their namespaces after.
    Gpus,
    /// An option in its turn.
    Forwarded,
    Ignored,
}

use Meaning::*;

/// The options that have a value: in the same word, after a `=` or in the next. The first name that
/// fits is taken, so a name comes before those that it starts with.
const VALUED: &[(&str, Meaning)] = &[
    (
        "-include-pch -isystem-after -o -MF -MT -MQ -MJ -Xlinker -Xassembler -Xanalyzer -mllvm \
         -Xcuda-ptxas -Xcuda-fatbinary -Xptxas -load -plugin",
        Ignored,
    ),
    ("-I --include-directory --include-path", Directory("-I")),
    ("-isystem -cxx-isystem -imsvc -external:I --system-include", Directory("-isystem")),
    ("-iquote", Directory("-iquote")),
    ("-idirafter", Directory("-idirafter")),
    ("-isysroot", Directory("-isysroot")),
    ("--sysroot", Directory("--sysroot")),
    ("-iframework", Directory("-iframework")),
    ("-include --include --pre-include", Forced("-include")),
    ("-imacros", Forced("-imacros")),
    ("--gcc-toolchain", ClangDirectory("--gcc-toolchain=")),
    ("--gcc-install-dir", ClangDirectory("--gcc-install-dir=")),
    ("-D --define-macro", Define),
    ("-U --undefine-macro", Undefine),
    ("-stdlib --stdlib", Library),
    ("-std: -std --std -cl-std", Standard),
    ("-x --language", Meaning::Language),
    ("-target --target", Meaning::Target),
    ("--offload-arch --cuda-gpu-arch -gencode --generate-code -arch --gpu-architecture", Gpus),
    ("--cuda-path --rocm-path --hip-path", Toolkit),
    ("-Xclang -Xpreprocessor -Xarch_host -Xcompiler --compiler-options", Forwarded),
];

/// Options without a value that define macros or change the search, in clang and in GCC alike.
const SWITCHES: &str = "-nostdinc -nostdinc++ -undef -pthread -fPIC -fpic -fPIE -fpie -fexceptions \
    -fno-exceptions -frtti -fno-rtti -fchar8_t -fno-char8_t -fms-extensions -ffast-math -fopenmp \
    -fsigned-char -funsigned-char -fshort-wchar -ffreestanding -fsized-deallocation \
    -fno-sized-deallocation -fsanitize=address -fsanitize=thread -O0 -O1 -O2 -O3 -Os -Og -O -mfma \
    -mf16c -mbmi -mbmi2 -mpopcnt -maes";

/// The same, by how they start.
const SWITCH_FAMILIES: &str = "-march= -mcpu= -mavx -msse -mssse -mno-avx -mno-sse";

/// Options that can change a symbol in a way that is not modelled, by how they start.
const NOT_MODELLED: &str = "-fclang-abi-compat= -fabi-version= -mlong-double- -mrtd -fshort-enums \
    -fpack-struct -fshort-wchar -funsigned-char -Gr -Gv -Gz -Zc:wchar_t- -Zp";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::header) struct Flags {
    /// Options for any preprocessor, with absolute paths.
    pub arguments: Vec<OsString>,
    pub clang_arguments: Vec<OsString>,
    /// Whether they name the root of the target's headers.
    pub has_root: bool,
    pub macros: Vec<Macro>,
    pub standard: Option<String>,
    pub standard_library: Option<String>,
    pub toolkit: Option<PathBuf>,
    /// Whether the toolkit's headers are not included by themselves.
    pub lacks_runtime: bool,
    pub target: Option<Target>,
    pub language: Option<Language>,
    pub rdc: bool,
    /// The source as the command names it.
    pub source: Option<String>,
}

pub(super) fn is_source(extension: &str) -> bool {
    matches!(extension, "c" | "cc" | "cpp" | "cxx" | "c++" | "C" | "cu" | "hip" | "cl")
}

struct Reader<'a> {
    flags: Flags,
    notes: Vec<String>,
    directory: &'a Path,
    program: &'a str,
    /// The words still to read, the next one last.
    pending: Vec<String>,
    /// The last `-x`, and the one that was in force at the source.
    languages: (Option<String>, Option<String>),
    triple: Option<String>,
    is_32_bit: bool,
    /// Those of nvcc, as in its `__CUDA_ARCH_LIST__`.
    architectures: BTreeSet<u32>,
}

impl Flags {
    /// What `words` say of `file`, and a note on each option whose effect is not modelled.
    pub fn of(
        words: &[String],
        directory: &Path,
        file: &Path,
    ) -> Result<(Self, Vec<String>), String> {
        let (program, arguments) = words.split_first().ok_or("has an empty command")?;
        let mut reader = Reader {
            flags: Self::default(),
            notes: Vec::new(),
            directory,
            program: program_name(program),
            pending: arguments.iter().rev().cloned().collect(),
            languages: (None, None),
            triple: None,
            is_32_bit: false,
            architectures: BTreeSet::new(),
        };
        while let Some(word) = reader.pending.pop() {
            if word
                .rsplit(['/', '\\'])
                .next()
                .is_some_and(|name| file.ends_with(name) && !name.is_empty())
                && !word.starts_with('-')
            {
                reader.languages.1 = reader.languages.0.clone();
                reader.flags.source = Some(word);
            } else {
                reader.option(word);
            }
        }
        if !reader.architectures.is_empty() {
            let list: Vec<_> = reader.architectures.iter().map(|it| format!("{it}")).collect();
            reader.flags.macros.push(Macro::Define(format!("{ARCHITECTURES}={}", list.join(","))));
        }
        reader.flags.language = Some(reader.language(file));
        reader.flags.target = reader.target()?;
        Ok((reader.flags, reader.notes))
    }
}

impl Reader<'_> {
    fn is_cl(&self) -> bool {
        self.program.eq_ignore_ascii_case("cl") || self.program.starts_with("clang-cl")
    }

    fn option(&mut self, word: String) {
        let word = match word.strip_prefix('/') {
            Some(name) if self.is_cl() => format!("-{name}"),
            _ => word,
        };
        let starts = |table: &str| table.split_whitespace().any(|start| word.starts_with(start));
        if starts(NOT_MODELLED) {
            self.notes.push(format!(
                "`{word}` in the compile command can change symbols, and is not modelled"
            ));
        }
        match word.as_str() {
            "-m32" | "-m64" => self.is_32_bit = word == "-m32",
            "-fgpu-rdc"
            | "-fcuda-rdc"
            | "-rdc=true"
            | "-dc"
            | "--device-c"
            | "--relocatable-device-code=true" => self.flags.rdc = true,
            "-fno-gpu-rdc" | "-fno-cuda-rdc" => self.flags.rdc = false,
            "-nogpuinc" | "-nocudainc" => self.flags.lacks_runtime = true,
            "-nostdlibinc" => self.flags.clang_arguments.push(word.into()),
            // For cl it picks the runtime library, and has no value.
            "-MT" if self.is_cl() => {}
            _ if word.starts_with("-Xarch_") && word != "-Xarch_host" => drop(self.pending.pop()),
            "-arch" if self.program != "nvcc" => {
                self.triple = self.pending.pop().map(|cpu| format!("{cpu}-apple-darwin"));
            }
            _ if let Some(file) = word.strip_prefix("-FI").filter(|_| self.is_cl()) => {
                self.value(Forced("-include"), file.into());
            }
            _ if let Some(list) = word.strip_prefix("-Wp,") => {
                self.pending.extend(list.rsplit(',').map(String::from));
            }
            _ if starts(SWITCH_FAMILIES) || SWITCHES.split_whitespace().any(|it| it == word) => {
                self.flags.arguments.push(word.into());
            }
            _ => self.valued(&word),
        }
    }

    fn valued(&mut self, word: &str) {
        let names = VALUED.iter().flat_map(|&(names, meaning)| {
            names.split_whitespace().map(move |name| (name, meaning))
        });
        for (name, meaning) in names {
            let takes_joined =
                !name.starts_with("--") && !matches!(name, "-std" | "-stdlib" | "-target");
            let value = match word.strip_prefix(name) {
                Some("") => self.next_value(),
                // For GCC and clang, this `=` stands for the root of the target's headers.
                Some(rest) if name == "-I" && rest.starts_with('=') && self.program != "nvcc" => {
                    return self.flags.arguments.push(word.into());
                }
                Some(rest) if rest.starts_with('=') => Some(rest[1..].into()),
                Some(rest) if takes_joined => Some(rest.into()),
                _ => continue,
            };
            return value.into_iter().for_each(|value| self.value(meaning, value));
        }
    }

    /// The next word. An option that was forwarded has its value forwarded too.
    fn next_value(&mut self) -> Option<String> {
        let word = self.pending.pop()?;
        if matches!(word.as_str(), "-Xclang" | "-Xpreprocessor") {
            self.pending.pop()
        } else {
            Some(word)
        }
    }

    fn value(&mut self, meaning: Meaning, value: String) {
        let (flags, path) = (&mut self.flags, self.directory.join(&value));
        match meaning {
            Directory(option) => {
                flags.has_root |= option.ends_with("sysroot");
                flags.arguments.extend([option.into(), path.into()]);
            }
            // Past the driver, which would load a precompiled header that lies beside the file.
            Forced(option) => {
                let file = if path.exists() { path } else { harmless(Path::new(&value)) };
                let forward = || OsString::from("-Xpreprocessor");
                flags.arguments.extend([forward(), option.into(), forward(), file.into()]);
            }
            ClangDirectory(option) => {
                flags
                    .clang_arguments
                    .push([option.as_ref(), path.as_os_str()].into_iter().collect::<OsString>());
            }
            Define => flags.macros.push(Macro::Define(value)),
            Undefine => flags.macros.push(Macro::Undefine(value)),
            Standard => flags.standard = Some(value.replace("latest", "23").replace("preview", "")),
            Library => flags.standard_library = Some(value),
            Meaning::Language => self.languages.0 = Some(value).filter(|name| name != "none"),
            Meaning::Target => self.triple = Some(value),
            Gpus if self.program == "nvcc" => {
                // The first number is that of the virtual architecture.
                let mut numbers = value.split(|c: char| !c.is_ascii_digit());
                let number = numbers.find_map(|digits| digits.parse::<u32>().ok());
                self.architectures.extend(number.and_then(|number| number.checked_mul(10)));
            }
            Gpus => {
                let named =
                    value.split(',').filter(|it| it.starts_with("sm_") || it.starts_with("gfx"));
                flags.clang_arguments.extend(named.map(|it| format!("--offload-arch={it}").into()));
            }
            Toolkit => flags.toolkit = Some(path),
            Forwarded if self.program == "nvcc" => {
                self.pending.extend(value.rsplit([',', ' ']).map(String::from));
            }
            Forwarded => self.pending.push(value),
            Ignored => {}
        }
    }

    fn language(&self, file: &Path) -> Language {
        let (last, at_source) = &self.languages;
        let is_positional = self.flags.source.is_some() && self.program != "nvcc";
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let named = if is_positional { at_source } else { last };
        match (named.as_deref(), &*extension) {
            (Some("hip"), _) | (None, "hip") => Language::Hip,
            (None, "cu" | "cpp" | "cc" | "cxx") if self.program == "hipcc" => Language::Hip,
            (Some("cuda" | "cu"), _) | (None, "cu") => Language::Cuda,
            (Some("cl"), _) | (None, "cl") => Language::OpenCl,
            (Some("c" | "c-header"), _) | (None, "c")
                if named.is_some() || !self.program.contains("++") =>
            {
                Language::C
            }
            _ => Language::Cpp,
        }
    }

    fn target(&self) -> Result<Option<Target>, String> {
        // A cross compiler has its triple before its name, and may have a release after it.
        let name = self.program.trim_end_matches("-posix").trim_end_matches("-win32");
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-'));
        let prefix = name.rsplit_once('-').map(|(triple, _)| triple).filter(|it| it.contains('-'));
        let of_cl = self.is_cl().then_some("x86_64-pc-windows-msvc");
        let triple = match self.triple.as_deref().or(prefix).or(of_cl) {
            None if !self.is_32_bit => return Ok(None),
            triple => triple.map_or_else(|| Target::default().triple(), String::from),
        };
        let triple = if self.is_32_bit { triple.replace("x86_64", "i686") } else { triple };
        triple.parse().map(Some).map_err(|error| format!("has an {error}"))
    }
}

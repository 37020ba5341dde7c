//! The command line of `kdemangle`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{ArgAction, Parser, ValueEnum};
use kmangle::{Namer, Options};

use crate::common::{LimitArgs, label_width};

const EXAMPLES: &str = "\
Examples:
  kdemangle _ZL2skPi.intern.b04fd23c98500190.kd '?f@@YAXH@Z'
  nm libkernels.so | kdemangle               replace the symbols in any text
  kdemangle --label --column Name < a.csv    a profile that can be read and joined
  kdemangle --short=60 < kernels.txt         names that fit a column
  kdemangle --json _ZN2ns4axpyIfEEvT_        the parts of a name
  kdemangle --diff _Z4openPvm _Z4openPKvm    how two symbols differ
  kdemangle --explain _Z1fPKcS0_             how a symbol is built";

/// Demangles Itanium, MSVC and Rust symbols, with every CUDA, HIP and OpenCL decoration
#[derive(Debug, Parser)]
#[command(name = "kdemangle", version, before_help = EXAMPLES, args_override_self = true)]
#[command(disable_version_flag = true)]
#[command(after_help = "@FILE stands for the options and symbols that FILE holds.")]
pub struct Args {
    /// Symbols, each answered on one line. With none, standard input is filtered
    #[arg(value_name = "SYMBOL")]
    pub symbols: Vec<OsString>,

    /// Spelling of Itanium names
    #[arg(long, value_enum, default_value = "llvm")]
    style: Style,

    /// What becomes of GPU decorations
    #[arg(long, value_enum, value_name = "MODE", default_value = "annotate")]
    gpu: Gpu,

    /// Who wrote the symbols: clang-N, gcc-N, apple-clang, nvcc or cl [default: the most plausible]
    #[arg(long, value_name = "NAME", value_parser = crate::common::compiler)]
    compiler: Option<kmangle::Compiler>,

    /// The same as --compiler nvcc
    #[arg(long, conflicts_with = "compiler")]
    nvcc: bool,

    /// Shorten each name to fit a profiler's column [default width: 80]
    #[arg(long, value_name = "WIDTH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "80")]
    short: Option<NonZero<usize>>,

    /// Show each piece of a symbol beside its grammar production and its meaning
    #[arg(long, conflicts_with = "json")]
    pub explain: bool,

    /// Print each symbol's parts as one JSON object. Each input line is one symbol
    #[arg(long)]
    pub json: bool,

    /// Say how two symbols differ, and what that comes from
    #[arg(long, num_args = 2, value_names = ["A", "B"], conflicts_with_all = ["symbols", "explain"])]
    #[arg(action = ArgAction::Set)]
    pub diff: Vec<OsString>,

    /// Say why a symbol cannot be read, and exit with 1
    #[arg(long)]
    pub strict: bool,

    /// Threads for large input; the output keeps its order [default: one for each core, up to 8]
    #[arg(short, long, value_name = "N", value_parser = jobs)]
    pub jobs: Option<NonZero<usize>>,

    /// Print version
    #[arg(short = 'V', short_alias = 'v', long, action = ArgAction::Version)]
    version: (),

    #[command(flatten)]
    pub profile: Profile,

    #[command(flatten)]
    pub cxxfilt: Cxxfilt,

    #[command(flatten)]
    pub undname: Undname,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Names in profiles")]
pub struct Profile {
    /// Each input is one whole name, which another tool may have demangled already
    #[arg(long, conflicts_with_all = ["explain", "diff"])]
    pub text: bool,

    /// A short name that stays distinct, and is the same from any tool's text [default width: 80]
    #[arg(long, value_name = "WIDTH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "80", value_parser = label_width)]
    #[arg(conflicts_with_all = ["short", "explain", "diff"])]
    pub label: Option<usize>,

    /// Rewrite this column of the CSV or TSV on standard input
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    #[arg(conflicts_with_all = ["field", "json", "explain", "diff", "quote"])]
    pub column: Option<String>,

    /// Rewrite the strings of this key in the JSON or JSON Lines on standard input
    #[arg(long, value_name = "KEY", conflicts_with_all = ["json", "explain", "diff", "quote"])]
    pub field: Option<String>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "As in c++filt and llvm-cxxfilt")]
pub struct Cxxfilt {
    /// Leave out parameters and return types
    #[arg(short = 'p', long)]
    no_params: bool,

    /// Also read bare types, such as `PKc`
    #[arg(short, long)]
    types: bool,

    /// Ignore one leading underscore
    #[arg(short = '_', long, overrides_with = "no_strip_underscore")]
    strip_underscore: bool,

    /// Do not ignore a leading underscore (the default)
    #[arg(short, long)]
    no_strip_underscore: bool,

    /// Leave out implementation details: `std::string` in GNU style, and Rust's hashes
    #[arg(short = 'i', long)]
    no_verbose: bool,

    /// The kind of symbols to expect
    #[arg(short = 's', long, value_enum, default_value = "auto")]
    pub format: Format,

    /// Raise --max-depth to its maximum
    #[arg(short = 'r', long, alias = "no-recursion-limit", overrides_with = "recurse_limit")]
    no_recurse_limit: bool,

    /// Keep to --max-depth (the default)
    #[arg(short = 'R', long, alias = "recursion-limit")]
    recurse_limit: bool,

    /// Put double quotes around each name that has none yet. For a CSV, use --column
    #[arg(long)]
    pub quote: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "As in llvm-undname")]
pub struct Undname {
    /// Leave out `public:`, `protected:` and `private:`
    #[arg(long)]
    no_access_specifier: bool,

    /// Leave out `__cdecl` and the like
    #[arg(long)]
    no_calling_convention: bool,

    /// Leave out a function's return type
    #[arg(long)]
    no_return_type: bool,

    /// Leave out `static` and `virtual`
    #[arg(long)]
    no_member_type: bool,

    /// Leave out a variable's type
    #[arg(long)]
    no_variable_type: bool,

    /// Warn of text after an MSVC name. Each input line is one symbol
    #[arg(long, conflicts_with_all = ["column", "field", "diff"])]
    pub warn_trailing: bool,

    /// Take all of this file for one symbol, as with --strict
    #[arg(long, value_name = "FILE", conflicts_with_all = ["symbols", "column", "field", "diff"])]
    pub raw_file: Option<PathBuf>,

    /// Changes nothing: messages are in colour on a terminal
    #[arg(long, hide = true)]
    color: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Style {
    /// As llvm-cxxfilt
    Llvm,
    /// As GNU c++filt
    Gnu,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Gpu {
    /// The source entity, then a bracketed tag for each decoration
    Annotate,
    /// The entity alone, the same for all of a kernel's symbols
    Strip,
    /// No GPU knowledge: what the reference tool prints
    Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Detect the ABI of each symbol. `gnu`, `gnu-v3` and `rust` mean the same
    #[value(aliases = ["gnu", "gnu-v3", "rust"])]
    Auto,
    /// Change nothing
    None,
}

fn jobs(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse().ok().filter(|jobs: &NonZero<usize>| jobs.get() <= 1024).ok_or("expected 1 to 1024")
}

impl Args {
    /// What reads whole names, as the flags ask.
    pub fn namer(&self) -> Namer {
        self.profile.label.into_iter().fold(Namer::new(self.options()), Namer::labels)
    }

    /// The library's options that the flags ask for.
    pub fn options(&self) -> Options {
        let Self { cxxfilt, undname, .. } = self;
        let mut options = Options::default();
        options.style = match self.style {
            Style::Llvm => kmangle::Style::Llvm,
            Style::Gnu => kmangle::Style::Gnu,
        };
        options.gpu = match self.gpu {
            Gpu::Annotate => kmangle::Gpu::Annotate,
            Gpu::Strip => kmangle::Gpu::Strip,
            Gpu::Raw => kmangle::Gpu::Raw,
        };
        options.compiler = self.compiler.or(self.nvcc.then_some(kmangle::Compiler::NVCC));
        options.short = self.short.map(NonZero::get);
        options.params = !cxxfilt.no_params;
        options.types = cxxfilt.types;
        options.verbose = !cxxfilt.no_verbose;
        options.strip_underscore = cxxfilt.strip_underscore;
        options.access_specifier = !undname.no_access_specifier;
        options.calling_convention = !undname.no_calling_convention;
        options.return_type = !undname.no_return_type;
        options.member_type = !undname.no_member_type;
        options.variable_type = !undname.no_variable_type;
        options.limits = self.limits.limits();
        if cxxfilt.no_recurse_limit {
            options.limits.depth = LimitArgs::DEEPEST;
        }
        options
    }
}

//! The command line of `kmangle`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Parser, ValueEnum};
use kmangle::{CuidRecipe, Language, MangleOptions, Role, Target};

use crate::common::LimitArgs;
use crate::header_args::HeaderArgs;

const EXAMPLES: &str = "\
Examples:
  kmangle 'namespace ns { __global__ void saxpy(int, float, float*); }'
  kmangle --role stub _ZN2ns5saxpyEifPf
  kmangle --all '?__device_stub__saxpy@ns@@YAXHMPEAM@Z'
  kmangle -x hip --role device --rdc --cuid abc 'static __global__ void sk(int*);'
  kmangle --file include/lib/all.h -I include --from include
  kmangle --file kernels.cuh --instantiate 'ns::axpy<float>'
  kmangle --rename A=B _Z1fP1AP1B";

/// Gives the symbol of a C++ declaration, or another symbol of the same kernel
#[derive(Debug, Parser)]
#[command(name = "kmangle", version, before_help = EXAMPLES, args_override_self = true)]
#[command(group = ArgGroup::new("command").args(["compile_command", "compile_commands"]).multiple(true))]
pub struct Args {
    /// A mangled symbol, or C++ whose last declaration is the one meant. `-` is each line of
    /// standard input [default: that, unless there is a --file]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<String>,

    /// The host target, which picks the ABI and the standard typedefs [default: this machine; a
    /// symbol keeps its ABI]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<Target>,

    /// The language [default: c++, or cuda if the input has a __global__; a --file that ends in
    /// .cu, .cuh, .hip or .cl is in that language]
    #[arg(short = 'x', long, value_enum, ignore_case = true)]
    language: Option<LanguageName>,

    /// Which of the entity's symbols to give [default: device for a kernel; a symbol is encoded
    /// again as it is]
    #[arg(long, value_parser = role_parser())]
    role: Option<Role>,

    /// Give every symbol of the family, each with its role
    #[arg(long)]
    pub all: bool,

    /// Print one JSON object for each input
    #[arg(long)]
    pub json: bool,

    /// Whose symbols to give: clang-N, gcc-N, apple-clang, nvcc or cl [default: clang-22]
    #[arg(long, value_name = "NAME", value_parser = crate::common::compiler)]
    compiler: Option<kmangle::Compiler>,

    /// The same as --compiler nvcc
    #[arg(long)]
    nvcc: bool,

    /// The Nth block of the function, from 1, for the block roles
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    block: Option<u32>,

    /// The Nth parameter, from 0, for the role `parameter`
    #[arg(long, value_name = "N")]
    parameter: Option<u32>,

    /// Rename an identifier wherever it occurs, and work out the compression anew
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_rename)]
    rename: Vec<(String, String)>,

    #[command(flatten)]
    pub header: HeaderArgs,

    /// The source path as the compiler got it, which MSVC hashes for anonymous namespaces
    #[arg(long, value_name = "PATH", help_heading = "Translation unit")]
    source: Option<String>,

    /// Relocatable device code: internal kernels and variables get a TU suffix
    #[arg(long, help_heading = "Translation unit")]
    rdc: bool,

    /// The TU suffix that follows from clang's -cuid=ID
    #[arg(long, value_name = "ID", group = "tu", help_heading = "Translation unit")]
    cuid: Option<String>,

    /// The TU suffix as it stands in symbols
    #[arg(long, value_name = "HEX", group = "tu", help_heading = "Translation unit")]
    tu_id: Option<String>,

    /// The TU suffix that follows from clang's command line, which also gives --rdc, --language,
    /// --target and --source
    #[arg(long, value_name = "CMD", group = "tu", help_heading = "Translation unit")]
    compile_command: Option<String>,

    /// The clang release whose recipe to follow [default: by the program's name, else 22]
    #[arg(long, value_name = "RELEASE", value_parser = parse_recipe)]
    #[arg(requires = "command", help_heading = "Translation unit")]
    cuid_recipe: Option<CuidRecipe>,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum LanguageName {
    #[value(name = "c++", aliases = ["cpp", "cxx"])]
    Cpp,
    #[value(alias = "cu")]
    Cuda,
    Hip,
    #[value(name = "opencl", alias = "cl")]
    OpenCl,
    C,
}

impl Args {
    /// The library's options for these arguments.
    pub fn options(&self) -> MangleOptions {
        let mut options = MangleOptions::default();
        options.language = self.language.map(|name| match name {
            LanguageName::Cpp => Language::Cpp,
            LanguageName::Cuda => Language::Cuda,
            LanguageName::Hip => Language::Hip,
            LanguageName::OpenCl => Language::OpenCl,
            LanguageName::C => Language::C,
        });
        options.target = self.target;
        options.role = self.role;
        options.all = self.all;
        options.signatures = self.json && self.header.file.is_some();
        options.compiler = self.compiler;
        options.nvcc = self.nvcc;
        options.rdc = self.rdc;
        options.cuid.clone_from(&self.cuid);
        options.tu_id.clone_from(&self.tu_id);
        options.compile_command.clone_from(&self.compile_command);
        options.cuid_recipe = self.cuid_recipe;
        options.source.clone_from(&self.source);
        options.block = self.block;
        options.parameter = self.parameter;
        options.renames.clone_from(&self.rename);
        options.limits = self.limits.limits();
        options
    }
}

fn role_parser() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(Role::ALL.iter().map(|role| role.as_str()))
        .try_map(|name| Role::from_name(&name).ok_or("no such role"))
}

fn parse_rename(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) = text.split_once('=').ok_or("expected OLD=NEW")?;
    Ok((old.trim().into(), new.trim().into()))
}

fn parse_recipe(release: &str) -> Result<CuidRecipe, &'static str> {
    match release.parse() {
        Ok(13..=19) => Ok(CuidRecipe::Clang13To19),
        Ok(22) => Ok(CuidRecipe::Clang22),
        _ => Err("the recipes of clang 13 to 19 and of clang 22 are known"),
    }
}

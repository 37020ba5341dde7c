//! How binaries are read: for which compiler, and under which limits.

use kmangle::Compiler;
use kmangle::inspect::Options;

#[derive(Debug, clap::Args)]
pub struct LimitArgs {
    /// Who wrote the symbols: clang-N, gcc-N, apple-clang, nvcc or cl [default: what each file shows]
    #[arg(long, value_name = "NAME", value_parser = crate::common::compiler)]
    compiler: Option<Compiler>,

    /// The same as --compiler nvcc
    #[arg(long, conflicts_with = "compiler")]
    nvcc: bool,

    /// Bytes that one image, bundle or member of a zip file may decompress to, or a pipe may hold
    #[arg(long, value_name = "BYTES", help_heading = "Limits")]
    #[arg(default_value_t = Options::default().max_decompressed)]
    max_decompressed: u64,

    /// Levels of archives and containers inside each other
    #[arg(long, value_name = "LEVELS", help_heading = "Limits")]
    #[arg(default_value_t = Options::default().max_nesting)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=256))]
    max_nesting: u32,

    /// How many times its own size a file may expand to
    #[arg(long, value_name = "FACTOR", help_heading = "Limits")]
    #[arg(default_value_t = Options::default().max_expansion)]
    max_expansion: u64,
}

impl LimitArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.compiler = self.compiler.or(self.nvcc.then_some(Compiler::NVCC));
        options.max_decompressed = self.max_decompressed;
        options.max_nesting = self.max_nesting;
        options.max_expansion = self.max_expansion;
        options
    }
}

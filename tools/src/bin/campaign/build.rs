//! Builds the fuzz targets. Only our own crates are instrumented, so that the others cost no time
//! for each input, and are built once for all kinds of run.

use std::error::Error;
use std::path::Path;
use std::process::Command;

/// A counter on each edge.
const COVERAGE: [&str; 3] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
];

/// What the fuzzer follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// The mangler links the C++ front end, whose counters would take longer to read than a symbol.
    Symbols,
    Everything,
}

impl Subject {
    pub fn of(target: &str) -> Self {
        match target {
            "itanium" | "msvc" | "gpu" | "round_trip" => Self::Symbols,
            "no_heap" | "readings" | "view" | "c_api" => Self::Symbols,
            _ => Self::Everything,
        }
    }

    fn packages(self) -> &'static [&'static str] {
        match self {
            Self::Symbols => &["kmangle-demangle", "kmangle-capi"],
            Self::Everything => &["kmangle-demangle", "kmangle-cxx", "kmangle"],
        }
    }
}

/// Leaves `targets` in `fuzz/target/release`.
pub fn build(fuzz: &Path, subject: Subject, targets: &[&String]) -> Result<(), Box<dyn Error>> {
    let mut cargo = Command::new("rustup");
    cargo.current_dir(fuzz).args(["run", "nightly", "cargo", "build", "--release"]);
    cargo.args(["--target-dir", "target", "-Zprofile-rustflags"]);
    cargo.args(targets.iter().flat_map(|target| ["--bin", target]));
    if subject == Subject::Symbols {
        cargo.arg("--no-default-features");
    }
    let mut set = |package: &str, flags: &[&str]| {
        cargo.arg(format!("--config=profile.release.package.{package}.rustflags={flags:?}"));
    };
    let mut flags = Vec::from(COVERAGE);
    let sanitizer = std::env::var("SANITIZER").map(|name| format!("-Zsanitizer={name}"));
    if let Ok(sanitizer) = &sanitizer {
        // With debug assertions, the standard library checks what its unsafe functions require.
        let careful = [sanitizer, "-Cdebug-assertions"];
        // Generic and inlined code of ours ends up among the checks.
        set("kmangle-fuzz", &careful);
        flags.extend(careful);
        flags.push("-Cllvm-args=-sanitizer-coverage-trace-compares");
    }
    subject.packages().iter().for_each(|package| set(package, &flags));
    match cargo.status()?.success() {
        true => Ok(()),
        false => Err("the build failed: it needs the nightly toolchain and a C++ compiler".into()),
    }
}

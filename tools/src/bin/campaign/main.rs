//! Runs the fuzz targets, each with its dictionary and seeds. See docs/limits.md.

mod build;
#[path = "../../../../tests/checks/choices.rs"]
#[doc(hidden)]
pub mod choices;
#[path = "../../../../tests/checks/grammar/mod.rs"]
#[doc(hidden)]
pub mod grammar;
mod seeds;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use xxhash_rust::xxh3::xxh3_64;

use build::{Subject, build};

const USAGE: &str = "usage: cargo campaign [TARGET]... [-LIBFUZZER_OPTION=VALUE]...

Runs each target, or those named, for ten minutes. A brief and repeatable run:
  cargo campaign -runs=3000 -seed=1
With SANITIZER=address in the environment, the targets run under AddressSanitizer.";

const OPTIONS: [&str; 6] = [
    "-max_total_time=600",
    "-timeout=10",
    "-reload=0",
    "-entropic=0",
    "-verbosity=0",
    "-print_final_stats=1",
];

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
    let mut known = Vec::new();
    for source in root.join("fuzz/src/bin").read_dir()? {
        known.extend(source?.path().file_stem().map(|it| it.display().to_string()));
    }
    known.sort();
    let (options, named): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    if named.iter().any(|it| !known.contains(it)) || options.iter().any(|it| !it.contains('=')) {
        return Err(format!("{USAGE}\n\nTargets: {}", known.join(", ")).into());
    }
    let chosen = if named.is_empty() { known } else { named };
    let mut failed = Vec::new();
    for subject in [Subject::Symbols, Subject::Everything] {
        let targets: Vec<_> = chosen.iter().filter(|it| Subject::of(it) == subject).collect();
        if !targets.is_empty() {
            build(&root.join("fuzz"), subject, &targets)?;
        }
        for target in targets {
            if !fuzz(&root, target, &options)? {
                failed.push(target.as_str());
            }
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("failed: {}", failed.join(", ")).into()) }
}

/// Whether the run was clean. `options` come last, so they override ours.
fn fuzz(root: &Path, target: &str, options: &[String]) -> Result<bool, Box<dyn Error>> {
    let corpus = root.join("fuzz/corpus").join(target);
    fs::create_dir_all(&corpus)?;
    for seed in seeds::seeds(root, target)? {
        fs::write(corpus.join(format!("seed-{:016x}", xxh3_64(&seed))), seed)?;
    }
    let artifacts = root.join("fuzz/artifacts").join(target);
    fs::create_dir_all(&artifacts)?;
    eprintln!("== {target}");
    let mut command = Command::new(root.join("fuzz/target/release").join(target));
    command.current_dir(&artifacts).arg(&corpus).args(OPTIONS);
    command.arg(format!("-artifact_prefix={}/", artifacts.display()));
    command.arg(format!("-max_len={}", seeds::max_length(target)));
    let dictionary = seeds::dictionary(target);
    if !dictionary.is_empty() {
        let path = corpus.with_extension("dict");
        fs::write(&path, dictionary)?;
        command.arg(format!("-dict={}", path.display()));
    }
    Ok(command.args(options).status()?.success())
}

//! Measures kmangle beside its peers in one run, and prints the table of `docs/speed.md`.
//!
//! `cargo bench --bench peers -- [--rounds=N] [--only=TEXT] [CORPUS]...`
//!
//! A corpus is a file or a directory whose text holds symbols; the default is `snapshots`.
//! With `--no-default-features` the commands are neither built nor measured.

#[cfg(feature = "cli")]
mod commands;
mod corpus;
mod library;
mod native;
mod race;

use std::path::{Path, PathBuf};

use corpus::Corpus;
use race::Race;

fn main() {
    let mut race = Race { rounds: 7, only: String::new() };
    let mut paths = Vec::new();
    for argument in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        match argument.split_once('=') {
            Some(("--rounds", rounds)) => race.rounds = rounds.parse().expect("a number of rounds"),
            Some(("--only", text)) => race.only = text.into(),
            _ => paths.push(PathBuf::from(argument)),
        }
    }
    if paths.is_empty() {
        paths.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("snapshots"));
    }
    let corpora: Vec<_> = paths.iter().flat_map(|path| Corpus::load(path)).collect();
    assert!(!corpora.is_empty(), "no symbols in {paths:?}");

    Race::print_header();
    for corpus in &corpora {
        library::measure(&race, corpus);
        #[cfg(feature = "cli")]
        commands::filter(&race, corpus);
    }
    #[cfg(feature = "cli")]
    {
        commands::text_without_symbols(&race);
        commands::start_up(&race);
        commands::one_declaration(&race);
        commands::memory(&race, &corpora[0]);
    }
}

/// A place for a file that the benchmark makes.
fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

//! What each target starts from: the project's own test data, and sentences of the grammars.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use crate::choices::Choices;
use crate::grammar::{DECLARATIONS, GPU, Generator, ITANIUM, MSVC, TEXT};

/// The longest seed that is kept, and the longest input that the fuzzer makes.
pub fn max_length(target: &str) -> usize {
    match target {
        "inspect" | "zip" => 40_000,
        "declarations" | "logs" => 1024,
        _ => 256,
    }
}

fn generators(target: &str) -> Vec<&'static Generator> {
    match target {
        "itanium" => vec![&ITANIUM],
        "msvc" => vec![&MSVC],
        "round_trip" | "readings" | "view" => vec![&ITANIUM, &MSVC],
        "gpu" | "filter" | "no_heap" | "c_api" => vec![&GPU, &ITANIUM, &MSVC],
        "text" | "profile" => vec![&TEXT],
        "declarations" => vec![&DECLARATIONS],
        _ => Vec::new(),
    }
}

/// The literals of the target's grammars, in libFuzzer's notation.
pub fn dictionary(target: &str) -> String {
    let literals = generators(target).into_iter().flat_map(|it| it.grammar().literals());
    let quoted = |word: &str| format!("\"{}\"\n", word.replace('\\', r"\\").replace('"', "\\\""));
    literals.filter(|word| word.len() > 1).map(quoted).collect()
}

pub fn seeds(root: &Path, target: &str) -> io::Result<BTreeSet<Vec<u8>>> {
    let mut seeds = BTreeSet::new();
    if let Some(generator) = generators(target).first() {
        let mut choices = Choices::seeded(0);
        let sentence = |term| generator.sentence_with(term, 8, &mut choices).text.into_bytes();
        seeds.extend(generator.terms().step_by(3).map(sentence));
    }
    for entry in
        ["snapshots", "tests"].into_iter().flat_map(|it| walkdir::WalkDir::new(root.join(it)))
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            seeds.extend(pieces(target, entry.path(), &fs::read(entry.path())?));
        }
    }
    seeds.retain(|seed| seed.len() <= max_length(target));
    Ok(seeds)
}

/// A table and a trace around each of the first names in `text`.
fn exports(text: &str) -> Vec<Vec<u8>> {
    let exports = text.split(['\t', '\n']).take(40).flat_map(|name| {
        [format!("n,A\r\n1,\"{name}\"\r\n"), format!("[{{\"A\": {name:?}, \"n\": 1.0}}]")]
    });
    exports.map(Vec::from).collect()
}

/// The parts of one file of test data that suit `target`.
fn pieces(target: &str, path: &Path, file: &[u8]) -> Vec<Vec<u8>> {
    let extension = path.extension().and_then(|it| it.to_str()).unwrap_or("");
    let is_under = |folder| path.iter().any(|it| it == folder);
    let is_source = matches!(extension, "cpp" | "cu" | "cuh" | "h" | "hip" | "cl");
    let text = str::from_utf8(file).unwrap_or("");
    let words = |is_wanted: fn(&str) -> bool| {
        let words = text.split(|it: char| it.is_whitespace() || it == '"');
        // A few hundred from each file do: a snapshot repeats its forms for each target.
        words.filter(|word| is_wanted(word)).take(400).map(Vec::from).collect()
    };
    match target {
        "inspect" if is_under("binaries") && !is_source => vec![file.into()],
        "zip" if extension == "whl" => vec![file.into()],
        "declarations" if is_source => text.split("\n\n").map(Vec::from).collect(),
        "filter" if is_under("tools") => text.lines().map(Vec::from).collect(),
        "text" if is_under("names") => text.split(['\t', '\n']).map(Vec::from).collect(),
        "profile" if is_under("names") => exports(text),
        "itanium" => words(|it| it.starts_with("_Z")),
        "msvc" => words(|it| it.contains('?') && it.contains('@')),
        "logs" if extension == "log" => text
            .split_inclusive('\n')
            .collect::<Vec<_>>()
            .chunks(3)
            .map(|it| it.concat().into())
            .collect(),
        "round_trip" | "no_heap" | "c_api" | "readings" | "view" => {
            words(|it| it.starts_with("_Z") || it.starts_with('?'))
        }
        "gpu" => words(|it| it.contains("__") || it.contains("_Z") && it.contains('.')),
        _ => Vec::new(),
    }
}

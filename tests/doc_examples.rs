//! Runs the `$ ` lines in the `console` blocks of the README and the manual, and compares what
//! they print with the lines below them. A line of `...` stands for any lines.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Debug, PartialEq)]
struct Example<'a> {
    line: usize,
    command: String,
    output: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::<Example>::new();
    let mut in_console = false;
    for (index, line) in page.lines().enumerate() {
        if line.starts_with("```") {
            in_console = line == "```console";
        } else if !in_console {
            continue;
        } else if let Some(command) = line.strip_prefix("$ ") {
            examples.push(Example { line: index + 1, command: command.into(), output: Vec::new() });
        } else {
            let example = examples.last_mut().expect("a console block starts with a command");
            if example.command.ends_with('\\') {
                example.command += &format!("\n{line}");
            } else {
                example.output.push(line.trim_end());
            }
        }
    }
    examples
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

fn run(command: &str) -> String {
    let commands = Path::new(env!("CARGO_BIN_EXE_kdemangle")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1\n{command}")])
        .env("PATH", format!("{}:{}", commands.display(), env::var("PATH").unwrap()))
        .env_remove("COLUMNS")
        .current_dir(ROOT)
        .stdin(Stdio::null())
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn the_examples_print_what_the_pages_say() {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = fs::read_dir(ROOT).unwrap().map(|entry| entry.unwrap().path()).chain(docs);
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    let (mut count, mut failures) = (0, String::new());
    for path in pages.filter(is_page) {
        for Example { line, command, output } in examples(&fs::read_to_string(&path).unwrap()) {
            let actual = run(&command);
            count += 1;
            if !matches(&output, &actual.trim_end().lines().map(str::trim_end).collect::<Vec<_>>())
            {
                failures += &format!("\n{}:{line}: $ {command}\n{actual}", path.display());
            }
        }
    }
    assert!(count > 0 && failures.is_empty(), "of {count} examples, these print:\n{failures}");
}

#[test]
fn a_wrong_example_would_fail() {
    let page = "```sh\n$ no\n```\n```console\n$ a \\\n  b\nx\n...\nz\n```\ntext";
    let [example] = &examples(page)[..] else { panic!("one example") };
    assert_eq!(example.command, "a \\\n  b");
    assert!(matches(&example.output, &["x", "y", "z"]) && matches(&example.output, &["x", "z"]));
    assert!(!matches(&example.output, &["x", "y"]) && !matches(&example.output, &["x", "z", ""]));
}

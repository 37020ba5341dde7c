//! Links that fail on this machine, with GCC.

use std::fs;
use std::process::Command;

use crate::{Run, run};

/// What is said of the errors of `script`. `$HERE` in `arguments` is where it ran.
fn after(script: &str, sources: &[(&str, &str)], arguments: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    sources.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).env("HERE", folder.path()).env("LC_ALL", "C").current_dir(&folder);
    let output = shell.output().unwrap();
    assert!(!output.status.success(), "{script}");
    let arguments = arguments.replace("$HERE", folder.path().to_str().unwrap());
    run(format!("--log - {arguments}").trim(), output.stderr)
}

#[track_caller]
fn assert_says(run: &Run, symbol: &str, key: &str, words: &str) {
    let said = run.line(symbol)[key].as_str().unwrap();
    assert!(run.code == 1 && said.contains(words), "{said}");
}

#[test]
#[ignore = "runs gcc"]
fn a_c_compiler_links_neither_the_cpp_runtime_nor_libm() {
    let main = "#include <cmath>\n#include <iostream>\n\
        int main(int n, char**) { std::cout << *new double(cbrt(n)); }";
    for script in ["gcc main.cpp", "gcc -c main.cpp && gcc $HERE/main.o"] {
        let run = after(script, &[("main.cpp", main)], "");
        for symbol in ["std::cout", "operator new", "operator<<"] {
            assert_says(&run, symbol, "fix", "with g++ or clang++");
        }
        assert_says(&run, "cbrt", "fix", "with -lm");
        assert_says(&run, "cbrt", "needed_by", "main.");
    }
}

#[test]
#[ignore = "runs g++"]
fn what_is_no_candidate_may_still_show_the_cause() {
    let library = "struct Base { virtual ~Base(); };\nBase::~Base() {}\nconst int limit = 3;\n\
        extern \"C\" const int* length_72() { return &limit; }";
    let main = "struct Base { virtual ~Base(); };\nstruct Own : Base {} own;\nextern const int limit;\n\
        extern \"C\" int length(), length_66(), lengthy();\n\
        int main() { return limit + length() + length_66() + lengthy(); }";
    let script = "g++ -c -fno-rtti lib.cpp && g++ main.cpp lib.o";
    let run = after(script, &[("lib.cpp", library), ("main.cpp", main)], "$HERE/lib.o");
    assert_says(&run, "typeinfo for Base", "fix", "Build lib.o without -fno-rtti");
    assert_says(&run, "limit", "fix", "add `extern`");
    assert_says(&run, "length_66", "message", "has length_72");
    assert_says(&run, "lengthy", "message", "or anything like it");
    let has_clue = |line: &&serde_json::Value| line["message"].to_string().contains("length_72");
    assert_eq!(run.lines.iter().filter(has_clue).count(), 2);
}

//! `kinspect undefined`, on binaries and logs that real tools made: see `record.sh`.

#[cfg(target_os = "linux")]
mod builds;
mod files;
mod lists;
mod logs;

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/undefined/recorded");

/// Names of functions, each with its cause.
type Causes = &'static [(&'static str, &'static str)];

struct Run {
    code: i32,
    lines: Vec<Value>,
    stderr: String,
}

/// Runs the command among the recorded files. `arguments` are split at spaces.
fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kinspect"));
    command.args(["undefined", "--json"]).args(arguments.split(' ')).current_dir(RECORDED);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.env_remove("LD_LIBRARY_PATH").spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let lines = str::from_utf8(&output.stdout).unwrap().lines().map(|line| line.parse().unwrap());
    let stderr = String::from_utf8(output.stderr).unwrap();
    Run { code: output.status.code().unwrap(), lines: lines.collect(), stderr }
}

impl Run {
    /// The cause for each function, by its own name.
    fn causes(&self) -> BTreeMap<&str, &str> {
        let causes = self.lines.iter().map(|line| {
            let name =
                line["text"].as_str().unwrap().split(['(', '<', '[']).next().unwrap().trim_end();
            (name.rsplit([':', ' ']).next().unwrap(), line["cause"].as_str().unwrap())
        });
        let causes = BTreeMap::from_iter(causes);
        assert_eq!(causes.len(), self.lines.len(), "{:#?}", self.lines);
        causes
    }

    fn line(&self, name: &str) -> &Value {
        self.lines.iter().find(|line| line["text"].as_str().unwrap().contains(name)).expect(name)
    }
}

/// The causes that `src/use.cpp` has on every platform, and then `more`.
fn expected(more: &[(&'static str, &'static str)]) -> BTreeMap<&'static str, &'static str> {
    let everywhere = [
        ("absent", "absent"),
        ("hidden", "not-exported"),
        ("constant", "const"),
        ("count", "parameter-count"),
        ("type", "parameter-type"),
        ("moved", "scope"),
        ("instance", "template-argument"),
        ("versioned", "inline-namespace"),
        ("method", "const"),
        ("polyfill", "polyfill"),
        ("linkage", "extern-c"),
    ];
    everywhere.iter().chain(more).copied().collect()
}

const MACOS: Causes = &[("tagged", "abi-tag")];
const LINUX: Causes = &[("tagged", "abi-tag"), ("string", "string-abi")];
/// A DLL has no trace of what it does not export.
const WINDOWS: Causes = &[
    ("hidden", "absent"),
    ("access", "access"),
    ("result", "return-type"),
    ("key", "class-vs-struct"),
];

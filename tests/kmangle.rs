//! `kmangle` as its users run it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const LINUX: &str = "--target=x86_64-linux-gnu";
const WINDOWS: &str = "--target=x86_64-pc-windows-msvc";

/// The exit code, standard output and standard error.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kmangle"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[track_caller]
fn lines(arguments: &[&str]) -> Vec<String> {
    let (code, stdout, stderr) = run(arguments, "");
    assert_eq!(code, 0, "{arguments:?}: {stderr}");
    stdout.lines().map(String::from).collect()
}

fn header(name: &str, text: &str) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, text).unwrap();
    format!("--file={}", path.display())
}

#[test]
fn the_roles_of_a_declared_kernel() {
    let kernel = "namespace same { static __global__ void same(int); }";
    for (arguments, symbol) in [
        (&[LINUX][..], "_ZN4sameL4sameEi"),
        (&[WINDOWS], "_ZN4sameL4sameEi"),
        (&[WINDOWS, "--role=stub"], "?__device_stub__same@same@@YAXH@Z"),
        (&[WINDOWS, "--role=stub-data"], "?__device_stub__same@same@@YAXH@Z.id"),
        (&[WINDOWS, "--role=handle"], "?same@0@YAXH@Z"),
        (&["--target=arm64-apple-macos", "--role=stub"], "__ZN4sameL19__device_stub__sameEi"),
        (&["--rdc", "--cuid=abc"], "_ZN4sameL4sameEi__intern__b04fd23c98500190"),
        (&["--rdc", "--tu-id=1f", "--role=descriptor"], "_ZN4sameL4sameEi.intern.1f.kd"),
        (&["--parameter=0"], "_ZN4sameL4sameEi_param_0"),
        (&["--rename=same=k"], "_ZN1kL1kEi"),
        (&["--nvcc"], "_ZN4same4sameEi"),
    ] {
        assert_eq!(lines(&[arguments, &[kernel]].concat()), [symbol], "{arguments:?}");
    }
}

#[test]
fn variables_blocks_and_constructors() {
    let managed = "static __managed__ int smv;";
    let rdc = ["-xhip", "--rdc", "--cuid=abc"];
    assert_eq!(lines(&[&rdc[..], &[managed]].concat()), ["_ZL3smv.static.b04fd23c98500190"]);
    assert_eq!(lines(&["--role=managed", managed]), ["_ZL3smv.managed"]);

    let opencl = ["-xopencl", "--target=amdgcn-amd-amdhsa", "--role=block-kernel", "--cuid=abc"];
    assert_eq!(
        lines(&[&opencl[..], &["kernel void outer(void);", "static void refill(void);"]].concat()),
        ["__outer_block_invoke_kernel", "__refill_block_invoke_kernel.intern.b04fd23c98500190"]
    );
    assert_eq!(lines(&[LINUX, "--role=base", "struct A { A(int); };"]), ["_ZN1AC2Ei"]);
}

#[test]
fn a_refused_input_leaves_an_empty_line_and_points_at_the_cause() {
    let input = "\u{feff}_Z1fv\r\n\r\n  _Z1fPX \r\nvoid g(handle_t);\r\nvoid h();\r\n";
    let (code, stdout, stderr) = run(&[LINUX], input);
    assert_eq!((code, stdout.as_str()), (1, "_Z1fv\n\n\n\n_Z1hv\n"));
    assert!(stderr.contains("line 3: unexpected character at byte 5"), "{stderr}");
    assert!(stderr.contains("  _Z1fPX\n       ^\n"), "{stderr}");
    assert!(stderr.contains("line 4, column 8: "), "{stderr}");
    assert!(stderr.contains("  void g(handle_t);\n         ^\n"), "{stderr}");

    assert_eq!(run(&["int", "ck"], "").1, "\nck\n");

    let (code, stdout, stderr) = run(&[], b"_Z4caf\xE9v\n");
    assert_eq!((code, stdout.as_str()), (1, "\n"));
    assert!(stderr.contains("not UTF-8 at byte 6"), "{stderr}");
}

#[test]
fn an_assumption_is_stated_once() {
    let (code, stdout, stderr) = run(&["--role=device", "?a@@YAXH@Z", "?b@@YAXH@Z"], "");
    assert_eq!((code, stdout.as_str()), (0, "_Z1ai\n_Z1bi\n"));
    assert_eq!(stderr.matches("assuming external linkage").count(), 1, "{stderr}");
}

#[test]
fn json_has_a_key_for_each_role() {
    let (code, stdout, _) =
        run(&["--all", "--json", "-xcuda", LINUX, "__global__ void k();", "_Z"], "");
    let records: Vec<Value> =
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let keys = ["symbol", "device", "stub", "handle", "error"];
    let values = json!(keys.map(|key| records[0].get(key).unwrap()));
    assert_eq!(values, json!(["_Z1kv", "_Z1kv", "_Z16__device_stub__kv", null, null]));
    assert_eq!(
        (code, &records[1]["input"], &records[1]["symbol"]),
        (1, &json!("_Z"), &Value::Null)
    );
    assert!(records[1]["error"].is_string());
}

#[test]
fn a_header_is_listed_or_is_the_context() {
    let file = header(
        "kernels.cuh",
        "\u{feff}#pragma once\r\ntypedef float real;\r\n__global__ void fill(real*);\r\n\
         void broken(missing_t);\r\nstruct A { A(); };\r\n\
         template<class T> __global__ void axpy(T*);\r\n",
    );
    let (code, stdout, stderr) = run(&[LINUX, &file], "");
    assert_eq!((code, stdout.as_str()), (1, "_Z4fillPf\n_ZN1AC1Ev\n_ZN1AC2Ev\n"));
    assert!(stderr.contains("kernels.cuh:4:13: "), "{stderr}");
    assert_eq!(run(&[LINUX, &file, "--role=stub"], "").1, "_Z19__device_stub__fillPf\n");
    assert_eq!(
        lines(&[LINUX, &file, "void g(real);", "fill", "--instantiate=axpy<real>"]),
        ["_Z1gf", "_Z4fillPf", "_Z4axpyIfEvPT_"]
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in [
        &["--role=stubb", "k"][..],
        &["--tu-id=xyz", "k"],
        &["--cuid=a", "--tu-id=1", "k"],
        &["--rename=A", "k"],
        &["--target=pdp11", "k"],
        &["--instantiate=k<int>"],
        &["--file=/no/such/file.h"],
    ] {
        let (code, stdout, stderr) = run(arguments, "");
        assert_eq!((code, stdout.as_str(), stderr.is_empty()), (2, "", false), "{arguments:?}");
    }
}

#[test]
fn a_limit_names_its_flag() {
    let (code, _, error) = run(&["--max-depth=4", "_Z1fPPPPPPi"], "");
    assert!(code == 1 && error.contains("(--max-depth raises it)"), "{error}");
}

#[test]
fn an_extension_gives_the_language_in_either_case() {
    for name in ["lower.cl", "UPPER.CL"] {
        assert_eq!(lines(&[&header(name, "uint twice(uint);")]), ["twice"]);
    }
}

#[test]
fn a_compiler_without_a_version_gets_a_note() {
    let notes = |compiler| run(&[LINUX, "--compiler", compiler, "void f();"], "").2;
    assert_eq!(notes("g++").matches("`g++` names no version: assuming gcc-16").count(), 1);
    assert_eq!(notes("g++-12") + &notes("nvcc"), "");
}

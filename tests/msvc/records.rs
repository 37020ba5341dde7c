//! How the tables in this directory are made.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/msvc")
}

fn run(program: &str, args: &[&str]) -> String {
    let output = Command::new(program).args(args).current_dir(directory()).output().expect(program);
    // llvm-undname's status only says that it could not read a symbol.
    let succeeded = output.status.success() || program.starts_with("llvm-undname");
    assert!(succeeded, "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The C++ symbols of `abi.cpp`, in the order of the object file.
fn compile(architecture: &str, define: &str, object: &str) -> Vec<String> {
    let object = format!("{}/{object}.obj", env!("CARGO_TARGET_TMPDIR"));
    let target = format!("--target={architecture}-pc-windows-msvc");
    let options = "-w -std=c++23 -fblocks -fms-extensions -fms-compatibility-version=19.40 -c";
    let mut args: Vec<_> = options.split(' ').collect();
    args.extend([&target, define, "abi.cpp", "-o", &object]);
    run("clang-22", &args);
    let names = run("llvm-nm-22", &["--just-symbol-name", "--no-sort", &object]);
    let is_cpp = |name: &&str| ["?", "_TI", "_CT"].iter().any(|mark| name.contains(mark));
    names.lines().filter(is_cpp).map(String::from).collect()
}

/// llvm-undname's text for each symbol, or an empty one.
fn undname(switch: Option<&str>, symbols: &[&str]) -> Vec<String> {
    let args: Vec<_> = switch.iter().chain(symbols).copied().collect();
    let output = run("llvm-undname-22", &args);
    let answers = output.split_terminator("\n\n");
    answers.map(|answer| answer.lines().nth(1).unwrap_or_default().into()).collect()
}

fn check(name: &str, rows: impl Iterator<Item = String>) {
    let table: String = rows.map(|row| row + "\n").collect();
    let path = directory().join(name);
    if env::var_os("KMANGLE_RECORD").is_some() {
        fs::write(&path, &table).unwrap();
    }
    assert!(fs::read_to_string(&path).unwrap() == table, "{name} is not what the tools say");
}

#[test]
#[ignore = "needs clang-22 and llvm-22"]
fn symbols_are_recorded() {
    let architectures = ["x86_64", "i686", "aarch64", "arm64ec"];
    let symbols = architectures.map(|architecture| compile(architecture, "-DNOTHING", "symbols"));
    let symbols: BTreeSet<_> = symbols.iter().flatten().map(String::as_str).collect();
    let symbols = Vec::from_iter(symbols);
    let texts = undname(None, &symbols);
    check(
        "symbols.tsv",
        symbols.iter().zip(texts).map(|(symbol, text)| format!("{symbol}\t{text}")),
    );
}

#[test]
#[ignore = "needs llvm-22"]
fn switches_are_recorded() {
    let symbols = [
        "?f@C@@UEBAP8C@@EBAHH@ZV?$T@P6AHH@Z$$A6AHH@Z$1?g@C@@SAHXZ@@@Z",
        "?x@?1??f@C@@SAHXZ@4P6AHH@ZEA",
        "?x@C@@1PEQC@@HEQ1@",
        "??BC@@QEAAP6AHH@ZXZ",
        "?f@C@@W7EAAXXZ",
        "??_9C@@$B7AA",
        "?f@@$$J0YAXXZ",
        "??__E?x@C@@2HA@@YAXXZ",
        "??_R0?AUC@@@8",
    ];
    let parts =
        ["access-specifier", "calling-convention", "return-type", "member-type", "variable-type"];
    let rows = parts.iter().flat_map(|part| {
        let switch = format!("--no-{part}");
        let texts = undname(Some(&switch), &symbols);
        symbols.iter().zip(texts).map(move |(symbol, text)| format!("{switch}\t{symbol}\t{text}"))
    });
    check("switches.tsv", rows);
}

#[test]
#[ignore = "needs clang-22 and llvm-22"]
fn renames_are_recorded() {
    let before = compile("x86_64", "-DNOTHING", "before");
    let after = compile("x86_64", "-Dgeo=Point", "after");
    assert_eq!(before.len(), after.len());
    // A hash cannot be renamed.
    let pairs = before.iter().zip(&after).filter(|(old, new)| old != new && !old.contains("??@"));
    let rows: BTreeSet<_> = pairs.map(|(old, new)| format!("{old}\t{new}")).collect();
    check("renames.tsv", rows.into_iter());
}

#[test]
#[ignore = "needs clang-22"]
fn kernels_are_recorded() {
    let options = "-w -std=c++17 --target=x86_64-pc-windows-msvc --offload-arch=gfx906 \
                       --cuda-host-only -nogpuinc -nogpulib -S -emit-llvm -o - kernels.hip";
    let host = run("clang-22", &options.split(' ').collect::<Vec<_>>());
    // The host registers each handle under its device name, and the handle points at the stub.
    let defining = |name: &str| host.lines().find(|line| line.starts_with(&format!("{name} = ")));
    let quoted = |line: &str, index| line.split('"').nth(index).unwrap().replace("\\00", "");
    let calls = host.lines().filter(|line| line.contains("call i32 @__hipRegisterFunction"));
    let rows = calls.map(|call| {
        let args: Vec<_> = call.split(", ptr ").collect();
        let (handle, device) = (defining(args[1]).unwrap(), defining(args[2]).unwrap());
        format!("{}\t{}\t{}", quoted(handle, 3), quoted(handle, 1), quoted(device, 1))
    });
    check("kernels.tsv", rows);
}

//! The Microsoft ABI against clang and llvm-undname, whose answers are recorded in this directory.
//!
//! `cargo test --test msvc -- --ignored` checks the records against clang-22, llvm-nm-22 and
//! llvm-undname-22. With `KMANGLE_RECORD=1` it writes them.

mod demangling;
mod encoding;
mod limits;
mod records;

/// The rows of a table, each with `N` fields.
fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    table.lines().map(|line| line.split('\t').collect::<Vec<_>>().try_into().expect(line))
}

/// Each symbol of `abi.cpp` on four architectures, and llvm-undname's text if it has one.
const SYMBOLS: &str = include_str!("symbols.tsv");
/// A switch of llvm-undname, a symbol, and its text under that switch.
const SWITCHES: &str = include_str!("switches.tsv");
/// The stub, handle and device name of each kernel in `kernels.hip`.
const KERNELS: &str = include_str!("kernels.tsv");
/// Each x64 symbol of `abi.cpp` that changes when its namespace is renamed `Point`, and the result.
const RENAMES: &str = include_str!("renames.tsv");

//! The fixtures on which compilers disagree, compiled by each of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use kmangle::Language;
use kmangle_tools::Result;
use kmangle_tools::clang::{self, Job, Side, Symbol};
use kmangle_tools::compilers::Driver::{self, Clang, Gcc, Nvcc};
use kmangle_tools::compilers::ptx_symbols;

/// One way to compile a fixture.
#[derive(Clone, Copy)]
pub enum Way {
    Linux(Driver),
    Windows(u32),
    Cuda { side: Side, rdc: bool },
}

use Way::{Cuda, Linux, Windows};

const DEVICE: Way = Cuda { side: Side::Device, rdc: false };
const NVCC: [Way; 4] = [
    DEVICE,
    Cuda { side: Side::Device, rdc: true },
    Cuda { side: Side::Host, rdc: false },
    Cuda { side: Side::Host, rdc: true },
];

#[rustfmt::skip]
pub const FIXTURES: [(&str, &[Way]); 5] = [
    ("templates.cpp", &[
        Linux(Clang(14)), Linux(Clang(16)), Linux(Clang(19)), Linux(Clang(22)), Linux(Clang(23)),
        Linux(Gcc(12)), Linux(Gcc(16)), DEVICE,
    ]),
    ("names.cpp", &[
        Linux(Clang(16)), Linux(Clang(22)), Linux(Clang(23)), Linux(Gcc(12)), Linux(Gcc(16)),
        Windows(16), Windows(22), Windows(23),
    ]),
    ("kernels.cu", &NVCC),
    ("aliases.cu", &NVCC),
    ("constants.cu", &NVCC),
];

/// A row for each symbol, with the ways that give it. The rows of one entity stand together.
pub fn snapshot(file: &str, ways: &[Way], scratch: &Path) -> Result<String> {
    let mut rows = BTreeMap::<_, Vec<String>>::new();
    for &way in ways {
        for Symbol { name, kind } in compile(file, way, scratch)? {
            let is_made_up = ["_ZZ", "_ZGV"].iter().any(|it| name.starts_with(it))
                || name.contains("__wrapper_");
            if let Some(start) = name.find("q_").filter(|_| kind != 'U' && !is_made_up) {
                let entity = name[start..].split(|it: char| !it.is_ascii_lowercase() && it != '_');
                let key = (entity.take(1).collect::<String>(), without_path_hash(&name, file));
                rows.entry(key).or_default().push(title(way));
            }
        }
    }
    let rows = rows.iter().map(|((_, symbol), ways)| format!("{symbol}\t{}\n", ways.join(" ")));
    Ok(rows.collect())
}

fn title(way: Way) -> String {
    match way {
        Linux(driver) => driver.compiler().to_string(),
        Windows(version) => format!("clang-{version}/msvc"),
        Cuda { side, rdc } => {
            let side = if side == Side::Host { "host" } else { "device" };
            format!("nvcc/{side}{}", if rdc { "/rdc" } else { "" })
        }
    }
}

/// nvcc's TU id starts with a hash of the absolute path, which becomes zeros.
fn without_path_hash(symbol: &str, file: &str) -> String {
    let mut symbol = symbol.to_owned();
    let after_hash = format!("_{}_{}_", file.len(), file.replace('.', "_"));
    for (at, _) in symbol.clone().match_indices(&after_hash) {
        symbol.replace_range(at - 8..at, "00000000");
    }
    symbol
}

/// It runs in `scratch`, since nvcc leaves files and clang hashes the path as it is given.
fn compile(file: &str, way: Way, scratch: &Path) -> Result<Vec<Symbol>> {
    let folder = clang::root().join("tests/fixtures/compilers");
    for name in [file, "helpers.h"] {
        fs::copy(folder.join(name), scratch.join(name))?;
    }
    let clang_for = |version, target| {
        Job { version, target, language: Language::Cpp, side: Side::Host, rdc: false }.command()
    };
    let mut command = match way {
        Linux(Clang(version)) => clang_for(version, "x86_64-linux-gnu"),
        Linux(driver) => driver.for_cpp(),
        Windows(version) => clang_for(version, "x86_64-pc-windows-msvc"),
        Cuda { rdc, .. } => Nvcc.for_cuda(rdc),
    };
    let makes_ptx = matches!(way, Cuda { side: Side::Device, .. });
    command.current_dir(scratch).arg(if makes_ptx { "-ptx" } else { "-c" });
    clang::stdout(command.args(["-w", file, "-o", "output"]))?;
    let output = scratch.join("output");
    if makes_ptx { ptx_symbols(&output) } else { clang::symbols(&output) }
}

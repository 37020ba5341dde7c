//! What LLVM's demanglers print.

use std::collections::HashMap;
use std::process::Command;

use kmangle_tools::Result;
use kmangle_tools::clang::{self, Symbol};

/// The text of each symbol. It is empty where LLVM cannot read it.
pub fn texts(symbols: &[Symbol]) -> Result<Vec<String>> {
    let names = || symbols.iter().map(|symbol| symbol.name.as_str());
    // An argument that starts with `@`, as a fastcall name does, would be read as a file.
    let itanium = names().filter(|name| !name.starts_with(['?', '@']));
    let filtered = clang::stdout(Command::new("llvm-cxxfilt-22").args(itanium.clone()))?;
    let mut texts: HashMap<&str, &str> = itanium.zip(filtered.lines()).collect();

    // It echoes each name, then prints the text if there is one, then an empty line.
    let msvc = names().filter(|name| name.starts_with('?'));
    let undecorated =
        String::from_utf8(clang::output(Command::new("llvm-undname-22").args(msvc))?.stdout)?;
    texts.extend(undecorated.split("\n\n").filter_map(|answer| answer.split_once('\n')));

    let text = |name| {
        texts.get(name).filter(|&&text| text != name).map_or(String::new(), |&text| text.into())
    };
    Ok(names().map(text).collect())
}

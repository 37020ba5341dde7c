//! What clang makes of a batch of cases.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use kmangle_tools::Result;
use kmangle_tools::clang::{self, Side};

use crate::generate::{Case, HEADERS};
use crate::setting::{SOURCE, Setting};

/// The symbols of each side, as the target's object files would spell them.
#[derive(Default)]
pub struct Symbols {
    host: HashSet<String>,
    device: HashSet<String>,
}

impl Symbols {
    pub fn on(&self, side: Side) -> &HashSet<String> {
        if side == Side::Host { &self.host } else { &self.device }
    }
}

pub struct Judge<'a> {
    pub setting: &'a Setting,
    pub folder: &'a Path,
}

impl Judge<'_> {
    /// Precompiles the headers of the standard library, and says whether clang has them all.
    pub fn prepare_library(&self) -> Result<bool> {
        let includes: String =
            HEADERS.split(' ').map(|name| format!("#include <{name}>\n")).collect();
        // macOS's C library defines `__restrict` away.
        fs::write(self.folder.join("library.h"), includes + "#undef __restrict\n")?;
        let mut command = self.command(Side::Host);
        command.args([
            "-x",
            "c++-header",
            "-fpch-instantiate-templates",
            "library.h",
            "-o",
            "library.pch",
        ]);
        Ok(clang::output(&mut command)?.status.success())
    }

    /// Compiles `cases`, and takes out those that clang rejects.
    pub fn symbols(&self, cases: &mut Vec<Case>) -> Result<Symbols> {
        let mut symbols = Symbols::default();
        if self.setting.is_offloading() {
            symbols.device = self.symbols_on(cases, Side::Device)?;
        }
        symbols.host = self.symbols_on(cases, Side::Host)?;
        Ok(symbols)
    }

    fn symbols_on(&self, cases: &mut Vec<Case>, side: Side) -> Result<HashSet<String>> {
        while let Some(errors) = self.compile(cases, side)? {
            let lines = errors.split(SOURCE).skip(1).filter_map(|place| place.split(':').nth(1));
            let mut rejected: HashSet<usize> = lines.filter_map(|line| line.parse().ok()).collect();
            if rejected.is_empty() {
                rejected.insert(self.first_to_crash(cases, side, &errors)?);
            }
            let mut numbers = 1..;
            cases.retain(|_| numbers.next().is_some_and(|line| !rejected.contains(&line)));
        }
        let symbols = clang::symbols(&self.folder.join("cases.bc"))?;
        Ok(symbols.into_iter().map(|symbol| symbol.name).collect())
    }

    /// The line of the first case on which clang fails without saying where.
    fn first_to_crash(&self, cases: &[Case], side: Side, errors: &str) -> Result<usize> {
        if self.compile(&[], side)?.is_some() {
            return Err(format!("clang fails for {}:\n{errors}", self.setting).into());
        }
        let (mut good, mut bad) = (0, cases.len());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            match self.compile(&cases[good..middle], side)? {
                Some(_) => bad = middle,
                None => good = middle,
            }
        }
        Ok(bad)
    }

    /// clang's errors, if it fails. It stops at bitcode, whose symbol table is the object's.
    fn compile(&self, cases: &[Case], side: Side) -> Result<Option<String>> {
        let lines: Vec<_> = cases.iter().map(|case| case.for_clang.as_str()).collect();
        fs::write(self.folder.join(SOURCE), lines.join("\n"))?;
        let prelude = if self.setting.is_opencl() {
            fs::write(
                self.folder.join("half.h"),
                "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n",
            )?;
            "-include half.h"
        } else if self.setting.has_library {
            "-include-pch library.pch"
        } else {
            "-ffreestanding -include stddef.h -include stdint.h"
        };
        let mut command = self.command(side);
        command.args(prelude.split(' ')).args(["-c", "-emit-llvm", "-o", "cases.bc", SOURCE]);
        command.args(["-Xclang", "-mno-constructor-aliases", "-Xclang", "-disable-llvm-passes"]);
        let output = clang::output(&mut command)?;
        Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into()))
    }

    fn command(&self, side: Side) -> Command {
        let mut command = self.setting.job(side).command();
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1").current_dir(self.folder);
        command.args(["-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking"]);
        command
            .args(["-fdiagnostics-format=clang", "-fno-crash-diagnostics"])
            .args(&self.setting.flags);
        command
    }
}

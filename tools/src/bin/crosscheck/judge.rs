//! What clang makes of a batch of cases.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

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
    /// Whether clang finds all the headers of the standard library.
    pub fn finds_library(&self) -> Result<bool> {
        let setting = &Setting { has_library: true, ..self.setting.clone() };
        Ok(Judge { setting, ..*self }.compile(&[], Side::Host, "-E")?.is_none())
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
        while let Some(errors) = self.compile(cases, side, "-c")? {
            let lines =
                errors.lines().filter_map(|line| line.strip_prefix(SOURCE)?.split(':').nth(1));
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
        if self.compile(&[], side, "-c")?.is_some() {
            return Err(format!("clang fails for {}:\n{errors}", self.setting).into());
        }
        let (mut good, mut bad) = (0, cases.len());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            match self.compile(&cases[good..middle], side, "-c")? {
                Some(_) => bad = middle,
                None => good = middle,
            }
        }
        Ok(bad)
    }

    /// clang's errors, if it fails. It stops at bitcode, whose symbol table is the object's.
    fn compile(&self, cases: &[Case], side: Side, action: &str) -> Result<Option<String>> {
        let lines: Vec<_> = cases.iter().map(|case| case.for_clang.as_str()).collect();
        fs::write(self.folder.join(SOURCE), lines.join("\n"))?;
        fs::write(self.folder.join("prelude.h"), self.prelude())?;
        let mut command = self.setting.job(side).command();
        command.current_dir(self.folder).args(&self.setting.flags);
        command.args((!self.setting.has_library).then_some("-ffreestanding"));
        command.args(["-include", "prelude.h", "-w", "-ferror-limit=0", "-fno-caret-diagnostics"]);
        command.args([
            "-fdiagnostics-format=clang",
            "-fno-spell-checking",
            "-fno-crash-diagnostics",
        ]);
        command.args(["-Xclang", "-mno-constructor-aliases", "-Xclang", "-disable-llvm-passes"]);
        let output = clang::output(command.args([action, "-emit-llvm", "-o", "cases.bc", SOURCE]))?;
        Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into()))
    }

    fn prelude(&self) -> String {
        if self.setting.is_opencl() {
            return "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n".into();
        }
        let library = HEADERS.split(' ').filter(|_| self.setting.has_library);
        let headers = ["stddef.h", "stdint.h"].into_iter().chain(library);
        let includes: String = headers.map(|header| format!("#include <{header}>\n")).collect();
        // macOS's C library defines it away.
        includes + "#undef __restrict\n"
    }
}

//! The answer to one whole symbol, in each of the forms that the flags ask for.

use std::io::{self, Write};

use kmangle::{Demangler, Error, ErrorKind};

use crate::args::{Args, Format};
use crate::common::Diagnostic;
use crate::json;

/// Answers whole symbols. Each thread has its own.
pub struct Answerer<'a> {
    args: &'a Args,
    demangler: Demangler,
}

impl<'a> Answerer<'a> {
    pub fn new(args: &'a Args) -> Self {
        Self { args, demangler: Demangler::new(args.options()) }
    }

    /// Writes the answer, and gives the reason if `symbol` could not be read.
    pub fn answer(&mut self, out: &mut impl Write, symbol: &[u8]) -> io::Result<Option<Error>> {
        if self.args.json {
            let symbol = symbol.trim_ascii();
            let parsed = self.demangler.parse(symbol);
            json::write(out, symbol, &parsed)?;
            return Ok(parsed.err());
        }
        let (text, error) = match self.demangler.demangle_bytes(symbol.trim_ascii()) {
            _ if self.args.cxxfilt.format == Format::None => (symbol, None),
            Ok(text) => (text, None),
            Err(error) => (symbol, Some(error)),
        };
        let quote: &[u8] = if self.args.cxxfilt.quote && text != symbol { b"\"" } else { b"" };
        [quote, text, quote, b"\n"].iter().try_for_each(|piece| out.write_all(piece))?;
        Ok(error)
    }
}

/// Says on standard error why `symbol`, from `line` of the input, could not be read.
pub fn report(line: Option<u64>, symbol: &[u8], error: Error) {
    let flag = match error.kind() {
        ErrorKind::InputLimit => " (--max-input raises it)",
        ErrorKind::OutputLimit => " (--max-output raises it)",
        ErrorKind::DepthLimit => " (--max-depth raises it)",
        ErrorKind::StepLimit => " (--max-steps raises it)",
        _ => "",
    };
    let diagnostic = Diagnostic::error(format_args!("{error}{flag}"));
    let diagnostic = diagnostic.pointing(symbol.trim_ascii(), error.offset());
    match line {
        Some(line) => diagnostic.at(format_args!("line {line}")).report(),
        None => diagnostic.report(),
    }
}

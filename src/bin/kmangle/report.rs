//! Results on standard output, and what went wrong on standard error.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use kmangle::{MangleError, MangleErrorKind, Mangled, Role};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::args::Args;
use crate::common::{Diagnostic, Fatal, LimitArgs, Outcome, Stdout, printable, write_json};

type Answer = Result<Mangled, MangleError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Symbol,
    Family,
    Json { with_roles: bool },
}

impl Layout {
    pub fn of(args: &Args) -> Self {
        match (args.json, args.all) {
            (true, with_roles) => Self::Json { with_roles },
            (false, true) => Self::Family,
            (false, false) => Self::Symbol,
        }
    }
}

pub struct Reporter {
    layout: Layout,
    outcome: Outcome,
    has_printed: bool,
    /// A note is given once, however many inputs it holds for.
    notes: HashSet<String>,
}

impl Reporter {
    pub fn new(layout: Layout) -> Self {
        Self { layout, outcome: Outcome::Success, has_printed: false, notes: HashSet::new() }
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Answers a blank line with one, so that output and input stay side by side.
    pub fn blank(&mut self, out: &mut Stdout) -> Result<(), Fatal> {
        if self.layout == Layout::Symbol {
            writeln!(out)?;
        }
        Ok(())
    }

    pub fn input(
        &mut self,
        out: &mut Stdout,
        input: &str,
        place: Option<String>,
        answer: Answer,
    ) -> Result<(), Fatal> {
        let error = match answer {
            Ok(mangled) => return self.accept(out, input, &mangled),
            Err(error) => error,
        };
        self.print_refusal(out, input, &error.to_string())?;
        let lines: Vec<_> = input.lines().collect();
        let mut diagnostic = pointing(&error, &lines);
        if error.offset().is_none() && error.line_and_column().is_none() {
            diagnostic = diagnostic.pointing(input, 0);
        }
        let position = error.line_and_column().map(|(line, column)| match &place {
            Some(place) => format!("{place}, column {column}"),
            None => format!("{line}:{column}"),
        });
        self.refuse(out, diagnostic, position.or(place))
    }

    pub fn not_utf8(
        &mut self,
        out: &mut Stdout,
        line: &[u8],
        place: Option<String>,
        offset: usize,
    ) -> Result<(), Fatal> {
        let message = format!("not UTF-8 at byte {offset}");
        self.print_refusal(out, &String::from_utf8_lossy(line), &message)?;
        self.refuse(out, Diagnostic::error(message).pointing(line, offset), place)
    }

    /// One function or variable of the header at `path`. One that is refused has no line.
    pub fn declared(
        &mut self,
        out: &mut Stdout,
        path: &Path,
        lines: &[&str],
        answer: Answer,
    ) -> Result<(), Fatal> {
        let error = match answer {
            Ok(mangled) => return self.accept(out, mangled.declared().unwrap_or(""), &mangled),
            Err(error) => error,
        };
        let place = match error.line_and_column() {
            Some((line, column)) => format!("{}:{line}:{column}", path.display()),
            None => path.display().to_string(),
        };
        if matches!(self.layout, Layout::Json { .. }) {
            self.print_refusal(out, &place, error.message())?;
        }
        self.refuse(out, pointing(&error, lines), Some(place))
    }

    fn accept(&mut self, out: &mut Stdout, input: &str, mangled: &Mangled) -> Result<(), Fatal> {
        match self.layout {
            Layout::Symbol => writeln!(out, "{}", printable(mangled.symbol()))?,
            Layout::Family => self.print_family(out, mangled)?,
            Layout::Json { with_roles } => {
                write_json(out, &Record { input, with_roles, answer: Ok(mangled) })?
            }
        }
        for note in mangled.notes() {
            if self.notes.insert(note.into()) {
                out.flush()?;
                Diagnostic::note(note).report();
            }
        }
        Ok(())
    }

    fn print_family(&mut self, out: &mut Stdout, mangled: &Mangled) -> Result<(), Fatal> {
        if std::mem::replace(&mut self.has_printed, true) {
            writeln!(out)?;
        }
        let width = mangled.family().map(|(role, _)| role.as_str().len()).max().unwrap_or(0);
        for (role, symbol) in mangled.family() {
            writeln!(out, "{role:width$}  {}", printable(symbol))?;
        }
        Ok(())
    }

    fn print_refusal(&self, out: &mut Stdout, input: &str, error: &str) -> Result<(), Fatal> {
        match self.layout {
            Layout::Json { with_roles } => {
                write_json(out, &Record { input, with_roles, answer: Err(error) })?
            }
            _ => writeln!(out)?,
        }
        Ok(())
    }

    fn refuse(
        &mut self,
        out: &mut Stdout,
        diagnostic: Diagnostic,
        place: Option<String>,
    ) -> Result<(), Fatal> {
        self.outcome = Outcome::Refused;
        out.flush()?;
        place.into_iter().fold(diagnostic, Diagnostic::at).report();
        Ok(())
    }
}

/// The message of `error`, with a caret under its place in `lines`.
fn pointing(error: &MangleError, lines: &[&str]) -> Diagnostic {
    let remedy = match error.kind() {
        MangleErrorKind::Symbol(kind) => LimitArgs::remedy(kind),
        _ => "",
    };
    let diagnostic = Diagnostic::error(format_args!("{}{remedy}", error.message()));
    let in_declaration = error.line_and_column().and_then(|(line, column)| {
        let text = *lines.get((line as usize).checked_sub(1)?)?;
        let mut rest = text.chars();
        _ = (column as usize).checked_sub(2).and_then(|before| rest.nth(before));
        Some((text, text.len() - rest.as_str().len()))
    });
    let in_symbol = || Some((lines.first()?.trim(), error.offset()?));
    match in_declaration.or_else(in_symbol) {
        Some((text, offset)) => diagnostic.pointing(text, offset),
        None => diagnostic,
    }
}

/// One line of `--json`. With `--all` it has a key for every role.
struct Record<'a> {
    input: &'a str,
    with_roles: bool,
    answer: Result<&'a Mangled, &'a str>,
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mangled = self.answer.ok();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("input", self.input)?;
        map.serialize_entry("symbol", &mangled.map(Mangled::symbol))?;
        for &role in Role::ALL.iter().filter(|_| self.with_roles) {
            let member = mangled.and_then(|mangled| mangled.family().find(|it| it.0 == role));
            map.serialize_entry(role.as_str(), &member.map(|(_, symbol)| symbol))?;
        }
        map.serialize_entry("error", &self.answer.err())?;
        map.end()
    }
}

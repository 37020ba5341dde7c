//! Messages on standard error, with a caret under the cause.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};

use clap::builder::styling::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Colours, printable};

/// Characters shown on each side of the caret: a symbol can be a megabyte long.
const CONTEXT: usize = 48;

/// How serious a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input was refused.
    Error,
    /// The result may not be what was meant.
    Warning,
    /// An assumption, or a hint.
    Note,
}

impl Severity {
    /// The word for it, and that word's colour.
    pub fn label(self) -> (&'static str, Style) {
        let (word, colour) = match self {
            Self::Error => ("error", AnsiColor::Red),
            Self::Warning => ("warning", AnsiColor::Yellow),
            Self::Note => ("note", AnsiColor::Cyan),
        };
        (word, colour.on_default().bold())
    }
}

/// One message for standard error.
#[derive(Debug)]
#[must_use = "nothing is printed until `report`"]
pub struct Diagnostic {
    severity: Severity,
    place: Option<String>,
    message: String,
    excerpt: Option<(String, String)>,
}

impl Diagnostic {
    /// A message of any severity.
    pub fn new(severity: Severity, message: impl Display) -> Self {
        Self { severity, place: None, message: message.to_string(), excerpt: None }
    }

    /// An error.
    pub fn error(message: impl Display) -> Self {
        Self::new(Severity::Error, message)
    }

    /// A note.
    pub fn note(message: impl Display) -> Self {
        Self::new(Severity::Note, message)
    }

    /// Says where: `line 3`, `kernels.cuh:3:14`.
    pub fn at(self, place: impl Display) -> Self {
        Self { place: Some(place.to_string()), ..self }
    }

    /// Shows the line of `input` that holds the byte at `offset`, with a caret under that byte.
    pub fn pointing(self, input: impl AsRef<[u8]>, offset: usize) -> Self {
        let input = input.as_ref();
        let (before, after) = input.split_at(offset.min(input.len()));
        // No more is looked at than can be shown: one long line may have many errors.
        let reach = (CONTEXT + 2) * char::MAX_LEN_UTF8;
        let before = &before[before.len().saturating_sub(reach)..];
        let after = &after[..after.len().min(reach)];
        let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let before = before.rsplit(is_line_end).next().unwrap_or_default();
        let after = after.split(is_line_end).next().unwrap_or_default();
        let before = clipped(String::from_utf8_lossy(before).chars().rev());
        let after = clipped(String::from_utf8_lossy(after).chars());
        let before: String = before.chars().rev().collect();
        Self { excerpt: Some((printable(&before).into(), printable(&after).into())), ..self }
    }

    /// Prints the message.
    pub fn report(self) {
        let colours = Colours::of(&io::stderr());
        let (word, style) = self.severity.label();
        let mut text = format!("{}: {}: ", env!("CARGO_BIN_NAME"), colours.paint(style, word));
        if let Some(place) = &self.place {
            _ = write!(text, "{}: ", printable(place));
        }
        for line in self.message.split('\n') {
            _ = writeln!(text, "{}", printable(line));
        }
        if let Some((before, after)) = &self.excerpt {
            let (indent, caret) = (before.width(), colours.paint(style, '^'));
            _ = writeln!(text, "  {before}{after}\n  {:indent$}{caret}", "");
        }
        // With standard error gone there is nowhere left to complain.
        _ = io::stderr().write_all(text.as_bytes());
    }
}

/// The first [`CONTEXT`] characters, and an ellipsis for any more.
fn clipped(chars: impl Iterator<Item = char>) -> String {
    let mut chars = chars.map(|c| if c == '\t' { ' ' } else { c });
    let mut text: String = chars.by_ref().take(CONTEXT).collect();
    text.extend(chars.next().map(|_| '…'));
    text
}

//! How a command ends: its exit code and its last words.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use super::{Diagnostic, Stdout, stdout};

/// How a command that ran to its end went. Of two outcomes, `max` is the worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Exit code 0.
    #[default]
    Success = 0,
    /// Exit code 1: an input was refused, or a hazard was found.
    Refused = 1,
    /// Exit code 2: wrong usage or an unreadable file.
    Unusable = 2,
}

/// What stops a command early.
#[derive(Debug)]
pub enum Fatal {
    /// The reader of standard output has gone, as `head` does. Not an error.
    ClosedPipe,
    /// Wrong usage, or a failure to read or write.
    Message(String),
}

impl Fatal {
    /// Stops with `message` and exit code 2.
    pub fn new(message: impl ToString) -> Self {
        Self::Message(message.to_string())
    }

    /// A file could not be read.
    pub fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Message(format!("cannot read {}: {cause}", path.display()))
    }
}

impl From<io::Error> for Fatal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(error),
        }
    }
}

/// For output that follows a verdict, which stands whether or not anyone reads on.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Runs a command on buffered standard output, and turns its result into the exit code.
pub fn run(command: impl FnOnce(&mut Stdout) -> Result<Outcome, Fatal>) -> ExitCode {
    let mut out = stdout();
    let result = command(&mut out);
    let flushed = unless_closed(out.flush()).map_err(Fatal::from);
    let outcome = match result.and_then(|outcome| flushed.map(|()| outcome)) {
        Ok(outcome) => outcome,
        Err(Fatal::ClosedPipe) => Outcome::Success,
        Err(Fatal::Message(message)) => {
            Diagnostic::error(message).report();
            Outcome::Unusable
        }
    };
    ExitCode::from(outcome as u8)
}

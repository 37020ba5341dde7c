//! A line on the terminal that shows how far a long scan has got.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::common::printable;
use crate::table::clip;

const QUIET_AT_FIRST: Duration = Duration::from_millis(250);
const INTERVAL: Duration = Duration::from_millis(80);
const ERASE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    /// `None` unless standard error is a terminal.
    width: Option<usize>,
    due: Instant,
    shown: bool,
}

impl Progress {
    pub fn new() -> Self {
        let width = terminal_size::terminal_size_of(io::stderr()).map(|(width, _)| width.0.into());
        Self { width, due: Instant::now() + QUIET_AT_FIRST, shown: false }
    }

    pub fn show(&mut self, path: &Path, done: u64, size: u64) {
        let Some(width) = self.width.filter(|_| Instant::now() >= self.due) else { return };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let line = format!(
            "{:3}% of {} MB  {}",
            done * 100 / size.max(1),
            size.div_ceil(1_000_000),
            printable(&name)
        );
        // Progress that cannot be shown is no reason to stop.
        _ = write!(io::stderr(), "{ERASE_LINE}{}", clip(&line, width.saturating_sub(1)));
        (self.due, self.shown) = (Instant::now() + INTERVAL, true);
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.shown) {
            _ = write!(io::stderr(), "{ERASE_LINE}");
        }
    }
}

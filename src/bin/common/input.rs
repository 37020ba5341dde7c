//! Text as users save it: UTF-8 or UTF-16 with a byte order mark, with either line ending.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Fatal;

/// What becomes of a UTF-8 byte order mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bom {
    /// It is dropped.
    Strip,
    /// It passes through, as any other bytes do.
    Keep,
}

/// `reader` with UTF-16 turned into UTF-8. All else stays as it is, invalid UTF-8 included.
pub fn decoded(
    reader: impl Read + Send + 'static,
    bom: Bom,
) -> io::Result<Box<dyn Read + Send + 'static>> {
    let mut reader = BufReader::new(reader);
    // The decoder waits for three bytes, and would keep a debugger waiting on a shorter line.
    if let [b'\n'] | [_, b'\n'] = reader.fill_buf()? {
        return Ok(Box::new(reader));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.utf8_passthru(true).strip_bom(bom == Bom::Strip).build(reader)))
}

/// The text of a file. Bytes that are not UTF-8, as in a Latin-1 comment, become U+FFFD.
pub fn read_file(path: &Path) -> Result<String, Fatal> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| decoded(file, Bom::Strip)?.read_to_end(&mut bytes))
        .map_err(|error| Fatal::unreadable(path, error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Calls `answer` with the number (from 1) and the trimmed bytes of each line of standard input.
/// `out` is flushed before each wait for input, so that a caller can go line by line.
pub fn for_each_line<W: Write>(
    out: &mut W,
    mut answer: impl FnMut(&mut W, usize, &[u8]) -> Result<(), Fatal>,
) -> Result<(), Fatal> {
    let unreadable = |error| Fatal::unreadable(Path::new("standard input"), error);
    let input = decoded(io::stdin(), Bom::Strip).map_err(unreadable)?;
    let mut input = BufReader::with_capacity(64 << 10, input);
    let mut line = Vec::new();
    for number in 1.. {
        if !input.buffer().contains(&b'\n') {
            out.flush()?;
        }
        line.clear();
        if input.read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            break;
        }
        answer(out, number, line.trim_ascii())?;
    }
    Ok(())
}

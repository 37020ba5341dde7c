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
fn decoded(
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

/// Standard input, decoded.
pub fn stdin(bom: Bom) -> Result<impl Read + Send, Fatal> {
    decoded(io::stdin(), bom).map_err(unreadable)
}

fn unreadable(error: io::Error) -> Fatal {
    Fatal::unreadable(Path::new("standard input"), error)
}

/// The text of a file. Bytes that are not UTF-8, as in a Latin-1 comment, become U+FFFD.
pub fn read_file(path: &Path) -> Result<String, Fatal> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| decoded(file, Bom::Strip)?.read_to_end(&mut bytes))
        .map_err(|error| Fatal::unreadable(path, error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A line of standard input.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Without the white space around it.
    pub text: &'a [u8],
}

/// Calls `answer` with all the lines of standard input that have arrived, again and again.
/// `out` is flushed before each wait for input, so that a caller can go line by line.
pub fn for_each_batch<W: Write>(
    out: &mut W,
    mut answer: impl FnMut(&mut W, Vec<Line>) -> Result<(), Fatal>,
) -> Result<(), Fatal> {
    let input = stdin(Bom::Strip)?;
    let mut input = BufReader::with_capacity(256 << 10, input);
    let (mut batch, mut numbers) = (Vec::new(), 1..);
    while input.read_until(b'\n', &mut batch).map_err(unreadable)? > 0 {
        let arrived = memchr::memrchr(b'\n', input.buffer()).map_or(0, |last| last + 1);
        batch.extend_from_slice(&input.buffer()[..arrived]);
        input.consume(arrived);
        let lines = batch.split_inclusive(|&byte| byte == b'\n');
        // A carriage return on its own ends a line too.
        let lines = lines
            .flat_map(|line| line.trim_ascii_end().split(|&byte| byte == b'\r'))
            .zip(&mut numbers);
        answer(
            out,
            lines.map(|(text, number)| Line { number, text: text.trim_ascii() }).collect(),
        )?;
        out.flush()?;
        batch.clear();
    }
    Ok(())
}

/// As [`for_each_batch`], with the number and the text of one line at a time.
pub fn for_each_line<W: Write>(
    out: &mut W,
    mut answer: impl FnMut(&mut W, usize, &[u8]) -> Result<(), Fatal>,
) -> Result<(), Fatal> {
    for_each_batch(out, |out, lines| {
        lines.iter().try_for_each(|line| answer(out, line.number, line.text))
    })
}

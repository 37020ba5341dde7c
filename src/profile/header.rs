//! Finds a table's header below whatever a profiler and the profiled program have printed.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};

/// The first is for a table of one column.
const DELIMITERS: [u8; 3] = *b",;\t";
/// Lines that are split in search of a header. Others are passed over at a glance.
const MOST_TRIED: usize = 256;

/// Where a table starts, and how it is written.
pub(super) struct Start {
    pub offset: usize,
    pub delimiter: u8,
    /// The title as the header has it, perhaps in another case.
    pub title: Vec<u8>,
}

pub(super) fn reader<R: Read>(delimiter: u8, input: R) -> Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(input)
}

/// The first line of `text` with a cell that is `column`, or else that in another case.
pub(super) fn find(text: &[u8], column: &str) -> Option<Start> {
    let find = |is_match: fn(&[u8], &[u8]) -> bool| {
        let column = column.as_bytes();
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|it| b"\",;\t \r\n".contains(it));
        let may_have = |line: &[u8]| {
            line.windows(column.len().max(1)).enumerate().any(|(at, window)| {
                is_match(window, column)
                    && is_edge(line[..at].last())
                    && is_edge(line.get(at + column.len()))
            })
        };
        lines(text).filter(|(_, line)| may_have(line)).take(MOST_TRIED).find_map(
            |(offset, line)| {
                let starts = delimiters(line).filter_map(|delimiter| {
                    let cells = split(delimiter, line);
                    let title =
                        cells.iter().map(<[u8]>::trim_ascii).find(|cell| is_match(cell, column))?;
                    Some((cells.len(), Start { offset, delimiter, title: title.into() }))
                });
                starts.min_by_key(|(cells, _)| Reverse(*cells)).map(|(_, start)| start)
            },
        )
    };
    find(<[u8]>::eq).or_else(|| find(<[u8]>::eq_ignore_ascii_case))
}

/// The titles of the line that looks most like a header: the widest without numbers or C++.
pub(super) fn likely_titles(text: &[u8]) -> Vec<String> {
    let has_cells = |line: &&[u8]| DELIMITERS.iter().any(|delimiter| line.contains(delimiter));
    let lines = || lines(text).map(|(_, line)| line);
    let lines = lines().filter(has_cells).take(MOST_TRIED).chain(lines().take(1));
    let rows = lines.flat_map(|line| delimiters(line).map(|delimiter| split(delimiter, line)));
    let is_title = |cell: &[u8]| {
        let count = |bytes: &[u8]| cell.iter().filter(|byte| bytes.contains(byte)).count();
        !is_number(cell) && count(b"(<") == count(b")>")
    };
    let header = rows.filter(|row| row.iter().all(is_title)).min_by_key(|row| Reverse(row.len()));
    let titles = header.iter().flatten().map(<[u8]>::trim_ascii).filter(|it| !it.is_empty());
    titles.map(|title| String::from_utf8_lossy(title).into()).collect()
}

/// Whether a cell is a number, in any locale.
pub(super) fn is_number(cell: &[u8]) -> bool {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"+-.,% eE".contains(byte);
    cell.iter().any(u8::is_ascii_digit) && cell.iter().all(is_numeric)
}

/// Each line that is not blank, and its offset.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let placed =
        lines.scan(0, |end, line| Some((core::mem::replace(end, *end + line.len()), line)));
    placed.filter(|(_, line)| !line.trim_ascii().is_empty())
}

/// The delimiters that split `line` differently. A reader takes long to make.
fn delimiters(line: &[u8]) -> impl Iterator<Item = u8> {
    let absent = DELIMITERS.into_iter().find(|it| !line.contains(it));
    DELIMITERS.into_iter().filter(move |it| line.contains(it) || Some(*it) == absent)
}

fn split(delimiter: u8, line: &[u8]) -> ByteRecord {
    reader(delimiter, line).into_byte_records().flatten().next().unwrap_or_default()
}

//! Rust names, which share symbol tables with C++ ones.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use nom::Parser as _;
use nom::character::complete::usize;
use nom::multi::length_data;
use rustc_demangle::Demangle;

use crate::support::{Error, ErrorKind, Output, Region};

fn parse(name: &[u8]) -> Option<Demangle<'_>> {
    rustc_demangle::try_demangle(str::from_utf8(name).ok()?).ok()
}

/// Whether a valid Itanium name is Rust's: a plain path that ends in `h` and a 16-digit hash.
#[inline]
pub(super) fn is_legacy(name: &[u8]) -> bool {
    matches!(name.last_chunk::<20>(), Some([b'1', b'7', b'h', hash @ .., b'E'])
        if hash.iter().all(u8::is_ascii_hexdigit))
        && name
            .strip_prefix(b"_ZN")
            .is_some_and(|path| path.len() > 20 && last_identifier(path).len() == 17)
        && parse(name).is_some()
}

#[inline(never)]
fn last_identifier(mut path: &[u8]) -> &[u8] {
    let mut last = &path[..0];
    while let Ok(next) = length_data(usize::<_, ()>).parse(path) {
        (path, last) = next;
    }
    last
}

pub(super) fn is_v0(name: &[u8]) -> bool {
    name.starts_with(b"_R") && parse(name).is_some()
}

/// Appends the text of `name`, with or without the hashes that tell crates and instances apart.
pub(super) fn print(
    name: &[u8],
    hashes: bool,
    scratch: &mut Vec<u8>,
    out: &mut Output,
) -> Result<(), Error> {
    let name = parse(name).ok_or(Error::new(ErrorKind::NotMangled, 0))?;
    let start = out.len();
    let written = if hashes { write!(Sink(out), "{name}") } else { write!(Sink(out), "{name:#}") };
    // rustc-demangle reports its own limits in the text.
    let text = &out.as_bytes()[start..];
    if written.is_err() || text.ends_with(b"{size limit reached}") {
        return Err(Error::new(ErrorKind::OutputLimit, 0));
    }
    if memchr::memchr_iter(b'{', text)
        .any(|at| text[at..].starts_with(b"{recursion limit reached}"))
    {
        return Err(Error::new(ErrorKind::DepthLimit, 0));
    }
    if out.is_outlining() {
        text.clone_into(scratch);
        out.truncate(start);
        push_outlined(scratch, out);
    }
    Ok(())
}

/// Appends a path with its regions.
fn push_outlined(text: &[u8], out: &mut Output) {
    let is_hash = |name: &[u8]| matches!(name, [b'h', hash @ ..] if hash.len() == 16 && hash.iter().all(u8::is_ascii_hexdigit));
    let (mut scope, mut name) = split_last(text);
    if let Some(path) = scope.filter(|_| is_hash(name)) {
        (scope, name) = split_last(path);
    }
    if let Some(path) = scope.filter(|_| name.starts_with(b"<")) {
        (scope, name) = split_last(path);
    }
    let mut end = name.len();
    if let Some(scope) = scope {
        let region = out.begin(Region::Scope);
        push_name(scope, out);
        out.end(region);
        out.append("::");
        end += scope.len() + 2;
    }
    push_name(name, out);
    out.append(&text[end..]);
}

pub(super) fn push_name(name: &[u8], out: &mut Output) {
    let region = out.begin(Region::Name);
    out.append(name);
    out.end(region);
}

/// Splits a path at its last `::` outside brackets.
fn split_last(path: &[u8]) -> (Option<&[u8]>, &[u8]) {
    let mut depth = 0_usize;
    for at in (1..path.len()).rev() {
        match path[at - 1..=at] {
            [b'-', b'>'] => {}
            [_, b'>' | b'}'] => depth += 1,
            [_, b'<' | b'{'] => depth = depth.saturating_sub(1),
            [b':', b':'] if depth == 0 => return (Some(&path[..at - 1]), &path[at + 1..]),
            _ => {}
        }
    }
    (None, path)
}

struct Sink<'a>(&'a mut Output);

impl Write for Sink<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push(text);
        if self.0.is_full() { Err(fmt::Error) } else { Ok(()) }
    }
}

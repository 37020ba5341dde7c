//! Cuts a stream into pieces that can be rewritten on their own.

use alloc::vec::Vec;
use std::io::{self, ErrorKind, Read};

use super::scan::{LOOK_BEHIND, end_of, is_token};

/// Large enough to make system calls cheap, and small enough to stay in the cache.
const READ_SIZE: usize = 128 << 10;

/// A piece of the stream that ends between two tokens, or inside one that is too long to read.
#[derive(Default)]
pub(super) struct Chunk {
    /// Only ever grows, so that it is not zeroed again for each read.
    buffer: Vec<u8>,
    /// The bytes before this are the end of the chunk before, to look behind into.
    pub(super) start: usize,
    /// The bytes from `start` to here are the rest of a token that is too long to read.
    pub(super) first_token: usize,
    end: usize,
}

impl Chunk {
    pub(super) fn text(&self) -> &[u8] {
        &self.buffer[..self.end]
    }
}

/// Hands out whatever has arrived, so that a line that is sent alone is answered at once.
pub(super) struct Chunks<R> {
    input: R,
    longest_token: usize,
    /// The last bytes handed out, and from `held_back` on, the start of an unfinished token.
    tail: Vec<u8>,
    held_back: usize,
    in_long_token: bool,
    ended: bool,
}

impl<R: Read> Chunks<R> {
    pub(super) fn new(input: R, longest_token: usize) -> Self {
        Self {
            input,
            longest_token,
            tail: Vec::new(),
            held_back: 0,
            in_long_token: false,
            ended: false,
        }
    }

    /// Fills `chunk`, and says whether there was anything left to fill it with.
    pub(super) fn next(&mut self, chunk: &mut Chunk) -> io::Result<bool> {
        let (start, mut filled) = (self.held_back, self.tail.len());
        let continues_long_token = self.in_long_token;
        room(&mut chunk.buffer, 0, filled).copy_from_slice(&self.tail);
        let end = loop {
            let fresh = filled;
            filled += self.read(room(&mut chunk.buffer, filled, READ_SIZE))?;
            if let Some(last) = chunk.buffer[fresh..filled].iter().rposition(|&b| !is_token(b)) {
                self.in_long_token = false;
                break fresh + last + 1;
            }
            self.in_long_token |= filled - start > self.longest_token;
            if self.in_long_token || self.ended {
                break filled;
            }
        };
        self.held_back = end.min(LOOK_BEHIND);
        self.tail.clear();
        self.tail.extend_from_slice(&chunk.buffer[end - self.held_back..filled]);
        (chunk.start, chunk.end) = (start, end);
        chunk.first_token =
            if continues_long_token { end_of(is_token, chunk.text(), start) } else { start };
        Ok(start < end)
    }

    /// Never reads past the first end of input, which on a terminal would wait for a second one.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.ended {
            match self.input.read(buffer) {
                Ok(0) => self.ended = true,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
        Ok(0)
    }
}

fn room(buffer: &mut Vec<u8>, at: usize, length: usize) -> &mut [u8] {
    if buffer.len() < at + length {
        buffer.resize(at + length, 0);
    }
    &mut buffer[at..at + length]
}

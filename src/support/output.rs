//! The buffer that printers and encoders write to.

use alloc::vec::Vec;
use core::ops::Range;

use super::text::BLOCK;
use super::{Limits, Mark, Region, Span, Text};

/// A reusable, bounded buffer. A write that would pass the limit is dropped and leaves it
/// [full](Self::is_full), so writers need not check each one.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    /// The text, then at least a block of spare room once anything has been written.
    bytes: Vec<u8>,
    len: usize,
    limit: usize,
    full: bool,
    outlining: bool,
    outline: Vec<Mark>,
    open_regions: u32,
}

/// A constant of at most one block, padded so that it is copied as one.
pub(crate) struct Word {
    block: [u8; BLOCK],
    len: u8,
}

impl Word {
    pub const fn new(text: &str) -> Self {
        let mut block = [0; BLOCK];
        block.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        Self { block, len: text.len() as u8 }
    }
}

/// A region that has begun and not ended.
#[must_use]
#[derive(Clone, Copy)]
pub(crate) struct OpenRegion(usize);

impl Output {
    pub fn new(limits: &Limits) -> Self {
        Self {
            bytes: Vec::new(),
            len: 0,
            limit: limits.output.min(Limits::MAX_BYTES),
            full: false,
            outlining: false,
            outline: Vec::new(),
            open_regions: 0,
        }
    }

    /// Empties the buffer, and says whether the next text gets an outline.
    #[inline]
    pub fn reset(&mut self, outlining: bool) {
        self.len = 0;
        self.full = false;
        self.outlining = outlining;
        self.outline.clear();
        self.open_regions = 0;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    #[inline]
    pub fn last(&self) -> Option<u8> {
        self.bytes.get(self.len.wrapping_sub(1)).copied()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.full
    }

    #[inline(always)]
    pub fn push(&mut self, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        match self.bytes.get_mut(self.len..self.len + text.len() + BLOCK) {
            Some(room) => {
                room[..text.len()].copy_from_slice(text);
                self.len += text.len();
            }
            None => self.push_slowly(text),
        }
    }

    /// Writes one of a table's words, with neither a branch on its length nor a call.
    #[inline(always)]
    pub fn push_word(&mut self, word: &Word) {
        self.push_block(&word.block, word.len.into());
    }

    #[inline(always)]
    fn push_block(&mut self, block: &[u8; BLOCK], len: usize) {
        match self.bytes.get_mut(self.len..self.len + 2 * BLOCK) {
            Some(room) => {
                room[..BLOCK].copy_from_slice(block);
                self.len += len;
            }
            None => self.push_slowly(&block[..len]),
        }
    }

    #[cold]
    fn push_slowly(&mut self, text: &[u8]) {
        if self.make_room(text.len()) {
            self.bytes[self.len..][..text.len()].copy_from_slice(text);
            self.len += text.len();
        }
    }

    #[inline(always)]
    pub fn push_span(&mut self, text: &Text, span: Span) {
        match text.block(span) {
            Some(block) => self.push_block(block, span.len as usize),
            None => self.push_slowly(&text[span]),
        }
    }

    pub fn push_decimal(&mut self, number: u64) {
        self.push(itoa::Buffer::new().format(number));
    }

    /// Writes an earlier stretch of the text again. It gets no regions of its own.
    #[inline]
    pub fn repeat(&mut self, range: Range<usize>) {
        let len = range.len();
        if self.make_room(len) {
            self.bytes.copy_within(range, self.len);
            self.len += len;
        }
    }

    /// Takes back the text after `len`, and the regions that began in it.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        while self.outline.last().is_some_and(|mark| mark.range.start > len) {
            self.outline.pop();
        }
    }

    #[inline(always)]
    fn make_room(&mut self, extra: usize) -> bool {
        self.len + extra + BLOCK <= self.bytes.len() || self.grow(extra)
    }

    #[cold]
    fn grow(&mut self, extra: usize) -> bool {
        let needed = self.len + extra;
        if needed > self.limit {
            self.full = true;
            return false;
        }
        self.bytes.resize((needed * 2).max(1024).min(self.limit) + BLOCK, 0);
        true
    }

    #[inline]
    pub fn is_outlining(&self) -> bool {
        self.outlining
    }

    pub fn outline(&self) -> &[Mark] {
        &self.outline
    }

    #[inline(always)]
    pub fn begin(&mut self, region: Region) -> OpenRegion {
        if self.outlining { self.open_mark(region) } else { OpenRegion(0) }
    }

    /// Ends a region. One that holds no text is forgotten.
    #[inline(always)]
    pub fn end(&mut self, open: OpenRegion) {
        if self.outlining {
            self.close_mark(open);
        }
    }

    #[cold]
    fn open_mark(&mut self, region: Region) -> OpenRegion {
        self.outline.push(Mark { region, depth: self.open_regions, range: self.len..self.len });
        self.open_regions += 1;
        OpenRegion(self.outline.len() - 1)
    }

    #[cold]
    fn close_mark(&mut self, OpenRegion(index): OpenRegion) {
        self.open_regions -= 1;
        match self.outline.get_mut(index) {
            Some(mark) if mark.range.start < self.len => mark.range.end = self.len,
            _ => self.outline.truncate(index),
        }
    }
}

impl core::fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        self.push(text);
        Ok(())
    }
}

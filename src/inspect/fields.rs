//! Little-endian fields at offsets that the file itself supplies, and that may lie.

use super::problem::{Result, fault};

pub(super) trait Fields {
    /// The `size` bytes at `offset`. `what` names them in the message if they are not all there.
    fn part(&self, what: &str, offset: u64, size: u64) -> Result<&[u8]>;

    /// The bytes from `offset` up to the next NUL.
    fn c_string_at(&self, offset: u64) -> Result<&[u8]>;

    /// An integer of `size` bytes, eight at most.
    fn integer_at(&self, offset: u64, size: u64) -> Result<u64> {
        let bytes = self.part("a field", offset, size)?;
        Ok(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    fn u16_at(&self, offset: u64) -> Result<u64> {
        self.integer_at(offset, 2)
    }

    fn u32_at(&self, offset: u64) -> Result<u64> {
        self.integer_at(offset, 4)
    }

    fn u64_at(&self, offset: u64) -> Result<u64> {
        self.integer_at(offset, 8)
    }
}

impl Fields for [u8] {
    fn part(&self, what: &str, offset: u64, size: u64) -> Result<&[u8]> {
        let part = || self.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(size).ok()?);
        part().ok_or_else(|| {
            fault!(
                "{what} of {size} bytes at byte {offset} runs past the end, at byte {}",
                self.len()
            )
        })
    }

    fn c_string_at(&self, offset: u64) -> Result<&[u8]> {
        let string = || {
            let rest = self.get(usize::try_from(offset).ok()?..)?;
            Some(&rest[..memchr::memchr(0, rest)?])
        };
        string().ok_or_else(|| fault!("the string at byte {offset} has no end"))
    }
}

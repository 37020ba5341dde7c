//! Numbers, and the other leaves that need no state.

use nom::Parser as _;
use nom::bytes::complete::take_while;

use super::{Meaning, Parser};
use crate::msvc::tree::{Node, NodeId};
use crate::support::{ErrorKind, List, Parsed, Trace, expected, fail, optional};

/// `hex-digits = { "A".."P" } "@"`, without the `@`.
pub(super) fn hex_digits(input: &[u8]) -> Parsed<'_, &[u8]> {
    match take_while(|byte| matches!(byte, b'A'..=b'P')).parse(input)? {
        ([b'@', rest @ ..], digits) => Ok((rest, digits)),
        (rest, _) => expected(rest, "a number"),
    }
}

/// `number = "0".."9" | hex-digits`, where a decimal digit stands for one more than itself.
#[inline]
pub(super) fn number(input: &[u8]) -> Parsed<'_, u64> {
    if let [digit @ b'0'..=b'9', rest @ ..] = input {
        return Ok((rest, u64::from(digit - b'0') + 1));
    }
    let (rest, digits) = hex_digits(input)?;
    if digits.len() > 16 {
        return fail(input, ErrorKind::BadNumber);
    }
    Ok((rest, digits.iter().fold(0, |value, digit| value << 4 | u64::from(digit - b'A'))))
}

pub(super) fn small_number(input: &[u8]) -> Parsed<'_, u32> {
    let (rest, value) = number(input)?;
    u32::try_from(value).map_or_else(|_| fail(input, ErrorKind::BadNumber), |n| Ok((rest, n)))
}

/// One byte or more, then `@`, which is left out.
#[inline(never)]
pub(super) fn word(input: &[u8]) -> Parsed<'_, &[u8]> {
    match memchr::memchr(b'@', input) {
        Some(0) => expected(input, "a name"),
        Some(length) => Ok((&input[length + 1..], &input[..length])),
        None => expected(&input[input.len()..], "@"),
    }
}

impl<T: Trace<Meaning>> Parser<'_, T> {
    /// As [`word`], without a call: most names end within a few machine words, and the tree's
    /// copy of the input is padded so that they can be read whole.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn word<'a>(&self, input: &'a [u8]) -> Parsed<'a, &'a [u8]> {
        const ONES: u128 = u128::MAX / 0xff;
        if let Some(block) = self.tree.text.block(self.span(input, input)) {
            for (index, half) in block.as_chunks().0.iter().enumerate() {
                let zero_at_end = u128::from_le_bytes(*half) ^ (ONES * b'@' as u128);
                let ends = zero_at_end.wrapping_sub(ONES) & !zero_at_end & ONES << 7;
                if ends != 0 {
                    let length = index * half.len() + ends.trailing_zeros() as usize / 8;
                    match input.split_at_checked(length) {
                        Some((text @ [_, ..], [_, rest @ ..])) => return Ok((rest, text)),
                        _ => break,
                    }
                }
            }
        }
        word(input)
    }

    /// `integer = [ "?" ] number`
    pub(super) fn integer<'a>(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (rest, negative) = optional(input, "?");
        let (rest, magnitude) = number(rest)?;
        self.make("integer", input, rest, Node::Integer { negative, magnitude })
    }

    pub(super) fn integers<'a>(&mut self, mut input: &'a [u8], count: usize) -> Parsed<'a, List> {
        let open = self.tree.arena.open_list();
        for _ in 0..count {
            let integer;
            (input, integer) = self.integer(input)?;
            self.tree.arena.push_item(integer);
        }
        Ok((input, self.tree.arena.close_list(open)))
    }
}

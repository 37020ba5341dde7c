//! The bitstream that LLVM bitcode is written in: nested blocks of records.
//!
//! The `llvm-bitcode` crate allocates whatever count a record declares, so one corrupt byte can
//! abort the process. Here every count is paid for from the scan's allowance first.

use std::collections::HashMap;
use std::rc::Rc;
use std::vec::Vec;

use crate::inspect::fields::Fields;
use crate::inspect::problem::{Result, fault};
use crate::inspect::scan::Scan;

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;

const BLOCK_INFO: u64 = 0;
const SET_BLOCK: u64 = 1;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

pub(super) struct Bits<'a> {
    data: &'a [u8],
    position: u64,
}

impl<'a> Bits<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self { data, position: 0 }
    }

    /// `width` is 32 at most.
    fn fixed(&mut self, width: u64) -> Result<u64> {
        let skip = self.position % 8;
        let bytes = self.data.integer_at(self.position / 8, (skip + width).div_ceil(8))?;
        self.position += width;
        Ok(bytes >> skip & ((1 << width) - 1))
    }

    /// Chunks of `width` bits, from 2 to 32, whose top bit says that another follows.
    pub fn variable(&mut self, width: u64) -> Result<u64> {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..64).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err(fault!("the number before byte {} has over 64 bits", self.position / 8))
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    fn aligned_bytes(&mut self, what: &str, size: u64) -> Result<&'a [u8]> {
        self.align();
        let bytes = self.data.part(what, self.position / 8, size)?;
        self.position += size * 8;
        self.align();
        Ok(bytes)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    Array,
    Char6,
    Blob,
}

type Abbreviation = Rc<[Encoding]>;

/// The abbreviations that every block of an id starts with.
pub(super) type Shared = HashMap<u64, Vec<Abbreviation>>;

pub(super) enum Item<'a> {
    /// Dropping it skips it.
    Block(Block<'a>),
    Record(Record<'a>),
}

pub(super) struct Record<'a> {
    pub code: u64,
    pub operands: Vec<u64>,
    pub blob: &'a [u8],
}

impl Record<'_> {
    /// The operands as characters.
    pub fn text(&self) -> Vec<u8> {
        self.operands.iter().map(|&operand| operand as u8).collect()
    }
}

pub(super) struct Block<'a> {
    pub id: u64,
    bits: Bits<'a>,
    id_width: u64,
    abbreviations: Vec<Abbreviation>,
}

impl<'a> Block<'a> {
    /// The outermost block that starts at byte `offset`, and the offset of its end.
    pub fn outermost(data: &'a [u8], offset: u64) -> Result<(Self, u64)> {
        let mut bits = Bits { data, position: offset * 8 };
        if bits.fixed(2)? != ENTER_BLOCK {
            return Err(fault!("no block starts at byte {offset}"));
        }
        Ok((Self::enter(&mut bits)?, bits.position / 8))
    }

    fn enter(outer: &mut Bits<'a>) -> Result<Self> {
        let (id, id_width) = (outer.variable(8)?, outer.variable(4)?);
        outer.align();
        let size = outer.fixed(32)? * 4;
        let position = outer.position;
        outer.aligned_bytes("a block", size)?;
        if !(2..=32).contains(&id_width) {
            return Err(fault!("the block at byte {} has ids of {id_width} bits", position / 8));
        }
        let data = &outer.data[..(outer.position / 8) as usize];
        Ok(Self { id, bits: Bits { data, position }, id_width, abbreviations: Vec::new() })
    }

    pub fn next(&mut self, scan: &mut Scan, shared: &mut Shared) -> Result<Option<Item<'a>>> {
        loop {
            match self.bits.fixed(self.id_width)? {
                END_BLOCK => return Ok(None),
                ENTER_BLOCK => match Self::enter(&mut self.bits)? {
                    block if block.id == BLOCK_INFO => block.read_info(scan, shared)?,
                    block => return Ok(Some(Item::Block(block))),
                },
                DEFINE_ABBREVIATION => {
                    let abbreviation = self.abbreviation()?;
                    self.abbreviations.push(abbreviation);
                }
                id => return Ok(Some(Item::Record(self.record(id, scan, shared)?))),
            }
        }
    }

    /// Hands each record to `visit`, and skips inner blocks.
    pub fn records(
        mut self,
        scan: &mut Scan,
        shared: &mut Shared,
        mut visit: impl FnMut(Record<'a>) -> Result<()>,
    ) -> Result<()> {
        while let Some(item) = self.next(scan, shared)? {
            if let Item::Record(record) = item {
                visit(record)?;
            }
        }
        Ok(())
    }

    fn read_info(mut self, scan: &mut Scan, shared: &mut Shared) -> Result<()> {
        let mut subject = BLOCK_INFO;
        loop {
            match self.bits.fixed(self.id_width)? {
                END_BLOCK => return Ok(()),
                DEFINE_ABBREVIATION => {
                    shared.entry(subject).or_default().push(self.abbreviation()?)
                }
                id => {
                    let record = self.record(id, scan, shared)?;
                    if let (SET_BLOCK, [block, ..]) = (record.code, record.operands.as_slice()) {
                        subject = *block;
                    }
                }
            }
        }
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        let bits = &mut self.bits;
        let count = bits.variable(5)?;
        let mut encoding = || {
            if bits.fixed(1)? == 1 {
                return Ok(Encoding::Literal(bits.variable(8)?));
            }
            let kind = bits.fixed(3)?;
            match (kind, if matches!(kind, 1 | 2) { bits.variable(5)? } else { 0 }) {
                (1 | 2, 0) => Ok(Encoding::Literal(0)),
                (1, width @ 1..=32) => Ok(Encoding::Fixed(width)),
                (2, width @ 2..=32) => Ok(Encoding::Variable(width)),
                (3, _) => Ok(Encoding::Array),
                (4, _) => Ok(Encoding::Char6),
                (5, _) => Ok(Encoding::Blob),
                _ => Err(fault!("an invalid abbreviation at byte {}", bits.position / 8)),
            }
        };
        Ok((0..count).map(|_| encoding()).collect::<Result<Vec<_>>>()?.into())
    }

    fn record(&mut self, id: u64, scan: &mut Scan, shared: &Shared) -> Result<Record<'a>> {
        const PLAIN: &[Encoding] = &[Encoding::Variable(6), Encoding::Array, Encoding::Variable(6)];
        let at = self.bits.position / 8;
        let inherited = shared.get(&self.id).map_or(&[][..], Vec::as_slice);
        let defined = || {
            inherited
                .iter()
                .chain(&self.abbreviations)
                .nth(id.checked_sub(UNABBREVIATED + 1)? as usize)
        };
        let encodings = match id {
            UNABBREVIATED => PLAIN,
            _ => defined()
                .ok_or_else(|| fault!("the record at byte {at} uses an undefined abbreviation"))?,
        };
        scan.spend(encodings.len())?;
        let (mut operands, mut blob) = (Vec::new(), &[][..]);
        let mut encodings = encodings.iter();
        while let Some(&encoding) = encodings.next() {
            match encoding {
                Encoding::Array => {
                    let element = *encodings.next().unwrap_or(&Encoding::Array);
                    let count = self.bits.variable(6)?;
                    if count > self.bits.data.len() as u64 * 8 - self.bits.position {
                        return Err(fault!("the record at byte {at} declares {count} operands"));
                    }
                    scan.spend((count as usize).saturating_mul(size_of::<u64>()))?;
                    (0..count).try_for_each(|_| {
                        scalar(&mut self.bits, element).map(|value| operands.push(value))
                    })?;
                }
                Encoding::Blob => {
                    let size = self.bits.variable(6)?;
                    blob = self.bits.aligned_bytes("a blob", size)?;
                }
                _ => operands.push(scalar(&mut self.bits, encoding)?),
            }
        }
        if operands.is_empty() {
            return Err(fault!("the record at byte {at} has no code"));
        }
        Ok(Record { code: operands.remove(0), operands, blob })
    }
}

fn scalar(bits: &mut Bits, encoding: Encoding) -> Result<u64> {
    match encoding {
        Encoding::Literal(value) => Ok(value),
        Encoding::Fixed(width) => bits.fixed(width),
        Encoding::Variable(width) => bits.variable(width),
        Encoding::Char6 => Ok(CHAR6[bits.fixed(6)? as usize].into()),
        Encoding::Array | Encoding::Blob => {
            Err(fault!("the array at byte {} has no element type", bits.position / 8))
        }
    }
}

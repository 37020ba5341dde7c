//! The container of clang's new offload driver and of OpenMP.

use std::vec::Vec;

use super::{Container, Entry, Payload};
use crate::inspect::fields::Fields;
use crate::inspect::problem::{Result, fault};
use crate::inspect::scan::Scan;
use crate::inspect::target::Target;

const HEADER: u64 = 32;
const ENTRY: u64 = 40;

/// magic, version, total size, offset of the entries, size of the one entry (1) or their count (2)
pub(super) fn parse<'a>(scan: &mut Scan, data: &'a [u8]) -> Result<Container<'a>> {
    let (count, pair_size) = match data.u32_at(4)? {
        1 => (1, 16),
        2 => (data.u64_at(24)?, 24),
        version => return Err(fault!("unknown version {version}")),
    };
    let data = data.part("the binary", 0, data.u64_at(8)?)?;
    data.part("the header", 0, HEADER)?;
    let table = data.part("the entry table", data.u64_at(16)?, count.saturating_mul(ENTRY))?;
    let entries = table.chunks_exact(ENTRY as usize).map(|entry| {
        scan.spend(Scan::RECORD)?;
        let pairs = data.part(
            "the string table",
            entry.u64_at(8)?,
            entry.u64_at(16)?.saturating_mul(pair_size),
        )?;
        let target = target(scan, data, pairs.chunks_exact(pair_size as usize))?;
        let image = data.part("the image", entry.u64_at(24)?, entry.u64_at(32)?);
        Ok(Entry { target, payload: image.map(Payload::Plain) })
    });
    Ok(Container { size: Some(data.len()), entries: entries.collect::<Result<Vec<_>>>()? })
}

/// A pair is the offsets of a key and a value.
fn target<'a>(
    scan: &mut Scan,
    data: &[u8],
    pairs: impl Iterator<Item = &'a [u8]>,
) -> Result<Target> {
    let (mut triple, mut processor) = (&b""[..], &b""[..]);
    for pair in pairs {
        let (key, value) = (data.c_string_at(pair.u64_at(0)?)?, data.c_string_at(pair.u64_at(8)?)?);
        scan.spend(key.len() + value.len() + Scan::RECORD)?;
        match key {
            b"triple" => triple = value,
            b"arch" => processor = value,
            _ => {}
        }
    }
    Ok(Target::of_triple(triple, processor))
}

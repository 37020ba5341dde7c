//! Where the containers in a run of bytes start and end.

use std::format;
use std::vec::Vec;

use memchr::memmem::Finder;

use super::entries::{self, Job};
use super::{Container, Kind, Payload};
use crate::inspect::images::Context;
use crate::inspect::model::{Image, Module};
use crate::inspect::problem::{Result, fault};
use crate::inspect::scan::Scan;
use crate::inspect::target::Target;

/// So much is searched for all signatures while it is in the cache.
const STRETCH: usize = 16 << 10;

/// A container, or `None` for one whose damage has been reported.
struct Found<'a> {
    offset: usize,
    end: usize,
    kind: Option<Kind>,
    container: Option<Container<'a>>,
}

/// Reads a run of containers, each as a module. `address` is that of `data` in the host's memory.
pub(in crate::inspect) fn read_modules(
    scan: &mut Scan,
    data: &[u8],
    address: Option<u64>,
    context: &Context,
) -> Vec<Module> {
    let found = run(data, Kind::of, |offset, kind| parse(scan, data, offset, kind));
    read(scan, data, address, found, context)
}

/// [`read_modules`] for the sections in which SYCL compilers also put images with no container.
pub(in crate::inspect) fn read_offloaded(
    scan: &mut Scan,
    data: &[u8],
    address: Option<u64>,
    context: &Context,
) -> Vec<Module> {
    let found = run(data, Kind::of_any, |offset, kind| match kind {
        None if context.is_sycl => {
            Some(Container::of_one(None, Payload::Opaque(Image::NATIVE_SYCL, &[])))
        }
        kind => parse(scan, data, offset, kind),
    });
    read(scan, data, address, found, context)
}

/// The bytes on disk of each entry in a run of containers, from their headers alone.
pub(in crate::inspect) fn stored_by_target(scan: &mut Scan, data: &[u8]) -> Vec<(Target, u64)> {
    let found = run(data, Kind::of, |offset, kind| kind?.parse(scan, &data[offset..]).ok());
    let entries = found.into_iter().filter_map(|it| it.container).flat_map(|it| it.entries);
    entries.map(|entry| (entry.target.clone(), scan.window.stored(entry.bytes()))).collect()
}

/// Reads the containers at `offsets`, each as a module.
pub(in crate::inspect) fn read_at(
    scan: &mut Scan,
    data: &[u8],
    address: u64,
    offsets: impl Iterator<Item = usize>,
    context: &Context,
) -> Vec<Module> {
    let found = offsets.map(|offset| {
        let kind = Kind::of(&data[offset..]);
        Found { offset, end: offset, kind, container: parse(scan, data, offset, kind) }
    });
    let found = found.collect();
    read(scan, data, Some(address), found, context)
}

/// Reads whatever containers lie among other data. In a file that is damaged, they may be too.
/// Anywhere else, what is not whole only happens to start like a container.
pub(in crate::inspect) fn read_scattered(
    scan: &mut Scan,
    data: &[u8],
    address: Option<u64>,
    is_damaged: bool,
) -> Result<Vec<Module>> {
    scan.spend(data.len())?;
    let finders = Kind::CONTAINERS.map(|kind| (kind, Finder::new(kind.signature())));
    let (mut found, mut from, mut end) = (Vec::new(), 0, 0);
    while from < data.len() {
        for (offset, kind) in signatures(&finders, data, from) {
            if offset >= end
                && let Ok(container) = kind.parse(scan, &data[offset..])
                && (is_damaged || container.is_whole())
            {
                end = offset + container.size.unwrap_or(1);
                found.push(Found { offset, end, kind: Some(kind), container: Some(container) });
            }
        }
        from = end.max(from + STRETCH);
    }
    Ok(read(scan, data, address, found, &Context::default()))
}

/// The signatures that start in one stretch of `data`, in order.
fn signatures(finders: &[(Kind, Finder)], data: &[u8], from: usize) -> Vec<(usize, Kind)> {
    let mut starts = Vec::new();
    for (kind, finder) in finders {
        let stretch = &data[from..data.len().min(from + STRETCH + kind.signature().len() - 1)];
        starts.extend(finder.find_iter(stretch).map(|offset| (from + offset, *kind)));
    }
    starts.sort_unstable_by_key(|&(offset, _)| offset);
    starts
}

/// Containers that follow each other, with zeros between them.
fn run<'a>(
    data: &[u8],
    kind_of: fn(&[u8]) -> Option<Kind>,
    mut parse: impl FnMut(usize, Option<Kind>) -> Option<Container<'a>>,
) -> Vec<Found<'a>> {
    let after_padding = |from: usize| (from..data.len()).find(|&at| data[at] != 0);
    let (mut found, mut next) = (Vec::new(), after_padding(0));
    while let Some(offset) = next {
        let kind = kind_of(&data[offset..]);
        let container = parse(offset, kind);
        next = match container.as_ref().and_then(|container| container.size) {
            Some(size) => after_padding(offset + size),
            None => (offset + 1..data.len()).find(|&at| kind_of(&data[at..]).is_some()),
        };
        found.push(Found { offset, end: next.unwrap_or(data.len()), kind, container });
    }
    found
}

fn parse<'a>(
    scan: &mut Scan,
    data: &'a [u8],
    offset: usize,
    kind: Option<Kind>,
) -> Option<Container<'a>> {
    let Some(kind) = kind else {
        return scan.attempt(|_| Err(fault!("no known container starts at byte {offset}")));
    };
    let place = format!("{} at byte {offset}", kind.name());
    scan.within(place, |scan| scan.nested(|scan| kind.parse(scan, &data[offset..])))
}

fn read(
    scan: &mut Scan,
    data: &[u8],
    address: Option<u64>,
    found: Vec<Found>,
    context: &Context,
) -> Vec<Module> {
    let (mut modules, mut jobs, mut owners) = (Vec::<Module>::new(), Vec::new(), Vec::new());
    let mut previous = None;
    for Found { offset, end, kind, container } in found {
        // An offload binary holds one image, so those of one program stand side by side.
        if kind != Some(Kind::OffloadBinary) || previous != kind {
            let address = address.map(|address| address.wrapping_add(offset as u64));
            modules.push(Module { address, ..Module::default() });
        }
        previous = kind;
        let owner = modules.len() - 1;
        modules[owner].stored += scan.window.stored(&data[offset..end]);
        let Some(Container { entries, .. }) = container else {
            modules[owner].images.push(Image::damaged(context.target.clone()));
            continue;
        };
        let container = format!("{} at byte {offset}", kind.map_or("image", Kind::name));
        jobs.extend(entries.into_iter().map(|entry| Job { container: container.clone(), entry }));
        owners.resize(jobs.len(), owner);
    }
    for (images, owner) in entries::read(scan, jobs, context).into_iter().zip(owners) {
        modules[owner].images.extend(images);
    }
    modules
}

//! The sections in which compilers embed device code.

use std::vec::Vec;

use hashbrown::HashSet;

use crate::inspect::containers::{self, BUNDLE_MAGIC};
use crate::inspect::images::Context;
use crate::inspect::memory::{Memory, Section};
use crate::inspect::model::{Image, Module, Name, Registration, Unit};
use crate::inspect::pairing::{Wrapper, wrappers};
use crate::inspect::scan::Scan;
use crate::inspect::target::Target;

const FINISHED: &[&str] = &[".hip_fatbin", "__hip_fatbin", ".nv_fatbin", "__nv_fatbin"];
const RELOCATABLE: &[&str] = &["__nv_relfatbin"];
const OFFLOADING: &[&str] = &[".llvm.offloading"];
/// lld-link merges the section above with `.llvm.rodata.offloading`, which holds names.
const MERGED: &[&str] = &[".llvm"];

/// Whether a section of this name may hold device code.
pub(in crate::inspect) fn is_device_section(name: &[u8]) -> bool {
    let mut names = [FINISHED, RELOCATABLE, OFFLOADING].into_iter().flatten();
    name.starts_with(BUNDLE_MAGIC) || names.any(|known| name.starts_with(&known.as_bytes()[..8]))
}

/// Fills in the modules of `unit`. `file` is all of its bytes.
pub(super) fn read(
    scan: &mut Scan,
    memory: &Memory,
    file: &[u8],
    registrations: &[Registration],
    unit: &mut Unit,
) {
    let wrappers = wrappers(memory);
    let device_linked = wrappers.iter().any(|wrapper| wrapper.device_linked);
    for section in &memory.sections {
        let modules = match Holds::of(memory, section) {
            Holds::Relocatable if device_linked => {
                unit.link_inputs += scan.window.stored(section.data);
                unit.link_input_images.extend(containers::stored_by_target(scan, section.data));
                continue;
            }
            Holds::Nothing => continue,
            holds => read_section(scan, memory, section, holds),
        };
        unit.modules.extend(modules);
    }
    if memory.sections.is_empty() {
        let modules = scan.attempt(|scan| containers::read_scattered(scan, file, None, false));
        unit.modules.extend(modules.unwrap_or_default());
    }
    if memory.is_object {
        unit.modules.extend(read_bundled(scan, memory));
    }
    if device_linked {
        let inputs = read_superseded(scan, memory, &wrappers, &unit.modules, registrations);
        unit.modules.extend(inputs);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Finished,
    Relocatable,
    Offloading,
    Sycl,
    /// Ordinary data, among which a program may keep containers that it loads by hand.
    Data,
    Nothing,
}

impl Holds {
    fn of(memory: &Memory, section: &Section) -> Self {
        let is_bundled = section.name.starts_with(&BUNDLE_MAGIC[..8]);
        match section.name {
            _ if section.is_named(FINISHED) => Self::Finished,
            _ if section.is_named(RELOCATABLE) => Self::Relocatable,
            _ if section.is_named(OFFLOADING) => Self::Offloading,
            _ if is_bundled && !memory.is_object => Self::Sycl,
            _ if is_bundled || section.is_code || section.is_damaged => Self::Nothing,
            name if name.starts_with(b".debug") || section.data.is_empty() => Self::Nothing,
            _ if section.address == 0 => Self::Nothing,
            _ => Self::Data,
        }
    }
}

fn read_section(scan: &mut Scan, memory: &Memory, section: &Section, holds: Holds) -> Vec<Module> {
    let linkable = holds == Holds::Relocatable || holds == Holds::Offloading && memory.is_object;
    let context = &Context { linkable, is_sycl: holds == Holds::Sycl, ..Context::default() };
    let (data, address) = (section.data, Some(section.address));
    let modules = scan.within(section.place(), |scan| {
        scan.spend(data.len())?;
        Ok(match holds {
            Holds::Data => {
                containers::read_scattered(scan, data, address, section.is_named(MERGED))?
            }
            Holds::Offloading | Holds::Sycl => {
                containers::read_offloaded(scan, data, address, context)
            }
            _ => containers::read_modules(scan, data, address, context),
        })
    });
    modules.filter(|_| !section.is_damaged).unwrap_or_else(|| {
        let images = std::vec![Image::damaged(Target::default())];
        std::vec![Module { images, ..Module::default() }]
    })
}

/// An object for `-fgpu-rdc` is itself the bundle, with a section for each entry.
fn read_bundled(scan: &mut Scan, memory: &Memory) -> Option<Module> {
    let mut images = Vec::new();
    for section in &memory.sections {
        if let Some(target) =
            section.name.strip_prefix(BUNDLE_MAGIC).and_then(containers::target_of_id)
        {
            let context = Context { target, linkable: true, is_sycl: false };
            let read = |scan: &mut Scan| Ok(containers::read_loose(scan, section.data, &context));
            images.extend(scan.within(section.place(), read).unwrap_or_default());
        }
    }
    let stored = images.iter().map(|image| image.bytes.stored).sum();
    (!images.is_empty()).then(|| Module { images, stored, ..Module::default() })
}

/// nvcc's device link drops kernels that nothing launches, though they stay registered. Only the
/// link's input, which is still in the file, tells those from kernels that never were compiled.
/// It is as large as the result, so no more of it is read than that question needs.
fn read_superseded(
    scan: &mut Scan,
    memory: &Memory,
    wrappers: &[Wrapper],
    linked: &[Module],
    registrations: &[Registration],
) -> Vec<Module> {
    let complete: HashSet<&Name> = linked.iter().flat_map(Module::in_every_image).collect();
    let in_doubt: HashSet<_> =
        registrations.iter().filter(|r| !complete.contains(&r.name)).map(|r| r.container).collect();
    let all_in_doubt = registrations.is_empty() || in_doubt.contains(&None);
    let context = Context { linkable: true, ..Context::default() };
    let addresses = wrappers.iter().filter_map(|wrapper| wrapper.container);
    let wanted = addresses.filter(|&address| all_in_doubt || in_doubt.contains(&Some(address)));
    let mut modules = Vec::new();
    for section in memory.named(RELOCATABLE).take(1) {
        let inside = wanted.clone().filter(|address| section.range().contains(address));
        let offsets = inside.map(|address| (address - section.address) as usize);
        let read = |scan: &mut Scan| {
            Ok(containers::read_at(scan, section.data, section.address, offsets, &context))
        };
        modules.extend(scan.within(section.place(), read).unwrap_or_default());
    }
    modules.into_iter().map(|module| Module { superseded: true, ..module }).collect()
}

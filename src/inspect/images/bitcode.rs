//! LLVM bitcode: a module's globals, without the bodies of its functions.

use std::collections::{HashMap, HashSet};
use std::vec::Vec;

use memchr::memmem;

use super::CPU_CODE;
use super::bitstream::{Bits, Block, Item, Record, Shared};
use crate::inspect::fields::Fields;
use crate::inspect::model::{Backend, DeviceSymbol, Format, Image, Kind, Linkage};
use crate::inspect::problem::Result;
use crate::inspect::scan::Scan;
use crate::inspect::target::Target;

const MAGIC: &[u8] = b"BC\xc0\xde";
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

mod block {
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const METADATA: u64 = 15;
    pub const STRINGS: u64 = 23;
}

/// The calling conventions of PTX, SPIR and AMDGPU kernels.
const KERNEL_CONVENTIONS: [u64; 3] = [71, 76, 91];

pub(super) fn is_bitcode(data: &[u8]) -> bool {
    data.starts_with(MAGIC) || data.starts_with(WRAPPER_MAGIC)
}

/// { [ magic ] { module } strings }, which is also what concatenating files gives.
pub(super) fn read(scan: &mut Scan, data: &[u8], linkable: bool) -> Result<Vec<Image>> {
    let data = match data.starts_with(WRAPPER_MAGIC) {
        true => data.part("the wrapped bitcode", data.u32_at(8)?, data.u32_at(12)?)?,
        false => data,
    };
    let (mut images, mut unnamed) = (Vec::new(), Vec::new());
    let mut offset = 0;
    while let Some(word) = data.get(offset as usize..).and_then(|rest| rest.first_chunk::<4>()) {
        if word == MAGIC || word == &[0; 4] {
            offset += 4;
            continue;
        }
        let (block, end) = Block::outermost(data, offset)?;
        match block.id {
            block::MODULE => unnamed.push(Module::read(scan, block)?),
            block::STRINGS => {
                let strings = string_table(scan, block)?;
                for module in unnamed.drain(..) {
                    images.push(module.into_image(scan, strings, linkable)?);
                }
            }
            _ => {}
        }
        offset = end;
    }
    if images.is_empty() || !unnamed.is_empty() {
        return Err("the bitcode ends before its string table".into());
    }
    Ok(images)
}

fn string_table<'a>(scan: &mut Scan, block: Block<'a>) -> Result<&'a [u8]> {
    let mut strings = &[][..];
    block.records(scan, &mut Shared::new(), |record| {
        strings = record.blob;
        Ok(())
    })?;
    Ok(strings)
}

#[derive(Default)]
struct Module {
    triple: Vec<u8>,
    processor: Vec<u8>,
    /// Values are numbered through the globals, and then the constants.
    globals: Vec<Global>,
    integers: Vec<Option<u64>>,
    /// The values that `!nvvm.annotations` calls kernels, as clang does up to version 19.
    annotated: HashSet<u64>,
}

struct Global {
    name: (u64, u64),
    kind: Kind,
    linkage: Linkage,
    initializer: Option<u64>,
}

impl Module {
    fn read(scan: &mut Scan, mut block: Block) -> Result<Self> {
        let mut module = Self::default();
        let shared = &mut Shared::new();
        while let Some(item) = block.next(scan, shared)? {
            match item {
                Item::Record(record) => module.record(&record),
                Item::Block(_) if module.backend().is_none() => {}
                Item::Block(inner)
                    if inner.id == block::METADATA && module.backend() == Some(Backend::Nvptx) =>
                {
                    let mut annotations = Annotations::default();
                    inner.records(scan, shared, |record| annotations.record(&record))?;
                    module.annotated.extend(annotations.kernels());
                }
                Item::Block(inner)
                    if matches!(inner.id, block::ATTRIBUTE_GROUPS | block::CONSTANTS) =>
                {
                    let visit = if inner.id == block::CONSTANTS {
                        Self::constant
                    } else {
                        Self::attributes
                    };
                    inner.records(scan, shared, |record| {
                        visit(&mut module, &record);
                        Ok(())
                    })?;
                }
                Item::Block(_) => {}
            }
        }
        Ok(module)
    }

    fn record(&mut self, record: &Record) {
        const TRIPLE: u64 = 2;
        const VARIABLE: u64 = 7;
        const FUNCTION: u64 = 8;
        const ALIAS: u64 = 14;
        const IFUNC: u64 = 15;
        if record.code == TRIPLE {
            self.triple = record.text();
        }
        // `detail` is a function's calling convention. `body` says that a function has none, and
        // numbers a variable's initializer from 1.
        let &[offset, length, _, detail, body, linkage, ..] = record.operands.as_slice() else {
            return;
        };
        let (kind, defined, initializer) = match record.code {
            VARIABLE => (Kind::Variable, body != 0, body.checked_sub(1)),
            FUNCTION if KERNEL_CONVENTIONS.contains(&detail) => (Kind::Kernel, body == 0, None),
            FUNCTION => (Kind::Other, body == 0, None),
            ALIAS | IFUNC => (Kind::Other, true, None),
            _ => return,
        };
        self.globals.push(Global {
            name: (offset, length),
            kind,
            linkage: linkage_of(linkage, defined),
            initializer,
        });
    }

    /// A string attribute is its key and its value, each ended by a NUL.
    fn attributes(&mut self, record: &Record) {
        const KEY: &[u8] = b"target-cpu\0";
        let text = record.text();
        if let Some(Ok(value)) =
            memmem::find(&text, KEY).map(|at| text.c_string_at((at + KEY.len()) as u64))
        {
            self.processor = value.into();
        }
    }

    fn constant(&mut self, record: &Record) {
        const SET_TYPE: u64 = 1;
        const ZERO: u64 = 2;
        const INTEGER: u64 = 4;
        self.integers.push(match (record.code, record.operands.as_slice()) {
            (SET_TYPE, _) => return,
            (ZERO, _) => Some(0),
            (INTEGER, [signed]) if signed & 1 == 0 => Some(signed >> 1),
            (INTEGER, [signed]) => Some((signed >> 1).wrapping_neg()),
            _ => None,
        });
    }

    /// `None` for a CPU.
    fn backend(&self) -> Option<Backend> {
        match self.triple.split(|&byte| byte == b'-').next()? {
            b"amdgcn" | b"r600" => Some(Backend::Amdgpu),
            b"nvptx" | b"nvptx64" => Some(Backend::Nvptx),
            [] | [b's', b'p', b'i', b'r', ..] => Some(Backend::Other),
            _ => None,
        }
    }

    fn into_image(self, scan: &mut Scan, strings: &[u8], linkable: bool) -> Result<Image> {
        let target = Target::of_triple(&self.triple, &self.processor);
        let Some(backend) = self.backend() else { return Ok(Image::opaque(target, CPU_CODE)) };
        let mut image = Image::new(target, Format::Bitcode(backend), linkable);
        for (number, global) in (0..).zip(&self.globals) {
            let name = strings.part("a name in the string table", global.name.0, global.name.1)?;
            let kind = match global.kind {
                _ if !global.linkage.is_defined() => Kind::Other,
                _ if self.annotated.contains(&number) => Kind::Kernel,
                kind => kind,
            };
            let constant =
                global.initializer.and_then(|value| value.checked_sub(self.globals.len() as u64));
            let value = constant.and_then(|index| *self.integers.get(index as usize)?);
            image.add(
                scan,
                DeviceSymbol { value, ..DeviceSymbol::new(name, kind, global.linkage) },
            )?;
        }
        Ok(image)
    }
}

fn linkage_of(code: u64, defined: bool) -> Linkage {
    const EXTERNAL: u64 = 0;
    const INTERNAL: u64 = 3;
    const EXTERNAL_WEAK: u64 = 7;
    const PRIVATE: u64 = 9;
    const AVAILABLE_EXTERNALLY: u64 = 12;
    match code {
        EXTERNAL_WEAK | AVAILABLE_EXTERNALLY => Linkage::Optional,
        _ if !defined => Linkage::Undefined,
        EXTERNAL => Linkage::Global,
        INTERNAL | PRIVATE => Linkage::Local,
        _ => Linkage::Weak,
    }
}

/// Finds the nodes `!{function, "kernel", 1}`. Metadata is numbered through the strings, then the
/// values, then the nodes, and a node's operands are those numbers plus one.
#[derive(Default)]
struct Annotations {
    count: u64,
    kernel_string: Option<u64>,
    values: HashMap<u64, u64>,
    subjects: Vec<u64>,
}

impl Annotations {
    fn record(&mut self, record: &Record) -> Result<()> {
        const VALUE: u64 = 2;
        const NODE: u64 = 3;
        const STRINGS: u64 = 35;
        match (record.code, record.operands.as_slice()) {
            (STRINGS, &[count, mut offset]) => {
                let mut lengths = Bits::new(record.blob);
                for _ in 0..count {
                    let length = lengths.variable(6)?;
                    self.count += 1;
                    if record.blob.part("a metadata string", offset, length)? == b"kernel" {
                        self.kernel_string = Some(self.count);
                    }
                    offset += length;
                }
            }
            (VALUE, &[_, value]) => {
                self.count += 1;
                self.values.insert(self.count, value);
            }
            (NODE, [subject, pairs @ ..])
                if pairs.chunks_exact(2).any(|pair| Some(pair[0]) == self.kernel_string) =>
            {
                self.subjects.push(*subject);
            }
            _ => {}
        }
        Ok(())
    }

    fn kernels(&self) -> impl Iterator<Item = u64> {
        self.subjects.iter().filter_map(|subject| self.values.get(subject).copied())
    }
}

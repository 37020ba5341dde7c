//! Where the bytes of the inputs go.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::kernels;
use super::model::{Format, Image, Stage, Unit};
use super::names::Names;
use super::window::Shares;

/// What [`Inspector::sizes`](super::Inspector::sizes) groups the kernels by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeKey {
    /// The qualified name, without template arguments.
    #[default]
    Template,
    /// The scope that the kernel is declared in.
    Namespace,
    /// The architecture. Its row has all of its images but the PTX.
    Arch,
    /// The input, or the member of an archive. Its row has all of its device code.
    File,
}

/// A group of kernels, or a kind of bytes that belong to no kernel.
///
/// The `size` of all rows is that of all [`Build`](super::Build)s, and their `stored` is the size of
/// the inputs.
///
/// ```
/// use kmangle::inspect::{Inspector, SizeKey};
///
/// let mut inspector = Inspector::default();
/// inspector.add_file("tests/binaries/samples/hip.so")?;
/// let rows = inspector.sizes(SizeKey::Template);
/// assert_eq!((rows[0].name.as_str(), rows[0].instances), ("ns::fill", 2));
/// let stored: u64 = rows.iter().map(|row| row.stored).sum();
/// assert_eq!(stored, std::fs::metadata("tests/binaries/samples/hip.so")?.len());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SizeRow {
    /// The group, or in parentheses the kind of bytes, such as `(PTX)`.
    pub name: String,
    /// How many kernels it has.
    pub instances: usize,
    /// Bytes of their machine code, for all architectures, with each kernel counted once.
    pub size: u64,
    /// Its share of the bytes on disk: after compression, and with every copy of a kernel.
    pub stored: u64,
}

const PTX: &str = "(PTX)";
const INTERMEDIATE: &str = "(bitcode, SPIR-V and LTO IR)";
const DATA: &str = "(data)";
const FUNCTIONS: &str = "(device functions)";
const UNATTRIBUTED: &str = "(unattributed: symbols, metadata, padding)";
const LINK_INPUTS: &str = "(inputs of the device link)";
const HOST: &str = "(host code and data)";
const OTHER_FILES: &str = "(other files)";
const GLOBAL: &str = "(global namespace)";

/// `stored` is the size of all inputs.
pub(super) fn rows(units: &[Unit], stored: u64, key: SizeKey) -> Vec<SizeRow> {
    let mut table = Table { key, ..Table::default() };
    units.iter().for_each(|unit| table.add_unit(unit));
    table.store(OTHER_FILES, stored.saturating_sub(units.iter().map(|unit| unit.stored).sum()));
    let mut rows = table.rows;
    rows.retain(|row| row.instances > 0 || row.stored > 0);
    let order = |row: &SizeRow| Reverse((row.size, row.instances > 0, row.stored));
    rows.sort_by(|one, other| (order(one), &one.name).cmp(&(order(other), &other.name)));
    rows
}

#[derive(Default)]
struct Table {
    key: SizeKey,
    names: Names,
    rows: Vec<SizeRow>,
    by_name: HashMap<String, usize>,
    by_symbol: HashMap<String, usize>,
}

impl Table {
    fn row(&mut self, name: &str) -> usize {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            self.rows.push(SizeRow { name: name.into(), ..SizeRow::default() });
            self.by_name.insert(name.into(), self.rows.len() - 1);
            self.rows.len() - 1
        })
    }

    fn store(&mut self, name: &str, bytes: u64) {
        let row = self.row(name);
        self.rows[row].stored += bytes;
    }

    fn row_of_kernel(&mut self, symbol: &str) -> usize {
        self.by_symbol.get(symbol).copied().unwrap_or_else(|| {
            let entity = self.names.entity(symbol);
            let name = String::from(match self.key {
                SizeKey::Namespace => entity.rsplit_once("::").map_or(GLOBAL, |(scope, _)| scope),
                _ => entity,
            });
            let row = self.row(&name);
            self.by_symbol.insert(symbol.into(), row);
            row
        })
    }

    fn add_unit(&mut self, unit: &Unit) {
        for kernel in kernels::of(unit) {
            for (index, build) in kernel.builds.iter().enumerate() {
                let row = match self.key {
                    SizeKey::Template | SizeKey::Namespace => self.row_of_kernel(&kernel.symbol),
                    SizeKey::Arch => self.row(&build.arch),
                    SizeKey::File => self.row(&unit.file),
                };
                let row = &mut self.rows[row];
                row.instances += usize::from(index == 0 || self.key == SizeKey::Arch);
                row.size = row.size.saturating_add(build.size.unwrap_or(0));
            }
        }
        let used = unit.modules.iter().filter(|module| !module.superseded);
        let modules = match unit.stage {
            Stage::Device => unit.stored,
            _ => used.map(|module| module.stored).sum(),
        };
        self.store(HOST, unit.stored.saturating_sub(modules + unit.link_inputs));
        if self.key == SizeKey::File {
            return self.store(&unit.file, modules + unit.link_inputs);
        }
        unit.images().for_each(|image| self.add_image(image));
        let images = unit.images().map(|image| image.bytes.stored).sum();
        self.store(UNATTRIBUTED, modules.saturating_sub(images));
        let (mut left, is_by_arch) = (unit.link_inputs, self.key == SizeKey::Arch);
        for (target, stored) in unit.link_input_images.iter().filter(|_| is_by_arch) {
            self.store(&format!("(inputs of the device link for {target})"), left.min(*stored));
            left = left.saturating_sub(*stored);
        }
        self.store(LINK_INPUTS, left);
    }

    fn add_image(&mut self, image: &Image) {
        let (stored, target) = (image.bytes.stored, &image.target);
        match (image.format, self.key) {
            (Format::Ptx, SizeKey::Arch) => self.store(&format!("(PTX for {target})"), stored),
            (_, SizeKey::Arch) => self.store(target.name(), stored),
            (Format::Ptx, _) => self.store(PTX, stored),
            (Format::Cubin | Format::CodeObject, _) => self.add_machine_code(image),
            _ if image.is_intermediate() => self.store(INTERMEDIATE, stored),
            _ => self.store(UNATTRIBUTED, stored),
        }
    }

    /// The parts of an image are taken to pack equally well.
    fn add_machine_code(&mut self, image: &Image) {
        let mut shares = Shares { amount: image.bytes.stored, weight: image.bytes.plain };
        let mut functions = image.bytes.code;
        for kernel in image.kernels() {
            let (row, size) = (self.row_of_kernel(&kernel.name), kernel.size.unwrap_or(0));
            self.rows[row].stored += shares.take(size);
            functions = functions.saturating_sub(size);
        }
        self.store(FUNCTIONS, shares.take(functions));
        self.store(DATA, shares.take(image.bytes.data));
        self.store(UNATTRIBUTED, shares.amount);
    }
}

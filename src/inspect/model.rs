//! What a scan keeps of its inputs: units hold modules, modules hold an image for each target.

use std::boxed::Box;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use hashbrown::{HashMap, HashSet};

use super::compilers::Author;
use super::images::Resources;
use super::target::Target;
use crate::Compiler;

/// A symbol's name. Equal names share their text, however many images repeat them.
pub(super) type Name = Arc<str>;

/// A file, or a member of an archive.
pub(super) struct Unit {
    pub file: String,
    pub stage: Stage,
    pub platform: Platform,
    pub modules: Vec<Module>,
    pub registrations: Vec<Registration>,
    pub keys: Vec<Key>,
    /// The addresses of registered keys that are known to be launched by nothing in the unit.
    pub unused_keys: HashSet<u64>,
    /// Whether a full table of host symbols was there to read.
    pub has_symbols: bool,
    /// Whether it may hand kernels to a runtime by their keys.
    pub may_have_keys: bool,
    pub asks_which_gpu: bool,
    /// Empty unless all symbols are kept.
    pub symbols: Vec<HostSymbol>,
    /// The host symbols that other files can use.
    pub exports: Vec<Name>,
    pub author: Author,
    /// Its bytes on disk.
    pub stored: u64,
    /// Those of them that are superseded modules, read or not.
    pub link_inputs: u64,
    /// The images among those.
    pub link_input_images: Vec<(Target, u64)>,
}

impl Unit {
    pub fn new(file: String, stage: Stage, platform: Platform) -> Self {
        Self {
            file,
            stage,
            platform,
            modules: Vec::new(),
            registrations: Vec::new(),
            keys: Vec::new(),
            unused_keys: HashSet::new(),
            has_symbols: false,
            may_have_keys: false,
            asks_which_gpu: false,
            symbols: Vec::new(),
            exports: Vec::new(),
            author: Author::default(),
            stored: 0,
            link_inputs: 0,
            link_input_images: Vec::new(),
        }
    }

    /// Who wrote most of its host symbols, if that is known.
    pub fn compiler(&self) -> Option<Compiler> {
        let symbols = self.symbols.iter().map(|symbol| &symbol.name);
        let exports = self.exports.iter().filter(|_| self.symbols.is_empty());
        self.author.compiler(symbols.chain(exports).map(|name| &**name))
    }

    /// The images that the program uses.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.modules.iter().filter(|module| !module.superseded).flat_map(|module| &module.images)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// A container or an image on its own, with no host code.
    Device,
    Object,
    /// An executable or a shared library.
    Linked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Platform {
    Windows,
    Other,
}

/// What the runtime loads as one: the images of an outermost container.
#[derive(Default)]
pub(super) struct Module {
    /// Where the container starts in the host's memory.
    pub address: Option<u64>,
    /// An input of nvcc's device link that stayed in the file beside the result.
    pub superseded: bool,
    /// Its bytes on disk, with headers and padding.
    pub stored: u64,
    pub images: Vec<Image>,
}

impl Module {
    /// The kernels that no image lacks.
    pub fn in_every_image(&self) -> impl Iterator<Item = &Name> {
        let mut counts = HashMap::new();
        for kernel in self.images.iter().flat_map(Image::kernels) {
            *counts.entry(&kernel.name).or_insert(0) += 1;
        }
        let read = self.images.iter().filter(|image| image.format != Format::Skipped).count();
        counts.into_iter().filter(move |&(_, count)| count == read).map(|(name, _)| name)
    }
}

pub(super) struct Image {
    pub target: Target,
    pub format: Format,
    /// Whether a device link is still to come.
    pub linkable: bool,
    /// Kernels, undefined symbols, integers and a linkable image's variables; the rest on request.
    pub symbols: Vec<DeviceSymbol>,
    pub bytes: ImageBytes,
}

/// How large an image is. Only machine code has more than `stored`.
#[derive(Clone, Copy, Default)]
pub(super) struct ImageBytes {
    /// Its share of the bytes on disk.
    pub stored: u64,
    /// Its length, which the next two are parts of.
    pub plain: u64,
    pub code: u64,
    pub data: u64,
}

impl Image {
    pub const NATIVE_SYCL: &str = "a SYCL image that was compiled ahead of time";
    pub const LTO_IR: &str = "NVIDIA's LTO IR";

    pub fn new(target: Target, format: Format, linkable: bool) -> Self {
        Self { target, format, linkable, symbols: Vec::new(), bytes: ImageBytes::default() }
    }

    pub fn opaque(target: Target, reason: &'static str) -> Self {
        Self::new(target, Format::Opaque(reason), false)
    }

    pub fn damaged(target: Target) -> Self {
        Self::opaque(target, "an image that could not be read")
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.format, Format::Opaque(_) | Format::Skipped)
    }

    pub fn is_intermediate(&self) -> bool {
        matches!(self.format, Format::Spirv | Format::Bitcode(_) | Format::Opaque(Self::LTO_IR))
    }

    pub fn kernels(&self) -> impl Iterator<Item = &DeviceSymbol> {
        self.symbols.iter().filter(|symbol| symbol.kind == Kind::Kernel)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Format {
    CodeObject,
    Cubin,
    Ptx,
    Spirv,
    Bitcode(Backend),
    /// Its kernels are unknown, for the reason given.
    Opaque(&'static str),
    /// For an architecture that was not asked for.
    Skipped,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Backend {
    Amdgpu,
    Nvptx,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Always a definition.
    Kernel,
    Variable,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Linkage {
    Undefined,
    /// Undefined, and allowed to stay so.
    Optional,
    Local,
    Weak,
    Global,
}

impl Linkage {
    pub fn of<'a>(symbol: &impl object::ObjectSymbol<'a>) -> Self {
        match (symbol.is_undefined(), symbol.is_weak()) {
            (true, true) => Self::Optional,
            (true, false) => Self::Undefined,
            (false, true) => Self::Weak,
            (false, false) if symbol.is_local() => Self::Local,
            (false, false) => Self::Global,
        }
    }

    pub fn is_defined(self) -> bool {
        !matches!(self, Self::Undefined | Self::Optional)
    }

    /// Whether it is a definition that other inputs of the link can see.
    pub fn is_shared(self) -> bool {
        matches!(self, Self::Weak | Self::Global)
    }
}

pub(super) struct DeviceSymbol<N = Name> {
    pub name: N,
    pub kind: Kind,
    pub linkage: Linkage,
    pub size: Option<u64>,
    /// The initial value of an integer variable.
    pub value: Option<u64>,
    /// Those of a kernel, on request.
    pub resources: Option<Box<Resources>>,
}

impl<N> DeviceSymbol<N> {
    pub fn new(name: N, kind: Kind, linkage: Linkage) -> Self {
        Self { name, kind, linkage, size: None, value: None, resources: None }
    }
}

#[derive(Clone)]
pub(super) struct HostSymbol {
    pub name: Name,
    /// In an object, a number that only tells places apart.
    pub address: u64,
    pub size: Option<u64>,
    pub linkage: Linkage,
    pub in_comdat: bool,
}

impl HostSymbol {
    /// A symbol of a linked image, of which no more is known.
    pub fn linked(name: Name, address: u64, linkage: Linkage) -> Self {
        Self { name, address, size: None, linkage, in_comdat: false }
    }
}

/// What the host tells the runtime: launches of `key` mean the device kernel `name`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Registration {
    pub name: Name,
    pub key: u64,
    pub kind: KeyKind,
    /// The address of the container that it is registered with.
    pub container: Option<u64>,
}

impl Registration {
    /// The address of the key, and that of the stub if it is a handle.
    pub fn places(&self) -> impl Iterator<Item = u64> {
        let stub = if let KeyKind::Handle { stub } = self.kind { Some(stub) } else { None };
        [self.key].into_iter().chain(stub)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum KeyKind {
    /// CUDA.
    Function,
    /// HIP: a pointer to the stub.
    Handle { stub: u64 },
    /// OpenMP's region id.
    Data,
}

/// The host's side of one kernel.
pub(super) struct Key {
    /// The registered name, or else the device kernels of the unit that the host's names could
    /// mean.
    pub devices: Vec<Name>,
    pub registered: bool,
    /// An index into the unit's modules.
    pub module: Option<usize>,
    /// What a launch hands to the runtime.
    pub site: Site,
    pub stub: Option<Site>,
    pub is_handle: bool,
    /// Whether several symbols of one name are at the key: statics that the linker folded.
    pub has_namesake: bool,
}

impl Key {
    /// The device kernel, if it is known for certain.
    pub fn device(&self) -> Option<&Name> {
        match self.devices.as_slice() {
            [device] => Some(device),
            _ => None,
        }
    }

    /// The device name, or failing that the host's.
    pub fn name(&self) -> Option<&Name> {
        self.device().or(self.site.symbol.as_ref().map(|symbol| &symbol.name))
    }

    /// The host symbols of the key and of the stub.
    pub fn symbols(&self) -> impl Iterator<Item = &HostSymbol> {
        let stub = self.stub.iter().filter(|stub| stub.address != self.site.address);
        [&self.site].into_iter().chain(stub).filter_map(|site| site.symbol.as_ref())
    }
}

/// A place in the host code, with its symbol unless that was stripped.
#[derive(Clone)]
pub(super) struct Site {
    pub address: u64,
    pub symbol: Option<HostSymbol>,
}

impl From<&HostSymbol> for Site {
    fn from(symbol: &HostSymbol) -> Self {
        Self { address: symbol.address, symbol: Some(symbol.clone()) }
    }
}

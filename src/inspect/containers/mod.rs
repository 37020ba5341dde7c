//! Containers of device images. They nest, and linkers concatenate them.

mod bundle;
mod compression;
mod entries;
mod fatbin;
mod offload_binary;
mod runs;

use std::vec;
use std::vec::Vec;

pub(super) use bundle::{MAGIC as BUNDLE_MAGIC, target_of_id};
use compression::Compressed;
pub(super) use entries::read_loose;
pub(super) use runs::{read_at, read_modules, read_offloaded, read_scattered, stored_by_target};

use super::images;
use super::problem::Result;
use super::scan::Scan;
use super::target::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Bundle,
    CompressedBundle,
    OffloadBinary,
    Fatbin,
    /// SYCL's images stand side by side with nothing around them.
    Spirv,
    ZstdFrame,
}

impl Kind {
    const CONTAINERS: [Self; 4] =
        [Self::Bundle, Self::CompressedBundle, Self::OffloadBinary, Self::Fatbin];

    fn signature(self) -> &'static [u8] {
        match self {
            Self::Bundle => bundle::MAGIC,
            Self::CompressedBundle => b"CCOB",
            Self::OffloadBinary => b"\x10\xff\x10\xad",
            Self::Fatbin => b"\x50\xed\x55\xba",
            Self::Spirv => images::SPIRV_MAGIC,
            Self::ZstdFrame => b"\x28\xb5\x2f\xfd",
        }
    }

    fn of(data: &[u8]) -> Option<Self> {
        Self::CONTAINERS.into_iter().find(|kind| data.starts_with(kind.signature()))
    }

    fn of_any(data: &[u8]) -> Option<Self> {
        let mut bare = [Self::Spirv, Self::ZstdFrame].into_iter();
        Self::of(data).or_else(|| bare.find(|kind| data.starts_with(kind.signature())))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Bundle => "offload bundle",
            Self::CompressedBundle => "compressed bundle",
            Self::OffloadBinary => "offload binary",
            Self::Fatbin => "fatbin",
            Self::Spirv => "SPIR-V",
            Self::ZstdFrame => "zstd frame",
        }
    }

    fn parse<'a>(self, scan: &mut Scan, data: &'a [u8]) -> Result<Container<'a>> {
        scan.spend(Scan::RECORD)?;
        match self {
            Self::Bundle => bundle::parse(scan, data),
            Self::CompressedBundle => bundle::parse_compressed(data),
            Self::OffloadBinary => offload_binary::parse(scan, data),
            Self::Fatbin => fatbin::parse(scan, data),
            Self::Spirv => {
                let module = images::first_spirv_module(data);
                Ok(Container::of_one(Some(module.len()), Payload::Plain(module)))
            }
            Self::ZstdFrame => {
                let frame = Compressed::zstd_frame(data);
                // Looking for its end may have taken all that follows.
                let frame = frame.or_else(|fault| scan.spend(data.len()).and(Err(fault)))?;
                Ok(Container::of_one(Some(frame.data.len()), Payload::Compressed(frame)))
            }
        }
    }
}

struct Container<'a> {
    /// `None` if damage hides where it ends.
    size: Option<usize>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Container<'a> {
    fn of_one(size: Option<usize>, payload: Payload<'a>) -> Self {
        Self { size, entries: vec![Entry { target: Target::default(), payload: Ok(payload) }] }
    }

    fn is_whole(&self) -> bool {
        let has_contents = |entry: &Entry| !entry.bytes().is_empty();
        self.size.is_some()
            && self.entries.iter().all(|entry| entry.payload.is_ok())
            && self.entries.iter().any(has_contents)
    }
}

struct Entry<'a> {
    /// Unknown for an entry that is itself a container.
    target: Target,
    /// One entry that lies does not spoil the others.
    payload: Result<Payload<'a>>,
}

impl<'a> Entry<'a> {
    /// As they are in the container.
    fn bytes(&self) -> &'a [u8] {
        match self.payload {
            Ok(Payload::Plain(data) | Payload::Opaque(_, data)) => data,
            Ok(Payload::Compressed(Compressed { data, .. })) => data,
            Err(_) => &[],
        }
    }
}

enum Payload<'a> {
    Plain(&'a [u8]),
    Compressed(Compressed<'a>),
    Opaque(&'static str, &'a [u8]),
}

pub(super) fn is_container(data: &[u8]) -> bool {
    Kind::of(data).is_some()
}

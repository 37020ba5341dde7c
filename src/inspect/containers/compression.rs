//! Decompression within the limits.

use std::io::Read;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{mem, vec};

use ruzstd::decoding::{DEFAULT_MAX_WINDOW_SIZE, StreamingDecoder};

use crate::inspect::problem::{Result, fault};
use crate::inspect::scan::Scan;

#[derive(Clone, Copy)]
pub(super) enum Method {
    Lz4,
    Zlib,
    Zstd,
}

pub(super) struct Compressed<'a> {
    pub method: Method,
    pub data: &'a [u8],
    /// As the header declares it.
    pub plain_size: u64,
}

impl Compressed<'_> {
    /// Hands the plain bytes to `read`.
    pub fn read<T>(
        &self,
        scan: &mut Scan,
        read: impl FnOnce(&mut Scan, &[u8]) -> Result<T>,
    ) -> Result<T> {
        let size = self.admitted_size(scan)?;
        scan.reached(self.data);
        make_room(scan, size);
        let mut buffer = mem::take(&mut scan.spare);
        let result = match self.decompress(&mut buffer[..size]) {
            Ok(()) => read(scan, &buffer[..size]),
            Err(fault) => scan.spend(size).and(Err(fault)),
        };
        scan.spare = buffer;
        result
    }

    fn admitted_size(&self, scan: &Scan) -> Result<usize> {
        let (size, limit) = (self.plain_size, scan.options.max_decompressed);
        let admitted = usize::try_from(size).ok().filter(|_| size <= limit);
        let admitted = admitted.ok_or_else(|| {
            fault!("declares {size} decompressed bytes, over the decompression limit of {limit}")
        })?;
        scan.afford(size).map(|()| admitted)
    }

    fn decompress(&self, plain: &mut [u8]) -> Result<()> {
        let (name, written) = match self.method {
            Method::Lz4 => (
                "LZ4",
                lz4_flex::block::decompress_into(self.data, plain)
                    .map_err(|error| error.to_string()),
            ),
            Method::Zlib => ("zlib", inflate(self.data, plain)),
            Method::Zstd => ("zstd", unzstd(self.data, plain)),
        };
        let declared = plain.len();
        match written {
            Ok(written) if written == declared => Ok(()),
            Ok(_) => Err(fault!(
                "the {name} data does not have the {declared} bytes that the header declares"
            )),
            Err(error) => {
                Err(fault!("the {name} data does not decompress to {declared} bytes: {error}"))
            }
        }
    }
}

/// Sizes the buffer once for all of `images`: each new one would have its pages faulted in again.
pub(super) fn make_room_for<'a>(scan: &mut Scan, images: impl Iterator<Item = &'a Compressed<'a>>) {
    let largest = images.filter_map(|image| image.admitted_size(scan).ok()).max();
    make_room(scan, largest.unwrap_or(0));
}

fn make_room(scan: &mut Scan, size: usize) {
    if scan.spare.len() < size {
        // Freed first, so that there are never two of them.
        scan.spare = Vec::new();
        scan.spare = vec![0; size];
    }
}

type Written = std::result::Result<usize, String>;

fn inflate(data: &[u8], plain: &mut [u8]) -> Written {
    miniz_oxide::inflate::decompress_slice_iter_to_slice(plain, [data].into_iter(), true, false)
        .map_err(|status| std::format!("{status:?}"))
}

/// Reads one frame. The count is one more than `plain` holds if the frame goes on.
fn unzstd(data: &[u8], plain: &mut [u8]) -> Written {
    let window = DEFAULT_MAX_WINDOW_SIZE.max(plain.len() as u64);
    let mut frame = StreamingDecoder::new_with_max_window_size(data, window)
        .map_err(|error| error.to_string())?;
    let excess = frame.read_exact(plain).and_then(|()| frame.read(&mut [0]));
    excess.map(|excess| plain.len() + excess).map_err(|error| error.to_string())
}

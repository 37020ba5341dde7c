//! One face for the two ABIs.

use core::ops::Range;

use super::{Abi, Extent};
use crate::options::Options;
use crate::support::{Error, ErrorKind, Limits, Output, Span};
use crate::{itanium, msvc};

/// A parsed name, in one of the [`Trees`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    Itanium(itanium::tree::Id),
    Msvc(msvc::tree::NodeId),
}

impl Root {
    pub fn abi(self) -> Abi {
        match self {
            Self::Itanium(_) => Abi::Itanium,
            Self::Msvc(_) => Abi::Msvc,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trees {
    pub itanium: itanium::tree::Tree,
}

impl Trees {
    pub fn starts_name(text: &[u8]) -> bool {
        text.starts_with(b"_Z") || text.starts_with(b"?")
    }

    pub fn parse(&mut self, _: &[u8], _: Extent, _: &Limits) -> Result<(Root, usize), Error> {
        Err(Error::new(ErrorKind::NotMangled, 0))
    }

    pub fn parse_type(&mut self, _: &[u8], _: &Limits) -> Option<Root> {
        None
    }

    pub fn parse_instead(&mut self, _: &[u8], _: &Limits) -> Result<Option<Root>, Error> {
        Ok(None)
    }

    pub fn identifier(&self, _: Root) -> Option<Range<usize>> {
        None
    }

    pub fn set_identifier(&mut self, root: Root, _: &[u8]) -> Root {
        root
    }

    pub fn print(&mut self, _: Root, _: &Options, _: &mut Output) -> Result<(), Error> {
        Err(Error::new(ErrorKind::NotMangled, 0))
    }
}

pub(super) fn range_of(span: Span) -> Range<usize> {
    span.start as usize..(span.start + span.len) as usize
}

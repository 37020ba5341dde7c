//! What both ABIs stand on: the arena, limits, errors and the output buffer.

mod arena;
mod error;
mod limits;
mod outline;
mod output;
mod parsing;
mod text;
mod trace;

pub(crate) use arena::{Arena, Id, List};
pub use error::{Error, ErrorKind};
pub use limits::Limits;
pub(crate) use outline::{Mark, Region};
pub(crate) use output::{OpenRegion, Output};
pub(crate) use parsing::{Failure, Parsed, expected, fail, literal, optional};
pub(crate) use text::{Span, Text, Word};
pub(crate) use trace::{Piece, Trace};

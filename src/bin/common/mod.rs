//! What the three commands share, so that they behave alike.

mod compiler;
mod diagnostic;
mod exit;
mod input;
mod limits;
mod manual;
mod output;

pub use compiler::compiler;
pub use diagnostic::{Diagnostic, Severity};
pub use exit::{Fatal, Outcome, run, unless_closed};
pub use input::{Bom, Line, for_each_batch, for_each_line, read_file, stdin};
pub use limits::LimitArgs;
pub use manual::{label_width, parse_args};
pub use output::{Colours, Stdout, printable, stdout, write_json};

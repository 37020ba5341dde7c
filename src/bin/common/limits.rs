//! The limits on one symbol, as command-line options.

use std::thread;

use kmangle::{ErrorKind, Limits};

use super::Fatal;

/// The options that set [`Limits`].
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Limits", about = None, long_about = None)]
pub struct LimitArgs {
    /// Longest symbol
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().input)]
    max_input: usize,

    /// Longest text for one symbol
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().output)]
    max_output: usize,

    /// Deepest nesting
    #[arg(long, value_name = "LEVELS", default_value_t = Limits::default().depth)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(Self::DEEPEST)))]
    max_depth: u32,

    /// Most nodes visited in one pass over a symbol
    #[arg(long, value_name = "STEPS", default_value_t = Limits::default().steps)]
    max_steps: u32,
}

impl LimitArgs {
    /// The most that `--max-depth` takes: the stack for it must be one that can be had.
    pub const DEEPEST: u32 = 1 << 16;

    /// What to add to the message of an error, if a flag would have let the symbol through.
    pub fn remedy(kind: ErrorKind) -> &'static str {
        match kind {
            ErrorKind::InputLimit => " (--max-input raises it)",
            ErrorKind::OutputLimit => " (--max-output raises it)",
            ErrorKind::DepthLimit => " (--max-depth raises it)",
            ErrorKind::StepLimit => " (--max-steps raises it)",
            _ => "",
        }
    }

    /// Ample for a debug build too. Only the pages that are touched cost memory.
    const STACK_PER_LEVEL: usize = 16 << 10;

    /// The limits that the options ask for.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.input = self.max_input;
        limits.output = self.max_output;
        limits.depth = self.max_depth;
        limits.steps = self.max_steps;
        limits
    }

    /// The bytes of stack that a thread needs to keep to `limits`.
    pub fn stack_size(limits: &Limits) -> usize {
        limits.depth.max(Limits::default().depth) as usize * Self::STACK_PER_LEVEL
    }

    /// Runs `work` on a stack that is deep enough for `limits`.
    pub fn with_stack<T: Send>(
        limits: &Limits,
        work: impl FnOnce() -> Result<T, Fatal> + Send,
    ) -> Result<T, Fatal> {
        if limits.depth <= Limits::default().depth {
            return work();
        }
        thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(Self::stack_size(limits));
            let thread = thread.spawn_scoped(scope, work).map_err(|error| {
                Fatal::new(format_args!("no stack for --max-depth {}: {error}", limits.depth))
            })?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

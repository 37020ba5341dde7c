//! `kmangle`: the symbol of a declaration, or another symbol of the same entity.

mod args;
#[path = "../common/mod.rs"]
pub mod common;
mod report;

use std::path::Path;
use std::process::ExitCode;

use args::Args;
use common::{Fatal, LimitArgs, Outcome, Stdout, for_each_line, read_file};
use kmangle::Mangler;
use report::{Layout, Reporter};

fn main() -> ExitCode {
    common::run(|out| match common::parse_args::<Args>(out, std::env::args_os())? {
        Some(args) => LimitArgs::with_stack(&args.options().limits, || run(&args, out)),
        None => Ok(Outcome::Success),
    })
}

fn run(args: &Args, out: &mut Stdout) -> Result<Outcome, Fatal> {
    let mut mangler = Mangler::new(args.options()).map_err(Fatal::new)?;
    let mut reporter = Reporter::new(Layout::of(args));
    let has_inputs = !args.inputs.is_empty() || !args.instantiate.is_empty();
    match &args.file {
        Some(path) if has_inputs => mangler.set_header(&read_file(path)?),
        Some(path) => list_header(path, &mut mangler, &mut reporter, out)?,
        None if has_inputs => {}
        None => for_each_line(out, |out, number, line| {
            let place = Some(format!("line {number}"));
            match str::from_utf8(line) {
                Ok("") => reporter.blank(out),
                Ok(input) => reporter.input(out, input, place, mangler.mangle(input)),
                Err(error) => reporter.not_utf8(out, line, place, error.valid_up_to()),
            }
        })?,
    }
    for input in &args.inputs {
        reporter.input(out, input, None, mangler.mangle(input))?;
    }
    for expression in &args.instantiate {
        reporter.input(out, expression, None, mangler.instantiate(expression))?;
    }
    Ok(reporter.outcome())
}

fn list_header(
    path: &Path,
    mangler: &mut Mangler,
    reporter: &mut Reporter,
    out: &mut Stdout,
) -> Result<(), Fatal> {
    let text = read_file(path)?;
    let lines: Vec<_> = text.lines().flat_map(|line| line.split('\r')).collect();
    mangler
        .read_header(&text)
        .into_iter()
        .try_for_each(|it| reporter.declared(out, path, &lines, it))
}

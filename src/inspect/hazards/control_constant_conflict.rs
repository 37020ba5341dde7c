//! An `__oclc_*` constant is defined with two values.

use std::format;
use std::vec::Vec;

use super::{Hazard, Link, Occurrence, Report, Severity, files, group_by, list};
use crate::Role;
use crate::inspect::model::{Kind, Stage};

pub(super) fn check(link: &mut Link) {
    let is_definition = |occurrence: &Occurrence| {
        occurrence.symbol.kind == Kind::Variable && occurrence.symbol.linkage.is_defined()
    };
    for (name, definitions) in link.with_role(Role::ControlConstant, is_definition) {
        for linked in definitions.iter().filter(|definition| {
            !definition.image.linkable && definition.unit.stage == Stage::Device
        }) {
            let reason = "Whether the inputs of a finished device link agreed on a control \
                constant cannot be told.";
            link.undecided(reason, Some("Check those inputs."), linked.unit, Some(name));
        }
        let shared = definitions.into_iter().filter(|definition| {
            definition.is_link_input() && definition.symbol.linkage.is_shared()
        });
        let by_value =
            group_by(shared.filter(|definition| definition.symbol.value.is_some()), value);
        let conflicting = by_value.iter().flat_map(|(value, definitions)| {
            let others = by_value
                .iter()
                .filter(move |(other, _)| *other != value)
                .flat_map(|(_, others)| others);
            definitions
                .iter()
                .filter(move |definition| others.clone().any(|other| definition.meets(other)))
        });
        report(link, name, &conflicting.copied().collect::<Vec<_>>());
    }
}

/// Bitcode gives a value without its width, and a `true` of one bit as -1.
fn value(definition: &Occurrence) -> u32 {
    match definition.symbol.value.unwrap_or(0) {
        u64::MAX => 1,
        value => value as u32,
    }
}

fn report<'a>(link: &mut Link<'a>, name: &str, definitions: &[Occurrence<'a>]) {
    if definitions.is_empty() {
        return;
    }
    let by_value = group_by(definitions.iter().copied(), value);
    let values = list(
        by_value.iter().map(|(value, definitions)| format!("{value} in {}", files(definitions))),
    );
    let report = Report {
        hazard: Hazard::ControlConstantConflict,
        severity: Severity::Error,
        evidence: format!("{name} is {values}."),
        consequence: "The link silently keeps the first value, so some code runs with a setting \
            that it was not built for.",
        fix: "Build all inputs with the same math, wavefront and code object options, or link the \
            device libraries into each with -mlink-builtin-bitcode, which makes the constants \
            private.",
    };
    link.report(report, [name], definitions.iter().map(|definition| definition.unit));
}

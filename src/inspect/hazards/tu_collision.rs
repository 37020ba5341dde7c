//! Static kernels of two translation units share a TU id.

use std::collections::HashSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::{
    Hazard, Link, Occurrence, Report, Severity, colliding, files, group_by, list, targets,
};
use crate::Role;
use crate::inspect::model::{Linkage, Module, Stage, Unit};

const FIX: &str = "Give each translation unit an id of its own: drop -cuid and -fuse-cuid=none, \
    or pass a different -cuid to each.";

pub(super) fn check(link: &mut Link) {
    let reported = check_statics(link);
    check_markers(link, &reported);
    for unit in link.units.iter().filter(|unit| unit.stage == Stage::Linked) {
        check_image(link, unit);
    }
}

fn is_input_definition(occurrence: &Occurrence) -> bool {
    occurrence.is_link_input() && occurrence.symbol.linkage.is_defined()
}

/// Returns the ids that it reported.
fn check_statics(link: &mut Link) -> HashSet<String> {
    let mut ids = HashSet::new();
    for (name, definitions) in link.with_role(Role::Externalized, is_input_definition) {
        let definitions = colliding(&definitions);
        if definitions.is_empty() {
            continue;
        }
        let id = link.names.tu_id(name).unwrap_or_default();
        let (quoted, files, targets) =
            (link.quote(name), files(&definitions), targets(&definitions));
        let report = Report {
            hazard: Hazard::TuCollision,
            severity: Severity::Error,
            evidence: format!(
                "The static {quoted} has the TU id {id} more than once for {targets}, in {files}."
            ),
            consequence: "The device link keeps one definition and every unit uses that, unless a \
                duplicate symbol stops it first.",
            fix: FIX,
        };
        link.report(report, [name], definitions.iter().map(|definition| definition.unit));
        ids.insert(id);
    }
    ids
}

/// Since version 19, clang defines `__hip_cuid_<id>` so that a shared id stops the link.
fn check_markers(link: &mut Link, reported: &HashSet<String>) {
    let is_marker = |occurrence: &Occurrence| {
        is_input_definition(occurrence) && occurrence.symbol.linkage == Linkage::Global
    };
    for (name, definitions) in link.with_role(Role::Registration, is_marker) {
        let definitions = colliding(&definitions);
        let id = link.names.tu_id(name);
        if definitions.is_empty()
            || id.as_ref().map_or(!reported.is_empty(), |id| reported.contains(id))
        {
            continue;
        }
        let report = Report {
            hazard: Hazard::TuCollision,
            severity: Severity::Error,
            evidence: format!(
                "More than one translation unit of {} defines {name}, so they share a TU id.",
                files(&definitions)
            ),
            consequence: "The device link stops with a duplicate symbol, and static kernels of \
                one name would be merged.",
            fix: FIX,
        };
        link.report(report, [name], definitions.iter().map(|definition| definition.unit));
    }
}

/// After the link one kernel is left, and a key from each translation unit.
fn check_image<'a>(link: &mut Link<'a>, unit: &'a Unit) {
    let keys = unit.keys.iter().filter_map(|key| Some((key.device()?, key)));
    for ((name, _), keys) in group_by(keys, |(name, key)| (&***name, key.module)) {
        let addresses: Vec<_> = group_by(&keys, |(_, key)| key.site.address).into_keys().collect();
        if addresses.len() < 2 || link.names.role(name) != Role::Externalized {
            continue;
        }
        // Separate device links have separate modules, and then each key has a kernel of its own.
        let holds = |module: &&Module| {
            !module.superseded
                && module
                    .images
                    .iter()
                    .any(|image| image.kernels().any(|kernel| *kernel.name == *name))
        };
        if keys[0].1.module.is_none()
            && unit.modules.iter().filter(holds).count() >= addresses.len()
        {
            continue;
        }
        let (quoted, id) = (link.quote(name), link.names.tu_id(name).unwrap_or_default());
        let addresses = list(addresses.iter().map(|address| format!("{address:#x}")));
        let report = Report {
            hazard: Hazard::TuCollision,
            severity: Severity::Error,
            evidence: format!(
                "{} has one device kernel for the static {quoted} with the TU id {id}, but host \
                 keys at {addresses}.",
                unit.file
            ),
            consequence: "The device link kept one body, and the launches of every translation \
                unit run that.",
            fix: FIX,
        };
        link.report(report, [name], [unit]);
    }
}

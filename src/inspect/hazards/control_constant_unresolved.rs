//! An `__oclc_*` constant is used, and no definition can satisfy the use.

use std::string::String;
use std::vec::Vec;
use std::{format, ptr};

use super::{Hazard, Link, Occurrence, Report, Severity, files, group_by};
use crate::Role;
use crate::inspect::model::{Kind, Linkage};

const FIX: &str = "Link the device library that defines it (oclc_*.bc in ROCm's amdgcn/bitcode), \
    or define it with linkonce_odr or weak linkage, not as static.";

pub(super) fn check(link: &mut Link) {
    let constants =
        link.with_role(Role::ControlConstant, |occurrence| occurrence.symbol.kind != Kind::Kernel);
    // llvm-link renames a private definition that is in the way: `__oclc_daz_opt.1`.
    let by_base = group_by(constants.into_values().flatten(), |occurrence| {
        link.names.base(&occurrence.symbol.name)
    });
    for (name, occurrences) in by_base {
        let uses = occurrences
            .iter()
            .copied()
            .filter(|occurrence| occurrence.symbol.linkage == Linkage::Undefined);
        let (unlinked, linked): (Vec<_>, Vec<_>) = uses.partition(Occurrence::is_link_input);
        if !linked.is_empty() {
            let evidence = format!(
                "{name} is still undefined in the linked device code of {}.",
                files(&linked)
            );
            report(link, &name, evidence, "The runtime cannot load the code object.", &linked);
        }
        check_inputs(link, &name, &unlinked, &occurrences);
    }
}

fn check_inputs<'a>(
    link: &mut Link<'a>,
    name: &str,
    uses: &[Occurrence<'a>],
    all: &[Occurrence<'a>],
) {
    let definitions =
        all.iter().filter(|other| other.is_link_input() && other.symbol.linkage.is_defined());
    let (shared, private): (Vec<Occurrence>, Vec<_>) =
        definitions.partition(|definition| definition.symbol.linkage.is_shared());
    let reaches = |definition: &Occurrence, usage: &Occurrence| {
        ptr::eq(definition.image, usage.image) || definition.meets(usage)
    };
    let open =
        uses.iter().filter(|usage| !shared.iter().any(|definition| reaches(definition, usage)));
    let (shadowed, bare): (Vec<Occurrence>, Vec<_>) =
        open.partition(|usage| private.iter().any(|definition| reaches(definition, usage)));
    for usage in bare {
        let reason =
            "A control constant is used and not defined. A device library may still supply it.";
        link.undecided(reason, Some("Name the library among the inputs."), usage.unit, Some(name));
    }
    if !shadowed.is_empty() {
        let private: Vec<_> = private
            .into_iter()
            .filter(|definition| shadowed.iter().any(|usage| reaches(definition, usage)))
            .collect();
        let evidence = format!(
            "{name} is used in {}, but its only definition, in {}, is private.",
            files(&shadowed),
            files(&private)
        );
        report(
            link,
            name,
            evidence,
            "The device link stops with an undefined symbol, or leaves it for loading to fail on.",
            &[shadowed, private].concat(),
        );
    }
}

fn report<'a>(
    link: &mut Link<'a>,
    name: &str,
    evidence: String,
    consequence: &'static str,
    places: &[Occurrence<'a>],
) {
    let report = Report {
        hazard: Hazard::ControlConstantUnresolved,
        severity: Severity::Error,
        evidence,
        consequence,
        fix: FIX,
    };
    link.report(report, [name], places.iter().map(|place| place.unit));
}

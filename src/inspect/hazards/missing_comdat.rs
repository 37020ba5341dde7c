//! On COFF, a template's stub or handle is outside a COMDAT.

use std::vec::Vec;
use std::{format, ptr};

use super::{Hazard, Link, Report, Severity, group_by, list};
use crate::Role;
use crate::inspect::model::{HostSymbol, Key, Linkage, Platform, Stage, Unit};

const HANDLE_FIX: &str = "Put the template's definition before its first launch, and do not \
    declare it again after that: clang 19 and 22 omit the COMDAT if the last declaration before \
    the launch is not the definition.";
const STUB_FIX: &str = "Instantiate the kernel in one translation unit and declare it `extern \
    template` in the others, or build with a compiler that gives the stub a COMDAT.";

type Definition<'a> = (&'a Unit, &'a HostSymbol);

pub(super) fn check(link: &mut Link) {
    let is_coff = |unit: &&Unit| unit.stage == Stage::Object && unit.platform == Platform::Windows;
    let symbols = link.units.iter().filter(is_coff).flat_map(|unit| {
        unit.keys
            .iter()
            .filter(|key| key.stub.is_some())
            .flat_map(Key::symbols)
            .map(move |symbol| (unit, symbol))
    });
    let shared = symbols.filter(|(_, symbol)| symbol.linkage.is_shared());
    for (name, mut definitions) in group_by(shared, |(_, symbol)| &*symbol.name) {
        definitions.dedup_by(|(one, _), (other, _)| ptr::eq(*one, *other));
        if definitions.iter().any(|(_, symbol)| !symbol.in_comdat) {
            check_symbol(link, name, &definitions);
        }
    }
}

fn check_symbol<'a>(link: &mut Link<'a>, name: &str, definitions: &[Definition<'a>]) {
    let (inside, outside): (Vec<Definition>, Vec<_>) =
        definitions.iter().partition(|(_, symbol)| symbol.in_comdat);
    let weak = outside.iter().filter(|(_, symbol)| symbol.linkage == Linkage::Weak).count();
    let (what, fix) = match link.names.role(name) {
        Role::Stub => ("stub", STUB_FIX),
        _ => ("handle", HANDLE_FIX),
    };
    let undecided = if weak == 0
        && inside.is_empty()
        && (outside.len() == 1 || !link.names.is_template(name))
    {
        // An ordinary kernel or an explicit specialization, which needs no COMDAT.
        return;
    } else if definitions.len() == 1 {
        "A template's stub or handle is outside a COMDAT. The link fails if another object uses \
         the same instance, which none of these does."
    } else if weak == outside.len() && link.names.is_itanium(name) {
        "A template's stub or handle is a weak external outside a COMDAT. MinGW's linkers accept \
         that, and lld-link does with /lldmingw; others do not."
    } else {
        let files =
            |definitions: &[Definition]| list(definitions.iter().map(|(unit, _)| &unit.file));
        let elsewhere = if inside.is_empty() {
            ".".into()
        } else {
            format!(", and inside one in {}.", files(&inside))
        };
        let evidence = format!(
            "The {what} of {} is defined outside a COMDAT in {}{elsewhere}",
            link.quote(name),
            files(&outside)
        );
        let (severity, consequence) = match (weak, outside.len()) {
            (1, 1) => (
                Severity::Warning,
                "lld-link lets the COMDAT override one such copy. A second stops the link with a \
                 duplicate symbol.",
            ),
            _ => (
                Severity::Error,
                "The linker cannot merge the copies, and stops with a duplicate symbol.",
            ),
        };
        let report = Report { hazard: Hazard::MissingComdat, severity, evidence, consequence, fix };
        return link.report(report, [name], definitions.iter().map(|&(unit, _)| unit));
    };
    outside.iter().for_each(|(unit, _)| link.undecided(undecided, Some(fix), unit, Some(name)));
}

//! The host knows a kernel that the device code lacks, for one target or for all.

mod coverage;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::format;
use std::string::String;
use std::vec::Vec;

use coverage::Coverage;

use super::{Hazard, Link, Report, Severity, group_by, list};
use crate::Role;
use crate::inspect::model::{Format, HostSymbol, Key, Linkage, Module, Name, Stage, Unit};
use crate::inspect::names::StubStyle;
use crate::inspect::pairing::Devices;
use crate::inspect::target::Target;

const GUARD_FIX: &str = "Define and launch the kernel outside any #if on __HIP_DEVICE_COMPILE__, \
    __CUDA_ARCH__ or __gfx*__, or instantiate it explicitly there. Put such conditions inside its \
    body.";

pub(super) fn check(link: &mut Link) {
    let modules = |wanted: fn(&Unit) -> bool| {
        link.units.iter().filter(move |unit| wanted(unit)).flat_map(|unit| &unit.modules)
    };
    let inputs = Coverage::new(
        modules(|unit| unit.stage != Stage::Linked).filter(|module| is_linkable(module)),
    );
    let loose = Coverage::new(modules(|unit| unit.stage == Stage::Device));
    for unit in link.units {
        let own = Coverage::new(&unit.modules);
        note_opaque_images(link, unit);
        // The host half of a compilation goes with the device files that are named beside it.
        let code =
            if unit.modules.is_empty() && unit.stage == Stage::Object { &loose } else { &own };
        let inputs = (unit.stage != Stage::Linked).then_some(&inputs);
        Check { unit, code, inputs, unclaimed: None, devices: None }.keys(link);
        compare_images(link, unit, &own);
    }
    note_target_lists(link);
}

fn is_linkable(module: &Module) -> bool {
    module.images.iter().any(|image| image.linkable)
}

enum Verdict<'a> {
    Present,
    MissingFor(Vec<&'a Target>),
    MissingEverywhere,
}

/// The check of one unit's keys.
struct Check<'a, 'b> {
    unit: &'a Unit,
    code: &'b Coverage<'a>,
    /// The code that the device link will add.
    inputs: Option<&'b Coverage<'a>>,
    /// The device kernels that no key stands for, under their entities. Made when first needed.
    unclaimed: Option<HashMap<String, Vec<&'a Name>>>,
    devices: Option<Devices>,
}

impl<'a> Check<'a, '_> {
    fn keys(&mut self, link: &mut Link<'a>) {
        let is_detached = self.unit.modules.is_empty();
        let any_opaque = self
            .code
            .modules
            .iter()
            .flat_map(|module| &module.images)
            .any(|image| image.is_opaque());
        let mut verdicts = Vec::new();
        for key in &self.unit.keys {
            let devices = self.devices(link, key);
            verdicts.push((key, self.verdict(key, &devices)));
        }
        let any_present =
            verdicts.iter().any(|(_, verdict)| !matches!(verdict, Verdict::MissingEverywhere));
        let mut reported = HashSet::new();
        for (key, verdict) in verdicts {
            let Some(name) = key.device().or(key.site.symbol.as_ref().map(|symbol| &symbol.name))
            else {
                continue;
            };
            match verdict {
                Verdict::Present => {}
                _ if !reported.insert(name) => {}
                Verdict::MissingFor(_) if self.is_never_launched(link, key, name) => {
                    let reason = "nvcc registered an instance of a template that only some \
                        targets have. No host code refers to it, so it was probably instantiated \
                        under __CUDA_ARCH__ alone.";
                    link.undecided(reason, None, self.unit, Some(name));
                }
                Verdict::MissingFor(targets) => self.report_gap(link, key, name, &list(targets)),
                Verdict::MissingEverywhere if self.report_other_id(link, key, name) => {}
                Verdict::MissingEverywhere if is_detached && !any_present => {
                    let reason = "The device code for the host's kernels is not among the inputs, \
                        so missing kernels cannot be ruled out.";
                    link.undecided(reason, None, self.unit, None);
                }
                // The opaque image has its own note.
                Verdict::MissingEverywhere if any_opaque && key.module.is_none() => {}
                Verdict::MissingEverywhere
                    if !key.registered && !self.unclaimed(link, name).is_empty() =>
                {
                    let reason = "A stub's name matches no device kernel, but one with the same \
                        source name has no stub. The host may only spell it differently, as it \
                        does lambdas and MSVC's types.";
                    link.undecided(reason, None, self.unit, Some(name));
                }
                Verdict::MissingEverywhere => self.report_gap(link, key, name, "any target"),
            }
        }
    }

    /// Other objects can launch a key that is not local, and clang registers only what the host
    /// has.
    fn is_never_launched(&self, link: &mut Link, key: &Key, name: &str) -> bool {
        let is_private = |symbol: &HostSymbol| {
            (self.unit.stage == Stage::Linked || symbol.linkage == Linkage::Local)
                && link.names.stub_style(&symbol.name).is_none()
        };
        self.unit.unused_keys.contains(&key.site.address)
            && key.site.symbol.as_ref().is_none_or(is_private)
            && link.names.is_template(name)
    }

    fn devices(&mut self, link: &mut Link, key: &Key) -> Vec<Name> {
        if !key.devices.is_empty() {
            return key.devices.clone();
        }
        let images = self.code.modules.iter().flat_map(|module| &module.images);
        let devices = self.devices.get_or_insert_with(|| Devices::of(&mut link.names, images));
        devices.meant_by(&mut link.names, key)
    }

    /// If it is not known which module or kernel the key is for, the best of them counts.
    fn verdict(&self, key: &Key, devices: &[Name]) -> Verdict<'a> {
        let mut best: Option<(Vec<&Target>, usize)> = None;
        for name in devices {
            let holders = self.code.holders(name).filter(|_| key.module.is_none());
            let only = (self.code.modules.len() == 1).then_some(0);
            for module in key.module.or(only).into_iter().chain(holders) {
                let gaps = self.gaps(module, name);
                if gaps.is_empty() {
                    return Verdict::Present;
                }
                best = best
                    .into_iter()
                    .chain([(gaps, module)])
                    .min_by_key(|(gaps, module)| (gaps.len(), *module));
            }
        }
        match best {
            Some((gaps, module)) if gaps.len() < self.code.targets(module).len() => {
                Verdict::MissingFor(gaps)
            }
            _ => Verdict::MissingEverywhere,
        }
    }

    fn gaps(&self, module: usize, name: &Name) -> Vec<&'a Target> {
        let mut gaps = self.code.gaps(module, name);
        if !gaps.is_empty() && is_linkable(self.code.modules[module]) {
            let suppliers = self.inputs.unwrap_or(self.code);
            gaps.retain(|target| !suppliers.supplies(name, target));
        }
        gaps
    }

    fn unclaimed(&mut self, link: &mut Link, name: &str) -> &[&'a Name] {
        let unclaimed = self.unclaimed.get_or_insert_with(|| {
            let claimed: HashSet<_> = self.unit.keys.iter().flat_map(|key| &key.devices).collect();
            let names: BTreeSet<_> =
                self.code.names().filter(|name| !claimed.contains(name)).collect();
            group_by(names, |name| String::from(link.names.entity(name))).into_iter().collect()
        });
        unclaimed.get(link.names.entity(name)).map_or(&[], Vec::as_slice)
    }

    /// Reports the kernel if the device code has it under another TU id, and says whether it did.
    fn report_other_id(&mut self, link: &mut Link<'a>, key: &Key, name: &Name) -> bool {
        if !key.registered {
            return false;
        }
        let (signature, id) = (link.names.signature(name), link.names.tu_id(name));
        let candidates = self.unclaimed(link, name).to_vec();
        let is_twin = |other: &&Name| {
            link.names.signature(other) == signature && link.names.tu_id(other) != id
        };
        let Some(other) = candidates.into_iter().find(is_twin) else { return false };
        let describe =
            |id: Option<String>| id.map_or("no TU id".into(), |id| format!("the TU id {id}"));
        let (quoted, host, device) =
            (link.quote(name), describe(id), describe(link.names.tu_id(other)));
        let report = Report {
            hazard: Hazard::MissingKernel,
            severity: Severity::Error,
            evidence: format!(
                "{} registers the static {quoted} with {host}, but the device code has it with \
                 {device}.",
                self.unit.file
            ),
            consequence: "The runtime finds no kernel of the registered name, and every launch \
                fails.",
            fix: "Compile the host and device halves in one command, or give both the same -cuid \
                and -fgpu-rdc.",
        };
        link.report(report, [name, other], [self.unit]);
        true
    }

    fn report_gap(&self, link: &mut Link<'a>, key: &Key, name: &str, targets: &str) {
        let knows = if key.registered { "registers" } else { "has a stub for" };
        let report = Report {
            hazard: Hazard::MissingKernel,
            severity: Severity::Error,
            evidence: format!(
                "{} {knows} {}, but has no device code of it for {targets}.",
                self.unit.file,
                link.quote(name)
            ),
            consequence: "Launching it there fails: the runtime finds no such device function.",
            fix: GUARD_FIX,
        };
        link.report(report, [name], [self.unit]);
    }
}

/// Where the host does not say which kernels it wants, one target's image can still lack what
/// another has.
fn compare_images<'a>(link: &mut Link<'a>, unit: &'a Unit, code: &Coverage<'a>) {
    let claimed: HashSet<_> = unit.keys.iter().flat_map(|key| &key.devices).collect();
    let unclaimed: BTreeSet<_> = code.names().filter(|name| !claimed.contains(name)).collect();
    for name in unclaimed {
        let holders = code.holders(name).filter(|&module| !code.modules[module].superseded);
        let gaps = holders.map(|module| (code.gaps(module, name), module));
        let Some((gaps, module)) = gaps.min_by_key(|(gaps, module)| (gaps.len(), *module)) else {
            continue;
        };
        if gaps.is_empty() || !may_be_launched(link, unit, code.modules[module], name) {
            continue;
        }
        let present = list(code.targets(module).iter().filter(|target| !gaps.contains(target)));
        let report = Report {
            hazard: Hazard::MissingKernel,
            severity: Severity::Warning,
            evidence: format!(
                "{} has the kernel {} for {present}, but not for {}.",
                unit.file,
                link.quote(name),
                list(gaps)
            ),
            consequence: "Launching it there fails. The file does not show whether anything \
                launches it.",
            fix: GUARD_FIX,
        };
        link.report(report, [name], [unit]);
    }
}

/// Clang registers all that the host launches. nvcc registers what its last target's pass
/// instantiated, and the host function of any other instance may be inlined without a trace.
fn may_be_launched(link: &mut Link, unit: &Unit, module: &Module, name: &str) -> bool {
    let Some(key) = unit.keys.first() else {
        // Constructors and the like are made by the back end, and only by some.
        return link.names.role(name) != Role::Registration
            && !name.starts_with("amdgcn.device.")
            && !name.starts_with("nvptx$device$");
    };
    let by_clang = key
        .site
        .symbol
        .as_ref()
        .is_some_and(|symbol| link.names.stub_style(&symbol.name) == Some(StubStyle::Clang));
    let for_nvidia =
        module.images.iter().all(|image| matches!(image.format, Format::Cubin | Format::Ptx));
    for_nvidia && !by_clang && link.names.is_template(name)
}

fn note_opaque_images(link: &mut Link, unit: &Unit) {
    for image in unit.modules.iter().flat_map(|module| &module.images) {
        if let Format::Opaque(what) = image.format {
            link.undecided(
                &format!("The kernels in {what} are unknown, so nothing is decided about them."),
                None,
                unit,
                None,
            );
        }
    }
}

fn note_target_lists(link: &mut Link) {
    let hosts = link.units.iter().filter(|unit| unit.stage != Stage::Device);
    let modules = hosts.flat_map(|unit| unit.modules.iter().map(move |module| (unit, module)));
    let with_kernels = modules.filter(|(_, module)| {
        !module.superseded && module.images.iter().any(|image| image.kernels().next().is_some())
    });
    let lists = group_by(with_kernels, |(_, module)| {
        module.images.iter().map(|image| &image.target).collect::<BTreeSet<_>>()
    });
    let all: BTreeSet<_> = lists.keys().flatten().collect();
    let partial: Vec<_> = all
        .iter()
        .filter(|target| lists.keys().any(|targets| !targets.contains(**target)))
        .collect();
    let reason = format!(
        "The translation units were built for different lists of targets: only some have code for \
         {}. Whether the others' kernels are launched there cannot be told.",
        list(&partial)
    );
    for (unit, _) in lists.values().flatten().filter(|_| !partial.is_empty()) {
        link.undecided(&reason, None, unit, None);
    }
}

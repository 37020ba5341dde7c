//! An OpenCL kernel has internal linkage.

use std::format;

use super::{Hazard, Link, Occurrence, Report, Severity, files, group_by, targets};
use crate::Role;
use crate::inspect::model::{Backend, Format, Kind, Linkage};

pub(super) fn check(link: &mut Link) {
    let is_local_kernel = |occurrence: &Occurrence| {
        occurrence.symbol.kind == Kind::Kernel && occurrence.symbol.linkage == Linkage::Local
    };
    for (name, mut kernels) in
        group_by(link.occurrences().filter(is_local_kernel), |kernel| &*kernel.symbol.name)
    {
        kernels.retain(|kernel| match kernel.image.format {
            // The back end makes a block's kernel global.
            Format::Bitcode(Backend::Amdgpu) => link.names.role(name) != Role::BlockKernel,
            Format::Bitcode(Backend::Other) | Format::CodeObject => true,
            // NVIDIA's runtime finds local entries, which nvcc makes of all static kernels.
            _ => false,
        });
        if kernels.is_empty() {
            continue;
        }
        let report = Report {
            hazard: Hazard::InternalKernel,
            severity: Severity::Error,
            evidence: format!(
                "The kernel {name} has internal linkage in {}, for {}.",
                files(&kernels),
                targets(&kernels)
            ),
            consequence: "The optimizer deletes it unless something refers to it, and the runtime \
                cannot look it up by name.",
            fix: "Give it external linkage: keep it out of any internalize pass \
                (-internalize-public-api-list) or version script that hides it.",
        };
        link.report(report, [name], kernels.iter().map(|kernel| kernel.unit));
    }
}

//! Two OpenCL inputs define a block kernel of one name.

use std::format;

use super::{Hazard, Link, Occurrence, Report, Severity, colliding, files, targets};
use crate::Role;
use crate::inspect::model::{Kind, Linkage};

pub(super) fn check(link: &mut Link) {
    let is_global_kernel = |occurrence: &Occurrence| {
        occurrence.is_link_input()
            && occurrence.symbol.kind == Kind::Kernel
            && occurrence.symbol.linkage == Linkage::Global
    };
    for (name, definitions) in link.with_role(Role::BlockKernel, is_global_kernel) {
        let definitions = colliding(&definitions);
        if definitions.is_empty() {
            continue;
        }
        let (function, files, targets) =
            (link.quote(name), files(&definitions), targets(&definitions));
        let report = Report {
            hazard: Hazard::BlockKernelCollision,
            severity: Severity::Error,
            evidence: format!(
                "{name}, the kernel of a block in {function}, is defined more than once in \
                 {files}, for {targets}."
            ),
            consequence: "A block's kernel is global even if its function is static, so the link \
                stops with a duplicate symbol.",
            fix: "Give the functions that hold the blocks different names. For AMDGPU, linking \
                the bitcode with llvm-link before code generation also works.",
        };
        link.report(report, [name], definitions.iter().map(|definition| definition.unit));
    }
}

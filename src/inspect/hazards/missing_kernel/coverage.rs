//! Which targets of which modules have a kernel.

use std::collections::{BTreeSet, HashMap};
use std::vec::Vec;

use crate::inspect::model::{Module, Name};
use crate::inspect::target::Target;

pub(super) struct Coverage<'a> {
    pub modules: Vec<&'a Module>,
    /// For each module, the targets whose images could all be read.
    readable: Vec<BTreeSet<&'a Target>>,
    /// For each kernel, the modules that have it and for which targets.
    kernels: HashMap<&'a Name, HashMap<usize, Vec<&'a Target>>>,
}

impl<'a> Coverage<'a> {
    pub fn new(modules: impl IntoIterator<Item = &'a Module>) -> Self {
        let modules: Vec<_> = modules.into_iter().collect();
        let mut kernels: HashMap<_, HashMap<_, Vec<_>>> = HashMap::new();
        for (index, module) in modules.iter().enumerate() {
            for image in &module.images {
                for kernel in image.kernels() {
                    kernels
                        .entry(&kernel.name)
                        .or_default()
                        .entry(index)
                        .or_default()
                        .push(&image.target);
                }
            }
        }
        Self {
            readable: modules.iter().map(|module| readable_targets(module)).collect(),
            modules,
            kernels,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a Name> {
        self.kernels.keys().copied()
    }

    pub fn holders(&self, name: &Name) -> impl Iterator<Item = usize> {
        self.kernels.get(name).into_iter().flat_map(|holders| holders.keys().copied())
    }

    pub fn targets(&self, module: usize) -> &BTreeSet<&'a Target> {
        &self.readable[module]
    }

    /// The readable targets of `module` that lack the kernel.
    pub fn gaps(&self, module: usize, name: &Name) -> Vec<&'a Target> {
        let present = self.kernels.get(name).and_then(|holders| holders.get(&module));
        let present: BTreeSet<_> = present.into_iter().flatten().copied().collect();
        self.readable[module].difference(&present).copied().collect()
    }

    /// Whether any module has the kernel in code that links with that for `target`.
    pub fn supplies(&self, name: &Name, target: &Target) -> bool {
        self.kernels
            .get(name)
            .is_some_and(|holders| holders.values().flatten().any(|own| own.overlaps(target)))
    }
}

fn readable_targets(module: &Module) -> BTreeSet<&Target> {
    let targets = |opaque| {
        module
            .images
            .iter()
            .filter(move |image| image.is_opaque() == opaque)
            .map(|image| &image.target)
    };
    let opaque: BTreeSet<_> = targets(true).collect();
    targets(false).filter(|target| !opaque.contains(target)).collect()
}

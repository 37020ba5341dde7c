//! Where nvcc's names for a kernel differ from clang's.

use alloc::string::String;

use super::MangleError;
use super::editor::Editor;
use super::traits;
use crate::gpu::forms::NVCC_STUB;
use crate::gpu::{Root, Values};
use crate::itanium::Tree;
use crate::itanium::tables::Builtin;
use crate::itanium::tree::{Id, Node};
use crate::support::Error;

impl Editor {
    /// `name` with or without the `L` of a static entity.
    pub fn with_linkage(&mut self, name: &str, is_static: bool) -> Result<String, Error> {
        let Some((tree, root)) = self.load_itanium(name)? else { return Ok(name.into()) };
        set_linkage(tree, root, is_static);
        self.encode(Root::Itanium(root))
    }

    /// The name that nvcc gives a kernel on the device, where nothing is marked static.
    pub fn nvcc_device_name(&mut self, host: &str) -> Result<String, MangleError> {
        let Some((tree, root)) = self.load_itanium(host)? else { return Ok(host.into()) };
        if traits::has_extended_lambda(tree) {
            return Err(MangleError::undetermined(
                "nvcc numbers an extended lambda one way on the host and another on the device, \
                 so the host name does not determine the device name",
            ));
        }
        if traits::identifiers(tree).any(|identifier| identifier == b"_GLOBAL__N_1") {
            return Err(MangleError::undetermined(
                "nvcc puts its module id into the name of an anonymous namespace: \
                 give one of nvcc's own symbols of the kernel",
            ));
        }
        if traits::kind(&self.reader.trees, Root::Itanium(root)) == traits::Kind::Variable {
            return self.nvcc_variable(host, root);
        }
        Ok(self.with_linkage(host, false)?)
    }

    fn nvcc_variable(&mut self, host: &str, root: Id) -> Result<String, MangleError> {
        let tree = &self.reader.trees.itanium;
        match tree.entity_name(root).map(|name| tree[name]) {
            Some(Node::Identifier { internal: true, .. }) => Err(MangleError::undetermined(
                "nvcc marks every host copy of a variable static, so that name does not say \
                 whether the device name has a module id",
            )),
            _ => Ok(host.into()),
        }
    }

    /// nvcc's stub of the kernel `device`: a global function with the kernel's parameters, whose
    /// identifier holds the kernel's whole name.
    pub fn nvcc_stub(&mut self, device: &str, is_static: bool) -> Result<String, MangleError> {
        let refuse = |why| Err(MangleError::undetermined(why));
        let Some((tree, root)) = self.load_itanium(device)? else {
            return refuse("nvcc's stub spells the parameters, which a C name does not give");
        };
        let Node::Function { params, result: None, .. } = tree[root] else {
            return refuse(
                "nvcc's stub of a template spells the instance's parameter types, which \
                the kernel's name does not",
            );
        };
        let mut passed = tree[params].to_vec();
        for param in &mut passed {
            match tree[*param] {
                Node::Builtin(Builtin::Nullptr) => {
                    let void = tree.add(Node::Builtin(Builtin::Void));
                    *param = tree.add(Node::Pointer(void));
                }
                Node::Builtin(_) => {}
                Node::Pointer(inner) | Node::Reference { inner, .. } => {
                    let inner = without_noexcept(tree, inner);
                    *param = tree.add(Node::Pointer(inner));
                }
                _ => {
                    return refuse(
                        "nvcc's stub takes a class by reference and keeps its `const`, \
                    and the kernel's name shows neither which types are classes nor that `const`",
                    );
                }
            }
        }
        let params = tree.arena.add_list(&passed);
        let name = tree.add_identifier(NVCC_STUB.around(device, Values::default()).as_bytes());
        let stub = tree.add(Node::Function { name, result: None, params, requires: None });
        self.encode_edited(stub, is_static)
    }

    /// The stub that `variable` is a static variable of, or the guard of one.
    pub fn enclosing_function(&mut self, variable: &str) -> Result<String, Error> {
        let Some((tree, mut root)) = self.load_itanium(variable)? else {
            return Ok(variable.into());
        };
        while let Node::Special { target: inner, .. } | Node::Local { function: inner, .. } =
            tree[root]
        {
            root = inner;
        }
        self.encode(Root::Itanium(root))
    }

    pub fn is_template(&mut self, function: &str) -> Result<bool, Error> {
        let name = self.load_itanium(function)?;
        Ok(name.is_some_and(|(tree, root)| {
            matches!(tree[root], Node::Function { result: Some(_), .. })
        }))
    }

    /// Encodes the loaded tree from `root`, to which nodes have been added.
    pub fn encode_edited(&mut self, root: Id, is_static: bool) -> Result<String, MangleError> {
        let tree = &mut self.reader.trees.itanium;
        set_linkage(tree, root, is_static);
        tree.edited();
        self.encode_rearranged(root)
    }
}

/// nvcc writes a stub's parameters as C would.
fn without_noexcept(tree: &mut Tree, ty: Id) -> Id {
    match tree[ty] {
        Node::FunctionType { result, params, qualifiers, exceptions: Some(_) } => {
            tree.add(Node::FunctionType { result, params, qualifiers, exceptions: None })
        }
        _ => ty,
    }
}

fn set_linkage(tree: &mut Tree, root: Id, is_static: bool) {
    if let Some(name) = tree.entity_name(root)
        && let Node::Identifier { internal, .. } = &mut tree.arena[name]
    {
        *internal = is_static;
    }
}

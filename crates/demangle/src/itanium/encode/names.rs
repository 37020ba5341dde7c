//! Entities and their names.

use super::Emitter;
use crate::itanium::tables::{Abbreviation, Target};
use crate::itanium::tree::{Id, Node, Qualifiers};
use crate::support::{ErrorKind, List};

impl Emitter<'_> {
    pub(super) fn encoding(&mut self, id: Id) {
        self.deeper(id, |e| match e.tree[id] {
            Node::Function { name, result, params, requires } => {
                e.name(name);
                result.into_iter().for_each(|result| e.ty(result));
                e.parameters(params);
                e.requires_clause(requires);
            }
            Node::Special { kind, target } => {
                let emit = match kind.row().target {
                    Target::Type => Self::ty,
                    Target::Name => Self::name,
                    Target::Encoding => Self::encoding,
                    Target::Argument => Self::template_arg,
                    Target::Module => Self::module,
                };
                e.coded(kind.code(), target, emit);
            }
            Node::Thunk { offsets, target } => {
                e.push("T");
                e.span(offsets);
                e.encoding(target);
            }
            Node::ConstructionVtable { derived, offset, base } => {
                e.coded("TC", derived, Self::ty);
                e.ordinal("", offset);
                e.ty(base);
            }
            Node::ReferenceTemporary { name, index } => {
                e.coded("GR", name, Self::name);
                e.span(index);
            }
            _ => e.name(id),
        });
    }

    pub(super) fn name(&mut self, id: Id) {
        match self.tree[id] {
            Node::Method { name, qualifiers, vendor } => {
                self.push("N");
                self.push_if(qualifiers.has(Qualifiers::EXPLICIT_OBJECT), "H");
                self.vendor_qualifiers(vendor);
                self.cv_qualifiers(qualifiers);
                self.ref_qualifier(qualifiers);
                self.components(name);
                self.push("E");
            }
            Node::EnabledIf { name, conditions } => {
                self.name(name);
                self.enclosed("Ua9enable_ifI", conditions, Self::template_arg, "E");
            }
            Node::Local { function, entity, discriminator } => {
                self.coded("Z", function, Self::encoding);
                self.deeper(id, |e| e.coded("E", entity, Self::name));
                self.span(discriminator);
            }
            Node::InDefaultArgument { parameter, entity } => {
                self.ordinal("d", parameter);
                self.name(entity);
            }
            _ if self.is_nested(id) => {
                self.push("N");
                self.components(id);
                self.push("E");
            }
            _ => self.components(id),
        }
    }

    /// Whether `name` is in a scope other than the global one and `std`.
    fn is_nested(&self, mut name: Id) -> bool {
        if let Node::Template { name: template, .. } = self.tree[name] {
            name = template;
        }
        if let Node::Unslotted(inner) = self.tree[name] {
            name = inner;
        }
        match self.tree[name] {
            Node::Nested { scope, .. } => !matches!(self.tree[scope], Node::Std(Abbreviation::Std)),
            Node::InInitializer { .. } => true,
            // Anywhere else, a second list of arguments would be read as a pack.
            Node::Template { .. } => true,
            _ => false,
        }
    }

    /// Spells the last step of a name out. All that precedes it is a prefix.
    pub(super) fn components(&mut self, id: Id) {
        match self.tree[id] {
            Node::Nested { scope, name } => {
                self.prefix(scope);
                self.unqualified_name(name);
            }
            Node::Template { name, args, requires } => {
                self.prefix(name);
                self.template_args(args, requires);
            }
            Node::InInitializer { variable, name, takes_slot } => {
                match takes_slot {
                    true => self.prefix(variable),
                    false => self.deeper(id, |e| e.components(variable)),
                }
                self.coded("M", name, Self::unqualified_name);
            }
            Node::TemplateParam { .. }
            | Node::Decltype { .. }
            | Node::PackIndex { .. }
            | Node::Verbatim(_)
            | Node::Splice { .. } => self.spell_type(id),
            _ => self.unqualified_name(id),
        }
    }

    pub(super) fn prefix(&mut self, id: Id) {
        match self.tree[id] {
            Node::Std(abbreviation) => self.push(abbreviation.code()),
            Node::Unslotted(name) => self.deeper(id, |e| e.components(name)),
            _ => self.substituted(id, |e| e.components(id)),
        }
    }

    #[inline(always)]
    pub(super) fn unqualified_name(&mut self, id: Id) {
        match self.tree[id] {
            Node::Identifier { text, internal } => {
                self.push_if(internal, "L");
                self.counted(text);
            }
            _ => self.deeper(id, |e| e.other_unqualified_name(id)),
        }
    }

    fn other_unqualified_name(&mut self, id: Id) {
        match self.tree[id] {
            Node::Std(abbreviation) => self.push(abbreviation.code()),
            Node::StringLiteral => self.push("s"),
            Node::Tagged { name, tag } => {
                self.unqualified_name(name);
                self.push("B");
                self.counted(tag);
            }
            Node::Numbered { name, discriminator } => {
                self.unqualified_name(name);
                self.span(discriminator);
            }
            Node::Attached { module, name } => {
                self.module(module);
                self.unqualified_name(name);
            }
            Node::Friend(name) => self.coded("F", name, Self::unqualified_name),
            Node::OperatorName(operator) => self.push(operator.code()),
            Node::Conversion(target) => self.coded("cv", target, Self::ty),
            Node::LiteralOperator(suffix) => self.coded("li", suffix, Self::unqualified_name),
            Node::VendorOperator { arity, name } => {
                self.out.push([b'v', arity]);
                self.unqualified_name(name);
            }
            Node::Constructor { variant, inherited: None, .. } => self.out.push([b'C', variant]),
            Node::Constructor { variant, inherited: Some(base), .. } => {
                self.out.push([b'C', b'I', variant]);
                self.ty(base);
            }
            Node::Destructor { variant, .. } => self.out.push([b'D', variant]),
            Node::Bindings(names) => self.enclosed("DC", names, Self::unqualified_name, "E"),
            Node::UnnamedType { number } => self.ordinal("Ut", number),
            Node::UnnamedEnum { underlying, first } => {
                self.coded("Ue", underlying, Self::ty);
                self.unqualified_name(first);
            }
            Node::Block { number } => self.ordinal("Ub", number),
            Node::Lambda { signature, number } => {
                self.coded("Ul", signature, Self::unqualified_name);
                self.ordinal("E", number);
            }
            Node::LambdaSignature { head, params, requires, .. } => {
                self.each(head, Self::param_decl);
                self.parameters(params);
                self.requires_clause(requires);
            }
            Node::ExtendedLambda { header, parts } => {
                self.push("Unv");
                self.span(header);
                for (index, &part) in self.tree[parts].iter().enumerate() {
                    self.verbatim_or(part, if index == 1 { Self::host_function } else { Self::ty });
                }
            }
            Node::UnresolvedOperator(name) => self.coded("on", name, Self::unqualified_name),
            _ => self.fail(ErrorKind::NotReproducible, id),
        }
    }

    /// The function that holds an extended lambda. Once a template has a slot, nvcc leaves out
    /// the `N` and `E` around its instance.
    fn host_function(&mut self, id: Id) {
        match self.tree[id] {
            Node::Template { name, .. } if self.slots[name.index()].is_some() => {
                self.components(id);
            }
            _ => self.name(id),
        }
    }

    fn module(&mut self, id: Id) {
        let Node::Module { parent, name, partition } = self.tree[id] else {
            return self.fail(ErrorKind::NotReproducible, id);
        };
        self.substituted(id, |e| {
            parent.into_iter().for_each(|parent| e.module(parent));
            e.push(if partition { "WP" } else { "W" });
            e.counted(name);
        });
    }

    /// A name in an expression or a vendor's extension. It takes no slot, though its arguments do.
    pub(super) fn simple_id(&mut self, id: Id) {
        match self.tree[id] {
            Node::Template { name, args, requires } => {
                self.unqualified_name(name);
                self.deeper(id, |e| e.template_args(args, requires));
            }
            _ => self.unqualified_name(id),
        }
    }

    pub(super) fn vendor_qualifiers(&mut self, vendor: List) {
        self.each(vendor, |e, qualifier| e.coded("U", qualifier, Self::simple_id));
    }
}

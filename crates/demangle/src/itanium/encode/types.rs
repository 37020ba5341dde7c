//! Types and template arguments.

use super::Emitter;
use crate::itanium::tree::{Id, Node, Qualifiers};
use crate::support::List;

impl Emitter<'_> {
    pub(super) fn ty(&mut self, id: Id) {
        match self.tree[id] {
            Node::Builtin(builtin) => self.push(builtin.code()),
            Node::Std(abbreviation) => self.push(abbreviation.code()),
            Node::Unslotted(inner) => self.deeper(id, |e| e.spell_type(inner)),
            Node::Placeholder { .. } => self.deeper(id, |e| e.spell_type(id)),
            Node::Annotated { parameter, attribute } => self.deeper(id, |e| {
                e.ty(parameter);
                e.coded("U", attribute, Self::unqualified_name);
            }),
            Node::Inherited { base, args } => self.deeper(id, |e| {
                e.name(base);
                if !args.is_empty() {
                    e.template_args(args, None);
                }
            }),
            Node::SizedFloat { bits, extended } => {
                self.push("DF");
                self.span(bits);
                self.push(if extended { "x" } else { "_" });
            }
            _ => self.substituted(id, |e| e.spell_type(id)),
        }
    }

    pub(super) fn spell_type(&mut self, id: Id) {
        match self.tree[id] {
            Node::Pointer(inner) => self.coded("P", inner, Self::ty),
            Node::Reference { inner, rvalue } => {
                self.coded(if rvalue { "O" } else { "R" }, inner, Self::ty);
            }
            Node::Qualified { inner, qualifiers, vendor } => {
                self.vendor_qualifiers(vendor);
                self.cv_qualifiers(qualifiers);
                self.ty(inner);
            }
            Node::TemplateParam { level, index, .. } => self.template_param(level, index),
            Node::WithConvention(qualified) => {
                if let Node::Qualified { inner, vendor, .. } = self.tree[qualified] {
                    self.vendor_qualifiers(vendor);
                    self.spell_type(inner);
                }
            }
            Node::Slotted(inner) => self.ty(inner),
            Node::PackIndex { pack, index: None } => self.ty(pack),
            Node::PackIndex { pack, index: Some(index) } => {
                self.coded("Dy", pack, Self::template_arg);
                self.expression(index);
            }
            Node::Splice { .. } | Node::Verbatim(_) => self.expression(id),
            Node::Expansion(pattern) => self.coded("Dp", pattern, Self::ty),
            Node::FunctionType { result, params, qualifiers, exceptions } => {
                self.function_type(result, params, qualifiers, exceptions);
            }
            Node::Array { size, element } => {
                self.push("A");
                size.into_iter().for_each(|size| self.verbatim_or(size, Self::expression));
                self.coded("_", element, Self::ty);
            }
            Node::Vector { size, element, underscored } => {
                self.push(if underscored { "Dv_" } else { "Dv" });
                self.verbatim_or(size, Self::expression);
                self.coded("_", element, Self::ty);
            }
            Node::MemberPointer { class, member } => {
                self.coded("M", class, Self::ty);
                self.member_type(member);
            }
            Node::Decltype { expression, of_entity } => {
                self.coded(if of_entity { "Dt" } else { "DT" }, expression, Self::expression);
                self.push("E");
            }
            Node::BitInt { size, signed } => {
                self.push(if signed { "DB" } else { "DU" });
                self.verbatim_or(size, Self::expression);
                self.push("_");
            }
            Node::VendorType(name) => self.coded("u", name, Self::simple_id),
            Node::Complex { inner, imaginary } => {
                self.coded(if imaginary { "G" } else { "C" }, inner, Self::ty);
            }
            Node::Elaborated { key, name } => {
                self.out.push([b'T', key]);
                self.name(name);
            }
            Node::Placeholder { concept, decltype_auto } => {
                self.coded(if decltype_auto { "DK" } else { "Dk" }, concept, Self::name);
            }
            _ => self.name(id),
        }
    }

    /// The type of a member function includes its class, so it takes a slot and matches no other.
    fn member_type(&mut self, id: Id) {
        let is_shared = self.tree.shared_as_parsed || self.tree.members_share_slots;
        if is_shared || !matches!(self.tree[id], Node::FunctionType { .. }) {
            return self.ty(id);
        }
        self.deeper(id, |e| e.spell_type(id));
        self.next_slot += 1;
    }

    pub(super) fn template_param(&mut self, level: u32, index: u32) {
        let position = |e: &mut Self, position: u32| {
            position
                .checked_sub(1)
                .into_iter()
                .for_each(|number| e.out.push_decimal(number.into()));
            e.push("_");
        };
        self.push("T");
        if level > 0 {
            self.push("L");
            position(self, level);
        }
        position(self, index);
    }

    fn function_type(
        &mut self,
        result: Id,
        params: List,
        qualifiers: Qualifiers,
        spec: Option<Id>,
    ) {
        self.cv_qualifiers(qualifiers);
        match spec.map(|spec| self.tree[spec]) {
            Some(Node::Noexcept(Some(condition))) => {
                self.coded("DO", condition, Self::expression);
                self.push("E");
            }
            Some(Node::Throws(types)) => self.enclosed("Dw", types, Self::ty, "E"),
            Some(_) => self.push("Do"),
            None => {}
        }
        self.push_if(qualifiers.has(Qualifiers::TRANSACTION_SAFE), "Dx");
        self.coded(if qualifiers.has(Qualifiers::EXTERN_C) { "FY" } else { "F" }, result, Self::ty);
        self.parameters(params);
        self.ref_qualifier(qualifiers);
        self.push("E");
    }

    pub(super) fn parameters(&mut self, params: List) {
        self.push_if(params.is_empty(), "v");
        self.each(params, Self::ty);
    }

    pub(super) fn template_args(&mut self, args: List, requires: Option<Id>) {
        self.push("I");
        self.each(args, Self::template_arg);
        self.requires_clause(requires);
        self.push("E");
    }

    pub(super) fn template_arg(&mut self, id: Id) {
        match self.tree[id] {
            Node::Literal { .. } | Node::External { .. } | Node::Reflection { .. } => {
                self.expression(id)
            }
            Node::ExpressionArg(expression) => {
                self.coded("X", expression, Self::expression);
                self.push("E");
            }
            Node::Pack { items, old_spelling } => self.deeper(id, |e| {
                e.enclosed(if old_spelling { "I" } else { "J" }, items, Self::template_arg, "E");
            }),
            Node::Declared { declaration, argument } => self.deeper(id, |e| {
                e.param_decl(declaration);
                e.template_arg(argument);
            }),
            _ => self.ty(id),
        }
    }

    pub(super) fn param_decl(&mut self, id: Id) {
        self.deeper(id, |e| match e.tree[id] {
            Node::TypeParam(Some(concept)) => e.coded("Tk", concept, Self::name),
            Node::ValueParam(ty) => e.coded("Tn", ty, Self::ty),
            Node::PackParam(element) => e.coded("Tp", element, Self::param_decl),
            Node::TemplateTemplateParam { params, requires } => {
                e.push("Tt");
                e.each(params, Self::param_decl);
                e.requires_clause(requires);
                e.push("E");
            }
            Node::RequiresClause(constraint) => e.requires_clause(Some(constraint)),
            _ => e.push("Ty"),
        });
    }
}

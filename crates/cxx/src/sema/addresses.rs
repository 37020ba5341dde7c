//! Values as template arguments.

use super::Sema;
use crate::error::{Outcome, refuse};
use crate::model::*;

impl Sema {
    /// `expression` as the argument of a template parameter of type `ty`.
    pub(super) fn converted_constant(&mut self, expression: Term, ty: Term) -> Outcome<Term> {
        let ty = if self.has_placeholder(ty)? { self.deduced_type(ty, expression)? } else { ty };
        let ty = self.adjusted(ty)?;
        match self.form(ty) {
            Form::Pointer(_)
            | Form::MemberPointer { .. }
            | Form::Reference(..)
            | Form::Builtin(Builtin::Nullptr) => match self.named_address(expression, ty)? {
                Some(address) => {
                    let address = self.address_constant(address, ty)?;
                    self.check_own_member(expression, address, ty).map(|()| address)
                }
                None => self.term(Form::Null(ty)),
            },
            _ if self.class_of(ty).is_some() && !self.only_compares || self.is_floating(ty) => {
                if self.frame.probes
                    && self.is_floating(ty)
                    && let own = self.value_type(expression)?
                    && self.class_of(own).is_none()
                    && own != ty
                    && !(self.is_builtin(own, Builtin::Float)
                        && self.is_builtin(ty, Builtin::Double))
                {
                    refuse!(Invalid, "this template argument has the wrong type");
                }
                if self.frame.probes && !self.is_structural(ty)? {
                    refuse!(Invalid, "this class cannot be a template parameter");
                }
                let value = self.initialized(ty, Initialization::copy(expression))?;
                self.check_no_union(value).map(|()| value)
            }
            _ => {
                let mut value = self.value_of(expression)?;
                if let Form::Object(..) = self.form(value) {
                    value = self.converted(value, ty, false)?;
                }
                let given = self.evaluate(value)?;
                let converted = self.cast_constant(given.value, ty)?;
                let is_scoped = self.tag_of(given.ty).is_some_and(|tag| self.scopes[tag].scoped);
                if given.ty != ty && (is_scoped || self.tag_of(ty).is_some()) {
                    refuse!(Invalid, "this template argument has the wrong enumeration type");
                }
                if converted.value != given.value {
                    refuse!(Invalid, "{} does not fit the template parameter's type", given.value);
                }
                self.term(Form::Integer(ty, converted.value))
            }
        }
    }

    /// Whether all the parts of `ty` are public, and none is `mutable`.
    fn is_structural(&mut self, ty: Term) -> Outcome<bool> {
        let Some(class) = self.class_of(self.element(ty)) else { return Ok(true) };
        for (part, field) in self.subobjects(class)? {
            if field.is_some_and(|it| it.access != Access::Public || it.is_mutable)
                || !self.nested(|sema| sema.is_structural(part))?
            {
                return Ok(false);
            }
        }
        Ok(self.scopes[class].bases.iter().all(|it| it.access == Access::Public))
    }

    fn check_no_union(&mut self, value: Term) -> Outcome<()> {
        let Form::Object(ty, parts) = self.form(value).clone() else { return Ok(()) };
        if self.class_of(ty).is_some_and(|it| self.is_union(it)) {
            refuse!(NotModelled, "a union is not supported as a template argument");
        }
        parts.iter().try_for_each(|&part| self.nested(|sema| sema.check_no_union(part)))
    }

    /// A pointer to a member of a base does not become one to a member of its derived class.
    fn check_own_member(&mut self, written: Term, address: Term, ty: Term) -> Outcome<()> {
        let Form::MemberPointer { class, .. } = *self.form(ty) else { return Ok(()) };
        let Form::Unary(_, member) = *self.form(self.unconverted(address)) else { return Ok(()) };
        let owner = match self.form(member) {
            Form::Variable(id) => self.named_owner(self.variables[*id].scope),
            Form::Functions(functions, _) => self.functions[functions[0]].scope,
            _ => return Ok(()),
        };
        match self.form(self.bare(written)) {
            _ if self.tag_of(class) == Some(owner) => Ok(()),
            Form::Unary("&", _) => {
                refuse!(Invalid, "this is a member of another class")
            }
            _ => refuse!(NotModelled, "a pointer to a member of another class is not supported"),
        }
    }

    /// An address as it would be written with the name of what it points to, unless it is null.
    fn named_address(&mut self, expression: Term, ty: Term) -> Outcome<Option<Term>> {
        let expression = self.bare(self.unconverted(expression));
        if self.is_overload_set(expression) || matches!(self.form(expression), Form::Functions(..))
        {
            return Ok(Some(expression));
        }
        let value = match *self.form(expression) {
            Form::Unary("&", name) if matches!(self.form(self.bare(name)), Form::Functions(..)) => {
                expression
            }
            _ => self.initialized(ty, Initialization::copy(expression))?,
        };
        let Form::Address(_, id, path) = self.form(value).clone() else {
            return Ok(self.is_true(value).then_some(value));
        };
        let variable = self.term(Form::Variable(id))?;
        match path[..] {
            _ if self.variables[id].is_local => refuse!(
                NotModelled,
                "the address of a temporary is not supported as a template argument"
            ),
            [] if !self.is_reference(ty) => self.term(Form::Unary("&", variable)).map(Some),
            [] => Ok(Some(variable)),
            // GCC tells `&x[0]` from `x`.
            [0] if !self.is_reference(ty)
                && (self.spelling().has_exact_addresses
                    || !matches!(self.form(expression), Form::Unary("&", _))) =>
            {
                Ok(Some(variable))
            }
            _ => refuse!(
                NotModelled,
                "the address of a subobject is not supported as a template argument"
            ),
        }
    }

    /// `expression` as the argument of a parameter of type `ty`, a pointer or a reference.
    fn address_constant(&mut self, expression: Term, ty: Term) -> Outcome<Term> {
        let (operand, has_ampersand) = match *self.form(expression) {
            Form::Unary("&", operand) => (self.bare(operand), true),
            _ => (expression, false),
        };
        let (target, is_reference) = match *self.form(ty) {
            Form::Reference(target, _) => (target, true),
            Form::Pointer(target) | Form::MemberPointer { member: target, .. } => (target, false),
            _ => (ty, false),
        };
        let (entity, actual) = match *self.form(operand) {
            Form::Variable(id) => (operand, self.variable_type(id)?),
            Form::Functions(..) => {
                let function = self.function_of_type(operand, target)?;
                let actual = self.exact_function_type(function)?;
                (self.term(Form::Functions([function].into(), None))?, actual)
            }
            _ => refuse!(NotModelled, "this address is not supported as a template argument"),
        };
        let is_named = has_ampersand != is_reference || self.signature(actual).is_some();
        let address = if is_reference { entity } else { self.term(Form::Unary("&", entity))? };
        let (cast, operand) = match self.form(actual).clone() {
            _ if is_named && self.canonical(actual) == target => return Ok(address),
            _ if is_named && self.gains_qualifiers(actual, target)? => (Cast::Qualifying, address),
            Form::Array(element, _)
                if !is_reference && !has_ampersand && self.gains_qualifiers(element, target)? =>
            {
                (Cast::Decay, entity)
            }
            _ if self.frame.probes => {
                refuse!(Invalid, "this address does not have the template parameter's type")
            }
            _ => refuse!(NotModelled, "this address does not have the template parameter's type"),
        };
        self.term(Form::Cast(cast, ty, [operand].into()))
    }

    /// The function or variable that an expression names.
    pub fn entity_of(&mut self, expression: Term) -> Outcome<Entity> {
        match *self.form(self.bare(expression)) {
            Form::Unary("&", operand) => self.entity_of(operand),
            Form::Variable(id) if !self.variables[id].field => Ok(Entity::Variable(id)),
            Form::Functions(..) => self.only_function(expression).map(Entity::Function),
            _ => refuse!(Invalid, "this is not a function or a variable, and has no symbol"),
        }
    }

    /// Whether `to` is `from`, perhaps with more qualifiers or without `noexcept`.
    fn gains_qualifiers(&mut self, from: Term, to: Term) -> Outcome<bool> {
        let from = self.canonical(from);
        Ok(self.promises_more(from, to) || self.qualified(from, self.qualifiers(to))? == to)
    }
}

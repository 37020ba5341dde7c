//! The objects that constant expressions name, read and write.

use alloc::vec::Vec;

use super::Sema;
use super::typing::is_assignment;
use super::values::{Location, unevaluated};
use crate::error::{Outcome, refuse};
use crate::model::*;

impl Sema {
    /// The object that an expression names, or else a temporary that holds its value.
    pub(super) fn location_of(&mut self, expression: Term) -> Outcome<Location> {
        self.in_expression(|sema| match sema.type_of(expression)? {
            ty if sema.is_reference(ty) => sema.prepared(expression).and_then(|it| sema.locate(it)),
            ty => sema.value_of(expression).map(|value| sema.temporary(ty, value)),
        })
    }

    pub(super) fn locate(&mut self, expression: Term) -> Outcome<Location> {
        let pointer = match self.form(expression).clone() {
            Form::Unary("()", operand) => return self.location_of(operand),
            Form::Unary("*", pointer) => self.value_of(pointer)?,
            Form::Unary(operator @ ("++" | "--"), operand) => {
                return Ok(self.step(operator, operand)?.0);
            }
            Form::Binary("[]", left, right) => self.binary_value("+", left, right)?,
            Form::Binary(",", left, right) => {
                return self.discard(left).and_then(|()| self.location_of(right));
            }
            Form::Binary(operator, left, right) if is_assignment(operator) => {
                return self.assign(operator, left, right);
            }
            Form::Binary(operator @ (".*" | "->*"), object, pointer) => {
                let (object, member) = self.pointed_member(operator, object, pointer)?;
                return match *self.form(member) {
                    Form::Variable(id) if !self.field(id).is_some_and(|it| it.is_mutable) => {
                        self.variable_location(id, Some(object))
                    }
                    _ => Err(unevaluated()),
                };
            }
            Form::Call(callee, args)
                if let Some(call) = self.member_pointer_call(callee, &args)? =>
            {
                return self.location_of(call);
            }
            Form::Unary("throw", _) => self.value_of(expression)?,
            Form::Variable(id) => return self.variable_location(id, None),
            Form::Access { object, arrow, name, args } => {
                match self.accessed(object, arrow, &name, args)? {
                    (object, member) if let Form::Variable(id) = *self.form(member) => {
                        return self.variable_location(id, Some(object));
                    }
                    _ => return Err(unevaluated()),
                }
            }
            Form::String(ty, units) if let Form::Array(element, _) = *self.form(ty) => {
                let value = self.characters(ty, element, &units, units.len() + 1)?;
                return Ok(self.temporary(ty, value));
            }
            Form::Conditional(test, then, otherwise) => {
                let (ty, chosen) = (
                    self.type_of(expression)?,
                    if self.truth_of(test)? { then } else { otherwise },
                );
                if let Form::Unary("throw", _) = self.form(self.bare(chosen)) {
                    self.value_of(chosen)?;
                }
                self.bound_reference(ty, chosen)?
            }
            Form::Cast(
                Cast::Plain | Cast::Functional | Cast::Static | Cast::Const,
                ty,
                operands,
            ) if operands.len() == 1 => self.bound_reference(ty, operands[0])?,
            Form::Invoke(function, args) => self.run(function, &args)?,
            Form::Cast(Cast::Substituted, ty, operands) => {
                return Ok(self.temporary(ty, operands[0]));
            }
            Form::Object(ty, _) => return Ok(self.temporary(ty, expression)),
            Form::Argument { ty, .. } => return self.unknown_object(self.referent(ty)),
            Form::Operand(_) | Form::This(_) => {
                refuse!(Invalid, "a function's parameter is not a constant")
            }
            _ => return Err(unevaluated()),
        };
        self.pointed(pointer)
    }

    pub(super) fn pointed(&self, pointer: Term) -> Outcome<Location> {
        match self.form(pointer) {
            Form::Address(_, variable, path) => {
                Ok(Location { variable: *variable, path: path.to_vec() })
            }
            _ => Err(unevaluated()),
        }
    }

    pub(super) fn address(&mut self, ty: Term, location: &Location) -> Outcome<Term> {
        self.term(Form::Address(ty, location.variable, location.path[..].into()))
    }

    pub(super) fn address_value(&mut self, expression: Term, operand: Term) -> Outcome<Term> {
        let ty = self.type_of(expression)?;
        let entity = match (self.form(self.bare(operand)), self.form(ty)) {
            (Form::Functions(..), _) => self
                .only_function(operand)
                .and_then(|id| self.term(Form::Functions([id].into(), None)))?,
            (_, Form::MemberPointer { .. }) => self.bare(operand),
            _ => return self.location_of(operand).and_then(|it| self.address(ty, &it)),
        };
        self.term(Form::Unary("&", entity))
    }

    fn variable_location(&mut self, id: VariableId, object: Option<Term>) -> Outcome<Location> {
        let Variable { field, scope, position, .. } = self.variables[id];
        let mut location = Location { variable: id, path: Vec::new() };
        if field {
            let this = self.frame.this.map(|this| self.term(Form::Unary("*", this))).transpose()?;
            let Some(object) = object.or(this) else {
                refuse!(Invalid, "a member needs an object")
            };
            let from = self.object_type(object)?;
            // The way goes through each anonymous union around the field.
            let (mut class, mut steps) = (scope, Vec::from([self.part_index(scope, position)]));
            while let Some(outer) =
                self.scopes[class].parent.filter(|_| self.class_of(from) != Some(class))
                && let Some(position) = self.anonymous_position(outer, class)
            {
                steps.push(self.part_index(outer, position));
                class = outer;
            }
            let to = self.term(Form::Tag(class))?;
            location = self.location_of(object).and_then(|it| self.as_class(it, from, to))?;
            location = steps.into_iter().rev().fold(location, Location::part);
        }
        match self.variable_type(id)? {
            ty if self.is_reference(ty) => self.load(&location).and_then(|it| self.pointed(it)),
            _ => Ok(location),
        }
    }

    /// Which part of an object of `class` its field at `position` is.
    fn part_index(&self, class: ScopeId, position: usize) -> usize {
        let Scope { bases, fields, .. } = &self.scopes[class];
        bases.len() + fields.iter().take(position).filter(|it| !it.is_padding()).count()
    }

    /// An object of type `from`, as its base or its derived class `to`.
    pub(super) fn as_class(
        &mut self,
        mut location: Location,
        from: Term,
        to: Term,
    ) -> Outcome<Location> {
        match (self.class_of(from), self.class_of(to)) {
            (Some(from), Some(to)) if let Some(path) = self.path_to_base(from, to)? => {
                location.path.extend(path)
            }
            (Some(from), Some(to))
                if let Some(path) = self.path_to_base(to, from)?
                    && location.path.ends_with(&path) =>
            {
                location.path.truncate(location.path.len() - path.len());
            }
            (None, None) if self.is_related(from, to)? || self.are_similar(from, to) => {}
            _ => return Err(unevaluated()),
        }
        Ok(location)
    }

    /// The value of a reference of type `ty` that is bound to `expression`.
    pub(super) fn bound_reference(&mut self, ty: Term, expression: Term) -> Outcome<Term> {
        let (source, target) = (self.object_type(expression)?, self.canonical(self.referent(ty)));
        let location = if self.is_related(source, target)? || self.is_related(target, source)? {
            self.location_of(expression).and_then(|it| self.as_class(it, source, target))?
        } else {
            let value = self.initialized(target, Initialization::copy(expression))?;
            self.temporary(target, value)
        };
        self.pointer(target).and_then(|pointer| self.address(pointer, &location))
    }

    /// A variable that has no name, and can be changed.
    pub(super) fn temporary(&mut self, ty: Term, value: Term) -> Location {
        let variable = Variable {
            value: Value::Known(Ok(value)),
            is_local: true,
            ..Variable::new("".into(), self.global, Some(ty), Linkage::default())
        };
        Location { variable: self.model.variables.add(variable), path: Vec::new() }
    }

    /// A function's parameter. A constant may name it, and read nothing of it.
    fn unknown_object(&mut self, ty: Term) -> Outcome<Location> {
        let value = match self.class_of(ty) {
            Some(class) if self.is_empty(class)? => self.blank(ty, true),
            _ => Err(crate::fault!(Invalid, "a function's parameter is not a constant")),
        };
        let location = self.temporary(ty, ty);
        self.model.variables[location.variable].value = Value::Known(value);
        Ok(location)
    }

    /// An lvalue of type `ty` for the object at `location`.
    pub(super) fn object_at(&mut self, ty: Term, location: &Location) -> Outcome<Term> {
        let address = self.pointer(ty).and_then(|pointer| self.address(pointer, location))?;
        self.term(Form::Unary("*", address))
    }

    pub(super) fn load(&mut self, location: &Location) -> Outcome<Term> {
        let mut value = self.variable_value(location.variable)?;
        for &index in &location.path {
            value = self.part(value, index)?;
        }
        match self.form(value) {
            Form::Indeterminate => {
                refuse!(NotModelled, "this reads an object that has no value yet")
            }
            _ => Ok(value),
        }
    }

    pub(super) fn part(&self, whole: Term, index: u32) -> Outcome<Term> {
        match self.form(whole) {
            Form::Object(_, parts) if let Some(&part) = parts.get(index as usize) => Ok(part),
            _ => refuse!(NotModelled, "this reads outside an object"),
        }
    }

    pub(super) fn store(&mut self, location: &Location, mut value: Term) -> Outcome<()> {
        if !self.variables[location.variable].is_local {
            refuse!(Invalid, "a constant expression cannot change this variable");
        }
        let mut wholes = Vec::from([self.variable_value(location.variable)?]);
        for &index in &location.path {
            let whole = self.activated(wholes[wholes.len() - 1], index)?;
            wholes.pop();
            wholes.extend([whole, self.part(whole, index)?]);
        }
        for (&index, &whole) in location.path.iter().zip(&wholes).rev() {
            let Form::Object(ty, parts) = self.form(whole) else { return Err(unevaluated()) };
            let (ty, mut parts) = (*ty, parts.to_vec());
            parts[index as usize] = value;
            value = self.object(ty, parts)?;
        }
        self.model.variables[location.variable].value = Value::Known(Ok(value));
        Ok(())
    }

    /// `whole`, in which the member at `index` is the active one if it is a union.
    fn activated(&mut self, whole: Term, index: u32) -> Outcome<Term> {
        match *self.form(whole) {
            Form::Object(ty, _)
                if self.class_of(ty).is_some_and(|it| self.is_union(it))
                    && *self.form(self.part(whole, index)?) == Form::Indeterminate =>
            {
                let types = self.part_types(ty)?;
                let mut parts = alloc::vec![self.term(Form::Indeterminate)?; types.len()];
                parts[index as usize] = self.blank(types[index as usize], false)?;
                self.object(ty, parts)
            }
            _ => Ok(whole),
        }
    }

    /// `++operand` or `--operand`: the object, and the value that it had.
    pub(super) fn step(&mut self, operator: &str, operand: Term) -> Outcome<(Location, Term)> {
        let (location, one) = (self.location_of(operand)?, self.integer(Builtin::Int, 1)?);
        let old = self.load(&location)?;
        let new = self.binary_value(&operator[1..], old, one)?;
        self.write(operand, &location, new).map(|()| (location, old))
    }

    fn assign(&mut self, operator: &str, left: Term, right: Term) -> Outcome<Location> {
        let mut value = match self.value_type(left)? {
            ty if operator == "=" => self.initialized(ty, Initialization::copy(right))?,
            _ => self.value_of(right)?,
        };
        let location = self.location_of(left)?;
        if operator != "=" {
            let old = self.load(&location)?;
            value = self.binary_value(&operator[..operator.len() - 1], old, value)?;
        }
        self.write(left, &location, value).map(|()| location)
    }

    pub(super) fn write(&mut self, name: Term, location: &Location, value: Term) -> Outcome<()> {
        if location.path.is_empty()
            && self.variables[location.variable]
                .ty
                .is_some_and(|it| self.qualifiers(it).has(Qualifiers::CONST))
        {
            refuse!(Invalid, "a constant cannot be changed");
        }
        let value = self.value_type(name).and_then(|ty| self.cast_value(value, ty))?;
        let value =
            self.named_field(name)?.map_or(Ok(value), |field| self.truncated(field, value))?;
        self.store(location, value)
    }

    /// What the member `field` keeps of `value`.
    pub(super) fn truncated(&mut self, field: VariableId, value: Term) -> Outcome<Term> {
        let width = self.field(field).and_then(|it| it.width.clone()).transpose()?;
        match (width, self.form(value).clone()) {
            (Some(width @ 1..128), Form::Integer(ty, value))
                if let Some(builtin) = self.integer_type(ty) =>
            {
                let (unused, is_signed) = (128 - width, self.holds(builtin, -1));
                let value = if is_signed {
                    value << unused >> unused
                } else {
                    ((value as u128) << unused >> unused) as i128
                };
                self.term(Form::Integer(ty, value))
            }
            _ => Ok(value),
        }
    }
}

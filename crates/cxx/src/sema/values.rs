//! Constant expressions: their values, and the objects that they name.
//!
//! A value is a term: an `Integer`, a `Float`, a `Null`, an `Object`, an `Address`, or the address
//! of a function or a member as it is written.

use alloc::vec::Vec;

use super::Sema;
use super::frames::Frame;
use super::initialization::Plan;
use super::typing::is_assignment;
use crate::error::{Fault, Outcome, fault, refuse};
use crate::model::*;

/// An object: a variable, and the index of each part on the way into it.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub(super) variable: VariableId,
    pub(super) path: Vec<u32>,
}

pub(super) fn unevaluated() -> Fault {
    fault!(NotModelled, "this kind of expression is not evaluated")
}

impl Sema {
    pub(crate) fn value_of(&mut self, expression: Term) -> Outcome<Term> {
        match self.form(expression) {
            Form::Integer(..)
            | Form::Float(..)
            | Form::Null(_)
            | Form::Object(..)
            | Form::Address(..) => Ok(expression),
            _ if self.is_dependent(expression) => {
                refuse!(NotModelled, "this value is not yet known")
            }
            _ => {
                self.in_expression(|sema| sema.prepared(expression).and_then(|it| sema.compute(it)))
            }
        }
    }

    /// `expression` resolved. The object before a static member is evaluated for what it may change.
    #[inline(never)]
    pub(super) fn prepared(&mut self, expression: Term) -> Outcome<Term> {
        let resolved = self.resolved(expression)?;
        let name = if let Form::Call(callee, _) = *self.form(expression) {
            self.bare(callee)
        } else {
            expression
        };
        let Form::Access { object, .. } = *self.form(name) else { return Ok(resolved) };
        let is_used = match self.form(resolved) {
            &Form::Invoke(id, _) => self.has_this(id) || self.functions[id].explicit_object,
            Form::Access { .. } => self.named_field(name)?.is_some(),
            _ => true,
        };
        let acts = |form: &Form| {
            matches!(form, Form::Call(..) | Form::Postfix(..) | Form::Unary("++" | "--", _))
                || matches!(form, Form::Binary(operator, ..) if is_assignment(operator))
        };
        if !is_used && self.mentions(object, acts)? {
            self.discard(object)?;
        }
        Ok(resolved)
    }

    pub(crate) fn truth_of(&mut self, condition: Term) -> Outcome<bool> {
        self.in_expression(|sema| {
            let value = sema.as_bool(condition).and_then(|it| sema.value_of(it))?;
            Ok(sema.is_true(value))
        })
    }

    /// Operations come in long chains, so they are kept out of the large frame of the other kinds.
    fn compute(&mut self, expression: Term) -> Outcome<Term> {
        match *self.form(expression) {
            Form::Binary(operator, left, right)
                if !is_assignment(operator) && !matches!(operator, "," | "[]" | ".*" | "->*") =>
            {
                // In a chain of operations, nothing else counts for the stack that each takes.
                let levels = if matches!(self.form(left), Form::Binary(..)) { 2 } else { 1 };
                self.deeper(levels, |sema| sema.binary_value(operator, left, right))
            }
            _ => self.compute_other(expression),
        }
    }

    #[inline(never)]
    fn compute_other(&mut self, expression: Term) -> Outcome<Term> {
        match self.form(expression).clone() {
            Form::Unary("()", operand) => self.value_of(operand),
            Form::Unary("&", operand) => self.address_value(expression, operand),
            Form::Unary("throw", _) => refuse!(Invalid, "a constant expression cannot throw"),
            Form::Unary("noexcept", operand) => {
                self.is_nothrow(operand).and_then(|it| self.truth(it))
            }
            Form::Unary(operator @ ("+" | "-" | "~" | "!"), operand) => {
                self.unary_value(operator, operand)
            }
            Form::Postfix(operator, operand) => self.step(operator, operand).map(|(_, old)| old),
            Form::Binary(",", left, right) => {
                self.discard(left).and_then(|()| self.value_of(right))
            }
            Form::Conditional(test, then, otherwise) => {
                let (ty, chosen) = (
                    self.value_type(expression)?,
                    if self.truth_of(test)? { then } else { otherwise },
                );
                match self.is_builtin(ty, Builtin::Void)
                    || matches!(self.form(self.bare(chosen)), Form::Unary("throw", _))
                {
                    true => self.value_of(chosen),
                    false => self.initialized(ty, Initialization::copy(chosen)),
                }
            }
            Form::Cast(Cast::Substituted, _, operands) => Ok(operands[0]),
            Form::Cast(kind, ty, operands) if !self.is_reference(ty) => {
                self.cast(kind, ty, &operands)
            }
            Form::Measure(measure, operand) => self.measured(measure, operand),
            Form::Trait(name, args) if name.starts_with("__builtin") => {
                self.intrinsic(&name, &args)
            }
            Form::Trait(name, args) => self.test_trait(&name, &args).and_then(|it| self.truth(it)),
            Form::Applied(..) | Form::Requires(..) => {
                self.satisfies(expression).and_then(|it| self.truth(it))
            }
            Form::Unary("*", pointer)
                if self.object_type(expression).map(|ty| self.signature(ty).is_some())? =>
            {
                self.value_of(pointer)
            }
            Form::Functions(..) => {
                self.term(Form::Unary("&", expression)).and_then(|it| self.value_of(it))
            }
            Form::Call(callee, args)
                if let Some(call) = self.member_pointer_call(callee, &args)? =>
            {
                self.value_of(call)
            }
            Form::Call(callee, args) => {
                match self.value_of(callee).map(|it| self.form(it).clone())? {
                    Form::Unary("&", function) => {
                        self.term(Form::Call(function, args)).and_then(|it| self.value_of(it))
                    }
                    _ => Err(unevaluated()),
                }
            }
            Form::Invoke(function, args) if !self.returns_reference(function)? => {
                self.run(function, &args)
            }
            Form::Access { object, arrow, name, args }
                if let (_, member) = self.accessed(object, arrow, &name, args.clone())?
                    && self.named_field(member)?.is_none() =>
            {
                self.value_of(member)
            }
            Form::Integer(..)
            | Form::Float(..)
            | Form::Null(_)
            | Form::Object(..)
            | Form::Address(..) => Ok(expression),
            _ => self.stored_value(expression),
        }
    }

    /// The value of the object that `expression` names.
    #[inline(never)]
    fn stored_value(&mut self, expression: Term) -> Outcome<Term> {
        let (ty, location) = (self.object_type(expression)?, self.locate(expression)?);
        let field = self.named_field(expression)?.and_then(|id| self.field(id));
        let is_shared_mutable =
            field.is_some_and(|it| it.is_mutable) && !self.variables[location.variable].is_local;
        match *self.form(ty) {
            Form::Array(element, _) => {
                self.pointer(element).and_then(|ty| self.address(ty, &location.part(0)))
            }
            _ if is_shared_mutable => refuse!(Invalid, "a `mutable` member is no constant"),
            _ => self.load(&location),
        }
    }

    fn returns_reference(&mut self, function: FunctionId) -> Outcome<bool> {
        let ty = self.function_type(function)?;
        Ok(self.signature(ty).is_some_and(|it| self.is_reference(it.result)))
    }

    /// The `Invoke` that `(object.*pointer)(args)` comes to.
    pub(super) fn member_pointer_call(
        &mut self,
        callee: Term,
        args: &[Term],
    ) -> Outcome<Option<Term>> {
        let Form::Binary(operator @ (".*" | "->*"), object, pointer) =
            *self.form(self.bare(callee))
        else {
            return Ok(None);
        };
        let (object, member) = self.pointed_member(operator, object, pointer)?;
        let Form::Functions(..) = self.form(member) else { return Ok(None) };
        let function = self.only_function(member)?;
        self.term(Form::Invoke(function, [object].iter().chain(args).copied().collect())).map(Some)
    }

    /// The object and the member of `object.*pointer` or `object->*pointer`.
    pub(super) fn pointed_member(
        &mut self,
        operator: &str,
        object: Term,
        pointer: Term,
    ) -> Outcome<(Term, Term)> {
        let object = if operator == "->*" { self.term(Form::Unary("*", object))? } else { object };
        match self.value_of(pointer).map(|it| self.form(it).clone())? {
            Form::Unary("&", member) => Ok((object, member)),
            _ => Err(unevaluated()),
        }
    }

    /// The types of the parts of an array or a class.
    pub(super) fn part_types(&mut self, ty: Term) -> Outcome<Vec<Term>> {
        match (self.form(ty).clone(), self.class_of(ty)) {
            (Form::Array(element, Some(bound)), _) => {
                let length = self.evaluate(bound)?.value as usize;
                self.spend(length)?;
                Ok(alloc::vec![element; length])
            }
            (_, Some(class)) => Ok(self.subobjects(class)?.into_iter().map(|it| it.0).collect()),
            _ => Err(unevaluated()),
        }
    }

    /// The value of an object that was made at `location`, and is about to be kept elsewhere.
    pub(super) fn moved_from(&mut self, location: &Location, value: Term) -> Outcome<Term> {
        if self.mentions(
            value,
            |form| matches!(form, Form::Address(_, id, _) if *id == location.variable),
        )? {
            refuse!(NotModelled, "an object that points into itself is not evaluated");
        }
        Ok(value)
    }

    /// Evaluates an expression for what it does.
    pub(crate) fn discard(&mut self, expression: Term) -> Outcome<()> {
        self.in_expression(|sema| match sema.type_of(expression)? {
            ty if sema.is_reference(ty) => sema.location_of(expression).map(drop),
            _ => sema.value_of(expression).map(drop),
        })
    }

    pub(super) fn object(&mut self, ty: Term, parts: Vec<Term>) -> Outcome<Term> {
        self.spend(parts.len() / 8)?;
        if let Some(class) = self.class_of(ty) {
            let destructors = self.functions_in(self.own(class, "(destructor)", Wanted::Any))?;
            if destructors.iter().any(|&id| self.functions[id].body.is_some()) {
                refuse!(NotModelled, "a destructor is not evaluated");
            }
        }
        let ty = self.requalified(self.canonical(ty), Qualifiers::NONE)?;
        self.term(Form::Object(ty, parts.into()))
    }

    pub(super) fn characters(
        &mut self,
        ty: Term,
        element: Term,
        units: &[u32],
        length: usize,
    ) -> Outcome<Term> {
        let unit = |at| {
            self.cast_constant(units.get(at).copied().unwrap_or(0).into(), element)
                .and_then(|it| self.constant(it))
        };
        let parts = (0..length).map(unit).collect::<Outcome<_>>()?;
        self.object(ty, parts)
    }

    /// What a range-based `for` goes through.
    pub(crate) fn elements(&mut self, range: Term) -> Outcome<Vec<Term>> {
        if let Form::Braces(items) = self.form(range) {
            return items.clone().iter().map(|&item| self.value_of(item)).collect();
        }
        let ty = self.object_type(range)?;
        let Form::Array(element, Some(bound)) = *self.form(ty) else { return Err(unevaluated()) };
        let (whole, pointer, length) = (
            self.location_of(range)?,
            self.pointer(element)?,
            self.evaluate(bound)?.value as usize,
        );
        self.spend(length)?;
        (0..length)
            .map(|index| {
                self.address(pointer, &whole.clone().part(index))
                    .and_then(|it| self.term(Form::Unary("*", it)))
            })
            .collect()
    }

    fn cast(&mut self, kind: Cast, ty: Term, operands: &[Term]) -> Outcome<Term> {
        let is_assumed =
            self.only_compares && self.tag_of(ty).is_some_and(|tag| self.scopes[tag].assumed);
        let is_scalar =
            is_assumed || self.class_of(ty).is_none() && !matches!(self.form(ty), Form::Array(..));
        match (kind, operands) {
            (Cast::Reinterpret | Cast::Dynamic | Cast::New(_), _) => Err(unevaluated()),
            _ if self.is_builtin(ty, Builtin::Void) => operands
                .iter()
                .try_for_each(|&it| self.discard(it))
                .and_then(|()| self.term(Form::Indeterminate)),
            (_, &[operand])
                if is_scalar
                    && kind != Cast::Copy
                    && !self.is_overload_set(operand)
                    && self.value_type(operand).map(|it| self.class_of(it))?.is_none() =>
            {
                let value = self.value_of(operand).and_then(|value| self.cast_value(value, ty))?;
                if let (Some(tag), &Form::Integer(_, value), true) =
                    (self.tag_of(ty), self.form(value), self.frame.probes)
                    && self.scopes[tag]
                        .range
                        .is_some_and(|(least, most)| !(least..=most).contains(&value))
                {
                    refuse!(Invalid, "{value} is no value of this enumeration");
                }
                Ok(value)
            }
            _ => self.cast_initialization(kind, operands).and_then(|it| self.initialized(ty, it)),
        }
    }

    /// The value of an object of type `ty` that is initialized so. That of a reference is an address.
    pub(crate) fn initialized(
        &mut self,
        ty: Term,
        initialization: Initialization,
    ) -> Outcome<Term> {
        self.in_expression(|sema| {
            let ty = sema.unqualified(sema.canonical(ty));
            match sema.plan(ty, initialization)? {
                Plan::Zero => sema.blank(ty, true),
                Plan::Value(value) if sema.is_reference(ty) => sema.bound_reference(ty, value),
                Plan::Value(value) if sema.class_of(ty).is_some() => sema
                    .bound_reference(ty, value)
                    .and_then(|it| sema.pointed(it))
                    .and_then(|it| sema.load(&it)),
                Plan::Value(value) => {
                    sema.value_of(value).and_then(|value| sema.cast_value(value, ty))
                }
                Plan::Constructor(call) => sema.deeper(6, |sema| sema.constructed(ty, call)),
                Plan::List(array) => sema.listed(ty, array, initialization.operand),
                Plan::Aggregate(items) => {
                    let is_list = matches!(sema.form(initialization.operand), Form::Braces(_));
                    let mut items = &items[..];
                    let value = sema.aggregate(ty, &mut items, &mut |sema, ty, clause| {
                        clause
                            .map_or_else(|| sema.left_out(is_list), Ok)
                            .and_then(|it| sema.initialized(ty, it))
                    })?;
                    if items.is_empty() {
                        Ok(value)
                    } else {
                        refuse!(Invalid, "there are too many initializers")
                    }
                }
            }
        })
    }

    /// A `std::initializer_list`: the start of its `array`, and then the length or the end.
    fn listed(&mut self, ty: Term, array: Term, braces: Term) -> Outcome<Term> {
        let [start, rest] = self.part_types(ty)?[..] else { return Err(unevaluated()) };
        let (value, length) =
            (self.initialized(array, Initialization::copy(braces))?, self.part_types(array)?.len());
        let elements = self.temporary(array, value);
        let rest = match self.cast_constant(length as i128, rest) {
            Ok(length) => self.constant(length)?,
            Err(_) => self.address(rest, &elements.clone().part(length))?,
        };
        self.address(start, &elements.part(0))
            .and_then(|start| self.object(ty, Vec::from([start, rest])))
    }

    /// An object whose scalars are all zero, or else have no value.
    pub(super) fn blank(&mut self, ty: Term, is_zero: bool) -> Outcome<Term> {
        let parts = match (self.form(self.unqualified(ty)).clone(), self.class_of(ty)) {
            (Form::Array(element, Some(bound)), _) => {
                let length = self.evaluate(bound)?.value as usize;
                self.spend(length)?;
                alloc::vec![self.nested(|sema| sema.blank(element, is_zero))?; length]
            }
            (_, Some(class)) if self.has_virtual_base(class)? => return Err(unevaluated()),
            (_, Some(class)) => {
                let (is_union, types) = (self.is_union(class), self.part_types(ty)?);
                let part = |(index, ty)| match is_union && index > 0 {
                    true => self.term(Form::Indeterminate),
                    false => self.nested(|sema| sema.blank(ty, is_zero)),
                };
                types.into_iter().enumerate().map(part).collect::<Outcome<_>>()?
            }
            _ if !is_zero || self.is_reference(ty) => return self.term(Form::Indeterminate),
            _ => return self.integer(Builtin::Int, 0).and_then(|zero| self.cast_value(zero, ty)),
        };
        self.object(ty, parts)
    }

    /// Has `make` use the default initializer of a member, which sees the members `so_far`.
    pub(super) fn member_initializer(
        &mut self,
        so_far: Term,
        text: &Deferred,
        make: impl FnOnce(&mut Self, Initialization) -> Outcome<Term>,
    ) -> Outcome<Term> {
        let ty = self.value_type(so_far)?;
        let object = self.temporary(ty, so_far);
        let this = self.pointer(ty).and_then(|pointer| self.address(pointer, &object))?;
        let value = self.replay(text, |sema| {
            sema.frame.this = Some(this);
            sema.reader.initializer(sema, text).and_then(|it| make(sema, it))
        })?;
        if self.load(&object)? != so_far {
            refuse!(NotModelled, "an initializer that changes another member is not evaluated");
        }
        self.moved_from(&object, value)
    }

    pub(super) fn initializer_of(&mut self, id: VariableId) -> Outcome<Option<Deferred>> {
        if let Variable { initializer: None, is_specialized: false, scope, ref name, .. } =
            self.variables[id]
        {
            self.define_members(scope, &name.clone())?;
        }
        match &self.variables[id] {
            Variable { initializer: None, instance: Some((template, args)), .. } => {
                self.definition_for(*template, &args.clone())
            }
            variable => Ok(variable.initializer.clone()),
        }
    }

    /// The value of a constant, which is worked out when it is first needed.
    pub(super) fn variable_value(&mut self, id: VariableId) -> Outcome<Term> {
        let name = match &self.variables[id] {
            Variable { value: Value::Known(value), .. } => return value.clone(),
            Variable { value: Value::Evaluating, name, .. } => {
                refuse!(NotModelled, "the value of `{name}` depends on itself")
            }
            Variable { value: Value::Ended, name, .. } => {
                refuse!(Invalid, "`{name}` is used after its block has ended")
            }
            Variable { name, .. } => name.clone(),
        };
        let ty = self.variable_type(id)?;
        if !self.qualifiers(ty).has(Qualifiers::CONST)
            && !self.is_reference(ty)
            && self.settings.language != crate::Language::OpenCl
        {
            refuse!(Invalid, "`{name}` is not a constant");
        }
        let is_usable = self.variables[id].is_constexpr
            || self.variables[id].is_local
            || self.is_reference(ty)
            || self.integer_type(ty).is_some();
        if self.frame.probes && (!is_usable || self.qualifiers(ty).has(Qualifiers::VOLATILE)) {
            refuse!(Invalid, "`{name}` is not `constexpr`");
        }
        let Some(text) = self.initializer_of(id)? else {
            if self.variables[id].is_constexpr && self.class_of(ty).is_some() {
                return self.default_value(ty);
            }
            refuse!(NotModelled, "`{name}` is not a constant with a known value")
        };
        self.model.variables[id].value = Value::Evaluating;
        let since = if self.ancestry(text.scope).any(|it| self.scopes[it].instantiated)
            || self.variables[id].is_local
        {
            u32::MAX
        } else {
            text.horizon
        };
        let value = self.as_of(since, |sema| {
            sema.replay(&text, |sema| {
                sema.reader.initializer(sema, &text).and_then(|it| sema.initialized(ty, it))
            })
        });
        self.model.variables[id].value = match &value {
            Err(fault) if fault.is_limit() => Value::Unknown,
            _ => Value::Known(value.clone()),
        };
        value
    }

    fn measured(&mut self, measure: Measure, operand: Term) -> Outcome<Term> {
        let ty = match self.sort(operand) {
            Sort::Type => operand,
            _ if measure != Measure::Size
                && let Some(id) = self.named_variable(operand)? =>
            {
                return self
                    .alignment_of(id)
                    .and_then(|it| self.integer(self.size_type(), it.into()));
            }
            _ if self.frame.probes && self.bit_width(operand)?.is_some() => {
                refuse!(Invalid, "a bit-field has no size")
            }
            _ => self.in_frame(Frame::again(&self.frame, self.frame.probes), |sema| {
                sema.type_of(operand)
            })?,
        };
        let bytes = self.measure(measure, ty)?;
        self.integer(self.size_type(), bytes.into())
    }

    pub(super) fn is_nothrow(&mut self, operand: Term) -> Outcome<bool> {
        let frame = Frame { effects: Some(Effects::NONE), ..self.frame.again(true) };
        self.in_frame(frame, |sema| {
            sema.type_of(operand)?;

            sema.frame.effects.take().ok_or_else(unevaluated)?.is_nothrow
        })
    }
}

impl Location {
    pub(super) fn part(mut self, index: usize) -> Self {
        self.path.push(index as u32);
        self
    }
}

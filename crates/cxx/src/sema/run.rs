//! Calling `constexpr` functions and constructors.

use super::typing::is_assignment;
use alloc::vec::Vec;

use super::Sema;
use super::special::Special;
use super::values::{Location, unevaluated};
use crate::error::{Outcome, refuse};
use crate::lex::Name;
use crate::model::*;

/// What a constructor says of one member or base before its body.
pub(crate) struct MemberInitializer {
    /// A `Variable` that is a field, or the type of a base or of the class itself.
    pub target: Term,
    pub initialization: Initialization,
}

impl Sema {
    /// The body of a function, in a scope where its parameters are variables with these values.
    pub(super) fn enter_body(
        &mut self,
        id: FunctionId,
        values: &mut dyn Iterator<Item = Option<Term>>,
    ) -> Outcome<Deferred> {
        let is_specialized = self.functions[id].specialized_in.is_some();
        let declared = if is_specialized { id } else { self.declared(id) };
        if let Function { body: None, specialized_in: None, scope, ref name, .. } =
            self.functions[id]
        {
            self.define_members(scope, &name.key())?;
        }
        let Some(definition) = self.functions[declared].body.clone() else {
            refuse!(
                NotModelled,
                "`{}` is not a constexpr function with a known body",
                self.functions[id].name.key()
            );
        };
        let args = self.home(Entity::Function(id)).1.unwrap_or_default();
        let text = self.bind(&definition.pattern, &args)?;
        self.model.scopes[text.scope].instantiated = !args.is_empty();
        let params = self.function_signature(id)?.params;
        let fixed: usize = definition.names.iter().filter_map(|it| it.width).sum();
        if definition.names.iter().filter(|it| it.width.is_none()).count() > 1 {
            refuse!(NotModelled, "a function with several packs of parameters is not evaluated");
        }
        let mut types = params.iter();
        for ParameterName { name, is_pack, width } in definition.names.iter() {
            let mut variables = Vec::new();
            for &ty in types.by_ref().take(width.unwrap_or(params.len().saturating_sub(fixed))) {
                let ty =
                    if let Form::Qualified(..) = self.form(ty) { ty } else { self.adjusted(ty)? };
                let variable =
                    self.local(name.clone().unwrap_or_default(), ty, values.next().flatten());
                variables.push(self.term(Form::Variable(variable))?);
            }
            let meaning = match variables[..] {
                [only] if !is_pack => only,
                _ => self.term(Form::BoundPack(variables.into(), Sort::Value))?,
            };
            name.iter().for_each(|name| self.declare(text.scope, name, Meaning::Term(meaning)));
        }
        Ok(text)
    }

    /// A variable of a function's body.
    pub(crate) fn local(&mut self, name: Name, ty: Term, value: Option<Term>) -> VariableId {
        let value = value.map_or(Value::Unknown, |value| Value::Known(Ok(value)));
        let variable = Variable {
            value,
            is_local: true,
            ..Variable::new(name, self.global, Some(ty), Linkage::default())
        };
        self.model.variables.add(variable)
    }

    /// Makes the variables of a block unreadable, as they are to a pointer that outlives it.
    pub(crate) fn end_lifetimes(&mut self, block: ScopeId) {
        for name in self.scopes[block].names.clone() {
            if let Some(Meaning::Variable(id)) = self.own(block, &name, Wanted::Any)
                && let Variable {
                    is_local: true,
                    is_constexpr: false,
                    linkage: Linkage { is_static: false, .. },
                    ..
                } = self.variables[id]
            {
                self.model.variables[id].value = Value::Ended;
            }
        }
    }

    /// The value of a variable that has no initializer.
    pub(crate) fn default_value(&mut self, ty: Term) -> Outcome<Term> {
        let mut element = ty;
        while let Form::Array(inner, _) = *self.form(element) {
            element = inner;
        }
        if self.class_of(element).is_none() {
            return self.blank(ty, false);
        }
        let operand = self.term(Form::Pack([].into()))?;
        self.initialized(ty, Initialization { operand, is_direct: true })
    }

    /// The values of a function's parameters.
    fn parameter_values(&mut self, id: FunctionId, args: &[Term]) -> Outcome<Vec<Term>> {
        let mut values = Vec::new();
        for (position, &param) in self.function_signature(id)?.params.iter().enumerate() {
            let argument = match args.get(position) {
                Some(&argument) => argument,
                None => {
                    let default =
                        self.functions[self.declared(id)].defaults.get(position).cloned().flatten();
                    self.kept_expression(id, &default.ok_or_else(unevaluated)?)?
                }
            };
            values.push(
                self.adjusted(param)
                    .and_then(|ty| self.initialized(ty, Initialization::copy(argument)))?,
            );
        }
        args.iter().skip(values.len()).try_for_each(|&it| self.discard(it))?;
        Ok(values)
    }

    /// The result of a call. `args` starts with the object, if the function has a `this`.
    pub(super) fn run(&mut self, id: FunctionId, mut args: &[Term]) -> Outcome<Term> {
        let Function { scope, provision, is_constexpr, .. } = self.functions[id];
        if !is_constexpr && provision == Provision::User {
            refuse!(Invalid, "`{}` is not a constexpr function", self.functions[id].name.key());
        }
        let ty = self.function_type(id)?;
        let signature = self.signature(ty).ok_or_else(unevaluated)?.clone();
        // An assignment evaluates its right side first.
        let assigns =
            matches!(self.functions[id].name, FunctionName::Operator(it) if is_assignment(it));
        let early = (assigns && self.has_this(id))
            .then(|| self.parameter_values(id, &args[1..]))
            .transpose()?;
        let mut this = None;
        if let Some(&object) = self.has_this(id).then(|| args.split_off_first()).flatten() {
            if self.is_virtual(id)? {
                refuse!(NotModelled, "a virtual call is not evaluated");
            }
            let (from, class) = (self.object_type(object)?, self.term(Form::Tag(scope))?);
            let location =
                self.location_of(object).and_then(|it| self.as_class(it, from, class))?;
            let pointer =
                self.qualified(class, signature.this.cv()).and_then(|it| self.pointer(it))?;
            this = Some(self.address(pointer, &location)?);
        }
        let values = early.map_or_else(|| self.parameter_values(id, args), Ok)?;
        if let (Some(Special::Assign(_)), Some(this), false) =
            (self.special(id), this, provision == Provision::User)
        {
            let target = self.pointed(this)?;
            return self.copy(id, &target, values[0]).map(|()| this);
        }
        if provision != Provision::User {
            let class = self.compared_class(id).and_then(|it| self.term(Form::Tag(it)))?;
            let mut objects = Vec::new();
            for value in this.into_iter().chain(values) {
                objects.push(self.pointed(value).unwrap_or_else(|_| self.temporary(class, value)));
            }
            let [a, b] = &objects[..] else { return Err(unevaluated()) };
            return self.has_equal_parts(class, a, b).and_then(|it| self.truth(it));
        }
        // A function of numbers alone gives the same result each time.
        let is_pure = this.is_none()
            && values
                .iter()
                .all(|&it| matches!(self.form(it), Form::Integer(..) | Form::Float(..)));
        let key = (id, List::from(&values[..]));
        if let Some(&known) = self.calls.get(&key).filter(|_| is_pure) {
            return Ok(known);
        }
        let text = self.enter_body(id, &mut values.into_iter().map(Some))?;
        let result = self.replay(&text, |sema| {
            sema.frame.this = this;
            sema.reader.body(sema, &text, signature.result)
        })?;
        if is_pure {
            self.calls.insert(key, result);
        }
        Ok(result)
    }

    /// Does what the compiler's own copy or move `id` does, from the object at `source` to `target`.
    fn copy(&mut self, id: FunctionId, target: &Location, source: Term) -> Outcome<()> {
        let (source, param) = (self.pointed(source)?, self.function_signature(id)?.params[0]);
        let effects =
            self.effects_of(self.frame.again(true), |sema| sema.use_function(None, id))?;
        if effects.ok_or_else(unevaluated)?.is_trivial {
            return self.load(&source).and_then(|value| self.store(target, value));
        }
        let assigns = matches!(self.special(id), Some(Special::Assign(_)));
        self.copy_parts(self.unqualified(self.referent(param)), param, assigns, target, &source)
    }

    /// Copies each part of a `ty`, with the qualifiers and the kind of the reference `param`.
    fn copy_parts(
        &mut self,
        ty: Term,
        param: Term,
        assigns: bool,
        target: &Location,
        source: &Location,
    ) -> Outcome<()> {
        for (index, part) in self.part_types(ty)?.into_iter().enumerate() {
            let (target, source) = (target.clone().part(index), source.clone().part(index));
            if self.class_of(self.element(part)).is_none() {
                self.load(&source).and_then(|value| self.store(&target, value))?;
                continue;
            }
            if self.element(part) != part {
                self.nested(|sema| sema.copy_parts(part, param, assigns, &target, &source))?;
                continue;
            }
            let from = self.qualified(part, self.qualifiers(self.referent(param)))?;
            let reference = self.reference(
                from,
                if self.is_lvalue(param) { Reference::Lvalue } else { Reference::Rvalue },
            )?;
            let from = self
                .object_at(from, &source)
                .and_then(|it| self.term(Form::Cast(Cast::Static, reference, [it].into())))?;
            if assigns {
                let to = self.object_at(part, &target)?;
                self.term(Form::Binary("=", to, from)).and_then(|it| self.discard(it))?;
            } else {
                let operand = self.term(Form::Pack([from].into()))?;
                self.initialized(part, Initialization { operand, is_direct: true })
                    .and_then(|value| self.store(&target, value))?;
            }
        }
        Ok(())
    }

    /// The object of `class` that a constructor of its base `owner` makes from `args`.
    fn inheriting(&mut self, class: ScopeId, owner: ScopeId, args: List) -> Outcome<Term> {
        let (ty, operand) = (self.term(Form::Tag(class))?, self.term(Form::Pack(args))?);
        let mut initializers = Vec::new();
        for base in self.scopes[class].constructor_bases.clone() {
            if self.derives(base, owner)? {
                initializers.push(MemberInitializer {
                    target: self.term(Form::Tag(base))?,
                    initialization: Initialization { operand, is_direct: true },
                });
            }
        }
        let object = self.blank(ty, false).map(|blank| self.temporary(ty, blank))?;
        self.initialize_members(class, &object, &initializers)?;
        self.load(&object)
    }

    /// The object of type `ty` that the `Invoke` of a constructor makes.
    pub(super) fn constructed(&mut self, ty: Term, call: Term) -> Outcome<Term> {
        let (Form::Invoke(id, args), Some(class)) = (self.form(call).clone(), self.class_of(ty))
        else {
            return Err(unevaluated());
        };
        let Function { scope, provision, is_constexpr, .. } = self.functions[id];
        if scope != class {
            return self.inheriting(class, scope, args);
        }
        let (values, mut text) = (self.parameter_values(id, &args)?, None);
        match (provision, self.special(id)) {
            (Provision::User, _) if !is_constexpr => {
                refuse!(Invalid, "this constructor is not constexpr")
            }
            (Provision::User, _) => {
                text = Some(self.enter_body(id, &mut values.into_iter().map(Some))?)
            }
            (_, Some(Special::Construct(_))) => {
                let object = self.blank(ty, false).map(|blank| self.temporary(ty, blank))?;
                return self.copy(id, &object, values[0]).and_then(|()| self.load(&object));
            }
            _ => {}
        }
        let blank = self.blank(ty, text.is_none())?;
        let object = self.temporary(ty, blank);
        let Some(text) = text else {
            return self.initialize_members(class, &object, &[]).and_then(|()| self.load(&object));
        };
        let this = self.pointer(ty).and_then(|pointer| self.address(pointer, &object))?;
        self.replay(&text, |sema| {
            sema.frame.this = Some(this);
            let (initializers, body) = sema.reader.member_initializers(sema, &text)?;
            match initializers[..] {
                [MemberInitializer { target, initialization }]
                    if sema.class_of(target) == Some(class) =>
                {
                    sema.initialized(ty, initialization)
                        .and_then(|value| sema.store(&object, value))?;
                }
                _ => {
                    sema.deeper(2, |sema| sema.initialize_members(class, &object, &initializers))?
                }
            }
            let void = sema.builtin(Builtin::Void)?;
            sema.reader.body(sema, &body, void)
        })?;
        self.load(&object).and_then(|value| self.moved_from(&object, value))
    }

    fn initialize_members(
        &mut self,
        class: ScopeId,
        object: &Location,
        initializers: &[MemberInitializer],
    ) -> Outcome<()> {
        for (index, (ty, field)) in self.subobjects(class)?.into_iter().enumerate() {
            let variable = field.as_ref().and_then(|it| it.variable);
            let target = variable.map_or(Ok(ty), |id| self.term(Form::Variable(id)))?;
            let given = initializers.iter().find(|it| self.unqualified(it.target) == target);
            if given.is_none()
                && self.is_union(class)
                && !(initializers.is_empty() && field.is_some_and(|it| self.has_initializer(&it)))
            {
                continue;
            }
            let value =
                match (given, variable.and_then(|id| self.variables[id].initializer.clone())) {
                    (Some(given), _) => self.initialized(ty, given.initialization)?,
                    (None, Some(text)) => self.load(object).and_then(|so_far| {
                        self.member_initializer(so_far, &text, |sema, it| sema.initialized(ty, it))
                    })?,
                    (None, None)
                        if self.mentions(ty, |form| matches!(form, Form::Tag(_)))?
                            && self.integer_type(ty).is_none()
                            && !matches!(self.form(self.unqualified(ty)), Form::Pointer(_)) =>
                    {
                        self.default_value(ty)?
                    }
                    (None, None) => continue,
                };
            let value = variable.map_or(Ok(value), |id| self.truncated(id, value))?;
            self.store(&object.clone().part(index), value)?;
        }
        Ok(())
    }
}

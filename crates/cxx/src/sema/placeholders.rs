//! The types that are left to be deduced: `auto`, and the bound of an array.

use super::Sema;
use super::typing::untyped;
use crate::error::{Outcome, refuse};
use crate::model::*;

impl Sema {
    /// `ty` with `replacement` for its `auto`.
    pub(crate) fn with_placeholder(&mut self, ty: Term, replacement: Term) -> Outcome<Term> {
        let inner = match *self.form(ty) {
            Form::Auto { .. } | Form::Constrained(..) => return Ok(replacement),
            Form::Qualified(inner, _)
            | Form::Pointer(inner)
            | Form::Reference(inner, _)
            | Form::Array(inner, _)
            | Form::MemberPointer { member: inner, .. }
            | Form::Function(Signature { result: inner, .. }) => inner,
            _ => refuse!(NotModelled, "`auto` is not supported here"),
        };
        let inner = self.nested(|sema| sema.with_placeholder(inner, replacement))?;
        match self.form(ty).clone() {
            Form::Qualified(_, qualifiers) => self.qualified(inner, qualifiers),
            Form::Reference(_, kind) => self.reference(inner, kind),
            Form::Array(_, bound) => self.array(inner, bound),
            Form::MemberPointer { class, .. } => self.member_pointer(class, inner),
            Form::Function(signature) => self.function(Signature { result: inner, ..signature }),
            _ => self.pointer(inner),
        }
    }

    /// The type that `declared`, which has a placeholder, takes from its initializer.
    pub(crate) fn deduced_type(&mut self, declared: Term, initializer: Term) -> Outcome<Term> {
        if let Form::Deduced(_) = self.form(self.unqualified(declared)) {
            return self.completed_type(declared, Initialization::copy(initializer));
        }
        if self.mentions(declared, |form| *form == Form::Auto { decltype: true })? {
            return self
                .decltype(initializer)
                .and_then(|ty| self.qualified(ty, self.qualifiers(declared)));
        }
        let mut parameter =
            self.term(Form::Parameter { index: 0, pack: false, sort: Sort::Type, shape: None })?;
        if let Form::Braces(_) = self.form(initializer) {
            let Some(Meaning::Term(list)) = self.in_std("initializer_list")? else {
                refuse!(UnknownName, "`std::initializer_list` is not declared")
            };
            parameter = self.apply(list, &[parameter])?;
        }
        let (pattern, mut slots) = (self.with_placeholder(declared, parameter)?, [None]);
        self.deduce_from(&[pattern], &[initializer], &mut slots)?;
        self.substitute(pattern, &[slots[0].ok_or_else(untyped)?])
    }

    /// The type of a variable, with what its initializer adds.
    pub fn variable_type(&mut self, id: VariableId) -> Outcome<Term> {
        let ty = self.variables[id].ty.ok_or_else(untyped)?;
        if self.variables[id].bounded_since > self.present {
            refuse!(NotModelled, "`{}` is used before it has its bound", self.variables[id].name);
        }
        let lacks_bound = matches!(self.form(ty), Form::Array(_, None));
        if !lacks_bound && !self.has_placeholder(ty)? {
            return Ok(ty);
        }
        let Some(text) = self.initializer_of(id)? else {
            return if lacks_bound { Ok(ty) } else { Err(untyped()) };
        };
        // While it has no type, it cannot be part of its own initializer.
        self.model.variables[id].ty = None;
        let deduced = self.replay(&text, |sema| {
            sema.reader.initializer(sema, &text).and_then(|it| sema.completed_type(ty, it))
        });
        self.model.variables[id].ty =
            Some(deduced.clone().ok().filter(|&it| !self.is_dependent(it)).unwrap_or(ty));
        deduced
    }

    /// `declared`, with what an initializer adds to it.
    pub(crate) fn completed_type(
        &mut self,
        declared: Term,
        initializer: Initialization,
    ) -> Outcome<Term> {
        let operand = match self.form(initializer.operand) {
            Form::Braces(items) | Form::Pack(items)
                if initializer.is_direct && items.len() == 1 =>
            {
                items[0]
            }
            _ => initializer.operand,
        };
        match self.form(self.unqualified(declared)).clone() {
            Form::Deduced(id) => self
                .nested(|sema| sema.deduced_class(id, initializer))
                .and_then(|ty| self.qualified(ty, self.qualifiers(declared))),
            Form::Array(element, None) => self.bounded(element, initializer.operand),
            _ if self.has_placeholder(declared)? => self.deduced_type(declared, operand),
            _ => Ok(declared),
        }
    }

    /// The array that `initializer` fills.
    fn bounded(&mut self, element: Term, initializer: Term) -> Outcome<Term> {
        let mut length = 0;
        match (self.string_for(element, initializer), self.form(initializer).clone()) {
            (Some(units), _) => length = units.len() + 1,
            (None, Form::Braces(items)) => {
                let mut items = &items[..];
                while !items.is_empty() {
                    let before = items.len();
                    self.clause(element, &mut items, &mut |sema, _, _| {
                        sema.term(Form::Indeterminate)
                    })?;
                    length += 1;
                    if items.len() == before {
                        return Err(untyped());
                    }
                }
            }
            _ => return Err(untyped()),
        }
        let bound = self.integer(self.size_type(), length as i128)?;
        self.array(element, Some(bound))
    }

    /// The type of a function, with the result that its body gives it.
    pub fn function_type(&mut self, id: FunctionId) -> Outcome<Term> {
        let signature = self.function_signature(id)?;
        if !self.has_placeholder(signature.result)? {
            return self.functions[id].ty.clone();
        }
        let result = match self.results.get(&id) {
            Some(known) => known.ok_or_else(untyped)?,
            None => {
                self.results.insert(id, None);
                let deduced = self.deduce_result(id, &signature);
                match deduced {
                    Ok(result) if !self.is_dependent(result) => {
                        _ = self.results.insert(id, Some(result))
                    }
                    _ => self.results.remove(&id),
                }
                deduced?
            }
        };
        self.function(Signature { result, ..signature })
    }

    /// The same, with what the function's own `noexcept` comes to.
    pub(super) fn exact_function_type(&mut self, id: FunctionId) -> Outcome<Term> {
        let ty = self.function_type(id)?;
        if self.settings.target.is_msvc() && self.functions[id].ty != Ok(ty) {
            self.deduced_functions.insert(self.canonical(ty), ());
        }
        let (Some(condition @ Condition::Kept(_)), Some(signature)) = (
            self.functions[id].noexcept.clone(),
            self.signature(ty).filter(|it| it.noexcept.is_some()).cloned(),
        ) else {
            return Ok(ty);
        };
        let noexcept = self.holds_for(id, &condition).and_then(|it| self.truth(it))?;
        self.function(Signature { noexcept: Some(noexcept), ..signature })
    }

    /// Whether a function of this type was named that has `auto` for its result.
    pub fn was_deduced(&self, ty: Term) -> bool {
        self.deduced_functions.get(&self.canonical(ty)).is_some()
    }

    /// An operand of `return`, as an rvalue if it names a local variable that may be moved from.
    pub(crate) fn movable(&mut self, operand: Term) -> Outcome<Term> {
        let Form::Variable(id) = *self.form(self.bare(operand)) else { return Ok(operand) };
        let ty = self.variable_type(id)?;
        if !self.variables[id].is_local
            || self.variables[id].linkage.is_static
            || self.is_lvalue(ty)
        {
            return Ok(operand);
        }
        let ty = self.reference(ty, Reference::Rvalue)?;
        self.term(Form::Cast(Cast::Static, ty, [operand].into()))
    }

    fn deduce_result(&mut self, id: FunctionId, signature: &Signature) -> Outcome<Term> {
        let text = self.enter_body(id, &mut core::iter::repeat(None))?;
        let this = self.this_of(id, signature)?;
        self.replay(&text, |sema| {
            sema.frame.this = this;
            match sema.reader.first_result(sema, &text)? {
                Some(returned) => {
                    let is_entity =
                        sema.bare(returned) == returned && !sema.is_reference(signature.result);
                    let returned = if is_entity || sema.is_before(2023) {
                        returned
                    } else {
                        sema.movable(returned)?
                    };
                    sema.deduced_type(signature.result, returned)
                }
                None => sema.builtin(Builtin::Void),
            }
        })
    }

    /// `this` in a member function that is not being run.
    pub(super) fn this_of(
        &mut self,
        id: FunctionId,
        signature: &Signature,
    ) -> Outcome<Option<Term>> {
        self.has_this(id)
            .then(|| self.this_in(self.functions[id].scope, signature.this))
            .transpose()
    }

    pub(crate) fn this_in(&mut self, class: ScopeId, qualifiers: Qualifiers) -> Outcome<Term> {
        let class = self.term(Form::Tag(class))?;
        let pointer = self.qualified(class, qualifiers.cv()).and_then(|ty| self.pointer(ty))?;
        self.term(Form::This(pointer))
    }
}

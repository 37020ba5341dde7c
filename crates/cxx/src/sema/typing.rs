//! The types of expressions. That of an lvalue is an lvalue reference, and that of an xvalue an
//! rvalue reference.

use alloc::vec::Vec;

use super::Sema;
use crate::error::{Fault, Outcome, fault, refuse};
use crate::lex::Name;
use crate::model::*;

pub(super) fn untyped() -> Fault {
    fault!(NotModelled, "the type of this expression cannot be worked out")
}

impl Sema {
    pub fn type_of(&mut self, expression: Term) -> Outcome<Term> {
        if let Some(&ty) = self.frame.types.get(&expression) {
            return Ok(ty);
        }
        self.in_expression(|sema| {
            let resolved = sema.resolved(expression)?;
            let ty = sema.infer(resolved)?;
            if sema.frame.probes
                && matches!(sema.form(resolved), Form::Invoke(..) | Form::Call(..))
                && sema.frame.unmade != Some(expression)
            {
                sema.check_temporary(ty)?;
            }
            sema.frame.types.insert(expression, ty);
            Ok(ty)
        })
    }

    /// The type of a call's argument, of which no part may be unknown.
    pub(super) fn argument_type(&mut self, argument: Term) -> Outcome<Term> {
        self.type_of(argument).and_then(|ty| {
            if self.sketches && self.is_dependent(ty) { Err(untyped()) } else { Ok(ty) }
        })
    }

    /// Checks the object that a call gives. Those of the built-in library need no check.
    fn check_temporary(&mut self, ty: Term) -> Outcome<()> {
        match self.class_of(ty).map(|it| &self.scopes[it]) {
            None | Some(Scope { built_in: true, .. } | Scope { assumed: true, .. }) => {
                return Ok(());
            }
            _ => {}
        }
        if !self.is_complete(ty)? {
            refuse!(Invalid, "the result of this call is not complete");
        }
        self.check_destruction(ty)
    }

    /// The type of `expression`, whose last call makes no object.
    pub(super) fn unmade_type(&mut self, expression: Term) -> Outcome<Term> {
        let mut last = expression;
        while let Form::Unary("()", inner) | Form::Binary(",", _, inner) = *self.form(last) {
            last = inner;
        }
        let outer = self.frame.unmade.replace(last);
        let ty = self.type_of(expression);
        self.frame.unmade = outer;
        ty
    }

    /// The type of the object that an expression is, with its qualifiers.
    pub(super) fn object_type(&mut self, expression: Term) -> Outcome<Term> {
        self.type_of(expression).map(|ty| self.canonical(self.referent(ty)))
    }

    /// The type of a copy of an expression.
    pub(super) fn value_type(&mut self, expression: Term) -> Outcome<Term> {
        self.type_of(expression).and_then(|ty| self.decayed(ty))
    }

    pub(super) fn decayed(&mut self, ty: Term) -> Outcome<Term> {
        self.adjusted(self.referent(ty))
    }

    pub(super) fn lvalue(&mut self, ty: Term) -> Outcome<Term> {
        self.reference(ty, Reference::Lvalue)
    }

    /// Some expression of type `ty`.
    pub(super) fn operand(&mut self, ty: Term) -> Outcome<Term> {
        self.term(Form::Operand(ty))
    }

    /// The type of a call or a cast that gives `ty`.
    pub(super) fn result_type(&mut self, ty: Term) -> Outcome<Term> {
        match *self.form(self.unqualified(ty)) {
            Form::Reference(function, _) if self.signature(function).is_some() => {
                self.lvalue(function)
            }
            _ if self.class_of(ty).is_some() => Ok(ty),
            _ => Ok(self.unqualified(ty)),
        }
    }

    pub(super) fn infer(&mut self, expression: Term) -> Outcome<Term> {
        match self.form(expression).clone() {
            Form::Integer(ty, _)
            | Form::Float(ty, _)
            | Form::Null(ty)
            | Form::Address(ty, ..)
            | Form::This(ty)
            | Form::Operand(ty)
            | Form::Parameter { shape: Some(ty), .. } => Ok(ty),
            // It is a template parameter, or is taken as one.
            Form::Object(ty, _) => {
                self.qualified(ty, Qualifiers::CONST).and_then(|ty| self.lvalue(ty))
            }
            Form::String(ty, _) | Form::Argument { ty, .. } => self.lvalue(ty),
            Form::Variable(id) => match self.frame.this.filter(|_| self.variables[id].field) {
                Some(this) => {
                    self.term(Form::Unary("*", this)).and_then(|object| self.field_type(object, id))
                }
                None => self.variable_type(id).and_then(|ty| self.lvalue(ty)),
            },
            Form::Functions(..) => {
                let function = self.only_function(expression)?;
                if self.has_this(function) && self.frame.probes {
                    refuse!(Invalid, "a member function must be called");
                }
                self.use_named(function)?;
                self.exact_function_type(function).and_then(|ty| self.lvalue(ty))
            }
            Form::Access { .. } if let Some(ty) = self.swizzle_type(expression)? => Ok(ty),
            Form::Access { object, arrow, name, args } => {
                match self.accessed(object, arrow, &name, args)? {
                    (object, member)
                        if let Form::Variable(id) = *self.form(member)
                            && self.variables[id].field =>
                    {
                        self.field_type(object, id)
                    }
                    (_, member) => self.member_value_type(member),
                }
            }
            Form::Cast(Cast::Substituted, _, operands) => self.type_of(operands[0]),
            Form::Cast(kind, ty, operands) => self.cast_type(kind, ty, &operands),
            Form::Measure(..) if self.frame.probes && !self.is_dependent(expression) => {
                Ok(self.evaluate(expression)?.ty)
            }
            Form::Measure(..) | Form::PackSize(_) => self.builtin(self.size_type()),
            Form::Unary("noexcept", operand) if self.frame.probes => {
                self.in_frame(self.frame.again(true), |sema| sema.type_of(operand))?;
                self.builtin(Builtin::Bool)
            }
            Form::Trait(name, args) if name.starts_with("__builtin") => {
                self.intrinsic_type(&name, &args)
            }
            Form::Trait(..)
            | Form::Applied(..)
            | Form::Requires(..)
            | Form::Unary("noexcept", _) => self.builtin(Builtin::Bool),
            Form::Unary("()", operand) => self.type_of(operand),
            Form::Unary("&", operand) => self.address_type(operand),
            Form::Unary(operator, operand) => self.unary_type(operator, operand),
            Form::Postfix(operator, operand) => {
                self.unary_type(operator, operand).and_then(|ty| self.decayed(ty))
            }
            Form::Binary(operator, left, right) => self.binary_type(operator, left, right),
            Form::Conditional(test, then, otherwise) => {
                self.as_bool(test)?;
                let ty = self.conditional_type(then, otherwise)?;
                let is_made = self.frame.probes
                    && self.class_of(ty).is_some_and(|it| !self.scopes[it].built_in);
                for operand in [then, otherwise].into_iter().filter(|_| is_made) {
                    if !matches!(self.form(self.bare(operand)), Form::Unary("throw", _)) {
                        self.check_initialization(ty, Initialization::copy(operand))?;
                    }
                }
                Ok(ty)
            }
            Form::Invoke(function, _) => {
                let ty = self.function_type(function)?;
                self.result_type(self.signature(ty).ok_or_else(untyped)?.result)
            }
            Form::Call(callee, args) => self.indirect_call_type(callee, &args),
            _ => Err(untyped()),
        }
    }

    fn member_value_type(&mut self, member: Term) -> Outcome<Term> {
        match self.form(member) {
            Form::Functions(functions, _) if functions.iter().all(|&id| self.has_this(id)) => {
                refuse!(Invalid, "a member function must be called")
            }
            _ => self.type_of(member),
        }
    }

    /// The object of `object.name` or `object->name`, and the member.
    pub(crate) fn accessed(
        &mut self,
        object: Term,
        arrow: bool,
        name: &Name,
        args: Option<List>,
    ) -> Outcome<(Term, Term)> {
        let object = if arrow { self.pointee_object(object)? } else { object };
        let class = self.object_type(object)?;
        Ok((object, self.member_term(class, name.clone(), args, Sort::Value)?))
    }

    /// The `base` of an object, which a name that starts with `word` has led to from outside the object's class.
    pub(crate) fn as_base(
        &mut self,
        object: Term,
        arrow: bool,
        (word, base): (&str, ScopeId),
    ) -> Outcome<Term> {
        let object = if arrow { self.pointee_object(object)? } else { object };
        let (own, ty) = (self.type_of(object)?, self.term(Form::Tag(base))?);
        let class = self.class_of(self.referent(own)).ok_or_else(untyped)?;
        if self.member(class, word, Wanted::Scope)?.is_some_and(|it| it != Meaning::Term(ty))
            || !self.derives(class, base)?
        {
            return Err(untyped());
        }
        let ty = self.qualified(ty, self.qualifiers(self.referent(own)))?;
        let ty = self.reference(
            ty,
            if self.is_lvalue(own) { Reference::Lvalue } else { Reference::Rvalue },
        )?;
        self.term(Form::Cast(Cast::Static, ty, [object].into()))
    }

    fn field_type(&mut self, object: Term, id: VariableId) -> Outcome<Term> {
        let (whole, ty) = (self.type_of(object)?, self.variable_type(id)?);
        let is_mutable = self.field(id).is_some_and(|field| field.is_mutable);
        let dropped = if is_mutable { Qualifiers::CONST } else { Qualifiers::NONE };
        let qualified =
            self.qualified(ty, self.qualifiers(self.referent(whole)).cv().without(dropped))?;
        let is_lvalue = self.is_lvalue(whole) || self.is_reference(ty);
        self.reference(qualified, if is_lvalue { Reference::Lvalue } else { Reference::Rvalue })
    }

    /// The data member that an expression names, if it names one.
    pub(super) fn named_field(&mut self, expression: Term) -> Outcome<Option<VariableId>> {
        Ok(self.named_variable(expression)?.filter(|&id| self.variables[id].field))
    }

    pub(super) fn named_variable(&mut self, expression: Term) -> Outcome<Option<VariableId>> {
        if self.swizzle_type(self.bare(expression))?.is_some() {
            return Ok(None);
        }
        let member = match self.form(self.bare(expression)).clone() {
            Form::Access { object, arrow, name, args } => {
                self.accessed(object, arrow, &name, args)?.1
            }
            _ => self.bare(expression),
        };
        Ok(match *self.form(member) {
            Form::Variable(id) => Some(id),
            _ => None,
        })
    }

    pub(super) fn bit_width(&mut self, expression: Term) -> Outcome<Option<u64>> {
        if let Form::Binary(operator, left, right) = *self.form(self.bare(expression))
            && (operator == "," || is_assignment(operator))
        {
            return self.nested(|sema| sema.bit_width(if operator == "," { right } else { left }));
        }
        if let Form::Unary("++" | "--", operand) = *self.form(self.bare(expression)) {
            return self.nested(|sema| sema.bit_width(operand));
        }
        let field = self.named_field(expression)?.and_then(|id| self.field(id));
        field.and_then(|field| field.width.clone()).transpose()
    }

    fn address_type(&mut self, operand: Term) -> Outcome<Term> {
        let (ty, class) = match *self.form(self.unspelled(operand)) {
            Form::Variable(id) if self.variables[id].field && !self.has_object() => {
                (self.variable_type(id)?, Some(self.named_owner(self.variables[id].scope)))
            }
            Form::Functions(..) => {
                let function = self.only_function(operand)?;
                self.use_named(function)?;
                (
                    self.exact_function_type(function)?,
                    self.has_this(function).then_some(self.functions[function].scope),
                )
            }
            _ => match self.type_of(operand)? {
                ty if self.is_lvalue(ty) => (self.referent(ty), None),
                _ => refuse!(Invalid, "only an lvalue has an address"),
            },
        };
        if self.bit_width(operand)?.is_some() {
            refuse!(Invalid, "a bit-field has no address");
        }
        match class {
            Some(class) => {
                self.term(Form::Tag(class)).and_then(|class| self.member_pointer(class, ty))
            }
            None => self.pointer(ty),
        }
    }

    /// Whether a member function is being run, so that the name of a field stands for a part of it.
    pub(crate) fn has_object(&self) -> bool {
        self.frame.this.is_some_and(|this| !matches!(self.form(this), Form::This(_)))
    }

    /// `decltype(expression)`
    pub(crate) fn decltype(&mut self, expression: Term) -> Outcome<Term> {
        if self.frame.in_template {
            self.check_known_access(expression)?;
        }
        if self.is_dependent(expression) {
            let resolves = self.spelling().resolves_known_types;
            let known = if resolves { self.known_type(expression)? } else { None };
            return known.map_or_else(|| self.term(Form::Decltype(expression)), Ok);
        }
        let named = match self.form(self.unspelled(expression)).clone() {
            Form::Access { .. } if let Some(ty) = self.swizzle_type(expression)? => return Ok(ty),
            Form::Access { object, arrow, name, args } => {
                let (own, (_, member)) =
                    (self.type_of(expression)?, self.accessed(object, arrow, &name, args)?);
                // The name of a structured binding has the qualifiers of the whole.
                if let (&Form::Variable(whole), &Form::Variable(id)) =
                    (self.form(object), self.form(member))
                    && !self.variables[whole].bindings.is_empty()
                    && !self.variable_type(id).map(|ty| self.is_reference(ty))?
                {
                    return Ok(self.referent(own));
                }
                member
            }
            _ => self.unspelled(expression),
        };
        match *self.form(named) {
            Form::Argument { ty, .. } => Ok(ty),
            Form::Variable(id) => self.variable_type(id),
            Form::Object(ty, _) | Form::Cast(Cast::Substituted, ty, _) => Ok(ty),
            Form::Functions(..) => self.member_value_type(named).map(|ty| self.referent(ty)),
            _ => self.unmade_type(expression),
        }
    }

    /// Whether the type of an expression waits for template arguments, and not just its value.
    pub fn is_type_dependent(&mut self, expression: Term) -> Outcome<bool> {
        let mut operands = Vec::new();
        match *self.form(expression) {
            _ if !self.is_dependent(expression) => {}
            Form::Trait(ref name, _) if name.starts_with("__builtin") => return Ok(true),
            Form::Measure(..)
            | Form::PackSize(_)
            | Form::Trait(..)
            | Form::Requires(..)
            | Form::Unary("noexcept", _) => {}
            Form::Spelled { meaning, .. } if self.concept_of(meaning).is_some() => {}
            Form::Parameter { shape: Some(ty), .. } | Form::Cast(_, ty, _) => {
                return Ok(self.is_dependent(ty) || self.has_placeholder(ty)?);
            }
            ref form @ (Form::Unary(..)
            | Form::Postfix(..)
            | Form::Binary(..)
            | Form::Conditional(..)
            | Form::Call(..)
            | Form::Braces(_)
            | Form::Access { args: None, .. }) => {
                form.for_each_child(|operand| operands.push(operand));
            }
            _ => return Ok(true),
        }
        operands.into_iter().try_fold(false, |any, operand| {
            Ok(any || self.nested(|sema| sema.is_type_dependent(operand))?)
        })
    }
}

pub(super) fn is_assignment(operator: &str) -> bool {
    operator.ends_with('=') && !matches!(operator, "==" | "!=" | "<=" | ">=")
}

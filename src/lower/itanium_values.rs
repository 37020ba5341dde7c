//! Floating-point numbers, objects and the rarer expressions as an Itanium tree.

use alloc::format;
use alloc::vec::Vec;

use kmangle_cxx::error::Outcome;
use kmangle_cxx::model::*;
use kmangle_demangle::write::spelling::DependentNames;

use super::itanium::Lowering;
use super::nvcc::is_nvcc;
use super::operators::itanium as operator;
use super::unsupported;
use crate::itanium::tables::Operator;
use crate::itanium::tree::{Id, Node};

impl Lowering<'_> {
    pub fn float(&mut self, ty: Term, bits: u64) -> Outcome<Id> {
        match self.sema.is_builtin(ty, Builtin::Float) {
            true => self.literal(ty, &format!("{:08x}", (f64::from_bits(bits) as f32).to_bits())),
            false => self.literal(ty, &format!("{bits:016x}")),
        }
    }

    /// The argument that stands where an enclosing template's parameter was written.
    pub fn substituted(&mut self, value: Term) -> Outcome<Id> {
        let &Form::Integer(ty, number) = self.sema.form(value) else {
            return Err(unsupported(
                "an object or a null pointer that is another template's argument",
            ));
        };
        match self.sema.integer_type(ty) {
            // clang casts a number to the enumeration.
            Some(underlying)
                if self.spelling.dependent_names == DependentNames::AsWritten
                    && self.sema.tag_of(ty).is_some() =>
            {
                let underlying = self.sema.builtin(underlying)?;
                let (ty, number) =
                    (self.ty(ty)?, self.sema.term(Form::Integer(underlying, number))?);
                self.apply(Operator::Cast, Some(ty), &[number])
            }
            _ => self.expression(value),
        }
    }

    /// clang spells the type that a cast has as an expression, and not the one that was written.
    pub fn cast_type(&self, written: Term) -> Term {
        match written {
            ty if is_nvcc(self.sema) && self.sema.integer_type(ty).is_some() => {
                self.sema.unqualified(ty)
            }
            ty if self.spelling.dependent_names != DependentNames::AsWritten => ty,
            ty if self.sema.is_reference(ty) => self.sema.referent(ty),
            ty if self.sema.is_dependent(ty) || self.sema.class_of(ty).is_some() => ty,
            ty => self.sema.unqualified(ty),
        }
    }

    /// The value of a class or an array, without the parts at its end that are zero.
    pub fn object(&mut self, ty: Term, parts: &[Term]) -> Outcome<Id> {
        let mut parts = parts;
        while let [rest @ .., last] = parts
            && self.is_zero(*last)?
        {
            parts = rest;
        }
        let is_scalar = |part: &Term| {
            matches!(self.sema.form(*part), Form::Integer(..) | Form::Float(..) | Form::Object(..))
        };
        if !parts.iter().all(is_scalar) {
            return Err(unsupported("a pointer or an uninitialized member in an object"));
        }
        let mut operands = Vec::from([self.ty(ty)?]);
        for &part in parts {
            operands.push(self.expression(part)?);
        }
        self.operation(Operator::TypedBraces, &operands)
    }

    fn is_zero(&mut self, value: Term) -> Outcome<bool> {
        match self.sema.form(value).clone() {
            Form::Object(_, parts) => self.nested(|this| {
                parts.iter().try_fold(true, |all, &part| Ok(all && this.is_zero(part)?))
            }),
            form => Ok(matches!(form, Form::Integer(_, 0) | Form::Float(_, 0) | Form::Null(_))),
        }
    }

    /// An expression that is spelled like `like`, and yet makes a type that holds it another type.
    pub fn apart(
        &mut self,
        term: Term,
        like: impl FnOnce(&mut Self) -> Outcome<Id>,
    ) -> Outcome<Id> {
        if self.spelling.dependent_names != DependentNames::AsWritten {
            return like(self);
        }
        let key = (self.sema.without_spellings(term)?, self.prototypes);
        let id = like(self)?;
        // The same expression is the same node, but for the spelling of its names.
        if let Some(&known) = self.apart.get(&key).filter(|_| key.0 == term) {
            return Ok(known);
        }
        let copy = self.add(self.tree[id])?;
        self.tree.keep_distinct(copy);
        self.apart.insert(key, copy);
        Ok(copy)
    }

    /// `object.name<args>`. It `is_unary` if it is called with one argument.
    pub fn access(
        &mut self,
        object: Term,
        arrow: bool,
        name: &str,
        args: Option<&[Term]>,
        is_unary: bool,
    ) -> Outcome<Id> {
        if let ("(destructor)", Some(&[ty])) = (name, args) {
            if !matches!(self.sema.form(ty), Form::Parameter { .. })
                || self.spelling.dependent_names != DependentNames::AsWritten
            {
                return Err(unsupported("the name of a destructor"));
            }
            let (object, name) = (self.expression(object)?, self.ty(ty)?);
            let name = self.add(Node::UnresolvedDestructor { name, is_type: true })?;
            return self
                .operation(if arrow { Operator::Arrow } else { Operator::Dot }, &[object, name]);
        }
        if name != "(conversion)"
            && args.is_some_and(|args| {
                !self.sema.any_dependent(args)
                    || self.spelling.dependent_names != DependentNames::AsWritten
            })
            && !self.sema.is_type_dependent(object)?
        {
            return Err(unsupported("a member template of an object whose type is known"));
        }
        let (object, name) = (self.expression(object)?, self.written_name(name, args, is_unary)?);
        self.operation(if arrow { Operator::Arrow } else { Operator::Dot }, &[object, name])
    }

    /// A name with its arguments as they were written. To clang, an operator is unary if it is called with one.
    pub fn written_name(
        &mut self,
        key: &str,
        args: Option<&[Term]>,
        is_unary: bool,
    ) -> Outcome<Id> {
        let is_clang = self.spelling.dependent_names == DependentNames::AsWritten;
        let name = match (key.strip_prefix("operator "), args) {
            (None, Some(&[ty])) if key == "(conversion)" && is_clang => {
                let name = self.ty(ty).and_then(|ty| self.add(Node::Conversion(ty)))?;
                return self.add(Node::UnresolvedOperator(name));
            }
            (Some(symbol), _) if is_clang => {
                let name = self.add(Node::OperatorName(operator(symbol, is_unary)?))?;
                self.add(Node::UnresolvedOperator(name))?
            }
            _ => self.unresolved_name(key)?,
        };
        let Some(args) = args else { return Ok(name) };
        let args = self.list(args, Self::written_argument)?;
        self.add(Node::Template { name, args, requires: None })
    }

    /// An identifier or an operator, from the key under which it is looked up.
    pub fn unresolved_name(&mut self, key: &str) -> Outcome<Id> {
        match key.strip_prefix("operator ") {
            // The code of these depends on the count of arguments.
            Some("+" | "-" | "*" | "&") => Err(unsupported("the name of this operator")),
            Some(symbol) => self
                .add(Node::OperatorName(operator(symbol, false)?))
                .and_then(|it| self.add(Node::UnresolvedOperator(it))),
            None if key.starts_with('(') => {
                Err(unsupported("the name of a destructor or a conversion"))
            }
            None => Ok(self.identifier(key)),
        }
    }

    /// A template argument that no parameter has converted.
    pub fn written_argument(&mut self, term: Term) -> Outcome<Id> {
        match self.sema.sort(term) {
            Sort::Value => {
                self.check_no_negative_character(term).and_then(|()| self.value_argument(term))
            }
            _ => self.argument(term),
        }
    }

    /// clang spells a character that no parameter has converted as unsigned, in a width that depends on
    /// where it came from.
    pub fn check_no_negative_character(&self, term: Term) -> Outcome<()> {
        match *self.sema.form(self.sema.bare(term)) {
            Form::Integer(ty, ..0) if self.sema.is_character(ty) => {
                Err(unsupported("a negative character in an expression"))
            }
            _ => Ok(()),
        }
    }

    pub fn allocation(&mut self, form: Allocation, ty: Term, operands: &[Term]) -> Outcome<Id> {
        // For a class that is known, clang spells what its constructor makes of the operands.
        let is_spelled = self.sema.is_dependent(ty)
            || self.sema.class_of(self.sema.element(ty)).is_none() && !form.is_array;
        if self.spelling.dependent_names != DependentNames::AsWritten
            || !is_spelled
            || self.sema.has_placeholder(ty)?
        {
            return Err(unsupported("this form of `new`"));
        }
        let (placement, initializers) = form.split(operands);
        let (placement, ty) = (self.list(placement, Self::expression)?, self.ty(ty)?);
        let brackets =
            form.bracket.map(|it| if it == '{' { Operator::Braces } else { Operator::Parentheses });
        let initializer = brackets.map(|it| self.apply(it, None, initializers)).transpose()?;
        let operator = if form.is_array { Operator::NewArray } else { Operator::New };
        let new = self.add(Node::New { operator, placement, ty, initializer })?;
        if form.is_global { self.operation(Operator::Global, &[new]) } else { Ok(new) }
    }

    pub fn rare_expression(&mut self, term: Term, form: Form) -> Outcome<Id> {
        match form {
            // clang spells these as if they stood after their operand.
            Form::Unary(symbol @ ("++" | "--"), operand)
                if self.spelling.dependent_names == DependentNames::AsWritten =>
            {
                self.apart(term, |this| this.apply(operator(symbol, true)?, None, &[operand]))
            }
            Form::Unary("++", operand) => self.apply(Operator::PreIncrement, None, &[operand]),
            Form::Unary("--", operand) => self.apply(Operator::PreDecrement, None, &[operand]),
            Form::Postfix(symbol, operand) => self.apply(operator(symbol, true)?, None, &[operand]),
            Form::Unary(symbol @ ("throw" | "delete" | "delete[]"), operand)
                if self.spelling.dependent_names == DependentNames::AsWritten =>
            {
                let operator =
                    if symbol == "throw" { Operator::Throw } else { operator(symbol, true)? };
                self.apply(operator, None, &[operand])
            }
            Form::Unary("noexcept", operand) => self.apply(Operator::Noexcept, None, &[operand]),
            Form::Binary(".*", object, member) => {
                self.apply(Operator::DotStar, None, &[object, member])
            }
            Form::Braces(items) => self.apply(Operator::Braces, None, &items),
            Form::Designated(name, value) => {
                let name = self.identifier(&name);
                self.apply(Operator::FieldDesignator, Some(name), &[value])
            }
            Form::This(_) => self.operation(Operator::This, &[]),
            Form::String(ty, _) => self.apart(term, |this| this.literal(ty, "")),
            Form::Requires(params, requirements) => {
                self.requires_expression(&params, &requirements)
            }
            _ => Err(unsupported("this kind of expression")),
        }
    }
}

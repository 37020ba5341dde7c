//! Rebuilding a term by a rule, with the checks that each of its forms needs.

use alloc::vec::Vec;
use kmangle_demangle::write::spelling::DependentNames;

use hashbrown::HashMap;

use super::Sema;
use crate::error::{Outcome, refuse};
use crate::model::*;

#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    /// Each parameter becomes the argument at its index.
    Bind(&'a [Term]),
    /// Each parameter of a template further out becomes its argument.
    BindOuter(&'a [List]),
    /// Each parameter gets the index that has its level, in a template that is this deep.
    Relevel(u32),
    /// Each bound pack outside an expansion becomes its element at this index.
    Select(usize),
    /// Each name loses its spelling.
    Unspell,
    /// Each dependent call of a plain name forgets what that name has found.
    Unresolve,
    /// Each alias outside an expression loses the arguments that it drops.
    Unguard,
    /// Each `decltype` that waits only for the values of parameters becomes its type.
    KnownTypes,
}

pub(super) struct Rewriter<'a> {
    sema: &'a mut Sema,
    rule: Rule<'a>,
    done: HashMap<(Term, bool), Term>,
    /// Among the operators of an array's bound, outside the types and template arguments there.
    in_bound: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(sema: &'a mut Sema, rule: Rule<'a>) -> Self {
        Self { sema, rule, done: HashMap::new(), in_bound: false }
    }

    pub fn term(&mut self, term: Term) -> Outcome<Term> {
        let data = &self.sema.terms[term];
        let is_spelled = matches!((self.rule, &data.form), (Rule::Unspell, Form::Spelled { .. }));
        if !data.dependent && !is_spelled
            || matches!(self.rule, Rule::Select(_)) && !data.unexpanded
        {
            return Ok(term);
        }
        let in_bound = self.in_bound
            && matches!(
                data.form,
                Form::Unary(..)
                    | Form::Binary(..)
                    | Form::Conditional(..)
                    | Form::Cast(..)
                    | Form::Call(..)
            );
        if let Some(&done) = self.done.get(&(term, in_bound)) {
            return Ok(done);
        }
        self.sema.descend(1)?;
        let outer = core::mem::replace(&mut self.in_bound, in_bound);
        let result = self.rewrite(term);
        self.in_bound = outer;
        self.sema.ascend(1);
        self.done.insert((term, in_bound), result.clone()?);
        result
    }

    fn optional(&mut self, term: Option<Term>) -> Outcome<Option<Term>> {
        term.map(|term| self.term(term)).transpose()
    }

    pub fn list(&mut self, terms: &[Term]) -> Outcome<List> {
        self.sema.spend(terms.len())?;
        let mut output = Vec::with_capacity(terms.len());
        for &term in terms {
            match (self.sema.form(term), self.rule) {
                (&Form::Expansion(pattern), Rule::Bind(_) | Rule::BindOuter(_)) => {
                    let pattern = self.term(pattern)?;
                    self.sema.expand(pattern, &mut output)?;
                }
                _ => output.push(self.term(term)?),
            }
        }
        Ok(output.into())
    }

    fn arguments(&mut self, args: Option<List>) -> Outcome<Option<List>> {
        args.map(|args| self.list(&args)).transpose()
    }

    fn call_arguments(&mut self, written: &[Term]) -> Outcome<List> {
        let mut args = Vec::new();
        for &term in written {
            for &argument in self.list(&[term])?.iter() {
                args.push(if self.sema.is_dependent(term) {
                    self.sema.as_no_literal(argument)?
                } else {
                    argument
                });
            }
        }
        Ok(args.into())
    }

    fn rewrite(&mut self, term: Term) -> Outcome<Term> {
        match (self.sema.form(term).clone(), self.rule) {
            (Form::Parameter { index, sort, shape, .. }, Rule::Bind(args)) => {
                match args.get(index as usize) {
                    Some(&argument) if let (Sort::Value, Some(ty)) = (sort, shape) => {
                        self.sema.bound_value(argument, ty)
                    }
                    Some(&argument) => self.sema.bound(argument, sort),
                    None => Ok(term),
                }
            }
            (Form::Parameter { index, sort, .. }, Rule::BindOuter(outer)) => {
                let (level, position) = (index >> POSITION_BITS, index as u16);
                match level
                    .checked_sub(1)
                    .and_then(|level| outer.get(level as usize)?.get(usize::from(position)))
                {
                    Some(&argument) => self.sema.bound(argument, sort),
                    None => Ok(term),
                }
            }
            (Form::Parameter { index, pack, sort, shape }, Rule::Relevel(depth)) => {
                let index =
                    index.checked_sub(1 << POSITION_BITS).unwrap_or(depth << POSITION_BITS | index);
                self.sema.term(Form::Parameter { index, pack, sort, shape })
            }
            (
                Form::Requires(params, requirements),
                Rule::Bind(_) | Rule::BindOuter(_) | Rule::Select(_),
            ) => {
                let frame = self.sema.frame.again(true);
                let outer = core::mem::replace(&mut self.sema.frame, frame);
                let rewritten = super::viable(self.requires(&params, &requirements));
                self.sema.frame = outer;
                rewritten?.flatten().map_or_else(|| self.sema.truth(false), Ok)
            }
            (Form::BoundPack(items, _), Rule::Select(index)) => match *self.sema.form(items[index])
            {
                Form::Expansion(pattern) => Ok(pattern),
                _ => Ok(items[index]),
            },
            (Form::Decltype(operand), Rule::KnownTypes)
                if let Some(ty) = self.sema.known_type(operand)? =>
            {
                Ok(ty)
            }
            (Form::Spelled { meaning, .. }, Rule::Unspell) if self.sema.is_postponed(meaning) => {
                Ok(term)
            }

            // To clang, a name that is yet to be resolved is another if it has a qualifier.
            (Form::Spelled { meaning, global, levels }, Rule::Unspell)
                if self.sema.is_unresolved(meaning)
                    && self.sema.spelling().dependent_names == DependentNames::AsWritten =>
            {
                let (meaning, is_qualified) = (self.term(meaning)?, levels.len() > 1);
                let levels = [meaning, meaning][..2 * usize::from(is_qualified)].into();
                self.sema.term(Form::Spelled { meaning, global: global && !is_qualified, levels })
            }
            (Form::Spelled { meaning, .. }, Rule::Unspell) if self.sema.is_dependent(term) => {
                self.term(meaning)
            }
            (Form::Spelled { .. }, Rule::Unspell) => Ok(term),
            (Form::Spelled { meaning, .. }, Rule::Bind(_)) if self.sema.is_postponed(meaning) => {
                Ok(meaning)
            }
            (Form::Call(callee, args), Rule::Unresolve)
                if let Form::Spelled { meaning, global: false, ref levels } =
                    *self.sema.form(callee)
                    && let (Form::Functions(..), &[name]) =
                        (self.sema.form(meaning), &levels[..]) =>
            {
                self.list(&args).and_then(|args| self.sema.term(Form::Call(name, args)))
            }
            (Form::Guarded(meaning, _), Rule::Unguard) => self.term(meaning),
            (form, Rule::Unguard)
                if matches!(form, Form::Decltype(_)) || self.sema.sort(term) == Sort::Value =>
            {
                Ok(term)
            }
            (Form::Applied(template, args), _) => {
                let (written, template, args) = (template, self.term(template)?, self.list(&args)?);
                self.sema.check_converted_alike(written, template)?;
                let args = self.sema.flattened(&args);
                self.sema.apply(template, &args)
            }
            (Form::Member { of, name, args, sort }, _) => {
                let (of, args) = (self.term(of)?, self.arguments(args)?);
                self.sema
                    .member_term(of, name, args, sort)
                    .inspect(|&it| self.sema.note_substituted(it))
            }
            (form, _) if self.sema.sort(term) == Sort::Value => self.expression(form),
            (form, _) => self.ty(form),
        }
    }

    /// A requires-expression, unless it is found to be false. What is met is checked no further.
    #[inline(never)]
    fn requires(&mut self, params: &[Term], requirements: &[Term]) -> Outcome<Option<Term>> {
        let (params, mut open) = (self.list(params)?, Vec::new());
        let void = self.sema.builtin(Builtin::Void)?;
        self.sema.function(Signature::new(void, params.clone()))?;
        for &requirement in requirements {
            let requirement = match *self.sema.form(requirement) {
                Form::Requirement { kind: kind @ Requirement::Nested, subject, concept } => {
                    self.atoms(subject).and_then(|subject| {
                        self.sema.term(Form::Requirement { kind, subject, concept })
                    })?
                }
                _ => self.term(requirement)?,
            };
            if self.sema.is_dependent(requirement) {
                open.push(requirement);
            } else if !self.sema.meets(requirement)? {
                return Ok(None);
            }
        }
        match open.is_empty() {
            true => self.sema.truth(true).map(Some),
            false => self.sema.term(Form::Requires(params, open.into())).map(Some),
        }
    }

    /// A constraint, in which each atom that fails is false.
    fn atoms(&mut self, constraint: Term) -> Outcome<Term> {
        match *self.sema.form(self.sema.bare(constraint)) {
            Form::Binary(operator @ ("&&" | "||"), left, right) => {
                let form = Form::Binary(operator, self.atoms(left)?, self.atoms(right)?);
                self.sema.term(form)
            }
            _ => super::viable(self.term(constraint))?.map_or_else(|| self.sema.truth(false), Ok),
        }
    }

    fn ty(&mut self, form: Form) -> Outcome<Term> {
        match form {
            Form::Qualified(inner, qualifiers) => {
                let inner = self.term(inner)?;
                self.sema.check_requalified(inner, qualifiers)?;
                self.sema.qualified(inner, qualifiers)
            }
            Form::Pointer(inner) => self.term(inner).and_then(|inner| self.sema.pointer(inner)),
            Form::Reference(inner, kind) => {
                self.term(inner).and_then(|inner| self.sema.reference(inner, kind))
            }
            Form::MemberPointer { class, member } => {
                let (class, member) = (self.term(class)?, self.term(member)?);
                self.sema.member_pointer(class, member)
            }
            Form::Array(element, bound) => {
                let element = self.term(element)?;
                self.in_bound = true;
                let bound = self.optional(bound)?;
                if let Some(bound) = bound.filter(|&bound| !self.sema.is_dependent(bound))
                    && self.sema.evaluate(bound)?.value == 0
                {
                    refuse!(Invalid, "an array cannot have 0 elements");
                }
                if let Some(class) = self.sema.class_of(element)
                    && matches!(self.sema.scopes[class].body, Body::Complete)
                    && self.sema.frame.probes
                    && self.sema.is_abstract(class) == Ok(true)
                {
                    refuse!(Invalid, "an array cannot have abstract elements");
                }
                self.sema.array(element, bound)
            }
            Form::Function(signature) => {
                let (params, result) =
                    (self.list(&signature.params)?, self.term(signature.result)?);
                let noexcept = self.optional(signature.noexcept)?;
                if params
                    .iter()
                    .filter_map(|&it| self.sema.signature(it))
                    .any(|it| it.this != Qualifiers::NONE || it.reference.is_some())
                {
                    refuse!(
                        NotModelled,
                        "compilers differ on a parameter of a qualified function type"
                    );
                }
                self.sema.function(Signature { result, params, noexcept, ..signature })
            }
            Form::Decltype(inner) => self.term(inner).and_then(|inner| self.sema.decltype(inner)),
            Form::Guarded(meaning, guards) => {
                let (guards, meaning) = (self.list(&guards)?, self.term(meaning)?);
                self.sema.guarded(meaning, &guards)
            }
            other => self.expression(other),
        }
    }

    /// Also the forms that need no check once their parts are rewritten.
    fn expression(&mut self, form: Form) -> Outcome<Term> {
        let form = match form {
            Form::Spelled { meaning, global, levels } => {
                let (meaning, levels) = (self.term(meaning)?, self.list(&levels)?);
                return self.sema.spelled(meaning, global, levels);
            }
            Form::PackSize(pack) => {
                return self.term(pack).and_then(|pack| self.sema.pack_size(pack));
            }
            Form::Fold { operator, pattern, start, from_left } => {
                let (pattern, start) = (self.term(pattern)?, self.optional(start)?);
                return self.sema.fold(operator, pattern, start, from_left);
            }
            Form::Trait(name, args) => {
                return self.list(&args).and_then(|args| self.sema.type_trait(name, args));
            }
            Form::BlockPointer(inner) => Form::BlockPointer(self.term(inner)?),
            Form::Vector(inner, length, extended) => {
                Form::Vector(self.term(inner)?, length, extended)
            }
            Form::Complex(inner) => Form::Complex(self.term(inner)?),
            Form::Atomic(inner) => Form::Atomic(self.term(inner)?),
            Form::Expansion(inner) => Form::Expansion(self.term(inner)?),
            Form::Pack(items) => Form::Pack(self.list(&items)?),
            Form::BoundPack(items, sort) => Form::BoundPack(self.list(&items)?, sort),
            Form::Functions(functions, args) => Form::Functions(functions, self.arguments(args)?),
            Form::Level(name, args, class) => Form::Level(name, self.arguments(args)?, class),
            Form::Argument { level, index, ty } => {
                let ty = self.term(ty)?;
                let decays = matches!(self.sema.form(ty), Form::Array(..) | Form::Function(_));
                Form::Argument {
                    level,
                    index,
                    ty: if decays { self.sema.adjusted(ty)? } else { ty },
                }
            }
            Form::Unary(operator, operand) => Form::Unary(operator, self.term(operand)?),
            Form::Binary(operator, a, b) => Form::Binary(operator, self.term(a)?, self.term(b)?),
            Form::Conditional(a, b, c) => {
                Form::Conditional(self.term(a)?, self.term(b)?, self.term(c)?)
            }
            Form::Cast(kind, ty, operands) => {
                Form::Cast(kind, self.term(ty)?, self.list(&operands)?)
            }
            Form::Measure(kind, operand) => Form::Measure(kind, self.term(operand)?),
            Form::Call(callee, args) => Form::Call(self.term(callee)?, self.call_arguments(&args)?),
            Form::Access { object, arrow, name, args } => Form::Access {
                object: self.term(object)?,
                arrow,
                name,
                args: self.arguments(args)?,
            },
            Form::Postfix(operator, operand) => Form::Postfix(operator, self.term(operand)?),
            Form::Braces(items) => Form::Braces(self.list(&items)?),
            Form::Designated(name, value) => Form::Designated(name, self.term(value)?),
            Form::Constrained(auto, concept) => Form::Constrained(auto, self.term(concept)?),
            Form::Requires(params, requirements) => {
                Form::Requires(self.list(&params)?, self.list(&requirements)?)
            }
            Form::Requirement { kind, subject, concept } => Form::Requirement {
                kind,
                subject: self.term(subject)?,
                concept: self.optional(concept)?,
            },
            other => other,
        };
        let is_substituted = matches!(self.rule, Rule::Bind(_) | Rule::BindOuter(_));
        let form = if is_substituted {
            self.sema.with_folded_operands(form, self.in_bound)?
        } else {
            form
        };
        self.sema.term(form)
    }
}

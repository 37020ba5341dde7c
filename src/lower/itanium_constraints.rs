//! Concepts and requires-clauses as an Itanium tree.

use kmangle_cxx::error::Outcome;
use kmangle_cxx::model::*;
use kmangle_demangle::write::spelling::DeclaredParameters;

use super::itanium::Lowering;
use super::unsupported;
use crate::itanium::tree::{Id, Node};

impl Lowering<'_> {
    /// Compilers began to spell constraints when they began to declare template parameters.
    pub fn spells_constraints(&self) -> bool {
        self.spelling.declared_parameters != DeclaredParameters::None
    }

    pub fn clause(&mut self, clause: Option<&Clause>) -> Outcome<Option<Id>> {
        let Some(clause) = clause.filter(|_| self.spells_constraints()) else { return Ok(None) };
        let term = self.sema.as_written(clause)?;
        // A clause counts parameters as the function's result does.
        let outer =
            (core::mem::take(&mut self.prototypes), core::mem::replace(&mut self.in_result, true));
        let expression = self.constant_expression(term);
        (self.prototypes, self.in_result) = outer;
        expression.map(Some)
    }

    /// The concept of a template parameter.
    pub fn parameter_constraint(&mut self, parameter: &Parameter) -> Outcome<Option<Id>> {
        let Some(clause) = &parameter.constraint else { return Ok(None) };
        let term = self.sema.as_written(clause)?;
        // It counts the function's parameters as one of them does.
        let outer =
            (core::mem::replace(&mut self.prototypes, 1), core::mem::take(&mut self.in_result));
        let concept = self.type_constraint(term);
        (self.prototypes, self.in_result) = outer;
        concept.map(Some)
    }

    /// A concept with the arguments that were written, which are all but the first.
    fn type_constraint(&mut self, term: Term) -> Outcome<Id> {
        let (Some(id), Form::Applied(_, args)) =
            (self.sema.concept_of(term), self.sema.form(term).clone())
        else {
            return Err(unsupported("this constraint"));
        };
        let name = self.template(id, true)?;
        if args.is_empty() {
            return Ok(name);
        }
        let args = self.list(&args, Self::written_argument)?;
        self.add(Node::Template { name, args, requires: None })
    }

    pub fn constrained_auto(&mut self, auto: Term, concept: Term) -> Outcome<Id> {
        if !self.spells_constraints() {
            return self.ty(auto);
        }
        let decltype_auto = *self.sema.form(auto) == Form::Auto { decltype: true };
        let concept = self.type_constraint(concept)?;
        let auto = self.add(Node::Placeholder { concept, decltype_auto })?;
        if self.switches.auto_takes_slot { self.add(Node::Slotted(auto)) } else { Ok(auto) }
    }

    pub fn requires_expression(&mut self, params: &[Term], requirements: &[Term]) -> Outcome<Id> {
        if !self.spells_constraints() {
            return Err(unsupported("a requires-expression, which this compiler cannot mangle"));
        }
        let outer = (self.prototypes, self.in_result);
        let depth = self.prototypes + u32::from(self.in_result);
        (self.prototypes, self.in_result) = (depth + 1, false);
        let types = self.list(params, Self::parameter);
        // Its requirements stand to its parameters as a result does.
        (self.prototypes, self.in_result) = if params.is_empty() { outer } else { (depth, true) };
        let requirements = self.list(requirements, Self::requirement);
        (self.prototypes, self.in_result) = outer;
        self.add(Node::RequiresExpression { params: types?, requirements: requirements? })
    }

    fn requirement(&mut self, term: Term) -> Outcome<Id> {
        let Form::Requirement { kind, subject, concept } = *self.sema.form(term) else {
            return Err(unsupported("this requirement"));
        };
        let (letter, subject) = match kind {
            Requirement::Type => (b'T', self.ty(subject)?),
            Requirement::Nested => (b'Q', self.expression(subject)?),
            Requirement::Expression | Requirement::Nothrow => (b'X', self.expression(subject)?),
        };
        let concept = concept.map(|it| self.type_constraint(it)).transpose()?;
        self.add(Node::Requirement {
            kind: letter,
            subject,
            noexcept: kind == Requirement::Nothrow,
            concept,
        })
    }
}

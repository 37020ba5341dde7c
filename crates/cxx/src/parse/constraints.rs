//! Concepts, requires-clauses and requires-expressions.

use alloc::vec::Vec;

use super::declarations::Head;
use super::names::Path;
use super::{Context, Locate, Parsed, Parser, expect, expected, missing};
use crate::error::{Fault, Outcome, refuse};
use crate::lex::{Kind, Tokens};
use crate::model::*;

impl Parser<'_> {
    /// concept = "concept" identifier attributes "=" expression ";"
    #[inline(never)]
    pub(super) fn concept_definition<'t>(
        &mut self,
        input: Tokens<'t>,
        head: &Head,
    ) -> Parsed<'t, ()> {
        let ((rest, name), Some(parameters)) = (self.identifier(input)?, head.parameters()) else {
            return expected(input, "`template` before a concept");
        };
        let value = self.skip_attributes(rest).and_then(|rest| expect(rest, "="))?;
        let mut end = value;
        while !matches!(end.raw(), ";" | "") {
            end = if end.raw() == "{" { self.skip_balanced(end)? } else { end.next() };
        }
        let definition = self.kept(value, end, |parser| {
            parser.within_header(|parser| parser.enclosed_value(value))
        })?;
        self.sema
            .add_template(self.owner(), &name, parameters, TemplateKind::Concept(definition))
            .at(input)?;
        self.note_type_declaration(input);
        self.end(end)
    }

    /// What `read` makes of the tokens up to `end`. Few symbols need it, so a failure is kept.
    fn kept<'t>(
        &mut self,
        input: Tokens<'t>,
        end: Tokens<'t>,
        read: impl FnOnce(&mut Self) -> Parsed<'t, Term>,
    ) -> Outcome<Outcome<Term>> {
        match read(self).map_err(Fault::from).at(input) {
            Err(fault) if fault.is_limit() => Err(fault),
            Ok((rest, _)) if rest.at != end.at => {
                Ok(Err(missing(rest, "the end of the constraint")))
            }
            read => Ok(read.map(|(_, term)| term)),
        }
    }

    /// A constraint is not substituted into until it is checked, and a symbol has it as written. So
    /// it is read with the parameters of the templates around it as they were, not as their arguments.
    fn clause<'t>(
        &mut self,
        input: Tokens<'t>,
        end: Tokens<'t>,
        read: impl FnOnce(&mut Self) -> Parsed<'t, Term>,
    ) -> Outcome<Clause> {
        let (scope, outer) = self.sema.unbound(self.context.scope)?;
        let lookups = self.sema.dependent_lookups;
        let term = self.kept(input, end, |parser| {
            parser.in_scope(scope, |parser| parser.within_header(read))
        })?;
        Ok(Clause { term, outer, is_as_written: lookups == self.sema.dependent_lookups })
    }

    /// requires-clause = "requires" primary { ( "&&" | "||" ) primary }
    #[inline(never)]
    pub(super) fn requires_clause<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Option<Clause>> {
        let Some(start) = input.after("requires") else { return Ok((input, None)) };
        let end = self.skip_clause(start)?;
        Ok((end, Some(self.clause(start, end, |parser| parser.constraint(start, "||"))?)))
    }

    fn constraint<'t>(&mut self, input: Tokens<'t>, operator: &'static str) -> Parsed<'t, Term> {
        let operand = |parser: &mut Self, input: Tokens<'t>| match (operator, input.after("(")) {
            ("||", _) => parser.constraint(input, "&&"),
            (_, Some(inside)) => parser.group(inside),
            (_, None) => parser.primary(input),
        };
        let (mut input, mut left) = operand(self, input)?;
        while let Some(rest) = input.after(operator) {
            let (rest, right) = operand(self, rest)?;
            (input, left) = (rest, self.sema.term(Form::Binary(operator, left, right))?);
        }
        Ok((input, left))
    }

    pub(super) fn skip_clause<'t>(&mut self, input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        let mut end = self.skip_primary(input)?;
        while matches!(end.raw(), "&&" | "||") {
            end = self.skip_primary(end.next())?;
        }
        Ok(end)
    }

    fn skip_primary<'t>(&mut self, mut input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        match input.raw() {
            "(" => return self.skip_balanced(input),
            "requires" if input.next().raw() == "(" => {
                return self.skip_balanced(input.next()).and_then(|it| self.skip_balanced(it));
            }
            "requires" => return self.skip_balanced(input.next()),
            _ if self.starts_trait(input) => return self.skip_balanced(input.next()),
            _ => input = input.optional("::").0,
        }
        loop {
            input = input.optional("template").0;
            if input.token().kind != Kind::Word {
                return Err(missing(input, "a constraint"));
            }
            input =
                if input.is("decltype") { self.skip_balanced(input.next())? } else { input.next() };
            if input.raw() == "<" {
                input =
                    self.skip_angles(input)?.ok_or_else(|| missing(input, "template arguments"))?;
            }
            match input.after("::") {
                Some(rest) => input = rest,
                None => return Ok(input),
            }
        }
    }

    /// Whether a path names a concept.
    pub(super) fn names_concept(&mut self, path: &Path) -> Outcome<bool> {
        Ok(
            matches!(self.find(path, Wanted::Any)?, Some(Meaning::Term(term)) if self.concept_of(term).is_some()),
        )
    }

    /// type-constraint = path, of a concept, with all its arguments but the first
    pub(super) fn type_constraint<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (rest, mut path) = self.path(input)?;
        if !self.names_concept(&path)? {
            return expected(input, "a concept");
        }
        path.args.get_or_insert_default();
        Ok((rest, self.resolve_path(&path, Sort::Value)?))
    }

    /// The type constraint of a template parameter, if one comes next.
    pub(super) fn parameter_constraint<'t>(
        &mut self,
        input: Tokens<'t>,
    ) -> Outcome<Option<(Tokens<'t>, Clause)>> {
        if !self.starts_path(input) {
            return Ok(None);
        }
        let (end, path) = self.within_header(|parser| parser.path(input))?;
        match self.names_concept(&path)? {
            true => {
                Ok(Some((end, self.clause(input, end, |parser| parser.type_constraint(input))?)))
            }
            false => Ok(None),
        }
    }

    /// requires-expression = "requires" [ "(" parameters ] "{" { requirement } "}"
    #[inline(never)]
    pub(super) fn requires_expression<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let body = if input.is("(") { self.skip_balanced(input)? } else { input };
        let outer = self.context.prototypes;
        let read = self.within(
            Context { in_arguments: false, prototypes: outer + 1, ..self.context },
            |parser| {
                let params =
                    input.after("(").map(|inside| parser.parameters(inside, false)).transpose()?;
                parser.context.prototypes = outer;
                let (mut input, mut requirements) = (expect(body, "{")?, Vec::new());
                while !input.is("}") {
                    let (rest, requirement) = parser.requirement(input)?;
                    requirements.push(requirement);
                    input = expect(rest, ";")?;
                }
                let params = match params {
                    // A symbol shows empty parentheses.
                    Some((_, list)) if list.types.is_empty() => {
                        Vec::from([parser.sema.builtin(Builtin::Void)?])
                    }
                    params => params.map_or_else(Vec::new, |(_, list)| list.types),
                };
                Outcome::Ok(Form::Requires(params.into(), requirements.into()))
            },
        );
        let end = self.skip_balanced(body)?;
        match read {
            // In an instance, what is read has its arguments in it already.
            Err(fault) if fault.is_invalid() && self.context.replaying => {
                Ok((end, self.sema.integer(Builtin::Bool, 0)?))
            }
            read => Ok((end, self.sema.term(read?)?)),
        }
    }

    /// requirement = "typename" path | "requires" expression | expression
    ///     | "{" expression "}" [ "noexcept" ] [ "->" type-constraint ]
    fn requirement<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (mut kind, mut concept) = (Requirement::Expression, None);
        let (rest, subject) = match input.peek() {
            "typename"
                if let (rest, path) = self.path(input.next())?
                    && rest.is(";") =>
            {
                kind = Requirement::Type;
                (rest, self.probing(|parser| parser.path_type(&path))?)
            }
            "requires" => {
                kind = Requirement::Nested;
                self.enclosed_value(input.next())?
            }
            "{" => {
                let (rest, subject) =
                    self.probing(|parser| parser.enclosed_expression(input.next()))?;
                let (mut rest, is_nothrow) = expect(rest, "}")?.optional("noexcept");
                kind = if is_nothrow { Requirement::Nothrow } else { kind };
                if let Some(name) = rest.after("->") {
                    (rest, concept) =
                        self.type_constraint(name).map(|(rest, concept)| (rest, Some(concept)))?;
                }
                (rest, subject)
            }
            "" => refuse!(Syntax at input, "expected a requirement"),
            _ => self.probing(|parser| parser.enclosed_expression(input))?,
        };
        Ok((rest, self.sema.term(Form::Requirement { kind, subject, concept })?))
    }

    /// Reads with the checks of a probe, if an instance is being read.
    fn probing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.sema.frame.probes;
        self.sema.frame.probes |= self.context.replaying;
        self.sema.frame.view.scope = self.context.scope;
        let result = work(self);
        self.sema.frame.probes = outer;
        result
    }
}

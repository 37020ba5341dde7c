//! The body of a function: running it for a constant, or finding the type of its result.

use alloc::vec::Vec;

use super::declarations::Head;
use super::declarators::Naming;
use super::{Locate, Parser, expect, missing};
use crate::error::{Outcome, refuse};
use crate::lex::Tokens;
use crate::model::*;
use crate::sema::MemberInitializer;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// The value, of this type, that the function returns.
    Value(Term),
    /// The operand of its first `return` that is not discarded. Nothing is run.
    FirstResult,
}

/// How a statement ended.
enum Flow<'t> {
    Next(Tokens<'t>),
    Break,
    Continue,
    Return(Option<Term>),
}

impl Parser<'_> {
    pub(super) fn function_body(&mut self, input: Tokens<'_>, goal: Goal) -> Outcome<Option<Term>> {
        Ok(match self.statement(input, goal)? {
            Flow::Return(value) => value,
            _ => None,
        })
    }

    /// member-initializers = [ ":" path initializer { "," path initializer } ]
    pub(super) fn member_initializers<'t>(
        &mut self,
        mut input: Tokens<'t>,
    ) -> Outcome<(Vec<MemberInitializer>, Tokens<'t>)> {
        let mut initializers = Vec::new();
        while input.is(":") || input.is(",") {
            let (rest, path) = self.path(input.next())?;
            // A parameter may have the name of the member that it initializes.
            let class = self.owner();
            let target = match path
                .name
                .as_ref()
                .filter(|_| path.qualifier.is_none())
                .and_then(|name| self.own(class, name, Wanted::Any))
            {
                Some(Meaning::Variable(id)) if self.variables[id].scope == class => {
                    self.sema.term(Form::Variable(id))?
                }
                _ => self.path_type(&path)?,
            };
            let initialization;
            (input, initialization) = self.initializer(rest)?;
            initializers.push(MemberInitializer { target, initialization });
        }
        Ok((initializers, input))
    }

    /// statement = block | jump | if | switch | loop | try | label statement | declaration | expression ";"
    fn statement<'t>(&mut self, input: Tokens<'t>, goal: Goal) -> Outcome<Flow<'t>> {
        let input = self.skip_attributes(input)?;
        let (rest, runs) = (input.next(), goal != Goal::FirstResult);
        self.remembered = None;
        self.deeper(|parser| match input.peek() {
            "{" => parser.in_block(runs, |parser| parser.statements(rest, goal)),
            "return" if rest.is(";") => Ok(Flow::Return(None)),
            "return" => parser.returned(rest, goal).map(Flow::Return),
            "break" if runs => Ok(Flow::Break),
            "continue" if runs => Ok(Flow::Continue),
            "if" => parser.in_block(runs, |parser| parser.if_statement(rest, goal)),
            "switch" | "while" | "for" | "do" => {
                parser.in_block(runs, |parser| parser.compound(input, goal))
            }
            "case" | "default" => parser.past_label(input).map(Flow::Next),
            "try" => parser.try_block(rest, goal),
            ";" | "static_assert" | "using" | "typedef" | "namespace" => {
                Ok(Flow::Next(parser.declaration(input, &Head::None)?.0))
            }
            "goto" | "co_return" => {
                refuse!(NotModelled at input, "this statement is not evaluated")
            }
            _ => parser.simple_statement(input, goal).map(Flow::Next),
        })
    }

    /// A constant expression throws nothing, so no handler runs.
    #[inline(never)]
    fn try_block<'t>(&mut self, input: Tokens<'t>, goal: Goal) -> Outcome<Flow<'t>> {
        match self.statement(input, goal)? {
            Flow::Next(rest) => {
                let end = self.skip_body(input)?;
                if goal == Goal::FirstResult && rest.until(end).iter().any(|it| it.is("return")) {
                    refuse!(NotModelled at rest, "a result that is first returned in a handler is not deduced");
                }
                Ok(Flow::Next(end))
            }
            left => Ok(left),
        }
    }

    #[inline(never)]
    fn returned(&mut self, input: Tokens<'_>, goal: Goal) -> Outcome<Option<Term>> {
        let (rest, operand) = self.enclosed_expression(input)?;
        expect(rest, ";")?;
        match goal {
            Goal::FirstResult => Ok(Some(operand)),
            Goal::Value(ty) if self.is_builtin(ty, Builtin::Void) => {
                self.sema.discard(operand).map(|()| None)
            }
            Goal::Value(ty) => {
                let operand =
                    if self.class_of(ty).is_some() { self.sema.movable(operand)? } else { operand };
                self.sema.initialized(ty, Initialization::copy(operand)).at(input).map(Some)
            }
        }
    }

    #[inline(never)]
    fn simple_statement<'t>(&mut self, input: Tokens<'t>, goal: Goal) -> Outcome<Tokens<'t>> {
        if self.starts_local(input)? {
            return self.locals(input, goal).and_then(|(rest, _)| expect(rest, ";"));
        }
        if goal == Goal::FirstResult || input.is(";") {
            return self.skip_statement(input);
        }
        let (rest, expression) = self.enclosed_expression(input)?;
        self.sema.discard(expression).at(input)?;
        expect(rest, ";")
    }

    /// Does `work` in a block, whose variables end with it if it `runs`.
    fn in_block<T>(
        &mut self,
        runs: bool,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let block = self.sema.new_block(self.context.scope)?;
        let result = self.in_scope(block, work);
        if runs {
            self.sema.end_lifetimes(block);
        }
        result
    }

    fn statements<'t>(&mut self, mut input: Tokens<'t>, goal: Goal) -> Outcome<Flow<'t>> {
        while !input.is("}") {
            match self.statement(input, goal)? {
                Flow::Next(rest) => input = rest,
                left => return Ok(left),
            }
        }
        Ok(Flow::Next(input.next()))
    }

    fn past_label<'t>(&mut self, input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        expect(if input.is("case") { self.expression(input.next())?.0 } else { input.next() }, ":")
    }

    fn skip_statement<'t>(&mut self, mut input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        input = self.skip_attributes(input)?;
        self.deeper(|parser| match input.peek() {
            "{" => parser.skip_balanced(input),
            "do" => {
                parser.skip_statement(input.next()).and_then(|rest| parser.skip_statement(rest))
            }
            "if" | "while" | "for" | "switch" => {
                let head = input.next().optional("constexpr").0.optional("!").0;
                let body =
                    head.after("consteval").map_or_else(|| parser.skip_balanced(head), Ok)?;
                let rest = parser.skip_statement(body)?;
                rest.after("else")
                    .filter(|_| input.is("if"))
                    .map_or(Ok(rest), |rest| parser.skip_statement(rest))
            }
            "try" => parser.skip_body(input),
            _ => parser.seek(input, &[";"]).map(Tokens::next),
        })
    }

    /// The first of `ends` that is outside brackets.
    fn seek<'t>(&mut self, mut input: Tokens<'t>, ends: &[&str]) -> Outcome<Tokens<'t>> {
        while !ends.contains(&input.peek()) {
            input = match input.peek() {
                "(" | "[" | "{" => self.skip_balanced(input)?,
                "" | "}" => return Err(missing(input, "`;`")),
                _ => input.next(),
            };
        }
        Ok(input)
    }

    /// header = "(" [ statement ] ( local | expression ) ")"
    #[inline(never)]
    fn header<'t>(
        &mut self,
        open: Tokens<'t>,
        goal: Goal,
        is_needed: bool,
    ) -> Outcome<(Tokens<'t>, Option<Term>)> {
        let (mut input, body) = (expect(open, "(")?, self.skip_balanced(open)?);
        if self.seek(input, &[";", ")"])?.is(";") {
            input = self.simple_statement(input, goal)?;
        }
        let assigns = !self.seek(input, &["=", "{", ")"])?.is(")") && !input.next().is("{");
        let (rest, condition) = match assigns && self.starts_local(input)? {
            true => self.locals(input, goal)?,
            false if !is_needed => return Ok((body, None)),
            false => self.enclosed_expression(input)?,
        };
        expect(rest, ")").map(|_| (body, is_needed.then_some(condition)))
    }

    fn if_statement<'t>(&mut self, input: Tokens<'t>, goal: Goal) -> Outcome<Flow<'t>> {
        let (input, is_constant) = input.optional("constexpr");
        let (word, is_negated) = input.optional("!");
        let (body, condition) = match word.after("consteval") {
            Some(body) => (
                body,
                (goal != Goal::FirstResult)
                    .then(|| self.sema.integer(Builtin::Bool, (!is_negated).into()))
                    .transpose()?,
            ),
            None => self.header(input, goal, is_constant || goal != Goal::FirstResult)?,
        };
        let truth = condition.map(|it| self.sema.truth_of(it).at(input)).transpose()?;
        let flow = if truth == Some(false) {
            Flow::Next(self.skip_statement(body)?)
        } else {
            self.statement(body, goal)?
        };
        match flow {
            Flow::Next(rest) if rest.is("else") && truth == Some(true) => {
                self.skip_statement(rest.next()).map(Flow::Next)
            }
            Flow::Next(rest) if rest.is("else") => self.statement(rest.next(), goal),
            flow => Ok(flow),
        }
    }

    /// A statement that a `break` leaves.
    #[inline(never)]
    fn compound<'t>(&mut self, input: Tokens<'t>, goal: Goal) -> Outcome<Flow<'t>> {
        let (end, open) = (self.skip_statement(input)?, input.next());
        let body = if input.is("do") { open } else { self.skip_balanced(open)? };
        let flow = match input.peek() {
            _ if goal == Goal::FirstResult && !body.until(end).iter().any(|it| it.is("return")) => {
                Flow::Break
            }
            _ if goal == Goal::FirstResult => {
                self.declare_header(input).and_then(|()| self.statement(body, goal))?
            }
            "switch" => self.switch(open, goal)?,
            "for" if self.seek(open.next(), &[";", ":", "?"])?.is(":") => {
                self.range_loop(open.next(), body, goal)?
            }
            "for" => {
                let condition = self.simple_statement(open.next(), goal)?;
                let step = self.seek(condition, &[";"])?.next();
                self.repeat(condition, Some(step), body, goal, true)?
            }
            "do" => {
                let condition = self.skip_statement(body)?.skip(2);
                self.repeat(condition, None, body, goal, false)?
            }
            _ => self.repeat(open.next(), None, body, goal, true)?,
        };
        Ok(if let Flow::Break | Flow::Next(_) = flow { Flow::Next(end) } else { flow })
    }

    /// Declares the variables in the header of a loop or a `switch`, without running it.
    fn declare_header(&mut self, input: Tokens<'_>) -> Outcome<()> {
        let inside = input.skip(2);
        match input.peek() {
            "do" => Ok(()),
            "for" if self.seek(inside, &[";", ":", "?"])?.is(":") => {
                let (name, ty, range) = self.range(inside)?;
                let zero = self.sema.integer(Builtin::Int, 0)?;
                let first = self.sema.term(Form::Binary("[]", range, zero))?;
                if self.sema.type_of(range).map(|it| self.class_of(self.referent(it)))?.is_some()
                    && self.sema.has_placeholder(ty)?
                {
                    refuse!(NotModelled at input, "the elements of this range are not worked out");
                }
                let ty = self.sema.completed_type(ty, Initialization::copy(first))?;
                let id = self.sema.local(name.clone(), ty, None);
                self.sema.declare(self.context.scope, &name, Meaning::Variable(id));
                Ok(())
            }
            "for" => {
                let condition = self.simple_statement(inside, Goal::FirstResult)?;
                self.simple_statement(condition, Goal::FirstResult).map(drop)
            }
            _ => self.header(input.next(), Goal::FirstResult, false).map(drop),
        }
    }

    fn switch<'t>(&mut self, open: Tokens<'t>, goal: Goal) -> Outcome<Flow<'t>> {
        let (body, Some(subject)) = self.header(open, goal, true)? else { return Ok(Flow::Break) };
        let (value, mut input, mut default) =
            (self.sema.evaluate(subject)?, expect(body, "{")?, None);
        while !input.is("}") {
            if input.is("case") {
                let label = self.expression(input.next())?.1;
                let (label, subject) = (self.sema.evaluate(label)?.value, value.value);
                if label == subject {
                    return self.statements(input, goal);
                }
            }
            default = default.or(input.is("default").then_some(input));
            input = if input.is("case") || input.is("default") {
                self.past_label(input)?
            } else {
                self.jump_over(input)?
            };
        }
        default.map_or(Ok(Flow::Break), |label| self.statements(label, goal))
    }

    /// Passes over a statement on the way to a label. What it declares has no value.
    fn jump_over<'t>(&mut self, input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        let input = self.skip_attributes(input)?;
        if self.starts_local(input)? {
            return self.simple_statement(input, Goal::FirstResult);
        }
        let (end, mut inner) = (self.skip_statement(input)?, input);
        while inner.at < end.at {
            inner = match inner.peek() {
                "switch" => self.skip_statement(inner)?,
                "case" | "default" => {
                    refuse!(NotModelled at inner, "a label inside another statement is not evaluated")
                }
                _ => inner.next(),
            };
        }
        Ok(end)
    }

    fn repeat<'t>(
        &mut self,
        condition: Tokens<'t>,
        step: Option<Tokens<'t>>,
        body: Tokens<'t>,
        goal: Goal,
        mut tests: bool,
    ) -> Outcome<Flow<'t>> {
        loop {
            if tests && !condition.is(";") {
                let (rest, test) = self.enclosed_expression(condition)?;
                expect(rest, if step.is_some() { ";" } else { ")" })?;
                if !self.sema.truth_of(test).at(condition)? {
                    return Ok(Flow::Break);
                }
            }
            tests = true;
            if let left @ (Flow::Break | Flow::Return(_)) = self.statement(body, goal)? {
                return Ok(left);
            }
            if let Some(step) = step.filter(|step| !step.is(")")) {
                let (rest, expression) = self.enclosed_expression(step)?;
                expect(rest, ")").and_then(|_| self.sema.discard(expression))?;
            }
        }
    }

    /// range = specifiers declarator ":" expression
    fn range(&mut self, input: Tokens<'_>) -> Outcome<(crate::Name, Term, Term)> {
        let (rest, specifiers) = self.specifiers(input, false)?;
        let (rest, declarator) = self.declarator(rest, &specifiers, Naming::Required)?;
        let (_, range) = self.enclosed_expression(expect(rest, ":")?)?;
        let Some(name) = declarator.identifier() else { return Err(missing(input, "a name")) };
        Ok((name.clone(), declarator.ty, range))
    }

    fn range_loop<'t>(
        &mut self,
        input: Tokens<'t>,
        body: Tokens<'t>,
        goal: Goal,
    ) -> Outcome<Flow<'t>> {
        let (name, ty, range) = self.range(input)?;
        if self.sema.type_of(range).is_ok_and(|ty| self.class_of(self.referent(ty)).is_some()) {
            return self.iterate((&name, ty), range, body, goal);
        }
        for element in self.sema.elements(range).at(input)? {
            self.define_local(&name, ty, Some(Initialization::copy(element)))?;
            if let left @ (Flow::Break | Flow::Return(_)) = self.statement(body, goal)? {
                return Ok(left);
            }
        }
        Ok(Flow::Break)
    }

    /// The loop of `variable` over an object with the members `begin` and `end`.
    fn iterate<'t>(
        &mut self,
        variable: (&crate::Name, Term),
        range: Term,
        body: Tokens<'t>,
        goal: Goal,
    ) -> Outcome<Flow<'t>> {
        let auto = self.sema.term(Form::Auto { decltype: false })?;
        let hidden = |parser: &mut Self, ty, value| {
            let id = parser.define_local(&"".into(), ty, Some(Initialization::copy(value)))?;
            parser.sema.term(Form::Variable(id))
        };
        let object =
            self.sema.reference(auto, Reference::Rvalue).and_then(|ty| hidden(self, ty, range))?;
        let mut bound = |name: &str| {
            let callee = self.sema.term(Form::Access {
                object,
                arrow: false,
                name: name.into(),
                args: None,
            })?;
            self.sema
                .term(Form::Call(callee, List::default()))
                .and_then(|it| hidden(self, auto, it))
        };
        let (at, end) = (bound("begin")?, bound("end")?);
        let (test, element, step) = (
            self.sema.term(Form::Binary("!=", at, end))?,
            self.sema.term(Form::Unary("*", at))?,
            self.sema.term(Form::Unary("++", at))?,
        );
        while self.sema.truth_of(test)? {
            self.define_local(variable.0, variable.1, Some(Initialization::copy(element)))?;
            if let left @ (Flow::Break | Flow::Return(_)) = self.statement(body, goal)? {
                return Ok(left);
            }
            self.sema.discard(step)?;
        }
        Ok(Flow::Break)
    }
}

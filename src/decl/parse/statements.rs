//! Running the body of a `constexpr` function on integers.

use super::declarators::Naming;
use super::{Locate, expect, missing};
use crate::decl::Unit;
use crate::decl::error::{Outcome, refuse};
use crate::decl::lex::{Name, Tokens, precedence};
use crate::decl::model::*;
use crate::decl::sema::{Constant, Wanted};

/// How a statement ended.
enum Flow<'t> {
    Next(Tokens<'t>),
    Return(Constant),
}

impl Unit {
    pub(in crate::decl) fn run_body(&mut self, input: Tokens<'_>) -> Outcome<Constant> {
        match self.statement(input)? {
            Flow::Return(value) => Ok(value),
            Flow::Next(_) => refuse!(Unknown at input, "this function returns no value"),
        }
    }

    /// statement = block | "return" expression ";" | if | while | for | local ";" | update ";"
    fn statement<'t>(&mut self, input: Tokens<'t>) -> Outcome<Flow<'t>> {
        let rest = input.next();
        self.remembered = None;
        self.deeper(|unit| match input.peek() {
            "{" => unit.in_block(|unit| unit.statements(rest)),
            "return" => {
                let (rest, value) = unit.value(rest)?;
                expect(rest, ";").map(|_| Flow::Return(value))
            }
            "if" => unit.if_statement(rest.optional("constexpr").0),
            "while" => unit.repeat(expect(rest, "(")?, false),
            "for" => unit.in_block(|unit| match unit.statement(expect(rest, "(")?)? {
                Flow::Next(condition) => unit.repeat(condition, true),
                returned => Ok(returned),
            }),
            ";" | "static_assert" | "using" | "typedef" => {
                Ok(Flow::Next(unit.declaration(input, &super::declarations::Head::None)?.0))
            }
            _ => {
                let rest = if unit.starts_type(input)? {
                    unit.locals(input)?
                } else {
                    unit.updates(input)?
                };
                expect(rest, ";").map(Flow::Next)
            }
        })
    }

    fn in_block<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let block = self.new_block(self.context.scope)?;
        self.in_scope(block, work)
    }

    fn statements<'t>(&mut self, mut input: Tokens<'t>) -> Outcome<Flow<'t>> {
        while !input.is("}") {
            match self.statement(input)? {
                Flow::Next(rest) => input = rest,
                returned => return Ok(returned),
            }
        }
        Ok(Flow::Next(input.next()))
    }

    fn value<'t>(&mut self, input: Tokens<'t>) -> Outcome<(Tokens<'t>, Constant)> {
        let (rest, expression) = self.enclosed_value(input)?;
        Ok((rest, self.evaluate(expression).at(input)?))
    }

    fn skip_statement<'t>(&mut self, input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        self.deeper(|unit| match input.peek() {
            "{" => unit.skip_balanced(input),
            "if" | "while" | "for" => {
                let body = unit.skip_balanced(input.next().optional("constexpr").0)?;
                let rest = unit.skip_statement(body)?;
                rest.after("else")
                    .filter(|_| input.is("if"))
                    .map_or(Ok(rest), |rest| unit.skip_statement(rest))
            }
            "" | "do" | "switch" | "try" => Err(missing(input, "a simpler statement")),
            _ => unit.declaration_end(input),
        })
    }

    fn if_statement<'t>(&mut self, input: Tokens<'t>) -> Outcome<Flow<'t>> {
        let (rest, test) = self.value(expect(input, "(")?)?;
        let body = expect(rest, ")")?;
        let flow = if test.value != 0 {
            self.statement(body)?
        } else {
            Flow::Next(self.skip_statement(body)?)
        };
        match flow {
            Flow::Next(rest) if rest.is("else") && test.value != 0 => {
                self.skip_statement(rest.next()).map(Flow::Next)
            }
            Flow::Next(rest) if rest.is("else") => self.statement(rest.next()),
            flow => Ok(flow),
        }
    }

    /// A loop, from its condition on.
    fn repeat<'t>(&mut self, condition: Tokens<'t>, has_step: bool) -> Outcome<Flow<'t>> {
        loop {
            let (rest, test) = self.value(condition)?;
            let step = if has_step { expect(rest, ";")? } else { rest };
            let mut close = step;
            while !close.is(")") {
                close = self.skip_value(close.optional(",").0, false)?;
            }
            if test.value == 0 {
                return self.skip_statement(close.next()).map(Flow::Next);
            }
            if let returned @ Flow::Return(_) = self.statement(close.next())? {
                return Ok(returned);
            }
            if step.at != close.at {
                self.updates(step).and_then(|rest| expect(rest, ")"))?;
            }
        }
    }

    /// local = specifiers declarator initializer { "," declarator initializer }
    fn locals<'t>(&mut self, input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        let (mut input, specifiers) = self.specifiers(input, false)?;
        loop {
            let (rest, declarator) = self.declarator(input, &specifiers, Naming::Required)?;
            let Some(name) = declarator.identifier() else { return Err(missing(input, "a name")) };
            if !matches!(rest.peek(), "=" | "{" | "(")
                || self.referent(declarator.ty) != declarator.ty
            {
                refuse!(Unknown at input, "only initialized integers are evaluated");
            }
            let (rest, expression) = self.initializer_value(rest)?;
            let given = self.evaluate(expression).at(input)?;
            let ty = if self.has_placeholder(declarator.ty)? { given.ty } else { declarator.ty };
            self.store(self.context.scope, name, given.value, ty)?;
            match rest.after(",") {
                Some(rest) => input = rest,
                None => return Ok(rest),
            }
        }
    }

    fn store(&mut self, scope: ScopeId, name: &Name, value: i128, ty: Term) -> Outcome<()> {
        let Constant { ty, value } = self.cast_constant(value, ty)?;
        let term = self.term(Form::Integer(ty, value))?;
        self.declare(scope, name, Meaning::Term(term));
        self.remembered = None;
        Ok(())
    }

    /// update = ( "++" | "--" ) identifier | identifier ( "++" | "--" | assignment expression )
    fn updates<'t>(&mut self, mut input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        loop {
            let is_prefix = matches!(input.peek(), "++" | "--");
            let (variable, (rest, symbol)) = match is_prefix {
                true => (input.next(), (input.skip(2), input.peek())),
                false => (input, input.next().operator()),
            };
            let name = &variable.token().text;
            let mut blocks =
                core::iter::successors(Some(self.context.scope), |&scope| self.scopes[scope].outer)
                    .take_while(|&scope| self.scopes[scope].kind == ScopeKind::Block);
            let Some((scope, Meaning::Term(old))) =
                blocks.find_map(|scope| Some((scope, self.own(scope, name, Wanted::Any)?)))
            else {
                refuse!(Unknown at input, "this statement is not evaluated");
            };
            let (rest, operator, operand) = match (symbol, symbol.strip_suffix('=')) {
                ("++" | "--", _) => (rest, &symbol[1..], self.integer(Builtin::Int, 1)?),
                (_, Some(operator)) if !matches!(operator, "=" | "!" | "<" | ">") => {
                    self.enclosed_value(rest).map(|(rest, operand)| (rest, operator, operand))?
                }
                _ => refuse!(Unknown at input, "this statement is not evaluated"),
            };
            let new = precedence(operator).map_or(Ok(operand), |(operator, _)| {
                self.term(Form::Binary(operator, old, operand))
            })?;
            let (ty, value) = (self.evaluate(old)?.ty, self.evaluate(new).at(input)?.value);
            self.store(scope, name, value, ty)?;
            match rest.after(",") {
                Some(rest) => input = rest,
                None => return Ok(rest),
            }
        }
    }
}

//! Operators in expressions.

use super::{Context, Locate, Parsed, Parser, expect, expected};
use crate::error::refuse;
use crate::lex::{Tokens, precedence};
use crate::model::*;
use crate::sema::Viewpoint;

const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

impl Parser<'_> {
    /// expression = throw | binary [ "?" expression ":" expression ]
    pub(crate) fn expression<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        self.sema.frame.view =
            Viewpoint { scope: self.context.scope, horizon: self.context.horizon };
        self.deeper(|parser| {
            if let Some(rest) = input.after("throw") {
                return parser.throw_expression(rest);
            }
            let (rest, test) = parser.binary_expression(input, 0)?;
            let Some(rest) = rest.after("?") else { return Ok((rest, test)) };
            let (rest, then) = parser.enclosed_expression(rest)?;
            let (rest, otherwise) = match expect(rest, ":")? {
                rest if parser.context.in_arguments => parser.expression(rest)?,
                rest => parser.enclosed_value(rest)?,
            };
            Ok((rest, parser.sema.term(Form::Conditional(test, then, otherwise))?))
        })
    }

    /// throw = "throw" value
    #[inline(never)]
    fn throw_expression<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (rest, operand) = self.enclosed_value(input)?;
        Ok((rest, self.sema.term(Form::Unary("throw", operand))?))
    }

    /// value = braces | expression [ assignment value ]
    ///
    /// It is inside brackets, where `>` is an operator again.
    pub(super) fn enclosed_value<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        if input.is("{") {
            return self.braces(input);
        }
        let (rest, left) = self
            .within(Context { in_arguments: false, ..self.context }, |parser| {
                parser.expression(input)
            })?;
        let (after, symbol) = rest.operator();
        let Some(&operator) = ASSIGNMENTS.iter().find(|&&it| it == symbol && !after.is("..."))
        else {
            return Ok((rest, left));
        };
        let (rest, right) = self.deeper(|parser| parser.enclosed_value(after))?;
        Ok((rest, self.sema.term(Form::Binary(operator, left, right))?))
    }

    /// braces = "{" [ clause { "," clause } [ "," ] ] "}"
    pub(super) fn braces<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (rest, items) =
            self.deeper(|parser| parser.list(input.next(), "}", Self::initializer_clause))?;
        Ok((rest, self.sema.term(Form::Braces(items))?))
    }

    /// clause = [ "." identifier [ "=" ] ] value
    pub(super) fn initializer_clause<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let Some(rest) = input.after(".") else { return self.enclosed_value(input) };
        let (rest, name) = self.identifier(rest)?;
        let (rest, value) = self.enclosed_value(rest.optional("=").0)?;
        Ok((rest, self.sema.term(Form::Designated(name, value))?))
    }

    /// enclosed-expression = expression { "," expression }
    pub(super) fn enclosed_expression<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (mut input, mut left) = self.enclosed_value(input)?;
        while let Some(rest) = input.after(",").filter(|rest| !rest.is("...")) {
            let (rest, right) = self.enclosed_value(rest)?;
            (input, left) = (rest, self.sema.term(Form::Binary(",", left, right))?);
        }
        Ok((input, left))
    }

    /// binary = unary { operator unary }
    fn binary_expression<'t>(&mut self, input: Tokens<'t>, least: usize) -> Parsed<'t, Term> {
        let lookups = self.sema.dependent_lookups;
        let (mut input, mut left) = self.member_expression(input)?;
        loop {
            let (rest, text) = input.operator();
            let closes = self.context.in_arguments && matches!(text, ">" | ">>");
            let Some((operator, level)) =
                precedence(text).filter(|&(_, level)| level >= least && !closes && !rest.is("..."))
            else {
                return Ok((input, left));
            };
            let (rest, right) = self.deeper(|parser| parser.binary_expression(rest, level + 1))?;
            (input, left) = (rest, self.sema.term(Form::Binary(operator, left, right))?);
            self.bind_names(left, lookups);
        }
    }

    /// member = unary { ( ".*" | "->*" ) unary }
    fn member_expression<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (mut input, mut left) = self.unary_expression(input)?;
        while let Some(operator) = Self::member_operator(input).filter(|_| !input.next().is("..."))
        {
            let (rest, right) = self.unary_expression(input.next())?;
            (input, left) = (rest, self.sema.term(Form::Binary(operator, left, right))?);
        }
        Ok((input, left))
    }

    fn member_operator(input: Tokens<'_>) -> Option<&'static str> {
        [".*", "->*"].into_iter().find(|&operator| input.is(operator))
    }

    /// unary = operator unary | measure | "(" type ")" unary | postfix
    pub(super) fn unary_expression<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let rest = input.next();
        if let Some(operator) =
            ["+", "-", "!", "~", "*", "&", "++", "--", "delete", "__real__", "__imag__"]
                .into_iter()
                .find(|&operator| input.is(operator))
        {
            let (rest, operator) = if operator == "delete" && rest.is("[") {
                (rest.skip(2), "delete[]")
            } else {
                (rest, operator)
            };
            let lookups = self.sema.dependent_lookups;
            let (rest, operand) = self.deeper(|parser| parser.unary_expression(rest))?;
            let term = self.sema.term(Form::Unary(operator, operand))?;
            self.bind_names(term, lookups);
            return Ok((rest, term));
        }
        match input.peek() {
            "sizeof" if rest.is("...") => {
                let (end, pack) =
                    self.deeper(|parser| parser.template_argument(expect(rest.next(), "(")?))?;
                if !self.terms[pack].unexpanded {
                    refuse!(Invalid at rest, "`sizeof...` takes a pack");
                }
                Ok((expect(end, ")")?, self.sema.pack_size(pack)?))
            }
            "sizeof" => self.measure_expression(rest, Measure::Size),
            "alignof" | "_Alignof" => self.measure_expression(rest, Measure::Alignment),
            "__alignof" | "__alignof__" => {
                self.measure_expression(rest, Measure::PreferredAlignment)
            }
            "__extension__" => self.deeper(|parser| parser.unary_expression(rest)),
            "noexcept" => {
                let (rest, operand) = self.enclosed_expression(expect(rest, "(")?)?;
                Ok((expect(rest, ")")?, self.sema.term(Form::Unary("noexcept", operand))?))
            }
            "new" => self.new_expression(rest, false),
            "::" if rest.is("new") => self.new_expression(rest.next(), true),
            "(" if self.anonymous_namespace(input).is_none() => {
                self.deeper(|parser| parser.cast_or_group(rest))
            }
            _ => {
                let (rest, primary) = self.primary(input)?;
                self.postfix(rest, primary)
            }
        }
    }

    /// measure = ( "sizeof" | "alignof" ) ( "(" type ")" | unary )
    fn measure_expression<'t>(&mut self, input: Tokens<'t>, measure: Measure) -> Parsed<'t, Term> {
        let (rest, operand) = self.deeper(|parser| match input.after("(") {
            Some(inside) => {
                let (rest, operand) = parser
                    .within(Context { in_arguments: false, ..parser.context }, |parser| {
                        parser.type_or_expression(inside, Self::enclosed_expression)
                    })?;
                if parser.sema.spelling().folds_constants
                    && parser.sort(operand) == Sort::Type
                    && !parser.context.replaying
                {
                    parser.note_measured(inside.until(rest), operand);
                }
                let is_group = measure == Measure::Size && parser.sort(operand) == Sort::Value;
                let operand =
                    if is_group { parser.sema.term(Form::Unary("()", operand))? } else { operand };
                Ok((expect(rest, ")")?, operand))
            }
            None => parser.unary_expression(input),
        })?;
        if measure != Measure::Size && self.names_aligned_type(input.until(rest)) {
            refuse!(NotModelled at input, "the alignment that a typedef has of its own is not followed");
        }
        Ok((rest, self.sema.term(Form::Measure(measure, operand))?))
    }

    /// new = [ "::" ] "new" [ "(" arguments ")" ] ( new-type | "(" type ")" ) [ "(" arguments ")" | braces ]
    #[inline(never)]
    fn new_expression<'t>(&mut self, mut input: Tokens<'t>, is_global: bool) -> Parsed<'t, Term> {
        let mut operands = alloc::vec::Vec::new();
        if input.is("(") && !self.starts_type(input.next())? {
            let (rest, placement) =
                self.deeper(|parser| parser.list(input.next(), ")", Self::enclosed_value))?;
            (input, operands) = (rest, placement.to_vec());
        }
        let (Ok(placement), false) =
            (operands.len().try_into(), operands.iter().any(|&it| self.is_expansion(it)))
        else {
            refuse!(NotModelled at input, "this placement is not supported");
        };
        let (rest, (ty, bound)) = match input.after("(") {
            Some(inside) => {
                self.type_id(inside).and_then(|(rest, ty)| Ok((expect(rest, ")")?, (ty, None))))?
            }
            None => self.deeper(|parser| parser.new_type(input))?,
        };
        let (bracket, (rest, args)) = match rest.peek() {
            "{" => (Some('{'), self.list(rest.next(), "}", Self::initializer_clause)?),
            "(" => (Some('('), self.list(rest.next(), ")", Self::enclosed_value)?),
            _ => (None, (rest, List::default())),
        };
        operands.extend(bound.iter().chain(args.iter()));
        let form = Allocation { is_global, placement, is_array: bound.is_some(), bracket };
        Ok((rest, self.sema.term(Form::Cast(Cast::New(form), ty, operands.into()))?))
    }

    /// new-type = specifiers { "*" } { "[" expression "]" }. Gives the first bound apart.
    fn new_type<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, (Term, Option<Term>)> {
        let (mut rest, specifiers) = self.specifiers(input, false)?;
        let Some(mut ty) = specifiers.ty else { return expected(input, "a type") };
        while let Some(after) = rest.after("*") {
            (rest, ty) = (after, self.sema.pointer(ty)?);
        }
        let mut bounds = alloc::vec::Vec::new();
        while let Some(inside) = rest.after("[") {
            let (end, bound) = self.enclosed_expression(inside)?;
            bounds.push(bound);
            rest = expect(end, "]")?;
        }
        let ty =
            bounds.iter().skip(1).try_rfold(ty, |ty, &bound| self.sema.array(ty, Some(bound)))?;
        Ok((rest, (ty, bounds.first().copied())))
    }

    /// What follows a `(`: a cast, an expression, or a fold.
    fn cast_or_group<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (mut rest, mut inner) = self
            .within(Context { in_arguments: false, ..self.context }, |parser| {
                parser.group(input)
            })?;
        // Nothing is cast to a function type, so `(T())` makes a `T`.
        if self.signature(inner).is_some() {
            let (end, value) = self.enclosed_expression(input)?;
            (rest, inner) = (expect(end, ")")?, self.sema.term(Form::Unary("()", value))?);
        }
        if self.sort(inner) != Sort::Type {
            return self.postfix(rest, inner);
        }
        let (rest, operand) = self.unary_expression(rest)?;
        Ok((rest, self.sema.term(Form::Cast(Cast::Plain, inner, [operand].into()))?))
    }

    /// group = ( type | enclosed-expression | fold ) ")"
    pub(super) fn group<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        if let Some(rest) = input.after("...") {
            let (rest, operator) = Self::fold_operator(rest)?;
            let (rest, pattern) = self.unary_expression(rest)?;
            return Ok((
                expect(rest, ")")?,
                self.sema.fold(operator, pattern, None, true).at(input)?,
            ));
        }
        let (rest, inner) = match self.type_or_expression(input, Self::enclosed_expression)? {
            (rest, ty) if rest.is(",") && self.sort(ty) == Sort::Type => {
                self.enclosed_expression(input)?
            }
            read => read,
        };
        if self.sort(inner) == Sort::Type {
            return Ok((expect(rest, ")")?, inner));
        }
        if !rest.operator().0.is("...") || rest.is(")") {
            return Ok((expect(rest, ")")?, self.sema.term(Form::Unary("()", inner))?));
        }
        let (dots, operator) = Self::fold_operator(rest)?;
        let (rest, folded) = match dots.next().after(")") {
            Some(rest) => (rest, self.sema.fold(operator, inner, None, false)),
            None => {
                let (rest, other) = self.unary_expression(dots.next().operator().0)?;
                let from_left = self.terms[other].unexpanded;
                let (pattern, start) = if from_left { (other, inner) } else { (inner, other) };
                (expect(rest, ")")?, self.sema.fold(operator, pattern, Some(start), from_left))
            }
        };
        Ok((rest, folded.at(input)?))
    }

    fn fold_operator(input: Tokens<'_>) -> Parsed<'_, &'static str> {
        match input.operator() {
            (rest, ",") => Ok((rest, ",")),
            _ if let Some(operator) = Self::member_operator(input) => Ok((input.next(), operator)),
            (rest, text) if let Some(&operator) = ASSIGNMENTS.iter().find(|&&it| it == text) => {
                Ok((rest, operator))
            }
            (rest, text) if let Some((operator, _)) = precedence(text) => Ok((rest, operator)),
            _ => super::expected(input, "an operator"),
        }
    }
}

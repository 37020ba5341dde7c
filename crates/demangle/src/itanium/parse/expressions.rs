//! Expressions, and the names in them that are not yet resolved.

use nom::Parser as _;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{char, digit1};
use nom::combinator::{cond, opt};
use nom::sequence::{delimited, preceded, terminated};

use super::leaves::{cv_qualifiers, starts_with_digit};
use super::{Dialect, Parser};
use crate::itanium::tables::{Form, Operand, Operator};
use crate::itanium::tree::{Id, Node};
use crate::support::{List, Parsed, expected, maybe};

impl<'a> Parser<'a> {
    /// ```text
    /// expression = literal | template-param | function-param | unresolved-name | base-name
    ///            | requires-expression | new-expression | splice | substituted-pack | operation
    /// ```
    pub(super) fn expression(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        self.deeper(|parser: &mut Self, input: &'a [u8]| match input {
            [b'L', ..] => parser.literal(input),
            [b'T', ..] => parser.template_param(input),
            [b'f', b'p', b'T', ..] => parser.operation(input),
            [b'f', b'p', ..] | [b'f', b'L', b'0'..=b'9', ..] => parser.function_param(input),
            [b's', b'r', ..] => parser.unresolved_name(input),
            [b'0'..=b'9', ..] | [b'o' | b'd', b'n', ..] => parser.base_name(input),
            [b'D', b'S', ..] => parser.splice(input),
            [b'_', b'S', ..] => parser.substituted_pack(input),
            [b'r', b'q' | b'Q', ..] => parser.requires_expression(input),
            [b's', b'p', ..] | [b'f', ..] => parser.pattern(Self::operation, input),
            _ => parser.operation(input),
        })(input)
    }

    /// `operation = operator-code operands`, with the operands that the operator's form has.
    #[inline(never)]
    fn operation(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let Some((mut rest, mut operator)) = Operator::at(input) else {
            return expected(input, "an expression");
        };
        if operator.row().form == Form::New {
            return self.new_expression(input, operator);
        }
        let operands = self.tree.arena.open_list();
        let mut index = 0;
        while let Some(&operand) = operator.row().form.operands().get(index) {
            (rest, ()) = self.operand(rest, operand)?;
            if operator == Operator::Cast && index == 0 && rest.starts_with(b"_") {
                operator = Operator::ListCast;
            }
            index += 1;
        }
        let operands = self.tree.arena.close_list(operands);
        self.make("operation", input, (rest, Node::Operation { operator, operands }))
    }

    /// Adds the nodes of `operand` to the open list.
    fn operand(&mut self, input: &'a [u8], operand: Operand) -> Parsed<'a, ()> {
        let item = match operand {
            Operand::Underscore => return char('_').map(drop).parse(input),
            Operand::Expression | Operand::Expressions => Self::expression,
            Operand::Type => Self::ty,
            Operand::Identifier => Self::source_name,
            Operand::Operator => Self::fold_operator,
            Operand::Arguments => Self::template_arg,
            Operand::Offset => Self::subobject_offset,
        };
        if !matches!(operand, Operand::Expressions | Operand::Arguments) {
            return self.part(item)(input);
        }
        terminated(self.parts(|rest| !rest.starts_with(b"E"), item), char('E')).parse(input)
    }

    /// `binary-code`
    fn fold_operator(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match Operator::name_at(input) {
            Some((rest, operator))
                if matches!(operator.row().form, Form::Binary | Form::Member) =>
            {
                Ok((rest, self.tree.add(Node::OperatorName(operator))))
            }
            _ => expected(input, "a binary operator"),
        }
    }

    /// `subobject-offset = [ number ] { "_" [ digits ] } [ "p" ] "E"`
    fn subobject_offset(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let numbers = take_while(|byte| matches!(byte, b'0'..=b'9' | b'_'));
        let offset = (opt(char('n')), numbers, opt(char('p')));
        let (rest, offset) = self.kept(input, offset)?;
        char('E').map(|_| offset).parse(rest)
    }

    /// ```text
    /// new-expression = ( "nw" | "na" ) { expression } "_" type
    ///                  ( "E" | ( "pi" | "il" ) { expression } "E" )
    /// ```
    fn new_expression(&mut self, input: &'a [u8], operator: Operator) -> Parsed<'a, Id> {
        let (rest, placement) =
            preceded(tag(operator.code()), self.until('_', Self::expression)).parse(input)?;
        let (rest, ty) = self.ty(rest)?;
        let (rest, initializer) = match rest {
            [b'E', rest @ ..] => (rest, None),
            [b'p', b'i', ..] | [b'i', b'l', ..] => {
                (|i| self.expression(i)).map(Some).parse(rest)?
            }
            _ => return expected(rest, "an initializer or E"),
        };
        self.make(
            "new-expression",
            input,
            (rest, Node::New { operator, placement, ty, initializer }),
        )
    }

    /// `function-param = ( "fp" | "fL" digits "p" ) cv-qualifiers [ digits ] "_"`
    #[inline(never)]
    fn function_param(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        self.context.has_parameters = true;
        let level = maybe(char('L'), self.spelled(digit1)).map(Option::unwrap_or_default);
        let param = (delimited(char('f'), level, char('p')), cv_qualifiers, |i| self.ordinal(i))
            .map(|(level, qualifiers, number)| Node::FunctionParam { level, number, qualifiers })
            .parse(input)?;
        self.make("function-param", input, param)
    }

    /// `requires-expression = ( "rq" | "rQ" { type } "_" ) { requirement } "E"`
    #[inline(never)]
    fn requires_expression(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, params) = match input {
            [b'r', b'Q', ..] => preceded(tag("rQ"), self.until('_', Self::ty)).parse(input)?,
            _ => tag("rq").map(|_| List::EMPTY).parse(input)?,
        };
        let (rest, requirements) =
            self.deeper(|it: &mut Self, i| it.until('E', Self::requirement).parse(i))(rest)?;
        self.make(
            "requires-expression",
            input,
            (rest, Node::RequiresExpression { params, requirements }),
        )
    }

    /// `requirement = "X" expression [ "N" ] [ "R" name ] | "T" type | "Q" expression`
    fn requirement(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, subject) = match input {
            [b'X' | b'Q', rest @ ..] => self.expression(rest)?,
            [b'T', rest @ ..] => self.ty(rest)?,
            _ => return expected(input, "a requirement"),
        };
        let kind = input[0];
        let trailer = (opt(char('N')), maybe(char('R'), |i| self.name(i)));
        let (rest, trailer) = cond(kind == b'X', trailer).parse(rest)?;
        let (noexcept, concept) = trailer.unwrap_or_default();
        let requirement =
            Node::Requirement { kind, subject, noexcept: noexcept.is_some(), concept };
        self.make("requirement", input, (rest, requirement))
    }

    /// ```text
    /// unresolved-name = "sr" type base-name | "srN" type { simple-id } "E" base-name
    ///                 | "sr" simple-id { simple-id } "E" base-name
    /// ```
    #[inline(never)]
    fn unresolved_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, _) = tag("sr")(input)?;
        let (rest, ty, has_levels) = match rest {
            [b'N', rest @ ..] if self.starts_unresolved_levels(rest) => {
                let (rest, ty) = self.ty(rest)?;
                if !starts_with_digit(rest) {
                    return expected(rest, "a name");
                }
                (rest, Some(ty), true)
            }
            [b'0'..=b'9', ..] if !self.chooses(Dialect::SCOPE_IS_A_TYPE) => (rest, None, true),
            _ => self.ty(rest).map(|(rest, ty)| (rest, Some(ty), false))?,
        };
        let (rest, levels) = cond(has_levels, self.until('E', Self::simple_id)).parse(rest)?;
        let (rest, name) = self.base_name(rest)?;
        let levels = levels.unwrap_or_default();
        self.make("unresolved-name", input, (rest, Node::Unresolved { ty, levels, name }))
    }

    /// Whether `srN` goes on as clang writes it. That starts with a template parameter or a
    /// `decltype`, where GCC and nvcc write any nested name.
    fn starts_unresolved_levels(&mut self, input: &'a [u8]) -> bool {
        let is_dependent = match input {
            [b'T' | b'D', ..] => true,
            [b'S', b'_' | b'0'..=b'9' | b'A'..=b'Z', ..] => {
                self.slot(input).is_ok_and(|(_, mut id)| {
                    if let Node::Template { name, .. } = self.tree[id] {
                        id = name;
                    }
                    matches!(self.tree[id], Node::TemplateParam { .. } | Node::Decltype { .. })
                })
            }
            _ => false,
        };
        is_dependent != self.chooses(Dialect::OTHER_NESTED_SCOPE)
    }

    /// `base-name = simple-id | [ "on" ] operator-name [ template-args ] | "dn" ( simple-id | type )`
    fn base_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, name) = match input {
            [b'0'..=b'9', ..] => return self.simple_id(input),
            [b'd', b'n', rest @ ..] => {
                let is_type = !starts_with_digit(rest);
                let (rest, name) = if is_type { self.ty(rest)? } else { self.simple_id(rest)? };
                let destructor = Node::UnresolvedDestructor { name, is_type };
                return self.make("base-name", input, (rest, destructor));
            }
            [b'o', b'n', ..] => {
                let (rest, operator) =
                    preceded(tag("on"), |i| self.operator_name(i)).parse(input)?;
                (rest, self.tree.add(Node::UnresolvedOperator(operator)))
            }
            _ => self.operator_name(input)?,
        };
        self.any_template_args(rest, name)
    }

    /// `simple-id = source-name { abi-tag } [ template-args ]`
    pub(super) fn simple_id(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, name) = self.source_name(input)?;
        let (rest, name) = self.abi_tags(rest, name)?;
        self.any_template_args(rest, name)
    }

    /// `[ template-args ]`, applied to `name`.
    fn any_template_args(&mut self, input: &'a [u8], name: Id) -> Parsed<'a, Id> {
        match input {
            [b'I', ..] => self.template_args(input, name),
            _ => Ok((input, name)),
        }
    }
}

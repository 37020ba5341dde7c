//! Calls, subscripts and members in expressions.

use super::names::Qualifier;
use super::{Locate, Parsed, Parser, expect};
use crate::error::{Outcome, refuse};

use crate::lex::{Kind, Name, Tokens};
use crate::model::*;

impl Parser<'_> {
    /// postfix = primary { "(" arguments ")" | ( "." | "->" ) member | "[" expression "]" | "++" | "--" }
    pub(super) fn postfix<'t>(
        &mut self,
        mut input: Tokens<'t>,
        mut operand: Term,
    ) -> Parsed<'t, Term> {
        loop {
            let (rest, lookups) = (input.next(), self.sema.dependent_lookups);
            let (rest, form) = match input.peek() {
                "(" => {
                    let (rest, args) = self.list(rest, ")", Self::call_argument)?;
                    (rest, Form::Call(operand, args))
                }
                "[" if !rest.is("[") => self.subscript(rest, operand)?,
                "." | "->" => self.member_access(rest, operand, input.is("->"))?,
                "++" => (rest, Form::Postfix("++", operand)),
                "--" => (rest, Form::Postfix("--", operand)),
                _ => return Ok((input, operand)),
            };
            (input, operand) = (rest, self.sema.term(form)?);
            if input.follows(")") {
                self.bind_names(operand, lookups);
            }
        }
    }

    fn call_argument<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (rest, argument) = self.enclosed_value(input)?;
        let is_literal =
            input.until(rest).iter().take(8).any(|it| it.kind == Kind::Number || it.is("__null"));
        Ok((rest, if is_literal { argument } else { self.sema.as_no_literal(argument)? }))
    }

    /// subscript = "[" arguments "]". Before C++23 a comma in it is an operator.
    #[inline(never)]
    fn subscript<'t>(&mut self, input: Tokens<'t>, object: Term) -> Parsed<'t, Form> {
        let item = if self.sema.is_before(2023) {
            Self::enclosed_expression
        } else {
            Self::enclosed_value
        };
        let (rest, args) = self.list(input, "]", item)?;
        match args[..] {
            [index] if !self.is_expansion(index) => Ok((rest, Form::Binary("[]", object, index))),
            _ if self.is_dependent(object) || self.any_dependent(&args) => {
                refuse!(NotModelled at input, "this subscript is not supported in a template")
            }
            _ => {
                let callee = self.sema.term(Form::Access {
                    object,
                    arrow: false,
                    name: "operator []".into(),
                    args: None,
                })?;
                Ok((rest, Form::Call(callee, args)))
            }
        }
    }

    /// member = [ "template" ] ( identifier | operator-name ) [ template-arguments ] | "~" path
    #[inline(never)]
    fn member_access<'t>(
        &mut self,
        input: Tokens<'t>,
        object: Term,
        arrow: bool,
    ) -> Parsed<'t, Form> {
        let (input, is_template) = input.optional("template");
        let (mut rest, name) = match input.peek() {
            "~" => {
                let (rest, path) = self.path(input.next())?;
                let is_type = path.args.is_none()
                    && self.find(&path, Wanted::Any)?.is_some()
                    && self.path_sort(&path)? == Sort::Type;
                let args =
                    is_type.then(|| self.path_type(&path)).transpose()?.map(|ty| [ty].into());
                return Ok((
                    rest,
                    Form::Access { object, arrow, name: FunctionName::Destructor.key(), args },
                ));
            }
            "operator" => match self.operator_id(input)? {
                (rest, (name, args @ Some(_))) => {
                    return Ok((rest, Form::Access { object, arrow, name, args }));
                }
                (rest, (name, None)) => (rest, name),
            },
            _ if input.next().is("::") => return self.qualified_member(input, object, arrow),
            _ => self.identifier(input)?,
        };
        let mut args = None;
        if rest.is("<")
            && (is_template || self.is_member_function(object, arrow, &name).at(input)?)
        {
            (rest, args) = self.template_arguments(rest).map(|(rest, args)| (rest, Some(args)))?;
        }
        Ok((rest, Form::Access { object, arrow, name, args }))
    }

    /// `object.Base::name`, as a member of the object's base.
    fn qualified_member<'t>(
        &mut self,
        input: Tokens<'t>,
        object: Term,
        arrow: bool,
    ) -> Parsed<'t, Form> {
        let (rest, path) = self.path(input)?;
        let (Some(Qualifier::Scope(base)), Some(name), 0, false) = (
            path.qualifier,
            path.name,
            self.context.template_parameters,
            self.is_dependent(object),
        ) else {
            refuse!(NotModelled at input, "a qualified member is not supported in a template");
        };
        let object = self.sema.as_base(object, arrow, (input.peek(), base)).at(input)?;
        Ok((rest, Form::Access { object, arrow: false, name, args: path.args }))
    }

    /// The key of an operator that is named in an expression. A conversion has its type for an argument.
    pub(super) fn operator_id<'t>(
        &mut self,
        input: Tokens<'t>,
    ) -> Parsed<'t, (Name, Option<List>)> {
        let (rest, name) = self.operator_name(expect(input, "operator")?)?;
        let args = if let FunctionName::Conversion(ty) = name { Some([ty].into()) } else { None };
        Ok((rest, (name.key(), args)))
    }

    fn is_member_function(&mut self, object: Term, arrow: bool, name: &Name) -> Outcome<bool> {
        if self.is_dependent(object) {
            return Ok(false);
        }
        let (_, member) = self.sema.accessed(object, arrow, name, None)?;
        Ok(matches!(self.form(member), Form::Functions(..)))
    }
}

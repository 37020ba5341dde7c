//! The parameters of a function, and what follows them in its type.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::declarators::{Declarator, Naming, Step};
use super::keywords::Keyword;
use super::{Context, Locate, Parsed, Parser, expect, expected};
use crate::error::{Outcome, refuse};

use crate::lex::{Kind, Name, Token, Tokens};
use crate::model::*;

#[derive(Default)]
pub(super) struct Parameters {
    pub types: Vec<Term>,
    variadic: bool,
    marks: Vec<(usize, Name)>,
    own: Own,
}

/// What a list of parameters says of the function that is declared, besides its type.
#[derive(Default)]
pub(super) struct Own {
    pub names: Vec<ParameterName>,
    pub defaults: Vec<Option<Deferred>>,
    /// A template parameter for each `auto`.
    pub invented: Vec<Parameter>,
    pub explicit_object: bool,
    pub noexcept: Option<Condition>,
    /// Where the parameters are declared.
    pub scope: Option<ScopeId>,
}

impl Parser<'_> {
    /// function-suffix = "(" parameters ")" { qualifier } [ "&" | "&&" ] [ exceptions ] [ "->" type ]
    ///
    /// `is_own` says that it is the declared function's, and not part of some type.
    pub(super) fn function_suffix<'t>(
        &mut self,
        input: Tokens<'t>,
        is_own: bool,
        found: &mut Declarator,
    ) -> Parsed<'t, Step> {
        let context = Context {
            in_arguments: false,
            prototypes: self.context.prototypes + 1,
            ..self.context
        };
        self.within(context, |parser| {
            let class = parser.owner();
            let (mut input, Parameters { types, variadic, marks, mut own }) =
                // Its frame is the largest of this cycle.
                parser.nested(|parser| parser.deeper(|parser| parser.parameters(input, is_own)))?;
            let mut this = Qualifiers::NONE;
            while let Some(Keyword::Qualifier(qualifiers)) = parser.keyword(input) {
                (input, this) = (input.next(), this | qualifiers);
            }
            let (input, reference) = match input.peek() {
                "&" => (input.next(), Some(Reference::Lvalue)),
                "&&" => (input.next(), Some(Reference::Rvalue)),
                _ => (input, None),
            };
            let condition = input.skip(2);
            let (input, noexcept) = parser.exceptions(input, is_own)?;
            if is_own {
                own.noexcept = noexcept.map(|it| match *parser.form(it) {
                    Form::Integer(_, value) => Condition::Known(value != 0),
                    _ => Condition::Kept(parser.defer(condition)),
                });
                own.scope = Some(parser.context.scope);
                found.own = Some(own.into());
            }
            let input = parser.attributes(input, &mut found.attributes)?;
            // After any other type, as in `T()->x`, the arrow is an operator.
            let may_trail = is_own
                || parser.sema.has_placeholder(found.ty)?
                || parser.is_builtin(found.ty, Builtin::Void);
            let (input, trails) = if may_trail { input.optional("->") } else { (input, false) };
            let (input, result) = if trails {
                parser.with_this(is_own.then_some(class), this, |parser| parser.type_id(input))?
            } else {
                (input, parser.sema.builtin(Builtin::Void)?)
            };
            let signature = Signature {
                result,
                params: types.into(),
                variadic,
                this,
                reference,
                noexcept,
                convention: None,
                no_return: false,
                marks: marks.into(),
            };
            Ok((input, Step::Function(signature, trails)))
        })
    }

    /// Reads with a `this` of these qualifiers, if `scope` is a class.
    pub(super) fn with_this<'t, T>(
        &mut self,
        scope: Option<ScopeId>,
        qualifiers: Qualifiers,
        read: impl FnOnce(&mut Self) -> Parsed<'t, T>,
    ) -> Parsed<'t, T> {
        let Some(class) = scope.filter(|&it| self.scopes[it].kind == ScopeKind::Class) else {
            return read(self);
        };
        let this = self.sema.this_in(class, qualifiers)?;
        let outer = self.sema.frame.this.replace(this);
        let result = read(self);
        self.sema.frame.this = outer;
        result
    }

    /// The type of a parameter, with a new template parameter for its `auto`.
    #[inline(never)]
    fn abbreviated(
        &mut self,
        parameter: &Declarator,
        constraint: Option<Clause>,
        own: &mut Own,
    ) -> Outcome<Term> {
        let (index, pack) =
            ((self.context.template_parameters + own.invented.len()) as u32, parameter.is_pack);
        own.invented
            .push(Parameter { constraint, ..Parameter::new(None, ParameterKind::Type, pack) });
        let invented =
            self.sema.term(Form::Parameter { index, pack, sort: Sort::Type, shape: None })?;
        self.sema.with_placeholder(parameter.ty, invented)
    }

    /// exceptions = "noexcept" [ "(" expression ")" ] | "throw" "(" ")"
    ///
    /// A function's own condition is in no symbol, so it is not read.
    fn exceptions<'t>(&mut self, input: Tokens<'t>, is_own: bool) -> Parsed<'t, Option<Term>> {
        let (rest, inside) = (input.next(), input.skip(2));
        let is_literal = matches!(inside.peek(), "true" | "false") && inside.next().is(")");
        let (rest, condition) = match (input.peek(), rest.is("(")) {
            ("noexcept", false) => (rest, self.sema.integer(Builtin::Bool, 1)?),
            ("noexcept", true) if is_own && !is_literal => {
                (self.skip_balanced(rest)?, self.sema.term(Form::Opaque("noexcept".into()))?)
            }
            ("noexcept", true) => {
                let (rest, condition) = self.enclosed_expression(inside)?;
                (expect(rest, ")")?, condition)
            }
            ("throw", true) => (
                self.skip_balanced(rest)?,
                self.sema.integer(Builtin::Bool, inside.is(")").into())?,
            ),
            _ => return Ok((input, None)),
        };
        Ok((rest, Some(condition)))
    }

    /// parameters = [ parameter [ "=" value ] { "," parameter [ "=" value ] } ] [ [ "," ] "..." ] ")"
    pub(super) fn parameters<'t>(
        &mut self,
        mut input: Tokens<'t>,
        is_own: bool,
    ) -> Parsed<'t, Parameters> {
        let (mut list, mut block, mut more) = (Parameters::default(), None, !input.is(")"));
        while more && !input.is("...") {
            if is_own && list.types.is_empty() {
                (input, list.own.explicit_object) = input.optional("this");
            }
            let (rest, specifiers) = self.specifiers(input, false)?;
            let (rest, mut parameter) = self.declarator(rest, &specifiers, Naming::Optional)?;
            if list.types.is_empty()
                && rest.is(")")
                && *self.form(parameter.ty) == Form::Builtin(Builtin::Void)
            {
                return Ok((rest.next(), list));
            }
            if is_own && self.sema.has_placeholder(parameter.ty)? {
                parameter.ty =
                    self.abbreviated(&parameter, specifiers.constraint, &mut list.own)?;
            }
            parameter.ty = self.with_written_element(&parameter, input.until(rest), input.at)?;
            self.add_parameter(&parameter, &mut list, &mut block).at(input)?;
            if let Some(value) = rest.after("=") {
                list.own.defaults.resize(list.types.len().saturating_sub(1), None);
                list.own.defaults.push(Some(self.defer(value)));
            }
            let rest = rest.after("=").map_or(Ok(rest), |value| self.skip_value(value, false))?;
            (input, more) = rest.optional(",");
        }
        let (input, variadic) = input.optional("...");
        list.variadic |= variadic;
        match input.after(")") {
            Some(rest) => Ok((rest, list)),
            None => expected(input, "`,` or `)`"),
        }
    }

    /// The type of a parameter. In `S a[N]` the bound is dropped as an alias's argument may be, and
    /// leaves a pointer that is mangled as it was written: the names in `tokens` go with it.
    #[inline(never)]
    fn with_written_element(
        &mut self,
        parameter: &Declarator,
        tokens: &[Token],
        position: usize,
    ) -> Outcome<Term> {
        let (element, bound) = match *self.form(parameter.ty) {
            Form::Array(element, Some(bound))
                if self.is_dependent(bound)
                    && !self.is_dependent(element)
                    && self.sema.spelling().remembers_bounds =>
            {
                (element, bound)
            }
            Form::Array(element, _) => {
                self.sema.check_decayed_element(element)?;
                return Ok(parameter.ty);
            }
            _ => return Ok(parameter.ty),
        };
        let (before, bounds) =
            tokens.split_at(tokens.iter().position(|token| token.is("[")).unwrap_or(0));
        let after = bounds.iter().skip_while(|token| !token.is("]"));
        let mut spelling = String::new();
        for token in before.iter().chain(after) {
            let is_keyword = self.reserved(&token.text).is_some() || token.is("char8_t");
            let is_name = token.kind == Kind::Word && !is_keyword;
            if is_name && parameter.identifier() != Some(&token.text)
                || matches!(&*token.text, "::" | "struct" | "class" | "union" | "enum" | "typename")
            {
                spelling += &token.text;
            } else if matches!(&*token.text, "<" | "decltype") {
                // No two of these are the same.
                spelling += &format!("<{position}>");
            }
        }
        if !spelling.is_empty() {
            // `const S` is another spelling than `S`, even where `S` is const already.
            spelling.extend(
                ["const", "volatile"]
                    .into_iter()
                    .filter(|word| before.iter().any(|token| token.is(word))),
            );
        }
        let guards = [bound, self.sema.term(Form::Opaque(spelling.into()))?];
        let (element, qualifiers) = self.split(element);
        let element = self.sema.term(Form::Guarded(element, guards.into()))?;
        let element = self.sema.qualified(element, qualifiers)?;
        self.sema.term(Form::Array(element, Some(bound)))
    }

    #[inline(never)]
    fn add_parameter(
        &mut self,
        parameter: &Declarator,
        list: &mut Parameters,
        block: &mut Option<ScopeId>,
    ) -> Outcome<()> {
        if self.sema.has_placeholder(parameter.ty)? {
            refuse!(NotModelled, "only a parameter of the function that is declared can be `auto`");
        }
        let ty = match self.form(parameter.ty) {
            Form::Array(..) => self.sema.in_default_space(parameter.ty, AddressSpace::Private)?,
            _ => parameter.ty,
        };
        let (index, is_pack) =
            (list.types.len() as u32, parameter.is_pack && self.terms[ty].unexpanded);
        list.variadic |= parameter.is_pack && !is_pack;
        if is_pack {
            self.sema.expand(ty, &mut list.types)?;
        } else {
            list.types.push(ty);
        }
        if let Some(mark) = &parameter.attributes.mark {
            if is_pack || list.types.iter().any(|&it| self.is_expansion(it)) {
                refuse!(NotModelled, "this attribute is not supported on or after a pack");
            }
            list.marks.push((index as usize, mark.clone()));
        }
        let added = &list.types[index as usize..];
        let is_open = added.iter().any(|&it| self.is_expansion(it));
        let width = (!is_open).then_some(added.len());
        list.own.names.push(ParameterName {
            name: parameter.identifier().cloned(),
            is_pack,
            width,
        });
        let Some(name) = parameter.identifier() else { return Ok(()) };
        let level = self.context.prototypes - 1;
        let mut arguments = Vec::new();
        for (index, &ty) in (index..).zip(if is_open { core::slice::from_ref(&ty) } else { added })
        {
            let ty = if let Form::Qualified(..) = self.form(ty) {
                ty
            } else {
                self.sema.adjusted(ty)?
            };
            arguments.push(self.sema.term(Form::Argument { level, index, ty })?);
        }
        let meaning = Meaning::Term(match arguments[..] {
            [only] if is_open || !is_pack => only,
            _ => self.sema.term(Form::BoundPack(arguments.into(), Sort::Value))?,
        });
        if block.is_none() {
            self.context.scope = self.sema.new_block(self.context.scope)?;
            *block = Some(self.context.scope);
        }
        self.sema.declare(self.context.scope, name, meaning);
        Ok(())
    }
}

//! Names and casts in expressions.

use super::Mode;
use super::keywords::Keyword;
use super::names::{Path, Qualifier};
use super::{Locate, Parsed, Parser, expect, expected};
use crate::error::{Outcome, refuse};
use crate::lex::{Kind, Tokens};
use crate::model::*;

impl Parser<'_> {
    /// primary = literal | path | type ( "(" arguments ")" | "{" arguments "}" ) | cast | trait
    pub(super) fn primary<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let rest = input.next();
        let term = match input.peek() {
            "true" | "false" => self.sema.integer(Builtin::Bool, input.is("true").into()),
            "__null" => self.sema.integer(self.difference_type(), 0),
            "this" => match self.sema.frame.this {
                Some(this) => {
                    self.sema.dependent_lookups = self
                        .sema
                        .dependent_lookups
                        .wrapping_add(self.sema.frame.is_instance.into());
                    Ok(this)
                }
                None => refuse!(NotModelled at input, "`this` is not supported here"),
            },
            "requires" => return self.requires_expression(rest),
            "operator" => return self.named(input, input, &Path::default()),
            "__builtin_offsetof" => return self.offset_expression(rest),
            "nullptr" => {
                self.sema.builtin(Builtin::Nullptr).and_then(|ty| self.sema.term(Form::Null(ty)))
            }
            word @ ("static_cast" | "const_cast" | "reinterpret_cast" | "dynamic_cast") => {
                let kind = match word {
                    "static_cast" => Cast::Static,
                    "const_cast" => Cast::Const,
                    "reinterpret_cast" => Cast::Reinterpret,
                    _ => Cast::Dynamic,
                };
                let (rest, ty) = self.type_id(expect(rest, "<")?)?;
                let (rest, operand) = self.enclosed_expression(expect(expect(rest, ">")?, "(")?)?;
                return Ok((
                    expect(rest, ")")?,
                    self.sema.term(Form::Cast(kind, ty, [operand].into()))?,
                ));
            }
            "decltype" => {
                let (rest, ty) = self.decltype_specifier(input)?;
                if !rest.is("::") {
                    return self.construction(rest, ty);
                }
                let (rest, path) = self.path_after(rest, ty)?;
                return self.named(input, rest, &path);
            }
            _ if [Kind::Number, Kind::Character, Kind::String]
                .into_iter()
                .any(|kind| input.is_kind(kind)) =>
            {
                return self.literal(input);
            }
            _ if self.starts_trait(input) => {
                let takes_values =
                    input.peek().starts_with("__builtin") || input.is("__integer_pack");
                let (rest, args) = self.list(
                    rest.next(),
                    ")",
                    if takes_values {
                        |parser: &mut Self, input| {
                            parser.type_or_expression(input, Self::enclosed_value)
                        }
                    } else {
                        Self::type_id
                    },
                )?;
                return Ok((rest, self.sema.type_trait(input.token().text.clone(), args)?));
            }
            _ if self.starts_path(input) && !self.starts_transform(input) => {
                let (rest, path) = self.path(input)?;
                return self.named(input, rest, &path);
            }
            text => match self
                .keyword(input)
                .or(self.starts_transform(input).then_some(Keyword::TypePrefix))
            {
                Some(Keyword::Builtin(_) | Keyword::Modifier | Keyword::TypePrefix) => {
                    let (rest, specifiers) =
                        self.deeper(|parser| parser.specifiers(input, false))?;
                    return specifiers.ty.map_or_else(
                        || expected(input, "a type"),
                        |ty| self.construction(rest, ty),
                    );
                }
                Some(Keyword::Other) if rest.is("(") || rest.is("<") => {
                    refuse!(NotModelled at input, "`{text}` is not supported in an expression")
                }
                _ if input.is("{") => return self.braces(input),
                _ if input.is("[") => return self.lambda(input),
                _ => return expected(input, "an expression"),
            },
        };
        Ok((rest, term.at(input)?))
    }

    /// Whether one of a compiler's built-in tests of types comes next.
    pub(super) fn starts_trait(&self, input: Tokens<'_>) -> bool {
        let is_declared = |name| {
            self.outwards(self.context.scope).any(|scope| {
                self.entry(scope, name)
                    .is_some_and(|entry| matches!(entry.ordinary, Some(Meaning::Functions(_))))
            })
        };
        let word = input.peek();
        (["__is_", "__has_", "__builtin_", "__reference_"].iter().any(|it| word.starts_with(it))
            || word == "__integer_pack")
            && word != "__builtin_va_list"
            && input.next().is("(")
            && !is_declared(word)
    }

    /// Whether one of a compiler's built-ins that give a type comes next.
    pub(super) fn starts_transform(&self, input: Tokens<'_>) -> bool {
        input.next().is("(") && gives_type(input.peek())
    }

    /// offset = "(" type "," identifier { "." identifier | "[" expression "]" } ")"
    fn offset_expression<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let (mut rest, mut ty) = self.type_id(expect(input, "(")?)?;
        let (size_type, mut sum) = (self.size_type(), None);
        while sum.is_none() || !rest.is(")") {
            let offset = match (rest.peek(), self.form(ty).clone()) {
                ("[", Form::Array(element, _)) => {
                    let (end, index) = self.enclosed_expression(rest.next())?;
                    (rest, ty) = (expect(end, "]")?, element);
                    (self.sema.evaluate(index)?.value)
                        .saturating_mul(self.sema.size_of(element)?.into())
                }
                _ => {
                    let (end, name) =
                        self.identifier(expect(rest, if sum.is_none() { "," } else { "." })?)?;
                    let member = self.sema.member_term(ty, name, None, Sort::Value)?;
                    let id = match *self.form(member) {
                        Form::Variable(id)
                            if Some(self.named_owner(self.variables[id].scope))
                                == self.class_of(ty) =>
                        {
                            id
                        }
                        _ => refuse!(NotModelled at input, "this offset is not evaluated"),
                    };
                    (rest, ty) = (end, self.sema.variable_type(id)?);
                    self.sema.offset_of(id)?.into()
                }
            };
            sum = Some(offset.saturating_add(sum.unwrap_or(0)));
        }
        let size_type = self.sema.builtin(size_type)?;
        let offset = self.sema.cast_constant(sum.unwrap_or(0), size_type)?.value;
        let offset = self.sema.term(Form::Integer(size_type, offset))?;
        Ok((
            rest.next(),
            self.sema.term(Form::Trait("__builtin_offsetof".into(), [offset].into()))?,
        ))
    }

    fn named<'t>(&mut self, start: Tokens<'t>, rest: Tokens<'t>, path: &Path) -> Parsed<'t, Term> {
        let Some(name) = path.name.clone() else {
            let (rest, (name, args)) = self.operator_id(rest)?;
            return self.named(start, rest, &Path { name: Some(name), args, ..path.clone() });
        };
        let term = match self.resolve_path(path, Sort::Value).at(start) {
            Err(_) if self.is_called_by_arguments(start, rest, path)? => {
                self.sema.term(Form::Functions([].into(), path.args.clone()))?
            }
            term => term?,
        };
        let is_plain = path.qualifier.is_none() && path.args.is_none();
        let is_member = match self.form(term) {
            Form::Variable(id) => self.variables[*id].field,
            Form::Functions(functions, _) => {
                matches!(functions[..], [only] if self.has_this(only) && self.functions[only].parameters.is_none())
            }
            _ => false,
        };
        if let (Some(Qualifier::Scope(class)), Form::Functions(functions, _), true) =
            (path.qualifier, self.form(term).clone(), is_member && is_addressed(start))
        {
            self.sema.check_access(class, &name, Some(functions[0]))?;
        }
        match (self.sort(term), self.sema.frame.this) {
            (Sort::Type, _) => self.construction(rest, term),
            (Sort::Template, _)
                if let Some(ty) = self.deduced(term)?
                    && matches!(rest.peek(), "(" | "{") =>
            {
                self.construction(rest, ty)
            }
            (Sort::Template, _) => {
                refuse!(NotModelled at start, "the template `{name}` needs its arguments here")
            }
            // A symbol spells the object of a member that a signature names.
            (_, Some(this))
                if is_member && is_plain && matches!(self.form(this), Form::This(_)) =>
            {
                let object = self.sema.term(Form::Unary("*", this))?;
                Ok((rest, self.sema.term(Form::Access { object, arrow: false, name, args: None })?))
            }
            (_, Some(this))
                if is_member
                    && matches!(self.form(this), Form::This(_))
                    && !is_addressed(start) =>
            {
                refuse!(NotModelled at start, "a qualified member of `*this` is not supported")
            }
            _ if is_member && !is_plain && self.sema.has_object() && is_addressed(start) => {
                refuse!(NotModelled at start, "a pointer to a member is not evaluated here")
            }
            _ if is_plain && !matches!(self.form(term), Form::Functions(..)) => Ok((rest, term)),
            // A parameter that refers to a function is that function, and no name to look up.
            _ if is_plain && self.is_bound(&name) => {
                Ok((rest, self.sema.term(Form::Unary("()", term))?))
            }
            _ => {
                let last = self.sema.term(Form::Level(name, path.args.clone(), None))?;
                let awaited = if self.sema.is_postponed(term) && !self.context.replaying {
                    self.any_parameter()?
                } else {
                    None
                };
                let levels = awaited.into_iter().chain(path.levels.iter().copied());
                let levels = levels.chain([last]).collect();
                Ok((rest, self.sema.spelled(term, path.global, levels)?))
            }
        }
    }

    fn is_bound(&self, name: &str) -> bool {
        let home = self.outwards(self.context.scope).find(|&it| self.entry(it, name).is_some());
        home.is_some_and(|it| self.scopes[it].binds.is_some())
    }

    /// The type that the bare name of a class template stands for, where an initializer follows.
    pub(super) fn deduced(&mut self, template: Term) -> Outcome<Option<Term>> {
        match *self.form(template) {
            Form::Template(id)
                if matches!(
                    self.templates[id].kind,
                    TemplateKind::Class(_) | TemplateKind::Alias(_)
                ) =>
            {
                self.sema.term(Form::Deduced(id)).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Whether an undeclared name is that of a function that its arguments may bring.
    fn is_called_by_arguments(
        &mut self,
        start: Tokens<'_>,
        rest: Tokens<'_>,
        path: &Path,
    ) -> Outcome<bool> {
        let is_source = self.context.mode != Mode::Query && !self.context.demangled;
        Ok(rest.is("(")
            && path.qualifier.is_none()
            && is_source
            && !self.sema.directives.includes
            && !start.token().looks_like_macro()
            && self.find(path, Wanted::Any)?.is_none())
    }

    /// A term that depends on a template parameter in scope, and so makes a name wait for it.
    fn any_parameter(&mut self) -> Outcome<Option<Term>> {
        let blocks = self.outwards(self.context.scope);
        let blocks = blocks.filter(|&scope| self.scopes[scope].kind == ScopeKind::Block);
        let mut entries =
            blocks.flat_map(|scope| self.scopes[scope].names.iter().map(move |name| (scope, name)));
        let found = entries.find_map(|(scope, name)| match self.entry(scope, name)?.ordinary {
            Some(Meaning::Term(term)) if matches!(self.form(term), Form::Parameter { .. }) => {
                Some(term)
            }
            _ => None,
        });
        drop(entries);
        match found {
            Some(pack) if self.terms[pack].unexpanded => {
                self.sema.term(Form::PackSize(pack)).map(Some)
            }
            found => Ok(found),
        }
    }

    fn construction<'t>(&mut self, input: Tokens<'t>, ty: Term) -> Parsed<'t, Term> {
        let (kind, close) = match input.peek() {
            "(" => (Cast::Functional, ")"),
            "{" => (Cast::Braces, "}"),
            _ => return expected(input, "`(` or `{` after a type in an expression"),
        };
        let (rest, operands) =
            self.deeper(|parser| parser.list(input.next(), close, Self::initializer_clause))?;
        Ok((rest, self.sema.term(Form::Cast(kind, ty, operands))?))
    }
}

/// Whether a unary `&` stands before `name`.
fn is_addressed(name: Tokens<'_>) -> bool {
    let before = Tokens { at: name.at.saturating_sub(1), ..name };
    name.follows("&") && ["(", ",", "<", "{", "=", "return"].iter().any(|open| before.follows(open))
}

//! Qualified names and template arguments.

use crate::sema::Viewpoint;
use alloc::vec::Vec;

use super::context::Mode;
use super::keywords::Keyword;
use super::{Context, Locate, Parsed, Parser, expect, expected};
use crate::error::{Outcome, refuse};
use crate::lex::{Kind, Name, Tokens};
use crate::model::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Qualifier {
    Scope(ScopeId),
    Dependent(Term),
}

/// A name as it was written, with all but its last component looked up.
#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    pub qualifier: Option<Qualifier>,
    /// None if `*`, `~` or `operator` follows the qualifier.
    pub name: Option<Name>,
    pub args: Option<List>,
    /// Whether `template` stood before the name.
    pub is_template: bool,
    /// From `[abi:tag]`, as demangled text has it.
    pub abi_tags: Vec<Name>,
    pub global: bool,
    pub levels: Vec<Term>,
}

/// The last path read. Whoever looks ahead at a name reads it again at once, and without this
/// nested template arguments would take exponential time.
#[derive(Clone, Debug)]
pub(crate) struct Remembered {
    start: Deferred,
    end: usize,
    path: Path,
    /// How many of its lookups depend on a template argument.
    lookups: u32,
    /// How many lists of function parameters were open.
    prototypes: u32,
}

impl Parser<'_> {
    pub(super) fn starts_path(&self, input: Tokens<'_>) -> bool {
        input.after("::").is_some_and(|rest| !rest.is("new") && !rest.is("delete"))
            || self.is_identifier(input)
            || self.anonymous_namespace(input).is_some()
    }

    /// path = [ "::" | decltype "::" ] { component "::" } [ component ]
    pub(super) fn path<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Path> {
        self.forget_other_levels(input)?;
        if let Some(Remembered { start, end, path, lookups, .. }) = &self.remembered
            && (start.at, start.scope) == (input.at, self.context.scope)
            && alloc::sync::Arc::ptr_eq(&start.tokens, input.all)
        {
            self.sema.dependent_lookups = self.sema.dependent_lookups.wrapping_add(*lookups);
            return Ok((Tokens { at: *end, ..input }, path.clone()));
        }
        if input.is("decltype") {
            return self
                .decltype_specifier(input)
                .and_then(|(rest, first)| self.path_after(rest, first));
        }
        let before = self.sema.dependent_lookups;
        let (rest, global) = input.optional("::");
        let qualifier = global.then_some(Qualifier::Scope(self.global));
        let (rest, path) = self.path_from(rest, Path { qualifier, global, ..Path::default() })?;
        let lookups = self.sema.dependent_lookups.wrapping_sub(before);
        self.remembered = Some(Remembered {
            start: self.defer(input),
            end: rest.at,
            path: path.clone(),
            lookups,
            prototypes: self.context.prototypes,
        });
        Ok((rest, path))
    }

    /// A path that was read ahead from outside a list of parameters has numbered those that it declares from there.
    fn forget_other_levels(&mut self, input: Tokens<'_>) -> Outcome<()> {
        if let Some(Remembered { start, path, prototypes, .. }) = &self.remembered
            && start.at == input.at
            && *prototypes != self.context.prototypes
        {
            for term in path
                .args
                .iter()
                .flat_map(|it| it.iter())
                .chain(&path.levels)
                .copied()
                .collect::<Vec<_>>()
            {
                if self.is_dependent(term)
                    && self.sema.mentions(term, |it| matches!(it, Form::Argument { .. }))?
                {
                    self.remembered = None;
                }
            }
        }
        Ok(())
    }

    /// The rest of a path that starts with the type `first` and `::`.
    pub(super) fn path_after<'t>(&mut self, input: Tokens<'t>, first: Term) -> Parsed<'t, Path> {
        let qualifier = Some(self.type_qualifier(first, "decltype").at(input)?);
        self.path_from(
            expect(input, "::")?,
            Path { qualifier, levels: Vec::from([first]), ..Path::default() },
        )
    }

    fn path_from<'t>(&mut self, mut input: Tokens<'t>, mut path: Path) -> Parsed<'t, Path> {
        loop {
            self.sema.spend(1)?;
            if let Some(rest) = self.anonymous_namespace(input) {
                path.qualifier = Some(self.assume_anonymous_namespace(path.qualifier).at(input)?);
                input = rest;
                continue;
            }
            (input, path.is_template) = input.optional("template");
            if !self.is_identifier(input) {
                return match path.qualifier {
                    Some(_) if matches!(input.peek(), "*" | "~" | "operator") => Ok((input, path)),
                    _ => expected(input, "a name"),
                };
            }
            let (rest, ()) = self.component(input, &mut path)?;
            let Some(rest) = rest.after("::") else { return Ok((rest, path)) };
            self.enter(&mut path).at(input)?;
            input = rest;
        }
    }

    /// component = identifier { "[" "abi" ":" word "]" } [ template-arguments ]
    fn component<'t>(&mut self, input: Tokens<'t>, path: &mut Path) -> Parsed<'t, ()> {
        path.name = Some(input.token().text.clone());
        let mut rest = Self::spelled_tags(input.next(), &mut path.abi_tags)?;
        if rest.is("<") && self.takes_arguments(input, rest, path).at(input)? {
            let args;
            (rest, args) = self.template_arguments(rest)?;
            path.args = Some(args);
            self.check_string_abi(path).at(input)?;
        }
        Ok((rest, ()))
    }

    pub(super) fn spelled_tags<'t>(
        mut input: Tokens<'t>,
        tags: &mut Vec<Name>,
    ) -> Outcome<Tokens<'t>> {
        while input.is("[")
            && input.next().is("abi")
            && input.skip(2).is(":")
            && input.skip(3).is_kind(Kind::Word)
        {
            tags.push(input.skip(3).token().text.clone());
            input = expect(input.skip(4), "]")?;
        }
        Ok(input)
    }

    fn takes_arguments(
        &mut self,
        name: Tokens<'_>,
        angle: Tokens<'_>,
        path: &Path,
    ) -> Outcome<bool> {
        if let Some(Qualifier::Dependent(_)) = path.qualifier {
            return Ok(path.is_template);
        }
        match self.find(path, Wanted::Any)? {
            Some(Meaning::Term(term)) => Ok(self.sema.as_template(term)?.is_some()),
            Some(Meaning::Functions(_)) => Ok(true),
            Some(Meaning::Unread(fault)) => Err(fault.inherited()),
            Some(_) => Ok(false),
            // In an expression, its arguments may bring a template of this name.
            None if path.qualifier.is_none()
                && matches!(name.previous().map(|it| &*it.text), Some("(" | "return"))
                && self.context.mode != Mode::Query
                && !self.context.demangled
                && self.skip_angles(angle)?.is_some_and(|rest| {
                    rest.is("(") && !matches!(rest.next().peek(), "*" | "&" | ")")
                }) =>
            {
                Ok(true)
            }
            None => self.assume_template(name, angle, path).map(|()| true),
        }
    }

    /// What the last component of `path` means, if it is declared.
    pub(super) fn find(&mut self, path: &Path, wanted: Wanted) -> Outcome<Option<Meaning>> {
        match (&path.name, path.qualifier) {
            (Some(name), None) => self.lookup(name, wanted),
            (Some(name), Some(Qualifier::Scope(scope))) => {
                let from = Viewpoint { scope, horizon: self.context.horizon };
                self.sema
                    .member_from(from, name, wanted)
                    .map(|found| self.without_later_members(found))
            }
            _ => Ok(None),
        }
    }

    /// Makes the last component of `path` part of its qualifier.
    fn enter(&mut self, path: &mut Path) -> Outcome<()> {
        let name = path.name.clone().unwrap_or_default();
        let mut level = self.sema.term(Form::Level(name.clone(), path.args.clone(), None))?;
        let qualifier = match (path.qualifier, self.find(path, Wanted::Scope)?) {
            (Some(Qualifier::Dependent(of)), _) => Qualifier::Dependent(self.sema.member_term(
                of,
                name,
                path.args.clone(),
                Sort::Type,
            )?),
            (_, None) => Qualifier::Scope(self.assume_scope(path)?),
            (_, Some(Meaning::Namespace(scope))) => Qualifier::Scope(scope),
            (_, Some(meaning)) => {
                let is_parameter = path.qualifier.is_none() && self.is_template_parameter(&name);
                let ty = self.in_context(|sema| sema.denote(&name, meaning, path.args.clone()))?;
                if is_parameter {
                    level = ty;
                } else if let (None, Some(class)) = (&path.args, self.tag_of(ty))
                    && self.scope_name(class) == &*name
                {
                    level = self.sema.term(Form::Level(name.clone(), None, Some(class)))?;
                }
                self.type_qualifier(ty, &name)?
            }
        };
        path.levels.push(level);
        (path.qualifier, path.name, path.args) = (Some(qualifier), None, None);
        path.abi_tags.clear();
        Ok(())
    }

    fn is_template_parameter(&self, name: &str) -> bool {
        self.outwards(self.context.scope)
            .find(|&scope| self.entry(scope, name).is_some())
            .is_some_and(|scope| self.scopes[scope].kind == ScopeKind::Block)
    }

    fn type_qualifier(&mut self, ty: Term, name: &str) -> Outcome<Qualifier> {
        match self.tag_of(ty) {
            Some(scope) => Ok(Qualifier::Scope(scope)),
            None if self.is_dependent(ty) => Ok(Qualifier::Dependent(self.unqualified(ty))),
            None => refuse!(Invalid, "`{name}` is not a class or a namespace"),
        }
    }

    /// The class that a qualifier names.
    pub(super) fn qualifier_type(&mut self, qualifier: Qualifier) -> Outcome<Term> {
        match qualifier {
            Qualifier::Dependent(ty) => Ok(ty),
            Qualifier::Scope(scope) => self.as_class(scope),
        }
    }

    /// The term that `path` stands for. A dependent name is taken to be of `sort`.
    pub(super) fn resolve_path(&mut self, path: &Path, sort: Sort) -> Outcome<Term> {
        let Some(name) = path.name.clone() else { refuse!(Syntax, "expected a name after `::`") };
        if let Some(Qualifier::Dependent(of)) = path.qualifier {
            return self.sema.member_term(of, name, path.args.clone(), sort);
        }
        let term = match self.find(path, Wanted::Any)? {
            Some(Meaning::Namespace(scope)) if self.scopes[scope].kind != ScopeKind::Namespace => {
                self.as_class(scope)?
            }
            Some(meaning) => {
                if let (Some(Qualifier::Scope(scope)), false) =
                    (path.qualifier, matches!(meaning, Meaning::Functions(_)))
                {
                    self.sema.check_access(scope, &name, None)?;
                }
                self.in_context(|sema| sema.denote(&name, meaning, path.args.clone()))?
            }
            None if sort == Sort::Type => self.assume_class(path, None)?,
            None => return Err(self.undeclared(path)),
        };
        Ok(term)
    }

    /// What kind of thing a path names. One that is not declared is most likely a type.
    pub(super) fn path_sort(&mut self, path: &Path) -> Outcome<Sort> {
        if let Some(Qualifier::Dependent(_)) = path.qualifier {
            return Ok(if path.is_template && path.args.is_none() {
                Sort::Template
            } else {
                Sort::Value
            });
        }
        Ok(match self.find(path, Wanted::Any)? {
            _ if path.name.is_none() => Sort::Value,
            Some(Meaning::Unread(fault)) => return Err(fault.inherited()),
            Some(Meaning::Functions(_) | Meaning::Variable(_)) => Sort::Value,
            Some(Meaning::Term(term)) => match *self.form(term) {
                Form::Template(id)
                    if matches!(
                        self.templates[id].kind,
                        TemplateKind::Variable(_) | TemplateKind::Concept(_)
                    ) =>
                {
                    Sort::Value
                }
                _ if path.args.is_some() => Sort::Type,
                _ => self.sort(term),
            },
            Some(Meaning::Namespace(_)) | None => Sort::Type,
        })
    }

    /// Whether a type comes next, and not an expression.
    pub(super) fn starts_type(&mut self, input: Tokens<'_>) -> Outcome<bool> {
        match self.keyword(input) {
            Some(keyword) => Ok(keyword != Keyword::Other && !input.is("__extension__")),
            None if self.starts_trait(input) => Ok(false),
            None if self.starts_transform(input) => Ok(true),
            None if self.starts_path(input) => {
                let (rest, path) = self.path(input)?;
                Ok(rest.is("auto") || self.path_sort(&path).at(input)? == Sort::Type)
            }
            None => Ok(self.starts_attribute(input)),
        }
    }

    /// template-arguments = "<" [ argument [ "..." ] { "," argument [ "..." ] } ] ">"
    pub(super) fn template_arguments<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, List> {
        let context = Context { in_arguments: true, ..self.context };
        self.deeper(|parser| {
            parser.within(context, |parser| parser.list(input.next(), ">", Self::template_argument))
        })
    }

    /// Items that may be pack expansions, with commas between them, and then `close`.
    pub(super) fn list<'t>(
        &mut self,
        mut input: Tokens<'t>,
        close: &str,
        mut item: impl FnMut(&mut Self, Tokens<'t>) -> Parsed<'t, Term>,
    ) -> Parsed<'t, List> {
        let (mut items, mut more) = (Vec::new(), !input.is(close));
        while more {
            let (rest, term) = item(self, input)?;
            let (rest, expands) = rest.optional("...");
            if expands {
                self.sema.expand(term, &mut items).at(input)?;
            } else {
                items.push(term);
            }
            (input, more) = rest.optional(",");
            more &= !(close == "}" && input.is(close));
        }
        Ok((expect(input, close)?, items.into()))
    }

    /// argument = type | expression | path of a template
    pub(super) fn template_argument<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        if self.starts_path(input) && !self.starts_trait(input) && !self.starts_transform(input) {
            let (rest, path) = self.path(input)?;
            if self.path_sort(&path).at(input)? == Sort::Template
                && !matches!(rest.peek(), "(" | "{")
            {
                return Ok((rest, self.resolve_path(&path, Sort::Template).at(input)?));
            }
        }
        self.type_or_expression(input, Self::expression)
    }

    /// A type, if the tokens up to a `,` or a closing bracket are one.
    pub(super) fn type_or_expression<'t>(
        &mut self,
        input: Tokens<'t>,
        expression: fn(&mut Self, Tokens<'t>) -> Parsed<'t, Term>,
    ) -> Parsed<'t, Term> {
        if !self.nested(|parser| parser.starts_type(input))? {
            return expression(self, input);
        }
        match self.nested(|parser| parser.type_id(input)) {
            Ok((rest, ty))
                if matches!(rest.peek(), "," | ")" | "...")
                    || rest.is(">") && self.context.in_arguments =>
            {
                Ok((rest, ty))
            }
            Ok((rest, _)) if !matches!(rest.peek(), "(" | "{" | "::") => expression(self, input)
                .or_else(|error| match error {
                    nom::Err::Error(_) => expected(rest, "the end of the type"),
                    limit => Err(limit),
                }),
            Ok(_) => expression(self, input),
            Err(nom::Err::Error(fault)) if fault.is_syntax() => {
                expression(self, input).map_err(|error| match error {
                    nom::Err::Error(_) => fault.into(),
                    limit => limit,
                })
            }
            Err(error) => Err(error),
        }
    }
}

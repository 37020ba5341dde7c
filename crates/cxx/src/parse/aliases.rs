//! Other names for what is declared elsewhere: typedefs, namespace aliases and `using`.

use alloc::vec::Vec;

use super::attributes::Attributes;
use super::declarations::Head;
use super::keywords::Keyword;
use super::names::{Path, Qualifier};
use super::{Locate, Parsed, Parser, expect};
use crate::error::{Outcome, refuse};
use crate::lex::{Name, Token, Tokens};
use crate::model::*;
use crate::sema::Outermost;

impl Parser<'_> {
    #[inline(never)]
    pub(super) fn declare_alias(&mut self, name: &Name, ty: Term, is_aligned: bool, defines: bool) {
        // The first typedef that an unnamed class is defined with is its name in symbols.
        if let Form::Tag(class) = *self.form(ty)
            && defines
            && self.scopes[class].parent == Some(self.owner())
            && self.scopes[class].name.is_none()
        {
            let class = &mut self.sema.model.scopes[class];
            (class.name, class.is_named_by_typedef) = (Some(name.clone()), true);
        }
        if is_aligned {
            self.sema.aligned_names.insert(name.clone(), ());
        }
        self.sema.note_typedef(name);
        self.sema.declare(self.context.scope, name, Meaning::Term(ty));
    }

    /// Notes how `tokens` name `ty`, the operand of a `sizeof`.
    #[inline(never)]
    pub(super) fn note_measured(&mut self, tokens: &[Token], ty: Term) {
        let mut depth = 0;
        let last = tokens.iter().rev().find(|token| {
            let is_outside = depth == 0 && *token.text != *">";
            depth += i32::from(*token.text == *">") - i32::from(*token.text == *"<");
            is_outside
        });
        let outermost = match last.map(|token| (&*token.text, token)) {
            Some(("*" | "]", _)) => Outermost::Type,
            Some(("&" | "&&" | ")", _)) | None => Outermost::Unknown,
            Some((word, token)) => match self.reserved(word) {
                Some(Keyword::Qualifier(_)) => Outermost::Alias,
                Some(_) => Outermost::Type,
                None if word == "char8_t" => Outermost::Type,
                None => self.sema.outermost_of_name(&token.text, ty),
            },
        };
        self.sema.note_measured(ty, outermost);
    }

    pub(super) fn names_aligned_type(&self, tokens: &[Token]) -> bool {
        let names = &self.sema.aligned_names;
        !names.is_empty() && tokens.iter().any(|token| names.get(&token.text).is_some())
    }

    /// namespace-alias = "namespace" identifier "=" path ";"
    #[inline(never)]
    pub(super) fn namespace_alias<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, ()> {
        let (_, name) = self.identifier(input)?;
        let (rest, namespace) = self.namespace_name(expect(input.next(), "=")?)?;
        self.sema.declare(self.context.scope, &name, Meaning::Namespace(namespace));
        self.end(rest)
    }

    fn namespace_name<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, ScopeId> {
        let (rest, path) = self.path(input)?;
        match self.find(&path, Wanted::Scope).at(input)? {
            Some(Meaning::Namespace(namespace)) => Ok((rest, namespace)),
            Some(Meaning::Unread(fault)) => Err(fault.inherited().at(input.place()).into()),
            Some(_) => refuse!(Invalid at input, "this is not a namespace"),
            None => Err(self.undeclared(&path).at(input.place()).into()),
        }
    }

    /// using = "using" ( "namespace" path | "enum" path | identifier "=" type | paths ) ";"
    #[inline(never)]
    pub(super) fn using<'t>(&mut self, input: Tokens<'t>, head: &Head) -> Parsed<'t, ()> {
        self.note_type_declaration(input);
        let scope = self.context.scope;
        if let Some(rest) = input.after("namespace") {
            let (rest, namespace) = self.namespace_name(rest)?;
            if !self.scopes[scope].used_by(u32::MAX).any(|it| it == namespace) {
                self.sema.clock += 1;
                let since = self.sema.now().saturating_sub(1);
                self.sema.model.scopes[scope].using_directives.push((namespace, since));
            }
            return self.end(rest);
        }
        if let Some(rest) = input.after("enum") {
            let (rest, ty) = self.type_id(rest)?;
            if let Some(tag) = self.tag_of(ty) {
                self.sema.import(scope, tag);
            }
            return self.end(rest);
        }
        if self.is_identifier(input)
            && (input.next().is("=") || self.starts_attribute(input.next()))
        {
            return self.alias_declaration(input, head);
        }
        let mut input = input;
        loop {
            let (rest, ()) = self.using_declarator(input.optional("typename").0)?;
            match rest.after(",") {
                Some(rest) => input = rest,
                None => return self.end(rest),
            }
        }
    }

    fn alias_declaration<'t>(&mut self, input: Tokens<'t>, head: &Head) -> Parsed<'t, ()> {
        let (name, mut attributes) = (&input.token().text, Attributes::default());
        let rest = self.attributes(input.next(), &mut attributes)?;
        let (rest, ty) = self.type_id(expect(rest, "=")?)?;
        let (ty, (rest, ())) = (self.attributed(ty, &mut attributes).at(input)?, self.end(rest)?);
        match head.parameters() {
            Some(parameters) => drop(
                self.sema
                    .add_template(self.owner(), name, parameters, TemplateKind::Alias(ty))
                    .at(input)?,
            ),
            None => {
                let is_aligned =
                    attributes.is_aligned() || self.names_aligned_type(input.until(rest));
                let defines = input.until(rest).iter().any(|token| token.is("{"));
                self.declare_alias(name, ty, is_aligned, defines);
            }
        }
        Ok((rest, ()))
    }

    fn using_declarator<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, ()> {
        let (mut rest, mut path) = self.path(input)?;
        let mut operator = None;
        if path.name.is_none() {
            let name;
            (rest, name) = self.operator_name(expect(rest, "operator")?)?;
            (path.name, operator) = (Some(name.key()), Some(name));
        }
        let (name, scope) = (path.name.clone().unwrap_or_default(), self.context.scope);
        let repeats = matches!(path.levels.last().map(|&level| self.form(level)), Some(Form::Level(last, ..)) if *last == name);
        let end = self.skip_attributes(rest)?;
        let is_optional =
            rest.until(end).iter().any(|token| token.text.contains("using_if_exists"));
        let (rest, expands) = end.optional("...");
        let mut sources = Vec::new();
        match path.qualifier {
            Some(Qualifier::Dependent(pattern)) if expands => {
                self.sema.expand(pattern, &mut sources)?
            }
            Some(Qualifier::Dependent(_)) => return Ok((rest, ())),
            _ => {}
        }
        let qualifiers: Vec<_> = sources
            .iter()
            .map(|&ty| self.class_of(ty).map(Qualifier::Scope))
            .chain((!expands).then_some(path.qualifier))
            .collect();
        for qualifier in qualifiers {
            match qualifier {
                Some(Qualifier::Scope(base))
                    if self.scopes[scope].kind == ScopeKind::Class
                        && (repeats
                            || self.scope_name(base) == &*name
                            || input.is(&name) && input.next().is("::")) =>
                {
                    self.sema.model.scopes[scope].constructor_bases.push(base);
                }
                _ if is_optional && self.find(&path, Wanted::Any)?.is_none() => {}
                _ => self
                    .use_name(
                        &name,
                        operator.as_ref(),
                        &Path { qualifier, args: None, ..path.clone() },
                    )
                    .at(input)?,
            }
        }
        Ok((rest, ()))
    }

    /// `operator` tells one conversion function from the others.
    fn use_name(
        &mut self,
        name: &Name,
        operator: Option<&FunctionName>,
        path: &Path,
    ) -> Outcome<()> {
        let (scope, access, since) = (self.context.scope, self.context.access, self.sema.now());
        match self.find(path, Wanted::Any)? {
            Some(Meaning::Functions(used)) => {
                let mut new = used.functions.clone();
                new.retain(|&id| operator.is_none_or(|it| *it == self.functions[id].name));
                new.iter().for_each(|&id| self.sema.model.functions[id].is_imported = true);
                self.sema.overload(scope, name, |overloads| {
                    new.retain(|id| !overloads.functions.contains(id));
                    overloads.used.extend(new.iter().map(|&function| Used {
                        function,
                        since,
                        access,
                    }));
                    overloads.functions.extend(new);
                    overloads.unread = overloads.unread.take().or_else(|| used.unread.clone());
                })
            }
            Some(Meaning::Term(ty))
                if let Form::Tag(tag) = *self.form(ty)
                    && self.scopes[tag].name.as_ref() == Some(name) =>
            {
                self.sema.declare_tag(scope, name, tag)?
            }
            Some(meaning) => {
                if let Meaning::Term(term) = meaning
                    && let Form::Template(id) = *self.form(term)
                {
                    self.sema.model.templates[id].is_imported = true;
                }
                self.sema.declare(scope, name, meaning)
            }
            None if &**name == "(conversion)" => {}
            None => return Err(self.undeclared(path)),
        }
        Ok(())
    }
}

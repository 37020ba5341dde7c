//! Sequences of declarations, namespaces, linkage specifications and `using`.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::attributes::Attributes;
use super::declarators::Naming;
use super::specifiers::Specifiers;
use super::{Context, Locate, Mode, Parsed, Parser, expect, expected, missing};
use crate::error::{Fault, Outcome, fault, refuse};
use crate::lex::{Kind, Name, Origin, Tokens};
use crate::model::*;

/// What `template` makes of the declaration after it.
#[derive(Clone, Debug)]
pub(super) enum Head {
    None,
    Template(Arc<[Parameter]>),
    Specialization,
    Instantiation,
    /// `extern "C"` before one declaration, which is as if that said `extern`.
    Linkage,
}

impl Head {
    pub fn parameters(&self) -> Option<&Arc<[Parameter]>> {
        match self {
            Self::Template(parameters) => Some(parameters),
            _ => None,
        }
    }
}

impl Parser<'_> {
    /// unit = { declaration }
    pub(crate) fn translation_unit(&mut self, input: Tokens<'_>) -> Outcome<()> {
        let rest = self.declarations(input, None)?;
        if !rest.at_end() {
            // Whatever this closes, the declarations before it may have been inside it.
            refuse!(Syntax at rest, "this `}}` closes nothing");
        }
        Ok(())
    }

    /// Reads up to a `}` or the end. A declaration that is refused is reported and passed over;
    /// with a `doubt` about the scope they are in, all are.
    pub(super) fn declarations<'t>(
        &mut self,
        mut input: Tokens<'t>,
        doubt: Option<&Fault>,
    ) -> Outcome<Tokens<'t>> {
        let mut opened: Vec<Fault> = Vec::new();
        while !input.at_end() && input.raw() != "}" {
            if let Some(rest) = self.scope_macro(input, &mut opened)? {
                input = rest;
                continue;
            }
            let quiet = self.context.quiet;
            let is_system = input.token().origin == Origin::SystemHeader;
            self.context.quiet |= is_system;
            let was_system = core::mem::replace(&mut self.sema.in_system_header, is_system);
            let read = self.budgeted(input, opened.first().or(doubt));
            (self.context.quiet, self.sema.in_system_header) = (quiet, was_system);
            input = read?;
        }
        Ok(input)
    }

    fn budgeted<'t>(&mut self, input: Tokens<'t>, doubt: Option<&Fault>) -> Outcome<Tokens<'t>> {
        if let Some(rest) = self.deeper(|parser| parser.block(input, doubt)).at(input)? {
            return Ok(rest);
        }
        // One declaration that takes too much work leaves enough for the others.
        let is_outermost = self.scopes[self.context.scope].kind == ScopeKind::Namespace;
        let reserve = if is_outermost {
            self.sema.steps.saturating_sub(self.settings.limits.steps / 2)
        } else {
            0
        };
        self.sema.steps -= reserve;
        let read = match doubt {
            Some(doubt) => Err(doubt.clone()),
            None if is_outermost => {
                self.deeper(|parser| parser.declaration(input, &Head::None)).map_err(Fault::from)
            }
            None => self.deeper(|parser| parser.member_declaration(input)).map_err(Fault::from),
        };
        self.sema.steps += reserve;
        match read.at(input) {
            Ok((rest, ())) => Ok(rest),
            Err(fault) if fault.is_limit() && !is_outermost => Err(fault),
            Err(fault) => self.recover(input, fault),
        }
    }

    /// A declaration in a class. The names that it adds get the access that is in force.
    fn member_declaration<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, ()> {
        if let Some(after) = self.after_friend(input)? {
            return self.friend_declaration(input, after);
        }
        let (class, access) = (self.context.scope, self.context.access);
        let (before, lookups) = (self.scopes[class].names.len(), self.sema.dependent_lookups);
        let read = self.declaration(input, &Head::None);
        let is_fixed = matches!(input.peek(), "typedef" | "using")
            && lookups == self.sema.dependent_lookups
            && read
                .as_ref()
                .is_ok_and(|(rest, ())| !input.until(*rest).iter().any(|it| it.is("{")));
        for at in before..self.scopes[class].names.len() {
            let name = self.scopes[class].names[at].clone();
            let entry = self.sema.entry_mut(class, &name);
            (entry.access, entry.is_fixed) = (access, is_fixed);
        }
        read
    }

    /// block = namespace "{" declarations "}" | "extern" string "{" declarations "}"
    #[inline(never)]
    fn block<'t>(
        &mut self,
        input: Tokens<'t>,
        doubt: Option<&Fault>,
    ) -> Outcome<Option<Tokens<'t>>> {
        let after_inline = if input.raw() == "inline" { input.next() } else { input };
        let mut context = self.context;
        let (brace, doubtful) = if input.raw() == "extern"
            && input.next().token().kind == Kind::String
            && input.skip(2).raw() == "{"
        {
            context.extern_c = Self::language_linkage(input.next())?;
            (input.skip(2), None)
        } else if after_inline.raw() == "namespace"
            && after_inline.skip(2).raw() != "="
            && !self.is_c()
        {
            let (brace, (scope, doubtful)) =
                self.namespace_head(after_inline.next(), input.raw() == "inline")?;
            context.scope = scope;
            (brace, doubtful)
        } else {
            return Ok(None);
        };
        let own_doubt =
            input.until(brace.next()).iter().find_map(|token| token.doubt.clone()).or(doubtful);
        context.quiet = context.replaying || context.mode == Mode::Prelude;
        let rest = self.within(context, |parser| {
            parser.declarations(brace.next(), doubt.or(own_doubt.as_ref()))
        })?;
        if rest.at_end() {
            refuse!(Syntax at brace, "this `{{` is not closed");
        }
        Ok(Some(rest.next()))
    }

    fn language_linkage(input: Tokens<'_>) -> Outcome<bool> {
        match input.raw() {
            "\"C\"" => Ok(true),
            "\"C++\"" => Ok(false),
            _ => Err(missing(input, "\"C\" or \"C++\"")),
        }
    }

    /// namespace = [ "inline" ] "namespace" attributes [ name { "::" [ "inline" ] name } ] attributes
    ///
    /// It stops at the `{`. Anything else before that is a reason for doubt.
    fn namespace_head<'t>(
        &mut self,
        input: Tokens<'t>,
        mut inline: bool,
    ) -> Parsed<'t, (ScopeId, Option<Fault>)> {
        let mut attributes = Attributes::default();
        let mut input = self.attributes(input, &mut attributes)?;
        let (mut scope, mut doubt) = (self.owner(), None);
        if self.scopes[scope].kind != ScopeKind::Namespace {
            refuse!(Invalid at input, "a class cannot hold a namespace");
        }
        loop {
            let token = input.token();
            let name = (token.kind == Kind::Word && self.reserved(&token.text).is_none())
                .then_some(&token.text);
            if token.looks_like_macro()
                && !token.text.contains(|c: char| c.is_ascii_digit())
                && (token.text.contains("NAMESPACE") || token.text.ends_with("_NS"))
            {
                doubt = Some(fault!(
                    UnknownName,
                    "the namespace `{}` may be a macro, which is not defined here",
                    token.text
                ));
            }
            scope = self.sema.open_namespace(scope, name, inline).at(input)?;
            input = input.skip(name.is_some().into());
            if name.is_none() || input.raw() != "::" {
                break;
            }
            inline = input.next().raw() == "inline";
            input = input.skip(1 + usize::from(inline));
        }
        input = self.attributes(input, &mut attributes)?;
        for tag in attributes.abi_tags {
            let tag = if tag.is_empty() { self.scope_name(scope).into() } else { tag };
            if !self.scopes[scope].abi_tags.contains(&tag) {
                self.sema.model.scopes[scope].abi_tags.push(tag);
            }
        }
        let first_stray = input;
        while input.raw() != "{" {
            if matches!(input.raw(), "" | ";" | "}") {
                return expected(first_stray, "`{`");
            }
            doubt = doubt.or_else(|| Some(missing(input, "`{`")));
            input = input.next();
        }
        Ok((input, (scope, doubt)))
    }

    /// declaration = ";" | access | using | template | static-assert | linkage | simple-declaration
    pub(super) fn declaration<'t>(&mut self, input: Tokens<'t>, head: &Head) -> Parsed<'t, ()> {
        let rest = input.next();
        match input.peek() {
            ";" => Ok((rest, ())),
            "__extension__" => self.deeper(|parser| parser.declaration(rest, head)),
            "static_assert" | "_Static_assert" | "asm" | "__asm__" => {
                let end = self.skip_balanced(rest)?;
                self.note_passed_over(rest.until(end));
                self.end(end)
            }
            _ if self.is_c() => self.simple_declaration(input, head),
            word @ ("public" | "protected" | "private") => {
                if self.scopes[self.owner()].kind != ScopeKind::Class && !self.reads_text() {
                    return expected(input, "a declaration");
                }
                let rest = self.skip_attributes(rest).and_then(|rest| expect(rest, ":"))?;
                self.context.access = Self::access(word);
                Ok((rest, ()))
            }
            _ if let Some((rest, special)) = self.special_name(input) => {
                self.special_declaration(input, rest, special)
            }
            word @ ("__more_members" | "__more_fields") if input.place().line == 0 => {
                let class = self.owner();
                let class = &mut self.sema.model.scopes[class];
                (class.more_members, class.more_fields) = (true, word == "__more_fields");
                self.end(rest)
            }
            "using" => self.using(rest, head),
            "template" => self.template_declaration(rest, head),
            "extern" if rest.is("template") => self.template_declaration(rest.next(), head),
            "extern" if rest.is_kind(Kind::String) => {
                let context = Context { extern_c: Self::language_linkage(rest)?, ..self.context };
                self.within(context, |parser| {
                    parser.deeper(|parser| parser.declaration(rest.next(), &Head::Linkage))
                })
            }
            _ if self.deduction_guide(input, head) => Ok((self.guide_end(input)?, ())),
            "namespace" => self.namespace_alias(rest),
            "concept" => self.concept_definition(rest, head),
            _ => self.simple_declaration(input, head),
        }
    }

    pub(super) fn access(word: &str) -> Option<Access> {
        match word {
            "public" => Some(Access::Public),
            "protected" => Some(Access::Protected),
            "private" => Some(Access::Private),
            _ => None,
        }
    }

    /// The `;` that ends a declaration. The last of an input needs none.
    pub(super) fn end<'t>(&self, input: Tokens<'t>) -> Parsed<'t, ()> {
        Ok((if input.at_end() && self.reads_text() { input } else { expect(input, ";")? }, ()))
    }

    pub(super) fn check_declarator_end(&self, input: Tokens<'_>) -> Outcome<()> {
        if input.is(",") || input.at_end() { Ok(()) } else { expect(input, ";").map(drop) }
    }

    /// Says why the declaration just read has no symbol, in case it is the one that was meant.
    pub(super) fn note_symbolless(&mut self, reason: impl FnOnce() -> Fault) {
        if !self.context.quiet && self.reads_text() {
            self.symbolless = Some(reason());
        }
    }

    pub(super) fn note_type_declaration(&mut self, input: Tokens<'_>) {
        if self.scopes[self.owner()].kind == ScopeKind::Namespace {
            self.note_symbolless(|| {
                fault!(Invalid, "the last declaration is not of a function or a variable")
                    .at(input.place())
            });
        }
    }

    /// simple-declaration = specifiers [ declarator end { "," declarator end } ] ";"
    pub(super) fn simple_declaration<'t>(
        &mut self,
        start: Tokens<'t>,
        head: &Head,
    ) -> Parsed<'t, ()> {
        self.check_determined(start)?;
        let found = self.found.len();
        let (mut input, mut specifiers) = self.specifiers(start, true)?;
        specifiers.is_extern |= matches!(head, Head::Linkage);
        let head = if matches!(head, Head::Linkage) { &Head::None } else { head };
        if let Some(ty) = specifiers.ty.filter(|_| input.is(";") || input.at_end()) {
            self.bare_type(start, ty, &specifiers, head).at(start)?;
            if self.found.len() == found {
                self.note_type_declaration(start);
            }
            return self.end(input);
        }
        if Self::starts_binding(input)
            && specifiers
                .ty
                .is_some_and(|it| matches!(self.form(self.unqualified(it)), Form::Auto { .. }))
        {
            return self.global_binding(input, &specifiers);
        }
        loop {
            let class = self.owner();
            let (rest, has_body) = if input.is(":") && self.scopes[class].kind == ScopeKind::Class {
                (self.unnamed_bit_field(input, &specifiers)?, false)
            } else {
                self.init_declarator(input, &specifiers, head)?
            };
            match rest.after(",") {
                _ if has_body => return Ok((rest, ())),
                Some(rest) => input = rest,
                None => return self.end(rest),
            }
        }
    }

    /// One declarator and what belongs to it. Says whether that was a function's body.
    #[inline(never)]
    fn init_declarator<'t>(
        &mut self,
        input: Tokens<'t>,
        specifiers: &Specifiers,
        head: &Head,
    ) -> Parsed<'t, bool> {
        let naming = if specifiers.is_typedef { Naming::Alias } else { Naming::Required };
        let demangled = specifiers.ty.is_none() && self.reads_text() && self.owner() == self.global;
        // The name may have been read before it was known to be demangled text.
        self.remembered.take_if(|_| demangled);
        let context = Context { demangled, ..self.context };
        let (rest, declarator) =
            self.within(context, |parser| parser.declarator(input, specifiers, naming))?;
        let Some(declared) = declarator.declared.clone() else { return expected(input, "a name") };
        if let Some(name) = declarator.identifier().filter(|_| specifiers.is_typedef) {
            self.check_declarator_end(rest)?;
            let is_aligned = declarator.attributes.is_aligned()
                || specifiers.has_aligned_type && self.is_by_value(declarator.ty);
            self.declare_alias(name, declarator.ty, is_aligned, specifiers.defines);
            if let Some(class) =
                specifiers.ty.and_then(|ty| self.tag_of(ty)).filter(|_| specifiers.defines)
            {
                self.sema.model.scopes[class].declared_with.get_or_insert_with(|| name.clone());
            }
            self.note_type_declaration(input);
            return Ok((rest, false));
        }
        if self.signature(declarator.ty).is_some() {
            return self.function_declaration(rest, specifiers, declarator, declared, head);
        }
        Ok((self.variable_declaration(rest, specifiers, &declarator, &declared, head)?.0, false))
    }

    /// A declaration of nothing but a type: an anonymous member, or a class's instantiation.
    #[inline(never)]
    fn bare_type(
        &mut self,
        start: Tokens<'_>,
        ty: Term,
        specifiers: &Specifiers,
        head: &Head,
    ) -> Outcome<()> {
        let (Some(class), owner) = (self.tag_of(ty), self.owner()) else { return Ok(()) };
        if let Head::Instantiation = head {
            self.instantiate_members(class, start.place())?;
        } else if self.scopes[class].name.is_none() && self.scopes[class].kind == ScopeKind::Class {
            if self.scopes[owner].kind == ScopeKind::Class && !specifiers.is_typedef {
                self.add_field(ty, specifiers, &specifiers.attributes, None);
            }
            if !specifiers.is_typedef {
                self.sema.import(owner, class);
            }
        }
        Ok(())
    }

    pub(super) fn identifier<'t>(&self, input: Tokens<'t>) -> Parsed<'t, Name> {
        if self.is_identifier(input) {
            Ok((input.next(), input.token().text.clone()))
        } else {
            expected(input, "a name")
        }
    }
}

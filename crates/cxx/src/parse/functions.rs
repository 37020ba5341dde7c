//! The declarations of functions.

use alloc::vec::Vec;

use super::declarations::Head;
use super::declarators::{Declarator, Declared};
use super::names::Qualifier;
use super::parameters::Own;
use super::specifiers::Specifiers;
use super::{Context, Parsed, Parser};
use crate::error::{Outcome, refuse};
use crate::lex::{Kind, Token, Tokens};
use crate::model::*;

impl Parser<'_> {
    /// function-end = { "override" | "final" } [ "=" ( "0" | "default" | "delete" ) | body ]
    ///
    /// Says whether there was a body, which ends the declaration.
    #[inline(never)]
    pub(super) fn function_declaration<'t>(
        &mut self,
        mut input: Tokens<'t>,
        specifiers: &Specifiers,
        mut declarator: Declarator,
        declared: Declared,
        head: &Head,
    ) -> Parsed<'t, bool> {
        let own = *declarator.own.take().unwrap_or_default();
        let written = head.parameters().map_or(&[][..], |it| it);
        let abbreviated = Head::Template(written.iter().chain(&own.invented).cloned().collect());
        let head = if own.invented.is_empty() { head } else { &abbreviated };
        let requires;
        (input, requires) = self.trailing_clause(input, &declarator, &own, head)?;
        let mut is_virtual = specifiers.is_virtual;
        while matches!(input.peek(), "override" | "final") {
            (input, is_virtual) =
                (self.attributes(input.next(), &mut declarator.attributes)?, true);
        }
        if input.is("::") && self.reads_text() {
            refuse!(NotModelled at input, "the text of a name inside a function does not determine its symbol, which also numbers it");
        }
        let has_body = matches!(input.peek(), "{" | ":" | "try") || input.raw() == "{";
        let rest = match (input.peek(), input.next().peek()) {
            ("=", "delete") if input.skip(2).is("(") => self.skip_balanced(input.skip(2))?,
            ("=", "0" | "default" | "delete") => input.skip(2),
            _ if has_body => self.skip_body(input)?,
            _ => input,
        };
        match has_body {
            true if !self.context.replaying => self.note_body(input.until(rest)),
            true => {}
            false => self.check_declarator_end(rest)?,
        }
        if let Some(signature) = self
            .signature(declarator.ty)
            .filter(|_| {
                has_body
                    && self.settings.target.is_msvc()
                    && !self.context.replaying
                    && head.parameters().is_none()
            })
            .cloned()
        {
            let by_value = signature.params.iter().chain([&signature.result]);
            by_value
                .filter(|&&it| self.element(it) == it)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|&it| self.sema.note_needed(it));
        }
        let place = declared.place;
        let Some(mut function) = self
            .new_function(specifiers, &declarator, &declared, head)
            .map_err(|fault| fault.at(place))?
        else {
            return Ok((rest, has_body));
        };
        let is_assigned = |word| input.is("=") && input.next().is(word);
        (function.is_pure, function.deleted) = (is_assigned("0"), is_assigned("delete"));
        function.is_virtual = is_virtual || function.is_pure;
        function.provision =
            if is_assigned("default") { Provision::Defaulted } else { Provision::User };
        let noexcept =
            own.noexcept.or(declarator.attributes.no_throw.then_some(Condition::Known(true)));
        (function.requires, function.noexcept, function.defaults) =
            (requires, noexcept, own.defaults.into());
        function.explicit_object = own.explicit_object;
        function.linkage.is_static |= own.explicit_object;
        let result =
            self.signature(declarator.ty).map_or(declarator.ty, |signature| signature.result);
        function.linkage.hides_tags = self.may_deduce_tags(result, input.until(rest))?;
        let (scope, parameters) = (function.scope, function.parameters.clone().unwrap_or_default());
        let id = self.enter_function(function, &declared, head).map_err(|fault| fault.at(place))?;
        if specifiers.is_friend {
            let class = self.owner();
            self.sema.model.scopes[class].friend_functions.push(id);
        }
        let is_specialization = matches!(head, Head::Specialization);
        let is_overridden = self.context.replaying
            && self.functions[id].specialized_in.is_some()
            && !is_specialization;
        if has_body
            && !is_overridden
            && (specifiers.is_constexpr || self.sema.has_placeholder(result)?)
            || is_specialization
        {
            let text = Deferred {
                scope: if declared.qualifier.is_some() { scope } else { self.owner() },
                ..self.defer(input)
            };
            let function = &mut self.sema.model.functions[id];

            // One with two bodies has one for the host and another for the device.
            let is_known = has_body
                && (is_specialization || function.body.is_none() || self.context.replaying);
            function.body = is_known.then(|| Definition {
                names: own.names.into(),
                pattern: Pattern { parameters, text },
            });
            function.is_constexpr = specifiers.is_constexpr;
        }
        Ok((rest, has_body))
    }

    /// The requires-clause after a declarator, which sees the function's parameters.
    fn trailing_clause<'t>(
        &mut self,
        input: Tokens<'t>,
        declarator: &Declarator,
        own: &Own,
        head: &Head,
    ) -> Parsed<'t, Option<Clause>> {
        let (Some(scope), true) = (own.scope, input.is("requires")) else {
            return Ok((input, None));
        };
        let this =
            self.signature(declarator.ty).map_or(Qualifiers::NONE, |signature| signature.this);
        let template_parameters = head.parameters().map_or(0, |it| it.len());
        self.within(
            Context { scope, prototypes: 1, template_parameters, ..self.context },
            |parser| {
                parser.with_this(Some(parser.owner()), this, |parser| parser.requires_clause(input))
            },
        )
    }

    /// The function as this declaration has it, unless it has no symbol of its own.
    fn new_function(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        declared: &Declared,
        head: &Head,
    ) -> Outcome<Option<Function>> {
        let is_named_friend =
            specifiers.is_friend && (declared.qualifier.is_some() || declared.args.is_some());
        let scope = match declared.qualifier {
            Some(Qualifier::Dependent(_)) => return Ok(None),
            _ if is_named_friend => return Ok(None),
            Some(Qualifier::Scope(scope)) => scope,
            None if specifiers.is_friend => self.enclosing(|kind| kind == ScopeKind::Namespace),
            None => self.owner(),
        };
        if self.scopes[scope].kind == ScopeKind::Undeclared {
            self.settle_scope(scope, specifiers, declarator, declared)?;
        }
        let is_member = self.scopes[scope].kind == ScopeKind::Class;
        let is_special = matches!(
            declared.name,
            FunctionName::Constructor | FunctionName::Destructor | FunctionName::Conversion(_)
        );
        let has_qualifiers = self
            .signature(declarator.ty)
            .is_some_and(|s| s.this != Qualifiers::NONE || s.reference.is_some());
        if !is_member && (is_special || has_qualifiers || specifiers.is_virtual) {
            refuse!(Invalid, "only a member of a class can be declared so");
        }
        let lacks_result = specifiers.ty.is_none() && !is_special;
        if lacks_result
            && (!self.reads_text() || self.scopes[self.owner()].kind == ScopeKind::Class)
        {
            refuse!(Syntax, "expected a return type");
        }
        let allocates = matches!(
            declared.name,
            FunctionName::Operator("new" | "new[]" | "delete" | "delete[]")
        );
        let mut linkage = self.declared_linkage(scope, specifiers, declarator, declared)?;
        linkage.is_static |= is_member && allocates;
        linkage.extern_c &=
            matches!(declared.name, FunctionName::Identifier(_)) && matches!(head, Head::None);
        let is_on_device = declarator.attributes.space == Space::Device;
        let is_on_both = specifiers.is_constexpr && !is_on_device || declarator.attributes.kernel;
        Ok(Some(Function {
            parameters: head.parameters().cloned(),
            kernel: declarator.attributes.kernel,
            sides: [
                is_on_both || !is_on_device || declarator.attributes.is_on_host,
                is_on_both || is_on_device,
            ],
            overloadable: declarator.attributes.overloadable,
            lacks_result,
            is_constexpr: specifiers.is_constexpr,
            explicit: specifiers.explicit.clone().unwrap_or(Condition::Known(false)),
            hidden: specifiers.is_friend,
            ..Function::new(declared.name.clone(), scope, declarator.ty, linkage)
        }))
    }

    /// Decides whether an undeclared scope is a class, if the declaration of a function in it tells.
    fn settle_scope(
        &mut self,
        scope: ScopeId,
        specifiers: &Specifiers,
        declarator: &Declarator,
        declared: &Declared,
    ) -> Outcome<()> {
        let signature = self.signature(declarator.ty);
        let is_member = self.context.access.is_some()
            || specifiers.is_virtual
            || signature.is_some_and(|signature| {
                signature.this != Qualifiers::NONE || signature.reference.is_some()
            })
            || matches!(
                declared.name,
                FunctionName::Destructor
                    | FunctionName::Conversion(_)
                    | FunctionName::Operator("=" | "()" | "[]" | "->")
            );
        if is_member {
            self.sema.model.scopes[scope].kind = ScopeKind::Class;
        } else if specifiers.is_static {
            refuse!(
                UnknownName,
                "`{}` is not declared, and `static` means one thing in a class and another in a \
                 namespace",
                self.scope_name(scope)
            );
        } else if declarator.attributes.convention.is_some() {
            // Microsoft's demangled text gives every member its access.
            self.sema.model.scopes[scope].kind = ScopeKind::Namespace;
        }
        Ok(())
    }

    pub(super) fn declared_linkage(
        &self,
        scope: ScopeId,
        specifiers: &Specifiers,
        declarator: &Declarator,
        declared: &Declared,
    ) -> Outcome<Linkage> {
        let is_member = self.scopes[scope].kind == ScopeKind::Class;
        let internal = (specifiers.is_static || declarator.attributes.internal) && !is_member;
        let extern_c = self.is_c() || self.context.extern_c && !is_member && !internal;
        let renamed = declarator
            .identifier()
            .filter(|_| extern_c)
            .and_then(|name| self.sema.directives.pragmas.external_name(name));
        Ok(Linkage {
            is_static: specifiers.is_static,
            internal,
            extern_c,
            access: self.context.access.filter(|_| is_member),
            label: declarator.attributes.label.clone().or(renamed.cloned().transpose()?),
            abi_tags: declarator.attributes.abi_tags.clone(),
            hides_tags: false,
            place: declared.place,
        })
    }

    /// Whether `ty` is deduced from `tokens`, and those name something that has ABI tags.
    pub(super) fn may_deduce_tags(&mut self, ty: Term, tokens: &[Token]) -> Outcome<bool> {
        if !self.sema.has_placeholder(ty)? {
            return Ok(false);
        }
        for token in tokens.iter().filter(|token| token.kind == Kind::Word) {
            let named = match self.lookup(&token.text, Wanted::Any) {
                Ok(Some(Meaning::Term(term))) => Vec::from([term]),
                Ok(Some(Meaning::Variable(id))) => Vec::from_iter(self.variables[id].ty),
                Ok(Some(Meaning::Functions(overloads))) => overloads
                    .functions
                    .iter()
                    .filter_map(|&id| self.functions[id].ty.clone().ok())
                    .collect(),
                _ => Vec::new(),
            };
            let is_standard = token.text.contains("string") || token.is("list") || token.is("str");
            if is_standard || !self.sema.tags_in(None, named)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

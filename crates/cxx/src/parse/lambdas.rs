//! Lambdas, as far as a constant or a type may call one. No symbol can name theirs.

use alloc::vec::Vec;

use super::declarators::{Declarator, Step};
use super::{Context, Parsed, Parser, expect};
use crate::error::{Outcome, refuse};
use crate::lex::{Name, Token, Tokens};
use crate::model::*;

impl Parser<'_> {
    /// lambda = "[" captures "]" [ function-suffix ] body
    ///
    /// It is a class in a block that holds the copies it captures. They are constant, so the copies of the
    /// lambda may share them.
    #[inline(never)]
    pub(super) fn lambda<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let head = self.skip_balanced(input)?;
        let is_plain = head.is("(") || head.is("{");
        // In the head or the signature of a template, each use makes another class.
        let Scope { kind, instantiated, .. } = self.scopes[self.context.scope];
        let in_head = kind == ScopeKind::Block
            && !instantiated
            && (self.context.in_arguments || !self.context.replaying);
        let in_template = in_head
            || self.context.template_parameters > 0
            || self.context.prototypes > 0 && self.context.replaying;
        if !is_plain || in_template || self.sema.frame.this.is_some() {
            refuse!(NotModelled at input, "this lambda is not supported");
        }

        // An initializer is read for its type and again for its value, and must find the same class.
        let key: Name = alloc::format!("(lambda {} {})", input.at, input.place().in_header).into();
        let known =
            self.own(self.context.scope, &key, Wanted::Any).filter(|_| input.next().is("]"));
        let block = self.sema.new_block(self.context.scope)?;
        let class = self.sema.new_scope(ScopeKind::Class, None, block)?;
        let context = Context { scope: class, in_arguments: false, prototypes: 0, ..self.context };
        let (body, function) = self.within(context, |parser| parser.call_operator(head, class))?;
        if !body.is("{") {
            refuse!(NotModelled at body, "this lambda is not supported");
        }
        let end = self.skip_balanced(body)?;
        self.capture(input.next(), head.until(end), block)?;
        if !self.scopes[block].names.is_empty()
            && head.until(end).iter().any(|it| it.is("decltype"))
        {
            refuse!(NotModelled at body, "`decltype` is not supported in a lambda that captures a copy");
        }
        self.sema.add_function(function)?;
        let scope = &mut self.sema.model.scopes[class];
        (scope.key, scope.body, scope.is_closure) = (Some(Key::Class), Body::Complete, true);
        let ty = match known {
            Some(Meaning::Term(ty)) => ty,
            _ => self.sema.term(Form::Tag(class))?,
        };
        self.sema.declare(self.context.scope, &key, Meaning::Term(ty));
        Ok((end, self.sema.term(Form::Cast(Cast::Lambda, ty, List::default()))?))
    }

    fn call_operator<'t>(&mut self, input: Tokens<'t>, class: ScopeId) -> Parsed<'t, Function> {
        let auto = self.sema.term(Form::Auto { decltype: false })?;
        let mut found = Declarator {
            ty: auto,
            declared: None,
            is_pack: false,
            attributes: Default::default(),
            own: None,
        };
        let (body, signature) = match input
            .after("(")
            .map(|inside| self.function_suffix(inside, true, &mut found))
            .transpose()?
        {
            Some((rest, Step::Function(signature, true))) => (rest, signature),
            Some((rest, Step::Function(signature, false))) => {
                (rest, Signature { result: auto, ..signature })
            }
            _ => (input, Signature::new(auto, List::default())),
        };
        let (body, own) = (body.optional("constexpr").0, *found.own.unwrap_or_default());
        let ty = self.sema.function(Signature { this: Qualifiers::CONST, ..signature })?;
        let linkage = Linkage {
            access: Some(Access::Public),
            is_static: own.explicit_object,
            ..Linkage::default()
        };
        let pattern = Pattern { parameters: own.invented.into(), text: self.defer(body) };
        Ok((
            body,
            Function {
                parameters: Some(pattern.parameters.clone()).filter(|it| !it.is_empty()),
                is_constexpr: true,
                explicit_object: own.explicit_object,
                noexcept: own.noexcept,
                defaults: own.defaults.into(),
                body: Some(Definition { names: own.names.into(), pattern }),
                ..Function::new(FunctionName::Operator("()"), class, ty, linkage)
            },
        ))
    }

    /// captures = [ ( "=" | "&" | [ "&" ] identifier [ "=" value ] ) { "," ... } ] "]"
    ///
    /// What is captured by reference is found where it is.
    fn capture(&mut self, mut input: Tokens<'_>, uses: &[Token], block: ScopeId) -> Outcome<()> {
        let (copies_all, mut shared) = (input.is("="), Vec::<Name>::new());
        while !input.is("]") {
            let (name, is_reference) = input.optional("&");
            input = match (self.identifier(name), name.next().after("=")) {
                (Ok((_, name)), Some(value)) if is_reference => {
                    let (rest, value) = self.enclosed_value(value)?;
                    let ty = self
                        .sema
                        .term(Form::Auto { decltype: false })
                        .and_then(|it| self.sema.reference(it, Reference::Lvalue))?;
                    self.in_scope(block, |parser| {
                        parser.define_local(&name, ty, Some(Initialization::copy(value)))
                    })?;
                    rest
                }
                (Ok((_, name)), Some(value)) => {
                    let (rest, value) = self.enclosed_value(value)?;
                    self.copy_into(block, &name, value)?;
                    rest
                }
                (Ok((rest, name)), _) if is_reference => (rest, shared.push(name)).0,
                (Ok((rest, name)), _) => self.copy_local(block, &name).map(|()| rest)?,
                _ => name.optional("=").0,
            };
            input = if input.is("]") { input } else { expect(input, ",")? };
        }
        for token in uses.iter().filter(|it| copies_all && !shared.contains(&it.text)) {
            if self.entry(block, &token.text).is_none() {
                self.copy_local(block, &token.text)?;
            }
        }
        Ok(())
    }

    fn copy_local(&mut self, block: ScopeId, name: &Name) -> Outcome<()> {
        let blocks = self
            .outwards(self.context.scope)
            .take_while(|&it| self.scopes[it].kind != ScopeKind::Namespace);
        let found = blocks.into_iter().find_map(|it| self.own(it, name, Wanted::Any));
        let variable = match found {
            Some(Meaning::Variable(id)) => self.sema.term(Form::Variable(id))?,
            Some(Meaning::Term(term)) => term,
            _ => return Ok(()),
        };
        match *self.form(variable) {
            Form::Variable(id) if self.variables[id].is_local => {
                self.copy_into(block, name, variable)
            }
            _ => Ok(()),
        }
    }

    fn copy_into(&mut self, block: ScopeId, name: &Name, value: Term) -> Outcome<()> {
        let ty = self
            .sema
            .type_of(value)
            .and_then(|ty| self.sema.qualified(self.referent(ty), Qualifiers::CONST))?;
        let is_plain =
            self.sema.term(Form::Trait("__is_trivially_copyable".into(), [ty].into()))?;
        if !self.sema.truth_of(is_plain)? {
            refuse!(NotModelled, "this capture is not supported");
        }
        // A value that is not known matters only if the lambda is run.
        let value = self.sema.initialized(ty, Initialization::copy(value));
        let id = self.sema.local(name.clone(), ty, None);
        let variable = &mut self.sema.model.variables[id];
        (variable.value, variable.linkage.is_static) =
            (Value::Known(value.map_err(|fault| fault.inherited())), true);
        self.sema.declare(block, name, Meaning::Variable(id));
        Ok(())
    }
}

//! The declarations of variables and data members.

use super::declarations::Head;
use super::declarators::{Declarator, Declared};
use super::names::Qualifier;
use super::specifiers::Specifiers;
use super::{Parsed, Parser};
use crate::error::{Outcome, fault, refuse};
use crate::lex::Tokens;
use crate::model::*;

impl Parser<'_> {
    /// variable-end = [ ":" width ] [ "=" value | "(" tokens ")" | "{" tokens "}" ]
    #[inline(never)]
    pub(super) fn variable_declaration<'t>(
        &mut self,
        mut input: Tokens<'t>,
        specifiers: &Specifiers,
        declarator: &Declarator,
        declared: &Declared,
        head: &Head,
    ) -> Parsed<'t, ()> {
        let (mut attributes, mut width) = (declarator.attributes.clone(), None);
        if input.is(":") && self.scopes[self.owner()].kind == ScopeKind::Class {
            let (rest, bits) = self.width(input)?;
            (input, width) = (self.attributes(rest, &mut attributes)?, Some(bits));
        }
        let rest = match input.peek() {
            "=" => self.skip_value(input.next(), false)?,
            "(" | "{" => self.skip_balanced(input)?,
            _ => input,
        };
        self.check_declarator_end(rest)?;
        self.check_variable(specifiers, declarator, input.is("{"))
            .map_err(|fault| fault.at(declared.place))?;
        let initializer = (rest.at != input.at).then(|| match specifiers.is_static {
            true => self.defer_in_place(input),
            false => self.defer(input),
        });
        let entered =
            self.new_variable(specifiers, declarator, declared, head).and_then(|variable| {
                let Some(mut variable) = variable else { return Ok(()) };
                if attributes.is_property {
                    let unread =
                        crate::fault!(NotModelled, "a property is not followed").at(declared.place);
                    self.sema.declare(variable.scope, &variable.name, Meaning::Unread(unread));
                    return Ok(());
                }
                if attributes.irregular
                    || specifiers.has_aligned_type && self.is_by_value(declarator.ty)
                {
                    self.sema.aligned_names.insert(variable.name.clone(), ());
                }
                variable.alignments.clone_from(&attributes.alignments);
                self.note_passed_over(input.until(rest));
                if let (true, Some(ty)) = (variable.field, variable.ty) {
                    self.add_field(ty, specifiers, &attributes, width);
                }
                variable.linkage.hides_tags =
                    self.may_deduce_tags(declarator.ty, input.until(rest))?;
                self.enter_variable(variable, initializer, declared, head)
            });
        Ok((rest, entered.map_err(|fault| fault.at(declared.place))?))
    }

    /// initializer = "=" value | braces | "(" arguments ")"
    pub(super) fn initializer<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Initialization> {
        let (input, assigns) = input.optional("=");
        let (rest, operand) = match input.after("(").filter(|_| !assigns) {
            Some(inside) => {
                let (rest, args) = self.list(inside, ")", Self::enclosed_value)?;
                (rest, self.sema.term(Form::Pack(args))?)
            }
            None => self.enclosed_value(input)?,
        };
        Ok((rest, Initialization { operand, is_direct: !assigns }))
    }

    /// Refuses what reads as a variable only because a part of it is missing or a macro.
    fn check_variable(
        &self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        has_braces: bool,
    ) -> Outcome<()> {
        let name = declarator.identifier().map_or("operator", |name| name);
        if specifiers.ty.is_none() && !self.reads_text() {
            refuse!(Syntax, "expected a type before `{name}`");
        }
        if declarator.attributes.kernel
            || specifiers.ty.is_some() && self.is_builtin(declarator.ty, Builtin::Void)
        {
            refuse!(Invalid, "`{name}` needs a list of parameters");
        }
        // `struct MACRO Name {...}` reads as a variable of a class that was never defined.
        let is_definition = !specifiers.is_extern && !specifiers.is_static;
        let Some(id) = self.tag_of(declarator.ty).filter(|_| is_definition) else { return Ok(()) };
        let (class, class_name) = (&self.scopes[id], self.scope_name(id));
        let is_undefined = matches!(class.body, Body::Absent)
            && class.instance.is_none()
            && class.key != Some(Key::Enum);
        let is_suspect =
            has_braces || class_name.len() > 2 && !class_name.contains(char::is_lowercase);
        if is_undefined && is_suspect && class.key.is_some() {
            refuse!(
                UnknownName,
                "`{class_name}` is not a complete type; it may be a macro, which is not defined here"
            );
        }
        Ok(())
    }

    fn new_variable(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        declared: &Declared,
        head: &Head,
    ) -> Outcome<Option<Variable>> {
        let Some(name) = declarator.identifier().cloned() else {
            refuse!(Syntax, "expected a list of parameters")
        };
        let scope = match declared.qualifier {
            Some(Qualifier::Dependent(_)) => return Ok(None),
            Some(Qualifier::Scope(scope)) => scope,
            None => self.owner(),
        };
        if self.scopes[scope].kind == ScopeKind::Undeclared && self.context.access.is_some() {
            self.sema.model.scopes[scope].kind = ScopeKind::Class;
        }
        let is_member = self.scopes[scope].kind == ScopeKind::Class;
        let field = is_member && declared.qualifier.is_none() && !specifiers.is_static;
        let qualifiers = if specifiers.is_constexpr { Qualifiers::CONST } else { Qualifiers::NONE };
        let ty = self.sema.qualified(declarator.ty, qualifiers)?;
        if let Some(class) = specifiers
            .ty
            .and_then(|ty| self.tag_of(ty))
            .filter(|&class| self.scopes[class].name.is_none())
        {
            self.sema.model.scopes[class].declared_with.get_or_insert_with(|| name.clone());
        }
        let mut linkage = self.declared_linkage(scope, specifiers, declarator, declared)?;
        let is_plain = !(is_member
            || specifiers.is_extern
            || specifiers.is_inline
            || declarator.attributes.is_exported)
            && matches!(head, Head::None);
        if is_plain
            && self.sema.is_internal_constant(ty)
            && self.scopes[scope].kind == ScopeKind::Namespace
        {
            (linkage.internal, linkage.extern_c) = (true, false);
        }
        let position = self.scopes[scope].fields.len();
        let (ty, space) = (specifiers.ty.map(|_| ty), declarator.attributes.space);
        if !specifiers.is_extern && (field || !specifiers.is_static || !is_member) {
            self.sema.note_needed(declarator.ty);
        }
        Ok(Some(Variable {
            space,
            field,
            position,
            is_constexpr: specifiers.is_constexpr,
            ..Variable::new(name, scope, ty, linkage)
        }))
    }

    fn enter_variable(
        &mut self,
        variable: Variable,
        initializer: Option<Deferred>,
        declared: &Declared,
        head: &Head,
    ) -> Outcome<()> {
        let (scope, name) = (variable.scope, variable.name.clone());
        if let Some(parameters) = head.parameters() {
            self.note_symbolless(|| {
                fault!(Invalid, "the template `{name}` has no symbol; instantiate it")
                    .at(declared.place)
            });
            let pattern = initializer.map(|text| Pattern { parameters: parameters.clone(), text });
            return self.variable_template(variable, pattern, declared, parameters);
        }
        let (ty, label, is_constexpr) =
            (variable.ty, variable.linkage.label.clone(), variable.is_constexpr);
        let alignments = variable.alignments.clone();
        let entity = self.find_variable(variable, declared, head)?;
        if let Entity::Variable(id) = entity {
            let lacks_bound = self.variables[id]
                .ty
                .is_some_and(|own| matches!(self.form(own), Form::Array(_, None)));
            let now = self.sema.now();
            let is_later = lacks_bound && self.variables[id].ty != ty;
            self.sema.clock += u32::from(is_later);
            let variable = &mut self.sema.model.variables[id];
            if is_later && !self.context.replaying {
                variable.bounded_since = now;
            }
            if let Some(mut text) = initializer {
                text.scope = if declared.qualifier.is_some() { scope } else { text.scope };
                (variable.initializer, variable.value) = (Some(text), Value::Unknown);
            }
            variable.ty = ty.filter(|_| lacks_bound).or(variable.ty);
            variable.linkage.label = variable.linkage.label.take().or(label);
            variable.linkage.place = declared.place;
            variable.is_constexpr |= is_constexpr;
            variable.alignments.extend(alignments);
            variable.is_specialized |= matches!(head, Head::Specialization);
            if variable.field {
                let position = variable.position;
                if let Some(field) = self.sema.model.scopes[scope].fields.get_mut(position) {
                    field.variable = Some(id);
                }
                return Ok(());
            }
        }
        self.record(entity);
        Ok(())
    }

    /// What a declaration declares again, or else the new variable. A bare name may be a function's.
    fn find_variable(
        &mut self,
        variable: Variable,
        declared: &Declared,
        head: &Head,
    ) -> Outcome<Entity> {
        let (scope, name) = (variable.scope, variable.name.clone());
        let is_qualified = declared.qualifier.is_some();
        let earlier = match is_qualified || declared.args.is_some() {
            true => self.sema.member(scope, &name, Wanted::Any)?,
            false => self.own(scope, &name, Wanted::Any),
        };
        let is_closed = !self.reads_text() || matches!(self.scopes[scope].body, Body::Complete);
        match earlier {
            Some(Meaning::Variable(id)) if is_qualified || self.variables[id].scope == scope => {
                Ok(Entity::Variable(id))
            }
            Some(Meaning::Unread(fault)) => Err(fault.inherited()),
            Some(meaning) if declared.args.is_some() || variable.ty.is_none() => {
                let term = self.sema.denote(&name, meaning, declared.args.clone())?;
                if let (&Form::Variable(id), Head::Specialization) = (self.form(term), head) {
                    self.sema.model.variables[id].ty = variable.ty;
                }
                self.sema.entity_of(term)
            }
            _ if is_qualified && is_closed => Err(self.sema.missing_member(scope, &name)),
            _ => {
                self.check_not_declared_in_body(scope, &name, &variable.linkage)?;
                let is_listed = !variable.field && self.scopes[scope].kind == ScopeKind::Class;
                let id = self.sema.model.variables.add(variable);
                self.sema.declare(scope, &name, Meaning::Variable(id));
                self.sema.model.scopes[scope]
                    .entities
                    .extend(is_listed.then_some(Entity::Variable(id)));
                Ok(Entity::Variable(id))
            }
        }
    }

    fn variable_template(
        &mut self,
        variable: Variable,
        pattern: Option<Pattern>,
        declared: &Declared,
        parameters: &alloc::sync::Arc<[Parameter]>,
    ) -> Outcome<()> {
        let (scope, name, ty) = (variable.scope, variable.name.clone(), variable.ty);
        let Some(args) = &declared.args else {
            let kind = TemplateKind::Variable(self.sema.model.variables.add(variable));
            let id = self.sema.add_template(scope, &name, parameters, kind)?;
            // Its initializer sees the template itself.
            let horizon = self.context.horizon.min(self.sema.clock);
            let pattern = pattern.map(|it| Pattern { text: Deferred { horizon, ..it.text }, ..it });
            let template = &mut self.sema.model.templates[id];
            if pattern.is_some() && template.definition.is_some() {
                template.partials.clear();
            }
            template.definition = pattern.or(template.definition.take());
            return Ok(());
        };
        let template = self.sema.member(scope, &name, Wanted::Any)?;
        let Some(meaning) = template else { return Err(self.sema.missing_member(scope, &name)) };
        let applied = self.sema.denote(&name, meaning, Some(args.clone()))?;
        let (id, args) = self.specialized(applied)?;
        match (&self.templates[id].kind, pattern) {
            (&TemplateKind::Variable(primary), pattern)
                if self.variables[primary].ty == ty
                    && !ty.is_some_and(|it| self.is_dependent(it))
                    && (pattern.is_some() || self.templates[id].definition.is_none()) =>
            {
                self.sema.model.templates[id].partials.extend(pattern.map(|it| (args, it)));
            }
            (_, Some(pattern)) => {
                let own = self.sema.model.variables.add(variable);
                let template = &mut self.sema.model.templates[id];
                template.partial_variables.push((pattern.text.clone(), own));
                template.partials.push((args, pattern));
            }
            _ => {
                self.sema.model.templates[id].unread = Some(fault!(
                    NotModelled,
                    "a specialization of `{name}` with no initializer is not supported"
                ))
            }
        }
        Ok(())
    }
}

//! Template heads, and the declarations of class templates.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::attributes::Attributes;
use super::context::Mode;
use super::declarations::Head;
use super::declarators::Naming;
use super::keywords::Keyword;
use super::names::{Path, Qualifier};
use super::{Context, Locate, Parsed, Parser, expect};
use crate::error::{Fault, Outcome, refuse};
use crate::lex::Tokens;
use crate::model::*;
use crate::sema::TemplateText;

impl Parser<'_> {
    /// template = "template" [ "<" [ template-parameters ] ">" ] declaration
    pub(super) fn template_declaration<'t>(
        &mut self,
        input: Tokens<'t>,
        outer: &Head,
    ) -> Parsed<'t, ()> {
        if !input.is("<") {
            return self.simple_declaration(input, &Head::Instantiation);
        }
        if outer.parameters().is_some() {
            // It defines a member of a class template, which has no symbol until an instance does.
            let after = self.skip_angles(input)?.unwrap_or(input);
            if let Some(Keyword::Key(_)) = self.keyword(after) {
                let name = self.skip_attributes(after.next())?;
                let (_, path) = self.path(name)?;
                self.note_outside(&path, None);
            }
            let end = self.declaration_end(after)?;
            self.note_outside_member(after, end, None)?;
            return Ok((end, ()));
        }
        if let Some(rest) = input.next().after(">") {
            let context =
                Context { specializations: self.context.specializations + 1, ..self.context };
            return self.within(context, |parser| {
                parser.deeper(|parser| parser.declaration(rest, &Head::Specialization))
            });
        }
        let context = Context {
            scope: self.sema.new_block(self.context.scope)?,
            extern_c: false,
            ..self.context
        };
        self.sema.model.scopes[context.scope].instantiated = false;
        let (end, ()) = self.within(context, |parser| {
            let (rest, parameters) = parser.template_parameters(input.next(), 0)?;
            parser.context.template_parameters = parameters.len();
            let (rest, parameters) = parser.with_clause(rest, parameters)?;
            if let Some(Keyword::Key(key @ (Key::Struct | Key::Class | Key::Union))) =
                parser.keyword(rest)
            {
                let mut attributes = Attributes::default();
                let (after, path) = parser.class_head(rest.next(), &mut attributes)?;
                if Self::opens_class(after) || after.is(";") || after.at_end() {
                    // A specialization that is only declared is incomplete: its text is the `;`.
                    let text = match Self::opens_class(after) {
                        true => Some(parser.defer_in_place(rest)),
                        false => path.args.is_some().then(|| parser.defer(after)),
                    };
                    let end =
                        if Self::opens_class(after) { parser.skip_class(after)? } else { after };
                    let end = parser.attributes(end, &mut attributes)?;
                    parser
                        .class_template(&path, key, attributes, &parameters, text)
                        .at(rest.next())?;
                    parser.note_type_declaration(input);

                    return parser.end(end);
                }
            }
            if !matches!(outer, Head::Specialization) && parser.names_member_of_template(rest)? {
                let end = parser.declaration_end(rest)?;
                parser.note_outside_member(rest, end, Some(&parameters))?;
                return Ok((end, ()));
            }
            parser.deeper(|parser| parser.declaration(rest, &Head::Template(parameters)))
        })?;
        if !self.context.replaying && self.context.mode != Mode::Prelude {
            let (text, terms) =
                (Deferred { scope: context.scope, ..self.defer(input) }, self.terms.rows().len());
            self.sema.template_texts.add(TemplateText { text, end: end.at, terms });
        }
        Ok((end, ()))
    }

    /// `parameters`, with the requires-clause that follows them.
    fn with_clause<'t>(
        &mut self,
        input: Tokens<'t>,
        parameters: Arc<[Parameter]>,
    ) -> Parsed<'t, Arc<[Parameter]>> {
        let (rest, clause @ Some(_)) = self.requires_clause(input)? else {
            return Ok((input, parameters));
        };
        let mut parameters = parameters.to_vec();
        parameters.last_mut().into_iter().for_each(|last| last.requires.clone_from(&clause));
        Ok((rest, parameters.into()))
    }

    /// Keeps the deduction guide that comes next, and says whether one does.
    pub(super) fn deduction_guide(&mut self, mut name: Tokens<'_>, head: &Head) -> bool {
        loop {
            let next = match name.peek() {
                "[" => self.skip_balanced(name),
                "__attribute__" | "explicit" if name.next().is("(") => {
                    self.skip_balanced(name.next())
                }
                "__host__" | "__device__" | "explicit" => Ok(name.next()),
                _ => break,
            };
            let Ok(next) = next else { return false };
            name = next;
        }
        let id =
            name.next().is("(").then(|| self.own_template(self.owner(), name.peek())).flatten();
        let guide = |id: TemplateId| {
            (
                id,
                Pattern {
                    parameters: head.parameters().cloned().unwrap_or_default(),
                    text: self.defer(name.next()),
                },
            )
        };
        id.map(guide).map(|(id, guide)| self.sema.model.templates[id].guides.push(guide)).is_some()
    }

    /// A guide has no body, so braces do not end it.
    pub(super) fn guide_end<'t>(&mut self, mut input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        loop {
            input = match input.raw() {
                ";" => return Ok(input.next()),
                "" | "}" => return Ok(input),
                "(" | "[" | "{" => self.skip_balanced(input)?,
                _ => input.next(),
            };
        }
    }

    #[inline(never)]
    fn class_template(
        &mut self,
        path: &Path,
        key: Key,
        attributes: Attributes,
        parameters: &Arc<[Parameter]>,
        text: Option<Deferred>,
    ) -> Outcome<()> {
        let Some(name) = &path.name else {
            refuse!(Syntax, "expected the name of a class template")
        };
        if attributes.internal {
            refuse!(NotModelled, "`internal_linkage` is not supported on a class");
        }
        let scope = match path.qualifier {
            Some(Qualifier::Dependent(_)) => {
                self.note_outside(
                    path,
                    text.map(|text| Pattern { parameters: parameters.clone(), text }),
                );
                return Ok(());
            }
            Some(Qualifier::Scope(scope)) => self.sema.complete(scope).map(|()| scope)?,
            None => self.owner(),
        };
        let (id, args) = match path.args {
            Some(_) => {
                let applied = self.resolve_path(path, Sort::Type)?;
                self.specialized(applied).map(|(id, args)| (id, Some(args)))?
            }
            None => {
                (self.sema.add_template(scope, name, parameters, TemplateKind::Class(key))?, None)
            }
        };
        // The definition sees the template itself, and looks for names where that is declared.
        let (scope, horizon) = (self.templates[id].scope, self.sema.clock);
        let pattern = text.map(|text| Pattern {
            parameters: parameters.clone(),
            text: Deferred {
                scope,
                horizon: if self.context.replaying {
                    text.horizon
                } else {
                    text.horizon.max(horizon)
                },
                ..text
            },
        });
        let template = &mut self.sema.model.templates[id];
        match (args, pattern) {
            (Some(args), Some(pattern)) => {
                let is_declaration = |it: &Pattern| it.text.tokens[it.text.at].is(";");
                let constraints = |it: &Pattern| -> Vec<_> {
                    let clauses =
                        it.parameters.iter().flat_map(|it| [&it.constraint, &it.requires]);
                    clauses.map(|it| it.as_ref().map(|clause| clause.term.clone().ok())).collect()
                };
                let is_same = |(own, it): &(List, Pattern)| {
                    *own == args && constraints(it) == constraints(&pattern)
                };
                template
                    .partials
                    .retain(|partial| !(is_same(partial) && is_declaration(&partial.1)));
                if !(is_declaration(&pattern) && template.partials.iter().any(is_same)) {
                    template.partials.push((args, pattern));
                }
            }
            (Some(_), None) => {}
            (None, pattern) => {
                template.has_layout_attributes |=
                    pattern.is_none() && (attributes.is_packed || attributes.is_aligned());
                template.abi_tags.extend(attributes.abi_tags);
                // A second definition specializes a member template, whose partial specializations then go.
                if pattern.is_some() && template.definition.is_some() {
                    template.partials.clear();
                }
                template.definition = pattern.or(template.definition.take());
            }
        }
        Ok(())
    }

    /// The template and the arguments of a partial specialization.
    pub(super) fn specialized(&self, applied: Term) -> Outcome<(TemplateId, List)> {
        if let Form::Applied(template, args) = self.form(applied)
            && let Form::Template(id) = *self.form(*template)
        {
            return Ok((id, args.clone()));
        }
        refuse!(Invalid, "a partial specialization must use its template parameters")
    }

    /// template-parameters = template-parameter { "," template-parameter } ">"
    ///
    /// They are numbered from `first`, and declared in the present scope.
    fn template_parameters<'t>(
        &mut self,
        mut input: Tokens<'t>,
        first: u32,
    ) -> Parsed<'t, Arc<[Parameter]>> {
        let (mut parameters, mut more) = (Vec::new(), true);
        while more {
            let context = Context { in_arguments: true, ..self.context };
            let (rest, parameter) = self.within(context, |parser| {
                parser.deeper(|parser| parser.template_parameter(input))
            })?;
            let (index, pack, sort) =
                (first + parameters.len() as u32, parameter.pack, parameter.sort());
            if let Some(name) = &parameter.name {
                let shape = self.sema.shape(name, &parameter.kind).at(input)?;
                let term = self.sema.term(Form::Parameter { index, pack, sort, shape })?;
                self.sema.declare(self.context.scope, name, Meaning::Term(term));
            }
            parameters.push(parameter);
            (input, more) = rest.optional(",");
        }
        Ok((expect(input, ">")?, parameters.into()))
    }

    /// template-parameter = ( [ "template" "<" template-parameters ] ( "class" | "typename" )
    ///     [ "..." ] [ identifier ] | parameter ) [ "=" argument ]
    fn template_parameter<'t>(&mut self, mut input: Tokens<'t>) -> Parsed<'t, Parameter> {
        let mut kind = ParameterKind::Type;
        let constraint = self
            .parameter_constraint(input)?
            .filter(|(rest, _)| !rest.is("auto") && !rest.is("decltype"));
        if let Some(rest) = input.after("template") {
            // Far above any parameter of the outer template, which these may mention.
            const INNER: u32 = 1 << 30;
            let (block, inner) = (self.sema.new_block(self.context.scope)?, expect(rest, "<")?);
            let parameters;
            (input, parameters) =
                self.in_scope(block, |parser| parser.template_parameters(inner, INNER))?;
            let takes_arguments =
                |it: &Clause| it.term.as_ref().map_or(true, |&it| self.is_dependent(it));
            if input.is("requires")
                || parameters.iter().filter_map(|it| it.constraint.as_ref()).any(takes_arguments)
            {
                refuse!(NotModelled at input, "a constrained template template parameter is not supported");
            }
            kind = ParameterKind::Template(parameters);
        }
        let (after_dots, pack) =
            constraint.as_ref().map_or(input.next(), |it| it.0).optional("...");
        let name = self.identifier(after_dots).ok();
        let after_name = name.as_ref().map_or(after_dots, |(rest, _)| *rest);
        let (rest, mut parameter) = if (constraint.is_some()
            || matches!(input.peek(), "class" | "typename"))
            && matches!(after_name.peek(), "," | ">" | "=")
        {
            (
                after_name,
                Parameter {
                    constraint: constraint.map(|it| it.1),
                    ..Parameter::new(name.map(|(_, name)| name), kind, pack)
                },
            )
        } else {
            let (rest, specifiers) =
                self.within_header(|parser| parser.specifiers(input, false))?;
            let (rest, declarator) = self.declarator(rest, &specifiers, Naming::Optional)?;
            let kind = ParameterKind::Value(self.sema.adjusted(declarator.ty)?);
            (
                rest,
                Parameter {
                    constraint: specifiers.constraint,
                    ..Parameter::new(declarator.identifier().cloned(), kind, declarator.is_pack)
                },
            )
        };
        let Some(value) = rest.after("=") else { return Ok((rest, parameter)) };
        // A default that cannot be read matters only to those who leave the argument out.
        let read = if parameter.sort() == Sort::Value {
            self.expression(value)
        } else {
            self.template_argument(value)
        };
        let (rest, default) = match read.map_err(Fault::from).at(value) {
            Ok((rest, default)) if matches!(rest.peek(), "," | ">") => (rest, Ok(default)),
            Ok((rest, _)) => {
                (self.skip_value(value, true)?, Err(super::missing(rest, "`,` or `>`")))
            }
            Err(fault) if fault.is_limit() => return Err(fault.into()),
            Err(fault) => (self.skip_value(value, true)?, Err(fault)),
        };
        parameter.default = Some(default);
        Ok((rest, parameter))
    }
}

//! Fitting arguments to template parameters, and the instances that they name.

use alloc::vec::Vec;

use super::{Frame, Sema, Viewpoint};
use crate::error::{Outcome, refuse};
use crate::lex::Name;
use crate::model::*;

impl Sema {
    /// `template<written...>`
    pub(crate) fn apply(&mut self, template: Term, written: &[Term]) -> Outcome<Term> {
        let id = match *self.form(template) {
            Form::Template(id) if self.concept_of(template).is_none() => id,
            Form::Parameter { shape: Some(shape), .. }
                if let Form::Template(id) = *self.form(shape) =>
            {
                let args = self.fit_template(id, written)?.unwrap_or_else(|| written.into());
                return self.term(Form::Applied(template, args));
            }
            _ => return self.term(Form::Applied(template, written.into())),
        };
        let Some(args) = self.nested(|sema| sema.fit_template(id, written))? else {
            return self.term(Form::Applied(template, written.into()));
        };
        let parameters = self.templates[id].parameters.clone();
        if self.frame.probes
            && parameters.iter().any(Parameter::is_constrained)
            && !self.any_dependent(&args)
        {
            let clauses = self.clauses(&parameters, None)?;
            if !self.all_hold(&clauses, &args)? {
                refuse!(
                    Invalid,
                    "the constraints of `{}` are not satisfied",
                    self.templates[id].name
                );
            }
        }
        if let TemplateKind::Alias(pattern) = self.templates[id].kind {
            if !self.any_dependent(&args) {
                return self.in_template(id, |sema| sema.substitute(pattern, &args));
            }
            self.check_no_stray_operator(pattern)?;
            let meaning = match self.keeps_known_guards() {
                true => self.alias_instance(id, pattern, &args)?,
                false => self.alias(pattern, &args)?,
            };
            let is_constrained = parameters.iter().any(Parameter::is_constrained);
            let guard =
                is_constrained.then(|| self.term(Form::Applied(template, args))).transpose()?;
            return self.guarded(meaning, guard.as_slice());
        }
        if self.any_dependent(&args) {
            return self.term(Form::Applied(template, args));
        }
        if let TemplateKind::IntegerSequence | TemplateKind::PackElement = self.templates[id].kind {
            return self.built_in(id, &args);
        }
        if let Some(&instance) = self.instances.get(&(id, args.clone())) {
            return Ok(instance);
        }
        let instance = self.new_instance(id, &args)?;
        self.instances.insert((id, args), instance);
        Ok(instance)
    }

    /// Does `work` where the template `id` is declared.
    fn in_template<T>(&mut self, id: TemplateId, work: impl FnOnce(&mut Self) -> T) -> T {
        let Template { scope, since, ref name, .. } = self.templates[id];
        let frame =
            Frame::probe(Viewpoint { scope, horizon: since.wrapping_sub(1) }, Some(name.clone()));
        let Frame { probes, in_template, .. } = self.frame;
        self.in_frame(Frame { probes, in_template, ..frame }, work)
    }

    /// The meaning of an alias does not say where it was written, which matters to an operator that its
    /// operands do not lead to.
    fn check_no_stray_operator(&mut self, pattern: Term) -> Outcome<()> {
        let mut operators = Vec::new();
        if !self.stray_operators.is_empty() {
            self.mentions(pattern, |form| {
                if let Form::Unary(it, _) | Form::Postfix(it, _) | Form::Binary(it, ..) = *form {
                    operators.push(it);
                }
                false
            })?;
        }
        match operators.into_iter().find(|it| self.stray_operators.get(it).is_some()) {
            Some(operator) => {
                refuse!(NotModelled, "which `{operator}` this alias sees is not worked out")
            }
            None => Ok(()),
        }
    }

    /// An argument, with a mark if a symbol spells it otherwise than the same value written out.
    pub(super) fn marked(&mut self, argument: Term) -> Outcome<Term> {
        match self.form(argument).clone() {
            Form::Pack(items) => {
                let items = items.iter().map(|&it| self.marked(it)).collect::<Outcome<_>>()?;
                self.term(Form::Pack(items))
            }
            Form::Integer(ty, _) | Form::Object(ty, _) | Form::Null(ty)
                if !matches!(self.form(ty), Form::Builtin(_) | Form::BitInt { .. }) =>
            {
                self.term(Form::Cast(Cast::Substituted, ty, [argument].into()))
            }
            _ => Ok(argument),
        }
    }

    /// What a use of a template parameter needs to know of its declaration.
    pub(crate) fn shape(&mut self, name: &Name, kind: &ParameterKind) -> Outcome<Option<Term>> {
        let parameters = match kind {
            ParameterKind::Type => return Ok(None),
            ParameterKind::Value(ty) => return Ok(Some(*ty)),
            ParameterKind::Template(parameters) => parameters,
        };
        let mut key = Vec::new();
        for parameter in parameters.iter() {
            let shape = self.shape(name, &parameter.kind)?;
            let default = parameter.default.clone().transpose()?;
            if default.is_some_and(|term| self.is_dependent(term)) {
                refuse!(
                    NotModelled,
                    "the parameters of `{name}` depend on others, which is not supported"
                );
            }
            let (pack, sort) = (parameter.pack, parameter.sort());
            key.push(self.term(Form::Parameter { index: 0, pack, sort, shape })?);
            key.extend(default);
        }
        // Equal lists share a template, so that redeclarations have equal types.
        let key = self.term(Form::Pack(key.into()))?;
        if let Some(&template) = self.shapes.get(&key) {
            return self.term(Form::Template(template)).map(Some);
        }

        let template = Template::new(
            name.clone(),
            self.global,
            parameters.clone(),
            TemplateKind::Class(Key::Class),
        );
        let template = self.model.templates.add(template);
        self.shapes.insert(key, template);
        self.term(Form::Template(template)).map(Some)
    }

    fn new_instance(&mut self, id: TemplateId, args: &List) -> Outcome<Term> {
        let instance = Some((id, args.clone()));
        let key = match self.templates[id].kind {
            TemplateKind::Variable(pattern) => {
                self.templates[id]
                    .unread
                    .as_ref()
                    .map_or(Ok(()), |fault| Err(fault.inherited()))?;
                let is_internal = self.variables[pattern].linkage.internal;
                let (pattern, args) =
                    self.partial_variable(id, args)?.unwrap_or((pattern, args.clone()));
                let mut variable = Variable { instance, ..self.variables[pattern].clone() };
                variable.ty = variable.ty.map(|ty| self.substitute(ty, &args)).transpose()?;
                variable.linkage.internal |= is_internal;
                let variable = self.model.variables.add(variable);
                return self.term(Form::Variable(variable));
            }
            TemplateKind::Class(key) => Some(key),
            _ => None,
        };
        let Template { name, scope, abi_tags, .. } = &self.templates[id];
        let (name, abi_tags) = (name.clone(), abi_tags.clone());
        let class = self.new_scope(ScopeKind::Class, Some(name), *scope)?;
        let depth = args.iter().map(|&argument| self.terms[argument].depth).max().unwrap_or(0);
        let Template { since, has_layout_attributes, .. } = self.templates[id];
        let scope = &mut self.model.scopes[class];
        (scope.built_in, scope.irregular) = (since == 0, has_layout_attributes);
        scope.depth = scope.depth.max(depth);
        (scope.key, scope.assumed, scope.instance, scope.abi_tags) =
            (key, key.is_none(), instance, abi_tags);
        self.term(Form::Tag(class))
    }

    /// The partial specialization that gives an instance of a variable template its type, and its arguments.
    fn partial_variable(
        &mut self,
        id: TemplateId,
        args: &List,
    ) -> Outcome<Option<(VariableId, List)>> {
        if self.templates[id].partial_variables.is_empty() {
            return Ok(None);
        }
        let Some(text) = self.definition_for(id, args)? else { return Ok(None) };
        let is_it = |own: &Deferred| {
            own.at == text.at && alloc::sync::Arc::ptr_eq(&own.tokens, &text.tokens)
        };
        let variable =
            self.templates[id].partial_variables.iter().find(|it| is_it(&it.0)).map(|it| it.1);
        Ok(variable.zip(self.scopes[text.scope].binds.clone().map(|it| it.1)))
    }

    /// The parameters that `T... values` stands for once `T` is known, or else `parameter` itself.
    pub fn expanded(&mut self, parameter: &Parameter) -> Outcome<Vec<Parameter>> {
        let mut types = Vec::new();
        match parameter.kind {
            ParameterKind::Value(ty) if self.terms[ty].unexpanded => self.expand(ty, &mut types)?,
            _ => return Ok(Vec::from([parameter.clone()])),
        }
        if types.iter().any(|&it| self.is_expansion(it)) {
            return Ok(Vec::from([parameter.clone()]));
        }
        Ok(types
            .into_iter()
            .map(|ty| Parameter::new(None, ParameterKind::Value(ty), false))
            .collect())
    }

    fn built_in(&mut self, id: TemplateId, args: &[Term]) -> Outcome<Term> {
        let is_sequence = matches!(self.templates[id].kind, TemplateKind::IntegerSequence);
        match (is_sequence, &self.flattened(args)[..]) {
            (true, &[template, ty, count]) => {
                let count = usize::try_from(self.evaluate(count)?.value).unwrap_or(usize::MAX);
                self.spend(count)?;
                let values = (0..count).map(|value| self.term(Form::Integer(ty, value as i128)));
                let args = [Ok(ty)].into_iter().chain(values).collect::<Outcome<Vec<_>>>()?;
                self.nested(|sema| sema.apply(template, &args))
            }
            (_, [index, types @ ..])
                if let Some(&ty) = usize::try_from(self.evaluate(*index)?.value)
                    .ok()
                    .and_then(|index| types.get(index)) =>
            {
                Ok(ty)
            }
            _ => refuse!(Invalid, "the pack has no such element"),
        }
    }

    fn alias(&mut self, pattern: Term, args: &[Term]) -> Outcome<Term> {
        let meaning = self.substitute(pattern, args)?;
        let mut guards = Vec::new();
        for (position, &argument) in args.iter().enumerate() {
            let is_it = |form: &Form| matches!(*form, Form::Parameter { index, .. } if index as usize == position);
            if self.is_dependent(argument)
                && !(self.is_dependent(meaning) && self.mentions(pattern, is_it)?)
            {
                guards.extend(self.flattened(&[argument]));
            }
        }
        // A bare parameter cannot fail, but it keeps a type that needs no argument as written.
        let is_object = !matches!(
            self.form(meaning),
            Form::Reference(..) | Form::Array(..) | Form::Function(_)
        );
        if self.is_dependent(meaning) || !is_object {
            guards
                .retain(|&guard| !matches!(self.form(guard), Form::Parameter { pack: false, .. }));
        }
        self.guarded(meaning, &guards)
    }

    /// One argument for each parameter, unless an expansion leaves open which is which.
    pub(super) fn fit_template(
        &mut self,
        id: TemplateId,
        written: &[Term],
    ) -> Outcome<Option<List>> {
        let Template { name, parameters, kind, .. } = &self.templates[id];
        let (name, parameters) = (name.clone(), parameters.clone());
        let keeps_const =
            matches!(kind, TemplateKind::Alias(_)) && self.spelling().aliases_keep_const;
        if matches!(kind, TemplateKind::Assumed) {
            let args = written.iter().map(|&argument| self.untyped_argument(argument));
            return args.collect::<Outcome<_>>().map(Some);
        }
        let (mut args, mut rest) = (Vec::new(), written);
        for parameter in parameters.iter() {
            let given = match rest {
                _ if parameter.pack => {
                    Some(self.term(Form::Pack(core::mem::take(&mut rest).into()))?)
                }
                [first, ..] if self.is_expansion(*first) => return Ok(None),
                _ => rest.split_off_first().copied(),
            };
            let argument = match (given, &parameter.default) {
                (None, Some(Ok(default))) if self.is_dependent(*default) => {
                    let argument =
                        self.in_template(id, |sema| sema.fit(&name, parameter, None, &args))?;
                    self.check_default_in_instance(*default, argument, written)?;
                    argument
                }
                _ => self.fit(&name, parameter, given, &args)?,
            };
            args.push(if keeps_const { argument } else { self.canonical_argument(argument)? });
        }
        if rest.iter().any(|&argument| !self.is_expansion(argument)) {
            refuse!(Invalid, "`{name}` has too many template arguments");
        }
        Ok(rest.is_empty().then(|| args.into()))
    }

    pub(super) fn canonical_argument(&mut self, argument: Term) -> Outcome<Term> {
        match self.form(argument) {
            Form::Pack(items) => {
                self.term(Form::Pack(items.iter().map(|&item| self.canonical(item)).collect()))
            }
            _ => Ok(self.canonical(argument)),
        }
    }

    /// An argument in a form that compares equal whatever the parameter's type is.
    pub(crate) fn untyped_argument(&mut self, argument: Term) -> Outcome<Term> {
        match self.sort(argument) {
            Sort::Value if !matches!(self.form(argument), Form::Null(_) | Form::Unary("&", _)) => {
                let value = self.evaluate(argument)?.value;
                self.integer(Builtin::Int128, value)
            }
            _ => Ok(self.canonical(argument)),
        }
    }

    /// The argument for `parameter`: `given`, or else its default, converted.
    pub(crate) fn fit(
        &mut self,
        template: &str,
        parameter: &Parameter,
        given: Option<Term>,
        earlier: &[Term],
    ) -> Outcome<Term> {
        let position = earlier.len() + 1;
        let argument = match (given, &parameter.default) {
            (Some(argument), _) => argument,
            (None, _) if parameter.pack => return self.term(Form::Pack([].into())),
            (None, Some(Ok(default))) => self.substitute(*default, earlier)?,
            (None, Some(Err(fault))) => return Err(fault.inherited()),
            (None, None) => refuse!(Invalid, "`{template}` lacks template argument {position}"),
        };
        let convert = |sema: &mut Self, argument| match sema
            .convert(parameter, argument, earlier)?
        {
            Some(converted) => Ok(converted),
            None => {
                let sort = ["type", "value", "template"][parameter.sort() as usize];
                refuse!(Invalid, "template argument {position} of `{template}` must be a {sort}")
            }
        };
        match self.form(argument).clone() {
            Form::Pack(items)
                if parameter.pack
                    && !self.any_dependent(&items)
                    && let each = self.expanded(parameter)?
                    && each.iter().all(|it| !it.pack) =>
            {
                if each.len() != items.len() {
                    refuse!(
                        NotModelled,
                        "these arguments of `{template}` are not matched with its packs"
                    );
                }
                let fit = |(own, &item)| self.fit(template, own, Some(item), earlier);
                let items = each.iter().zip(items.iter()).map(fit).collect::<Outcome<_>>()?;
                self.term(Form::Pack(items))
            }
            Form::Pack(items) if parameter.pack => {
                self.spend(items.len())?;
                let items =
                    items.iter().map(|&item| convert(self, item)).collect::<Outcome<_>>()?;
                self.term(Form::Pack(items))
            }
            _ => convert(self, argument),
        }
    }

    fn convert(
        &mut self,
        parameter: &Parameter,
        argument: Term,
        earlier: &[Term],
    ) -> Outcome<Option<Term>> {
        match (&parameter.kind, self.sort(argument)) {
            (ParameterKind::Type, Sort::Type) => {
                self.note_argument(argument)?;
                self.without_convention(argument, Convention::Cdecl).map(Some)
            }
            (ParameterKind::Template(wanted), _) => {
                let template = self.as_template(argument)?;
                if let Some(&Form::Template(id)) = template.map(|it| self.form(it))
                    && !self.takes_like(id, wanted)
                {
                    refuse!(Invalid, "`{}` has other template parameters", self.templates[id].name);
                }
                if let Some(&Form::Template(id)) = template.map(|it| self.form(it))
                    && self.frame.probes
                    && wanted.iter().zip(self.templates[id].parameters.iter()).any(|(a, b)| {
                        a.is_constrained() && b.is_constrained() && a.constraint != b.constraint
                    })
                {
                    refuse!(
                        NotModelled,
                        "the constraints of a template template parameter are not compared"
                    );
                }
                Ok(template)
            }
            (ParameterKind::Value(ty), Sort::Value) => {
                let ty = self.substitute(*ty, earlier)?;
                if self.is_dependent(ty) || self.is_dependent(argument) {
                    return Ok(Some(match self.form(argument) {
                        Form::Cast(Cast::Implicit, own, operands)
                            if self.integer_type(ty).is_some()
                                && (*own == ty || !self.spelling().has_clang_types)
                                && !self.may_rewrite_cast(operands[0]) =>
                        {
                            operands[0]
                        }
                        _ => argument,
                    }));
                }
                self.check_folded_call(argument)?;
                match self.converted_constant(argument, ty) {
                    Err(fault)
                        if self.sketches
                            && fault.is_doubt()
                            && matches!(self.form(ty), Form::Builtin(_)) =>
                    {
                        self.term(Form::Parameter {
                            index: u32::MAX,
                            pack: false,
                            sort: Sort::Value,
                            shape: Some(ty),
                        })
                        .map(Some)
                    }
                    converted => converted.map(Some),
                }
            }
            _ => Ok(None),
        }
    }

    /// Whether the template `id` takes the arguments that one with the parameters `wanted` does.
    fn takes_like(&self, id: TemplateId, wanted: &[Parameter]) -> bool {
        let Template { parameters, kind, .. } = &self.templates[id];
        let mut own = &parameters[..];
        for parameter in wanted {
            match own {
                _ if parameter.pack => {
                    return own
                        .iter()
                        .all(|it| it.sort() == parameter.sort() || it.default.is_some());
                }
                [first, rest @ ..] if first.sort() == parameter.sort() => {
                    own = if first.pack { own } else { rest }
                }
                _ => return matches!(kind, TemplateKind::Assumed),
            }
        }
        own.iter().all(|it| it.pack || it.default.is_some())
    }

    /// Arguments have been converted for the template template parameter `written`, which shows if
    /// `template` takes them as `auto`.
    pub(super) fn check_converted_alike(&self, written: Term, template: Term) -> Outcome<()> {
        let has = |template: Term, is_auto: bool| matches!(*self.form(template), Form::Template(id) if self.templates[id].parameters.iter().any(|it| matches!(it.kind, ParameterKind::Value(ty) if matches!(self.form(ty), Form::Auto { .. }) == is_auto)));
        match *self.form(written) {
            Form::Parameter { shape: Some(shape), .. }
                if has(shape, false) && has(template, true) =>
            {
                refuse!(NotModelled, "the type that this template's `auto` gets is not worked out")
            }
            _ => Ok(()),
        }
    }
}

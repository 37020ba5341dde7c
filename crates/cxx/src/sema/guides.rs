//! Deducing the arguments of a class template from an initializer.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Sema;
use super::overloads::{Call, Rules};
use crate::error::{Outcome, fault, refuse};
use crate::model::*;

impl Sema {
    pub(super) fn deduced_class(
        &mut self,
        id: TemplateId,
        initializer: Initialization,
    ) -> Outcome<Term> {
        let (alias, id) = match self.templates[id].kind {
            TemplateKind::Alias(pattern) => match *self.form(pattern) {
                Form::Applied(template, _) if let Form::Template(class) = *self.form(template) => {
                    (Some((id, pattern)), class)
                }
                _ => refuse!(
                    NotModelled,
                    "the arguments of `{}` cannot be deduced",
                    self.templates[id].name
                ),
            },
            _ => (None, id),
        };
        let Initialization { operand, is_direct } = initializer;
        let (args, is_list) = match self.form(operand) {
            Form::Braces(items) => (items.clone(), true),
            Form::Pack(items) => (items.clone(), false),
            _ => ([operand].into(), false),
        };
        let mut copied = None;
        if let [only] = args[..]
            && !matches!(self.form(only), Form::Braces(_))
            && !self.is_overload_set(only)
        {
            let ty = self.value_type(only)?;
            copied = self
                .class_of(ty)
                .filter(|&it| self.scopes[it].instance.as_ref().is_some_and(|it| it.0 == id))
                .map(|_| ty);
        }
        let mut guides = Vec::new();
        for Pattern { parameters, text } in self.templates[id].guides.clone() {
            let ty = self.replay(&text, |sema| sema.reader.guide(sema, &text))?;
            let before = text.tokens[..text.at].iter().rev();
            let is_explicit =
                before.take_while(|it| !it.is(";") && !it.is("}")).any(|it| it.is("explicit"));
            guides.push(self.guide(
                id,
                parameters,
                ty,
                Provision::User,
                Condition::Known(is_explicit),
            ));
        }
        // The standard library's own guides are meant to win where they fit exactly.
        let is_library = self.ancestry(self.templates[id].scope).any(|it| self.is_std(it));
        let doubt = match self.implied_guides(id, &args) {
            Ok(implied) => {
                guides.extend(implied);
                None
            }
            Err(fault) if fault.is_doubt() => Some(fault),
            Err(fault) => return Err(fault),
        };
        if let Some((alias, pattern)) = alias {
            doubt.clone().map_or(Ok(()), Err)?;
            guides = guides
                .into_iter()
                .map(|it| self.alias_guide(it, alias, pattern))
                .collect::<Outcome<_>>()?;
        }
        let rules = Rules { of_guides: true, allows_explicit: is_direct || is_list, ..Rules::CALL };
        let of_lists: Vec<_> = guides
            .iter()
            .copied()
            .filter(|&id| self.takes_list(id))
            .filter(|_| is_list && copied.is_none())
            .collect();
        let best = match self
            .best(&of_lists, &Call { object: None, args: &[operand], given: None, rules })?
        {
            None => self.best(&guides, &Call { object: None, args: &args, given: None, rules })?,
            best => best,
        };
        match (best, doubt, copied) {
            (_, Some(_), Some(ty)) if is_library || guides.is_empty() => Ok(ty),
            (Some(best), doubt, _)
                if doubt.is_none()
                    || best.is_exact()
                        && (is_library && !is_list
                            || self.functions[best.function].instance.is_none()) =>
            {
                Ok(self.function_signature(best.function)?.result)
            }
            (_, doubt, _) => Err(doubt.unwrap_or_else(|| {
                fault!(
                    NotModelled,
                    "the arguments of `{}` cannot be deduced",
                    self.templates[id].name
                )
            })),
        }
    }

    fn guide(
        &mut self,
        id: TemplateId,
        parameters: Arc<[Parameter]>,
        ty: Term,
        provision: Provision,
        explicit: Condition,
    ) -> FunctionId {
        let Template { name, scope, .. } = &self.templates[id];
        let function = Function::new(
            FunctionName::Identifier(name.clone()),
            self.namespace_of(*scope),
            ty,
            Linkage::default(),
        );
        let parameters = (!parameters.is_empty()).then_some(parameters);
        self.model.functions.add(Function { parameters, provision, explicit, ..function })
    }

    /// A guide of a class, for an alias that stands for `pattern`.
    fn alias_guide(
        &mut self,
        guide: FunctionId,
        alias: TemplateId,
        pattern: Term,
    ) -> Outcome<FunctionId> {
        let Function { parameters, ty, .. } = self.functions[guide].clone();
        let mut slots = alloc::vec![None; parameters.map_or(0, |it| it.len())];
        let fits = self.unify(self.function_signature(guide)?.result, pattern, &mut slots)?;
        let Template { name, parameters, .. } = self.templates[alias].clone();
        let args: Option<Vec<_>> = slots.into_iter().collect();
        let (Some(args), true) = (args, fits && !parameters.iter().any(Parameter::is_constrained))
        else {
            refuse!(NotModelled, "the arguments of `{name}` cannot be deduced");
        };
        let ty = Ok(self.substitute(ty?, &args)?);
        let function =
            Function { parameters: Some(parameters), ty, ..self.functions[guide].clone() };
        Ok(self.model.functions.add(function))
    }

    /// Those of the constructors or of an aggregate, and that of a copy. The class is read with its
    /// parameters unbound.
    fn implied_guides(&mut self, id: TemplateId, args: &[Term]) -> Outcome<Vec<FunctionId>> {
        let Template { name, scope, parameters, definition, since, .. } =
            self.templates[id].clone();
        let Some(pattern) = definition.filter(|_| since != 0) else {
            refuse!(NotModelled, "the arguments of `{name}` cannot be deduced");
        };
        // They are read as those of an outer template, apart from those of a constructor.
        let (own, outer) = (
            self.unbound_arguments(&parameters, 0)?,
            self.unbound_arguments(&parameters, outer_index(0, 0))?,
        );
        let (class, text) = (
            self.new_scope(ScopeKind::Class, Some(name.clone()), scope)?,
            self.bind(&pattern, &outer)?,
        );
        let own_class = &mut self.model.scopes[class];
        (own_class.body, own_class.instance) = (Body::Deferred(text), Some((id, outer)));
        self.complete(class)?;
        if !self.scopes[class].open_bases.is_empty()
            && self.scopes[class].names.iter().any(|it| {
                matches!(self.own(class, it, Wanted::Any), Some(Meaning::Unread(_)))
                    && !it.starts_with("operator ")
            })
        {
            refuse!(NotModelled, "the members of `{name}` are not all known");
        }
        let (template, outer) = (self.term(Form::Template(id))?, [own.clone()]);
        let result = self.term(Form::Applied(template, own.clone()))?;
        let copy = self.function(Signature::new(result, [result].into()))?;
        let mut guides = Vec::from([self.guide(
            id,
            parameters.clone(),
            copy,
            Provision::Defaulted,
            Condition::Known(false),
        )]);
        let constructors = self.functions_in(self.own(class, "(constructor)", Wanted::Any))?;
        for &constructor in &constructors {
            let Function { parameters: inner, defaults, requires, explicit, .. } =
                self.functions[constructor].clone();
            let (inner, written) =
                (inner.unwrap_or_default(), self.functions[constructor].ty.clone()?);
            if requires.is_some()
                || matches!(explicit, Condition::Kept(_))
                || inner.iter().any(|it| it.is_constrained() || it.sort() == Sort::Template)
            {
                refuse!(
                    NotModelled,
                    "deduction from this constructor of `{name}` is not supported"
                );
            }
            let shifted = self.unbound_arguments(&inner, parameters.len() as u32)?;
            let mut renumber = |term| {
                self.substitute(term, &shifted).and_then(|it| self.substitute_outer(it, &outer))
            };
            let mut all = parameters.to_vec();
            for parameter in inner.iter() {
                let kind = match parameter.kind {
                    ParameterKind::Value(ty) => ParameterKind::Value(renumber(ty)?),
                    _ => ParameterKind::Type,
                };
                all.push(Parameter {
                    kind,
                    default: parameter.default.clone().map(|it| it.and_then(&mut renumber)),
                    ..parameter.clone()
                });
            }
            let ty = renumber(written)?;
            let signature = self.signature(ty).cloned().ok_or_else(super::typing::untyped)?;
            if !self.binds_lvalue_to_rvalue(&signature.params, args, parameters.len())? {
                let ty = self.function(Signature { result, noexcept: None, ..signature })?;
                let guide = self.guide(id, all.into(), ty, Provision::Implicit, explicit);
                self.model.functions[guide].defaults = defaults;
                guides.push(guide);
            }
        }
        if constructors.is_empty() && (self.templates[id].guides.is_empty() || args.is_empty()) {
            let params = self.member_parameters(class, args)?;
            let ty = self
                .function(Signature::new(result, params.into()))
                .and_then(|it| self.substitute_outer(it, &outer))?;
            guides.push(self.guide(
                id,
                parameters,
                ty,
                Provision::Implicit,
                Condition::Known(false),
            ));
        }
        Ok(guides)
    }

    /// Arguments that are the `parameters` themselves, numbered from `first`.
    fn unbound_arguments(&mut self, parameters: &[Parameter], first: u32) -> Outcome<List> {
        let argument = |(index, parameter): (u32, &Parameter)| {
            let shape = self.shape(&"".into(), &parameter.kind)?;
            let term = self.term(Form::Parameter {
                index,
                pack: parameter.pack,
                sort: parameter.sort(),
                shape,
            })?;
            if !parameter.pack {
                return Ok(term);
            }
            self.term(Form::Expansion(term)).and_then(|it| self.term(Form::Pack([it].into())))
        };
        (first..).zip(parameters).map(argument).collect()
    }

    /// A `T&&` forwards nothing if `T` is one of the first `count` parameters, which are the class's.
    fn binds_lvalue_to_rvalue(
        &mut self,
        params: &[Term],
        args: &[Term],
        count: usize,
    ) -> Outcome<bool> {
        for (position, &argument) in args.iter().enumerate() {
            let param = params.get(position).or(params.last().filter(|&&it| self.is_expansion(it)));
            if let Some(&Form::Reference(inner, Reference::Rvalue)) =
                param.map(|&it| self.form(self.pattern_of(it)))
                && matches!(*self.form(inner), Form::Parameter { index, .. } if (index as usize) < count)
                && self.type_of(argument).map(|ty| self.is_lvalue(ty))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The parameters of the guide of an aggregate. The braces of an array may be left out.
    fn member_parameters(&mut self, class: ScopeId, args: &[Term]) -> Outcome<Vec<Term>> {
        let Scope { open_bases, bases, fields, .. } = &self.scopes[class];
        let mut params = open_bases.clone();
        match params.last() {
            Some(&last) if bases.is_empty() && self.is_expansion(last) && fields.is_empty() => {
                return Ok(params);
            }
            Some(&last) if !bases.is_empty() || self.is_expansion(last) => {
                refuse!(NotModelled, "deduction from these bases is not supported")
            }
            _ => {}
        }
        for (ty, _) in self.subobjects(class)? {
            let Some(&argument) = args.get(params.len()) else { break };
            match (self.form(ty).clone(), self.form(self.bare(argument))) {
                (Form::Array(..), Form::Braces(_) | Form::String(..)) => params
                    .push(self.qualified(ty, Qualifiers::CONST).and_then(|it| self.lvalue(it))?),
                (Form::Array(..), _) => params.extend(self.part_types(ty)?),
                _ => params.push(ty),
            }
        }
        params.truncate(args.len());
        Ok(params)
    }
}

//! Names in dependent expressions, in each of the three ways that compilers spell them.

use alloc::vec::Vec;

use kmangle_cxx::Name;
use kmangle_cxx::error::Outcome;
use kmangle_cxx::model::*;
use kmangle_demangle::write::spelling::DependentNames;

use super::itanium::Lowering;
use super::unsupported;
use crate::itanium::tables::Operator;
use crate::itanium::tree::{Id, Node};

impl Lowering<'_> {
    /// A name that stands for `meaning`, which is dependent, and was written as `levels`.
    pub fn dependent_name(&mut self, meaning: Term, global: bool, levels: &[Term]) -> Outcome<Id> {
        match (self.spelling.dependent_names, self.sema.form(meaning).clone()) {
            (DependentNames::AsWritten, form) => {
                if let Form::Member { of, .. } = form {
                    self.check_truly_dependent(of)?;
                }
                self.as_written(global, levels, false)
            }
            (DependentNames::ByType, Form::Member { of, name, args, .. }) => {
                let (ty, name) = (self.ty(of)?, self.simple_id(&name, args.as_deref())?);
                self.unresolved(Some(ty), &[], name)
            }
            (DependentNames::ByPath, Form::Member { of, name, args, .. }) => {
                let member = self.member_by_path(of, &name, args.as_deref())?;
                match args {
                    Some(_) => self.operation(Operator::AddressOf, &[member]),
                    None => Ok(member),
                }
            }
            (names, Form::Applied(template, args))
                if let Form::Template(id) = *self.sema.form(template) =>
            {
                match names {
                    DependentNames::ByPath => self.bare_variable_template(meaning, id),
                    _ => self.variable_template(id, &args, Some(levels)),
                }
            }
            (_, Form::Variable(id))
                if let Some((template, args)) = self.sema.variables[id].instance.clone() =>
            {
                self.variable_template(template, &args, Some(&levels[1..]))
            }
            (_, Form::Functions(..)) => self.unresolved_function(meaning, global, levels),
            _ => Err(unsupported("this kind of name")),
        }
    }

    /// A call names its function by symbol once that is known, and by name until then.
    pub fn call(&mut self, call: Term, callee: Term, args: &[Term]) -> Outcome<Id> {
        let (mut args, names) = (args.to_vec(), self.spelling.dependent_names);
        let is_unary = matches!(args[..], [only] if !self.sema.is_expansion(only));
        let callee = match self.sema.form(callee).clone() {
            _ if let Form::Access { object, arrow, name, args } =
                self.sema.form(self.sema.bare(callee)).clone()
                && is_unary
                && name.starts_with("operator ")
                && !self.sema.hides_a_call(self.sema.bare(callee))? =>
            {
                self.access(object, arrow, &name, args.as_deref(), true)?
            }
            Form::Spelled { .. }
                if names != DependentNames::ByPath && !self.sema.is_type_dependent(call)? =>
            {
                let id = self.sema.resolve(callee, &args)?;
                if self.sema.has_this(id) {
                    return Err(unsupported("a call of an overloaded member of `*this`"));
                }
                let params = self.sema.function_signature(id)?.params;
                for (argument, &ty) in args.iter_mut().zip(&*params) {
                    *argument = self.measure_as(*argument, ty)?;
                }
                self.external(Entity::Function(id))?
            }
            Form::Spelled { meaning, global, levels } => match self.sema.form(meaning).clone() {
                _ if names == DependentNames::AsWritten => {
                    match self.only_qualified_function(meaning, global || levels.len() > 1) {
                        Some(only) => self.external(Entity::Function(only))?,
                        None => self.as_written(global, &levels, is_unary)?,
                    }
                }
                Form::Member { name, args: Some(args), .. } if names == DependentNames::ByPath => {
                    self.simple_id(&name, Some(&args))?
                }
                _ => self.dependent_name(meaning, global, &levels)?,
            },
            // Parentheses keep a name from being looked up by the arguments.
            Form::Unary("()", _)
                if let Form::Functions(..) = self.sema.form(self.sema.bare(callee)) =>
            {
                match self.only_qualified_function(self.sema.bare(callee), true) {
                    Some(only) if names == DependentNames::AsWritten => {
                        self.apart(callee, |this| this.external(Entity::Function(only)))?
                    }
                    None if names == DependentNames::AsWritten
                        && self.sema.is_type_dependent(call)?
                        && let Form::Unary(_, name) = *self.sema.form(callee)
                        && let Form::Spelled { global: false, levels, .. } =
                            self.sema.form(name).clone()
                        && let (Form::Functions(functions, _), [_]) =
                            (self.sema.form(self.sema.bare(name)), &levels[..])
                        && functions
                            .first()
                            .is_some_and(|&it| !self.is_class(self.sema.functions[it].scope)) =>
                    {
                        let name = self.as_written(false, &levels, is_unary)?;
                        return self.apply(Operator::ParenthesizedCall, Some(name), &args);
                    }
                    _ => return Err(unsupported("a call of an overloaded name in parentheses")),
                }
            }
            _ => self.expression(callee)?,
        };
        self.apply(Operator::Call, Some(callee), &args)
    }

    /// Refuses to take two types for one where GCC or nvcc may not: if their functions are named
    /// differently, or for nvcc if they have a call that it may or may not have folded.
    pub fn check_same_calls(&mut self, first: Term, again: Term) -> Outcome<()> {
        if self.spelling.dependent_names == DependentNames::AsWritten
            || !self.sema.is_dependent(again)
            || first == again && !self.spelling.folds_constants
        {
            return Ok(());
        }
        if self.spelling.folds_constants && self.has_call_as_condition(again)? {
            return Err(unsupported("a repeated type with a call as a condition"));
        }
        let (first, again) = (self.calls_in(first)?, self.calls_in(again)?);
        let callees = |calls: &[(Term, List)]| Vec::from_iter(calls.iter().map(|call| call.0));
        let is_known = |(callee, args): &(Term, List)| {
            !self.sema.is_dependent(*callee) && !self.sema.any_dependent(args)
        };
        if callees(&first) != callees(&again)
            || self.spelling.folds_constants && again.iter().any(is_known)
        {
            return Err(unsupported("to know whether two calls in its types are the same"));
        }
        Ok(())
    }

    fn has_call_as_condition(&mut self, ty: Term) -> Outcome<bool> {
        let mut tests = Vec::new();
        self.sema.mentions(ty, |form| {
            if let Form::Conditional(test, ..) = *form {
                tests.push(test);
            }
            false
        })?;
        Ok(tests.into_iter().any(|it| matches!(self.sema.form(self.sema.bare(it)), Form::Call(..))))
    }

    fn calls_in(&mut self, ty: Term) -> Outcome<Vec<(Term, List)>> {
        let mut calls = Vec::new();
        self.sema.mentions(ty, |form| {
            if let Form::Call(callee, args) = form {
                calls.push((*callee, args.clone()));
            }
            false
        })?;
        Ok(calls)
    }

    /// To clang, one plain function that is named with a qualifier is known whatever its arguments.
    fn only_qualified_function(&self, meaning: Term, is_qualified: bool) -> Option<FunctionId> {
        let Form::Functions(functions, None) = self.sema.form(meaning) else { return None };
        let [only] = functions[..] else { return None };
        let Function { parameters, scope, .. } = &self.sema.functions[only];
        (parameters.is_none() && (is_qualified || self.is_class(*scope))).then_some(only)
    }

    fn is_class(&self, scope: ScopeId) -> bool {
        self.sema.scopes[scope].kind == ScopeKind::Class
    }

    fn unresolved_function(&mut self, meaning: Term, global: bool, levels: &[Term]) -> Outcome<Id> {
        let Form::Functions(functions, args) = self.sema.form(meaning).clone() else {
            return Err(unsupported("this kind of name"));
        };
        let Some(&first) = functions.first() else { return self.as_written(global, levels, false) };
        let Function { name, scope, .. } = &self.sema.functions[first];
        let (name, class) = (name.key(), self.qualifying_class(*scope, levels)?);
        match (self.spelling.dependent_names, class) {
            (DependentNames::ByPath, Some(class)) => {
                self.member_by_path(class, &name, args.as_deref())
            }
            (DependentNames::ByPath, None) => self.as_written(global, levels, false),
            _ => self.member_by_type(class, &name, args.as_deref()),
        }
    }

    /// GCC's `v<T>`, or `Class::v<T>`. `levels` is how it was written, if that is known.
    pub fn variable_template(
        &mut self,
        id: TemplateId,
        args: &[Term],
        levels: Option<&[Term]>,
    ) -> Outcome<Id> {
        let Template { name, scope, .. } = &self.sema.templates[id];
        let (name, scope) = (name.clone(), *scope);
        let class = match levels {
            Some(levels) => self.qualifying_class(scope, levels)?,
            None if self.is_class(scope) => Some(self.sema.term(Form::Tag(scope))?),
            None => None,
        };
        // It has the arguments that were written, and a pack of them has no brackets.
        let written = levels.and_then(|levels| match self.sema.form(*levels.last()?) {
            Form::Level(_, args, _) => args.as_ref().map(|args| args.to_vec()),
            _ => None,
        });
        let args = written.unwrap_or_else(|| self.sema.flattened(args));
        self.member_by_type(class, &name, Some(&args))
    }

    /// nvcc's `v<T>`, which shows no arguments. Other arguments make another expression all the same.
    fn bare_variable_template(&mut self, instance: Term, id: TemplateId) -> Outcome<Id> {
        if let Some(&known) = self.bare_instances.get(&instance) {
            return Ok(known);
        }
        let Template { name, scope, .. } = &self.sema.templates[id];
        let (name, scope) = (name.clone(), *scope);
        if self.sema.in_anonymous_namespace(scope) {
            return Err(unsupported("nvcc's name for an internal entity inside another name"));
        }
        let name = self.identifier(&name);
        let entity = self.member(scope, name, Vec::new())?;
        let external = self.add(Node::External { entity, underscore: true })?;
        self.tree.keep_distinct(external);
        self.bare_instances.insert(instance, external);
        Ok(external)
    }

    /// The class before a member of `scope`, if it was written with one.
    fn qualifying_class(&mut self, scope: ScopeId, levels: &[Term]) -> Outcome<Option<Term>> {
        let [.., qualifier, _] = *levels else { return Ok(None) };
        if !self.is_class(scope) {
            return Ok(None);
        }
        // Another name may be an alias of the class or one that derives from it, which is spelled.
        match self.sema.form(qualifier) {
            Form::Level(name, ..) if **name != *self.sema.scope_name(scope) => {
                Err(unsupported("a member that is named through another class or an alias"))
            }
            _ => self.sema.term(Form::Tag(scope)).map(Some),
        }
    }

    fn member_by_type(
        &mut self,
        class: Option<Term>,
        name: &str,
        args: Option<&[Term]>,
    ) -> Outcome<Id> {
        let class = class.map(|class| self.ty(class)).transpose()?;
        let name = self.simple_id(name, args)?;
        self.unresolved(class, &[], name)
    }

    fn member_by_path(&mut self, class: Term, name: &str, args: Option<&[Term]>) -> Outcome<Id> {
        let mut levels = Vec::new();
        let start = self.path(class, &mut levels)?;
        let name = self.simple_id(name, args)?;
        self.unresolved(start, &levels, name)
    }

    /// Adds the namespaces and classes that lead to `class`. Gives the type that they start from.
    fn path(&mut self, class: Term, levels: &mut Vec<Id>) -> Outcome<Option<Id>> {
        let class = self.sema.without_guards(class).map(|ty| self.sema.unqualified(ty))?;
        let (outer, name, args): (_, Name, _) = match self.sema.form(class).clone() {
            Form::Member { of, name, args, .. } => (Some(of), name, args),
            Form::Applied(template, args) => {
                let Form::Template(id) = *self.sema.form(template) else {
                    return Err(unsupported("the name of a template template parameter"));
                };
                let Template { name, scope, .. } = &self.sema.templates[id];
                let (name, scope) = (name.clone(), *scope);
                (self.as_term(scope)?, name, Some(args))
            }
            Form::Tag(scope) => {
                let scope = self.sema.original(scope);
                let Scope { parent, instance, .. } = &self.sema.scopes[scope];
                let args = instance.as_ref().map(|(_, args)| args.clone());
                let parent = parent.unwrap_or(self.sema.global);
                (self.as_term(parent)?, self.own_name(scope)?, args)
            }
            _ => return self.ty(class).map(Some),
        };
        let start = outer.map(|outer| self.nested(|this| this.path(outer, levels))).transpose()?;
        levels.push(self.simple_id(&name, args.as_deref())?);
        Ok(start.flatten())
    }

    fn as_term(&mut self, scope: ScopeId) -> Outcome<Option<Term>> {
        (scope != self.sema.global).then(|| self.sema.term(Form::Tag(scope))).transpose()
    }

    fn as_written(&mut self, global: bool, levels: &[Term], is_unary: bool) -> Outcome<Id> {
        let Some((&name, mut levels)) = levels.split_last() else {
            return Err(unsupported("this name"));
        };
        let starts_with_type =
            levels.first().is_some_and(|&first| !matches!(self.sema.form(first), Form::Level(..)));
        let ty = starts_with_type.then(|| levels.split_off_first()).flatten();
        let names_a_class = |ty: &Term| match *self.sema.form(*ty) {
            Form::Applied(template, _) => matches!(self.sema.form(template), Form::Template(_)),
            ref form => matches!(form, Form::Member { .. }),
        };
        if ty.is_some_and(names_a_class)
            && self.spelling.dependent_names == DependentNames::AsWritten
        {
            return Err(unsupported("a class as it was written for the parameter of an alias"));
        }
        let ty = ty.map(|&ty| self.ty(ty)).transpose()?;
        let levels =
            levels.iter().map(|&level| self.level(level, false)).collect::<Outcome<Vec<_>>>()?;
        let name = self.level(name, is_unary)?;
        let name = self.unresolved(ty, &levels, name)?;
        if global { self.operation(Operator::Global, &[name]) } else { Ok(name) }
    }

    fn level(&mut self, level: Term, is_unary: bool) -> Outcome<Id> {
        let Form::Level(name, args, class) = self.sema.form(level).clone() else {
            return Err(unsupported("this qualified name"));
        };
        let name = self.written_name(&name, args.as_deref(), is_unary)?;
        let class = class.filter(|_| args.is_none() && !self.spelling.has_gcc_tags);
        let tags = class.map(|it| self.sema.scopes[it].abi_tags.clone());
        self.member(self.sema.global, name, tags.unwrap_or_default())
    }

    fn simple_id(&mut self, name: &str, args: Option<&[Term]>) -> Outcome<Id> {
        let name = self.unresolved_name(name)?;
        self.with_arguments(name, args)
    }

    fn unresolved(&mut self, ty: Option<Id>, levels: &[Id], name: Id) -> Outcome<Id> {
        if ty.is_none() && levels.is_empty() {
            return Ok(name);
        }
        let levels = self.tree.arena.add_list(levels);
        self.add(Node::Unresolved { ty, levels, name })
    }
}

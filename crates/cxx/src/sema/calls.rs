//! What a call or a name of functions refers to.

use alloc::vec::Vec;

use hashbrown::HashSet;

use super::Sema;
use super::overloads::{Call, Rules};
use super::typing::untyped;
use crate::error::{Outcome, refuse};
use crate::lex::Name;
use crate::model::*;

impl Sema {
    /// The function that a call means.
    pub fn resolve(&mut self, callee: Term, args: &[Term]) -> Outcome<FunctionId> {
        let call = self.resolved_call(callee, args)?;
        match *self.form(call) {
            Form::Invoke(function, _) => Ok(function),
            _ => refuse!(NotModelled, "only calls of named functions are understood"),
        }
    }

    /// The `Invoke` that a call is, unless it goes through a pointer.
    pub(super) fn resolved_call(&mut self, callee: Term, args: &[Term]) -> Outcome<Term> {
        let (object, name) = match self.form(self.bare(callee)).clone() {
            Form::Access { object, arrow, name, args } if &*name == "(destructor)" => {
                let object = if arrow { self.pointee_object(object)? } else { object };
                let ty = self.object_type(object)?;
                let named = args.map_or(ty, |args| args[0]);
                if self.settings.target.is_msvc() && !self.is_complete(ty)? {
                    return Err(untyped());
                }
                if !self.is_related(ty, named)?
                    || self.signature(ty).is_some()
                    || self.element(ty) != ty
                    || !self.is_complete(ty)?
                {
                    refuse!(Invalid, "this names no destructor of the object");
                }
                self.check_destruction(ty)?;
                return self.builtin(Builtin::Void).and_then(|ty| self.operand(ty));
            }
            Form::Access { object, arrow, name, args } => self
                .accessed(object, arrow, &name, args)
                .map(|(object, member)| (Some(object), member))?,
            _ => (None, self.bare(callee)),
        };
        let Form::Functions(functions, given) = self.form(name).clone() else {
            return self.call_of_object(callee, args);
        };
        let mut functions = functions.to_vec();
        let member_of = functions
            .first()
            .map(|&id| self.functions[id].scope)
            .filter(|&scope| self.scopes[scope].kind == ScopeKind::Class);
        functions.retain(|&id| !self.functions[id].hidden);
        if let Some(name) = self.unqualified_name(callee).filter(|_| member_of.is_none()) {
            self.add_associated(&name, args, &mut functions)?;
        }
        let this = self.frame.this.filter(|_| member_of.is_some());
        let this = this.map(|this| self.term(Form::Unary("*", this))).transpose()?;
        let class = object
            .map(|object| self.object_type(object))
            .transpose()?
            .and_then(|ty| self.class_of(ty));
        let object = match (object.or(this), member_of) {
            // In an unevaluated operand inside its class, a member function needs no object.
            (None, Some(class)) if !self.frame.probes => Some(
                self.this_in(class, Qualifiers::NONE)
                    .and_then(|this| self.term(Form::Unary("*", this)))?,
            ),
            (object, _) => object,
        };
        let call = Call { object, args, given: given.as_deref(), rules: Rules::CALL };
        self.call_of(class.or(member_of), &functions, &call)
    }

    fn call_of_object(&mut self, callee: Term, args: &[Term]) -> Outcome<Term> {
        let ty = self.object_type(callee)?;
        let Some(class) = self.class_of(ty) else {
            return self.term(Form::Call(callee, args.into()));
        };
        let conversions = if self.scopes[class].is_closure {
            Vec::new()
        } else {
            self.conversion_functions(class)?
        };
        let (functions, call) = (
            self.member_functions(class, "operator ()")?,
            Call { object: Some(callee), args, given: None, rules: Rules::CALL },
        );
        let Some(target) = self.surrogate(&conversions, &call)? else {
            return self.call_of(Some(class), &functions, &call);
        };
        match self.best(&functions, &call)? {
            None => self
                .converted(callee, target, false)
                .and_then(|it| self.term(Form::Call(it, args.into()))),
            Some(best) if best.is_exact() || !self.frame.probes => {
                self.invocation(Some(class), &best, &call)
            }
            Some(_) => refuse!(
                NotModelled,
                "whether this calls the object or what it converts to is not worked out"
            ),
        }
    }

    /// The result of that one of `conversions` which gives the best function for `call`, if any gives one.
    fn surrogate(&mut self, conversions: &[FunctionId], call: &Call<'_>) -> Outcome<Option<Term>> {
        let (mut functions, mut results) = (Vec::new(), Vec::new());
        let own = call.object.map_or(Ok(Qualifiers::NONE), |it| {
            self.object_type(it).map(|ty| self.qualifiers(ty).cv())
        })?;
        for &id in conversions {
            let Signature { result, this, .. } = self.function_signature(id)?;
            let ty = self.unqualified(self.referent(result));
            let ty = if let Form::Pointer(pointee) = *self.form(ty) { pointee } else { ty };
            if self.signature(ty).is_some()
                && this.includes(own)
                && self.functions[id].parameters.is_none()
                && !self.is_explicit(id)?
                && !results.contains(&result)
            {
                let function = Function::new(
                    FunctionName::Operator("()"),
                    self.global,
                    ty,
                    Linkage::default(),
                );
                functions.push(self.model.functions.add(function));
                results.push(result);
            }
        }
        let best = self.best(&functions, &Call { object: None, ..*call })?;
        Ok(best
            .and_then(|best| functions.iter().position(|&it| it == best.function))
            .map(|at| results[at]))
    }

    /// The expression that `std::invoke` makes of a callable and its arguments.
    pub(super) fn invoked(&mut self, operands: &[Term]) -> Outcome<Term> {
        let Some((&callee, mut args)) = operands.split_first() else {
            refuse!(Invalid, "there is nothing to call")
        };
        let ty = self.value_type(callee)?;
        let Form::MemberPointer { class, member } = *self.form(ty) else {
            return self.term(Form::Call(callee, args.into()));
        };
        let Some(&(mut object)) = args.split_off_first() else {
            refuse!(Invalid, "a member needs an object")
        };
        let own = self.object_type(object)?;
        if self.class_of(own).is_some_and(|it| self.scope_name(it) == "reference_wrapper") {
            let get =
                self.term(Form::Access { object, arrow: false, name: "get".into(), args: None })?;
            object = self.term(Form::Call(get, List::default()))?;
        } else if !self.is_related(own, class)? {
            object = self.term(Form::Unary("*", object))?;
        }
        let selected = self.term(Form::Binary(".*", object, callee))?;
        match self.signature(member) {
            Some(_) => self.term(Form::Call(selected, args.into())),
            None if args.is_empty() => Ok(selected),
            None => refuse!(Invalid, "a data member takes no arguments"),
        }
    }

    pub(super) fn indirect_call_type(&mut self, callee: Term, args: &[Term]) -> Outcome<Term> {
        if self.is_dependent(callee) || self.any_dependent(args) {
            let function = self.resolve(callee, args)?;
            return self
                .term(Form::Invoke(function, [].into()))
                .and_then(|call| self.type_of(call));
        }
        let ty = self.object_type(callee).map(|ty| self.unqualified(ty))?;
        let ty = if let Form::Pointer(pointee) = *self.form(ty) { pointee } else { ty };
        let Some(signature) = self.signature(ty).cloned() else {
            refuse!(Invalid, "this is not a function")
        };
        if args.len() < signature.params.len()
            || args.len() > signature.params.len() && !signature.variadic
        {
            refuse!(Invalid, "this function takes {} arguments", signature.params.len());
        }
        if self.frame.probes {
            self.check_arguments(&signature.params, args)?;
            self.note(Effects { is_trivial: false, is_nothrow: Ok(signature.noexcept.is_some()) });
        }
        self.result_type(signature.result)
    }

    /// The name of a callee that has neither a qualifier nor parentheses.
    fn unqualified_name(&self, callee: Term) -> Option<Name> {
        match self.form(callee) {
            Form::Spelled { global: false, levels, .. }
                if let [only] = levels[..]
                    && let Form::Level(name, ..) = self.form(only) =>
            {
                Some(name.clone())
            }
            _ => None,
        }
    }

    /// The member functions `class::name`, of which there may be none.
    pub(super) fn member_functions(
        &mut self,
        class: ScopeId,
        name: &str,
    ) -> Outcome<Vec<FunctionId>> {
        match self.member(class, name, Wanted::Any)? {
            None if self.is_incomplete(class) => Ok(Vec::new()),
            None => self.known_hierarchy(class).map(|_| Vec::new()),
            found => self.functions_in(found),
        }
    }

    /// Adds the functions that argument-dependent lookup finds.
    pub(super) fn add_associated(
        &mut self,
        name: &str,
        args: &[Term],
        functions: &mut Vec<FunctionId>,
    ) -> Outcome<()> {
        let (mut namespaces, mut found) = (HashSet::new(), Vec::new());
        for scope in self.associated_scopes(args)? {
            let friends = self.friend_functions(scope, name)?;
            functions.extend(
                friends.into_iter().filter(|id| !functions.contains(id)).collect::<Vec<_>>(),
            );
            let mut namespace = self.namespace_of(scope);
            while let Scope { inline: true, parent: Some(parent), .. } = self.scopes[namespace] {
                namespace = parent;
            }
            if !namespaces.insert(namespace) {
                continue;
            }
            if self.is_std(namespace) && self.scopes[scope].built_in && self.may_be_in_library(name)
            {
                refuse!(
                    UnknownName,
                    "the standard library may declare a `{name}` for these arguments"
                );
            }
            for home in self.inline_set(namespace)? {
                let own = self.functions_in(self.own(home, name, Wanted::Any))?;
                found.extend(own.into_iter().filter(|&id| !self.functions[id].hidden));
            }
        }
        self.spend(found.len() * (functions.len() + found.len()) / 64)?;
        let horizon = self.frame.view.horizon;
        let horizon = if self.frame.is_instance { horizon.max(self.present) } else { horizon };
        for id in found {
            let is_seen = self.functions[id].since <= horizon;
            functions.extend((is_seen && !functions.contains(&id)).then_some(id));
        }
        Ok(())
    }

    fn may_be_in_library(&self, name: &str) -> bool {
        name.starts_with("operator") || crate::prelude::standard::is_common_function(name)
    }

    /// The classes, enumerations and namespaces that the types of `args` are made of.
    fn associated_scopes(&mut self, args: &[Term]) -> Outcome<Vec<ScopeId>> {
        let (mut scopes, mut pending, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for &argument in args {
            if !matches!(self.form(argument), Form::Braces(_)) && !self.is_overload_set(argument) {
                pending.push(self.type_of(argument)?);
            } else if let Form::Functions(functions, given) =
                self.form(self.overloaded_name(argument))
            {
                pending.extend(
                    functions
                        .iter()
                        .flat_map(|&id| self.functions[id].ty.clone().ok())
                        .chain(given.iter().flat_map(|it| it.iter().copied())),
                );
            }
        }
        while let Some(term) = pending.pop() {
            self.spend(1)?;
            match *self.form(term) {
                _ if !seen.insert(term) || self.sort(term) == Sort::Value => {}
                Form::Template(id) => scopes.push(self.templates[id].scope),
                Form::Tag(tag) => {
                    scopes.extend(self.hierarchy(tag)?);
                    let Scope { parent, instance, .. } = &self.scopes[tag];
                    scopes.extend(
                        parent.filter(|&parent| self.scopes[parent].kind == ScopeKind::Class),
                    );
                    pending.extend(instance.iter().flat_map(|(_, args)| args.iter()));
                    if let Some(fault) =
                        scopes.iter().find_map(|&it| self.scopes[it].unread_base.as_ref())
                    {
                        return Err(fault.inherited());
                    }
                }
                ref form => form.for_each_child(|child| pending.push(child)),
            }
        }
        Ok(scopes)
    }

    /// The friends of `class` that have this name. Those of an instance are read when first sought.
    fn friend_functions(&mut self, class: ScopeId, name: &str) -> Outcome<Vec<FunctionId>> {
        while let Some(at) =
            self.scopes[class].unread_friends.iter().position(|(own, _)| **own == *name)
        {
            let (own, text) = self.model.scopes[class].unread_friends.remove(at);
            if let Err(fault) = self.replay(&text, |sema| sema.reader.declaration(sema, &text)) {
                self.model.scopes[class].unread_friends.push((own, text));
                return Err(fault);
            }
        }
        let friends = self.scopes[class].friend_functions.iter().copied();
        Ok(friends.filter(|&id| *self.functions[id].name.key() == *name).collect())
    }

    fn candidates(&self, name: Term) -> Outcome<(Vec<FunctionId>, Option<List>)> {
        match self.form(self.bare(name)) {
            Form::Functions(functions, given) => Ok((functions.to_vec(), given.clone())),
            _ => refuse!(NotModelled, "this does not name a function"),
        }
    }

    /// The function that a name means when nothing helps to choose among overloads.
    pub fn only_function(&mut self, name: Term) -> Outcome<FunctionId> {
        let (functions, given) = self.candidates(name)?;
        let key =
            functions.first().map_or_else(|| "".into(), |&first| self.functions[first].name.key());
        let (templates, plain): (Vec<_>, Vec<_>) =
            functions.iter().partition(|&&id| self.functions[id].parameters.is_some());
        match (self.most_constrained(&plain)?, given) {
            (_, Some(given)) => self.pick_instance(&key, &functions, &given, None),
            (Some(only), None) if templates.is_empty() => Ok(only),
            (_, None) if plain.is_empty() && !self.frame.probes => {
                self.pick_instance(&key, &functions, &[], None)
            }

            _ if self.frame.probes => refuse!(Invalid, "`{key}` is overloaded"),
            _ => refuse!(NotModelled, "`{key}` is overloaded; give its parameters"),
        }
    }

    pub(crate) fn function_of_type(&mut self, name: Term, ty: Term) -> Outcome<FunctionId> {
        let (functions, given) = self.candidates(name)?;
        let has_type = |&id: &FunctionId| {
            let function = &self.functions[id];
            let is_plain = given.is_none() && function.parameters.is_none();
            is_plain && function.ty.as_ref().is_ok_and(|&own| self.same_parameters(own, ty))
        };
        let plain: Vec<_> = functions.iter().copied().filter(has_type).collect();
        match self.most_constrained(&plain)? {
            Some(function) => Ok(function),
            None => {
                self.pick_instance("this", &functions, given.as_deref().unwrap_or(&[]), Some(ty))
            }
        }
    }

    /// The expression that a declaration keeps for later, as it is in the function `id`.
    pub(super) fn kept_expression(&mut self, id: FunctionId, text: &Deferred) -> Outcome<Term> {
        let args = self.home(Entity::Function(id)).1.unwrap_or_default();
        self.replay(text, |sema| {
            let expression = sema.reader.expression(sema, text)?;
            sema.substitute(expression, &args)
        })
    }

    pub(super) fn holds_for(&mut self, id: FunctionId, condition: &Condition) -> Outcome<bool> {
        match condition {
            Condition::Known(truth) => Ok(*truth),
            Condition::Kept(text) => {
                let expression = self.kept_expression(id, text)?;
                self.replay(text, |sema| sema.truth_of(expression))
            }
        }
    }

    pub(super) fn is_explicit(&mut self, id: FunctionId) -> Outcome<bool> {
        self.holds_for(id, &self.functions[id].explicit.clone())
    }
}

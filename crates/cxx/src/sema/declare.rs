//! Entering names in scopes, and telling a new entity from one that is declared again.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Sema, too_deep};

use crate::error::{Fault, Outcome, refuse};
use crate::lex::Name;
use crate::model::*;

impl Sema {
    pub(crate) fn new_scope(
        &mut self,
        kind: ScopeKind,
        name: Option<Name>,
        parent: ScopeId,
    ) -> Outcome<ScopeId> {
        self.spend(4)?;
        let depth = self.scopes[parent].depth + 1;
        if depth >= self.settings.limits.depth {
            return Err(too_deep());
        }
        let (instantiated, parent) = (self.scopes[parent].instantiated, Some(parent));
        Ok(self.model.scopes.add(Scope {
            kind,
            name,
            parent,
            outer: parent,
            depth,
            instantiated,
            built_in: self.in_prelude,
            ..Scope::default()
        }))
    }

    pub(crate) fn new_block(&mut self, outer: ScopeId) -> Outcome<ScopeId> {
        self.new_scope(ScopeKind::Block, None, outer)
    }

    pub(crate) fn entry_mut(&mut self, scope: ScopeId, name: &Name) -> &mut Entry {
        self.clock += 1;
        let since = if self.in_prelude { 0 } else { self.clock };
        if self.scopes[scope].kind != ScopeKind::Namespace && self.entry(scope, name).is_none() {
            self.model.scopes[scope].names.push(name.clone());
        }
        self.model.members.entry((scope, name.clone()), || Entry { since, ..Entry::default() })
    }

    /// Declares in `scope` all that `from`, which is no namespace, has declared.
    pub(crate) fn import(&mut self, scope: ScopeId, from: ScopeId) {
        for name in self.scopes[from].names.clone() {
            if let Some(meaning) = self.entry(from, &name).and_then(|it| it.ordinary.clone()) {
                self.declare(scope, &name, meaning);
            }
        }
    }

    pub(crate) fn declare(&mut self, scope: ScopeId, name: &Name, meaning: Meaning) {
        let now = self.now();
        let entry = self.entry_mut(scope, name);
        if entry.ordinary.replace(meaning).is_none() {
            entry.ordinary_since = now;
        }
    }

    pub(crate) fn declare_tag(&mut self, scope: ScopeId, name: &Name, tag: ScopeId) -> Outcome<()> {
        let meaning = Meaning::Term(self.term(Form::Tag(tag))?);
        let entry = self.entry_mut(scope, name);
        entry.ordinary.take_if(|meaning| matches!(meaning, Meaning::Unread(_)));
        entry.tag = Some(meaning);
        Ok(())
    }

    /// Changes the overloads of `name` in `scope`.
    pub(crate) fn overload(
        &mut self,
        scope: ScopeId,
        name: &Name,
        change: impl FnOnce(&mut Overloads),
    ) {
        let entry = self.entry_mut(scope, name);
        let mut overloads = match entry.ordinary.take() {
            Some(Meaning::Functions(overloads)) => overloads,
            Some(Meaning::Unread(fault)) => {
                Arc::new(Overloads { unread: Some(fault), ..Overloads::default() })
            }
            _ => Arc::default(),
        };
        change(Arc::make_mut(&mut overloads));
        entry.ordinary = Some(Meaning::Functions(overloads));
    }

    /// Notes that a refused declaration may have declared `name`, or specialized it.
    pub(crate) fn mark_unread(&mut self, scope: ScopeId, name: &Name, fault: &Fault) {
        if let Some(template) = self.own_template(scope, name) {
            self.model.templates[template].unread = Some(fault.clone());
            return;
        }
        match self.own(scope, name, Wanted::Any) {
            Some(Meaning::Functions(_)) => {
                self.overload(scope, name, |set| set.unread = Some(fault.clone()))
            }
            Some(Meaning::Term(term)) => {
                if let Some(class) =
                    self.tag_of(term).filter(|&class| self.scopes[class].parent == Some(scope))
                    && matches!(self.scopes[class].body, Body::Absent | Body::Open)
                {
                    self.model.scopes[class].body = Body::Broken(fault.clone());
                }
            }
            Some(_) => {}
            None => self.declare(scope, name, Meaning::Unread(fault.clone())),
        }
    }

    /// The namespace `name` in `parent`, which is made if it is new.
    pub(crate) fn open_namespace(
        &mut self,
        parent: ScopeId,
        name: Option<&Name>,
        inline: bool,
    ) -> Outcome<ScopeId> {
        let key = name.cloned().unwrap_or_else(|| "(anonymous namespace)".into());
        let homes = if name.is_some() { self.inline_set(parent)? } else { Vec::from([parent]) };
        let in_home = |home| match self.own(home, &key, Wanted::Any) {
            Some(Meaning::Namespace(known)) => Some(known),
            _ => None,
        };
        let mut originals = homes.into_iter().filter_map(in_home).map(|known| self.original(known));
        let original = originals.next();
        let is_homonym = originals.any(|other| Some(other) != original);
        if let Some(known) = in_home(parent).filter(|_| !is_homonym) {
            (self.model.scopes[known].kind, self.model.scopes[known].assumed) =
                (ScopeKind::Namespace, false);
            if inline && !self.scopes[known].inline {
                self.model.scopes[known].inline = true;
                self.model.scopes[parent].inline_namespaces.push(known);
            }
            return Ok(known);
        }
        let namespace = self.new_scope(ScopeKind::Namespace, name.cloned(), parent)?;
        let original = original.filter(|_| !is_homonym);
        let inline = inline || original.is_some_and(|original| self.scopes[original].inline);
        original.map(|original| self.add_twin(original, namespace)).transpose()?;
        (self.model.scopes[namespace].inline, self.model.scopes[namespace].is_homonym) =
            (inline, is_homonym);
        if inline {
            self.model.scopes[parent].inline_namespaces.push(namespace);
        } else if name.is_none() {
            self.model.scopes[parent].using_directives.push((namespace, 0));
        }
        self.declare(parent, &key, Meaning::Namespace(namespace));
        Ok(namespace)
    }

    fn add_twin(&mut self, original: ScopeId, new: ScopeId) -> Outcome<()> {
        let mut twins = self.scopes[original].twins.clone();
        twins.extend(twins.is_empty().then_some(original).into_iter().chain([new]));
        self.spend(twins.len() * twins.len())?;
        twins.iter().for_each(|&twin| self.model.scopes[twin].twins = twins.clone());
        self.model.scopes[new].abi_tags = self.scopes[original].abi_tags.clone();
        Ok(())
    }

    /// What tells a function from its overloads, template parameters aside.
    fn overload_key(
        &mut self,
        scope: ScopeId,
        function: &Function,
    ) -> Outcome<(ScopeId, FunctionName, Term)> {
        let mut ty = self.canonical(function.ty.clone()?);
        if function.parameters.is_some() && self.mentions(ty, |it| matches!(it, Form::Call(..)))? {
            ty = self.without_callees(ty)?;
        }
        let Some(signature) = self.signature(ty).cloned() else {
            refuse!(Invalid, "expected a function")
        };
        let result = match function.parameters {
            Some(_) => signature.result,
            None => self.builtin(Builtin::Void)?,
        };
        let ty = self.term(Form::Function(Signature {
            result,
            noexcept: None,
            convention: None,
            no_return: false,
            marks: signature.marks.iter().filter(|it| &*it.1 != "noescape").cloned().collect(),
            ..signature
        }))?;
        Ok((scope, function.name.clone(), ty))
    }

    /// The function in `scope` that `function` declares again.
    pub(crate) fn earlier_function(
        &mut self,
        scope: ScopeId,
        function: &Function,
    ) -> Outcome<Option<FunctionId>> {
        let key = self.overload_key(scope, function)?;
        self.spend(self.overloads.get(&key).map_or(0, Vec::len))?;
        let is_same = |&id: &FunctionId| {
            let other = &self.functions[id];
            let constraints = |it: &Parameter| (it.constraint.clone(), it.requires.clone());
            other.requires == function.requires
                && match (&other.parameters, &function.parameters) {
                    (Some(these), Some(those)) => {
                        Parameter::all_match(these, those)
                            && these.iter().map(constraints).eq(those.iter().map(constraints))
                    }
                    (these, those) => these.is_none() && those.is_none(),
                }
        };
        Ok(self.overloads.get(&key).and_then(|known| known.iter().copied().find(is_same)))
    }

    /// Of the constrained members that `function` may name, the one whose constraints hold.
    pub(crate) fn eligible_function(
        &mut self,
        scope: ScopeId,
        function: &Function,
    ) -> Outcome<Option<FunctionId>> {
        let key = self.overload_key(scope, function)?;
        let mut alike = self.overloads.get(&key).cloned().unwrap_or_default();
        alike.retain(|&id| self.functions[id].parameters.is_none());
        self.most_constrained(&alike)
    }

    pub(crate) fn now(&self) -> u32 {
        if self.in_prelude { 0 } else { self.clock + 1 }
    }

    pub(crate) fn add_function(&mut self, function: Function) -> Outcome<FunctionId> {
        let (key, scope, name) =
            (self.overload_key(function.scope, &function)?, function.scope, function.name.key());
        if let FunctionName::Operator(operator) = function.name
            && self.is_stray(&function)
        {
            self.stray_operators.insert(operator, ());
        }
        let is_template = function.parameters.is_some();
        let since = self.now();
        let id = self.model.functions.add(Function { since, ..function });
        self.overloads.entry(key, Vec::new).push(id);
        self.overload(scope, &name, |overloads| overloads.functions.push(id));
        if !is_template && self.scopes[scope].kind == ScopeKind::Class {
            self.model.scopes[scope].entities.push(Entity::Function(id));
        }
        Ok(id)
    }

    /// Whether no type of a function's parameters is of its namespace or an instance, which may lead there.
    fn is_stray(&self, function: &Function) -> bool {
        let leads_here = |&param: &Term| {
            self.is_dependent(param)
                || self.tag_of(self.referent(param)).is_some_and(|it| {
                    self.scopes[it].instance.is_some()
                        || self.encloses(function.scope, it)
                            && (function.scope != self.global
                                || self.namespace_of(it) == self.global)
                })
        };
        let params =
            function.ty.as_ref().ok().and_then(|&ty| self.signature(ty)).map(|it| &it.params);
        self.scopes[function.scope].kind == ScopeKind::Namespace
            && !function.hidden
            && params.is_some_and(|params| {
                !params.iter().any(leads_here)
                    && params.iter().any(|&it| self.tag_of(self.referent(it)).is_some())
            })
    }

    /// Adds what a later declaration says. The first decides the type as written, and linkage.
    pub(crate) fn redeclare_function(&mut self, id: FunctionId, later: Function) -> Outcome<()> {
        if let (Ok(own), Some(&Signature { no_return: true, .. })) =
            (self.function_signature(id), later.ty.as_ref().ok().and_then(|&ty| self.signature(ty)))
        {
            self.model.functions[id].ty =
                Ok(self.term(Form::Function(Signature { no_return: true, ..own }))?);
        }
        // An instance comes from the latest declaration, whose `const` a Microsoft symbol shows.
        if let (Ok(own), Some(Ok(ty)), true) = (
            self.function_signature(id),
            later.parameters.as_ref().and(Some(&later.ty)),
            self.settings.target.is_msvc(),
        ) && let Some(Signature { params, .. }) = self.signature(*ty).cloned()
            && !params.iter().any(|&it| matches!(self.form(it), Form::Decltype(_)))
        {
            self.model.functions[id].ty =
                Ok(self.term(Form::Function(Signature { params, ..own }))?);
        }
        let function = &mut self.model.functions[id];
        function.kernel |= later.kernel;
        function.hidden &= later.hidden;
        function.sides = [0, 1].map(|side| function.sides[side] || later.sides[side]);
        if !later.defaults.is_empty() {
            if function.is_imported {
                function.doubt = Some(crate::fault!(
                    NotModelled,
                    "a default argument that is declared after a `using` is not followed"
                ));
            }
            let lists = [&function.defaults, &later.defaults];
            let merge = |at| lists.iter().find_map(|list| list.get(at).cloned().flatten());
            function.defaults = (0..lists[0].len().max(lists[1].len())).map(merge).collect();
        }
        function.linkage.label = function.linkage.label.take().or(later.linkage.label);
        if let (Some(parameters), Some(later)) = (&mut function.parameters, later.parameters) {
            *parameters = with_defaults(parameters, &later);
        }
        Ok(())
    }

    /// Whether a variable of type `ty` is internal unless it is declared `extern` or `inline`.
    pub(crate) fn is_internal_constant(&self, ty: Term) -> bool {
        let qualifiers = self.qualifiers(ty);
        !self.settings.language.is_c()
            && qualifiers.has(Qualifiers::CONST)
            && !qualifiers.has(Qualifiers::VOLATILE)
    }

    /// Declares a template, or adds the defaults of another declaration of it.
    pub(crate) fn add_template(
        &mut self,
        scope: ScopeId,
        name: &Name,
        parameters: &Arc<[Parameter]>,
        kind: TemplateKind,
    ) -> Outcome<TemplateId> {
        if let Some(id) = self.own_template(scope, name) {
            let since = self.now();
            let template = &mut self.model.templates[id];
            if template.since == 0 && since != 0 {
                // The real declaration replaces the sketch that is built in.
                (template.since, template.definition, template.partials) =
                    (since, None, Vec::new());
            }
            if !Parameter::all_match(&template.parameters, parameters) {
                refuse!(Invalid, "`{name}` was declared with other template parameters");
            }
            template.parameters = with_defaults(&template.parameters, parameters);
            return Ok(id);
        }
        let unread = match self.own(scope, name, Wanted::Any) {
            Some(Meaning::Unread(fault)) => Some(fault),
            _ => None,
        };
        let since = self.now();
        let id = self.model.templates.add(Template {
            unread,
            since,
            ..Template::new(name.clone(), scope, parameters.clone(), kind)
        });
        let term = self.term(Form::Template(id))?;
        self.declare(scope, name, Meaning::Term(term));
        Ok(id)
    }
}

fn with_defaults(earlier: &[Parameter], later: &[Parameter]) -> Arc<[Parameter]> {
    let merge = |(earlier, later): (&Parameter, &Parameter)| Parameter {
        default: earlier.default.clone().or_else(|| later.default.clone()),
        ..earlier.clone()
    };
    earlier.iter().zip(later).map(merge).collect()
}

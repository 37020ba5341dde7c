//! Classes: completing them, and what follows from their bases.

use alloc::vec::Vec;

use super::Sema;
use crate::error::{Fault, Outcome, fault, refuse};
use crate::model::*;

impl Sema {
    /// Reads the definition of `class`, if it has one that is still unread.
    pub(crate) fn complete(&mut self, class: ScopeId) -> Outcome<()> {
        if let Scope {
            since: Some(since),
            instantiated: false,
            body: Body::Complete,
            was_tested,
            ..
        } = self.scopes[class]
            && (since > self.present || was_tested)
            && self.frame.probes
        {
            refuse!(NotModelled, "`{}` is tested before it is defined", self.scope_name(class));
        }
        let before = self.scopes[class].body.clone();
        let text = match (&before, self.scopes[class].instance.clone()) {
            (Body::Broken(fault), _) => return Err(fault.inherited()),
            (Body::Deferred(text), _) => Some(text.clone()),
            (Body::Absent, _) if self.scopes[class].is_specialization => None,
            (Body::Absent, None) if self.scopes[class].instantiated => {
                self.outside_definition(class)?
            }
            (Body::Absent, Some((template, args))) => {
                self.nested(|sema| sema.definition_for(template, &args))?
            }
            _ => None,
        };
        let Some(text) = text.filter(|text| !text.tokens[text.at].is(";")) else { return Ok(()) };
        let scope = &mut self.model.scopes[class];
        (scope.outer, scope.instantiated) = (Some(text.scope), true);
        let (since, sketches) =
            (scope.since.unwrap_or(u32::MAX), core::mem::take(&mut self.sketches));
        let read = self
            .as_of(since, |sema| sema.replay(&text, |sema| sema.reader.class(sema, &text, class)));
        self.sketches = sketches;
        if let Err(fault) = &read {
            self.model.scopes[class].body = Body::Broken(fault.clone());
        }
        read
    }

    /// Notes that a compiler needs the definition of `ty` by now, though it is read only when a symbol does.
    pub(crate) fn note_needed(&mut self, ty: Term) {
        self.settle_inheritance(self.element(ty));
        if let Some(class) = self.class_of(self.element(ty))
            && let Scope { instance: Some(_), since: None, built_in: false, .. } =
                self.scopes[class]
        {
            self.model.scopes[class].since = Some(self.present.min(self.clock));
        }
    }

    /// In a probe, refuses what a compiler asked of `class` before that had the member `name`, or all of them.
    pub(super) fn check_in_time(&self, class: ScopeId, name: Option<&str>) -> Outcome<()> {
        let Scope { names, instantiated, .. } = &self.scopes[class];
        let last = name.or_else(|| {
            names.iter().map(|it| &**it).rfind(|it| !it.starts_with('(') && *it != "operator =")
        });
        match last.and_then(|name| self.entry(class, name)) {
            Some(entry)
                if entry.since > self.present
                    && self.frame.probes
                    && !instantiated
                    && name != Some("operator =") =>
            {
                refuse!(NotModelled, "`{}` is tested before it is complete", self.scope_name(class))
            }
            _ => Ok(()),
        }
    }

    /// The text of a member class that is defined outside the template that it is in.
    fn outside_definition(&mut self, class: ScopeId) -> Outcome<Option<Deferred>> {
        let Scope { parent: Some(parent), name: Some(name), .. } = self.scopes[class].clone()
        else {
            return Ok(None);
        };
        match (self.defined_outside(parent, &name), self.scopes[parent].instance.clone()) {
            (None, _) => Ok(None),
            (Some(Some(pattern)), Some((template, args)))
                if self.templates[template].partials.is_empty() =>
            {
                self.bind(
                    &Pattern { text: Deferred { scope: parent, ..pattern.text }, ..pattern },
                    &args,
                )
                .map(Some)
            }
            _ => refuse!(
                NotModelled,
                "`{name}` is defined outside its class template, in a way that is not supported"
            ),
        }
    }

    /// Reads the definitions of `class::name` that its template has outside itself.
    pub(super) fn define_members(&mut self, class: ScopeId, name: &str) -> Outcome<()> {
        let Scope { instance: Some((id, args)), is_specialization: false, .. } =
            self.scopes[class].clone()
        else {
            return Ok(());
        };
        let Template { definition: Some(primary), partials, member_definitions, .. } =
            self.templates[id].clone()
        else {
            return Ok(());
        };
        let names = |pattern: &Pattern| {
            pattern.parameters.iter().map(|it| it.name.clone()).collect::<Vec<_>>()
        };
        // A body is read in the scope of its class, where the parameters have the class's names.
        for (_, pattern) in member_definitions.iter().filter(|(own, it)| {
            **own == *name && partials.is_empty() && names(it) == names(&primary)
        }) {
            let text = self.bind(pattern, &args)?;
            self.replay(&text, |sema| sema.reader.declaration(sema, &text))?;
        }
        Ok(())
    }

    pub(super) fn defined_outside(&self, scope: ScopeId, name: &str) -> Option<Option<Pattern>> {
        let instances = self
            .ancestry(scope)
            .filter(|&it| !self.scopes[it].is_specialization)
            .filter_map(|it| self.scopes[it].instance.as_ref());
        let mut all = instances.flat_map(|(template, _)| &self.templates[*template].outside);
        all.find(|(own, _)| **own == *name).map(|(_, pattern)| pattern.clone())
    }

    /// Whether a class that `complete` has seen is incomplete to a compiler too.
    pub(super) fn is_incomplete(&self, class: ScopeId) -> bool {
        let Scope { kind, body, assumed, built_in, .. } = &self.scopes[class];
        *kind == ScopeKind::Class
            && matches!(body, Body::Absent)
            && !assumed
            && !built_in
            && !self.directives.includes
    }

    /// Whether objects of type `ty` can be made.
    pub(super) fn is_complete(&mut self, ty: Term) -> Outcome<bool> {
        match self.class_of(self.element(ty)) {
            Some(class) => self.complete(class).map(|()| !self.is_incomplete(class)),
            None => Ok(!matches!(
                self.form(self.unqualified(ty)),
                Form::Builtin(Builtin::Void) | Form::Array(_, None)
            )),
        }
    }

    /// `class` and all its bases, each complete.
    pub(super) fn hierarchy(&mut self, class: ScopeId) -> Outcome<Vec<ScopeId>> {
        let (mut classes, mut next) = (Vec::from([class]), 0);
        while let Some(&class) = classes.get(next) {
            self.spend(1)?;
            self.complete(class)?;
            classes.extend(self.scopes[class].bases.iter().map(|base| base.class));
            next += 1;
        }
        Ok(classes)
    }

    /// Why `class` may have members or bases that are not known, if it may.
    pub(super) fn gap(&self, class: ScopeId) -> Option<Fault> {
        match &self.scopes[class] {
            Scope { unread: Some(fault), .. } => Some(fault.inherited()),
            Scope { body: Body::Absent, .. } | Scope { more_members: true, .. } => Some(fault!(
                UnknownName,
                "the definition of `{}` is not known",
                self.scope_name(class)
            )),
            _ => None,
        }
    }

    /// Refuses a question about more of a lambda than its call.
    pub(super) fn check_no_closure(&self, class: ScopeId) -> Outcome<()> {
        if self.scopes[class].is_closure {
            refuse!(NotModelled, "of a lambda, only calls are understood");
        }
        Ok(())
    }

    /// As [`Self::hierarchy`], for a question that a gap in it would leave open.
    pub(super) fn known_hierarchy(&mut self, class: ScopeId) -> Outcome<Vec<ScopeId>> {
        let classes = self.hierarchy(class)?;
        classes.iter().find_map(|&class| self.gap(class)).map_or(Ok(classes), Err)
    }

    /// As [`Self::hierarchy`], for a question about bases, fields or virtual functions.
    pub(super) fn known_bases(&mut self, class: ScopeId) -> Outcome<Vec<ScopeId>> {
        let classes = self.hierarchy(class)?;
        let is_known = |&class: &ScopeId| {
            self.is_incomplete(class)
                || self.scopes[class].more_members && !self.scopes[class].more_fields
        };
        classes
            .iter()
            .filter(|it| !is_known(it))
            .find_map(|&class| self.gap(class))
            .map_or(Ok(classes), Err)
    }

    /// Whether `base` is `class` or one of its bases.
    pub(super) fn derives(&mut self, class: ScopeId, base: ScopeId) -> Outcome<bool> {
        let classes = if class == base { Vec::from([base]) } else { self.hierarchy(class)? };
        let may_hide = |&class: &ScopeId| match &self.scopes[class] {
            Scope { built_in: true, .. } if !self.scopes[base].built_in => false,
            Scope { body: Body::Absent, .. } => !self.is_incomplete(class),
            scope => scope.unread_base.is_some() || scope.more_fields,
        };
        match classes.iter().find(|it| may_hide(it)).and_then(|&it| self.gap(it)) {
            Some(gap) if !classes.contains(&base) => Err(gap),
            _ => Ok(classes.contains(&base)),
        }
    }

    /// How many objects of `base` are in one of `class`.
    pub(super) fn count_subobjects(&mut self, class: ScopeId, base: ScopeId) -> Outcome<usize> {
        let (mut pending, mut shared, mut count) = (Vec::from([class]), Vec::new(), 0);
        while let Some(next) = pending.pop() {
            self.spend(1)?;
            count += usize::from(next == base);
            for inner in self.scopes[next]
                .bases
                .iter()
                .filter(|it| !it.is_virtual || !shared.contains(&it.class))
                .collect::<Vec<_>>()
            {
                shared.extend(inner.is_virtual.then_some(inner.class));
                pending.push(inner.class);
            }
        }
        Ok(count)
    }

    /// The index of each base on the way from `class` to `base`, if none is virtual.
    pub(super) fn path_to_base(
        &mut self,
        class: ScopeId,
        base: ScopeId,
    ) -> Outcome<Option<Vec<u32>>> {
        if class == base {
            return Ok(Some(Vec::new()));
        }
        for (index, inner) in self.scopes[class]
            .bases
            .clone()
            .into_iter()
            .enumerate()
            .filter(|(_, it)| !it.is_virtual)
        {
            if let Some(rest) = self.nested(|sema| sema.path_to_base(inner.class, base))? {
                return Ok(Some([index as u32].into_iter().chain(rest).collect()));
            }
        }
        Ok(None)
    }

    /// Why a base of `class` that is searched for unqualified names may have unknown members.
    pub(crate) fn unknown_base(&mut self, class: ScopeId) -> Outcome<Option<Fault>> {
        let Scope { bases, unread_base, .. } = &self.scopes[class];
        let mut gap = unread_base.as_ref().map(Fault::inherited);
        for base in bases.clone().into_iter().filter(|base| !base.dependent) {
            gap = gap.or(self.hierarchy(base.class)?.into_iter().find_map(|base| self.gap(base)));
        }
        Ok(gap)
    }

    /// Why `scope::name` was not found.
    pub(crate) fn missing_member(&mut self, scope: ScopeId, name: &str) -> Fault {
        let qualified = self.qualified_name(scope, name);
        if self.scopes[scope].kind == ScopeKind::Namespace {
            return fault!(UnknownName, "`{qualified}` is not declared");
        }
        self.known_hierarchy(scope)
            .err()
            .filter(|_| !self.is_incomplete(scope))
            .unwrap_or_else(|| fault!(Invalid, "`{qualified}` is not declared"))
    }

    /// Whether a class is a struct, a class or a union. An instance is what its definition says,
    /// but only once a compiler has had to read that, so one that differs is not decided unless that was in the first `count` declarations.
    pub fn class_key(&mut self, class: ScopeId, count: u32) -> Outcome<Option<Key>> {
        let Scope { key, instance, instantiated, body, .. } = &self.scopes[class];
        let Some((id, args)) =
            instance.clone().filter(|_| *instantiated || matches!(body, Body::Absent))
        else {
            return Ok(*key);
        };
        let Template { kind: TemplateKind::Class(declared), definition, partials, name, .. } =
            &self.templates[id]
        else {
            return Ok(*key);
        };
        let key_of = |text: &Deferred| Key::of(&text.tokens[text.at].text);
        let (declared, name) = (*declared, name.clone());
        let mut patterns = definition.iter().chain(partials.iter().map(|(_, pattern)| pattern));
        let text = patterns
            .any(|pattern| key_of(&pattern.text) != declared)
            .then(|| self.definition_for(id, &args))
            .transpose()?;
        if let Some(own) = text.flatten().map(|text| key_of(&text)).filter(|&it| it != declared) {
            if self.scopes[class].since.is_some_and(|it| it < count) {
                return Ok(Some(own));
            }
            refuse!(
                NotModelled,
                "`{name}` is declared with one of `struct` and `class` and defined with the other"
            );
        }
        Ok(Some(declared))
    }
}

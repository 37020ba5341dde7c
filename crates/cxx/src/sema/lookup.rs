//! Finding what a name means.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Sema;
use crate::error::{Outcome, refuse};
use crate::model::*;
use crate::prelude::standard::is_common_member;

/// Where a name without a qualifier is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoint {
    pub scope: ScopeId,
    /// Names that a namespace got after this many declarations are not seen.
    pub horizon: u32,
}

impl Sema {
    /// Looks up a name that has no qualifier. The prelude is the last resort.
    pub(crate) fn lookup_from(
        &mut self,
        from: Viewpoint,
        name: &str,
        wanted: Wanted,
    ) -> Outcome<Option<Meaning>> {
        let mut visited = Vec::new();
        if let Some(meaning) = self.lookup_outwards(from, name, wanted, &mut visited)? {
            return Ok(Some(meaning));
        }
        for scope in visited {
            if self.load_prelude(scope, name)? {
                return self.lookup_outwards(from, name, wanted, &mut Vec::new());
            }
        }
        Ok(None)
    }

    fn lookup_outwards(
        &mut self,
        from: Viewpoint,
        name: &str,
        wanted: Wanted,
        visited: &mut Vec<ScopeId>,
    ) -> Outcome<Option<Meaning>> {
        // A using-directive shows its names in the innermost namespace around both its ends.
        let mut nominated = Vec::new();
        let mut next = Some(from.scope);
        while let Some(scope) = next {
            self.spend(1)?;
            let mut found = None;
            if self.scopes[scope].kind == ScopeKind::Block {
                for (used, _) in self.scopes[scope].using_directives.clone() {
                    self.nominate(used, from.horizon, &mut nominated)?;
                }
            }
            if self.scopes[scope].kind == ScopeKind::Namespace {
                self.nominate(scope, from.horizon, &mut nominated)?;
                let shown = nominated.extract_if(.., |&mut other| self.encloses(scope, other));
                for namespace in shown.collect::<Vec<_>>() {
                    visited.push(namespace);
                    let mut own = self.seen(namespace, name, wanted, from.horizon);
                    // Friends hide nothing in an outer namespace.
                    own.take_if(|it| namespace != self.global && matches!(it, Meaning::Functions(set) if set.unread.is_none() && set.functions.iter().all(|&id| self.functions[id].hidden)));
                    found = self.merge(name, found, own)?;
                }
            } else {
                found = self.class_member(scope, name, wanted, false)?;
                if found.is_none()
                    && is_common_member(name)
                    && let Some(gap) = self.unknown_base(scope)?
                {
                    return Err(gap);
                }
                let is_dependent = found.is_some()
                    && self.scopes[scope].instantiated
                    && !self.entry(scope, name).is_some_and(|it| it.is_fixed);
                self.dependent_lookups = self.dependent_lookups.wrapping_add(is_dependent.into());
            }
            if found.is_some() {
                return Ok(found);
            }
            next = self.scopes[scope].outer;
        }
        Ok(None)
    }

    /// What `namespace` itself had as `name` after `horizon` declarations.
    fn seen(
        &self,
        namespace: ScopeId,
        name: &str,
        wanted: Wanted,
        horizon: u32,
    ) -> Option<Meaning> {
        let entry = self.entry(namespace, name).filter(|entry| entry.since <= horizon)?;
        if entry.tag.is_some() && entry.ordinary_since > horizon {
            return entry.tag.clone();
        }
        let mut overloads = match self.own(namespace, name, wanted)? {
            Meaning::Functions(overloads) => overloads,
            other => return Some(other),
        };
        let is_seen = |&id: &FunctionId| {
            self.functions[id].since <= horizon
                && !overloads.used.iter().any(|it| it.function == id && it.since > horizon)
        };
        if horizon != u32::MAX && !overloads.functions.iter().all(is_seen) {
            let functions = overloads.functions.iter().copied().filter(is_seen).collect();
            Arc::make_mut(&mut overloads).functions = functions;
        }
        match overloads.functions.is_empty() && overloads.unread.is_none() {
            true => entry.tag.clone(),
            false => Some(Meaning::Functions(overloads)),
        }
    }

    /// Adds `namespace`, and all that it shows, to `namespaces`.
    fn nominate(
        &mut self,
        namespace: ScopeId,
        horizon: u32,
        namespaces: &mut Vec<ScopeId>,
    ) -> Outcome<()> {
        let mut pending = Vec::from([namespace]);
        while let Some(next) = pending.pop() {
            self.spend(namespaces.len().div_ceil(16))?;
            if !namespaces.contains(&next) {
                namespaces.push(next);
                let scope = &self.scopes[next];
                pending.extend(&scope.inline_namespaces);
                pending.extend(scope.used_by(horizon));
                pending.extend(&scope.twins);
            }
        }
        Ok(())
    }

    /// `namespace` and the inline namespaces in it.
    pub(crate) fn inline_set(&mut self, namespace: ScopeId) -> Outcome<Vec<ScopeId>> {
        let (mut set, mut next) = (Vec::from([namespace]), 0);
        while let Some(&scope) = set.get(next) {
            self.spend(1)?;
            let Scope { inline_namespaces, twins, .. } = &self.scopes[scope];
            let mut new = [&inline_namespaces[..], twins].concat();
            self.spend((new.len() * set.len()) / 64)?;
            new.retain(|scope| !set.contains(scope));
            set.extend(new);
            next += 1;
        }
        Ok(set)
    }

    fn merge(
        &mut self,
        name: &str,
        first: Option<Meaning>,
        second: Option<Meaning>,
    ) -> Outcome<Option<Meaning>> {
        Ok(match (first, second) {
            (None, only) | (only, None) => only,
            (first, second) if first == second => first,
            (Some(Meaning::Namespace(a)), Some(Meaning::Namespace(b)))
                if self.original(a) == self.original(b) =>
            {
                Some(Meaning::Namespace(a))
            }
            (Some(Meaning::Functions(mut first)), Some(Meaning::Functions(second))) => {
                self.spend((first.functions.len() * second.functions.len()).div_ceil(64))?;
                let new = second.functions.iter().filter(|id| !first.functions.contains(id));
                let new: Vec<_> = new.copied().collect();
                let merged = Arc::make_mut(&mut first);
                merged.functions.extend(new);
                merged.unread = merged.unread.take().or_else(|| second.unread.clone());
                Some(Meaning::Functions(first))
            }
            (unread @ Some(Meaning::Unread(_)), _) | (_, unread @ Some(Meaning::Unread(_))) => {
                unread
            }
            (Some(Meaning::Functions(friends)), other)
            | (other, Some(Meaning::Functions(friends)))
                if friends.unread.is_none()
                    && friends.functions.iter().all(|&id| self.functions[id].hidden) =>
            {
                other
            }
            // Instances of one template that are both bases leave its name.
            (Some(Meaning::Term(a)), Some(Meaning::Term(b)))
                if let Some(template) = self.as_template(a)?
                    && self.as_template(b)? == Some(template)
                    && matches!(*self.form(template), Form::Template(id) if *self.templates[id].name == *name) =>
            {
                Some(Meaning::Term(template))
            }
            _ => refuse!(NotModelled, "`{name}` is ambiguous"),
        })
    }

    /// Looks up `scope::name`.
    pub(crate) fn member(
        &mut self,
        scope: ScopeId,
        name: &str,
        wanted: Wanted,
    ) -> Outcome<Option<Meaning>> {
        self.member_from(Viewpoint { scope, horizon: u32::MAX }, name, wanted)
    }

    /// The same, among what a namespace had at some time.
    pub(crate) fn member_from(
        &mut self,
        from: Viewpoint,
        name: &str,
        wanted: Wanted,
    ) -> Outcome<Option<Meaning>> {
        let scope = from.scope;
        if self.scopes[scope].kind == ScopeKind::Undeclared {
            self.load_prelude(scope, name)?;
        }
        if self.scopes[scope].kind != ScopeKind::Namespace {
            self.complete(scope)?;
            if name == "operator =" && matches!(self.scopes[scope].body, Body::Complete) {
                self.declare_implicit(scope)?;
            }
            return self.class_member(scope, name, wanted, true);
        }
        match self.namespace_member(from, name, wanted)? {
            None if self.load_prelude(scope, name)? => self.namespace_member(from, name, wanted),
            found => Ok(found),
        }
    }

    /// What `std::name` means.
    pub(crate) fn in_std(&mut self, name: &str) -> Outcome<Option<Meaning>> {
        match self.member(self.global, "std", Wanted::Scope)? {
            Some(Meaning::Namespace(std)) => self.member(std, name, Wanted::Any),
            _ => Ok(None),
        }
    }

    fn namespace_member(
        &mut self,
        from: Viewpoint,
        name: &str,
        wanted: Wanted,
    ) -> Outcome<Option<Meaning>> {
        let (mut pending, mut seen) = (Vec::from([from.scope]), hashbrown::HashSet::new());
        let mut found = None;
        while let Some(next) = pending.pop() {
            let (set, mut here) = (self.inline_set(next)?, None);
            for &scope in &set {
                here = self.merge(name, here, self.seen(scope, name, wanted, from.horizon))?;
            }
            if here.is_none() {
                let used = set.iter().flat_map(|&scope| self.scopes[scope].used_by(from.horizon));
                pending.extend(used.filter(|&used| seen.insert(used)));
            }
            found = self.merge(name, found, here)?;
        }
        Ok(found)
    }

    fn class_member(
        &mut self,
        class: ScopeId,
        name: &str,
        wanted: Wanted,
        qualified: bool,
    ) -> Outcome<Option<Meaning>> {
        if let Some(meaning) = self.own(class, name, wanted) {
            return Ok(Some(meaning));
        }
        let scope = &self.scopes[class];
        if scope.kind == ScopeKind::Class && !scope.assumed && scope.name.as_deref() == Some(name) {
            return Ok(Some(Meaning::Term(self.term(Form::Tag(class))?)));
        }
        let mut found = None;
        for base in scope.bases.clone().iter().filter(|base| qualified || !base.dependent) {
            let inherited = self.nested(|sema| {
                sema.complete(base.class)?;
                sema.class_member(base.class, name, wanted, true)
            })?;
            if found.is_some()
                && inherited.is_some()
                && found != inherited
                && self.frame.probes
                && !self.has_virtual_base(class)?
            {
                let is_read = |it: &Option<Meaning>| !matches!(it, Some(Meaning::Unread(_)));
                if is_read(&found) && is_read(&inherited) {
                    refuse!(Invalid, "`{name}` is in several bases");
                }
            }
            if found.is_some()
                && inherited.is_some()
                && found != inherited
                && let Some(owner) = self.dominant_owner(class, name)?
            {
                return Ok(self.own(owner, name, wanted));
            }
            found = self.merge(name, found, inherited)?;
        }
        Ok(found)
    }

    /// The base whose member `name` hides those of all the others, which are virtual bases of it.
    fn dominant_owner(&mut self, class: ScopeId, name: &str) -> Outcome<Option<ScopeId>> {
        let mut owners = self.hierarchy(class)?;
        owners.retain(|&it| self.entry(it, name).is_some());
        for &owner in &owners {
            let hides = |&other: &ScopeId| {
                Outcome::Ok(
                    other == owner
                        || self.derives(owner, other)? && self.count_subobjects(class, other)? == 1,
                )
            };
            if owners.iter().map(hides).collect::<Outcome<Vec<_>>>()?.iter().all(|&it| it) {
                return Ok(Some(owner));
            }
        }
        Ok(None)
    }

    /// The term that a name stands for, with any template arguments.
    pub(crate) fn denote(
        &mut self,
        name: &str,
        meaning: Meaning,
        args: Option<List>,
    ) -> Outcome<Term> {
        match (meaning, args) {
            (Meaning::Unread(fault), _) => Err(fault.inherited()),
            (Meaning::Functions(overloads), args) => match &overloads.unread {
                Some(fault) => Err(fault.inherited()),
                None if let ("(conversion)", Some(&[ty])) = (name, args.as_deref()) => {
                    let is_it =
                        |&id: &FunctionId| self.functions[id].name == FunctionName::Conversion(ty);
                    let named: Arc<[_]> =
                        overloads.functions.iter().copied().filter(is_it).collect();
                    if named.is_empty() || self.is_dependent(ty) {
                        refuse!(
                            NotModelled,
                            "which conversion function this names is not worked out"
                        );
                    }
                    self.term(Form::Functions(named, None))
                }
                None => {
                    self.spend(overloads.functions.len() / 16)?;
                    self.term(Form::Functions(overloads.functions[..].into(), args))
                }
            },
            (Meaning::Term(term), None) => Ok(term),
            (Meaning::Term(term), Some(args)) => match self.as_template(term)? {
                Some(template) => self.apply(template, &args),
                None => refuse!(Invalid, "`{name}` is not a template"),
            },
            (Meaning::Variable(id), None) => self.term(Form::Variable(id)),
            (Meaning::Variable(_), Some(_)) => refuse!(Invalid, "`{name}` is not a template"),
            (Meaning::Namespace(_), _) => refuse!(Invalid, "`{name}` is a namespace"),
        }
    }

    /// The template that `term` names. Inside an instance, its name is the template's too.
    pub(crate) fn as_template(&mut self, term: Term) -> Outcome<Option<Term>> {
        match *self.form(term) {
            Form::Tag(class) => match self.scopes[class].instance {
                Some((template, _)) => self.term(Form::Template(template)).map(Some),
                None => Ok(None),
            },
            _ => Ok((self.sort(term) == Sort::Template).then_some(term)),
        }
    }
}

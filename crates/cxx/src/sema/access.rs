//! What may be named from where. Only a probe asks.

use alloc::vec::Vec;

use super::Sema;
use crate::error::{Outcome, refuse};
use crate::lex::Name;
use crate::model::*;

impl Sema {
    /// In a probe, checks that `class::name`, or that overload of it, can be named here.
    pub(crate) fn check_access(
        &mut self,
        class: ScopeId,
        name: &str,
        function: Option<FunctionId>,
    ) -> Outcome<()> {
        if !self.frame.probes {
            return Ok(());
        }
        let classes = self.hierarchy(class)?;
        let Some((owner, access)) =
            classes.into_iter().find_map(|it| Some((it, self.access_in(it, name, function)?)))
        else {
            return Ok(());
        };
        let needs_object = match (function, self.own(owner, name, Wanted::Any)) {
            (Some(id), _) => self.has_this(id),
            (_, Some(Meaning::Variable(id))) => self.variables[id].field,
            _ => false,
        };
        let is_allowed = match access {
            Access::Public => true,
            _ if self.is_privileged(owner) => true,
            Access::Private => false,
            Access::Protected => self.is_heir(class, owner, needs_object)?,
        };
        if !is_allowed {
            self.check_no_alias(owner, name)?;
            if self.frame.asker.is_some_and(|it| self.is_inside_friend(owner, it)) {
                refuse!(
                    NotModelled,
                    "compilers differ on whether a concept has the access of its user"
                );
            }
            refuse!(Invalid, "`{}` is not accessible here", self.qualified_name(owner, name));
        }
        if needs_object && class != owner && self.count_subobjects(class, owner)? > 1 {
            refuse!(Invalid, "the base `{}` is ambiguous", self.scope_name(owner));
        }
        self.check_base(class, owner)
    }

    /// The access with which `class` itself declares `name`, or that overload of it, if it does.
    fn access_in(
        &self,
        class: ScopeId,
        name: &str,
        function: Option<FunctionId>,
    ) -> Option<Access> {
        let Some(entry) = self.entry(class, name) else {
            // A class has its own name as a public member.
            return (self.scope_name(class) == name).then_some(Access::Public);
        };
        let access = match (function, &entry.ordinary) {
            (Some(id), _) if self.functions[id].scope == class => self.functions[id].linkage.access,
            (Some(id), Some(Meaning::Functions(overloads))) => {
                overloads.used.iter().find(|it| it.function == self.declared(id))?.access
            }
            _ => entry.access,
        };
        Some(access.unwrap_or(Access::Public))
    }

    /// An alias template of `class` has its access, but leaves no trace in the types that it stands for.
    fn check_no_alias(&mut self, class: ScopeId, name: &str) -> Outcome<()> {
        for own in self.scopes[class].names.clone() {
            if let Some(id) = self.own_template(class, &own) && let TemplateKind::Alias(pattern) = self.templates[id].kind
   && self.mentions(pattern, |form| matches!(form, Form::Member { name: sought, .. } | Form::Access { name: sought, .. } if **sought == *name))? {
   refuse!(NotModelled, "whether `{name}` is named through `{own}`, which has access, is not worked out"); }
        }
        Ok(())
    }

    /// In a probe, checks that `base` can be reached from `class` here.
    pub(super) fn check_base(&mut self, class: ScopeId, base: ScopeId) -> Outcome<()> {
        let (mut pending, mut is_closed) = (Vec::from([class]), false);
        while let Some(next) = pending.pop().filter(|_| self.frame.probes) {
            self.spend(1)?;
            if next == base {
                return Ok(());
            }
            for Base { class: inner, access, .. } in self.scopes[next].bases.clone() {
                let is_open = access == Access::Public
                    || self.is_privileged(next)
                    || access == Access::Protected && self.is_heir(class, next, false)?;
                is_closed |= !is_open;
                pending.extend(is_open.then_some(inner));
            }
        }
        if is_closed {
            refuse!(Invalid, "the base `{}` is not accessible here", self.scope_name(base));
        }
        Ok(())
    }

    /// Whether this place is inside `class` or one of its friends.
    fn is_privileged(&self, class: ScopeId) -> bool {
        let around = self
            .ancestry(self.frame.view.scope)
            .find(|&it| self.scopes[it].kind != ScopeKind::Block);
        self.is_friend(class, self.frame.template.as_ref(), around, None)
            || self.is_inside_friend(class, self.frame.view.scope)
    }

    fn is_inside_friend(&self, class: ScopeId, place: ScopeId) -> bool {
        self.ancestry(place).any(|scope| {
            let Scope { kind, name, parent, .. } = &self.scopes[scope];
            scope == class
                || *kind == ScopeKind::Class
                    && self.is_friend(
                        class,
                        name.as_ref(),
                        *parent,
                        Some(scope).filter(|_| self.frame.template.is_none()),
                    )
        })
    }

    /// `asker` is the class of that name. clang lets the function templates of any instance in.
    fn is_friend(
        &self,
        class: ScopeId,
        name: Option<&Name>,
        home: Option<ScopeId>,
        asker: Option<ScopeId>,
    ) -> bool {
        let is_home = |own| home.is_some_and(|it| self.original(it) == self.original(own));
        self.scopes[class].friends.iter().any(|it| {
            Some(&it.name) == name
                && it.home.is_none_or(is_home)
                && it.instance.zip(asker).is_none_or(|(a, b)| a == b)
        })
    }

    /// Whether this place sees a protected member of `owner`, as `class` inherits it. One that
    /// `needs_object` is seen only in an object of the class that asks.
    pub(super) fn is_heir(
        &mut self,
        class: ScopeId,
        owner: ScopeId,
        needs_object: bool,
    ) -> Outcome<bool> {
        if self.frame.base == Some(class) {
            return Ok(true);
        }
        for heir in self.hierarchy(class)? {
            if self.is_privileged(heir) && self.hierarchy(heir)?.contains(&owner) {
                return Ok(true);
            }
        }
        for scope in
            self.ancestry(self.frame.view.scope).filter(|_| !needs_object).collect::<Vec<_>>()
        {
            if self.scopes[scope].kind == ScopeKind::Class
                && self.hierarchy(scope)?.contains(&owner)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

//! Where a scope or an entity is, and what it has declared.

use super::Key;
use alloc::string::String;
use alloc::vec::Vec;

use super::*;
use crate::error::{Fault, Outcome, fault, refuse};
use crate::lex::Name;

/// Which declarations a lookup considers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Any,
    /// What can stand before `::`.
    Scope,
    /// What can stand after `struct` or `enum`.
    Tag,
}

/// The key of a member, with its name borrowed.
#[derive(Hash)]
struct Sought<'a>(ScopeId, &'a str);

impl hashbrown::Equivalent<(ScopeId, Name)> for Sought<'_> {
    fn equivalent(&self, (scope, name): &(ScopeId, Name)) -> bool {
        self.0 == *scope && *self.1 == **name
    }
}

impl Model {
    pub fn entry(&self, scope: ScopeId, name: &str) -> Option<&Entry> {
        self.members.get(&Sought(scope, name))
    }

    /// `scope`, and the scopes in which a lookup goes on from there.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        core::iter::successors(Some(scope), |&scope| self.scopes[scope].outer)
    }

    /// What `scope` itself has declared as `name`.
    pub fn own(&self, scope: ScopeId, name: &str, wanted: Wanted) -> Option<Meaning> {
        let entry = self.entry(scope, name)?;
        let ordinary = entry.ordinary.as_ref().filter(|meaning| match (wanted, meaning) {
            (Wanted::Any, _) | (_, Meaning::Unread(_)) => true,
            (Wanted::Scope, Meaning::Namespace(_)) => true,
            (Wanted::Scope, Meaning::Term(term)) => self.sort(*term) != Sort::Value,
            (Wanted::Tag, Meaning::Term(term)) => {
                self.scopes[scope].kind == ScopeKind::Block || self.sort(*term) == Sort::Template
            }
            (Wanted::Tag, Meaning::Namespace(scope)) => self.scopes[*scope].assumed,
            _ => false,
        });
        match wanted {
            Wanted::Tag => entry.tag.as_ref().or(ordinary).cloned(),
            _ => ordinary.or(entry.tag.as_ref()).cloned(),
        }
    }

    /// The template that `scope` has declared as `name`.
    pub fn own_template(&self, scope: ScopeId, name: &str) -> Option<TemplateId> {
        match self.own(scope, name, Wanted::Any)? {
            Meaning::Term(term) => match *self.form(term) {
                Form::Template(id) if self.templates[id].scope == scope => Some(id),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn ancestry(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        core::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        self.ancestry(inner).any(|scope| self.original(scope) == self.original(outer))
    }

    /// The first of the scopes that are the same namespace as `scope`.
    pub fn original(&self, scope: ScopeId) -> ScopeId {
        self.scopes[scope].twins.first().copied().unwrap_or(scope)
    }

    /// `name` with the scopes around it, for messages.
    pub fn qualified_name(&self, scope: ScopeId, name: &str) -> String {
        let scopes = self.ancestry(scope).filter(|&scope| scope != self.global);
        let mut names: Vec<&str> = scopes.map(|scope| self.scope_name(scope)).collect();
        names.reverse();
        names.push(name);
        names.join("::")
    }

    pub fn scope_name(&self, scope: ScopeId) -> &str {
        match &self.scopes[scope] {
            Scope { name: Some(name), .. } => name,
            Scope { kind: ScopeKind::Namespace, .. } => "(anonymous namespace)",
            _ => "(unnamed)",
        }
    }

    pub fn is_std(&self, scope: ScopeId) -> bool {
        let scope = &self.scopes[scope];
        scope.parent == Some(self.global)
            && scope.kind != ScopeKind::Class
            && scope.name.as_deref() == Some("std")
    }

    pub fn is_anonymous_namespace(&self, scope: ScopeId) -> bool {
        let Scope { kind, name, parent, .. } = &self.scopes[scope];
        *kind == ScopeKind::Namespace && name.is_none() && parent.is_some()
    }

    pub fn in_anonymous_namespace(&self, scope: ScopeId) -> bool {
        self.ancestry(scope).any(|scope| self.is_anonymous_namespace(scope))
    }

    pub fn linkage(&self, entity: Entity) -> &Linkage {
        match entity {
            Entity::Function(id) => &self.functions[id].linkage,
            Entity::Variable(id) => &self.variables[id].linkage,
        }
    }

    /// The scope of an entity, and its template arguments.
    pub fn home(&self, entity: Entity) -> (ScopeId, Option<List>) {
        match entity {
            Entity::Function(id) => {
                let Function { scope, instance, .. } = &self.functions[id];
                (*scope, instance.as_ref().map(|(_, args)| args.clone()))
            }
            Entity::Variable(id) => {
                let Variable { scope, instance, .. } = &self.variables[id];
                (*scope, instance.as_ref().map(|(_, args)| args.clone()))
            }
        }
    }

    pub fn has_this(&self, id: FunctionId) -> bool {
        let function = &self.functions[id];
        self.scopes[function.scope].kind == ScopeKind::Class && !function.linkage.is_static
    }

    /// The function itself, or the template that it is an instance of.
    pub fn declared(&self, id: FunctionId) -> FunctionId {
        self.functions[id].instance.as_ref().map_or(id, |(template, _)| *template)
    }

    pub fn field(&self, id: VariableId) -> Option<&Field> {
        let Variable { scope, position, field, .. } = self.variables[id];
        self.scopes[scope].fields.get(position).filter(|_| field)
    }

    /// The class whose member a field counts as, which for that of an anonymous union is further out.
    pub fn named_owner(&self, mut class: ScopeId) -> ScopeId {
        while let Some(outer) =
            self.scopes[class].parent.filter(|&it| self.anonymous_position(it, class).is_some())
        {
            class = outer;
        }
        class
    }

    /// Which field of `class` the anonymous union or struct `inner` is.
    pub fn anonymous_position(&self, class: ScopeId, inner: ScopeId) -> Option<usize> {
        let is_it =
            |field: &Field| field.variable.is_none() && self.class_of(field.ty) == Some(inner);
        self.scopes[class].fields.iter().position(is_it)
    }

    pub fn is_union(&self, class: ScopeId) -> bool {
        self.scopes[class].key == Some(Key::Union)
    }

    /// The innermost namespace that is or holds `scope`.
    pub fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        self.ancestry(scope)
            .find(|&it| self.scopes[it].kind == ScopeKind::Namespace)
            .unwrap_or(self.global)
    }

    pub fn function_signature(&self, id: FunctionId) -> Outcome<Signature> {
        let ty = self.functions[id].ty.as_ref().map_err(Fault::inherited)?;
        self.signature(*ty).cloned().ok_or_else(|| fault!(Invalid, "expected a function"))
    }

    /// Which of its class's unnamed types `scope` is, if it is one.
    pub fn unnamed_number(&self, scope: ScopeId) -> Option<usize> {
        let Scope { name: None, parent: Some(parent), .. } = self.scopes[scope] else {
            return None;
        };
        let known = self.scopes[parent].unnamed.iter().map_while(|&it| it);
        known.filter(|&it| self.scopes[it].name.is_none()).position(|it| it == scope)
    }

    /// The name of a class or a namespace, which a symbol cannot do without.
    pub fn linkage_name(&self, scope: ScopeId) -> Outcome<Name> {
        match &self.scopes[scope].name {
            Some(name) => Ok(name.clone()),
            None => refuse!(
                NotModelled,
                "the symbol needs an unnamed type, which each compiler numbers in its own way"
            ),
        }
    }
}

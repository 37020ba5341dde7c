//! Virtual functions and virtual bases.

use alloc::vec::Vec;

use super::Sema;
use crate::error::{Fault, Outcome, refuse};
use crate::model::*;

impl Sema {
    /// Whether a function is declared virtual, or overrides one that is.
    pub fn is_virtual(&mut self, id: FunctionId) -> Outcome<bool> {
        Ok(self.functions[id].is_virtual || self.overrides(id)?)
    }

    pub(super) fn overrides(&mut self, id: FunctionId) -> Outcome<bool> {
        let Function { name, scope, instance, .. } = self.functions[id].clone();
        if instance.is_some() || name == FunctionName::Constructor || !self.has_this(id) {
            return Ok(false);
        }
        let (key, mut gap) =
            (name.key(), self.scopes[scope].unread_base.as_ref().map(Fault::inherited));
        for base in self.hierarchy(scope)?.into_iter().skip(1) {
            let is_plain = self.scopes[base].more_members && !self.scopes[base].more_fields;
            gap = gap.or_else(|| self.gap(base).filter(|_| !is_plain));
            match self.functions_in(self.own(base, &key, Wanted::Any)) {
                Ok(others)
                    if others.iter().any(|&other| {
                        self.functions[other].is_virtual && self.has_same_slot(id, other)
                    }) =>
                {
                    return Ok(true);
                }
                others => gap = gap.or(others.err()),
            }
        }
        gap.map_or(Ok(false), Err)
    }

    pub(super) fn has_same_slot(&self, a: FunctionId, b: FunctionId) -> bool {
        let (a, b) = (&self.functions[a], &self.functions[b]);
        a.name == b.name && matches!((&a.ty, &b.ty), (&Ok(a), &Ok(b)) if self.same_parameters(a, b))
    }

    pub(super) fn own_functions(&self, class: ScopeId) -> impl Iterator<Item = FunctionId> + '_ {
        self.scopes[class]
            .entities
            .iter()
            .filter_map(|entity| if let Entity::Function(id) = entity { Some(*id) } else { None })
    }

    /// Those of its own that are declared so.
    pub(super) fn virtual_functions(&self, class: ScopeId) -> Vec<FunctionId> {
        self.own_functions(class).filter(|&id| self.functions[id].is_virtual).collect()
    }

    /// `class` and its bases, if all their fields and virtual functions are known.
    pub(super) fn regular_hierarchy(&mut self, class: ScopeId) -> Outcome<Vec<ScopeId>> {
        let classes = self.known_bases(class)?;
        match classes.iter().find(|&&it| self.scopes[it].irregular) {
            Some(&class) => refuse!(
                NotModelled,
                "the members of `{}` are not all known",
                self.scope_name(class)
            ),
            None => Ok(classes),
        }
    }

    pub(super) fn is_polymorphic(&mut self, class: ScopeId) -> Outcome<bool> {
        let has_any = |sema: &Self, classes: Vec<ScopeId>| {
            classes.iter().any(|&it| !sema.virtual_functions(it).is_empty())
        };
        Ok(self.hierarchy(class).map(|it| has_any(self, it))?
            || self.regular_hierarchy(class).map(|_| false)?)
    }

    pub(super) fn has_virtual_destructor(&mut self, class: ScopeId) -> Outcome<bool> {
        let classes = self.regular_hierarchy(class)?;
        Ok(classes
            .iter()
            .flat_map(|&it| self.virtual_functions(it))
            .any(|id| self.functions[id].name == FunctionName::Destructor))
    }

    pub(super) fn is_abstract(&mut self, class: ScopeId) -> Outcome<bool> {
        let classes = self.regular_hierarchy(class)?;
        for id in classes
            .iter()
            .flat_map(|&it| self.virtual_functions(it))
            .filter(|&id| self.functions[id].is_pure)
            .collect::<Vec<_>>()
        {
            let Function { scope, ref name, .. } = self.functions[id];
            let mut is_overridden = *name == FunctionName::Destructor && scope != class;
            for &other in classes.iter().filter(|&&other| other != scope) {
                let has_own = self.own_functions(other).any(|own| self.has_same_slot(own, id));
                is_overridden |= has_own && self.derives(other, scope)?;
            }
            if !is_overridden {
                return Ok(true);
            }
            if self.count_subobjects(class, scope)? > 1 {
                refuse!(
                    NotModelled,
                    "whether a class with a repeated base is abstract is not worked out"
                );
            }
        }
        Ok(false)
    }

    pub fn has_virtual_base(&mut self, class: ScopeId) -> Outcome<bool> {
        let classes = self.known_bases(class)?;
        Ok(classes.iter().any(|&class| self.scopes[class].bases.iter().any(|base| base.is_virtual)))
    }

    /// Whether a class has no data, and no pointer to a table.
    pub(super) fn is_empty(&mut self, class: ScopeId) -> Outcome<bool> {
        if self.is_polymorphic(class)? || self.has_virtual_base(class)? {
            return Ok(false);
        }
        for field in self
            .hierarchy(class)?
            .iter()
            .flat_map(|&it| self.scopes[it].fields.clone())
            .collect::<Vec<_>>()
        {
            let takes_room = match self.class_of(field.ty).filter(|_| field.overlaps) {
                Some(inner) => !self.nested(|sema| sema.is_empty(inner))?,
                None => field.width != Some(Ok(0)),
            };
            if takes_room {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

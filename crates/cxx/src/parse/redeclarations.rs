//! Which function a declaration names: a new one, an earlier one, or an instance.

use alloc::vec::Vec;

use super::Parser;
use super::declarations::Head;
use super::declarators::Declared;
use crate::error::{Outcome, fault, refuse};
use crate::model::*;

impl Parser<'_> {
    /// Finds the function that a declaration names, or adds it.
    pub(super) fn enter_function(
        &mut self,
        mut function: Function,
        declared: &Declared,
        head: &Head,
    ) -> Outcome<FunctionId> {
        let (scope, is_template) = (function.scope, function.parameters.is_some());
        let names_instance =
            declared.args.is_some() || matches!(head, Head::Specialization | Head::Instantiation);
        self.recognize_constructor(&mut function, declared)?;
        let homes = if declared.qualifier.is_some() || names_instance {
            self.sema.inline_set(scope)?
        } else {
            Vec::from([scope])
        };
        let mut earlier = None;
        for &home in homes.iter().filter(|_| declared.args.is_none()) {
            earlier = earlier.or(self.sema.earlier_function(home, &function)?);
        }
        // An instantiation, and demangled text, name a constrained member without its clause.
        if declared.qualifier.is_some()
            && declared.args.is_none()
            && !is_template
            && function.requires.is_none()
            && self.scopes[scope].instantiated
        {
            earlier = self.sema.eligible_function(scope, &function)?;
        }
        if let Some(id) = earlier.filter(|_| {
            self.settings.language.is_offloading() && !function.lacks_result && !names_instance
        }) {
            let result = |ty: &Outcome<Term>| {
                self.signature(self.canonical(*ty.as_ref().ok()?)).map(|it| it.result)
            };
            if result(&function.ty) != result(&self.functions[id].ty) {
                refuse!(
                    NotModelled,
                    "`{}` has one type on the host and another on the device",
                    function.name.key()
                );
            }
        }
        let (deleted, label) = (function.deleted, function.linkage.label.clone());
        // One `template <>` more than its classes need is the function's own.
        let classes = self.ancestry(scope).filter(|&it| {
            declared.qualifier.is_some()
                && self.scopes[it].instance.is_some()
                && !self.scopes[it].is_specialization
        });
        let earlier =
            earlier.filter(|_| is_template || self.context.specializations <= classes.count());
        let id = match earlier {
            Some(id) if !names_instance || self.scopes[scope].instantiated => {
                self.sema.redeclare_function(id, function)?;
                id
            }
            _ if names_instance => self.named_instance(&function, declared, &homes)?,
            _ => {
                self.check_new_function(&function, declared)?;
                self.sema.add_function(function)?
            }
        };
        if let Head::Specialization = head {
            let function = &mut self.sema.model.functions[id];
            let inherited = function.linkage.label.take().filter(|_| function.instance.is_none());
            (function.deleted, function.linkage.label) = (deleted, label.or(inherited));
            let home = if declared.qualifier.is_some() { function.scope } else { scope };
            function.specialized_in.get_or_insert(home);
        }
        let name = self.functions[id].name.key();
        match (is_template, self.functions[id].deleted) {
            (true, _) => self.note_symbolless(|| {
                fault!(Invalid, "the template `{name}` has no symbol; instantiate it")
                    .at(declared.place)
            }),
            (_, true) => self.note_symbolless(|| {
                fault!(Invalid, "`{name}` is deleted, and has no symbol").at(declared.place)
            }),
            _ => {
                self.sema.model.functions[id].linkage.place = declared.place;
                self.record(Entity::Function(id));
            }
        }
        Ok(id)
    }

    /// `A::A(...)` with no return type is a constructor, if `A` has turned out to be a class.
    fn recognize_constructor(&self, function: &mut Function, declared: &Declared) -> Outcome<()> {
        let scope = self.scope_name(function.scope);
        let repeats_scope =
            matches!(&function.name, FunctionName::Identifier(name) if **name == *scope);
        match self.scopes[function.scope].kind {
            _ if !(function.lacks_result && repeats_scope && declared.qualifier.is_some()) => {}
            ScopeKind::Class => {
                (function.name, function.lacks_result) = (FunctionName::Constructor, false)
            }
            ScopeKind::Undeclared => refuse!(
                UnknownName,
                "this is a constructor if `{scope}` is a class, and not if it is a namespace; \
                 declare `{scope}` first"
            ),
            _ => {}
        }
        Ok(())
    }

    fn check_new_function(&mut self, function: &Function, declared: &Declared) -> Outcome<()> {
        let (scope, name) = (function.scope, function.name.key());
        let is_outside = declared.qualifier.is_some() && scope != self.owner();
        if !function.linkage.extern_c {
            self.check_not_declared_in_body(scope, &name, &function.linkage)?;
        }
        let unread = match self.own(scope, &name, Wanted::Any) {
            Some(Meaning::Unread(fault)) => Some(fault),
            Some(Meaning::Functions(overloads)) => overloads.unread.clone(),
            _ => None,
        };
        match unread {
            // This may be the same function, whose linkage that declaration gave.
            Some(fault)
                if is_outside
                    || function.lacks_result
                    || fault.hides_linkage()
                        && !function.linkage.internal
                        && self.scopes[scope].kind != ScopeKind::Class =>
            {
                Err(fault.inherited())
            }
            _ if is_outside && matches!(self.scopes[scope].body, Body::Complete) => {
                refuse!(
                    Invalid,
                    "`{}` is not declared with these parameters",
                    self.qualified_name(scope, &name)
                )
            }
            _ if is_outside && !self.reads_text() => {
                refuse!(
                    UnknownName,
                    "`{}` is not declared with these parameters",
                    self.qualified_name(scope, &name)
                )
            }
            _ => Ok(()),
        }
    }

    /// The instance that an explicit instantiation or specialization names.
    fn named_instance(
        &mut self,
        function: &Function,
        declared: &Declared,
        homes: &[ScopeId],
    ) -> Outcome<FunctionId> {
        let (name, mut candidates) = (function.name.key(), Vec::new());
        for &home in homes {
            match self.own(home, &name, Wanted::Any) {
                Some(Meaning::Unread(fault)) => return Err(fault.inherited()),
                Some(Meaning::Functions(overloads)) => {
                    overloads.unread.as_ref().map_or(Ok(()), |fault| Err(fault.inherited()))?;
                    candidates.extend(&overloads.functions);
                }
                _ => {}
            }
        }
        // A template for the host and one for the device are told apart by their attributes.
        if candidates.iter().any(|&id| self.functions[id].sides == function.sides)
            && self.settings.language.is_offloading()
        {
            candidates.retain(|&id| {
                self.functions[id].sides.iter().zip(function.sides).any(|(&a, b)| a && b)
            });
        }
        let given = declared.args.as_deref().unwrap_or(&[]);
        let mut ty = function.ty.clone()?;
        if let (true, Some(signature)) = (function.lacks_result, self.signature(ty).cloned()) {
            let result = self.sema.term(Form::Auto { decltype: false })?;
            ty = self.sema.term(Form::Function(Signature { result, ..signature }))?;
        }
        self.sema.pick_instance(&name, &candidates, given, Some(ty))
    }
}

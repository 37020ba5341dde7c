//! Structured bindings. Each name stands for a member of a variable that has none.

use alloc::vec::Vec;

use super::specifiers::Specifiers;
use super::statements::Goal;
use super::{Locate, Parsed, Parser, expect, missing};
use crate::error::{Outcome, refuse};
use crate::lex::{Name, Tokens};
use crate::model::*;

impl Parser<'_> {
    pub(super) fn starts_binding(input: Tokens<'_>) -> bool {
        input.skip(usize::from(input.is("&") || input.is("&&"))).is("[")
    }

    /// binding = [ "&" | "&&" ] "[" identifier { "," identifier } "]"
    fn binding<'t>(
        &mut self,
        input: Tokens<'t>,
        specifiers: &Specifiers,
    ) -> Parsed<'t, (Term, Vec<Name>)> {
        let mut ty = specifiers.ty.ok_or_else(|| missing(input, "`auto`"))?;
        if !input.is("[") {
            ty = self
                .sema
                .reference(ty, if input.is("&") { Reference::Lvalue } else { Reference::Rvalue })?;
        }
        let (mut rest, mut names) = (input.skip(usize::from(!input.is("["))), Vec::new());
        while names.is_empty() || rest.is(",") {
            let (after, name) = self.identifier(rest.next())?;
            names.push(name);
            rest = after;
        }
        Ok((expect(rest, "]")?, (ty, names)))
    }

    pub(super) fn local_binding<'t>(
        &mut self,
        input: Tokens<'t>,
        specifiers: &Specifiers,
        goal: Goal,
    ) -> Outcome<(Tokens<'t>, Term)> {
        let (rest, (ty, names)) = self.binding(input, specifiers)?;
        let (rest, initializer) = self.initializer(rest)?;
        let whole = match goal {
            Goal::FirstResult => self
                .sema
                .completed_type(ty, initializer)
                .map(|ty| self.sema.local(Name::default(), ty, None))?,
            _ => self.define_local(&Name::default(), ty, Some(initializer))?,
        };
        Ok((rest, self.declare_bound(whole, names).at(input)?))
    }

    #[inline(never)]
    pub(super) fn global_binding<'t>(
        &mut self,
        input: Tokens<'t>,
        specifiers: &Specifiers,
    ) -> Parsed<'t, ()> {
        let (rest, (ty, names)) = self.binding(input, specifiers)?;
        let (end, ()) =
            self.skip_value(rest, false).map_err(Into::into).and_then(|it| self.end(it))?;
        let linkage =
            Linkage { internal: specifiers.is_static, place: input.place(), ..Linkage::default() };
        let name = alloc::format!("[{}]", names.join(", ")).into();
        let variable = Variable {
            initializer: Some(self.defer(rest)),
            ..Variable::new(name, self.owner(), Some(ty), linkage)
        };
        let whole = self.sema.model.variables.add(variable);
        if let Err(fault) = self.declare_bound(whole, names.clone()).at(input) {
            let scope = self.context.scope;
            names.iter().for_each(|name| self.sema.mark_unread(scope, name, &fault));
        }
        self.record(Entity::Variable(whole));
        Ok((end, ()))
    }

    /// Declares `names` as the members of `whole`, and gives that as an expression.
    fn declare_bound(&mut self, whole: VariableId, names: Vec<Name>) -> Outcome<Term> {
        self.sema.model.variables[whole].bindings.clone_from(&names);
        let object = self.sema.term(Form::Variable(whole))?;
        for (name, member) in names.iter().zip(self.bound_members(whole, names.len())?) {
            let part =
                self.sema.term(Form::Access { object, arrow: false, name: member, args: None })?;
            self.sema.declare(self.context.scope, name, Meaning::Term(part));
        }
        Ok(object)
    }

    /// The names of the `count` members that a structured binding of `whole` stands for.
    fn bound_members(&mut self, whole: VariableId, count: usize) -> Outcome<Vec<Name>> {
        let ty = self.sema.variable_type(whole).map(|ty| self.referent(ty))?;
        let mut members = Vec::new();
        // A tuple has `get` for its parts.
        if let Some(class) = self.class_of(ty)
            && !self.is_like_tuple(self.unqualified(ty))?
        {
            self.sema.complete(class)?;
            members.extend(
                self.scopes[class]
                    .fields
                    .iter()
                    .filter_map(|it| Some(self.variables[it.variable?].name.clone())),
            );
        }
        if members.len() != count {
            refuse!(NotModelled, "this structured binding is not supported");
        }
        Ok(members)
    }

    fn is_like_tuple(&mut self, ty: Term) -> Outcome<bool> {
        let Some(Meaning::Term(template)) = self.sema.in_std("tuple_size")? else {
            return Ok(false);
        };
        let size = self.sema.apply(template, &[ty])?;
        self.class_of(size)
            .map_or(Ok(true), |class| Ok(self.sema.member(class, "value", Wanted::Any)?.is_some()))
    }
}

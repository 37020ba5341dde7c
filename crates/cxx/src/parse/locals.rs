//! The variables of a function's body.

use super::declarators::Naming;

use super::statements::Goal;
use super::{Locate, Parser, missing};
use crate::error::{Outcome, refuse};
use crate::lex::{Name, Tokens};
use crate::model::*;

impl Parser<'_> {
    /// local = specifiers declarator [ initializer ] { "," declarator [ initializer ] }
    ///
    /// Gives the last of the variables.
    pub(super) fn locals<'t>(
        &mut self,
        input: Tokens<'t>,
        goal: Goal,
    ) -> Outcome<(Tokens<'t>, Term)> {
        let (mut input, specifiers) = self.specifiers(input, false)?;
        if let Some(ty) = specifiers.ty.filter(|_| input.is(";")) {
            if self.class_of(ty).is_some_and(|it| self.scopes[it].name.is_none())
                || !specifiers.defines
            {
                refuse!(NotModelled at input, "this declaration is not evaluated");
            }
            return Ok((input, ty));
        }
        if Self::starts_binding(input) {
            return self.local_binding(input, &specifiers, goal);
        }
        loop {
            let (mut rest, declarator) = self.declarator(input, &specifiers, Naming::Required)?;
            let Some(name) = declarator.identifier() else { return Err(missing(input, "a name")) };
            let ty = self.sema.qualified(
                declarator.ty,
                if specifiers.is_constexpr { Qualifiers::CONST } else { Qualifiers::NONE },
            )?;
            if self.signature(ty).is_some() && self.entry(self.context.scope, name).is_some() {
                refuse!(NotModelled at input, "overloads in a block are not supported");
            }
            let has_initializer = matches!(rest.peek(), "=" | "{" | "(");
            let variable = if goal == Goal::FirstResult {
                let id = self.sema.local(name.clone(), ty, None);
                self.sema.model.variables[id].initializer =
                    has_initializer.then(|| self.defer(rest));
                rest = if has_initializer { self.skip_value(rest, false)? } else { rest };
                self.sema.declare(self.context.scope, name, Meaning::Variable(id));
                id
            } else {
                let initializer = has_initializer.then(|| self.initializer(rest)).transpose()?;
                rest = initializer.map_or(rest, |it| it.0);
                self.define_local(name, ty, initializer.map(|it| it.1)).at(input)?
            };
            self.sema.model.variables[variable].linkage.is_static =
                specifiers.is_static || specifiers.is_extern;
            self.sema.model.variables[variable].is_constexpr = specifiers.is_constexpr;
            self.remembered = None;
            match rest.after(",") {
                Some(rest) => input = rest,
                None => return Ok((rest, self.sema.term(Form::Variable(variable))?)),
            }
        }
    }

    pub(super) fn define_local(
        &mut self,
        name: &Name,
        declared: Term,
        initializer: Option<Initialization>,
    ) -> Outcome<VariableId> {
        let ty = initializer.map_or(Ok(declared), |it| self.sema.completed_type(declared, it))?;
        let value = match initializer {
            Some(initializer) => self.sema.initialized(ty, initializer)?,
            None => self.sema.default_value(ty)?,
        };
        let id = self.sema.local(name.clone(), ty, Some(value));
        self.sema.declare(self.context.scope, name, Meaning::Variable(id));
        Ok(id)
    }

    /// Whether a declaration comes next, and not an expression such as `T{}.f()`.
    pub(super) fn starts_local(&mut self, input: Tokens<'_>) -> Outcome<bool> {
        if input.is("(") || !self.starts_type(input)? {
            return Ok(false);
        }
        Ok(!self.starts_path(input) || !self.path(input)?.0.is("{"))
    }
}

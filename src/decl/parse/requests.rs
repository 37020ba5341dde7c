//! Texts that are one name: of an instance to mangle, or of a kernel to find.

use alloc::vec::Vec;

use super::{Locate, expect, missing};
use crate::decl::Unit;
use crate::decl::error::{Fault, Outcome};
use crate::decl::lex::Tokens;
use crate::decl::model::*;
use crate::decl::query::{Component, Written};

fn finish(input: Tokens<'_>) -> Outcome<()> {
    let (rest, _) = input.optional(";");
    if rest.at_end() { Ok(()) } else { Err(missing(rest, "the end of the name")) }
}

impl Unit {
    /// request = [ "&" ] path | "(" type ")" [ "&" ] path
    pub(in crate::decl) fn requested_entity(&mut self, input: Tokens<'_>) -> Outcome<Entity> {
        let (rest, expression) = self.expression(input)?;
        finish(rest)?;
        // A cast to a pointer picks among overloads.
        if let Form::Cast(_, ty, operands) = self.form(expression).clone()
            && let (&Form::Pointer(function), &[operand]) = (self.form(ty), &operands[..])
        {
            let name =
                if let Form::Unary("&", name) = *self.form(operand) { name } else { operand };
            return self.function_of_type(name, function).map(Entity::Function).at(input);
        }
        self.entity_of(expression).at(input)
    }

    /// A qualified name of which only the template arguments are looked up. Anonymous namespaces
    /// and ABI tags are left out, as they are in source.
    pub(in crate::decl) fn unresolved_name(&mut self, input: Tokens<'_>) -> Outcome<Written> {
        let (mut input, is_global) = input.optional("&").0.optional("::");
        let mut components = Vec::new();
        loop {
            while let Some(rest) = self.anonymous_namespace(input) {
                input = rest;
            }
            let (rest, name) = self.identifier(input)?;
            let (mut rest, mut args) = (Self::spelled_tags(rest, &mut Vec::new())?, None);
            if rest.is("<") {
                let (end, written) = self.template_arguments(rest).map_err(Fault::from)?;
                let untyped = written.iter().map(|&argument| self.untyped_argument(argument));
                args = Some(untyped.collect::<Outcome<List>>().at(rest)?);
                rest = end;
            }
            components.push(Component { name, args });
            if !rest.is("::") {
                return finish(rest).map(|()| Written { is_global, components });
            }
            input = expect(rest, "::")?;
        }
    }
}

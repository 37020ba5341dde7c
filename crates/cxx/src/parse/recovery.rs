//! Going on after a refused declaration, without letting a later one take a wrong meaning.

use alloc::vec::Vec;

use super::Parser;
use super::extent::scope_macro_effect;
use super::keywords::Keyword;
use crate::error::{Fault, Outcome, fault};
use crate::lex::{Token, Tokens};
use crate::model::*;

impl Parser<'_> {
    /// Reports `fault`, marks the names that the declaration at `start` may declare, and skips it.
    #[inline(never)]
    pub(super) fn recover<'t>(&mut self, start: Tokens<'t>, fault: Fault) -> Outcome<Tokens<'t>> {
        let end = self.declaration_end(start)?;
        let tokens = start.until(end);
        let scope = self.owner();
        let head = tokens.split(|token| token.is("{")).next().unwrap_or(tokens);
        let is_unsure = |token: &Token| token.doubt.is_some() || token.looks_like_macro();
        let sets_linkage = |token: &Token| {
            token.is("extern")
                || token.is("static")
                || token.is("__asm__")
                || token.is("asm")
                || token.text.trim_matches('_') == "target"
                || token.doubt.as_ref().is_some_and(Fault::hides_linkage)
                || matches!(
                    token.text.trim_matches('_'),
                    "abi_tag" | "internal_linkage" | "overloadable" | "regcall"
                )
        };
        let hides_linkage = head.iter().any(sets_linkage) || start.token().looks_like_macro();
        let marked = fault.clone().hiding_linkage(hides_linkage);
        for (scope, name) in self.declared_names(start, end) {
            self.sema.mark_unread(scope, &name, &marked);
        }
        if self.scopes[scope].kind == ScopeKind::Class {
            let is_apart = matches!(
                start.raw(),
                "template" | "friend" | "using" | "typedef" | "static" | "static_assert"
            );
            self.sema.model.scopes[scope].irregular |= !is_apart;
            let opens_type = |pair: &[Token]| {
                matches!(self.reserved(&pair[0].text), Some(Keyword::Key(_)))
                    && matches!(&*pair[1].text, "{" | ":")
            };
            if head.iter().any(is_unsure) || tokens.windows(2).any(opens_type) {
                self.sema.model.scopes[scope].unnamed.push(None);
            }
            if head.iter().any(|token| {
                is_unsure(token) || token.is("~") || token.is("operator") && start.is("virtual")
            }) {
                self.sema.model.scopes[scope].unread = Some(fault.clone());
            }
            if Self::access(start.raw()).is_some() {
                self.context.access = None;
            }
        }
        if start.raw() == "using" && start.next().raw() == "namespace" {
            self.sema.model.scopes[scope].unread = Some(fault.clone());
        }
        self.report(fault);
        Ok(end)
    }

    pub(super) fn report(&mut self, fault: Fault) {
        if !self.context.quiet {
            self.found.push(Err(fault));
            self.symbolless = None;
        }
    }

    /// Passes over an undefined macro whose name says that it opens or closes a namespace or a
    /// linkage block. All that is between two such is in doubt.
    #[inline(never)]
    pub(super) fn scope_macro<'t>(
        &mut self,
        input: Tokens<'t>,
        opened: &mut Vec<Fault>,
    ) -> Outcome<Option<Tokens<'t>>> {
        let token = input.token();
        let Some(opens) = scope_macro_effect(token) else { return Ok(None) };
        if self.scopes[self.context.scope].kind != ScopeKind::Namespace
            || self.lookup(&token.text, Wanted::Any)?.is_some()
        {
            return Ok(None);
        }
        let doubt = fault!(
            UnknownName,
            "the macro `{}` at line {} may open a namespace or a linkage block, and its \
             definition is not known",
            token.text,
            token.place.line
        );
        if opens {
            opened.push(doubt);
        } else if opened.pop().is_none() {
            self.report(
                fault!(UnknownName, "the macro `{}` is not defined here", token.text)
                    .at(token.place),
            );
        }
        let rest = input.next();
        let rest = if rest.raw() == "(" { self.skip_balanced(rest)? } else { rest };
        Ok(Some(rest.skip((rest.raw() == ";").into())))
    }
}

//! Going on after a refused declaration, without letting a later one take a wrong meaning.

use alloc::vec::Vec;

use super::keywords::Keyword;
use crate::decl::Unit;
use crate::decl::error::{Fault, Outcome, fault};
use crate::decl::lex::{Kind, Name, Token, Tokens};
use crate::decl::model::*;
use crate::decl::sema::Wanted;

impl Unit {
    /// Reports `fault`, marks the names that the declaration at `start` may declare, and skips it.
    #[inline(never)]
    pub(super) fn recover<'t>(&mut self, start: Tokens<'t>, fault: Fault) -> Outcome<Tokens<'t>> {
        let end = self.declaration_end(start)?;
        let tokens = start.until(end);
        let scope = self.owner();
        let head = tokens.split(|token| token.is("{")).next().unwrap_or(tokens);
        let is_unsure = |token: &Token| token.doubt.is_some() || token.looks_like_macro();
        let sets_linkage = |token: &Token| {
            token.is("extern") || token.is("static") || token.is("__asm__") || token.is("asm")
        };
        let hides_linkage = head.iter().any(sets_linkage) || start.token().looks_like_macro();
        let marked = fault.clone().hiding_linkage(hides_linkage);
        for (scope, name) in self.declared_names(start, end)? {
            self.mark_unread(scope, &name, &marked);
        }
        if self.scopes[scope].kind == ScopeKind::Class {
            self.scopes[scope].irregular = true;
            if head.iter().any(|token| {
                is_unsure(token) || token.is("~") || token.is("operator") && start.is("virtual")
            }) {
                self.scopes[scope].unread = Some(fault.clone());
            }
            if Self::access(start.raw()).is_some() {
                self.context.access = None;
            }
        }
        self.report(fault);
        Ok(end)
    }

    fn report(&mut self, fault: Fault) {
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
        let has = |words: &[&str]| token.text.split('_').any(|word| words.contains(&word));
        if !token.looks_like_macro() || self.scopes[self.context.scope].kind != ScopeKind::Namespace
        {
            return Ok(None);
        }
        let (opens, closes) = (
            has(&["BEGIN", "OPEN", "START", "PREFIX", "ENTER"]),
            has(&["END", "CLOSE", "POSTFIX", "SUFFIX", "LEAVE"]),
        );
        if !(opens || closes) || self.lookup(&token.text, Wanted::Any)?.is_some() {
            return Ok(None);
        }
        let doubt = fault!(
            Unknown,
            "the macro `{}` at line {} may open a namespace or a linkage block, and its definition is not known",
            token.text,
            token.place.line
        );
        if opens {
            opened.push(doubt);
        } else if opened.pop().is_none() {
            self.report(
                fault!(Unknown, "the macro `{}` is not defined here", token.text).at(token.place),
            );
        }
        let rest = input.next();
        let rest = if rest.raw() == "(" { self.skip_balanced(rest)? } else { rest };
        Ok(Some(rest.skip((rest.raw() == ";").into())))
    }

    /// Where the declaration at `start` ends, going by its brackets alone.
    pub(super) fn declaration_end<'t>(&mut self, start: Tokens<'t>) -> Outcome<Tokens<'t>> {
        if Self::access(start.raw()).is_some() && start.next().raw() == ":" {
            return Ok(start.skip(2));
        }
        // Whether a `;` must follow the braces, and whether all so far may be one macro.
        let (mut input, mut needs_end, mut only_macros, mut parentheses) =
            (start, false, true, 0usize);
        let mut is_operator = false;
        loop {
            let (token, is_first) = (input.token(), input.at == start.at);
            match input.raw() {
                ";" => return Ok(input.next()),
                "" | "}" => return Ok(input),
                "namespace"
                    if !is_first
                        && input
                            .previous()
                            .is_some_and(|token| !token.is("using") && !token.is("anonymous"))
                        && input.at > start.at + usize::from(start.raw() == "inline") =>
                {
                    return Ok(input);
                }
                "public" | "protected" | "private" if input.next().raw() == ":" => {
                    return Ok(input);
                }
                "template" | "typedef" | "using" | "extern" | "struct" | "class" | "enum"
                | "union"
                    if only_macros
                        && !is_first
                        && token.starts_line
                        && parentheses == 0
                        && self.starts_afresh(input) =>
                {
                    return Ok(input);
                }
                "<" if input.previous().is_some_and(|token| token.is("template")) => {
                    input = self.skip_angles(input).ok().flatten().unwrap_or(input.next());
                    continue;
                }
                "{" => {
                    let follows_parameters = input.previous().is_some_and(|token| {
                        matches!(&*token.text, ")" | "const" | "noexcept" | "override")
                    });
                    input = match self.skip_balanced(input) {
                        Err(fault) if !fault.is_limit() => return Ok(input.skip(usize::MAX / 2)),
                        rest => rest?,
                    };
                    let goes_on =
                        parentheses > 0 || matches!(input.raw(), ";" | "," | "{" | "catch" | ">");
                    if !goes_on && (!needs_end || follows_parameters && input.token().starts_line) {
                        return Ok(input);
                    }
                    continue;
                }
                "(" => parentheses += 1,
                "=" if parentheses == 0 && !is_operator => needs_end = true,
                "operator" => is_operator = true,
                ")" => parentheses = parentheses.saturating_sub(1),
                "struct" | "class" | "union" | "enum" | "typedef" if parentheses == 0 => {
                    needs_end = true
                }
                _ => {}
            }
            only_macros &= parentheses > 0 || token.is(")") || token.looks_like_macro();
            input = input.next();
        }
    }

    /// Whether a declaration starts here that no macro before it can be part of.
    fn starts_afresh(&self, input: Tokens<'_>) -> bool {
        match input.raw() {
            "extern" => input.skip(2).raw() == "{",
            "struct" | "class" | "union" | "enum" => {
                (2..4).any(|ahead| matches!(input.skip(ahead).raw(), "{" | ":"))
            }
            _ => true,
        }
    }

    /// The names that the tokens seem to declare, each with its scope.
    fn declared_names(
        &mut self,
        start: Tokens<'_>,
        end: Tokens<'_>,
    ) -> Outcome<Vec<(ScopeId, Name)>> {
        let (owner, mut names, mut input) = (self.owner(), Vec::new(), start);
        let (is_using, mut key, mut in_value) = (start.raw() == "using", None, false);
        if start.raw() == "friend" || is_using && start.next().raw() == "namespace" {
            return Ok(names);
        }
        while input.at < end.at {
            let (token, next) = (input.token(), input.next());
            let follows = |text| input.previous().is_some_and(|token| token.is(text));
            match (input.raw(), self.reserved(input.raw())) {
                ("<", _) if !in_value || follows("template") => {
                    input = self.skip_angles(input).ok().flatten().unwrap_or(next);
                    continue;
                }
                ("(", _)
                    if matches!(next.raw(), "*" | "&" | "^")
                        || matches!(self.reserved(next.raw()), Some(Keyword::Convention(_))) => {}
                ("(" | "[" | "{", _) => {
                    let rest = self.skip_balanced(input).unwrap_or(end);
                    if input.raw() == "{" && key == Some(Key::Enum) {
                        let enumerators = input.until(rest).windows(2).filter(|pair| {
                            (pair[0].is("{") || pair[0].is(",")) && pair[1].kind == Kind::Word
                        });
                        names.extend(enumerators.map(|pair| (owner, pair[1].text.clone())));
                    }
                    (in_value, input) = (in_value && input.raw() != "{", rest);
                    continue;
                }
                ("=" | ":" | "->" | "operator", _) => in_value = true,
                (",", _) => in_value &= key.is_none() && !start.is("template") && !is_using,
                (_, Some(Keyword::Key(found))) if !in_value => key = key.or(Some(found)),
                (_, None) if token.kind == Kind::Word && !in_value && !follows("~") => {
                    let is_declared = match next.raw() {
                        "(" => {
                            !token.looks_like_macro()
                                && !matches!(next.next().raw(), "*" | "&" | "^")
                        }
                        "<" => {
                            key.is_some()
                                || self
                                    .skip_angles(next)
                                    .ok()
                                    .flatten()
                                    .is_some_and(|rest| rest.raw() == "=")
                        }
                        text => {
                            matches!(
                                text,
                                ";" | "," | "=" | "[" | "{" | ":" | ")" | "final" | "__attribute__"
                            ) || next.token().looks_like_macro() && next.next().raw() == ";"
                        }
                    };
                    let home = if follows("::") && !is_using {
                        self.written_home(input)
                    } else {
                        Some(owner)
                    };
                    names.extend(
                        home.filter(|_| {
                            is_declared && (!follows("::") || is_using || next.raw() != "(")
                        })
                        .map(|home| (home, token.text.clone())),
                    );
                }
                _ => {}
            }
            input = next;
        }
        let class =
            self.scopes[owner].name.clone().filter(|_| self.scopes[owner].kind == ScopeKind::Class);
        names.retain(|(_, name)| Some(name) != class.as_ref());
        Ok(names)
    }

    /// The namespace or class that the plain qualifiers before the name at `input` lead to.
    fn written_home(&mut self, input: Tokens<'_>) -> Option<ScopeId> {
        let before =
            input.all[..input.at].rchunks_exact(2).take(self.settings.limits.depth as usize);
        let qualifiers: Vec<_> = before
            .take_while(|pair| {
                pair[1].is("::")
                    && pair[0].kind == Kind::Word
                    && self.reserved(&pair[0].text).is_none()
            })
            .collect();
        qualifiers.iter().rev().try_fold(None, |scope, pair| {
            let meaning = match scope {
                Some(scope) => self.member(scope, &pair[0].text, Wanted::Scope),
                None => self.lookup(&pair[0].text, Wanted::Scope),
            };
            match meaning.ok()?? {
                Meaning::Namespace(scope) => Some(Some(scope)),
                Meaning::Term(ty) => self.tag_of(ty).map(Some),
                _ => None,
            }
        })?
    }
}

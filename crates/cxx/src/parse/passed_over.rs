//! What text that is passed over may do to the declarations after it.

use hashbrown::HashMap;

use super::Parser;
use crate::error::{Outcome, refuse};
use crate::lex::{Kind, Name, Token, Tokens};
use crate::model::*;

/// Where each name first stands in a text as `struct name *` or the like, until that is read.
pub(super) type Mentions = HashMap<Name, usize>;

fn mentions(tokens: &[Token]) -> Mentions {
    let is_mention = |three: &[Token]| {
        matches!(&*three[0].text, "struct" | "class" | "union")
            && matches!(&*three[2].text, "*" | "&" | "const")
    };
    let found = tokens.windows(3).enumerate().rev().filter(|(_, three)| is_mention(three));
    found.map(|(at, three)| (three[1].text.clone(), at + 1)).collect()
}

impl Parser<'_> {
    /// Refuses to declare the class at `input` if an initializer or a template may have done so further out.
    pub(super) fn check_first_mention(&mut self, name: &Name, input: Tokens<'_>) -> Outcome<()> {
        if self.context.replaying {
            return Ok(());
        }
        match self.mentions.get_or_insert_with(|| mentions(input.all)).remove(name) {
            Some(first) if first < input.at => {
                refuse!(
                    NotModelled,
                    "`{name}` may be declared in line {}, in text that is not read",
                    input.all[first].place.line
                )
            }
            _ => Ok(()),
        }
    }

    /// Notes the classes that an assertion or an initializer may test before they are defined.
    pub(super) fn note_passed_over(&mut self, tokens: &[Token]) {
        self.note_tested(tokens, |three| {
            (three[0].is("<") && three[2].is(">")).then_some(&three[1])
        });
        self.note_member_pointers(tokens);
    }

    /// On Windows, the first use of a pointer to a member settles its size.
    fn note_member_pointers(&mut self, tokens: &[Token]) {
        if self.settings.target.is_msvc() {
            self.note_tested(tokens, |three| {
                (three[1].is("::") && three[2].is("*")).then_some(&three[0])
            });
        }
    }

    fn note_tested(&mut self, tokens: &[Token], find: fn(&[Token]) -> Option<&Token>) {
        for name in tokens.windows(3).filter_map(find).filter(|it| it.kind == Kind::Word) {
            if !self.context.replaying
                && let Ok(Some(Meaning::Term(ty))) = self.lookup(&name.text, Wanted::Any)
                && let Some(class) = self.class_of(ty)
                && let Scope { body: Body::Absent, instance: None, .. } = self.scopes[class]
            {
                self.sema.model.scopes[class].was_tested = true;
            }
        }
    }

    /// Notes the names that a function's body may declare with a label, or with the linkage of C.
    pub(super) fn note_body(&mut self, body: &[Token]) {
        let (namespace, is_c) =
            (self.enclosing(|kind| kind == ScopeKind::Namespace), self.context.extern_c);
        let is_label =
            |token: &Token| matches!(&*token.text, "asm" | "__asm" | "__asm__" | "abi_tag");
        self.note_member_pointers(body);
        if !is_c && !body.iter().any(is_label) {
            return;
        }
        for statement in body
            .split(|it| matches!(&*it.text, ";" | "{" | "}"))
            .filter(|it| is_c || it.iter().any(is_label))
        {
            let is_extern = statement.iter().any(|it| it.is("extern"));
            for (at, pair) in statement.windows(2).enumerate() {
                let follows_type =
                    pair[0].kind == Kind::Word && !pair[0].is("return") && !pair[0].is("else")
                        || pair[0].is("*")
                        || pair[0].is("&");
                let is_function = statement.get(at + 2).is_some_and(|it| it.is("("));
                if follows_type && pair[1].kind == Kind::Word && (is_extern || is_function) {
                    self.sema.in_bodies.insert((namespace, pair[1].text.clone()), ());
                }
            }
        }
    }

    /// Refuses a new entity that may be one of those.
    pub(super) fn check_not_declared_in_body(
        &self,
        scope: ScopeId,
        name: &Name,
        linkage: &Linkage,
    ) -> Outcome<()> {
        if !self.sema.in_bodies.is_empty()
            && self.sema.in_bodies.get(&(scope, name.clone())).is_some()
            && linkage.label.is_none()
            && self.own(scope, name, Wanted::Any).is_none()
            && !linkage.internal
        {
            refuse!(
                NotModelled,
                "`{name}` may be declared in the body of a function, with another symbol"
            );
        }
        Ok(())
    }
}

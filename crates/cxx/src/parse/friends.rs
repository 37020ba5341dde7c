//! Friends. They matter to access, and to the calls that find them by their arguments.

use super::declarations::Head;
use super::keywords::Keyword;
use super::{Parsed, Parser};
use crate::error::Outcome;
use crate::lex::Token;
use crate::lex::{Kind, Name, Tokens};
use crate::model::*;

impl Parser<'_> {
    /// What follows the `friend` of the member declaration at `input`, if it has one.
    pub(super) fn after_friend<'t>(
        &mut self,
        mut input: Tokens<'t>,
    ) -> Outcome<Option<Tokens<'t>>> {
        loop {
            input = match (input.peek(), self.keyword(input)) {
                ("friend", _) => return Ok(Some(input.next())),
                ("template", _) => match self.skip_angles(input.next())? {
                    Some(rest) if rest.is("requires") => self.skip_clause(rest.next())?,
                    Some(rest) => rest,
                    None => return Ok(None),
                },
                ("[", _) => self.skip_balanced(input)?,
                (_, Some(Keyword::Attribute)) if input.next().is("(") => {
                    self.skip_balanced(input.next())?
                }
                (
                    _,
                    Some(
                        Keyword::Specifier
                        | Keyword::Attribute
                        | Keyword::Space(_)
                        | Keyword::Kernel,
                    ),
                ) => input.next(),
                _ => return Ok(None),
            };
        }
    }

    /// A friend declaration. The functions of an instance are read only when a call seeks them.
    #[inline(never)]
    pub(super) fn friend_declaration<'t>(
        &mut self,
        start: Tokens<'t>,
        after: Tokens<'t>,
    ) -> Parsed<'t, ()> {
        let (class, end) = (self.owner(), self.declaration_end(start)?);
        let Some((name, is_function)) = self.befriended(after, end)? else { return Ok((end, ())) };
        let found = self.lookup(&name, Wanted::Any).unwrap_or_default();
        let friend = self.friend(&name, is_function, found.as_ref(), start.until(end));
        let is_instance =
            !is_function && start.is("friend") && Tokens { at: end.at - 1, ..end }.follows(">");
        let named = is_instance.then(|| {
            self.within_header(|parser| {
                parser.type_id(after.skip(parser.keyword(after).is_some().into()))
            })
        });
        let instance = named.and_then(|read| self.class_of(read.ok()?.1));
        self.sema.model.scopes[class].friends.extend(friend.map(|it| Friend { instance, ..it }));
        if !is_function {
            let is_plain = start.is("friend")
                && matches!(self.keyword(after), Some(Keyword::Key(_)))
                && after.skip(2).is(";")
// It declares a class that a lookup finds only on Windows.
&& found.is_none() && self.settings.target.is_msvc();
            return if is_plain && !self.context.replaying {
                self.declaration(start, &Head::None)
            } else {
                Ok((end, ()))
            };
        }
        let read = (!self.context.replaying).then(|| self.declaration(start, &Head::None));
        if !matches!(read, Some(Ok(_))) {
            let text = self.defer(start);
            self.sema.model.scopes[class].unread_friends.push((name, text));
        }
        read.unwrap_or(Ok((end, ())))
    }

    /// The friend that `tokens` declare, unless it is a plain function, in which nothing is probed.
    fn friend(
        &self,
        name: &Name,
        is_function: bool,
        found: Option<&Meaning>,
        tokens: &[Token],
    ) -> Option<Friend> {
        let at = tokens
            .iter()
            .rposition(|it| it.is(name))
            .filter(|_| !is_function)
            .or_else(|| tokens.iter().position(|it| it.is(name)));
        let Some(at) = at.filter(|&at| tokens[..at].last().is_none_or(|it| !it.is("::"))) else {
            return Some(Friend { name: name.clone(), home: None, instance: None });
        };
        let namespace = self.enclosing(|kind| kind == ScopeKind::Namespace);
        let (name, home) = match found {
            _ if is_function && tokens.get(at + 1).is_none_or(|it| !it.is("<")) => {
                let is_template = tokens.iter().any(|it| it.is("template") || it.is("auto"));
                (is_template.then(|| name.clone())?, Some(namespace))
            }
            Some(&Meaning::Term(term)) if let Some(class) = self.class_of(term) => {
                (self.scopes[class].name.clone()?, self.scopes[class].parent)
            }
            Some(&Meaning::Term(term)) if let Form::Template(id) = *self.form(term) => {
                (name.clone(), Some(self.templates[id].scope))
            }
            _ => (name.clone(), found.is_none().then_some(namespace)),
        };
        Some(Friend { name, home, instance: None })
    }

    /// The name of a friend, by its tokens alone, and whether it is a function.
    fn befriended(
        &mut self,
        mut input: Tokens<'_>,
        end: Tokens<'_>,
    ) -> Outcome<Option<(Name, bool)>> {
        let mut name = None;
        while input.at < end.at {
            input = match input.raw() {
                "operator" => return Ok(Some((Self::operator_key(input.next()), true))),
                "(" if name.is_some()
                    && input.previous().is_some_and(|it| self.reserved(&it.text).is_none()) =>
                {
                    return Ok(name.map(|name| (name, true)));
                }
                "(" | "[" => self.skip_balanced(input)?,
                "<" => self.skip_angles(input)?.unwrap_or(input.next()),
                word => {
                    if input.token().kind == Kind::Word && self.reserved(word).is_none() {
                        name = Some(input.token().text.clone());
                    }
                    input.next()
                }
            };
        }
        Ok(name.map(|name| (name, false)))
    }

    /// The name under which what follows `operator` is looked up, by its tokens alone.
    pub(super) fn operator_key(input: Tokens<'_>) -> Name {
        match input.operator().1 {
            "(" => "operator ()".into(),
            "[" => "operator []".into(),
            word if input.token().kind == Kind::Word
                && !matches!(word, "new" | "delete" | "co_await")
                || word == "::" =>
            {
                "(conversion)".into()
            }
            symbol => alloc::format!("operator {symbol}").into(),
        }
    }
}

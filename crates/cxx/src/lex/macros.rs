//! Expansion of the macros that the text itself defines.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use super::pragmas::Directives;
use super::scan;
use super::token::{Expansion, Kind, Name, Token};
use crate::Settings;
use crate::error::{Fault, Outcome, fault, refuse};
use crate::prelude::{Predefined, predefined};
use crate::table::Map;

#[derive(Clone, Debug)]
pub(super) enum Macro {
    Defined(Arc<Definition>),
    Undefined,
    /// Defined or undefined under a condition that is undecided.
    Doubtful(Fault, Effects),
}

pub(super) type Macros = Map<Name, Macro>;

/// What a macro that is not expanded may do to the text after it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effects {
    /// The braces that it opens, less those that it closes.
    pub balance: i32,
    pub packs: bool,
}

impl core::ops::BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let balance = if self.balance == 0 { other.balance } else { self.balance };
        Self { balance, packs: self.packs || other.packs }
    }
}

impl Macro {
    pub fn effects(&self, macros: &Macros) -> Effects {
        match self {
            Self::Defined(definition) => {
                definition.body.iter().fold(Effects::default(), |sum, token| {
                    let inner = match macros.get(&token.text) {
                        Some(Self::Defined(inner)) => inner.effects,
                        Some(Self::Doubtful(_, effects)) => *effects,
                        _ => Effects::of(token),
                    };
                    sum.then(inner)
                })
            }
            Self::Undefined => Effects::default(),
            Self::Doubtful(_, effects) => *effects,
        }
    }
}

impl Effects {
    fn of(token: &Token) -> Self {
        let balance = i32::from(token.is("{")) - i32::from(token.is("}"));
        Self { balance, packs: token.is("pack") || token.text.starts_with("\"pack") }
    }

    fn then(self, next: Self) -> Self {
        Self { balance: self.balance.saturating_add(next.balance), packs: self.packs || next.packs }
    }
}

pub(super) fn is_pragma(token: &Token) -> bool {
    token.is("_Pragma") || token.is("__pragma")
}

#[derive(Debug)]
pub(super) struct Definition {
    /// The position of each parameter, if the macro is like a function.
    parameters: Option<HashMap<Name, usize>>,
    variadic: bool,
    body: Vec<Token>,
    /// Of its own tokens.
    effects: Effects,
}

impl Definition {
    /// definition = [ "(" { word | "," | "..." } ")" ] { token }
    pub fn parse(tokens: &[Token]) -> Option<Self> {
        let effects = tokens.iter().map(Effects::of).fold(Effects::default(), Effects::then);
        if !tokens.first().is_some_and(|first| first.is("(") && !first.follows_space) {
            return Some(Self {
                parameters: None,
                variadic: false,
                body: tokens.to_vec(),
                effects,
            });
        }
        let close = tokens.iter().position(|token| token.is(")"))?;
        let list = &tokens[1..close];
        let names = list.split(|token| token.is(",")).filter_map(|parameter| {
            let first = parameter.first()?;
            Some(if first.is("...") { "__VA_ARGS__".into() } else { first.text.clone() })
        });
        Some(Self {
            parameters: Some(names.zip(0..).collect()),
            variadic: list.last().is_some_and(|last| last.is("...")),
            body: tokens[close + 1..].to_vec(),
            effects,
        })
    }

    pub fn integer(&self) -> Option<u64> {
        let [only] = &self.body[..] else { return None };
        Some(super::integer(&only.text)?.value)
    }

    fn argument<'a>(&self, token: &Token, arguments: &'a [Vec<Token>]) -> Option<&'a [Token]> {
        let &index = self.parameters.as_ref()?.get(&token.text)?;
        Some(arguments.get(index).map_or(&[], Vec::as_slice))
    }

    /// The body, with each `__VA_OPT__(tokens)` as those tokens or as nothing.
    fn body_for(&self, is_given: bool) -> Vec<&Token> {
        let (mut body, mut depth) = (Vec::new(), None::<usize>);
        for token in &self.body {
            let before = depth;
            depth = match (&*token.text, depth) {
                ("__VA_OPT__", None) if self.variadic => Some(0),
                ("(", Some(depth)) => Some(depth + 1),
                (")", Some(depth)) => depth.checked_sub(1).filter(|&depth| depth > 0),
                _ => depth,
            };
            let is_inside = matches!((before, depth), (Some(1..), Some(_)));
            body.extend((before.or(depth).is_none() || is_inside && is_given).then_some(token));
        }
        body
    }
}

pub(super) struct Expander<'a> {
    macros: &'a Macros,
    settings: &'a Settings,
    directives: &'a mut Directives,
    /// The line that has been reached.
    line: u32,
    /// The macros being expanded, which do not expand again.
    active: HashSet<Name>,
    depth: u32,
    steps: &'a mut u32,
}

impl<'a> Expander<'a> {
    pub fn new(
        macros: &'a Macros,
        settings: &'a Settings,
        directives: &'a mut Directives,
        steps: &'a mut u32,
    ) -> Self {
        let depth = settings.limits.depth / 4;
        Self { macros, settings, directives, line: 0, active: HashSet::new(), depth, steps }
    }

    /// Appends the expansion of `tokens` to `output`.
    pub fn expand(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> Outcome<()> {
        // The next token is the last. An end token closes the expansion of the macro it names.
        let mut pending: Vec<Token> = tokens.iter().rev().cloned().collect();
        while let Some(mut token) = self.take(&mut pending) {
            if token.kind != Kind::Word || token.expansion == Expansion::Barred {
                output.push(token);
                continue;
            }
            match self.macros.get(&token.text) {
                Some(Macro::Defined(definition)) => {
                    let place = token.place;
                    let replaced = self.replace(&token, definition, &mut pending);
                    if replaced.map_err(|fault| fault.at(place))? {
                        continue;
                    }
                }
                Some(Macro::Doubtful(doubt, _)) => {
                    token.doubt = token.doubt.take().or(Some(doubt.clone()))
                }
                Some(Macro::Undefined) => {}
                None if is_pragma(&token) => self.pragma(&mut token, &mut pending)?,
                None => self.built_in(&mut token),
            }
            output.push(token);
        }
        Ok(())
    }

    /// pragma = "_Pragma" "(" string ")" | "__pragma" "(" tokens ")"
    fn pragma(&mut self, token: &mut Token, pending: &mut Vec<Token>) -> Outcome<()> {
        let Some(arguments) = self.arguments(pending, 1)? else { return Ok(()) };
        let mut operand = Vec::new();
        self.expand_argument(&arguments[0], &mut operand)?;
        let text = match &operand[..] {
            _ if token.is("__pragma") => spelling(&operand),
            [only] if only.kind == Kind::String => {
                only.text.trim_start_matches('L').trim_start_matches('"').replace("\\\"", "\"")
            }
            // It may be any pragma, and only this one does harm unseen.
            _ => "pack".into(),
        };
        token.text = text.strip_suffix('"').filter(|_| token.is("_Pragma")).unwrap_or(&text).into();
        token.kind = Kind::Pragma;
        Ok(())
    }

    /// Expands a macro that the compiler itself keeps, or else notes that the word was passed.
    fn built_in(&mut self, token: &mut Token) {
        let Directives { counter, lost_count, includes, renumbering, .. } = &mut *self.directives;
        let number = match &*token.text {
            "__COUNTER__" if !*lost_count && !*includes => {
                core::mem::replace(counter, *counter + 1)
            }
            "__LINE__" if !*lost_count && token.place.line == self.line => {
                self.line.wrapping_add(*renumbering)
            }
            name if name.starts_with("__")
                && let Some(Predefined::Value(value)) = predefined(name, self.settings) =>
            {
                return (token.kind, token.text) = (Kind::Number, value.into());
            }
            _ => return token.expansion = Expansion::Passed,
        };
        (token.kind, token.text) = (Kind::Number, format!("{number}").into());
    }

    /// Whether a compiler may have replaced `token` with something else.
    fn may_be_macro(&self, token: &Token) -> bool {
        token.expansion == Expansion::Passed
            && match predefined(&token.text, self.settings) {
                Some(known) => known != Predefined::Absent,
                None => {
                    token.looks_like_macro()
                        && (self.directives.includes || token.text.starts_with("__"))
                }
            }
    }

    fn take(&mut self, pending: &mut Vec<Token>) -> Option<Token> {
        loop {
            let mut token = pending.pop()?;
            if token.kind != Kind::End {
                self.line = self.line.max(token.place.line);
                if !self.active.is_empty() && self.active.contains(&token.text) {
                    token.expansion = Expansion::Barred;
                }
                return Some(token);
            }
            self.active.remove(&token.text);
        }
    }

    fn spend(&mut self, steps: usize) -> Outcome<()> {
        // A token takes far more memory and time than a node of a symbol.
        match self.steps.checked_sub(u32::try_from(steps).unwrap_or(u32::MAX).saturating_mul(8)) {
            Some(left) => *self.steps = left,
            None => refuse!(Limit, "macros take more work than the step limit"),
        }
        Ok(())
    }

    /// Puts the replacement of a use of a macro on `pending`, and says whether it was a use.
    fn replace(
        &mut self,
        name: &Token,
        definition: &Definition,
        pending: &mut Vec<Token>,
    ) -> Outcome<bool> {
        let mut arguments = Vec::new();
        if let Some(parameters) = &definition.parameters {
            let most = if definition.variadic { parameters.len() } else { usize::MAX };
            let Some(found) = self.arguments(pending, most)? else { return Ok(false) };
            arguments = found;
        }
        let mut replacement = self.substitute(definition, &arguments)?;
        if let Some(first) = replacement.first_mut() {
            first.follows_space = name.follows_space;
        }
        self.active.insert(name.text.clone());
        pending.push(Token { kind: Kind::End, ..name.clone() });
        pending.extend(replacement.into_iter().rev().map(|token| Token {
            place: name.place,
            starts_line: false,
            doubt: name.doubt.clone().or(token.doubt),
            ..token
        }));
        Ok(true)
    }

    /// arguments = "(" tokens { "," tokens } ")", of which the last of `most` takes all the rest.
    fn arguments(
        &mut self,
        pending: &mut Vec<Token>,
        most: usize,
    ) -> Outcome<Option<Vec<Vec<Token>>>> {
        match self.take(pending) {
            Some(token) if token.is("(") => {}
            other => {
                pending.extend(other);
                return Ok(None);
            }
        }
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0usize);
        while let Some(token) = self.take(pending) {
            self.spend(1)?;
            match &*token.text {
                ")" if depth == 0 => {
                    arguments.push(argument);
                    return Ok(Some(arguments));
                }
                "," if depth == 0 && arguments.len() + 1 < most => {
                    arguments.push(core::mem::take(&mut argument));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            argument.push(token);
        }
        refuse!(NotModelled, "the arguments of this macro do not end before the next directive")
    }

    /// The body with its parameters replaced, and `#` and `##` applied.
    fn substitute(
        &mut self,
        definition: &Definition,
        arguments: &[Vec<Token>],
    ) -> Outcome<Vec<Token>> {
        let mut output = Vec::new();
        let mut optional = Vec::new();
        if definition.variadic
            && definition.body.iter().any(|it| it.is("__VA_OPT__"))
            && let Some(last) = definition
                .parameters
                .as_ref()
                .and_then(|all| arguments.get(all.len().checked_sub(1)?))
        {
            let counter = self.directives.counter;
            self.expand_argument(last, &mut optional)?;
            self.directives.counter = counter;
        }
        let body = definition.body_for(!optional.is_empty());
        let mut body = body.into_iter().peekable();
        // Where the left operand of a `##` would start.
        let mut operand = 0;
        self.spend(definition.body.len() + 1)?;
        while let Some(token) = body.next() {
            let start = output.len();
            let next = body.peek().copied();
            let next_argument = next.and_then(|next| definition.argument(next, arguments));
            if let ("##", Some(next)) = (&*token.text, next) {
                body.next();
                let right = next_argument.unwrap_or(core::slice::from_ref(next));
                self.paste(&mut output, operand, right)?;
            } else if let ("#", Some(argument)) = (&*token.text, next_argument) {
                body.next();
                operand = start;
                let text = format!(
                    "\"{}\"",
                    spelling(argument).replace('\\', "\\\\").replace('"', "\\\"")
                );
                let unsure = argument.iter().find(|it| self.may_be_macro(it));
                let doubt = unsure.map(unknown_macro);
                let doubt = doubt.or_else(|| argument.iter().find_map(|it| it.doubt.clone()));
                output.push(Token { doubt, ..Token::new(Kind::String, &text, token.place) });
                self.spend(output[start].text.len())?;
            } else {
                operand = start;
                match definition.argument(token, arguments) {
                    Some(argument) if next.is_some_and(|next| next.is("##")) => {
                        output.extend_from_slice(argument);
                    }
                    Some(argument) => self.expand_argument(argument, &mut output)?,
                    None => output.push(token.clone()),
                }
            }
            if let Some(first) = output.get_mut(start).filter(|_| !token.is("##")) {
                first.follows_space = token.follows_space;
            }
            self.spend(output.len().saturating_sub(start))?;
        }
        Ok(output)
    }

    fn expand_argument(&mut self, argument: &[Token], output: &mut Vec<Token>) -> Outcome<()> {
        if self.depth == 0 {
            refuse!(Limit, "macros nest deeper than the depth limit");
        }
        self.spend(argument.len())?;
        self.depth -= 1;
        let expanded = self.expand(argument, output);
        self.depth += 1;
        expanded
    }

    fn paste(&mut self, output: &mut Vec<Token>, operand: usize, right: &[Token]) -> Outcome<()> {
        match (output[operand..].last_mut(), right) {
            // As in GNU C, `, ## __VA_ARGS__` drops the comma when there are no arguments.
            (Some(left), []) if left.is(",") => output.truncate(output.len() - 1),
            (Some(left), [first, rest @ ..]) if !left.is(",") => {
                self.spend(left.text.len() + first.text.len())?;
                let text = format!("{}{}", left.text, first.text);
                left.doubt = left.doubt.take().or_else(|| first.doubt.clone());
                let unsure =
                    [&*left, first].into_iter().find(|it| self.may_be_macro(it)).map(unknown_macro);
                left.doubt = left.doubt.take().or(unsure);
                left.expansion = Expansion::Pending;
                match &scan(&text, left.place)[..] {
                    [pasted] => (left.text, left.kind) = (pasted.text.clone(), pasted.kind),
                    _ => {
                        left.doubt = Some(fault!(NotModelled, "`##` does not make one token here"))
                    }
                }
                output.extend_from_slice(rest);
            }
            _ => output.extend_from_slice(right),
        }
        Ok(())
    }
}

fn unknown_macro(token: &Token) -> Fault {
    fault!(UnknownName, "`{}` may be a macro, which is not defined here", token.text)
}

fn spelling(argument: &[Token]) -> String {
    let mut text = String::new();
    for token in argument {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

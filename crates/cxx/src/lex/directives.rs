//! Directives. A macro that neither the text nor the target defines may still come from a
//! command line or an included file, so a condition on it is undecided, and so is all it guards.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::macros::{Definition, Effects, Expander, Macro, Macros, is_pragma};
use super::pragmas::Directives;
use super::token::{Kind, Name, Origin, Token, Tokens};

use super::{Encoding, character, condition, scan};
use crate::Settings;
use crate::error::{Fault, Outcome, Place, fault, refuse};
use crate::prelude::{Predefined, predefined};
use crate::table::{Map, Rewind};

/// What outlasts one text: the macros of a header are known to the inputs read after it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Preprocessor {
    macros: Macros,
    pub is_in_header: bool,
    /// What `push_macro` has kept of each name.
    pushed: Map<Name, Vec<Option<Macro>>>,
}

impl Preprocessor {
    /// The integer that the macro `name` is defined as.
    pub fn value(&self, name: &str) -> Option<u64> {
        let Macro::Defined(definition) = self.macros.get(name)? else { return None };
        definition.integer()
    }

    pub fn stores(&mut self) -> [&mut dyn Rewind; 2] {
        [&mut self.macros, &mut self.pushed]
    }

    /// The tokens of `text` that a compiler would or might see, and an end token. A text that
    /// `is_input` was written for this one use, so no command line overrides its defaults.
    pub fn run(
        &mut self,
        text: &str,
        settings: &Settings,
        directives: &mut Directives,
        is_input: bool,
    ) -> Outcome<Arc<[Token]>> {
        let start = Place { in_header: self.is_in_header, ..Place::START };
        let tokens = scan(text, start);

        let steps = settings.limits.steps.saturating_add((tokens.len() as u32).saturating_mul(32));
        let output = Vec::with_capacity(tokens.len() + 1);
        let mut pass = Pass {
            state: self,
            settings,
            output,
            groups: Vec::new(),
            origin: Origin::Source,
            steps,
            directives,
            is_input,
            opened: Vec::new(),
        };
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            rest = match directive(rest) {
                Some((line, rest)) => pass.directive(line, rest).map(|()| rest)?,
                None => pass.text(rest)?,
            };
        }
        if let Some(group) = pass.groups.last() {
            return Err(fault!(Syntax, "this conditional has no `#endif`").at(group.place));
        }
        let end = tokens.last().map_or(start, |last| Place {
            column: last.place.column + last.text.chars().count() as u32,
            ..last.place
        });
        pass.output.push(Token::new(Kind::End, "", end));
        Ok(pass.output.into())
    }
}

fn starts_directive(token: &Token) -> bool {
    token.starts_line && token.is("#")
}

/// Splits off the directive that `tokens` start with, less its `#`.
fn directive(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let (_, rest) = tokens.split_first().filter(|(first, _)| starts_directive(first))?;
    Some(rest.split_at(rest.iter().position(|token| token.starts_line).unwrap_or(rest.len())))
}

/// An `#if` and its branches.
struct Group {
    place: Place,
    /// Whether the present branch is left out.
    skipping: bool,
    /// Whether all later branches are.
    finished: bool,
    doubt: Option<Fault>,
    /// Braces opened less braces closed, in the present branch.
    balance: isize,
}

struct Pass<'a> {
    state: &'a mut Preprocessor,
    settings: &'a Settings,
    output: Vec<Token>,
    groups: Vec<Group>,
    origin: Origin,
    steps: u32,
    directives: &'a mut Directives,
    is_input: bool,
    /// The doubts about macros that may have opened a scope.
    opened: Vec<Fault>,
}

impl Pass<'_> {
    fn skipping(&self) -> bool {
        self.groups.last().is_some_and(|group| group.skipping)
    }

    fn doubt(&self) -> Option<Fault> {
        self.groups.last()?.doubt.clone()
    }

    /// Takes the tokens up to the next directive.
    fn text<'t>(&mut self, tokens: &'t [Token]) -> Outcome<&'t [Token]> {
        let (text, rest) =
            tokens.split_at(tokens.iter().position(starts_directive).unwrap_or(tokens.len()));
        if self.skipping() {
            return Ok(rest);
        }
        if self.origin != Origin::Source
            && self.state.macros.is_empty()
            && !text.iter().any(is_pragma)
        {
            text.iter().for_each(|token| self.emit(token.clone()));
            return Ok(rest);
        }
        let (mut expanded, counter) = (Vec::with_capacity(text.len()), self.directives.counter);
        match self.expand(text, &mut expanded) {
            Err(fault) if !fault.is_limit() => {
                // The arguments of a macro run on past a directive: it stays as it was written.
                let mut unexpanded = Token::new(Kind::Word, "...", text[text.len() - 1].place);
                unexpanded.doubt = Some(fault);
                expanded.push(unexpanded);
            }
            other => other?,
        }
        self.directives.lost_count |= self.doubt().is_some() && counter != self.directives.counter;
        for token in expanded {
            match token.kind {
                Kind::Pragma => self.pragma(&scan(&token.text, token.place), token.doubt)?,
                _ => self.emit(token),
            }
        }
        Ok(rest)
    }

    fn expand(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> Outcome<()> {
        Expander::new(&self.state.macros, self.settings, self.directives, &mut self.steps)
            .expand(tokens, output)
    }

    fn emit(&mut self, mut token: Token) {
        (token.origin, token.packing) = (self.origin, self.directives.pragmas.packing());
        if let Some(doubt) = &token.doubt
            && let Some(&Macro::Doubtful(_, Effects { balance, packs })) =
                self.state.macros.get(&token.text)
        {
            self.directives.lost_count = true;
            if packs {
                self.directives.pragmas.lose_packing();
            }
            match balance {
                1.. => return self.opened.push(doubt.clone()),
                ..=-1 if self.opened.pop().is_some() => return,
                _ => {}
            }
        }
        if let Some(Group { doubt: Some(doubt), balance, .. }) = self.groups.last_mut() {
            *balance += isize::from(token.is("{")) - isize::from(token.is("}"));
            token.doubt = Some(doubt.clone());
        }
        if let Some(doubt) = self.opened.first().or(self.directives.pragmas.doubt()) {
            token.doubt.get_or_insert_with(|| doubt.clone());
        }
        self.output.push(token);
    }

    fn pragma(&mut self, tokens: &[Token], doubt: Option<Fault>) -> Outcome<()> {
        let (doubt, mut expanded) = (doubt.or_else(|| self.doubt()), Vec::new());
        match tokens {
            [action, _, name, ..] if action.is("push_macro") || action.is("pop_macro") => {
                let name = Name::from(name.text.trim_matches('"'));
                let Preprocessor { macros, pushed, .. } = &mut *self.state;
                let pushed = pushed.entry(name.clone(), Vec::new);
                match doubt {
                    doubt if action.is("push_macro") => {
                        let doubtful =
                            doubt.map(|doubt| Macro::Doubtful(doubt, Effects::default()));
                        pushed.push(doubtful.or_else(|| macros.get(&name).cloned()));
                    }
                    Some(doubt) => {
                        drop(macros.insert(name, Macro::Doubtful(doubt, Effects::default())))
                    }
                    None => match pushed.pop() {
                        Some(Some(meaning)) => drop(macros.insert(name, meaning)),
                        Some(None) => macros.remove(&name),
                        None => {}
                    },
                }
            }
            [first, ..]
                if first.is("pack") || first.is("redefine_extname") || first.is("clang") =>
            {
                self.expand(tokens, &mut expanded)?;
                let doubt = doubt.or_else(|| expanded.iter().find_map(|token| token.doubt.clone()));
                self.directives.pragmas.apply(&expanded, doubt);
            }
            _ => self.directives.pragmas.apply(tokens, doubt),
        }
        Ok(())
    }

    fn directive(&mut self, line: &[Token], following: &[Token]) -> Outcome<()> {
        let Some((name, operands)) = line.split_first() else { return Ok(()) };
        match (&*name.text, operands) {
            ("if" | "ifdef" | "ifndef", _) => {
                let (skipping, doubt) = (self.skipping(), self.doubt());
                let place = name.place;
                self.groups.push(Group { place, skipping, finished: skipping, doubt, balance: 0 });
                if !self.is_include_guard(line, following) {
                    self.branch(name, operands)?;
                } else if let Some(group) = self.groups.last_mut() {
                    group.finished = true;
                }
            }
            ("elif" | "elifdef" | "elifndef" | "else", _) => self.branch(name, operands)?,
            ("endif", _) => {
                let unmatched = || fault!(Syntax, "`#endif` without `#if`").at(name.place);
                self.groups.pop().ok_or_else(unmatched)?;
            }
            _ if self.skipping() => {}
            ("define", [name, rest @ ..]) if name.kind == Kind::Word => {
                let Some(definition) = Definition::parse(rest) else {
                    return Err(fault!(Syntax, "expected `)` in this macro").at(name.place));
                };
                self.define(name, Macro::Defined(Arc::new(definition)));
            }
            (_, [_file, flags @ ..]) if name.kind == Kind::Number => {
                self.directives.lost_count = true;
                let is_system = flags.iter().any(|flag| flag.is("3"));
                self.origin = if is_system { Origin::SystemHeader } else { Origin::Preprocessed };
            }
            ("include" | "include_next" | "import", [first, rest @ ..]) => {
                let in_angles = rest.first().is_some_and(|directory| directory.is("hip"));
                self.directives.includes_hip |= in_angles || first.text.starts_with("\"hip/");
                self.directives.includes = true;
                if operands.iter().any(|token| token.text.contains("pshpack")) {
                    self.directives.pragmas.lose_packing();
                }
            }
            ("line", [number, ..])
                if let (Ok(next), None) = (number.text.parse::<u32>(), self.doubt()) =>
            {
                self.directives.renumbering =
                    next.wrapping_sub(line[line.len() - 1].place.line + 1);
            }
            ("line", _) => self.directives.lost_count = true,
            ("undef", [name, ..]) => self.define(name, Macro::Undefined),
            ("pragma", _) => self.pragma(operands, None)?,
            _ => {}
        }
        Ok(())
    }

    fn define(&mut self, name: &Token, meaning: Macro) {
        let meaning = match self.groups.last() {
            Some(Group { doubt: Some(_), place, .. }) => Macro::Doubtful(
                fault!(
                    UnknownName,
                    "the macro `{}` depends on the undecided `#if` at line {}",
                    name.text,
                    place.line
                ),
                meaning.effects(&self.state.macros)
                    | self
                        .state
                        .macros
                        .get(&name.text)
                        .map_or_else(Effects::default, |old| old.effects(&self.state.macros)),
            ),
            _ => meaning,
        };
        self.state.macros.insert(name.text.clone(), meaning);
    }

    /// Whether `line` tests a macro that the next line defines, to guard more than that. A block
    /// that ends there, or gives a real value, is a default that a command line may override.
    fn is_include_guard(&self, line: &[Token], following: &[Token]) -> bool {
        let words: Vec<&str> = line.iter().take(7).map(|token| &*token.text).collect();
        let (["ifndef", name]
        | ["if", "!", "defined", name]
        | ["if", "!", "defined", "(", name, ")"]) = words[..]
        else {
            return false;
        };
        let Some(([define, defined, value @ ..], rest)) = directive(following) else {
            return false;
        };
        let ends =
            matches!(directive(rest), Some(([next, ..], _)) if next.is("endif") || next.is("else"));
        let is_final = self.is_input && !self.directives.includes && !name.starts_with('_');
        define.is("define")
            && defined.is(name)
            && (is_final || value.iter().all(|value| value.is("1")) && !ends)
            && self.is_defined(name).is_none()
    }

    fn branch(&mut self, directive: &Token, operands: &[Token]) -> Outcome<()> {
        let Some(mut group) = self.groups.pop() else {
            return Err(fault!(Syntax, "`#{}` without `#if`", directive.text).at(directive.place));
        };
        // Undecided branches are all kept, unless that would open or close a brace twice.
        group.finished |= group.balance != 0;
        let truth = if group.finished { Some(false) } else { self.test(directive, operands)? };
        group.skipping = truth == Some(false);
        group.finished |= truth == Some(true);
        if truth.is_none() && group.doubt.is_none() {
            group.doubt = Some(self.undecided(directive, operands));
        }
        self.groups.push(group);
        Ok(())
    }

    fn undecided(&self, directive: &Token, operands: &[Token]) -> Fault {
        let (kind, line) = (&directive.text, directive.place.line);
        let unknown = operands.iter().find(|token| {
            token.kind == Kind::Word
                && !token.is("defined")
                && self.is_defined(&token.text).is_none()
        });
        match unknown {
            Some(Token { text, .. }) => fault!(
                UnknownName,
                "this depends on the undecided `#{kind}` at line {line}: `{text}` is not known"
            ),
            None => fault!(UnknownName, "this depends on the undecided `#{kind}` at line {line}"),
        }
    }

    fn test(&mut self, directive: &Token, operands: &[Token]) -> Outcome<Option<bool>> {
        let defined = || self.is_defined(&operands.first()?.text);
        Ok(match &*directive.text {
            "else" => Some(true),
            "ifdef" | "elifdef" => defined(),
            "ifndef" | "elifndef" => defined().map(|defined| !defined),
            _ => match self.evaluate(operands) {
                Err(fault) if fault.is_limit() => return Err(fault),
                other => other.ok().flatten(),
            },
        })
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        match self.state.macros.get(name) {
            Some(Macro::Defined(_)) => Some(true),
            Some(Macro::Undefined) => Some(false),
            Some(Macro::Doubtful(..)) => None,
            None => predefined(name, self.settings).map(|known| known != Predefined::Absent),
        }
    }

    /// A character past ASCII, as a number of a condition.
    fn high_character(&self, code: u32) -> alloc::string::String {
        match self.settings.target.has_signed_char() {
            true => alloc::format!("{}", i64::from(code) - 256),
            false => alloc::format!("{code}u"),
        }
    }

    fn evaluate(&mut self, mut operands: &[Token]) -> Outcome<Option<bool>> {
        let answer = |truth, at: &Token| match truth {
            Some(truth) => Token::new(Kind::Number, if truth { "1" } else { "0" }, at.place),
            None => Token::new(Kind::Word, "?undecided", at.place),
        };
        let mut tested = Vec::new();
        while let Some((token, rest)) = operands.split_first() {
            let (token, rest) = match (token.is("defined"), rest) {
                (false, _) => (token.clone(), rest),
                (true, [open, name, _, rest @ ..]) if open.is("(") => {
                    (answer(self.is_defined(&name.text), name), rest)
                }
                (true, [name, rest @ ..]) => (answer(self.is_defined(&name.text), name), rest),
                (true, []) => refuse!(Syntax, "expected a name after `defined`"),
            };
            tested.push(token);
            operands = rest;
        }
        let mut tokens = Vec::new();
        self.expand(&tested, &mut tokens)?;
        for token in tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
            if self.is_defined(&token.text) == Some(false) {
                *token = answer(Some(false), token);
            } else if let Some(Predefined::Value(value)) = predefined(&token.text, self.settings) {
                token.text = value.into();
                (token.kind, token.doubt) = (Kind::Number, None);
            }
        }
        for token in &mut tokens {
            if let Some((Encoding::Plain, code @ 128..256)) = character(&token.text) {
                (token.kind, token.text) = (Kind::Number, self.high_character(code).into());
            }
        }
        tokens.push(Token::new(Kind::End, "", Place::default()));
        // What holds in every standard since C++17 is decided.
        let mut truths = ["201703", "202002", "202302", "202400"].into_iter().map(|version| {
            let in_version = |token: &Token| match token.is("__cplusplus") {
                true => Token::new(Kind::Number, version, token.place),
                false => token.clone(),
            };
            let tokens = tokens.iter().map(in_version).collect();
            condition::decide(Tokens::new(&tokens), self.settings.limits.depth)
        });
        let first = truths.next().flatten();
        Ok(first.filter(|_| truths.all(|truth| truth == first)))
    }
}

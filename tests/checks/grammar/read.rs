//! The notation: `name = a b | c ;`, `"literal"`, `"a".."z"`, `[ optional ]`, `{ repeated }`,
//! `( group )`, `<length-prefixed rule>` and `(* comment *)`.

use super::{Grammar, Term, TermId};

pub(super) fn grammar(text: &str) -> Grammar {
    let tokens = tokens(text);
    let names = tokens.windows(2).filter(|pair| pair[1] == "=").map(|pair| pair[0].into());
    let grammar = Grammar { names: names.collect(), bodies: Vec::new(), terms: Vec::new() };
    let mut reader = Reader { tokens: &tokens, grammar };
    while !reader.tokens.is_empty() {
        let name = reader.next();
        assert_eq!(reader.rule(name), reader.grammar.bodies.len(), "`{name}` is defined twice");
        reader.expect("=");
        let body = reader.choice(";");
        reader.grammar.bodies.push(body);
    }
    reader.grammar
}

fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let length = match text.as_bytes() {
            [] => return tokens,
            [b'(', b'*', ..] => {
                text = text.split_once("*)").expect("a comment is never closed").1;
                continue;
            }
            [quote @ (b'"' | b'\''), ..] => {
                text[1..].find(char::from(*quote)).expect("a literal is never closed") + 2
            }
            [b'.', b'.', ..] => 2,
            name => name
                .iter()
                .take_while(|it| it.is_ascii_alphanumeric() || **it == b'-')
                .count()
                .max(1),
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
}

struct Reader<'a> {
    tokens: &'a [&'a str],
    grammar: Grammar,
}

impl<'a> Reader<'a> {
    /// choice = sequence { "|" sequence } end
    fn choice(&mut self, end: &str) -> TermId {
        let mut options = vec![self.sequence()];
        while self.accept("|") {
            options.push(self.sequence());
        }
        self.expect(end);
        if let [only] = options[..] { only } else { self.add(Term::Choice(options)) }
    }

    /// sequence = term { term }
    fn sequence(&mut self) -> TermId {
        let mut parts = vec![self.term()];
        while !matches!(self.tokens, [] | ["|" | ";" | ")" | "]" | "}" | ">", ..]) {
            parts.push(self.term());
        }
        if let [only] = parts[..] { only } else { self.add(Term::Sequence(parts)) }
    }

    fn term(&mut self) -> TermId {
        let term = match self.next() {
            "(" => return self.choice(")"),
            "[" => Term::Optional(self.choice("]")),
            "{" => Term::Repeated(self.choice("}")),
            "<" => {
                self.expect("length-prefixed");
                Term::LengthPrefixed(self.choice(">"))
            }
            first if self.accept("..") => {
                Term::Bytes(first.as_bytes()[1]..=self.next().as_bytes()[1])
            }
            text if text.starts_with(['"', '\'']) => Term::Literal(text[1..text.len() - 1].into()),
            name => Term::Rule(self.rule(name)),
        };
        self.add(term)
    }

    fn rule(&self, name: &str) -> usize {
        let found = self.grammar.names.iter().position(|rule| rule == name);
        found.unwrap_or_else(|| panic!("no rule is named `{name}`"))
    }

    fn add(&mut self, term: Term) -> TermId {
        self.grammar.terms.push(term);
        self.grammar.terms.len() - 1
    }

    fn next(&mut self) -> &'a str {
        self.tokens.split_off_first().expect("the last rule is never closed")
    }

    fn accept(&mut self, token: &str) -> bool {
        let found = self.tokens.first() == Some(&token);
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    fn expect(&mut self, token: &str) {
        assert!(self.accept(token), "expected `{token}` before {:?}", self.tokens.chunks(8).next());
    }
}

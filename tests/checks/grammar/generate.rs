//! Sentences of a grammar: at random, or through a chosen term.

use std::collections::VecDeque;
use std::ops::Range;

use super::super::choices::Choices;
use super::{Grammar, Term, TermId};

/// Rules that often refer to nothing. They count as long, so that no sentence is padded with them.
const REFERENCES: [&str; 4] =
    ["name-reference", "parameter-reference", "substitution", "template-param"];

/// Makes sentences, and knows which terms each one used.
pub struct Generator {
    grammar: Grammar,
    separator: &'static str,
    /// For each term, the fewest terminals that it can give.
    least: Vec<usize>,
    /// For each term, those that it is a part of. The first is the nearest to the start.
    parents: Vec<Vec<TermId>>,
}

/// A sentence, and the terms that it was made of.
#[derive(Default)]
pub struct Sentence {
    pub text: String,
    pub terms: Vec<usize>,
}

impl Generator {
    /// `separator` is put after each terminal.
    pub fn new(grammar: &str, separator: &'static str) -> Self {
        let grammar = Grammar::new(grammar);
        let (least, parents) = (least_sizes(&grammar), parents(&grammar));
        for term in 0..grammar.terms.len() {
            let rule = grammar.rule_of(term);
            assert!(least[term] < usize::MAX, "`{rule}` never ends");
            assert!(
                !parents[term].is_empty() || term == grammar.bodies[0],
                "`{rule}` is never used"
            );
        }
        Self { grammar, separator, least, parents }
    }

    pub fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    /// Every term: each alternative, option, repetition and terminal of each rule.
    pub fn terms(&self) -> Range<usize> {
        0..self.grammar.terms.len()
    }

    /// The rule that `term` is in, and its shortest text.
    pub fn describe(&self, term: usize) -> String {
        let text = self.derive(term, Vec::new(), 0, &mut Choices::Given(&[])).text;
        format!("{}: {text}", self.grammar.rule_of(term))
    }

    /// A sentence of at most about `size` free decisions, finished in the shortest way.
    pub fn sentence(&self, size: usize, choices: &mut Choices) -> Sentence {
        self.derive(self.grammar.bodies[0], Vec::new(), size, choices)
    }

    /// A sentence that uses `term`.
    pub fn sentence_with(&self, term: usize, size: usize, choices: &mut Choices) -> Sentence {
        let (mut way, mut at) = (Vec::new(), term);
        while at != self.grammar.bodies[0] {
            way.push(at);
            let parents = &self.parents[at];
            at = if size > 8 && choices.one_in(3) { *choices.pick(parents) } else { parents[0] };
        }
        self.derive(self.grammar.bodies[0], way, size, choices)
    }

    fn derive(
        &self,
        start: TermId,
        way: Vec<TermId>,
        size: usize,
        choices: &mut Choices,
    ) -> Sentence {
        let mut derivation = Derivation { generator: self, choices, made: Sentence::default() };
        derivation.expand(start, &way, size);
        derivation.made
    }
}

struct Derivation<'a, 'b> {
    generator: &'a Generator,
    choices: &'a mut Choices<'b>,
    made: Sentence,
}

impl Derivation<'_, '_> {
    /// `way` has the terms that must be passed through, the next one last.
    fn expand(&mut self, term: TermId, way: &[TermId], size: usize) {
        let Generator { grammar, separator, least, .. } = self.generator;
        self.made.terms.push(term);
        let (next, onward) = way.split_last().map_or((None, way), |(&it, rest)| (Some(it), rest));
        match &grammar.terms[term] {
            Term::Literal(text) => self.made.text.extend([text, *separator]),
            Term::Bytes(range) => {
                // The first is favoured: as a digit, it is the reference most likely to be valid.
                let count = if self.choices.one_in(3) { 1 } else { range.len() };
                let byte = range.start() + self.choices.below(count) as u8;
                self.made.text.push(byte.into());
                self.made.text.push_str(separator);
            }
            Term::Rule(rule) => self.expand(grammar.bodies[*rule], onward, size),
            Term::Sequence(parts) => {
                let open = parts.iter().filter(|&&part| !grammar.parts(part).is_empty()).count();
                let share = if open > 1 { size * 3 / (2 * open) } else { size };
                for &part in parts {
                    self.expand(part, if next == Some(part) { onward } else { &[] }, share);
                }
            }
            Term::Choice(options) => {
                let allowed = |&option: &TermId| size > 0 || least[option] == least[term];
                let options: Vec<_> = options.iter().copied().filter(allowed).collect();
                let option = next.unwrap_or_else(|| *self.choices.pick(&options));
                self.expand(option, onward, size.saturating_sub(1));
            }
            Term::Optional(part) | Term::Repeated(part) => {
                let is_repeated = matches!(grammar.terms[term], Term::Repeated(_));
                let (mut size, mut is_due) = (size, next.is_some());
                while is_due || size > 0 && self.choices.one_in(2) {
                    self.expand(*part, if is_due { onward } else { &[] }, size.saturating_sub(1));
                    (size, is_due) = (if is_repeated { size / 2 } else { 0 }, false);
                }
            }
            Term::LengthPrefixed(part) => {
                let start = self.made.text.len();
                self.expand(*part, onward, size);
                self.made.text.insert_str(start, &(self.made.text.len() - start).to_string());
            }
        }
    }
}

fn least_sizes(grammar: &Grammar) -> Vec<usize> {
    let mut least = vec![usize::MAX; grammar.terms.len()];
    loop {
        let before = least.clone();
        for (id, term) in grammar.terms.iter().enumerate() {
            let parts = grammar.parts(id).iter().map(|&part| least[part]);
            least[id] = match term {
                Term::Literal(_) | Term::Bytes(_) => 1,
                Term::Optional(_) | Term::Repeated(_) => 0,
                Term::Rule(rule) if REFERENCES.contains(&&*grammar.names[*rule]) => {
                    parts.fold(8, usize::saturating_add)
                }
                Term::Choice(_) => parts.min().unwrap_or(0),
                _ => parts.fold(0, usize::saturating_add),
            };
        }
        if least == before {
            return least;
        }
    }
}

fn parents(grammar: &Grammar) -> Vec<Vec<TermId>> {
    let start = grammar.bodies[0];
    let mut parents = vec![Vec::new(); grammar.terms.len()];
    let mut queue = VecDeque::from([start]);
    while let Some(term) = queue.pop_front() {
        for &part in grammar.parts(term) {
            if part != start && parents[part].is_empty() {
                queue.push_back(part);
            }
            parents[part].push(term);
        }
    }
    parents
}

//! clang keeps one spelling of each dependent type: the first in the file, wherever that stands.

use alloc::vec::Vec;

use super::Sema;
use crate::error::Outcome;
use crate::lex::{Name, Token};
use crate::model::*;

/// The declaration of a template, most of which is passed over.
#[derive(Clone, Debug)]
pub(crate) struct TemplateText {
    /// Its text, in the scope of its parameters.
    pub text: Deferred,
    pub end: usize,
    /// The count of terms at its end.
    pub terms: usize,
}

/// Where the template-id starts that has the last of `tokens` in an argument.
fn enclosing_start(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let near = tokens.iter().enumerate().rev().take(256);
    let (open, _) =
        near.take_while(|(_, it)| !matches!(&*it.text, ";" | "{" | "}")).find(|(_, it)| {
            depth += i32::from(it.is(">")) - i32::from(it.is("<"));
            depth < 0
        })?;
    let name = open.checked_sub(1)?;
    Some(name - 2 * tokens[..name].rchunks_exact(2).take_while(|pair| pair[1].is("::")).count())
}

impl Sema {
    /// The first type that was written with the `meaning` of `ty`.
    pub fn first_spelling(&mut self, ty: Term, meaning: Term) -> Outcome<Term> {
        if !self.is_alike(ty, ty) {
            return Ok(ty);
        }
        let mut names = Vec::new();
        self.mentions(ty, |form| {
            if let Form::Spelled { meaning, ref levels, global } = *form {
                names.push((meaning, (global, levels.clone())));
            }
            false
        })?;
        let mut first = ty;
        if names
            .iter()
            .any(|(meaning, own)| self.spellings.get(meaning).is_some_and(|it| it != own))
        {
            self.spend(ty.index() / 256)?;
            let mut earlier = (0..ty.index()).map(Term::from_index);
            first = earlier.find(|&it| self.means_the_same(it, ty, meaning)).unwrap_or(ty);
        }
        let mut levels = names.iter().flat_map(|(_, (_, levels))| levels.iter());
        let template = levels.find_map(|&level| match self.form(level) {
            Form::Level(name, Some(_), _) => Some(name.clone()),
            _ => None,
        });
        match template.filter(|_| matches!(self.form(ty), Form::Applied(..))) {
            Some(name) => Ok(self.in_passed_text(&name, first, meaning)?.unwrap_or(first)),
            None => Ok(first),
        }
    }

    /// Whether two types are of one of the forms that hold an expression.
    fn is_alike(&self, a: Term, b: Term) -> bool {
        match (self.form(a), self.form(b)) {
            (Form::Applied(a, _), Form::Applied(b, _)) | (Form::Array(a, _), Form::Array(b, _)) => {
                a == b
            }
            (Form::Function(a), Form::Function(b)) => {
                a.noexcept.and(b.noexcept).is_some() && a.params.len() == b.params.len()
            }
            (&Form::Decltype(a), &Form::Decltype(b)) => {
                core::mem::discriminant(self.form(a)) == core::mem::discriminant(self.form(b))
            }
            _ => false,
        }
    }

    fn means_the_same(&mut self, other: Term, ty: Term, meaning: Term) -> bool {
        self.is_dependent(other)
            && self.is_alike(other, ty)
            && self.without_spellings(other) == Ok(meaning)
    }

    /// The same type in a template before `ty`. Only the arguments that name the template `name` are read.
    fn in_passed_text(&mut self, name: &Name, ty: Term, meaning: Term) -> Outcome<Option<Term>> {
        let texts = self.template_texts.rows().iter().take_while(|it| it.terms <= ty.index());
        let (mut places, mut length) = (Vec::new(), 0);
        for TemplateText { text, end, .. } in texts {
            let tokens = &text.tokens[text.at..*end];
            let uses =
                (1..tokens.len()).filter(|&at| tokens[at - 1].text == *name && tokens[at].is("<"));
            let starts = uses.filter_map(|at| enclosing_start(&tokens[..at]));
            places.extend(starts.map(|start| Deferred { at: text.at + start, ..text.clone() }));
            length += tokens.len();
        }
        self.spend(length / 256)?;
        for text in places {
            let mut pending = match self.replay(&text, |sema| sema.reader.ty(sema, &text)) {
                Err(fault) if fault.is_limit() => return Err(fault),
                read => Vec::from_iter(read),
            };
            while let Some(term) = pending.pop() {
                self.spend(1)?;
                if self.means_the_same(term, ty, meaning) {
                    return Ok(Some(term));
                }
                self.form(term)
                    .for_each_child(|part| pending.extend(self.is_dependent(part).then_some(part)));
            }
        }
        Ok(None)
    }
}

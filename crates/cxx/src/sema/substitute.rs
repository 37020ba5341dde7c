//! Putting arguments in the place of template parameters, and expanding packs.

use alloc::vec::Vec;

use hashbrown::HashSet;

use super::Sema;
use super::rewrite::{Rewriter, Rule};
use crate::error::{Outcome, refuse};
use crate::lex::Name;
use crate::model::*;

impl Sema {
    pub(crate) fn substitute(&mut self, term: Term, args: &[Term]) -> Outcome<Term> {
        Rewriter::new(self, Rule::Bind(args)).term(term)
    }

    pub(crate) fn substitute_all(&mut self, terms: &[Term], args: &[Term]) -> Outcome<List> {
        Rewriter::new(self, Rule::Bind(args)).list(terms)
    }

    pub(super) fn substitute_outer(&mut self, term: Term, outer: &[List]) -> Outcome<Term> {
        if outer.is_empty() {
            return Ok(term);
        }
        Rewriter::new(self, Rule::BindOuter(outer)).term(term)
    }

    /// A constraint as a symbol has it: the index of a parameter has its level above its position.
    pub fn as_written(&mut self, clause: &Clause) -> Outcome<Term> {
        let term = clause.term.as_ref().map_err(crate::error::Fault::inherited).copied()?;
        if !clause.is_as_written {
            refuse!(
                NotModelled,
                "the symbol needs a constraint that names a member of its class template"
            );
        }
        match clause.outer.len() {
            0 => Ok(term),
            depth => Rewriter::new(self, Rule::Relevel(depth as u32)).term(term),
        }
    }

    /// One term for all the ways to spell `term`.
    pub fn without_spellings(&mut self, term: Term) -> Outcome<Term> {
        Rewriter::new(self, Rule::Unspell).term(term)
    }

    /// Whether clang knows a name only by its spelling: that of a function, or of a variable template that a `using` has named.
    pub(super) fn is_unresolved(&self, meaning: Term) -> bool {
        match *self.form(meaning) {
            Form::Applied(template, _) if self.concept_of(meaning).is_none() => {
                matches!(*self.form(template), Form::Template(id) if self.templates[id].is_imported)
            }
            ref form => matches!(form, Form::Functions(..)),
        }
    }

    /// `term` with the bare name for the functions that a dependent call has seen so far.
    pub(super) fn without_callees(&mut self, term: Term) -> Outcome<Term> {
        Rewriter::new(self, Rule::Unresolve).term(term)
    }

    /// A type with no trace of the arguments that its aliases drop.
    pub fn without_guards(&mut self, ty: Term) -> Outcome<Term> {
        Rewriter::new(self, Rule::Unguard).term(ty)
    }

    /// What a parameter stands for, given its argument.
    pub(crate) fn bound(&mut self, argument: Term, sort: Sort) -> Outcome<Term> {
        match self.form(argument) {
            Form::Pack(items) => self.term(Form::BoundPack(items.clone(), sort)),
            // It is a reference, and so is its `decltype`.
            Form::Variable(_) => self.term(Form::Unary("()", argument)),
            _ => Ok(argument),
        }
    }

    /// As [`Self::bound`], for a parameter of type `ty`, which a dependent argument has yet to get.
    pub(super) fn bound_value(&mut self, argument: Term, ty: Term) -> Outcome<Term> {
        match *self.form(argument) {
            Form::Pack(_) | Form::Variable(_) => self.bound(argument, Sort::Value),
            Form::Parameter { shape, .. } if shape == Some(ty) => Ok(argument),
            _ if !self.is_dependent(argument) || self.integer_type(ty).is_none() => {
                self.marked(argument)
            }
            _ => self.term(Form::Cast(Cast::Implicit, ty, [argument].into())),
        }
    }

    /// An argument of a call that was not written as a number. If it is zero, it is no null pointer.
    pub(crate) fn as_no_literal(&mut self, argument: Term) -> Outcome<Term> {
        match *self.form(self.bare(argument)) {
            Form::Integer(ty, 0)
                if matches!(self.form(ty), Form::Builtin(_)) && !self.is_character(ty) =>
            {
                self.term(Form::Cast(Cast::Substituted, ty, [self.bare(argument)].into()))
            }
            _ => Ok(argument),
        }
    }

    /// The packs that an expansion of `pattern` expands.
    pub(crate) fn packs_in(&mut self, pattern: Term) -> Outcome<Vec<Term>> {
        let (mut packs, mut pending, mut seen) = (Vec::new(), Vec::from([pattern]), HashSet::new());
        while let Some(term) = pending.pop() {
            self.spend(1)?;
            match self.form(term) {
                _ if !self.terms[term].unexpanded || !seen.insert(term) => {}
                Form::Parameter { .. } | Form::BoundPack(..) => packs.push(term),
                Form::Trait(name, _) if &**name == "__integer_pack" => packs.push(term),
                form => form.for_each_child(|child| pending.push(child)),
            }
        }
        Ok(packs)
    }

    /// Appends `pattern...` to `output`: the elements, if the packs are known.
    pub(crate) fn expand(&mut self, pattern: Term, output: &mut Vec<Term>) -> Outcome<()> {
        if let Form::Pack(items) = self.form(pattern) {
            output.extend(items.iter());
            return Ok(());
        }
        let mut bound = Vec::new();
        for pack in self.packs_in(pattern)? {
            match self.form(pack) {
                Form::BoundPack(items, _) => bound.push(items.clone()),
                _ => return self.term(Form::Expansion(pattern)).map(|term| output.push(term)),
            }
        }
        let Some(first) = bound.first() else { refuse!(Invalid, "there is no pack to expand") };
        if bound.iter().any(|items| items.len() != first.len()) {
            refuse!(Invalid, "packs of different lengths are expanded together");
        }
        for index in 0..first.len() {
            let rule = Rule::Select(index);
            let element = Rewriter::new(self, rule).term(pattern)?;
            let is_open = bound.iter().any(|items| self.is_expansion(items[index]));
            output.push(if is_open { self.term(Form::Expansion(element))? } else { element });
        }
        Ok(())
    }

    /// `sizeof...(pack)`
    pub(crate) fn pack_size(&mut self, pack: Term) -> Outcome<Term> {
        // A pack of parameters is as long as the pack in their type.
        let counted = match self.form(pack) {
            Form::Argument { .. } => self.packs_in(pack)?.first().copied().unwrap_or(pack),
            _ => pack,
        };
        match self.form(counted) {
            Form::BoundPack(items, _) if !items.iter().any(|&item| self.is_expansion(item)) => {
                let count = self.integer(self.size_type(), items.len() as i128)?;
                self.builtin(self.size_type())
                    .and_then(|ty| self.term(Form::Cast(Cast::Counted, ty, [count].into())))
            }
            _ => self.term(Form::PackSize(pack)),
        }
    }

    /// A fold expression, as a chain of operators if its packs are known.
    pub(crate) fn fold(
        &mut self,
        operator: &'static str,
        pattern: Term,
        start: Option<Term>,
        from_left: bool,
    ) -> Outcome<Term> {
        let mut operands = Vec::new();
        self.expand(pattern, &mut operands)?;
        if operands.iter().any(|&operand| self.is_expansion(operand)) {
            return self.term(Form::Fold { operator, pattern, start, from_left });
        }
        if !from_left {
            operands.reverse();
        }
        let mut operands = start.into_iter().chain(operands);
        match (operands.next(), operator) {
            (Some(first), _) => operands.try_fold(first, |sum, next| {
                let (left, right) = if from_left { (sum, next) } else { (next, sum) };
                self.term(Form::Binary(operator, left, right))
            }),
            (None, "&&" | "||") => self.integer(Builtin::Bool, (operator == "&&").into()),
            (None, ",") => self
                .builtin(Builtin::Void)
                .and_then(|ty| self.term(Form::Cast(Cast::Functional, ty, [].into()))),
            (None, _) => refuse!(Invalid, "an empty fold over `{operator}` has no value"),
        }
    }

    /// `of::name<args>`
    pub(crate) fn member_term(
        &mut self,
        of: Term,
        name: Name,
        args: Option<List>,
        sort: Sort,
    ) -> Outcome<Term> {
        let of = self.unqualified(of);
        if self.is_dependent(of) {
            return self.term(Form::Member { of, name, args, sort });
        }
        let Some(class) = self.tag_of(of) else {
            refuse!(Invalid, "`{name}` is sought in a type that has no members");
        };
        self.check_in_time(class, Some(&name))?;
        let Some(meaning) = self.member(class, &name, Wanted::Any)? else {
            return Err(self.missing_member(class, &name));
        };
        match &meaning {
            Meaning::Term(_)
                if self.frame.probes
                    && args.is_none()
                    && self.scopes[class].name.as_ref() == Some(&name) =>
            {
                refuse!(
                    NotModelled,
                    "whether `{name}::{name}` names a constructor here is not worked out"
                )
            }
            Meaning::Functions(overloads) if overloads.functions.len() > 1 => {}
            Meaning::Functions(overloads) => {
                self.check_access(class, &name, overloads.functions.first().copied())?
            }
            _ => self.check_access(class, &name, None)?,
        }
        let term = self.denote(&name, meaning, args)?;
        if self.sort(term) != sort {
            refuse!(Invalid, "`{}` is the wrong kind of name", self.qualified_name(class, &name));
        }
        Ok(term)
    }

    pub(crate) fn guarded(&mut self, meaning: Term, guards: &[Term]) -> Outcome<Term> {
        if !self.any_dependent(guards) {
            return Ok(meaning);
        }
        let is_kept = |&guard: &Term| self.is_dependent(guard) || self.keeps_known_guards();
        let guards: List = guards.iter().copied().filter(is_kept).collect();
        let (meaning, qualifiers) = self.split(meaning);
        self.term(Form::Guarded(meaning, guards)).and_then(|ty| self.qualified(ty, qualifiers))
    }

    /// `meaning` with its spelling, which matters only while it is dependent.
    pub(crate) fn spelled(&mut self, meaning: Term, global: bool, levels: List) -> Outcome<Term> {
        if self.is_postponed(meaning) && self.any_dependent(&levels)
            || self.is_dependent(meaning)
            || matches!(self.form(meaning), Form::Functions(..))
            || self.concept_of(meaning).is_some()
        {
            if self.is_dependent(meaning) && self.spellings.get(&meaning).is_none() {
                self.spellings.insert(meaning, (global, levels.clone()));
            }
            self.term(Form::Spelled { meaning, global, levels })
        } else {
            Ok(meaning)
        }
    }
}

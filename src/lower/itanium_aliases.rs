//! Types that mention a template parameter only where an alias drops it, as `void_t<T>*` does.
//!
//! clang mangles such a type as it was written, and not as what it means. So it takes a
//! substitution of its own, which an equal type does not refer to.

use alloc::vec::Vec;

use hashbrown::HashSet;
use kmangle_cxx::Name;
use kmangle_cxx::error::{Fault, Outcome};
use kmangle_cxx::model::*;
use kmangle_demangle::write::spelling::DroppedArguments;

use super::itanium::Lowering;
use super::{nvcc_aliases, unsupported};
use crate::itanium::tree::Id;

/// What is done with a type for which that depends on how the alias was defined. A symbol that
/// has one is made both ways, and is given only if both agree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sugar {
    Absent,
    Shared,
    Distinct,
}

fn as_written() -> Fault {
    unsupported("template arguments as they were written")
}

impl Lowering<'_> {
    /// The template that an alias only renames, where the compiler takes the two for one.
    pub fn template_meant(&self, id: TemplateId) -> TemplateId {
        let Template { kind: TemplateKind::Alias(meaning), parameters, .. } =
            &self.sema.templates[id]
        else {
            return id;
        };
        let Form::Applied(template, args) = self.sema.form(*meaning) else { return id };
        let Form::Template(meant) = *self.sema.form(*template) else { return id };
        let is_passed_on = |(position, argument): (u32, Term)| {
            let argument = match *self.sema.form(argument) {
                Form::Expansion(pattern) => pattern,
                _ => argument,
            };
            matches!(*self.sema.form(argument), Form::Parameter { index, .. } if index == position)
        };
        let args = self.sema.flattened(args);
        let is_same = self.spelling.sees_through_aliases
            && Parameter::all_match(parameters, &self.sema.templates[meant].parameters)
            && args.len() == parameters.len()
            && (0..).zip(args).all(is_passed_on);
        if is_same { meant } else { id }
    }

    /// The node of a type that was `written` with an alias that drops an argument, unless it is
    /// that of its `meaning`.
    pub fn guarded_type(&mut self, written: Term, meaning: Term) -> Outcome<Option<Id>> {
        let is_known = !self.sema.is_dependent(meaning);
        match self.spelling.dropped_arguments {
            DroppedArguments::AsWritten if is_known => {
                self.nested(|this| this.sugared_type(written, meaning)).map(Some)
            }
            DroppedArguments::AsWritten | DroppedArguments::Compared => Ok(None),
            DroppedArguments::Ignored => self.checked_instances(written, false).map(|_| None),
            DroppedArguments::Distinct => {
                let has_instances = !self.checked_instances(written, !is_known)?.is_empty();
                let is_in_doubt = is_known && has_instances;
                is_in_doubt
                    .then(|| self.nested(|this| this.distinct_if_argument(written, meaning)))
                    .transpose()
            }
        }
    }

    /// A `value` that a substitution has converted to `ty`. That has no spelling, and makes another
    /// type unless the operator around it would have converted alike.
    pub fn converted_argument(&mut self, cast: Term, ty: Term, value: Term) -> Outcome<Id> {
        let id = self.expression(value)?;
        if self.sema.is_type_dependent(value)?
            || self.sema.type_of(value).is_ok_and(|own| self.sema.unqualified(own) == ty)
        {
            return Ok(id);
        }
        if self.sugar != Sugar::Distinct {
            self.sugar = Sugar::Shared;
            return Ok(id);
        }
        let copy = self.add(self.tree[id])?;
        self.tree.keep_distinct(copy);
        Ok(*self.apart.entry((cast, self.prototypes)).or_insert(copy))
    }

    /// GCC may keep apart the instances that have such a type as an argument.
    fn distinct_if_argument(&mut self, written: Term, meaning: Term) -> Outcome<Id> {
        if let Form::Guarded(inner, _) = *self.sema.form(written) {
            return self.ty(inner);
        }
        if self.sugar == Sugar::Distinct {
            return self.distinct_type(written);
        }
        self.sugar = Sugar::Shared;
        self.ty(meaning)
    }

    /// The instances in `written`. Refuses a member that GCC does not look up since an argument has
    /// such an alias, and any instance with one if it `keeps_apart` those.
    fn checked_instances(&mut self, written: Term, keeps_apart: bool) -> Outcome<Vec<Term>> {
        let instances = self.instances_in(written)?;
        for &instance in &instances {
            let plain = self.sema.without_guards(instance)?;
            let is_member = matches!(self.sema.form(instance), Form::Member { .. });
            if keeps_apart && plain != instance || is_member && !self.sema.is_dependent(plain) {
                return Err(as_written());
            }
        }
        Ok(instances)
    }

    /// The instances and members in `ty` that wait for arguments, but for those that are dropped.
    fn instances_in(&mut self, ty: Term) -> Outcome<Vec<Term>> {
        let (mut found, mut pending, mut seen) = (Vec::new(), Vec::from([ty]), HashSet::new());
        while let Some(term) = pending.pop() {
            self.sema.spend(1)?;
            match self.sema.form(term) {
                _ if !seen.insert(term) || self.sema.sort(term) == Sort::Value => {}
                Form::Guarded(meaning, _) => pending.push(*meaning),
                form => {
                    found.extend(
                        matches!(form, Form::Applied(..) | Form::Member { .. }).then_some(term),
                    );
                    form.for_each_child(|part| pending.push(part));
                }
            }
        }
        Ok(found)
    }

    fn sugared_type(&mut self, written: Term, meaning: Term) -> Outcome<Id> {
        // A class is known by its declaration, and a built-in type has no spelling of its own.
        let is_plain = matches!(*self.sema.form(meaning), Form::Tag(tag) if self.sema.scopes[tag].kind == ScopeKind::Class)
            || matches!(self.sema.form(self.sema.unqualified(meaning)), Form::Builtin(_));
        let (inner, qualifiers) = self.sema.split(written);
        match *self.sema.form(inner) {
            Form::Applied(..) => Err(as_written()),
            Form::Guarded(..) | Form::Member { .. } if self.has_several_spellings(meaning) => {
                Err(as_written())
            }
            Form::Guarded(inner, _) if self.sema.is_dependent(inner) => {
                self.sema.qualified(inner, qualifiers).and_then(|inner| self.ty(inner))
            }
            Form::Guarded(..) | Form::Member { .. } if is_plain => self.ty(meaning),
            Form::Guarded(..) | Form::Member { .. } if self.sugar != Sugar::Distinct => {
                self.sugar = Sugar::Shared;
                self.ty(meaning)
            }
            Form::Guarded(..) | Form::Member { .. } => self.distinct_type(meaning),
            Form::Pointer(element) if let Some(spelling) = self.spelling_of(element) => {
                self.decayed_array(meaning, spelling)
            }
            _ => self.distinct_type(written),
        }
    }

    /// A parameter loses its qualifiers, or decays, even where they are hidden in such a type.
    pub fn parameter(&mut self, written: Term) -> Outcome<Id> {
        if let Form::Expansion(pattern) = *self.sema.form(written)
            && !self.spelling.qualifies_packs
        {
            let pattern = self.sema.unqualified(pattern);
            return self.sema.term(Form::Expansion(pattern)).and_then(|pack| self.ty(pack));
        }
        if self.spelling.dropped_arguments == DroppedArguments::Compared {
            let bare = nvcc_aliases::beneath(self.sema, written)?;
            return self.sema.adjusted(bare).and_then(|ty| self.ty(ty));
        }
        let meaning = self.sema.without_guards(written).map(|ty| self.sema.canonical(ty))?;
        let adjusted = self.sema.adjusted(meaning)?;
        self.ty(if adjusted == meaning { written } else { adjusted })
    }

    /// Refuses a type, or the type of an expression, that mentions a parameter and does not depend
    /// on it. The template arguments around such an operand are mangled as they were written.
    pub fn check_truly_dependent(&mut self, operand: Term) -> Outcome<()> {
        let is_dependent = match self.sema.sort(operand) {
            Sort::Value if self.spelling.dropped_arguments != DroppedArguments::AsWritten => true,
            Sort::Value => self.sema.is_type_dependent(operand)?,
            // nvcc compares the aliases in an expression too.
            _ => self.sema.without_guards(operand).map(|ty| {
                self.sema.is_dependent(ty)
                    && (ty == operand
                        || self.spelling.dropped_arguments != DroppedArguments::Compared)
            })?,
        };
        if is_dependent { Ok(()) } else { Err(as_written()) }
    }

    /// Whether `ty` is an instance whose arguments need not be written as its symbol has them.
    fn has_several_spellings(&self, ty: Term) -> bool {
        let instance =
            self.sema.tag_of(ty).and_then(|class| self.sema.scopes[class].instance.as_ref());
        let is_plain = |it: &Parameter| it.sort() == Sort::Type && !it.pack && it.default.is_none();
        instance.is_some_and(|&(template, _)| {
            !self.sema.templates[template].parameters.iter().all(is_plain)
        })
    }

    /// The names with which the element of an array parameter was written.
    fn spelling_of(&self, element: Term) -> Option<Name> {
        match self.sema.form(self.sema.unqualified(element)) {
            Form::Guarded(_, guards)
                if let Form::Opaque(names) = self.sema.form(*guards.last()?) =>
            {
                Some(names.clone())
            }
            _ => None,
        }
    }

    fn decayed_array(&mut self, pointer: Term, spelling: Name) -> Outcome<Id> {
        if spelling.is_empty() {
            return self.ty(pointer);
        }
        let key = (pointer, spelling);
        if !self.decayed_arrays.contains_key(&key) {
            let id = self.distinct_type(pointer)?;
            self.decayed_arrays.insert(key.clone(), id);
        }
        Ok(self.decayed_arrays[&key])
    }

    pub fn distinct_type(&mut self, ty: Term) -> Outcome<Id> {
        let id = self.new_type(ty)?;
        self.tree.keep_distinct(id);
        Ok(id)
    }
}

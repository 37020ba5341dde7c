//! To nvcc, an alias that drops an argument is part of a type that is built on it.
//!
//! `Al<1, T>*` and `Al<2, T>*` take a slot each, though both may be the same as `T*`. So a type
//! refers to the first earlier one that nvcc cannot tell from it.

use alloc::vec::Vec;
use core::mem::discriminant;

use kmangle_cxx::Sema;
use kmangle_cxx::error::{Fault, Outcome};
use kmangle_cxx::model::*;

use super::{LEVELS, identity, unsupported};
use crate::itanium::tree::Id;

/// An instance of such an alias, as `Sema::alias_instance` has kept it.
struct Instance {
    /// The template, then the arguments.
    name: Vec<Term>,
    /// Whether there are more qualifiers on it than it has itself.
    is_requalified: bool,
}

fn unknown() -> Fault {
    unsupported("the spelling of an alias that drops a template parameter")
}

/// `written` without the aliases that name the whole of it, which count for nothing in a symbol.
pub(super) fn beneath(sema: &mut Sema, mut written: Term) -> Outcome<Term> {
    let meaning = sema.without_guards(written).map(|ty| sema.canonical(ty))?;
    while let (inner, qualifiers) = sema.split(written)
        && let Form::Guarded(inner, _) = *sema.form(inner)
    {
        if !sema.is_dependent(meaning) {
            return Ok(meaning);
        }
        written = sema.qualified(inner, qualifiers).map(|ty| sema.canonical(ty))?;
    }
    let shape = |ty| (discriminant(sema.form(sema.unqualified(ty))), sema.split(ty).1);
    let has_shape = shape(written) == shape(meaning);
    if let Form::Reference(inner, _) = *sema.form(sema.unqualified(written))
        && sema.without_guards(inner).map(|it| sema.is_reference(it))?
    {
        return Err(unknown());
    }
    Ok(if has_shape { written } else { meaning })
}

/// A type as nvcc compares it with the earlier ones of its meaning.
#[derive(Clone, Copy)]
pub(super) struct Written {
    pub ty: Term,
    /// Whether it is like `const Id<1, T*>`, which is not `T* const`.
    qualifies_alias: bool,
}

impl Written {
    pub fn plain(ty: Term) -> Self {
        Self { ty, qualifies_alias: false }
    }

    pub fn of(sema: &mut Sema, written: Term) -> Outcome<Self> {
        let qualifies_alias = instance(sema, written).is_some_and(|it| it.is_requalified)
            && is_hidden_by_alias(sema, written)?;
        Ok(Self { ty: beneath(sema, written)?, qualifies_alias })
    }

    /// The one among `earlier` that it refers to.
    pub fn find(self, sema: &mut Sema, earlier: &[(Id, Self)]) -> Outcome<Option<(Id, Self)>> {
        let mut same = Vec::new();
        for &(id, other) in earlier {
            if other.qualifies_alias == self.qualifies_alias && are_same(sema, other.ty, self.ty)? {
                same.push((id, other));
            }
        }
        // An instance is whichever of these nvcc has looked up last, in any declaration.
        let is_instance = |form: &Form| matches!(form, Form::Applied(..) | Form::Guarded(..));
        if same.len() > 1 && sema.mentions(self.ty, is_instance)? {
            return Err(unknown());
        }
        Ok(same.first().copied())
    }
}

/// Whether two types of one meaning are the same. [`beneath`] has given both.
fn are_same(sema: &mut Sema, a: Term, b: Term) -> Outcome<bool> {
    if a == b {
        return Ok(true);
    }
    sema.spend(1)?;
    let mut parts = [Vec::new(), Vec::new()];
    for (ty, parts) in [a, b].into_iter().zip(&mut parts) {
        sema.form(ty).for_each_child(|part| parts.push(part));
        // The aliases of a class count for nothing before a `::`.
        if let Form::Member { of, .. } = *sema.form(ty) {
            let class = beneath(sema, of)?;
            parts.iter_mut().filter(|part| **part == of).for_each(|part| *part = class);
        }
    }
    are_same_parts(sema, &parts[0], &parts[1])
}

fn are_same_parts(sema: &mut Sema, own: &[Term], other: &[Term]) -> Outcome<bool> {
    sema.descend(LEVELS)?;
    let mut pairs = sema.flattened(own).into_iter().zip(sema.flattened(other));
    let are_same = pairs.try_fold(true, |so_far, (a, b)| Ok(so_far && is_same_part(sema, a, b)?));
    sema.ascend(LEVELS);
    are_same
}

fn is_same_part(sema: &mut Sema, a: Term, b: Term) -> Outcome<bool> {
    if a == b || sema.sort(a) != Sort::Type {
        // The key of an expression holds its aliases.
        return Ok(true);
    }
    match (instance(sema, a), instance(sema, b)) {
        (Some(own), Some(other)) if !own.is_requalified && !other.is_requalified => {
            return Ok(keys(sema, &own.name)? == keys(sema, &other.name)?
                && are_same_parts(sema, &own.name, &other.name)?);
        }
        (Some(_), None) | (None, Some(_)) if is_hidden_by_alias(sema, a)? => return Ok(false),
        _ => {}
    }
    let (a, b) = (beneath(sema, a)?, beneath(sema, b)?);
    are_same(sema, a, b)
}

/// The alias that names `ty`. A parameter that loses the alias's `const` loses the alias too.
fn instance(sema: &Sema, ty: Term) -> Option<Instance> {
    let (inner, qualifiers) = sema.split(ty);
    let Form::Guarded(_, guards) = sema.form(inner) else { return None };
    let [meaning, name @ ..] = &guards[..] else { return None };
    let own = sema.split(*meaning).1;
    (!name.is_empty() && own | qualifiers == qualifiers)
        .then(|| Instance { name: name.into(), is_requalified: own != qualifiers })
}

fn keys(sema: &mut Sema, terms: &[Term]) -> Outcome<Vec<Term>> {
    let key = |&term: &Term| {
        let term = sema.without_guards(term).map(|it| sema.canonical(it))?;
        sema.without_spellings(term).and_then(|it| identity::folded(sema, it))
    };
    terms.iter().map(key).collect()
}

/// Whether `ty` differs from itself behind an alias. A known type does not, nor a wholly unknown one.
fn is_hidden_by_alias(sema: &mut Sema, ty: Term) -> Outcome<bool> {
    let meaning = sema.without_guards(ty).map(|it| sema.unqualified(it))?;
    match *sema.form(meaning) {
        Form::Parameter { .. } | Form::Member { args: None, .. } => Ok(false),
        Form::Member { .. } => Err(unknown()),
        Form::Decltype(operand) => sema.is_type_dependent(operand).map(|it| !it),
        _ => Ok(sema.is_dependent(meaning)),
    }
}

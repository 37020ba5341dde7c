//! What the Microsoft ABI's pointers to members need to know of a class.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Layout, unknown};
use crate::error::{Outcome, refuse};
use crate::lex::Packing;
use crate::model::*;
use crate::sema::Sema;

impl Sema {
    pub fn inheritance(&mut self, class: ScopeId) -> Outcome<Inheritance> {
        self.complete(class)?;
        if [self.scopes[class].packing, self.directives.pragmas.packing()]
            .contains(&Packing::Unknown)
        {
            refuse!(
                NotModelled,
                "a pragma may have changed the pointers to members of `{}`",
                self.scope_name(class)
            );
        }
        self.settle(class);
        let settled = self.scopes[class].inheritance;
        if settled.is_none() && self.scopes[class].was_tested {
            refuse!(
                NotModelled,
                "a pointer to a member of `{}` may be used before that is defined",
                self.scope_name(class)
            );
        }
        Ok(match settled {
            Some(settled) => settled,
            None if self.is_incomplete(class) => Inheritance::Unspecified,
            None if self.has_virtual_base(class)? => Inheritance::Virtual,
            None if self.is_chain(class)? => Inheritance::Single,
            None => Inheritance::Multiple,
        })
    }

    /// A pointer to a member that is needed before its class is defined must fit any class.
    pub(in crate::sema) fn settle_inheritance(&mut self, ty: Term) {
        if let Form::MemberPointer { class, .. } = *self.form(self.unqualified(ty))
            && let Some(class) = self.class_of(class)
        {
            self.settle(class);
        }
    }

    fn settle(&mut self, class: ScopeId) {
        if self.is_incomplete(class)
            && !self.scopes[class].instantiated
            && self.scopes[class].instance.is_none()
        {
            self.model.scopes[class].inheritance.get_or_insert(Inheritance::Unspecified);
        }
    }

    /// Whether each base of `class` starts where it does.
    fn is_chain(&mut self, class: ScopeId) -> Outcome<bool> {
        let classes = self.known_hierarchy(class)?;
        let is_polymorphic = |&class: &ScopeId| !self.virtual_functions(class).is_empty();
        Ok(classes.iter().all(|&it| self.scopes[it].bases.len() <= 1)
            && classes.iter().any(is_polymorphic) == classes.last().is_some_and(is_polymorphic))
    }

    /// Whether a pointer to a table is at offset 0, where no member then is.
    pub fn starts_with_table(&mut self, class: ScopeId) -> Outcome<bool> {
        Ok(!self.is_incomplete(class) && self.is_polymorphic(class)?)
    }

    /// Whether the part of `class` that finds its virtual bases is sure to be at offset 0.
    pub fn finds_bases_from_start(&mut self, class: ScopeId) -> Outcome<bool> {
        let bases = self.scopes[class].bases.iter().filter(|it| !it.is_virtual);
        let bases: Vec<_> = bases.map(|it| it.class).collect();
        for &base in &bases {
            if self.has_virtual_base(base)? {
                return Ok(bases.len() == 1
                    && self.virtual_functions(class).is_empty()
                    && self.nested(|sema| sema.finds_bases_from_start(base))?);
            }
        }
        Ok(true)
    }

    pub(super) fn microsoft_member_pointer(
        &mut self,
        class: Term,
        is_function: bool,
    ) -> Outcome<Layout> {
        let word = self.settings.target.pointer_size();
        let inheritance = self.inheritance(self.tag_of(class).ok_or_else(unknown)?)?;
        let offsets = match is_function {
            true => inheritance as u64,
            false => (inheritance as u64).max(1),
        };
        let (size, natural) =
            if is_function { (word + 4 * offsets, word) } else { (4 * offsets, 4) };
        Ok(match word {
            4 if size > 4 => Layout { size, alignment: 8 },
            _ => Layout { size: size.next_multiple_of(natural), alignment: natural },
        })
    }

    /// The index of a virtual function in its table, in a class that has only one.
    pub fn virtual_slot(&mut self, id: FunctionId) -> Outcome<u64> {
        let class = self.functions[id].scope;
        if !self.is_polymorphic(class)? || self.has_virtual_base(class)? || !self.is_chain(class)? {
            refuse!(
                NotModelled,
                "the virtual tables of `{}` are not worked out",
                self.scope_name(class)
            );
        }
        let mut slots: Vec<FunctionId> = Vec::new();
        for class in self.regular_hierarchy(class)?.into_iter().rev() {
            let mut new = self.virtual_functions(class);
            self.spend(new.len() * (slots.len() + self.scopes[class].names.len()) / 16)?;
            new.retain(|&own| !slots.iter().any(|&it| self.has_same_slot(own, it)));
            // Overloads stand together where their name first does, the last one first.
            let place = |id: FunctionId| {
                self.scopes[class].names.iter().position(|it| *it == self.functions[id].name.key())
            };
            new.sort_by_cached_key(|&id| (place(id), Reverse(id.index())));
            slots.extend(new);
        }
        let result = |id| self.function_signature(id).map(|it| it.result);
        let converts =
            |&id: &FunctionId| matches!(self.functions[id].name, FunctionName::Conversion(_));
        match slots.iter().position(|&it| self.has_same_slot(id, it)) {
            Some(at) if result(id)? == result(slots[at])? && !slots.iter().any(converts) => {
                Ok(at as u64)
            }
            _ => refuse!(NotModelled, "the slot of this virtual function is not worked out"),
        }
    }
}

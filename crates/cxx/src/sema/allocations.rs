//! `new` and `delete`: whether they are valid.

use alloc::format;
use alloc::vec::Vec;

use super::Sema;
use super::overloads::{Call, Rules};
use super::typing::untyped;
use crate::error::{Outcome, refuse};
use crate::model::*;

impl Sema {
    /// The class of `ty` and its own functions of this name, if it has any.
    fn own_allocators(
        &mut self,
        ty: Term,
        name: &str,
    ) -> Outcome<Option<(ScopeId, Vec<FunctionId>)>> {
        let Some(class) = self.class_of(ty).filter(|&it| !self.scopes[it].built_in) else {
            return Ok(None);
        };
        Ok(Some((class, self.member_functions(class, name)?)).filter(|it| !it.1.is_empty()))
    }

    /// Checks a `new`. That of one object destroys nothing.
    pub(super) fn check_allocation(
        &mut self,
        form: Allocation,
        whole: Term,
        operands: &[Term],
    ) -> Outcome<()> {
        let (ty, (placement, initializers)) = (self.element(whole), form.split(operands));
        let is_array = form.is_array || ty != whole;
        if self.is_reference(ty)
            || form.bracket.is_none()
                && self.qualifiers(ty).has(Qualifiers::CONST)
                && !self.is_always_initialized(ty)?
        {
            refuse!(Invalid, "this cannot be made with `new`");
        }
        if is_array && !initializers.is_empty() {
            return Err(untyped());
        }
        let name = if is_array { "operator new[]" } else { "operator new" };
        match self.own_allocators(ty, name)?.filter(|_| !form.is_global) {
            Some((class, functions)) => {
                let size = self.builtin(self.size_type()).and_then(|it| self.operand(it))?;
                let args = &[&[size], placement].concat();
                self.call_of(
                    Some(class),
                    &functions,
                    &Call { object: None, args, given: None, rules: Rules::CALL },
                )?;
            }
            None => {
                let is_nothrow = if placement.is_empty() { Ok(false) } else { Err(untyped()) };
                self.note(Effects { is_trivial: false, is_nothrow });
            }
        }
        // What a constructor that throws would call must be usable.
        if let Some((class, functions)) = self.own_allocators(ty, &name.replace("new", "delete"))?
            && let ([only], [], false) = (&functions[..], placement, form.is_global)
            && self.function_signature(*only)?.params.len() == 1
        {
            self.in_frame(self.frame.again(true), |sema| sema.use_function(Some(class), *only))?;
        }
        self.check_concrete(ty)?;
        self.cast_initialization(Cast::New(form), operands)
            .and_then(|it| self.check_making(ty, it))?;
        if is_array { self.check_destruction(ty) } else { Ok(()) }
    }

    /// In a probe, checks a `delete` or a `delete[]`.
    pub(super) fn check_deletion(&mut self, operator: &str, operand: Term) -> Outcome<()> {
        if !self.frame.probes {
            return Ok(());
        }
        let pointer = self.as_scalar(operand)?.map(|it| self.value_type(it)).transpose()?;
        let object = match pointer.map(|it| self.form(it)) {
            Some(&Form::Pointer(object))
                if self.signature(object).is_none() && !self.is_builtin(object, Builtin::Void) =>
            {
                object
            }
            _ => refuse!(Invalid, "only a pointer to an object can be deleted"),
        };
        if !self.is_complete(object)? {
            return Ok(());
        }
        match self.own_allocators(object, &format!("operator {operator}"))? {
            Some((class, functions)) if let [only] = functions[..] => {
                self.use_function(Some(class), only)?
            }
            Some(_) => {
                refuse!(NotModelled, "which `operator {operator}` this calls is not worked out")
            }
            None => {}
        }
        self.check_destruction(object)
    }
}

//! The instances of function templates, and which of several a declaration names.

use alloc::vec::Vec;

use super::unify::Slots;
use super::{Frame, Sema, Viewpoint, viable};
use crate::error::{Fault, Outcome, fault, refuse};
use crate::model::*;

impl Sema {
    /// The arguments in `slots`, and defaults for the rest.
    pub(super) fn fill(
        &mut self,
        name: &str,
        parameters: &[Parameter],
        slots: &Slots,
    ) -> Outcome<List> {
        let mut args = Vec::new();
        for (parameter, &slot) in parameters.iter().zip(slots) {
            if slot.is_none() {
                self.check_default(parameter)?;
            }
            let argument = self.fit(name, parameter, slot, &args)?;
            args.push(self.canonical_argument(argument)?);
        }
        Ok(args.into())
    }

    /// The instance of a function template with `given` arguments and those that `deduce` finds.
    pub(super) fn deduce_instance(
        &mut self,
        template: FunctionId,
        given: &[Term],
        deduce: impl FnOnce(&mut Self, &Signature, &[Term], &mut Slots) -> Outcome<()>,
    ) -> Outcome<FunctionId> {
        let Function { name, parameters, ty, .. } = self.functions[template].clone();
        let (name, ty) = (name.key(), self.canonical(ty?));
        let (Some(parameters), Some(signature)) = (parameters, self.signature(ty).cloned()) else {
            refuse!(Invalid, "`{name}` is not a template");
        };
        let fixed = parameters.iter().take_while(|parameter| !parameter.pack).count();
        if fixed == parameters.len() && given.len() > fixed {
            refuse!(Invalid, "`{name}` has too many template arguments");
        }
        let known = self.given_arguments(template, given)?;
        let mut slots = alloc::vec![None; parameters.len()];
        for (slot, (&known, &written)) in slots[..fixed].iter_mut().zip(known.iter().zip(given)) {
            // A `decltype(auto)` would take a variable that stands for a reference for its value.
            *slot = Some(if let Form::Variable(_) = self.form(known) { written } else { known });
        }
        let frame = self.function_probe(template)?;
        self.in_frame(frame, |sema| {
            deduce(sema, &signature, &known, &mut slots)?;
            // A pack takes all the arguments that are left, and deduction may add to them.
            if let Some(pack) = known.get(fixed) {
                let (given, deduced) =
                    (sema.flattened(&[*pack]), sema.flattened(slots[fixed].as_slice()));
                let items = given.iter().chain(deduced.iter().skip(given.len())).copied().collect();
                slots[fixed] = Some(sema.term(Form::Pack(items))?);
            }
            let mut doubt = None;
            let args = sema.doubting(&mut doubt, |sema| sema.fill(&name, &parameters, &slots))?;
            sema.function_instance(template, args, doubt)
        })
    }

    /// The place of a function's declaration, for a probe.
    pub(super) fn function_probe(&mut self, id: FunctionId) -> Outcome<Frame> {
        let Function { scope, since, ref name, .. } = self.functions[id];
        let mut frame =
            Frame::probe(Viewpoint { scope, horizon: since.wrapping_sub(1) }, Some(name.key()));
        frame.this =
            self.function_signature(id).and_then(|signature| self.this_of(id, &signature))?;
        Ok(frame)
    }

    /// Does `work` as a probe. If that leaves a doubt, does it again on trust and keeps the doubt.
    fn doubting<T>(
        &mut self,
        doubt: &mut Option<Fault>,
        work: impl Fn(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        match work(self) {
            Err(fault) if fault.is_doubt() => {
                *doubt = Some(fault.clone());
                self.in_frame(self.frame.again(false), work)
                    .map_err(|other| if other.is_limit() { other } else { fault })
            }
            done => done,
        }
    }

    fn function_instance(
        &mut self,
        template: FunctionId,
        args: List,
        mut doubt: Option<Fault>,
    ) -> Outcome<FunctionId> {
        if let Some(&instance) = self.function_instances.get(&(template, args.clone())) {
            return Ok(instance);
        }
        let mut function = self.functions[template].clone();
        let clauses = self
            .clauses(&function.parameters.take().unwrap_or_default(), function.requires.as_ref())?;
        match self.all_hold(&clauses, &args) {
            Ok(true) => {}
            Ok(false) => {
                refuse!(Invalid, "the constraints of `{}` are not satisfied", function.name.key())
            }
            Err(fault) if fault.is_limit() => return Err(fault),
            Err(fault) => doubt = Some(fault.inherited()),
        }
        let pattern = function.ty?;
        function.ty = match self.doubting(&mut doubt, |sema| sema.substitute(pattern, &args)) {
            Err(fault) if !fault.is_doubt() => return Err(fault),
            other => other,
        };
        (function.instance, function.doubt) = (Some((template, args.clone())), doubt);
        let instance = self.model.functions.add(function);
        self.function_instances.insert((template, args), instance);
        Ok(instance)
    }

    /// `pattern`, or `void` if the arguments in `slots` leave nothing to deduce from it.
    fn left_to_deduce(&mut self, pattern: Term, slots: &Slots) -> Outcome<Term> {
        let is_open = |form: &Form| match *form {
            Form::Parameter { index, .. } => !matches!(slots.get(index as usize), Some(Some(_))),
            _ => matches!(form, Form::Expansion(_)),
        };
        if self.mentions(pattern, is_open)? { Ok(pattern) } else { self.builtin(Builtin::Void) }
    }

    /// The instance of `template` that has the type `ty`.
    fn instance_of_type(
        &mut self,
        template: FunctionId,
        given: &[Term],
        ty: Term,
    ) -> Outcome<FunctionId> {
        let ty = self.canonical(ty);
        let Some(wanted) = self.signature(ty).cloned() else {
            refuse!(Invalid, "expected a function")
        };
        let instance = self.deduce_instance(template, given, |sema, signature, known, slots| {
            // A pack that is not the last takes only what is given.
            let packs = signature.params.iter().filter(|&&it| sema.is_expansion(it)).count();
            let params = if packs > 1 {
                sema.substitute_all(&signature.params, known)?
            } else {
                signature.params.clone()
            };
            let params = params.iter().map(|&it| sema.left_to_deduce(it, slots));
            let params = params.collect::<Outcome<Vec<_>>>()?;
            let result = sema.left_to_deduce(signature.result, slots)?;
            sema.unify_lists(&params, &wanted.params, slots)?;
            if !sema.has_placeholder(wanted.result)? {
                sema.unify(result, wanted.result, slots)?;
            }
            Ok(())
        })?;
        // A type that is beyond reach is taken on the word of the declaration.
        let Ok(found) = self.functions[instance].ty else { return Ok(instance) };
        let result = self.signature(self.canonical(found)).map(|signature| signature.result);
        if !self.same_parameters(found, ty)
            || result != Some(wanted.result) && !self.has_placeholder(wanted.result)?
        {
            let name = self.functions[template].name.key();
            refuse!(Invalid, "no instance of the template `{name}` has this type");
        }
        Ok(instance)
    }

    /// The instance that a declaration of type `ty`, or a bare name, picks among `candidates`.
    pub(crate) fn pick_instance(
        &mut self,
        name: &str,
        candidates: &[FunctionId],
        given: &[Term],
        ty: Option<Term>,
    ) -> Outcome<FunctionId> {
        let (mut fitting, mut failures) = (Vec::new(), Vec::<Fault>::new());
        for &template in candidates {
            if self.functions[template].parameters.is_none() {
                continue;
            }
            let attempt = match ty {
                Some(ty) => self.instance_of_type(template, given, ty),
                None => self.deduce_instance(template, given, |_, _, _, _| Ok(())),
            };
            failures.extend(attempt.clone().err());
            fitting.extend(viable(attempt)?.map(|instance| (template, instance)));
        }
        match (&fitting[..], &failures[..]) {
            ([(_, only)], _) => return Ok(*only),
            ([], []) => refuse!(Invalid, "`{name}` is not a function template"),
            ([], [only]) => return Err(only.clone()),
            ([], _) => refuse!(Invalid, "no template named `{name}` fits these arguments"),
            _ => {}
        }
        for &(_, instance) in &fitting {
            let Function { ty, doubt, .. } = &self.functions[instance];
            doubt.as_ref().or(ty.as_ref().err()).map_or(Ok(()), |fault| Err(fault.inherited()))?;
        }
        let ambiguous =
            || fault!(NotModelled, "several templates named `{name}` fit; declare the instance");
        let types = fitting.iter().map(|(template, _)| &self.functions[*template].ty);
        if ty.is_none() && types.clone().zip(types.skip(1)).any(|(a, b)| a != b) {
            return Err(ambiguous());
        }
        let best = self.most_specialized(&fitting, |sema, a, b| {
            Ok(sema.refines(a.0, b.0)?
                && (!sema.refines(b.0, a.0)? || sema.order_by_constraints(a.0, b.0)?.is_lt()))
        })?;
        // References are told apart as they are in a call.
        let as_called = |sema: &mut Self, a: &(_, _), b: &(_, _)| {
            Ok(sema.order_for_call(a.0, b.0, [usize::MAX; 2], false)?.is_lt())
        };
        let best =
            best.map_or_else(|| self.most_specialized(&fitting, as_called), |it| Ok(Some(it)))?;
        best.map(|&(_, instance)| instance).ok_or_else(ambiguous)
    }

    /// Whether every function that `special` can be, `general` can be too.
    pub(super) fn refines(&mut self, special: FunctionId, general: FunctionId) -> Outcome<bool> {
        let (ty, pattern) =
            (self.functions[special].ty.clone()?, self.functions[general].ty.clone()?);
        let count = self.functions[general].parameters.as_ref().map_or(0, |list| list.len());
        let (ty, pattern, mut slots) =
            (self.canonical(ty), self.canonical(pattern), alloc::vec![None; count]);
        if !self.unify(pattern, ty, &mut slots)? {
            return Ok(false);
        }
        let args = self.with_unused(&slots)?;
        Ok(viable(self.substitute(pattern, &args))?
            .is_some_and(|found| self.canonical(found) == ty))
    }

    /// The arguments in `slots`, and for the other parameters one that equals nothing.
    pub(super) fn with_unused(&mut self, slots: &Slots) -> Outcome<Vec<Term>> {
        let unused = self.term(Form::Parameter {
            index: u32::MAX,
            pack: false,
            sort: Sort::Type,
            shape: None,
        })?;
        Ok(slots.iter().map(|slot| slot.unwrap_or(unused)).collect())
    }
}

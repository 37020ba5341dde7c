//! Overload resolution: the candidates of a call, and the best of them.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::conversions::{Conversion, Rank};
use super::typing::untyped;
use super::{Sema, viable};
use crate::error::{Fault, Outcome, refuse};
use crate::model::*;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Whether a function that is no member takes the object as its first argument.
    pub is_operator: bool,
    /// Whether an argument may go through a constructor or a conversion function.
    pub allows_user: bool,
    pub allows_explicit: bool,
    /// What a conversion function is to give, or a constructor to make.
    pub target: Option<Term>,
    /// Whether the functions are deduction guides, of which a written one comes first.
    pub of_guides: bool,
}

impl Rules {
    pub const CALL: Self = Self {
        is_operator: false,
        allows_user: true,
        allows_explicit: true,
        target: None,
        of_guides: false,
    };
}

pub(super) struct Call<'a> {
    pub object: Option<Term>,
    pub args: &'a [Term],
    /// Template arguments.
    pub given: Option<&'a [Term]>,
    pub rules: Rules,
}

pub(super) struct Candidate {
    pub function: FunctionId,
    /// That of the object, unless any will do, and then those of the arguments.
    conversions: Vec<Option<Conversion>>,
    /// The result of a conversion function, and its conversion.
    result: Option<(Term, Rank)>,
    pub rewriting: Rewriting,
}

/// What C++20 makes of a comparison to call a candidate, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rewriting {
    None,
    Operator,
    /// Its operands also change places.
    Reversed,
}

impl Candidate {
    pub fn rewritten(mut self, rewriting: Rewriting) -> Self {
        if rewriting == Rewriting::Reversed {
            self.conversions.reverse();
        }
        Self { rewriting, ..self }
    }

    pub fn is_exact(&self) -> bool {
        self.conversions.iter().flatten().all(|it| it.rank == Rank::Exact)
    }

    /// Whether an argument is passed as it is, and none needs more than a promotion.
    pub fn is_promoted(&self) -> bool {
        let ranks = || self.conversions.iter().flatten().map(|it| it.rank);
        ranks().min() == Some(Rank::Exact) && ranks().max() <= Some(Rank::Promotion)
    }

    pub fn has_user_conversion(&self) -> bool {
        self.conversions.iter().flatten().any(|it| it.rank >= Rank::User)
    }
}

impl Sema {
    /// What a function takes for its parameters: with the object first, if that is one of them.
    fn passed(&self, id: FunctionId, call: &Call<'_>) -> Vec<Term> {
        let function = &self.functions[id];
        let is_member = self.scopes[function.scope].kind == ScopeKind::Class;
        let object = call
            .object
            .filter(|_| function.explicit_object || call.rules.is_operator && !is_member);
        object.into_iter().chain(call.args.iter().copied()).collect()
    }

    fn takes_count(&self, id: FunctionId, count: usize) -> Outcome<bool> {
        let Signature { params, variadic, .. } = self.function_signature(id)?;
        let Function { ref defaults, since, scope, .. } = self.functions[self.declared(id)];
        let horizon = self.frame.view.horizon;
        if since <= horizon
            && self.scopes[scope].kind == ScopeKind::Namespace
            && defaults.iter().skip(count).flatten().any(|it| it.horizon > horizon)
        {
            refuse!(NotModelled, "this call may need a default argument that is declared later");
        }
        let defaults = defaults.iter().flatten().count();
        let fixed = params.iter().filter(|&&param| !self.is_expansion(param)).count();
        Ok(count + defaults >= fixed && (count <= fixed || variadic || fixed < params.len()))
    }

    /// The function, or the instance of the template, that can take the arguments by their count.
    fn specialized_for(&mut self, id: FunctionId, call: &Call<'_>) -> Outcome<Option<FunctionId>> {
        let args = self.passed(id, call);
        let function = match (&self.functions[id].parameters, call.given) {
            _ if !self.takes_count(id, args.len())? => None,
            (None, Some(_)) => None,
            (None, None) => Some(id),
            (Some(_), given) => match (&self.functions[id].name, call.rules.target) {
                (FunctionName::Conversion(_), Some(target)) => {
                    viable(self.deduce_conversion(id, target))?
                }
                _ => viable(self.deduce_call(id, given.unwrap_or(&[]), &args))?,
            },
        };
        Ok(function)
    }

    pub(super) fn candidate(
        &mut self,
        id: FunctionId,
        call: &Call<'_>,
    ) -> Outcome<Option<Candidate>> {
        let Some(function) = self.specialized_for(id, call)? else { return Ok(None) };
        let (signature, args) = (self.function_signature(function)?, self.passed(id, call));
        if !self.takes_count(function, args.len())?
            || !call.rules.allows_explicit && self.is_explicit(function)?
        {
            return Ok(None);
        }
        if args.len() == 1 && self.is_inherited_copy(function, &signature, call.rules.target)? {
            return Ok(None);
        }
        let mut conversions = Vec::new();
        if args.len() == call.args.len() {
            let is_bound = self.has_this(function)
                && self.functions[function].name != FunctionName::Constructor;
            conversions.push(match call.object.filter(|_| is_bound) {
                Some(object) => match self.object_conversion(object, &signature)? {
                    None => return Ok(None),
                    found => found,
                },
                None => None,
            });
        }
        for (position, &argument) in args.iter().enumerate() {
            let found = match signature.params.get(position) {
                Some(&param) => {
                    let param = self.adjusted(param)?;
                    self.conversion(argument, param, call.rules.allows_user)?
                }
                None if matches!(self.form(argument), Form::Braces(_)) => None,
                None => Some(Conversion::new(Rank::Ellipsis, signature.result)),
            };
            if found.is_none() {
                return Ok(None);
            }
            conversions.push(found);
        }
        let mut result = None;
        if let (FunctionName::Conversion(_), Some(target)) =
            (&self.functions[function].name, call.rules.target)
        {
            let ty = self.function_type(function)?;
            let given = self
                .result_type(self.signature(ty).ok_or_else(untyped)?.result)
                .and_then(|ty| self.operand(ty))?;
            let own = self.value_type(given)?;
            if self.is_reference(target)
                && !self.is_lvalue(target)
                && self.signature(self.referent(target)).is_none()
                && self.type_of(given).map(|it| self.is_lvalue(it))?
            {
                return Ok(None);
            }
            result = self.conversion(given, target, false)?.map(|it| (own, it.rank));
            if result.is_none()
                || result.is_some_and(|it| it.1 != Rank::Exact) && self.is_explicit(function)?
            {
                return Ok(None);
            }
        }
        self.functions[function].doubt.as_ref().map_or(Ok(()), |doubt| Err(doubt.inherited()))?;
        Ok(self.is_eligible(function)?.then_some(Candidate {
            function,
            conversions,
            result,
            rewriting: Rewriting::None,
        }))
    }

    /// Whether `id` is a constructor that `target` inherits, and would make it of a mere base.
    fn is_inherited_copy(
        &mut self,
        id: FunctionId,
        signature: &Signature,
        target: Option<Term>,
    ) -> Outcome<bool> {
        let Function { name: FunctionName::Constructor, scope, .. } = self.functions[id] else {
            return Ok(false);
        };
        let source = signature.params.first().filter(|&&it| self.is_reference(it));
        match [source.copied(), target].map(|ty| self.class_of(self.referent(ty?))) {
            [Some(source), Some(class)] if class != scope => {
                Ok(self.derives(class, source)? && self.derives(source, scope)?)
            }
            _ => Ok(false),
        }
    }

    /// A member that a `using` brings in counts as the derived class's, so no base is nearer.
    fn object_conversion(
        &mut self,
        object: Term,
        signature: &Signature,
    ) -> Outcome<Option<Conversion>> {
        let ty = self.type_of(object)?;
        let fits = signature.this.includes(self.qualifiers(self.referent(ty)).cv())
            && match signature.reference {
                Some(Reference::Lvalue) => {
                    self.is_lvalue(ty) || signature.this.cv() == Qualifiers::CONST
                }
                Some(Reference::Rvalue) => !self.is_lvalue(ty),
                None => true,
            };
        let to = self.requalified(self.canonical(self.referent(ty)), signature.this.cv())?;
        let binds = signature.reference.or(Some(Reference::Lvalue));
        let takes_any_object = signature.reference.is_none();
        Ok(fits.then_some(Conversion {
            binds,
            takes_any_object,
            ..Conversion::new(Rank::Exact, to)
        }))
    }

    /// The best of `functions` for `call`, or none if none fits.
    pub(super) fn best(
        &mut self,
        functions: &[FunctionId],
        call: &Call<'_>,
    ) -> Outcome<Option<Candidate>> {
        self.nested(|sema| {
            let mut candidates = Vec::new();
            let (templates, plain): (Vec<_>, Vec<_>) =
                functions.iter().partition(|&&id| sema.functions[id].parameters.is_some());
            for (position, &id) in plain.iter().chain(&templates).enumerate() {
                sema.spend(1)?;
                // No template can do better than that, and trying one may take much.
                if position == plain.len()
                    && candidates
                        .iter()
                        .try_fold(false, |any, it| Outcome::Ok(any || sema.is_perfect(it, call)?))?
                {
                    break;
                }
                candidates.extend(sema.candidate(id, call)?);
            }
            sema.winner(candidates, call)
        })
    }

    /// Whether each argument is passed as just what it is.
    pub(super) fn is_perfect(&mut self, candidate: &Candidate, call: &Call<'_>) -> Outcome<bool> {
        let operands = [call.object].into_iter().chain(call.args.iter().copied().map(Some));
        for (conversion, operand) in candidate.conversions.iter().zip(operands) {
            let (Some(conversion), Some(operand)) = (conversion, operand) else { continue };
            if conversion.rank != Rank::Exact
                || matches!(self.form(operand), Form::Braces(_))
                || self.is_overload_set(operand)
            {
                return Ok(false);
            }
            let ty = self.type_of(operand)?;
            let is_same = match conversion.binds {
                Some(kind) => {
                    self.canonical(self.referent(ty)) == conversion.to
                        && self.is_lvalue(ty) == (kind == Reference::Lvalue)
                }
                None => self.decayed(ty)? == conversion.to,
            };
            if !is_same {
                return Ok(false);
            }
        }
        Ok(candidate.result.is_none())
    }

    pub(super) fn winner(
        &mut self,
        mut candidates: Vec<Candidate>,
        call: &Call<'_>,
    ) -> Outcome<Option<Candidate>> {
        let has = |sides| candidates.iter().any(|it| self.functions[it.function].sides == sides);
        if has([true, false]) && has([false, true]) {
            refuse!(NotModelled, "this calls one function on the host and another on the device");
        }
        let mut best = 0;
        for next in 1..candidates.len() {
            best = if self.is_better(&candidates[next], &candidates[best], call)? {
                next
            } else {
                best
            };
        }
        for other in (0..candidates.len()).filter(|&other| other != best) {
            if !self.is_better(&candidates[best], &candidates[other], call)? {
                if !self.frame.probes {
                    refuse!(NotModelled, "which function this calls cannot be worked out");
                }
                refuse!(Invalid, "this call is ambiguous");
            }
        }
        Ok((best < candidates.len()).then(|| candidates.swap_remove(best)))
    }

    fn is_better(&mut self, a: &Candidate, b: &Candidate, call: &Call<'_>) -> Outcome<bool> {
        let mut is_better = false;
        for pair in a.conversions.iter().zip(&b.conversions) {
            if let (Some(x), Some(y)) = pair {
                match self.compare_conversions(x, y)? {
                    Ordering::Greater => return Ok(false),
                    order => is_better |= order == Ordering::Less,
                }
            }
        }
        let results = match a.result.zip(b.result) {
            // Of two classes that convert to a base, the one nearer to that is the better.
            Some(((x, Rank::Conversion), (y, Rank::Conversion)))
                if [x, y]
                    .iter()
                    .all(|&it| !matches!(self.form(it), Form::MemberPointer { .. })) =>
            {
                self.is_nearer(x, y)?.cmp(&self.is_nearer(y, x)?)
            }
            Some(((_, x), (_, y))) => x.cmp(&y),
            None => Ordering::Equal,
        };
        if is_better || results != Ordering::Equal {
            return Ok(is_better || results == Ordering::Less);
        }
        let (first, second) = (&self.functions[a.function], &self.functions[b.function]);
        let scopes = (first.scope, second.scope);
        // Declarations of a C function in two namespaces are of one function.
        if first.linkage.extern_c
            && second.linkage.extern_c
            && !first.overloadable
            && first.scope != second.scope
        {
            return Ok(a.function.index() < b.function.index());
        }
        let [own, other] = [a, b].map(|it| self.functions[self.declared(it.function)].ty.clone());
        let are_alike = first.name == FunctionName::Constructor
            || first.name == second.name && self.same_parameters(own?, other?);
        let provisions = if call.rules.of_guides {
            first.provision.cmp(&second.provision)
        } else {
            Ordering::Equal
        };
        let order = match (&first.instance, &second.instance) {
            (Some((x, _)), Some((y, _))) => {
                let counts = [*x, *y].map(|id| self.passed(id, call).len());
                let is_reversed =
                    (a.rewriting == Rewriting::Reversed) != (b.rewriting == Rewriting::Reversed);
                self.order_for_call(*x, *y, counts, is_reversed)?
            }
            (None, None) if self.same_parameters(first.ty.clone()?, second.ty.clone()?) => {
                self.order_by_constraints(a.function, b.function)?
            }
            (x, y) => x.is_some().cmp(&y.is_some()),
        };
        let order = order.then(a.rewriting.cmp(&b.rewriting)).then(provisions);
        // A member hides the one of its base that a `using` brings in.
        let are_members =
            [scopes.0, scopes.1].iter().all(|&it| self.scopes[it].kind == ScopeKind::Class);
        let hides = order == Ordering::Equal
            && are_alike
            && are_members
            && scopes.0 != scopes.1
            && self.derives(scopes.0, scopes.1)?;
        Ok(order == Ordering::Less || hides)
    }

    /// The call of one of `functions`, which were sought in `class` if they are members.
    pub(super) fn call_of(
        &mut self,
        class: Option<ScopeId>,
        functions: &[FunctionId],
        call: &Call<'_>,
    ) -> Outcome<Term> {
        let best = match *functions {
            // In a well-formed program the only function fits.
            [only] if !self.frame.probes => {
                self.specialized_for(only, call)?.map(|function| Candidate {
                    function,
                    conversions: Vec::new(),
                    result: None,
                    rewriting: Rewriting::None,
                })
            }
            _ => self.best(functions, call)?,
        };
        match best {
            Some(best) => self.invocation(class, &best, call),
            None if self.directives.includes && class.is_none() => {
                refuse!(UnknownName, "no function that is declared here takes these arguments")
            }
            None => refuse!(Invalid, "no function takes these arguments"),
        }
    }

    pub(super) fn invocation(
        &mut self,
        class: Option<ScopeId>,
        best: &Candidate,
        call: &Call<'_>,
    ) -> Outcome<Term> {
        let (function, mut args) = (best.function, self.passed(best.function, call));
        self.use_function(class, function)?;
        if self.frame.probes {
            let params = self.function_signature(function)?.params;
            self.check_arguments(&params, &args)?;
            self.note_defaults(function, args.len());
        }
        if self.has_this(function) && self.functions[function].name != FunctionName::Constructor {
            let Some(object) = call.object else {
                refuse!(Invalid, "a member function needs an object")
            };
            args.insert(0, object);
        }
        self.term(Form::Invoke(function, args.into()))
    }

    pub(super) fn check_arguments(&mut self, params: &[Term], args: &[Term]) -> Outcome<()> {
        for (position, &argument) in args.iter().enumerate() {
            match params.get(position) {
                Some(&param) => self
                    .adjusted(param)
                    .and_then(|ty| self.check_initialization(ty, Initialization::copy(argument)))?,
                None if self.type_of(argument).map(|ty| self.is_builtin(ty, Builtin::Void))? => {
                    refuse!(Invalid, "an argument cannot be void")
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Notes whether the default arguments after the first `count` may throw, if that is asked.
    fn note_defaults(&mut self, id: FunctionId, count: usize) {
        for text in self.functions[self.declared(id)].defaults.clone().iter().skip(count).flatten()
        {
            if self.frame.effects.as_ref().is_some_and(|it| it.is_nothrow != Ok(false)) {
                let is_nothrow = self
                    .kept_expression(id, text)
                    .and_then(|it| self.replay(text, |sema| sema.is_nothrow(it)));
                self.note(Effects { is_nothrow, ..Effects::NONE });
            }
        }
    }

    /// The conversion of `argument` to `to` by a constructor or a conversion function.
    pub(super) fn user_conversion(
        &mut self,
        argument: Term,
        to: Term,
        takes_temporary: bool,
        allows_explicit: bool,
    ) -> Outcome<Option<Conversion>> {
        let source = self.object_type(argument).map(|ty| self.class_of(ty))?;
        let target = self.class_of(self.referent(to)).filter(|_| takes_temporary);
        let rules = Rules { allows_user: false, allows_explicit, target: Some(to), ..Rules::CALL };
        let args = [argument];
        let (converts, constructs) = (
            Call { object: Some(argument), args: &[], given: None, rules },
            Call { object: None, args: &args, given: None, rules },
        );
        let mut candidates = Vec::new();
        for id in
            source.map(|class| self.conversion_functions(class)).transpose()?.unwrap_or_default()
        {
            candidates.extend(self.candidate(id, &converts)?);
        }
        for id in target.map(|class| self.constructors(class)).transpose()?.unwrap_or_default() {
            let candidate = self.candidate(id, &constructs)?;
            candidates.extend(
                candidate.map(|it| Candidate { conversions: it.conversions[1..].to_vec(), ..it }),
            );
        }
        if candidates.is_empty() {
            return Ok(None);
        }
        let best = viable(
            self.in_frame(self.frame.again(true), |sema| sema.winner(candidates, &constructs)),
        )?
        .flatten();
        Ok(Some(Conversion { by: best.map(|it| it.function), ..Conversion::new(Rank::User, to) }))
    }

    /// The functions that a name means, all of which must be known.
    pub(super) fn functions_in(&self, meaning: Option<Meaning>) -> Outcome<Vec<FunctionId>> {
        match meaning {
            Some(Meaning::Unread(fault)) => Err(fault.inherited()),
            Some(Meaning::Functions(overloads)) => overloads
                .unread
                .as_ref()
                .map_or_else(|| Ok(overloads.functions.clone()), |it| Err(Fault::inherited(it))),
            _ => Ok(Vec::new()),
        }
    }
}

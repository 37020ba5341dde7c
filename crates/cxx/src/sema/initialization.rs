//! Initializations: which constructor or clause makes what, and whether they are valid.

use super::special::Special;
use alloc::vec::Vec;

use super::overloads::{Call, Candidate, Rules};

use super::{Sema, viable};
use crate::error::{Outcome, refuse};
use crate::model::*;

/// How an object gets its value.
pub(super) enum Plan {
    /// As `T()` does.
    Zero,
    /// From an expression, by a standard conversion or as the very object.
    Value(Term),
    /// By the `Invoke` of a constructor.
    Constructor(Term),
    /// Member by member, from these clauses.
    Aggregate(List),
    /// As a `std::initializer_list` of this array, which the braces fill.
    List(Term),
}

/// Makes one subobject, from its type and its clause or else its default initializer.
pub(super) type Maker<'a> =
    dyn FnMut(&mut Sema, Term, Option<Initialization>) -> Outcome<Term> + 'a;

impl Sema {
    pub(super) fn plan(&mut self, ty: Term, initialization: Initialization) -> Outcome<Plan> {
        let Initialization { operand, is_direct } = initialization;
        let (items, is_list) = match self.form(operand).clone() {
            Form::Braces(items) => (items, true),
            Form::Pack(items) => (items, false),
            _ => ([operand].into(), false),
        };
        let is_array = matches!(self.form(ty), Form::Array(..));
        let Some(class) = self.class_of(ty) else {
            return match items[..] {
                _ if is_array => Ok(Plan::Aggregate(items)),
                [] if !self.is_reference(ty) => Ok(Plan::Zero),
                [only]
                    if !self.is_reference(ty)
                        || !is_list
                        || self.is_copy_of(only, self.referent(ty))?
                        || self.class_of(self.referent(ty)).is_none() =>
                {
                    let target = match self
                        .tag_of(ty)
                        .filter(|&it| is_list && is_direct && self.scopes[it].is_fixed)
                    {
                        Some(tag) if self.value_type(only)? != self.unqualified(ty) => {
                            self.scopes[tag].underlying.unwrap_or(ty)
                        }
                        _ => ty,
                    };
                    let value = match self.is_builtin(ty, Builtin::Bool) && is_direct {
                        true => self.as_bool(only)?,
                        false => self.converted(only, target, is_direct)?,
                    };
                    if is_list && self.frame.probes {
                        self.check_narrowing(value, target)?;
                    }
                    Ok(Plan::Value(value))
                }
                _ if is_list && self.is_reference(ty) => {
                    self.converted(operand, ty, false).map(Plan::Value)
                }
                _ => refuse!(Invalid, "this type does not take {} values", items.len()),
            };
        };
        let is_copy = items.len() == 1 && self.is_copy_of(items[0], ty)?;
        if is_copy
            && self.type_of(items[0]).map(|own| self.class_of(own))? == Some(class)
            && !(is_list && self.list_constructor(class, operand)?.is_some())
        {
            return Ok(Plan::Value(items[0]));
        }
        self.complete(class)?;
        if self.is_incomplete(class) {
            refuse!(Invalid, "`{}` is not complete", self.scope_name(class));
        }
        if let Some(element) = self.listed_element(ty).filter(|_| is_list && !is_copy) {
            let (element, bound) = (
                self.qualified(element, Qualifiers::CONST)?,
                self.integer(self.size_type(), items.len() as i128)?,
            );
            return self.array(element, Some(bound)).map(Plan::List);
        }
        if is_list && !is_copy && self.is_aggregate(class)? {
            return Ok(Plan::Aggregate(items));
        }
        if !is_list && !is_direct && !is_copy {
            return match self.user_conversion(operand, ty, true, false)?.and_then(|it| it.by) {
                Some(by) if self.functions[by].name == FunctionName::Constructor => {
                    self.use_function(Some(class), by)?;
                    self.term(Form::Invoke(by, items)).map(Plan::Constructor)
                }
                // What a conversion function gives is copied, unless it is the very object.
                _ => self.converted(operand, ty, false).and_then(|operand| {
                    self.nested(|sema| sema.plan(ty, Initialization { operand, is_direct: true }))
                }),
            };
        }
        let mut constructors = self.constructors(class)?;
        // An inner list makes no temporary to copy.
        if let ([only], true) = (&items[..], is_list)
            && matches!(self.form(*only), Form::Braces(inner) if !inner.is_empty())
        {
            constructors.retain(|&id| !matches!(self.special(id), Some(Special::Construct(_))));
        }
        let rules = Rules {
            target: Some(ty),
            allows_explicit: is_direct || is_list && self.frame.probes,
            ..Rules::CALL
        };
        let whole = [operand];
        let mut call = Call { object: None, args: &whole, given: None, rules };
        let mut best = if is_list && !items.is_empty() {
            self.list_constructor(class, operand)?
        } else {
            None
        };
        if best.is_none() {
            call.args = &items;
            best = self.best(&constructors, &call)?;
        }
        let copies = best
            .as_ref()
            .is_none_or(|it| matches!(self.special(it.function), Some(Special::Construct(_))));
        if let ([only], true) = (&items[..], copies && is_direct && !is_copy)
            && let Some(value) = self.converted_whole(*only, ty, !is_list || best.is_none())?
        {
            return Ok(Plan::Value(value));
        }
        if let ([only], Some(best), false) = (&items[..], &best, copies || is_list || is_copy)
            && let Some(value) = viable(self.converted_whole(*only, ty, true))?.flatten()
            && self.converts_better(value, best.function)?
        {
            return Ok(Plan::Value(value));
        }
        match best {
            Some(best) if is_direct || !self.is_explicit(best.function)? => {
                let params = self.function_signature(best.function)?.params;
                for (&argument, &param) in call.args.iter().zip(params.iter()).filter(|_| is_list) {
                    self.check_narrowing(argument, self.referent(param))?;
                }
                self.invocation(Some(class), &best, &call).map(Plan::Constructor)
            }
            None if !is_list
                && is_direct
                && !is_copy
                && !items.is_empty()
                && !self.is_before(2020)
                && self.is_aggregate(class)? =>
            {
                for (&item, (member, _)) in items.iter().zip(self.subobjects(class)?) {
                    if self.conversion(item, member, true)?.is_none() {
                        refuse!(Invalid, "this value does not fit its member");
                    }
                }
                Ok(Plan::Aggregate(items))
            }
            _ => refuse!(
                Invalid,
                "no constructor of `{}` takes these arguments",
                self.scope_name(class)
            ),
        }
    }

    /// Whether the call of a plain conversion function takes its object better than `constructor` does.
    fn converts_better(&mut self, call: Term, constructor: FunctionId) -> Outcome<bool> {
        let Form::Invoke(id, args) = self.form(call).clone() else { return Ok(false) };
        let Some(&param) = self.function_signature(constructor)?.params.first() else {
            return Ok(true);
        };
        let (own, this) = (self.object_type(args[0])?, self.function_signature(id)?.this.cv());
        let taken = self.qualifiers(self.referent(param)).cv();
        Ok(self.functions[id].instance.is_none()
            && (self.class_of(self.referent(param)) != self.class_of(own)
                || self.is_lvalue(param) && taken != this && taken.includes(this)))
    }

    /// The constructor that takes all of `braces` as a `std::initializer_list`, if one does.
    fn list_constructor(&mut self, class: ScopeId, braces: Term) -> Outcome<Option<Candidate>> {
        let mut constructors = self.constructors(class)?;
        constructors.retain(|&id| self.takes_list(id));
        self.best(
            &constructors,
            &Call { object: None, args: &[braces], given: None, rules: Rules::CALL },
        )
    }

    pub(super) fn takes_list(&self, id: FunctionId) -> bool {
        self.function_signature(id).is_ok_and(|it| {
            it.params
                .first()
                .is_some_and(|&first| self.listed_element(self.referent(first)).is_some())
        })
    }

    /// The call of a conversion function that gives the very object of type `ty` that would be copied.
    fn converted_whole(
        &mut self,
        operand: Term,
        ty: Term,
        allows_explicit: bool,
    ) -> Outcome<Option<Term>> {
        if matches!(self.form(operand), Form::Braces(_) | Form::Designated(..))
            || self.is_overload_set(operand)
        {
            return Ok(None);
        }
        let Some(class) = self.object_type(operand).map(|ty| self.class_of(ty))? else {
            return Ok(None);
        };
        let functions = self.conversion_functions(class)?;
        let rules = Rules {
            allows_user: false,
            allows_explicit,
            target: Some(self.unqualified(ty)),
            ..Rules::CALL
        };
        let call = Call { object: Some(operand), args: &[], given: None, rules };
        let Some(best) = self.best(&functions, &call)? else { return Ok(None) };
        let result =
            self.function_type(best.function).map(|it| self.signature(it).map(|it| it.result))?;
        (result.and_then(|it| self.class_of(it)) == self.class_of(ty))
            .then(|| self.invocation(Some(class), &best, &call))
            .transpose()
    }

    pub(super) fn is_aggregate(&mut self, class: ScopeId) -> Outcome<bool> {
        self.known_hierarchy(class)?;
        let is_declared =
            |&id: &FunctionId| {
                self.functions[id].name == FunctionName::Constructor
                    && match self.functions[id] {
                        Function { provision: Provision::Implicit, .. } => false,
                        Function {
                            explicit: Condition::Known(false), provision, deleted, ..
                        } if self.is_before(2020) => provision == Provision::User && !deleted,
                        _ => true,
                    }
            };
        let Scope { bases, fields, constructor_bases, .. } = &self.scopes[class];
        Ok(!self.own_specials(class)?.iter().any(is_declared)
            && constructor_bases.is_empty()
            && bases.iter().all(|base| base.access == Access::Public && !base.is_virtual)
            && fields.iter().all(|field| field.access == Access::Public || field.is_padding())
            && !self.is_polymorphic(class)?)
    }

    /// The characters with which `initializer` fills an array of `element`, if it is a string.
    pub(super) fn string_for(
        &self,
        element: Term,
        initializer: Term,
    ) -> Option<alloc::sync::Arc<[u32]>> {
        match self.form(self.bare(initializer)) {
            Form::String(_, units) if self.integer_type(element).is_some() => Some(units.clone()),
            Form::Braces(items)
                if let [only] = items[..]
                    && !matches!(self.form(only), Form::Braces(_)) =>
            {
                self.string_for(element, only)
            }
            _ => None,
        }
    }

    /// Makes an array or an aggregate from the clauses that it takes off `items`.
    pub(super) fn aggregate(
        &mut self,
        ty: Term,
        items: &mut &[Term],
        make: &mut Maker<'_>,
    ) -> Outcome<Term> {
        let (ty, mut parts) = (self.unqualified(ty), Vec::new());
        let members = match (self.form(ty).clone(), self.class_of(ty)) {
            (Form::Array(element, Some(bound)), _) => {
                let length = self.evaluate(bound)?.value as usize;
                self.spend(length)?;
                if let Some(units) =
                    items.first().and_then(|&first| self.string_for(element, first))
                {
                    if units.len() >= length && self.frame.probes {
                        refuse!(Invalid, "this string is too long");
                    }
                    *items = &items[1..];
                    return self.characters(ty, element, &units, length);
                }
                alloc::vec![(element, None); length]
            }
            (_, Some(class)) => self.subobjects(class)?,
            _ => refuse!(NotModelled, "the length of this array is not known"),
        };
        let active = self
            .class_of(ty)
            .filter(|&it| self.is_union(it))
            .map(|_| self.active_member(&members, items.first().copied()));
        for (index, (member, field)) in members.into_iter().enumerate() {
            let variable = field.and_then(|it| it.variable);
            parts.push(match items.first().map(|&first| self.form(first).clone()) {
                _ if active.is_some_and(|it| it != index) => self.term(Form::Indeterminate)?,
                Some(Form::Designated(name, _))
                    if variable.is_none()
                        && self.class_of(member).is_some_and(|it| {
                            self.scopes[it].name.is_none() && self.entry(it, &name).is_some()
                        }) =>
                {
                    self.nested(|sema| sema.aggregate(member, items, make))?
                }
                Some(Form::Designated(name, value))
                    if variable.is_some_and(|id| self.variables[id].name == name) =>
                {
                    *items = &items[1..];
                    make(self, member, Some(Initialization::copy(value)))?
                }
                None | Some(Form::Designated(..)) => {
                    match variable.and_then(|id| self.variables[id].initializer.clone()) {
                        Some(text) => {
                            let so_far = self.object(ty, parts.clone())?;
                            self.member_initializer(so_far, &text, |sema, it| {
                                make(sema, member, Some(it))
                            })?
                        }
                        None => make(self, member, None)?,
                    }
                }
                Some(_) => self.clause(member, items, make)?,
            });
            if let (Some(id), Some(last)) = (variable, parts.last_mut()) {
                *last = self.truncated(id, *last)?;
            }
        }
        self.object(ty, parts)
    }

    /// The member of a union that `clause`, or the lack of one, initializes.
    fn active_member(&self, members: &[(Term, Option<Field>)], clause: Option<Term>) -> usize {
        let is_it = |id: VariableId| match clause.map(|it| self.form(it)) {
            Some(Form::Designated(name, _)) => self.variables[id].name == *name,
            Some(_) => false,
            None => self.variables[id].initializer.is_some(),
        };
        members
            .iter()
            .position(|(_, field)| field.as_ref().and_then(|it| it.variable).is_some_and(is_it))
            .unwrap_or(0)
    }

    /// Makes one member from the next clause, or from several if its braces are left out.
    pub(super) fn clause(
        &mut self,
        ty: Term,
        items: &mut &[Term],
        make: &mut Maker<'_>,
    ) -> Outcome<Term> {
        let is_elided = match (self.form(ty), self.class_of(ty)) {
            _ if matches!(self.form(items[0]), Form::Braces(_)) => false,
            (Form::Array(..), _) => true,
            (_, Some(class)) => {
                self.is_aggregate(class)? && self.conversion(items[0], ty, true)?.is_none()
            }
            _ => false,
        };
        if is_elided {
            return self.nested(|sema| sema.aggregate(ty, items, make));
        }
        let first = items.split_off_first().copied();
        make(self, ty, first.map(Initialization::copy))
    }

    /// In a probe, checks that an object of type `ty` can be made so, and destroyed.
    pub(super) fn check_initialization(
        &mut self,
        ty: Term,
        initialization: Initialization,
    ) -> Outcome<()> {
        self.check_concrete(ty).and_then(|()| self.check_subobject(ty, initialization))
    }

    pub(super) fn check_concrete(&mut self, ty: Term) -> Outcome<()> {
        match self.class_of(ty) {
            _ if self.listed_element(ty).is_some() => Ok(()),
            Some(class) if self.is_abstract(class)? => {
                refuse!(Invalid, "`{}` is abstract", self.scope_name(class))
            }
            _ => Ok(()),
        }
    }

    fn check_subobject(&mut self, ty: Term, initialization: Initialization) -> Outcome<()> {
        self.check_making(ty, initialization).and_then(|()| self.check_destruction(ty))
    }

    pub(super) fn check_making(&mut self, ty: Term, initialization: Initialization) -> Outcome<()> {
        if self.signature(ty).is_some()
            || matches!(
                self.form(self.unqualified(ty)),
                Form::Builtin(Builtin::Void) | Form::Array(_, None)
            )
        {
            refuse!(Invalid, "no object has this type");
        }
        let is_list = matches!(self.form(initialization.operand), Form::Braces(_));
        match self.nested(|sema| sema.plan(ty, initialization))? {
            Plan::Value(value) => drop(self.type_of(value)?),
            Plan::Aggregate(items) => {
                let mut items = &items[..];
                self.aggregate(ty, &mut items, &mut |sema, ty, clause| {
                    let clause = clause.map_or_else(|| sema.left_out(is_list), Ok)?;
                    if is_list
                        && !matches!(sema.form(clause.operand), Form::Braces(_) | Form::Pack(_))
                    {
                        sema.check_narrowing(clause.operand, ty)?;
                    }
                    sema.check_subobject(ty, clause).and_then(|()| sema.term(Form::Indeterminate))
                })?;
                if !items.is_empty() {
                    refuse!(Invalid, "there are too many initializers");
                }
            }
            Plan::List(array) => {
                self.check_subobject(array, Initialization::copy(initialization.operand))?
            }
            Plan::Zero | Plan::Constructor(_) => {}
        }
        Ok(())
    }

    /// How an aggregate initializes a member that has no clause in its braces, or in its parentheses.
    pub(super) fn left_out(&mut self, is_list: bool) -> Outcome<Initialization> {
        let operand =
            self.term(if is_list { Form::Braces([].into()) } else { Form::Pack([].into()) })?;
        Ok(Initialization { operand, is_direct: !is_list })
    }

    /// Checks `ty object(args)`, for an object that `is_whole` or else a base or a member.
    pub(super) fn check_construction(
        &mut self,
        ty: Term,
        args: &[Term],
        is_whole: bool,
    ) -> Outcome<()> {
        let initialization =
            Initialization { operand: self.term(Form::Pack(args.into()))?, is_direct: true };
        if is_whole {
            self.check_initialization(ty, initialization)
        } else {
            self.check_subobject(ty, initialization)
        }
    }

    fn check_narrowing(&mut self, value: Term, to: Term) -> Outcome<()> {
        if !self.frame.probes
            || matches!(self.form(value), Form::Braces(_))
            || self.is_overload_set(value)
        {
            return Ok(());
        }
        let (from, to) = (self.value_type(value)?, self.unqualified(to));
        if from != to && (self.is_extended(from) || self.is_extended(to)) {
            refuse!(NotModelled, "whether this conversion narrows is not worked out");
        }
        let range = |sema: &Self, ty| sema.integer_type(ty).and_then(|it| sema.integer_range(it));
        let is_promoted = self.tag_of(from).is_some_and(|it| !self.scopes[it].scoped)
            && self.promoted(from).is_ok_and(|it| self.is_builtin(to, it));
        if is_promoted || self.is_builtin(from, Builtin::Nullptr) {
            return Ok(());
        }
        let width = self.bit_width(value)?.map_or(u32::MAX, |it| it as u32);
        let may_narrow = match (
            range(self, from).map(|(bits, signed)| (bits.min(width), signed)),
            range(self, to),
        ) {
            (Some((bits, signed)), Some((room, has_sign))) => {
                signed && !has_sign || bits + u32::from(has_sign && !signed) > room
            }
            (Some(_), None) => self.is_floating(to),
            (None, Some(_)) if self.class_of(from).is_none() => {
                refuse!(Invalid, "this conversion narrows")
            }
            _ => {
                self.is_floating(from)
                    && self.is_floating(to)
                    && self.size_of(from)? > self.size_of(to)?
            }
        };
        if !may_narrow
            || self.is_floating(from) && matches!(self.form(self.bare(value)), Form::Float(..))
        {
            return Ok(());
        }
        let is_runtime =
            self.mentions(value, |form| matches!(form, Form::Operand(_) | Form::Argument { .. }))?;
        let constant = if is_runtime { None } else { viable(self.value_of(value))? };
        let converted = constant
            .map(|it| self.cast_value(it, to).and_then(|it| self.cast_value(it, from)))
            .transpose()?;
        let flips = constant.is_some_and(|it| {
            matches!(*self.form(it), Form::Integer(_, ..0))
                && range(self, to).is_some_and(|it| !it.1)
        });
        if constant.is_none() || converted != constant && !self.is_floating(from) || flips {
            refuse!(Invalid, "this conversion narrows");
        }
        Ok(())
    }
}

//! Where GCC and nvcc make other terms than clang of the same source.

use alloc::vec::Vec;

use hashbrown::HashSet;
use kmangle_demangle::write::spelling::{DroppedArguments, Spelling, SubstitutedConstants};

use super::Sema;
use super::rewrite::{Rewriter, Rule};
use crate::error::{Outcome, refuse};
use crate::model::*;

impl Sema {
    pub(crate) fn spelling(&self) -> Spelling {
        self.settings.compiler.spelling()
    }

    /// A type as GCC has it, to which `decltype(N + 1)` does not depend on `N`.
    pub fn with_known_types(&mut self, ty: Term) -> Outcome<Term> {
        Rewriter::new(self, Rule::KnownTypes).term(ty)
    }

    /// Whether `expression` waits for no more than the values of parameters whose types are known.
    pub fn has_known_type(&mut self, expression: Term) -> Outcome<bool> {
        let (mut pending, mut seen) = (Vec::from([expression]), HashSet::new());
        while let Some(term) = pending.pop() {
            self.spend(1)?;
            let waits = match self.form(term).clone() {
                _ if !self.is_dependent(term) || !seen.insert(term) => false,
                Form::Parameter { sort: Sort::Value, pack: false, .. } => {
                    self.is_type_dependent(term)?
                }
                Form::Parameter { .. } => true,
                Form::Spelled { meaning, .. } if self.is_postponed(meaning) => true,
                form => {
                    form.for_each_child(|part| pending.push(part));
                    self.sort(term) == Sort::Type
                }
            };
            if waits {
                return Ok(false);
            }
        }
        Ok(!self.is_type_dependent(expression)?)
    }

    /// What GCC takes the `decltype` of a dependent `expression` for, if it does not wait.
    pub(super) fn known_type(&mut self, expression: Term) -> Outcome<Option<Term>> {
        if !self.has_known_type(expression)? {
            return Ok(None);
        }
        match *self.form(expression) {
            Form::Parameter { shape: Some(ty), .. } => Ok(Some(ty)),
            _ => self.type_of(expression).map(Some),
        }
    }

    /// Refuses `decltype(object.member)` in a template. GCC keeps it, even if it knows the type.
    pub(super) fn check_known_access(&mut self, expression: Term) -> Outcome<()> {
        let spelling = self.spelling();
        if !spelling.host_compiler.map_or(spelling, |it| it.spelling()).resolves_known_types
            || self.is_dependent(expression) && !self.has_known_type(expression)?
        {
            return Ok(());
        }
        let (mut accesses, mut callees) = (Vec::new(), Vec::new());
        self.mentions(expression, |form| {
            match *form {
                Form::Access { .. } => accesses.push(form.clone()),
                Form::Call(callee, _) => callees.push(callee),
                _ => {}
            }
            false
        })?;
        if accesses.iter().any(|access| !callees.iter().any(|&it| self.form(it) == access)) {
            refuse!(
                NotModelled,
                "in a template, GCC spells the `decltype` of a known object's member as it was written; name the type"
            );
        }
        Ok(())
    }

    /// Whether the compiler leaves `meaning` as a name until the template around it is instantiated.
    pub(crate) fn is_postponed(&self, meaning: Term) -> bool {
        matches!(*self.form(meaning), Form::Variable(id) if self.variables[id].instance.is_some())
            && self.spelling().known_instances_are_names
    }

    /// Whether the arguments that an alias drops make it another type, even if they are known.
    pub(super) fn keeps_known_guards(&self) -> bool {
        self.spelling().dropped_arguments == DroppedArguments::Compared
    }

    /// For nvcc: `meaning`, with the alias and the arguments that gave it if it drops one of them.
    pub(super) fn alias_instance(
        &mut self,
        id: TemplateId,
        pattern: Term,
        args: &[Term],
    ) -> Outcome<Term> {
        let (meaning, mut is_used) =
            (self.substitute(pattern, args)?, alloc::vec![false; args.len()]);
        self.mentions(pattern, |form| {
            if let Form::Parameter { index, .. } = *form
                && let Some(is_used) = is_used.get_mut(index as usize)
            {
                *is_used = true;
            }
            false
        })?;
        if !is_used.contains(&false) {
            return Ok(meaning);
        }
        let mut guards = Vec::from([meaning, self.term(Form::Template(id))?]);
        guards.extend(self.flattened(args));
        self.guarded(meaning, &guards)
    }

    /// The array that `ty` is, if an alias that drops an argument hides it.
    pub(super) fn array_behind_aliases(&self, mut ty: Term) -> Option<Term> {
        while let Form::Guarded(meaning, _) = *self.form(ty) {
            ty = meaning;
        }
        matches!(self.form(ty), Form::Array(..)).then_some(ty)
    }

    /// Refuses an alias that drops a parameter in an array whose bound an older clang forgets.
    pub(crate) fn check_decayed_element(&mut self, element: Term) -> Outcome<()> {
        let Spelling { dropped_arguments, remembers_bounds, .. } = self.spelling();
        if dropped_arguments == DroppedArguments::AsWritten
            && !remembers_bounds
            && self.without_guards(element)? != element
        {
            refuse!(NotModelled, "clang before 22 may forget this alias of an array's element");
        }
        Ok(())
    }

    /// Notes that `name` stood for `ty`.
    pub(crate) fn note_alias(&mut self, name: &str, ty: Term) {
        // The prelude's `char8_t` stands in for a keyword.
        if self.spelling().host_compiler.is_some() && name != "char8_t" {
            self.aliased.insert(self.unqualified(ty), ());
        }
    }

    /// Whether a name has stood for `ty` anywhere. It is known only for nvcc.
    pub fn was_aliased(&self, ty: Term) -> bool {
        self.aliased.get(&self.unqualified(ty)).is_some()
    }

    /// Whether nvcc's generated code takes and returns `class` by value, and not by a pointer.
    pub fn is_passed_by_value(&mut self, class: ScopeId) -> Outcome<bool> {
        self.is_trivial(class, false)
    }

    /// Notes the parts of a type argument that GCC does not take for the same elsewhere.
    pub(super) fn note_argument(&mut self, argument: Term) -> Outcome<()> {
        if !self.spelling().rebuilds_arguments {
            return Ok(());
        }
        self.check_restrict(argument)?;
        self.note_substituted(argument);
        for bound in self.computed_bounds(argument)? {
            self.in_arguments.insert(bound, ());
        }
        Ok(())
    }

    /// Notes a type that a substitution has given, if it is `__restrict`.
    pub(crate) fn note_substituted(&mut self, ty: Term) {
        if self.qualifiers(ty).has(Qualifiers::RESTRICT) && self.spelling().rebuilds_arguments {
            self.in_arguments.insert(self.unqualified(self.canonical(ty)), ());
        }
    }

    /// Refuses to take `ty` for an earlier type, if it has an array that was a template argument.
    pub fn check_same_bounds(&mut self, ty: Term) -> Outcome<()> {
        if !self.in_arguments.is_empty()
            && self.computed_bounds(ty)?.iter().any(|it| self.in_arguments.get(it).is_some())
        {
            refuse!(NotModelled, "GCC may take two arrays with this bound for different types");
        }
        Ok(())
    }

    /// The bounds such as `N + 1` in `ty`, but for those in the arguments of a template.
    fn computed_bounds(&mut self, ty: Term) -> Outcome<Vec<Term>> {
        let (mut bounds, mut pending) = (Vec::new(), Vec::from([ty]));
        while let Some(term) = pending.pop() {
            self.spend(1)?;
            match self.form(term) {
                _ if !self.is_dependent(term) => {}
                Form::Applied(..) | Form::Member { .. } | Form::Parameter { .. } => {}
                Form::Decltype(_) => {}
                _ if self.sort(term) == Sort::Value => bounds.push(term),
                form => form.for_each_child(|part| pending.push(part)),
            }
        }
        bounds.into_iter().map(|bound| self.without_spellings(bound)).collect()
    }

    /// Refuses a function type inside another type, if GCC may keep a `__restrict` in it.
    pub(super) fn check_restrict(&self, ty: Term) -> Outcome<()> {
        let params = self.signature(ty).map_or(&[][..], |it| &it.params);
        let is_argument = |&param: &Term| {
            self.qualifiers(param).has(Qualifiers::RESTRICT)
                && self.in_arguments.get(&self.unqualified(self.canonical(param))).is_some()
        };
        if params.iter().any(is_argument) {
            refuse!(
                NotModelled,
                "this compiler may keep the `__restrict` of a template argument in a function type"
            );
        }
        Ok(())
    }

    /// Whether nvcc may write the outermost cast of `value` in C's style, once it is substituted.
    pub(super) fn may_rewrite_cast(&self, value: Term) -> bool {
        matches!(self.form(self.bare(value)), Form::Cast(Cast::Static, ..))
            && self.spelling().folds_constants
    }

    /// Refuses the default of a function's `auto V = constant`, for which nvcc spells the variable.
    pub(super) fn check_default(&mut self, parameter: &Parameter) -> Outcome<()> {
        if let (&ParameterKind::Value(ty), &Some(Ok(default))) =
            (&parameter.kind, &parameter.default)
            && matches!(self.form(self.bare(default)), Form::Variable(_))
            && self.spelling().folds_constants
            && self.has_placeholder(ty)?
        {
            refuse!(NotModelled, "nvcc takes this default of an `auto` parameter for a reference");
        }
        Ok(())
    }

    /// Refuses a default that is still dependent and has a computed argument in it, in the member of
    /// an instance. GCC keeps the computation if that depended on the class's parameters.
    pub(super) fn check_default_in_instance(
        &mut self,
        default: Term,
        argument: Term,
        written: &[Term],
    ) -> Outcome<()> {
        if self.spelling().substituted_constants != SubstitutedConstants::Conditions
            || !self.is_dependent(argument)
            || !self.ancestry(self.frame.view.scope).any(|it| self.scopes[it].instance.is_some())
        {
            return Ok(());
        }
        let is_computed = |&it: &Term| {
            self.sort(it) == Sort::Value
                && !self.is_dependent(it)
                && !matches!(self.form(self.bare(it)), Form::Integer(..))
        };
        let computed: Vec<_> = written.iter().map(is_computed).collect();
        let is_used = |form: &Form| matches!(*form, Form::Parameter { index, .. } if computed.get(index as usize) == Some(&true));
        if self.mentions(default, is_used)? {
            refuse!(NotModelled, "GCC may keep a computed argument in this default argument");
        }
        Ok(())
    }

    /// Refuses the argument `long(f(1))` in a template, which nvcc folds only at times.
    pub(super) fn check_folded_call(&mut self, argument: Term) -> Outcome<()> {
        if self.frame.in_template
            && self.spelling().folds_constants
            && self.mentions(argument, |it| {
                matches!(it, Form::Cast(Cast::Functional | Cast::Plain, ..))
            })?
            && self.mentions(argument, |it| matches!(it, Form::Call(..) | Form::Invoke(..)))?
        {
            refuse!(NotModelled, "in a template, nvcc may not fold the cast of a call");
        }
        Ok(())
    }

    /// Refuses `volatile T` for a `const decltype(N + 1)`, where nvcc forgets the `decltype`.
    pub(super) fn check_requalified(&self, ty: Term, more: Qualifiers) -> Outcome<()> {
        let (inner, own) = self.split(ty);
        if self.spelling().folds_constants
            && ![Qualifiers::NONE, own | more].contains(&own)
            && matches!(self.form(inner), Form::Decltype(_))
        {
            refuse!(NotModelled, "nvcc may resolve a `decltype` that is qualified twice");
        }
        Ok(())
    }

    /// Refuses to deduce a character from an array's bound, where that gives another type.
    pub(super) fn check_deduced_bound(&self, ty: Term) -> Outcome<()> {
        use Builtin::*;
        let is_character =
            [WideChar, Char8, Char16, Char32].iter().any(|&it| self.is_builtin(ty, it));
        if is_character && !self.spelling().deduces_characters {
            refuse!(
                NotModelled,
                "nvcc gives a character that it deduces from the bound of an array another type"
            );
        }
        Ok(())
    }

    /// The type to which `symbol` converts the operand of type `ty`, if that is known yet.
    pub fn operand_type(&mut self, symbol: &str, ty: Term, other: Term) -> Outcome<Option<Term>> {
        if self.is_type_dependent(other)? {
            return Ok(None);
        }
        let converted = match symbol {
            "&&" | "||" => Ok(Builtin::Bool),
            "<<" | ">>" => self.promoted(ty),
            _ => self.type_of(other).and_then(|other| self.common_type(ty, self.referent(other))),
        };
        converted.ok().map(|ty| self.builtin(ty)).transpose()
    }

    /// An operation after a substitution, with the constants marked that the compiler then folds.
    pub(super) fn with_folded_operands(
        &mut self,
        operation: Form,
        in_bound: bool,
    ) -> Outcome<Form> {
        let folded = self.spelling().substituted_constants;
        let converts = folded == SubstitutedConstants::Operands;
        let marks = folded == SubstitutedConstants::Conditions;
        Ok(match operation {
            // nvcc keeps an array's bound as it is written.
            _ if converts && in_bound => operation,
            Form::Binary(symbol, a, b) if marks && self.any_dependent(&[a, b]) => {
                Form::Binary(symbol, self.with_conditions(a)?, self.with_conditions(b)?)
            }
            Form::Call(callee, args) if marks && self.any_dependent(&args) => {
                let args = args.iter().map(|&it| self.with_conditions(it));
                Form::Call(callee, args.collect::<Outcome<_>>()?)
            }
            Form::Binary(symbol, a, b) if converts && !matches!(symbol, "," | "[]") => {
                Form::Binary(symbol, self.folded(symbol, a, b)?, self.folded(symbol, b, a)?)
            }
            Form::Conditional(mut test, mut a, mut b)
                if folded != SubstitutedConstants::Kept && self.any_dependent(&[test, a, b]) =>
            {
                if !self.is_dependent(test) && self.evaluate(test).is_ok() {
                    let ty = self.builtin(Builtin::Bool)?;
                    test = self.term(Form::Cast(Cast::Folded, ty, [test].into()))?;
                }
                if converts {
                    (a, b) = (self.folded(":", a, b)?, self.folded(":", b, a)?);
                } else {
                    (a, b) = (self.with_conditions(a)?, self.with_conditions(b)?);
                }
                Form::Conditional(test, a, b)
            }
            other => other,
        })
    }

    /// A known `operand`, marked if it has a `?:`, whose condition GCC folds too.
    fn with_conditions(&mut self, operand: Term) -> Outcome<Term> {
        if self.is_dependent(operand)
            || matches!(self.form(operand), Form::Cast(Cast::Folded, ..))
            || !self.mentions(operand, |it| matches!(it, Form::Conditional(..)))?
        {
            return Ok(operand);
        }
        let Ok(constant) = self.evaluate(operand) else { return Ok(operand) };
        self.term(Form::Cast(Cast::Folded, constant.ty, [operand].into()))
    }

    fn folded(&mut self, symbol: &str, operand: Term, other: Term) -> Outcome<Term> {
        if self.is_dependent(operand) || symbol != ":" && !self.is_dependent(other) {
            return Ok(operand);
        }
        let Ok(constant) = self.evaluate(operand) else { return Ok(operand) };
        let ty = self.operand_type(symbol, constant.ty, other)?.unwrap_or(constant.ty);
        self.term(Form::Cast(Cast::Folded, ty, [operand].into()))
    }
}

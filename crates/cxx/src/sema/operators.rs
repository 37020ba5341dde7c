//! Operators: which function one calls, or else the type of the built-in one.

use alloc::format;
use alloc::vec::Vec;

use super::overloads::{Call, Rewriting, Rules};
use super::typing::{is_assignment, untyped};
use super::{Sema, viable};
use crate::error::{Fault, Outcome, fault, refuse};
use crate::model::*;

pub(super) fn mismatch(operator: &str) -> Fault {
    fault!(Invalid, "`{operator}` does not take these operands")
}

impl Sema {
    /// An expression whose outermost call or operator is an `Invoke`, unless it is built in.
    pub(super) fn resolved(&mut self, expression: Term) -> Outcome<Term> {
        let is_instance = self.frame.is_instance;
        self.frame.is_instance =
            is_instance && self.bound_early.get(&(expression, self.frame.view.horizon)).is_none();
        let mut resolved = self.resolve_outermost(self.unspelled(expression));
        if self.frame.is_instance && self.bound_early.get(&(expression, 0)).is_some() {
            self.frame.is_instance = false;
            if self.resolve_outermost(self.unspelled(expression)).ok() != resolved.clone().ok() {
                resolved = Err(fault!(
                    NotModelled,
                    "whether this finds a function that is declared later is not worked out"
                ));
            }
        }
        self.frame.is_instance = is_instance;
        resolved
    }

    fn resolve_outermost(&mut self, expression: Term) -> Outcome<Term> {
        let (operator, operands) = match self.form(expression).clone() {
            // Only a lowering asks, for an expression whose type is known.
            _ if self.is_dependent(expression) => return Ok(expression),
            Form::Cast(kind, ty, operands) if self.has_placeholder(ty)? => {
                let ty = self
                    .cast_initialization(kind, &operands)
                    .and_then(|it| self.completed_type(ty, it))?;
                return self.term(Form::Cast(kind, ty, operands));
            }
            Form::Trait(name, args) if &*name == "__builtin_invoke" => {
                return self.invoked(&args).and_then(|it| self.resolved(it));
            }
            Form::Call(callee, args) => return self.resolved_call(callee, &args),
            Form::Unary(
                "()" | "noexcept" | "delete" | "delete[]" | "throw" | "__real__" | "__imag__",
                _,
            )
            | Form::Binary(".*", ..) => {
                return Ok(expression);
            }
            Form::Unary("&", name) if self.is_member_name(name) => return Ok(expression),
            Form::Unary(operator, operand) => (operator, Vec::from([operand])),
            Form::Postfix(operator, operand) => {
                (operator, Vec::from([operand, self.integer(Builtin::Int, 0)?]))
            }
            Form::Binary(operator, left, right) => (operator, Vec::from([left, right])),
            _ => return Ok(expression),
        };
        let mut tags = Vec::new();
        for &operand in &operands {
            if !matches!(self.form(operand), Form::Braces(_)) && !self.is_overload_set(operand) {
                let levels = matches!(self.form(operand), Form::Binary(..)).into();
                tags.extend(
                    self.deeper(levels, |sema| sema.object_type(operand))
                        .map(|ty| self.tag_of(ty))?,
                );
            }
        }
        if tags.is_empty() {
            return Ok(expression);
        }
        match self.overloaded(expression, operator, &operands, &tags)? {
            Some(call) => Ok(call),
            None => self.with_scalars(expression, operator, &operands),
        }
    }

    /// Whether the outermost operation of `expression` may call what is not written in it: a
    /// conversion function, the `()`, `->` or `++` of an object, or a default argument.
    pub fn hides_a_call(&mut self, expression: Term) -> Outcome<bool> {
        let (object, operands) = match self.form(expression).clone() {
            Form::Unary("()" | "noexcept" | "&", _) | Form::Binary(",", ..) => return Ok(false),
            Form::Unary(_, a) | Form::Postfix(_, a) => (None, Vec::from([a])),
            Form::Binary(_, a, b) => (None, Vec::from([a, b])),
            Form::Conditional(a, b, c) => (None, Vec::from([a, b, c])),
            Form::Cast(_, ty, _) if self.is_builtin(ty, Builtin::Void) => return Ok(false),
            Form::Cast(Cast::Substituted, ..) => return Ok(false),
            Form::Cast(_, _, operands) => (None, operands.to_vec()),
            Form::Call(callee, args) => (Some(callee), args.to_vec()),
            Form::Access { object, arrow: true, .. } => (Some(object), Vec::new()),
            _ => return Ok(false),
        };
        if self.is_type_dependent(expression)? {
            return Ok(false);
        }
        for operand in operands.iter().copied().chain(object) {
            if matches!(
                self.form(self.bare(operand)),
                Form::Braces(_) | Form::Designated(..) | Form::Functions(..)
            ) || self.is_overload_set(operand)
                || self.is_type_dependent(operand)?
            {
                continue;
            }
            // A member function that is about to be called has no type.
            if let Ok(Some(class)) = self.object_type(operand).map(|ty| self.class_of(ty))
                && (Some(operand) == object
                    || matches!(self.form(expression), Form::Postfix(..))
                    || matches!(self.conversion_functions(class).as_deref(), Ok([_, ..])))
            {
                return Ok(true);
            }
        }
        match self.form(expression).clone() {
            Form::Call(callee, args) if let Ok(function) = self.resolve(callee, &args) => {
                Ok(self.function_signature(function)?.params.len() > args.len())
            }
            _ => Ok(false),
        }
    }

    fn is_member_name(&self, name: Term) -> bool {
        match *self.form(self.unspelled(name)) {
            Form::Variable(id) => self.variables[id].field && !self.has_object(),
            ref form => matches!(form, Form::Functions(..)),
        }
    }

    /// The call of a declared operator, unless `expression` uses the built-in one.
    fn overloaded(
        &mut self,
        expression: Term,
        operator: &'static str,
        operands: &[Term],
        tags: &[ScopeId],
    ) -> Outcome<Option<Term>> {
        let has_class = tags.iter().any(|&tag| self.scopes[tag].kind == ScopeKind::Class);
        let rules = Rules { is_operator: true, allows_user: has_class, ..Rules::CALL };
        let call = Call { object: Some(operands[0]), args: &operands[1..], given: None, rules };
        let (class, functions) = self.operator_functions(operator, operands)?;
        let best = match is_comparison(operator) || operator == "<=>" {
            true => self.best_comparison(operator, &functions, &call)?,
            false => self.best(&functions, &call)?,
        };
        let Some(best) = best else { return Ok(None) };
        let is_template = self.functions[best.function].instance.is_some();
        // The built-in operator is a candidate too, where the operands can be numbers.
        let mut has_rival = !is_assignment(operator) && !matches!(operator, "," | "->");
        for &tag in tags {
            has_rival &= match self.scopes[tag].kind {
                ScopeKind::Class => !self.conversion_functions(tag)?.is_empty(),
                _ => !self.scopes[tag].scoped || is_comparison(operator),
            };
        }
        if has_rival
            && !has_class
            && is_template
            && is_comparison(operator)
            && matches!(tags, [a, b] if a == b)
        {
            return Ok(None);
        }
        // No built-in operator but a comparison takes an enumeration as it is, or a number for less than its promotion.
        let beats_numbers =
            !has_class && !is_comparison(operator) && !self.frame.probes && best.is_promoted();
        if has_rival
            && !best.is_exact()
            && !beats_numbers
            && (!has_class || best.has_user_conversion() || self.frame.probes)
            && viable(
                self.with_scalars(expression, operator, operands).and_then(|it| self.infer(it)),
            )?
            .is_some()
        {
            refuse!(NotModelled, "whether this `{operator}` is the built-in one is not worked out");
        }
        match best.rewriting {
            Rewriting::None => self.invocation(class, &best, &call),
            _ => self.rewritten_comparison(operator, &best, &call),
        }
        .map(Some)
    }

    /// The functions that an operator may call, and the class of its first operand.
    pub(super) fn operator_functions(
        &mut self,
        operator: &str,
        operands: &[Term],
    ) -> Outcome<(Option<ScopeId>, Vec<FunctionId>)> {
        let (name, mut functions) = (format!("operator {operator}"), Vec::new());
        let class = match self.form(operands[0]) {
            Form::Braces(_) => None,
            _ if self.is_overload_set(operands[0]) => None,
            _ => self.object_type(operands[0]).map(|ty| self.class_of(ty))?,
        };
        if let Some(class) = class {
            functions = self.member_functions(class, &name)?;
        }
        if !matches!(operator, "=" | "[]" | "->") {
            // Members are passed over.
            let brings_any = |&scope: &ScopeId| match &self.scopes[scope] {
                Scope { kind: ScopeKind::Block, using_directives, .. } => {
                    !using_directives.is_empty() || self.entry(scope, &name).is_some()
                }
                other => other.kind == ScopeKind::Namespace,
            };
            let scope =
                self.outwards(self.frame.view.scope).find(brings_any).unwrap_or(self.global);
            let view = super::Viewpoint { scope, ..self.frame.view };
            let visible = self.lookup_from(view, &name, Wanted::Any)?;
            functions.extend(
                self.functions_in(visible)?
                    .into_iter()
                    .filter(|&id| !self.functions[id].hidden && !self.has_this(id)),
            );
            self.add_associated(&name, operands, &mut functions)?;
        }
        Ok((class, functions))
    }

    /// A built-in operator, with each operand of class type converted.
    fn with_scalars(
        &mut self,
        expression: Term,
        operator: &'static str,
        operands: &[Term],
    ) -> Outcome<Term> {
        if operator == "," || matches!(self.form(expression), Form::Unary("&", _)) {
            return Ok(expression);
        }
        let mut converted = Vec::new();
        for (position, &operand) in operands.iter().enumerate() {
            converted.push(match operator {
                "!" | "&&" | "||" => self.as_bool(operand)?,
                "=" if position == 0
                    && self.object_type(operand).map(|ty| self.class_of(ty))?.is_some() =>
                {
                    return Err(mismatch(operator));
                }
                "=" => operand,
                _ => self.as_scalar(operand)?.ok_or_else(|| mismatch(operator))?,
            });
        }
        self.term(match self.form(expression) {
            Form::Unary(..) => Form::Unary(operator, converted[0]),
            Form::Postfix(..) => Form::Postfix(operator, converted[0]),
            _ => Form::Binary(operator, converted[0], converted[1]),
        })
    }

    /// An operand as a built-in operator takes it: one of class type through its only conversion.
    pub(super) fn as_scalar(&mut self, operand: Term) -> Outcome<Option<Term>> {
        let Some(class) = self.object_type(operand).map(|ty| self.class_of(ty))? else {
            return Ok(Some(operand));
        };
        let (own, mut targets) =
            (self.object_type(operand).map(|ty| self.qualifiers(ty).cv())?, Vec::new());
        for id in self.conversion_functions(class)? {
            if self.functions[id].parameters.is_some() {
                refuse!(NotModelled, "the conversion of this operand is not worked out");
            }
            let ty = self.function_type(id)?;
            let result = self.signature(ty).ok_or_else(untyped)?.result;
            if self.class_of(self.referent(result)).is_none()
                && !self.is_explicit(id)?
                && self.function_signature(id)?.this.includes(own)
                && !targets.contains(&result)
            {
                targets.push(result);
            }
        }
        match targets[..] {
            [] => Ok(None),
            [target] => self.converted(operand, target, false).map(Some),
            _ => refuse!(NotModelled, "the conversion of this operand is not worked out"),
        }
    }

    /// An operand as a condition.
    pub(super) fn as_bool(&mut self, operand: Term) -> Outcome<Term> {
        let ty = self.builtin(Builtin::Bool)?;
        match self.value_type(operand)? {
            own if self.is_builtin(own, Builtin::Nullptr) || self.is_dependent(own) => Ok(operand),
            _ => self.converted(operand, ty, true),
        }
    }

    /// The object that `pointer->` leads to.
    pub(super) fn pointee_object(&mut self, pointer: Term) -> Outcome<Term> {
        let ty = self.value_type(pointer)?;
        match self.class_of(ty) {
            Some(class) => {
                let next = self
                    .overloaded(pointer, "->", &[pointer], &[class])?
                    .ok_or_else(|| mismatch("->"))?;
                self.nested(|sema| sema.pointee_object(next))
            }
            None => self.term(Form::Unary("*", pointer)),
        }
    }
}

pub(super) fn is_comparison(operator: &str) -> bool {
    matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=")
}

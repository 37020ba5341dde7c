//! Template arguments, expressions and dependent types as an Itanium tree.

use alloc::format;
use alloc::vec::Vec;
use kmangle_demangle::write::spelling::DependentNames;

use kmangle_cxx::error::{Fault, Outcome};
use kmangle_cxx::model::*;
use kmangle_demangle::write::spelling::MemberQualifiers;

use super::itanium::Lowering;
use super::itanium_types::cv;
use super::nvcc::is_named_cast;
use super::operators::itanium as operator;
use super::{Variant, unsupported};
use crate::itanium::tables::Operator;
use crate::itanium::tree::{Id, Node};
use crate::support::Span;

impl Lowering<'_> {
    pub fn argument(&mut self, term: Term) -> Outcome<Id> {
        match (self.sema.form(term).clone(), self.sema.sort(term)) {
            (Form::Pack(items), _) => {
                let items = self.nested(|this| this.list(&items, Self::argument))?;
                self.add(Node::Pack { items, old_spelling: false })
            }
            (Form::Null(ty), _) if self.spelling.nullptr_is_zero => self.literal(ty, "0"),
            (Form::Expansion(pattern), Sort::Value) if !self.spelling.marks_value_expansions => {
                self.value_argument(pattern)
            }
            (Form::Cast(Cast::Qualifying, _, operands), _) => self.value_argument(operands[0]),
            (_, Sort::Value) => self.value_argument(term),
            _ => self.ty(term),
        }
    }

    /// A function template's argument, which spells a conversion since templates can be overloaded.
    pub fn exact_argument(&mut self, term: Term) -> Outcome<Id> {
        match self.sema.form(term).clone() {
            Form::Pack(items) => {
                let items = self.nested(|this| this.list(&items, Self::exact_argument))?;
                self.add(Node::Pack { items, old_spelling: false })
            }
            Form::Cast(Cast::Qualifying, ..) if self.spelling.has_exact_addresses => {
                self.value_argument(term)
            }
            _ => self.argument(term),
        }
    }

    /// The arguments of the class template `template`, as the compiler has converted them.
    fn converted_arguments(&mut self, template: TemplateId, args: &[Term]) -> Outcome<Vec<Term>> {
        let mut args = args.to_vec();
        let parameters = self.sema.templates[template].parameters.clone();
        for (argument, parameter) in args.iter_mut().zip(&*parameters) {
            // It is no argument yet, but the expression that was written.
            if let (&Form::Null(_), &ParameterKind::Value(ty)) =
                (self.sema.form(*argument), &parameter.kind)
                && self.sema.is_dependent(ty)
                && self.spelling.nullptr_is_zero
            {
                *argument = self.sema.term(Form::Unary("()", *argument))?;
            }
            if self.spelling.compares_with_zero
                && matches!(parameter.kind, ParameterKind::Value(ty) if self.sema.is_builtin(ty, Builtin::Bool))
                && !parameter.pack
                && self.sema.is_dependent(*argument)
                && !self.sema.is_expansion(*argument)
                && !self.sema.is_type_dependent(*argument)?
            {
                let ty = self.sema.type_of(*argument).map(|ty| self.sema.unqualified(ty))?;
                if !self.sema.is_builtin(ty, Builtin::Bool) {
                    let int = self.sema.builtin(Builtin::Int)?;
                    let zero = self.sema.term(Form::Integer(int, 0))?;
                    *argument = self.sema.term(Form::Binary("!=", *argument, zero))?;
                }
            }
        }
        Ok(args)
    }

    /// A template argument or the bound of an array.
    pub fn constant_expression(&mut self, term: Term) -> Outcome<Id> {
        let outer = core::mem::take(&mut self.in_decltype);
        let expression = self.expression(term);
        self.in_decltype = outer;
        expression
    }

    pub fn value_argument(&mut self, term: Term) -> Outcome<Id> {
        let expression = self.constant_expression(term)?;
        match self.tree[expression] {
            Node::Literal { .. } | Node::External { .. } => Ok(expression),
            _ => self.add(Node::ExpressionArg(expression)),
        }
    }

    /// The address of an array's first element, where `pointer` is its type.
    fn first_element(&mut self, pointer: Term, array: Term) -> Outcome<Id> {
        if !self.spelling.has_exact_addresses {
            return self.apply(Operator::AddressOf, None, &[array]);
        }
        let Form::Pointer(element) = *self.sema.form(pointer) else {
            return Err(unsupported("this address"));
        };
        let operands =
            [self.ty(element)?, self.expression(array)?, self.add(Node::Verbatim(Span::EMPTY))?];
        let element = self.operation(Operator::Subobject, &operands)?;
        self.operation(Operator::AddressOf, &[element])
    }

    pub fn dependent_type(&mut self, form: Form) -> Outcome<Id> {
        match form {
            Form::Parameter { index: index @ ..0x1000_0000, .. } => {
                let (level, index) = (index >> POSITION_BITS, index & ((1 << POSITION_BITS) - 1));
                self.add(Node::TemplateParam { level, index, in_constraint: false })
            }
            Form::Template(id) => self.template(id, false),
            Form::Applied(template, args) => {
                let (name, args) = match *self.sema.form(template) {
                    Form::Template(id) => {
                        (self.template(id, true)?, self.converted_arguments(id, &args)?)
                    }
                    Form::Parameter { .. } if self.spelling.keeps_templates_apart => {
                        (self.applied_parameter(template)?, args.to_vec())
                    }
                    _ => (self.ty(template)?, args.to_vec()),
                };
                let outer = self.open_instance;
                if matches!(self.sema.form(template), Form::Template(_)) {
                    self.open_instance =
                        Some(self.sema.term(Form::Applied(template, args[..].into()))?);
                }
                let instance = self.with_arguments(name, Some(&args));
                self.open_instance = outer;
                instance
            }
            Form::Member { args: None, sort: Sort::Template, .. }
                if self.spelling.dependent_names == DependentNames::AsWritten =>
            {
                Err(unsupported("a dependent member template as a template argument"))
            }
            Form::Member { of, name, args, .. } => {
                let (scope, name) = (self.member_qualifier(of)?, self.identifier(&name));
                let name = self.add(Node::Nested { scope, name })?;
                self.with_arguments(name, args.as_deref())
            }
            Form::Decltype(operand) => {
                let of_entity = matches!(
                    self.sema.form(operand),
                    Form::Parameter { .. }
                        | Form::Argument { .. }
                        | Form::Spelled { .. }
                        | Form::Access { .. }
                );
                let outer = core::mem::replace(&mut self.in_decltype, true);
                let expression = self.expression(operand);
                self.in_decltype = outer;
                expression.and_then(|expression| self.add(Node::Decltype { expression, of_entity }))
            }
            Form::Trait(..) if !self.spelling.has_type_traits => Err(no_traits()),
            Form::Trait(name, args) => {
                let name = self.identifier(&name);
                self.with_arguments(name, Some(&args))
                    .and_then(|name| self.add(Node::VendorType(name)))
            }
            _ => Err(unsupported("a pack or a template parameter of another template")),
        }
    }

    /// A template template parameter before its arguments. To GCC, the parameter as an argument may
    /// refer to this, but not the other way round.
    fn applied_parameter(&mut self, parameter: Term) -> Outcome<Id> {
        if let Some(known) = self.as_applied(parameter)? {
            return Ok(known);
        }
        let copy = self.dependent_type(self.sema.form(parameter).clone())?;
        self.tree.keep_distinct(copy);
        if !(self.spelling.copies_template_parameters && self.is_in_instance) {
            self.applied_parameters.insert(parameter, (copy, self.open_instance));
        }
        Ok(copy)
    }

    /// The node of a parameter that has stood before arguments. In the arguments of a class, GCC has
    /// the parameter of the first template that used that class so, which may be another.
    pub fn as_applied(&self, parameter: Term) -> Outcome<Option<Id>> {
        match self.applied_parameters.get(&parameter) {
            Some(&(_, instance)) if instance != self.open_instance => Err(unsupported(
                "a slot for a template template parameter that depends on what GCC has read before",
            )),
            known => Ok(known.map(|it| it.0)),
        }
    }

    /// The type before the `::` of a dependent member type.
    fn member_qualifier(&mut self, of: Term) -> Outcome<Id> {
        let (form, slot) = (self.sema.form(of).clone(), self.spelling.member_qualifiers);
        if slot == MemberQualifiers::Shared || !matches!(form, Form::Member { args: None, .. }) {
            return self.ty(of);
        }
        let key = self.sema.without_spellings(of)?;
        if let Some(&known) = self.qualifiers.get(&key) {
            return Ok(known);
        }
        let mut id = self.nested(|this| this.dependent_type(form))?;
        self.tree.keep_distinct(id);
        if slot == MemberQualifiers::None {
            id = self.add(Node::Unslotted(id))?;
        }
        self.qualifiers.insert(key, id);
        Ok(id)
    }

    pub fn literal(&mut self, ty: Term, value: &str) -> Outcome<Id> {
        let node = Node::Literal { ty: self.ty(ty)?, value: self.text(value) };
        self.add(node)
    }

    pub fn operation(&mut self, operator: Operator, operands: &[Id]) -> Outcome<Id> {
        let operands = self.tree.arena.add_list(operands);
        self.add(Node::Operation { operator, operands })
    }

    /// `operator`, then `first`, then expressions.
    pub fn apply(&mut self, operator: Operator, first: Option<Id>, terms: &[Term]) -> Outcome<Id> {
        let rest = terms.iter().map(|&term| self.operand(operator, term));
        let operands = first.map(Ok).into_iter().chain(rest).collect::<Outcome<Vec<_>>>()?;
        self.operation(operator, &operands)
    }

    pub fn expression(&mut self, term: Term) -> Outcome<Id> {
        self.nested(|this| this.new_expression(term))
    }

    fn new_expression(&mut self, term: Term) -> Outcome<Id> {
        self.check_followed(term)?;
        if self.sema.hides_a_call(term)? {
            return Err(unsupported("a call that is not written in its expression"));
        }
        match self.sema.form(term).clone() {
            Form::Integer(ty, value) => self.literal(
                ty,
                &format!("{}{}", if value < 0 { "n" } else { "" }, value.unsigned_abs()),
            ),
            Form::Null(ty) => {
                self.literal(ty, if self.sema.is_builtin(ty, Builtin::Nullptr) { "" } else { "0" })
            }
            form @ Form::Parameter { .. } => self.dependent_type(form),
            Form::Float(ty, bits) => self.float(ty, bits),
            Form::Object(ty, parts) => self.object(ty, &parts),
            Form::Unary("()", operand) => self.apart(term, |this| this.expression(operand)),
            form @ (Form::Unary("++" | "--" | "noexcept" | "delete" | "delete[]" | "throw", _)
            | Form::Binary(".*", ..)) => self.rare_expression(term, form),
            Form::Unary("-", operand) if self.is_part_of_literal(operand) => self.value_of(term),
            Form::Unary("!", operand) => self
                .condition(operand)
                .and_then(|operand| self.apply(Operator::Not, None, &[operand])),
            Form::Unary(symbol, operand) => self.apply(operator(symbol, true)?, None, &[operand]),
            Form::Binary(symbol, left, right) => {
                let operands =
                    [self.converted(symbol, left, right)?, self.converted(symbol, right, left)?];
                self.apply(operator(symbol, false)?, None, &operands)
            }
            Form::Conditional(test, then, otherwise) => {
                let test = self.as_condition(test).and_then(|test| self.condition(test))?;
                let mut operands = [test, then, otherwise];
                if !self.sema.is_type_dependent(term)? {
                    operands = [
                        test,
                        self.converted(":", then, otherwise)?,
                        self.converted(":", otherwise, then)?,
                    ];
                }
                self.apply(Operator::Conditional, None, &operands)
            }
            Form::Expansion(pattern) => self.apply(Operator::Expansion, None, &[pattern]),
            Form::Cast(kind, ty, operands) => {
                if self.sema.is_dependent(ty) {
                    self.check_truly_dependent(ty)?;
                }
                let operator = match (kind, operands.len()) {
                    (Cast::Decay, _) => return self.first_element(ty, operands[0]),
                    (Cast::Implicit, _)
                        if self.spelling.folds_constants
                            && self.sema.mentions(operands[0], is_named_cast)? =>
                    {
                        return Err(unsupported("a cast that nvcc may rewrite in a substitution"));
                    }
                    (Cast::Implicit, _) => return self.converted_argument(term, ty, operands[0]),
                    (Cast::Folded, _) if self.spelling.folds_constants && !self.in_decltype => {
                        let operand = self.sema.bare(operands[0]);
                        let is_measure = matches!(self.sema.form(operand), Form::Measure(..));
                        return if is_measure {
                            self.expression(operand)
                        } else {
                            self.value_of(term)
                        };
                    }
                    (Cast::Folded, _) => return self.unfolded(operands[0]),
                    (Cast::Substituted, _) => return self.substituted(operands[0]),
                    (Cast::Counted, _) => {
                        return Err(unsupported("the size of another template's pack"));
                    }
                    (Cast::Qualifying, _) => Operator::Cast,
                    (Cast::Static, _) => Operator::StaticCast,
                    (Cast::Braces, 0 | 1)
                        if self.spelling.folds_constants
                            && self.sema.integer_type(ty).is_some() =>
                    {
                        if operands.is_empty() {
                            Operator::ListCast
                        } else {
                            Operator::Cast
                        }
                    }
                    (Cast::Braces, _) => Operator::TypedBraces,
                    (Cast::Const, _) => Operator::ConstCast,
                    (Cast::Reinterpret, _) => Operator::ReinterpretCast,
                    (Cast::Dynamic, _) => Operator::DynamicCast,
                    (Cast::New(form), _) if form.is_array => {
                        return self.apart(term, |this| this.allocation(form, ty, &operands));
                    }
                    (Cast::New(form), _) => return self.allocation(form, ty, &operands),
                    (Cast::Copy | Cast::Lambda, _) => {
                        return Err(unsupported("this kind of expression"));
                    }
                    (Cast::Plain | Cast::Functional, 1)
                        if !self.sema.is_expansion(operands[0])
                            || self.spelling.dependent_names == DependentNames::AsWritten =>
                    {
                        Operator::Cast
                    }
                    (Cast::Plain | Cast::Functional, _) => Operator::ListCast,
                };
                if let Some(folded) = self.folded_cast(term, operator, ty, &operands)? {
                    return Ok(folded);
                }
                let operands = operands
                    .iter()
                    .map(|&operand| self.measure_as(operand, ty))
                    .collect::<Outcome<Vec<_>>>()?;
                let spelled = if kind == Cast::Qualifying { ty } else { self.cast_type(ty) };
                let cast = |this: &mut Self| {
                    this.ty(spelled).and_then(|ty| this.apply(operator, Some(ty), &operands))
                };
                if (kind, operator) == (Cast::Functional, Operator::Cast) || spelled != ty {
                    self.apart(term, cast)
                } else {
                    cast(self)
                }
            }
            Form::Measure(measure, operand) => self.measure(term, measure, operand),
            Form::PackSize(pack) => self.pack_size(pack),
            Form::Fold { operator, pattern, start, from_left } => {
                self.fold(operator, pattern, start, from_left)
            }
            Form::Call(callee, args) => self.call(term, callee, &args),
            Form::Access { object, arrow, name, args } => {
                self.access(object, arrow, &name, args.as_deref(), false)
            }
            Form::Trait(name, _) if name.starts_with("__builtin") || &*name == "__integer_pack" => {
                Err(no_traits())
            }
            Form::Trait(..) if !self.spelling.has_value_traits => Err(no_traits()),
            Form::Trait(name, args) => {
                let args = args.iter().map(|&ty| self.argument(ty)).collect::<Outcome<Vec<_>>>()?;
                let operands: Vec<Id> = [self.identifier(&name)].into_iter().chain(args).collect();
                self.operation(Operator::Vendor, &operands)
            }
            Form::Argument { level, index, ty } => {
                self.apart(term, |this| this.function_parameter(level, index, ty))
            }
            Form::Spelled { meaning, global, levels }
                if self.sema.is_dependent(term) || self.sema.concept_of(meaning).is_some() =>
            {
                self.dependent_name(meaning, global, &levels)
            }
            Form::Variable(id) => self.external(Entity::Variable(id)),
            Form::Spelled { .. } | Form::Functions(..) => {
                self.sema.only_function(term).and_then(|id| self.external(Entity::Function(id)))
            }
            form => self.rare_expression(term, form),
        }
    }

    pub fn external(&mut self, entity: Entity) -> Outcome<Id> {
        if self.is_in_internal_namespace(entity)? {
            return Err(unsupported("nvcc's name for an internal entity inside another name"));
        }
        let entity = match (entity, self.sema.linkage(entity).extern_c) {
            (Entity::Function(id), true) => self.identifier(&self.sema.functions[id].name.key()),
            (Entity::Variable(id), true) => self.identifier(&self.sema.variables[id].name.clone()),
            _ => self.entity(entity, Variant::Only, "")?,
        };
        self.add(Node::External { entity, underscore: true })
    }

    fn pack_size(&mut self, pack: Term) -> Outcome<Id> {
        let Form::BoundPack(items, _) = self.sema.form(pack).clone() else {
            return self.apply(Operator::PackSize, None, &[pack]);
        };
        if self.spelling.dependent_names != DependentNames::AsWritten
            && let [only] = items[..]
            && let Form::Expansion(pattern) = *self.sema.form(only)
            && let pattern = self.sema.unconverted(pattern)
            && let Form::Parameter { .. } = self.sema.form(pattern)
        {
            return self.apply(Operator::PackSize, None, &[pattern]);
        }
        if self.spelling.folds_constants {
            return Err(unsupported("the size of another template's pack"));
        }
        let operands =
            self.list(&items, |this, item| this.argument(this.sema.unconverted(item)))?;
        self.add(Node::Operation { operator: Operator::CapturedPackSize, operands })
    }

    fn fold(
        &mut self,
        symbol: &str,
        pattern: Term,
        start: Option<Term>,
        from_left: bool,
    ) -> Outcome<Id> {
        let name = Some(self.add(Node::OperatorName(operator(symbol, false)?))?);
        match (start, from_left) {
            (None, true) => self.apply(Operator::LeftFold, name, &[pattern]),
            (None, false) => self.apply(Operator::RightFold, name, &[pattern]),
            (Some(start), true) => self.apply(Operator::BinaryLeftFold, name, &[start, pattern]),
            (Some(start), false) => self.apply(Operator::BinaryRightFold, name, &[pattern, start]),
        }
    }

    fn function_parameter(&mut self, level: u32, index: u32, ty: Term) -> Outcome<Id> {
        let mut less_one = |number: u32| {
            number.checked_sub(1).map_or(Span::EMPTY, |number| {
                self.tree.text.add(itoa::Buffer::new().format(number).as_bytes())
            })
        };
        let (level, number) = (less_one(self.prototypes.saturating_sub(level)), less_one(index));
        let qualifiers = cv(self.sema.split(ty).1).when(self.spelling.qualifies_parameters);
        self.add(Node::FunctionParam { level, number, qualifiers })
    }
}

fn no_traits() -> Fault {
    unsupported("a built-in trait that this compiler cannot mangle or spells in a way of its own")
}

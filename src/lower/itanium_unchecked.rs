//! What other compilers spell otherwise than a recent clang, in ways that are not followed.

use kmangle_cxx::error::Outcome;
use kmangle_cxx::model::*;
use kmangle_demangle::write::spelling::DependentNames;

use super::itanium::Lowering;
use super::unsupported;

impl Lowering<'_> {
    fn is_like_clang(&self) -> bool {
        self.spelling.dependent_names == DependentNames::AsWritten
    }

    /// Refuses a type or an expression by its outermost form.
    pub fn check_followed(&mut self, term: Term) -> Outcome<()> {
        if !self.spells_constraints() && self.sema.concept_of(self.sema.unspelled(term)).is_some() {
            return Err(unsupported("this compiler's spelling of a concept"));
        }
        if self.is_like_clang() {
            return Ok(());
        }
        let sema = &*self.sema;
        let what = match sema.form(term).clone() {
            Form::This(_) => "a member of `*this`",
            Form::Variable(id) if sema.variables[id].field && self.in_decltype => "a data member",
            Form::String(..) => "a string",
            Form::Designated(..) => "a designator",
            Form::Requires(..) => "a requires-expression",
            Form::Constrained(..) if self.spells_constraints() => "a constrained `auto`",
            Form::Unary("-", operand) if matches!(sema.form(operand), Form::Float(..)) => {
                "a negative floating-point number"
            }
            // It may be the argument of a parameter that is a reference.
            Form::Unary("()", operand)
                if self.is_in_instance && matches!(sema.form(operand), Form::Variable(_)) =>
            {
                "a variable in parentheses"
            }
            Form::Cast(Cast::Braces, ty, _) if sema.class_of(ty).is_some() => "an object in braces",
            Form::Argument { level, index, ty }
                if level > 0 || self.is_in_instance && index > 0 && !sema.is_dependent(ty) =>
            {
                "this parameter of a function"
            }
            Form::Call(callee, _) => match self.is_known_member_or_address(callee)? {
                true => "this call",
                false => return Ok(()),
            },
            Form::Conditional(test, ..)
                if self.spelling.folds_constants && !sema.is_dependent(test) =>
            {
                let is_call = |form: &Form| matches!(form, Form::Call(..) | Form::Invoke(..));
                let has_call = self.sema.mentions(test, is_call)?;
                match self.has_variable_template(term)? {
                    _ if has_call => "a known condition with a call",
                    true => "a variable template after a known condition",
                    false => return Ok(()),
                }
            }
            Form::Function(signature) if signature.no_return => "a `noreturn` type",
            Form::Object(ty, _) if self.has_odd_fields(ty) => "a bit-field or a constant member",
            Form::Applied(template, args) if self.has_unconverted(template, &args) => {
                "a value for a parameter of a dependent type"
            }
            _ => return Ok(()),
        };
        Err(unsupported(&alloc::format!("this compiler's spelling of {what}")))
    }

    fn is_known_member_or_address(&mut self, callee: Term) -> Outcome<bool> {
        Ok(match self.sema.form(self.sema.bare(callee)).clone() {
            Form::Unary("&", _) => true,
            Form::Access { object, .. } => !self.sema.is_type_dependent(object)?,
            Form::Functions(functions, _) => {
                let is_plain = matches!(self.sema.form(callee), Form::Spelled { levels, .. } if levels.len() == 1);
                let in_class = |&id: &FunctionId| {
                    self.sema.scopes[self.sema.functions[id].scope].kind == ScopeKind::Class
                };
                is_plain && functions.iter().any(in_class)
            }
            _ => false,
        })
    }

    fn has_variable_template(&mut self, expression: Term) -> Outcome<bool> {
        let mut meanings = alloc::vec::Vec::new();
        self.sema.mentions(expression, |form| {
            if let Form::Spelled { meaning, .. } = *form {
                meanings.push(meaning);
            }
            false
        })?;
        Ok(meanings.into_iter().any(|it| matches!(self.sema.form(it), Form::Applied(..))))
    }

    fn has_odd_fields(&self, ty: Term) -> bool {
        self.sema.class_of(ty).is_some_and(|class| {
            let mut fields = self.sema.scopes[class].fields.iter();
            fields.any(|it| it.width.is_some() || self.sema.qualifiers(it.ty) != Qualifiers::NONE)
        })
    }

    fn has_unconverted(&self, template: Term, args: &[Term]) -> bool {
        let template = match *self.sema.form(template) {
            Form::Parameter { shape: Some(shape), .. } => shape,
            _ => template,
        };
        let Form::Template(id) = *self.sema.form(template) else { return false };
        self.sema.templates[id].parameters.iter().zip(args).any(|(parameter, &argument)| {
            matches!(parameter.kind, ParameterKind::Value(ty) if self.sema.is_dependent(ty))
                && self.sema.flattened(&[argument]).iter().any(|&it| !self.sema.is_dependent(it))
        })
    }

    /// GCC spells as clang does only the plain constraints of a template in the global namespace.
    pub fn check_constraints(&mut self, id: FunctionId) -> Outcome<()> {
        if self.is_like_clang() || !self.spells_constraints() {
            return Ok(());
        }
        let function = self.sema.functions[id].clone();
        let template = function.instance.as_ref().map_or(id, |(template, _)| *template);
        let parameters = self.sema.functions[template].parameters.clone().unwrap_or_default();
        let heads = parameters.iter().flat_map(|it| [&it.constraint, &it.requires]);
        let mut is_plain = true;
        for clause in heads.chain([&function.requires]).flatten() {
            let term = self.sema.as_written(clause)?;
            is_plain &= function.scope == self.sema.global
                && !self.sema.mentions(term, |form| {
                    matches!(form, Form::Argument { .. } | Form::Expansion(_) | Form::Pack(_))
                })?;
        }
        for clause in parameters.iter().filter_map(|it| it.constraint.as_ref()) {
            let term = self.sema.as_written(clause)?;
            let Form::Applied(_, args) = self.sema.form(term) else { continue };
            is_plain &= args.iter().all(|&it| self.sema.sort(it) == Sort::Type)
                && self.sema.concept_of(term).map(|it| self.sema.templates[it].scope)
                    == Some(self.sema.global);
        }
        for &argument in function.instance.iter().flat_map(|(_, args)| args.iter()) {
            if let Form::Template(id) = *self.sema.form(argument) {
                is_plain &=
                    !self.sema.templates[id].parameters.iter().any(Parameter::is_constrained);
            }
        }
        if is_plain { Ok(()) } else { Err(unsupported("this compiler's spelling of a constraint")) }
    }
}

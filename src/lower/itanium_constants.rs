//! The constants in a dependent expression, as far as each compiler folds and converts them.

use kmangle_cxx::error::Outcome;
use kmangle_cxx::model::*;
use kmangle_demangle::write::spelling::{KnownSizes, SubstitutedConstants};

use super::itanium::Lowering;
use super::nvcc::is_nvcc;
use super::unsupported;
use crate::itanium::tables::Operator;
use crate::itanium::tree::Id;

impl Lowering<'_> {
    /// Whether a minus before `operand` makes a negative literal.
    pub fn is_part_of_literal(&self, operand: Term) -> bool {
        use Builtin::*;
        // nvcc drops the parentheses for its host compiler.
        let operand = if is_nvcc(self.sema) { self.sema.bare(operand) } else { operand };
        let Form::Integer(ty, 1..) = *self.sema.form(operand) else { return false };
        let literals = [Int, UnsignedInt, Long, UnsignedLong, LongLong, UnsignedLongLong];
        self.spelling.has_negative_literals
            && literals.iter().any(|&it| self.sema.is_builtin(ty, it))
    }

    /// A constant, as a literal.
    pub fn value_of(&mut self, term: Term) -> Outcome<Id> {
        self.evaluated(term).and_then(|value| self.expression(value))
    }

    /// An operand that a substitution has marked, where it is not converted.
    pub fn unfolded(&mut self, operand: Term) -> Outcome<Id> {
        match self.sema.form(self.sema.bare(operand)) {
            Form::Variable(_) if self.spelling.folds_constants => self.value_of(operand),
            _ => {
                let outer = core::mem::replace(&mut self.in_substituted, true);
                let expression = self.expression(operand);
                self.in_substituted = outer;
                expression
            }
        }
    }

    fn evaluated(&mut self, term: Term) -> Outcome<Term> {
        let constant = self.sema.evaluate(term)?;
        self.sema.term(Form::Integer(self.sema.unqualified(constant.ty), constant.value))
    }

    /// The condition of `?:`, which GCC folds when it substitutes.
    pub fn as_condition(&mut self, mut test: Term) -> Outcome<Term> {
        if self.spelling.substituted_constants != SubstitutedConstants::Conditions {
            return Ok(test);
        }
        let mut is_substituted =
            (self.is_in_instance || self.in_substituted) && !self.sema.is_dependent(test);
        while let Form::Cast(Cast::Folded, _, operands) = self.sema.form(test) {
            (test, is_substituted) = (operands[0], true);
        }
        match self.sema.form(self.sema.bare(test)) {
            _ if !is_substituted => Ok(test),
            Form::Integer(..) => Ok(test),
            _ if self.in_decltype => {
                Err(unsupported("a condition in `decltype`, which GCC may fold"))
            }
            _ => self.evaluated(test),
        }
    }

    /// A variable that is an operand, and whose value may be all that matters.
    fn variable_operand(&mut self, term: Term, id: VariableId) -> Outcome<Id> {
        self.check_followed(term)?;
        match self.sema.variables[id].instance.clone() {
            _ if self.spelling.folds_constants && !self.in_decltype => self.value_of(term),
            // nvcc's front end has not postponed it, but its host compiler does.
            Some((template, args))
                if self.spelling.known_instances_are_names && is_nvcc(self.sema) =>
            {
                self.variable_template(template, &args, None)
            }
            _ => self.external(Entity::Variable(id)),
        }
    }

    /// An operand of an operator, a cast or a call.
    pub fn operand(&mut self, operator: Operator, term: Term) -> Outcome<Id> {
        match *self.sema.form(if self.spelling.folds_constants {
            self.sema.bare(term)
        } else {
            term
        }) {
            Form::Variable(id) if operator != Operator::AddressOf => {
                self.variable_operand(term, id)
            }
            _ => self.check_no_negative_character(term).and_then(|()| self.expression(term)),
        }
    }

    /// nvcc's form of a cast of `operands` to `ty`, where that is not the cast of their values.
    pub fn folded_cast(
        &mut self,
        cast: Term,
        operator: Operator,
        ty: Term,
        operands: &[Term],
    ) -> Outcome<Option<Id>> {
        let &[operand] = operands else { return Ok(None) };
        if !self.spelling.folds_constants || self.sema.is_dependent(cast) || self.in_decltype {
            return Ok(None);
        }
        let ty = self.sema.unqualified(ty);
        if self.sema.tag_of(ty).is_some() && self.sema.class_of(ty).is_none() {
            return self.value_of(cast).map(Some);
        }
        // A variable gives way to its value only where it is converted.
        let Form::Variable(id) = *self.sema.form(self.sema.bare(operand)) else { return Ok(None) };
        if self.sema.type_of(operand).map(|own| self.sema.unqualified(self.sema.referent(own)))?
            != ty
        {
            return Ok(None);
        }
        if self.sema.variables[id].instance.is_some() {
            return Err(unsupported("nvcc's spelling of a variable template in a cast"));
        }
        let operands = [self.ty(ty)?, self.external(Entity::Variable(id))?];
        self.operation(operator, &operands).map(Some)
    }

    fn is_known_measure(&self, operand: Term) -> bool {
        self.spelling.known_sizes == KnownSizes::Converted
            && matches!(self.sema.form(self.sema.bare(operand)), Form::Measure(..))
            && !self.sema.is_dependent(operand)
    }

    /// A `sizeof` that is known is written as a literal, of the type that it is converted to.
    pub fn measure_as(&mut self, operand: Term, ty: Term) -> Outcome<Term> {
        if !self.is_known_measure(operand) || self.sema.integer_type(ty).is_none() {
            return Ok(operand);
        }
        let size = self.sema.evaluate(operand)?.value;
        let size = if self.sema.is_builtin(ty, Builtin::Bool) { 1 } else { size };
        self.sema.term(Form::Integer(self.sema.unqualified(ty), size))
    }

    pub fn condition(&mut self, operand: Term) -> Outcome<Term> {
        self.sema.builtin(Builtin::Bool).and_then(|ty| self.measure_as(operand, ty))
    }

    /// An operand of `symbol`, as that converts it.
    pub fn converted(&mut self, symbol: &str, operand: Term, other: Term) -> Outcome<Term> {
        if self.spelling.folds_constants
            && matches!(self.sema.form(self.sema.bare(operand)), Form::Variable(_))
            && !self.sema.is_type_dependent(other)?
        {
            return self.evaluated(operand);
        }
        if !self.is_known_measure(operand)
            || matches!(symbol, "," | "[]")
            || self.sema.is_type_dependent(other)?
        {
            return Ok(operand);
        }
        let own = self.sema.type_of(operand)?;
        let converted = self.sema.operand_type(symbol, own, other)?;
        self.measure_as(
            operand,
            converted.ok_or_else(|| unsupported("the conversion of this size"))?,
        )
    }

    pub fn measure(&mut self, term: Term, measure: Measure, operand: Term) -> Outcome<Id> {
        if self.sema.is_dependent(operand) {
            self.check_truly_dependent(operand)?;
            if self.spelling.resolves_known_types
                && self.sema.sort(operand) == Sort::Value
                && self.sema.has_known_type(operand)?
            {
                return Err(unsupported("the size of a value parameter, which GCC may fold"));
            }
        } else if (self.spelling.known_sizes, measure) != (KnownSizes::Operator, Measure::Size) {
            if self.spelling.folds_constants
                && let Some(shown) = self.sema.shown_measure(measure, operand)?
            {
                return self.expression(shown);
            }
            return self.value_of(term);
        }
        match (measure, self.sema.sort(operand)) {
            // nvcc writes it so for the host compiler.
            (Measure::Alignment, _) if is_nvcc(self.sema) && !self.spelling.folds_constants => {
                self.measure(term, Measure::PreferredAlignment, operand)
            }
            (Measure::Size, Sort::Type) => {
                self.ty(operand).and_then(|ty| self.operation(Operator::SizeofType, &[ty]))
            }
            (Measure::PreferredAlignment, _) if self.spelling.folds_constants => {
                self.measure(term, Measure::Alignment, operand)
            }
            (Measure::Alignment, Sort::Type) => {
                self.ty(operand).and_then(|ty| self.operation(Operator::AlignofType, &[ty]))
            }
            (Measure::PreferredAlignment, _) => {
                let operands = [self.identifier("__alignof__"), self.written_argument(operand)?];
                self.operation(Operator::Vendor, &operands)
            }
            (Measure::Size, _) => self.apply(Operator::Sizeof, None, &[operand]),
            (Measure::Alignment, _) => self.apply(Operator::Alignof, None, &[operand]),
        }
    }
}

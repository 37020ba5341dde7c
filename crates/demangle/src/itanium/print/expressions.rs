//! Expressions. LLVM parenthesizes an operand by precedence, and GNU any that is not a name.

use super::binding::Binding;
use super::{Enclosure, Writer};
use crate::itanium::tables::{Form, Operator, Precedence};
use crate::itanium::tree::{Id, Node};
use crate::support::{List, Region};

impl Writer<'_> {
    #[inline(never)]
    pub(super) fn expression(&mut self, id: Id) {
        match self.tree[id] {
            // Outside every region, as in the size of an array, its parts would pass for the symbol's.
            Node::External { entity, .. } if self.out.is_outside_regions() => {
                self.region(Region::Item, |w| w.node(entity))
            }
            Node::External { entity, .. } => self.node(entity),
            Node::Operation { operator, operands } => {
                self.operation(operator, &self.tree[operands])
            }
            Node::FunctionParam { number, .. } if self.gnu => {
                self.push("{parm#");
                self.position(number);
                self.push("}");
            }
            Node::FunctionParam { number, .. } => {
                self.push("fp");
                self.span(number);
            }
            Node::Unresolved { ty, levels, name } => {
                self.region(Region::Scope, |w| {
                    for (index, &scope) in ty.iter().chain(&w.tree[levels]).enumerate() {
                        w.between(if index > 0 { "::" } else { "" }, scope, "");
                    }
                });
                self.between("::", name, "");
            }
            Node::UnresolvedDestructor { name, .. } => self.between("~", name, ""),
            Node::New { operator, placement, ty, initializer } => {
                self.new_expression(operator, placement, ty, initializer);
            }
            Node::RequiresExpression { params, requirements } => {
                self.requires_expression(params, requirements);
            }
            Node::Requirement { kind, subject, noexcept, concept } => {
                self.requirement(kind, subject, noexcept, concept);
            }
            Node::RequiresClause(constraint) => self.requires_clause(Some(constraint)),
            Node::LambdaSignature { .. } => self.lambda_signature(id, 0),
            Node::Reflection { kind, operands } => self.reflection(kind, operands),
            Node::Verbatim(text) => self.span(text),
            _ => self.param_decl(id, None),
        }
    }

    /// Prints an operand, in parentheses if it binds less tightly than `loosest`.
    pub(super) fn operand(&mut self, id: Id, loosest: Precedence) {
        let is_bare =
            if self.gnu { self.is_gnu_simple(id) } else { self.precedence(id) <= loosest };
        if is_bare { self.node(id) } else { self.parenthesized(id) }
    }

    /// Prints an operand between commas.
    pub(super) fn list_operand(&mut self, id: Id) {
        if self.gnu { self.node(id) } else { self.operand(id, Precedence::Assignment) }
    }

    pub(super) fn gnu_operand(&mut self, id: Id) {
        self.operand(id, Precedence::Primary);
    }

    fn is_gnu_simple(&self, id: Id) -> bool {
        match self.tree[id] {
            Node::Identifier { .. } | Node::Nested { .. } | Node::FunctionParam { .. } => true,
            Node::External { entity, .. } => self.is_gnu_simple(entity),
            Node::Unresolved { name, .. } => !matches!(self.tree[name], Node::Template { .. }),
            Node::Operation { operator, .. } => {
                matches!(operator, Operator::Braces | Operator::TypedBraces | Operator::This)
            }
            _ => false,
        }
    }

    fn precedence(&mut self, mut id: Id) -> Precedence {
        let mut binding = self.binding;
        while self.spend(1, id) {
            (id, binding) = self.resolve(id, binding);
            id = match self.tree[id] {
                Node::ExpressionArg(inner) => inner,
                Node::Operation { operator: Operator::Global, operands } => self.tree[operands][0],
                Node::Operation { operator, .. } | Node::New { operator, .. } => {
                    return operator.row().precedence;
                }
                _ => break,
            };
        }
        Precedence::Primary
    }

    fn operation(&mut self, operator: Operator, operands: &[Id]) {
        let (symbol, own) = (operator.row().symbol, operator.row().precedence);
        match (operator.row().form, operands) {
            (Form::Prefix, &[operand]) => self.prefix(operator, operand),
            (Form::Postfix, &[operand]) => {
                self.operand(operand, own);
                self.push(symbol);
            }
            (Form::Binary, &[left, right]) => self.binary(operator, left, right),
            (Form::Member, &[object, member]) => {
                self.operand(object, own);
                self.push(symbol);
                self.operand(member, own.tighter());
            }
            (Form::Index, &[array, index]) => {
                self.operand(array, own.tighter());
                self.bracketed("[", "]", |w| w.node(index));
            }
            (Form::Conditional, &[condition, then, otherwise]) => {
                self.operand(condition, own.tighter());
                self.styled(" ? ", "?");
                self.operand(then, Precedence::Comma);
                self.push(" : ");
                self.operand(otherwise, Precedence::Assignment);
            }
            (Form::Call, &[callee, ref arguments @ ..]) => {
                self.callee(callee, operator == Operator::ParenthesizedCall);
                self.bracketed("(", ")", |w| w.operands(arguments));
            }
            (Form::NamedCast, &[ty, value]) => {
                self.push(symbol);
                self.between("<", ty, ">");
                self.parenthesized(value);
            }
            (Form::Cast, &[ty, value]) if self.gnu => {
                self.parenthesized(ty);
                self.gnu_operand(value);
            }
            (Form::Cast | Form::ListCast, &[ty, ref values @ ..]) => {
                self.parenthesized(ty);
                self.bracketed("(", ")", |w| w.operands(values));
            }
            (Form::Vendor, &[name, ref arguments @ ..]) => {
                self.node(name);
                self.bracketed("(", ")", |w| w.operands(arguments));
            }
            (Form::VendorPrefix, &[name, operand]) => {
                self.between("", name, " ");
                self.operand(operand, Precedence::Postfix);
            }
            (Form::VendorBinary, &[name, left, right]) => {
                self.operand(left, Precedence::Cast);
                self.between(" ", name, " ");
                self.operand(right, Precedence::Cast);
            }
            (Form::PackIndex, &[pack, index]) => self.pack_index(pack, Some(index)),
            (Form::Parentheses, values) => self.bracketed("(", ")", |w| w.operands(values)),
            (Form::Expansion, &[pattern]) => self.expansion(pattern),
            (Form::UnaryFold | Form::BinaryFold, &[name, ref operands @ ..]) => {
                self.bracketed("(", ")", |w| w.fold(operator, name, operands));
            }
            (Form::Subobject, &[ty, object, offset]) => {
                self.subobject(operator, ty, object, offset)
            }
            (Form::Braces | Form::TypedBraces, _) => self.braces(operator, operands),
            (Form::FieldDesignator | Form::IndexDesignator | Form::RangeDesignator, _) => {
                self.designator(operator, operands);
            }
            _ => self.keyword_operation(operator, operands),
        }
    }

    /// The operations that are a word, then any operands.
    fn keyword_operation(&mut self, operator: Operator, operands: &[Id]) {
        let (symbol, form) = (operator.row().symbol, operator.row().form);
        if self.gnu && matches!(form, Form::PackSize | Form::CapturedPackSize) {
            return self.gnu_pack_size(form, operands);
        }
        self.push(if self.gnu && operator == Operator::Noexcept { "noexcept" } else { symbol });
        match (form, operands) {
            (Form::PackSize, &[pack]) if matches!(self.tree[pack], Node::FunctionParam { .. }) => {
                self.between(" (", pack, ")");
            }
            (Form::PackSize, &[pack]) => self.bracketed("(", ")", |w| w.expansion(pack)),
            (Form::CapturedPackSize, items) => self.bracketed("(", ")", |w| w.operands(items)),
            (Form::Global, &[inner]) => self.node(inner),
            (Form::Delete | Form::Throw, &[operand]) => {
                self.push(if form == Form::Delete { " " } else { "" });
                self.operand(operand, Precedence::Comma);
            }
            (Form::OfExpression, &[operand]) if self.gnu && operator != Operator::Noexcept => {
                self.gnu_operand(operand);
            }
            (_, &[operand]) => self.parenthesized(operand),
            _ => {}
        }
    }

    /// GNU works `sizeof...` out.
    fn gnu_pack_size(&mut self, form: Form, operands: &[Id]) {
        let mut size = 0;
        for &operand in operands {
            size += match self.tree[operand] {
                _ if form == Form::PackSize => self.expansion_len(operand).unwrap_or(0),
                Node::Expansion(pattern) => self.expansion_len(pattern).unwrap_or(0),
                _ => 1,
            } as u64;
        }
        self.out.push_decimal(size);
    }

    fn prefix(&mut self, operator: Operator, mut operand: Id) {
        self.push(operator.row().symbol);
        if self.gnu && operator == Operator::Await {
            self.push(" ");
        }
        // GNU takes the address of a member function by its name alone.
        if let Some(name) = self.gnu_function_name(operand)
            && operator == Operator::AddressOf
            && matches!(self.tree[name], Node::Nested { .. })
        {
            operand = name;
        }
        self.operand(operand, Precedence::Postfix);
    }

    fn gnu_function_name(&self, id: Id) -> Option<Id> {
        let Node::External { entity, .. } = self.tree[id] else { return None };
        let Node::Function { name, .. } = self.tree[entity] else { return None };
        self.gnu.then_some(name)
    }

    fn callee(&mut self, callee: Id, in_parentheses: bool) {
        match self.gnu_function_name(callee).unwrap_or(callee) {
            callee if in_parentheses => self.parenthesized(callee),
            callee => self.operand(callee, Precedence::Comma),
        }
    }

    fn binary(&mut self, operator: Operator, left: Id, right: Id) {
        let (symbol, own) = (operator.row().symbol, operator.row().precedence);
        let (left_loosest, right_loosest) = match own {
            Precedence::Assignment => (Precedence::And, own),
            _ => (own, own.tighter()),
        };
        let print = |w: &mut Self| {
            w.operand(left, left_loosest);
            w.styled(if operator == Operator::Comma { "" } else { " " }, "");
            w.push(symbol);
            w.styled(" ", "");
            w.operand(right, right_loosest);
        };
        let closes_angle = match operator {
            Operator::Greater if self.gnu => true,
            Operator::Greater | Operator::ShiftRight if !self.gnu => {
                // The brackets may be outside the signature.
                self.lookups = self.lookups.wrapping_add(1);
                self.outer_lookups = self.outer_lookups.wrapping_add(1);
                self.enclosure != Enclosure::BracketsInAngles
            }
            _ => false,
        };
        if closes_angle { self.bracketed("(", ")", print) } else { print(self) }
    }

    /// `... + pack`, `pack + ...`, `init + ... + pack` or `pack + ... + init`.
    fn fold(&mut self, fold: Operator, name: Id, operands: &[Id]) {
        let Node::OperatorName(operator) = self.tree[name] else { return };
        let (before, after, pack_first) = match (fold, operands) {
            (Operator::LeftFold, &[pack]) => (None, Some(pack), false),
            (Operator::RightFold, &[pack]) => (Some(pack), None, true),
            (_, &[first, last]) => (Some(first), Some(last), fold == Operator::BinaryRightFold),
            _ => return,
        };
        let side = |w: &mut Self, id, is_pack| match is_pack {
            _ if w.gnu => w.under(Binding { element: None, ..w.binding }, |w| w.gnu_operand(id)),
            true => w.bracketed("(", ")", |w| w.expansion(id)),
            false => w.operand(id, Precedence::Cast),
        };
        let symbol = |w: &mut Self| {
            w.styled(" ", "");
            w.push(operator.row().symbol);
            w.styled(" ", "");
        };
        if let Some(before) = before {
            side(self, before, pack_first);
            symbol(self);
        }
        self.push("...");
        if let Some(after) = after {
            symbol(self);
            side(self, after, !pack_first);
        }
    }

    fn subobject(&mut self, operator: Operator, ty: Id, object: Id, offset: Id) {
        if operator == Operator::MemberPointerCast {
            self.parenthesized(ty);
            return self.parenthesized(object);
        }
        let Node::Verbatim(offset) = self.tree[offset] else { return };
        let number = self.tree[offset].split(|&byte| byte == b'_' || byte == b'p').next();
        self.node(object);
        self.between(".<", ty, " at offset ");
        self.signed(number.filter(|number| !number.is_empty()).unwrap_or(b"0"));
        self.push(">");
    }

    fn braces(&mut self, operator: Operator, mut operands: &[Id]) {
        if let (Operator::TypedBraces, &[ty, ref values @ ..]) = (operator, operands) {
            if !self.gnu && self.string(ty, values) {
                return;
            }
            self.node(ty);
            operands = values;
        }
        self.push("{");
        self.operands(operands);
        self.push("}");
    }

    fn designator(&mut self, operator: Operator, operands: &[Id]) {
        let [target @ .., value] = operands else { return };
        match *target {
            [first, last] => {
                self.between("[", first, " ... ");
                self.between("", last, "]");
            }
            [field] if operator == Operator::FieldDesignator => self.between(".", field, ""),
            [index] => self.between("[", index, "]"),
            _ => {}
        }
        if let Node::Operation { operator, .. } = self.tree[*value]
            && let Form::FieldDesignator | Form::IndexDesignator | Form::RangeDesignator =
                operator.row().form
        {
            return self.node(*value);
        }
        self.styled(" = ", "=");
        self.operand(*value, Precedence::Comma);
    }

    fn new_expression(&mut self, operator: Operator, placement: List, ty: Id, value: Option<Id>) {
        self.styled(operator.row().symbol, "new");
        if !placement.is_empty() {
            self.styled("", " ");
            self.bracketed("(", ")", |w| w.operands(&w.tree[placement]));
        }
        self.between(" ", ty, "");
        match value.map(|value| (value, self.tree[value])) {
            Some((_, Node::Operation { operator: Operator::Parentheses, operands }))
                if operands.is_empty() && !self.gnu => {}
            Some((value, _)) => self.node(value),
            None => {}
        }
    }

    fn requires_expression(&mut self, params: List, requirements: List) {
        self.push("requires");
        if !params.is_empty() {
            self.bracketed(" (", ")", |w| w.list(params));
        }
        self.bracketed(" {", " }", |w| {
            for &requirement in &w.tree[requirements] {
                w.between(" ", requirement, ";");
            }
        });
    }

    fn requirement(&mut self, kind: u8, subject: Id, noexcept: bool, concept: Option<Id>) {
        match kind {
            b'T' => self.between("typename ", subject, ""),
            b'Q' => self.between("requires ", subject, ""),
            _ if noexcept => self.between("{", subject, "} noexcept"),
            _ if concept.is_some() => self.between("{", subject, "}"),
            _ => self.node(subject),
        }
        if let Some(concept) = concept {
            self.between(" -> ", concept, "");
        }
    }
}

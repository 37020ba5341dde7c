//! The expressions that are common in signatures.

use super::Subject;
use super::pass::{Binding, Kind, Pass, Rest, Shape};
use crate::itanium::parse::leaves::position;
use crate::itanium::tables::{Form, Operator, Precedence};
use crate::itanium::tree::Qualifiers;

/// The brackets around an expression, which decide whether LLVM parenthesizes a `>`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Enclosure {
    Angles,
    BracketsInAngles,
    /// Its text may be repeated anywhere.
    Unknown,
}

impl Enclosure {
    fn in_brackets(self) -> Self {
        if self == Self::Angles { Self::BracketsInAngles } else { self }
    }
}

fn operator(input: &[u8]) -> Option<(&[u8], Operator)> {
    match input {
        [b'f', b'p' | b'L', ..] | [b's', b'r', ..] => None,
        [b'a'..=b'z', ..] => Operator::at(input),
        _ => None,
    }
}

impl<'a> Pass<'a> {
    /// `expression`
    pub fn expression(&mut self, input: &'a [u8], enclosure: Enclosure) -> Rest<'a> {
        self.deeper(|pass| {
            let rest = match input {
                [b'T', rest @ ..] => pass.template_param(rest, false)?,
                [b'L', rest @ ..] => pass.literal(rest)?,
                [b'0'..=b'9', ..] => pass.simple_id(input)?,
                [b's', b'r', rest @ ..] => pass.unresolved_name(rest)?,
                [b'f', b'p', number @ ..] => pass.function_param(number)?,
                [b'r', b'q', requirements @ ..] => pass.requires_expression(requirements)?,
                _ => {
                    let (operands, operator) = operator(input)?;
                    let rest = pass.operation(operator, operands, enclosure);
                    pass.shape = Shape::of(Kind::Operation);
                    return rest;
                }
            };
            pass.shape = Shape::PLAIN;
            Some(rest)
        })
    }

    /// `decltype`, after its code.
    #[inline(never)]
    pub fn decltype(&mut self, input: &'a [u8]) -> Rest<'a> {
        self.styled("decltype(", "decltype (");
        let rest = self.expression(input, Enclosure::Unknown)?;
        self.out.push(")");
        // After `srN` it counts as dependent.
        self.lookups += 1;
        rest.strip_prefix(b"E")
    }

    fn operation(&mut self, operator: Operator, input: &'a [u8], within: Enclosure) -> Rest<'a> {
        let (symbol, own) = (operator.row().symbol, operator.row().precedence);
        match operator.row().form {
            Form::Prefix if operator != Operator::Await => {
                self.out.append(symbol);
                match input {
                    [b'L', b'_', ..] if self.settings.gnu => self.gnu_entity(input, Some(operator)),
                    _ => self.operand(input, Precedence::Postfix, within),
                }
            }
            Form::Binary if own < Precedence::Assignment => self.binary(operator, input, within),
            Form::Member => {
                let member = self.operand(input, own, within)?;
                self.out.append(symbol);
                self.operand(member, own.tighter(), within)
            }
            Form::Call if operator == Operator::Call => {
                let arguments = match input {
                    [b'L', b'_', ..] if self.settings.gnu => {
                        self.gnu_entity(input, Some(operator))?
                    }
                    _ => self.operand(input, Precedence::Comma, within)?,
                };
                self.operands(arguments, b'E', within)?.get(1..)
            }
            Form::OfType => {
                self.out.append(symbol);
                self.parenthesized(|pass| pass.ty(input))
            }
            Form::Global if matches!(input, [b's', b'r', ..] | [b'n', b'w', ..]) => {
                self.out.push("::");
                self.expression(input, within)
            }
            Form::New => self.new_expression(symbol, input, within),
            Form::Cast => {
                let value = self.parenthesized(|pass| pass.ty(input))?;
                match self.settings.gnu {
                    true => self.operand(value, own, within),
                    false => self.parenthesized(|pass| pass.list_operand(value, within)),
                }
            }
            Form::Vendor => {
                let (arguments, _) = self.source_name(input, None)?;
                let argument = |pass: &mut Self, it: &'a [u8]| {
                    pass.template_arg(it).filter(|_| !matches!(it, [b'X' | b'J' | b'L', ..]))
                };
                self.parenthesized(|pass| pass.list(arguments, |byte| byte != b'E', argument))?
                    .get(1..)
            }
            Form::Expansion => self.pattern(input),
            Form::PackSize if !self.settings.gnu && input.starts_with(b"T") => {
                self.out.append(symbol);
                self.parenthesized(|pass| pass.pattern(input))
            }
            Form::UnaryFold if operator == Operator::RightFold && !self.settings.gnu => {
                let (pattern, folded) = Operator::name_at(input)?;
                self.out.push("((");
                let rest = self.pattern(pattern).filter(|_| folded.row().form == Form::Binary);
                [") ", folded.row().symbol, " ...)"].iter().for_each(|it| self.out.append(it));
                rest
            }
            _ => None,
        }
    }

    /// `{ expression } "_" type "pi" { expression } "E"`, after the code of `new`.
    fn new_expression(&mut self, symbol: &str, mut input: &'a [u8], within: Enclosure) -> Rest<'a> {
        self.styled(symbol, "new");
        if !input.starts_with(b"_") {
            self.styled("", " ");
            input = self.operands(input, b'_', within)?;
        }
        self.out.push(" ");
        match self.ty(input.get(1..)?)?.strip_prefix(b"pi")? {
            [b'E', rest @ ..] if !self.settings.gnu => Some(rest),
            arguments => self.operands(arguments, b'E', within)?.get(1..),
        }
    }

    /// `{ expression }` up to `end`, in parentheses.
    #[inline(never)]
    fn operands(&mut self, input: &'a [u8], end: u8, within: Enclosure) -> Rest<'a> {
        let operand = |pass: &mut Self, it| pass.list_operand(it, within);
        self.parenthesized(|pass| pass.list(input, |byte| byte != end, operand))
    }

    /// An `expression` in a list in parentheses.
    fn list_operand(&mut self, input: &'a [u8], within: Enclosure) -> Rest<'a> {
        self.expression(input, within.in_brackets())
    }

    /// The `expression` that an expansion repeats.
    fn pattern(&mut self, input: &'a [u8]) -> Rest<'a> {
        self.expansion(input, |pass, pattern| pass.expression(pattern, Enclosure::Unknown))
    }

    fn binary(&mut self, operator: Operator, input: &'a [u8], within: Enclosure) -> Rest<'a> {
        let closes_angle = match operator {
            _ if self.settings.gnu => operator == Operator::Greater,
            Operator::Greater | Operator::ShiftRight if within == Enclosure::Unknown => {
                return None;
            }
            Operator::Greater | Operator::ShiftRight => within == Enclosure::Angles,
            _ => false,
        };
        let within = if closes_angle { within.in_brackets() } else { within };
        let operands = |pass: &mut Self| {
            let own = operator.row().precedence;
            let right = pass.operand(input, own, within)?;
            pass.styled(" ", "");
            pass.out.append(operator.row().symbol);
            pass.styled(" ", "");
            pass.operand(right, own.tighter(), within)
        };
        if closes_angle { self.parenthesized(operands) } else { operands(self) }
    }

    /// An `expression` in parentheses: for LLVM if it binds less tightly than `loosest`, and for GNU
    /// unless it is a plain name.
    fn operand(&mut self, input: &'a [u8], loosest: Precedence, within: Enclosure) -> Rest<'a> {
        let is_bare = match input {
            _ if !self.settings.gnu => operator(input.strip_prefix(b"gs").unwrap_or(input))
                .is_none_or(|(_, it)| it.row().precedence <= loosest),
            [b'f', b'p', ..] => true,
            [b'0'..=b'9', ..] | [b's', b'r', ..] => return self.gnu_name_operand(input),
            [b'L', b'_', ..] => return self.gnu_entity(input, None),
            _ => false,
        };
        if is_bare {
            return self.expression(input, within);
        }
        self.parenthesized(|pass| pass.expression(input, within.in_brackets()))
    }

    /// An entity that is an operand of `operator`. GNU calls a function by its name alone, and so
    /// takes the address of one in a scope.
    fn gnu_entity(&mut self, input: &'a [u8], operator: Option<Operator>) -> Rest<'a> {
        let (start, first_slot) = (self.out.len(), self.slots.len());
        let rest = self.expression(input, Enclosure::Unknown)?;
        let (name, end) = (self.name, self.name_end);
        let is_function = self.found.subject == Subject::Function;
        let is_call = operator == Some(Operator::Call);
        if name.has_result || name.qualifiers != Qualifiers::NONE || input.starts_with(b"L_ZZ") {
            return self
                .enclose(start, first_slot, ["(", ")"])
                .filter(|()| !is_call)
                .map(|()| rest);
        }
        let text = self.out.as_bytes().get(start..end.text())?;
        let identifier = Some(&self.input[name.identifier.range()]).filter(|it| !it.is_empty())?;
        let scope =
            text.strip_suffix(identifier).filter(|it| it.is_empty() || it.ends_with(b"::"))?;
        match operator {
            _ if !is_function => {}
            Some(Operator::Call) => self.discard(end.text(), end.slots())?,
            Some(Operator::AddressOf) if !scope.is_empty() => {
                self.discard(end.text(), end.slots())?;
            }
            _ => self.enclose(start, first_slot, ["(", ")"])?,
        }
        Some(rest)
    }

    /// Puts brackets around the text since `start`, in which the slots from `first_slot` are.
    pub fn enclose(
        &mut self,
        start: usize,
        first_slot: usize,
        [open, close]: [&str; 2],
    ) -> Option<()> {
        let end = self.out.len();
        self.out.append(open);
        self.swap(start, end, first_slot).map(|()| self.out.append(close))
    }

    fn gnu_name_operand(&mut self, input: &'a [u8]) -> Rest<'a> {
        let (start, first_slot) = (self.out.len(), self.slots.len());
        let rest = self.expression(input, Enclosure::Unknown)?;
        if self.name.has_result {
            self.enclose(start, first_slot, ["(", ")"])?;
        }
        Some(rest)
    }

    #[inline(always)]
    fn parenthesized(&mut self, production: impl FnOnce(&mut Self) -> Rest<'a>) -> Rest<'a> {
        self.out.push("(");
        let rest = production(self);
        self.out.push(")");
        rest
    }

    /// `"fp" [ digits ] "_"`, after its `fp`.
    fn function_param(&mut self, input: &'a [u8]) -> Rest<'a> {
        self.lookups += 1;
        let (rest, index) = position(input).ok()?;
        if self.settings.gnu {
            self.out.push("{parm#");
            self.out.push_decimal(u64::from(index) + 1);
            self.out.push("}");
        } else {
            self.out.push("fp");
            self.out.append(&input[..input.len() - rest.len() - 1]);
        }
        Some(rest)
    }

    /// `unresolved-name` as clang means it, after its `sr`.
    fn unresolved_name(&mut self, input: &'a [u8]) -> Rest<'a> {
        self.has_unresolved_name = true;
        let (mut rest, has_levels) = match input {
            [b'N' | b'0'..=b'9', ..] if !self.reads_whole => return None,
            [b'0'..=b'9', ..] if self.settings.scope_is_a_type => return None,
            [b'0'..=b'9', ..] => (self.simple_id(input)?, true),
            [b'N', scope @ ..] if self.starts_with_param(scope)? => {
                (self.ty(scope).filter(|rest| matches!(rest, [b'0'..=b'9', ..]))?, true)
            }
            _ => (self.ty(input)?, false),
        };
        if has_levels {
            while !rest.starts_with(b"E") {
                self.out.push("::");
                rest = self.simple_id(rest)?;
            }
            rest = &rest[1..];
        }
        self.out.push("::");
        self.simple_id(rest)
    }

    /// Whether the type at `input` is a template parameter, if that is plain to see.
    fn starts_with_param(&mut self, input: &'a [u8]) -> Option<bool> {
        match input {
            [b'T', ..] => Some(true),
            [b'0'..=b'9', ..] | [b'S', b'a'..=b'z', ..] => Some(false),
            [b'S', ..] => {
                let slot = self.slot(input)?.1;
                let is_param = self.input[usize::from(slot.spelled_at)] == b'T';
                (is_param || slot.binding == Binding::ANY).then_some(is_param)
            }
            _ => None,
        }
    }

    /// `simple-id = source-name [ template-args ]`
    fn simple_id(&mut self, input: &'a [u8]) -> Rest<'a> {
        let (rest, _) = self.source_name(input, None)?;
        let has_arguments = rest.starts_with(b"I");
        let rest = if has_arguments { self.template_args(rest, None)? } else { rest };
        self.name.has_result = has_arguments;
        Some(rest)
    }
}

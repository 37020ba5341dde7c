//! The conditions of `#if`, in a logic of three values: true, false and undecided.

use super::literal::{Encoding, IntegerLiteral, character, integer};
use super::token::{Kind, Tokens, precedence};

/// An `intmax_t` or a `uintmax_t`, with what is decided of it.
#[derive(Clone, Copy)]
struct Value {
    bits: Option<u64>,
    unsigned: Option<bool>,
}

impl Value {
    const UNDECIDED: Self = Self { bits: None, unsigned: None };

    fn of(truth: Option<bool>) -> Self {
        Self { bits: truth.map(u64::from), unsigned: Some(false) }
    }

    fn truth(self) -> Option<bool> {
        self.bits.map(|bits| bits != 0)
    }

    /// Whether the type that it has in common with `other` is unsigned.
    fn common(self, other: Self) -> Option<bool> {
        either(self.unsigned, other.unsigned)
    }
}

fn either(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(true) || b == Some(true) { Some(true) } else { a.and(b) }
}

/// The truth of a condition whose macros are expanded. Any word that is left is undecided.
pub(super) fn decide(input: Tokens<'_>, depth: u32) -> Option<bool> {
    let (rest, value) = conditional(input, depth)?;
    value.truth().filter(|_| rest.at_end())
}

/// conditional = binary [ "?" conditional ":" conditional ]
fn conditional(input: Tokens<'_>, depth: u32) -> Option<(Tokens<'_>, Value)> {
    let depth = depth.checked_sub(1)?;
    let (input, test) = binary(input, 0, depth)?;
    let Some(input) = input.after("?") else { return Some((input, test)) };
    let (input, then) = conditional(input, depth)?;
    let (input, otherwise) = conditional(input.after(":")?, depth)?;
    let bits = test.truth().and_then(|test| if test { then.bits } else { otherwise.bits });
    Some((input, Value { bits, unsigned: then.common(otherwise) }))
}

/// binary = unary { operator unary }
fn binary(input: Tokens<'_>, least: usize, depth: u32) -> Option<(Tokens<'_>, Value)> {
    let (mut input, mut left) = unary(input, depth)?;
    loop {
        let (rest, text) = input.operator();
        let Some((operator, level)) = precedence(text).filter(|&(_, level)| level >= least) else {
            return Some((input, left));
        };
        let (rest, right) = binary(rest, level + 1, depth.checked_sub(1)?)?;
        (input, left) = (rest, apply(operator, left, right));
    }
}

/// unary = ( "!" | "-" | "+" | "~" ) unary | "(" conditional ")" | literal | word [ arguments ]
fn unary(input: Tokens<'_>, depth: u32) -> Option<(Tokens<'_>, Value)> {
    let mut rest = input.next();
    let value = match input.peek() {
        operator @ ("!" | "-" | "+" | "~") => {
            let operand;
            (rest, operand) = unary(rest, depth.checked_sub(1)?)?;
            match operator {
                "!" => Value::of(operand.truth().map(|truth| !truth)),
                "-" => Value { bits: operand.bits.map(u64::wrapping_neg), ..operand },
                "~" => Value { bits: operand.bits.map(|bits| !bits), ..operand },
                _ => operand,
            }
        }
        "(" => {
            let (rest, value) = conditional(rest, depth.checked_sub(1)?)?;
            return Some((rest.after(")")?, value));
        }
        text @ ("true" | "false") => Value::of(Some(text == "true")),
        _ if input.token().kind == Kind::Word => {
            let mut open = usize::from(rest.is("("));
            while open > 0 && !rest.at_end() {
                rest = rest.next();
                open = open + usize::from(rest.is("(")) - usize::from(rest.is(")"));
            }
            rest = rest.skip(usize::from(rest.at > input.at + 1));
            Value::UNDECIDED
        }
        text if let Some((Encoding::Plain, code @ ..128)) = character(text) => {
            Value { bits: Some(code.into()), unsigned: None }
        }
        text if let Ok(negative @ ..0) = text.parse::<i64>() => {
            Value { bits: Some(negative as u64), unsigned: Some(false) }
        }
        text => {
            let IntegerLiteral { value, unsigned, .. } = integer(text)?;
            Value { bits: Some(value), unsigned: Some(unsigned || i64::try_from(value).is_err()) }
        }
    };
    Some((rest, value))
}

fn apply(operator: &str, left: Value, right: Value) -> Value {
    let not = |truth: Option<bool>| truth.map(|truth| !truth);
    let unsigned = match operator {
        "||" => return Value::of(either(left.truth(), right.truth())),
        "&&" => return Value::of(not(either(not(left.truth()), not(right.truth())))),
        "<<" | ">>" => left.unsigned,
        _ => left.common(right),
    };
    let compute = |unsigned| compute(operator, left.bits?, right.bits?, unsigned);
    let bits = match unsigned {
        Some(unsigned) => compute(unsigned),
        None => compute(true).filter(|&bits| compute(false) == Some(bits)),
    };
    let compares = matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=");
    Value { bits, unsigned: if compares { Some(false) } else { unsigned } }
}

fn compute(operator: &str, left: u64, right: u64, unsigned: bool) -> Option<u64> {
    let widen = |bits: u64| if unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let (left, right) = (widen(left), widen(right));
    let shift = u32::try_from(right).ok().filter(|&shift| shift < 64);
    let value = match operator {
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "<<" => left << shift?,
        ">>" => left >> shift?,
        "+" => left + right,
        "-" => left - right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    };
    Some(value as u64)
}

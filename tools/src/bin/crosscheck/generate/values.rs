//! Constant expressions.

use super::Generator;
use super::scopes::Sort;
use super::types::{INTEGERS, VALUE};

const LITERALS: &str = "0|1|2|3|4|7|10|11|16|64|255|256|1000|65536|0x1F|017|0b101|1'024|2u|3l|5UL|\
    6ll|8ull|'a'|'\\n'|true|false|2147483647|4294967295u|0x80000000|1099511627776";
const OPERATORS: [&str; 16] =
    ["+", "+", "-", "*", "*", "&", "|", "^", "==", "!=", "<", "<=", ">=", "&&", "||", ">"];

impl Generator<'_> {
    /// An expression of any integer type and value.
    pub fn integer(&mut self, depth: u32) -> String {
        if depth == 0 || self.chance(35) {
            return self.operand();
        }
        let a = self.integer(depth - 1);
        match self.rng.u32(..14) {
            0..5 => format!("({a} {} {})", self.pick(&OPERATORS), self.integer(depth - 1)),
            5 => format!("{a} {} {}", self.one_of("+|-|*"), self.operand()),
            6 => format!("({a} {} {})", self.one_of("/|%|<<|>>"), self.rng.u32(1..6)),
            7 => format!("{}({a})", self.one_of("-|-|~|!|+")),
            8 => format!("({}{})", self.one_of("-|-|~|!"), self.operand()),
            9 => format!("({a} ? {} : {})", self.operand(), self.integer(depth - 1)),
            10 => format!("static_cast<{}>({a})", self.one_of(INTEGERS)),
            11 => format!("({})({a})", self.one_of(INTEGERS)),
            12 => format!("{}({a})", self.one_of("int|unsigned|long|size_t|char")),
            _ => match self.find(|sort| *sort == Sort::ConstexprFunction) {
                Some((function, _)) => format!("{function}({a})"),
                None => a,
            },
        }
    }

    fn operand(&mut self) -> String {
        let found = match self.rng.u32(..10) {
            _ if !self.parameters.is_empty() && self.chance(60) => self.dependent_value(),
            0..3 => self.find(|sort| *sort == Sort::Constant).map(|(name, _)| name),
            3 => self.find(|sort| *sort == Sort::Traits).map(|(name, _)| name + "::value"),
            4 if self.chance(60) => Some(self.measure()),
            5 => self.generic_value("int"),
            _ => None,
        };
        found.unwrap_or_else(|| self.one_of(LITERALS).into())
    }

    fn measure(&mut self) -> String {
        let ty = match self.find(|sort| matches!(sort, Sort::Class(_) | Sort::Enum(_))) {
            Some((name, _)) if self.chance(50) => name,
            _ if self.chance(50) => self.ty(0, VALUE).behind("*", super::ty::Shape::Pointer).text(),
            _ => {
                self.one_of("int|long|long double|wchar_t|size_t|double|long long|short[3]|const float|uint16_t").into()
            }
        };
        format!("{}({ty})", self.one_of("sizeof|sizeof|alignof"))
    }

    /// A number from 1 to about 100, which fits any parameter but a `bool`.
    pub fn small_value(&mut self) -> String {
        match self.rng.u32(..10) {
            0..4 if let Some(name) = self.value_parameter() => name,
            0..7 => self.rng.u32(1..20).to_string(),
            7 => format!("{} * {}", self.rng.u32(1..9), self.rng.u32(1..9)),
            _ => format!("(({}) & 63) + 1", self.integer(2)),
        }
    }

    /// A value that converts to the integer type `ty` without narrowing.
    pub fn value_of(&mut self, ty: &str) -> String {
        match self.rng.u32(..10) {
            0..7 if ty == "bool" => self.one_of("true|false|(2 > 1)|!1").into(),
            0..7 => self.small_value(),
            _ => format!("static_cast<{ty}>({})", self.integer(2)),
        }
    }
}

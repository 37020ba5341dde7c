//! Names, scopes and template arguments.

use super::pass::{Name, Pass, Rest};
use crate::compiler::Case;
use crate::msvc::parse::leaves::{
    hash_case, lacks_class, names_initializer, number, short_word, sign, word,
};
use crate::msvc::print::{PrintOptions, words};
use crate::msvc::slots::SLOTS;
use crate::msvc::tables::Operator;
use crate::msvc::tree::{Quals, TagKind};
use crate::support::Span;

/// A piece of a path and what follows it, or `None` to decline.
type Piece<'a> = Option<(&'a [u8], Span)>;

/// The path of a symbol, whose scopes are the pieces from `first_scope`.
#[derive(Clone, Copy)]
pub(super) struct OwnName {
    operator: Option<Operator>,
    /// The identifier if there is no operator, and any template arguments.
    text: Span,
    first_scope: usize,
}

impl OwnName {
    /// The name of a table, in which a constructor would not stand for its class.
    pub fn as_table(self) -> Option<Self> {
        Some(self).filter(|_| {
            !matches!(self.operator, Some(Operator::Constructor | Operator::Destructor))
        })
    }

    /// Whether the name goes on with the type of the result.
    pub fn is_conversion(self) -> bool {
        self.operator == Some(Operator::Conversion)
    }
}

/// `operator`, after its `?`, if its text is fixed or is that of its class.
fn operator(code: &[u8]) -> Option<(&[u8], Operator)> {
    use Operator::{AtexitDestructor, DynamicInitializer, Guard, ThreadGuard};
    let operator = Operator::starting(code)?;
    let rest = &code[operator.code().len()..];
    let is_odd = matches!(operator, DynamicInitializer | AtexitDestructor | Guard | ThreadGuard);
    (!is_odd && !rest.starts_with(b"$e")).then_some((rest, operator))
}

impl<'a> Pass<'a> {
    /// Writes `path = name { scope } "@"`, which a `tag` may precede and `quals` follow.
    #[inline(never)]
    pub fn path(&mut self, input: &'a [u8], tag: Option<TagKind>, quals: Quals) -> Rest<'a> {
        if let Some(tag) = tag {
            words::tag(&mut self.out, tag);
        }
        let (mut rest, name) = self.name(input)?;
        if let [b'@', after @ ..] = rest {
            rest = after;
        } else {
            let first = self.pieces.len();
            rest = self.scopes(rest)?;
            self.write_scopes(first);
        }
        self.out.push_span(&self.aside, name);
        self.cv(quals);
        Some(rest)
    }

    /// `symbol-path`, which waits for [`write_own_name`](Self::write_own_name).
    #[inline(always)]
    pub fn own_name(&mut self, input: &'a [u8]) -> Option<(&'a [u8], OwnName)> {
        let (rest, operator, text) = match input {
            [b'?', b'$', b'?', code @ ..] => {
                let (arguments, operator) = operator(code)?;
                let start = self.out.len();
                let rest = self.with_own_tables(|pass| pass.arguments(arguments))?;
                (rest, Some(operator), self.set_aside(start))
            }
            [b'?', b'$', ..] => self.template(input).map(|(rest, text)| (rest, None, text))?,
            [b'?', b'A'..=u8::MAX, ..] if names_initializer(input) => return None,
            [b'?', b'_', b'R', b'1', place @ ..] => {
                self.base_class_descriptor(place).map(|(rest, text)| (rest, None, text))?
            }
            [b'?', code @ ..] => operator(code).map(|(rest, it)| (rest, Some(it), Span::EMPTY))?,
            _ => self.identifier(input).map(|(rest, text)| (rest, None, text))?,
        };
        if operator.is_some() && lacks_class(input, rest) {
            return None;
        }
        let name = OwnName { operator, text, first_scope: self.pieces.len() };
        let rest = self.scopes(rest)?;
        // A variable template takes a slot, which its scopes may have used.
        let is_variable_template = input.starts_with(b"?$") && !matches!(rest, [b'A'..=b'Z', ..]);
        (!is_variable_template).then_some((rest, name))
    }

    #[inline(always)]
    pub fn write_own_name(&mut self, name: OwnName) {
        let class = self.pieces.get(name.first_scope).copied();
        self.write_scopes(name.first_scope);
        if let Some(operator) = name.operator {
            self.out.append(operator.text());
            if let (Operator::Constructor | Operator::Destructor, Some(class)) = (operator, class) {
                self.out.push_span(&self.aside, class);
            }
        }
        self.out.push_span(&self.aside, name.text);
    }

    /// `base-class-descriptor`, after its code.
    #[inline(never)]
    fn base_class_descriptor(&mut self, mut input: &'a [u8]) -> Piece<'a> {
        let start = self.out.len();
        self.out.push("`RTTI Base Class Descriptor at (");
        for index in 0..4 {
            // Only the second is signed, and all are cut to 32 bits.
            let (digits, is_negative) = sign(input).ok().filter(|it| !it.1 || index == 1)?;
            let magnitude;
            (input, magnitude) = number(digits).ok().filter(|it| it.1 < 1 << 31)?;
            self.out.push_block(b"-", u32::from(is_negative && magnitude > 0));
            self.out.push_decimal(magnitude);
            self.out.push(if index < 3 { b", " } else { b")'" });
        }
        Some((input, self.set_aside(start)))
    }

    /// `{ scope } "@"`
    #[inline(always)]
    fn scopes(&mut self, mut input: &'a [u8]) -> Rest<'a> {
        loop {
            let scope;
            (input, scope) = match input {
                [b'@', rest @ ..] => return Some(rest),
                [b'?', next, ..] if *next != b'$' => self.nameless_scope(input)?,
                _ => self.name(input)?,
            };
            self.pieces.push(scope)?;
        }
    }

    #[inline(always)]
    fn write_scopes(&mut self, first: usize) {
        for &scope in self.pieces.get(first..).unwrap_or_default().iter().rev() {
            self.out.push_span(&self.aside, scope);
            self.out.push("::");
        }
        self.pieces.truncate(first);
    }

    /// `name = name-reference | identifier | template`
    #[inline(always)]
    pub fn name(&mut self, input: &'a [u8]) -> Piece<'a> {
        match input {
            [b'?', b'$', ..] => {
                let (rest, text) = self.template(input)?;
                self.remember(text, input, rest)?;
                Some((rest, text))
            }
            [b'?', ..] | [b'_', b'_', b'I', b'?', ..] => None,
            _ => self.identifier(input),
        }
    }

    /// `simple-name = name-reference | identifier`
    #[inline(always)]
    pub fn identifier(&mut self, input: &'a [u8]) -> Piece<'a> {
        if let [digit @ b'0'..=b'9', rest @ ..] = input {
            return Some((rest, self.recall(usize::from(digit - b'0'))?));
        }
        let start = self.span(input, input).start;
        let (rest, identifier) = short_word(input, self.aside.block(start)).ok()?;
        let text = Span::new(start as usize, identifier.len());
        self.remember(text, input, rest)?;
        Some((rest, text))
    }

    /// Gives a slot to the name that is spelled from `input` to `rest`.
    #[inline(always)]
    fn remember(&mut self, text: Span, input: &[u8], rest: &[u8]) -> Option<()> {
        let name = Name { text, spelling: self.span(input, rest) };
        if self.names.len() < self.tables.first_name + SLOTS {
            self.names.push(name)
        } else {
            Some(())
        }
    }

    /// The text of the name in `slot`. A name that is spelled again should have had no slot, but
    /// compilers do not do that, so it is looked for only here.
    #[inline(never)]
    fn recall(&mut self, slot: usize) -> Option<Span> {
        let (symbol, names) = (self.aside.as_bytes(), self.names.get(self.tables.first_name..)?);
        let text = names.get(slot).filter(|_| slot + self.tables.doubtful < SLOTS)?.text;
        while self.tables.distinct < slot {
            let (latest, earlier) = names.get(..self.tables.distinct + 2)?.split_last()?;
            let is_same = |other: &Name| {
                other.spelling.len == latest.spelling.len
                    && symbol.get(other.spelling.range()) == symbol.get(latest.spelling.range())
            };
            (!earlier.iter().any(is_same)).then_some(())?;
            self.tables.distinct += 1;
        }
        Some(text)
    }

    /// `anonymous-namespace | local-scope`
    #[inline(never)]
    fn nameless_scope(&mut self, input: &'a [u8]) -> Piece<'a> {
        // An entity has these spelled otherwise.
        if self.hides_arguments {
            return None;
        }
        let start = self.out.len();
        if input.starts_with(b"?A") {
            let (rest, namespace) = word(input).ok()?;
            self.out.push(words::ANONYMOUS_NAMESPACE);
            let text = self.set_aside(start);
            if hash_case(namespace) == Some(Case::Lower) {
                self.remember(text, input, rest)?;
            } else {
                // It can take the parameters to show whether it has a slot.
                self.asked.params.then_some(())?;
                let later = SLOTS + self.tables.first_name - self.names.len();
                self.tables.doubtful = self.tables.doubtful.max(later);
            }
            return Some((rest, text));
        }
        let (function, number) = number(&input[1..]).ok()?;
        self.out.push("`");
        let rest = self.scope_symbol(function.strip_prefix(b"?")?)?;
        self.out.push("'::`");
        self.out.push_decimal(number);
        self.out.push("'");
        Some((rest, self.set_aside(start)))
    }

    /// `template = "?$" identifier { argument } "@"`
    #[inline(never)]
    fn template(&mut self, input: &'a [u8]) -> Piece<'a> {
        let (start, name) =
            (self.out.len(), input.get(2..).filter(|name| !name.starts_with(b"?"))?);
        let rest = self.with_own_tables(|pass| {
            let (arguments, name) = pass.identifier(name)?;
            pass.out.push_span(&pass.aside, name);
            pass.arguments(arguments)
        })?;
        Some((rest, self.set_aside(start)))
    }

    /// `{ argument } "@"`
    #[inline(always)]
    fn arguments(&mut self, mut input: &'a [u8]) -> Rest<'a> {
        self.nest()?;
        let open = self.out.len();
        self.out.push("<");
        let mut end = self.out.len();
        while *input.first()? != b'@' {
            let start = self.out.len();
            input = match input {
                [b'$', ..] => self.marked_argument(input)?,
                _ => self.ty(input)?,
            };
            if self.out.len() > start {
                end = self.out.len();
                self.out.push(", ");
            }
        }
        self.out.truncate(end);
        self.out.push(">");
        if self.hides_arguments {
            self.out.truncate(open);
        }
        Some(&input[1..])
    }

    /// An `argument` that starts with `$`.
    #[inline(never)]
    fn marked_argument(&mut self, input: &'a [u8]) -> Rest<'a> {
        let rest = match &input[1..] {
            [b'S', rest @ ..] | [b'$', b'V' | b'Z', rest @ ..] => rest,
            [b'$', b'A', b'6', signature @ ..] => self.function_argument(signature)?,
            [b'$', b'B', b'Y', array @ ..] => self.array(array, Quals::NONE)?,
            [b'$', ..] => self.ty(input)?,
            [b'M', ty @ ..] => {
                let start = self.out.len();
                let value = self.ty(ty)?;
                self.out.truncate(start);
                self.value(value)?
            }
            value => self.value(value)?,
        };
        self.write_right();
        Some(rest)
    }

    /// `value = "0" integer | "1" symbol`
    fn value(&mut self, input: &'a [u8]) -> Rest<'a> {
        if let [b'1', symbol @ ..] = input {
            self.has_convention_in_argument = true;
            self.out.push("&");
            // A back-reference may repeat its text inside a scope or outside.
            return self.symbol(symbol).filter(|_| *self.asked == PrintOptions::ALL);
        }
        let (digits, is_negative) = sign(input.strip_prefix(b"0")?).ok()?;
        let (rest, magnitude) = number(digits).ok()?;
        if is_negative {
            self.out.push("-");
        }
        self.out.push_decimal(magnitude);
        Some(rest)
    }
}

//! Template arguments, and the parameters that stand for them.

use super::entities::Place;
use super::expressions::Enclosure;
use super::pass::{Argument, Kind, Params, Pass, Rest, Run, Shape, Written};
use crate::itanium::parse::leaves::position;
use crate::itanium::tables::{Builtin, LiteralForm};
use crate::support::{Word, by_byte};

impl<'a> Pass<'a> {
    /// `template-args`, which replace the arguments from `keep`.
    #[inline(always)]
    pub fn template_args(&mut self, input: &'a [u8], keep: Option<usize>) -> Rest<'a> {
        match keep {
            None => self.other_arguments(input),
            Some(first) => self.kept_arguments(input, first),
        }
    }

    #[inline(never)]
    fn other_arguments(&mut self, input: &'a [u8]) -> Rest<'a> {
        if self.is_constrained && self.may_be_own_class(input) {
            return None;
        }
        self.angled(input, false, Self::template_arg)
    }

    #[inline(never)]
    fn kept_arguments(&mut self, input: &'a [u8], first: usize) -> Rest<'a> {
        let start = self.out.len();
        self.arguments.truncate(first);
        let rest = self.apart_from_name(|pass| pass.angled(input, true, Self::kept_argument))?;
        self.cut(start).map(|()| rest)
    }

    #[inline(always)]
    fn angled(
        &mut self,
        input: &'a [u8],
        is_kept: bool,
        argument: impl FnMut(&mut Self, &'a [u8]) -> Rest<'a>,
    ) -> Rest<'a> {
        if self.settings.gnu && self.out.last() == Some(b'<') {
            self.out.push(" ");
        }
        self.out.push("<");
        let rest = self.list(input.get(1..)?, |byte| byte != b'E' && byte != b'Q', argument)?;
        if self.settings.gnu
            && self.out.last() == Some(b'>')
            && self.out.len() as u32 != self.dropped_comma_at
        {
            self.out.push(" ");
        }
        self.out.push(">");
        match rest {
            [b'E', rest @ ..] => Some(rest),
            // GNU shows the constraint of a function's own arguments, after its parameters.
            _ if is_kept && self.settings.gnu => None,
            _ => self.hidden_constraint(rest)?.strip_prefix(b"E"),
        }
    }

    /// `template-arg`
    #[inline(never)]
    pub fn template_arg(&mut self, input: &'a [u8]) -> Rest<'a> {
        self.type_or(input, |pass, input| pass.literal(&input[1..]), Self::rare_argument)
    }

    #[inline(never)]
    fn rare_argument(&mut self, input: &'a [u8]) -> Rest<'a> {
        match input {
            [b'J', rest @ ..] => self.pack(rest, false),
            [b'X', rest @ ..] => self.expression(rest, Enclosure::Angles)?.strip_prefix(b"E"),
            [b'T', ..] => self.declaration(input).and_then(|rest| self.template_arg(rest)),
            _ => self.rare_type(input),
        }
    }

    #[inline(always)]
    fn kept_argument(&mut self, mut input: &'a [u8]) -> Rest<'a> {
        if let [b'T', b'a'..=b'z', ..] = input {
            input = self.declaration(input)?;
        }
        let (start, first_element) = (self.out.len(), self.elements.len());
        let (rest, argument) = match input {
            [b'J', rest @ ..] => {
                (self.pack(rest, true)?, Argument::Pack(Run::since(first_element, &self.elements)))
            }
            _ => (self.template_arg(input)?, Argument::One(self.written(start))),
        };
        self.arguments.push(argument).map(|()| rest)
    }

    /// `[ "Tp" ] ( "Ty" | "Tn" type | "Tk" name )`, which has slots and no text.
    #[inline(never)]
    fn declaration(&mut self, input: &'a [u8]) -> Rest<'a> {
        let (start, first_slot, lookups) = (self.out.len(), self.slots.len(), self.lookups);
        let outer = self.enter(Params::Auto, None)?;
        let rest = match input.strip_prefix(b"Tp").unwrap_or(input) {
            [b'T', b'y', rest @ ..] => rest,
            [b'T', b'n', ty @ ..] => self.ty(ty)?,
            // Whether a concept with arguments takes a slot is up to the compiler.
            [b'T', b'k', concept @ ..] => self
                .deeper(|pass| pass.name(concept, None))
                .filter(|_| !self.name.has_result && self.lookups == lookups)?,
            _ => return None,
        };
        (self.scope, self.lookups) = (outer, lookups);
        self.discard(start, first_slot)?;
        Some(rest).filter(|rest| !matches!(rest, [b'T', b'a'..=b'z', ..]))
    }

    /// `"J" { template-arg } "E"`, after its `J`.
    #[inline(never)]
    fn pack(&mut self, input: &'a [u8], is_kept: bool) -> Rest<'a> {
        let mut next_element = self.elements.len();
        let element = |pass: &mut Self, input: &'a [u8]| {
            if let [b'J', ..] | [b'T', b'a'..=b'z', ..] = input {
                return None;
            }
            let start = pass.out.len();
            let rest = pass.template_arg(input)?;
            if is_kept {
                // An element that holds a function with a pack of its own would split the run.
                (pass.elements.len() == next_element).then_some(())?;
                let written = pass.written(start);
                pass.elements.push(written)?;
                next_element += 1;
            }
            Some(rest)
        };
        self.list(input, |byte| byte != b'E', element)?.get(1..)
    }

    /// `template-param`, after its `T`.
    #[inline(always)]
    pub fn template_param(&mut self, input: &'a [u8], is_type: bool) -> Rest<'a> {
        self.lookups += 1;
        let Params::Of(arguments) = self.scope.params else { return self.unbound_param(input) };
        let (rest, index) = position(input).ok().filter(|(rest, _)| !rest.starts_with(b"I"))?;
        match *arguments.get(index, &self.arguments)? {
            Argument::One(written) => self.argument(written)?,
            Argument::Pack(pack) => self.pack_param(pack, is_type)?,
        }
        Some(rest)
    }

    #[inline(always)]
    fn argument(&mut self, Written { text, shape }: Written) -> Option<()> {
        self.out.repeat(text);
        self.shape = shape;
        (shape != Shape::of(Kind::Operation)).then_some(())
    }

    /// A `template-param` of a lambda or in a constraint, after its `T`.
    #[inline(never)]
    fn unbound_param(&mut self, input: &'a [u8]) -> Rest<'a> {
        self.shape = Shape::PLAIN;
        let rest = if let Params::Spelled = self.scope.params {
            self.spelled_param(input)?
        } else {
            let (rest, index) = position(input).ok()?;
            self.styled("auto", "auto:");
            if self.settings.gnu {
                self.out.push_decimal(u64::from(index) + 1);
            }
            rest
        };
        Some(rest).filter(|rest| !rest.starts_with(b"I"))
    }

    /// Writes what a parameter stands for whose argument is `pack`.
    #[inline(never)]
    fn pack_param(&mut self, pack: Run, is_type: bool) -> Option<()> {
        self.shape = Shape::PLAIN;
        let Some(element) = self.scope.element else {
            return self.whole_pack(pack).filter(|()| !is_type);
        };
        self.pack_len.get_or_insert(pack.len);
        pack.get(element.into(), &self.elements).copied().map_or(Some(()), |it| self.argument(it))
    }

    /// nvcc names a pack of values without an expansion.
    fn whole_pack(&mut self, pack: Run) -> Option<()> {
        for index in 0..pack.len.into() {
            self.out.push_block(b", ", if index > 0 { 2 } else { 0 });
            let element = *pack.get(index, &self.elements).filter(|it| !it.text.is_empty())?;
            self.argument(element)?;
        }
        self.shape = Shape::PLAIN;
        Some(())
    }

    /// The `pattern` of an expansion. The first element shows how long the pack is.
    #[inline(never)]
    pub fn expansion(
        &mut self,
        pattern: &'a [u8],
        production: fn(&mut Self, &'a [u8]) -> Rest<'a>,
    ) -> Rest<'a> {
        let (start, first_slot) = (self.out.len(), self.slots.len());
        let outer = self.enter(self.scope.params, Some(0))?;
        let outer_len = self.pack_len.take();
        let rest = production(self, pattern)?;
        match self.pack_len {
            None if self.settings.gnu => return None,
            None => self.out.push("..."),
            Some(0) => self.discard(start, first_slot)?,
            Some(len) => (1..len).try_for_each(|element| {
                self.out.push(", ");
                self.enter(outer.params, Some(element))?;
                self.replay(|pass| production(pass, pattern))
            })?,
        }
        (self.scope, self.pack_len, self.shape) = (outer, outer_len, Shape::PLAIN);
        Some(rest)
    }

    /// `"L" type number "E" | "L_Z" encoding "E"`, after its `L`.
    #[inline(never)]
    pub fn literal(&mut self, input: &'a [u8]) -> Rest<'a> {
        self.shape = Shape::PLAIN;
        match *input {
            [b'b', digit @ (b'0' | b'1'), b'E', ref rest @ ..] => {
                static WORDS: [Word; 2] = Word::each(["false", "true"]);
                self.out.push_word(&WORDS[usize::from(digit & 1)]);
                Some(rest)
            }
            [letter, ref value @ ..] if has_suffix(letter) => {
                let rest = self.number(value)?;
                self.out.push_word(Builtin::suffix(letter));
                rest.strip_prefix(b"E")
            }
            _ => self.rare_literal(input),
        }
    }

    #[inline(never)]
    fn rare_literal(&mut self, input: &'a [u8]) -> Rest<'a> {
        let rest = match input {
            [b'_', b'Z', entity @ ..] => self.deeper(|it| it.encoding(entity, Place::Operand))?,
            [b'D', b'n', b'0', rest @ ..] | [b'D', b'n', rest @ ..] if !self.settings.gnu => {
                self.out.push("nullptr");
                rest
            }
            [code, ..] if is_cast(*code) => {
                self.out.push("(");
                let value = self.ty(input)?;
                self.out.push(")");
                self.number(value)?
            }
            _ => return None,
        };
        self.shape = Shape::PLAIN;
        rest.strip_prefix(b"E")
    }

    /// `number`
    #[inline(always)]
    fn number(&mut self, input: &'a [u8]) -> Rest<'a> {
        let digits = input.strip_prefix(b"n").inspect(|_| self.out.push("-")).unwrap_or(input);
        self.digits(digits)
    }
}

/// Whether a literal of the type with this code is an integer and a suffix, such as `1ul`.
#[inline(always)]
fn has_suffix(code: u8) -> bool {
    static HAS_SUFFIX: [bool; 256] = by_byte!(|code| match Builtin::from_letter(code) {
        Some(builtin) => matches!(builtin.row().literal, LiteralForm::Suffix(_)),
        None => false,
    });
    HAS_SUFFIX[usize::from(code)]
}

/// Whether a literal of the type that starts with `code` is a cast, such as `(char)1`.
fn is_cast(code: u8) -> bool {
    match Builtin::from_letter(code) {
        Some(builtin) => builtin.row().literal == LiteralForm::Cast,
        None => matches!(code, b'N' | b'S' | b'P' | b'0'..=b'9'),
    }
}

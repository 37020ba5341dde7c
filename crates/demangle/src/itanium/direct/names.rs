//! Qualified and unqualified names.

use super::identifiers::Piece;
use super::pass::{Name, Pass, Rest, Shape};
use crate::itanium::parse::leaves::{cv_qualifiers, ref_qualifier};
use crate::itanium::tables::{Abbreviation, Operator};
use crate::itanium::tree::Qualifiers;
use crate::support::Span;

impl<'a> Pass<'a> {
    /// `name = nested-name | local-name | unscoped-name`. If it is a function's, its template
    /// arguments replace those from `keep`.
    #[inline(never)]
    pub fn name(&mut self, input: &'a [u8], keep: Option<usize>) -> Rest<'a> {
        let (prefix, qualifiers) = match input {
            [b'N', b'r' | b'V' | b'R' | b'O', ..] | [b'N', b'K', b'R' | b'O', ..] => {
                this_qualifiers(&input[1..])?
            }
            [b'N', b'K', prefix @ ..] => (prefix, Qualifiers::CONST),
            [b'N', prefix @ ..] => (prefix, Qualifiers::NONE),
            [b'Z', rest @ ..] => return self.local_name(rest, keep),
            [b'S', b'0'..=b'_', ..] => return self.substituted_name(input, keep),
            _ => {
                let rest;
                (rest, self.name) = self.unscoped_name(input, keep)?;
                return Some(rest);
            }
        };
        let (rest, identifier, is_template) = self.prefixes(prefix, keep)?;
        if let Some(first) = keep.filter(|_| !is_template) {
            self.arguments.truncate(first);
        }
        let has_result = is_template && (!identifier.is_empty() || self.has_result(identifier)?);
        self.name = Name { identifier, qualifiers, has_result };
        Some(rest)
    }

    /// Whether a function template has a result, by the last `piece` of its name, if that shows.
    #[inline(never)]
    fn has_result(&self, piece: Span) -> Option<bool> {
        match self.input.get(piece.start as usize)? {
            b'C' | b'D' => Some(false),
            b'S' if self.has_structor_template => None,
            _ => Some(true),
        }
    }

    /// `substitution template-args`
    #[inline(never)]
    fn substituted_name(&mut self, input: &'a [u8], keep: Option<usize>) -> Rest<'a> {
        let identifier = Span::new(self.offset(input), 0);
        let arguments = self.substitution(input, false).filter(|rest| rest.starts_with(b"I"))?;
        (!self.is_naming && self.out.last() != Some(b'>')).then_some(())?;
        let (rest, has_result) =
            (self.template_args(arguments, keep)?, self.has_result(identifier)?);
        self.name = Name { identifier, qualifiers: Qualifiers::NONE, has_result };
        Some(rest)
    }

    /// `unscoped-name`
    #[inline(always)]
    pub fn unscoped_name(
        &mut self,
        mut input: &'a [u8],
        keep: Option<usize>,
    ) -> Option<(&'a [u8], Name)> {
        let start = self.start();
        if let [b'S', b't', rest @ ..] = input {
            self.out.push_block(b"std::   ", 5);
            input = rest;
        }
        let (mut rest, identifier) = self.unqualified_name(input)?;
        let has_result = rest.starts_with(b"I");
        if has_result {
            self.remember(start, Shape::PLAIN, 0)?;
            rest = self.template_args(rest, keep)?;
        }
        Some((rest, Name { identifier, qualifiers: Qualifiers::NONE, has_result }))
    }

    /// `prefix-start { prefix-step } "E"`, its last identifier, and whether it is a template.
    #[inline(always)]
    pub fn prefixes(
        &mut self,
        mut input: &'a [u8],
        keep: Option<usize>,
    ) -> Option<(&'a [u8], Span, bool)> {
        let start = self.start();
        let mut identifier = Span::new(self.offset(input), 0);
        let mut is_template = false;
        match input {
            [b'0'..=b'9', ..] => {}
            [b'S', b't', rest @ ..] if !matches!(rest, [b'I' | b'C' | b'D', ..]) => {
                self.out.push_block(b"std ", 3);
                input = rest;
            }
            [b'S', ..] if !self.is_naming => {
                match self.usual_substitution(input) {
                    Some((rest, written)) => {
                        self.out.repeat(written.text);
                        input = rest;
                    }
                    None => input = self.substitution(input, true)?,
                }
                is_template = input.starts_with(b"I") && self.out.last() == Some(b'>');
            }
            _ => input = self.rare_prefix(input)?,
        }
        loop {
            let next = *input.first()?;
            if next == b'I' {
                (!is_template).then_some(())?;
                input = self.template_args(input, keep)?;
                is_template = true;
            } else {
                // Nothing precedes the first piece, nor one in a namespace that is not shown.
                self.out.push_block(b"::", 2 * u32::from(self.out.len() > start.text));
                (input, identifier) = match next {
                    b'0'..=b'9' => self.source_name(input, Some(start.text))?,
                    _ => self.rare_step(input, identifier, keep.is_some())?,
                };
                if let [b'B', ..] = input {
                    input = self.abi_tags(input)?;
                }
                is_template = false;
            }
            if let [b'E', rest @ ..] = input {
                return Some((rest, identifier, is_template));
            }
            // clang 14 gives `T::In` no slot as a scope.
            if self.lookups != start.lookups && !is_template && !input.starts_with(b"I") {
                self.doubt_slots(self.slots.len());
            }
            self.remember(start, Shape::PLAIN, 0)?;
        }
    }

    /// A `prefix-start` that is a template parameter. Any name is left to be the first step.
    #[inline(never)]
    fn rare_prefix(&mut self, input: &'a [u8]) -> Rest<'a> {
        let start = self.start();
        match input {
            [b'S', b'a' | b'b', ..] => self.substitution(input, true),
            [b'T', param @ ..] if !self.is_naming => {
                let rest =
                    self.template_param(param, true).filter(|_| self.out.len() > start.text)?;
                self.remember(start, Shape::PLAIN, 0).map(|()| rest)
            }
            // An `r` is `restrict`.
            [b'L' | b'U' | b'a'..=b'q' | b's'..=b'z', ..] => Some(input),
            _ => None,
        }
    }

    /// A `prefix-step` that is no identifier, after the piece that has the identifier `scope`.
    #[inline(never)]
    fn rare_step(&mut self, input: &'a [u8], scope: Span, is_entity: bool) -> Piece<'a> {
        let rest = match input {
            [b'C', b'1'..=b'5', rest @ ..] => self.class_name(scope).map(|()| rest)?,
            [b'D', b'0'..=b'2' | b'4' | b'5', rest @ ..] => {
                self.out.push("~");
                self.class_name(scope).map(|()| rest)?
            }
            [b'C', b'I', b'1'..=b'5', base @ ..] if is_entity => self.inherited(base, scope)?,
            // GCC gives the variable that a lambda initializes no slot.
            [b'M', name @ ..]
                if self.reads_whole && name.starts_with(b"U") && !scope.is_empty() =>
            {
                self.doubt_slots(self.slots.len().checked_sub(1)?);
                return self.other_name(name);
            }
            [b'F', name @ ..] if !self.settings.gnu && !self.is_naming => {
                self.out.push("friend ");
                return self.other_name(name).filter(|_| matches!(name, [b'a'..=b'z', ..]));
            }
            _ => return self.other_name(input),
        };
        self.has_structor_template |= !rest.starts_with(b"E");
        Some((rest, Span::new(self.offset(input), 0)))
    }

    /// Writes the name of the constructors of the class with this `identifier`.
    #[inline(always)]
    fn class_name(&mut self, identifier: Span) -> Option<()> {
        match self.input.get(identifier.start as usize..)? {
            text if !identifier.is_empty() => self.out.push_start(text, identifier.len as usize),
            [b'U', b'l' | b't', ..] if !self.settings.gnu && !self.is_naming => {}
            code => self.out.append(Abbreviation::at(code)?.1.row().template),
        }
        Some(())
    }

    /// `inherited-base`, of a constructor of the class with this `identifier`. It is a name to
    /// clang and a type to GCC, which differ in the slots that follow.
    #[cold]
    fn inherited(&mut self, base: &'a [u8], class: Span) -> Rest<'a> {
        let (start, first_slot) = (self.out.len(), self.slots.len());
        (self.reads_whole && matches!(base, [b'N' | b'S', ..])).then_some(())?;
        let rest = self.apart_from_name(|pass| pass.deeper(|pass| pass.name(base, None)))?;
        self.discard(start, first_slot)?;
        self.doubt_slots(self.slots.len());
        let class = if self.settings.gnu { self.name.identifier } else { class };
        self.class_name(class).filter(|()| !class.is_empty())?;
        Some(rest).filter(|rest| matches!(rest, [b'E', ..] | [b'I', ..=b'D' | b'F'.., ..]))
    }

    /// `unqualified-name`, outside a nested name.
    #[inline(always)]
    pub fn unqualified_name(&mut self, input: &'a [u8]) -> Piece<'a> {
        let (rest, identifier) = match input {
            [b'0'..=b'9', ..] => self.source_name(input, None)?,
            _ => self.other_name(input)?,
        };
        Some((if let [b'B', ..] = rest { self.abi_tags(rest)? } else { rest }, identifier))
    }

    #[inline(never)]
    fn other_name(&mut self, input: &'a [u8]) -> Piece<'a> {
        let rest = match input {
            [b'L', rest @ ..] => {
                return self.source_name(rest, None).filter(|(rest, _)| !rest.starts_with(b"_"));
            }
            [b'U', b'l', rest @ ..] => self.lambda(rest)?,
            [b'U', b'n', b'v', rest @ ..] => self.deeper(|it| it.extended_lambda(rest))?,
            [b'U', b't', number @ ..] => {
                self.styled("'unnamed", "{unnamed type");
                self.ordinal(number)?
            }
            [b'c', b'v', ty @ ..] => self.conversion(ty)?,
            _ => {
                let (rest, operator) = Operator::name_at(input)?;
                operator.name_words().into_iter().for_each(|it| self.out.append(it));
                rest
            }
        };
        Some((rest, Span::new(self.offset(input), 0)))
    }

    /// `"cv" type { abi-tag }`, after its `cv`, if no template arguments may be the operator's.
    fn conversion(&mut self, input: &'a [u8]) -> Rest<'a> {
        let core = &input[input.iter().position(|byte| !b"PROrVK".contains(byte))?..];
        if let [b'S', b'0'..=b'_', ..] = core {
            self.slot(core).filter(|(rest, _)| !rest.starts_with(b"I"))?;
        }
        self.out.push("operator ");
        let rest = self.apart_from_name(|pass| pass.ty(input))?;
        self.abi_tags(rest).filter(|rest| !rest.starts_with(b"I"))
    }
}

/// `cv-qualifiers [ ref-qualifier ]`
#[cold]
fn this_qualifiers(input: &[u8]) -> Option<(&[u8], Qualifiers)> {
    let (rest, cv) = cv_qualifiers(input).ok()?;
    ref_qualifier(rest).ok().map(|(rest, reference)| (rest, cv | reference))
}

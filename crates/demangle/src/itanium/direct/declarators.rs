//! Types with text on both sides of a declared name. What is built on one goes in its middle.

use super::pass::{Kind, Pass, Rest, Shape};
use crate::itanium::parse::leaves::{decimal, position};
use crate::itanium::tree::Qualifiers;

impl<'a> Pass<'a> {
    /// `"F" type parameters "E"`, after its `F`.
    #[inline(never)]
    pub fn function_type(&mut self, input: &'a [u8], qualifiers: Qualifiers) -> Rest<'a> {
        let parameters = self.ty(input).filter(|_| self.shape.right() == 0)?;
        self.out.push(" ");
        let middle = self.out.len();
        let rest = self.parameters(parameters)?.strip_prefix(b"E")?;
        self.qualifiers(qualifiers);
        self.shape = Shape::with_right(Kind::Function, self.out.len() - middle)?;
        Some(rest)
    }

    /// `"A" [ digits | template-param ] "_" type`, after its `A`.
    #[inline(never)]
    pub fn array_type(&mut self, input: &'a [u8]) -> Rest<'a> {
        let after_size = match input {
            [b'_', ..] => input,
            [b'T', param @ ..] => position(param).ok()?.0,
            _ => decimal(input).ok()?.0,
        };
        let rest = self.ty(after_size.strip_prefix(b"_")?)?;
        let (element, end, middle) = (self.shape, self.out.len(), self.middle()?);
        // The space before the bounds depends on what they follow.
        if element.kind() == Kind::Function || self.out.as_bytes()[..middle].ends_with(b"]") {
            return None;
        }
        let is_of_arrays = element.kind() == Kind::Array;
        if is_of_arrays {
            self.out.push("[")
        } else {
            self.out.push(" [")
        }
        match input {
            [b'_', ..] => {}
            [b'T', param @ ..] => self.template_param(param, false).map(drop)?,
            _ => self.digits(input).map(drop)?,
        }
        self.out.push("]");
        if element.right() > 0 {
            self.insert(end, middle + usize::from(is_of_arrays))?;
        }
        self.shape = Shape::with_right(Kind::Array, self.out.len() - middle)?;
        Some(rest)
    }

    /// `"M" type type`, after its `M`. The class is written when it is due.
    #[inline(never)]
    pub fn member_pointer(&mut self, input: &'a [u8]) -> Rest<'a> {
        let (start, first_slot) = (self.out.len(), self.slots.len());
        let member = self.ty(input)?;
        self.discard(start, first_slot)?;
        let rest = self.ty(member).filter(|_| self.shape.kind() != Kind::Array)?;
        let (is_method, end) = (self.shape.kind() == Kind::Function, self.out.len());
        let middle = self.middle()?;
        self.out.push(if is_method { b"(" } else { b" " });
        self.replay(|pass| pass.ty(input))?;
        self.out.push("::*");
        self.shape = self.close_middle(Kind::Other, is_method, end, middle)?;
        Some(rest)
    }

    /// Makes a pointer or a reference of this `kind` of the latest type, which is not plain.
    #[inline(never)]
    pub fn rare_pointer(&mut self, kind: Kind) -> Option<Shape> {
        let (inner, end, middle) = (self.shape, self.out.len(), self.middle()?);
        match (inner.kind(), kind) {
            // References collapse.
            (Kind::RvalueReference, Kind::LvalueReference) => {
                (inner.right() == 0).then(|| self.take_back_byte())??;
                return Some(Shape::of(kind));
            }
            (Kind::LvalueReference | Kind::RvalueReference, Kind::Other) => {}
            (Kind::LvalueReference | Kind::RvalueReference, _) => return Some(inner),
            (Kind::Array, _) => self.out.push(" ("),
            (Kind::Function, _) => self.out.push("("),
            _ => {}
        }
        self.sign(kind);
        self.close_middle(kind, matches!(inner.kind(), Kind::Array | Kind::Function), end, middle)
    }

    /// Qualifies the latest type, which is not plain or may have the qualifiers already.
    #[inline(never)]
    pub fn rare_qualified(&mut self, qualifiers: Qualifiers) -> Option<Shape> {
        let (inner, end, middle) = (self.shape, self.out.len(), self.middle()?);
        let is_const = qualifiers == Qualifiers::CONST;
        let has = |word: &[u8]| self.out.as_bytes()[..middle].ends_with(word);
        let kind = match inner.kind() {
            Kind::Function => return None,
            // GNU does not repeat a qualifier that a template argument has.
            Kind::Const if self.settings.gnu && is_const => return Some(inner),
            Kind::Const | Kind::Qualified if self.settings.gnu => return None,
            Kind::Array
                if self.settings.gnu
                    && (has(b" const") || has(b" volatile") || has(b" restrict")) =>
            {
                return None;
            }
            Kind::Array => Kind::Array,
            _ if is_const => Kind::Const,
            _ => Kind::Qualified,
        };
        self.qualifiers(qualifiers);
        self.close_middle(kind, false, end, middle)
    }

    /// Where a name would be declared in the latest type.
    fn middle(&self) -> Option<usize> {
        self.out.len().checked_sub(self.shape.right()).filter(|_| !self.out.is_full())
    }

    /// Moves the text since `end`, where a type ended, to the `middle` of that type.
    fn close_middle(
        &mut self,
        kind: Kind,
        has_parenthesis: bool,
        end: usize,
        middle: usize,
    ) -> Option<Shape> {
        if has_parenthesis {
            self.out.push(")");
        }
        if middle < end {
            self.insert(end, middle)?;
        }
        Shape::with_right(kind, end - middle + usize::from(has_parenthesis))
    }
}

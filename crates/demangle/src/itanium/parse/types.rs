//! Types.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1};
use nom::combinator::{not, opt, peek, value};
use nom::sequence::{delimited, preceded, terminated};

use super::leaves::{cv_qualifiers, qualifier, ref_qualifier};
use super::vendors::starts_fixed_vector;
use super::{Dialect, Parser};
use crate::itanium::tables::{Abbreviation, Builtin};
use crate::itanium::tree::{Id, Node, Qualifiers};
use crate::support::{ErrorKind, List, Parsed, Span, expected, fail, maybe};

/// Whether a function type follows the cv-qualifiers that precede `input`.
fn starts_function_type(input: &[u8]) -> bool {
    matches!(input, [b'F', ..] | [b'D', b'o' | b'O' | b'w' | b'x', ..])
}

impl<'a> Parser<'a> {
    /// `type = builtin-type | substituted-type | new-type`
    #[inline]
    pub(super) fn ty(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        if let [letter, rest @ ..] = input
            && let Some(builtin) = Builtin::from_letter(*letter)
        {
            return self.make("builtin-type", input, (rest, Node::Builtin(builtin)));
        }
        self.deeper(Self::compound_type)(input)
    }

    /// Every type but a one-letter builtin. What is spelled out here takes the next slot.
    fn compound_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, id) = match input {
            [b'N', ..] => self.nested_name(input)?,
            [b'9', ..] if starts_fixed_vector(input) => self.fixed_vector(input)?,
            [b'0'..=b'9', ..] | [b'S', b't', ..] => self.unscoped_name(input)?,
            [b'S', ..] => match self.substitution(input)? {
                (rest @ [b'I', ..], id) if self.takes_arguments(input, id) => {
                    self.template_args(rest, id)?
                }
                ([b'B', ..], _) => self.unscoped_name(input)?,
                (_, id) if self.is_module(id) => self.unscoped_name(input)?,
                (_, id) if self.context.variables.contains(&Some(id)) => {
                    return fail(input, ErrorKind::BadReference);
                }
                (rest, id) if self.is_bare_pack(id) => self.bare_pack(input, rest, id)?,
                known => return Ok(known),
            },
            [b'P', ..] => self.pointer_type(input)?,
            [b'R' | b'O', ..] => self.reference_type(input)?,
            [b'K' | b'V' | b'r', ..] => self.qualified_type(input, input, List::EMPTY)?,
            [b'T', b'_' | b'0'..=b'9' | b'L', ..] => match self.template_param(input)? {
                (rest @ [b'I', ..], param) if self.takes_arguments(input, param) => {
                    self.remember(param);
                    self.template_args(rest, param)?
                }
                (rest, param) if self.is_bare_pack(param) => self.bare_pack(input, rest, param)?,
                param => param,
            },
            _ => return self.deeper(Self::rare_type)(input),
        };
        match self.context.constrained {
            Some(member) => Ok((rest, self.remember_in_constraint(id, member))),
            None => Ok((rest, self.remember(id))),
        }
    }

    #[inline(never)]
    fn rare_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, id) = match input {
            [b'Z', ..] => self.local_name(input)?,
            _ if starts_function_type(input) => self.function_type(input)?,
            [b'D', b'p', ..] => self.pack_expansion(input)?,
            [b'D', b't' | b'T', ..] => self.decltype(input)?,
            [b'A', ..] => self.array_type(input)?,
            [b'D', b'v', ..] => self.vector_type(input)?,
            [b'M', ..] => self.member_pointer_type(input)?,
            [b'U', b'0'..=b'9', ..] => return self.vendor_qualified_type(input),
            [b'D', b'a' | b'c' | b'k' | b'K', ..] => return self.deduced_type(input),
            [b'D', b'y', ..] => self.pack_index(input)?,
            [b'_', ..] => self.substituted_type(input)?,
            [b'U' | b'W' | b'L', ..] => self.unscoped_name(input)?,
            _ => match Builtin::at(input) {
                Some((rest, ty)) => {
                    return self.make("builtin-type", input, (rest, Node::Builtin(ty)));
                }
                None if input.starts_with(b"DF") => return self.sized_float(input),
                None if input.starts_with(b"DS") => self.splice(input)?,
                None if input.starts_with(b"u") => return self.vendor_type(input),
                None => self.extended_type(input)?,
            },
        };
        Ok((rest, self.remember(id)))
    }

    /// `pointer-type = "P" type`
    #[inline(always)]
    fn pointer_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, mut inner) = self.ty(&input[1..])?;
        if self.dialect.covers(Dialect::UNSPELLED_ADDRESS_SPACE) {
            inner = self.in_address_space(inner);
        }
        self.make("pointer-type", input, (rest, Node::Pointer(inner)))
    }

    /// `reference-type = ( "R" | "O" ) type`
    #[inline(always)]
    fn reference_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, inner) = self.ty(&input[1..])?;
        let reference = Node::Reference { inner, rvalue: input[0] == b'O' };
        self.make("reference-type", input, (rest, reference))
    }

    /// `"Da" | "Dc" | ( "Dk" | "DK" ) name`, with the slot that Apple's clang gives it.
    #[inline(never)]
    fn deduced_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, ty) = match input[1] {
            b'a' => self.make("builtin-type", input, (&input[2..], Node::Builtin(Builtin::Auto))),
            b'c' => self.make(
                "builtin-type",
                input,
                (&input[2..], Node::Builtin(Builtin::DecltypeAuto)),
            ),
            _ => self.extended_type(input),
        }?;
        self.first_auto = self.first_auto.min(self.tree.substitutions.len());
        if !self.dialect.covers(Dialect::AUTO_TAKES_SLOT) {
            return Ok((rest, ty));
        }
        let slotted = self.tree.add(Node::Slotted(ty));
        Ok((rest, self.remember(slotted)))
    }

    /// `member-pointer-type = "M" type type`
    fn member_pointer_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, class) = preceded(char('M'), |i| self.ty(i)).parse(input)?;
        let (rest, member) = self.ty(rest)?;
        self.make("member-pointer-type", input, (rest, Node::MemberPointer { class, member }))
    }

    /// ```text
    /// extended-type = ( "C" | "G" ) type
    ///               | ( "Ts" | "Tu" | "Te" | "Dk" | "DK" ) name | ( "DB" | "DU" ) size "_"
    /// ```
    fn extended_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let extended = match *input {
            [kind @ (b'C' | b'G'), ref rest @ ..] => (|i| self.ty(i))
                .map(|inner| Node::Complex { inner, imaginary: kind == b'G' })
                .parse(rest)?,
            [b'T', key @ (b's' | b'u' | b'e'), ref rest @ ..] => {
                (|i| self.name(i)).map(|name| Node::Elaborated { key, name }).parse(rest)?
            }
            [b'D', kind @ (b'k' | b'K'), ref rest @ ..] => (|i| self.concept(i))
                .map(|concept| Node::Placeholder { concept, decltype_auto: kind == b'K' })
                .parse(rest)?,
            [b'D', kind @ (b'B' | b'U'), ref rest @ ..] => terminated(|i| self.size(i), char('_'))
                .map(|size| Node::BitInt { size, signed: kind == b'B' })
                .parse(rest)?,
            _ => return expected(input, "a type"),
        };
        self.make("extended-type", input, extended)
    }

    /// `sized-float = "DF" digits ( "_" | "x" )`
    fn sized_float(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let extended = alt((value(true, char('x')), value(false, char('_'))));
        let float = preceded(tag("DF"), (self.spelled(digit1), extended))
            .map(|(bits, extended)| Node::SizedFloat { bits, extended })
            .parse(input)?;
        self.make("sized-float", input, float)
    }

    /// Whether the template arguments that follow `name`, which starts `input`, are its own.
    /// At the end of a conversion operator's type they may be the operator's.
    #[inline]
    fn takes_arguments(&mut self, input: &[u8], name: Id) -> bool {
        let Some(start) = self.context.conversion_start else {
            // After a whole type, `I` starts a pack in the old spelling.
            return !matches!(self.tree[name], Node::Template { .. });
        };
        let before = &self.tree[Span::new(start, self.offset(input) - start)];
        if !before.iter().rev().all(|byte| b"PROrVK".contains(byte)) {
            return true;
        }
        match self.tree[name] {
            Node::TemplateParam { .. } => self.chooses(Dialect::ARGUMENTS_ARE_THE_TYPES),
            Node::Std(name) => matches!(name, Abbreviation::Allocator | Abbreviation::BasicString),
            Node::Identifier { .. } | Node::Nested { .. } | Node::Tagged { .. } => true,
            _ => false,
        }
    }

    /// `qualified-type = { vendor-qualifier } cv-qualifiers type`, after the vendor's part.
    #[inline]
    pub(super) fn qualified_type(
        &mut self,
        from: &[u8],
        input: &'a [u8],
        vendor: List,
    ) -> Parsed<'a, Id> {
        let (rest, mut qualifiers) = cv_qualifiers(input)?;
        let (rest, inner) = match starts_function_type(rest) {
            true if vendor.is_empty() => return self.function_type(input),
            true if self.is_clangs_convention(vendor) => {
                let (rest, inner) = self.function_type(input)?;
                let function =
                    self.tree.add(Node::Qualified { inner, qualifiers: Qualifiers::NONE, vendor });
                return self.make("qualified-type", from, (rest, Node::WithConvention(function)));
            }
            true => {
                qualifiers = Qualifiers::NONE;
                self.ty(input)?
            }
            false => self.ty(rest)?,
        };
        self.make("qualified-type", from, (rest, Node::Qualified { inner, qualifiers, vendor }))
    }

    /// ```text
    /// function-type = cv-qualifiers [ exception-spec ] [ "Dx" ]
    ///                 "F" [ "Y" ] type parameters [ ref-qualifier ] "E"
    /// ```
    #[inline(never)]
    fn function_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let starts_spec = peek(alt((tag("Do"), tag("DO"), tag("Dw"))));
        let (rest, (cv, exceptions, safety, linkage)) = (
            cv_qualifiers,
            maybe(starts_spec, |i| self.exception_spec(i)),
            qualifier(tag("Dx"), Qualifiers::TRANSACTION_SAFE),
            preceded(char('F'), qualifier(char('Y'), Qualifiers::EXTERN_C)),
        )
            .parse(input)?;
        let (rest, result) = self.ty(rest)?;
        let continues = |rest: &[u8]| !matches!(rest, [b'E', ..] | [b'R' | b'O', b'E', ..]);
        let (rest, (params, reference)) =
            terminated((|i| self.parameters(i, continues), ref_qualifier), char('E'))
                .parse(rest)?;
        let qualifiers = cv | safety | linkage | reference;
        let function = Node::FunctionType { result, params, qualifiers, exceptions };
        self.make("function-type", input, (rest, function))
    }

    /// `exception-spec = "Do" | "DO" expression "E" | "Dw" { type } "E"`
    fn exception_spec(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let spec = match input {
            [b'D', b'o', ..] => value(Node::Noexcept(None), tag("Do")).parse(input)?,
            [b'D', b'O', ..] => delimited(tag("DO"), |i| self.expression(i), char('E'))
                .map(|condition| Node::Noexcept(Some(condition)))
                .parse(input)?,
            _ => preceded(tag("Dw"), self.until('E', Self::ty)).map(Node::Throws).parse(input)?,
        };
        self.make("exception-spec", input, spec)
    }

    /// `array-type = "A" [ size ] "_" type`
    fn array_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let size = maybe(not(char('_')), |i| self.size(i));
        let (rest, size) = delimited(char('A'), size, char('_')).parse(input)?;
        let (rest, element) = self.ty(rest)?;
        self.make("array-type", input, (rest, Node::Array { size, element }))
    }

    /// `vector-type = "Dv" ( size | "_" expression ) "_" type`
    fn vector_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let underscored = opt(char('_')).map(|it| it.is_some());
        let (rest, (underscored, size)) =
            delimited(tag("Dv"), (underscored, |i| self.size(i)), char('_')).parse(input)?;
        let (rest, element) = self.ty(rest)?;
        self.make("vector-type", input, (rest, Node::Vector { size, element, underscored }))
    }

    /// `size = digits | expression`
    fn size(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match opt(terminated(self.spelled(digit1), peek(char('_')))).parse(input)? {
            (rest, Some(digits)) => Ok((rest, self.tree.add(Node::Verbatim(digits)))),
            _ => self.expression(input),
        }
    }

    /// `decltype = ( "Dt" | "DT" ) expression "E"`
    pub(super) fn decltype(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let of_entity = alt((value(true, tag("Dt")), value(false, tag("DT"))));
        let decltype = (of_entity, terminated(|i| self.expression(i), char('E')))
            .map(|(of_entity, expression)| Node::Decltype { expression, of_entity })
            .parse(input)?;
        self.make("decltype", input, decltype)
    }
}

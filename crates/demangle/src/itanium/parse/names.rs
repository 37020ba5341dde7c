//! Qualified and unqualified names.

use nom::Parser as _;
use nom::bytes::complete::tag;
use nom::character::complete::{char, hex_digit1, satisfy};
use nom::combinator::{not, opt, peek};
use nom::sequence::preceded;

use super::leaves::{cv_qualifiers, ref_qualifier, starts_with_digit};
use super::{Dialect, Parser};
use crate::itanium::tables::{Abbreviation, Operator};
use crate::itanium::tree::{Id, Node, Qualifiers};
use crate::support::{List, Parsed, expected, maybe};

impl<'a> Parser<'a> {
    /// `name = nested-name | local-name | unscoped-name`
    #[inline]
    pub(super) fn name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match input {
            [b'N', ..] => self.nested_name(input),
            [b'Z', ..] => self.local_name(input),
            _ => self.unscoped_name(input),
        }
    }

    /// `unscoped-name = [ "St" ] unqualified-name [ template-args ] | substitution template-args`
    pub(super) fn unscoped_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, name) = match input {
            [b'S', b't', ..] => {
                let (rest, scope) = self.substitution(input)?;
                let (rest, name) = self.unqualified_name(rest, Some(scope))?;
                (rest, self.tree.add(Node::Nested { scope, name }))
            }
            [b'S', ..] => match self.substitution(input)? {
                (_, id) if self.is_module(id) => self.rare_unqualified_name(input, None)?,
                (rest @ [b'I', ..], template) => return self.template_args(rest, template),
                (rest @ [b'B', ..], abbreviation) => self.abi_tags(rest, abbreviation)?,
                (rest, _) => return expected(rest, "template arguments"),
            },
            _ => self.unqualified_name(input, None)?,
        };
        if matches!(rest, [b'I', ..]) && (!rest.starts_with(b"I_") || rest.starts_with(b"I_S")) {
            self.remember(name);
            let template = self.template_args(rest, name)?;
            return self.found("unscoped-name", input, template);
        }
        Ok((rest, name))
    }

    /// `nested-name = "N" this-qualifiers prefix-start { prefix-step } "E"`
    ///
    /// Each prefix of the name takes a slot. Whether the whole does is up to the caller.
    pub(super) fn nested_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, (qualifiers, vendor)) = self.this_qualifiers(&input[1..])?;
        let (mut rest, (mut name, mut is_new)) = self.prefix_start(rest)?;
        loop {
            (rest, name) = match rest {
                [b'E', ..] if is_new => break,
                [b'M', rest @ ..] => self.initializer_member(rest, name, is_new)?,
                _ => {
                    if is_new {
                        name = self.remember_prefix(name, rest);
                    }
                    self.prefix_step(rest, name)?
                }
            };
            is_new = true;
        }
        if qualifiers != Qualifiers::NONE || !vendor.is_empty() {
            name = self.tree.add(Node::Method { name, qualifiers, vendor });
        }
        self.found("nested-name", input, (&rest[1..], name))
    }

    /// Gives its slot to the prefix `name`, which `rest` follows.
    #[inline(always)]
    fn remember_prefix(&mut self, name: Id, rest: &[u8]) -> Id {
        match self.context.has_parameters && starts_with_digit(rest) {
            true => self.remember_scope(name),
            false => self.remember(name),
        }
    }

    /// The same for a scope that may be like `T::In`, to which clang 14 gives no slot. It
    /// spells no constraints.
    #[inline(never)]
    fn remember_scope(&mut self, name: Id) -> Id {
        if let Node::Nested { scope, .. } = self.tree[name]
            && !matches!(self.tree[scope], Node::Identifier { .. } | Node::Std(_))
            && self.context.constrained.is_none()
            && self.tree.is_open(scope)
            && self.chooses(Dialect::MEMBER_SCOPE_HAS_NO_SLOT)
        {
            return self.unslotted(name);
        }
        self.remember(name)
    }

    /// `this-qualifiers = "H" | { vendor-qualifier } cv-qualifiers [ ref-qualifier ]`
    #[inline]
    fn this_qualifiers(&mut self, input: &'a [u8]) -> Parsed<'a, (Qualifiers, List)> {
        let (rest, vendor) = match input {
            [b'0'..=b'9' | b'S', ..] => return Ok((input, (Qualifiers::NONE, List::EMPTY))),
            [b'H', rest @ ..] => return Ok((rest, (Qualifiers::EXPLICIT_OBJECT, List::EMPTY))),
            [b'U', ..] => self.vendor_qualifiers(input)?,
            _ => (input, List::EMPTY),
        };
        let (rest, cv) = cv_qualifiers(rest)?;
        let (rest, reference) = ref_qualifier(rest)?;
        Ok((rest, (cv | reference, vendor)))
    }

    /// `prefix-start = substitution | dependent-start | unqualified-name`, and whether it is new
    /// to the substitution table.
    #[inline(always)]
    pub(super) fn prefix_start(&mut self, input: &'a [u8]) -> Parsed<'a, (Id, bool)> {
        let (rest, name) = match input {
            [b'S', ..] => match self.substitution(input)? {
                (rest @ [b'B', ..], abbreviation) => self.abi_tags(rest, abbreviation)?,
                (_, id) if self.is_module(id) => self.rare_unqualified_name(input, None)?,
                (rest, id) if self.is_bare_pack(id) => self.bare_pack(input, rest, id)?,
                (rest, id) => return Ok((rest, (id, false))),
            },
            [b'T', ..] | [b'_', b'S', ..] | [b'D', b't' | b'T' | b'y' | b'S', ..] => {
                self.deeper(Self::dependent_start)(input)?
            }
            _ => self.unqualified_name(input, None)?,
        };
        Ok((rest, (name, !input.starts_with(b"DS"))))
    }

    /// `dependent-start = template-param | substituted-pack | bare-pack | decltype | pack-index
    /// | splice`
    #[inline(never)]
    fn dependent_start(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match input {
            [b'T', ..] => match self.template_param(input)? {
                (rest, param) if self.is_bare_pack(param) => self.bare_pack(input, rest, param),
                param => Ok(param),
            },
            [b'_', ..] => self.substituted_type(input),
            [b'D', b'y', ..] => self.pack_index(input),
            [b'D', b'S', ..] => self.splice(input).map(|(rest, it)| (rest, self.unslotted(it))),
            _ => self.decltype(input),
        }
    }

    /// `prefix-step = template-args | unqualified-name | initializer-member`
    #[inline(always)]
    pub(super) fn prefix_step(&mut self, input: &'a [u8], scope: Id) -> Parsed<'a, Id> {
        if let [b'I', ..] = input {
            return self.template_args(input, scope);
        }
        let (rest, name) = self.unqualified_name(input, Some(scope))?;
        Ok((rest, self.tree.add(Node::Nested { scope, name })))
    }

    /// `initializer-member = "M" unqualified-name`, after the `M`.
    #[cold]
    fn initializer_member(
        &mut self,
        input: &'a [u8],
        variable: Id,
        is_new: bool,
    ) -> Parsed<'a, Id> {
        let takes_slot = !is_new || !self.chooses(Dialect::VARIABLE_HAS_NO_SLOT);
        if is_new && takes_slot {
            self.context.variables.rotate_right(1);
            self.context.variables[0] = Some(self.remember(variable));
        }
        let (rest, name) =
            self.deeper(|it: &mut Self, i| it.rare_unqualified_name(i, Some(variable)))(input)?;
        Ok((rest, self.tree.add(Node::InInitializer { variable, name, takes_slot })))
    }

    /// `unqualified-name = [ module-name ] [ "F" ] bare-name { abi-tag }`
    #[inline(always)]
    fn unqualified_name(&mut self, input: &'a [u8], scope: Option<Id>) -> Parsed<'a, Id> {
        let (rest, name) = match input {
            [b'0'..=b'9', ..] => self.source_name(input)?,
            [b'S' | b'W' | b'F', ..] => self.attached_name(input, scope)?,
            _ => self.bare_name(input, scope)?,
        };
        match rest {
            [b'B', ..] => self.abi_tags(rest, name),
            _ => Ok((rest, name)),
        }
    }

    /// The same, where speed does not pay for a copy of it.
    #[inline(never)]
    fn rare_unqualified_name(&mut self, input: &'a [u8], scope: Option<Id>) -> Parsed<'a, Id> {
        self.unqualified_name(input, scope)
    }

    /// `[ module-name ] [ "F" ] bare-name`
    #[cold]
    fn attached_name(&mut self, input: &'a [u8], scope: Option<Id>) -> Parsed<'a, Id> {
        let (rest, module) = match input {
            [b'S', ..] => match self.substitution(input)? {
                (rest, id) if self.is_module(id) => (rest, Some(id)),
                _ => return expected(input, "an unqualified name"),
            },
            _ => (input, None),
        };
        let steps = maybe(peek(char('W')), |i| self.module_name(i, module));
        let (rest, (module, friend)) =
            (steps.map(|it| it.or(module)), opt(char('F'))).parse(rest)?;
        let (rest, mut name) = self.bare_name(rest, scope)?;
        if friend.is_some() {
            name = self.tree.add(Node::Friend(name));
        }
        if let Some(module) = module {
            name = self.tree.add(Node::Attached { module, name });
        }
        Ok((rest, name))
    }

    /// ```text
    /// bare-name = source-name | "L" source-name [ "_" digit ] | operator-name | structor
    ///           | unnamed-type | bindings
    /// ```
    #[inline(never)]
    fn bare_name(&mut self, input: &'a [u8], scope: Option<Id>) -> Parsed<'a, Id> {
        match (input, scope) {
            ([b'0'..=b'9', ..], _) => self.source_name(input),
            ([b'L', ..], _) => self.internal_name(input),
            ([b'a'..=b'z', ..], _) => self.operator_name(input),
            ([b'U', ..], _) => self.deeper(Self::unnamed_type)(input),
            ([b'D', b'C', ..], _) => self.bindings(input),
            ([b'C' | b'D', ..], Some(class)) if !self.is_std(class) => self.structor(input, class),
            _ => expected(input, "a name"),
        }
    }

    /// `"L" source-name [ "_" digit ]`
    fn internal_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let identifier = preceded(char('L'), |i| self.counted_text(i))
            .map(|text| Node::Identifier { text, internal: true })
            .parse(input)?;
        let (rest, name) = self.make("source-name", input, identifier)?;
        let number = self.spelled((char('_'), satisfy(|it| it.is_ascii_digit())));
        // OpenMP puts a file's id, which may start with a digit, after a static variable's name.
        let file_id = (char('_'), hex_digit1, tag("_decl_tgt"));
        let (rest, number) = opt(preceded(not(file_id), number)).parse(rest)?;
        let numbered = number.map(|discriminator| Node::Numbered { name, discriminator });
        Ok((rest, numbered.map_or(name, |node| self.tree.add(node))))
    }

    /// `bindings = "DC" { source-name } "E"`
    fn bindings(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let names = preceded(tag("DC"), self.until('E', Self::source_name))
            .map(Node::Bindings)
            .parse(input)?;
        self.make("bindings", input, names)
    }

    /// `structor = "C" "1".."5" | "CI" "1".."5" inherited-base | "D" ( "0".."2" | "4" | "5" )`
    fn structor(&mut self, input: &'a [u8], class: Id) -> Parsed<'a, Id> {
        let structor = match *input {
            [b'C', variant @ b'1'..=b'5', ref rest @ ..] => {
                (rest, Node::Constructor { class, variant, inherited: None })
            }
            [b'C', b'I', variant @ b'1'..=b'5', ref rest @ ..] => {
                let (rest, base) = self.deeper(Self::inherited_base)(rest)?;
                (rest, Node::Constructor { class, variant, inherited: Some(base) })
            }
            [b'D', variant @ (b'0'..=b'2' | b'4' | b'5'), ref rest @ ..] => {
                (rest, Node::Destructor { class, variant })
            }
            _ => return expected(&input[1..], "the digit of a constructor or destructor"),
        };
        self.make("structor", input, structor)
    }

    /// `inherited-base = name [ "I" { template-arg } "E" ] | type`
    fn inherited_base(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        if self.chooses(Dialect::INHERITED_BASE_IS_A_TYPE) {
            return self.ty(input);
        }
        // The arguments in `1BIcE` are the constructor's if its signature goes on to use them.
        let is_plain = starts_with_digit(input)
            && input.windows(2).take(512).any(|pair| pair == b"T_")
            && !self.chooses(Dialect::ARGUMENTS_ARE_THE_TYPES);
        let (rest, base) =
            self.deeper(if is_plain { Self::source_name } else { Self::name })(input)?;
        let (rest, args) = maybe(char('I'), self.until('E', Self::template_arg))
            .map(Option::unwrap_or_default)
            .parse(rest)?;
        if rest.starts_with(b"I") {
            return expected(rest, "E");
        }
        Ok((rest, self.tree.add(Node::Inherited { base, args })))
    }

    /// `operator-name = operator-code | "cv" type | "li" source-name | "v" digit source-name`
    pub(super) fn operator_name(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let operator = match input {
            [b'c', b'v', ..] => preceded(tag("cv"), self.deeper(Self::converted_type))
                .map(Node::Conversion)
                .parse(input)?,
            [b'l', b'i', ..] => preceded(tag("li"), |i| self.source_name(i))
                .map(Node::LiteralOperator)
                .parse(input)?,
            [b'v', arity @ b'0'..=b'9', rest @ ..] => (|i| self.source_name(i))
                .map(|name| Node::VendorOperator { arity: *arity, name })
                .parse(rest)?,
            _ => match Operator::name_at(input) {
                Some((rest, operator)) => (rest, Node::OperatorName(operator)),
                None => return expected(input, "an operator"),
            },
        };
        self.make("operator-name", input, operator)
    }

    /// `type`, as that of a conversion operator.
    fn converted_type(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        self.context.conversion_start = Some(self.offset(input));
        let ty = self.ty(input)?;
        self.context.conversion_start = None;
        Ok(ty)
    }

    /// `module-name = ( "W" [ "P" ] source-name )+`. Each step takes a slot.
    pub(super) fn module_name(
        &mut self,
        input: &'a [u8],
        mut parent: Option<Id>,
    ) -> Parsed<'a, Id> {
        let mut rest = input;
        loop {
            let (partition, name);
            (rest, (partition, name)) =
                preceded(char('W'), (opt(char('P')), |i| self.counted_text(i))).parse(rest)?;
            let module =
                self.tree.add(Node::Module { parent, name, partition: partition.is_some() });
            parent = Some(self.remember(module));
            if !rest.starts_with(b"W") {
                return self.found("module-name", input, (rest, module));
            }
        }
    }

    /// `{ abi-tag }`, where `abi-tag = "B" source-name`
    pub(super) fn abi_tags(&mut self, mut input: &'a [u8], mut name: Id) -> Parsed<'a, Id> {
        // `B_` is the number of a reference temporary, as `I_` is.
        while let [b'B', rest @ ..] = input
            && !rest.starts_with(b"_")
        {
            let (rest, tag) = self.counted_text(rest)?;
            (input, name) = self.make("abi-tag", input, (rest, Node::Tagged { name, tag }))?;
        }
        Ok((input, name))
    }

    #[inline]
    pub(super) fn is_module(&self, id: Id) -> bool {
        matches!(self.tree[id], Node::Module { .. })
    }

    fn is_std(&self, id: Id) -> bool {
        matches!(self.tree[id], Node::Std(Abbreviation::Std))
    }
}

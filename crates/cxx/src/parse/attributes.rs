//! Attributes. Most leave symbols alone and are skipped; the others are applied or refused.

use crate::target::Arch;
use alloc::vec::Vec;

use super::keywords::Keyword;
use super::{Locate, Parsed, Parser, expect, expected};
use crate::error::{Outcome, refuse};
use crate::lex::{Kind, Name, Tokens, string};
use crate::model::*;
use crate::prelude::{is_of_clang, is_unmodelled};

#[derive(Clone, Debug, Default)]
pub(super) struct Attributes {
    pub kernel: bool,
    pub overloadable: bool,
    pub space: Space,
    pub convention: Option<Convention>,
    pub abi_tags: Vec<Name>,
    pub label: Option<Name>,
    pub address_space: Option<AddressSpace>,
    pub vector: Option<Vector>,
    pub internal: bool,
    pub no_return: bool,
    pub no_throw: bool,
    pub is_on_host: bool,
    /// From `dllexport` or `dllimport`, which make a constant external.
    pub is_exported: bool,
    /// The operands of `alignas`.
    pub alignments: Vec<Term>,
    pub is_packed: bool,
    pub overlaps: bool,
    pub has_empty_bases: bool,
    pub inheritance: Option<Inheritance>,
    /// From `__declspec(property)`, which takes no room.
    pub is_property: bool,
    /// How a symbol spells `noescape` or `pass_object_size`.
    pub mark: Option<Name>,
    /// Whether there is a `__ptr64`, or else a `__ptr32`.
    pub is_wide: Option<bool>,
    /// From `__uptr`.
    pub is_unsigned: bool,
    /// Whether a layout is changed in a way that is not modelled.
    pub irregular: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Vector {
    Bytes(u32),
    Lanes(u32, VectorKind),
}

impl Parser<'_> {
    pub(super) fn starts_attribute(&self, input: Tokens<'_>) -> bool {
        use Keyword::{Attribute, Convention, Kernel, Space};
        matches!(self.keyword(input), Some(Attribute | Convention(_) | Kernel | Space(_)))
            || input.is("[") && input.next().is("[")
    }

    /// attributes = { attribute }
    pub(super) fn attributes<'t>(
        &mut self,
        mut input: Tokens<'t>,
        found: &mut Attributes,
    ) -> Outcome<Tokens<'t>> {
        while self.starts_attribute(input) {
            input = self.attribute(input, found)?.0;
            if let Some(tag) = found.abi_tags.last() {
                self.sema.tags.insert(tag.clone(), ());
            }
        }
        Ok(input)
    }

    pub(super) fn skip_attributes<'t>(&mut self, input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        self.attributes(input, &mut Attributes::default())
    }

    /// attribute = "[" "[" list "]" "]" | "__attribute__" "(" "(" list ")" ")" | label | keyword
    fn attribute<'t>(&mut self, input: Tokens<'t>, found: &mut Attributes) -> Parsed<'t, ()> {
        let rest = input.next();
        match (self.keyword(input), input.peek()) {
            (Some(Keyword::Convention(convention)), _) => found.call_by(convention).at(input)?,
            (Some(Keyword::Kernel), _) => found.kernel = true,
            (Some(Keyword::Space(space)), _) => found.place_in(space),
            (_, "__host__") => found.is_on_host = true,
            (_, word @ ("__ptr32" | "__ptr64")) => found.is_wide = Some(word == "__ptr64"),
            (_, "__uptr") => found.is_unsigned = true,
            (_, "__single_inheritance") => found.inheritance = Some(Inheritance::Single),
            (_, "__multiple_inheritance") => found.inheritance = Some(Inheritance::Multiple),
            (_, "__virtual_inheritance") => found.inheritance = Some(Inheritance::Virtual),
            (_, "[") => return self.attribute_list(rest.next(), "]", found),
            (_, "__attribute__" | "__attribute") => {
                return self.attribute_list(expect(expect(rest, "(")?, "(")?, ")", found);
            }
            (_, "asm" | "__asm" | "__asm__") => return Self::label(rest, found),
            (_, "alignas" | "_Alignas" | "__align__") => return self.alignment(rest, found),
            (_, "__declspec" | "__launch_bounds__" | "__maxnreg__" | "__cluster_dims__") => {
                let end = self.skip_balanced(rest)?;
                for inner in (rest.at..end.at)
                    .map(|at| Tokens { at, ..rest })
                    .filter(|_| input.is("__declspec"))
                {
                    match inner.peek() {
                        "align" => self.alignment(inner.next(), found).map(drop)?,
                        "empty_bases" => found.has_empty_bases = true,
                        "dllexport" | "dllimport" => found.is_exported = true,
                        "nothrow" => found.no_throw = true,
                        "property" => found.is_property = true,
                        word => found.irregular |= word == "layout_version",
                    }
                }
                return Ok((end, ()));
            }
            _ => {}
        }
        Ok((rest, ()))
    }

    /// list = [ [ word "::" ] word [ balanced ] ] { "," ... }
    fn attribute_list<'t>(
        &mut self,
        mut input: Tokens<'t>,
        close: &str,
        found: &mut Attributes,
    ) -> Parsed<'t, ()> {
        let mut used = if close == ")" { "any" } else { "" };
        if input.is("using") {
            (used, input) = (input.next().peek(), input.skip(3));
        }
        while !input.is(close) {
            if input.is_kind(Kind::Word) {
                let (vendor, name) = if input.next().is("::") {
                    (input.peek(), input.skip(2))
                } else {
                    (used, input)
                };
                input = match name.next() {
                    _ if self.is_known(vendor.trim_matches('_'), name) => {
                        self.named_attribute(name, found)?.0
                    }
                    rest if rest.is("(") => self.skip_balanced(rest)?,
                    rest => rest,
                };
            }
            if !input.is(close) {
                input = expect(input, ",")?;
            }
        }
        Ok((expect(input.next(), close)?, ()))
    }

    /// Whether a compiler knows the attribute `vendor::name`. It ignores one under another vendor.
    fn is_known(&self, vendor: &str, name: Tokens<'_>) -> bool {
        match (vendor, name.peek().trim_matches('_')) {
            (_, "no_unique_address") => {
                vendor == if self.settings.target.is_msvc() { "msvc" } else { "" }
            }
            ("any", _) => true,
            (vendor, "overloadable" | "internal_linkage" | "ext_vector_type" | "address_space") => {
                matches!(vendor, "clang" | "Clang")
            }
            (_, "global" | "device" | "constant" | "managed" | "shared") => false,
            ("gnu", word) => !is_of_clang(word),
            ("clang" | "Clang", word) => is_of_clang(word) || is_unmodelled(word),
            _ => name.token().looks_like_macro(),
        }
    }

    fn named_attribute<'t>(&mut self, input: Tokens<'t>, found: &mut Attributes) -> Parsed<'t, ()> {
        let (name, rest) = (input.peek().trim_matches('_'), input.next());
        match name {
            "global" => found.kernel = true,
            "overloadable" => found.overloadable = true,
            "device" => found.place_in(Space::Device),
            "constant" => found.place_in(Space::Constant),
            "managed" => found.place_in(Space::Managed),
            "shared" => found.place_in(Space::Shared),
            "cdecl" => found.call_by(Convention::Cdecl).at(input)?,
            "stdcall" => found.call_by(Convention::Stdcall).at(input)?,
            "fastcall" => found.call_by(Convention::Fastcall).at(input)?,
            "thiscall" => found.call_by(Convention::Thiscall).at(input)?,
            "vectorcall" => found.call_by(Convention::Vectorcall).at(input)?,
            _ if is_of_clang(name) && !self.sema.spelling().has_clang_types => {
                refuse!(NotModelled at input, "the attribute `{name}` is supported only for clang")
            }
            "ms_abi" | "sysv_abi" | "swiftcall" | "preserve_most" | "preserve_all" | "regparm" => {
                let (rest, convention) = self.rare_convention(input)?;
                convention.map_or(Ok(()), |it| found.call_by(it)).at(input)?;
                return Ok((rest, ()));
            }
            "noescape" => found.mark_with(name.into()).at(input)?,
            "pass_object_size" | "pass_dynamic_object_size" => {
                let (rest, kind) = self.parenthesized_number(rest)?;
                return Ok((
                    rest,
                    found.mark_with(alloc::format!("{name}{kind}").into()).at(input)?,
                ));
            }
            "packed" => found.is_packed = true,

            "no_unique_address" => found.overlaps = true,
            "ms_struct" | "gcc_struct" | "randomize_layout" => found.irregular = true,
            "noreturn" => found.no_return = true,
            "nothrow" => found.no_throw = true,
            "host" => found.is_on_host = true,
            "dllexport" | "dllimport" => found.is_exported = self.settings.target.is_windows(),
            "internal_linkage" => found.internal = true,
            "aligned" => return self.alignment(rest, found),
            "abi_tag" if rest.is("(") => return Self::tags(rest, found),
            // With no argument, the tag is the name of the namespace that it is put on.
            "abi_tag" => found.abi_tags.push("".into()),
            "vector_size"
            | "ext_vector_type"
            | "neon_vector_type"
            | "neon_polyvector_type"
            | "address_space" => {
                let (rest, number) = self.parenthesized_number(rest)?;
                match name {
                    "vector_size" => found.vector = Some(Vector::Bytes(number)),
                    "ext_vector_type" => {
                        found.vector = Some(Vector::Lanes(number, VectorKind::Extended))
                    }
                    "neon_vector_type" => {
                        found.vector = Some(Vector::Lanes(number, VectorKind::Neon))
                    }
                    "neon_polyvector_type" => {
                        found.vector = Some(Vector::Lanes(number, VectorKind::Polynomial))
                    }
                    _ => found.address_space = Some(AddressSpace::Numbered(number)),
                }
                return Ok((rest, ()));
            }
            _ if is_unmodelled(name) || rest.next().is("\"default\"") && name == "target" => {
                refuse!(NotModelled at input, "the attribute `{name}` is not supported")
            }
            _ if input.token().looks_like_macro() => {
                refuse!(UnknownName at input, "`{name}` may be a macro, which is not defined here")
            }
            _ => {}
        }
        Ok((if rest.is("(") { self.skip_balanced(rest)? } else { rest }, ()))
    }

    /// The convention that an attribute names, unless it is the target's own or is ignored there.
    fn rare_convention<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Option<Convention>> {
        let (name, target) = (input.peek().trim_matches('_'), self.settings.target);
        let is_followed = matches!(target.arch, Arch::X86 | Arch::X86_64)
            && !self.settings.language.is_offloading()
            && self.sema.spelling().has_clang_types;
        if !is_followed {
            refuse!(NotModelled at input, "the attribute `{name}` is supported only for clang on x86");
        }
        let convention = match name {
            "regparm" => {
                let (rest, count) = self.parenthesized_number(input.next())?;
                return Ok((rest, Some(Convention::Registers(count))));
            }
            "swiftcall" => Some(Convention::Swift),
            "preserve_most" => Some(Convention::PreserveMost),
            _ if target.is_32_bit() => None,
            "preserve_all" => Some(Convention::PreserveAll),
            "ms_abi" => (!target.is_windows()).then_some(Convention::Microsoft),
            _ => target.is_windows().then_some(Convention::SystemV),
        };
        Ok((input.next(), convention))
    }

    pub(super) fn parenthesized_number<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, u32> {
        let (rest, expression) = self.enclosed_expression(expect(input, "(")?)?;
        match u32::try_from(self.sema.evaluate(expression).at(input)?.value) {
            Ok(number) => Ok((expect(rest, ")")?, number)),
            Err(_) => refuse!(Invalid at input, "this number is out of range"),
        }
    }

    /// An alignment matters only to `sizeof`, so one that cannot be read is no error here.
    fn alignment<'t>(&mut self, input: Tokens<'t>, found: &mut Attributes) -> Parsed<'t, ()> {
        if !input.is("(") {
            let bytes = match self.settings.target.arch {
                Arch::Arm | Arch::S390x => 8,
                _ => 16,
            };
            found.alignments.push(self.sema.integer(Builtin::Int, bytes)?);
            found.irregular |=
                self.settings.target.is_gpu() || self.settings.language.is_offloading();
            return Ok((input, ()));
        }
        let read = self.within_header(|parser| {
            parser.type_or_expression(input.next(), Self::enclosed_expression)
        });
        match read {
            Ok((rest, _)) if self.names_aligned_type(input.until(rest)) => found.irregular = true,
            Ok((rest, value)) if rest.is(")") => found.alignments.push(value),
            Ok((rest, pattern)) if rest.is("...") => {
                self.sema.expand(pattern, &mut found.alignments)?
            }
            Err(nom::Err::Failure(limit)) => return Err(limit.into()),
            _ => found.irregular = true,
        }
        Ok((self.skip_balanced(input)?, ()))
    }

    /// tags = "(" string { "," string } ")"
    fn tags<'t>(mut input: Tokens<'t>, found: &mut Attributes) -> Parsed<'t, ()> {
        loop {
            input = input.next();
            let Some(tag) = string(input.peek()).filter(|tag| !tag.is_empty()) else {
                return expected(input, "an ABI tag in quotes");
            };
            if tag.starts_with(|first: char| first.is_ascii_digit()) {
                refuse!(Invalid at input, "an ABI tag cannot start with a digit, which would run into its length");
            }
            found.abi_tags.push(tag.into());
            input = input.next();
            if !input.is(",") {
                return Ok((expect(input, ")")?, ()));
            }
        }
    }

    /// label = "asm" "(" string { string } ")"
    fn label<'t>(input: Tokens<'t>, found: &mut Attributes) -> Parsed<'t, ()> {
        let (mut input, mut label) = (expect(input, "(")?, alloc::string::String::new());
        while let Some(part) = string(input.peek()) {
            label.push_str(part);
            input = input.next();
        }
        if label.is_empty() {
            return expected(input, "a symbol in quotes");
        }
        found.label = Some(label.into());
        Ok((expect(input, ")")?, ()))
    }

    /// `ty` as the attributes that make types change it. Those are taken out of `attributes`.
    pub(super) fn attributed(&mut self, ty: Term, attributes: &mut Attributes) -> Outcome<Term> {
        let (mut ty, mut qualifiers) = self.split(ty);
        if let Some(vector) = attributes.vector.take() {
            if !matches!(self.form(ty), Form::Builtin(_) | Form::Parameter { .. }) {
                refuse!(NotModelled, "a vector needs a built-in element type");
            }
            let (lanes, kind) = match vector {
                Vector::Lanes(lanes, kind) => (lanes, kind),
                Vector::Bytes(bytes) => {
                    ((u64::from(bytes) / self.sema.size_of(ty)?) as u32, VectorKind::Gnu)
                }
            };
            if lanes == 0 {
                refuse!(Invalid, "a vector cannot be empty");
            }
            ty = self.sema.term(Form::Vector(ty, lanes, kind))?;
        }
        qualifiers.space = attributes.address_space.take().or(qualifiers.space);
        self.sema.qualified(ty, qualifiers)
    }
}

impl Attributes {
    pub fn is_aligned(&self) -> bool {
        self.irregular || !self.alignments.is_empty()
    }

    fn call_by(&mut self, convention: Convention) -> Outcome<()> {
        check_combined(self.convention.replace(convention), convention)
    }

    fn mark_with(&mut self, mark: Name) -> Outcome<()> {
        if self.mark.replace(mark).is_some() {
            refuse!(NotModelled, "a parameter with several such attributes is not supported");
        }
        Ok(())
    }

    /// `__device__` may stand beside another space, which then decides.
    fn place_in(&mut self, space: Space) {
        if matches!(self.space, Space::Host | Space::Device) {
            self.space = space;
        }
    }
}

/// `regparm` adds to another convention, where any other replaces it.
pub(super) fn check_combined(earlier: Option<Convention>, later: Convention) -> Outcome<()> {
    let is_count = |it| matches!(it, Convention::Registers(_));
    if earlier.is_some_and(|it| is_count(it) != is_count(later)) {
        refuse!(NotModelled, "`regparm` is not supported beside a calling convention");
    }
    Ok(())
}

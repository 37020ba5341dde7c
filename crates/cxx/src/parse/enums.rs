//! Enumerations.

use alloc::vec::Vec;

use super::attributes::Attributes;
use super::{Locate, Parsed, Parser, expect, expected};
use crate::error::{Fault, Outcome, fault};
use crate::lex::{Name, Tokens};
use crate::model::*;
use crate::sema::Constant;

impl Parser<'_> {
    /// enum = "enum" [ "class" | "struct" ] class-head [ ":" type ] [ "{" enumerators "}" ]
    pub(super) fn enum_specifier<'t>(
        &mut self,
        input: Tokens<'t>,
        may_declare: bool,
    ) -> Parsed<'t, Term> {
        let scoped = matches!(input.next().peek(), "class" | "struct");
        let (name, mut attributes) = (input.skip(1 + usize::from(scoped)), Attributes::default());
        let (mut rest, path) = self.class_head(name, &mut attributes)?;
        if path.name.is_none() && !Self::opens_class(rest) {
            return expected(rest, "the name of an enumeration");
        }
        let has_base = rest.is(":") && !rest.next().is_kind(crate::lex::Kind::Number);
        let ty = self
            .tag(&path, Key::Enum, has_base || rest.is("{") || rest.is(";") && may_declare)
            .at(name)?;
        let Some(scope) = self.tag_of(ty) else { return Ok((rest, ty)) };
        self.sema.model.scopes[scope].scoped |= scoped;
        self.sema.model.scopes[scope].is_fixed |= scoped || has_base;
        self.sema.model.scopes[scope].abi_tags.append(&mut attributes.abi_tags);
        if has_base {
            let underlying;
            (rest, underlying) = self.deeper(|parser| {
                parser.within_header(|parser| parser.specifiers(rest.next(), false))
            })?;
            self.sema.model.scopes[scope].underlying = underlying.ty.map(|ty| self.unqualified(ty));
        }
        if rest.is("{") {
            let is_fixed = has_base || scoped || self.settings.target.is_msvc();
            if is_fixed && !has_base {
                self.sema.model.scopes[scope].underlying = Some(self.sema.builtin(Builtin::Int)?);
            }
            let end = self.skip_balanced(rest)?;
            if end.is("__attribute__") {
                self.attributes(end, &mut attributes)?;
            }
            let own = &mut self.sema.model.scopes[scope];
            (own.is_packed, own.alignments) = (attributes.is_packed, attributes.alignments);
            own.abi_tags.append(&mut attributes.abi_tags);
            rest = self.in_scope(scope, |parser| parser.enumerators(rest, ty, scope))?;
        }
        Ok((rest, ty))
    }

    /// enumerators = [ identifier attributes [ "=" expression ] { "," ... } [ "," ] ]
    fn enumerators<'t>(
        &mut self,
        open: Tokens<'t>,
        ty: Term,
        scope: ScopeId,
    ) -> Outcome<Tokens<'t>> {
        let (end, mut input) = (self.skip_balanced(open)?, open.next());
        let mut next = Ok(Constant { ty: self.sema.builtin(Builtin::Int)?, value: 0 });
        let mut values: Vec<(Name, Outcome<i128>)> = Vec::new();
        while input.at + 1 < end.at {
            let (name, rest) = (input, self.skip_value(input, false)?);
            let value = self.enumerator(name, rest, &next).at(name);
            if let Err(fault) = &value
                && fault.is_limit()
            {
                return Err(fault.clone());
            }
            // Until the closing brace an enumerator has the type of its value.
            let meaning = match &value {
                Ok(constant) => {
                    Meaning::Term(self.sema.term(Form::Integer(constant.ty, constant.value))?)
                }
                Err(fault) => Meaning::Unread(fault.clone()),
            };
            self.sema.declare(scope, &name.token().text, meaning);
            values.push((name.token().text.clone(), value.clone().map(|constant| constant.value)));
            next = value
                .map(|constant| Constant { value: constant.value.saturating_add(1), ..constant });
            input =
                if rest.raw() == "," { rest.next() } else { expect(rest, "}").map(|_| rest)? };
        }
        self.close_enum(ty, scope, values)?;
        Ok(end)
    }

    /// The value of the enumerator from `input` to `end`. Few symbols need it, so failure is kept.
    fn enumerator(
        &mut self,
        input: Tokens<'_>,
        end: Tokens<'_>,
        implicit: &Outcome<Constant>,
    ) -> Outcome<Constant> {
        let (rest, _) = self.identifier(input)?;
        let rest = self.skip_attributes(rest)?;
        let (rest, constant) = match rest.after("=") {
            Some(value) => {
                let (rest, expression) = self.within_header(|parser| {
                    parser.within(
                        super::Context { in_arguments: false, ..parser.context },
                        |parser| parser.expression(value),
                    )
                })?;
                (rest, self.sema.evaluate(expression)?)
            }
            None => (rest, implicit.as_ref().map_err(Fault::inherited).copied()?),
        };
        if rest.at != end.at {
            return Err(super::missing(rest, "`,` or `}`"));
        }
        match (self.scopes[self.context.scope].underlying, self.integer_type(constant.ty)) {
            (Some(underlying), _)
                if !input.until(end).iter().any(|it| it.is("="))
                    && self
                        .integer_type(underlying)
                        .is_some_and(|it| !self.holds(it, constant.value)) =>
            {
                Err(fault!(NotModelled, "this enumerator overflows its type"))
            }
            (Some(underlying), _) => self.sema.cast_constant(constant.value, underlying),
            (None, Some(builtin)) if self.holds(builtin, constant.value) => Ok(constant),
            (None, own) => {
                let ty = self.sema.builtin(self.wider(own.unwrap_or(Builtin::Int)))?;
                self.sema.cast_constant(constant.value, ty)
            }
        }
    }

    /// The type that an enumerator gets which is one more than `own` holds.
    fn wider(&self, own: Builtin) -> Builtin {
        use Builtin::*;
        let types = match self.holds(own, -1) {
            true => [Short, Int, Long, LongLong],
            false => [UnsignedShort, UnsignedInt, UnsignedLong, UnsignedLongLong],
        };
        types
            .into_iter()
            .find(|&it| self.integer_range(it) > self.integer_range(own))
            .unwrap_or(Int128)
    }

    fn close_enum(
        &mut self,
        ty: Term,
        scope: ScopeId,
        values: Vec<(Name, Outcome<i128>)>,
    ) -> Outcome<()> {
        if self.scopes[scope].underlying.is_none() {
            use Builtin::*;
            let holds_all = |builtin| {
                values.iter().flat_map(|(_, value)| value).all(|&value| self.holds(builtin, value))
            };
            let types = [
                UnsignedChar,
                SignedChar,
                UnsignedShort,
                Short,
                UnsignedInt,
                Int,
                UnsignedLong,
                Long,
                UnsignedLongLong,
                LongLong,
            ];
            let fitting = types
                .into_iter()
                .skip(if self.scopes[scope].is_packed { 0 } else { 4 })
                .find(|&builtin| holds_all(builtin));
            let promoted = [Int, UnsignedInt, Long, UnsignedLong, LongLong, UnsignedLongLong]
                .into_iter()
                .find(|&it| holds_all(it));
            self.sema.model.scopes[scope].promoted = promoted;
            self.sema.model.scopes[scope].unread =
                values.iter().find_map(|(_, value)| value.clone().err());
            let underlying = fitting
                .ok_or_else(|| fault!(Invalid, "no integer type holds all these enumerators"))?;
            self.sema.model.scopes[scope].underlying = Some(self.sema.builtin(underlying)?);
        }
        let Scope { scoped, parent, is_fixed, .. } = self.scopes[scope];
        self.sema.model.scopes[scope].range = range(&values).filter(|_| !is_fixed);
        for (name, value) in values {
            let ty = if self.is_c() { self.sema.builtin(Builtin::Int)? } else { ty };
            let meaning = match value {
                Ok(value) => Meaning::Term(self.sema.term(Form::Integer(ty, value))?),
                Err(fault) => Meaning::Unread(fault),
            };
            if let Some(parent) = parent.filter(|_| !scoped) {
                self.sema.declare(parent, &name, meaning.clone());
            }
            self.sema.declare(scope, &name, meaning);
        }
        self.sema.model.scopes[scope].body = Body::Complete;
        Ok(())
    }
}

/// The values of the narrowest bit-field that holds all of `values`, if they are known.
fn range(values: &[(Name, Outcome<i128>)]) -> Option<(i128, i128)> {
    let (mut most, mut is_signed) = (0, false);
    for (_, value) in values {
        let value = *value.as_ref().ok()?;
        (most, is_signed) = (most | value.max(!value), is_signed || value < 0);
    }
    let most = i128::MAX >> (most.leading_zeros() - 1);
    Some(if is_signed { (!most, most) } else { (0, most.max(1)) })
}

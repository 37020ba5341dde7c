//! Declarators: the name, and the pointers, arrays and functions around it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::attributes::Attributes;
use super::keywords::Keyword;
use super::names::{Path, Qualifier};
use super::parameters::Own;
use super::specifiers::Specifiers;
use super::{Locate, Parsed, Parser, expect, expected};
use crate::error::{Outcome, Place, refuse};
use crate::lex::{Kind, Name, Tokens};
use crate::model::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    /// As a parameter is.
    Optional,
    /// As a typedef is: like a parameter, but its array does not decay.
    Alias,
    Abstract,
}

/// The name that a declarator declares.
#[derive(Clone, Debug)]
pub(super) struct Declared {
    pub name: FunctionName,
    pub qualifier: Option<Qualifier>,
    pub args: Option<List>,
    pub place: Place,
}

pub(super) struct Declarator {
    pub ty: Term,
    pub declared: Option<Declared>,
    pub is_pack: bool,
    /// Those of the specifiers too.
    pub attributes: Attributes,
    /// Of the function that it declares.
    pub own: Option<Box<Own>>,
}

impl Declarator {
    pub fn identifier(&self) -> Option<&Name> {
        match &self.declared.as_ref()?.name {
            FunctionName::Identifier(name) => Some(name),
            _ => None,
        }
    }
}

/// One step from the specifiers' type towards the declared one.
pub(super) enum Step {
    Pointer,
    BlockPointer,
    Reference(Reference),
    MemberPointer(Term),
    Qualify(Qualifiers),
    Convention(Convention),
    /// A `__ptr32` or a `__ptr64` on the pointer before it.
    Resize(AddressSpace),
    Array(Option<Term>),
    /// The result is void unless it trails, which the flag says.
    Function(Signature, bool),
}

const OPERATORS: [&str; 38] = [
    "+", "-", "*", "/", "%", "^", "&", "|", "~", "!", "=", "<", ">", "+=", "-=", "*=", "/=", "%=",
    "^=", "&=", "|=", "<<", ">>", "<<=", ">>=", "==", "!=", "<=", ">=", "<=>", "&&", "||", "++",
    "--", ",", "->*", "->", "co_await",
];

impl Parser<'_> {
    /// A declarator and any attributes after it. Without a type in `specifiers`, void is taken.
    pub(super) fn declarator<'t>(
        &mut self,
        input: Tokens<'t>,
        specifiers: &Specifiers,
        naming: Naming,
    ) -> Parsed<'t, Declarator> {
        let ty = specifiers.ty.map_or_else(|| self.sema.builtin(Builtin::Void), Ok)?;
        let attributes = specifiers.attributes.clone();
        let mut found = Declarator { ty, declared: None, is_pack: false, attributes, own: None };
        // A qualified name moves the rest of the declarator into its scope.
        let (rest, steps) =
            self.within(self.context, |parser| parser.steps(input, naming, &mut found))?;
        let rest = self.attributes(rest, &mut found.attributes)?;
        let is_source = !self.reads_text()
            || input.all.iter().rev().take(2).any(|last| last.is(";") || last.is("}"));
        self.finish(&mut found, steps, is_source).at(input)?;
        Ok((rest, found))
    }

    #[inline(never)]
    fn finish(
        &mut self,
        found: &mut Declarator,
        mut steps: Vec<Step>,
        is_source: bool,
    ) -> Outcome<()> {
        if let Some(Declared { name: FunctionName::Conversion(result), .. }) = found.declared {
            if is_source && found.attributes.convention.is_some() {
                refuse!(
                    NotModelled,
                    "a calling convention is not supported on a conversion function"
                );
            }
            found.ty = result;
            // An MSVC demangler also spells the type before the name.
            steps.retain(|step| matches!(step, Step::Function(..) | Step::Convention(_)));
        }
        // A convention outside the declarator is that of the function nearest to the name.
        if let Some(convention) = found.attributes.convention {
            let function = steps.iter().rposition(|step| matches!(step, Step::Function(..)));
            steps.insert(function.map_or(0, |index| index + 1), Step::Convention(convention));
        }
        // A typedef's `__cdecl` is no more than the default, which a member has one of its own for.
        let ty = self.sema.without_convention(found.ty, Convention::Cdecl)?;
        let mut ty = self.attributed(ty, &mut found.attributes)?;
        let behind_qualifier = self.function_behind_qualifier(ty).filter(|_| is_source);
        // A convention that found no function before it waits for the next. So does a second one
        // in demangled text, while in source it replaces the first.
        let (mut waiting, mut has_convention) = (None, false);
        for step in steps {
            ty = match step {
                Step::Convention(convention) => {
                    found.attributes.convention = Some(convention);
                    let applied = if has_convention && !is_source {
                        None
                    } else {
                        self.with_convention(ty, convention, behind_qualifier)?
                    };
                    has_convention |= applied.is_some();
                    waiting = applied.is_none().then_some(convention);
                    applied.unwrap_or(ty)
                }
                Step::Function(signature, trails) => {
                    let result = if trails { signature.result } else { ty };
                    let ty = self.sema.function(Signature { result, ..signature })?;
                    has_convention = waiting.is_some();
                    waiting
                        .take()
                        .map_or(Ok(None), |convention| {
                            self.with_convention(ty, convention, behind_qualifier)
                        })?
                        .unwrap_or(ty)
                }
                step => self.derive(ty, &step)?,
            };
        }
        let Attributes { no_return, no_throw, is_wide, .. } = found.attributes;
        if is_wide == Some(false) {
            refuse!(NotModelled, "`__ptr32` is supported only after a `*`");
        }
        // To GCC, `nothrow` is no part of a type.
        let no_throw =
            no_throw && self.sema.spelling().has_clang_types && !self.sema.is_before(2017);
        found.ty = if no_return || no_throw {
            self.with_promises(ty, no_return, no_throw, behind_qualifier)?
        } else {
            ty
        };
        Ok(())
    }

    pub(super) fn derive(&mut self, ty: Term, step: &Step) -> Outcome<Term> {
        match *step {
            Step::Pointer => self.sema.pointer(ty),
            Step::BlockPointer => self.sema.term(Form::BlockPointer(ty)),
            Step::Reference(kind) => self.sema.reference(ty, kind),
            Step::MemberPointer(class) => self.sema.member_pointer(class, ty),
            Step::Qualify(qualifiers) => self.sema.qualified(ty, qualifiers),
            Step::Array(bound) => self.sema.array(ty, bound),
            Step::Resize(space) => match *self.form(ty) {
                Form::Pointer(pointee)
                    if self.signature(pointee).is_none()
                        && !self.is_dependent(pointee)
                        && self.settings.target.is_msvc() =>
                {
                    self.sema
                        .qualified(pointee, Qualifiers::in_space(space))
                        .and_then(|it| self.sema.pointer(it))
                }
                _ => refuse!(NotModelled, "`__ptr32` and `__ptr64` are not supported on this type"),
            },
            Step::Convention(_) | Step::Function(..) => Ok(ty),
        }
    }

    /// declarator = { pointer } ( "(" declarator ")" | [ "..." ] [ declared-name ] ) { suffix }
    fn steps<'t>(
        &mut self,
        input: Tokens<'t>,
        naming: Naming,
        found: &mut Declarator,
    ) -> Parsed<'t, Vec<Step>> {
        let (mut input, mut steps) = self.pointers(input, &mut found.attributes)?;
        let mut inner = Vec::new();
        if self.opens_declarator(input, naming)? {
            (input, inner) = self.deeper(|parser| parser.steps(input.next(), naming, found))?;
            input = expect(input, ")")?;
        } else if naming != Naming::Abstract {
            if naming == Naming::Optional && input.is("...") {
                (input, found.is_pack) = (input.next(), true);
            }
            if naming == Naming::Required || self.is_identifier(input) {
                input = self.declared_name(input, naming, found)?.0;
            }
        }
        let first_suffix = steps.len();
        loop {
            if input.is("[") {
                input = self.attributes(input, &mut found.attributes)?;
            }
            let is_own =
                naming == Naming::Required && inner.is_empty() && steps.len() == first_suffix;
            let (rest, step) = match input.peek() {
                "[" => self.array_suffix(
                    input.next(),
                    naming == Naming::Optional && inner.is_empty() && steps.len() == first_suffix,
                )?,
                "(" if naming == Naming::Abstract && self.starts_named_value(input.next())? => {
                    break;
                }
                "(" if !is_own || !self.opens_initializer(input.next(), found)? => {
                    self.deeper(|parser| parser.function_suffix(input.next(), is_own, found))?
                }
                _ => break,
            };
            steps.push(step);
            input = rest;
        }
        steps[first_suffix..].reverse();
        steps.append(&mut inner);
        Ok((input, steps))
    }

    /// pointer = "*" | "&" | "&&" | "^" | path "::" "*" | qualifier | attribute
    pub(super) fn pointers<'t>(
        &mut self,
        mut input: Tokens<'t>,
        attributes: &mut Attributes,
    ) -> Parsed<'t, Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            if self.starts_attribute(input) {
                let outer = attributes.convention.take();
                input = self.attributes(input, attributes)?;
                steps.extend(
                    core::mem::replace(&mut attributes.convention, outer).map(Step::Convention),
                );
                steps.extend(
                    attributes
                        .address_space
                        .take()
                        .map(|space| Step::Qualify(Qualifiers::in_space(space))),
                );
                let (is_wide, is_unsigned) =
                    (attributes.is_wide.take(), core::mem::take(&mut attributes.is_unsigned));
                let is_foreign =
                    |&is_wide: &bool| is_unsigned || is_wide == self.settings.target.is_32_bit();
                steps.extend(
                    is_wide
                        .filter(is_foreign)
                        .map(|is_wide| Step::Resize(AddressSpace::Sized { is_wide, is_unsigned })),
                );
            }
            steps.push(match (input.peek(), self.keyword(input)) {
                ("*", _) => Step::Pointer,
                ("^", _) => Step::BlockPointer,
                ("&", _) => Step::Reference(Reference::Lvalue),
                ("&&", _) => Step::Reference(Reference::Rvalue),
                (_, Some(Keyword::Qualifier(qualifiers))) if !steps.is_empty() => {
                    Step::Qualify(qualifiers)
                }
                _ => match self.member_pointer_class(input)? {
                    Some((star, qualifier)) => {
                        let class = self.qualifier_type(qualifier).at(input)?;
                        input = star;
                        Step::MemberPointer(class)
                    }
                    None => return Ok((input, steps)),
                },
            });
            input = input.next();
        }
    }

    /// The `*` of `path::*` and the class before it, if that comes next.
    fn member_pointer_class<'t>(
        &mut self,
        input: Tokens<'t>,
    ) -> Outcome<Option<(Tokens<'t>, Qualifier)>> {
        let is_computed = input.is("decltype") && self.skip_balanced(input.next())?.is("::");
        if !self.starts_path(input) && !is_computed
            || self.is_identifier(input) && !matches!(input.next().peek(), "::" | "<")
        {
            return Ok(None);
        }
        let (rest, path) = self.path(input)?;
        Ok(path
            .qualifier
            .filter(|_| path.name.is_none() && rest.is("*"))
            .map(|class| (rest, class)))
    }

    /// Whether a pointer comes next, after a `(`.
    pub(super) fn opens_pointer(&mut self, input: Tokens<'_>) -> Outcome<bool> {
        let input = self.skip_attributes(input)?;
        Ok(matches!(input.peek(), "*" | "&" | "&&" | "^")
            || self.member_pointer_class(input)?.is_some())
    }

    /// Whether a `(` that comes next holds a declarator, and not parameters.
    fn opens_declarator(&mut self, input: Tokens<'_>, naming: Naming) -> Outcome<bool> {
        let Some(inside) = input.after("(") else { return Ok(false) };
        if self.anonymous_namespace(input).is_some() {
            return Ok(false);
        }
        if naming == Naming::Required || self.opens_pointer(inside)? {
            return Ok(true);
        }
        if self.is_identifier(inside)
            && inside.next().is(")")
            && naming != Naming::Abstract
            && !self.context.demangled
        {
            let (_, path) = self.path(inside)?;
            let is_declared = self.find(&path, Wanted::Any)?.is_some();
            if !is_declared && !matches!(inside.skip(2).peek(), "(" | "[") {
                return Err(self.undeclared(&path).at(inside.place()));
            }
            return Ok(!is_declared || !self.starts_type(inside)?);
        }
        Ok(matches!(inside.peek(), "(" | "[")
            && !self.starts_path(inside)
            && !self.starts_attribute(inside))
    }

    /// Whether the name of a value comes next, which makes `int(x)` a cast and not a function type.
    fn starts_named_value(&mut self, input: Tokens<'_>) -> Outcome<bool> {
        Ok(self.starts_path(input) && !self.starts_type(input)?)
    }

    /// Whether a `(` after a declared name holds its initializer.
    fn opens_initializer(&mut self, inside: Tokens<'_>, found: &Declarator) -> Outcome<bool> {
        if found.identifier().is_none() || matches!(inside.peek(), ")" | "..." | "this" | "") {
            return Ok(false);
        }
        if self.starts_path(inside)
            && matches!(self.path(inside)?.1.qualifier, Some(Qualifier::Dependent(_)))
        {
            return Ok(false);
        }
        Ok(!self.is_builtin(found.ty, Builtin::Void)
            && (!self.starts_type(inside)? || self.starts_construction(inside)?))
    }

    /// Whether the type that comes next has braces or a literal after it, as no parameter's does.
    fn starts_construction(&mut self, input: Tokens<'_>) -> Outcome<bool> {
        let rest = match self.keyword(input) {
            Some(Keyword::Builtin(_) | Keyword::Modifier) => input.next(),
            None if self.starts_path(input) => self.path(input)?.0,
            _ => return Ok(false),
        };
        Ok(rest.is("{")
            || rest.is("(")
                && [Kind::Number, Kind::Character, Kind::String]
                    .into_iter()
                    .any(|it| rest.next().is_kind(it)))
    }

    /// array-suffix = "[" [ expression ] "]"
    ///
    /// The bound of a parameter is dropped, so it may be anything.
    fn array_suffix<'t>(&mut self, input: Tokens<'t>, of_parameter: bool) -> Parsed<'t, Step> {
        if input.is("]") {
            return Ok((input.next(), Step::Array(None)));
        }
        let read = self.enclosed_expression(input).and_then(|(rest, bound)| {
            if !self.is_dependent(bound) {
                self.sema.evaluate(bound).at(input)?;
            }
            Ok((expect(rest, "]")?, Step::Array(Some(bound))))
        });
        match read {
            Err(nom::Err::Error(_))
                if of_parameter
                    && self.keyword(input).is_none_or(|_| {
                        input.is("static") && self.keyword(input.next()).is_none()
                    }) =>
            {
                Ok((self.skip_balanced(Tokens { at: input.at - 1, ..input })?, Step::Array(None)))
            }
            other => other,
        }
    }

    /// declared-name = path | [ path "::" ] ( "~" identifier | operator-name )
    #[inline(never)]
    fn declared_name<'t>(
        &mut self,
        input: Tokens<'t>,
        naming: Naming,
        found: &mut Declarator,
    ) -> Parsed<'t, ()> {
        let (rest, path) = match input.peek() {
            "~" | "operator" if !self.is_c() => (input, Path::default()),
            _ if matches!(naming, Naming::Optional | Naming::Alias) => {
                (input.next(), Path { name: Some(input.token().text.clone()), ..Path::default() })
            }
            _ => self.path(input)?,
        };
        let Path { qualifier, name, mut args, abi_tags, .. } = path;
        found.attributes.abi_tags.extend(abi_tags);
        let class = match qualifier {
            Some(Qualifier::Scope(scope)) => self.move_into(scope).map(|()| scope)?,
            _ => self.owner(),
        };
        let is_class = naming == Naming::Required && self.scopes[class].kind == ScopeKind::Class;
        let (rest, name) = match name {
            Some(name)
                if is_class && self.scopes[class].name.as_ref() == Some(&name) && rest.is("(") =>
            {
                (rest, FunctionName::Constructor)
            }
            Some(name) => (rest, FunctionName::Identifier(name)),
            None if rest.is("~") => self.destructor_name(rest.next(), class, qualifier)?,
            None => {
                let (rest, name) = self.operator_name(expect(rest, "operator")?)?;
                let rest = Self::spelled_tags(rest, &mut found.attributes.abi_tags)?;
                let (rest, given) = if rest.is("<") {
                    self.template_arguments(rest).map(|(rest, args)| (rest, Some(args)))?
                } else {
                    (rest, None)
                };
                args = given;
                (rest, name)
            }
        };
        found.declared = Some(Declared { name, qualifier, args, place: input.place() });
        Ok((rest, ()))
    }

    /// Goes on in `scope`, where any template parameters are still seen. Demangled text spells
    /// each name from the global namespace.
    fn move_into(&mut self, scope: ScopeId) -> Outcome<()> {
        if self.scopes[scope].assumed {
            return Ok(());
        }
        self.sema.complete(scope)?;
        let current = self.context.scope;
        self.context.scope = scope;
        if self.scopes[current].kind == ScopeKind::Block {
            let block = self.sema.new_block(scope)?;
            self.sema.import(block, current);
            self.context.scope = block;
        }
        Ok(())
    }

    fn destructor_name<'t>(
        &mut self,
        input: Tokens<'t>,
        class: ScopeId,
        qualifier: Option<Qualifier>,
    ) -> Parsed<'t, FunctionName> {
        let is_dependent = matches!(qualifier, Some(Qualifier::Dependent(_)));
        if !is_dependent && self.scopes[class].name.as_deref() != Some(input.peek()) {
            return expected(input, "the name of the destructor's class");
        }
        let rest = input.next();
        let rest = if rest.is("<") { self.template_arguments(rest)?.0 } else { rest };
        Ok((rest, FunctionName::Destructor))
    }

    /// operator-name = "operator" ( punctuator | ( "new" | "delete" ) [ "[" "]" ] | '""' word | type )
    pub(super) fn operator_name<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, FunctionName> {
        let (rest, symbol) = input.operator();
        let has_brackets = rest.is("[") && rest.next().is("]");
        let (rest, operator) = match symbol {
            "(" => (expect(rest, ")")?, "()"),
            "[" => (expect(rest, "]")?, "[]"),
            "new" if has_brackets => (rest.skip(2), "new[]"),
            "delete" if has_brackets => (rest.skip(2), "delete[]"),
            "new" => (rest, "new"),
            "delete" => (rest, "delete"),
            "\"\"" if rest.is_kind(Kind::Word) => {
                return Ok((rest.next(), FunctionName::LiteralOperator(rest.token().text.clone())));
            }
            _ if let Some(&operator) = OPERATORS.iter().find(|&&operator| operator == symbol) => {
                (rest, operator)
            }
            _ => {
                let (rest, mut specifiers) =
                    self.deeper(|parser| parser.specifiers(input, false))?;
                let (rest, steps) = self.pointers(rest, &mut specifiers.attributes)?;
                if self.context.demangled && rest.previous().is_some_and(|token| token.is("]")) {
                    refuse!(NotModelled at input, "this ABI tag may be the type's or the function's");
                }
                let Some(ty) = specifiers.ty else { refuse!(Syntax at input, "expected a type") };
                let ty = steps.iter().try_fold(ty, |ty, step| self.derive(ty, step)).at(input)?;
                return Ok((rest, FunctionName::Conversion(ty)));
            }
        };
        Ok((rest, FunctionName::Operator(operator)))
    }
}

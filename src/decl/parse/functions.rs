//! Parameter lists, and the declarations of functions.

use alloc::vec::Vec;

use super::declarations::Head;
use super::declarators::{Declarator, Declared, Naming, Step};
use super::keywords::Keyword;
use super::names::Qualifier;
use super::specifiers::Specifiers;
use super::{Locate, Parsed, expect, expected};
use crate::decl::Unit;
use crate::decl::error::{Outcome, fault, refuse};
use crate::decl::lex::{Name, Tokens};
use crate::decl::model::*;
use crate::decl::sema::Wanted;
use crate::decl::unit::Context;

#[derive(Default)]
struct Parameters {
    types: Vec<Term>,
    names: Vec<Option<Name>>,
    variadic: bool,
}

impl Unit {
    /// function-suffix = "(" parameters ")" { qualifier } [ "&" | "&&" ] [ exceptions ] [ "->" type ]
    ///
    /// `is_own` says that it is the declared function's, and not part of some type.
    pub(super) fn function_suffix<'t>(
        &mut self,
        input: Tokens<'t>,
        is_own: bool,
        found: &mut Declarator,
    ) -> Parsed<'t, Step> {
        let context = Context {
            in_arguments: false,
            prototypes: self.context.prototypes + 1,
            ..self.context
        };
        self.within(context, |unit| {
            let (mut input, Parameters { types, names, variadic }) =
                unit.deeper(|unit| unit.parameters(input))?;
            if is_own {
                found.parameter_names = names;
            }
            let mut this = Qualifiers::NONE;
            while let Some(Keyword::Qualifier(qualifiers)) = unit.keyword(input) {
                (input, this) = (input.next(), this | qualifiers);
            }
            let (input, reference) = match input.peek() {
                "&" => (input.next(), Some(Reference::Lvalue)),
                "&&" => (input.next(), Some(Reference::Rvalue)),
                _ => (input, None),
            };
            let (input, noexcept) = unit.exceptions(input, is_own)?;
            let (input, trails) = unit.attributes(input, &mut found.attributes)?.optional("->");
            unit.context.prototypes -= 1;
            let (input, result) =
                if trails { unit.type_id(input)? } else { (input, unit.builtin(Builtin::Void)?) };
            let signature = Signature {
                result,
                params: types.into(),
                variadic,
                this,
                reference,
                noexcept,
                convention: None,
            };
            Ok((input, Step::Function(signature, trails)))
        })
    }

    /// exceptions = "noexcept" [ "(" expression ")" ] | "throw" "(" ")"
    ///
    /// A function's own condition is in no symbol, so it is not read.
    fn exceptions<'t>(&mut self, input: Tokens<'t>, is_own: bool) -> Parsed<'t, Option<Term>> {
        let (rest, inside) = (input.next(), input.skip(2));
        let is_literal = matches!(inside.peek(), "true" | "false") && inside.next().is(")");
        let (rest, condition) = match (input.peek(), rest.is("(")) {
            ("noexcept", false) => (rest, self.integer(Builtin::Bool, 1)?),
            ("noexcept", true) if is_own && !is_literal => {
                (self.skip_balanced(rest)?, self.term(Form::Opaque("noexcept".into()))?)
            }
            ("noexcept", true) => {
                let (rest, condition) = self.enclosed_expression(inside)?;
                (expect(rest, ")")?, condition)
            }
            ("throw", true) => {
                (self.skip_balanced(rest)?, self.integer(Builtin::Bool, inside.is(")").into())?)
            }
            _ => return Ok((input, None)),
        };
        Ok((rest, Some(condition)))
    }

    /// parameters = [ parameter [ "=" value ] { "," parameter [ "=" value ] } ] [ [ "," ] "..." ] ")"
    fn parameters<'t>(&mut self, mut input: Tokens<'t>) -> Parsed<'t, Parameters> {
        let (mut list, mut block, mut more) = (Parameters::default(), None, !input.is(")"));
        while more && !input.is("...") {
            if input.is("this") {
                refuse!(Unknown at input, "an explicit object parameter is not supported");
            }
            let (rest, specifiers) = self.specifiers(input, false)?;
            let (rest, parameter) = self.declarator(rest, &specifiers, Naming::Optional)?;
            if list.types.is_empty()
                && rest.is(")")
                && *self.form(parameter.ty) == Form::Builtin(Builtin::Void)
            {
                return Ok((rest.next(), list));
            }
            self.add_parameter(&parameter, &mut list, &mut block).at(input)?;
            let rest = rest.after("=").map_or(Ok(rest), |value| self.skip_value(value, false))?;
            (input, more) = rest.optional(",");
        }
        let (input, variadic) = input.optional("...");
        list.variadic |= variadic;
        match input.after(")") {
            Some(rest) => Ok((rest, list)),
            None => expected(input, "`,` or `)`"),
        }
    }

    #[inline(never)]
    fn add_parameter(
        &mut self,
        parameter: &Declarator,
        list: &mut Parameters,
        block: &mut Option<ScopeId>,
    ) -> Outcome<()> {
        if self.has_placeholder(parameter.ty)? {
            refuse!(
                Unknown,
                "a parameter of type `auto` is not supported; name the template parameter"
            );
        }
        let ty = match self.form(parameter.ty) {
            Form::Array(..) => self.in_default_space(parameter.ty, AddressSpace::Private)?,
            _ => parameter.ty,
        };
        let (index, is_pack) =
            (list.types.len() as u32, parameter.is_pack && self.terms[ty].unexpanded);
        list.variadic |= parameter.is_pack && !is_pack;
        if is_pack {
            self.expand(ty, &mut list.types)?;
        } else {
            list.types.push(ty);
        }
        list.names.push(parameter.identifier().cloned());
        let Some(name) = parameter.identifier() else { return Ok(()) };
        let meaning = if is_pack {
            Meaning::Unread(fault!(
                Unknown,
                "the use of the pack `{name}` in a signature is not supported"
            ))
        } else {
            let ty = if let Form::Qualified(..) = self.form(ty) { ty } else { self.adjusted(ty)? };
            Meaning::Term(self.term(Form::Argument {
                level: self.context.prototypes - 1,
                index,
                ty,
            })?)
        };
        if block.is_none() {
            self.context.scope = self.new_block(self.context.scope)?;
            *block = Some(self.context.scope);
        }
        self.declare(self.context.scope, name, meaning);
        Ok(())
    }

    /// function-end = { "override" | "final" } [ "=" ( "0" | "default" | "delete" ) | body ]
    ///
    /// Says whether there was a body, which ends the declaration.
    #[inline(never)]
    pub(super) fn function_declaration<'t>(
        &mut self,
        mut input: Tokens<'t>,
        specifiers: &Specifiers,
        mut declarator: Declarator,
        declared: Declared,
        head: &Head,
    ) -> Parsed<'t, bool> {
        let mut is_virtual = specifiers.is_virtual;
        while matches!(input.peek(), "override" | "final") {
            (input, is_virtual) =
                (self.attributes(input.next(), &mut declarator.attributes)?, true);
        }
        if input.is("::") && self.reads_text() {
            refuse!(Unknown at input, "the text of a name inside a function does not determine its symbol, which also numbers it");
        }
        if input.is("requires") {
            refuse!(Unknown at input, "constraints are not supported");
        }
        let has_body = matches!(input.peek(), "{" | ":" | "try") || input.raw() == "{";
        let rest = match (input.peek(), input.next().peek()) {
            ("=", "0" | "default" | "delete") => input.skip(2),
            _ if has_body => self.skip_body(input)?,
            _ => input,
        };
        if !has_body {
            self.check_declarator_end(rest)?;
        }
        let place = declared.place;
        let Some(mut function) = self
            .new_function(specifiers, &declarator, &declared, head)
            .map_err(|fault| fault.at(place))?
        else {
            return Ok((rest, has_body));
        };
        function.is_virtual = is_virtual || input.is("=") && input.next().is("0");
        if let Some(result) = self.signature(declarator.ty).map(|signature| signature.result) {
            function.linkage.hides_tags = self.may_deduce_tags(result, input.until(rest))?;
        }
        function.deleted = input.is("=") && input.next().is("delete");
        if specifiers.is_constexpr && input.is("{") {
            let parameters = function.parameters.clone().unwrap_or_default();
            let text = Deferred {
                horizon: self.defer(input).horizon.saturating_add(1),
                ..self.defer(input)
            };
            function.body = Some((declarator.parameter_names, Pattern { parameters, text }));
        }
        self.enter_function(function, &declared, head).map_err(|fault| fault.at(place))?;
        Ok((rest, has_body))
    }

    /// The function as this declaration has it, unless it has no symbol of its own.
    fn new_function(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        declared: &Declared,
        head: &Head,
    ) -> Outcome<Option<Function>> {
        let is_named_friend =
            specifiers.is_friend && (declared.qualifier.is_some() || declared.args.is_some());
        let scope = match declared.qualifier {
            Some(Qualifier::Dependent(_)) => return Ok(None),
            _ if is_named_friend => return Ok(None),
            Some(Qualifier::Scope(scope)) => scope,
            None if specifiers.is_friend => self.enclosing(|kind| kind == ScopeKind::Namespace),
            None => self.owner(),
        };
        if self.scopes[scope].kind == ScopeKind::Undeclared {
            self.settle_scope(scope, specifiers, declarator, declared)?;
        }
        let is_member = self.scopes[scope].kind == ScopeKind::Class;
        let is_special = matches!(
            declared.name,
            FunctionName::Constructor | FunctionName::Destructor | FunctionName::Conversion(_)
        );
        let has_qualifiers = self
            .signature(declarator.ty)
            .is_some_and(|s| s.this != Qualifiers::NONE || s.reference.is_some());
        if !is_member && (is_special || has_qualifiers || specifiers.is_virtual) {
            refuse!(Invalid, "only a member of a class can be declared so");
        }
        let lacks_result = specifiers.ty.is_none() && !is_special;
        if lacks_result
            && (!self.reads_text() || self.scopes[self.owner()].kind == ScopeKind::Class)
        {
            refuse!(Syntax, "expected a return type");
        }
        let allocates = matches!(
            declared.name,
            FunctionName::Operator("new" | "new[]" | "delete" | "delete[]")
        );
        let mut linkage = self.declared_linkage(scope, specifiers, declarator, declared);
        linkage.is_static |= is_member && allocates;
        linkage.extern_c &=
            matches!(declared.name, FunctionName::Identifier(_)) && matches!(head, Head::None);
        Ok(Some(Function {
            name: declared.name.clone(),
            scope,
            ty: Ok(declarator.ty),
            linkage,
            parameters: head.parameters().cloned(),
            instance: None,
            is_virtual: false,
            kernel: declarator.attributes.kernel,
            overloadable: declarator.attributes.overloadable,
            deleted: false,
            lacks_result,
            body: None,
        }))
    }

    /// Decides whether an undeclared scope is a class, if the declaration of a function in it tells.
    fn settle_scope(
        &mut self,
        scope: ScopeId,
        specifiers: &Specifiers,
        declarator: &Declarator,
        declared: &Declared,
    ) -> Outcome<()> {
        let signature = self.signature(declarator.ty);
        let is_member = self.context.access.is_some()
            || specifiers.is_virtual
            || signature.is_some_and(|signature| {
                signature.this != Qualifiers::NONE || signature.reference.is_some()
            })
            || matches!(
                declared.name,
                FunctionName::Destructor
                    | FunctionName::Conversion(_)
                    | FunctionName::Operator("=" | "()" | "[]" | "->")
            );
        if is_member {
            self.scopes[scope].kind = ScopeKind::Class;
        } else if specifiers.is_static {
            refuse!(
                Unknown,
                "`{}` is not declared, and `static` means one thing in a class and another in a namespace",
                self.scope_name(scope)
            );
        } else if declarator.attributes.convention.is_some() {
            // Microsoft's demangled text gives every member its access.
            self.scopes[scope].kind = ScopeKind::Namespace;
        }
        Ok(())
    }

    pub(super) fn declared_linkage(
        &self,
        scope: ScopeId,
        specifiers: &Specifiers,
        declarator: &Declarator,
        declared: &Declared,
    ) -> Linkage {
        let is_member = self.scopes[scope].kind == ScopeKind::Class;
        let internal = specifiers.is_static && !is_member;
        Linkage {
            is_static: specifiers.is_static,
            internal,
            extern_c: self.is_opencl() || self.context.extern_c && !is_member && !internal,
            access: self.context.access.filter(|_| is_member),
            label: declarator.attributes.label.clone(),
            abi_tags: declarator.attributes.abi_tags.clone(),
            hides_tags: false,
            place: declared.place,
        }
    }

    /// Finds the function that a declaration names, or adds it.
    fn enter_function(
        &mut self,
        mut function: Function,
        declared: &Declared,
        head: &Head,
    ) -> Outcome<()> {
        let (scope, is_template) = (function.scope, function.parameters.is_some());
        let names_instance =
            declared.args.is_some() || matches!(head, Head::Specialization | Head::Instantiation);
        if function.lacks_result
            && declared.qualifier.is_some()
            && self.scopes[scope].name.clone().map(FunctionName::Identifier).as_ref()
                == Some(&function.name)
        {
            match self.scopes[scope].kind {
                ScopeKind::Class => {
                    (function.name, function.lacks_result) = (FunctionName::Constructor, false)
                }
                ScopeKind::Undeclared => refuse!(
                    Unknown,
                    "this is a constructor if `{0}` is a class, and not if it is a namespace; declare `{0}` first",
                    self.scope_name(scope)
                ),
                _ => {}
            }
        }
        let homes = if declared.qualifier.is_some() || names_instance {
            self.inline_set(scope)?
        } else {
            Vec::from([scope])
        };
        let mut earlier = None;
        for &home in homes.iter().filter(|_| declared.args.is_none()) {
            earlier = earlier.or(self.earlier_function(home, &function)?);
        }
        let id = match earlier {
            Some(id) if !names_instance || self.scopes[scope].instantiated => {
                self.redeclare_function(id, function);
                id
            }
            _ if names_instance => self.named_instance(&function, declared, &homes)?,
            _ => {
                self.check_new_function(&function, declared)?;
                self.add_function(function)?
            }
        };
        let name = self.functions[id].name.key();
        match (is_template, self.functions[id].deleted) {
            (true, _) => self.note_symbolless(|| {
                fault!(Invalid, "the template `{name}` has no symbol; instantiate it")
                    .at(declared.place)
            }),
            (_, true) => self.note_symbolless(|| {
                fault!(Invalid, "`{name}` is deleted, and has no symbol").at(declared.place)
            }),
            _ => {
                self.functions[id].linkage.place = declared.place;
                self.record(Entity::Function(id));
            }
        }
        Ok(())
    }

    fn check_new_function(&mut self, function: &Function, declared: &Declared) -> Outcome<()> {
        let (scope, name) = (function.scope, function.name.key());
        let is_outside = declared.qualifier.is_some() && scope != self.owner();
        let unread = match self.own(scope, &name, Wanted::Any) {
            Some(Meaning::Unread(fault)) => Some(fault),
            Some(Meaning::Functions(overloads)) => overloads.unread.clone(),
            _ => None,
        };
        match unread {
            // This may be the same function, whose linkage that declaration gave.
            Some(fault)
                if is_outside
                    || function.lacks_result
                    || fault.hides_linkage()
                        && !function.linkage.internal
                        && self.scopes[scope].kind != ScopeKind::Class =>
            {
                Err(fault.inherited())
            }
            _ if is_outside && matches!(self.scopes[scope].body, Body::Complete) => {
                refuse!(
                    Invalid,
                    "`{}` is not declared with these parameters",
                    self.qualified_name(scope, &name)
                )
            }
            _ if is_outside && !self.reads_text() => {
                refuse!(
                    Unknown,
                    "`{}` is not declared with these parameters",
                    self.qualified_name(scope, &name)
                )
            }
            _ => Ok(()),
        }
    }

    /// The instance that an explicit instantiation or specialization names.
    fn named_instance(
        &mut self,
        function: &Function,
        declared: &Declared,
        homes: &[ScopeId],
    ) -> Outcome<FunctionId> {
        let (name, mut candidates) = (function.name.key(), Vec::new());
        for &home in homes {
            match self.own(home, &name, Wanted::Any) {
                Some(Meaning::Unread(fault)) => return Err(fault.inherited()),
                Some(Meaning::Functions(overloads)) => {
                    overloads.unread.as_ref().map_or(Ok(()), |fault| Err(fault.inherited()))?;
                    candidates.extend(&overloads.functions);
                }
                _ => {}
            }
        }
        let given = declared.args.as_deref().unwrap_or(&[]);
        let mut ty = function.ty.clone()?;
        if let (true, Some(signature)) = (function.lacks_result, self.signature(ty).cloned()) {
            let result = self.term(Form::Auto { decltype: false })?;
            ty = self.term(Form::Function(Signature { result, ..signature }))?;
        }
        self.pick_instance(&name, &candidates, given, Some(ty))
    }
}

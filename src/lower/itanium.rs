//! Entities and names as an Itanium tree.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use kmangle_cxx::Name;
use kmangle_cxx::Sema;
use kmangle_cxx::error::{Outcome, refuse};
use kmangle_cxx::model::*;
use kmangle_demangle::Switches;
use kmangle_demangle::write::spelling::{DeclaredParameters, DependentNames, Spelling};

use super::itanium_aliases::Sugar;
use super::itanium_types::this_qualifiers;
use super::nvcc_aliases::Written;
use super::{
    LEVELS, Request, Side, Variant, encoded, is_marked_static, nvcc, tags, unsupported, writer,
};
use crate::itanium::tables::{self, Abbreviation};
use crate::itanium::tree::{self, Id, Node};
use crate::itanium::{Encoder, Tree};
use crate::support::{self, Span};

pub(super) struct Lowering<'a> {
    pub sema: &'a mut Sema,
    pub tree: Tree,
    pub request: Request<'a>,
    pub switches: Switches,
    pub spelling: Spelling,
    /// Whether the innermost dependent expression is the operand of a `decltype`.
    pub in_decltype: bool,
    /// Whether this is a known operand of an expression that has been through a substitution.
    pub in_substituted: bool,
    /// How many lists of function parameters are open.
    pub prototypes: u32,
    /// Whether this is the result of one more function, which clang counts from further inside.
    pub in_result: bool,
    /// The node of each type, and how it was first written. nvcc may have several for one meaning.
    pub types: HashMap<(Term, u32), Vec<(Id, Written)>>,
    /// The twin that each namespace was first spelled as.
    namespaces: HashMap<ScopeId, ScopeId>,
    /// The scopes whose node cannot be made again.
    pub settled_scopes: HashMap<ScopeId, Id>,
    /// The innermost instance of a class template whose dependent arguments are being lowered.
    pub open_instance: Option<Term>,
    /// The template template parameters that have a slot before arguments, and in which instance.
    pub applied_parameters: HashMap<Term, (Id, Option<Term>)>,
    pub bare_instances: HashMap<Term, Id>,
    /// By whether it is a template argument, where that makes another substitution.
    templates: HashMap<(TemplateId, bool), Id>,
    /// Whether the function is a member of a class template's instance.
    pub is_in_instance: bool,
    /// Whether an entity gets the ABI tags of its type. To clang, none does in the signature of a function whose result has tags.
    derives_tags: bool,
    pub decayed_arrays: HashMap<(Term, Name), Id>,
    pub apart: HashMap<(Term, u32), Id>,
    /// Dependent members as qualifiers, where these do not share the slots of the types.
    pub qualifiers: HashMap<Term, Id>,
    pub sugar: Sugar,
}

pub(super) fn encode(sema: &mut Sema, entity: Entity, request: Request<'_>) -> Outcome<String> {
    encode_root(sema, request, |this| this.entity(entity, request.variant, request.prefix))
}

/// The symbol of the node that `root` makes.
pub(super) fn encode_root(
    sema: &mut Sema,
    request: Request<'_>,
    root: impl Fn(&mut Lowering<'_>) -> Outcome<Id>,
) -> Outcome<String> {
    let mut encode_with = |sugar| {
        let mut lowering = Lowering::new(sema, request, sugar);
        let root = root(&mut lowering)?;
        let Lowering { sema, tree, sugar, .. } = lowering;
        let limits = &sema.settings.limits;
        encoded(sema, |output| Encoder::default().encode(&tree, root, limits, output))
            .map(|symbol| (symbol, sugar))
    };
    let (symbol, sugar) = encode_with(Sugar::Absent)?;
    if sugar == Sugar::Shared && encode_with(Sugar::Distinct)?.0 != symbol {
        return Err(unsupported(
            "the spelling of an alias that drops a template parameter, or converts its value",
        ));
    }
    Ok(symbol)
}

impl<'a> Lowering<'a> {
    fn new(sema: &'a mut Sema, request: Request<'a>, sugar: Sugar) -> Self {
        let compiler = writer(sema, request.side);
        Self {
            sema,
            tree: Tree::default(),
            request,
            switches: compiler.switches(),
            spelling: compiler.spelling(),
            in_decltype: false,
            in_substituted: false,
            is_in_instance: false,
            derives_tags: true,
            prototypes: 0,
            in_result: false,
            types: HashMap::new(),
            namespaces: HashMap::new(),
            settled_scopes: HashMap::new(),
            open_instance: None,
            applied_parameters: HashMap::new(),
            bare_instances: HashMap::new(),
            templates: HashMap::new(),
            decayed_arrays: HashMap::new(),
            apart: HashMap::new(),
            qualifiers: HashMap::new(),
            sugar,
        }
    }

    pub fn add(&mut self, node: Node) -> Outcome<Id> {
        self.sema.spend(1)?;
        Ok(self.tree.add(node))
    }

    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.sema.descend(LEVELS)?;
        let result = work(self);
        self.sema.ascend(LEVELS);
        result
    }

    pub fn text(&mut self, text: &str) -> Span {
        self.tree.text.add(text.as_bytes())
    }

    pub fn identifier(&mut self, text: &str) -> Id {
        self.tree.add_identifier(text.as_bytes())
    }

    pub fn list(
        &mut self,
        terms: &[Term],
        lower: fn(&mut Self, Term) -> Outcome<Id>,
    ) -> Outcome<support::List> {
        let items = terms.iter().map(|&term| lower(self, term)).collect::<Outcome<Vec<_>>>()?;
        Ok(self.tree.arena.add_list(&items))
    }

    pub fn with_arguments(&mut self, name: Id, args: Option<&[Term]>) -> Outcome<Id> {
        let Some(args) = args else { return Ok(name) };
        let args = self.list(args, Self::argument)?;
        self.add(Node::Template { name, args, requires: None })
    }

    /// An instance of a class or a variable template. An `auto` parameter shows a conversion.
    fn instance(&mut self, name: Id, template: TemplateId, args: &[Term]) -> Outcome<Id> {
        let (parameters, mut items) =
            (self.sema.templates[template].parameters.clone(), Vec::new());
        for (position, &argument) in args.iter().enumerate() {
            let is_exact = match parameters.get(position).map(|it| &it.kind) {
                Some(&ParameterKind::Value(ty)) => self.sema.has_placeholder(ty)?,
                _ => false,
            };
            items.push(if is_exact {
                self.exact_argument(argument)
            } else {
                self.argument(argument)
            }?);
        }
        let args = self.tree.arena.add_list(&items);
        self.add(Node::Template { name, args, requires: None })
    }

    pub fn entity(&mut self, entity: Entity, variant: Variant, prefix: &str) -> Outcome<Id> {
        self.nested(|this| match entity {
            Entity::Function(id) => this.function(id, variant, prefix),
            Entity::Variable(id)
                if let Variable { special: Some(kind), ty: Some(ty), .. } =
                    this.sema.variables[id] =>
            {
                let kind = match kind {
                    TypeData::Vtable => tables::Special::Vtable,
                    TypeData::Vtt => tables::Special::Vtt,
                    TypeData::Typeinfo => tables::Special::Typeinfo,
                    TypeData::TypeinfoName => tables::Special::TypeinfoName,
                };
                this.ty(ty).and_then(|target| this.add(Node::Special { kind, target }))
            }
            Entity::Variable(id) => {
                let Variable { name, ty, instance, bindings, .. } = this.sema.variables[id].clone();
                let tags = this.tags(entity, ty, &[])?;
                let name = match bindings.is_empty() {
                    true => this.own_identifier(entity, &name)?,
                    false => this.bindings(&bindings, &tags)?,
                };
                let name = this.own_member(entity, name, tags)?;
                instance.map_or(Ok(name), |(template, args)| this.instance(name, template, &args))
            }
        })
    }

    fn bindings(&mut self, names: &[Name], tags: &[Name]) -> Outcome<Id> {
        if !tags.is_empty() || !self.spelling.has_clang_types {
            return Err(unsupported("this spelling of a structured binding"));
        }
        let names: Vec<Id> = names.iter().map(|name| self.identifier(name)).collect();
        let names = self.tree.arena.add_list(&names);
        self.add(Node::Bindings(names))
    }

    fn own_identifier(&mut self, entity: Entity, name: &str) -> Outcome<Id> {
        let internal = is_marked_static(self.sema, &self.spelling, entity, self.request);
        let text = self.text(name);
        self.add(Node::Identifier { text, internal })
    }

    fn tags(&mut self, entity: Entity, hidden: Option<Term>, shown: &[Term]) -> Outcome<Vec<Name>> {
        tags::of_entity(
            self.sema,
            &self.spelling,
            entity,
            self.request,
            hidden.filter(|_| self.derives_tags),
            shown,
        )
    }

    /// `name`, with its tags, in the scope of `entity`.
    fn own_member(&mut self, entity: Entity, name: Id, tags: Vec<Name>) -> Outcome<Id> {
        let scope = self.sema.home(entity).0;
        if !self.is_in_internal_namespace(entity)? {
            return self.member(scope, name, tags);
        }
        let scope = self.in_internal_namespace(scope)?;
        let name = self.member(self.sema.global, name, tags)?;
        self.add(Node::Nested { scope, name })
    }

    /// An instance is mangled with its template's signature.
    fn function(&mut self, id: FunctionId, variant: Variant, prefix: &str) -> Outcome<Id> {
        self.check_constraints(id)?;
        let function = self.sema.functions[id].clone();
        let declared = function.instance.as_ref().map_or(id, |(template, _)| *template);
        let mut ty = self.sema.functions[declared].ty.clone()?;
        if self.spelling.resolves_known_types {
            ty = self.sema.with_known_types(ty)?;
        }
        let ty = self.sema.canonical(ty);
        let Some(signature) = self.sema.signature(ty).cloned() else {
            return Err(unsupported("this type"));
        };
        let signature = self.as_compiled(id, signature)?;
        let has_result = !matches!(
            function.name,
            FunctionName::Constructor | FunctionName::Destructor | FunctionName::Conversion(_)
        );
        let spells_result = has_result && function.instance.is_some();
        let result = function.ty.ok().and_then(|ty| self.sema.signature(ty)).map(|own| own.result);
        let shown: Vec<Term> = signature
            .params
            .iter()
            .copied()
            .chain(spells_result.then_some(signature.result))
            .chain(result.filter(|_| !has_result))
            .collect();
        let tags = self.tags(Entity::Function(id), result, &shown)?;

        let name = self.function_name(id, &signature, variant, prefix)?;
        let mut name = self.own_member(Entity::Function(id), name, tags)?;
        if let Some((template, args)) = &function.instance {
            let args = self.function_arguments(id, *template, args)?;
            let parameters = self.sema.functions[*template].parameters.clone().unwrap_or_default();
            let requires = self.clause(parameters.iter().find_map(|it| it.requires.as_ref()))?;
            name = self.add(Node::Template { name, args, requires })?;
        }
        let qualifiers = this_qualifiers(&signature).without(tree::Qualifiers::RESTRICT)
            | tree::Qualifiers::EXPLICIT_OBJECT.when(function.explicit_object);
        if qualifiers != tree::Qualifiers::NONE {
            name = self.add(Node::Method { name, qualifiers, vendor: support::List::EMPTY })?;
        }
        let outer = core::mem::take(&mut self.prototypes);
        let was_in_result = core::mem::take(&mut self.in_result);
        let is_in_instance =
            self.sema.ancestry(function.scope).any(|it| self.sema.scopes[it].instance.is_some());
        let was_in_instance = core::mem::replace(&mut self.is_in_instance, is_in_instance);
        let derived_tags = self.derives_tags;
        self.derives_tags &= self.spelling.has_gcc_tags || !self.sema.has_tags(result)?;
        let result = spells_result.then(|| self.result(&signature)).transpose()?;
        let params = self.parameters(&signature, true)?;
        (self.prototypes, self.in_result, self.is_in_instance) =
            (outer, was_in_result, was_in_instance);
        let requires = self.clause(function.requires.as_ref())?;
        self.derives_tags = derived_tags;
        self.add(Node::Function { name, result, params, requires })
    }

    fn function_name(
        &mut self,
        id: FunctionId,
        signature: &Signature,
        variant: Variant,
        prefix: &str,
    ) -> Outcome<Id> {
        let Function { name, scope, .. } = self.sema.functions[id].clone();
        let variant = match variant {
            Variant::Deleting => b'0',
            Variant::Only | Variant::Complete => b'1',
            Variant::Base => b'2',
        };
        let node = match name {
            FunctionName::Identifier(name) => {
                return self.own_identifier(Entity::Function(id), &format!("{prefix}{name}"));
            }
            FunctionName::Constructor => {
                Node::Constructor { class: self.scope(scope)?, variant, inherited: None }
            }
            FunctionName::Destructor => Node::Destructor { class: self.scope(scope)?, variant },
            FunctionName::Conversion(ty) => {
                // What is lowered first decides a spelling, and the class comes first.
                self.scope(scope)?;
                Node::Conversion(self.ty(ty)?)
            }
            FunctionName::LiteralOperator(suffix) => {
                Node::LiteralOperator(self.identifier(&suffix))
            }
            FunctionName::Operator(symbol) => {
                let operands = signature.params.len();
                let is_undecided = self.sema.scopes[scope].kind == ScopeKind::Undeclared;
                if is_undecided && operands == 1 && matches!(symbol, "+" | "-" | "*" | "&") {
                    let scope = self.sema.scope_name(scope);
                    refuse!(
                        UnknownName,
                        "this operator is binary if `{scope}` is a class, and unary if it is a namespace; declare `{scope}` first"
                    );
                }
                let is_unary = operands + usize::from(self.sema.has_this(id)) <= 1;
                Node::OperatorName(super::operators::itanium(symbol, is_unary)?)
            }
        };
        self.add(node)
    }

    /// The arguments of a function template. Since templates can be overloaded, a parameter is
    /// declared where its argument does not tell what it is.
    fn function_arguments(
        &mut self,
        instance: FunctionId,
        template: FunctionId,
        args: &[Term],
    ) -> Outcome<support::List> {
        let parameters = self.sema.functions[template].parameters.clone().unwrap_or_default();
        let declares = self.spelling.declared_parameters != DeclaredParameters::Deduced
            || super::tags::is_unscoped_template(self.sema, Entity::Function(instance));
        if !declares && parameters.iter().any(|it| it.constraint.is_some() || it.requires.is_some())
        {
            return Err(unsupported("GCC's spelling of a constrained template in a scope"));
        }
        let mut items = Vec::new();
        for (parameter, &term) in parameters.iter().zip(args) {
            let is_declared = declares && self.is_declared(parameter, term)?;
            let declared = if is_declared { self.sema.expanded(parameter)? } else { Vec::new() };
            let declarations =
                declared.iter().map(|it| self.declaration(it)).collect::<Outcome<Vec<_>>>()?;
            let argument = self.exact_argument(term)?;
            items.push(declarations.into_iter().try_rfold(argument, |argument, declaration| {
                self.add(Node::Declared { declaration, argument })
            })?);
        }
        Ok(self.tree.arena.add_list(&items))
    }

    fn is_declared(&mut self, parameter: &Parameter, argument: Term) -> Outcome<bool> {
        let is_strict = match self.spelling.declared_parameters {
            DeclaredParameters::None => return Ok(false),
            declared => declared == DeclaredParameters::Ambiguous,
        };
        Ok(match (&parameter.kind, self.sema.flattened(&[argument]).first()) {
            (ParameterKind::Type, _) => parameter.constraint.is_some(),
            (_, None) => is_strict,
            (&ParameterKind::Value(ty), _) => {
                is_strict && self.sema.is_dependent(ty) || self.sema.has_placeholder(ty)?
            }
            (ParameterKind::Template(own), Some(&first)) => match *self.sema.form(first) {
                Form::Template(id) => {
                    let id = self.template_meant(id);
                    let mut deduces = false;
                    for inner in own.iter().filter(|_| !is_strict) {
                        if let ParameterKind::Value(ty) = inner.kind {
                            deduces |= self.sema.has_placeholder(ty)?;
                        }
                    }
                    let theirs = &self.sema.templates[id].parameters;
                    deduces
                        || !Parameter::all_match(own, theirs)
                        || is_strict
                            && !own
                                .iter()
                                .zip(theirs.iter())
                                .all(|(a, b)| a.constraint == b.constraint && b.requires.is_none())
                }
                _ => true,
            },
        })
    }

    fn declaration(&mut self, parameter: &Parameter) -> Outcome<Id> {
        let node = match &parameter.kind {
            ParameterKind::Type => Node::TypeParam(self.parameter_constraint(parameter)?),
            &ParameterKind::Value(ty) => Node::ValueParam(self.ty(ty)?),
            ParameterKind::Template(inner) => {
                let params = inner
                    .iter()
                    .map(|inner| self.nested(|this| this.declaration(inner)))
                    .collect::<Outcome<Vec<_>>>()?;
                Node::TemplateTemplateParam {
                    params: self.tree.arena.add_list(&params),
                    requires: None,
                }
            }
        };
        let declaration = self.add(node)?;
        if parameter.pack { self.add(Node::PackParam(declaration)) } else { Ok(declaration) }
    }

    pub fn result(&mut self, signature: &Signature) -> Outcome<Id> {
        let outer = (self.prototypes, self.in_result);
        self.prototypes += u32::from(self.in_result);
        self.in_result = self.spelling.dependent_names == DependentNames::AsWritten;
        let result = self.ty(signature.result);
        (self.prototypes, self.in_result) = outer;
        result
    }

    /// `is_own` says that it is the entity's signature, and not part of some type.
    pub fn parameters(&mut self, signature: &Signature, is_own: bool) -> Outcome<support::List> {
        let outer = (self.prototypes, core::mem::take(&mut self.in_result));
        self.prototypes += 1 + u32::from(outer.1);
        let mut params = signature
            .params
            .iter()
            .map(|&param| self.parameter(param))
            .collect::<Outcome<Vec<_>>>()?;
        (self.prototypes, self.in_result) = outer;
        for (at, mark) in signature.marks.iter() {
            params[*at] = self.marked(params[*at], mark, is_own)?;
        }
        if signature.variadic {
            params.push(self.add(Node::Builtin(tables::Builtin::Ellipsis))?);
        }
        Ok(self.tree.arena.add_list(&params))
    }

    /// `name`, with its tags, as a member of `scope`.
    pub fn member(&mut self, scope: ScopeId, mut name: Id, mut tags: Vec<Name>) -> Outcome<Id> {
        tags.sort_unstable();
        tags.dedup();
        for tag in tags {
            let tag = self.text(&tag);
            name = self.add(Node::Tagged { name, tag })?;
        }
        if scope == self.sema.global {
            return Ok(name);
        }
        let scope = self.scope(scope)?;
        self.add(Node::Nested { scope, name })
    }

    pub fn scope(&mut self, id: ScopeId) -> Outcome<Id> {
        let original = self.sema.original(id);
        let first = if self.spelling.has_twin_namespaces { id } else { original };
        let id = *self.namespaces.entry(original).or_insert(first);
        if let Some(&known) = self.settled_scopes.get(&id) {
            return Ok(known);
        }
        let name = self.scope_name(id)?;
        if self.sema.scopes[id].is_homonym {
            self.tree.keep_distinct(name);
            self.settled_scopes.insert(id, name);
        }
        Ok(name)
    }

    fn scope_name(&mut self, id: ScopeId) -> Outcome<Id> {
        if self.request.side == Side::Device && self.sema.scope_name(id).starts_with("__va_list") {
            return Err(unsupported("a `va_list` on the device"));
        }
        if self.sema.is_std(id) {
            return self.add(Node::Std(Abbreviation::Std));
        }
        if let Some(abbreviation) = self.abbreviation(id) {
            return self.add(Node::Std(abbreviation));
        }
        let Scope { kind, parent, instance, abi_tags, .. } = &self.sema.scopes[id];
        let tags = if *kind == ScopeKind::Namespace { Vec::new() } else { abi_tags.clone() };
        let (parent, instance) = (parent.unwrap_or(self.sema.global), instance.clone());
        if let Some(number) = self.sema.unnamed_number(id).filter(|_| self.spelling.has_clang_types)
        {
            let number =
                self.text(&number.checked_sub(1).map(|it| format!("{it}")).unwrap_or_default());
            let name = self.add(Node::UnnamedType { number })?;
            return self.nested(|this| this.member(parent, name, tags));
        }
        let name = self.own_name(id)?;
        self.nested(|this| match instance {
            Some((template, args)) => {
                this.template(template, true).and_then(|name| this.instance(name, template, &args))
            }
            None => {
                let name = this.identifier(&name);
                this.member(parent, name, tags)
            }
        })
    }

    /// The identifier of a class or a namespace.
    pub fn own_name(&self, id: ScopeId) -> Outcome<Name> {
        match self.sema.is_anonymous_namespace(id) {
            true if nvcc::is_nvcc(self.sema) => self.tu_namespace("_GLOBAL__N__"),
            true => Ok("_GLOBAL__N_1".into()),
            false => self.sema.linkage_name(id),
        }
    }

    /// To clang, a template has its ABI tags if it `is_applied` where it is first spelled.
    pub fn template(&mut self, id: TemplateId, is_applied: bool) -> Outcome<Id> {
        let id = self.template_meant(id);
        let is_member = self.sema.scopes[self.sema.templates[id].scope].kind == ScopeKind::Class;
        let is_apart = self.spelling.keeps_templates_apart && is_member && !is_applied;
        if !self.templates.contains_key(&(id, is_apart)) {
            let name = self.template_name(id, is_applied || self.spelling.tags_bare_templates)?;
            if is_apart {
                self.tree.keep_distinct(name);
            }
            self.templates.insert((id, is_apart), name);
        }
        Ok(self.templates[&(id, is_apart)])
    }

    fn template_name(&mut self, id: TemplateId, is_applied: bool) -> Outcome<Id> {
        let Template { name, scope, abi_tags, .. } = &self.sema.templates[id];
        let (name, scope, tags) =
            (name.clone(), *scope, if is_applied { abi_tags.clone() } else { Vec::new() });
        match &*name {
            "__by_release" => {
                Err(unsupported("a trait that each release of libc++ defines in its own way"))
            }
            "allocator" if self.sema.is_std(scope) => self.add(Node::Std(Abbreviation::Allocator)),
            "basic_string" if self.sema.is_std(scope) => {
                self.add(Node::Std(Abbreviation::BasicString))
            }
            _ => {
                let name = self.identifier(&name);
                self.member(scope, name, tags)
            }
        }
    }

    /// The name and the other arguments of an instance of a template in `std` for `char`.
    fn std_for_char(&self, class: ScopeId) -> Option<(&str, &[Term])> {
        let Scope { name, parent, instance, .. } = &self.sema.scopes[class];
        let (&first, rest) = instance.as_ref()?.1.split_first()?;
        let is_for_char = *self.sema.form(first) == Form::Builtin(Builtin::Char);
        (self.sema.is_std((*parent)?) && is_for_char).then_some((name.as_deref()?, rest))
    }

    fn abbreviation(&self, class: ScopeId) -> Option<Abbreviation> {
        let is = |term, name| matches!(*self.sema.form(term), Form::Tag(tag) if self.std_for_char(tag) == Some((name, &[])));
        match self.std_for_char(class)? {
            (_, &[traits, ..]) if !is(traits, "char_traits") => None,
            ("basic_string", &[_, allocator]) if is(allocator, "allocator") => {
                Some(Abbreviation::String)
            }
            ("basic_istream", [_]) => Some(Abbreviation::Istream),
            ("basic_ostream", [_]) => Some(Abbreviation::Ostream),
            ("basic_iostream", [_]) => Some(Abbreviation::Iostream),
            _ => None,
        }
    }
}

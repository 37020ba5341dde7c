//! What nvcc makes of a CUDA entity: the names with its TU id, and the host code that it generates.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kmangle_cxx::error::{Outcome, fault, refuse};
use kmangle_cxx::model::*;
use kmangle_cxx::{Name, Sema};
use kmangle_demangle::gpu::{Values, forms};
use kmangle_demangle::write::is_nvcc_id;

use super::itanium::{self, Lowering};
use super::{Request, Side, unsupported};
use crate::Remedy;
use crate::itanium::tree::{Id, Node};

/// Whether relocatable code gives the entity a TU id. The parameters of a kernel do not count.
pub(super) fn is_internal(sema: &mut Sema, entity: Entity) -> Outcome<bool> {
    let (scope, args) = sema.home(entity);
    let Linkage { internal, extern_c, .. } = *sema.linkage(entity);
    if internal || extern_c || sema.in_anonymous_namespace(scope) {
        return Ok(internal || !extern_c);
    }
    any_internal(sema, args.as_deref().unwrap_or_default())
}

/// Only a named class itself and an address count: no enumeration, and no pointer to such a class.
fn any_internal(sema: &mut Sema, args: &[Term]) -> Outcome<bool> {
    let mut pending = sema.flattened(args);
    while let Some(argument) = pending.pop() {
        sema.spend(1)?;
        if let Some(class) = sema.tag_of(argument) {
            let Scope { kind, instance, is_named_by_typedef, .. } = &sema.scopes[class];
            if *kind == ScopeKind::Class
                && !is_named_by_typedef
                && sema.in_anonymous_namespace(class)
            {
                return Ok(true);
            }
            pending.extend(instance.iter().flat_map(|(_, args)| sema.flattened(args)));
        } else if let Ok(entity) = sema.entity_of(sema.unconverted(argument))
            && (sema.linkage(entity).internal || sema.in_anonymous_namespace(sema.home(entity).0))
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The stub of `kernel`: a global function whose identifier holds the kernel's whole name.
pub(super) fn stub(sema: &mut Sema, kernel: FunctionId, request: Request<'_>) -> Outcome<String> {
    if sema.settings.target.is_msvc() {
        return Err(unsupported("nvcc's stubs on Windows"));
    }
    let entity = Entity::Function(kernel);
    let device = itanium::encode(sema, entity, Request { side: Side::Device, ..request })?;
    let identifier = forms::NVCC_STUB.around(&device, Values::default());
    let internal = sema.functions[kernel].instance.is_some()
        || sema.linkage(entity).internal && !sema.in_anonymous_namespace(sema.home(entity).0);
    let mut signature = sema.function_signature(kernel)?;
    for &param in signature.params.iter() {
        check_written_out(sema, kernel, param, true)?;
    }
    let params = signature.params.iter().map(|&param| passed_to_stub(sema, param));
    signature.params = params.collect::<Outcome<_>>()?;
    itanium::encode_root(sema, request, |lowering| {
        let text = lowering.text(&identifier);
        let name = lowering.add(Node::Identifier { text, internal })?;
        let params = lowering.parameters(&signature, true)?;
        lowering.add(Node::Function { name, result: None, params, requires: None })
    })
}

/// A stub takes a class by reference, with its `const`, and a reference as a pointer.
fn passed_to_stub(sema: &mut Sema, param: Term) -> Outcome<Term> {
    if is_class(sema, param) {
        return sema.term(Form::Reference(param, Reference::Lvalue));
    }
    let param = sema.adjusted(param)?;
    in_c(sema, param, true)
}

fn is_class(sema: &Sema, ty: Term) -> bool {
    sema.tag_of(ty).is_some_and(|it| sema.scopes[it].kind == ScopeKind::Class)
}

/// Whether a function type has only classes that C could name, and none by a value that C would
/// pass by a pointer.
fn fits_c(sema: &mut Sema, signature: &Signature) -> Outcome<bool> {
    let mut classes = Vec::new();
    for &ty in signature.params.iter().chain([&signature.result]) {
        if let Some(class) = sema.tag_of(ty).filter(|_| is_class(sema, ty))
            && !sema.is_passed_by_value(class)?
        {
            return Ok(false);
        }
        sema.mentions(ty, |form| {
            classes.extend(if let Form::Tag(class) = *form { Some(class) } else { None });
            false
        })?;
    }
    let is_plain = |class: &ScopeId| {
        let Scope { kind, parent, instance, .. } = &sema.scopes[*class];
        *kind != ScopeKind::Class || *parent == Some(sema.global) && instance.is_none()
    };
    Ok(classes.iter().all(is_plain))
}

/// Refuses a parameter that nvcc turns into C only if no typedef or template argument names it.
fn check_written_out(
    sema: &mut Sema,
    kernel: FunctionId,
    param: Term,
    is_plain_c: bool,
) -> Outcome<()> {
    let is_instance = sema.functions[kernel].instance.is_some();
    let mut pending = Vec::from([(param, is_instance, false)]);
    while let Some((ty, is_named, in_function)) = pending.pop() {
        sema.spend(1)?;
        let (form, is_named) = (sema.form(ty), is_named || sema.was_aliased(ty));
        let changes = match form {
            Form::Builtin(Builtin::Nullptr | Builtin::Char8) => is_plain_c,
            Form::MemberPointer { .. } => true,
            Form::Reference(..) => is_plain_c && in_function,
            Form::Function(it) => it.noexcept.is_some() || it.variadic && it.params.is_empty(),
            _ => false,
        };
        if changes && is_named {
            return Err(unsupported(
                "what nvcc makes of a type that C lacks, behind a typedef or in a template",
            ));
        }
        let in_function = in_function || matches!(form, Form::Function(_));
        form.for_each_child(|part| pending.push((part, is_named, in_function)));
    }
    Ok(())
}

/// A cast that nvcc may turn into one in C's style.
pub(super) fn is_named_cast(form: &Form) -> bool {
    matches!(form, Form::Cast(Cast::Static | Cast::Braces, ..))
}

/// Whether nvcc may write a template's parameter in other words for the host compiler.
fn may_be_rewritten(sema: &mut Sema, param: Term) -> Outcome<bool> {
    let (param, mut bounds) = (sema.without_guards(param)?, Vec::new());
    let has_cast = sema.mentions(param, |form| {
        if let Form::Array(_, bound) = form {
            bounds.extend(*bound);
        }
        is_named_cast(form)
    })?;
    let is_simple = |&bound: &Term| {
        matches!(sema.form(sema.unconverted(bound)), Form::Integer(..) | Form::Parameter { .. })
    };
    Ok(has_cast || !bounds.iter().all(is_simple))
}

/// A type as nvcc's generated code has it, which is nearly C. Only if `is_plain_c` does it also
/// lose its references and `nullptr_t`.
fn in_c(sema: &mut Sema, ty: Term, is_plain_c: bool) -> Outcome<Term> {
    sema.descend(1)?;
    let form = match sema.form(ty).clone() {
        Form::Builtin(Builtin::Nullptr) if is_plain_c => {
            sema.builtin(Builtin::Void).map(Form::Pointer)
        }
        Form::Builtin(Builtin::Char8) if is_plain_c => Ok(Form::Builtin(Builtin::UnsignedChar)),
        Form::Function(signature) if is_plain_c && !fits_c(sema, &signature)? => {
            Err(unsupported("what nvcc makes of a function type with this class in a stub"))
        }
        Form::MemberPointer { member, .. } if sema.signature(member).is_some() => {
            Err(unsupported("the type that nvcc makes up for a pointer to a method"))
        }
        Form::MemberPointer { .. } => Ok(Form::Builtin(Builtin::Long)),
        Form::Reference(inner, kind) if !is_plain_c => {
            in_c(sema, inner, false).map(|inner| Form::Reference(inner, kind))
        }
        Form::Pointer(inner) | Form::Reference(inner, _) => {
            in_c(sema, inner, is_plain_c).map(Form::Pointer)
        }
        Form::Qualified(inner, qualifiers) => {
            in_c(sema, inner, is_plain_c).map(|inner| Form::Qualified(inner, qualifiers))
        }
        Form::Array(inner, bound) => {
            in_c(sema, inner, is_plain_c).map(|inner| Form::Array(inner, bound))
        }
        Form::Function(signature) => {
            signature_in_c(sema, signature, is_plain_c).map(Form::Function)
        }
        form => Ok(form),
    };
    sema.ascend(1);
    sema.term(form?)
}

fn signature_in_c(sema: &mut Sema, signature: Signature, is_plain_c: bool) -> Outcome<Signature> {
    let params = signature.params.iter().map(|&param| {
        let param = sema.adjusted(param)?;
        in_c(sema, param, is_plain_c)
    });
    let params = params.collect::<Outcome<_>>()?;
    let result = in_c(sema, signature.result, is_plain_c)?;
    // C writes `(...)` as `()`.
    let variadic = signature.variadic && !signature.params.is_empty();
    Ok(Signature { result, params, variadic, noexcept: None, ..signature })
}

/// Whether nvcc makes the host's copy of an entity static, as it does unless code is relocatable.
pub(super) fn is_static_on_host(sema: &Sema, entity: Entity, request: Request<'_>) -> bool {
    let is_generated = match entity {
        Entity::Function(id) => sema.functions[id].kernel && sema.functions[id].instance.is_some(),
        Entity::Variable(id) => {
            sema.variables[id].space != Space::Host && sema.variables[id].instance.is_none()
        }
    };
    is_generated && request.side == Side::Host && !request.rdc && is_nvcc(sema)
}

pub(super) fn is_nvcc(sema: &Sema) -> bool {
    sema.settings.compiler.spelling().host_compiler.is_some()
}

impl Lowering<'_> {
    /// The host function of a kernel that is no template is generated, with types as in its stub.
    pub fn as_compiled(&mut self, id: FunctionId, signature: Signature) -> Outcome<Signature> {
        let Function { kernel, instance, linkage, .. } = &self.sema.functions[id];
        if !*kernel || self.request.side != Side::Host || !is_nvcc(self.sema) {
            return Ok(signature);
        }
        if instance.is_none() {
            let has_tags = !linkage.abi_tags.is_empty();
            for &param in signature.params.iter() {
                check_written_out(self.sema, id, param, false)?;
            }
            let in_c = signature_in_c(self.sema, signature.clone(), false)?;
            if has_tags && in_c.params != signature.params {
                return Err(unsupported(
                    "the ABI tags of a kernel that nvcc declares with other types",
                ));
            }
            return Ok(in_c);
        }
        for &param in signature.params.iter() {
            if may_be_rewritten(self.sema, param)? {
                return Err(unsupported("how nvcc rewrites a cast or an array bound for the host"));
            }
        }
        Ok(signature)
    }

    /// `prefix` and the TU id, as a namespace that nvcc makes up.
    pub fn tu_namespace(&self, prefix: &str) -> Outcome<Name> {
        let id = self.request.tu_id.ok_or_else(|| {
            fault!(NotModelled, "nvcc puts the id of the translation unit into this name")
                .with_remedy(Remedy::TuId)
        })?;
        if !is_nvcc_id(id) {
            refuse!(
                NotModelled,
                "this name needs nvcc's id of the translation unit, such as d75e81b0_4_n_cu_4d11ce8d, and not clang's"
            );
        }
        Ok(format!("{prefix}{id}").into())
    }

    /// Whether the name of `entity` starts in nvcc's namespace for internal ones.
    pub fn is_in_internal_namespace(&mut self, entity: Entity) -> Outcome<bool> {
        let is_kernel = matches!(entity, Entity::Function(id) if self.sema.functions[id].kernel);
        let is_member = self.sema.scopes[self.sema.home(entity).0].kind == ScopeKind::Class;
        let is_on_device = self.request.side == Side::Device && is_nvcc(self.sema);
        Ok(is_on_device && !is_kernel && !is_member && is_internal(self.sema, entity)?)
    }

    /// `namespace` inside that namespace. Those on the way are spelled so throughout the symbol.
    pub fn in_internal_namespace(&mut self, namespace: ScopeId) -> Outcome<Id> {
        let name = self.tu_namespace("_INTERNAL_")?;
        let mut scope = self.identifier(&name);
        let mut path = Vec::new();
        let mut next = self.sema.original(namespace);
        while let Some(parent) = self.sema.scopes[next].parent {
            path.push(next);
            next = self.sema.original(parent);
        }
        for namespace in path.into_iter().rev() {
            let name = self.own_name(namespace)?;
            let name = self.identifier(&name);
            scope = self.add(Node::Nested { scope, name })?;
            self.settled_scopes.insert(namespace, scope);
        }
        Ok(scope)
    }
}

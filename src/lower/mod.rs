//! From an entity to its symbol: which names are mangled at all, and what the platform adds.

mod declared_type;
mod describe;
mod identity;
mod itanium;
mod itanium_aliases;
mod itanium_constants;
mod itanium_constraints;
mod itanium_dependent;
mod itanium_expressions;
mod itanium_types;
mod itanium_unchecked;
mod itanium_values;
mod msvc;
mod msvc_arguments;
mod msvc_members;
mod msvc_types;
mod nvcc;
mod nvcc_aliases;
mod operators;
mod tags;

use alloc::format;
use alloc::string::String;

pub(crate) use declared_type::with_type_as_parameter;
pub(crate) use describe::{Description, Kind, Variant, describe};
use kmangle_cxx::error::{Fault, Outcome, fault, refuse};
use kmangle_cxx::model::*;
use kmangle_cxx::{DeclError, Sema};
use kmangle_demangle::write::target::Arch;

use kmangle_demangle::Compiler;
use kmangle_demangle::write::spelling::{Spelling, StaticMark};

use crate::support::Output;

/// What one recursion of a lowering costs in [`crate::Limits::depth`], for its large frames.
const LEVELS: u32 = 2;

/// Which of an entity's symbols is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub side: Side,
    pub variant: Variant,
    /// What goes before the entity's own identifier.
    pub prefix: &'a str,
    pub rdc: bool,
    pub tu_id: Option<&'a str>,
}

/// `Host` is the target itself. `Device` is the GPU of a CUDA or HIP program for that host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Host,
    Device,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    C(String),
    /// From `__asm__("label")`. Nothing is ever added to it.
    Label(String),
    Mangled(String),
}

/// A symbol: a name, and what the platform puts around it.
#[derive(Clone, Debug)]
pub(crate) struct Lowered {
    pub name: Name,
    pub prefix: &'static str,
    pub suffix: String,
}

/// The symbol of an entity.
pub(crate) fn lower(
    sema: &mut Sema,
    entity: Entity,
    request: Request<'_>,
) -> Result<Lowered, DeclError> {
    sema.renew_steps();
    Ok(symbol(sema, entity, request).map_err(|fault| fault.at(sema.linkage(entity).place))?)
}

/// The stub that nvcc generates for a kernel.
pub(crate) fn nvcc_stub(
    sema: &mut Sema,
    kernel: FunctionId,
    request: Request<'_>,
) -> Result<String, DeclError> {
    sema.renew_steps();
    let place = sema.linkage(Entity::Function(kernel)).place;
    Ok(nvcc::stub(sema, kernel, request).map_err(|fault| fault.at(place))?)
}

/// The compiler that writes the symbols of `side`.
fn writer(sema: &Sema, side: Side) -> Compiler {
    let compiler = sema.settings.compiler;
    match compiler.spelling().host_compiler.filter(|_| side == Side::Host) {
        Some(_) if sema.settings.target.is_msvc() => Compiler::CL,
        host => host.unwrap_or(compiler),
    }
}

/// Whether the entity's own identifier has an `L`.
fn is_marked_static(
    sema: &Sema,
    spelling: &Spelling,
    entity: Entity,
    request: Request<'_>,
) -> bool {
    let is_static = sema.linkage(entity).internal || nvcc::is_static_on_host(sema, entity, request);
    let scope = sema.home(entity).0;
    let is_anonymous = sema.in_anonymous_namespace(scope);
    match spelling.static_mark {
        StaticMark::OutsideAnonymousNamespaces => is_static && !is_anonymous,
        StaticMark::AlsoImplied if is_anonymous => sema.scopes[scope].kind == ScopeKind::Namespace,
        StaticMark::Everywhere | StaticMark::AlsoImplied => {
            is_static && !tags::is_unscoped_template(sema, entity)
        }
        StaticMark::Nowhere => false,
    }
}

fn symbol(sema: &mut Sema, entity: Entity, request: Request<'_>) -> Outcome<Lowered> {
    if let Some(label) = &sema.linkage(entity).label {
        return Ok(Lowered {
            name: Name::Label(String::from(&**label)),
            prefix: "",
            suffix: String::new(),
        });
    }
    let compiler = sema.settings.compiler;
    if sema.settings.language.is_for_gpu() && !compiler.spelling().has_gpu_languages {
        refuse!(Invalid, "{compiler} compiles no CUDA, HIP or OpenCL");
    }
    let is_host = request.side == Side::Host;
    let is_msvc = is_host && sema.settings.target.is_msvc();
    let name = match plain_name(sema, entity, request, is_msvc)? {
        Some(identifier) => Name::C(format!("{}{identifier}", request.prefix)),
        None if is_msvc => Name::Mangled(msvc::encode(sema, entity, request)?),
        None => Name::Mangled(itanium::encode(sema, entity, request)?),
    };
    let is_decorated = is_host && !(is_msvc && matches!(name, Name::Mangled(_)));
    let (prefix, suffix) =
        if is_decorated { decoration(sema, entity)? } else { ("", String::new()) };
    Ok(Lowered { name, prefix, suffix })
}

/// The entity's identifier, if that is all of its name.
fn plain_name(
    sema: &mut Sema,
    entity: Entity,
    request: Request<'_>,
    is_msvc: bool,
) -> Outcome<Option<kmangle_cxx::Name>> {
    let (scope, args) = sema.home(entity);
    let is_global = scope == sema.global && args.is_none();
    let Linkage { extern_c, internal, .. } = *sema.linkage(entity);
    Ok(match entity {
        Entity::Function(id) => match &sema.functions[id] {
            Function { name: FunctionName::Identifier(name), overloadable: false, .. } => {
                let is_windows_entry =
                    matches!(&**name, "wmain" | "WinMain" | "wWinMain" | "DllMain");
                let is_entry =
                    &**name == "main" || is_windows_entry && sema.settings.target.is_windows();
                let takes_arguments =
                    sema.function_signature(id).is_ok_and(|it| it.params.len() == 2);
                match &**name {
                    "main"
                        if is_global
                            && takes_arguments
                            && sema.settings.target.arch == Arch::Wasm32 =>
                    {
                        Some("__main_argc_argv".into())
                    }
                    _ => (extern_c || is_global && is_entry).then(|| name.clone()),
                }
            }
            _ => None,
        },
        Entity::Variable(id) if sema.variables[id].special.is_some() => match is_msvc {
            true => refuse!(Invalid, "only the Itanium ABI has this symbol"),
            false => None,
        },
        Entity::Variable(id) => {
            let (spelling, ty) = (writer(sema, request.side).spelling(), sema.variables[id].ty);
            let is_bare = match is_msvc {
                true => internal,
                false => {
                    !is_marked_static(sema, &spelling, entity, request)
                        && tags::of_entity(sema, &spelling, entity, request, ty, &[])?.is_empty()
                }
            };
            (sema.variables[id].bindings.is_empty() && (extern_c || is_global && is_bare))
                .then(|| sema.variables[id].name.clone())
        }
    })
}

/// What the object format and a Windows calling convention put around a name.
fn decoration(sema: &mut Sema, entity: Entity) -> Outcome<(&'static str, String)> {
    let target = sema.settings.target;
    let plain = Ok((target.symbol_prefix(), String::new()));
    let Entity::Function(id) = entity else { return plain };
    let declared = sema.functions[id].instance.as_ref().map_or(id, |(template, _)| *template);
    let (prefix, separator) = match sema.function_signature(declared)?.convention {
        Some(Convention::Stdcall) if target.is_windows() => ("_", "@"),
        Some(Convention::Fastcall) if target.is_windows() => ("@", "@"),
        Some(Convention::Vectorcall) => ("", "@@"),
        _ => return plain,
    };
    let word = target.pointer_size();
    let mut bytes = if sema.has_this(id) { word } else { 0 };
    for &param in sema.function_signature(id)?.params.iter() {
        let param = sema.adjusted(param)?;
        let size = if sema.referent(param) == param { sema.size_of(param)? } else { word };
        bytes = bytes.saturating_add(size.div_ceil(word).saturating_mul(word));
    }
    Ok((prefix, format!("{separator}{bytes}")))
}

/// The text that an encoder writes.
fn encoded(
    sema: &Sema,
    encode: impl FnOnce(&mut Output) -> Result<(), crate::Error>,
) -> Outcome<String> {
    let mut output = Output::new(&sema.settings.limits);
    match encode(&mut output) {
        Ok(()) => Ok(String::from_utf8_lossy(output.as_bytes()).into_owned()),
        Err(error) if error.kind().is_limit() => refuse!(Limit, "{}", error.kind()),
        Err(error) => refuse!(NotModelled, "{}", error.kind()),
    }
}

fn unsupported(what: &str) -> Fault {
    fault!(NotModelled, "the symbol needs {what}, which is not supported")
}

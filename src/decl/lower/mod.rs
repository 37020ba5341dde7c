//! From an entity to its symbol: which names are mangled at all, and what the platform adds.

mod itanium;
mod itanium_aliases;
mod itanium_expressions;
mod itanium_types;
mod msvc;
mod msvc_arguments;
mod msvc_types;
mod operators;

use alloc::format;
use alloc::string::String;

use super::error::{Fault, Outcome, fault, refuse};
use super::model::*;
use super::{Lowered, Name, Side, Unit, Variant};
use crate::support::Output;

/// What one recursion of a lowering costs in [`crate::Limits::depth`], for its large frames.
const LEVELS: u32 = 2;

/// Which of an entity's symbols is wanted.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub side: Side,
    pub variant: Variant,
    /// What goes before the entity's own identifier.
    pub prefix: &'a str,
}

impl Unit {
    pub(super) fn symbol(&mut self, entity: Entity, request: Request<'_>) -> Outcome<Lowered> {
        if let Some(label) = &self.linkage(entity).label {
            return Ok(Lowered {
                name: Name::Label(String::from(&**label)),
                prefix: "",
                suffix: String::new(),
            });
        }
        let is_host = request.side == Side::Host;
        let is_msvc = is_host && self.settings.target.is_msvc();
        let name = match self.plain_name(entity, is_msvc)? {
            Some(identifier) => Name::C(format!("{}{identifier}", request.prefix)),
            None if is_msvc => Name::Mangled(msvc::encode(self, entity, request)?),
            None => Name::Mangled(itanium::encode(self, entity, request)?),
        };
        let is_decorated = is_host && !(is_msvc && matches!(name, Name::Mangled(_)));
        let (prefix, suffix) =
            if is_decorated { self.decoration(entity)? } else { ("", String::new()) };
        Ok(Lowered { name, prefix, suffix })
    }

    /// The entity's identifier, if that is all of its name.
    fn plain_name(&mut self, entity: Entity, is_msvc: bool) -> Outcome<Option<super::lex::Name>> {
        let (scope, args) = self.home(entity);
        let is_global = scope == self.global && args.is_none();
        let Linkage { extern_c, internal, .. } = *self.linkage(entity);
        Ok(match entity {
            Entity::Function(id) => match &self.functions[id] {
                Function { name: FunctionName::Identifier(name), overloadable: false, .. } => {
                    let is_windows_entry =
                        matches!(&**name, "wmain" | "WinMain" | "wWinMain" | "DllMain");
                    let is_entry =
                        &**name == "main" || is_windows_entry && self.settings.target.is_windows();
                    (extern_c || is_global && is_entry).then(|| name.clone())
                }
                _ => None,
            },
            Entity::Variable(id) if self.variables[id].special.is_some() => match is_msvc {
                true => refuse!(Invalid, "only the Itanium ABI has this symbol"),
                false => None,
            },
            Entity::Variable(id) => {
                let is_bare = match is_msvc {
                    true => internal,
                    false => {
                        !internal && self.abi_tags(entity, self.variables[id].ty, &[])?.is_empty()
                    }
                };
                (extern_c || is_global && is_bare).then(|| self.variables[id].name.clone())
            }
        })
    }

    /// What the object format and a Windows calling convention put around a name.
    fn decoration(&mut self, entity: Entity) -> Outcome<(&'static str, String)> {
        let target = self.settings.target;
        let plain = Ok((target.symbol_prefix(), String::new()));
        let Entity::Function(id) = entity else { return plain };
        let declared = self.functions[id].instance.as_ref().map_or(id, |(template, _)| *template);
        let (prefix, separator) = match self.function_signature(declared)?.convention {
            Some(Convention::Stdcall) if target.is_windows() => ("_", "@"),
            Some(Convention::Fastcall) if target.is_windows() => ("@", "@"),
            Some(Convention::Vectorcall) => ("", "@@"),
            _ => return plain,
        };
        let word = target.pointer_size();
        let mut bytes = if self.has_this(id) { word } else { 0 };
        for &param in self.function_signature(id)?.params.iter() {
            let param = self.adjusted(param)?;
            let size = if self.referent(param) == param { self.size_of(param)? } else { word };
            bytes = bytes.saturating_add(size.div_ceil(word).saturating_mul(word));
        }
        Ok((prefix, format!("{separator}{bytes}")))
    }

    fn function_signature(&self, id: FunctionId) -> Outcome<Signature> {
        let ty = self.functions[id].ty.as_ref().map_err(Fault::inherited)?;
        self.signature(*ty).cloned().ok_or_else(|| fault!(Invalid, "expected a function"))
    }

    /// The name of a class or a namespace, which a symbol cannot do without.
    fn linkage_name(&self, scope: ScopeId) -> Outcome<super::lex::Name> {
        match &self.scopes[scope].name {
            Some(name) => Ok(name.clone()),
            None => refuse!(
                Unknown,
                "the symbol needs an unnamed type, which each compiler numbers in its own way"
            ),
        }
    }
}

/// The text that an encoder writes.
fn encoded(
    unit: &Unit,
    encode: impl FnOnce(&mut Output) -> Result<(), crate::Error>,
) -> Outcome<String> {
    let mut output = Output::new(&unit.settings.limits);
    match encode(&mut output) {
        Ok(()) => Ok(String::from_utf8_lossy(output.as_bytes()).into_owned()),
        Err(error) if error.kind().is_limit() => refuse!(Limit, "{}", error.kind()),
        Err(error) => refuse!(Unknown, "{}", error.kind()),
    }
}

fn unsupported(what: &str) -> Fault {
    fault!(Unknown, "the symbol needs {what}, which is not supported")
}

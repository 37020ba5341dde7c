//! Entities and names as a Microsoft tree, the way that clang 22 has them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use kmangle_cxx::Sema;
use kmangle_cxx::error::{Outcome, fault, refuse};
use kmangle_cxx::model::*;
use kmangle_demangle::write::spelling::{PathHash, Spelling};

use super::{LEVELS, Request, Side, Variant, encoded, unsupported, writer};
use crate::msvc::tables::{self, Operator};
use crate::msvc::tree::{
    self, Dispatch, FunctionClass, Marks, Node, NodeId, Path, PointerKind, Quals, Storage,
};
use crate::msvc::{Encoder, Tree};
use crate::support;

/// The innermost list of template arguments around what is being lowered. Each has its own table of names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    /// None. Here a type keeps how it was written.
    Entity,
    Function,
    Class,
}

pub(super) struct Lowering<'a> {
    pub sema: &'a mut Sema,
    pub spelling: Spelling,
    pub tree: Tree,
    /// The first spelling of each parameter type, which later equal ones refer back to.
    pub parameters: HashMap<Term, NodeId>,
    pub within: Within,
    /// The scopes that the arguments of a function template name, in order.
    named: Vec<ScopeId>,
    /// The count of declarations before the entity.
    pub since: u32,
    pieces: HashMap<ScopeId, NodeId>,
}

pub(super) fn encode(sema: &mut Sema, entity: Entity, request: Request<'_>) -> Outcome<String> {
    let since = match entity {
        Entity::Function(id) => sema.functions[id].since,
        Entity::Variable(id) => {
            sema.entry(sema.variables[id].scope, &sema.variables[id].name).map_or(0, |it| it.since)
        }
    };
    let mut lowering = Lowering {
        since,
        spelling: writer(sema, Side::Host).spelling(),
        sema,
        tree: Tree::default(),
        parameters: HashMap::new(),
        within: Within::Entity,
        named: Vec::new(),
        pieces: HashMap::new(),
    };
    let root = match entity {
        Entity::Function(id) => lowering.function(id, request.variant, request.prefix)?,
        Entity::Variable(id) => lowering.variable(id)?,
    };
    let Lowering { sema, tree, .. } = lowering;
    encoded(sema, |output| Encoder::default().encode(&tree, root, &sema.settings.limits, output))
}

impl Lowering<'_> {
    pub fn add(&mut self, node: Node) -> Outcome<NodeId> {
        self.sema.spend(1)?;
        Ok(self.tree.add(node))
    }

    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.sema.descend(LEVELS)?;
        let result = work(self);
        self.sema.ascend(LEVELS);
        result
    }

    pub fn identifier(&mut self, text: &str) -> NodeId {
        self.tree.add_identifier(text.as_bytes())
    }

    pub fn list(&mut self, items: &[NodeId]) -> support::List {
        self.tree.arena.add_list(items)
    }

    /// The access of a member, or None for what is in a namespace.
    fn access(&self, entity: Entity) -> Outcome<Option<tree::Access>> {
        let scope = self.sema.home(entity).0;
        let name = self.sema.scope_name(scope);
        Ok(match (self.sema.scopes[scope].kind, self.sema.linkage(entity).access) {
            (ScopeKind::Namespace, _) => None,
            (ScopeKind::Class, Some(Access::Public)) => Some(tree::Access::Public),
            (ScopeKind::Class, Some(Access::Protected)) => Some(tree::Access::Protected),
            (ScopeKind::Class, Some(Access::Private)) => Some(tree::Access::Private),
            (ScopeKind::Class, None) => refuse!(
                UnknownName,
                "an MSVC symbol needs the access of this member; declare it inside `{name}`"
            ),
            _ => refuse!(
                UnknownName,
                "an MSVC symbol needs to know whether `{name}` is a namespace or a class; declare it"
            ),
        })
    }

    pub fn function(&mut self, id: FunctionId, variant: Variant, prefix: &str) -> Outcome<NodeId> {
        let function = self.sema.functions[id].clone();
        if function.lacks_result {
            refuse!(NotModelled, "an MSVC symbol needs the return type");
        }
        let access = self.access(Entity::Function(id))?;
        let is_destructor = function.name == FunctionName::Destructor;
        let tears_down_bases = is_destructor
            && variant == Variant::Complete
            && self.sema.has_virtual_base(function.scope)?;
        let name = match &function.name {
            FunctionName::Identifier(name) => {
                Node::Identifier(self.tree.text.add(format!("{prefix}{name}").as_bytes()))
            }
            FunctionName::Operator(symbol) => Node::Operator(super::operators::msvc(symbol)?),
            FunctionName::LiteralOperator(suffix) => {
                Node::LiteralOperator { suffix: self.identifier(suffix) }
            }
            FunctionName::Conversion(_) => Node::Operator(Operator::Conversion),
            FunctionName::Constructor => Node::Operator(Operator::Constructor),
            FunctionName::Destructor if variant == Variant::Deleting => {
                Node::Operator(Operator::ScalarDeletingDestructor)
            }
            FunctionName::Destructor if tears_down_bases => {
                Node::Operator(Operator::VbaseDestructor)
            }
            FunctionName::Destructor => Node::Operator(Operator::Destructor),
        };
        let mut name = self.add(name)?;
        if let Some((template, args)) = &function.instance {
            let parameters = self.sema.functions[*template].parameters.clone().unwrap_or_default();
            name = self.instance(name, &parameters, args, true)?;
        }
        let path = self.path(name, function.specialized_in.unwrap_or(function.scope))?;
        let mut signature = self.own_signature(id)?;
        if is_destructor && variant == Variant::Deleting {
            self.make_deleting(&mut signature)?;
        } else if tears_down_bases {
            signature.result = Some(self.add(Node::Builtin(tables::Builtin::Void))?);
        }
        let dispatch = match access {
            Some(_) if function.linkage.is_static => Dispatch::Static,
            Some(_) if !tears_down_bases && self.sema.is_virtual(id)? => Dispatch::Virtual,
            _ => Dispatch::Direct,
        };
        let marks = Marks {
            extern_c: function.overloadable
                && function.linkage.extern_c
                && !function.linkage.internal,
            ..Marks::default()
        };
        let (class, signature) =
            (FunctionClass { access, dispatch, far: false }, self.add(Node::Signature(signature))?);
        self.add(Node::Function {
            path,
            marks,
            class,
            adjustments: support::List::EMPTY,
            signature,
        })
    }

    fn own_signature(&mut self, id: FunctionId) -> Outcome<tree::Signature> {
        let is_structor = matches!(
            self.sema.functions[id].name,
            FunctionName::Constructor | FunctionName::Destructor
        );
        let own = self.sema.function_signature(id)?;
        let own = Signature {
            noexcept: None,
            convention: own.convention.filter(|_| !is_structor),
            ..own
        };
        let signature = self.signature(&own, self.sema.has_this(id))?;
        // Only a template spells a result that is yet to be deduced.
        let is_deduced =
            self.sema.functions[id].instance.is_none() && self.sema.has_placeholder(own.result)?;
        Ok(tree::Signature {
            explicit_object: self.sema.functions[id].explicit_object,
            result: signature.result.filter(|_| !is_structor && !is_deduced),
            ..signature
        })
    }

    /// A deleting destructor is a `void* (unsigned)`.
    fn make_deleting(&mut self, signature: &mut tree::Signature) -> Outcome<()> {
        let (pointee, flags) = (
            self.add(Node::Builtin(tables::Builtin::Void))?,
            self.add(Node::Builtin(tables::Builtin::UnsignedInt))?,
        );
        let pointer = Node::Pointer {
            kind: PointerKind::Pointer,
            quals: self.width(),
            pointee_quals: Quals::NONE,
            class: Path::EMPTY,
            pointee,
        };
        (signature.result, signature.params) = (Some(self.add(pointer)?), self.list(&[flags]));
        Ok(())
    }

    pub fn variable(&mut self, id: VariableId) -> Outcome<NodeId> {
        let Variable { name, scope, instance, ty, bindings, .. } = self.sema.variables[id].clone();
        if !bindings.is_empty() {
            return Err(unsupported("the number that a structured binding has in its file"));
        }
        if ty.is_none() {
            refuse!(NotModelled, "an MSVC symbol needs the variable's type");
        }
        let storage =
            self.access(Entity::Variable(id))?.map_or(Storage::Global, Storage::StaticMember);
        let mut name = self.identifier(&name);
        if let Some((template, args)) = instance {
            name = self.instance(
                name,
                &self.sema.templates[template].parameters.clone(),
                &args,
                false,
            )?;
        }
        let path = self.path(name, scope)?;
        // The bound of an array is in no symbol.
        let ty = match ty {
            Some(ty) if matches!(self.sema.form(ty), Form::Array(..)) => ty,
            _ => self.sema.variable_type(id)?,
        };
        let (ty, quals, class) = self.variable_type(ty)?;
        self.add(Node::Variable { path, storage, ty, quals, class })
    }

    /// `name`, then `scope` and the scopes around it.
    pub fn path(&mut self, name: NodeId, scope: ScopeId) -> Outcome<Path> {
        let scopes: Vec<ScopeId> =
            self.sema.ancestry(scope).filter(|&scope| scope != self.sema.global).collect();
        let pieces = scopes.into_iter().map(|scope| self.piece(scope));
        let pieces = [Ok(name)].into_iter().chain(pieces).collect::<Outcome<Vec<_>>>()?;
        self.sema.spend(pieces.len())?;
        Ok(self.list(&pieces))
    }

    pub fn scope_path(&mut self, scope: ScopeId) -> Outcome<Path> {
        let name = self.piece(scope)?;
        self.path(name, self.sema.scopes[scope].parent.unwrap_or(self.sema.global))
    }

    fn anonymous_namespace(&mut self) -> Outcome<NodeId> {
        let compiler = writer(self.sema, Side::Host);
        let Some(hash) = self.spelling.anonymous_hash else {
            return Err(unsupported("the hash with which cl.exe names an anonymous namespace"));
        };
        let source = self.sema.settings.source.as_ref().ok_or_else(|| {
            fault!(NotModelled, "MSVC names an anonymous namespace after the source file")
                .with_remedy(crate::Remedy::Source)
        })?;
        let hash = match hash {
            PathHash::Xxh64 => xxhash_rust::xxh64::xxh64(source.as_bytes(), 0),
            PathHash::Xxh3 => xxhash_rust::xxh3::xxh3_64(source.as_bytes()),
        };
        let name = self.tree.text.add(format!("?A0x{:X}", hash as u32).as_bytes());
        self.add(match compiler.switches().anonymous_namespace_takes_slot {
            true => Node::RememberedNamespace(name),
            false => Node::AnonymousNamespace(name),
        })
    }

    /// clang spells an instance out ever after, and gives it no slot, once a function's template arguments had none left for it.
    fn check_has_slot(&mut self, scope: ScopeId) -> Outcome<()> {
        /// Of the ten, one is for the template's own name.
        const SLOTS: usize = 9;
        let Scope { name, instance, .. } = &self.sema.scopes[scope];
        let is_it = |&other: &ScopeId| {
            other == scope
                || instance.is_none()
                    && self.sema.scopes[other].instance.is_none()
                    && self.sema.scopes[other].name == *name
        };
        match (self.within, self.named.iter().position(is_it)) {
            (Within::Function, None) if instance.is_some() || self.named.len() < SLOTS => {
                self.named.push(scope)
            }
            (Within::Entity, Some(SLOTS..)) if self.spelling.anonymous_hash.is_some() => {
                return Err(unsupported(
                    "an instance that the template's arguments had no back-reference left for",
                ));
            }
            _ => {}
        }
        self.sema.spend(self.named.len() / 32)
    }

    fn piece(&mut self, scope: ScopeId) -> Outcome<NodeId> {
        self.check_has_slot(scope)?;
        if let Some(&piece) = self.pieces.get(&scope) {
            return Ok(piece);
        }
        let piece = if self.sema.is_anonymous_namespace(scope) {
            self.anonymous_namespace()?
        } else {
            let name = match &self.sema.scopes[scope] {
                Scope { name: None, declared_with: Some(name), .. } => {
                    format!("<unnamed-type-{name}>").into()
                }
                Scope { name: None, kind: ScopeKind::Enum, names, .. }
                    if let Some(first) = names.first() =>
                {
                    format!("<unnamed-enum-{first}>").into()
                }
                _ => self.sema.linkage_name(scope)?,
            };
            let name = self.identifier(&name);
            match self.sema.scopes[scope].instance.clone() {
                Some((template, args)) => self.instance(
                    name,
                    &self.sema.templates[template].parameters.clone(),
                    &args,
                    false,
                )?,
                None => name,
            }
        };
        self.pieces.insert(scope, piece);
        Ok(piece)
    }
}

//! What an entity takes on from the scopes and types that it mentions: linkage and ABI tags.

use alloc::vec::Vec;

use hashbrown::HashSet;

use super::Sema;
use crate::error::{Outcome, refuse};
use crate::lex::Name;
use crate::model::*;

/// The scopes and entities that some terms mention, however deeply.
#[derive(Default)]
struct Mentioned {
    scopes: HashSet<ScopeId>,
    applied: Vec<TemplateId>,
    /// The templates that are named without arguments.
    bare: Vec<TemplateId>,
    entities: Vec<Entity>,
}

/// What the mentions are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Linkage,
    Tags,
}

impl Sema {
    /// The arguments that count. clang takes no linkage from an enumerator, only from the type
    /// that its parameter is declared with.
    fn counted(
        &mut self,
        parameters: &[Parameter],
        args: &[Term],
        purpose: Purpose,
    ) -> Outcome<Vec<Term>> {
        let mut terms = Vec::new();
        for (index, &argument) in args.iter().enumerate() {
            let skips_integers = match parameters.get(index).map(|it| &it.kind) {
                Some(&ParameterKind::Value(ty)) if purpose == Purpose::Linkage => {
                    self.is_dependent(ty) || self.has_placeholder(ty)?
                }
                _ => false,
            };
            let counts =
                |&term: &Term| !skips_integers || !matches!(self.form(term), Form::Integer(..));
            terms.extend(self.flattened(&[argument]).into_iter().filter(counts));
        }
        Ok(terms)
    }

    fn counted_of(&mut self, entity: Entity, purpose: Purpose) -> Outcome<Vec<Term>> {
        let parameters = match entity {
            Entity::Function(id) => self.functions[id]
                .instance
                .as_ref()
                .and_then(|(template, _)| self.functions[*template].parameters.clone()),
            Entity::Variable(id) => self.variables[id]
                .instance
                .as_ref()
                .map(|(template, _)| self.templates[*template].parameters.clone()),
        };
        let args = self.home(entity).1.unwrap_or_default();
        self.counted(&parameters.unwrap_or_default(), &args, purpose)
    }

    fn mentioned(
        &mut self,
        scope: Option<ScopeId>,
        mut terms: Vec<Term>,
        purpose: Purpose,
    ) -> Outcome<Mentioned> {
        let (mut found, mut seen) = (Mentioned::default(), HashSet::new());
        let mut scopes = Vec::from_iter(scope);
        loop {
            self.spend(1)?;
            if let Some(scope) = scopes.pop() {
                if found.scopes.insert(scope) {
                    let Scope { parent, instance, .. } = &self.scopes[scope];
                    scopes.extend(parent);
                    if let Some((template, args)) = instance.clone() {
                        let parameters = self.templates[template].parameters.clone();
                        terms.extend(self.counted(&parameters, &args, purpose)?);
                    }
                }
                continue;
            }
            let Some(term) = terms.pop() else { return Ok(found) };
            let entity = match *self.form(term) {
                _ if !seen.insert(term) => continue,
                Form::Variable(id) | Form::Address(_, id, _) => Entity::Variable(id),
                Form::Functions(ref functions, None) if functions.len() == 1 => {
                    Entity::Function(functions[0])
                }
                Form::Tag(scope) => {
                    scopes.push(scope);
                    continue;
                }
                Form::Applied(template, ref args)
                    if let Form::Template(id) = *self.form(template) =>
                {
                    found.applied.push(id);
                    scopes.push(self.templates[id].scope);
                    terms.extend(args.iter());
                    continue;
                }
                Form::Template(id) => {
                    found.bare.push(id);
                    scopes.push(self.templates[id].scope);
                    continue;
                }
                Form::Guarded(meaning, _) => {
                    terms.push(meaning);
                    continue;
                }
                ref form => {
                    form.for_each_child(|child| terms.push(child));
                    continue;
                }
            };
            found.entities.push(entity);
            scopes.push(self.home(entity).0);
            terms.extend(self.counted_of(entity, purpose)?);
        }
    }

    fn any_local(&self, mentioned: &Mentioned) -> bool {
        let is_unnamed = |&scope: &ScopeId| {
            let Scope { name, parent, .. } = &self.scopes[scope];
            name.is_none()
                && parent.is_some_and(|parent| self.scopes[parent].kind == ScopeKind::Namespace)
        };
        mentioned.scopes.iter().any(is_unnamed)
            || mentioned.entities.iter().any(|&entity| self.linkage(entity).internal)
    }

    /// Whether no other translation unit can name the entity.
    pub fn is_internal(&mut self, entity: Entity) -> Outcome<bool> {
        let Linkage { internal, extern_c, .. } = *self.linkage(entity);
        if internal || extern_c {
            return Ok(internal);
        }
        let mut terms = self.counted_of(entity, Purpose::Linkage)?;
        terms.extend(match entity {
            Entity::Function(id) => self.functions[id].ty.clone().ok(),
            Entity::Variable(id) => self.variables[id].ty,
        });
        let mentioned = self.mentioned(Some(self.home(entity).0), terms, Purpose::Linkage)?;
        Ok(self.any_local(&mentioned))
    }

    pub(crate) fn tags_in(
        &mut self,
        scope: Option<ScopeId>,
        terms: Vec<Term>,
    ) -> Outcome<Vec<Name>> {
        let Mentioned { scopes, applied, bare, entities } =
            self.mentioned(scope, terms, Purpose::Tags)?;
        let instances =
            scopes.iter().filter_map(|&scope| Some(self.scopes[scope].instance.as_ref()?.0));
        let mut with_arguments = instances.chain(applied.iter().copied());
        // Whichever comes first is spelled, and the other refers back to it.
        if with_arguments.any(|id| !self.templates[id].abi_tags.is_empty() && bare.contains(&id)) {
            refuse!(
                NotModelled,
                "the ABI tags of a template that is named both with and without arguments are not known"
            );
        }
        let mut namespaces = HashSet::new();
        if !scopes.iter().all(|&scope| namespaces.insert(self.original(scope)))
            && scopes.iter().any(|&scope| !self.scopes[scope].abi_tags.is_empty())
        {
            refuse!(
                NotModelled,
                "the ABI tags of a namespace that is reopened from outside its inline namespace are not known"
            );
        }
        // A class that has an abbreviation shows no tags.
        let has_abbreviation = |it: &Scope| {
            it.parent.is_some_and(|it| self.is_std(it))
                && matches!(it.name.as_deref(), Some("allocator" | "basic_string"))
        };
        let of_scopes = scopes
            .iter()
            .filter(|&&it| !has_abbreviation(&self.scopes[it]))
            .flat_map(|&scope| &self.scopes[scope].abi_tags);
        let of_templates = applied.iter().flat_map(|&id| &self.templates[id].abi_tags);
        let of_entities = entities.iter().flat_map(|&entity| &self.linkage(entity).abi_tags);
        Ok(of_scopes.chain(of_templates).chain(of_entities).cloned().collect())
    }

    pub fn has_tags(&mut self, ty: Option<Term>) -> Outcome<bool> {
        Ok(!self.tags.is_empty() && !self.tags_in(None, Vec::from_iter(ty))?.is_empty())
    }

    /// The type of a variable or of a function's result, deduced if that may put a tag in a symbol.
    pub fn deduced_for_tags(&mut self, entity: Entity, ty: Option<Term>) -> Outcome<Option<Term>> {
        let may_have_tags = self.linkage(entity).hides_tags || !self.tags.is_empty();
        if !may_have_tags || !ty.map_or(Ok(false), |ty| self.has_placeholder(ty))? {
            return Ok(ty);
        }
        let outer = core::mem::replace(&mut self.sketches, true);
        let deduced = match entity {
            Entity::Variable(id) => self.variable_type(id),
            Entity::Function(id) => {
                self.function_type(id).map(|ty| self.signature(ty).map_or(ty, |it| it.result))
            }
        };
        self.sketches = outer;
        match deduced {
            Err(fault) if !fault.is_limit() => refuse!(
                NotModelled,
                "the type that `auto` stands for may put an ABI tag in the symbol; spell it out"
            ),
            deduced => deduced.map(Some),
        }
    }

    /// An entity's own tags, and those in `hidden` that neither its name nor `shown` has.
    pub fn abi_tags(
        &mut self,
        entity: Entity,
        hidden: Option<Term>,
        shown: &[Term],
    ) -> Outcome<Vec<Name>> {
        let (scope, args) = self.home(entity);
        // clang adds none to a template in a nested name.
        let hidden =
            hidden.filter(|_| args.is_none() || scope == self.global || self.is_std(scope));
        let hidden = self.deduced_for_tags(entity, hidden)?;
        let mut tags = self.tags_in(None, Vec::from_iter(hidden))?;
        if !tags.is_empty() {
            let shown =
                shown.iter().chain(args.iter().flat_map(|args| args.iter())).copied().collect();
            let shown: HashSet<Name> = self.tags_in(Some(scope), shown)?.into_iter().collect();
            tags.retain(|tag| !shown.contains(tag));
        }
        tags.extend_from_slice(&self.linkage(entity).abi_tags);
        Ok(tags)
    }
}

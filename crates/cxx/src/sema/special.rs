//! Constructors, assignments and destructors: those that a class has without declaring them, and
//! what a use of one does.

use alloc::vec::Vec;

use super::frames::Frame;
use super::{Sema, Viewpoint};
use crate::error::{Outcome, refuse};
use crate::model::*;

/// The members that a compiler can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Special {
    Default,
    /// A constructor from an lvalue copies, and one from an rvalue moves.
    Construct(Reference),
    Assign(Reference),
    Destroy,
}

use Reference::{Lvalue, Rvalue};

impl Sema {
    pub(super) fn special(&self, id: FunctionId) -> Option<Special> {
        let Function { name, scope, parameters, instance, defaults, ty, .. } = &self.functions[id];
        let params = &self
            .signature(*ty.as_ref().ok()?)
            .filter(|_| parameters.is_none() && instance.is_none())?
            .params;
        let required = params.len() - defaults.iter().flatten().count().min(params.len());
        let own = params
            .first()
            .filter(|&&first| required <= 1 && self.class_of(self.referent(first)) == Some(*scope));
        let kind = own.map(|&first| {
            if self.is_reference(first) && !self.is_lvalue(first) { Rvalue } else { Lvalue }
        });
        match name {
            FunctionName::Destructor => Some(Special::Destroy),
            FunctionName::Constructor => {
                kind.map(Special::Construct).or((required == 0).then_some(Special::Default))
            }
            FunctionName::Operator("=") => kind.map(Special::Assign),
            _ => None,
        }
    }

    /// The constructors, assignments and the destructor that `class` itself has.
    pub(super) fn own_specials(&self, class: ScopeId) -> Outcome<Vec<FunctionId>> {
        let of = |name| self.functions_in(self.own(class, name, Wanted::Any));
        let mut all = [of("(constructor)")?, of("operator =")?, of("(destructor)")?].concat();
        all.retain(|&id| self.functions[id].scope == class);
        Ok(all)
    }

    /// Declares the members that a complete class has without saying so.
    pub(super) fn declare_implicit(&mut self, class: ScopeId) -> Outcome<()> {
        self.complete(class)?;
        if self.scopes[class].has_implicit {
            return Ok(());
        }
        self.gap(class).map_or(Ok(()), Err)?;
        if !matches!(self.scopes[class].body, Body::Complete) {
            refuse!(NotModelled, "`{}` is not complete here", self.scope_name(class));
        }
        let declared = self.own_specials(class)?;
        let kinds: Vec<_> = declared.iter().filter_map(|&id| self.special(id)).collect();
        let has_constructor =
            declared.iter().any(|&id| self.functions[id].name == FunctionName::Constructor);
        let moves = kinds
            .iter()
            .any(|kind| matches!(kind, Special::Construct(Rvalue) | Special::Assign(Rvalue)));
        let (ty, void) = (self.term(Form::Tag(class))?, self.builtin(Builtin::Void)?);
        let constant = self.qualified(ty, Qualifiers::CONST)?;
        let (moved, own) = (self.reference(ty, Rvalue)?, self.lvalue(ty)?);
        let mut source =
            |kind| match kinds.contains(&kind) || self.parts_copy_constants(class, kind)? {
                true => self.lvalue(constant),
                false => Ok(own),
            };
        let (copied, assigned) =
            (source(Special::Construct(Lvalue))?, source(Special::Assign(Lvalue))?);
        let can_move = kinds.iter().all(|&kind| kind == Special::Default);
        let members = [
            (Special::Default, FunctionName::Constructor, None, !has_constructor),
            (Special::Construct(Lvalue), FunctionName::Constructor, Some(copied), true),
            (Special::Construct(Rvalue), FunctionName::Constructor, Some(moved), can_move),
            (Special::Assign(Lvalue), FunctionName::Operator("="), Some(assigned), true),
            (Special::Assign(Rvalue), FunctionName::Operator("="), Some(moved), can_move),
            (Special::Destroy, FunctionName::Destructor, None, true),
        ];
        self.model.scopes[class].has_implicit = true;
        for (kind, name, param, _) in
            members.into_iter().filter(|it| it.3 && !kinds.contains(&it.0))
        {
            let result = if matches!(kind, Special::Assign(_)) { own } else { void };
            let ty =
                self.term(Form::Function(Signature::new(result, param.into_iter().collect())))?;
            let linkage = Linkage { access: Some(Access::Public), ..Linkage::default() };
            let (key, deleted) = (name.key(), moves && param.is_some_and(|it| self.is_lvalue(it)));
            let function = Function {
                deleted,
                provision: Provision::Implicit,
                ..Function::new(name, class, ty, linkage)
            };
            let id = self.model.functions.add(function);
            self.overload(class, &key, |overloads| overloads.functions.push(id));
        }
        Ok(())
    }

    /// Whether each base and member of `class` has a copy of this `kind` that takes a constant. What
    /// cannot be read of them is left to the first use of the copy, which refuses it.
    fn parts_copy_constants(&mut self, class: ScopeId, kind: Special) -> Outcome<bool> {
        let Scope { bases, fields, .. } = &self.scopes[class];
        let parts: Vec<_> = bases
            .iter()
            .map(|it| it.class)
            .chain(fields.iter().filter_map(|it| self.class_of(self.element(it.ty))))
            .collect();
        for part in parts {
            let specials = match self
                .deeper(5, |sema| sema.declare_implicit(part))
                .and_then(|()| self.own_specials(part))
            {
                Err(fault) if fault.is_limit() => return Err(fault),
                specials => specials.unwrap_or_default(),
            };
            let mut sources = specials
                .iter()
                .filter(|&&id| self.special(id) == Some(kind))
                .filter_map(|&id| self.function_signature(id).ok())
                .map(|it| it.params[0])
                .peekable();
            if sources.peek().is_some()
                && sources.all(|it| {
                    self.is_reference(it)
                        && !self.qualifiers(self.referent(it)).has(Qualifiers::CONST)
                })
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a constant of type `ty` needs no initializer.
    pub(super) fn is_always_initialized(&mut self, ty: Term) -> Outcome<bool> {
        let Some(class) = self.class_of(self.element(ty)) else { return Ok(false) };
        self.complete(class)?;
        if self.own_specials(class)?.iter().any(|&id| {
            self.functions[id].name == FunctionName::Constructor
                && self.functions[id].provision == Provision::User
                && self.special(id).is_none_or(|it| it == Special::Default)
        }) {
            return Ok(true);
        }
        for (ty, field) in self.subobjects(class)? {
            if !field.is_some_and(|it| self.has_initializer(&it))
                && !self.nested(|sema| sema.is_always_initialized(ty))?
            {
                return Ok(self.is_union(class));
            }
        }
        Ok(true)
    }

    /// With those that it inherits. An incomplete class has none.
    pub(super) fn constructors(&mut self, class: ScopeId) -> Outcome<Vec<FunctionId>> {
        self.complete(class)?;
        if self.is_incomplete(class) {
            return Ok(Vec::new());
        }
        self.declare_implicit(class)?;
        let mut all = self.functions_in(self.own(class, "(constructor)", Wanted::Any))?;
        for base in self.scopes[class].constructor_bases.clone() {
            all.extend(self.nested(|sema| sema.constructors(base))?);
        }
        Ok(all)
    }

    pub(super) fn conversion_functions(&mut self, class: ScopeId) -> Outcome<Vec<FunctionId>> {
        self.complete(class)?;
        self.check_no_closure(class)?;
        let mut all: Vec<FunctionId> = Vec::new();
        for scope in
            if self.is_incomplete(class) { Vec::new() } else { self.known_hierarchy(class)? }
        {
            let mut own = self.functions_in(self.own(scope, "(conversion)", Wanted::Any))?;
            own.retain(|id| !all.contains(id));
            for &other in &all {
                // Only a derived class hides a conversion to the same type.
                let Function { scope: heir, ref name, .. } = self.functions[other];
                let name = name.clone();
                if own.iter().any(|&id| self.functions[id].name == name)
                    && self.derives(heir, scope)?
                {
                    own.retain(|&id| self.functions[id].name != name);
                }
            }
            all.extend(own);
        }
        Ok(all)
    }

    /// Whether overload resolution sees a function: its constraints hold, and it is no move that
    /// the compiler would write but cannot.
    pub(super) fn is_eligible(&mut self, id: FunctionId) -> Outcome<bool> {
        let moves =
            matches!(self.special(id), Some(Special::Construct(Rvalue) | Special::Assign(Rvalue)));
        if moves
            && self.functions[id].provision != Provision::User
            && self.defaulted_effects(id)?.is_none()
        {
            return Ok(false);
        }
        Ok(self.functions[id].instance.is_some() || self.is_satisfied(id)?)
    }

    /// In a probe, checks that a function can be named.
    pub(super) fn use_named(&mut self, id: FunctionId) -> Outcome<()> {
        let effects = self.frame.effects.take();
        let scope = self.functions[id].scope;
        // A derived class may have named a protected member as its own.
        let is_inherited = self.functions[id].linkage.access == Some(Access::Protected)
            && self.is_heir(scope, scope, false) == Ok(true);
        let used = self.use_function(
            (self.scopes[scope].kind == ScopeKind::Class && !is_inherited).then_some(scope),
            id,
        );
        self.frame.effects = effects;
        used
    }

    /// In a probe, checks that a function, sought in `class`, can be called, and notes what it does.
    pub(super) fn use_function(&mut self, class: Option<ScopeId>, id: FunctionId) -> Outcome<()> {
        if !self.frame.probes {
            return Ok(());
        }
        let Function { name, scope, deleted, provision, .. } = self.functions[id].clone();
        let key = name.key();
        let is_own = matches!(name, FunctionName::Constructor | FunctionName::Destructor);
        if let Some(class) = class.filter(|_| self.scopes[scope].kind == ScopeKind::Class) {
            self.check_access(if is_own { scope } else { class }, &key, Some(id))?;
            if name == FunctionName::Constructor && class != scope {
                self.use_inheriting(class, scope)?;
            }
        }
        let effects = match provision {
            _ if deleted => None,
            Provision::User => Some(Effects { is_trivial: false, is_nothrow: Ok(false) }),
            _ => self.defaulted_effects(id)?,
        };
        let Some(mut effects) = effects else { refuse!(Invalid, "`{key}` is deleted") };
        if self.frame.effects.is_some() {
            match self.functions[id].noexcept.clone() {
                Some(condition) => effects.is_nothrow = self.holds_for(id, &condition),
                None if name == FunctionName::Destructor && provision == Provision::User => {
                    effects.is_nothrow =
                        self.defaulted_effects(id)?.map_or(Ok(true), |it| it.is_nothrow);
                }
                None => {}
            }
            self.note(effects);
        }
        Ok(())
    }

    /// Checks the rest of `class`, for a constructor that it inherits from `base`.
    fn use_inheriting(&mut self, class: ScopeId, base: ScopeId) -> Outcome<()> {
        let frame = Frame::probe(Viewpoint { scope: class, horizon: u32::MAX }, None);
        match self.effects_of(frame, |sema| {
            sema.use_subobjects(class, Special::Default, Qualifiers::NONE, Some(base))
        })? {
            Some(effects) => {
                self.note(effects);
                Ok(())
            }
            None => refuse!(Invalid, "this inherited constructor is deleted"),
        }
    }

    pub(super) fn note(&mut self, more: Effects) {
        if let Some(effects) = &mut self.frame.effects {
            effects.is_trivial &= more.is_trivial;
            if effects.is_nothrow != Ok(false) && more.is_nothrow != Ok(true) {
                effects.is_nothrow = more.is_nothrow;
            }
        }
    }

    /// What the compiler's own version of a function does, or none if it cannot be written.
    fn defaulted_effects(&mut self, id: FunctionId) -> Outcome<Option<Effects>> {
        if let Some(known) = self.defaulted.get(&id) {
            return Ok(known.clone());
        }
        let kind = self.special(id);
        let class =
            if kind.is_some() { self.functions[id].scope } else { self.compared_class(id)? };
        let source = self
            .function_signature(id)?
            .params
            .first()
            .map(|&it| self.qualifiers(self.referent(it)))
            .unwrap_or_default();
        let frame = Frame::probe(Viewpoint { scope: class, horizon: u32::MAX }, None);
        let effects = self.deeper(8, |sema| {
            sema.effects_of(frame, |sema| match kind {
                Some(kind) => sema.use_subobjects(class, kind, source, None),
                None => sema.check_equality(class),
            })
        })?;
        let is_union = self.scopes[class].key == Some(Key::Union);
        let has_initializer = kind == Some(Special::Default)
            && self.scopes[class].fields.iter().any(|it| self.has_initializer(it));
        let effects = effects.filter(|it| it.is_trivial || !is_union || has_initializer);
        self.defaulted.insert(id, effects.clone());
        Ok(effects)
    }

    pub(super) fn has_initializer(&self, field: &Field) -> bool {
        field.variable.is_some_and(|id| self.variables[id].initializer.is_some())
    }

    /// Whether the default initializer of a member throws nothing.
    fn initializes_quietly(&mut self, id: VariableId, text: &Deferred) -> Outcome<bool> {
        let (ty, this) =
            (self.variable_type(id)?, self.this_in(self.variables[id].scope, Qualifiers::NONE)?);
        self.replay(text, |sema| {
            sema.frame.this = Some(this);
            let initialization = sema.reader.initializer(sema, text)?;
            let effects = sema
                .effects_of(sema.frame.again(true), |sema| sema.check_making(ty, initialization))?;
            effects.ok_or_else(super::typing::untyped)?.is_nothrow
        })
    }

    /// `source` has the qualifiers of what is copied, and the base `made` is left out.
    fn use_subobjects(
        &mut self,
        class: ScopeId,
        kind: Special,
        source: Qualifiers,
        made: Option<ScopeId>,
    ) -> Outcome<()> {
        let is_dynamic = match kind {
            Special::Destroy => self.has_virtual_destructor(class)?,
            _ => self.is_polymorphic(class)? || self.has_virtual_base(class)?,
        };
        self.note(Effects { is_trivial: !is_dynamic, ..Effects::NONE });
        let mut parts = self.subobjects(class)?;
        if self.is_union(class)
            && matches!(kind, Special::Default | Special::Assign(_))
            && parts.iter().any(|it| self.qualifiers(it.0).has(Qualifiers::CONST))
        {
            refuse!(
                NotModelled,
                "the implicit members of a union with a constant are not worked out"
            );
        }
        if is_dynamic
            && !matches!(kind, Special::Assign(_))
            && self.has_virtual_base(class)?
            && !self.is_abstract(class)?
        {
            let mut bases = Vec::new();
            self.virtual_bases(class, false, &mut bases)?;
            for base in bases {
                parts.push((self.term(Form::Tag(base))?, None));
            }
        }
        for (mut ty, field) in parts {
            self.frame.base = self.class_of(ty).filter(|_| field.is_none());
            if let (Some(base), Some(made)) = (self.frame.base, made)
                && self.derives(base, made)?
            {
                continue;
            }
            while let Form::Array(element, _) = *self.form(ty) {
                ty = element;
            }
            let is_fixed = self.is_reference(ty)
                || self.qualifiers(ty).has(Qualifiers::CONST) && self.class_of(ty).is_none();
            let is_mutable = field.as_ref().is_some_and(|it| it.is_mutable);
            let from = self.qualified(
                ty,
                if is_mutable { source.without(Qualifiers::CONST) } else { source },
            )?;
            match kind {
                Special::Destroy => self.check_destruction(ty)?,
                Special::Default
                    if let Some(id) = field.and_then(|it| it.variable)
                        && let Some(text) = self.variables[id].initializer.clone() =>
                {
                    let is_nothrow = self.initializes_quietly(id, &text);
                    self.note(Effects { is_trivial: false, is_nothrow });
                }
                Special::Default | Special::Assign(_) if is_fixed => {
                    refuse!(Invalid, "a member cannot be written to")
                }
                Special::Default
                    if self.qualifiers(ty).has(Qualifiers::CONST)
                        && !self.is_always_initialized(ty)? =>
                {
                    refuse!(Invalid, "a constant member has no value")
                }
                Special::Default => self.check_construction(ty, &[], false)?,
                Special::Construct(category) => {
                    let from =
                        self.reference(from, category).and_then(|from| self.operand(from))?;
                    self.check_construction(ty, &[from], false)?;
                }
                Special::Assign(category) => {
                    let left = self.lvalue(ty).and_then(|ty| self.operand(ty))?;
                    let right =
                        self.reference(from, category).and_then(|from| self.operand(from))?;
                    self.term(Form::Binary("=", left, right)).and_then(|it| self.type_of(it))?;
                }
            }
        }
        Ok(())
    }

    /// The types of the bases of `class`, and then its fields: the order in which a value has them.
    pub(super) fn subobjects(&mut self, class: ScopeId) -> Outcome<Vec<(Term, Option<Field>)>> {
        self.complete(class)?;
        let Scope { bases, fields, irregular, more_fields, body, unread_base, .. } =
            &self.scopes[class];
        if *irregular || *more_fields || unread_base.is_some() || !matches!(body, Body::Complete) {
            refuse!(
                NotModelled,
                "the data members of `{}` are not all known",
                self.scope_name(class)
            );
        }
        let fields: Vec<_> = fields
            .iter()
            .filter(|it| !it.is_padding())
            .map(|it| Ok((it.ty, Some(it.clone()))))
            .collect();
        let bases =
            bases.clone().into_iter().map(|base| Ok((self.term(Form::Tag(base.class))?, None)));
        bases.chain(fields).collect()
    }

    pub(super) fn check_destruction(&mut self, mut ty: Term) -> Outcome<()> {
        while let Form::Array(element, _) = *self.form(ty) {
            ty = element;
        }
        let Some(class) = self.class_of(ty).filter(|_| self.frame.probes) else { return Ok(()) };
        self.declare_implicit(class)?;
        let destructors = self.functions_in(self.own(class, "(destructor)", Wanted::Any))?;
        match self.most_constrained(&destructors)? {
            Some(destructor) => self.use_function(Some(class), destructor),
            None => refuse!(Invalid, "`{}` has no destructor", self.scope_name(class)),
        }
    }
}

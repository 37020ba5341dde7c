//! The compiler's built-in tests of types, and those that give a type.

use alloc::vec::Vec;

use super::frames::Frame;
use super::special::Special;
use super::{Sema, Viewpoint, viable};
use crate::error::{Outcome, refuse};
use crate::lex::Name;
use crate::model::*;

impl Sema {
    /// A trait with its arguments. One that gives a type is applied as soon as they are known.
    pub(crate) fn type_trait(&mut self, name: Name, args: List) -> Outcome<Term> {
        match args[..] {
            [ty] if gives_type(&name) && !self.is_dependent(ty) => {
                self.transformed(&name[2..], self.canonical(ty))
            }
            [count] if &*name == "__integer_pack" && !self.is_dependent(count) => {
                let super::Constant { ty, value } = self.evaluate(count)?;
                self.spend(usize::try_from(value).unwrap_or(usize::MAX))?;
                let items = (0..value)
                    .map(|value| self.term(Form::Integer(ty, value)))
                    .collect::<Outcome<_>>()?;
                self.term(Form::Pack(items))
            }
            _ => self.term(Form::Trait(name, args)),
        }
    }

    fn transformed(&mut self, name: &str, ty: Term) -> Outcome<Term> {
        let (own, referent) = (self.qualifiers(ty), self.referent(ty));
        let both = Qualifiers::CONST | Qualifiers::VOLATILE;
        match (name, self.form(self.unqualified(ty)).clone()) {
            ("remove_const", _) => self.requalified(ty, own.without(Qualifiers::CONST)),
            ("remove_volatile", _) => self.requalified(ty, own.without(Qualifiers::VOLATILE)),
            ("remove_restrict", _) => self.requalified(ty, own.without(Qualifiers::RESTRICT)),
            ("remove_cv", _) => self.requalified(ty, own.without(both)),
            ("remove_cvref", _) => {
                self.requalified(referent, self.qualifiers(referent).without(both))
            }
            ("remove_reference" | "remove_reference_t", _) => Ok(referent),
            ("remove_pointer", Form::Pointer(inner)) | ("remove_extent", Form::Array(inner, _)) => {
                Ok(inner)
            }
            ("remove_all_extents", Form::Array(inner, _)) => {
                self.nested(|sema| sema.transformed(name, inner))
            }
            ("decay", _) => Ok(viable(self.decayed(ty))?.unwrap_or(ty)),
            ("add_pointer", _) => Ok(viable(self.pointer(referent))?.unwrap_or(ty)),
            ("add_lvalue_reference", _) => Ok(viable(self.lvalue(ty))?.unwrap_or(ty)),
            ("add_rvalue_reference", _) => {
                Ok(viable(self.reference(ty, Reference::Rvalue))?.unwrap_or(ty))
            }
            ("underlying_type", Form::Tag(tag)) if let Some(builtin) = self.integer_type(ty) => {
                self.scopes[tag].unread.as_ref().map_or(Ok(()), |it| Err(it.inherited()))?;
                self.builtin(builtin)
            }
            ("underlying_type", _) => {
                refuse!(Invalid, "only an enumeration has an underlying type")
            }
            ("make_signed" | "make_unsigned", form) => {
                use Builtin::*;
                let pairs = [
                    [SignedChar, UnsignedChar],
                    [Short, UnsignedShort],
                    [Int, UnsignedInt],
                    [Long, UnsignedLong],
                    [LongLong, UnsignedLongLong],
                    [Int128, UnsignedInt128],
                ];
                let bits = |builtin| self.integer_range(builtin).map(|it| it.0);
                let same =
                    pairs.iter().find(|pair| pair.iter().any(|&it| form == Form::Builtin(it)));
                let Some(pair) = same.or_else(|| {
                    pairs.iter().find(|pair| bits(pair[0]) == self.integer_type(ty).and_then(bits))
                }) else {
                    refuse!(Invalid, "only an integer has a sign");
                };
                self.builtin(pair[usize::from(name == "make_unsigned")])
                    .and_then(|it| self.qualified(it, own))
            }
            _ => Ok(ty),
        }
    }

    pub(super) fn test_trait(&mut self, name: &str, args: &[Term]) -> Outcome<bool> {
        if args.iter().filter_map(|&ty| self.tag_of(ty)).any(|tag| self.scopes[tag].assumed) {
            refuse!(UnknownName, "`{name}` is not known of an undeclared type");
        }
        let args: Vec<_> = args.iter().map(|&ty| self.canonical(ty)).collect();
        let word = name.trim_start_matches("__is_");
        for class in args
            .iter()
            .filter_map(|&ty| self.class_of(self.referent(ty)))
            .filter(|_| !matches!(word, "same" | "class" | "invocable"))
        {
            self.check_no_closure(class)?;
        }
        let answer = match (word, &args[..]) {
            ("same" | "same_as", &[a, b]) => Some(a == b),
            ("base_of", &[base, derived]) => {
                Some(match (self.class_of(base), self.class_of(derived)) {
                    (Some(base), Some(derived)) if self.scopes[base].key != Some(Key::Union) => {
                        self.derives(derived, base)?
                    }
                    _ => false,
                })
            }
            (
                "__reference_constructs_from_temporary" | "__reference_converts_from_temporary",
                &[to, from],
            ) => Some(self.binds_temporary(to, from, word.contains("constructs"))?),
            (_, &[ty]) if let Some(answer) = self.category(word, ty)? => Some(answer),
            (_, &[ty]) if let Some(answer) = self.property(word, ty)? => Some(answer),
            _ => self.operation(word, &args)?,
        };
        answer.map_or_else(|| refuse!(NotModelled, "the trait `{name}` is not evaluated"), Ok)
    }

    /// The tests that look only at the form of a type.
    fn category(&mut self, word: &str, ty: Term) -> Outcome<Option<bool>> {
        let (form, key) =
            (self.form(self.unqualified(ty)), self.tag_of(ty).and_then(|tag| self.scopes[tag].key));
        let integer = self.integer_type(ty).filter(|_| key.is_none());
        let (is_void, is_null) =
            (self.is_builtin(ty, Builtin::Void), self.is_builtin(ty, Builtin::Nullptr));
        let is_arithmetic = integer.is_some() || self.is_floating(ty);
        let is_member = |is_function| matches!(*form, Form::MemberPointer { member, .. } if self.signature(member).is_some() == is_function);
        Ok(Some(match word {
            "floating_point" | "arithmetic" | "integral" | "signed" | "unsigned" | "scalar"
            | "fundamental" | "compound"
                if self.is_extended(ty) =>
            {
                refuse!(NotModelled, "standard libraries differ on what kind of type this is")
            }
            "enum" => key == Some(Key::Enum),
            "scoped_enum" => self.tag_of(ty).is_some_and(|tag| self.scopes[tag].scoped),
            "union" => key == Some(Key::Union),
            "class" => matches!(key, Some(Key::Struct | Key::Class)),
            "integral" => integer.is_some(),
            "floating_point" => self.is_floating(ty),
            "arithmetic" => is_arithmetic,
            "signed" => integer.map_or(is_arithmetic, |it| self.holds(it, -1)),
            "unsigned" => integer.is_some_and(|it| !self.holds(it, -1)),
            "void" => is_void,
            "nullptr" => is_null,
            "const" => self.qualifiers(ty).has(Qualifiers::CONST),
            "volatile" => self.qualifiers(ty).has(Qualifiers::VOLATILE),
            "pointer" => matches!(form, Form::Pointer(_)),
            "array" | "bounded_array" if matches!(*form, Form::Array(_, Some(bound)) if !self.is_true(bound)) => {
                false
            }
            "array" => matches!(form, Form::Array(..)),
            "bounded_array" => matches!(form, Form::Array(_, Some(_))),
            "unbounded_array" => matches!(form, Form::Array(_, None)),
            "function" => matches!(form, Form::Function(_)),
            "reference" => self.is_reference(ty),
            "lvalue_reference" => self.is_lvalue(ty),
            "rvalue_reference" => self.is_reference(ty) && !self.is_lvalue(ty),
            "member_pointer" => matches!(form, Form::MemberPointer { .. }),
            "member_function_pointer" => is_member(true),
            "member_object_pointer" => is_member(false),
            "object" => !is_void && !matches!(form, Form::Function(_) | Form::Reference(..)),
            "scalar" => self.is_scalar(ty),
            "fundamental" => is_arithmetic || is_void || is_null,
            "compound" => !(is_arithmetic || is_void || is_null),
            _ => return Ok(None),
        }))
    }

    fn is_scalar(&self, ty: Term) -> bool {
        let is_simple = matches!(
            self.form(self.unqualified(ty)),
            Form::Builtin(_)
                | Form::Pointer(_)
                | Form::MemberPointer { .. }
                | Form::Vector(..)
                | Form::Complex(_)
                | Form::BitInt { .. }
        );
        is_simple && !self.is_builtin(ty, Builtin::Void) || self.integer_type(ty).is_some()
    }

    /// The tests that look into a class.
    pub(super) fn property(&mut self, word: &str, ty: Term) -> Outcome<Option<bool>> {
        let element = self.transformed("remove_all_extents", ty)?;
        let (class, inner) = (self.class_of(ty), self.class_of(element));
        let mut of_class = |test: fn(&mut Self, ScopeId) -> Outcome<bool>| {
            class.map_or(Ok(false), |class| test(self, class))
        };
        Ok(Some(match (word, inner) {
            ("empty", _) => of_class(|sema, class| {
                Ok(sema.scopes[class].key != Some(Key::Union) && sema.is_empty(class)?)
            })?,
            ("final", _) => of_class(|sema, class| {
                sema.complete(class).and_then(|()| match &sema.scopes[class].body {
                    Body::Absent => sema.known_hierarchy(class).map(|_| false),
                    _ => Ok(sema.scopes[class].is_final),
                })
            })?,
            ("polymorphic", _) => of_class(Self::is_polymorphic)?,
            ("abstract", _) => of_class(Self::is_abstract)?,
            ("__has_virtual_destructor", _) => of_class(Self::has_virtual_destructor)?,
            ("__has_trivial_destructor", Some(class)) => self.has_trivial_destructor(class)?,
            ("__has_unique_object_representations", _) => self.has_unique_values(ty)?,
            ("aggregate", _) => of_class(Self::is_aggregate)? || element != ty,
            ("pod" | "trivial" | "trivially_copyable" | "standard_layout", None) => {
                self.is_scalar(element)
            }
            ("trivially_copyable", Some(class)) => self.is_trivial(class, false)?,
            ("trivial", Some(class)) => self.is_trivial(class, true)?,
            ("standard_layout", Some(class)) => self.is_standard_layout(class)?,
            ("pod", Some(class)) => {
                self.is_trivial(class, true)? && self.is_standard_layout(class)?
            }
            _ => return Ok(None),
        }))
    }

    /// Whether the copies, moves and the destructor are trivial, and the default constructor too.
    pub(super) fn is_trivial(&mut self, class: ScopeId, with_default: bool) -> Outcome<bool> {
        self.declare_implicit(class)?;
        let mut has_default = false;
        for id in self.own_specials(class)? {
            let Some(kind) = self.special(id).filter(|&it| with_default || it != Special::Default)
            else {
                continue;
            };
            let mut alike = self.own_specials(class)?;
            alike.retain(|&it| self.special(it) == Some(kind));
            if alike.iter().any(|&it| self.functions[it].requires.is_some()) {
                let ty = self.functions[id].ty.clone()?;
                alike.retain(|&it| {
                    self.functions[it].ty.as_ref().is_ok_and(|&own| self.same_parameters(own, ty))
                });
                if !self.is_satisfied(id)?
                    || self.most_constrained(&alike)?.is_some_and(|it| it != id)
                {
                    continue;
                }
            }
            if self.functions[id].provision == Provision::User && !self.functions[id].deleted {
                return Ok(false);
            }
            match self.effects_of(self.neutral(), |sema| sema.use_function(None, id))? {
                Some(Effects { is_trivial: false, .. }) => return Ok(false),
                None if !self.functions[id].deleted
                    && self.subobjects(class)?.iter().any(|it| self.class_of(it.0).is_some()) =>
                {
                    refuse!(
                        NotModelled,
                        "whether a member that cannot be written is trivial is not worked out"
                    )
                }
                _ => has_default |= kind == Special::Default,
            }
        }
        Ok(has_default || !with_default)
    }

    /// Whether the destructor does nothing, even if it is deleted or private.
    fn has_trivial_destructor(&mut self, class: ScopeId) -> Outcome<bool> {
        self.declare_implicit(class)?;
        let destructors = self.functions_in(self.own(class, "(destructor)", Wanted::Any))?;
        let is_provided = self.most_constrained(&destructors)?.is_some_and(|id| {
            self.functions[id].provision == Provision::User && !self.functions[id].deleted
        });
        if is_provided || self.has_virtual_destructor(class)? {
            return Ok(false);
        }
        for (ty, _) in self.subobjects(class)? {
            if let Some(inner) = self.class_of(self.element(ty))
                && !self.nested(|sema| sema.has_trivial_destructor(inner))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether an object of `class` starts with one of `classes`.
    fn starts_with(&mut self, class: ScopeId, classes: &[ScopeId]) -> Outcome<bool> {
        for own in self.hierarchy(class)? {
            if classes.contains(&own) {
                return Ok(true);
            }
            for field in self.scopes[own].fields.clone().iter().take(if self.is_union(own) {
                usize::MAX
            } else {
                1
            }) {
                if let Some(inner) = self.class_of(self.element(field.ty))
                    && self.nested(|sema| sema.starts_with(inner, classes))?
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn is_standard_layout(&mut self, class: ScopeId) -> Outcome<bool> {
        let classes = self.known_hierarchy(class)?;
        let mut holders = classes.iter().filter(|&&it| !self.scopes[it].fields.is_empty());
        let fields = holders.next().map(|&it| self.scopes[it].fields.clone()).unwrap_or_default();
        let mut distinct = hashbrown::HashSet::new();
        if holders.next().is_some()
            || fields.iter().any(|it| it.access != fields[0].access)
            || !classes.iter().all(|it| distinct.insert(it))
            || self.is_polymorphic(class)?
            || self.has_virtual_base(class)?
        {
            return Ok(false);
        }
        for (position, field) in fields.iter().enumerate() {
            let element = self.transformed("remove_all_extents", field.ty)?;
            if let Some(first) =
                self.class_of(element).filter(|_| position == 0 && classes.len() > 1)
                && self.starts_with(first, &classes)?
            {
                return Ok(false);
            }
            if self.nested(|sema| sema.property("standard_layout", element))? != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a reference of type `to` can be made from a `from`, and is then bound to a temporary.
    fn binds_temporary(&mut self, to: Term, from: Term, is_direct: bool) -> Outcome<bool> {
        if !self.is_reference(to)
            || self.signature(self.referent(from)).is_some()
                && self.signature(self.referent(to)).is_some()
        {
            return Ok(false);
        }
        let operand = self.result_type(from).and_then(|ty| self.operand(ty))?;
        let bound = self.in_frame(self.neutral(), |sema| {
            sema.check_initialization(to, Initialization { operand, is_direct })?;
            sema.converted(operand, to, is_direct).and_then(|it| sema.type_of(it))
        });
        let Some(own) = viable(bound)? else { return Ok(false) };
        let (source, target) = (self.referent(own), self.referent(to));
        Ok(!self.is_reference(own)
            || !self.is_related(source, target)? && !self.only_gains_qualifiers(source, target))
    }

    /// A place that is no friend of anything.
    fn neutral(&self) -> Frame {
        Frame::probe(Viewpoint { scope: self.global, horizon: u32::MAX }, None)
    }

    /// The tests of what can be done with types, and of whether that is trivial or may throw.
    fn operation(&mut self, word: &str, args: &[Term]) -> Outcome<Option<bool>> {
        let word = if word == "__has_trivial_destructor" { "trivially_destructible" } else { word };
        let (manner, action) = word
            .split_once('_')
            .filter(|it| matches!(it.0, "trivially" | "nothrow"))
            .unwrap_or(("", word));
        let is_void = |sema: &Self, ty| sema.is_builtin(ty, Builtin::Void);
        let value = |sema: &mut Self, ty| {
            sema.reference(ty, Reference::Rvalue)
                .and_then(|ty| sema.result_type(ty))
                .and_then(|ty| sema.operand(ty))
        };
        let mut is_known = true;
        let effects = self.effects_of(self.neutral(), |sema| match (action, args) {
            ("constructible", [ty, args @ ..]) => {
                let args = args.iter().map(|&ty| value(sema, ty)).collect::<Outcome<Vec<_>>>()?;
                sema.check_construction(*ty, &args, true)
            }
            ("convertible" | "convertible_to", &[from, to])
                if is_void(sema, from) && is_void(sema, to) =>
            {
                Ok(())
            }
            ("convertible" | "convertible_to", &[from, to])
                if !matches!(sema.form(to), Form::Array(..)) =>
            {
                value(sema, from)
                    .and_then(|from| sema.check_initialization(to, Initialization::copy(from)))
            }
            ("invocable", types) => {
                let operands =
                    types.iter().map(|&ty| value(sema, ty)).collect::<Outcome<Vec<_>>>()?;
                sema.invoked(&operands).and_then(|it| sema.unmade_type(it)).map(drop)
            }
            ("assignable", &[left, right]) => {
                let (left, right) = (value(sema, left)?, value(sema, right)?);
                sema.term(Form::Binary("=", left, right)).and_then(|it| sema.type_of(it)).map(drop)
            }
            ("destructible", &[ty])
                if !is_void(sema, ty)
                    && !matches!(sema.form(ty), Form::Function(_) | Form::Array(_, None)) =>
            {
                sema.check_destruction(ty)
            }
            _ => {
                is_known = matches!(action, "convertible" | "convertible_to" | "destructible");
                refuse!(Invalid, "this cannot be done")
            }
        })?;
        Ok(match (effects, manner) {
            (None, _) => is_known.then_some(false),
            (Some(effects), "trivially") => Some(effects.is_trivial),
            (Some(effects), "nothrow") => Some(effects.is_nothrow?),
            _ => Some(true),
        })
    }
}

//! The rules of the language: lookup, types, templates and constants. They may instantiate, and
//! know nothing of where a parser is. Text that an instance needs is read through a [`Reader`].

mod access;
mod addresses;
mod allocations;
mod arguments;
mod calls;
mod casts;
mod classes;
mod comparisons;
mod constraints;
mod conversions;
mod declare;
mod deduce;
mod dialects;
mod evaluate;
mod extended;
mod frames;
mod guides;
mod initialization;
mod intrinsics;
mod layout;
mod linkage;
mod locations;
mod lookup;
mod operands;
mod operators;
mod ordering;
mod overloads;
mod placeholders;
mod prelude;
mod rewrite;
mod run;
mod shown_sizes;
mod special;
mod specializations;
mod spellings;
mod substitute;
mod templates;
mod traits;
mod types;
mod typing;
mod unify;
mod values;
mod virtuals;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::ops::Deref;
use core::panic::RefUnwindSafe;

pub use evaluate::Constant;
use frames::{Frame, viable};
pub(super) use lookup::Viewpoint;
pub(super) use run::MemberInitializer;
pub(crate) use shown_sizes::Outermost;
pub(super) use spellings::TemplateText;

use crate::Settings;
use crate::error::{Fault, Outcome, fault, refuse};
use crate::lex::{Directives, Name, Token};
use crate::model::*;
use crate::table::{Map, Rewind, Table};

/// Reads the tokens that were kept for later. The parser is the only one.
pub(crate) trait Reader: Debug + Sync + RefUnwindSafe {
    /// Reads the definition of `class`.
    fn class(&self, sema: &mut Sema, text: &Deferred, class: ScopeId) -> Outcome<()>;
    /// Runs the body of a `constexpr` function that returns a `result`.
    fn body(&self, sema: &mut Sema, text: &Deferred, result: Term) -> Outcome<Term>;
    /// The operand of the `return` that gives a function its type, if it has one.
    fn first_result(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Option<Term>>;
    /// What a constructor has before its body, and that body.
    fn member_initializers(
        &self,
        sema: &mut Sema,
        text: &Deferred,
    ) -> Outcome<(Vec<MemberInitializer>, Deferred)>;
    fn initializer(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Initialization>;
    /// A default argument or a condition.
    fn expression(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Term>;
    fn ty(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Term>;
    /// The function type that a deduction guide has after its name.
    fn guide(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Term>;
    /// Declares a friend function, or defines a member.
    fn declaration(&self, sema: &mut Sema, text: &Deferred) -> Outcome<()>;
    /// Declares built-in names.
    fn prelude(&self, sema: &mut Sema, tokens: &Arc<[Token]>) -> Outcome<()>;
}

/// A [`Model`] that grows by the rules of the language, within bounds on the work.
#[derive(Clone, Debug)]
pub struct Sema {
    pub(crate) model: Model,
    reader: &'static dyn Reader,
    term_ids: Map<Form, Term>,
    instances: Map<(TemplateId, List), Term>,
    /// Stand-ins for template template parameters, by their own parameters.
    shapes: Map<Term, TemplateId>,
    function_instances: Map<(FunctionId, List), FunctionId>,
    /// The functions by what tells overloads apart, for redeclarations.
    overloads: Map<(ScopeId, FunctionName, Term), Vec<FunctionId>>,
    /// The texts of the prelude that have been read.
    loaded: Map<Name, ()>,
    in_prelude: bool,
    /// Whether a system header is being read, which needs none of `std` to be built in.
    pub(crate) in_system_header: bool,
    pub(crate) frame: Frame,
    /// The names of the typedefs that have an alignment of their own, which no term keeps.
    pub(crate) aligned_names: Map<Name, ()>,
    /// The operators that are declared outside the namespaces of their operands.
    stray_operators: Map<&'static str, ()>,
    /// The names that the bodies of functions may declare in a namespace, with symbols of their own.
    pub(crate) in_bodies: Map<(ScopeId, Name), ()>,
    /// The types of the functions that were named and have a deduced result.
    deduced_functions: Map<Term, ()>,
    /// How each dependent name was first written: with `::` or not, and its levels.
    spellings: Map<Term, (bool, List)>,
    pub(crate) template_texts: Table<TemplateText>,
    /// The ABI tags that have been seen.
    pub(crate) tags: Map<Name, ()>,
    /// The `__restrict` pointers and computed bounds in template arguments, where that matters.
    in_arguments: Map<Term, ()>,
    /// The types that have been written as a typedef, if the compiler's stubs show that.
    aliased: Map<Term, ()>,
    /// For nvcc: the names of all typedefs, and how each type was written in a `sizeof`.
    typedef_names: Map<Name, ()>,
    measured: Map<Term, Outermost>,
    // What has been worked out once.
    records: Map<ScopeId, Arc<layout::Record>>,
    /// The deduced results of functions. One is `None` while it is being deduced.
    results: Map<FunctionId, Option<Term>>,
    defaulted: Map<FunctionId, Option<Effects>>,
    calls: Map<(FunctionId, List), Term>,
    satisfactions: Map<Term, bool>,
    /// Whether names are only compared, and no symbol will be made.
    pub(crate) only_compares: bool,
    pub(crate) directives: Directives,
    /// Whose names of `std` are built in.
    pub(crate) library: crate::prelude::Library,
    /// The value of `__cplusplus`, if it is known.
    pub(crate) standard: Option<u64>,
    /// The count of declarations so far.
    pub(crate) clock: u32,
    /// That count when a compiler did what is now being worked out.
    present: u32,
    /// The calls and operations in templates that depend on no argument, each with its horizon.
    /// That is 0 in a signature, where substitution may make the same term of one that does.
    pub(crate) bound_early: Map<(Term, u32), ()>,
    /// Whether a type is wanted only for its ABI tags, so that a number in it may stay unknown.
    sketches: bool,
    /// The count of lookups that found something that depends on a template argument.
    pub(crate) dependent_lookups: u32,
    depth: u32,
    pub(crate) steps: u32,
}

impl Deref for Sema {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}

/// What one step of the front end costs in `Limits::steps`, which counts far lighter ones.
const STEP: u32 = 8;

impl Sema {
    pub(crate) fn new(settings: Settings, reader: &'static dyn Reader) -> Self {
        let model = Model::new(settings);
        let frame = Frame::at(Viewpoint { scope: model.global, horizon: u32::MAX });
        Self {
            steps: model.settings.limits.steps,
            library: crate::prelude::Library::of(model.settings.data_model()),
            standard: None,
            present: u32::MAX,
            sketches: false,
            bound_early: Map::default(),
            model,
            reader,
            term_ids: Map::default(),
            instances: Map::default(),
            shapes: Map::default(),
            function_instances: Map::default(),
            overloads: Map::default(),
            loaded: Map::default(),
            in_prelude: false,
            in_system_header: false,
            frame,
            aligned_names: Map::default(),
            in_bodies: Map::default(),
            deduced_functions: Map::default(),
            spellings: Map::default(),
            template_texts: Table::default(),
            tags: Map::default(),
            stray_operators: Map::default(),
            in_arguments: Map::default(),
            aliased: Map::default(),
            typedef_names: Map::default(),
            measured: Map::default(),
            records: Map::default(),
            results: Map::default(),
            defaulted: Map::default(),
            calls: Map::default(),
            satisfactions: Map::default(),

            only_compares: false,
            directives: Directives::default(),
            clock: 1,
            dependent_lookups: 0,
            depth: 0,
        }
    }

    /// All that an input can change.
    pub(crate) fn stores(&mut self) -> [&mut dyn Rewind; 29] {
        let Model { terms, scopes, templates, functions, variables, members, .. } = &mut self.model;
        [
            terms,
            scopes,
            templates,
            functions,
            variables,
            members,
            &mut self.term_ids,
            &mut self.instances,
            &mut self.shapes,
            &mut self.function_instances,
            &mut self.overloads,
            &mut self.loaded,
            &mut self.aligned_names,
            &mut self.in_bodies,
            &mut self.deduced_functions,
            &mut self.spellings,
            &mut self.template_texts,
            &mut self.tags,
            &mut self.stray_operators,
            &mut self.in_arguments,
            &mut self.aliased,
            &mut self.typedef_names,
            &mut self.measured,
            &mut self.records,
            &mut self.results,
            &mut self.defaulted,
            &mut self.calls,
            &mut self.satisfactions,
            &mut self.bound_early,
        ]
    }

    /// Allows the next piece of work all the steps of the limit.
    pub fn renew_steps(&mut self) {
        self.steps = self.settings.limits.steps;
    }

    /// Whether the standard is known to be older than that of `year`. If none is given, C++23 holds.
    pub(crate) fn is_before(&self, year: u64) -> bool {
        self.standard.is_some_and(|it| it / 100 < year)
    }

    /// Does `work` as it was done when there were only `count` declarations.
    fn as_of<T>(&mut self, count: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.present;
        self.present = outer.min(count);
        let result = work(self);
        self.present = outer;
        result
    }

    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        let cost = u32::try_from(steps).unwrap_or(u32::MAX).saturating_mul(STEP);
        let enough = cost <= self.steps;
        self.steps = self.steps.saturating_sub(cost);
        if !enough {
            refuse!(Limit, "this takes more work than the step limit");
        }
        Ok(())
    }

    /// Does `work` one level deeper.
    pub(crate) fn nested<T, E: From<Fault>>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.deeper(1, work)
    }

    /// As [`Self::nested`], for work that takes the stack of several `levels`.
    pub(crate) fn deeper<T, E: From<Fault>>(
        &mut self,
        levels: u32,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.descend(levels)?;
        let result = work(self);
        self.ascend(levels);
        result
    }

    /// Every recursion passes through here.
    pub fn descend(&mut self, levels: u32) -> Outcome<()> {
        self.spend(1)?;
        if self.depth.saturating_add(levels) > self.settings.limits.depth {
            return Err(too_deep());
        }
        self.depth += levels;
        Ok(())
    }

    pub fn ascend(&mut self, levels: u32) {
        self.depth -= levels;
    }

    /// Has `read` read deferred tokens. What is wrong in them is no substitution failure.
    fn replay<T>(
        &mut self,
        text: &Deferred,
        read: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let outer = core::mem::take(&mut self.in_prelude);
        let mut frame = Frame::at(Viewpoint { scope: text.scope, horizon: text.horizon });
        frame.is_instance = self.scopes[text.scope].instantiated;
        let result = self.in_frame(frame, read);
        self.in_prelude = outer;
        result.map_err(|fault| fault.at(text.tokens[text.at].place).inherited())
    }
}

fn too_deep() -> Fault {
    fault!(Limit, "nesting is deeper than the depth limit")
}

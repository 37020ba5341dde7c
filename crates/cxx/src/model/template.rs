//! Templates, their parameters and their constraints.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Deferred, Key, List, ScopeId, Sort, Term, VariableId};
use crate::error::{Fault, Outcome};
use crate::lex::Name;

#[derive(Clone, Debug)]
pub struct Template {
    pub name: Name,
    pub scope: ScopeId,
    pub parameters: Arc<[Parameter]>,
    pub kind: TemplateKind,
    pub abi_tags: Vec<Name>,
    pub definition: Option<Pattern>,
    /// Partial specializations, each with the arguments that it is for.
    pub partials: Vec<(List, Pattern)>,
    /// Those of a variable that have a type of their own, each by its initializer.
    pub partial_variables: Vec<(Deferred, VariableId)>,
    /// Why it may have specializations other than those that are known.
    pub unread: Option<Fault>,
    /// Its member classes that are defined outside it, each with its text if that can be read.
    pub outside: Vec<(Name, Option<Pattern>)>,
    /// Its deduction guides, each from its list of parameters on.
    pub guides: Vec<Pattern>,
    /// The constants and functions that are defined outside it, each from its specifiers on.
    pub member_definitions: Vec<(Name, Pattern)>,
    /// Whether a declaration that is no definition gives it a packing or an alignment.
    pub has_layout_attributes: bool,
    /// Whether a `using` has named it.
    pub is_imported: bool,
    /// The count of declarations before it, or 0 if it is built in.
    pub since: u32,
}

impl Template {
    pub fn new(
        name: Name,
        scope: ScopeId,
        parameters: Arc<[Parameter]>,
        kind: TemplateKind,
    ) -> Self {
        let (abi_tags, partials) = (Vec::new(), Vec::new());
        Self {
            name,
            scope,
            parameters,
            kind,
            abi_tags,
            definition: None,
            partials,
            partial_variables: Vec::new(),
            unread: None,
            outside: Vec::new(),
            guides: Vec::new(),
            member_definitions: Vec::new(),
            has_layout_attributes: false,
            is_imported: false,
            since: 0,
        }
    }
}

#[derive(Clone, Debug)]
pub enum TemplateKind {
    Class(Key),
    Alias(Term),
    Concept(Outcome<Term>),
    /// What each instance starts from.
    Variable(VariableId),
    /// `__make_integer_seq`
    IntegerSequence,
    /// `__type_pack_element`
    PackElement,
    /// One that was never declared: any arguments fit.
    Assumed,
}

/// The definition of a template, which is read anew for each instance.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub parameters: Arc<[Parameter]>,
    pub text: Deferred,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Option<Name>,
    pub kind: ParameterKind,
    pub pack: bool,
    pub default: Option<Outcome<Term>>,
    /// A concept, with all its arguments but the first.
    pub constraint: Option<Clause>,
    /// The requires-clause after the list, on the last parameter that is written there.
    pub requires: Option<Clause>,
}

#[derive(Clone, Debug)]
pub enum ParameterKind {
    Type,
    Value(Term),
    Template(Arc<[Parameter]>),
}

impl Parameter {
    pub fn new(name: Option<Name>, kind: ParameterKind, pack: bool) -> Self {
        Self { name, kind, pack, default: None, constraint: None, requires: None }
    }

    pub fn is_constrained(&self) -> bool {
        self.constraint.is_some() || self.requires.is_some()
    }

    pub fn sort(&self) -> Sort {
        match self.kind {
            ParameterKind::Type => Sort::Type,
            ParameterKind::Value(_) => Sort::Value,
            ParameterKind::Template(_) => Sort::Template,
        }
    }

    /// Whether both take the same arguments.
    pub fn matches(&self, other: &Self) -> bool {
        self.pack == other.pack
            && match (&self.kind, &other.kind) {
                (ParameterKind::Type, ParameterKind::Type) => true,
                (ParameterKind::Value(a), ParameterKind::Value(b)) => a == b,
                (ParameterKind::Template(a), ParameterKind::Template(b)) => Self::all_match(a, b),
                _ => false,
            }
    }

    pub fn all_match(these: &[Self], those: &[Self]) -> bool {
        these.len() == those.len() && these.iter().zip(those).all(|(a, b)| a.matches(b))
    }
}

/// A constraint. It names the parameters of the templates around its own by [`outer_index`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    pub term: Outcome<Term>,
    /// The arguments of those templates, from the outside in.
    pub outer: Arc<[List]>,
    /// Whether none of those arguments has got into `term`, through a member's name.
    pub is_as_written: bool,
}

/// The bits of a parameter's index that say which parameter of its list it is.
pub const POSITION_BITS: u32 = 16;

pub fn outer_index(level: usize, position: usize) -> u32 {
    ((level + 1) << POSITION_BITS | position) as u32
}

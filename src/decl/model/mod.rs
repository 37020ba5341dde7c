//! What declarations mean: terms, scopes and entities. Plain data, with no rule of the language.

mod entity;
mod scope;
mod term;

pub(super) use entity::{
    Access, Deferred, Function, FunctionId, FunctionName, Initializer, Linkage, Parameter,
    ParameterKind, Pattern, Template, TemplateId, TemplateKind, Variable, VariableId,
};
pub(crate) use entity::{Entity, Space};
pub(super) use scope::{Base, Body, Entry, Key, Meaning, Overloads, Scope, ScopeId, ScopeKind};
pub(super) use term::{
    AddressSpace, Builtin, Cast, Convention, Form, List, Measure, Qualifiers, Reference, Signature,
    Sort, Term, TermData,
};

//! Namespaces, classes and enumerations, and the names in them.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{
    Access, Builtin, Deferred, Entity, FunctionId, List, Parameter, TemplateId, Term, VariableId,
};
use crate::error::{Fault, Outcome};
use crate::lex::{Name, Packing};
use crate::support::Id;

pub type ScopeId = Id<Scope>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    Class,
    Enum,
    /// The parameters of a template or a function.
    #[default]
    Block,
    /// An undeclared name before `::`: a namespace or a class.
    Undeclared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Struct,
    Class,
    Union,
    Enum,
}

impl Key {
    /// The key of a class that is defined with `word`.
    pub fn of(word: &str) -> Self {
        match word {
            "class" => Self::Class,
            "union" => Self::Union,
            _ => Self::Struct,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub name: Option<Name>,
    /// The namespace or class that it is a member of.
    pub parent: Option<ScopeId>,
    /// Where the lookup of a name goes on: the parent, or a block of template parameters.
    pub outer: Option<ScopeId>,
    pub depth: u32,
    /// The names of its members, unless it is a namespace.
    pub names: Vec<Name>,
    pub abi_tags: Vec<Name>,
    /// Whether it was never declared, and only its name is known.
    pub assumed: bool,
    /// Whether its names stand for template arguments, or come from substituting them.
    pub instantiated: bool,
    /// The template parameters that a block binds, and their arguments.
    pub binds: Option<(Arc<[Parameter]>, List)>,
    pub built_in: bool,

    // Of a namespace.
    pub inline: bool,
    pub inline_namespaces: Vec<ScopeId>,
    /// Each with the count of declarations before it.
    pub using_directives: Vec<(ScopeId, u32)>,
    /// The scopes that are this same namespace, first the oldest, if there are several. One that
    /// is reopened from outside its inline namespace has, for clang, that place in symbols.
    pub twins: Vec<ScopeId>,
    /// Whether it was opened by a name that several had, for which clang makes a new one.
    pub is_homonym: bool,

    // Of a class or an enumeration.
    pub key: Option<Key>,
    pub is_named_by_typedef: bool,
    /// The variable or member that an unnamed one is declared with.
    pub declared_with: Option<Name>,
    pub instance: Option<(TemplateId, List)>,
    pub body: Body,
    pub bases: Vec<Base>,
    /// The bases that wait for arguments, in a template that is read for its deduction guides.
    pub open_bases: Vec<Term>,
    pub fields: Vec<Field>,
    /// The member functions and static data members, in order.
    pub entities: Vec<Entity>,
    /// The bases whose constructors it inherits.
    pub constructor_bases: Vec<ScopeId>,
    /// Whether the members that it has without declaring them have been added.
    pub has_implicit: bool,
    pub is_final: bool,
    /// Whether it is the type of a lambda. Its captures are variables of the block around it.
    pub is_closure: bool,
    /// Whether it is an explicit specialization, which takes nothing from its template.
    pub is_specialization: bool,
    /// The count of declarations before its definition or, of an instance, before a compiler read that.
    pub since: Option<u32>,
    pub friends: Vec<Friend>,
    pub friend_functions: Vec<FunctionId>,
    pub unread_friends: Vec<(Name, Deferred)>,
    /// The operands of `alignas`.
    pub alignments: Vec<Term>,
    pub packing: Packing,
    pub is_packed: bool,
    /// From `__declspec(empty_bases)`.
    pub has_empty_bases: bool,
    /// What its pointers to members allow for, if that was settled before its definition.
    pub inheritance: Option<Inheritance>,
    /// The unnamed types in a class, in order. `None` is a refused declaration that may have one.
    pub unnamed: Vec<Option<ScopeId>>,
    /// Whether text that was passed over may have tested it before it was defined.
    pub was_tested: bool,
    /// Whether an enumeration is declared with its type.
    pub is_fixed: bool,
    /// The type that one that is not is promoted to.
    pub promoted: Option<Builtin>,
    /// The least and the greatest value that one that is not can have.
    pub range: Option<(i128, i128)>,
    pub underlying: Option<Term>,
    pub scoped: bool,
    /// Why it may have members, its own or inherited, other than those that are known.
    pub unread: Option<Fault>,
    /// Why it may have more bases.
    pub unread_base: Option<Fault>,
    /// Whether it is built in, and the real one has members that are left out here.
    pub more_members: bool,
    /// Whether some of those hold data.
    pub more_fields: bool,
    /// Whether it may have fields or virtual functions that were not read.
    pub irregular: bool,
}

impl Scope {
    /// The namespaces that its using-directives named after `horizon` declarations.
    pub fn used_by(&self, horizon: u32) -> impl Iterator<Item = ScopeId> + '_ {
        self.using_directives.iter().filter(move |it| it.1 <= horizon).map(|it| it.0)
    }
}

/// What a class may inherit, to the Microsoft ABI's pointers to its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inheritance {
    Single,
    Multiple,
    Virtual,
    Unspecified,
}

/// A friend, as far as its tokens tell which.
#[derive(Clone, Debug)]
pub struct Friend {
    pub name: Name,
    /// The scope that it is a member of, if that is known.
    pub home: Option<ScopeId>,
    /// The one instance of a class template that it is.
    pub instance: Option<ScopeId>,
}

#[derive(Clone, Debug, Default)]
pub enum Body {
    #[default]
    Absent,
    /// A member class of a template instance, which is read when it is needed.
    Deferred(Deferred),
    Open,
    Complete,
    Broken(Fault),
}

#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub class: ScopeId,
    pub is_virtual: bool,
    pub access: Access,
    /// Whether it came from a template argument, so that unqualified names are not found in it.
    pub dependent: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub ty: Term,
    /// None if it has no name.
    pub variable: Option<VariableId>,
    pub access: Access,
    /// Of a bit-field.
    pub width: Option<Outcome<u64>>,
    pub is_mutable: bool,
    /// The operands of `alignas`.
    pub alignments: Vec<Term>,
    pub is_packed: bool,
    /// From `[[no_unique_address]]`.
    pub overlaps: bool,
    /// Whether its type is named by a typedef that has an alignment of its own.
    pub has_aligned_type: bool,
}

impl Field {
    /// Whether it is a bit-field with no name, which is no member.
    pub fn is_padding(&self) -> bool {
        self.variable.is_none() && self.width.is_some()
    }
}

/// A class can share its name with a function or a variable, which hides it.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub tag: Option<Meaning>,
    pub ordinary: Option<Meaning>,
    /// The count of declarations before the first of this name.
    pub since: u32,
    /// The same, before the first that is not of a class.
    pub ordinary_since: u32,
    /// Of a member.
    pub access: Option<Access>,
    /// Whether it is a typedef in a template that depends on no argument.
    pub is_fixed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A namespace, or an undeclared scope.
    Namespace(ScopeId),
    /// A type, a template or a constant.
    Term(Term),
    Variable(VariableId),
    Functions(Arc<Overloads>),
    /// A declaration that was refused may have declared it.
    Unread(Fault),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overloads {
    pub functions: Vec<FunctionId>,
    /// Those that a `using` brings in.
    pub used: Vec<Used>,
    /// Why there may be more.
    pub unread: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Used {
    pub function: FunctionId,
    /// The count of declarations before the `using`.
    pub since: u32,
    pub access: Option<Access>,
}

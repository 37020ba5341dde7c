//! Functions and variables.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Clause, List, Parameter, Pattern, ScopeId, Template, Term};
use crate::error::{Fault, Outcome, Place};
use crate::lex::{Name, Token};
use crate::support::Id;

pub type FunctionId = Id<Function>;
pub type VariableId = Id<Variable>;
pub type TemplateId = Id<Template>;

/// Something that has a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Function(FunctionId),
    Variable(VariableId),
}

/// Tokens that are read later, in the scope and with the names that they had in place.
#[derive(Clone, Debug)]
pub struct Deferred {
    pub(crate) tokens: Arc<[Token]>,
    pub at: usize,
    pub scope: ScopeId,
    pub horizon: u32,
    /// A class that was still being defined, and the count of declarations at that time.
    pub open_class: Option<(ScopeId, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Private,
    Protected,
    Public,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    #[default]
    Host,
    Device,
    Constant,
    Managed,
    Shared,
}

/// What functions and variables alike put in their symbols.
#[derive(Clone, Debug, Default)]
pub struct Linkage {
    pub is_static: bool,
    pub internal: bool,
    pub extern_c: bool,
    /// Of a member, where it is known.
    pub access: Option<Access>,
    pub label: Option<Name>,
    pub abi_tags: Vec<Name>,
    /// Whether its type is `auto`, and may be deduced as one that has ABI tags.
    pub hides_tags: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FunctionName {
    Identifier(Name),
    /// What follows `operator`: `+`, `()`, `new[]`.
    Operator(&'static str),
    LiteralOperator(Name),
    Conversion(Term),
    Constructor,
    Destructor,
}

impl FunctionName {
    /// The name under which it is looked up.
    pub fn key(&self) -> Name {
        match self {
            Self::Identifier(name) => name.clone(),
            Self::Operator(operator) => alloc::format!("operator {operator}").into(),
            Self::LiteralOperator(suffix) => alloc::format!("operator \"\"{suffix}").into(),
            Self::Conversion(_) => "(conversion)".into(),
            Self::Constructor => "(constructor)".into(),
            Self::Destructor => "(destructor)".into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: FunctionName,
    pub scope: ScopeId,
    /// An instance's type may be beyond reach, and Itanium does not need it.
    pub ty: Outcome<Term>,
    pub linkage: Linkage,
    /// Of a template.
    pub parameters: Option<Arc<[Parameter]>>,
    pub instance: Option<(FunctionId, List)>,
    pub is_virtual: bool,
    pub kernel: bool,
    /// In CUDA and HIP, whether it is declared for the host, and for the device.
    pub sides: [bool; 2],
    pub overloadable: bool,
    pub deleted: bool,
    /// Whether it was given without a return type, as demangled text is.
    pub lacks_result: bool,
    pub is_pure: bool,
    pub is_constexpr: bool,
    pub provision: Provision,
    /// Whether its first parameter is declared with `this`. It then counts as static.
    pub explicit_object: bool,
    pub explicit: Condition,
    /// Its own `noexcept`, if it has one.
    pub noexcept: Option<Condition>,
    /// The default argument of each parameter, or nothing if none has one.
    pub defaults: Arc<[Option<Deferred>]>,
    /// The requires-clause after its parameters.
    pub requires: Option<Clause>,
    /// Kept if it is `constexpr`, or gives the type of the result.
    pub body: Option<Definition>,
    /// The count of declarations before it.
    pub since: u32,
    /// Whether it is declared only as a friend, so that only its arguments lead to it.
    pub hidden: bool,
    /// Whether a `using` has named it, which sees none of the defaults that are declared later.
    pub is_imported: bool,
    /// Why it is not known to fit a call: an instance may be ill-formed, or miss its constraints.
    pub doubt: Option<Fault>,
    /// Where its explicit specialization is declared, if it has one.
    pub specialized_in: Option<ScopeId>,
}

impl Function {
    pub fn new(name: FunctionName, scope: ScopeId, ty: Term, linkage: Linkage) -> Self {
        Self {
            name,
            scope,
            ty: Ok(ty),
            linkage,
            parameters: None,
            instance: None,
            is_virtual: false,
            kernel: false,
            sides: [true; 2],
            overloadable: false,
            deleted: false,
            lacks_result: false,
            is_pure: false,
            is_constexpr: false,
            provision: Provision::User,
            explicit_object: false,
            explicit: Condition::Known(false),
            noexcept: None,
            defaults: Arc::default(),
            requires: None,
            body: None,
            since: 0,
            hidden: false,
            is_imported: false,
            doubt: None,
            specialized_in: None,
        }
    }
}

/// Who writes a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provision {
    User,
    /// The compiler, since its first declaration says `= default`.
    Defaulted,
    /// The compiler, which also declares it.
    Implicit,
}

/// That of `explicit` or `noexcept`.
#[derive(Clone, Debug)]
pub enum Condition {
    Known(bool),
    Kept(Deferred),
}

/// What a call does, besides giving its result.
#[derive(Clone, Debug)]
pub struct Effects {
    pub is_trivial: bool,
    pub is_nothrow: Outcome<bool>,
}

impl Effects {
    pub const NONE: Self = Self { is_trivial: true, is_nothrow: Ok(true) };
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub names: Arc<[ParameterName]>,
    pub pattern: Pattern,
}

#[derive(Clone, Debug)]
pub struct ParameterName {
    pub name: Option<Name>,
    pub is_pack: bool,
    /// How many parameters it stands for, unless that waits for template arguments.
    pub width: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub scope: ScopeId,
    /// Demangled text gives none.
    pub ty: Option<Term>,
    pub linkage: Linkage,
    pub space: Space,
    pub instance: Option<(TemplateId, List)>,
    /// Whether it is a data member that is not static.
    pub field: bool,
    /// Which of its class's fields it is.
    pub position: usize,
    /// The count of declarations before a later one that gives an array its bound.
    pub bounded_since: u32,
    pub initializer: Option<Deferred>,
    /// The operands of `alignas`.
    pub alignments: Vec<Term>,
    /// The names of the structured binding that it holds the whole of.
    pub bindings: Vec<Name>,
    /// Whether it has an explicit specialization, which its template does not define.
    pub is_specialized: bool,
    pub is_constexpr: bool,
    pub value: Value,
    /// Whether it belongs to a function that is being run.
    pub is_local: bool,
    /// Whether it is the data that a compiler makes for `ty`, such as its virtual table.
    pub special: Option<TypeData>,
}

/// The data that a compiler makes for a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeData {
    Vtable,
    Vtt,
    Typeinfo,
    TypeinfoName,
}

impl Variable {
    pub fn new(name: Name, scope: ScopeId, ty: Option<Term>, linkage: Linkage) -> Self {
        Self {
            name,
            scope,
            ty,
            linkage,
            space: Space::Host,
            instance: None,
            field: false,
            position: 0,
            initializer: None,
            alignments: Vec::new(),
            bindings: Vec::new(),
            bounded_since: 0,
            is_specialized: false,
            is_constexpr: false,
            value: Value::Unknown,
            is_local: false,
            special: None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Value {
    Unknown,
    Evaluating,
    /// Of a local variable whose block has been left.
    Ended,
    Known(Outcome<Term>),
}

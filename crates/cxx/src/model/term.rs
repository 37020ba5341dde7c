//! Types, values and template arguments. Equal terms have one id.

use alloc::sync::Arc;

use super::{
    Builtin, Convention, FunctionId, Qualifiers, ScopeId, TemplateId, VariableId, VectorKind,
};
use crate::lex::Name;
use crate::support::Id;

pub type Term = Id<TermData>;
pub type List = Arc<[Term]>;

#[derive(Clone, Debug)]
pub struct TermData {
    pub form: Form,
    pub depth: u32,
    /// Whether it mentions a template parameter.
    pub dependent: bool,
    /// Whether it mentions a pack outside an expansion.
    pub unexpanded: bool,
    /// The term with its function parameters adjusted, if that is another.
    pub canonical: Option<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Form {
    // Types.
    Builtin(Builtin),
    /// Never of an array, whose element takes the qualifiers.
    Qualified(Term, Qualifiers),
    Pointer(Term),
    BlockPointer(Term),
    Reference(Term, Reference),
    MemberPointer { class: Term, member: Term },
    Array(Term, Option<Term>),
    Function(Signature),
    /// A class or an enumeration.
    Tag(ScopeId),
    /// The element and the count.
    Vector(Term, u32, VectorKind),
    Complex(Term),
    Atomic(Term),
    BitInt { bits: u32, signed: bool },
    Pipe { element: Term, reads: bool },
    /// An OpenCL image, sampler or the like, by the name that it has in symbols.
    Opaque(Name),
    Auto { decltype: bool },
    /// A class template whose arguments are to be deduced.
    Deduced(TemplateId),
    /// An `Auto`, and a concept with all its arguments but the first.
    Constrained(Term, Term),
    Decltype(Term),

    // What waits for template arguments.
    /// `shape` is a value's type, or a template that takes the same arguments as this one.
    Parameter { index: u32, pack: bool, sort: Sort, shape: Option<Term> },
    /// A template and its arguments.
    Applied(Term, List),
    Member { of: Term, name: Name, args: Option<List>, sort: Sort },
    /// The meaning of an alias that drops some arguments, which must be valid all the same.
    Guarded(Term, List),
    /// A pack of arguments in a pattern that is about to be expanded.
    BoundPack(List, Sort),
    Expansion(Term),

    // Template arguments that are neither types nor values.
    Template(TemplateId),
    Pack(List),

    // Expressions. They stay as written until their value is needed.
    Integer(Term, i128),
    /// A `float` or a `double`, with the bits of its value as a `double`.
    Float(Term, u64),
    /// A string literal: its array type, and its code units without the last.
    String(Term, Arc<[u32]>),
    /// The value of an array, or of a class: its bases, then its fields.
    Object(Term, List),
    /// The value of a pointer: a variable, and the index of each part on the way into it.
    Address(Term, VariableId, Arc<[u32]>),
    /// The value of what was not initialized.
    Indeterminate,
    /// `this`, with its type, where the object is not known.
    This(Term),
    /// Some expression of this type.
    Operand(Term),
    /// The null value of a type.
    Null(Term),
    Variable(VariableId),
    /// The functions of one name, and any template arguments.
    Functions(Arc<[FunctionId]>, Option<List>),
    /// A function's parameter, named in its own signature. `level` counts enclosing lists.
    Argument { level: u32, index: u32, ty: Term },
    /// Also `()` for parentheses, `noexcept`, `delete` and `throw`.
    Unary(&'static str, Term),
    Postfix(&'static str, Term),
    Binary(&'static str, Term, Term),
    Conditional(Term, Term, Term),
    Cast(Cast, Term, List),
    Measure(Measure, Term),
    PackSize(Term),
    Fold { operator: &'static str, pattern: Term, start: Option<Term>, from_left: bool },
    Call(Term, List),
    /// A call that is resolved. Its object, if it has one, comes before the arguments.
    Invoke(FunctionId, List),
    /// `object.name<args>` or `object->name<args>`, by the name's key.
    Access { object: Term, arrow: bool, name: Name, args: Option<List> },
    /// `{a, b}`
    Braces(List),
    /// `.name = value`
    Designated(Name, Term),
    /// `requires (parameters) { requirements }`
    Requires(List, List),
    /// `concept` lacks its first argument.
    Requirement { kind: Requirement, subject: Term, concept: Option<Term> },
    /// `__is_same(T, U)` and the like.
    Trait(Name, List),
    /// A dependent name with its qualifiers as they were written, which is how it is mangled.
    /// Each of `levels` is a `Level`, except that the first may be a type, or a parameter that
    /// a name which is not dependent waits for all the same.
    Spelled { meaning: Term, global: bool, levels: List },
    /// A name, its arguments, and the class whose own name it is.
    Level(Name, Option<List>, Option<ScopeId>),
}

impl Form {
    pub fn for_each_child(&self, mut visit: impl FnMut(Term)) {
        let (terms, list): ([Option<Term>; 3], Option<&List>) = match self {
            Self::Builtin(_)
            | Self::Tag(_)
            | Self::BitInt { .. }
            | Self::Opaque(_)
            | Self::Auto { .. }
            | Self::Parameter { .. }
            | Self::Template(_)
            | Self::Deduced(_)
            | Self::Indeterminate
            | Self::Variable(_) => return,
            Self::Qualified(a, _)
            | Self::Pointer(a)
            | Self::BlockPointer(a)
            | Self::Reference(a, _)
            | Self::Vector(a, ..)
            | Self::Complex(a)
            | Self::Atomic(a)
            | Self::Pipe { element: a, .. }
            | Self::Decltype(a)
            | Self::Expansion(a)
            | Self::Integer(a, _)
            | Self::Null(a)
            | Self::Argument { ty: a, .. }
            | Self::Unary(_, a)
            | Self::Measure(_, a)
            | Self::PackSize(a)
            | Self::Float(a, _)
            | Self::String(a, _)
            | Self::Address(a, ..)
            | Self::This(a)
            | Self::Operand(a)
            | Self::Postfix(_, a)
            | Self::Designated(_, a) => return visit(*a),
            Self::MemberPointer { class: a, member: b }
            | Self::Binary(_, a, b)
            | Self::Constrained(a, b) => ([Some(*a), Some(*b), None], None),
            Self::Array(a, b)
            | Self::Requirement { subject: a, concept: b, .. }
            | Self::Fold { pattern: a, start: b, .. } => ([Some(*a), *b, None], None),
            Self::Conditional(a, b, c) => ([Some(*a), Some(*b), Some(*c)], None),
            Self::Function(signature) => {
                ([Some(signature.result), signature.noexcept, None], Some(&signature.params))
            }
            Self::Applied(a, list)
            | Self::Guarded(a, list)
            | Self::Cast(_, a, list)
            | Self::Call(a, list)
            | Self::Object(a, list)
            | Self::Spelled { meaning: a, levels: list, .. } => {
                ([Some(*a), None, None], Some(list))
            }
            Self::Requires(params, requirements) => {
                return params.iter().chain(&**requirements).copied().for_each(visit);
            }
            Self::Member { of, args, .. } | Self::Access { object: of, args, .. } => {
                ([Some(*of), None, None], args.as_ref())
            }
            Self::BoundPack(list, _)
            | Self::Pack(list)
            | Self::Trait(_, list)
            | Self::Braces(list)
            | Self::Invoke(_, list) => ([None; 3], Some(list)),
            Self::Functions(_, args) | Self::Level(_, args, _) => ([None; 3], args.as_ref()),
        };
        let listed = list.into_iter().flat_map(|list| list.iter().copied());
        terms.into_iter().flatten().chain(listed).for_each(visit);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Term,
    /// As they were written, arrays and `const` included: the Microsoft ABI shows both.
    pub params: List,
    pub variadic: bool,
    pub this: Qualifiers,
    pub reference: Option<Reference>,
    /// The condition, which is `true` unless it is dependent. One that was not read is `Opaque`.
    pub noexcept: Option<Term>,
    pub convention: Option<Convention>,
    /// From GNU's `noreturn`, which has no spelling and yet makes another type.
    pub no_return: bool,
    /// The parameters that have `noescape` or `pass_object_size`, each with its spelling.
    pub marks: Arc<[(usize, Name)]>,
}

impl Signature {
    pub fn new(result: Term, params: List) -> Self {
        Self {
            result,
            params,
            variadic: false,
            this: Qualifiers::NONE,
            reference: None,
            noexcept: None,
            convention: None,
            no_return: false,
            marks: Arc::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Type,
    Value,
    Template,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    Lvalue,
    Rvalue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cast {
    /// `(T)x`
    Plain,
    /// `T(x)`, with any count of operands.
    Functional,
    Static,
    Const,
    Reinterpret,
    Dynamic,
    New(Allocation),
    /// Of an argument, to the type of its parameter.
    Copy,
    Braces,
    /// Of nothing, to the class of a lambda.
    Lambda,
    /// Of an address as a template argument: to gain qualifiers or lose `noexcept`.
    Qualifying,
    /// Of an array as a template argument: to a pointer.
    Decay,
    /// Of a dependent template argument, to the type of the parameter that it stands for.
    Implicit,
    /// Of a constant operand, to the type that its operator takes: a substitution has folded it.
    Folded,
    /// Of a number to itself: it was a `sizeof...`, which a symbol would spell.
    Counted,
    /// Of an enumerator, an object, a null pointer or a zero to itself: it was a template parameter.
    Substituted,
}

/// The form of a `new`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Allocation {
    /// Whether a `::` stands before it.
    pub is_global: bool,
    /// How many of the operands are its placement.
    pub placement: u8,
    /// Whether the next is the bound of an array. Those after that initialize the object.
    pub is_array: bool,
    /// The bracket that they are in, if there is one.
    pub bracket: Option<char>,
}

impl Allocation {
    /// The placement and the initializers among `operands`.
    pub fn split(self, operands: &[Term]) -> (&[Term], &[Term]) {
        let (placement, rest) = operands.split_at(self.placement.into());
        (placement, &rest[self.is_array.into()..])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Size,
    Alignment,
    /// `__alignof__`
    PreferredAlignment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Requirement {
    Expression,
    Nothrow,
    Type,
    Nested,
}

/// How an object is initialized. `operand` is a `Pack` for arguments in parentheses.
#[derive(Clone, Copy, Debug)]
pub struct Initialization {
    pub operand: Term,
    /// Whether no `=` stands before it.
    pub is_direct: bool,
}

impl Initialization {
    pub fn copy(operand: Term) -> Self {
        Self { operand, is_direct: false }
    }
}

/// Whether a built-in trait gives a type, and not a truth.
pub fn gives_type(name: &str) -> bool {
    matches!(
        name,
        "__underlying_type"
            | "__decay"
            | "__add_pointer"
            | "__add_lvalue_reference"
            | "__add_rvalue_reference"
            | "__make_signed"
            | "__make_unsigned"
            | "__remove_const"
            | "__remove_volatile"
            | "__remove_restrict"
            | "__remove_cv"
            | "__remove_cvref"
            | "__remove_reference"
            | "__remove_reference_t"
            | "__remove_pointer"
            | "__remove_extent"
            | "__remove_all_extents"
    )
}

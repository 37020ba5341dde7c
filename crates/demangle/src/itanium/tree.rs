//! The lossless tree of an Itanium symbol, which parser, printer and encoder share.
//!
//! A substitution yields the id of the node that it names, so a parsed tree is a DAG. A tree built
//! by hand need not share anything: the encoder finds equal nodes, and decides where `N...E` goes.
//! Add children before their parents.

use alloc::vec::Vec;
use core::ops::{BitOr, Index};

use super::faults::Facts;
use super::parse::Dialect;
use super::tables::{Abbreviation, Builtin, Operator, Reflection, Special};
use crate::support::{Arena, Buffer, List, Span, Text, borrower};

pub type Id = crate::support::Id<Node>;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub arena: Arena<Node>,
    pub text: Text,
    /// How much of `text` is the input.
    pub(super) input_len: usize,
    /// The substitution table that the parser built.
    pub(crate) substitutions: Buffer<Id>,
    /// Whether the nodes are shared exactly where the symbol has substitutions. The parser leaves
    /// them so, and an edit that can make two of them equal does not.
    pub(super) shared_as_parsed: bool,
    /// Whether the symbol uses the slot of a member function's type again, against the ABI. An
    /// edit then treats those types as any other.
    pub(super) members_share_slots: bool,
    /// Nodes that differ from equal ones in a way that the symbol does not show, in order. They
    /// never merge.
    pub(super) distinct: Vec<Id>,
    /// How the input was read, and the choices that it put to the parser.
    pub(super) dialect: Dialect,
    pub(super) doubts: Dialect,
    pub(super) facts: Facts,
    /// Whether a signature numbers the levels of its template parameters from the outside, as GCC
    /// does where the packs of a class and of its member expand together.
    pub(super) has_outer_levels: bool,
}

borrower!(Tree: arena, text, substitutions, facts);

/// Each variant's comment is its encoding. `x?` is optional and `x*` is a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Node {
    // Whole entities. A variable is just its name.

    /// `name result? params [Q requires]`. Only a function template has a `result`, and not a
    /// constructor, destructor or conversion. `(void)` is an empty list.
    Function { name: Id, result: Option<Id>, params: List, requires: Option<Id> },
    /// `TV type`, `GV name` and the like.
    Special { kind: Special, target: Id },
    /// `T offsets target`, where `offsets` starts with `h`, `v` or `c`.
    Thunk { offsets: Span, target: Id },
    /// `TC derived offset _ base`
    ConstructionVtable { derived: Id, offset: Span, base: Id },
    /// `GR name index`, where `index` includes its `_`.
    ReferenceTemporary { name: Id, index: Span },

    // Names.

    /// `[L] length text`. `L` marks internal linkage.
    Identifier { text: Span, internal: bool },
    /// `St`, which is the only spelling of `::std` as a scope, or `Sa`, `Ss` and the like.
    Std(Abbreviation),
    /// `scope name`
    Nested { scope: Id, name: Id },
    /// `variable M name`: a closure in an initializer. Some compilers give `variable` no slot.
    InInitializer { variable: Id, name: Id, takes_slot: bool },
    /// `name I args [Q requires] E`. `name` includes its scope: `Template(Nested(ns, f), args)`.
    Template { name: Id, args: List, requires: Option<Id> },
    /// `N vendor* qualifiers name E`: a member function's name, with the qualifiers of `this`.
    Method { name: Id, qualifiers: Qualifiers, vendor: List },
    /// `name Ua9enable_if I conditions E`
    EnabledIf { name: Id, conditions: List },
    /// `Z function E entity discriminator`, where `discriminator` includes its underscores.
    Local { function: Id, entity: Id, discriminator: Span },
    /// `d parameter? _ entity`: an entity in a default argument.
    InDefaultArgument { parameter: Span, entity: Id },
    /// `s`, the entity of a local string literal.
    StringLiteral,
    /// `name B tag`. `name` is unqualified: `Nested(ns, Tagged(f, tag))`.
    Tagged { name: Id, tag: Span },
    /// `name discriminator`: an internal name, as GCC numbered them before version 5.
    Numbered { name: Id, discriminator: Span },
    /// `parent? W [P] name`
    Module { parent: Option<Id>, name: Span, partition: bool },
    /// `module name`
    Attached { module: Id, name: Id },
    /// `F name`: a constrained friend.
    Friend(Id),
    /// `pl`, `ix` and the like.
    OperatorName(Operator),
    /// `cv type`
    Conversion(Id),
    /// `li identifier`
    LiteralOperator(Id),
    /// `v arity identifier`
    VendorOperator { arity: u8, name: Id },
    /// `C variant` or `CI variant inherited`. `variant` is a digit, `class` the scope it is in.
    /// `inherited` is the base class's type to GCC, and an `Inherited` to clang.
    Constructor { class: Id, variant: u8, inherited: Option<Id> },
    /// `base [I args E]`, where `args` are the constructor's. Neither takes a slot.
    Inherited { base: Id, args: List },
    /// `D variant`
    Destructor { class: Id, variant: u8 },
    /// `DC identifier* E`
    Bindings(List),
    /// `Ut number? _`
    UnnamedType { number: Span },
    /// `Ue underlying first`: GCC's unnamed enumeration, named after its first enumerator.
    UnnamedEnum { underlying: Id, first: Id },
    /// `Ub number? _`
    Block { number: Span },
    /// `Ul signature E number? _`
    Lambda { signature: Id, number: Span },
    /// `head* params [Q requires]`. `head` holds parameter declarations, then perhaps a
    /// `RequiresClause`. Template parameters of `level` are the lambda's own.
    LambdaSignature { head: List, params: List, requires: Option<Id>, level: u8 },
    /// `Unv header function_type function parts*`: nvcc's extended lambda, inside a stub's name.
    /// `parts` are types, with the lambda's number and punctuation as `Verbatim`.
    ExtendedLambda { header: Span, parts: List },

    // Types. A class or an enumeration is just its name.

    Builtin(Builtin),
    /// `DF bits _` or `DF bits x`
    SizedFloat { bits: Span, extended: bool },
    /// `DB size _` or `DU size _`
    BitInt { size: Id, signed: bool },
    /// `type`, with one more slot: a class template that clang names inside itself, or Apple's `auto`.
    Slotted(Id),
    /// A type or a template's name, without the slot that others of its spelling take.
    Unslotted(Id),
    /// `parameter U attribute`: clang's `pass_object_size`. It takes no slot.
    Annotated { parameter: Id, attribute: Id },
    /// `Dy pack index`, or only `pack` from clang before 23.
    PackIndex { pack: Id, index: Option<Id> },
    /// `DS reflection [I args E] E`, as a type, a scope or an expression.
    Splice { reflection: Id, args: Option<List> },
    /// `u name`, where `name` is an identifier or a `Template` of one.
    VendorType(Id),
    /// `(U vendor)* [r] [V] [K] inner`. All the qualifiers together take one slot. Each of `vendor`
    /// is an identifier, such as `AS1`, or a `Template` of one.
    Qualified { inner: Id, qualifiers: Qualifiers, vendor: List },
    /// A `Qualified` function type whose vendor qualifier is a calling convention. To clang that is
    /// one type with one slot.
    WithConvention(Id),
    /// `P type`
    Pointer(Id),
    /// `R inner` or `O inner`
    Reference { inner: Id, rvalue: bool },
    /// `C inner` or `G inner`
    Complex { inner: Id, imaginary: bool },
    /// `[r] [V] [K] exceptions? [Dx] F [Y] result params [R|O] E`
    FunctionType { result: Id, params: List, qualifiers: Qualifiers, exceptions: Option<Id> },
    /// `Do`, or `DO condition E`
    Noexcept(Option<Id>),
    /// `Dw type* E`
    Throws(List),
    /// `A size? _ element`. `size` is `Verbatim` digits or an expression.
    Array { size: Option<Id>, element: Id },
    /// `Dv [_] size _ element`. GCC puts the underscore before an expression.
    Vector { size: Id, element: Id, underscored: bool },
    /// `M class member`
    MemberPointer { class: Id, member: Id },
    /// `T_`, `T0_`, `TL0__`: `level` and `index` count from 0. It binds where it is used.
    /// `in_constraint` says that it was spelled in a requires-clause.
    TemplateParam { level: u32, index: u32, in_constraint: bool },
    /// `DT expression E`, or `Dt` for an id-expression or a member access.
    Decltype { expression: Id, of_entity: bool },
    /// `Dp pattern`
    Expansion(Id),
    /// `Ts name`, `Tu name` or `Te name`. `key` is the second letter.
    Elaborated { key: u8, name: Id },
    /// `Dk concept` or `DK concept`
    Placeholder { concept: Id, decltype_auto: bool },

    // Template arguments, beside types, `Literal` and `External`.

    /// `J items E`, or `I items E` as GCC spelled it before 4.7.
    Pack { items: List, old_spelling: bool },
    /// `X expression E`
    ExpressionArg(Id),
    /// `declaration argument`
    Declared { declaration: Id, argument: Id },
    /// `Ty`, or `Tk concept`
    TypeParam(Option<Id>),
    /// `Tn type`
    ValueParam(Id),
    /// `Tt declaration* [Q requires] E`
    TemplateTemplateParam { params: List, requires: Option<Id> },
    /// `Tp declaration`
    PackParam(Id),
    /// `Q expression`
    RequiresClause(Id),

    // Expressions, beside `TemplateParam`, `Identifier` and a `Template` of one.

    /// `L type value E`. `value` is as spelled, with `n` for a minus sign.
    Literal { ty: Id, value: Span },
    /// `LDm code operands E`, as the row of its kind says.
    Reflection { kind: Reflection, operands: List },
    /// `L _Z entity E`. GCC once left out the underscore.
    External { entity: Id, underscore: bool },
    /// `fp qualifiers number? _`, or `fL level p qualifiers number? _`
    FunctionParam { level: Span, number: Span, qualifiers: Qualifiers },
    /// `code operands`, as the operator's row in the table says.
    Operation { operator: Operator, operands: List },
    /// `operator placement* _ type initializer`, where no initializer is `E`.
    New { operator: Operator, placement: List, ty: Id, initializer: Option<Id> },
    /// `rq requirement* E`, or `rQ params _ requirement* E`
    RequiresExpression { params: List, requirements: List },
    /// `X subject [N] [R concept]`, `T subject` or `Q subject`. `kind` is the first letter.
    Requirement { kind: u8, subject: Id, noexcept: bool, concept: Option<Id> },
    /// `sr ty name`, `srN ty levels E name` or `sr levels E name`. `levels` and `name` take no
    /// slots.
    Unresolved { ty: Option<Id>, levels: List, name: Id },
    /// `on operator-name`
    UnresolvedOperator(Id),
    /// `dn type`, or `dn identifier` with or without template arguments.
    UnresolvedDestructor { name: Id, is_type: bool },

    /// Digits, punctuation or clang's `_SUBSTPACK_`, kept as spelled.
    Verbatim(Span),
}

/// The qualifiers of a type, of `this` or of a function type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers(u8);

impl Qualifiers {
    pub const NONE: Self = Self(0);
    pub const CONST: Self = Self(1);
    pub const VOLATILE: Self = Self(1 << 1);
    pub const RESTRICT: Self = Self(1 << 2);
    pub const LVALUE: Self = Self(1 << 3);
    pub const RVALUE: Self = Self(1 << 4);
    pub const EXPLICIT_OBJECT: Self = Self(1 << 5);
    pub const EXTERN_C: Self = Self(1 << 6);
    pub const TRANSACTION_SAFE: Self = Self(1 << 7);

    pub(super) fn bits(self) -> u8 {
        self.0
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// How they are written after a type or a function's parameters.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        const WORDS: [(Qualifiers, &str); 5] = [
            (Qualifiers::CONST, " const"),
            (Qualifiers::VOLATILE, " volatile"),
            (Qualifiers::RESTRICT, " restrict"),
            (Qualifiers::LVALUE, " &"),
            (Qualifiers::RVALUE, " &&"),
        ];
        WORDS.iter().filter(move |(qualifier, _)| self.has(*qualifier)).map(|(_, word)| *word)
    }

    /// These qualifiers if `condition` holds, else none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Qualifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Tree {
    #[inline]
    pub fn add(&mut self, node: Node) -> Id {
        self.arena.add(node)
    }

    pub(super) fn clear_nodes(&mut self) {
        self.arena.clear();
        self.substitutions.clear();
        self.distinct.clear();
        self.facts.clear();
        (self.shared_as_parsed, self.has_outer_levels) = (false, false);
        self.members_share_slots = false;
    }

    /// Whether the input was read as Apple's clang numbers it.
    pub fn auto_takes_slot(&self) -> bool {
        self.dialect.covers(Dialect::AUTO_TAKES_SLOT)
    }

    /// Whether another compiler may have meant something else by the input.
    pub fn is_in_doubt(&self) -> bool {
        self.doubts != Dialect::USUAL
    }

    /// Keeps the node that was added last apart from any equal one.
    pub fn keep_distinct(&mut self, id: Id) {
        self.distinct.push(id);
    }

    /// Adds an identifier with external linkage.
    pub fn add_identifier(&mut self, text: &[u8]) -> Id {
        let text = self.text.add(text);
        self.add(Node::Identifier { text, internal: false })
    }

    /// `name` without the wrappers that say where it is local to and how it is called.
    pub fn innermost(&self, mut name: Id) -> Id {
        while let Node::Method { name: inner, .. }
        | Node::EnabledIf { name: inner, .. }
        | Node::Local { entity: inner, .. }
        | Node::InDefaultArgument { entity: inner, .. } = self[name]
        {
            name = inner;
        }
        name
    }

    /// Whether the last component of `name` has template arguments.
    #[inline]
    pub fn is_template(&self, name: Id) -> bool {
        matches!(self[self.innermost(name)], Node::Template { .. })
    }

    /// Whether a function of this name has its return type in its symbol.
    #[inline]
    pub fn spells_result(&self, name: Id) -> bool {
        self.is_template(name)
            && !matches!(
                self[self.unqualified(name)],
                Node::Constructor { .. } | Node::Destructor { .. } | Node::Conversion(_)
            )
    }

    /// The last component of `name`, without template arguments, ABI tags or module.
    #[inline]
    pub fn unqualified(&self, mut name: Id) -> Id {
        // The usual layers, in their order, cost less to test for than to dispatch on.
        if let Node::Method { name: inner, .. } = self[name] {
            name = inner;
        }
        if let Node::Template { name: inner, .. } = self[name] {
            name = inner;
        }
        if let Node::Nested { name: inner, .. } = self[name] {
            name = inner;
        }
        if let Node::Identifier { .. } = self[name] { name } else { self.unwrapped(name) }
    }

    fn unwrapped(&self, name: Id) -> Id {
        let mut name = self.innermost(name);
        while let Node::Template { name: inner, .. }
        | Node::Nested { name: inner, .. }
        | Node::InInitializer { name: inner, .. }
        | Node::Tagged { name: inner, .. }
        | Node::Numbered { name: inner, .. }
        | Node::Attached { name: inner, .. }
        | Node::Friend(inner)
        | Node::Unslotted(inner)
        | Node::Inherited { base: inner, .. } = self[name]
        {
            name = self.innermost(inner);
        }
        name
    }
}

impl Index<Id> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, id: Id) -> &Node {
        &self.arena[id]
    }
}

impl Index<List> for Tree {
    type Output = [Id];

    #[inline]
    fn index(&self, list: List) -> &[Id] {
        &self.arena[list]
    }
}

impl Index<Span> for Tree {
    type Output = [u8];

    #[inline]
    fn index(&self, span: Span) -> &[u8] {
        &self.text[span]
    }
}

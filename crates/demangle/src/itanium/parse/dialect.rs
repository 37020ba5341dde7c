//! The places where the same bytes mean different things, mostly by compiler.

use crate::compiler::Switches;

/// A set of choices, each for the reading that is not clang 22's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::itanium) struct Dialect(u16);

impl Dialect {
    pub const USUAL: Self = Self(0);

    // These are rows of `Switches`, which says what each means.
    pub const AUTO_TAKES_SLOT: Self = Self(1);
    pub const SCOPE_IS_A_TYPE: Self = Self(1 << 1);
    pub const VARIABLE_HAS_NO_SLOT: Self = Self(1 << 3);
    pub const INHERITED_BASE_IS_A_TYPE: Self = Self(1 << 6);
    pub const CONVENTION_IS_A_QUALIFIER: Self = Self(1 << 7);
    pub const CONCEPT_HAS_NO_SLOT: Self = Self(1 << 9);
    pub const SVE_TYPE_HAS_NO_SLOT: Self = Self(1 << 10);
    pub const VECTOR_TYPE_TAKES_SLOT: Self = Self(1 << 11);
    pub const MEMBER_SCOPE_HAS_NO_SLOT: Self = Self(1 << 12);

    /// `srNT_1aE1b` holds a nested name to GCC, and qualifiers without slots to clang. The usual
    /// reading goes by what the name starts with, and this is the other one.
    pub const OTHER_NESTED_SCOPE: Self = Self(1 << 2);
    /// In `cvT_IiE` and `CI21BIiE`, the arguments belong to the type and not to the function.
    pub const ARGUMENTS_ARE_THE_TYPES: Self = Self(1 << 4);
    /// `LZ` starts an entity, as in GCC before 3.4, and not a value of a local type.
    pub const EXTERNAL_WITHOUT_UNDERSCORE: Self = Self(1 << 5);
    /// In OpenCL, what `Pf` points to is in an address space that has no spelling but takes a slot.
    pub const UNSPELLED_ADDRESS_SPACE: Self = Self(1 << 8);

    /// The choices that only renumber the slots. A compiler settles them, and the wrong one often
    /// parses too.
    pub const OF_SLOTS: Self = Self::AUTO_TAKES_SLOT
        .with(Self::VARIABLE_HAS_NO_SLOT)
        .with(Self::INHERITED_BASE_IS_A_TYPE)
        .with(Self::CONVENTION_IS_A_QUALIFIER)
        .with(Self::CONCEPT_HAS_NO_SLOT)
        .with(Self::SVE_TYPE_HAS_NO_SLOT)
        .with(Self::VECTOR_TYPE_TAKES_SLOT)
        .with(Self::MEMBER_SCOPE_HAS_NO_SLOT);

    pub fn of(switches: Switches) -> Self {
        let choices = [
            (switches.auto_takes_slot, Self::AUTO_TAKES_SLOT),
            (switches.scope_is_a_type, Self::SCOPE_IS_A_TYPE),
            (switches.variable_has_no_slot, Self::VARIABLE_HAS_NO_SLOT),
            (switches.inherited_base_is_a_type, Self::INHERITED_BASE_IS_A_TYPE),
            (switches.convention_is_a_qualifier, Self::CONVENTION_IS_A_QUALIFIER),
            (switches.concept_has_no_slot, Self::CONCEPT_HAS_NO_SLOT),
            (switches.sve_type_has_no_slot, Self::SVE_TYPE_HAS_NO_SLOT),
            (switches.vector_type_takes_slot, Self::VECTOR_TYPE_TAKES_SLOT),
            (switches.member_scope_has_no_slot, Self::MEMBER_SCOPE_HAS_NO_SLOT),
        ];
        choices
            .into_iter()
            .filter(|(is_made, _)| *is_made)
            .map(|it| it.1)
            .fold(Self::USUAL, Self::with)
    }

    /// The next greater set of choices from `open`.
    pub fn next_among(self, open: Self) -> Option<Self> {
        (self.0 + 1..=open.0).map(Self).find(|&next| open.covers(next))
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The same, but for the opposite of each choice in `other`.
    pub fn flipped(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    pub fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

//! The built-in types, and what may qualify a type.

use core::ops::BitOr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    Cdecl,
    Stdcall,
    Fastcall,
    Thiscall,
    Vectorcall,
    /// `ms_abi`, where that is not the target's own.
    Microsoft,
    /// `sysv_abi`, likewise.
    SystemV,
    Swift,
    PreserveMost,
    PreserveAll,
    /// `regparm`, with its count.
    Registers(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Global,
    Local,
    Constant,
    Private,
    Generic,
    Numbered(u32),
    /// What a `__ptr32` or a `__ptr64` points into, where that is not the target's own.
    Sized {
        is_wide: bool,
        is_unsigned: bool,
    },
}

/// The attribute that a vector is declared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VectorKind {
    /// `vector_size`
    Gnu,
    /// `ext_vector_type`
    Extended,
    Neon,
    Polynomial,
}

impl AddressSpace {
    /// OpenCL's word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Local => "local",
            Self::Constant => "constant",
            Self::Private => "private",
            Self::Generic | Self::Numbered(_) | Self::Sized { .. } => "generic",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    flags: u8,
    pub space: Option<AddressSpace>,
}

impl Qualifiers {
    pub const NONE: Self = Self { flags: 0, space: None };
    pub const CONST: Self = Self { flags: 1, space: None };
    pub const VOLATILE: Self = Self { flags: 2, space: None };
    pub const RESTRICT: Self = Self { flags: 4, space: None };
    pub const UNALIGNED: Self = Self { flags: 8, space: None };

    pub fn in_space(space: AddressSpace) -> Self {
        Self { flags: 0, space: Some(space) }
    }

    pub fn has(self, other: Self) -> bool {
        self.flags & other.flags != 0
    }

    pub fn includes(self, other: Self) -> bool {
        self | other == self
    }

    /// Its `const` and `volatile`.
    pub fn cv(self) -> Self {
        Self { flags: self.flags & 3, space: None }
    }

    pub fn without(self, other: Self) -> Self {
        let space = self.space.filter(|_| other.space.is_none());
        Self { flags: self.flags & !other.flags, space }
    }
}

impl BitOr for Qualifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { flags: self.flags | other.flags, space: self.space.or(other.space) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Void,
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    WideChar,
    Char8,
    Char16,
    Char32,
    Half,
    Float16,
    BFloat16,
    Float,
    Double,
    LongDouble,
    Float128,
    Nullptr,
}

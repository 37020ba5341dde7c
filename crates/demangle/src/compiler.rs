//! The compilers, and the one row of switches that says how each of them differs.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

/// A compiler, which decides how some symbols are spelled and what some spellings mean.
///
/// It is written `clang-N`, `gcc-N`, `apple-clang`, `nvcc` or `cl`. `clang` and `gcc` alone are the
/// newest that are known. The default is clang 22.
///
/// ```
/// use kmangle_demangle::Compiler;
///
/// assert_eq!("gcc-12".parse(), Ok(Compiler::gcc(12)));
/// assert_eq!("clang".parse::<Compiler>()?.to_string(), "clang-23");
/// # Ok::<(), kmangle_demangle::UnknownCompiler>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Compiler(pub(crate) Family);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Clang(u8),
    Gcc(u8),
    AppleClang,
    Nvcc,
    Cl,
}

const NEWEST_CLANG: u8 = 23;
const NEWEST_GCC: u8 = 16;

impl Compiler {
    /// The clang of Xcode.
    pub const APPLE_CLANG: Self = Self(Family::AppleClang);
    /// NVIDIA's CUDA compiler.
    pub const NVCC: Self = Self(Family::Nvcc);
    /// Microsoft's compiler.
    pub const CL: Self = Self(Family::Cl);

    /// The compilers whose symbols kmangle has been checked against, the default first.
    pub const KNOWN: &[Self] = &[
        Self::clang(22),
        Self::clang(NEWEST_CLANG),
        Self::clang(19),
        Self::clang(16),
        Self::clang(14),
        Self::gcc(NEWEST_GCC),
        Self::gcc(12),
        Self::NVCC,
        Self::APPLE_CLANG,
        Self::CL,
    ];

    /// LLVM's clang of this major version.
    pub const fn clang(major: u8) -> Self {
        Self(Family::Clang(major))
    }

    /// GCC of this major version.
    pub const fn gcc(major: u8) -> Self {
        Self(Family::Gcc(major))
    }

    /// How it differs from the others. No other code asks which compiler it is.
    #[doc(hidden)]
    pub const fn switches(self) -> Switches {
        let is_gcc = matches!(self.0, Family::Gcc(_));
        Switches {
            scope_is_a_type: matches!(self.0, Family::Gcc(_) | Family::Nvcc),
            variable_has_no_slot: matches!(self.0, Family::Gcc(..13)),
            inherited_base_is_a_type: is_gcc,
            convention_is_a_qualifier: is_gcc,
            concept_has_no_slot: is_gcc,
            sve_type_has_no_slot: matches!(self.0, Family::Clang(..18)),
            vector_type_takes_slot: is_gcc,
            member_scope_has_no_slot: matches!(self.0, Family::Clang(..15)),
            namespace_hash: match self.0 {
                Family::Clang(_) => Some(Case::Upper),
                Family::Cl => Some(Case::Lower),
                _ => None,
            },
            auto_takes_slot: matches!(self.0, Family::AppleClang),
            anonymous_namespace_takes_slot: matches!(self.0, Family::Cl | Family::Clang(23..)),
        }
    }
}

/// The choices in which compilers differ. Each flag is false for clang 22.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Switches {
    /// After `sr` comes a type, which takes slots, and not qualifiers up to an `E`.
    pub scope_is_a_type: bool,
    /// In `N2vlMUliE_E`, the variable `vl` takes no slot.
    pub variable_has_no_slot: bool,
    /// In `CI21A`, the base class takes a slot.
    pub inherited_base_is_a_type: bool,
    /// In `U7stdcallFvvE`, the function type takes a slot of its own.
    pub convention_is_a_qualifier: bool,
    /// In `Tk1CIiE`, the concept `C` takes no slot.
    pub concept_has_no_slot: bool,
    /// `u11__SVInt32_t` and the like take no slot.
    pub sve_type_has_no_slot: bool,
    /// RISC-V's `u15__rvv_int32m1_t`, POWER's `u13__vector_quad` and the like take a slot.
    pub vector_type_takes_slot: bool,
    /// In `NT_2In4typeE`, `T::In` takes no slot.
    pub member_scope_has_no_slot: bool,
    /// How the hash in `?A0x...@` is written, if the compiler writes MSVC names at all.
    pub namespace_hash: Option<Case>,
    /// `Da` and `Dc` take a slot.
    pub auto_takes_slot: bool,
    /// In an MSVC name, `?A0x...@` takes a slot.
    pub anonymous_namespace_takes_slot: bool,
}

/// The case of hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Case {
    /// `a` to `f`.
    Lower,
    /// `A` to `F`.
    Upper,
}

/// What is known of the compiler that wrote a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Author {
    #[default]
    Unknown,
    /// Its reading is taken unless another has fewer faults.
    Likely(Compiler),
    Known(Compiler),
}

impl Default for Compiler {
    fn default() -> Self {
        Self::clang(22)
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Family::Clang(major) => f.pad(&alloc::format!("clang-{major}")),
            Family::Gcc(major) => f.pad(&alloc::format!("gcc-{major}")),
            Family::AppleClang => f.pad("apple-clang"),
            Family::Nvcc => f.pad("nvcc"),
            Family::Cl => f.pad("cl"),
        }
    }
}

impl FromStr for Compiler {
    type Err = UnknownCompiler;

    /// Also takes the names of the programs, such as `g++-12` and `clang++`.
    fn from_str(name: &str) -> Result<Self, UnknownCompiler> {
        let lower = name.trim().to_ascii_lowercase();
        let versioned = lower.rsplit_once('-').and_then(|(family, major)| {
            Some((family, Some(major.parse().ok().filter(|&major| major > 0)?)))
        });
        match versioned.unwrap_or((&lower, None)) {
            ("clang" | "clang++", major) => Ok(Self::clang(major.unwrap_or(NEWEST_CLANG))),
            ("gcc" | "g++", major) => Ok(Self::gcc(major.unwrap_or(NEWEST_GCC))),
            ("apple-clang", None) => Ok(Self::APPLE_CLANG),
            ("nvcc", None) => Ok(Self::NVCC),
            ("cl" | "cl.exe", None) => Ok(Self::CL),
            _ => Err(UnknownCompiler(name.into())),
        }
    }
}

/// A name that is no [`Compiler`]'s.
///
/// ```
/// let error = "icc".parse::<kmangle_demangle::Compiler>().unwrap_err();
/// assert!(error.to_string().contains("`icc`"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownCompiler(String);

impl fmt::Display for UnknownCompiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "unknown compiler `{}`: expected clang-N or gcc-N with a major version, clang, gcc, \
             apple-clang, nvcc or cl",
            self.0.escape_debug()
        )
    }
}

impl core::error::Error for UnknownCompiler {}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn names() {
        for &compiler in Compiler::KNOWN {
            assert_eq!(compiler.to_string().parse(), Ok(compiler));
        }
        assert_eq!("gcc".parse(), Ok(Compiler::gcc(16)));
        assert_eq!(" G++-13\r\n".parse(), Ok(Compiler::gcc(13)));
        for wrong in ["", "gcc-", "gcc-0", "gcc-12.2", "clang-999", "nvcc-13", "clang-cl"] {
            assert!(wrong.parse::<Compiler>().is_err(), "{wrong}");
        }
    }
}

//! The reserved words, and what each is for.

use super::Parser;
use crate::Language;
use crate::lex::{Kind, Tokens};
use crate::model::{AddressSpace, Builtin, Convention, Key, Qualifiers, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Qualifier(Qualifiers),
    /// A type by itself.
    Builtin(Builtin),
    /// `unsigned`, `long` and the other words that combine.
    Modifier,
    Key(Key),
    /// `typename`, `decltype` and the other words that start a type.
    TypePrefix,
    /// `static`, `typedef` and the like.
    Specifier,
    Convention(Convention),
    Kernel,
    Space(Space),
    /// `read_only` and the like, by the letters that they put in a symbol.
    ImageAccess(&'static str),
    /// It starts an attribute, or is one.
    Attribute,
    Other,
}

fn common(word: &str) -> Option<Keyword> {
    Some(match word {
        "const" | "__const" | "__const__" => Keyword::Qualifier(Qualifiers::CONST),
        "volatile" | "__volatile" | "__volatile__" => Keyword::Qualifier(Qualifiers::VOLATILE),
        "__restrict" | "__restrict__" => Keyword::Qualifier(Qualifiers::RESTRICT),
        "__unaligned" => Keyword::Qualifier(Qualifiers::UNALIGNED),
        "void" => Keyword::Builtin(Builtin::Void),
        "bool" | "_Bool" => Keyword::Builtin(Builtin::Bool),
        "char" | "__int8" => Keyword::Builtin(Builtin::Char),
        "int" | "__int32" => Keyword::Builtin(Builtin::Int),
        "__int16" => Keyword::Builtin(Builtin::Short),
        "__int64" => Keyword::Builtin(Builtin::LongLong),
        "__int128" => Keyword::Builtin(Builtin::Int128),
        "float" => Keyword::Builtin(Builtin::Float),
        "double" => Keyword::Builtin(Builtin::Double),
        "__fp16" => Keyword::Builtin(Builtin::Half),
        "_Float16" => Keyword::Builtin(Builtin::Float16),
        "__bf16" => Keyword::Builtin(Builtin::BFloat16),
        "__float128" => Keyword::Builtin(Builtin::Float128),
        "signed" | "__signed" | "__signed__" | "unsigned" | "short" | "long" | "_Complex"
        | "__complex__" => Keyword::Modifier,
        "struct" => Keyword::Key(Key::Struct),
        "union" => Keyword::Key(Key::Union),
        "enum" => Keyword::Key(Key::Enum),
        "auto" | "__decltype" | "__typeof" | "__typeof__" | "_Atomic" | "_BitInt"
        | "__underlying_type" => Keyword::TypePrefix,
        "typedef" | "static" | "extern" | "inline" | "__inline" | "__inline__"
        | "__forceinline" | "__forceinline__" | "register" | "__thread" | "_Thread_local"
        | "_Noreturn" | "__extension__" => Keyword::Specifier,
        "__cdecl" | "_cdecl" => Keyword::Convention(Convention::Cdecl),
        "__stdcall" | "_stdcall" => Keyword::Convention(Convention::Stdcall),
        "__fastcall" | "_fastcall" => Keyword::Convention(Convention::Fastcall),
        "__thiscall" => Keyword::Convention(Convention::Thiscall),
        "__vectorcall" => Keyword::Convention(Convention::Vectorcall),
        "__global__" => Keyword::Kernel,
        "__device__" => Keyword::Space(Space::Device),
        "__constant__" => Keyword::Space(Space::Constant),
        "__managed__" => Keyword::Space(Space::Managed),
        "__shared__" => Keyword::Space(Space::Shared),
        "__attribute__"
        | "__attribute"
        | "__declspec"
        | "alignas"
        | "_Alignas"
        | "__align__"
        | "__launch_bounds__"
        | "__maxnreg__"
        | "__cluster_dims__"
        | "__host__"
        | "__noinline__"
        | "__grid_constant__"
        | "__inline_hint__"
        | "_Nonnull"
        | "_Nullable"
        | "_Null_unspecified"
        | "__ptr32"
        | "__ptr64"
        | "__sptr"
        | "__uptr"
        | "__single_inheritance"
        | "__multiple_inheritance"
        | "__virtual_inheritance"
        | "__asm__"
        | "__asm"
        | "asm" => Keyword::Attribute,
        "sizeof" | "_Alignof" | "__alignof" | "__alignof__" | "true" | "false"
        | "_Static_assert" | "return" | "if" | "else" | "for" | "while" | "do" | "switch"
        | "case" | "default" | "break" | "continue" | "goto" | "__real__" | "__imag__"
        | "__regcall" | "__clrcall" | "__pascal" => Keyword::Other,
        _ => return None,
    })
}

fn cpp(word: &str) -> Option<Keyword> {
    Some(match word {
        "wchar_t" | "__wchar_t" => Keyword::Builtin(Builtin::WideChar),
        // Code from before C++20 declares a `char8_t` of its own, so that is in the prelude.
        "__char8_t" => Keyword::Builtin(Builtin::Char8),
        "char16_t" => Keyword::Builtin(Builtin::Char16),
        "char32_t" => Keyword::Builtin(Builtin::Char32),
        "class" => Keyword::Key(Key::Class),
        "typename" | "decltype" => Keyword::TypePrefix,
        "virtual" | "explicit" | "friend" | "mutable" | "constexpr" | "consteval" | "constinit"
        | "thread_local" => Keyword::Specifier,
        "namespace" | "using" | "template" | "operator" | "public" | "protected" | "private"
        | "new" | "delete" | "this" | "nullptr" | "noexcept" | "throw" | "try" | "catch"
        | "alignof" | "static_assert" | "static_cast" | "const_cast" | "reinterpret_cast"
        | "dynamic_cast" | "typeid" | "requires" | "concept" | "co_await" => Keyword::Other,
        _ => return None,
    })
}

fn c(word: &str) -> Option<Keyword> {
    match word {
        "restrict" => common("__restrict"),
        "typeof" => common("__typeof"),
        "thread_local" | "static_assert" | "alignof" => cpp(word),
        _ => None,
    }
}

fn opencl(word: &str) -> Option<Keyword> {
    let space = |space| Keyword::Qualifier(Qualifiers::in_space(space));
    Some(match word.strip_prefix("__").unwrap_or(word) {
        "global" => space(AddressSpace::Global),
        "local" => space(AddressSpace::Local),
        "constant" => space(AddressSpace::Constant),
        "private" => space(AddressSpace::Private),
        "generic" => space(AddressSpace::Generic),
        "kernel" => Keyword::Kernel,
        "read_only" => Keyword::ImageAccess("ro"),
        "write_only" => Keyword::ImageAccess("wo"),
        "read_write" => Keyword::ImageAccess("rw"),
        "restrict" => Keyword::Qualifier(Qualifiers::RESTRICT),
        _ if word == "half" => Keyword::Builtin(Builtin::Half),
        _ if word == "pipe" || opaque_type(word).is_some() => Keyword::TypePrefix,
        _ => return None,
    })
}

/// The name that an opaque type of OpenCL has in symbols, less `ocl_` and an image's access.
pub(super) fn opaque_type(word: &str) -> Option<&str> {
    Some(match word.strip_suffix("_t")? {
        "clk_event" => "clkevent",
        "reserve_id" => "reserveid",
        name @ ("sampler"
        | "event"
        | "queue"
        | "image1d"
        | "image1d_array"
        | "image1d_buffer"
        | "image2d"
        | "image2d_array"
        | "image2d_depth"
        | "image2d_array_depth"
        | "image2d_msaa"
        | "image2d_array_msaa"
        | "image2d_msaa_depth"
        | "image2d_array_msaa_depth"
        | "image3d") => name,
        _ => return None,
    })
}

/// Whether C++ reserves `word`.
pub fn is_keyword(word: &str) -> bool {
    common(word).or_else(|| cpp(word)).is_some()
}

impl Parser<'_> {
    pub(super) fn is_c(&self) -> bool {
        self.settings.language.is_c()
    }

    pub(super) fn reserved(&self, word: &str) -> Option<Keyword> {
        common(word).or_else(|| match self.settings.language {
            Language::C => c(word),
            Language::OpenCl => opencl(word),
            _ => cpp(word),
        })
    }

    pub(super) fn keyword(&self, input: Tokens<'_>) -> Option<Keyword> {
        input.is_kind(Kind::Word).then(|| self.reserved(input.peek()))?
    }

    pub(super) fn is_identifier(&self, input: Tokens<'_>) -> bool {
        input.is_kind(Kind::Word) && self.reserved(input.peek()).is_none()
    }
}

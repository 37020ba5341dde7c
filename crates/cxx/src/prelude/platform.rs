//! The typedefs of the C library, as each target has them.

use alloc::format;
use alloc::string::String;

use super::{Library, row};
use crate::Target;
use crate::target::{Arch, System};

/// clang's template behind `std::common_type`. `B` is that trait, through which users specialize it.
const COMMON_TYPE: &str = "template <class, class...> struct __common_of {};
    template <class T, class U> struct __common_of<decltype(void(false ? ((T(*)())0)() : ((U(*)())0)())), T, U> {
        typedef __decay(decltype(false ? ((T(*)())0)() : ((U(*)())0)())) type; };
    template <class, template <class...> class B, class...> struct __common_through {};
    template <template <class...> class B, class T, class... R> struct __common_through<decltype(void((B<T, R...>*)0)), B, T, R...> { typedef B<T, R...> type; };
    template <class, template <class...> class B, class...> struct __common_fold {};
    template <template <class...> class B, class T> struct __common_fold<void, B, T> : __common_through<void, B, T, T> {};
    template <template <class...> class B, class T, class U> struct __common_fold<void, B, T, U> : __type_pack_element<
        __is_same(T, __decay(T)) && __is_same(U, __decay(U)), __common_through<void, B, __decay(T), __decay(U)>, __common_of<void, T, U>> {};
    template <template <class...> class B, class T, class U, class V, class... R>
    struct __common_fold<decltype(void((B<T, U>*)0)), B, T, U, V, R...> : __common_through<void, B, B<T, U>, V, R...> {};
    template <class F, template <class> class H, class N, class = void> struct __common_pick { typedef N type; };
    template <class F, template <class> class H, class N> struct __common_pick<F, H, N, decltype(void((typename F::type*)0))> { typedef H<typename F::type> type; };
    template <template <class...> class B, template <class> class H, class N, class... T>
    using $ = typename __common_pick<__common_fold<void, B, T...>, H, N>::type;";

/// The signed type that has the width of `stem`, such as `int64` or `int_fast16`.
fn signed(stem: &str, target: Target) -> Option<&'static str> {
    let pointer = match target {
        _ if target.is_32_bit() && target.arch != Arch::Wasm32 => "int",
        _ if target.is_windows() => "long long",
        _ => "long",
    };
    let widest = if target.long_size() == 8 { "long" } else { "long long" };
    Some(match (stem, target.system) {
        ("int8" | "int_least8" | "int_fast8", _) => "signed char",
        ("int16" | "int_least16", _) | ("int_fast16", System::Darwin | System::MinGw) => "short",
        ("int_fast16" | "int_fast32", System::Linux | System::Android)
        | ("intptr" | "ptrdiff", _) => pointer,
        ("int_fast16" | "int_fast32", System::Wasi) => return None,
        ("int32" | "int_least32" | "int_fast16" | "int_fast32", _) => "int",
        ("int64" | "int_least64" | "int_fast64", System::Darwin) => "long long",
        ("int64" | "int_least64" | "int_fast64" | "intmax", _) => widest,
        _ => return None,
    })
}

/// The type of a name from `<cstddef>` or `<cstdint>`.
pub(crate) fn integer(name: &str, target: Target) -> Option<String> {
    match name.strip_suffix("_t")? {
        "size" => integer("uintptr_t", target),
        stem if stem.starts_with("uint") => signed(&stem[1..], target)
            .map(|ty| format!("unsigned {}", ty.trim_start_matches("signed "))),
        stem => signed(stem, target).map(String::from),
    }
}

/// The type that a macro of the compiler's, such as `__INT32_TYPE__`, stands for.
fn of_macro(name: &str, target: Target) -> Option<String> {
    let stem = name.strip_prefix("__")?.strip_suffix("_TYPE__")?;
    let plain = match stem {
        "WCHAR" | "WINT" if target.is_windows() => "unsigned short",
        "WCHAR" if target.is_arm_linux() => "unsigned",
        "WINT" if target.is_linux() => "unsigned",
        "WCHAR" | "WINT" => "int",
        "CHAR16" => "unsigned short",
        "CHAR32" => "unsigned",
        // clang's fast types are its least, whatever the library's are.
        _ => {
            return integer(&format!("{}_t", stem.replace("FAST", "LEAST").to_lowercase()), target);
        }
    };
    Some(plain.into())
}

pub(crate) fn text(name: &str, target: Target) -> Option<String> {
    if let Some(ty) = integer(name, target).or_else(|| of_macro(name, target)) {
        return Some(format!("typedef {ty} {name};"));
    }
    let file = match target.system {
        System::Darwin | System::Android => "typedef struct __sFILE FILE;",
        System::Linux | System::Emscripten | System::Wasi => "typedef struct _IO_FILE FILE;",
        _ => "typedef struct _iobuf FILE;",
    };
    let arguments = match (target.arch, target.system) {
        (Arch::Riscv64 | Arch::Wasm32, _) => "typedef void* $;",
        (Arch::X86_64 | Arch::S390x, System::Linux | System::Android | System::Darwin) => {
            "typedef struct __va_list_tag $[1];"
        }
        _ if target.is_arm_linux() => {
            "namespace std { struct __va_list; } typedef std::__va_list $;"
        }
        _ => "typedef char* $;",
    };
    let std = &*match Library::of(target) {
        Library::Llvm(version) => format!("namespace std {{ inline namespace {version} {{}} }}"),
        Library::Microsoft | Library::OldGnu => "namespace std {}".into(),
        Library::Gnu => {
            r#"namespace std { inline namespace __cxx11 [[gnu::abi_tag("cxx11")]] {} }"#.into()
        }
    };
    let only = |holds: bool, names| if holds { names } else { "" };
    let table = [
        ("std", std),
        (
            only(
                !target.is_windows(),
                "iovec timeval timespec sockaddr sockaddr_in sockaddr_in6 sockaddr_storage msghdr pollfd addrinfo in_addr in6_addr dirent rusage passwd termios",
            ),
            "struct $;",
        ),
        ("tm", "struct $;"),
        ("FILE", file),
        ("va_list __builtin_va_list", arguments),
        ("nullptr_t", "typedef decltype(nullptr) nullptr_t;"),
        ("__make_integer_seq", "template <template <class, auto...> class, class T, T> struct $;"),
        ("__type_pack_element", "template <size_t, class...> struct $;"),
        ("__builtin_common_type", COMMON_TYPE),
        ("char8_t", "typedef __char8_t $;"),
        ("__int128_t", "typedef __int128 $;"),
        ("__uint128_t", "typedef unsigned __int128 $;"),
        (only(!target.is_msvc(), "ssize_t"), "typedef ptrdiff_t $;"),
        (only(target.is_linux(), "uint"), "typedef unsigned $;"),
        (only(target.is_linux(), "ushort"), "typedef unsigned short $;"),
        (only(target.is_linux(), "ulong"), "typedef unsigned long $;"),
    ];
    row(&table, name)
}

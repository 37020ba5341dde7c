//! The macros that the language and the target settle, for conditionals to test.

use kmangle_demangle::Compiler;

use crate::target::{Arch, System, Target};
use crate::{Language, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Predefined {
    Absent,
    /// Defined, to a value that depends on the compiler or its options.
    Present,
    Value(&'static str),
}

/// What is known of the macro `name`. Those that differ between host and device are not known.
pub(crate) fn predefined(name: &str, settings: &Settings) -> Option<Predefined> {
    let Settings { target, language, .. } = *settings;
    let flag = |holds| if holds { Predefined::Value("1") } else { Predefined::Absent };
    let present = |holds| if holds { Predefined::Present } else { Predefined::Absent };
    Some(match name {
        "__cplusplus" => present(!language.is_c()),
        "__OPENCL_VERSION__" | "__OPENCL_C_VERSION__" => present(language == Language::OpenCl),
        "__CUDACC__" | "__CUDA__" => flag(language == Language::Cuda),
        "__HIPCC__" | "__HIP__" => flag(language == Language::Hip),
        "__HIP_PLATFORM_AMD__" if language == Language::Hip => Predefined::Present,
        "__CUDA_ARCH__" if language != Language::Cuda => Predefined::Absent,
        "__HIP_DEVICE_COMPILE__" if language != Language::Hip => Predefined::Absent,
        "__global__" | "__device__" | "__host__" | "__shared__" | "__constant__"
            if language.is_offloading() =>
        {
            Predefined::Present
        }
        "__OBJC__" | "__ASSEMBLER__" | "SWIG" | "DOXYGEN" | "DOXYGEN_SHOULD_SKIP_THIS" => {
            Predefined::Absent
        }
        "_WIN32" => flag(target.is_windows()),
        "_WIN64" => flag(target.is_windows() && !target.is_32_bit()),
        "_MSC_VER" => present(target.is_msvc()),
        "__GNUC__" if !target.is_gpu() => present(!target.is_msvc()),
        "__MINGW32__" => flag(target.system == System::MinGw),
        "__MINGW64__" => flag(target.system == System::MinGw && !target.is_32_bit()),
        "__CYGWIN__" | "__FreeBSD__" => Predefined::Absent,
        "__ANDROID__" => flag(target.system == System::Android),
        "__EMSCRIPTEN__" => flag(target.system == System::Emscripten),
        "__wasm__" | "__wasm32__" => flag(target.arch == Arch::Wasm32),
        "__powerpc64__" | "__PPC64__" | "__powerpc__" => flag(target.arch == Arch::Ppc64le),
        "__riscv" => flag(target.arch == Arch::Riscv64),
        "__s390x__" | "__s390__" => flag(target.arch == Arch::S390x),
        "__arm__" => flag(target.arch == Arch::Arm),
        "__unix__" => flag(target.is_linux() || target.system == System::Emscripten),
        "__linux__" | "__linux" => flag(target.is_linux()),
        "__APPLE__" | "__MACH__" => flag(target.system == System::Darwin),
        "__LP64__" | "_LP64" if !target.is_gpu() => flag(target.long_size() == 8),
        "__x86_64__" | "__i386__" | "__aarch64__" if target.is_msvc() => return None,
        "__x86_64__" => flag(target.arch == Arch::X86_64),
        "__i386__" => flag(target.arch == Arch::X86),
        "__aarch64__" => flag(target.arch == Arch::Aarch64),
        "_M_X64" | "_M_AMD64" if target.system != System::MinGw => {
            present(target.is_msvc() && target.arch == Arch::X86_64)
        }
        "_M_IX86" if target.system != System::MinGw => {
            present(target.is_msvc() && target.arch == Arch::X86)
        }
        "_M_ARM64" if target.system != System::MinGw => {
            present(target.is_msvc() && target.arch == Arch::Aarch64)
        }
        _ if settings.compiler == Compiler::CL || language == Language::OpenCl => return None,
        _ => return of_machine(name, target),
    })
}

/// What clang and GCC say of the machine, where no option that keeps its ABI changes that.
fn of_machine(name: &str, target: Target) -> Option<Predefined> {
    let bytes = |size| if size == 8 { "8" } else { "4" };
    let value = match (name, target.arch) {
        ("__CHAR_BIT__" | "__SIZEOF_LONG_LONG__" | "__SIZEOF_DOUBLE__", _) => Some("8"),
        ("__SIZEOF_SHORT__", _) => Some("2"),
        ("__SIZEOF_INT__" | "__SIZEOF_FLOAT__", _) => Some("4"),
        ("__SIZEOF_LONG__", _) => Some(bytes(target.long_size())),
        ("__SIZEOF_POINTER__" | "__SIZEOF_SIZE_T__" | "__SIZEOF_PTRDIFF_T__", _) => {
            Some(bytes(target.pointer_size()))
        }
        ("__SIZEOF_WCHAR_T__", _) => Some(if target.is_windows() { "2" } else { "4" }),
        ("__SIZEOF_INT128__", arch) => {
            (!target.is_32_bit() || arch == Arch::Wasm32).then_some("16")
        }
        ("__ORDER_BIG_ENDIAN__", _) | ("__BYTE_ORDER__", Arch::S390x) => Some("4321"),
        ("__ORDER_LITTLE_ENDIAN__" | "__BYTE_ORDER__", _) => Some("1234"),
        ("__CHAR_UNSIGNED__", _) => (!target.has_signed_char()).then_some("1"),
        ("__SSE__" | "__SSE2__", Arch::X86) | ("__ARM_NEON", Arch::Arm) => return None,
        ("__SSE__" | "__SSE2__", arch) => (arch == Arch::X86_64).then_some("1"),
        ("__ARM_NEON", arch) => (arch == Arch::Aarch64).then_some("1"),
        _ => return None,
    };
    Some(value.map_or(Predefined::Absent, Predefined::Value))
}

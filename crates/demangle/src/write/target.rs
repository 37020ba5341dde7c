//! The language and the target: what they decide about types and symbols.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

/// The language of a declaration.
///
/// ```
/// assert_eq!(kmangle::Language::default(), kmangle::Language::Cpp);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C++20.
    #[default]
    Cpp,
    /// CUDA, as clang compiles it.
    Cuda,
    /// HIP, for AMD devices.
    Hip,
    /// OpenCL C 2.0.
    OpenCl,
    /// C, where only an `overloadable` function is mangled.
    C,
}

#[doc(hidden)]
impl Language {
    pub fn is_offloading(self) -> bool {
        matches!(self, Self::Cuda | Self::Hip)
    }

    pub fn is_for_gpu(self) -> bool {
        !matches!(self, Self::Cpp | Self::C)
    }

    /// Whether it is C or a dialect of C.
    pub fn is_c(self) -> bool {
        matches!(self, Self::C | Self::OpenCl)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arch {
    X86,
    X86_64,
    Aarch64,
    Arm,
    Ppc64le,
    Riscv64,
    S390x,
    Wasm32,
    Amdgcn,
    Nvptx64,
    Spir64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    Linux,
    Android,
    Emscripten,
    /// WebAssembly with WASI, or with no system at all.
    Wasi,
    Darwin,
    MinGw,
    Msvc,
    Gpu,
}

/// A target triple. It picks the ABI, the standard typedefs and the standard library.
///
/// ```
/// let target: kmangle::Target = "x86_64-pc-windows-msvc".parse()?;
/// assert_ne!(target, "x86_64-w64-mingw32".parse()?);
/// # Ok::<(), kmangle::UnknownTarget>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    #[doc(hidden)]
    pub arch: Arch,
    #[doc(hidden)]
    pub system: System,
}

#[doc(hidden)]
impl Target {
    /// The target that this crate was built for, or the nearest that it knows.
    pub fn native() -> Self {
        let arch = if cfg!(target_arch = "aarch64") {
            Arch::Aarch64
        } else if cfg!(target_arch = "x86") {
            Arch::X86
        } else if cfg!(all(target_arch = "arm", any(target_os = "linux", target_os = "android"))) {
            Arch::Arm
        } else if cfg!(all(target_arch = "powerpc64", target_endian = "little")) {
            Arch::Ppc64le
        } else if cfg!(target_arch = "riscv64") {
            Arch::Riscv64
        } else if cfg!(target_arch = "s390x") {
            Arch::S390x
        } else {
            Arch::X86_64
        };
        let system = if cfg!(target_env = "msvc") {
            System::Msvc
        } else if cfg!(windows) {
            System::MinGw
        } else if cfg!(target_vendor = "apple") {
            System::Darwin
        } else if cfg!(target_os = "android") {
            System::Android
        } else {
            System::Linux
        };
        Self { arch, system }
    }

    /// The triple as compilers write it.
    pub fn triple(self) -> String {
        let arch = match self.arch {
            Arch::X86 => "i686",
            Arch::X86_64 => "x86_64",
            Arch::Aarch64 => "aarch64",
            Arch::Arm => "armv7a",
            Arch::Ppc64le => "powerpc64le",
            Arch::Riscv64 => "riscv64",
            Arch::S390x => "s390x",
            Arch::Wasm32 => "wasm32",
            Arch::Amdgcn => "amdgcn-amd-amdhsa",
            Arch::Nvptx64 => "nvptx64-nvidia-cuda",
            Arch::Spir64 => "spir64",
        };
        let system = match self.system {
            System::Linux if self.arch == Arch::Arm => "-linux-gnueabihf",
            System::Linux => "-linux-gnu",
            System::Android if self.arch == Arch::Arm => "-linux-androideabi",
            System::Android => "-linux-android",
            System::Emscripten => "-unknown-emscripten",
            System::Wasi => "-wasip1",
            System::Darwin => "-apple-darwin",
            System::MinGw => "-w64-mingw32",
            System::Msvc => "-pc-windows-msvc",
            System::Gpu => "",
        };
        [arch, system].concat()
    }

    pub fn is_msvc(self) -> bool {
        self.system == System::Msvc
    }

    pub fn is_gpu(self) -> bool {
        self.system == System::Gpu
    }

    pub fn is_amdgcn(self) -> bool {
        self.arch == Arch::Amdgcn
    }

    pub fn is_nvptx(self) -> bool {
        self.arch == Arch::Nvptx64
    }

    /// What the object format puts before a C or an Itanium name.
    pub fn symbol_prefix(self) -> &'static str {
        if self.system == System::Darwin || self.is_windows() && self.is_32_bit() {
            "_"
        } else {
            ""
        }
    }

    pub fn is_windows(self) -> bool {
        matches!(self.system, System::MinGw | System::Msvc)
    }

    pub fn is_32_bit(self) -> bool {
        matches!(self.arch, Arch::X86 | Arch::Arm | Arch::Wasm32)
    }

    pub fn pointer_size(self) -> u64 {
        if self.is_32_bit() { 4 } else { 8 }
    }

    pub fn long_size(self) -> u64 {
        if self.is_windows() { 4 } else { self.pointer_size() }
    }

    /// Whether the kernel is Linux, whatever the C library.
    pub fn is_linux(self) -> bool {
        matches!(self.system, System::Linux | System::Android)
    }

    /// Whether `wchar_t` and `va_list` follow the Arm procedure call standard.
    pub fn is_arm_linux(self) -> bool {
        matches!(self.arch, Arch::Aarch64 | Arch::Arm) && self.is_linux()
    }

    pub fn has_signed_char(self) -> bool {
        !self.is_arm_linux() && !matches!(self.arch, Arch::Ppc64le | Arch::Riscv64 | Arch::S390x)
    }
}

impl Default for Target {
    /// The target that this crate was built for, or the nearest that it knows.
    fn default() -> Self {
        Self::native()
    }
}

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(triple: &str) -> Result<Self, UnknownTarget> {
        let unknown = || UnknownTarget(triple.into());
        let lower = triple.trim().to_ascii_lowercase();
        let (arch, rest) = lower.split_once('-').unwrap_or((&lower, ""));
        let has = |names: &[&str]| {
            rest.split('-').any(|part| names.iter().any(|name| part.starts_with(name)))
        };
        let arch = match arch {
            "i386" | "i486" | "i586" | "i686" => Arch::X86,
            "x86_64" | "amd64" => Arch::X86_64,
            "aarch64" | "arm64" | "arm64e" => Arch::Aarch64,
            "arm" | "armv6" | "armv6l" | "armv7" | "armv7a" | "armv7l" | "thumbv7neon" => Arch::Arm,
            "powerpc64le" | "ppc64le" => Arch::Ppc64le,
            "riscv64" | "riscv64gc" => Arch::Riscv64,
            "s390x" => Arch::S390x,
            "wasm32" => Arch::Wasm32,
            "amdgcn" => Arch::Amdgcn,
            "nvptx64" => Arch::Nvptx64,
            "spir64" | "spirv64" => Arch::Spir64,
            _ => return Err(unknown()),
        };
        let system = match arch {
            Arch::Amdgcn | Arch::Nvptx64 | Arch::Spir64 => System::Gpu,
            // These change the sizes of types, or the standard library.
            _ if has(&["gnux32", "gnu_ilp32", "cygnus", "itanium", "gnullvm"]) => {
                return Err(unknown());
            }
            Arch::Wasm32 if has(&["emscripten"]) => System::Emscripten,
            Arch::Wasm32 if has(&["linux"]) => return Err(unknown()),
            Arch::Wasm32 => System::Wasi,
            Arch::Ppc64le | Arch::S390x if has(&["android", "musl"]) => return Err(unknown()),
            _ if has(&["android"]) => System::Android,
            Arch::Arm if !has(&["gnueabi", "musleabi"]) => return Err(unknown()),
            _ if has(&["linux"]) => System::Linux,
            Arch::Ppc64le | Arch::Riscv64 | Arch::S390x | Arch::Arm => return Err(unknown()),
            _ if has(&["darwin", "macos"]) && arch != Arch::X86 => System::Darwin,
            _ if has(&["mingw"]) || has(&["windows"]) && has(&["gnu"]) => System::MinGw,
            _ if has(&["windows", "win32"]) => System::Msvc,
            _ => return Err(unknown()),
        };
        Ok(Self { arch, system })
    }
}

/// A triple that names no known [`Target`].
///
/// ```
/// let error = "vax-dec-vms".parse::<kmangle::Target>().unwrap_err();
/// assert!(error.to_string().contains("vax-dec-vms"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(String);

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "unknown target `{}`: expected x86_64, i686 or aarch64 with -linux-gnu, -apple-darwin, \
             -w64-mingw32 or -pc-windows-msvc, ppc64le, riscv64 or s390x with -linux-gnu, \
             armv7-linux-gnueabihf, an Android triple, or else wasm32, amdgcn, nvptx64 or spir64",
            self.0.escape_debug()
        )
    }
}

impl core::error::Error for UnknownTarget {}

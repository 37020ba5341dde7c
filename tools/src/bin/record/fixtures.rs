//! The fixtures, and the ways in which each is compiled.

use kmangle::Language::{self, Cpp, Cuda, Hip, OpenCl};
use kmangle_tools::clang::{Job, Side};

pub const NEWEST: u32 = 22;
const VERSIONS: [u32; 3] = [NEWEST, 19, 16];

const LINUX: &str = "x86_64-linux-gnu";
const HOSTS: &[&str] = &[LINUX, "x86_64-pc-windows-msvc"];
const ALL_HOSTS: &[&str] = &[
    LINUX,
    "aarch64-linux-gnu",
    "arm64-apple-macos",
    "x86_64-w64-mingw32",
    "i686-w64-mingw32",
    "x86_64-pc-windows-msvc",
    "i686-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
];
const DEVICES: &[&str] = &["amdgcn-amd-amdhsa", "nvptx64-nvidia-nvcl", "spir64"];

/// Also what is inline or static, and unused.
const EVERYTHING: &[&str] = &["-femit-all-decls", "-Xclang", "-mno-constructor-aliases"];
const CPP23: &[&str] = &["-std=c++2b"];

pub struct Fixture {
    pub file: &'static str,
    pub flags: &'static [&'static str],
    /// Those of the newest clang come first.
    pub jobs: Vec<Job>,
}

pub fn all() -> Vec<Fixture> {
    let fixture =
        |file, flags, languages, targets| Fixture { file, flags, jobs: jobs(languages, targets) };
    vec![
        fixture("scopes.cpp", EVERYTHING, &[Cpp], HOSTS),
        fixture("declarators.cpp", &[], &[Cpp], HOSTS),
        fixture("members.cpp", EVERYTHING, &[Cpp], HOSTS),
        fixture("templates.cpp", EVERYTHING, &[Cpp], HOSTS),
        fixture("targets.cpp", &["-ffreestanding"], &[Cpp], ALL_HOSTS),
        fixture("library.cpp", &[], &[Cpp], &[LINUX]),
        fixture("kernels.cu", &[], &[Cuda, Hip], HOSTS),
        fixture("instances.cu", &[], &[Cuda, Hip], HOSTS),
        fixture("opencl.cl", &[], &[OpenCl], DEVICES),
        fixture("symbols-only/expressions.cpp", CPP23, &[Cpp], &[LINUX]),
        fixture("symbols-only/locals.cpp", CPP23, &[Cpp], HOSTS),
        fixture("symbols-only/modern.cpp", CPP23, &[Cpp], HOSTS),
        fixture("symbols-only/special.cpp", CPP23, &[Cpp], HOSTS),
    ]
}

fn jobs(languages: &[Language], targets: &[&'static str]) -> Vec<Job> {
    let modes = |language| match language {
        Cuda | Hip => {
            &[(Side::Host, false), (Side::Device, false), (Side::Host, true), (Side::Device, true)]
                [..]
        }
        _ => &[(Side::Host, false)],
    };
    let mut jobs = Vec::new();
    for version in VERSIONS {
        for &language in languages {
            for &target in targets {
                let job = |&(side, rdc)| Job { version, target, language, side, rdc };
                jobs.extend(modes(language).iter().map(job));
            }
        }
    }
    jobs
}

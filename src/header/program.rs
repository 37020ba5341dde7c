//! Choosing a compiler to preprocess with, and running it.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use kmangle_demangle::write::Request;
use kmangle_demangle::write::target::System;

use super::{HeaderError, HeaderOptions, toolkit};
use crate::cuid::program_name;
use crate::{Language, Target};

/// The releases that are sought under a name such as `clang++-19`, in this order.
const CLANG_RELEASES: [u8; 11] = [22, 23, 21, 20, 19, 18, 17, 16, 15, 14, 13];

/// A compiler's driver.
#[derive(Clone, Debug)]
pub(super) struct Program {
    path: PathBuf,
    /// If not, it takes GCC's options, and has one target.
    is_clang: bool,
}

/// One run of a preprocessor.
pub(super) struct Job<'a> {
    pub file: &'a Path,
    /// Where the file's own includes are sought first, if it is a copy.
    pub home: Option<&'a Path>,
    /// The directory of stand-ins for a toolkit's headers.
    pub stand_ins: Option<&'a Path>,
    pub language: Language,
    pub target: Target,
    pub is_nvcc: bool,
    pub includes_system_header: bool,
    pub options: &'a HeaderOptions,
}

impl Program {
    pub fn named(path: &Path, target: Target) -> Result<Self, HeaderError> {
        let whole = path.to_string_lossy();
        let name = program_name(&whole);
        if matches!(name, "nvcc" | "cl") || name.starts_with("clang-cl") {
            return Err(HeaderError::options(format_args!(
                "`{name}` cannot be the preprocessor: name one that takes the options of clang or g++"
            )));
        }
        let is_clang = name.contains("clang") || matches!(name, "hipcc" | "icpx" | "icx");
        let program = Self { path: path.into(), is_clang };
        if !is_clang
            && target != Target::default()
            && program.target().is_some_and(|it| it != target)
        {
            return Err(HeaderError::options(format_args!(
                "`{name}` does not compile for {}, and its headers would give other types",
                target.triple()
            )));
        }
        Ok(program)
    }

    /// The compiler on `PATH` that fits best.
    pub fn find(request: &Request, language: Language, needs_clang: bool) -> Option<Self> {
        let target = request.target.unwrap_or_default();
        let driver = request.compiler.driver();
        let release = |is_gcc| driver.release.filter(|_| driver.is_gcc == is_gcc);
        let versioned = |release| [format!("clang++-{release}"), format!("clang-{release}")];
        let mut clang: Vec<_> = release(false).into_iter().flat_map(versioned).collect();
        clang.extend(["clang++".into(), "clang".into()]);
        clang.extend(CLANG_RELEASES.into_iter().flat_map(versioned));
        let prefix =
            if target == Target::default() { String::new() } else { target.triple() + "-" };
        let mut gcc: Vec<_> = release(true).iter().map(|it| format!("{prefix}g++-{it}")).collect();
        gcc.extend([format!("{prefix}g++"), format!("{prefix}c++")]);
        if needs_clang || matches!(language, Language::Hip | Language::OpenCl) {
            gcc.clear();
        }
        let names = if driver.is_gcc { [gcc, clang] } else { [clang, gcc] };
        let directories: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
        let is_installed = |name: &String| {
            let file = format!("{name}{}", env::consts::EXE_SUFFIX);
            directories.iter().any(|directory| directory.join(&file).is_file())
        };
        let name = names.into_iter().flatten().find(is_installed)?;
        Some(Self { is_clang: name.starts_with("clang"), path: name.into() })
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn target(&self) -> Option<Target> {
        let output = Command::new(&self.path).arg("-dumpmachine").stdin(Stdio::null()).output();
        str::from_utf8(&output.ok()?.stdout).ok()?.parse().ok()
    }

    /// The expanded text, with line markers and the definitions of macros.
    pub fn expand(&self, job: &Job<'_>) -> Result<String, HeaderError> {
        let mut command = Command::new(&self.path);
        command.args(["-E", "-dD", "-w"]).stdin(Stdio::null());
        self.add_language(&mut command, job);
        self.add_target(&mut command, job);
        self.add_search_path(&mut command, job);
        command.args(job.options.macros.iter().map(|it| it.argument())).arg(harmless(job.file));
        let name = self.name();
        let output = command.output().map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::NotFound => "there is no such program".into(),
                _ => format!("{error}"),
            };
            HeaderError::preprocessor(format_args!("cannot run `{name}`: {cause}"))
        })?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let words = String::from_utf8_lossy(&output.stderr).replace("\r\n", "\n");
        Err(HeaderError::preprocessor(match words.trim_end() {
            "" => format!("`{name}` failed with {}", output.status),
            words => format!("`{name}` failed:\n{words}"),
        }))
    }

    fn add_language(&self, command: &mut Command, job: &Job<'_>) {
        // The toolkit's headers are found here, since clang's own search takes few releases.
        let host_side = ["--cuda-host-only", "-nocudainc", "-nocudalib"];
        if job.language.is_offloading() {
            // They are macros in a real compilation, which a header may test for.
            command.args(toolkit::KEYWORDS.map(|keyword| format!("-D{keyword}={keyword}")));
        }
        if job.language == Language::Hip {
            // Without this, HIP's headers seek clang's device library, which holds no user's type.
            command.arg("-D__CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__");
        }
        match job.language {
            Language::C => command.args(["-x", "c-header"]),
            Language::OpenCl => command.args(["-x", "cl", "-cl-no-stdinc", "-nogpulib"]),
            Language::Hip if self.is_clang => command.args(["-x", "hip"]).args(host_side),
            Language::Hip => command.args(["-x", "c++", "-D__HIP__", "-D__HIPCC__"]),
            Language::Cuda if self.is_clang && !job.is_nvcc => {
                command.args(["-x", "cuda", "-D__CUDACC__"]).args(host_side)
            }
            Language::Cuda => command.args([
                "-x",
                "c++",
                "-D__CUDACC__",
                "-D__NVCC__",
                "-D__CUDA_ARCH_LIST__=750",
                "-D__CUDACC_VER_MAJOR__=(CUDART_VERSION/1000)",
                "-D__CUDACC_VER_MINOR__=(CUDART_VERSION%1000/10)",
            ]),
            _ => command.args(["-x", "c++-header"]),
        };
        match (job.language, job.options.standard.as_deref()) {
            (Language::OpenCl, standard) => {
                command.arg(format!("-cl-std={}", standard.unwrap_or("CL2.0")))
            }
            (_, Some(standard)) => command.arg(format!("-std={standard}")),
            (Language::C, None) => command.args(["-std=gnu17", "-Ulinux", "-Uunix", "-Ui386"]),
            (_, None) => command.args(["-std=gnu++17", "-Ulinux", "-Uunix", "-Ui386"]),
        };
        let library =
            job.options.standard_library.iter().filter(|it| self.is_clang || *it != "libstdc++");
        command.args(library.map(|name| format!("-stdlib={name}")));
    }

    fn add_target(&self, command: &mut Command, job: &Job<'_>) {
        // Qt's headers insist on it.
        command.args((job.target.system == System::Linux).then_some("-fPIC"));
        if !self.is_clang || job.target == Target::default() {
            return;
        }
        command.arg(format!("--target={}", job.target.triple()));
        // clang would take this machine's /usr/include for theirs, and its typedefs with it.
        let is_foreign = job.target.system != Target::default().system && !job.target.is_windows();
        let flags = job.options.compile_command.as_ref().map(|command| &command.flags);
        let has_root = flags.is_some_and(|it| it.has_root) || env::var_os("SDKROOT").is_some();
        command.args((is_foreign && !has_root).then_some("-nostdlibinc"));
    }

    fn add_search_path(&self, command: &mut Command, job: &Job<'_>) {
        let options = job.options;
        let flags = options.compile_command.as_ref().map(|command| &command.flags);
        let with = |option: &str, path: &Path| [OsString::from(option), harmless(path).into()];
        command.args(job.home.into_iter().flat_map(|it| with("-iquote", it)));
        command.args(options.include_directories.iter().flat_map(|it| with("-I", it)));
        command.args(options.system_include_directories.iter().flat_map(|it| with("-isystem", it)));
        if let Some(flags) = flags {
            command.args(&flags.arguments);
            command.args(flags.clang_arguments.iter().filter(|_| self.is_clang));
        }
        let root = flags.and_then(|flags| flags.toolkit.as_deref());
        let toolkit = toolkit::include_directories(job.language, root);
        command.args(toolkit.iter().flat_map(|it| with("-isystem", it)));
        if job.language == Language::Cuda {
            self.add_runtime(command, job, &toolkit);
        }
        command.args(job.stand_ins.into_iter().flat_map(|it| with("-idirafter", it)));
    }

    /// Includes what a compiler of CUDA does before all else, if a toolkit has it.
    fn add_runtime(&self, command: &mut Command, job: &Job<'_>, toolkit: &[PathBuf]) {
        let options = job.options;
        let flags = options.compile_command.as_ref().map(|command| &command.flags);
        let has_runtime = |directory: &Path| directory.join("cuda_runtime.h").is_file();
        let given = options.include_directories.iter().chain(&options.system_include_directories);
        let of_command = flags.into_iter().flat_map(|flags| &flags.arguments).map(Path::new);
        let is_given = given.map(PathBuf::as_path).chain(of_command).any(has_runtime);
        let is_installed =
            toolkit.iter().any(|it| has_runtime(it)) || has_runtime("/usr/include".as_ref());
        // A file that includes no system header may well declare CUDA's types by itself.
        let is_wanted = flags.map_or(job.includes_system_header, |flags| !flags.lacks_runtime);
        if is_given || is_installed && is_wanted {
            let is_as_clang = self.is_clang && !job.is_nvcc;
            command.args(is_as_clang.then_some(["-include", "cuda.h"]).into_iter().flatten());
            command.args(["-include", "cuda_runtime.h"]);
        }
        command.arg("-D__NV_NO_HOST_COMPILER_CHECK");
    }
}

/// `path` in a form that no compiler takes for an option, or for a file of options.
pub(super) fn harmless(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes().first() {
        None | Some(b'-' | b'@' | b'=') => Path::new(".").join(path),
        Some(_) => path.into(),
    }
}

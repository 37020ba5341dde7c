//! What to mangle for, and which of an entity's symbols is wanted.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kmangle_demangle::gpu::{self, forms};
use kmangle_demangle::write::target::{Arch, System};
use kmangle_demangle::write::{Request, is_nvcc_id};

use crate::cuid::{self, CuidRecipe};
use crate::{Compiler, Language, Limits, MangleError, Role, Target};

/// What a [`Mangler`](crate::Mangler) mangles for, and which of an entity's symbols it gives.
///
/// ```
/// use kmangle::{Language, MangleOptions, Mangler, Role};
///
/// let mut options = MangleOptions::default();
/// options.language = Some(Language::Hip);
/// options.role = Some(Role::Descriptor);
/// options.rdc = true;
/// options.cuid = Some("abc".into());
/// let mangled = Mangler::new(options)?.mangle("static __global__ void sk(int*);")?;
/// assert_eq!(mangled.symbol(), "_ZL2skPi.intern.b04fd23c98500190.kd");
/// # Ok::<(), kmangle::MangleError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MangleOptions {
    /// The host's triple, or the device's for OpenCL. Default: this machine's for a declaration,
    /// while a symbol keeps its ABI.
    pub target: Option<Target>,
    /// Default: what the role implies; else CUDA for C++ that has a `__global__`.
    pub language: Option<Language>,
    /// Which symbol to give. Default: the device name of what lives on the device, and the
    /// ordinary name of anything else. A symbol is encoded again as it is.
    pub role: Option<Role>,
    /// Also list every symbol of the entity, in [`Mangled::family`](crate::Mangled::family).
    pub all: bool,
    /// Also give the typed view of each declaration, in
    /// [`Mangled::signature`](crate::Mangled::signature).
    pub signatures: bool,
    /// Whose symbols to give for a declaration. Default: clang 22's. A symbol keeps the spelling
    /// of the compiler that wrote it, and one that only nvcc writes implies nvcc.
    pub compiler: Option<Compiler>,
    /// The same as [`Compiler::NVCC`] for `compiler`.
    pub nvcc: bool,
    /// Relocatable device code, in which internal kernels and variables have a TU suffix.
    pub rdc: bool,
    /// The TU id as it stands in symbols.
    pub tu_id: Option<String>,
    /// clang's `-cuid`, from which the TU id follows.
    pub cuid: Option<String>,
    /// The clang command line, from which its default CUID follows. It also supplies `rdc`,
    /// `language`, `target` and `source`, where these are not set.
    pub compile_command: Option<String>,
    /// How to read `compile_command`. Default: by the version in the program's name, else 22.
    pub cuid_recipe: Option<CuidRecipe>,
    /// The source path as the compiler got it. MSVC hashes it for anonymous namespaces.
    pub source: Option<String>,
    /// Which block of the function is meant, from 1.
    pub block: Option<u32>,
    /// Which parameter is meant by [`Role::Parameter`], from 0.
    pub parameter: Option<u32>,
    /// Identifiers to replace, old and new, all at once.
    pub renames: Vec<(String, String)>,
    /// Bounds on the work for one input.
    pub limits: Limits,
}

impl MangleOptions {
    /// Checks the options and fills in what follows from them, such as `tu_id` from `cuid`.
    pub(crate) fn resolved(self) -> Result<Request, MangleError> {
        let mut options = self;
        resolve_tu_id(&mut options)?;
        check_renames(&options.renames)?;
        match options.block {
            Some(0) => return Err(MangleError::options("blocks are counted from 1")),
            Some(_) => options.role = options.role.or(Some(Role::BlockInvoke)),
            None => {}
        }
        if options.parameter.is_some() && !options.all {
            options.role = options.role.or(Some(Role::Parameter));
        }
        let compiler = resolve_compiler(&mut options)?;
        let Self {
            target,
            language,
            role,
            all,
            nvcc,
            rdc,
            tu_id,
            source,
            block,
            parameter,
            renames,
            limits,
            ..
        } = options;
        Ok(Request {
            compiler,
            target,
            language,
            role,
            all,
            nvcc,
            rdc,
            tu_id,
            source,
            block,
            parameter,
            renames,
            limits,
        })
    }
}

/// The compiler, which must have the language and the target. Some have a target of their own.
fn resolve_compiler(options: &mut MangleOptions) -> Result<Compiler, MangleError> {
    let compiler = options.compiler.or(options.nvcc.then_some(Compiler::NVCC)).unwrap_or_default();
    let spelling = compiler.spelling();
    let is_nvcc = spelling.host_compiler.is_some();
    let refuse = |why: &str| Err(MangleError::options(format!("{compiler} {why}")));
    if options.nvcc && !is_nvcc {
        return refuse("makes neither nvcc's names nor its TU ids");
    }
    options.nvcc = is_nvcc;
    match options.language {
        None | Some(Language::Cuda) if is_nvcc => {}
        _ if is_nvcc => return refuse("compiles only CUDA"),
        None | Some(Language::Cpp | Language::C) => {}
        _ if spelling.has_gpu_languages => {}
        _ => return refuse("compiles no CUDA, HIP or OpenCL"),
    }
    let native = Target::default();
    if !spelling.has_itanium_abi {
        options.target.get_or_insert(Target { system: System::Msvc, ..native });
    } else if !spelling.has_microsoft_abi && native.is_msvc() {
        options.target.get_or_insert(Target { arch: Arch::X86_64, system: System::MinGw });
    }
    match options.target {
        Some(target) if target.is_msvc() && !spelling.has_microsoft_abi => {
            refuse("has no MSVC target")
        }
        Some(target) if !target.is_msvc() && !spelling.has_itanium_abi => {
            refuse("has only MSVC targets")
        }
        _ => Ok(compiler),
    }
}

fn resolve_tu_id(options: &mut MangleOptions) -> Result<(), MangleError> {
    let ways = [&options.tu_id, &options.cuid, &options.compile_command];
    if ways.into_iter().flatten().count() > 1 {
        return Err(MangleError::options("give only one of a TU id, a CUID and a compile command"));
    }
    if let Some(command) = &options.compile_command {
        let command = &cuid::Launch::parse(command)?;
        let compilation = cuid::Compilation::of(command)?;
        options.cuid = Some(cuid::cuid_of_command(command, options.cuid_recipe)?);
        options.rdc |= compilation.rdc;
        let language = if compilation.is_hip { Language::Hip } else { Language::Cuda };
        options.language.get_or_insert(language);
        options.source.get_or_insert(compilation.source);
        if let (None, Some(triple)) = (options.target, compilation.target) {
            options.target = Some(triple.parse().map_err(MangleError::options)?);
        }
    }
    match (&options.cuid, &mut options.tu_id) {
        (Some(cuid), _) if cuid.is_empty() => Err(MangleError::options("the CUID is empty")),
        (Some(cuid), tu_id) => {
            *tu_id = Some(cuid::tu_id_of_cuid(cuid));
            Ok(())
        }
        (None, Some(id)) if is_nvcc_id(id) => {
            options.nvcc = true;
            Ok(())
        }
        (None, Some(id)) => {
            id.make_ascii_lowercase();
            let name = format!("k.intern.{id}");
            let read = forms::HIP_KERNEL_TU.take_off(name.as_bytes(), 0..name.len());
            read.filter(|layer| layer.inner.len() == 1).map(drop).ok_or_else(|| {
                MangleError::options(format!(
                    "`{id}` is no TU id: clang's are hex digits, such as b04fd23c98500190, \
                     and nvcc's look like d75e81b0_4_n_cu_4d11ce8d"
                ))
            })
        }
        (None, None) => Ok(()),
    }
}

fn check_renames(renames: &[(String, String)]) -> Result<(), MangleError> {
    for (index, (old, new)) in renames.iter().enumerate() {
        if let Some(name) = [old, new].into_iter().find(|it| !gpu::is_c_identifier(it.as_bytes())) {
            return Err(MangleError::options(format!("cannot rename: `{name}` is no identifier")));
        }
        if renames[..index].iter().any(|(earlier, other)| earlier == old && other != new) {
            return Err(MangleError::options(format!("`{old}` is renamed in two ways")));
        }
    }
    Ok(())
}

//! From a family to its symbol in each role.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::editor::{Editor, HASHED};
use super::family::{Declared, Family, Name};
use super::of_symbol::is_mangled;
use super::request::{Request, is_nvcc_id, usual_language};
use super::target::Language;
use super::traits::{Kind, Linkage};
use super::{MangleError, MangleErrorKind, Remedy};
use crate::gpu::{Form, Role, Values, forms};

/// Works out the symbols of one family, and collects what it had to assume.
pub(super) struct Siblings<'a> {
    pub family: &'a Family,
    pub request: &'a Request,
    pub editor: &'a mut Editor,
    pub notes: Vec<String>,
}

fn no_such<T>(why: impl ToString) -> Result<T, MangleError> {
    Err(MangleError::no_such_role(why))
}

fn around(form: &Form, name: &str) -> String {
    form.around(name, Values::default())
}

impl Siblings<'_> {
    pub fn symbol(&mut self, role: Role) -> Name {
        let request = self.request;
        let changes_given = request.block.is_some()
            || request.parameter.is_some()
            || request.tu_id.is_some()
            || request.language.is_some();
        if let Some(symbol) = self.family.given(role).filter(|_| !changes_given) {
            return Ok(symbol.clone());
        }
        let language = self.language(role)?;
        match role {
            Role::Plain => self.host_name().and_then(|name| self.on_host(name)),
            Role::Handle => self.handle(),
            Role::Stub => self.stub(),
            Role::Device => self.on_device(language, false),
            Role::Externalized => self.on_device(language, true),
            Role::Descriptor => Ok(around(&forms::DESCRIPTOR, &self.kernel(role, language)?)),
            Role::Parameter => self.parameter(language),
            Role::Managed => self.managed(language),
            Role::KernelBody => self.kernel_body(),
            Role::BlockInvoke => self.block_invoke().map(|name| self.with_underscore(&name)),
            Role::BlockKernel => self.block_kernel(language),
            Role::RuntimeHandle => {
                let form = match self.request.compiler.spelling().has_dotted_handles {
                    true => &forms::RUNTIME_HANDLE,
                    false => &forms::OLD_RUNTIME_HANDLE,
                };
                Ok(around(form, &self.block_kernel(language)?))
            }
            Role::OffloadRecord => {
                Ok(around(&forms::OFFLOAD_RECORD, &self.on_device(language, false)?))
            }
            _ if let Some(symbol) = self.family.given(role) => Ok(symbol.clone()),
            Role::Lds => Ok(around(&forms::KERNEL_LDS, &self.kernel(role, language)?)),
            Role::StubData if self.is_on_msvc() => Ok(around(&forms::STUB_ID, &self.stub()?)),
            Role::Complete | Role::Base | Role::Deleting => self.variant(role),
            Role::Registration | Role::ControlConstant => {
                no_such(format!("a `{role}` symbol belongs to a whole module, not to an entity"))
            }
            _ => Err(MangleError::undetermined(format!(
                "an entity can have many `{role}` symbols, and its name does not say which is meant"
            ))),
        }
    }

    /// Every symbol that the entity is sure to have, and those that the input spells.
    /// With them comes the option that would settle more, if one would.
    pub fn all(&mut self) -> (Vec<(Role, String)>, Option<Remedy>) {
        let (mut all, mut remedy) = (Vec::new(), None);
        for &role in Role::ALL {
            if !self.is_listed(role) {
                continue;
            }
            match self.symbol(role) {
                Ok(symbol) => all.push((role, symbol)),
                Err(error) if error.kind() == MangleErrorKind::NoSuchRole => {}
                Err(error) => {
                    remedy = remedy.or(error.remedy());
                    self.note(error.message());
                }
            }
        }
        if all.is_empty() {
            all.extend(self.symbol(Role::Plain).map(|symbol| (Role::Plain, symbol)));
        }
        (all, remedy)
    }

    fn is_listed(&self, role: Role) -> bool {
        let (family, request) = (self.family, self.request);
        let language = request.language.or(family.language);
        let is_kernel = matches!(family.kind, Kind::Kernel | Kind::Callable | Kind::Unknown);
        let has_stub = is_kernel && !self.is_block() && family.given(Role::OffloadEntry).is_none();
        let may_be = |wanted| language.is_none_or(|language| language == wanted);
        match role {
            _ if family.given(role).is_some() || request.role == Some(role) => true,
            Role::Plain => !has_stub || language.is_some_and(|it| !it.is_for_gpu()),
            Role::Device => !matches!(family.kind, Kind::Function | Kind::Other) || self.is_block(),
            Role::Stub => has_stub,
            Role::Handle => has_stub && may_be(Language::Hip),
            Role::Descriptor => language != Some(Language::Cuda),
            Role::Externalized => request.rdc && family.linkage > Linkage::Unknown,
            Role::Parameter => {
                is_kernel && language == Some(Language::Cuda) && family.parameters.is_some()
            }
            Role::Managed => family.declared == Some(Declared::ManagedVariable),
            Role::Complete | Role::Base => family.declared.is_none(),
            Role::KernelBody => {
                language == Some(Language::OpenCl)
                    && !self.is_block()
                    && request.compiler.spelling().has_kernel_bodies
            }
            Role::BlockInvoke | Role::BlockKernel | Role::RuntimeHandle => self.is_block(),
            _ => false,
        }
    }

    fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|earlier| earlier == note) {
            self.notes.push(note.into());
        }
    }

    /// The language whose spelling to use for `role`, which must have such a symbol.
    fn language(&self, role: Role) -> Result<Option<Language>, MangleError> {
        let asked = self.request.language;
        let is_on_other_gpu = self.request.target.is_some_and(|it| it.is_gpu() && !it.is_amdgcn());
        let is_amd = matches!(role, Role::Descriptor | Role::Lds | Role::RuntimeHandle);
        match (asked, role) {
            _ if is_amd && is_on_other_gpu => no_such(format!("only AMDGPU code has a `{role}`")),
            _ if is_amd && self.family.is_nvcc => no_such(format!("nvcc makes no `{role}`")),
            (Some(Language::Cuda), Role::Handle) => {
                no_such("CUDA has no handles: the address of its stub stands for a kernel")
            }
            (Some(Language::Cuda), Role::Descriptor | Role::Managed | Role::Lds) => {
                no_such(format!("a `{role}` is HIP's: CUDA has none"))
            }
            (Some(Language::Hip), Role::Parameter | Role::StubData) => {
                no_such(format!("a `{role}` is CUDA's: HIP has none"))
            }
            (Some(Language::OpenCl), Role::Stub | Role::Handle | Role::Managed) => {
                no_such(format!("OpenCL has no host code, and so no `{role}`"))
            }
            _ => Ok(asked.or(usual_language(role)).or(self.family.language)),
        }
    }

    fn require_kernel(&self, role: Role) -> Result<(), MangleError> {
        let what = match self.family.kind {
            Kind::Kernel | Kind::Callable | Kind::Unknown => return Ok(()),
            Kind::DeviceOnly if !matches!(role, Role::Stub | Role::Handle) => return Ok(()),
            Kind::Function if role == Role::Parameter => return Ok(()),
            Kind::DeviceOnly => "no CUDA or HIP kernel",
            Kind::Function => "a function that is no kernel",
            Kind::Variable => "a variable",
            Kind::Other => "made by the compiler",
        };
        no_such(format!("only a kernel has a `{role}`, and this is {what}"))
    }

    // The host side.

    fn host_name(&mut self) -> Name {
        if let Some(assumption) = self.family.assumption.filter(|_| self.family.is_nvcc) {
            self.note(assumption);
        }
        self.family.host.clone()
    }

    fn is_on_msvc(&self) -> bool {
        let is_msvc_name = self.family.host.as_ref().is_ok_and(|name| name.starts_with('?'));
        self.request.target.map_or(is_msvc_name, |target| target.is_msvc())
    }

    fn with_underscore(&self, name: &str) -> String {
        let underscore = if name.starts_with('?') { "" } else { self.family.underscore };
        [underscore, name].concat()
    }

    /// The host's symbol for `name`, which must be in the target's ABI.
    fn on_host(&self, name: String) -> Name {
        if is_mangled(&name) && name.starts_with('?') != self.is_on_msvc() {
            return Err(MangleError::undetermined(if self.is_on_msvc() {
                "an Itanium name does not determine the MSVC name, which also records class keys, \
                 access and return types; the declaration would settle it"
            } else {
                "an MSVC name does not determine the names on another host, whose `size_t` and \
                 `int64_t` are other types; the declaration would settle it"
            }));
        }
        Ok(self.with_underscore(&name) + &self.family.host_suffix)
    }

    fn require_host_kernel(&self, role: Role) -> Result<(), MangleError> {
        if self.is_block() || self.family.given(Role::OffloadEntry).is_some() {
            return no_such(format!("the kernel of a block or a target region has no `{role}`"));
        }
        if self.family.host.as_ref().is_ok_and(|name| name.starts_with("??@"))
            && self.family.stub.is_none()
        {
            return Err(MangleError::undetermined(HASHED));
        }
        self.require_kernel(role)
    }

    fn handle(&mut self) -> Name {
        self.require_host_kernel(Role::Handle)?;
        let host = self.host_name()?;
        if self.family.stub.as_ref().is_some_and(|stub| stub.as_ref() == Ok(&host)) {
            return Err(MangleError::undetermined(
                "the stub of a kernel without an identifier keeps the plain name, and the handle \
                 gets a number that depends on the rest of the file",
            ));
        }
        if self.family.is_nvcc {
            self.note("nvcc has no handles: this is the host function that stands for the kernel");
        }
        self.on_host(host)
    }

    fn stub(&mut self) -> Name {
        self.require_host_kernel(Role::Stub)?;
        let stub = match &self.family.stub {
            Some(stub) => stub.clone()?,
            None if self.family.is_nvcc => self.nvcc_stub()?,
            None => self.with_prefix(self.family.host.clone()?, &forms::STUB)?,
        };
        self.on_host(stub)
    }

    fn nvcc_stub(&mut self) -> Name {
        let (host, device) = (self.family.host.clone()?, self.family.device.clone()?);
        if host.starts_with('?') {
            return Err(MangleError::undetermined("nvcc's stubs on Windows are not known here"));
        }
        let is_anonymous = device.contains("_GLOBAL__N_");
        let is_static = host != device || self.family.tu_id.is_some() && !is_anonymous;
        if !is_static && !is_anonymous && self.family.kind != Kind::Kernel {
            self.note("nvcc's device names do not show `static`: assuming external linkage");
        }
        self.editor.nvcc_stub(&device, is_static)
    }

    fn with_prefix(&mut self, name: String, prefix: &Form) -> Name {
        let prefixed = self.editor.with_prefix(&name, prefix)?;
        prefixed.map_or_else(|| no_such("the entity has no identifier to put a prefix on"), Ok)
    }

    fn variant(&mut self, role: Role) -> Name {
        let variant = match self.family.declared {
            None => self.editor.with_variant(&self.family.host.clone()?, role)?,
            Some(_) => None,
        };
        let Some(variant) = variant else {
            return no_such(format!(
                "this is no constructor or destructor with a `{role}` variant"
            ));
        };
        self.on_host(variant)
    }

    // The device side.

    fn device_name(&mut self) -> Name {
        let name = self.family.device.clone()?;
        if let Some(assumption) = self.family.assumption {
            self.note(assumption);
        }
        Ok(name)
    }

    /// The symbol in device code. If `externalized`, it must be one with a TU suffix.
    fn on_device(&mut self, language: Option<Language>, externalized: bool) -> Name {
        if self.is_block() {
            if externalized && self.tu_id().is_none() {
                return Err(missing_tu_id());
            }
            return self.block_kernel(language);
        }
        if let Some(region) = self.family.given(Role::OffloadEntry).filter(|_| !externalized) {
            return Ok(region.clone());
        }
        let is_offloaded = matches!(language, Some(Language::Cuda | Language::Hip));
        if is_offloaded && self.family.declared == Some(Declared::HostVariable) {
            return no_such("the variable is on the host only: it is not `__device__`");
        }
        let name = self.device_name()?;
        let request = self.request;
        let rdc = request.rdc || externalized || self.family.tu_id.is_some();
        let has_suffix = match (self.family.kind, self.family.linkage) {
            _ if self.family.declared == Some(Declared::SharedVariable) => false,
            (Kind::Function | Kind::DeviceOnly | Kind::Other, _) | (_, Linkage::External) => false,
            (_, Linkage::Unknown) => externalized,
            _ => language != Some(Language::OpenCl),
        };
        if has_suffix && rdc {
            return self.with_tu_id(&name, language);
        }
        if externalized {
            return no_such("only kernels and variables with internal linkage are externalized");
        }
        if has_suffix && request.tu_id.as_ref().is_some_and(|id| !name.contains(id)) {
            self.note("no TU suffix: only relocatable device code (--rdc) has one");
        }
        Ok(name)
    }

    fn tu_id(&self) -> Option<String> {
        self.request.tu_id.as_ref().or(self.family.tu_id.as_ref()).cloned()
    }

    fn with_tu_id(&mut self, name: &str, language: Option<Language>) -> Name {
        let id =
            self.tu_id().or_else(|| self.family.module_id.clone()).ok_or_else(missing_tu_id)?;
        if self.family.is_nvcc != is_nvcc_id(&id) {
            return Err(MangleError::undetermined(
                "nvcc and clang have different TU ids: nvcc's look like d75e81b0_4_n_cu_4d11ce8d",
            ));
        }
        if self.family.linkage == Linkage::InternalUnlessInline {
            self.note("the name holds a function's local type: assuming that it is not inline");
        }
        let is_variable = self.family.kind == Kind::Variable;
        let form = match (language, is_variable) {
            _ if self.family.is_nvcc => &forms::NVCC_TU,
            (Some(Language::Hip), false) => &forms::HIP_KERNEL_TU,
            (Some(Language::Hip), true) => &forms::HIP_VARIABLE_TU,
            (_, false) => &forms::CUDA_KERNEL_TU,
            (_, true) => &forms::CUDA_VARIABLE_TU,
        };
        if language.is_none() {
            self.note("the symbol does not show its language: assuming CUDA (-x hip for HIP)");
        }
        if is_variable && self.family.tu_id.is_none() && !self.family.is_nvcc {
            self.note("assuming that host code uses the variable: otherwise it has no TU suffix");
        }
        Ok(form.around(name, Values { tu_id: &id, ..Values::default() }))
    }

    /// The symbol of the kernel on the device, for a `role` that is built on it.
    fn kernel(&mut self, role: Role, language: Option<Language>) -> Name {
        if !self.is_block() && self.family.given(Role::OffloadEntry).is_none() {
            self.require_kernel(role)?;
        }
        self.on_device(language, false)
    }

    fn parameter(&mut self, language: Option<Language>) -> Name {
        let index = self.request.parameter.unwrap_or(0);
        let kernel = self.kernel(Role::Parameter, language)?;
        let is_own = !self.is_block() && self.family.given(Role::OffloadEntry).is_none();
        if let Some(count) = self.family.parameters.filter(|&n| is_own && n <= index as usize) {
            return no_such(format!("there is no parameter {index}: the kernel has {count}"));
        }
        let number = index.to_string();
        Ok(forms::PARAMETER.around(&kernel, Values { number: &number, ..Values::default() }))
    }

    fn managed(&mut self, language: Option<Language>) -> Name {
        if !matches!(self.family.kind, Kind::Variable | Kind::Unknown)
            || self.family.declared.is_some_and(|kind| kind != Declared::ManagedVariable)
        {
            return no_such("only a `__managed__` variable has a `managed`");
        }
        // Both sides have one, and an MSVC symbol keeps its ABI.
        let name = match &self.family.host {
            Ok(host) if host.starts_with('?') && self.family.declared.is_none() => host.clone(),
            _ => self.on_device(language, false)?,
        };
        Ok(around(&forms::MANAGED, &name))
    }

    fn kernel_body(&mut self) -> Name {
        self.require_kernel(Role::KernelBody)?;
        let compiler = self.request.compiler;
        if !compiler.spelling().has_kernel_bodies {
            return no_such(format!("{compiler} gives the body of a kernel no symbol of its own"));
        }
        self.with_prefix(self.family.host.clone()?, &forms::KERNEL_BODY)
    }

    // Blocks.

    fn is_block(&self) -> bool {
        let request = self.request;
        self.family.block.is_some()
            || request.block.is_some()
            || matches!(
                request.role,
                Some(Role::BlockInvoke | Role::BlockKernel | Role::RuntimeHandle)
            )
    }

    fn block_invoke(&mut self) -> Name {
        let block = self.request.block;
        if let (None, Some(invoke)) = (block, &self.family.block) {
            return Ok(invoke.clone());
        }
        let form = match (self.family.kind, block.unwrap_or(1)) {
            (Kind::Other | Kind::DeviceOnly, _) => {
                return no_such("only a function or the initializer of a variable has blocks");
            }
            (Kind::Variable, 1) => &forms::FIRST_GLOBAL_BLOCK,
            (Kind::Variable, _) => &forms::LATER_GLOBAL_BLOCK,
            (_, 1) => &forms::FIRST_BLOCK,
            _ => &forms::LATER_BLOCK,
        };
        let number = block.unwrap_or(1).to_string();
        Ok(form.around(&self.family.host.clone()?, Values { number: &number, ..Values::default() }))
    }

    /// clang gives block kernels no TU suffix, and those of static functions collide. Given a TU
    /// id, they get the suffix of static kernels here.
    fn block_kernel(&mut self, language: Option<Language>) -> Name {
        let kernel = match self.family.given(Role::BlockKernel) {
            Some(kernel) if self.request.block.is_none() => kernel.clone(),
            _ => around(&forms::BLOCK_KERNEL, &self.block_invoke()?),
        };
        let Some(id) = self.tu_id().filter(|_| self.family.linkage != Linkage::External) else {
            return Ok(kernel);
        };
        if is_nvcc_id(&id) {
            return no_such("nvcc has no blocks");
        }
        if self.family.tu_id.is_none() {
            self.note("the TU suffix on a block kernel is kmangle's convention: clang adds none");
        }
        let is_ptx =
            language == Some(Language::Cuda) || self.request.target.is_some_and(|it| it.is_nvptx());
        let form = if is_ptx { &forms::CUDA_KERNEL_TU } else { &forms::HIP_KERNEL_TU };
        Ok(form.around(&kernel, Values { tu_id: &id, ..Values::default() }))
    }
}

fn missing_tu_id() -> MangleError {
    MangleError::undetermined("the name has a suffix that is unique to its translation unit")
        .with_remedy(Some(Remedy::TuId))
}

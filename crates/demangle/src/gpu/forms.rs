//! Every decoration, each described once for reading, printing and writing.
//!
//! In a spelling, `*` is the decorated name; the holes are those of `pattern.rs`.

use super::Role::{self, *};
use super::form::{Form, Origin, Shown};
use super::pattern::Pattern;
use super::rust;

const fn tagged(spelling: &'static str, origin: Origin, tag: &'static str) -> Form {
    Form::new(spelling, origin, Shown::Tag(Pattern(tag)))
}

/// A GPU decoration that a programmer's own name could have too.
const fn gpu(spelling: &'static str, tag: &'static str) -> Form {
    tagged(spelling, Origin::Gpu, tag)
}

/// A GPU decoration that only a toolchain writes.
const fn reserved(spelling: &'static str, tag: &'static str) -> Form {
    tagged(spelling, Origin::Reserved, tag)
}

/// A decoration that the reference tools know too, with the words that they print before a name.
const fn platform(spelling: &'static str, words: &'static str) -> Form {
    Form::new(spelling, Origin::Platform, Shown::Before(words))
}

const fn registration(spelling: &'static str) -> Form {
    reserved(spelling, "registration").role(Registration)
}

const fn control_constant(spelling: &'static str, tag: &'static str) -> Form {
    reserved(spelling, tag).role(Role::ControlConstant)
}

// Prefixes of the entity's own identifier, which may be inside a mangled name.

pub const STUB: Form = reserved("__device_stub__*", "stub").role(Stub);
pub const KERNEL_BODY: Form = reserved("__clang_ocl_kern_imp_*", "kernel body").role(KernelBody);
/// The rest of the identifier is the kernel's whole mangled name.
pub const NVCC_STUB: Form = reserved("__device_stub_*", "stub").role(Stub).only_on(is_itanium);
pub const NVCC_WRAPPER: Form = reserved("__wrapper__device_stub_*", "stub wrapper").role(Stub);

pub static ON_IDENTIFIERS: &[Form] = &[STUB, NVCC_WRAPPER, KERNEL_BODY];

// What is found on the tree: a stub's static variables, and nvcc's namespaces for one TU.

pub const STUB_STATIC: Form = reserved("", "static {text}").role(StubData);
pub const STUB_GUARD: Form = reserved("", "guard of {text}").role(StubData);
pub const INTERNAL_NAMESPACE: Form = reserved("_INTERNAL_{module}", "tu {module}");
pub const ANONYMOUS_NAMESPACE: Form = reserved("_GLOBAL__N__{module}", "tu {module}");

// Decorations around a whole name.

pub const IMPORT: Form = platform("__imp_*", "import thunk for ");
pub const UNDERSCORE: Form = platform("_*", "").only_on(is_known_without_underscore);
/// What `c++filt --strip-underscore` takes off any name.
pub const ANY_UNDERSCORE: Form = platform("_*", "");
/// Whatever follows `.`, `$` or `@` and is none of the others: `.cold`, `.llvm.7`, `@plt`.
pub const OTHER_SUFFIX: Form = Form::new("*{text}", Origin::Platform, Shown::Suffix);
/// What follows an MSVC name without a separator. No compiler writes it.
pub const STRAY_TEXT: Form = Form::new("*", Origin::Platform, Shown::Suffix);
/// What LLVM makes of a name that is taken.
pub const RENUMBERED: Form = platform("*.{n}", "");
/// A name in LLVM IR's comdat syntax.
pub const COMDAT: Form = platform("$*", "$").only_on(is_itanium);

pub const HIP_KERNEL_TU: Form = gpu("*.intern.{hash}", "tu {hash}").role(Externalized);
pub const HIP_VARIABLE_TU: Form = gpu("*.static.{hash}", "static tu {hash}").role(Externalized);
pub const CUDA_KERNEL_TU: Form = gpu("*__intern__{hash}", "cuda tu {hash}").role(Externalized);
pub const CUDA_VARIABLE_TU: Form =
    gpu("*__static__{hash}", "cuda static tu {hash}").role(Externalized);
pub const NVCC_TU: Form = reserved("__nv_static_{counted}_*", "nvcc static tu {module}")
    .role(Externalized)
    .only_on(is_ptx_name);

pub const MANAGED: Form = gpu("*.managed", "managed").role(Managed);
pub const DESCRIPTOR: Form = gpu("*.kd", "descriptor").role(Descriptor);
pub const STUB_ID: Form = gpu("*.id", "id").role(StubData).only_on(is_stub);
pub const PARAMETER: Form =
    gpu("*_param_{n}", "parameter {n}").role(Parameter).only_on(is_no_c_stub);
pub const KERNEL_LDS: Form = reserved("llvm.amdgcn.kernel.*.lds", "lds").role(Lds);
pub const OFFLOAD_RECORD: Form =
    reserved(".offloading.entry.*", "offload record").role(OffloadRecord);

pub const FIRST_BLOCK: Form = reserved("__*_block_invoke", "block 1").role(BlockInvoke);
pub const LATER_BLOCK: Form = reserved("__*_block_invoke_{n}", "block {n}").role(BlockInvoke);
pub const FIRST_GLOBAL_BLOCK: Form = gpu("*_block_invoke", "global block 1").role(BlockInvoke);
pub const LATER_GLOBAL_BLOCK: Form =
    gpu("*_block_invoke_{n}", "global block {n}").role(BlockInvoke);
pub const BLOCK_KERNEL: Form = gpu("*_kernel", "kernel").role(BlockKernel).only_on(is_block);
pub const RUNTIME_HANDLE: Form = gpu("*.runtime.handle", "runtime handle").role(RuntimeHandle);
pub const OLD_RUNTIME_HANDLE: Form = gpu("*.runtime_handle", "runtime_handle").role(RuntimeHandle);

/// The copy of a function that `#pragma omp declare simd` makes for one kind of vector.
pub const VECTOR_VARIANT: Form = reserved("_ZGV{vector}_*", "vector variant {vector}");

const BLOCK_WORDS: &str = "invocation function for block in ";

/// Reading takes the first form that matches, so those that go outermost come first.
pub static AROUND_NAMES: &[Form] = &[
    IMPORT,
    VECTOR_VARIANT,
    tagged(".L*", Origin::Platform, "local label"),
    tagged(".weak.*.default.{text}", Origin::Platform, "weak default"),
    // Records and sections
    OFFLOAD_RECORD,
    reserved(".omp_offloading.entry.*", "omp offload record").role(OffloadRecord),
    gpu(".text.unlikely.*", "section .text.unlikely").role(Section),
    gpu(".text.startup.*", "section .text.startup").role(Section),
    gpu(".text.hot.*", "section .text.hot").role(Section),
    gpu(".text.*", "section .text").role(Section),
    gpu(".rel.text.*", "section .rel.text").role(Section),
    gpu(".rela.text.*", "section .rela.text").role(Section),
    reserved(".nv.info.*", "section .nv.info").role(Section),
    reserved(".nv.shared.*", "section .nv.shared").role(Section),
    reserved(".nv.local.*", "section .nv.local").role(Section),
    reserved(".nv.constant{n}.*", "section .nv.constant{n}").role(Section),
    // Shared memory, clones and a function's constants
    KERNEL_LDS,
    reserved("llvm.amdgcn.*.dynlds", "dynamic lds").role(Lds),
    gpu("$__*__{n}", "shared {n}").role(Lds),
    gpu("${kernel}$*", "clone in {kernel}").role(Clone),
    gpu("__const.*.{text}", "constant {text}"),
    gpu("__const_$_*_$_{text}", "ptx constant {text}"),
    gpu("__func__.*", "__func__"),
    gpu("__func___$_*", "ptx __func__"),
    gpu("__PRETTY_FUNCTION__.*", "__PRETTY_FUNCTION__"),
    gpu("__PRETTY_FUNCTION___$_*", "ptx __PRETTY_FUNCTION__"),
    reserved("__init_array_object_*_{text}_{n}", "init array {text}, priority {n}"),
    reserved("__fini_array_object_*_{text}_{n}", "fini array {text}, priority {n}"),
    // Back ends
    DESCRIPTOR,
    PARAMETER,
    gpu("*.num_vgpr", "resource num_vgpr").role(Resource),
    gpu("*.num_agpr", "resource num_agpr").role(Resource),
    gpu("*.numbered_sgpr", "resource numbered_sgpr").role(Resource),
    gpu("*.num_named_barrier", "resource num_named_barrier").role(Resource),
    gpu("*.private_seg_size", "resource private_seg_size").role(Resource),
    gpu("*.uses_vcc", "resource uses_vcc").role(Resource),
    gpu("*.uses_flat_scratch", "resource uses_flat_scratch").role(Resource),
    gpu("*.has_dyn_sized_stack", "resource has_dyn_sized_stack").role(Resource),
    gpu("*.has_recursion", "resource has_recursion").role(Resource),
    gpu("*.has_indirect_call", "resource has_indirect_call").role(Resource),
    // CUDA and HIP
    MANAGED,
    STUB_ID,
    HIP_KERNEL_TU,
    HIP_VARIABLE_TU,
    CUDA_KERNEL_TU,
    CUDA_VARIABLE_TU,
    gpu("*.anon.{hash}", "anonymous tu {hash}").role(Externalized),
    NVCC_TU,
    // What is put on blocks and target regions
    RUNTIME_HANDLE,
    OLD_RUNTIME_HANDLE,
    BLOCK_KERNEL,
    gpu(".*.region_id", "region id").role(OffloadData).only_on(is_region),
    gpu("*_exec_mode", "execution mode").role(OffloadData).only_on(is_region),
    gpu("*_kernel_environment", "kernel environment").role(OffloadData).only_on(is_region),
    gpu("*_dynamic_environment", "dynamic environment").role(OffloadData).only_on(is_region),
    gpu("*_ctor", "constructor").only_on(is_region),
    gpu("*_dtor", "destructor").only_on(is_region),
    gpu("*_debug__", "debug").role(Outlined),
    gpu("*.omp_outlined", "outlined").role(Outlined),
    gpu("*_omp_outlined", "device outlined").role(Outlined),
    gpu("*_wrapper", "wrapper").only_on(is_outlined),
    gpu("*.omp.reduction.reduction_func", "reduction"),
    gpu("*_omp$reduction$reduction_func", "device reduction"),
    gpu("*_{hash}_decl_tgt_ref_ptr", "target link, tu {hash}").only_on(is_itanium),
    gpu("*_decl_tgt_ref_ptr", "target link"),
    gpu("_*$ref", "target reference").only_on(is_itanium),
    // The platform
    tagged("_*@{n}", Origin::Platform, "stdcall {n}").only_on(is_without_at),
    tagged("@*@{n}", Origin::Platform, "fastcall {n}"),
    tagged("*@@{n}", Origin::Platform, "vectorcall {n}"),
    UNDERSCORE,
    // Blocks and target regions
    FIRST_BLOCK,
    LATER_BLOCK,
    FIRST_GLOBAL_BLOCK,
    LATER_GLOBAL_BLOCK,
    reserved("__omp_offloading_{file}_*_l{line}", "target line {line}, tu {file}")
        .role(OffloadEntry),
    reserved("__omp_offloading_{file}_*_l{line}_{n}", "target line {line} #{n}, tu {file}")
        .role(OffloadEntry),
    reserved("__omp_offloading__{file}_*_l{line}", "target object line {line}, tu {file}")
        .role(OffloadEntry),
    // The reference tools' words. Those for blocks are reached only when GPU forms are off.
    platform("__*_block_invoke", BLOCK_WORDS).only_on(is_itanium),
    platform("__*_block_invoke_{n}", BLOCK_WORDS).only_on(is_itanium),
    platform("__*_block_invoke{n}", BLOCK_WORDS).only_on(is_itanium),
    platform("_GLOBAL__sub_I_*", "global constructors keyed to ").only_on(is_itanium),
    platform("_GLOBAL__sub_D_*", "global destructors keyed to ").only_on(is_itanium),
    GLOBAL_CONSTRUCTORS,
    GLOBAL_DESTRUCTORS,
    platform(".*", ".").only_on(is_itanium),
    COMDAT,
];

pub const GLOBAL_CONSTRUCTORS: Form = platform("_GLOBAL__I_*", "global constructors keyed to ");
pub const GLOBAL_DESTRUCTORS: Form = platform("_GLOBAL__D_*", "global destructors keyed to ");

/// Identifiers that belong to a whole module. nvcc compiles them as C++, so they come mangled.
pub static MODULE_IDENTIFIERS: &[Form] = &[
    registration("__sti____cudaRegisterAll"),
    registration("__nv_cudaEntityRegisterCallback"),
    registration("__cudaFatCubinHandle"),
];

/// Names that belong to a whole module and have no entity.
pub static MODULE_NAMES: &[Form] = &[
    registration("__hip_module_ctor"),
    registration("__hip_module_dtor"),
    registration("__hip_register_globals"),
    registration("__hip_fatbin_wrapper"),
    registration("__hip_fatbin"),
    registration("__hip_fatbin_"),
    registration("__hip_fatbin_{hash}"),
    registration("__hip_gpubin_handle"),
    registration("__hip_gpubin_handle_"),
    registration("__hip_gpubin_handle_{hash}"),
    registration("__hip_cuid_"),
    registration("__hip_cuid_{hash}"),
    registration("__cuda_module_ctor"),
    registration("__cuda_module_dtor"),
    registration("__cuda_register_globals"),
    registration("__cuda_fatbin_wrapper"),
    registration("__cuda_gpubin_handle"),
    registration("__fatbinwrap__nv_{hash}"),
    registration("__fatbinwrap_{module}"),
    registration("__cudaRegisterLinkedBinary__nv_{hash}"),
    registration("__cudaRegisterLinkedBinary_{module}"),
    registration("__clang_gpu_used_external"),
    registration(".offloading.entry_name"),
    registration(".omp_offloading.{text}"),
    gpu(".hip.{text}", "registration").role(Registration),
    gpu(".cuda.{text}", "registration").role(Registration),
    gpu(".fatbin_image", "registration").role(Registration),
    gpu(".fatbin_wrapper", "registration").role(Registration),
    control_constant("__oclc_daz_opt", "control constant: denormals may be flushed to zero"),
    control_constant("__oclc_finite_only_opt", "control constant: no NaN or infinity is assumed"),
    control_constant("__oclc_unsafe_math_opt", "control constant: less accurate math is allowed"),
    control_constant(
        "__oclc_correctly_rounded_sqrt32",
        "control constant: float sqrt is correctly rounded",
    ),
    control_constant("__oclc_wavefrontsize64", "control constant: 64 lanes per wave, else 32"),
    control_constant(
        "__oclc_ISA_version",
        "control constant: the GPU, as major*1000 + minor*100 + stepping",
    ),
    control_constant("__oclc_ABI_version", "control constant: code object version * 100"),
    control_constant("__oclc_{text}", "control constant"),
    reserved("amdgpu.max_num_{text}", "module resource").role(Resource),
    reserved("llvm.amdgcn.module.lds", "module lds").role(Lds),
    reserved("llvm.amdgcn.lds.offset.table", "module lds").role(Lds),
    reserved("llvm.amdgcn.dynlds.offset.table", "module lds").role(Lds),
    gpu(".omp_outlined.", "outlined").role(Outlined),
    gpu("__omp_outlined__", "outlined").role(Outlined),
    gpu("__omp_outlined__{n}", "outlined").role(Outlined),
    gpu("__omp_outlined___debug__{n}", "outlined").role(Outlined),
    gpu(".omp.reduction.reduction_func", "reduction"),
    gpu("_omp$reduction$reduction_func", "device reduction"),
    gpu(".omp_task_entry.", "task entry"),
    gpu("amdgcn.device.init", "global constructors"),
    gpu("amdgcn.device.fini", "global destructors"),
    gpu("nvptx$device$init", "global constructors"),
    gpu("nvptx$device$fini", "global destructors"),
    gpu("__local_depot{n}", "stack frame"),
    gpu("_$_str", "string literal"),
    gpu("$str", "string literal"),
];

pub fn is_itanium(name: &[u8]) -> bool {
    name.starts_with(b"_Z")
}

/// Whatever follows a `.` or an `@` was added after PTX.
fn is_ptx_name(name: &[u8]) -> bool {
    memchr::memchr2(b'.', b'@', name).is_none()
}

fn is_region(name: &[u8]) -> bool {
    name.starts_with(b"__omp_offloading_")
}

fn is_outlined(name: &[u8]) -> bool {
    name.ends_with(b"omp_outlined")
}

fn is_stub(name: &[u8]) -> bool {
    name.windows(STUB.prefix.0.len()).any(|window| window == STUB.prefix.0.as_bytes())
}

/// A stub is host code, and so has no PTX parameters.
fn is_no_c_stub(name: &[u8]) -> bool {
    !name.starts_with(STUB.prefix.0.as_bytes())
}

/// A stdcall name is `_` and a C identifier, or `_` and an Itanium name; never the rest of one.
fn is_without_at(name: &[u8]) -> bool {
    !name.starts_with(b"Z") && !name.ends_with(b"@")
}

/// Whether `name` ends like a block's invoke function, perhaps renumbered after a clash.
fn is_block(name: &[u8]) -> bool {
    let name = RENUMBERED.take_off(name, 0..name.len()).map_or(name, |layer| &name[layer.inner]);
    FIRST_GLOBAL_BLOCK.is_on(name) || LATER_GLOBAL_BLOCK.is_on(name)
}

/// Whether an underscore before `name` is the one that Mach-O and 32-bit Windows add.
fn is_known_without_underscore(name: &[u8]) -> bool {
    match name {
        // `__Zoom_block_invoke` is a block in the function `Zoom`.
        [b'_', b'Z', b'a'..=b'z', ..] => !is_block(name),
        [b'_', b'Z', ..] => true,
        [b'_', b'R', b'N' | b'I', ..] => rust::is_v0(name),
        // `___Z..._block_invoke` is a block in a C++ function, with no underscore to spare.
        [b'_', b'_', b'Z', ..] => false,
        [b'_', b'_', ..] => {
            let is_whole = |form: &'static Form| form.match_whole(name, 0..name.len()).is_some();
            is_block(name)
                || is_region(name)
                || ON_IDENTIFIERS.iter().any(|form| form.is_on(name))
                || MODULE_NAMES.iter().any(is_whole)
        }
        _ => name.starts_with(b"_GLOBAL__"),
    }
}

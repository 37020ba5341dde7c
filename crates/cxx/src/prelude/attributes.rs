//! The attributes that matter to a symbol. A compiler ignores those that it does not know.

/// Those that are applied to a declaration that has them.
const MODELLED: &str = "abi_tag internal_linkage overloadable global device constant managed shared \
    cdecl stdcall fastcall thiscall vectorcall packed aligned no_unique_address vector_size \
    ext_vector_type address_space neon_vector_type neon_polyvector_type ms_abi sysv_abi swiftcall \
    preserve_most preserve_all regparm noescape pass_object_size pass_dynamic_object_size";

/// Those that change a type or a symbol in a way that is not modelled.
const UNMODELLED: &str = "enable_if target_clones target_version cpu_specific cpu_dispatch \
    matrix_type arm_sve_vector_bits riscv_rvv_vector_bits altivec regcall pascal swiftasynccall \
    swift_context swift_async_context swift_error_result swift_indirect_result preserve_none pcs \
    aarch64_vector_pcs aarch64_sve_pcs riscv_vector_cc riscv_vls_cc intel_ocl_bicc m68k_rtd \
    amdgpu_kernel nvptx_kernel device_kernel ns_consumed ns_returns_retained nocf_check \
    no_caller_saved_registers cmse_nonsecure_call cfi_salt cfi_unchecked_callee nonblocking \
    nonallocating blocking allocating mode";

/// Those of the first that clang has under its own name, and GCC does not.
const OF_CLANG: &str = "vectorcall neon_vector_type neon_polyvector_type swiftcall preserve_most \
    preserve_all noescape pass_object_size pass_dynamic_object_size";

fn lists(list: &str, name: &str) -> bool {
    list.contains(name) && list.split(' ').any(|listed| listed == name)
}

pub(crate) fn is_unmodelled(name: &str) -> bool {
    lists(UNMODELLED, name) || name.starts_with("opencl_")
}

pub(crate) fn is_of_clang(name: &str) -> bool {
    lists(OF_CLANG, name)
}

pub(crate) fn changes_symbols(name: &str) -> bool {
    lists(MODELLED, name) || is_unmodelled(name)
}

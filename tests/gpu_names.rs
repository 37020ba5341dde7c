//! Reading decorated names. The symbols are as clang 14 to 22 and nvcc 13 emit them.

use kmangle::{Abi, Demangler, ErrorKind, Gpu, Options, Role, Style, Symbol, demangle};

const NVCC_ID: &str = "d75e81b0_4_n_cu_4d11ce8d";

fn text(symbol: &str, configure: impl FnOnce(&mut Options)) -> String {
    let mut options = Options::default();
    configure(&mut options);
    Demangler::new(options).demangle(symbol).unwrap_or(symbol).into()
}

/// Each line is a symbol, its role, entity and TU id, and its text.
#[track_caller]
fn check(table: &str) {
    for line in table.trim().lines() {
        let line = line.replace("ID", NVCC_ID);
        let [input, role, entity, tu_id, text] =
            *line.split('|').map(str::trim).collect::<Vec<_>>()
        else {
            panic!("{line}");
        };
        let symbol = Symbol::parse(input).unwrap_or_else(|error| panic!("{input}: {error}"));
        let found = [symbol.entity(), symbol.tu_id()].map(Option::unwrap_or_default);
        assert_eq!((symbol.role().as_str(), found), (role, [entity, tu_id]), "{input}");
        assert_eq!(symbol.text(), text, "{input}");
        let mut demangler = Demangler::default();
        assert_eq!(demangler.role(input), Ok(symbol.role()), "{input}");
        assert_eq!(demangler.entity(input), Ok(entity), "{input}");
        if input.starts_with(['?', '_']) && symbol.abi() != Abi::C {
            assert_eq!(demangler.demangle_word(input.as_bytes()), Some(text.as_bytes()), "{input}");
        }
    }
}

#[test]
fn clang_stubs() {
    check(
        "
        _ZN2ns19__device_stub__axpyIfEEvT_PS1_ | stub | ns::axpy | | void ns::axpy<float>(float, float*) [stub]
        _ZN12_GLOBAL__N_117__device_stub__akEPi | stub | (anonymous namespace)::ak | | (anonymous namespace)::ak(int*) [stub]
        _Z19__device_stub__tag2B1yv | stub | tag2 | | tag2[abi:y]() [stub]
        ?__device_stub__ak@?A0xA705554@@YAXXZ | stub | (anonymous namespace)::ak | | void __cdecl `anonymous namespace'::ak(void) [stub]
        ?__device_stub__k@@YAXXZ.id | stub-data | k | | void __cdecl k(void) [stub] [id]
        __device_stub__ck | stub | ck | | ck [stub]
        __device_stub__Zoom | stub | Zoom | | Zoom [stub]
        _ZN1c1zENS_16__device_stub__zE | plain | c::z | | c::z(c::__device_stub__z)
        _Z1fv.id | plain | f | | f() (.id)
        ",
    );
}

#[test]
fn nvcc_names() {
    check(
        "
        _Z25__device_stub__Z5plainPfiPfi | stub | plain | | plain(float*, int) [stub]
        __device_stub__Z5plainPfi | stub | plain | | plain(float*, int) [stub]
        _ZN2nsL27__wrapper__device_stub_axpyIfEEvRT_RPS1_ | stub | ns::axpy | | void ns::axpy<float>(float, float*) [stub wrapper]
        _ZZ25__device_stub__Z5plainPfiPfiE3__f | stub-data | plain | | plain(float*, int) [stub] [static __f]
        _ZGVZ25__device_stub__Z5plainPfiPfiE5__tmp | stub-data | plain | | plain(float*, int) [stub] [guard of __tmp]
        _ZN34_INTERNAL_ID2shEi | plain | sh | ID | sh(int) [tu ID]
        _ZN36_GLOBAL__N__ID2akEPf | plain | (anonymous namespace)::ak | ID | (anonymous namespace)::ak(float*) [tu ID]
        _ZN14_INTERNAL_mine1fEv | plain | _INTERNAL_mine::f | | _INTERNAL_mine::f()
        __nv_static_25__ID_sdv | externalized | sdv | ID | sdv [nvcc static tu ID]
        $_Z2skPi$_Z2ehi | clone | eh | | eh(int) [clone in sk(int*)]
        $_ZN36_GLOBAL__N__ID2akEv$_Z2ehi | clone | eh | ID | eh(int) [clone in (anonymous namespace)::ak() [tu ID]]
        $___ZZ2skPiE2ss__113 | lds | sk::ss | | sk(int*)::ss [shared 113]
        .nv.constant0.ck | section | ck | | ck [section .nv.constant0]
        _ZL24__sti____cudaRegisterAllv | registration | | | __sti____cudaRegisterAll [registration]
        __fatbinwrap_ID | registration | | ID | __fatbinwrap [tu ID] [registration]
        ",
    );
}

#[test]
fn an_extended_lambda_is_read_inside_a_stub() {
    let stub = "_ZL52__device_stub__Z2tkIZ4hostiEUnvdl1_PFviE4host1_iEvT_\
        R17__nv_dl_wrapper_tI11__nv_dl_tagIPFviEXadL_Z4hostiEELj1EEJiEE";
    let symbol = Symbol::parse(stub).unwrap();
    assert_eq!((symbol.role(), symbol.entity()), (Role::Stub, Some("tk")));
    assert!(symbol.text().starts_with("void tk<host(int)::"), "{symbol}");
}

#[test]
fn tu_suffixes_and_back_ends() {
    check(
        "
        _ZL2skPi.intern.360a2985662ca7.kd | descriptor | sk | 360a2985662ca7 | sk(int*) [tu 360a2985662ca7] [descriptor]
        _ZL3stkIiEvT___intern__b04f_param_0 | parameter | stk | b04f | void stk<int>(int) [cuda tu b04f] [parameter 0]
        _ZL3smv.static.99e058fe00_059a4aa7.managed | managed | smv | 99e058fe00_059a4aa7 | smv [static tu 99e058fe00_059a4aa7] [managed]
        .L_ZL2sci.num_vgpr | resource | sc | | sc(int) [resource num_vgpr] [local label]
        llvm.amdgcn.kernel.ck.lds | lds | ck | | ck [lds]
        amdgcn.device.init.kd | descriptor | | | amdgcn.device.init [global constructors] [descriptor]
        __const_$__ZL2sci_$_tb | plain | sc | | sc(int) [ptx constant tb]
        _ZL1fv_$_1 | plain | f | | f() (.1)
        _ZL9x_param_0 | plain | x_param_0 | | x_param_0
        _Z1f9x_param_0 | plain | f | | f(x_param_0)
        __hip_cuid_b04f | registration | | b04f | __hip_cuid [tu b04f] [registration]
        __oclc_wavefrontsize64.1 | control-constant | | | __oclc_wavefrontsize64 [control constant: 64 lanes per wave, else 32] (.1)
        ",
    );
}

#[test]
fn a_kernel_may_be_named_like_a_parameter() {
    check(
        "
        __device_stub__my_param_0 | stub | my_param_0 | | my_param_0 [stub]
        __device_stub__my_param_0.id | stub-data | my_param_0 | | my_param_0 [stub] [id]
        my_param_0.kd | descriptor | my_param_0 | | my_param_0 [descriptor]
        .nv.info.my_param_0 | section | my_param_0 | | my_param_0 [section .nv.info]
        my_param_0_param_0 | parameter | my_param_0 | | my_param_0 [parameter 0]
        ",
    );
}

#[test]
fn blocks_and_opencl() {
    check(
        "
        __outer_block_invoke_2_kernel.runtime.handle | runtime-handle | outer | | outer [block 2] [kernel] [runtime handle]
        __f_block_invoke.1_kernel | block-kernel | f | | f [block 1] (.1) [kernel]
        __f_block_invoke_kernel$local | block-kernel | f | | f [block 1] [kernel] ($local)
        __f_block_invoke_kernel.intern.b04f | externalized | f | b04f | f [block 1] [kernel] [tu b04f]
        ____ZN2ns1fEi_block_invoke | block-invoke | ns::f | | ns::f(int) [block 1]
        __ZN2ns2nbE_block_invoke_2 | block-invoke | ns::nb | | ns::nb [global block 2]
        __?f@ns@@YAXH@Z_block_invoke | block-invoke | ns::f | | void __cdecl ns::f(int) [block 1]
        ___11-[Foo bar:]_block_invoke | block-invoke | -[Foo bar:] | | -[Foo bar:] [block 1]
        _Z22__clang_ocl_kern_imp_kPU3AS1i | kernel-body | k | | k(int AS1*) [kernel body]
        __Zoom_block_invoke | block-invoke | Zoom | | Zoom [block 1]
        reduce_kernel | plain | reduce_kernel | | reduce_kernel
        ",
    );
}

#[test]
fn openmp() {
    check(
        "
        __omp_offloading_fe00_99_c_l3_l11_1 | offload-entry | c_l3 | fe00_99 | c_l3 [target line 11 #1, tu fe00_99]
        .__omp_offloading_fe00_99__Z1fv_l8.region_id | offload-data | f | fe00_99 | f() [target line 8, tu fe00_99] [region id]
        __omp_offloading_fe00_99_main_l8_debug___omp_outlined | outlined | main | fe00_99 | main [target line 8, tu fe00_99] [debug] [device outlined]
        __omp_outlined___debug__1 | outlined | | | __omp_outlined___debug__1 [outlined]
        .omp.reduction.reduction_func.7 | plain | | | .omp.reduction.reduction_func [reduction] (.7)
        main.omp_outlined.1 | outlined | main | | main [outlined] (.1)
        .offloading.entry._Z1fv | offload-record | f | | f() [offload record]
        my_exec_mode | plain | my_exec_mode | | my_exec_mode
        ",
    );
}

#[test]
fn platforms_never_change_the_role() {
    check(
        "
        __imp___Z16__device_stub__ki | stub | k | | import thunk for k(int) [stub]
        ___device_stub__ck | stub | ck | | ck [stub]
        _Z16__device_stub__ki@@V_1.0 | stub | k | | k(int) [stub]@@V_1.0
        __Z3cppi@4 | plain | cpp | | cpp(int) [stdcall 4]
        _sc@12 | plain | sc | | _sc@12
        @fc@8 | plain | fc | | @fc@8
        ",
    );
}

#[test]
fn strip_joins_the_symbols_of_a_kernel() {
    for symbol in [
        "_ZL2skPi.intern.b04f.kd",
        "_ZL17__device_stub__skPi.__uniq.38778660903440678728",
        "_ZL21__device_stub__Z2skPiPi",
        "__imp__Z2skPi",
        ".text.__nv_static_25__d75e81b0_4_n_cu_4d11ce8d__Z2skPi",
    ] {
        assert_eq!(text(symbol, |options| options.gpu = Gpu::Strip), "sk(int*)");
    }
}

/// The texts are those of llvm-cxxfilt 22 and GNU c++filt 2.46, except where they give up.
#[test]
fn raw_is_what_the_reference_tools_print() {
    for (symbol, llvm, gnu) in [
        ("_Z1fv.isra.0.cold", "f() (.isra.0.cold)", "f() [clone .isra.0] [clone .cold]"),
        ("_Z1fv.1.2", "f() (.1.2)", "f() [clone .1.2]"),
        (
            "_Z1fv.intern.b04f.kd",
            "f() (.intern.b04f.kd)",
            "f() [clone .intern] [clone .b04f] [clone .kd]",
        ),
        ("._Z1fv", ".f()", ".f()"),
        ("$_Z1fv", "$f()", "f()"),
        ("_Z1x$tlv$init", "x ($tlv$init)", "x [clone $tlv$init]"),
        ("_GLOBAL__D_foo", "_GLOBAL__D_foo", "global destructors keyed to foo"),
    ] {
        let raw = |style| text(symbol, |options| (options.gpu, options.style) = (Gpu::Raw, style));
        assert_eq!((raw(Style::Llvm), raw(Style::Gnu)), (llvm.into(), gnu.into()));
    }
    let raw = |symbol| text(symbol, |options| options.gpu = Gpu::Raw);
    assert_eq!(raw("___Z1fv_block_invoke_2"), "invocation function for block in f()");
    assert_eq!(raw("__imp__Z1fv"), "import thunk for f()");
    assert_eq!(raw("_Z16__device_stub__ki"), "__device_stub__k(int)");
    for unread in ["_Z1fv_param_0", "__device_stub__ck", "ck.kd", "___Z1fv_block_invoke_kernel"] {
        assert_eq!(raw(unread), unread);
    }
}

#[test]
fn text_after_an_msvc_name_is_kept() {
    assert_eq!(demangle("?x@@3HAjunk").unwrap(), "int x (junk)");
    assert_eq!(Demangler::default().demangle_word("?x@@3HAjunk"), None);
    assert_eq!(kmangle::mangle("?x@@3HAjunk").unwrap_err().offset(), Some(7));
}

#[test]
fn options_of_cxxfilt() {
    assert_eq!(text("_Z1fIiEvT_.cold", |options| options.params = false), "f<int>");
    assert_eq!(text("_Z1fi.kd", |options| options.params = false), "f [descriptor]");
    assert_eq!(text("PK1A", |options| options.types = true), "A const*");
    assert_eq!(text("_ck.kd", |options| options.strip_underscore = true), "ck [descriptor]");
    assert_eq!(text("_Z1fv", |options| options.strip_underscore = true), "_Z1fv");
}

#[test]
fn rust_is_told_from_cpp() {
    let legacy = Symbol::parse("_ZN4core3ptr13drop$LT$T$GT$17h0123456789abcdefE.llvm.7").unwrap();
    assert_eq!(legacy.text(), "core::ptr::drop<T>::h0123456789abcdef (.llvm.7)");
    assert_eq!((legacy.abi(), legacy.entity()), (Abi::Rust, Some("core::ptr::drop<T>")));
    assert_eq!(demangle("_RNvCs1234_3foo3bar_param_0").unwrap(), "foo::bar [parameter 0]");
    assert_eq!(text("_RNvCs1234_3foo3bar", |it| it.style = Style::Gnu), "foo[3c1c0]::bar");
    assert_eq!(Symbol::parse("_ZN2ns5countE").unwrap().abi(), Abi::Itanium);
    assert_eq!(Symbol::parse("_RTC_Initialize").unwrap().abi(), Abi::C);
}

#[test]
fn running_text_keeps_words_that_only_look_decorated() {
    let mut demangler = Demangler::default();
    for word in
        ["t", "notes.kd", "my_param_0", "x_block_invoke", ".text.main", "$a$b", "__hip_half"]
    {
        assert_eq!(demangler.demangle_word(word), None, "{word}");
    }
    for word in ["__device_stub__ck", ".nv.info.ck", "$_Z1kv$helper", "__f_block_invoke_kernel.kd"]
    {
        assert!(demangler.demangle_word(word).is_some(), "{word}");
    }
}

#[test]
fn errors_point_into_the_whole_symbol() {
    for (symbol, kind, offset) in [
        ("__imp__Z1fPX", ErrorKind::UnexpectedByte, 11),
        (".nv.info._Z1fP", ErrorKind::UnexpectedEnd, 14),
        ("_Z1fv_junk.kd", ErrorKind::UnexpectedByte, 5),
        ("___Z1fS0__block_invoke", ErrorKind::BadReference, 6),
        ("main", ErrorKind::NotMangled, 0),
        ("", ErrorKind::NotMangled, 0),
    ] {
        let error = demangle(symbol).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, offset), "{symbol}");
    }
    let error = demangle(b"_Z4caf\xE9v").unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::NotUtf8, 6));
}

#[test]
fn stacks_of_decorations_keep_to_the_limits() {
    let kind = |symbol: String| demangle(symbol).map(drop).map_err(|error| error.kind());
    assert_eq!(kind("__imp_".repeat(100_000) + "_Z1fv"), Err(ErrorKind::DepthLimit));
    assert_eq!(kind("_Z1fv".to_owned() + &".kd".repeat(100_000)), Err(ErrorKind::DepthLimit));
    assert_eq!(kind("_Z1fv".to_owned() + &".1".repeat(500)), Ok(()));
    assert_eq!(kind("$a".to_owned() + &".1".repeat(500_000)), Err(ErrorKind::DepthLimit));
    assert_eq!(kind("_Z1fv".to_owned() + &".1".repeat(1 << 20)), Err(ErrorKind::InputLimit));
}

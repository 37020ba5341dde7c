//! From one symbol of an entity to the others. The symbols are as clang 22 and nvcc 13 emit them.

use kmangle::{
    ErrorKind, Language, MangleError, MangleErrorKind, MangleOptions, Mangled, Mangler, Role,
    Symbol, mangle,
};

fn mangled(
    input: &str,
    configure: impl FnOnce(&mut MangleOptions),
) -> Result<Mangled, MangleError> {
    let mut options = MangleOptions::default();
    configure(&mut options);
    Mangler::new(options)?.mangle(input)
}

#[track_caller]
fn with(input: &str, role: Role, configure: impl FnOnce(&mut MangleOptions)) -> String {
    let result = mangled(input, |options| {
        options.role = Some(role);
        configure(options);
    });
    result.unwrap_or_else(|error| panic!("{input} as {role}: {error}")).symbol().into()
}

#[track_caller]
fn refusal(input: &str, role: Role) -> MangleErrorKind {
    Symbol::parse(input).unwrap().sibling(role).unwrap_err().kind()
}

/// Each of `sources` gives each of `members`.
#[track_caller]
fn check(sources: &[&str], members: &[(Role, &str)]) {
    for source in sources {
        for &(role, member) in members {
            assert_eq!(with(source, role, |_| ()), member, "{source} as {role}");
        }
    }
}

fn rdc(language: Language) -> impl FnOnce(&mut MangleOptions) {
    move |it| (it.language, it.rdc, it.cuid) = (Some(language), true, Some("abc".into()))
}

#[test]
fn stub_handle_and_device_name() {
    for (stub, handle, device) in [
        ("_ZN2ns17__device_stub__nkEPNS_1VES1_", "_ZN2ns2nkEPNS_1VES1_", "_ZN2ns2nkEPNS_1VES1_"),
        (
            "_ZN12_GLOBAL__N_117__device_stub__akEPi",
            "_ZN12_GLOBAL__N_12akEPi",
            "_ZN12_GLOBAL__N_12akEPi",
        ),
        ("_Z19__device_stub__tag2B1yv", "_Z4tag2B1yv", "_Z4tag2B1yv"),
        ("__Z16__device_stub__ki", "__Z1ki", "_Z1ki"),
        ("__device_stub__ck", "ck", "ck"),
        ("?__device_stub__same@same@@YAXH@Z", "?same@0@YAXH@Z", "_ZN4same4sameEi"),
        ("?__device_stub__fill_n@@YAXPEAX_K1@Z", "?fill_n@@YAXPEAX_K1@Z", "_Z6fill_nPvyy"),
    ] {
        let descriptor = format!("{device}.kd");
        let members = [
            (Role::Stub, stub),
            (Role::Handle, handle),
            (Role::Device, device),
            (Role::Descriptor, &descriptor),
        ];
        check(&[stub, handle], &members);
    }
}

#[test]
fn a_tu_suffix_stays_on_the_device() {
    let device = "_ZL2skPi.intern.b04fd23c98500190";
    let members = [
        (Role::Stub, "_ZL17__device_stub__skPi"),
        (Role::Handle, "_ZL2skPi"),
        (Role::Device, device),
    ];
    check(&[device, &format!("{device}.kd"), &format!(".L{device}.num_vgpr")], &members);
    let cuda = "_ZL2skPi__intern__b04fd23c98500190";
    check(&[&format!("{cuda}_param_0")], &[(Role::Device, cuda), members[0]]);
}

#[test]
fn only_internal_entities_get_a_tu_suffix() {
    for (name, separator) in [
        ("_ZL2skPi", ".intern."),
        ("_Z2tkIN12_GLOBAL__N_11SEEvT_", ".intern."),
        ("_Z2tkI3$_0EvT_", ".intern."),
        ("_Z2tkIZ4hostvEUliE_EvT_", ".intern."),
        ("_ZL3sdv", ".static."),
    ] {
        let suffixed = |separator: &str| format!("{name}{separator}b04fd23c98500190");
        assert_eq!(with(name, Role::Device, rdc(Language::Hip)), suffixed(separator));
        assert_eq!(
            with(name, Role::Device, rdc(Language::Cuda)),
            suffixed(&separator.replace('.', "__"))
        );
    }
    for name in ["_Z5plainPfi", "_ZN2ns4axpyIfEEvT_", "_Z2tkIZ4hostIiEvvEUliE_EvT_", "ck"] {
        assert_eq!(with(name, Role::Device, rdc(Language::Hip)), name);
    }
    assert_eq!(with("_ZL2skPi", Role::Device, |it| it.cuid = Some("abc".into())), "_ZL2skPi");
    assert_eq!(refusal("_ZL2skPi", Role::Externalized), MangleErrorKind::Undetermined);
    assert_eq!(refusal("_Z5plainPfi", Role::Externalized), MangleErrorKind::NoSuchRole);
}

#[test]
fn a_compile_command_gives_the_suffix_the_language_and_rdc() {
    let command = "clang-22 -x hip -nogpuinc -nogpulib -include gpu.h -fgpu-rdc \
        --offload-arch=gfx906 --cuda-device-only -S -o h.ll sub/h.cu";
    let device = with("_ZL2skPi", Role::Device, |it| it.compile_command = Some(command.into()));
    assert_eq!(device, "_ZL2skPi.intern.e43618a6ccdd6f46");
}

#[test]
fn nvcc() {
    let (stub, device) =
        ("_Z34__device_stub__ZN2ns2nkEPNS_1VES1_PN2ns1VES1_", "_ZN2ns2nkEPNS_1VES1_");
    let variable = format!("_ZGVZ{}E5__tmp", &stub[2..]);
    check(
        &[stub, &variable, &format!(".nv.info.{device}")],
        &[(Role::Stub, stub), (Role::Device, device)],
    );
    assert_eq!(with(device, Role::Stub, |it| it.nvcc = true), stub);
    assert_eq!(
        with("_Z5byrefR1V", Role::Stub, |it| it.nvcc = true),
        "_Z25__device_stub__Z5byrefR1VP1V"
    );
    assert_eq!(refusal(".nv.info._Z7byvalue1V", Role::Stub), MangleErrorKind::Undetermined);

    let stub = "_ZL21__device_stub__Z2skPiPi";
    let externalized = "__nv_static_25__d75e81b0_4_n_cu_4d11ce8d__Z2skPi";
    check(&[stub], &[(Role::Device, "_Z2skPi"), (Role::Plain, "_ZL2skPi")]);
    check(&[externalized], &[(Role::Stub, stub), (Role::Device, externalized)]);
    let id = |it: &mut MangleOptions| it.tu_id = Some("d75e81b0_4_n_cu_4d11ce8d".into());
    assert_eq!(with(stub, Role::Externalized, id), externalized);

    let wrapper = "_ZN2nsL27__wrapper__device_stub_axpyIfEEvRT_RPS1_RPKS1_";
    check(&[wrapper], &[(Role::Device, "_ZN2ns4axpyIfEEvT_PS1_PKS1_")]);
    let lambda = "_Z2tkI17__nv_dl_wrapper_tI11__nv_dl_tagIPFviEXadL_Z4hostiEELj1EEJiEEEvT_";
    assert_eq!(refusal(lambda, Role::Device), MangleErrorKind::Undetermined);
}

#[test]
fn nvcc_writes_the_parameters_of_a_stub_as_c_would() {
    for (device, stub) in [
        ("_Z2a1Dn", "_Z21__device_stub__Z2a1DnPv"),
        ("_Z2b3P1WIiES1_PDoFviE", "_Z35__device_stub__Z2b3P1WIiES1_PDoFviEP1WIiES1_PFviE"),
    ] {
        assert_eq!(with(device, Role::Stub, |it| it.nvcc = true), stub);
    }
}

#[test]
fn nvcc_does_not_externalize_a_kernel_for_its_lambda() {
    let on_device = |name| with(name, Role::Device, |it| (it.nvcc, it.rdc) = (true, true));
    for name in [
        "_Z4eachIZ4hostPiEUliE_EvT_S0_",
        "_Z4eachIZN39_INTERNAL_0d7eb2c3_4_q_cu_e5e3a91f_520041_GLOBAL__N__0d7eb2c3_4_q_cu_e5e3a91f_52001aEvEUliE_EvT_",
    ] {
        assert_eq!(on_device(name), name);
    }
    let functor = "_Z4eachIN4phys2v236_GLOBAL__N__0504f50a_4_n_cu_23afdb292OpEEvT_Pi";
    assert_eq!(on_device(functor), format!("__nv_static_25__0504f50a_4_n_cu_23afdb29_{functor}"));
}

#[test]
fn blocks() {
    let second = |it: &mut MangleOptions| it.block = Some(2);
    assert_eq!(with("outer", Role::BlockInvoke, |_| ()), "__outer_block_invoke");
    assert_eq!(
        with("_Z2ovPU3AS1f", Role::BlockKernel, second),
        "___Z2ovPU3AS1f_block_invoke_2_kernel"
    );
    assert_eq!(with("?f@@YAXH@Z", Role::BlockInvoke, second), "__?f@@YAXH@Z_block_invoke_2");
    assert_eq!(with("__ZN2ns2nbE", Role::BlockInvoke, second), "__ZN2ns2nbE_block_invoke_2");
    assert_eq!(with("gb_block_invoke", Role::Descriptor, second), "gb_block_invoke_2_kernel.kd");
    let members = [
        (Role::Plain, "f"),
        (Role::BlockInvoke, "__f_block_invoke.1"),
        (Role::BlockKernel, "__f_block_invoke.1_kernel"),
        (Role::RuntimeHandle, "__f_block_invoke.1_kernel.runtime.handle"),
    ];
    check(&[members[1].1, members[2].1, members[3].1], &members);

    let cuid = |it: &mut MangleOptions| it.cuid = Some("abc".into());
    let handle = with("_ZL6refillv", Role::RuntimeHandle, cuid);
    assert_eq!(handle, "___ZL6refillv_block_invoke_kernel.intern.b04fd23c98500190.runtime.handle");
    assert_eq!(Symbol::parse(handle).unwrap().tu_id(), Some("b04fd23c98500190"));
    assert_eq!(with("_Z6refillv", Role::BlockKernel, cuid), "___Z6refillv_block_invoke_kernel");
}

#[test]
fn variants_of_constructors_and_destructors() {
    check(&["_ZN1AD1Ev"], &[(Role::Base, "_ZN1AD2Ev"), (Role::Deleting, "_ZN1AD0Ev")]);
    check(&["_ZN1AC2IiEET_"], &[(Role::Complete, "_ZN1AC1IiEET_")]);
    assert_eq!(refusal("_ZN1AC1Ev", Role::Deleting), MangleErrorKind::NoSuchRole);
}

#[test]
fn what_does_not_exist_or_is_not_determined_is_refused() {
    use MangleErrorKind::*;
    for name in
        ["_ZN2ns1xE", "_ZNK1S1fEv", "_ZTV1S", "?x@@3HA", "__hip_module_ctor", "__f_block_invoke"]
    {
        assert_eq!(refusal(name, Role::Stub), NoSuchRole, "{name}");
    }
    assert_eq!(refusal("_Z4noopv", Role::Parameter), NoSuchRole);
    assert_eq!(refusal("??$t@H@@YAXPEAHH@Z", Role::Device), Undetermined);
    assert_eq!(refusal("??@a6a285da2eea70dba6b578022be61d81@", Role::Stub), Undetermined);
    let on_windows = mangled("_Z1kPi", |it| {
        (it.role, it.target) = (Some(Role::Stub), "x86_64-pc-windows-msvc".parse().ok());
    });
    assert!(on_windows.unwrap_err().message().contains("the declaration would settle it"));
}

#[test]
fn a_symbol_that_does_not_encode_to_itself_is_refused() {
    // No compiler puts `N...E` around a name without a scope.
    for symbol in ["_ZN1fEv", "_ZN1fEv.kd"] {
        let not_reproducible = MangleErrorKind::Symbol(ErrorKind::NotReproducible);
        assert_eq!(mangle(symbol).unwrap_err().kind(), not_reproducible);
        assert_eq!(refusal(symbol, Role::Stub), not_reproducible);
    }
}

#[test]
fn renames_work_the_compression_out_anew() {
    let renamed = |symbol, renames: &[(&str, &str)]| {
        let renames = renames.iter().map(|&(old, new)| (old.into(), new.into())).collect();
        mangled(symbol, |it| it.renames = renames).unwrap()
    };
    for (symbol, expected) in [
        ("_Z1fP1AP1B.kd", "_Z1fP1BS0_.kd"),
        ("?f@@YAXPEAUA@@PEAUB@@@Z", "?f@@YAXPEAUB@@0@Z"),
        ("_Z16__device_stub__Av", "_Z16__device_stub__Bv"),
        ("_Z24__device_stub__Z1fP1AP1BP1AP1B", "_Z24__device_stub__Z1fP1BS0_P1BS0_"),
        ("$_Z1k1A$_Z1Av", "$_Z1k1B$_Z1Bv"),
        ("__A_block_invoke", "__B_block_invoke"),
    ] {
        assert_eq!(renamed(symbol, &[("A", "B")]).symbol(), expected);
    }
    let swap = [("A", "B"), ("B", "A")];
    assert_eq!(renamed("_Z1f1A1B", &swap).symbol(), "_Z1f1B1A");
    assert_eq!(renamed("?f@@YAXUA@@UB@@@Z", &swap).symbol(), "?f@@YAXUB@@UA@@@Z");
    let by_value = renamed("?f@@YAXUA@@UB@@@Z", &swap[..1]);
    assert_eq!((by_value.symbol(), by_value.notes().count()), ("?f@@YAXUB@@0@Z", 1));
}

/// One source, compiled with each of these names changed.
#[test]
fn renames_reach_into_the_abbreviations_of_std() {
    let standard = [
        "_Z1fSsSbIwSt11char_traitsIwESaIwEESaIcERSoPSo",
        "_ZNSsC2Ev",
        "_Z1gIiESt2enIXsr3std2trIT_EE1vEESaIS1_E",
    ];
    for (old, new, changed) in [
        (
            "std",
            "my",
            [
                "_Z1fN2my12basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEENS0_IwNS1_IwEENS3_IwEEEES4_RNS_13basic_ostreamIcS2_EEPSA_",
                "_ZN2my12basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEC2Ev",
                "_Z1gIiEN2my2enIXsr2my2trIT_EE1vEEENS0_9allocatorIS2_EE",
            ],
        ),
        (
            "allocator",
            "pool",
            [
                "_Z1fSbIcSt11char_traitsIcESt4poolIcEESbIwS_IwES1_IwEES2_RSoPSo",
                "_ZNSbIcSt11char_traitsIcESt4poolIcEEC2Ev",
                "_Z1gIiESt2enIXsr3std2trIT_EE1vEESt4poolIS1_E",
            ],
        ),
        (
            "char_traits",
            "traits",
            [
                "_Z1fSbIcSt6traitsIcESaIcEESbIwS_IwESaIwEES1_RSt13basic_ostreamIcS0_EPS7_",
                "_ZNSbIcSt6traitsIcESaIcEEC2Ev",
                standard[2],
            ],
        ),
    ] {
        for (standard, changed) in standard.into_iter().zip(changed) {
            for (from, to, old, new) in
                [(standard, changed, old, new), (changed, standard, new, old)]
            {
                let renamed = mangled(from, |it| it.renames.push((old.into(), new.into())));
                assert_eq!(renamed.unwrap().symbol(), to, "{old}={new}");
            }
        }
    }
}

#[test]
fn options_that_make_no_sense_are_refused() {
    let wrong: [fn(&mut MangleOptions); 4] = [
        |it| it.tu_id = Some("xyz".into()),
        |it| (it.tu_id, it.cuid) = (Some("ab".into()), Some("ab".into())),
        |it| it.block = Some(0),
        |it| it.renames.push(("a".into(), "b c".into())),
    ];
    for configure in wrong {
        assert_eq!(mangled("_Z1fv", configure).unwrap_err().kind(), MangleErrorKind::Options);
    }
}

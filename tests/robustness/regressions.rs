//! Inputs that once broke a promise.

use kmangle::{Demangler, ErrorKind, MangleOptions, Mangler, Options, Role, Symbol, demangle};

fn demangled(symbol: &str, change: impl FnOnce(&mut Options)) -> Result<String, ErrorKind> {
    let mut options = Options::default();
    change(&mut options);
    Demangler::new(options).demangle(symbol).map(String::from).map_err(|error| error.kind())
}

fn renamed(symbol: &str, old: &str, new: &str) -> Option<String> {
    let mut options = MangleOptions::default();
    options.renames.push((old.into(), new.into()));
    Some(Mangler::new(options).unwrap().mangle(symbol).ok()?.symbol().into())
}

#[test]
fn a_name_alone_counts_its_colons_against_the_output_limit() {
    let mut options = kmangle::Options::default();
    options.limits.output = "a::b::c::d".len() - 1;
    let entity = kmangle::Demangler::new(options).entity("_ZN1a1b1c1dEv").map(String::from);
    assert_eq!(entity.map_err(|error| error.kind()), Err(kmangle::ErrorKind::OutputLimit));
}

#[test]
fn the_number_of_a_reference_temporary_is_no_tag_or_template() {
    for symbol in ["_ZGR1zA_", "_ZGR1zB_", "_ZGR1zI_"] {
        assert_eq!(demangle(symbol).unwrap(), "reference temporary for z");
        assert_eq!(kmangle::mangle(symbol).unwrap(), symbol);
    }
}

#[test]
fn an_msvc_name_alone_is_the_same_however_it_is_read() {
    for (symbol, name) in [("?x@@$$h3HA", "x"), ("?x@@3HA::<!m>", "x [module m]")] {
        let mut options = Options::default();
        options.params = false;
        let mut demangler = Demangler::new(options);
        assert_eq!(demangler.demangle(symbol).unwrap(), name);
        assert_eq!(demangler.parse(symbol).unwrap().text(), name);
    }
}

#[test]
fn a_type_that_meets_a_limit_says_so() {
    let text = demangled("PPPPi", |it| (it.types, it.limits.depth) = (true, 2));
    assert_eq!(text, Err(ErrorKind::DepthLimit));
}

#[test]
fn an_msvc_type_name_is_no_kernel() {
    assert!(Symbol::parse(".PAX").unwrap().sibling(Role::Descriptor).is_err());
}

#[test]
fn a_rename_never_turns_a_name_into_an_operator() {
    assert_eq!(renamed("??o$initializer$@@3HA@@3HA", "o$initializer$", "Jq"), None);
}

#[test]
fn a_line_is_continued_with_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let source = format!("#define T \\{ending}  int{ending}namespace n {{ void f(T); }}");
        let mut options = MangleOptions::default();
        options.target = "x86_64-linux-gnu".parse().ok();
        assert_eq!(Mangler::new(options).unwrap().mangle(&source).unwrap().symbol(), "_ZN1n1fEi");
    }
}

#[test]
fn the_tu_id_of_an_nvcc_static_is_part_of_an_identifier() {
    assert_eq!(Symbol::parse("__nv_static_4__a_b_k").unwrap().tu_id(), Some("a_b"));
    assert_eq!(Symbol::parse("__nv_static_4__a.b_k").unwrap().tu_id(), None);
}

/// From g++, which gives `lam` and `z` no slots. Only the parameters show that.
#[test]
fn a_name_alone_is_read_in_the_dialect_of_the_whole_symbol() {
    let symbol = "_Z3twoIN3lamMUlT_DpOT0_E_EN1S1zMUlPiS6_E_EEvS0_T0_PS0_PS8_";
    let name = demangled(symbol, |it| it.params = false).unwrap();
    assert!(name.ends_with("(int*, int*)>"), "{name}");
}

#[test]
fn a_stub_that_names_itself_gives_no_other_symbol() {
    let view = kmangle::view::Entity::parse("_ZN2ns19__device_stub__axpyIfEEvT_PS0_").unwrap();
    assert!(view.symbol().unwrap_err().to_string().contains("its own decorated name"));
}

#[test]
fn a_part_keeps_all_of_its_identifier() {
    let symbol = Symbol::parse("?x@a\n@@3HA").unwrap();
    assert_eq!(symbol.part(kmangle::Part::Scope), Some("a\n"));
}

#[test]
fn a_word_with_stray_text_does_not_spoil_the_next() {
    let mut demangler = Demangler::default();
    assert_eq!(demangler.demangle_word("?x@@3HAxyz"), None);
    assert_eq!(demangler.demangle_word("_Z1fv").unwrap(), b"f()");
}

#[test]
fn a_local_function_that_borrows_a_parameter_is_not_copied_out_of_its_signature() {
    let error = kmangle::demangle("_Z1fIiZ1fT_E1gES1_v").unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::BadReference, 9));
}

#[test]
fn a_local_function_of_a_stub_is_not_its_data() {
    let role = |symbol| Demangler::default().role(symbol);
    assert_eq!(role("_ZZ25__device_stub__Z5plainPfiPfiE3__f"), Ok(Role::StubData));
    assert_eq!(role("_ZZ25__device_stub__Z5plainPfiPfiE2__f"), Ok(Role::Plain));
}

#[test]
fn a_name_alone_has_its_module_whatever_follows() {
    for symbol in ["?x@@3HA::<!m>", "?x@@3HA::<!m>W"] {
        assert_eq!(demangled(symbol, |it| it.params = false).unwrap(), "x [module m]");
    }
}

#[test]
fn a_name_alone_has_the_words_of_a_table_or_a_guard() {
    for symbol in ["?x@A@@6BB@@@", "?x@A@@51"] {
        let alone = demangled(symbol, |it| it.params = false);
        assert_eq!(alone.unwrap(), demangle(symbol).unwrap());
    }
}

#[test]
fn an_address_space_is_not_renamed() {
    let mut options = MangleOptions::default();
    options.renames.push(("AS1".into(), "B".into()));
    let renamed = Mangler::new(options).unwrap().mangle("_Z1fPU3AS13AS1").unwrap();
    assert_eq!(renamed.symbol(), "_Z1fPU3AS11B");
}

#[test]
fn a_limit_that_stops_the_right_dialect_is_not_blamed_on_the_symbol() {
    let symbol = "_ZTAXsr1a1_E";
    assert!(demangle(symbol).is_ok());
    for depth in 0..10 {
        let kind = demangled(symbol, |it| it.limits.depth = depth).err();
        assert!(matches!(kind, None | Some(ErrorKind::DepthLimit)), "{depth}: {kind:?}");
    }
}

#[test]
fn a_rename_that_leaves_no_symbol_is_refused() {
    let mut options = MangleOptions::default();
    options.renames.push(("helper".into(), "_Z9".into()));
    let error = Mangler::new(options).unwrap().mangle("$_Z1kv$helper").unwrap_err();
    assert!(error.message().contains("is no symbol"), "{error}");
}

#[test]
fn a_sibling_that_is_no_symbol_is_refused() {
    for (symbol, role, block) in [
        ("__nv_static_25__k0b30d0b_4_k_cu_aa10ca0e__Z1v@@a@r", Role::BlockKernel, Some(3)),
        ("_ZL1k_0i", Role::Device, None),
    ] {
        let mut options = MangleOptions::default();
        (options.role, options.block, options.nvcc) = (Some(role), block, block.is_none());
        let error = Mangler::new(options).unwrap().mangle(symbol).unwrap_err();
        assert!(error.message().contains("is no symbol"), "{error}");
    }
}

#[test]
fn a_nested_name_starts_with_restrict_and_not_with_an_operator() {
    assert_eq!(demangle("_ZNrM1aEv").unwrap_err().offset(), 4);
    assert_eq!(demangle("_Z1fNrM1aE").unwrap_err().offset(), 6);
}

#[test]
fn a_name_alone_has_the_tu_id_of_a_parameter() {
    let symbol = "_Z1kN34_INTERNAL_1d7eb2c3_4_q_cu_e5e3a91f1SE";
    let name = demangled(symbol, |it| it.params = false).unwrap();
    assert_eq!(name, "k [tu 1d7eb2c3_4_q_cu_e5e3a91f]");
}

#[test]
fn a_limit_among_the_thrown_types_is_not_blamed_on_the_symbol() {
    let symbol = "?f@@YAXH@PEAPEAPEAH@";
    assert!(demangle(symbol).is_ok());
    for steps in 0..10 {
        let kind = demangled(symbol, |it| it.limits.steps = steps).err();
        assert!(matches!(kind, None | Some(ErrorKind::StepLimit)), "{steps}: {kind:?}");
    }
}

#[test]
fn an_error_in_a_name_alone_has_its_place_whatever_follows() {
    let mut options = Options::default();
    options.params = false;
    let error = Demangler::new(options).demangle("_Z1fI1AIT_EE9").unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::BadReference, 8));
}

#[test]
fn a_rename_keeps_a_variable_apart_from_a_class_of_its_name() {
    let merged = renamed("_ZNK1vMUlT_E_clI1AEEDaS0_", "v", "A");
    assert_eq!(merged.unwrap(), "_ZNK1AMUlT_E_clI1AEEDaS0_");
}

#[test]
fn a_rename_keeps_the_use_of_the_slot_of_a_member_function() {
    for rest in ["M1AFvvES0_", "PFvvEM1AS_", "M1AFvvENS0_1xE"] {
        assert_eq!(renamed(&format!("_Z1f{rest}"), "f", "g"), Some(format!("_Z1g{rest}")));
    }
}

#[test]
fn a_closure_has_its_constraints_wherever_a_substitution_names_it() {
    let symbol = "_ZZ1fIlEvT_ENKUlTyTk1DITL0__ES0_T0_E_clIicEEDaS0_S4_";
    let text = demangle(symbol).unwrap();
    assert_eq!(text.matches("D<$T> $T0").count(), 2, "{text}");
    assert_eq!(Symbol::parse(symbol).unwrap().text(), text);
}

#[test]
fn a_type_descriptor_is_no_pointer_to_an_initializer() {
    let symbol = "??_R0Ua$initializer$@@@8";
    assert_eq!(Symbol::parse(symbol).unwrap().text(), demangle(symbol).unwrap());
}

#[test]
fn a_record_of_a_c_function_is_the_same_as_itself() {
    let view = kmangle::view::Entity::parse("__sehtable$?f@@9").unwrap();
    assert_eq!(view.diff(&view).cause, None);
}

#[test]
fn a_limit_that_stops_the_right_numbering_of_namespaces_is_not_blamed_on_the_symbol() {
    let symbol = "?f@?A0x766F4B60@a@2@YAXPEAPEAH@Z";
    let text = demangle(symbol).unwrap();
    for steps in 0..40 {
        let tight = demangled(symbol, |it| it.limits.steps = steps);
        assert!(tight == Err(ErrorKind::StepLimit) || tight == Ok(text.clone()), "{tight:?}");
    }
}

#[test]
fn a_vendors_type_is_not_renamed() {
    let symbol = renamed("_Z1fu13__vector_quad13__vector_quadS_", "__vector_quad", "A");
    assert_eq!(symbol.unwrap(), "_Z1fu13__vector_quad1AS_");
}

#[test]
fn a_return_type_keeps_all_of_its_identifier() {
    assert_eq!(Symbol::parse("_Z1fIiE2a\tv").unwrap().return_type().unwrap(), "a\t");
}

#[test]
fn a_rust_hash_is_a_whole_identifier() {
    let symbol = Symbol::parse("_ZN4core24$LT$x17h0123456789abcdefE").unwrap();
    assert_eq!(symbol.text(), "core::$LT$x17h0123456789abcdef");
}

#[test]
fn a_rename_that_makes_a_class_of_a_concept_gives_no_unreadable_symbol() {
    let symbol = "_Z1fIiTk1CItrT_ES0_IPS0_EiEvS1_T0_1D";
    assert_eq!(renamed(symbol, "D", "E").unwrap(), symbol.replace("1D", "1E"));
    assert_eq!(renamed(symbol, "D", "C"), None);
}

#[test]
fn a_rename_that_makes_a_template_of_a_namespace_says_so() {
    let symbol = "_Z1fIiTk1CIiEiEvN1n1AIc1BIcEEE";
    let mut options = MangleOptions::default();
    options.renames.push(("n".into(), "B".into()));
    let error = Mangler::new(options).unwrap().mangle(symbol).unwrap_err();
    assert!(error.message().contains("two kinds"), "{error}");
}

#[test]
fn a_rename_makes_no_pack_of_the_arguments_after_an_abbreviated_instance() {
    for old in ["std", "basic_istream"] {
        assert_eq!(renamed("_Z1fISiI1aEEvv", old, "x"), None, "{old}");
    }
}

#[test]
fn a_rename_says_that_it_chose_between_two_readings() {
    let notes = |symbol, compiler: Option<&str>| {
        let mut options = MangleOptions::default();
        options.renames.push(("f".into(), "g".into()));
        options.compiler = compiler.map(|name| name.parse().unwrap());
        Mangler::new(options).unwrap().mangle(symbol).unwrap().notes().count()
    };
    let symbol = "_Z1fIiEDa1A1BS1_";
    assert!(!Symbol::parse(symbol).unwrap().alternatives().is_empty());
    assert_eq!(
        (notes(symbol, None), notes(symbol, Some("clang-22")), notes("_Z1f1aS_", None)),
        (1, 0, 0)
    );
    assert_eq!(notes("_Z30__device_stub__Z1fIiEDa1A1BS1_1A1BS0_", None), 1);
}

#[test]
fn the_parameters_of_a_function_type_in_a_name_are_not_the_functions() {
    let symbol = Symbol::parse("_ZZ1fPFviEES_IcEvl").unwrap();
    assert_eq!(symbol.params().collect::<Vec<_>>(), ["long"]);
    for variable in ["_ZZ1fPFvcEES0_IiE", "_ZZ1fPDO1aEFvcEES0_B3tag"] {
        assert_eq!(
            Symbol::parse(variable).unwrap().part(kmangle::Part::Params),
            None,
            "{variable}"
        );
    }
}

#[test]
fn a_template_with_the_name_of_a_fixed_vector_is_a_template() {
    for (symbol, text) in [
        ("_Z1f9__SVE_VLSIu1aIiEES0_", "f(__SVE_VLS<a(int)>, a(int))"),
        ("_Z1f9__RVV_VLSIu1aES0_", "f(__RVV_VLS<a>, a)"),
    ] {
        assert_eq!(Symbol::parse(symbol).unwrap().text(), text);
    }
}

#[test]
fn a_hash_with_no_path_is_no_rust_name() {
    let text = demangled("_ZN17h0123456789abcdefE", |it| it.gpu = kmangle::Gpu::Strip);
    assert_eq!(text.unwrap(), "h0123456789abcdef");
}

#[test]
fn an_edit_that_leaves_a_type_where_a_name_belongs_says_so() {
    let (mut stub, mut rename) = (MangleOptions::default(), MangleOptions::default());
    (stub.nvcc, stub.role) = (true, Some(Role::Stub));
    rename.renames.push(("std".into(), "x".into()));
    for (options, symbol) in [(stub, "_Z1fOiPS_ILi2EE"), (rename, "_Z1fSdB1a")] {
        let error = Mangler::new(options).unwrap().mangle(symbol).unwrap_err();
        assert!(error.message().contains("a type where a name belongs"), "{error}");
    }
}

#[test]
fn a_rust_hash_changes_no_entity() {
    let entity = |gpu| {
        let mut options = Options::default();
        options.gpu = gpu;
        let symbol = "_ZN1a1f9$LT$T$GT$17h0123456789abcdefE";
        Demangler::new(options).entity(symbol).unwrap().to_owned()
    };
    assert_eq!([entity(kmangle::Gpu::Annotate), entity(kmangle::Gpu::Strip)], ["a::f"; 2]);
}

#[test]
fn only_a_rust_name_loses_an_underscore_before_an_r() {
    for (symbol, entity) in
        [("__RING_SIZE", "__RING_SIZE"), ("__RNvC1a1f", "a::f"), ("__RNvC1a1f.llvm.12", "a::f")]
    {
        assert_eq!(Symbol::parse(symbol).unwrap().entity(), Some(entity));
    }
}

#[test]
fn a_managed_variable_template_takes_a_slot_as_any_other_does() {
    assert_eq!(demangle("??$f@H@b@1@$$Q3HA").unwrap(), demangle("??$f@H@b@1@3HA").unwrap());
}

#[test]
fn a_rename_that_makes_an_implicit_interface_says_so() {
    let mut options = MangleOptions::default();
    options.renames.push(("Statics".into(), "StaticsX".into()));
    let error = Mangler::new(options).unwrap().mangle("?f@__I?$A@Statics@__I?$A@StaticsX@@YAXXZ");
    assert!(error.unwrap_err().message().contains("an implicit interface"));
}

#[test]
fn a_rename_that_changes_whose_back_references_they_are_says_so() {
    let mut options = MangleOptions::default();
    options.renames.push(("f".into(), "A".into()));
    let symbol = "?f@@YAUA@?A7@U@AA@?A@Y@A1@@PAU2?QB@f8@@U?$I@$00@z@@PAU2?Qx@@U?$I@$00@zz@@ZZ";
    let error = Mangler::new(options).unwrap().mangle(symbol).unwrap_err();
    assert!(error.message().contains("read as another compiler's"), "{error}");
}

#[test]
fn a_rename_whose_result_is_read_otherwise_says_so() {
    let mut options = MangleOptions::default();
    options.renames.push(("std".into(), "my".into()));
    let mut mangler = Mangler::new(options).unwrap();
    let misread = mangler.mangle("_ZN1vM1fEPSaPSa").unwrap();
    assert_eq!(demangle(misread.symbol()).unwrap(), "v::f(my::allocator*, my::allocator**)");
    assert!(misread.notes().any(|note| note.contains("reading of the result")), "{misread:?}");
    assert_eq!(mangler.mangle("_ZN1vM1fEPSaS0_").unwrap().notes().count(), 0);
}

#[test]
fn a_refused_rename_leaves_no_note_for_the_next_answer() {
    let mut options = MangleOptions::default();
    options.renames.push(("std".into(), "my".into()));
    let mut mangler = Mangler::new(options).unwrap();
    for next in ["_Z1fi", "void f(int);"] {
        // The function gets a note, and then the name of its kernel turns out to be Rust's.
        let refusal = mangler.mangle("$_ZN1a17h0123456789abcdefE$_ZN1vM1fEPSaPSa").unwrap_err();
        assert!(refusal.message().contains("Rust"), "{refusal}");
        assert_eq!(Vec::from_iter(mangler.mangle(next).unwrap().notes()), [""; 0]);
    }
}

#[test]
fn a_space_before_a_declarator_hides_no_name() {
    let reading = kmangle::Namer::default().read("void ( &f<int>(int))()").unwrap();
    assert!(matches!(&reading, kmangle::Reading::Text(parts) if parts.name == "f"), "{reading:?}");
}

#[test]
fn a_constructor_or_destructor_of_no_class_is_refused() {
    // As by llvm-undname.
    for (symbol, offset) in
        [("??0@5", 3), ("??1@QEAA@XZ", 3), ("??$?0H@@QEAA@XZ", 7), ("??0@3HA", 3)]
    {
        assert_eq!(demangle(symbol).unwrap_err().offset(), offset, "{symbol}");
        assert_eq!(Symbol::parse(symbol).unwrap_err().offset(), offset, "{symbol}");
        assert!(Demangler::default().entity(symbol).is_err(), "{symbol}");
    }
    for mut namer in [kmangle::Namer::default(), kmangle::Namer::default().labels(40)] {
        assert_eq!(namer.name("??0@5"), "??0@5");
    }
}

#[test]
fn a_member_named_friend_in_opencl_hides_no_later_function() {
    let mut options = MangleOptions::default();
    options.language = Some(kmangle::Language::OpenCl);
    let source = "struct A { friend friend(int); }; __attribute__((overloadable)) void f(int);";
    assert_eq!(Mangler::new(options).unwrap().mangle(source).unwrap().symbol(), "_Z1fi");
}

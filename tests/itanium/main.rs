//! Itanium symbols in both styles, and back to their bytes.

use kmangle::{Demangler, ErrorKind, Gpu, MangleOptions, Mangler, Options, Style};

fn demangler(style: Style) -> Demangler {
    let mut options = Options::default();
    (options.style, options.gpu) = (style, Gpu::Raw);
    Demangler::new(options)
}

fn renamed(old: &str, new: &str, symbol: &str) -> String {
    let mut options = MangleOptions::default();
    options.renames.push((old.into(), new.into()));
    Mangler::new(options).unwrap().mangle(symbol).unwrap().symbol().into()
}

/// Checks the text in LLVM's style, and that the symbol is encoded as it was.
#[track_caller]
fn assert_reads(symbol: &str, text: &str) {
    assert_eq!(demangler(Style::Llvm).demangle(symbol), Ok(text));
    assert_eq!(kmangle::mangle(symbol).unwrap(), symbol);
}

#[test]
fn compiled_symbols_print_as_the_reference_tools_print_them() {
    let mut demanglers = [demangler(Style::Llvm), demangler(Style::Gnu)];
    for row in include_str!("forms.tsv").lines() {
        let mut columns = row.split('\t');
        let symbol = columns.next().unwrap();
        for (demangler, expected) in demanglers.iter_mut().zip(columns) {
            let text = demangler.demangle(symbol).unwrap();
            assert!(expected.is_empty() || text == expected, "{symbol}\n{text}\n{expected}");
        }
        assert_eq!(kmangle::mangle(symbol).unwrap(), symbol);
    }
}

#[test]
fn a_parameter_binds_where_it_is_used() {
    assert_reads("_Z2g2IZ1fIiEDaT_E1LEvS1_", "void g2<auto f<int>(int)::L>(auto f<int>(int)::L)");
    // One slot is `int`, `auto` and `char`.
    assert_reads(
        "_ZZ3gl2IiEvT_ENKUlS0_E_clIcEEDaS0_",
        "auto void gl2<int>(int)::'lambda'(auto)::operator()<char>(char) const",
    );
    // `template<class T> auto f(T t, int) -> decltype([](T) {}(t))`
    assert_reads("_Z1fIiEDTclLUlT_E_Efp_EES0_i", "decltype([](int){...}(fp)) f<int>(int, int)");
    // `template<Small T> requires (sizeof(T) > 1) void small(T)`
    assert_reads("_Z5smallITk5SmalliQgtstT_Li1EEvS0_", "void small<int>(int)");
}

#[test]
fn a_conversion_refers_forward() {
    assert_reads("_ZN1AcvT_IiEEv", "A::operator int<int>()");
    assert_reads("_ZN1BcvT_IT0_EI1XiEEv", "B::operator X<int><X, int>()");
    assert_eq!(Demangler::default().entity("_ZN1AcvT_IiEEv"), Ok("A::operator int"));
}

#[test]
fn packs_expand_and_references_collapse() {
    assert_reads("_Z1pIJEEvDpT_", "void p<>()");
    assert_reads("_Z1qIJRicEEvDpOT_", "void q<int&, char>(int&, char&&)");
    // nvcc leaves out the expansion.
    assert_reads("_Z1fIJLm0ELm1EEEv1SIJXT_EEE", "void f<0ul, 1ul>(S<0ul, 1ul>)");
}

#[test]
fn all_qualifiers_take_one_slot() {
    assert_reads("_Z2asPU3AS1KiS0_PKi", "as(int const AS1*, int const AS1*, int const*)");
    // So does OpenCL's generic space, which amdgcn does not spell.
    assert_reads("_Z1fPU3AS1fPfS2_", "f(float AS1*, float*, float*)");
}

/// Each pair is what clang and GCC emit for one declaration.
#[test]
fn both_compilers_numberings_are_read() {
    let pairs = [
        (
            ["_Z3twoIN2vlMUliE_ES1_EvT_T0_", "_Z3twoIN2vlMUliE_ES0_EvT_T0_"],
            "void two<vl::'lambda'(int), vl::'lambda'(int)>(vl::'lambda'(int), vl::'lambda'(int))",
        ),
        (["_ZN2D3CI22B3EP1XS1_S0_", "_ZN2D3CI22B3EP1XS2_S1_"], "D3::D3(X*, X*, X)"),
        (
            ["_ZN2ns1DCI2NS_1CINS_1EEEEIcEET_PS3_i", "_ZN2ns1DCI2NS_1CINS_1EEEEIcEET_PS5_i"],
            "ns::D::D<char>(char, char*, int)",
        ),
    ];
    for (symbols, text) in pairs {
        symbols.into_iter().for_each(|symbol| assert_reads(symbol, text));
    }
    let [gcc, clang] = [
        "_Z3twoIN3lamMUlT_DpOT0_E_EN1S1zMUlPiS6_E_EEvS0_T0_PS0_PS8_",
        "_Z3twoIN3lamMUlT_DpOT0_E_EN1S1zMUlPiS8_E_EEvS1_T0_PS1_PSA_",
    ];
    assert_reads(gcc, &kmangle::demangle(clang).unwrap());
    assert_reads("_Z3sr2IiEv1NIXsr2TrIT_E1vEES3_", "void sr2<int>(N<Tr<int>::v>, Tr<int>)");
}

/// `template<class U> void g(U) requires C2<Foo<T>, Foo> && C2<U, U>` in `Foo<T>`.
#[test]
fn a_class_named_in_its_own_constraint_takes_two_slots() {
    assert_reads(
        "_ZN3FooIdE1gIiEEvT_Qaa2C2IS_IS2_ES4_E2C2ITL0__S5_E",
        "void Foo<double>::g<int>(int) requires C2<Foo<double>, Foo<double>> && C2<TL0_, TL0_>",
    );
}

#[test]
fn types_that_a_rename_makes_equal_share_a_slot() {
    assert_eq!(renamed("A", "B", "_Z1fP1AP1B"), "_Z1fP1BS0_");
    assert_eq!(renamed("A", "B", "_Z1fM1AFvvEM1BFvvE"), "_Z1fM1BFvvES1_");
    // A member function's type takes a slot and matches nothing.
    assert_eq!(renamed("A", "B", "_Z1mM1AFvvEPFvvES3_"), "_Z1mM1BFvvEPFvvES3_");
    // A pack and a plain parameter are both `T_`.
    assert_eq!(renamed("L", "M", "_Z2g2IZ2f2IJiEEDaDpT_E1LEvT_"), "_Z2g2IZ2f2IJiEEDaDpT_E1MEvT_");
}

#[test]
fn an_error_has_a_kind_and_an_offset() {
    let cases = [
        ("_Z1fP", ErrorKind::UnexpectedEnd, 5),
        ("_Z9f", ErrorKind::UnexpectedEnd, 4),
        ("_Z1fiX", ErrorKind::UnexpectedByte, 5),
        ("_Z1fPiS0_", ErrorKind::BadReference, 6),
        ("_Z1fIiEvPT0_", ErrorKind::BadReference, 9),
        ("_Z100000000000000000000f", ErrorKind::BadNumber, 2),
    ];
    for (symbol, kind, offset) in cases {
        let error = kmangle::demangle(symbol).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, offset), "{symbol}");
    }
}

#[test]
fn a_spelling_that_no_compiler_has_is_not_encoded_as_another() {
    assert_eq!(kmangle::demangle("_ZN1fEv").unwrap(), "f()");
    assert!(kmangle::mangle("_ZN1fEv").is_err());
}

/// clang's symbol for `template <C auto V> void g(A*, A*)`.
#[test]
fn a_constrained_auto_takes_no_slot() {
    assert_reads("_Z1gITnDk1CLi1EEvP1AS1_", "void g<1>(A*, A*)");
    assert_eq!(renamed("A", "B", "_Z1gITnDk1CLi1EEvP1AS1_"), "_Z1gITnDk1CLi1EEvP1BS1_");
}

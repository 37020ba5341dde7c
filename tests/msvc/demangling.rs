//! Text and parts.

use kmangle::{Demangler, ErrorKind, Gpu, Options, Part, Symbol, demangle};
use msvc_demangler::DemangleFlags;

use crate::{SWITCHES, SYMBOLS, rows};

/// Whether `symbol` is of a kind for which llvm-undname can print a wrong name, as docs/msvc.md
/// lists them. Other tests here cover each kind.
fn misleads_llvm(symbol: &str) -> bool {
    ["$$h", "?dtor$", "?catch$", "?A0x", "??$variable_template@", "1??_9"]
        .iter()
        .any(|mark| symbol.contains(mark))
}

fn demangler(change: impl FnOnce(&mut Options)) -> Demangler {
    let mut options = Options::default();
    options.gpu = Gpu::Raw;
    change(&mut options);
    Demangler::new(options)
}

#[test]
fn reads_all_that_clang_emits_and_spells_it_as_llvm_undname() {
    let mut compared = 0;
    for [symbol, expected] in rows(SYMBOLS) {
        let text = demangle(symbol).unwrap_or_else(|error| panic!("{symbol}: {error}"));
        if !expected.is_empty() && !misleads_llvm(symbol) {
            assert_eq!(text, expected, "{symbol}");
            compared += 1;
        }
    }
    assert!(compared > 300, "only {compared} symbols were compared");
}

#[test]
fn arm64ec_marks_do_not_change_the_text() {
    let marked =
        rows(SYMBOLS).filter(|[symbol, _]| symbol.contains("$$h") && !symbol.contains("??@"));
    let mut compared = 0;
    for [symbol, _] in marked {
        assert_eq!(demangle(symbol).unwrap(), demangle(symbol.replace("$$h", "")).unwrap());
        compared += 1;
    }
    assert!(compared > 50);
}

#[test]
fn a_funclet_names_its_function_as_that_is_named_alone() {
    let mut compared = 0;
    for [symbol, _] in rows(SYMBOLS) {
        let Some((label, function)) =
            symbol.strip_suffix("@4HA").and_then(|s| s.split_once("@?0?"))
        else {
            continue;
        };
        let known = rows(SYMBOLS).find(|[symbol, _]| *symbol == function && !misleads_llvm(symbol));
        if let (true, Some([_, text])) = (misleads_llvm(label), known) {
            assert_eq!(demangle(symbol).unwrap(), format!("int `{text}'::`1'::{}", &label[1..]));
            compared += 1;
        }
    }
    assert!(compared > 10);
}

/// The expected texts follow from the declarations, mostly those in `abi.cpp`.
#[test]
fn reads_what_llvm_undname_refuses_or_gets_wrong() {
    for [symbol, expected] in rows(include_str!("beyond-llvm.tsv")) {
        assert_eq!(demangle(symbol).as_deref(), Ok(expected), "{symbol}");
    }
}

#[test]
fn switches_act_as_those_of_llvm_undname() {
    for [switch, symbol, expected] in rows(SWITCHES) {
        let mut demangler = demangler(|options| match switch {
            "--no-access-specifier" => options.access_specifier = false,
            "--no-calling-convention" => options.calling_convention = false,
            "--no-return-type" => options.return_type = false,
            "--no-member-type" => options.member_type = false,
            _ => options.variable_type = false,
        });
        assert_eq!(demangler.demangle(symbol), Ok(expected), "{switch} {symbol}");
    }
}

#[test]
fn without_parameters_only_the_name_is_left() {
    let mut demangler = demangler(|options| options.params = false);
    assert_eq!(demangler.demangle("??$f@H@C@@UEBAP6AHH@ZD@Z"), Ok("C::f<int>"));
    assert_eq!(demangler.demangle("??BC@@QEAAHXZ"), Ok("C::operator int"));
    assert_eq!(demangler.demangle("?x@C@@2HB"), Ok("C::x"));
}

#[test]
fn parts() {
    let symbol = Symbol::parse("??$get@HUA@@@?$Box@D@ns@@QEGBAPEAHUA@@0@Z").unwrap();
    assert_eq!(symbol.entity(), Some("ns::Box::get"));
    assert_eq!(symbol.part(Part::Scope), Some("ns::Box<char>"));
    assert_eq!(symbol.part(Part::Name), Some("get"));
    assert_eq!(symbol.part(Part::ReturnType), Some("int *"));
    assert_eq!(symbol.part(Part::Qualifiers).map(str::trim), Some("const &"));
    assert!(symbol.template_args().eq(["int", "struct A"]));
    assert!(symbol.params().eq(["struct A", "struct A"]));
}

#[test]
fn the_quick_entity_is_the_entity_of_the_whole_symbol() {
    let mut demangler = Demangler::default();
    for [symbol, _] in rows(SYMBOLS) {
        let parsed = Symbol::parse(symbol).unwrap();
        assert_eq!(demangler.entity(symbol).ok(), parsed.entity().or(Some("")), "{symbol}");
    }
}

#[test]
fn trailing_text_is_kept() {
    for suffix in [".1", "$0", "$initializer$"] {
        let text = demangle(format!("?f@@YAXXZ{suffix}")).unwrap();
        assert!(text.starts_with("void __cdecl f(void)") && text.contains(suffix), "{text}");
    }
}

#[test]
fn errors_name_cause_and_place() {
    for (symbol, kind, offset) in [
        ("?f@@YAXH", ErrorKind::UnexpectedEnd, 8),
        ("?f@@YAXL@Z", ErrorKind::UnexpectedByte, 7),
        ("?f@@YAXH0@Z", ErrorKind::BadReference, 8),
        ("?f@@YAXU1@@Z", ErrorKind::BadReference, 8),
        // A template does not see the outer table.
        ("?f@ns@@YAXU?$A@U1@@@@Z", ErrorKind::BadReference, 16),
        ("?f@@YAXPEAY0BAAAAAAAAAAAAAAAA@H@Z", ErrorKind::BadNumber, 12),
    ] {
        let error = demangle(symbol).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, offset), "{symbol}");
    }
}

/// What marks a symbol on which msvc-demangler cannot be compared, and why.
const PEER_FAULTS: [(&str, &str); 7] = [
    ("??_", "it has its own words and order for special names"),
    ("?$TSS", "it gives the guard's name no slot"),
    ("??$?0", "it leaves the class out of a constructor template's name"),
    ("??$?B", "it leaves the type out of a conversion template's name"),
    ("PEQ", "it leaves the class out of a pointer to a data member"),
    ("PQ", "the same on x86"),
    ("$M", "it misreads the argument of an `auto` parameter"),
];

/// msvc-demangler has a spelling of its own, so only the identifiers are compared, in order.
#[test]
fn agrees_with_msvc_demangler_on_identifiers() {
    let source = include_str!("abi.cpp");
    let identifiers = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_ours =
            |word: &&str| *word == "geo" || word.len() > 1 && word.starts_with(char::is_uppercase);
        words.filter(is_ours).filter(|word| source.contains(word)).map(String::from).collect()
    };
    let mut compared = 0;
    for [symbol, _] in rows(SYMBOLS).filter(|[symbol, _]| !misleads_llvm(symbol)) {
        if PEER_FAULTS.iter().any(|(mark, _)| symbol.contains(mark)) {
            continue;
        }
        if let Ok(peer) = msvc_demangler::demangle(symbol, DemangleFlags::llvm()) {
            assert_eq!(identifiers(&demangle(symbol).unwrap()), identifiers(&peer), "{symbol}");
            compared += 1;
        }
    }
    assert!(compared > 150, "only {compared} symbols were compared");
}

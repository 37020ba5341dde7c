//! The parts of a symbol's text, in both ABIs.

use kmangle::{Part, Symbol};

/// Return type, scope, name, template arguments, parameters and qualifiers.
fn parts(symbol: &str) -> [String; 6] {
    use Part::*;
    let symbol = Symbol::parse(symbol).unwrap();
    [ReturnType, Scope, Name, TemplateArgs, Params, Qualifiers].map(|part| {
        assert_eq!(symbol.range(part).map(|range| &symbol.text()[range]), symbol.part(part));
        symbol.part(part).unwrap_or("-").into()
    })
}

#[test]
fn itanium() {
    assert_eq!(
        parts("_ZNKR2ns3VecIiE3getIfEET_i"),
        ["float", "ns::Vec<int>", "get", "<float>", "(int)", "const &"]
    );
    assert_eq!(parts("_ZN1AltERKS_"), ["-", "A", "operator<", "-", "(A const&)", "-"]);
    assert_eq!(parts("_ZZ1fiE1x"), ["-", "f(int)", "x", "-", "-", "-"]);
    assert_eq!(parts("_ZN1AIiED1Ev"), ["-", "A<int>", "~A", "-", "()", "-"]);
}

#[test]
fn msvc() {
    assert_eq!(
        parts("??$get@M@?$Vec@H@ns@@QEBAMH@Z"),
        ["float", "ns::Vec<int>", "get", "<float>", "(int)", "const"]
    );
    assert_eq!(parts("?x@ns@@3HA"), ["-", "ns", "x", "-", "-", "-"]);
}

#[test]
fn decorations_are_in_no_part() {
    assert_eq!(parts("__imp__ZN2ns16__device_stub__kEi"), ["-", "ns", "k", "-", "(int)", "-"]);
    assert_eq!(parts("$_ZN1a1kEf$_Z2ehi"), ["-", "-", "eh", "-", "(int)", "-"]);
    assert_eq!(parts("ck.kd"), ["-", "-", "ck", "-", "-", "-"]);
    assert_eq!(parts("_RNvNtCs1234_3foo3bar3baz"), ["-", "foo::bar", "baz", "-", "-", "-"]);
}

#[test]
fn lists_are_split_on_the_tree() {
    for symbol in ["_Z1fIJ1PIifEcEEvDpT_", "??$f@U?$P@HM@@D@@YAXU?$P@HM@@D@Z"] {
        let symbol = Symbol::parse(symbol).unwrap();
        for items in [symbol.template_args().collect::<Vec<_>>(), symbol.params().collect()] {
            let items: Vec<_> = items.iter().map(|it| it.trim_start_matches("struct ")).collect();
            assert_eq!(items, ["P<int, float>", "char"]);
        }
    }
    for symbol in ["_Z1fv", "?f@@YAXXZ"] {
        assert_eq!(Symbol::parse(symbol).unwrap().params().count(), 0, "{symbol}");
    }
}

#[test]
fn a_return_type_may_wrap_around_the_name() {
    let return_type = |symbol| Symbol::parse(symbol).unwrap().return_type();
    assert_eq!(return_type("_Z4pickIiEPFvT_Ev").unwrap(), "void (*)(int)");
    assert_eq!(return_type("?pick@@YAP6AXH@ZXZ").unwrap(), "void (__cdecl *)(int)");
    assert_eq!(return_type("_Z1fv"), None);
}

#[test]
fn a_pointer_to_a_member_is_one_name() {
    assert_eq!(parts("_ZTIMN1A1BE1C"), ["-", "-", "C A::B::*", "-", "-", "-"]);
}

//! Explanations of valid and invalid symbols.

use kmangle::{Demangler, ErrorKind};

/// The rows of the explanation, with single spaces between their words.
fn rows(symbol: &str) -> Vec<String> {
    let text = Demangler::default().explain(symbol).to_string();
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[track_caller]
fn assert_has(symbol: &str, wanted: &[&str]) {
    let rows = rows(symbol);
    let mut rest = rows.iter();
    for row in wanted {
        assert!(rest.any(|found| found == row), "no `{row}` in its place among {rows:#?}");
    }
}

#[test]
fn itanium_pieces_come_in_order_before_the_substitutions() {
    let wanted = [
        "f(char const*, char const*)",
        "2 1f source-name f",
        "4 PKc pointer-type char const*",
        "5 Kc qualified-type char const",
        "7 S0_ substitution char const*",
        "Substitutions",
        "S_ char const",
        "S0_ char const*",
    ];
    assert_has("_Z1fPKcS0_", &wanted);
}

#[test]
fn msvc_has_two_tables() {
    let wanted =
        ["Back-references to a name", "1 A", "Back-references to a parameter", "0 struct A"];
    assert_has("?f@@YAXUA@@0@Z", &wanted);
}

#[test]
fn decorations_enclose_the_name() {
    let wanted = [
        "0 _ZL2skPi.intern.b04fd23c98500190.kd descriptor descriptor",
        "0 _ZL2skPi.intern.b04fd23c98500190 externalized tu b04fd23c98500190",
        "2 L2sk source-name sk, with internal linkage",
    ];
    assert_has("_ZL2skPi.intern.b04fd23c98500190.kd", &wanted);
}

#[test]
fn the_name_inside_nvccs_stub_is_explained_too() {
    assert_has("_Z25__device_stub__Z5plainPfiPfi", &["20 5plain source-name plain"]);
}

#[test]
fn an_invalid_symbol_shows_how_far_it_got() {
    let wanted = [
        "unexpected character at byte 10: expected a type",
        "3 2ns source-name ns",
        "10 Xi not read",
    ];
    assert_has("_ZN2ns1fEPXi", &wanted);
}

#[test]
fn a_symbol_past_a_limit_has_a_bounded_explanation() {
    let explanation =
        Demangler::default().explain(format!("_Z1f{}i", "J".repeat(500_000)).replacen('J', "I", 1));
    assert_eq!(explanation.error().map(|error| error.kind()), Some(ErrorKind::DepthLimit));
    assert!(explanation.to_string().len() < 1000);
}

#[test]
fn control_codes_are_escaped() {
    assert!(rows("_Z3a\x1bbv").iter().all(|row| !row.contains('\x1b')));
}

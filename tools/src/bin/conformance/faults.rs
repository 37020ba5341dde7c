//! The known faults of the reference tools. `docs/conformance.md` shows why each is one.

use std::sync::LazyLock;

use regex_lite::Regex;

/// A kind of difference, and what the symbols that have it look like.
pub struct Fault {
    name: &'static str,
    symbol: Regex,
}

fn faults<const N: usize>(rows: [(&'static str, &str); N]) -> [Fault; N] {
    rows.map(|(name, symbol)| Fault { name, symbol: Regex::new(symbol).expect("a valid pattern") })
}

const BARE_PACK: (&str, &str) = ("pack without an expansion", r"JXT\d*_EE");
const VARIABLE_SLOT: (&str, &str) = ("closure of a variable", r"MUl.*T\d*_");
const INHERITED: (&str, &str) = ("inherited constructor", r"CI[125].*S[0-9A-Z]*_");

pub static LLVM: LazyLock<[Fault; 7]> = LazyLock::new(|| {
    faults([
        ("parameter first seen in a constraint", r"(Q|Tk).*T\d*_.*S[0-9A-Z]*_"),
        ("declared pack", r"TpT[kn]"),
        BARE_PACK,
        VARIABLE_SLOT,
        ("generic lambda outside a function", r"Ul.*T\d*_.*E\d*_cl"),
        ("GCC's nested name in an expression", r"srNS[0-9A-Z]*_\d"),
        INHERITED,
    ])
});

pub static GNU: LazyLock<[Fault; 9]> = LazyLock::new(|| {
    faults([
        ("tagged constructor template", r"C[12]B\d+[a-z0-9]+I"),
        ("type trait", r"u\d+__[a-z_]+I"),
        BARE_PACK,
        VARIABLE_SLOT,
        ("reference bound in the wrong template", r"^_Z.*Z.*T\d*_.*S[0-9A-Z]*_"),
        ("constraint of a member template", r"Q.*T\d*_"),
        ("alignof, destructor or array new in an expression", r"D[Tt].*(atT|coT|na_A)"),
        ("constructor of a substituted class", r"NS[0-9A-Z]*_[CD]\d"),
        INHERITED,
    ])
});

pub static UNDNAME: LazyLock<[Fault; 5]> = LazyLock::new(|| {
    faults([
        ("funclet", r"^\?(dtor|catch)\$"),
        ("anonymous namespace", r"\?A0x"),
        ("C++/CX qualifier", r"\$AA"),
        ("ARM64EC marker", r"\$\$h"),
        ("slot of a template", r"^\?\?\$"),
    ])
});

/// The fault that would explain a difference on `symbol`.
pub fn find(faults: &[Fault], symbol: &str) -> Option<&'static str> {
    faults.iter().find(|fault| fault.symbol.is_match(symbol)).map(|fault| fault.name)
}

/// Whether LLVM could bind a parameter in the wrong template: there is one, and a nested name.
pub fn llvm_may_misbind(symbol: &str) -> bool {
    static PARAMETER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"T\d*_").expect("a valid pattern"));
    symbol.get(2..).is_some_and(|rest| rest.contains('Z')) && PARAMETER.is_match(symbol)
}

//! Input that is made to exhaust time, memory or the stack.

use kmangle::{ErrorKind, demangle};

use crate::{SYMBOLS, rows};

#[test]
fn every_kind_of_nesting_meets_the_depth_limit() {
    for (start, opening) in [
        ("?f@@YAX", "PEA"),
        ("?f@@YAX", "U?$A@"),
        ("?f@@YAX", "P6AX"),
        ("?f@@YAX", "P6A"),
        ("?f@@YAX", "Y00"),
        ("?f@", "?Qa@"),
        ("??__N", "2UA@@"),
        ("", "?x@?1?"),
        ("", "??$f@$1"),
        ("", "?dtor$0@?0?"),
        ("", "??__E"),
    ] {
        let error = demangle(start.to_owned() + &opening.repeat(50_000)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::DepthLimit, "{opening}");
    }
}

#[test]
fn text_that_doubles_meets_a_limit() {
    let symbol = format!("?f@@YAX{}H@@{}@Z", "U?$A@".repeat(37), "U1@@@".repeat(36));
    assert_eq!(demangle(symbol).unwrap_err().kind(), ErrorKind::OutputLimit);
}

#[test]
fn rereading_the_scopes_of_variable_templates_meets_the_step_limit() {
    let symbol = format!("{}?f@@YAXXZ{}", "??$x@H@?1?".repeat(40), "@3HA".repeat(40));
    assert_eq!(demangle(symbol).unwrap_err().kind(), ErrorKind::StepLimit);
}

#[test]
fn a_long_symbol_with_much_text_is_read() {
    let symbol = format!("?f@@YAXUtwelve_bytes@@{}@Z", "0".repeat(65_000));
    let params = vec!["struct twelve_bytes"; 65_001].join(", ");
    assert!(demangle(symbol).unwrap() == format!("void __cdecl f({params})"));
}

#[test]
fn a_truncated_symbol_is_never_read_as_the_whole() {
    for [symbol, _] in rows(SYMBOLS).filter(|[symbol, _]| symbol.ends_with('Z')) {
        let whole = demangle(symbol);
        for length in 1..symbol.len() {
            match demangle(&symbol[..length]) {
                Err(error) => assert!(error.offset() <= length, "{symbol} at {length}"),
                text => assert_ne!(text, whole, "{symbol} at {length}"),
            }
        }
    }
}

//! From source names to device symbols.

use super::*;

fn found(file: &str, expression: &str) -> Vec<String> {
    symbols(inspect(file).find(expression).unwrap())
}

#[test]
fn names_match_in_any_scope_and_for_every_instance() {
    for (expression, expected) in [
        ("scale", &SAMPLE[..1]),
        ("local", &SAMPLE[1..2]),
        ("fill", &SAMPLE[2..4]),
        (" ns :: fill ", &SAMPLE[2..4]),
        ("c_kernel", &SAMPLE[4..]),
        ("_ZL5localPi", &SAMPLE[1..2]),
        ("_Z20__device_stub__scalePf", &SAMPLE[..1]),
        ("scale(float *)", &SAMPLE[..1]),
        ("void ns::fill<float, 4>(float*, float)", &SAMPLE[2..3]),
        ("fill(float *, float)", &SAMPLE[2..3]),
        ("fill<size_t>(long unsigned int* out, const size_t)  ", &SAMPLE[3..4]),
        ("other::fill(float*, float)", &[]),
        ("other::fill", &[]),
        ("next", &[]),
    ] {
        assert_eq!(found("samples/hip.so", expression), expected, "{expression}");
    }
}

#[test]
fn arguments_are_compared_as_types_and_values() {
    for (expression, expected) in [
        ("ns::fill<float, 2*2>", &SAMPLE[2..3]),
        ("fill<float>", &SAMPLE[2..3]),
        ("fill<size_t, 0x10>", &SAMPLE[3..4]),
        ("fill<long unsigned int, 16>", &SAMPLE[3..4]),
        ("fill<float, 16>", &[]),
    ] {
        assert_eq!(found("samples/hip.so", expression), expected, "{expression}");
    }
}

#[test]
fn size_t_is_that_of_the_files_host() {
    assert_eq!(found("samples/hip.dll", "fill<size_t, 16>"), ["_ZN2ns4fillIyLi16EEEvPT_S1_"]);
    assert_eq!(found("samples/hip.dll", "fill<unsigned long, 16>"), [""; 0]);
}

#[test]
fn a_static_kernel_is_found_with_its_tu_id() {
    assert_eq!(
        found("samples/hip-rdc.o", "local"),
        [kernel(&inspect("samples/hip-rdc.o"), ".intern.").symbol]
    );
}

#[test]
fn the_nearest_names_are_entities_or_instances_of_the_right_one() {
    let inspector = inspect("samples/hip.so");
    assert_eq!(inspector.nearest("ns::fil", 1), ["ns::fill"]);
    assert_eq!(
        inspector.nearest("ns::fill<float, 5>", 2),
        ["ns::fill<float, 4>", "ns::fill<unsigned long, 16>"]
    );
}

#[test]
fn parameters_that_match_no_kernel_are_no_fault_of_syntax() {
    let error = inspect("samples/hip.so").find("ns::fill<float, 4>(char)").unwrap_err();
    assert!(error.to_string().starts_with("no kernel has these parameters"), "{error}");
}

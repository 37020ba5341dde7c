//! Other demanglers read generated symbols as we do.

use crate::checks::Choices;
use crate::checks::peers::{CPP_DEMANGLE, MSVC_DEMANGLER, Peer};
use crate::{assert_none, rounds};

fn agrees_mostly(peer: &Peer) {
    let (mut compared, mut failures) = (0, Vec::new());
    for seed in 0..rounds(600) {
        match crate::properties::outcome(|| peer.compare(&mut Choices::seeded(seed))) {
            Ok(is_held) => compared += u64::from(is_held),
            Err(failure) => failures.push(failure),
        }
    }
    assert_none(failures);
    assert!(compared > rounds(300), "known faults excuse too much: {compared} were compared");
}

#[test]
fn cpp_demangle() {
    agrees_mostly(&CPP_DEMANGLE);
}

#[test]
fn msvc_demangler() {
    agrees_mostly(&MSVC_DEMANGLER);
}

#[test]
fn known_faults_are_still_there() {
    for peer in [CPP_DEMANGLE, MSVC_DEMANGLER] {
        for fault in peer.faults {
            let ours = kmangle::demangle(fault.example).unwrap();
            assert!((fault.applies)(fault.example, &ours), "{}", fault.name);
            assert!(!peer.agrees(fault.example, &ours), "mended: {}", fault.name);
        }
    }
}

//! The errors of linkers and loaders.

use kmangle::inspect::{Options, Resolution, Resolver};

use super::Choices;

const LIBRARY: &str = include_str!("../undefined/recorded/libapi.nm");

/// What a log says is missing has a fix, and its candidate is in the library. Line ends and a byte
/// order mark change nothing.
pub fn logs(input: &[u8]) {
    // The files that a log names are opened, so it gets no way out of this folder.
    let log = String::from_utf8_lossy(input).replace(['/', '\\'], "_").replace("..", "_");
    // Reading this machine's runtime takes as long as twenty logs.
    let gives_runtime = !Choices::for_input(input).one_in(64);
    let resolve = |log: &str| resolve(log, gives_runtime);
    let answer = resolve(&log);
    for missing in &answer.missing {
        assert!(!missing.summary.is_empty() && !missing.fix.is_empty(), "{missing:?}");
        if missing.file.as_deref() == Some("libapi.nm") {
            assert!(missing.candidate.iter().all(|it| LIBRARY.contains(it)), "{missing:?}");
        }
    }
    assert!(!answer.missing.is_empty() || !answer.notes.is_empty(), "silence on {log:?}");
    assert_eq!(resolve(&format!("\u{feff}{}", log.replace('\n', "\r\n"))), answer);
}

fn resolve(log: &str, gives_runtime: bool) -> Resolution {
    let mut resolver = Resolver::new(Options::default());
    resolver.add_bytes("libapi.nm", LIBRARY.as_bytes());
    if gives_runtime {
        resolver.add_bytes("libstdc++.so.6", b"_Znwm\n");
        resolver.add_bytes("libm.so.6", b"sqrt\n");
    }
    resolver.add_log(log);
    resolver.resolve()
}

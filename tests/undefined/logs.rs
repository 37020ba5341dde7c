//! The errors of linkers and loaders.

use std::fs;

use kmangle::inspect::Resolver;

use crate::{Causes, LINUX, MACOS, RECORDED, WINDOWS, expected, run};

const LINKERS: [(&str, &str, Causes); 6] = [
    ("ld.bfd", "lib/libapi.so", LINUX),
    ("ld.gold", "libapi.a", LINUX),
    ("ld.lld", "lib/libapi.so", LINUX),
    ("mold", "lib/libapi.so", LINUX),
    ("ld64.lld", "lib/libapi.dylib", MACOS),
    ("lld-link", "api-x86_64.lib", WINDOWS),
];

#[test]
fn a_linkers_names_are_matched_to_the_object_that_it_names() {
    for (linker, library, more) in LINKERS {
        let run = run(&format!("--log {linker}.log {library}"), "");
        assert_eq!(run.causes(), expected(more), "{linker}");
        let count = run.line("count");
        assert!(!count["symbol"].as_str().unwrap().contains('('), "{count}");
        assert!(count["needed_by"].as_str().unwrap().starts_with("use"), "{count}");
    }
    let causes = [("scale", "const"), ("host_only", "gpu-role")];
    assert_eq!(run("--log nvlink.log device.o", "").causes(), causes.into());
}

#[test]
fn without_the_object_the_text_is_compared() {
    for (linker, library, more) in LINKERS {
        let log = fs::read_to_string(format!("{RECORDED}/{linker}.log")).unwrap();
        let log = format!("\u{feff}{}", log.replace("use", "gone").replace('\n', "\r\n"));
        let run = run(&format!("--log - {library}"), log);
        assert_eq!(run.causes(), expected(more), "{linker}");
        assert!(run.line("count")["needed_by"].as_str().unwrap().starts_with("gone"), "{linker}");
    }
}

#[test]
fn a_loaders_error_needs_no_file() {
    assert_eq!(run("--log python.log", "").line("absent")["needed_by"], "use.so");
    let run_on =
        |symbol| run("--log -", format!("ImportError: use.so: undefined symbol: {symbol}\n"));
    assert_eq!(run_on("_ZN3api6stringERKSs").causes(), [("string", "string-abi")].into());
    assert_eq!(run("--log loader-library.log", "").lines[0]["text"], "libv.so");
    assert_eq!(run("--log loader-version.log", "").lines[0]["cause"], "symbol-version");
    let log = "module.so: old/libv.so: version `V2' not found (required by module.so)";
    assert_eq!(run("--log -", log).causes(), [("renewed", "symbol-version")].into());
    let quiet = run("--log - use.so", "[100%] Built target use\n");
    assert!(quiet.code == 0 && quiet.stderr.contains("names no undefined symbol"));
}

/// These tools cannot be run here, or not in these versions. The lines follow their known formats.
#[test]
fn the_words_of_other_tools() {
    for (log, symbol, file) in [
        (
            "1>a.obj : error LNK2019: unresolved external symbol \"int __cdecl f(int)\" (?f@@YAHH@Z) referenced in function main",
            "?f@@YAHH@Z",
            Some("a.obj"),
        ),
        (
            "a.obj : error LNK2019: unresolved external symbol _f@4 referenced in function \"int __cdecl g(void)\" (?g@@YAHXZ)",
            "_f@4",
            Some("a.obj"),
        ),
        ("LINK : error LNK2001: unresolved external symbol __imp_f", "__imp_f", None),
        (
            "a.obj : error LNK2001: Nicht aufgelöstes externes Symbol \"\"int x\" (?x@@3HA)\".",
            "?x@@3HA",
            Some("a.obj"),
        ),
        (
            "Undefined symbols for architecture arm64:\n  \"f(int)\", referenced from:\n      _main in a.o\n",
            "f(int)",
            Some("a.o"),
        ),
        (
            "dyld[7]: Symbol not found: __Z1fi\n  Referenced from: <AB-12> /no/app\n  Expected in:     <CD> /no/x.dylib",
            "__Z1fi",
            Some("/no/app"),
        ),
        (
            "ImportError: dlopen(/no/m.so, 0x0002): symbol not found in flat namespace '__Z1fi'",
            "__Z1fi",
            Some("/no/m.so"),
        ),
        ("Error relocating /no/m.so: _Z1fi: symbol not found", "_Z1fi", Some("/no/m.so")),
        (
            "dlopen failed: cannot locate symbol \"_Z1fi\" referenced by \"/no/m.so\"...",
            "_Z1fi",
            Some("/no/m.so"),
        ),
        (
            "./a: symbol lookup error: /no/m.so: undefined symbol: f, version V1",
            "f",
            Some("/no/m.so"),
        ),
        (
            "./a: relocation error: /no/m.so: symbol f version V1 not defined in file x.so with link time reference",
            "f",
            Some("/no/m.so"),
        ),
        ("undefined symbol: _Z1fi\t(/no/m.so)", "_Z1fi", Some("/no/m.so")),
        (
            "Failed to load with ImportError('/no/m.so: undefined symbol: _Z1fi')",
            "_Z1fi",
            Some("/no/m.so"),
        ),
        ("/usr/bin/ld: /no/m.so: undefined reference to `f@V1'", "f", Some("/no/m.so")),
        (
            "ld.lld: \x1b[0;31merror: \x1b[0mundefined reference: f(int)\n>>> referenced by /no/m.so (disallowed by --no-allow-shlib-undefined)",
            "f(int)",
            Some("/no/m.so"),
        ),
    ] {
        let mut resolver = Resolver::default();
        resolver.add_log(log);
        let missing = resolver.resolve().missing;
        let read: Vec<_> =
            missing.iter().map(|it| (it.symbol.as_deref(), it.needed_by.as_deref())).collect();
        assert_eq!(read, [(Some(symbol), file)], "{log}");
    }
}

#[test]
fn a_linkers_error_alone_asks_for_the_libraries() {
    let fix = |arguments| run(arguments, "").line("absent")["fix"].to_string();
    for arguments in ["--log ld.bfd.log", "--log ld.bfd.log use.o", "--log ld.lld.log"] {
        assert!(fix(arguments).contains("-L DIR -lNAME"), "{arguments}");
    }
    for arguments in ["--log ld.bfd.log libapi.a", "--log python.log", "use.o"] {
        assert!(fix(arguments).contains("Link use."), "{arguments}");
    }
}

#[test]
fn spaces_from_a_web_page_are_spaces() {
    let pasted =
        |name| fs::read_to_string(format!("{RECORDED}/{name}")).unwrap().replace(' ', "\u{a0}");
    assert_eq!(run("--log - libapi.a", pasted("ld.bfd.log")).causes(), expected(LINUX));
    assert_eq!(
        run("use.o -", pasted("libapi.nm")).lines,
        run("use.o -", pasted("libapi.nm").replace('\u{a0}', " ")).lines
    );
}

#[test]
fn a_library_that_the_linker_cannot_find() {
    for (log, library) in [
        ("/usr/bin/ld: cannot find -lfoo: No such file or directory", "-lfoo"),
        ("/usr/bin/ld.gold: error: cannot find -lfoo", "-lfoo"),
        ("ld.lld: error: unable to find library -lfoo", "-lfoo"),
        ("mold: fatal: library not found: foo", "-lfoo"),
        ("ld: library not found for -lfoo", "-lfoo"),
        ("ld: library 'foo' not found", "-lfoo"),
        ("LINK : fatal error LNK1181: cannot open input file 'foo.lib'", "foo.lib"),
        ("lld-link: error: could not open 'foo.lib': No such file or directory", "foo.lib"),
    ] {
        let run = run("--log -", log);
        assert_eq!((run.lines.len(), &run.lines[0]["text"]), (1, &library.into()), "{log}");
    }
}

#[test]
fn a_library_that_the_loader_missed_is_looked_for_where_the_user_says() {
    let log = "ImportError: libv.so: cannot open shared object file: No such file or directory";
    let fix = |arguments| run(arguments, log).lines[0]["fix"].to_string();
    assert!(fix("--log - -Llib").contains("Install libv.so"));
    assert!(fix("--log - -Llib -Lnew").contains("Add new to the loader's path"));
    assert!(fix("--log - old/libv.so").contains("Add old to the loader's path"));
}

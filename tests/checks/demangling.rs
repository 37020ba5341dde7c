//! Demangling in every style.

use kmangle::{Abi, Compiler, Demangler, Error, ErrorKind, Gpu, Limits, Options, Style, Symbol};

use super::parts::parts_agree;
use super::{Choices, options};

pub fn itanium(symbol: &[u8]) {
    let mut choices = Choices::for_input(symbol);
    for style in [Style::Llvm, Style::Gnu] {
        let text = Demangler::new(options(|it| (it.style, it.gpu) = (style, Gpu::Raw)))
            .demangle_bytes(symbol)
            .map(<[u8]>::len);
        is_in_bounds(symbol, text);
    }
    let options = options(|it| {
        it.style = *choices.pick(&[Style::Llvm, Style::Gnu]);
        [it.params, it.verbose] = [(); 2].map(|()| !choices.one_in(4));
        [it.types, it.strip_underscore] = [(); 2].map(|()| choices.one_in(8));
    });
    every_way(symbol, options, &mut choices);
    shortcuts_agree(symbol);
}

pub fn msvc(symbol: &[u8]) {
    let mut choices = Choices::for_input(symbol);
    let options = options(|it| {
        it.gpu = *choices.pick(&[Gpu::Annotate, Gpu::Raw]);
        [it.params, it.access_specifier, it.calling_convention] =
            [(); 3].map(|()| !choices.one_in(4));
        [it.return_type, it.member_type, it.variable_type] = [(); 3].map(|()| !choices.one_in(4));
    });
    every_way(symbol, options, &mut choices);
    shortcuts_agree(symbol);
}

/// `demangle` and `entity` take shortcuts, and `parse` takes none. Returns whether `symbol` is valid.
pub fn shortcuts_agree(symbol: &[u8]) -> bool {
    let mut choices = Choices::for_input(symbol);
    let usual = options(|it| it.limits.steps = Limits::default().steps);
    let mut other = usual.clone();
    other.gpu = *choices.pick(&[Gpu::Annotate, Gpu::Strip, Gpu::Raw]);
    other.style = *choices.pick(&[Style::Llvm, Style::Gnu, Style::Gnu]);
    other.compiler = choices.one_in(3).then(|| *choices.pick(Compiler::KNOWN));
    [other.verbose, other.access_specifier, other.member_type] =
        [(); 3].map(|()| choices.one_in(2));
    [other.calling_convention, other.return_type, other.variable_type] =
        [(); 3].map(|()| !choices.one_in(4));
    [usual, other].into_iter().all(|options| {
        let mut demangler = Demangler::new(options);
        let shown = symbol.escape_ascii();
        match (demangler.demangle(symbol).map(String::from), demangler.parse(symbol)) {
            (Ok(text), Ok(parsed)) => {
                assert_eq!(text, parsed.text(), "{shown}");
                if !hides_suffix(&parsed) {
                    assert_eq!(
                        demangler.entity(symbol),
                        Ok(parsed.entity().unwrap_or("")),
                        "{shown}"
                    );
                }
                true
            }
            (Ok(_), Err(error)) => {
                let is_excused = error.kind().is_limit() || error.kind() == ErrorKind::NotUtf8;
                assert!(is_excused, "only the shortcut reads {shown}: {error}");
                false
            }
            // Any word parses as a C name.
            (Err(error), Ok(parsed)) => {
                assert_eq!(parsed.text(), parsed.input(), "only the parser reads it: {error}");
                false
            }
            (Err(_), Err(_)) => false,
        }
    })
}

/// Every way to read `symbol` gives answers that fit together.
pub(super) fn every_way(symbol: &[u8], options: Options, choices: &mut Choices) {
    let mut demangler = Demangler::new(options.clone());
    let text = demangler.demangle_bytes(symbol).map(Vec::from);
    is_in_bounds(symbol, text.as_ref().map(Vec::len).map_err(|error| *error));

    _ = demangler.demangle_bytes(&symbol[..choices.below(symbol.len() + 1)]);
    let again = demangler.demangle_bytes(symbol).map(Vec::from);
    assert_eq!(again, text, "an earlier symbol changed the answer");

    let parsed = demangler.parse(symbol);
    if let Err(error) = parsed
        && options.params
        && !error.kind().is_limit()
        && error.kind() != ErrorKind::NotUtf8
    {
        assert!(text.is_err(), "only `demangle` reads it: {error}");
    }
    if let Ok(parsed) = parsed {
        parts_agree(&parsed, &mut demangler);
        // It takes as long as all the rest, and has a target of its own.
        if choices.one_in(4) {
            super::view::is_faithful(parsed.input(), &mut demangler);
        }
        match &text {
            _ if !options.params && hides_suffix(&parsed) => {}
            Ok(text) => assert_eq!(parsed.text(), String::from_utf8_lossy(text)),
            // Any word parses as a C name.
            Err(error) => {
                assert_eq!(parsed.text(), parsed.input(), "only `parse` reads it: {error}")
            }
        }
    }
    match choices.below(16) {
        0 => explains(symbol, options),
        1..4 => shortens(symbol, options, choices.below(100)),
        4..8 => tighter_limits_only_refuse(symbol, options, text, choices),
        _ => {}
    }
}

/// Reading the name alone cannot tell a suffix that starts with `@` or `$` from MSVC's own codes.
pub(super) fn hides_suffix(symbol: &Symbol) -> bool {
    symbol.abi() == Abi::Msvc && symbol.suffixes().any(|it| it.starts_with(['@', '$']))
}

fn is_in_bounds(symbol: &[u8], length: Result<usize, Error>) {
    match length {
        Ok(length) => assert!(length <= super::brief_limits().output),
        Err(error) => assert!(error.offset() <= symbol.len(), "{error}"),
    }
}

/// An explanation fails where demangling does, and is safe to print.
fn explains(symbol: &[u8], mut options: Options) {
    options.params = true;
    let mut demangler = Demangler::new(options);
    let explanation = demangler.explain(symbol);
    match demangler.demangle_bytes(symbol).err() {
        Some(error) if error.kind() == ErrorKind::NotMangled => {}
        error => assert_eq!(explanation.error().is_some(), error.is_some(), "{error:?}"),
    }
    let table = explanation.to_string();
    assert!(!table.contains(|it: char| it.is_control() && it != '\n'), "{table:?}");
}

fn shortens(symbol: &[u8], mut options: Options, width: usize) {
    options.short = Some(width);
    if let Ok(short) = Demangler::new(options).demangle(symbol) {
        assert!(short.chars().count() <= width.max(1), "{short} is wider than {width}");
    }
}

fn tighter_limits_only_refuse(
    symbol: &[u8],
    mut options: Options,
    text: Result<Vec<u8>, Error>,
    choices: &mut Choices,
) {
    match choices.below(4) {
        0 => options.limits.input = choices.below(symbol.len() + 1),
        1 => options.limits.depth = choices.below(12) as u32,
        2 => options.limits.steps = choices.below(60) as u32,
        _ => options.limits.output = choices.below(80),
    }
    let limits = options.limits;
    // A name alone may be read without a look at the rest, or with one, which finds its fault.
    let is_in_the_rest = |error| {
        let mut whole = options.clone();
        (whole.params, whole.limits) = (true, super::brief_limits());
        !options.params && Demangler::new(whole).demangle_bytes(symbol) == Err(error)
    };
    match (Demangler::new(options.clone()).demangle_bytes(symbol), text) {
        (Ok(tight), Ok(text)) => {
            assert_eq!(
                String::from_utf8_lossy(tight),
                String::from_utf8_lossy(&text),
                "{limits:?}"
            );
        }
        (Ok(_), Err(error)) => panic!("only {limits:?} gets past: {error}"),
        (Err(error), Ok(_)) => {
            let is_excused = error.kind().is_limit() || is_in_the_rest(error);
            assert!(is_excused, "{limits:?} is blamed on the symbol: {error}");
        }
        (Err(tight), Err(error)) => {
            assert!(tight.kind().is_limit() || tight == error, "{limits:?}: {tight}, not {error}");
        }
    }
}

//! Demangling in every style.

use kmangle::{Abi, Demangler, Error, ErrorKind, Gpu, Limits, Options, Part, Style, Symbol};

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

/// `demangle` and `entity` take shortcuts, though not under the brief limits. `parse` takes none.
/// Returns whether `symbol` is valid.
pub fn shortcuts_agree(symbol: &[u8]) -> bool {
    [Gpu::Annotate, Gpu::Raw].into_iter().all(|gpu| {
        let steps = Limits::default().steps;
        let mut demangler = Demangler::new(options(|it| (it.gpu, it.limits.steps) = (gpu, steps)));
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
            (Err(_), _) => false,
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
        if let Ok(text) = &text
            && (options.params || !hides_suffix(&parsed))
        {
            assert_eq!(parsed.text(), String::from_utf8_lossy(text));
        }
    }
    match choices.below(16) {
        0 => explains(symbol, &demangler),
        1..4 => shortens(symbol, options, choices.below(100)),
        4..8 => tighter_limits_only_refuse(symbol, options, text, choices),
        _ => {}
    }
}

/// Reading the name alone cannot tell a suffix that starts with `@` or `$` from MSVC's own codes.
fn hides_suffix(symbol: &Symbol) -> bool {
    symbol.abi() == Abi::Msvc && symbol.suffixes().any(|it| it.starts_with(['@', '$']))
}

fn is_in_bounds(symbol: &[u8], length: Result<usize, Error>) {
    match length {
        Ok(length) => assert!(length <= super::brief_limits().output),
        Err(error) => assert!(error.offset() <= symbol.len(), "{error}"),
    }
}

fn parts_agree(symbol: &Symbol, demangler: &mut Demangler) {
    use Part::{Name, Params, Qualifiers, ReturnType, Scope, TemplateArgs};
    for part in [ReturnType, Scope, Name, TemplateArgs, Params, Qualifiers] {
        assert_eq!(symbol.part(part), symbol.range(part).map(|range| &symbol.text()[range]));
    }
    assert!(symbol.template_args().all(|it| symbol.part(TemplateArgs).unwrap().contains(it)));
    assert!(symbol.params().all(|it| symbol.part(Params).unwrap().contains(it)));
    assert!(symbol.return_type().is_none_or(|it| it.len() <= symbol.text().len()));
    assert!(symbol.suffixes().chain(symbol.tu_id()).all(|it| symbol.input().contains(it)));
    if demangler.options().gpu != Gpu::Raw && !hides_suffix(symbol) {
        assert_eq!(demangler.role(symbol.input()), Ok(symbol.role()));
    }
    match demangler.entity(symbol.input()) {
        Ok(entity) => assert_eq!(entity, symbol.entity().unwrap_or("")),
        Err(error) => assert!(error.kind().is_limit(), "{error}"),
    }
}

fn explains(symbol: &[u8], demangler: &Demangler) {
    let table = demangler.explain(symbol).to_string();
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
    match (Demangler::new(options).demangle_bytes(symbol), text) {
        (Ok(tight), Ok(text)) => {
            assert_eq!(
                String::from_utf8_lossy(tight),
                String::from_utf8_lossy(&text),
                "{limits:?}"
            );
        }
        (Ok(_), Err(error)) => panic!("only {limits:?} gets past: {error}"),
        (Err(error), Ok(_)) => {
            assert!(error.kind().is_limit(), "{limits:?} is blamed on the symbol: {error}");
        }
        (Err(error), Err(_)) => assert_ne!(error.kind(), ErrorKind::NotReproducible),
    }
}

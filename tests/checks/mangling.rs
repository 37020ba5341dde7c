//! Encoding symbols again: as they are, renamed, and in other roles.

use kmangle::{
    Abi, Demangler, Gpu, MangleError, MangleErrorKind, MangleOptions, Mangled, Mangler, Part, Style,
};

use super::demangling::every_way;
use super::{Choices, brief_limits, options};

/// An identifier that no input is likely to hold.
const FRESH: &str = "Jq7wK3vJ9";

/// A symbol encodes to itself. Renamed, it encodes to a symbol whose text differs by that name
/// alone, and renaming it back gives the first text again.
pub fn round_trip(symbol: &[u8]) {
    let Some(symbol) = as_symbol(symbol) else { return };
    let mut demangler = Demangler::new(options(|it| it.gpu = Gpu::Raw));
    let (Ok(parsed), Ok(again)) = (demangler.parse(symbol), mangle(symbol, |_| {})) else { return };
    if !matches!(parsed.abi(), Abi::Itanium | Abi::Msvc) || symbol.contains(FRESH) {
        return;
    }
    // The mangler knows nvcc's `$kernel$function`, and takes a broken one for C++.
    if symbol.starts_with('$') && kmangle::demangle(symbol).is_err() {
        return;
    }
    assert_eq!(again.symbol(), symbol);

    let mut choices = Choices::for_input(symbol.as_bytes());
    let words = parsed.text().split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let mut names: Vec<_> =
        words.filter(|word| !word.is_empty() && symbol.contains(word)).collect();
    names.push(parsed.part(Part::Name).unwrap_or(FRESH));
    let (old, other) = (*choices.pick(&names), *choices.pick(&names));
    if let Some(merged) = renamed(symbol, old, other) {
        is_sound(&merged);
    }
    let Some(fresh) = renamed(symbol, old, FRESH).filter(|it| it.contains(FRESH)) else { return };
    is_sound(&fresh);
    let mut text_of = |symbol: &str| demangler.demangle(symbol).map(String::from).ok();
    if let Some(back) = renamed(&fresh, FRESH, old).and_then(|back| text_of(&back)) {
        assert_eq!(back, parsed.text(), "through {fresh}");
    }
}

/// Decorations come off without changing the entity, and every sibling names that entity.
pub fn gpu(symbol: &[u8]) {
    let mut choices = Choices::for_input(symbol);
    let options = options(|it| {
        it.gpu = *choices.pick(&[Gpu::Annotate, Gpu::Strip, Gpu::Raw]);
        it.style = *choices.pick(&[Style::Llvm, Style::Gnu]);
        it.params = !choices.one_in(4);
    });
    every_way(symbol, options, &mut choices);

    let Some(symbol) = as_symbol(symbol) else { return };
    let parse = |gpu, symbol| Demangler::new(super::options(|it| it.gpu = gpu)).parse(symbol);
    let Ok(annotated) = parse(Gpu::Annotate, symbol) else { return };
    let stripped = parse(Gpu::Strip, symbol).unwrap();
    assert_eq!((stripped.entity(), stripped.role()), (annotated.entity(), annotated.role()));

    // With a decoration, such a C name would spell the start of a mangled one.
    if annotated.abi() == Abi::C && annotated.base().starts_with(['_', 'Z', '$']) {
        return;
    }
    let family = mangle(symbol, |it| {
        (it.all, it.nvcc, it.rdc) = (true, choices.one_in(4), choices.one_in(4));
        it.cuid = (it.rdc && !it.nvcc).then(|| "abc".into());
        it.block = choices.one_in(8).then(|| 1 + choices.below(3) as u32);
    });
    family.iter().flat_map(Mangled::family).for_each(|(_, sibling)| is_sound(sibling));
}

/// What was encoded can be read, and encodes to itself.
pub(super) fn is_sound(symbol: &str) {
    match Demangler::new(options(|_| {})).parse(symbol) {
        // It may be a keyword, which the mangler takes for C++.
        Ok(parsed) if parsed.abi() == Abi::C && parsed.base() == symbol => return,
        Ok(_) => {}
        Err(error) => return assert!(error.kind().is_limit(), "{symbol} cannot be read: {error}"),
    }
    match mangle(symbol, |_| {}).as_ref().map_err(MangleError::kind) {
        Ok(again) => assert_eq!(again.symbol(), symbol),
        Err(MangleErrorKind::Symbol(kind)) => assert!(kind.is_limit(), "{symbol}: {kind}"),
        Err(_) => assert!(as_symbol(symbol.as_bytes()).is_none(), "{symbol} is taken for C++"),
    }
}

/// `input`, unless the mangler would trim it or take it for C++.
fn as_symbol(input: &[u8]) -> Option<&str> {
    let is_foreign = |it: char| it.is_whitespace() || ['(', ';', '\u{feff}'].contains(&it);
    str::from_utf8(input).ok().filter(|text| !text.contains(is_foreign))
}

fn renamed(symbol: &str, old: &str, new: &str) -> Option<String> {
    let renamed = mangle(symbol, |it| it.renames.push((old.into(), new.into())));
    Some(renamed.ok()?.symbol().into())
}

fn mangle(input: &str, change: impl FnOnce(&mut MangleOptions)) -> Result<Mangled, MangleError> {
    let mut options = MangleOptions::default();
    options.limits = brief_limits();
    change(&mut options);
    Mangler::new(options)?.mangle(input)
}

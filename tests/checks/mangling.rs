//! Encoding symbols again: as they are, renamed, and in other roles.
//!
//! The mangler refuses whatever does not come back as the same bytes. So a broken encoder shows
//! as a refusal, and only a symbol that nobody vouches for may be refused.

use kmangle::{
    Abi, Demangler, ErrorKind, Gpu, MangleError, MangleErrorKind, MangleOptions, Mangled, Mangler,
    Part, Role, Style, Symbol,
};

use super::demangling::every_way;
use super::portable::{Declaration, LINUX, WINDOWS};
use super::{Choices, brief_limits, options};

/// An identifier that no input is likely to hold.
const FRESH: &str = "Jq7wK3vJ9";

const MISREAD: &str = "reading of the result";

/// Any bytes that encode to themselves can be renamed. They also choose a generated declaration.
pub fn round_trip(input: &[u8]) {
    // A declaration takes as long as some fifty symbols.
    if Choices::for_input(input).one_in(256) {
        generated(&mut Choices::Given(input));
    }
    if let Some(symbol) = as_symbol(input).filter(|it| encodes_to_itself(it)) {
        renames(symbol, Origin::Unknown);
    }
}

/// Whether `symbol` is a mangled name that the mangler takes. It must then give the same bytes.
pub fn encodes_to_itself(symbol: &str) -> bool {
    let Ok(parsed) = parse(symbol) else { return false };
    // The mangler knows nvcc's `$kernel$function`, and takes a broken one for C++.
    let is_broken_clone = symbol.starts_with('$') && kmangle::demangle(symbol).is_err();
    matches!(parsed.abi(), Abi::Itanium | Abi::Msvc)
        && !is_broken_clone
        && mangle(symbol, |_| {}).map(|again| assert_eq!(again.symbol(), symbol)).is_ok()
}

/// A symbol that a compiler wrote encodes to itself, and no rename or sibling of it is refused.
pub fn canonical(symbol: &str) {
    assert_eq!(mangle(symbol, |_| {}).unwrap().symbol(), symbol);
    renames(symbol, Origin::Compiler);
    siblings(symbol, |_| {});
}

/// The symbols of a generated declaration are canonical, and an edit of one gives the symbol of
/// the declaration with that edit.
pub fn generated(choices: &mut Choices) {
    let declaration = Declaration::new(choices);
    let Declaration(source) = &declaration;
    let edited = |old, new| Declaration(source.replace(old, new));
    for target in [LINUX, WINDOWS] {
        let Some(symbol) = declaration.modelled_symbol(target) else { continue };
        canonical(&symbol);
        if source.contains("f( ") {
            let stub = edited("f( ", "__device_stub__f( ").symbol(target);
            assert_eq!(parse(&symbol).unwrap().sibling(Role::Stub).unwrap(), stub);
            assert_eq!(parse(&stub).unwrap().sibling(Role::Handle).unwrap(), symbol);
        }
    }
    // MSVC spells an enumeration and a class differently, so there the two never become one.
    let merged = renamed(&declaration.symbol(LINUX), "E", "B").unwrap();
    assert_eq!(merged, edited("ns::E", "ns::B").symbol(LINUX));
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Compiler,
    /// It may hold what no compiler writes, such as an identifier where a code belongs.
    Unknown,
}

/// A rename makes the encoder work the compression out anew, where a parsed symbol brings its own.
/// One that changes nothing gives the same bytes, and another changes the text by that name alone.
fn renames(symbol: &str, origin: Origin) {
    let parsed = parse(symbol).unwrap();
    if symbol.contains(FRESH) {
        return;
    }
    let rename = |symbol: &str, old: &str, new: &str| match renamed(symbol, old, new) {
        Ok(renamed) => Some(renamed),
        Err(error) if is_limit(&error) || error.message().contains("MD5") => None,
        Err(error) if error.message().contains("the compiler gives this symbol its name") => None,
        Err(error) if origin == Origin::Unknown && is_misfit(&error) => None,
        Err(_) if spells_odd_kernel(symbol) => None,
        Err(error) => panic!("{symbol} with {old}={new}: {error}"),
    };
    // The second also spells the abbreviations of `std` out, and finds them again.
    let same: &[_] = if origin == Origin::Compiler { &[FRESH, "std"] } else { &[FRESH] };
    for same in same.iter().filter_map(|name| rename(symbol, name, name)) {
        assert_eq!(same, symbol, "a rename to the same name");
    }

    let mut choices = Choices::for_input(symbol.as_bytes());
    let words = parsed.text().split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let mut names: Vec<_> = words.filter(|word| symbol.contains(word)).collect();
    names.extend(parsed.part(Part::Name).into_iter().chain(["unused"]));
    names.retain(|name| is_identifier(name));
    let (old, other) = (*choices.pick(&names), *choices.pick(&names));
    if let Some(merged) = rename(symbol, old, other) {
        is_sound(&merged);
    }
    let Some(fresh) = rename(symbol, old, FRESH).filter(|it| it.contains(FRESH)) else { return };
    is_sound(&fresh);
    // A longer name may take the text past its limit.
    let Ok(reread) = parse(&fresh) else { return };
    // Only some C names show that the underscore before them is the platform's.
    if origin == Origin::Unknown && reread.text().contains(&format!("_{FRESH}")) {
        return;
    }
    // Compression that compilers read differently may now be read otherwise, but not in silence.
    if origin == Origin::Unknown && !reread.alternatives().is_empty() {
        return assert!(is_noted(&fresh, FRESH, old, "reading"), "{fresh}");
    }
    let Some(back) = rename(&fresh, FRESH, old) else { return };
    match origin {
        Origin::Compiler => assert_eq!(back, symbol, "through {fresh}"),
        Origin::Unknown if parse(&back).unwrap().text() == parsed.text() => {}
        Origin::Unknown => assert!(
            is_noted(symbol, old, FRESH, MISREAD) || is_noted(&fresh, FRESH, old, MISREAD),
            "{symbol} comes back from {fresh} as {back}"
        ),
    }
}

/// Whether a rename is refused or has a note with `words`.
fn is_noted(symbol: &str, old: &str, new: &str, words: &str) -> bool {
    let renamed = mangle(symbol, |it| it.renames.push((old.into(), new.into())));
    renamed.iter().all(|it| it.notes().any(|note| note.contains(words)))
}

/// Whether `symbol` holds the name of a kernel, as nvcc's stubs and clones do, that does not encode
/// to its own bytes. The symbol is then copied, but may not be edited.
fn spells_odd_kernel(symbol: &str) -> bool {
    let after = |lead: &'static str| {
        symbol.match_indices(lead).map(move |(at, _)| &symbol[at + lead.len()..])
    };
    let in_stubs =
        after("__device_stub_").flat_map(|rest| (1..=rest.len()).filter_map(|end| rest.get(..end)));
    let in_clones =
        after("$").flat_map(|rest| rest.match_indices('$').map(|(end, _)| &rest[..end]));
    let mut mangler = Mangler::new(MangleOptions::default()).unwrap();
    let is_odd = |kernel| {
        let refusal = MangleErrorKind::Symbol(ErrorKind::NotReproducible);
        mangler.mangle_symbol(kernel).is_err_and(|error| error.kind() == refusal)
    };
    in_stubs.chain(in_clones).any(is_odd)
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

fn is_limit(error: &MangleError) -> bool {
    matches!(error.kind(), MangleErrorKind::Symbol(kind) if kind.is_limit())
}

/// Whether an edit gave bytes that cannot be read, as opposed to read and not encoded.
fn is_misfit(error: &MangleError) -> bool {
    matches!(error.kind(), MangleErrorKind::Undetermined | MangleErrorKind::Symbol(_))
        && !error.message().contains(&ErrorKind::NotReproducible.to_string())
}

/// Decorations come off without changing the entity, and every sibling is sound.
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
    if mangle(symbol, |_| {}).is_err() {
        return;
    }
    siblings(symbol, |it| {
        (it.nvcc, it.rdc) = (choices.one_in(4), choices.one_in(4));
        it.cuid = (it.rdc && !it.nvcc).then(|| "abc".into());
        it.block = choices.one_in(8).then(|| 1 + choices.below(3) as u32);
    });
}

/// The family of a symbol that encodes to itself is given, and all its members are sound.
fn siblings(symbol: &str, change: impl FnOnce(&mut MangleOptions)) {
    let family = mangle(symbol, |it| {
        it.all = true;
        change(it);
    });
    let family = match family {
        Ok(family) => family,
        Err(error) if is_limit(&error) || error.kind() == MangleErrorKind::NoSuchRole => return,
        Err(error) if is_misfit(&error) || spells_odd_kernel(symbol) => return,
        Err(error) => panic!("the family of {symbol}: {error}"),
    };
    // A member that cannot be encoded is left out with a note.
    let refusal = ErrorKind::NotReproducible.to_string();
    assert!(family.notes().all(|note| !note.contains(&refusal)), "{family:?}");
    family.family().for_each(|(_, sibling)| is_sound(sibling));
}

/// What was encoded can be read, and encodes to itself.
pub(super) fn is_sound(symbol: &str) {
    match parse(symbol) {
        // It may be a keyword, which the mangler takes for C++.
        Ok(parsed) if parsed.abi() == Abi::C && parsed.base() == symbol => return,
        Ok(_) => {}
        Err(error) => return assert!(error.kind().is_limit(), "{symbol} cannot be read: {error}"),
    }
    match mangle(symbol, |_| {}).as_ref().map_err(MangleError::kind) {
        Ok(again) if again.declared().is_none() => assert_eq!(again.symbol(), symbol),
        Err(MangleErrorKind::Symbol(kind)) => assert!(kind.is_limit(), "{symbol}: {kind}"),
        _ => assert!(as_symbol(symbol.as_bytes()).is_none(), "{symbol} is taken for C++"),
    }
}

/// `input`, unless the mangler would trim it or take it for C++.
fn as_symbol(input: &[u8]) -> Option<&str> {
    let is_foreign = |it: char| it.is_whitespace() || ['(', ';', '\u{feff}'].contains(&it);
    str::from_utf8(input).ok().filter(|text| !text.contains(is_foreign))
}

fn parse(symbol: &str) -> Result<Symbol, kmangle::Error> {
    Demangler::new(options(|_| {})).parse(symbol)
}

fn renamed(symbol: &str, old: &str, new: &str) -> Result<String, MangleError> {
    Ok(mangle(symbol, |it| it.renames.push((old.into(), new.into())))?.symbol().into())
}

fn mangle(input: &str, change: impl FnOnce(&mut MangleOptions)) -> Result<Mangled, MangleError> {
    let mut options = MangleOptions::default();
    options.limits = brief_limits();
    change(&mut options);
    Mangler::new(options)?.mangle(input)
}

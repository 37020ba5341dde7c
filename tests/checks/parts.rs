//! The parts of a symbol, against its text.

use kmangle::{Demangler, Gpu, Part, Symbol};

use super::demangling::hides_suffix;

/// The parts lie in the text in their order, with the punctuation of C++ between and around them.
pub(super) fn parts_agree(symbol: &Symbol, demangler: &mut Demangler) {
    use Part::{Name, Params, Qualifiers, ReturnType, Scope, TemplateArgs};
    let text = symbol.text();
    let mut last = None;
    for part in [ReturnType, Scope, Name, TemplateArgs, Params, Qualifiers] {
        let Some(range) = symbol.range(part) else { continue };
        if let Some((earlier, end)) = last.replace((part, range.end)) {
            let between = text.get(end..range.start);
            let between = between.unwrap_or_else(|| panic!("{earlier:?} overlaps {part:?}"));
            let is_joined = earlier != Scope || between.trim_start_matches(' ').starts_with("::");
            assert!(is_joined, "{between:?} follows the scope in {text}");
        }
    }
    is_list(symbol.part(TemplateArgs), ['<', '>'], symbol.template_args());
    is_list(symbol.part(Params), ['(', ')'], symbol.params());
    if let (Some(whole), Some(start)) = (symbol.return_type(), symbol.part(ReturnType)) {
        assert!(
            whole.trim_start_matches(' ').starts_with(start),
            "{whole} does not start with {start}"
        );
    }

    let suffixes: String = symbol.suffixes().collect();
    let mut rest = symbol.input().chars();
    assert!(suffixes.chars().all(|it| rest.any(|own| own == it)), "{suffixes} is out of order");
    if demangler.options().gpu != Gpu::Raw && !hides_suffix(symbol) {
        assert_eq!(demangler.role(symbol.input()), Ok(symbol.role()));
    }
    match demangler.entity(symbol.input()) {
        Ok(entity) => assert_eq!(entity, symbol.entity().unwrap_or("")),
        Err(error) => assert!(error.kind().is_limit(), "{error}"),
    }
}

/// The items, with commas and brackets, make the whole list. An empty pack may leave a comma,
/// and the `this` of an explicit object parameter is no part of its type.
fn is_list<'a>(list: Option<&str>, [open, close]: [char; 2], items: impl Iterator<Item = &'a str>) {
    let items = Vec::from_iter(items).join(",");
    let essence = |text: &str| text.replace("this ", "").replace([',', ' '], "");
    match list.map(essence) {
        None => assert_eq!(items, ""),
        Some(list) if list == "(void)" && items.is_empty() => {}
        Some(list) => assert_eq!(list, format!("{open}{}{close}", essence(&items))),
    }
}

//! The typed view of any symbol that can be read.

use kmangle::view::{Builtin, Entity, Key, Type};
use kmangle::{Compiler, Demangler};

use super::{Choices, options};

/// An identifier that no input is likely to hold.
const FRESH: &str = "Jq7wK3vJ9";

/// A symbol that is written from an edited view has that edit, and no other.
pub fn view(input: &[u8]) {
    let Ok(symbol) = str::from_utf8(input) else { return };
    let mut demangler = Demangler::new(options(|_| {}));
    let Ok(view) = demangler.view(symbol) else { return };
    is_faithful(symbol, &mut demangler);
    let mut read = |written: &str| match demangler.view(written) {
        Err(error) if error.kind().is_limit() => None,
        read => Some(read.unwrap_or_else(|error| panic!("{symbol} became {written}: {error}"))),
    };
    let mut choices = Choices::for_input(input);
    let target =
        *choices.pick(&["x86_64-linux-gnu", "arm64-apple-macos", "x86_64-pc-windows-msvc"]);
    if let Ok(written) = view.symbol_for(target.parse().unwrap(), *choices.pick(Compiler::KNOWN))
        && view.function.is_some()
    {
        read(&written);
    }

    // An operator has a fixed count of operands.
    let (mut longer, is_named) = (view.clone(), view.name.identifier().is_some());
    let Some(function) = longer.function.as_mut().filter(|_| is_named) else { return };
    function.parameters.push(Type::declared(Key::Struct, [FRESH]));
    let count = |it: &Entity| it.function.as_ref().map(|function| function.parameters.len());
    let Some(mut again) = longer.symbol().ok().as_deref().and_then(read) else { return };
    assert_eq!(count(&again), count(&longer), "{symbol} became {again}");
    assert!(again.diff(&view).cause.is_some(), "{symbol} is taken for {again}");
    again.function.as_mut().and_then(|function| function.parameters.pop());
    if let (Ok(back), Ok(_)) = (again.symbol(), view.symbol()) {
        assert_eq!(back, symbol);
    }
}

/// The symbol has a view, which gives no other symbol, and in which a change can be taken back.
pub(super) fn is_faithful(symbol: &str, demangler: &mut Demangler) {
    let view = match demangler.view(symbol) {
        Ok(view) => view,
        Err(error) => {
            // An identifier may end in the middle of a character that the next one completes.
            let is_excused = error.kind().is_limit() || !symbol.is_ascii();
            return assert!(is_excused, "{symbol} has no view: {error}");
        }
    };
    assert_eq!(view.diff(&view).cause, None, "{symbol}");
    _ = view.to_string();
    let Ok(written) = view.symbol() else { return };
    assert_eq!(written, symbol);
    if symbol.contains(FRESH) {
        return;
    }

    let (int, class) = (Type::from(Builtin::Int), Type::declared(Key::Enum, [FRESH]));
    let mut changed = view.clone();
    let count = changed.replace_type(&int, &class);
    if let Ok(written) = changed.symbol() {
        assert_eq!(written != symbol, count > 0, "{symbol} became {written}");
    }
    assert_eq!(changed.replace_type(&class, &int), count, "{symbol}");
    assert!(changed.symbol().ok().is_none_or(|written| written == symbol), "{symbol}");
}

//! Whole names, mangled or not, and the files that profilers export them in.

use kmangle::{Demangler, Gpu, Namer, Reading};

use super::{Choices, options};

/// Labels and short names keep to their width, and a label goes by the canonical name alone.
pub fn text(input: &[u8]) {
    let mut choices = Choices::for_input(input);
    let name = String::from_utf8_lossy(input);
    let name = name.trim_ascii();
    let width = Namer::NARROWEST_LABEL + choices.below(100);
    let whole = options(|it| {
        it.gpu = *choices.pick(&[Gpu::Annotate, Gpu::Annotate, Gpu::Strip, Gpu::Raw]);
        it.params = !choices.one_in(4);
    });

    let mut namer = Namer::new(whole.clone()).labels(width);
    let (label, error) = namer.checked_name(name);
    let label = label.to_owned();
    assert!(label.chars().count() <= width, "{label} is wider than {width}");
    assert_eq!(label.is_empty(), name.is_empty());
    assert_eq!(namer.canonical(name).err(), error);
    let canonical = namer.canonical(name).unwrap_or_else(|_| name.into());
    if label != canonical {
        let narrowest = Namer::new(whole.clone()).labels(0).name(name).to_owned();
        assert!(hash_of(&label).is_some(), "{label} has no hash, and is not {canonical}");
        assert_eq!(hash_of(&label), hash_of(&narrowest), "the hash depends on the width");
    }

    let mut short = whole.clone();
    short.short = Some(1 + choices.below(100));
    let text = Namer::new(short.clone()).name(name).to_owned();
    assert!(Some(text.chars().count()) <= short.short, "{text} is wider than {:?}", short.short);

    let mut namer = Namer::new(whole.clone());
    match namer.read(name) {
        Ok(Reading::Other) => assert_eq!(namer.name(name), name),
        Ok(Reading::Text(parts)) => assert!(!parts.name.is_empty() && !namer.name(name).is_empty()),
        Ok(Reading::Symbol(symbol)) => {
            let mut demangler = Demangler::new(whole);
            assert!(namer.name(name).starts_with(demangler.demangle(symbol.input()).unwrap()));
        }
        _ => {}
    }
}

fn hash_of(label: &str) -> Option<&str> {
    label.rsplit_once(" #").map(|(_, hash)| hash).filter(|hash| hash.len() == 10)
}

/// Nothing changes in a file that has no names to rewrite, however it is cut into reads, and JSON
/// stays valid in any case.
#[cfg(feature = "profile")]
pub fn profile(input: &[u8]) {
    use std::io::Read;

    let mut choices = Choices::for_input(input);
    let cut = choices.below(input.len() + 1);
    let rewrite = |is_json: bool, input: &mut dyn Read| {
        let (mut namer, mut output) = (Namer::new(options(|_| {})), Vec::new());
        let result = match is_json {
            true => namer.rewrite_field("A", input, &mut output, |_| {}),
            false => namer.rewrite_column("A", input, &mut output, |_| {}),
        };
        result.map(|()| output).map_err(|error| error.to_string())
    };
    for is_json in [false, true] {
        let whole = rewrite(is_json, &mut &*input);
        // The start of a table is read ahead, so a cut in it is seldom worth the time.
        if is_json || choices.one_in(16) {
            assert_eq!(whole, rewrite(is_json, &mut input[..cut].chain(&input[cut..])));
        }
        let Ok(output) = whole else { continue };
        assert!(rewrite(is_json, &mut &*output).is_ok(), "{} is broken", output.escape_ascii());
        if !input.iter().any(|byte| b"_?.$=+-@[\\".contains(byte)) {
            assert!(output == input, "{} has changed", output.escape_ascii());
        }
    }
}

//! Mangling C++.

use kmangle::{ErrorKind, Language, MangleOptions, Mangled, Mangler};

use super::mangling::is_sound;
use super::{Choices, brief_limits};

const PLATFORMS: [(&str, Option<Language>); 8] = [
    ("x86_64-linux-gnu", None),
    ("x86_64-linux-gnu", Some(Language::Hip)),
    ("x86_64-pc-windows-msvc", None),
    ("x86_64-pc-windows-msvc", Some(Language::Hip)),
    ("i686-pc-windows-msvc", None),
    ("i686-w64-windows-gnu", None),
    ("arm64-apple-macos", None),
    ("amdgcn-amd-amdhsa", Some(Language::OpenCl)),
];

/// Whatever is mangled demangles and encodes to itself, and a refusal points into the source.
pub fn declarations(source: &[u8]) {
    let mut choices = Choices::for_input(source);
    let source = &*String::from_utf8_lossy(source);
    let (target, language) = *choices.pick(&PLATFORMS);
    let mut options = MangleOptions::default();
    (options.target, options.language) = (Some(target.parse().unwrap()), language);
    (options.all, options.limits) = (choices.one_in(4), brief_limits());
    options.source = Some("k.cpp".into());
    let mut mangler = Mangler::new(options).unwrap();

    let answers = match (choices.below(4), source.rsplit_once('\n')) {
        (0, _) => vec![mangler.mangle(source)],
        (1, Some((header, last))) => {
            mangler.set_header(header);
            vec![mangler.instantiate(last), mangler.mangle(last)]
        }
        _ => mangler.read_header(source),
    };
    // With no address space in sight, the slots of OpenCL's unspelled one are not counted.
    let is_sound = |symbol: &str| {
        let may_be_uncounted = language == Some(Language::OpenCl) && !symbol.contains("U3AS");
        let is_dangling =
            || kmangle::demangle(symbol).is_err_and(|it| it.kind() == ErrorKind::BadReference);
        if !(may_be_uncounted && is_dangling()) {
            is_sound(symbol);
        }
    };
    for answer in answers {
        match answer {
            Ok(mangled) if is_compiler_made(mangled.symbol(), &mangled, source) => {
                is_sound(mangled.symbol());
                let siblings = mangled.family().map(|(_, sibling)| sibling);
                siblings.filter(|it| is_compiler_made(it, &mangled, source)).for_each(is_sound);
            }
            Ok(_) => {}
            Err(error) => {
                assert!(!error.message().is_empty(), "{error:?}");
                assert!(error.line_and_column().is_none_or(|it| is_in(source, it)), "{error:?}");
            }
        }
    }
}

/// Whether a line and a column are in `source` or just past it. A line marker may say anything.
fn is_in(source: &str, (line, column): (u32, u32)) -> bool {
    let lines = || source.split(['\n', '\r']);
    let widest = source.split('\n').map(str::len).max().unwrap_or(0);
    source.contains('#')
        || (1..=lines().count()).contains(&(line as usize))
            && (1..=widest + 1).contains(&(column as usize))
}

/// A label or a C name is whatever the source says, and may look like a broken symbol. A variable
/// that MSVC mangles has a C name on the device.
fn is_compiler_made(symbol: &str, mangled: &Mangled, source: &str) -> bool {
    let is_c_name = |name| symbol.split(['@', '.']).any(|it| it.ends_with(name));
    !source.contains("asm")
        && mangled.declared().is_some_and(|name| {
            let identifier = name.rsplit("::").next().unwrap_or(name);
            symbol.starts_with('?') || !is_c_name(identifier)
        })
}

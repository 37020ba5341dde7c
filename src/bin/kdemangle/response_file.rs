//! `@FILE` on the command line.

use std::ffi::OsString;
use std::path::Path;

use crate::common::{Fatal, read_file};

/// Files may name further files. This stops one that names itself.
const MOST_FILES: usize = 256;

/// `arguments` with each `@FILE` replaced by the words of that file. As with c++filt, one that
/// names no file stays as it is, since `@f@8` is a symbol.
pub fn expand(arguments: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, Fatal> {
    let mut pending: Vec<_> = arguments.collect();
    pending.reverse();
    let (mut expanded, mut files) = (Vec::new(), 0);
    while let Some(argument) = pending.pop() {
        let path = argument.to_str().and_then(|text| text.strip_prefix('@')).map(Path::new);
        let Some(path) = path.filter(|path| path.exists()) else {
            expanded.push(argument);
            continue;
        };
        files += 1;
        if files > MOST_FILES {
            return Err(Fatal::unreadable(
                path,
                format!("more than {MOST_FILES} @FILEs, as in a cycle"),
            ));
        }
        let words = shlex::split(&read_file(path)?.replace('\r', "\n"))
            .ok_or_else(|| Fatal::unreadable(path, "it has an unclosed quote"))?;
        pending.extend(words.into_iter().rev().map(OsString::from));
    }
    Ok(expanded)
}

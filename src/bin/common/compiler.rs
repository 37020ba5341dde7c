//! The value of `--compiler`.

use kmangle::{Compiler, UnknownCompiler};

use super::Diagnostic;

/// The compiler called `name`. Says which version is taken if `name` has none.
pub fn compiler(name: &str) -> Result<Compiler, UnknownCompiler> {
    let compiler: Compiler = name.parse()?;
    let has_version = |name: &str| name.contains(|it: char| it.is_ascii_digit());
    if has_version(&compiler.to_string()) && !has_version(name) {
        let name = name.trim();
        Diagnostic::note(format!(
            "`{name}` names no version: assuming {compiler}; for another, write `{name}-N`"
        ))
        .report();
    }
    Ok(compiler)
}

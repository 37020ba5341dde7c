//! What is known without an include. Each name has a scrap of C++, which is read only when a
//! lookup finds nothing else, so a text's own declarations win and start-up costs nothing.

mod gpu;
mod macros;
mod platform;
mod standard;

use alloc::string::String;

pub(super) use macros::{Predefined, predefined};

use standard::Library;

use super::error::{Outcome, refuse};
use super::lex::{Preprocessor, Tokens};
use super::model::{ScopeId, ScopeKind, TemplateKind};
use super::target::System;
use super::unit::{Context, Mode};
use super::{Language, Target, Unit};

impl Unit {
    pub(super) fn is_std(&self, scope: ScopeId) -> bool {
        let scope = &self.scopes[scope];
        scope.parent == Some(self.global)
            && scope.kind != ScopeKind::Class
            && scope.name.as_deref() == Some("std")
    }

    /// Declares `name`, if it is built in to `scope` and was not sought before.
    pub(super) fn load_prelude(&mut self, scope: ScopeId, name: &str) -> Outcome<bool> {
        let Some(text) = self.prelude_text(scope, name)? else { return Ok(false) };
        if !self.loaded.insert(text.as_str().into()) {
            return Ok(false);
        }
        let mut tokens = Preprocessor::default().run(&text, &self.settings)?;
        for token in alloc::sync::Arc::get_mut(&mut tokens).into_iter().flatten() {
            token.place.line = 0;
        }
        let context = Context::at(self.global, Mode::Prelude);
        self.nested(|unit| {
            unit.within(context, |unit| unit.translation_unit(Tokens::new(&tokens)))
        })?;
        if let Some(id) = self.own_template(self.global, name) {
            match name {
                "__make_integer_seq" => self.templates[id].kind = TemplateKind::IntegerSequence,
                "__type_pack_element" => self.templates[id].kind = TemplateKind::PackElement,
                _ => {}
            }
        }
        Ok(true)
    }

    fn prelude_text(&self, scope: ScopeId, name: &str) -> Outcome<Option<String>> {
        let (target, language) = (self.settings.data_model(), self.settings.language);
        if scope != self.global {
            let in_version = self.scopes[scope].parent.is_some_and(|parent| self.is_std(parent));
            return Ok(match self.scope_name(scope) {
                // This is libc++, whatever the target's own library is.
                "__1" if in_version => standard::text(name, Library::Llvm, target),
                "__cxx11" if in_version => standard::text(name, Library::Gnu, target),
                _ if self.is_std(scope) => standard::text(name, Library::of(target), target),
                _ => None,
            });
        }
        if language == Language::Cuda
            && self.preprocessor.includes_hip
            && gpu::vector(name).is_some()
        {
            refuse!(
                Unknown,
                "`{name}` is one type in CUDA and another in HIP, whose header is included here; \
                 say which with -x"
            );
        }
        // OpenCL's `long` has 64 bits everywhere.
        let target = if language == Language::OpenCl {
            Target { system: System::Gpu, ..target }
        } else {
            target
        };
        Ok(gpu::text(name, language).or_else(|| platform::text(name, target)))
    }
}

/// The text in the first row of `table` that lists `name`, with the name in place of `$`.
fn row(table: &[(&str, &str)], name: &str) -> Option<String> {
    let (_, text) =
        table.iter().find(|(names, _)| names.split(' ').any(|listed| listed == name))?;
    Some(text.replace('$', name))
}

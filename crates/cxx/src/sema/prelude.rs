//! Declaring the built-in names, each when it is first sought.

use alloc::string::String;

use super::Sema;
use crate::error::{Outcome, Remedy, fault};
use crate::lex::{Directives, Preprocessor};
use crate::model::*;
use crate::prelude::{Library, gpu, platform, standard};
use crate::target::System;
use crate::{Language, Target};

impl Sema {
    /// Declares `name`, if it is built in to `scope` and was not sought before.
    pub(super) fn load_prelude(&mut self, scope: ScopeId, name: &str) -> Outcome<bool> {
        let Some(text) = self.prelude_text(scope, name)? else { return Ok(false) };
        if self.loaded.insert(text.as_str().into(), ()).is_some() {
            return Ok(false);
        }
        let mut tokens = Preprocessor::default().run(
            &text,
            &self.settings,
            &mut Directives::default(),
            false,
        )?;
        for token in alloc::sync::Arc::get_mut(&mut tokens).into_iter().flatten() {
            token.place.line = 0;
        }
        let outer = core::mem::replace(&mut self.in_prelude, true);
        let read = self.in_frame(super::Frame::at(self.frame.view), |sema| {
            sema.nested(|sema| sema.reader.prelude(sema, &tokens))
        });
        self.in_prelude = outer;
        read?;
        if let Some(id) = self.own_template(self.global, name) {
            match name {
                "__make_integer_seq" => {
                    self.model.templates[id].kind = TemplateKind::IntegerSequence
                }
                "__type_pack_element" => self.model.templates[id].kind = TemplateKind::PackElement,
                _ => {}
            }
        }
        Ok(true)
    }

    fn prelude_text(&self, scope: ScopeId, name: &str) -> Outcome<Option<String>> {
        let (target, language) = (self.settings.data_model(), self.settings.language);
        if scope != self.global && self.in_system_header {
            return Ok(None);
        }
        if scope != self.global {
            let in_version = self.scopes[scope].parent.is_some_and(|parent| self.is_std(parent));
            return Ok(match self.scope_name(scope) {
                // This is libc++, whatever the target's own library is.
                _ if in_version
                    && let Some(version) = ["__1", "__2", "__ndk1"]
                        .into_iter()
                        .find(|&it| it == self.scope_name(scope)) =>
                {
                    standard::text(name, Library::Llvm(version), target)
                }
                "__cxx11" if in_version && self.library != Library::OldGnu => {
                    standard::text(name, Library::Gnu, target)
                }
                _ if self.is_std(scope) => standard::text(name, self.library, target),
                _ => None,
            });
        }
        if language == Language::Cuda && self.directives.includes_hip && gpu::vector(name).is_some()
        {
            let fault = fault!(
                NotModelled,
                "`{name}` is one type in CUDA and another in HIP, whose header is included here"
            );
            return Err(fault.with_remedy(Remedy::Language));
        }
        if name.contains("INT_FAST") && !self.spelling().has_clang_types {
            return Ok(None);
        }
        if name == "std"
            && let Library::Llvm(version) = self.library
        {
            return Ok(Some(alloc::format!("namespace std {{ inline namespace {version} {{}} }}")));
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

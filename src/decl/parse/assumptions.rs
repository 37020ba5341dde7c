//! Undeclared names. Demangled text declares nothing, so there a name may be taken for a class,
//! but only where the symbol is the same whatever class it is.

use super::names::{Path, Qualifier};
use crate::decl::Unit;
use crate::decl::error::{Fault, Outcome, fault, refuse};
use crate::decl::lex::Tokens;
use crate::decl::model::*;
use crate::decl::unit::{Context, Mode};

/// Whether a name is spelled as typedefs commonly are: `real_t`, `size_type`, `uint`, `u32`.
fn looks_like_typedef(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_sized = matches!(&name[stem.len()..], "8" | "16" | "32" | "64" | "128");
    name.ends_with("_t")
        || name.ends_with("_type")
        || matches!(stem, "uint" | "uchar" | "ushort" | "ulong" | "byte" | "real" | "half")
        || is_sized && matches!(stem, "u" | "i" | "s" | "f" | "int" | "float" | "fp" | "bf")
        || matches!(
            name,
            "BOOL"
                | "BYTE"
                | "WORD"
                | "DWORD"
                | "UINT"
                | "LONG"
                | "ULONG"
                | "HANDLE"
                | "HRESULT"
                | "REAL"
        )
}

impl Unit {
    /// Does `work` with no name assumed.
    pub(super) fn within_header<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { mode: Mode::Header, ..self.context }, work)
    }

    pub(super) fn reads_text(&self) -> bool {
        matches!(self.context.mode, Mode::Input | Mode::Query)
    }

    pub(super) fn undeclared(&mut self, path: &Path) -> Fault {
        let name = path.name.clone().unwrap_or_default();
        match path.qualifier {
            Some(Qualifier::Scope(scope)) => self.missing_member(scope, &name),
            _ if !name.bytes().any(|byte| byte.is_ascii_lowercase()) && name.len() > 2 => {
                fault!(
                    Unknown,
                    "`{name}` is not declared; it may be a macro, which is not defined here"
                )
            }
            _ => fault!(Unknown, "`{name}` is not declared"),
        }
    }

    /// The scope that the undeclared name at the end of `path` must be in.
    fn assumed_home(&mut self, path: &Path) -> Outcome<ScopeId> {
        let name = path.name.clone().unwrap_or_default();
        let is_open = |scope: &Scope| scope.assumed || scope.kind == ScopeKind::Namespace;
        match path.qualifier {
            _ if !self.reads_text() => Err(self.undeclared(path)),
            Some(Qualifier::Scope(scope)) if self.context.mode == Mode::Query => Ok(scope),
            Some(Qualifier::Scope(scope)) if self.is_std(scope) && !name.starts_with("__") => {
                refuse!(
                    Unknown,
                    "`std::{name}` is not built in; declare it as the standard library does"
                )
            }
            Some(Qualifier::Scope(scope)) if is_open(&self.scopes[scope]) => Ok(scope),
            None if self.enclosing(|kind| kind == ScopeKind::Namespace) == self.global => {
                Ok(self.global)
            }
            None => refuse!(
                Unknown,
                "`{name}` is not declared, and may be in this namespace or outside it"
            ),
            _ => Err(self.undeclared(path)),
        }
    }

    fn add_assumed(&mut self, path: &Path, kind: ScopeKind) -> Outcome<ScopeId> {
        let (home, name) = (self.assumed_home(path)?, path.name.clone().unwrap_or_default());
        let scope = self.new_scope(kind, Some(name.clone()), home)?;
        self.scopes[scope].assumed = true;
        self.scopes[scope].abi_tags.clone_from(&path.abi_tags);
        self.declare(home, &name, Meaning::Namespace(scope));
        Ok(scope)
    }

    fn check_not_typedef(&self, path: &Path) -> Outcome<()> {
        match &path.name {
            Some(name) if self.context.mode == Mode::Input && looks_like_typedef(name) => {
                refuse!(
                    Unknown,
                    "`{name}` is not declared and looks like a typedef; give its definition"
                )
            }
            _ => Ok(()),
        }
    }

    pub(super) fn assume_scope(&mut self, path: &Path) -> Outcome<ScopeId> {
        self.check_not_typedef(path)?;
        self.add_assumed(path, ScopeKind::Undeclared)
    }

    /// `key` is the word before the name, which rules out a typedef.
    pub(super) fn assume_class(&mut self, path: &Path, key: Option<Key>) -> Outcome<Term> {
        if key.is_none() {
            self.check_not_typedef(path)?;
        }
        if self.is_opencl() {
            return Err(self.undeclared(path));
        }
        let class = self.add_assumed(path, ScopeKind::Class)?;
        self.scopes[class].key = key;
        self.term(Form::Tag(class))
    }

    /// The type of a scope that is used as one.
    pub(super) fn as_class(&mut self, scope: ScopeId) -> Outcome<Term> {
        match self.scopes[scope].kind {
            ScopeKind::Undeclared => self.scopes[scope].kind = ScopeKind::Class,
            ScopeKind::Namespace => refuse!(Invalid, "`{}` is a namespace", self.scope_name(scope)),
            _ => {}
        }
        self.term(Form::Tag(scope))
    }

    /// Declares the template that an undeclared name before `<` must be, if no symbol is at stake.
    pub(super) fn assume_template(
        &mut self,
        name: Tokens<'_>,
        angle: Tokens<'_>,
        path: &Path,
    ) -> Outcome<()> {
        let text = name.peek();
        if self.context.mode == Mode::Input
            && self
                .skip_angles(angle)?
                .is_some_and(|rest| rest.is("(") && !matches!(rest.next().peek(), "*" | "&"))
        {
            refuse!(
                Unknown,
                "the text of a function template instance does not determine its symbol, which \
                 also says which types are template parameters; declare the template `{text}` first"
            );
        }
        let home = self.assumed_home(path)?;
        if self.context.mode != Mode::Query {
            refuse!(
                Unknown,
                "the template `{text}` is not declared, and its packs and defaults are part of the \
                 symbol; declare it first, as in `template <class> struct {text};`"
            );
        }
        self.add_template(home, &name.token().text, &[].into(), TemplateKind::Assumed).map(drop)
    }

    /// What follows `(anonymous namespace)::`, if that comes next.
    pub(super) fn anonymous_namespace<'t>(&self, input: Tokens<'t>) -> Option<Tokens<'t>> {
        ["(", "anonymous", "namespace", ")", "::"].into_iter().try_fold(input, Tokens::after)
    }

    pub(super) fn assume_anonymous_namespace(
        &mut self,
        qualifier: Option<Qualifier>,
    ) -> Outcome<Qualifier> {
        let parent = match qualifier {
            Some(Qualifier::Scope(scope)) => scope,
            _ => self.global,
        };
        if self.scopes[parent].kind == ScopeKind::Undeclared {
            self.scopes[parent].kind = ScopeKind::Namespace;
        }
        self.open_namespace(parent, None, false).map(Qualifier::Scope)
    }
}

//! Undeclared names. Demangled text declares nothing, so there a name may be taken for a class,
//! but only where the symbol is the same whatever class it is.

use alloc::vec::Vec;

use super::attributes::{Attributes, Vector};
use super::names::{Path, Qualifier};
use super::{Context, Mode, Parsed, Parser};
use crate::error::{Fault, Outcome, fault, refuse};
use crate::lex::Tokens;
use crate::model::*;
use crate::prelude::gpu::is_of_toolkit;

/// Whether some compiler has a type of this name built in.
fn is_of_compiler(name: &str) -> bool {
    let starts = [
        "__builtin_",
        "__vector_",
        "__dmr",
        "__ibm1",
        "__ieee1",
        "__float",
        "__mfp",
        "_Float",
        "_Decimal",
    ];
    starts.iter().any(|start| name.starts_with(start))
}

/// Whether a name is spelled as typedefs commonly are: `real_t`, `size_type`, `uint`, `u32`.
fn looks_like_typedef(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_sized = matches!(&name[stem.len()..], "8" | "16" | "32" | "64" | "128");
    name.ends_with("_t")
        || is_of_compiler(name)
        || is_of_toolkit(name) && !name.ends_with("_st") && !name.ends_with("_enum")
        || name.ends_with("_type")
        || matches!(
            stem,
            "uint" | "uchar" | "ushort" | "ulong" | "byte" | "real" | "half" | "decimal"
        )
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

impl Parser<'_> {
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
            Some(Qualifier::Scope(scope)) => self.sema.missing_member(scope, &name),
            _ if !name.bytes().any(|byte| byte.is_ascii_lowercase()) && name.len() > 2 => {
                fault!(
                    UnknownName,
                    "`{name}` is not declared; it may be a macro, which is not defined here"
                )
            }
            _ => fault!(UnknownName, "`{name}` is not declared"),
        }
    }

    /// The scope that the undeclared name at the end of `path` must be in.
    fn assumed_home(&mut self, path: &Path) -> Outcome<ScopeId> {
        let name = path.name.clone().unwrap_or_default();
        let is_open = |scope: &Scope| scope.assumed || scope.kind == ScopeKind::Namespace;
        match path.qualifier {
            _ if !self.reads_text() => Err(self.undeclared(path)),
            Some(Qualifier::Scope(scope)) if self.context.mode == Mode::Query => Ok(scope),
            Some(Qualifier::Scope(scope))
                if self.scopes[scope].kind == ScopeKind::Namespace
                    && self.ancestry(scope).any(|outer| self.is_std(outer))
                    && !name.starts_with("__")
                    && !self.context.demangled =>
            {
                refuse!(
                    UnknownName,
                    "`{}` is not built in; declare it as the standard library does",
                    self.qualified_name(scope, &name)
                )
            }
            Some(Qualifier::Scope(scope)) if is_open(&self.scopes[scope]) => Ok(scope),
            None if self.context.mode == Mode::Input
                && !self.context.demangled
                && self.may_be_elsewhere()? =>
            {
                refuse!(
                    UnknownName,
                    "`{name}` is not declared, and may come from a base, a namespace in use or an included file"
                )
            }
            None if self.enclosing(|kind| kind == ScopeKind::Namespace) == self.global => {
                Ok(self.global)
            }
            None => refuse!(
                UnknownName,
                "`{name}` is not declared, and may be in this namespace or outside it"
            ),
            _ => Err(self.undeclared(path)),
        }
    }

    /// Whether a name that is not found here may be declared in some scope that was not read.
    fn may_be_elsewhere(&mut self) -> Outcome<bool> {
        let Scope { using_directives, unread, .. } = &self.scopes[self.global];
        let uses_others = using_directives.iter().any(|it| !self.is_anonymous_namespace(it.0));
        if uses_others || unread.is_some() || self.sema.directives.includes {
            return Ok(true);
        }
        for scope in self.outwards(self.context.scope).collect::<Vec<_>>() {
            if self.sema.unknown_base(scope)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add_assumed(&mut self, path: &Path, kind: ScopeKind) -> Outcome<ScopeId> {
        let (home, name) = (self.assumed_home(path)?, path.name.clone().unwrap_or_default());
        let scope = self.sema.new_scope(kind, Some(name.clone()), home)?;
        self.sema.model.scopes[scope].assumed = true;
        self.sema.model.scopes[scope].abi_tags.clone_from(&path.abi_tags);
        self.sema.declare(home, &name, Meaning::Namespace(scope));
        Ok(scope)
    }

    fn check_not_typedef(&mut self, path: &Path) -> Outcome<()> {
        match path.name.as_deref().filter(|_| self.context.mode == Mode::Input) {
            // What a demangler prints is no macro, and seldom has a name that only a typedef would.
            Some(name) if self.context.demangled && !name.ends_with("_t") && name.contains('_') => {
                Ok(())
            }
            Some(name)
                if !self.context.demangled
                    && name.contains('_')
                    && !name.contains(char::is_lowercase) =>
            {
                Err(self.undeclared(path))
            }
            Some(name)
                if self.context.demangled && is_of_toolkit(name) && !name.ends_with("_t") =>
            {
                Ok(())
            }
            Some(name) if looks_like_typedef(name) => {
                refuse!(
                    UnknownName,
                    "`{name}` is not declared and looks like a typedef; give its definition"
                )
            }
            _ => Ok(()),
        }
    }

    pub(super) fn assume_scope(&mut self, path: &Path) -> Outcome<ScopeId> {
        if path.name.as_deref().is_some_and(looks_like_typedef) {
            self.check_not_typedef(path)?;
        }
        self.add_assumed(path, ScopeKind::Undeclared)
    }

    /// `key` is the word before the name, which rules out a typedef.
    pub(super) fn assume_class(&mut self, path: &Path, key: Option<Key>) -> Outcome<Term> {
        if key.is_none() {
            self.check_not_typedef(path)?;
        }
        if self.is_c() {
            return Err(self.undeclared(path));
        }
        let class = self.add_assumed(path, ScopeKind::Class)?;
        self.sema.model.scopes[class].key = key;
        if let Scope { parent: Some(home), name: Some(name), key: None, .. } = &self.scopes[class]
            && !self.context.demangled
        {
            self.assumed.push(self.qualified_name(*home, name));
        }
        self.sema.term(Form::Tag(class))
    }

    /// The type of a scope that is used as one.
    pub(super) fn as_class(&mut self, scope: ScopeId) -> Outcome<Term> {
        match self.scopes[scope].kind {
            ScopeKind::Undeclared => self.sema.model.scopes[scope].kind = ScopeKind::Class,
            ScopeKind::Namespace => refuse!(Invalid, "`{}` is a namespace", self.scope_name(scope)),
            _ => {}
        }
        self.sema.term(Form::Tag(scope))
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
                NotModelled,
                "the text of a function template instance does not determine its symbol, which \
                 also says which types are template parameters; declare the template `{text}` first"
            );
        }
        let home = self.assumed_home(path)?;
        if self.context.mode != Mode::Query {
            refuse!(
                UnknownName,
                "the template `{text}` is not declared, and its packs and defaults are part of the \
                 symbol; declare it first, as in `template <class> struct {text};`"
            );
        }
        self.sema
            .add_template(home, &name.token().text, &[].into(), TemplateKind::Assumed)
            .map(drop)
    }

    /// suffix = "complex" | "vector" "[" number "]" | "__vector" "(" number ")" | "AS" number
    ///
    /// These follow a type in demangled text, where source would have a parameter's name.
    pub(super) fn demangled_suffixes<'t>(
        &mut self,
        mut input: Tokens<'t>,
        complex: &mut bool,
        found: &mut Attributes,
    ) -> Outcome<Tokens<'t>> {
        loop {
            let number = |text: &str| text.parse::<u32>().ok();
            input = match (input.peek(), input.next().peek(), number(input.skip(2).peek())) {
                ("complex", ..) => {
                    *complex = true;
                    input.next()
                }
                ("vector", "[", Some(lanes)) | ("__vector", "(", Some(lanes)) => {
                    found.vector = Some(Vector::Lanes(lanes, VectorKind::Extended));
                    self.skip_balanced(input.next())?
                }
                (word, ..) if let Some(space) = word.strip_prefix("AS").and_then(number) => {
                    found.address_space = Some(AddressSpace::Numbered(space));
                    input.next()
                }
                (word, ..)
                    if word == "imaginary" || word.starts_with("CL") || word.starts_with("SY") =>
                {
                    refuse!(NotModelled at input, "the qualifier `{word}` is not supported in demangled text")
                }
                _ => return Ok(input),
            };
        }
    }

    /// A demangler spells out `__cxx11` and every default. Text that has the defaults but not the
    /// namespace is of libstdc++'s old ABI, unless it was written by hand.
    pub(super) fn check_string_abi(&mut self, path: &Path) -> Outcome<()> {
        if self.context.demangled
            && let Some(Qualifier::Scope(scope)) = path.qualifier
            && let Some(Meaning::Term(term)) = self.find(path, Wanted::Any)?
            && let Form::Template(id) = *self.form(term)
            && let Template { scope: home, parameters, name, .. } = &self.templates[id]
            && *home != scope
            && self.scope_name(*home) == "__cxx11"
            && path.args.as_ref().is_some_and(|args| args.len() == parameters.len())
        {
            refuse!(
                UnknownName,
                "this may be of the old string ABI, which is not built in; for the new one write \
                 `std::__cxx11::{name}`"
            );
        }
        Ok(())
    }

    /// Refuses the demangled text of what takes more than its text to name.
    pub(super) fn check_determined(&self, input: Tokens<'_>) -> Outcome<()> {
        let words = |words: &[&str]| words.iter().copied().try_fold(input, Tokens::after).is_some();
        if words(&["virtual", "thunk", "to"])
            || words(&["non", "-", "virtual"])
            || words(&["covariant", "return"])
            || words(&["construction", "vtable"])
        {
            refuse!(NotModelled at input, "this text does not determine its symbol, which also has offsets");
        }
        if words(&["guard", "variable", "for"]) {
            refuse!(NotModelled at input, "the text of a guard variable is not supported");
        }
        Ok(())
    }

    /// The words of a demangler for data that describes a type, if they come next.
    pub(super) fn special_name<'t>(&self, input: Tokens<'t>) -> Option<(Tokens<'t>, TypeData)> {
        const NAMES: [(&[&str], TypeData); 4] = [
            (&["vtable", "for"], TypeData::Vtable),
            (&["VTT", "for"], TypeData::Vtt),
            (&["typeinfo", "for"], TypeData::Typeinfo),
            (&["typeinfo", "name", "for"], TypeData::TypeinfoName),
        ];
        NAMES.iter().filter(|_| self.reads_text()).find_map(|&(words, special)| {
            Some((words.iter().copied().try_fold(input, Tokens::after)?, special))
        })
    }

    /// special = ( "vtable" | "VTT" | "typeinfo" [ "name" ] ) "for" type
    #[inline(never)]
    pub(super) fn special_declaration<'t>(
        &mut self,
        start: Tokens<'t>,
        input: Tokens<'t>,
        special: TypeData,
    ) -> Parsed<'t, ()> {
        let (rest, ty) = self
            .within(Context { demangled: true, ..self.context }, |parser| parser.type_id(input))?;
        let linkage = Linkage { place: start.place(), ..Linkage::default() };
        let variable = Variable {
            special: Some(special),
            ..Variable::new(start.token().text.clone(), self.global, Some(ty), linkage)
        };
        let variable = self.sema.model.variables.add(variable);
        self.record(Entity::Variable(variable));
        self.end(rest)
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
            self.sema.model.scopes[parent].kind = ScopeKind::Namespace;
        }
        self.sema.open_namespace(parent, None, false).map(Qualifier::Scope)
    }
}

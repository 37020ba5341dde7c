//! Classes: their heads, bases and bodies.

use alloc::vec::Vec;

use super::attributes::Attributes;
use super::names::{Path, Qualifier};
use super::{Context, Locate, Parsed, Parser, expect, expected};
use crate::error::{Fault, Outcome, refuse};
use crate::lex::Tokens;
use crate::model::*;

impl Parser<'_> {
    /// class-head = attributes [ path ] [ "final" ]
    pub(super) fn class_head<'t>(
        &mut self,
        input: Tokens<'t>,
        attributes: &mut Attributes,
    ) -> Parsed<'t, Path> {
        let input = self.attributes(input, attributes)?;
        let (rest, path) =
            if self.starts_path(input) { self.path(input)? } else { (input, Path::default()) };
        Ok((rest.after("final").filter(|rest| Self::opens_class(*rest)).unwrap_or(rest), path))
    }

    pub(super) fn opens_class(input: Tokens<'_>) -> bool {
        input.is("{") || input.is(":")
    }

    /// class = key class-head [ [ ":" bases ] "{" declarations "}" ]
    pub(super) fn class_specifier<'t>(
        &mut self,
        input: Tokens<'t>,
        key: Key,
        may_declare: bool,
    ) -> Parsed<'t, Term> {
        let mut attributes = Attributes::default();
        let (rest, path) = self.class_head(input, &mut attributes)?;
        let defines = Self::opens_class(rest);
        if path.name.is_none() && !defines {
            return expected(rest, "the name of a class");
        }
        let declares = defines || rest.is(";") && may_declare;
        if !declares && !rest.is(";") {
            self.check_not_elsewhere(&path, input).at(input)?;
        }
        if attributes.internal {
            refuse!(NotModelled at input, "`internal_linkage` is not supported on a class");
        }
        let ty = self.tag(&path, key, declares).at(input)?;
        let Some(class) = self.tag_of(ty) else {
            return Ok((if defines { self.skip_class(rest)? } else { rest }, ty));
        };
        if !attributes.abi_tags.is_empty() {
            self.sema.model.scopes[class].abi_tags = attributes.abi_tags;
        }
        if attributes.inheritance.is_some() {
            self.sema.model.scopes[class].inheritance = attributes.inheritance;
        }
        if declares && path.args.is_some() && (Tokens { at: input.at - 1, ..input }).follows(">") {
            let scope = &mut self.sema.model.scopes[class];
            (scope.is_specialization, scope.key) = (true, Some(key));
        }
        if !defines {
            let scope = &mut self.sema.model.scopes[class];
            scope.is_packed |= attributes.is_packed && declares;
            scope.irregular |= attributes.irregular;
            scope.alignments.extend(attributes.alignments);
            return Ok((rest, ty));
        }
        self.sema.model.scopes[class].key = Some(key);
        // A member of an instance is defined only when it is needed.
        if self.context.replaying && path.name.is_some() {
            self.sema.model.scopes[class].body =
                Body::Deferred(self.defer_in_place(Tokens { at: input.at - 1, ..input }));
            return Ok((self.skip_class(rest)?, ty));
        }
        self.class_again(Tokens { at: input.at - 1, ..input }, class).map(|(rest, ())| (rest, ty))
    }

    /// Refuses `struct name` where it would declare a class that an included file may have, or text that was passed over.
    fn check_not_elsewhere(&mut self, path: &Path, input: Tokens<'_>) -> Outcome<()> {
        let is_inner = self.enclosing(|kind| kind == ScopeKind::Namespace) != self.global;
        let (Some(name), None, true) = (&path.name, path.qualifier, is_inner) else {
            return Ok(());
        };
        if self.find(path, Wanted::Tag)?.is_some() {
            return Ok(());
        }
        if self.sema.directives.includes {
            refuse!(
                UnknownName,
                "`{name}` is not declared, and an included file may declare it outside this namespace"
            );
        }
        self.check_first_mention(name, input)
    }

    pub(super) fn skip_class<'t>(&mut self, mut input: Tokens<'t>) -> Outcome<Tokens<'t>> {
        while input.raw() != "{" {
            input = match input.raw() {
                "(" => self.skip_balanced(input)?,
                "<" => self.skip_angles(input)?.unwrap_or(input.next()),
                "" | ";" | "}" => return Err(super::missing(input, "`{`")),
                _ => input.next(),
            };
        }
        self.skip_balanced(input)
    }

    /// The class or enumeration that `key path` means. One that `declares` is new unless this very
    /// scope has it; otherwise it is new only if it is nowhere to be found.
    pub(super) fn tag(&mut self, path: &Path, key: Key, declares: bool) -> Outcome<Term> {
        let is_plain = path.qualifier.is_none() && path.args.is_none();
        let home = match declares && !self.is_c() {
            // A local class has no name that a symbol could spell.
            true if self.context.replaying => self.context.scope,
            true => self.owner(),
            false => self.enclosing(|kind| kind == ScopeKind::Namespace),
        };
        let found = match &path.name {
            Some(_) if matches!(path.qualifier, Some(Qualifier::Dependent(_))) => {
                if !declares {
                    refuse!(
                        NotModelled,
                        "a dependent name after `struct` or `enum` is not supported"
                    );
                }
                return self.resolve_path(path, Sort::Type);
            }
            Some(name) if declares && is_plain => self
                .own(home, name, Wanted::Tag)
                .filter(|meaning| !matches!(meaning, Meaning::Unread(_))),
            _ => self.find(path, Wanted::Tag)?,
        };
        let ty = match found {
            Some(Meaning::Namespace(scope)) => self.as_class(scope)?,
            Some(meaning) => {
                self.sema.denote(path.name.as_deref().unwrap_or(""), meaning, path.args.clone())?
            }
            None if !is_plain => return self.assume_class(path, Some(key)),
            None => {
                let kind = if key == Key::Enum { ScopeKind::Enum } else { ScopeKind::Class };
                let scope = self.sema.new_scope(kind, path.name.clone(), home)?;
                match &path.name {
                    Some(name) => self.sema.declare_tag(home, name, scope)?,
                    None if self.scopes[home].kind == ScopeKind::Class => {
                        self.sema.model.scopes[home].unnamed.push(Some(scope))
                    }
                    None => {}
                }
                // Demangled text names the members of a class that it never defines.
                self.sema.model.scopes[scope].assumed = !declares && self.reads_text();
                self.sema.term(Form::Tag(scope))?
            }
        };
        match self.tag_of(ty) {
            Some(scope) => drop(self.sema.model.scopes[scope].key.get_or_insert(key)),
            None if self.is_dependent(ty) => {}
            None => refuse!(Invalid, "`{}` is not a class", path.name.as_deref().unwrap_or("")),
        }
        Ok(ty)
    }

    /// Reads the definition that starts at `input`, with its key, as that of `class`.
    pub(crate) fn class_again<'t>(&mut self, input: Tokens<'t>, class: ScopeId) -> Parsed<'t, ()> {
        let key = Key::of(input.peek());
        let mut attributes = Attributes::default();
        let mut rest = self.attributes(input.next(), &mut attributes)?;
        while !Self::opens_class(rest) && !rest.at_end() {
            rest = if rest.is("<") {
                self.skip_angles(rest)?.unwrap_or(rest.next())
            } else {
                rest.next()
            };
        }
        let now = self.sema.now();
        let scope = &mut self.sema.model.scopes[class];
        if !self.context.replaying {
            scope.since = Some(now.saturating_sub(1));
        }
        if matches!(scope.body, Body::Complete | Body::Open) && !scope.instantiated {
            refuse!(Invalid at input, "`{}` is defined twice", self.scope_name(class));
        }
        (scope.key, scope.body, scope.assumed) = (Some(key), Body::Open, false);
        (scope.is_final, scope.packing) = (rest.follows("final"), input.token().packing);
        let access = Some(if key == Key::Class { Access::Private } else { Access::Public });
        let context = Context {
            scope: class,
            access,
            in_arguments: false,
            template_parameters: 0,
            specializations: 0,
            prototypes: 0,
            ..self.context
        };
        let rest = self.within(context, |parser| {
            let rest = rest.after(":").map_or(Ok(rest), |bases| parser.bases(bases, class))?;
            // A class takes more stack than its productions count for.
            let members = |parser: &mut Self| parser.declarations(expect(rest, "{")?, None);
            let rest = parser.nested(|parser| parser.deeper(members))?;
            expect(rest, "}")
        })?;
        let rest =
            if rest.is("__attribute__") { self.attributes(rest, &mut attributes)? } else { rest };
        let scope = &mut self.sema.model.scopes[class];
        (scope.body, scope.is_packed, scope.has_empty_bases) =
            (Body::Complete, scope.is_packed || attributes.is_packed, attributes.has_empty_bases);
        scope.irregular |= attributes.irregular;
        scope.alignments.extend(attributes.alignments);
        if !attributes.abi_tags.is_empty() {
            scope.abi_tags = attributes.abi_tags;
        }
        Ok((rest, ()))
    }

    /// bases = base { "," base }
    ///
    /// Most symbols do not depend on a base, so one that cannot be read is only noted.
    fn bases<'t>(&mut self, mut input: Tokens<'t>, class: ScopeId) -> Outcome<Tokens<'t>> {
        // The name of one base is not sought in the others.
        let mut bases = Vec::new();
        loop {
            input = match self
                .within_header(|parser| parser.base(input, &mut bases))
                .map_err(Fault::from)
                .at(input)
            {
                Ok((rest, ())) if rest.is(",") || rest.is("{") => rest,
                Err(fault) if fault.is_limit() => return Err(fault),
                failed => {
                    let fault =
                        failed.map_or_else(|fault| fault, |(rest, ())| super::missing(rest, "`{`"));
                    self.sema.model.scopes[class].unread = Some(fault.clone());
                    self.sema.model.scopes[class].unread_base = Some(fault);
                    while !matches!(input.raw(), "{" | ";" | "") {
                        input = if input.raw() == "<" {
                            self.skip_angles(input)?.unwrap_or(input.next())
                        } else {
                            input.next()
                        };
                    }
                    input
                }
            };
            match input.after(",") {
                Some(rest) => input = rest,
                None => break,
            }
        }
        self.sema.model.scopes[class].bases = bases;
        Ok(input)
    }

    /// base = { "virtual" | access } ( path | decltype ) [ "..." ]
    fn base<'t>(&mut self, input: Tokens<'t>, bases: &mut Vec<Base>) -> Parsed<'t, ()> {
        let (mut input, mut is_virtual) = (self.skip_attributes(input)?, false);
        let mut access = self.context.access.unwrap_or(Access::Public);
        while input.is("virtual") || Self::access(input.peek()).is_some() {
            access = Self::access(input.peek()).unwrap_or(access);
            (is_virtual, input) = (is_virtual || input.is("virtual"), input.next());
        }
        let lookups = self.sema.dependent_lookups;
        let (rest, ty) = self.type_id(input)?;
        let dependent = lookups != self.sema.dependent_lookups;
        let (rest, expands) = rest.optional("...");
        let mut types = Vec::new();
        if expands {
            self.sema.expand(ty, &mut types)?
        } else {
            types.push(ty)
        }
        for ty in types {
            match self.tag_of(ty) {
                None if self.is_dependent(ty)
                    && self.scopes[self.context.scope].instance.is_some() =>
                {
                    let class = self.context.scope;
                    self.sema.model.scopes[class].open_bases.push(ty);
                }
                Some(base) if !matches!(self.scopes[base].body, Body::Open) => {
                    self.sema.note_needed(ty);
                    bases.push(Base { class: base, is_virtual, access, dependent });
                }
                _ => refuse!(Invalid, "this cannot be a base class"),
            }
        }
        Ok((rest, ()))
    }
}

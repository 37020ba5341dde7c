//! Compares two entities place by place.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use super::namespaces::{align, is_polyfill, is_same_word};
use super::result::{Cause, Causes, Diff, Difference};
use super::types::{Mismatch, Mismatches, shown, shown_path};
use crate::gpu::forms::IMPORT;
use crate::gpu::{Abi, Extent, Reader, Role};
use crate::view::model::{Entity, Function, Kind, Linkage, Name, Qualifiers, Type, Word};

impl Entity {
    /// How `other` differs from this entity. What only one of their symbols records is no
    /// difference.
    ///
    /// ```
    /// use kmangle::view::{Cause, Entity};
    ///
    /// let diff = Entity::parse("_Z4openPvm")?.diff(&Entity::parse("_Z4openPKvm")?);
    /// assert_eq!(diff.cause, Some(Cause::Const));
    /// let difference = &diff.differences[0];
    /// assert_eq!((&*difference.place, &*difference.right), ("parameter 1", "void const*"));
    /// # Ok::<(), kmangle::Error>(())
    /// ```
    pub fn diff(&self, other: &Self) -> Diff {
        let (left, right) = (self.resolved(), other.resolved());
        let marks = Decorations::of(self).zip(Decorations::of(other));
        let mut comparison = Comparison::default();
        if [&left, &right].iter().any(|entity| entity.linkage == Linkage::C) && left != right {
            comparison.c_names(&left, &right);
        } else {
            comparison.entities(&left, &right);
        }
        if let Some((a, b)) = &marks {
            comparison.decorations(a, b);
            if comparison.found.is_empty() && a.symbol != b.symbol {
                comparison.spellings([self, other], a, b);
            }
        }
        Diff::new(comparison.found)
    }
}

#[derive(Default)]
struct Comparison {
    found: Vec<Difference>,
    /// What differs among the template arguments. The same in the signature follows from that.
    changed_arguments: Vec<(String, String)>,
    has_other_argument_count: bool,
}

impl Comparison {
    fn add(
        &mut self,
        cause: Cause,
        place: &str,
        left: impl Display,
        right: impl Display,
    ) -> &mut Difference {
        let (left, right, weight) = (shown(left), shown(right), cause.weight());
        let also = Causes::of(match cause {
            Cause::StringAbi => &[Cause::Stdlib, Cause::CompilerMangling],
            Cause::Stdlib => &[Cause::CompilerMangling],
            Cause::AbiTag => &[Cause::Stdlib],
            Cause::NotExported => &[Cause::GpuRole],
            _ => &[],
        });
        self.found.push_mut(Difference { cause, place: place.into(), left, right, also, weight })
    }

    fn compare<T: PartialEq + Display>(&mut self, cause: Cause, place: &str, left: T, right: T) {
        if left != right {
            self.add(cause, place, left, right);
        }
    }

    /// Reports the mismatches inside what two entities have at `place`, whose own cause is `usual`.
    fn report(&mut self, place: &str, usual: Cause, wholes: [&dyn Display; 2], found: Mismatches) {
        let counts_const = usual == Cause::ParameterType || place == "type";
        let (specific, plain): (Vec<_>, Vec<_>) = found
            .0
            .into_iter()
            .partition(|mismatch| mismatch.cause.is_some_and(|cause| cause != Cause::Const));
        for Mismatch { cause, left, right, .. } in &specific {
            let is_known = |it: &Difference| it.place == place && Some(it.cause) == *cause;
            if let Some(cause) = cause.filter(|_| !self.found.iter().any(is_known)) {
                let difference = self.add(cause, place, left, right);
                if cause < usual {
                    difference.also = difference.also.with(usual);
                }
            }
        }
        let Some(weight) = plain.iter().map(|mismatch| mismatch.weight).max() else { return };
        let is_const = counts_const && plain.iter().all(|mismatch| mismatch.cause.is_some());
        let mut also = Causes::of(&[usual]);
        if plain.iter().all(|mismatch| mismatch.has_moved) {
            also = also.with(Cause::Scope);
        }
        let mut pairs = plain.into_iter().map(|mismatch| (mismatch.left, mismatch.right));
        if usual == Cause::TemplateArgument {
            self.changed_arguments.extend(pairs.take(64));
        } else if pairs.all(|pair| self.changed_arguments.contains(&pair)) {
            also = also.with(Cause::TemplateArgument);
        }
        let difference =
            self.add(if is_const { Cause::Const } else { usual }, place, wholes[0], wholes[1]);
        (difference.also, difference.weight) =
            (also, if is_const { weight } else { weight.max(4) });
    }

    fn types(&mut self, place: &str, usual: Cause, left: &Type, right: &Type) {
        self.report(place, usual, [left, right], mismatches(left, right));
    }

    /// At least one of the two is not mangled.
    fn c_names(&mut self, left: &Entity, right: &Entity) {
        let has_underscore = |entity: &Entity, other: &Entity| {
            let name = entity.name.identifier().and_then(|name| name.strip_prefix('_'));
            entity.linkage == Linkage::C
                && name.is_some()
                && name == other.name.identifier()
                && is_prefixed(other)
        };
        let is_named =
            |it: &Entity| matches!(it.kind, Kind::Function | Kind::Variable | Kind::Unknown);
        let is_same = left.name.word == right.name.word
            || has_underscore(left, right)
            || has_underscore(right, left);
        if !is_same || !is_named(left) || !is_named(right) {
            self.add(Cause::Absent, "name", left, right);
        } else {
            let language = |it: &Entity| if it.linkage == Linkage::C { "C" } else { "C++" };
            self.compare(Cause::ExternC, "linkage", language(left), language(right));
        }
    }

    fn entities(&mut self, left: &Entity, right: &Entity) {
        self.compare(Cause::Absent, "kind", left.kind, right.kind);
        self.paths(left, right);
        if let Some((a, b)) = left.function.as_ref().zip(right.function.as_ref()) {
            self.functions(a, b, matches!(left.name.word, Word::Conversion(_)));
        }
        if let Some((a, b)) = left.ty.as_ref().zip(right.ty.as_ref()) {
            self.types("type", Cause::ReturnType, a, b);
        }
        let abis = left.origin().zip(right.origin()).map(|(a, b)| (a.abi, b.abi));
        if abis == Some((Abi::Msvc, Abi::Msvc)) || left.access.is_some() && right.access.is_some() {
            self.compare(Cause::Access, "access", membership(left), membership(right));
        }
        if let Some((a, b)) = abis.filter(|(a, b)| a != b) {
            self.add(Cause::CompilerMangling, "ABI", a, b).weight = 5;
        }
        if abis == Some((Abi::Itanium, Abi::Itanium)) {
            self.compare(Cause::NotExported, "linkage", left.linkage, right.linkage);
            let offsets =
                |it: &Entity| it.details.get().and_then(|details| details.offsets.clone());
            if let Some((a, b)) = offsets(left).zip(offsets(right)) {
                self.compare(Cause::Absent, "offsets", a, b);
            }
        }
    }

    fn paths(&mut self, left: &Entity, right: &Entity) {
        let (a, b): (Vec<_>, Vec<_>) = (left.path().collect(), right.path().collect());
        let (a_scope, b_scope) = (&a[..a.len() - 1], &b[..b.len() - 1]);
        // A class with a number in its name is no version namespace.
        let classes =
            a_scope.last().zip(b_scope.last()).filter(|_| is_member(left) || is_member(right));
        let is_one_class = classes.is_none_or(|(a, b)| is_same_word(&a.word, &b.word));
        let pairs = match align(&a, &b).filter(|_| is_one_class) {
            Some(alignment) => {
                if let Some(cause) = alignment.cause {
                    let difference =
                        self.add(cause, "scope", shown_path(a_scope), shown_path(b_scope));
                    difference.also = difference.also.with(Cause::Scope);
                }
                alignment.pairs
            }
            None => self.other_scopes(left, right, a_scope, b_scope),
        };
        for (a, b) in pairs {
            self.names(a, b, core::ptr::eq(a, &left.name));
        }
    }

    /// Reports paths that do not align, and gives the names at their ends that do.
    fn other_scopes<'a>(
        &mut self,
        left: &'a Entity,
        right: &'a Entity,
        a: &[&Name],
        b: &[&Name],
    ) -> Vec<(&'a Name, &'a Name)> {
        let is_same_name = is_same_word(&left.name.word, &right.name.word);
        if !is_same_name {
            self.add(Cause::Absent, "name", &left.name, &right.name);
        }
        let is_structor = matches!(left.name.word, Word::Constructor | Word::Destructor);
        let ends = left.path().rev().zip(right.path().rev());
        let mut pairs: Vec<_> = ends.take_while(|(a, b)| is_same_word(&a.word, &b.word)).collect();
        let is_class = a.last().is_some_and(|name| name.arguments.is_some()) || is_structor;
        let (a_text, b_text) = (shown_path(a), shown_path(b));
        if is_class && is_polyfill(a, b) {
            self.add(Cause::Polyfill, "scope", a_text, b_text).also = Causes::of(&[Cause::Scope]);
            pairs.truncate(1);
        } else if is_structor && is_same_name && pairs.len() == 1 {
            self.add(Cause::Absent, "class", a_text, b_text);
        } else {
            self.compare(Cause::Scope, "scope", a_text, b_text);
        }
        pairs.reverse();
        pairs
    }

    fn names(&mut self, left: &Name, right: &Name, is_own: bool) {
        let mut found = Mismatches::default();
        found.words(left, right);
        let (place, usual) = match (is_own, &left.word) {
            (true, Word::Conversion(_)) => ("name", Cause::ReturnType),
            (true, Word::Identifier(_) | Word::Operator(_)) => ("name", Cause::AbiTag),
            (true, _) => ("name", Cause::Absent),
            (false, _) => ("scope", Cause::Scope),
        };
        self.report(place, usual, [left, right], found);
        let owner = match left.identifier() {
            Some(class) if !is_own => format!(" of {class}"),
            _ => String::new(),
        };
        let (a, b) = (left.flat_arguments(), right.flat_arguments());
        if a.len() != b.len() || left.arguments.is_some() != right.arguments.is_some() {
            self.has_other_argument_count = true;
            self.add(Cause::TemplateArgument, &format!("template arguments{owner}"), left, right);
            return;
        }
        for (index, (a, b)) in a.into_iter().zip(b).enumerate() {
            let mut found = Mismatches::default();
            found.arguments(a, b);
            if !found.0.is_empty() {
                let place = format!("template argument {}{owner}", index + 1);
                self.report(&place, Cause::TemplateArgument, [a, b], found);
            }
        }
    }

    fn functions(&mut self, left: &Function, right: &Function, is_conversion: bool) {
        if (left.parameters.len(), left.is_variadic) == (right.parameters.len(), right.is_variadic)
        {
            for (index, (a, b)) in left.parameters.iter().zip(&right.parameters).enumerate() {
                self.types(&format!("parameter {}", index + 1), Cause::ParameterType, a, b);
            }
        } else {
            self.other_counts(left, right);
        }
        if let Some((a, b)) =
            left.result.as_ref().zip(right.result.as_ref()).filter(|_| !is_conversion)
        {
            self.types("result", Cause::ReturnType, a, b);
        }
        self.compare(Cause::Const, "qualifiers", left.qualifiers, right.qualifiers);
        if let Some((a, b)) = left.convention.zip(right.convention) {
            self.compare(Cause::CallingConvention, "calling convention", a, b);
        }
    }

    /// Lists are nearer the more of the shorter one is found, in order, in the longer.
    fn other_counts(&mut self, left: &Function, right: &Function) {
        let mut lists = [&left.parameters, &right.parameters];
        lists.sort_by_key(|list| list.len());
        let [shorter, longer] = lists;
        let (mut spare, mut rest, mut strays) = (longer.len() - shorter.len(), longer.iter(), 0);
        let added = spare as u32;
        for parameter in shorter {
            let is_alike =
                |other| mismatches(parameter, other).0.iter().all(|it| it.cause.is_some());
            // A parameter is rarely far from its place, and a full search would be quadratic.
            let skipped = rest.clone().take(spare.min(16) + 1).position(is_alike);
            strays += u32::from(skipped.is_none());
            spare -= skipped.unwrap_or(0);
            rest.nth(skipped.unwrap_or(0));
        }
        let list = |function: &Function| {
            let types = function.parameters.iter().map(shown);
            let all: Vec<_> = types.chain(function.is_variadic.then(|| "...".into())).collect();
            format!("({})", all.join(", "))
        };
        let follows = self.has_other_argument_count.then_some(Cause::TemplateArgument);
        let difference = self.add(Cause::ParameterCount, "parameters", list(left), list(right));
        difference.weight += 2 * added.saturating_sub(1) + Diff::UNRELATED_TYPES * strays;
        difference.also = Causes::of(follows.as_slice());
    }

    fn decorations(&mut self, left: &Decorations, right: &Decorations) {
        self.compare(Cause::GpuRole, "role", left.role, right.role);
        self.compare(Cause::GpuRole, "TU id", left.tu_id, right.tu_id);
        if left.is_c && right.is_c {
            let cause = match left.convention == right.convention {
                true => Cause::ParameterCount,
                false => Cause::CallingConvention,
            };
            let described = |it: &Decorations| match it.bytes {
                "" => it.convention.to_string(),
                bytes => format!("{} with {bytes} bytes of parameters", it.convention),
            };
            self.compare(cause, "calling convention", described(left), described(right));
        }
    }

    /// The two mean the same, and still are two symbols.
    fn spellings(&mut self, entities: [&Entity; 2], left: &Decorations, right: &Decorations) {
        let [a, b] = entities.map(|entity| &entity.name.spelling().code);
        if a != b && matches!(entities[0].name.word, Word::Constructor | Word::Destructor) {
            self.add(Cause::Absent, "variant", variant(a), variant(b));
        } else if left.name == right.name && left.version != right.version {
            self.add(Cause::SymbolVersion, "version", left.version, right.version);
        } else if left.name == right.name && left.is_imported != right.is_imported {
            self.add(Cause::NotExported, "decoration", left.symbol, right.symbol);
        } else if let [Some(a), Some(b)] = entities.map(|entity| entity.function.as_ref())
            && entities[0].name.arguments.is_some()
        {
            // `f<int>(T)` and `f<int>(int)` are instances of two templates.
            let mut declared = Self::default();
            declared.functions(a, b, false);
            let is_plain = |it: &Difference| !it.cause.is_systematic();
            self.found.extend(declared.found.into_iter().filter(is_plain));
        }
        if self.found.is_empty() {
            self.add(Cause::CompilerMangling, "spelling", left.symbol, right.symbol);
        }
    }
}

fn mismatches(left: &Type, right: &Type) -> Mismatches {
    let mut found = Mismatches::default();
    found.types(left, right);
    found
}

/// Which of Itanium's symbols for a constructor or a destructor has this digit.
fn variant(digit: &str) -> &str {
    match digit {
        "0" => "deleting",
        "1" => "complete",
        "2" => "base",
        _ => "unified",
    }
}

/// Whether its symbol shows that the entity is a member of a class.
fn is_member(entity: &Entity) -> bool {
    let has_this = entity.function.as_ref().is_some_and(|it| it.qualifiers != Qualifiers::NONE);
    has_this
        || entity.access.is_some()
        || matches!(entity.kind, Kind::Constructor | Kind::Destructor)
}

/// `public static`
fn membership(entity: &Entity) -> String {
    let access = entity.access.map_or("no member", |access| access.as_str());
    let words = [(true, access), (entity.is_static, "static"), (entity.is_virtual, "virtual")];
    Vec::from_iter(words.into_iter().filter_map(|(has, word)| has.then_some(word))).join(" ")
}

/// Whether the entity's symbol may be for a target that puts `_` before C names.
fn is_prefixed(entity: &Entity) -> bool {
    entity.origin().is_some_and(|origin| {
        let symbol = origin.symbol.trim_start_matches("__imp_");
        match origin.abi {
            Abi::Msvc => origin.is_wide != Some(true),
            Abi::C => Decorations::of(entity).is_some_and(|it| !it.bytes.is_empty()),
            _ => symbol.starts_with("__Z"),
        }
    })
}

/// What a symbol has around its name.
struct Decorations<'a> {
    symbol: &'a str,
    name: &'a str,
    is_c: bool,
    role: Role,
    tu_id: &'a str,
    is_imported: bool,
    /// An ELF symbol's version.
    version: &'a str,
    /// What a C name on Windows shows of its function.
    convention: &'static str,
    bytes: &'a str,
}

impl<'a> Decorations<'a> {
    fn of(entity: &'a Entity) -> Option<Self> {
        let (origin, mut reader) = (entity.origin()?, Reader::default());
        let (symbol, options) = (&origin.symbol, &origin.options);
        reader.read(symbol.as_bytes(), options, Extent::Whole).ok()?;
        let (before, after) = (&symbol[..reader.base.start], &symbol[reader.base.end..]);
        let after_at = after.split_once('@').map_or("", |(_, rest)| rest.trim_start_matches('@'));
        let is_size = !after_at.is_empty() && after_at.bytes().all(|byte| byte.is_ascii_digit());
        Some(Self {
            symbol,
            name: &symbol[reader.base.clone()],
            is_c: origin.abi == Abi::C,
            role: reader.role(),
            tu_id: reader.tu_id(symbol.as_bytes(), options).map_or("", |range| &symbol[range]),
            is_imported: reader.has(&IMPORT),
            version: if is_size { "" } else { after_at },
            convention: match is_size {
                false => "__cdecl",
                true if after.contains("@@") => "__vectorcall",
                true if before.ends_with('@') => "__fastcall",
                true => "__stdcall",
            },
            bytes: if is_size { after_at } else { "" },
        })
    }
}

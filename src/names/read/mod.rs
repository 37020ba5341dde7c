//! Reads a name that is already demangled. The rules are those of `grammar/text.ebnf`.
//!
//! The tools agree on little but their brackets, so a type or an expression is a run of atoms. Each
//! production gives one form for all the tools' spellings, and what they cannot agree on is dropped.

mod bind;
mod items;
mod paths;
mod settle;
mod values;

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::recognize;
use nom::sequence::delimited;
use nom::{Offset, Parser};

use super::tree::{Atom, Bracket, Item, Step, Tree};
use crate::{Error, ErrorKind, Limits};

/// A name that has been read.
pub(super) struct Entity<'a> {
    pub text: &'a str,
    pub tree: Tree<'a>,
    /// `vtable for ` and the like, or `""`.
    pub lead: &'a str,
    pub path: Vec<Step<'a>>,
    /// The return type of a function template, unless it is one that a kernel may have.
    pub result: Option<Item>,
    pub layout: Layout,
    /// What followed the symbol, as it was spelled there: `.kd`, `.isra.0.cold`.
    pub suffix: String,
    /// kmangle's own tags, without their brackets.
    pub tags: Vec<Cow<'a, str>>,
    /// The id in the first of nvcc's `_INTERNAL_` namespaces, which the tree does not have.
    pub internal_id: Option<&'a str>,
}

impl Entity<'_> {
    /// A kernel is a function that returns nothing, and is no member.
    pub fn may_be_kernel(&self) -> bool {
        let is_namespace = |scope: &Step| scope.arguments.is_none() && !scope.is_function();
        let [scopes @ .., own] = &self.path[..] else { return false };
        let is_function = own.is_function() || own.arguments.is_some();
        is_function && self.result.is_none() && scopes.iter().all(is_namespace)
    }
}

/// Where in the text the parts of the entity are.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// All that precedes the path, but for keywords such as `static` and `__cdecl`.
    pub return_type: Range<usize>,
    /// The qualified name with its template arguments.
    pub path: Range<usize>,
    /// The unqualified name of each step.
    pub names: Vec<Range<usize>>,
    pub arguments: Option<List>,
    pub params: Option<List>,
    pub qualifiers: Range<usize>,
    /// Where the suffixes and tags begin.
    pub end: usize,
}

/// Where each item of a list is.
pub(super) type List = Vec<Range<usize>>;

/// Who wrote a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// kmangle, just now, so it is surely a name and its `T1` is a class.
    Symbol,
    Unknown,
}

pub(super) fn read(text: &str, source: Source, limits: Limits) -> Result<Entity<'_>, Error> {
    // The text of a symbol has passed the output limit.
    if source == Source::Unknown && !limits.admits(text.as_bytes()) {
        return Err(Error::new(ErrorKind::InputLimit, 0));
    }
    let reader = Reader {
        text,
        rest: text,
        source,
        tree: Tree::new(limits),
        depth: 0,
        is_outermost: true,
        is_in_lambda: false,
        has_placeholders: false,
        layout: Layout::default(),
        has_convention: false,
        has_access: false,
        internal_id: None,
    };
    reader.entity()
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    source: Source,
    tree: Tree<'a>,
    depth: u32,
    /// Whether a path that starts here may be the entity's own.
    is_outermost: bool,
    is_in_lambda: bool,
    /// Whether any of cu++filt's `T1`, `T2`, ... has been read.
    has_placeholders: bool,
    /// That of the last outermost path.
    layout: Layout,
    has_convention: bool,
    has_access: bool,
    internal_id: Option<&'a str>,
}

/// A parser of words and signs, whose failure says nothing.
trait Leaf<'a, T>: Parser<&'a str, Output = T, Error = ()> {}

impl<'a, T, P: Parser<&'a str, Output = T, Error = ()>> Leaf<'a, T> for P {}

impl<'a> Reader<'a> {
    /// `name = [ lead ] [ return-type ] path { suffix | tag }`
    fn entity(mut self) -> Result<Entity<'a>, Error> {
        let lead = self.lead();
        self.skip_specifiers();
        let (start, mut atoms) = (self.offset(), Vec::new());
        let mut return_type = start..start;
        while !self.is_at_trailer(&atoms) {
            return_type.end = self.offset();
            self.skip_specifiers();
            if !self.atom(None, &mut atoms)? {
                return Err(self.expected("a name"));
            }
        }
        let path =
            self.own_path(&atoms, lead.len()).ok_or_else(|| self.expected("a parameter list"))?;
        let result = self.result(atoms)?;
        let layout =
            Layout { return_type, end: self.offset(), ..core::mem::take(&mut self.layout) };
        let (suffix, tags) = self.trailer(path.iter().any(Step::is_function))?;
        let Self { text, tree, internal_id, .. } = self;
        Ok(Entity { text, tree, lead, path, result, layout, suffix, tags, internal_id })
    }

    /// `lead = word { " " word } ( " for " | " to " )`
    fn lead(&mut self) -> &'a str {
        let is_prose = |c: char| c.is_ascii_alphabetic() || c == ' ' || c == '-';
        let prose = &self.rest[..self.rest.find(|c| !is_prose(c)).unwrap_or(self.rest.len())];
        let ends = [" for ", " to "].map(|word| prose.rfind(word).map_or(0, |at| at + word.len()));
        self.advance(ends[0].max(ends[1]))
    }

    /// `{ access | storage | convention }`, which only llvm-undname prints.
    fn skip_specifiers(&mut self) {
        loop {
            self.skip_spaces();
            if items::CONVENTIONS.iter().any(|word| self.eat_word(word)) {
                self.has_convention = true;
            } else if ["public: ", "protected: ", "private: "].iter().any(|word| self.eat(word)) {
                self.has_access = true;
            } else if !["static ", "virtual ", "extern \"C\" "].iter().any(|word| self.eat(word)) {
                return;
            }
        }
    }

    fn is_at_trailer(&self, before: &[Atom]) -> bool {
        let starts = [" [", " (.", " ($", ".", "@", " requires "];
        let is_name = [" [lambda", " [unnamed type"].iter().any(|it| self.rest.starts_with(it));
        self.rest.is_empty()
            || !before.is_empty()
                && !is_name
                && starts.iter().any(|start| self.rest.starts_with(start))
    }

    /// The path among `atoms`, if the others make a return type that a demangler would print.
    /// `Memcpy HtoD` is no variable, and `void ns::ker` has been cut off.
    fn own_path(&self, atoms: &[Atom<'a>], start: usize) -> Option<Vec<Step<'a>>> {
        if let [Atom::Path(path)] = atoms {
            // The range `union find` has no class key.
            let is_all = self.layout.path.start == start || path.iter().any(Step::is_function);
            return is_all.then(|| path.clone());
        }
        let (last, before) = atoms.split_last()?;
        let is_last = !last.steps().is_empty();
        let is_placed = |_: &_| !self.layout.names.is_empty();
        let path =
            if is_last { last.steps() } else { self.inside_declarator(atoms).filter(is_placed)? };
        let mut result = before.to_vec();
        settle::drop_return_type(&mut result);
        let is_builtin = result.iter().any(|atom| matches!(atom, Atom::Word(_)));
        let is_one_type = result.iter().filter(|atom| matches!(atom, Atom::Path(_))).count() <= 1
            && !result.iter().any(Atom::is_operator);
        let is_expected =
            |step: &Step| step.arguments.is_some() || is_builtin || self.has_convention;
        let has_result = path.iter().any(|step| step.is_function() && is_expected(step));
        (is_one_type && (has_result || self.has_access)).then(|| path.to_vec())
    }

    /// What a function template returns, but for `void` and for `enable_if<...>::type`.
    fn result(&mut self, mut atoms: Vec<Atom<'a>>) -> Result<Option<Item>, Error> {
        let own = atoms.pop();
        let own = own.as_ref().and_then(|path| path.steps().last()).filter(|own| own.is_function());
        let Some(arguments) = own.and_then(|own| own.arguments.as_ref()) else { return Ok(None) };
        let is_condition =
            |step: &Step| step.identifier().is_some_and(|it| it.contains("enable_if"));
        match &atoms[..] {
            [] => return Ok(None),
            [Atom::Word(word)] if word == "void" => return Ok(None),
            [Atom::Path(path)] if path.iter().any(is_condition) => return Ok(None),
            _ => {}
        }
        settle::drop_return_type(&mut atoms);
        let result = self.add(settle::qualifiers(atoms))?;
        Ok(self.bind(vec![result], arguments)?.first().copied())
    }

    /// `items` with the arguments in `slots` for cu++filt's `T1`, `T2`, ...
    fn bind(&mut self, items: Vec<Item>, slots: &[Item]) -> Result<Vec<Item>, Error> {
        if !self.has_placeholders || slots.is_empty() {
            return Ok(items);
        }
        bind::bind(&mut self.tree, &items, slots).map_err(|kind| self.error(kind))
    }

    /// The name in `void (*name(int))(char)`.
    fn inside_declarator<'t>(&'t self, atoms: &[Atom<'a>]) -> Option<&'t [Step<'a>]> {
        let inner = &self.tree[atoms.iter().find_map(Atom::parenthesized)?];
        match inner {
            [first, .., Atom::Path(path)] if first.is_indirection() => Some(path),
            [first, ..] if first.is_indirection() => self.inside_declarator(inner),
            _ => None,
        }
    }

    /// `[ " requires " constraint ] { suffix | tag }`
    fn trailer(&mut self, is_function: bool) -> Result<(String, Vec<Cow<'a, str>>), Error> {
        // The brackets of `aten::mm [forward]` are its author's.
        if !is_function && self.source == Source::Unknown && !self.rest.is_empty() {
            return Err(self.expected("a parameter list"));
        }
        if self.eat(" requires ") {
            let mut constraint = Vec::new();
            while !self.is_at_trailer(&constraint) && self.atom(None, &mut constraint)? {}
        }
        let (mut suffixes, mut tags) = (String::new(), Vec::new());
        while !self.rest.is_empty() {
            let bare = || recognize((one_of(".@$"), is_not(" ()[]<>,")));
            let gnu = delimited(tag(" [clone "), bare(), char(']'));
            let llvm = delimited(tag(" ("), bare(), char(')'));
            match self.take(alt((gnu, llvm, bare()))) {
                Some(suffix) if !suffix.ends_with('.') => suffixes.push_str(suffix),
                None if self.rest.starts_with(" [") => {
                    self.skip_spaces();
                    let tag = self.enclosed('[', ']')?;
                    tags.push(tag[1..tag.len() - 1].into());
                }
                _ => return Err(self.expected("the end of the name")),
            }
        }
        Ok((suffixes, tags))
    }

    /// `open [ item { "," item } ] close`, and where each item is if that is of interest.
    fn list(&mut self, bracket: Bracket) -> Result<(Vec<Item>, List), Error> {
        let [open, close] = bracket.signs();
        self.eat(open);
        let inside = self.rest.trim_start_matches(' ');
        let is_declarator = inside.starts_with(['*', '&']) || inside.starts_with("__cdecl *");
        let was_outermost = self.is_outermost;
        self.is_outermost &= is_declarator && bracket == Bracket::Round;
        self.descend()?;
        let (mut items, mut list) = (Vec::new(), List::new());
        loop {
            self.skip_spaces();
            let start = self.offset();
            items.push(self.item(bracket)?);
            let end = start + self.text[start..self.offset()].trim_end().len();
            list.extend((was_outermost && start < end).then_some(start..end));
            if !self.eat(",") {
                break;
            }
        }
        if !self.eat(close) {
            return Err(self.expected("a comma or a closing bracket"));
        }
        (self.depth, self.is_outermost) = (self.depth - Tree::LEVELS_PER_BRACKET, was_outermost);
        Ok((items, list))
    }

    fn descend(&mut self) -> Result<(), Error> {
        self.depth += Tree::LEVELS_PER_BRACKET;
        if self.depth > self.tree.limits.depth {
            Err(self.error(ErrorKind::DepthLimit))
        } else {
            Ok(())
        }
    }

    /// The text from `open` to the `close` that matches it, with both.
    fn enclosed(&mut self, open: char, close: char) -> Result<&'a str, Error> {
        let length = enclosed_length(self.rest, open, close);
        let length = length.ok_or(Error::new(ErrorKind::UnexpectedEnd, self.text.len()))?;
        Ok(self.advance(length))
    }

    fn add(&mut self, atoms: Vec<Atom<'a>>) -> Result<Item, Error> {
        self.tree.add(atoms).map_err(|kind| self.error(kind))
    }

    fn offset(&self) -> usize {
        self.text.offset(self.rest)
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn take<T>(&mut self, mut leaf: impl Leaf<'a, T>) -> Option<T> {
        let taken;
        (self.rest, taken) = leaf.parse(self.rest).ok()?;
        Some(taken)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.take(tag(text)).is_some()
    }

    /// As `eat`, but not the start of a longer word.
    fn eat_word(&mut self, word: &str) -> bool {
        self.rest.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_word))
            && self.eat(word)
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start_matches(' ');
    }

    fn error(&self, kind: ErrorKind) -> Error {
        Error::new(kind, self.offset())
    }

    fn expected(&self, what: &'static str) -> Error {
        let is_cut = self.rest.is_empty();
        self.error(if is_cut { ErrorKind::UnexpectedEnd } else { ErrorKind::UnexpectedByte })
            .expecting(what)
    }
}

/// An identifier, a keyword or a number.
fn word(input: &str) -> nom::IResult<&str, &str, ()> {
    take_while1(is_word)(input)
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn enclosed_length(text: &str, open: char, close: char) -> Option<usize> {
    let mut depth = 0_usize;
    let mut brackets = text.match_indices([open, close]);
    let (end, _) = brackets.find(|(_, bracket)| {
        depth = if bracket.starts_with(open) { depth + 1 } else { depth.saturating_sub(1) };
        depth == 0
    })?;
    Some(end + 1)
}

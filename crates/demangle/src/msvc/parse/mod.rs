//! The parser. `grammar/msvc.ebnf` has the language that it accepts.
//!
//! The hot productions are inlined only in optimized builds: elsewhere each copy would keep stack
//! slots of its own, and deep symbols would need megabytes.

mod extensions;
pub(super) mod leaves;
mod names;
mod records;
mod symbols;
mod types;
mod values;

pub(super) use symbols::has_ordinary_name;

use core::mem;

use super::budget::Budget;
use super::slots::Slots;
use super::tree::{FunctionClass, Node, NodeId, Path, Quals, Tree};
use crate::compiler::{Author, Case};
use crate::support::{
    Error, ErrorKind, Failure, Limits, List, Parsed, Piece, Span, Trace, expected, fail, spelled,
};

/// Whether `input` begins as a Microsoft symbol does.
#[inline]
pub fn starts_name(input: &[u8]) -> bool {
    match input {
        [b'?', ..] | [b'.', b'?' | b'$' | b'_' | b'A'..=b'Z', ..] => true,
        [b'_' | b'$', ..] => records::head(input).is_some(),
        _ => false,
    }
}

/// Reads the symbol at the start of `input`, and says how many bytes it took.
pub fn parse(tree: &mut Tree, input: &[u8], limits: &Limits) -> Result<(NodeId, usize), Error> {
    parse_as(tree, input, limits, Author::Unknown)
}

/// As [`parse`], with what is known of the compiler.
pub fn parse_as(
    tree: &mut Tree,
    input: &[u8],
    limits: &Limits,
    author: Author,
) -> Result<(NodeId, usize), Error> {
    parse_traced(tree, input, limits, author, None)
}

/// As [`parse`], but stops after the name of an ordinary function or variable, and leaves the
/// rest unchecked. The root then prints as that name.
pub fn parse_name(
    tree: &mut Tree,
    input: &[u8],
    limits: &Limits,
    author: Author,
) -> Result<(NodeId, usize), Error> {
    if has_ordinary_name(input) && limits.admits(input) && tree.reset(input) {
        let mut parser = Parser::new(tree, input, limits, author, None);
        if let Ok((rest, path)) = parser.symbol_path(&input[1..])
            && !parser.tree.has_doubtful_slots
            // Tables, guards and thunks have more than their path in their name.
            && !matches!(rest, [b'5'..=b'9' | b'$', ..])
        {
            let name = parser.tree.add(Node::Untyped { path, code: None });
            return Ok((name, input.len() - rest.len()));
        }
    }
    parse_as(tree, input, limits, author)
}

pub(super) fn parse_traced(
    tree: &mut Tree,
    input: &[u8],
    limits: &Limits,
    author: Author,
    trace: Trace<Meaning>,
) -> Result<(NodeId, usize), Error> {
    if !starts_name(input) {
        return Err(Error::new(ErrorKind::NotMangled, 0));
    }
    if !limits.admits(input) {
        return Err(Error::new(ErrorKind::InputLimit, limits.input));
    }
    if !tree.reset(input) {
        return Err(Error::new(ErrorKind::MemoryLimit, 0));
    }
    let mut parser = Parser::new(tree, input, limits, author, trace);
    let mut parsed = parser.mangled_name(input);
    if parser.tree.has_doubtful_slots && parser.namespace_takes_slot.is_none() {
        parsed = parser.better_reading(input, limits, parsed);
    }
    match parsed {
        _ if parser.tree.arena.is_starved() => Err(Error::new(ErrorKind::MemoryLimit, 0)),
        Ok((rest, root)) => Ok((root, input.len() - rest.len())),
        Err(error) => Err(Failure::locate(error, input)),
    }
}

fn is_bad_reference<T>(parsed: &Parsed<T>) -> bool {
    matches!(parsed, Err(nom::Err::Error(failure) | nom::Err::Failure(failure)) if failure.kind == ErrorKind::BadReference)
}

/// What a piece of the input stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meaning {
    Node(NodeId),
    Path(Path),
    Words(&'static str),
    Quals(Quals),
    Class(FunctionClass),
    /// The piece took a slot of the table that its rule names.
    Slot(u8, NodeId),
    /// The piece had tables of its own.
    OwnTables,
    /// The input is read again from the start of the piece.
    Retry,
}

struct Tables {
    /// Each name with its spelling.
    names: Slots<(NodeId, Span)>,
    /// A bit for each of `names`, chosen by its spelling, so that most new names skip the search.
    name_filter: u64,
    /// The slot that the first doubtful anonymous namespace has, or would have.
    first_doubtful: u8,
    params: Slots<NodeId>,
}

impl Tables {
    #[inline]
    fn new() -> Self {
        let filler = NodeId::from_index(0);
        Self {
            names: Slots::new((filler, Span::EMPTY)),
            name_filter: 0,
            first_doubtful: u8::MAX,
            params: Slots::new(filler),
        }
    }
}

struct Parser<'a> {
    tree: &'a mut Tree,
    /// The length of the whole input.
    end: usize,
    tables: Tables,
    budget: Budget,
    /// Whether an anonymous namespace takes a slot, where its hash does not settle that. If this
    /// is open, it takes none under clang's hash and one under any other.
    namespace_takes_slot: Option<bool>,
    trace: Trace<'a, Meaning>,
}

impl<'a> Parser<'a> {
    #[inline(always)]
    fn new(
        tree: &'a mut Tree,
        input: &[u8],
        limits: &Limits,
        author: Author,
        trace: Trace<'a, Meaning>,
    ) -> Self {
        let namespace_takes_slot = match author {
            Author::Known(compiler) => Some(compiler.switches().anonymous_namespace_takes_slot),
            _ => None,
        };
        let (tables, budget) = (Tables::new(), Budget::new(limits));
        Self { tree, end: input.len(), tables, budget, namespace_takes_slot, trace }
    }

    /// Of the `first` reading and the one in which anonymous namespaces are numbered the other way,
    /// the one with fewer faults, and then the one that keeps each name in fewer scopes.
    #[cold]
    fn better_reading(
        &mut self,
        input: &'a [u8],
        limits: &Limits,
        first: Parsed<'a, NodeId>,
    ) -> Parsed<'a, NodeId> {
        let rank = |tree: &Tree, parsed: &Parsed<NodeId>| match parsed {
            Ok((rest, _)) => Some((rest.len(), tree.count_faults(), tree.count_nestings())),
            // The reading that met a limit might have been the better one.
            Err(nom::Err::Failure(failure)) if failure.kind.is_limit() => None,
            Err(_) => Some((usize::MAX, 0, 0)),
        };
        let first_rank = rank(self.tree, &first);
        let other = self.read_again(input, limits, Some(!self.tree.has_hashes_in(Case::Lower)));
        if rank(self.tree, &other) < first_rank {
            return other;
        }
        self.read_again(input, limits, None)
    }

    fn read_again(
        &mut self,
        input: &'a [u8],
        limits: &Limits,
        namespace_takes_slot: Option<bool>,
    ) -> Parsed<'a, NodeId> {
        self.tree.reset(input);
        (self.tables, self.budget) = (Tables::new(), Budget::new(limits));
        self.namespace_takes_slot = namespace_takes_slot;
        self.note("", input, input, Meaning::Retry);
        let parsed = self.mangled_name(input);
        self.tree.has_doubtful_slots = true;
        parsed
    }

    /// What lies between the start of `input` and the start of `rest`.
    #[inline(always)]
    fn span(&self, input: &[u8], rest: &[u8]) -> Span {
        Span::new(self.end - input.len(), input.len() - rest.len())
    }

    /// `production`, as the span of its bytes.
    fn spelled<P: nom::Parser<&'a [u8], Error = Failure>>(
        &self,
        production: P,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, Span> + use<'a, P> {
        spelled(self.end, production)
    }

    #[inline(always)]
    fn note(&mut self, rule: &'static str, input: &[u8], rest: &[u8], meaning: Meaning) {
        if self.trace.is_some() {
            self.record(rule, input.len(), rest.len(), meaning);
        }
    }

    #[cold]
    #[inline(never)]
    fn record(&mut self, rule: &'static str, from: usize, rest: usize, meaning: Meaning) {
        if let Some(trace) = &mut self.trace {
            trace.push(Piece { rule, range: self.end - from..self.end - rest, meaning });
        }
    }

    /// Ends a production that read from `input` up to `rest`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn make(
        &mut self,
        rule: &'static str,
        input: &[u8],
        (rest, node): (&'a [u8], Node),
    ) -> Parsed<'a, NodeId> {
        let id = self.tree.add(node);
        self.note(rule, input, rest, Meaning::Node(id));
        Ok((rest, id))
    }

    /// A `production` that can contain itself.
    #[inline(always)]
    fn nested<R>(
        &mut self,
        production: impl Production<'a, R>,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, R> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |input| {
            if !self.budget.enter() {
                return fail(input, self.budget.overrun().unwrap_or(ErrorKind::StepLimit));
            }
            let parsed = production(self, input);
            self.budget.leave();
            parsed
        }
    }

    /// A `production` whose frames are worth two levels of the depth limit.
    #[inline(always)]
    fn doubly_nested<R>(
        &mut self,
        production: impl Production<'a, R>,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, R> {
        self.nested(move |parser: &mut Self, input| parser.nested(production)(input))
    }

    /// A `production` that starts with empty tables and leaves the outer ones alone.
    #[inline(always)]
    fn with_own_tables<R>(
        &mut self,
        production: impl Production<'a, R>,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, R> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |input| {
            let outer = mem::replace(&mut self.tables, Tables::new());
            let parsed = self.doubly_nested(production)(input);
            self.tables = outer;
            let rest = parsed.as_ref().map_or(&[][..], |(rest, _)| rest);
            self.note("", input, rest, Meaning::OwnTables);
            parsed
        }
    }

    /// `{ item }` after the `first` items, for as long as `start` holds of the input. nom's
    /// `many0` would allocate.
    #[inline(always)]
    fn many(
        &mut self,
        first: &[NodeId],
        mut start: impl FnMut(&[u8]) -> bool,
        item: impl Production<'a, NodeId>,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, List> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |mut input| {
            let open = self.tree.arena.open_list();
            first.iter().for_each(|&id| self.tree.arena.push_item(id));
            while start(input) {
                let id;
                (input, id) = item(self, input)?;
                self.tree.arena.push_item(id);
            }
            Ok((input, self.tree.arena.close_list(open)))
        }
    }

    /// `{ item } "@"`, after the `first` items.
    #[inline(always)]
    fn list(
        &mut self,
        first: &[NodeId],
        item: impl Production<'a, NodeId>,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, List> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |input| match self.many(first, |rest| !matches!(rest, [] | [b'@', ..]), item)(input)? {
            ([_, rest @ ..], list) => Ok((rest, list)),
            (rest, _) => expected(rest, "@"),
        }
    }
}

/// A method of the parser that reads an `R`.
trait Production<'a, R>: Fn(&mut Parser<'a>, &'a [u8]) -> Parsed<'a, R> + Copy {}

impl<'a, R, F: Fn(&mut Parser<'a>, &'a [u8]) -> Parsed<'a, R> + Copy> Production<'a, R> for F {}

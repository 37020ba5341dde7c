//! Reads a symbol into a tree. The grammar is in `grammar/itanium.ebnf`.

mod arguments;
pub(super) mod closures;
mod dialect;
mod entities;
mod expressions;
pub(super) mod leaves;
mod names;
mod packs;
mod readings;
mod reflection;
mod types;
mod vendors;

use alloc::vec::Vec;

pub(super) use dialect::Dialect;
use nom::character::complete::char;
use nom::sequence::terminated;
pub use readings::rules_out_apple;

use super::tree::{Id, Node, Tree};
use crate::compiler::Author;
use crate::support::{Error, ErrorKind, Failure, Limits, List, Parsed, Piece, Span, Trace, fail};

/// The production that a parse begins with.
#[derive(Clone, Copy)]
pub enum Start {
    MangledName,
    /// No more than the name of the entity, as if it were a variable's, where that settles it.
    Name,
    /// A bare type, as `typeid(T).name()` gives it.
    Type,
}

/// Reads the mangled name at the start of `input`. Returns its root and its length.
pub fn parse(tree: &mut Tree, input: &[u8], limits: &Limits) -> Result<(Id, usize), Error> {
    parse_as(tree, input, limits, Start::MangledName, Author::Unknown)
}

/// As [`parse`], from any production and with what is known of the compiler.
pub fn parse_as(
    tree: &mut Tree,
    input: &[u8],
    limits: &Limits,
    start: Start,
    author: Author,
) -> Result<(Id, usize), Error> {
    if !limits.admits(input) {
        return Err(Error::new(ErrorKind::InputLimit, limits.input));
    }
    if !tree.text.reset(input) || !tree.arena.prepare() {
        return Err(Error::new(ErrorKind::MemoryLimit, 0));
    }
    let dialect = match author {
        Author::Unknown => Dialect::USUAL,
        Author::Likely(compiler) | Author::Known(compiler) => Dialect::of(compiler.switches()),
    };
    let mut parser = Parser::new(tree, input, limits, dialect, None);
    let parsed = parser.best_reading(input, start, author);
    (parser.tree.dialect, parser.tree.doubts) = (parser.dialect, parser.doubts);
    parsed
}

/// Reads the input of `parsed` again in the same way, and records its productions in `trace`.
pub(super) fn retrace(parsed: &Tree, limits: &Limits, trace: &mut Vec<Piece<Id>>) {
    let input = &parsed[Span::new(0, parsed.input_len)];
    let start = if input.starts_with(b"_Z") { Start::MangledName } else { Start::Type };
    let mut tree = Tree::default();
    tree.text.reset(input);
    _ = Parser::new(&mut tree, input, limits, parsed.dialect, Some(trace)).attempt(input, start);
}

struct Parser<'a> {
    tree: &'a mut Tree,
    input_len: usize,
    limits: &'a Limits,
    trace: Trace<'a, Id>,
    dialect: Dialect,
    /// The choices of dialect that the input has put to the parser so far.
    doubts: Dialect,
    depth_left: u32,
    /// The slot of the first `auto`, if that takes one. Only later slots are in doubt for it.
    first_auto: usize,
    context: Context,
}

/// What a production needs to know of those around it.
#[derive(Default)]
struct Context {
    /// The template whose argument began last.
    template: Option<Id>,
    /// The name of the function whose signature this is, until another entity is named in it.
    function: Option<Id>,
    /// How many of the productions may expand a pack.
    open_patterns: u32,
    /// Whether the symbol has named a template parameter or a function's parameter yet.
    has_parameters: bool,
    /// In a constraint, what it constrains.
    constrained: Option<Id>,
    /// The depth at which the name of a concept is being read.
    concept_depth: Option<u32>,
    /// The highest level among the template parameters of the current signature.
    highest_level: u32,
    /// Where the type of the latest conversion operator starts.
    conversion_start: Option<usize>,
    /// The variables whose initializers hold closures, latest first. None of them is a type.
    variables: [Option<Id>; 4],
}

impl<'a> Parser<'a> {
    #[inline]
    fn new(
        tree: &'a mut Tree,
        input: &[u8],
        limits: &'a Limits,
        dialect: Dialect,
        trace: Trace<'a, Id>,
    ) -> Self {
        tree.input_len = input.len();
        let (doubts, context) = (Dialect::USUAL, Context::default());
        Self {
            tree,
            input_len: input.len(),
            limits,
            trace,
            dialect,
            doubts,
            depth_left: 0,
            first_auto: usize::MAX,
            context,
        }
    }

    fn attempt(&mut self, input: &'a [u8], start: Start) -> Result<(Id, usize), Error> {
        self.tree.clear_nodes();
        self.depth_left = self.limits.depth;
        (self.context, self.first_auto) = (Context::default(), usize::MAX);
        let parsed = match start {
            Start::Name if matches!(input, [b'_', b'Z', first, ..] if !b"TG".contains(first)) => {
                self.name(&input[2..])
            }
            Start::Name | Start::MangledName => self.mangled_name(input),
            Start::Type => self.ty(input),
        };
        if self.tree.arena.is_starved() {
            return Err(Error::new(ErrorKind::MemoryLimit, 0));
        }
        let (rest, root) = parsed.map_err(|error| Failure::locate(error, input))?;
        if self.tree.arena.len() > self.limits.steps as usize {
            return Err(Error::new(ErrorKind::StepLimit, self.offset(rest)));
        }
        self.tree.shared_as_parsed = true;
        Ok((root, self.offset(rest)))
    }

    /// Whether this attempt makes the unusual `choice`, which the input has just put to it.
    fn chooses(&mut self, choice: Dialect) -> bool {
        self.doubts = self.doubts.with(choice);
        self.dialect.covers(choice)
    }

    #[inline]
    fn offset(&self, rest: &[u8]) -> usize {
        self.input_len - rest.len()
    }

    /// The bytes of `from` that precede `rest`.
    #[inline]
    fn span(&self, from: &[u8], rest: &[u8]) -> Span {
        Span::new(self.offset(from), from.len() - rest.len())
    }

    /// Ends the production `rule`, which began at `from`, with a new node.
    #[inline(always)]
    fn make(
        &mut self,
        rule: &'static str,
        from: &[u8],
        (rest, node): (&'a [u8], Node),
    ) -> Parsed<'a, Id> {
        let id = self.tree.add(node);
        self.found(rule, from, (rest, id))
    }

    /// Ends the production `rule`, which began at `from`, with a node that exists.
    #[inline(always)]
    fn found(
        &mut self,
        rule: &'static str,
        from: &[u8],
        (rest, id): (&'a [u8], Id),
    ) -> Parsed<'a, Id> {
        if self.trace.is_some() {
            self.record(rule, from.len(), rest.len(), id);
        }
        Ok((rest, id))
    }

    #[cold]
    #[inline(never)]
    fn record(&mut self, rule: &'static str, from: usize, rest: usize, meaning: Id) {
        let range = self.input_len - from..self.input_len - rest;
        if let Some(trace) = &mut self.trace {
            trace.push(Piece { rule, range, meaning });
        }
    }

    /// Gives `id` the next substitution slot.
    #[inline]
    fn remember(&mut self, id: Id) -> Id {
        self.tree.substitutions.push(id);
        id
    }

    /// `production`, one level deeper. Every cycle of the grammar passes through here.
    #[inline(always)]
    fn deeper<R>(
        &mut self,
        production: impl Production<'a, R>,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, R> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |input| {
            if self.depth_left == 0 {
                return fail(input, ErrorKind::DepthLimit);
            }
            self.depth_left -= 1;
            let parsed = production(self, input);
            self.depth_left += 1;
            parsed
        }
    }

    /// `item`, which goes to the innermost open list.
    #[inline(always)]
    fn part(&mut self, item: impl Production<'a, Id>) -> impl FnMut(&'a [u8]) -> Parsed<'a, ()> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |input| {
            let (rest, id) = item(self, input)?;
            self.tree.arena.push_item(id);
            Ok((rest, ()))
        }
    }

    /// `{ item }`, for as long as `start` holds of the input. They go to the innermost open list.
    #[inline(always)]
    fn parts(
        &mut self,
        start: impl Fn(&[u8]) -> bool + Copy,
        item: impl Production<'a, Id>,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, ()> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |mut input| {
            while start(input) {
                (input, ()) = self.part(item)(input)?;
            }
            Ok((input, ()))
        }
    }

    /// `{ item }`, for as long as `start` holds of the input. nom's `many0` would allocate.
    #[inline(always)]
    fn many(
        &mut self,
        start: impl Fn(&[u8]) -> bool + Copy,
        item: impl Production<'a, Id>,
    ) -> impl FnMut(&'a [u8]) -> Parsed<'a, List> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |input| {
            let list = self.tree.arena.open_list();
            let (rest, ()) = self.parts(start, item)(input)?;
            Ok((rest, self.tree.arena.close_list(list)))
        }
    }

    /// `{ item } end`
    fn until(
        &mut self,
        end: char,
        item: fn(&mut Self, &'a [u8]) -> Parsed<'a, Id>,
    ) -> impl nom::Parser<&'a [u8], Output = List, Error = Failure> {
        terminated(self.many(move |rest| rest.first() != Some(&(end as u8)), item), char(end))
    }
}

/// A method of the parser that reads an `R`.
trait Production<'a, R>: Fn(&mut Parser<'a>, &'a [u8]) -> Parsed<'a, R> + Copy {}

impl<'a, R, F: Fn(&mut Parser<'a>, &'a [u8]) -> Parsed<'a, R> + Copy> Production<'a, R> for F {}

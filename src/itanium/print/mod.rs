//! Prints a tree as C++, in LLVM's spelling or in GNU's.

mod binding;
mod declarators;
mod entities;
mod expressions;
mod lambdas;
mod lists;
mod literals;
mod names;

use alloc::vec::Vec;

use binding::{Binding, Frame};
use declarators::Shape;

use super::locate::offset_of;
use super::tree::{Id, Node, Tree};
use crate::support::{Error, ErrorKind, Limits, Output, Region, Span};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PrintOptions {
    /// GNU's spelling, not LLVM's.
    pub gnu: bool,
    /// Whether a function has its return type, parameters and qualifiers.
    pub params: bool,
    /// Whether GNU's spelling writes `std::string` and the streams out.
    pub verbose: bool,
}

impl Default for PrintOptions {
    fn default() -> Self {
        Self { gnu: false, params: true, verbose: true }
    }
}

/// The scratch space of printing, reused from symbol to symbol.
#[derive(Clone, Debug, Default)]
pub(crate) struct Printer {
    frames: Vec<Frame>,
    /// For each name that reads the same wherever it is used, where its text is.
    printed: Vec<Span>,
}

impl Printer {
    /// Appends the text of `root`. After an error the caller discards the output.
    pub fn print(
        &mut self,
        tree: &Tree,
        root: Id,
        options: &PrintOptions,
        limits: &Limits,
        out: &mut Output,
    ) -> Result<(), Error> {
        let mut writer = self.writer(tree, options, limits, out);
        writer.entity(root, options.params);
        writer.finish(root).map_err(|(kind, id)| Error::new(kind, offset_of(tree, id, limits)))
    }

    /// Appends the text of a node taken out of its context, so with template parameters unbound.
    pub fn print_alone(
        &mut self,
        tree: &Tree,
        id: Id,
        options: &PrintOptions,
        limits: &Limits,
        out: &mut Output,
    ) -> Result<(), ErrorKind> {
        let mut writer = self.writer(tree, options, limits, out);
        writer.allows_unbound = true;
        writer.node(id);
        writer.finish(id).map_err(|(kind, _)| kind)
    }

    #[inline(always)]
    fn writer<'w>(
        &'w mut self,
        tree: &'w Tree,
        options: &PrintOptions,
        limits: &Limits,
        out: &'w mut Output,
    ) -> Writer<'w> {
        self.frames.clear();
        self.printed.clear();
        self.printed.resize(tree.arena.len(), Span::EMPTY);
        Writer {
            tree,
            frames: &mut self.frames,
            printed: &mut self.printed,
            gnu: options.gnu,
            verbose: options.gnu && options.verbose,
            depth_left: limits.depth,
            steps_left: limits.steps,
            error: None,
            binding: Binding::default(),
            pack_len: None,
            lookups: 0,
            may_reuse: !out.is_outlining(),
            allows_unbound: false,
            enclosure: Enclosure::NoAngles,
            dropped_comma_at: usize::MAX,
            out,
        }
    }
}

/// The brackets around the current place, which decide whether LLVM parenthesizes a `>`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosure {
    NoAngles,
    Angles,
    BracketsInAngles,
}

struct Writer<'w> {
    tree: &'w Tree,
    out: &'w mut Output,
    frames: &'w mut Vec<Frame>,
    printed: &'w mut [Span],
    gnu: bool,
    verbose: bool,
    depth_left: u32,
    /// Zero after an error, so that all printing returns at once.
    steps_left: u32,
    error: Option<(ErrorKind, Id)>,
    binding: Binding,
    /// The length of the pack that the current expansion has met, if any.
    pack_len: Option<u32>,
    /// Counts the looks at the context, as for a template parameter. Text without any is reusable.
    lookups: u32,
    /// Whether text printed now may be copied later.
    may_reuse: bool,
    allows_unbound: bool,
    enclosure: Enclosure,
    /// Where an empty pack took its comma back. GNU puts no space before a `>` there.
    dropped_comma_at: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn finish(self, root: Id) -> Result<(), (ErrorKind, Id)> {
        match self.error {
            Some(error) => Err(error),
            None if self.out.is_full() => Err((ErrorKind::OutputLimit, root)),
            None => Ok(()),
        }
    }

    #[cold]
    fn fail(&mut self, kind: ErrorKind, id: Id) {
        self.error.get_or_insert((kind, id));
        self.steps_left = 0;
    }

    /// Runs `print` one step on and one level deeper, unless a limit has been reached.
    #[inline(always)]
    fn deeper<R: Default>(&mut self, id: Id, print: impl FnOnce(&mut Self) -> R) -> R {
        if self.steps_left == 0 || self.depth_left == 0 || self.out.is_full() {
            self.fail_at_limit(id);
            return R::default();
        }
        self.steps_left -= 1;
        self.depth_left -= 1;
        let result = print(self);
        self.depth_left += 1;
        result
    }

    #[cold]
    fn fail_at_limit(&mut self, id: Id) {
        let kind = match self.depth_left {
            0 => ErrorKind::DepthLimit,
            _ if self.out.is_full() => ErrorKind::OutputLimit,
            _ => ErrorKind::StepLimit,
        };
        self.fail(kind, id);
    }

    /// Charges for work that is no recursion. Returns whether the step limit allows it.
    fn spend(&mut self, steps: usize, id: Id) -> bool {
        match u32::try_from(steps).ok().and_then(|steps| self.steps_left.checked_sub(steps)) {
            Some(left) => self.steps_left = left,
            None => self.fail(ErrorKind::StepLimit, id),
        }
        self.error.is_none()
    }

    /// Prints a whole node.
    #[inline(always)]
    fn node(&mut self, id: Id) {
        if self.left(id) != Shape::Plain {
            self.right(id);
        }
    }

    /// Prints what stands left of a declared name, which is all of anything but a declarator.
    fn left(&mut self, id: Id) -> Shape {
        match self.tree[id] {
            Node::Identifier { text, .. } => self.identifier(text),
            Node::Builtin(builtin) => self.builtin(builtin),
            Node::Nested { scope, name } => self.reusable(id, |w| w.nested(scope, name)),
            Node::Template { name, args, .. } => self.reusable(id, |w| w.template(name, args)),
            _ => return self.deeper(id, |w| w.declarator_left(id)),
        }
        Shape::Plain
    }

    /// Prints a name with `print`, or copies its earlier text if no context went into that.
    #[inline(always)]
    fn reusable(&mut self, id: Id, print: impl FnOnce(&mut Self)) {
        let Span { start, len } = self.printed[id.index()];
        if len != 0 {
            return self.out.repeat(start as usize..(start + len) as usize);
        }
        let (start, lookups) = (self.out.len(), self.lookups);
        self.deeper(id, print);
        if self.lookups == lookups && self.may_reuse {
            self.printed[id.index()] = Span::new(start, self.out.len() - start);
        }
    }

    #[inline(always)]
    fn push(&mut self, text: &str) {
        self.out.push(text);
    }

    /// Prints the text of the current style.
    #[inline(always)]
    fn styled(&mut self, llvm: &str, gnu: &str) {
        if self.gnu { self.push(gnu) } else { self.push(llvm) }
    }

    #[inline(always)]
    fn span(&mut self, span: Span) {
        self.out.push_span(&self.tree.text, span);
    }

    #[inline(always)]
    fn region<R>(&mut self, region: Region, print: impl FnOnce(&mut Self) -> R) -> R {
        let open = self.out.begin(region);
        let result = print(self);
        self.out.end(open);
        result
    }

    /// Prints between round or square brackets, where a `>` needs no protection.
    #[inline(always)]
    fn bracketed(&mut self, open: &str, close: &str, print: impl FnOnce(&mut Self)) {
        let outer = self.enclosure;
        if outer == Enclosure::Angles {
            self.enclosure = Enclosure::BracketsInAngles;
        }
        self.push(open);
        print(self);
        self.push(close);
        self.enclosure = outer;
    }

    fn parenthesized(&mut self, id: Id) {
        self.bracketed("(", ")", |w| w.node(id));
    }

    /// Prints `before`, a node and `after`.
    fn between(&mut self, before: &str, id: Id, after: &str) {
        self.push(before);
        self.node(id);
        self.push(after);
    }
}

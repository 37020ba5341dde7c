//! The state of one translation: the slots, and what template parameters mean.

use core::mem::replace;

use super::{Found, Settings, Wanted};
use crate::itanium::tree::Qualifiers;
use crate::support::{Buffer, Draft, Span, Stack};

pub(super) const MAX_SLOTS: usize = 200;
const MAX_ARGUMENTS: usize = 96;
const MAX_ELEMENTS: usize = 160;
const MAX_CUTS: usize = 48;

/// This keeps the work on a symbol in proportion to its length and its text.
const MAX_REPLAYS: u32 = 256;

/// What follows a production, or `None` to decline.
pub(super) type Rest<'a> = Option<&'a [u8]>;

/// Text in the output.
#[derive(Clone, Copy, Debug)]
pub(super) struct Written {
    pub text: Span,
    pub shape: Shape,
}

/// What a type or an argument is to one that is built on it: its [`Kind`], and how much of its
/// text would stand right of a declared name. They are one word, to be copied as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape(u32);

impl Shape {
    pub const PLAIN: Self = Self::of(Kind::Other);

    pub const fn of(kind: Kind) -> Self {
        Self(kind as u32)
    }

    pub fn with_right(kind: Kind, right: usize) -> Option<Self> {
        u16::try_from(right).ok().map(|right| Self(u32::from(right) << 16 | kind as u32))
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        use Kind::*;
        const KINDS: [Kind; 8] =
            [Other, Const, Qualified, LvalueReference, RvalueReference, Array, Function, Operation];
        KINDS[self.0 as usize % 8]
    }

    #[inline(always)]
    pub fn right(self) -> usize {
        self.0 as usize >> 16
    }

    /// Whether `*` or `&` can simply follow its text.
    #[inline(always)]
    pub fn is_simple(self) -> bool {
        self.0 <= Kind::Qualified as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Other,
    Const,
    /// It has any other qualifiers.
    Qualified,
    LvalueReference,
    RvalueReference,
    Array,
    Function,
    /// It needs parentheses in some places and not in others.
    Operation,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub written: Written,
    /// The binding for which the text holds.
    pub binding: Binding,
    /// For a type, where it is spelled, so that it can be written anew. Else 0.
    pub spelled_at: u16,
}

/// Identifies what template parameters mean: a signature, or one element of a pack in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Binding(u16);

impl Binding {
    pub const ANY: Self = Self(0);
    /// Any, for a text that is set aside.
    pub const ASIDE: Self = Self(1);
    /// The text is gone.
    pub const NONE: Self = Self(2);
    const OUTERMOST: Self = Self(3);
}

/// A stretch of the table of arguments or of elements.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    start: u8,
    pub len: u8,
}

impl Run {
    /// The end of `table`, from `start`.
    pub fn since<T>(start: usize, table: &[T]) -> Self {
        Self { start: start as u8, len: (table.len() - start) as u8 }
    }

    #[inline(always)]
    pub fn get<T>(self, index: u32, table: &[T]) -> Option<&T> {
        (index < self.len.into()).then_some(())?;
        table.get(usize::from(self.start) + index as usize)
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub(super) enum Argument {
    One(Written),
    Pack(Run),
}

/// What template parameters mean at the current place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    pub binding: Binding,
    pub params: Params,
    pub element: Option<u8>,
}

/// How template parameters are written.
#[derive(Clone, Copy, Debug)]
pub(super) enum Params {
    /// As these arguments.
    Of(Run),
    /// As `auto`, in a lambda's signature.
    Auto,
    /// By their codes, in a constraint.
    Spelled,
}

/// What the latest name says about a function of that name.
#[derive(Clone, Copy, Default)]
pub(super) struct Name {
    /// Its last identifier, in the input.
    pub identifier: Span,
    pub qualifiers: Qualifiers,
    pub has_result: bool,
}

/// How much text and how many slots there are at some point.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    text: u32,
    slots: u32,
}

impl Position {
    #[inline(always)]
    pub fn text(self) -> usize {
        self.text as usize
    }

    #[inline(always)]
    pub fn slots(self) -> usize {
        self.slots as usize
    }
}

/// Where a production began.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub text: usize,
    pub lookups: u32,
}

/// Its fields stay in this order, so that those before the tables have short offsets.
#[repr(C)]
pub(super) struct Pass<'a> {
    /// The symbol, then zeros.
    pub input: &'a [u8],
    pub out: Draft<'a>,
    /// The text of slots that is not in the output.
    pub aside: &'a mut Buffer<u8>,
    pub settings: Settings,
    pub found: &'a mut Found,
    pub scope: Scope,
    latest_binding: Binding,
    /// Counts the uses of the scope. Text written without any holds for every binding.
    pub lookups: u32,
    pub pack_len: Option<u8>,
    /// Of the latest type.
    pub shape: Shape,
    pub name: Name,
    /// The end of the name of the latest entity inside another, if that has no result.
    pub name_end: Position,
    /// From this slot on, compilers differ in their numbering.
    pub first_in_doubt: u32,
    /// The same, for another reason than that Apple's clang gives `auto` a slot.
    pub first_unknown: u32,
    /// Whether there was an `sr`, which the parser may read otherwise if slots are in doubt too.
    pub has_unresolved_name: bool,
    /// Whether a constructor may be in a slot, so that a substitution can name one.
    pub has_structor_template: bool,
    /// Where an empty pack took its comma back. GNU puts no space before a `>` there.
    pub dropped_comma_at: u32,
    /// Whether the parameters are read, which can show that `sr` was read in the wrong way.
    pub reads_whole: bool,
    /// Whether the entity's name is wanted, and the current text is part of it.
    pub is_naming: bool,
    /// Whether an identifier was [`Reserved::Wrapper`](super::Reserved::Wrapper).
    pub is_wrapper: bool,
    /// Whether the current text is in a constraint, however deep.
    pub is_constrained: bool,
    pub replays_left: u32,
    depth_left: u32,
    pub slots: Stack<Slot, MAX_SLOTS>,
    /// The template arguments of the functions that are open, innermost last.
    pub arguments: Stack<Argument, MAX_ARGUMENTS>,
    pub elements: Stack<Written, MAX_ELEMENTS>,
    /// The stretches of the output that are no part of the entity's name.
    pub cuts: Stack<Span, MAX_CUTS>,
}

impl<'a> Pass<'a> {
    #[inline(always)]
    pub fn new(
        input: &'a [u8],
        aside: &'a mut Buffer<u8>,
        found: &'a mut Found,
        wanted: Wanted,
        settings: &Settings,
        out: Draft<'a>,
    ) -> Self {
        aside.clear();
        *found = Found::default();
        let none = Params::Of(Run { start: 0, len: 0 });
        Self {
            input,
            out,
            slots: Stack::new(),
            arguments: Stack::new(),
            elements: Stack::new(),
            cuts: Stack::new(),
            aside,
            settings: *settings,
            found,
            scope: Scope { binding: Binding::OUTERMOST, params: none, element: None },
            latest_binding: Binding::OUTERMOST,
            lookups: 0,
            pack_len: None,
            shape: Shape::PLAIN,
            name: Name::default(),
            name_end: Position::default(),
            first_in_doubt: u32::MAX,
            first_unknown: u32::MAX,
            has_unresolved_name: false,
            has_structor_template: false,
            dropped_comma_at: u32::MAX,
            reads_whole: wanted.reads_whole(),
            is_naming: matches!(wanted, Wanted::Entity | Wanted::EntityOfWhole),
            is_wrapper: false,
            is_constrained: false,
            replays_left: MAX_REPLAYS,
            depth_left: settings.max_depth.into(),
        }
    }

    #[inline(always)]
    pub fn start(&self) -> Start {
        Start { text: self.out.len(), lookups: self.lookups }
    }

    #[inline(always)]
    pub fn position(&self) -> Position {
        Position { text: self.out.len() as u32, slots: self.slots.len() as u32 }
    }

    /// Where `rest` starts in the input.
    #[inline(always)]
    pub fn offset(&self, rest: &[u8]) -> usize {
        self.input.len() - rest.len()
    }

    #[inline(always)]
    pub fn written(&self, from: usize) -> Written {
        Written { text: self.out.since(from), shape: self.shape }
    }

    /// Writes the text of the current style.
    #[inline(always)]
    pub fn styled(&mut self, llvm: &str, gnu: &str) {
        self.out.append(if self.settings.gnu { gnu } else { llvm });
    }

    /// `production`, one level deeper.
    #[inline(always)]
    pub fn deeper(&mut self, production: impl FnOnce(&mut Self) -> Rest<'a>) -> Rest<'a> {
        self.descend()?;
        let rest = production(self);
        self.ascend();
        rest
    }

    #[inline(always)]
    pub fn descend(&mut self) -> Option<()> {
        self.depth_left = self.depth_left.checked_sub(1)?;
        Some(())
    }

    #[inline(always)]
    pub fn ascend(&mut self) {
        self.depth_left += 1;
    }

    /// `production`, in which no text is cut from the entity's name unless all is.
    #[inline(always)]
    pub fn apart_from_name(&mut self, production: impl FnOnce(&mut Self) -> Rest<'a>) -> Rest<'a> {
        let outer = replace(&mut self.is_naming, false);
        let rest = production(self);
        self.is_naming = outer;
        rest
    }

    /// Leaves the text since `start` out of the entity's name, if that is being written.
    #[inline(always)]
    pub fn cut(&mut self, start: usize) -> Option<()> {
        if self.is_naming { self.cuts.push(self.out.since(start)) } else { Some(()) }
    }

    /// Gives the text since `start` the next slot.
    #[inline(always)]
    pub fn remember(&mut self, start: Start, shape: Shape, spelled_at: usize) -> Option<()> {
        let is_free = self.lookups == start.lookups;
        self.slots.push(Slot {
            written: Written { text: self.out.since(start.text), shape },
            binding: core::hint::select_unpredictable(is_free, Binding::ANY, self.scope.binding),
            spelled_at: spelled_at as u16,
        })
    }

    /// Makes any use of the slots from `first` decline.
    pub fn doubt_slots(&mut self, first: usize) {
        self.first_unknown = self.first_unknown.min(first as u32);
        self.first_in_doubt = self.first_in_doubt.min(self.first_unknown);
    }

    /// Writes what has been read before, for the current scope. It takes no slots.
    #[inline(always)]
    pub fn replay(&mut self, production: impl FnOnce(&mut Self) -> Rest<'a>) -> Option<()> {
        self.replays_left = self.replays_left.checked_sub(1)?;
        let slots = self.slots.len();
        production(self)?;
        self.slots.truncate(slots);
        Some(())
    }

    /// Enters a scope of its own, and returns the one to go back to.
    #[inline(always)]
    pub fn enter(&mut self, params: Params, element: Option<u8>) -> Option<Scope> {
        self.latest_binding.0 = self.latest_binding.0.checked_add(1)?;
        Some(replace(&mut self.scope, Scope { binding: self.latest_binding, params, element }))
    }

    /// Writes `item` with commas for as long as `continues` holds. One with no text gets none, but
    /// GNU sees to that only at the end.
    #[inline(always)]
    pub fn list(
        &mut self,
        mut input: &'a [u8],
        continues: impl Fn(u8) -> bool,
        mut item: impl FnMut(&mut Self, &'a [u8]) -> Rest<'a>,
    ) -> Rest<'a> {
        let mut end = self.out.len();
        while continues(*input.first()?) {
            let start = self.out.len();
            input = item(self, input)?;
            if self.out.len() > start {
                end = self.out.len();
            } else {
                core::hint::cold_path();
                if !self.settings.gnu {
                    continue;
                } else if start > end {
                    self.dropped_comma_at = end as u32;
                }
            }
            self.out.push(", ");
        }
        self.out.truncate(end);
        Some(input)
    }
}

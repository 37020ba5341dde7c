//! Whole names as profilers export them, mangled or not.
//!
//! A symbol is demangled first, so that it takes the same way as any tool's text of it: [`read`]
//! makes a [`tree`], which [`print`] turns into the canonical name and [`label`] into a label.

mod decorations;
mod doubt;
mod label;
mod parts;
mod print;
mod read;
mod tree;
#[cfg(feature = "inspect")]
mod view;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use kmangle_demangle::gpu::is_module_id;
use kmangle_demangle::short::shorten;

pub use parts::{Parts, Reading};
use read::{Entity, Source, read};
#[cfg(feature = "inspect")]
pub(crate) use view::view;

use crate::{Demangler, Error, ErrorKind, Gpu, Options, Role, Style};

/// Bytes of names and answers that a [`Namer`] remembers. Then it starts afresh.
const MOST_REMEMBERED: usize = 32 << 20;
/// What remembering a name takes beside the texts.
const ENTRY_BYTES: usize = 128;

/// The label of one name, mangled or not, in at most `width` characters. For many, keep a [`Namer`].
///
/// ```
/// let from_symbol = kmangle::label("_ZN2ns4fillIfLi4EEEvPT_", 80);
/// assert_eq!(from_symbol, "ns::fill<float, 4>(float*)");
/// assert_eq!(kmangle::label("void ns::fill<float, (int)4>(T1 *)", 80), from_symbol);
/// ```
pub fn label(name: &str, width: usize) -> String {
    Namer::default().labels(width).name(name).into()
}

/// Gives the names that profilers export as text, as short names or as labels.
///
/// A name is a symbol, or the text that c++filt, llvm-cxxfilt, cu++filt, llvm-undname or kmangle
/// prints for one. Anything else passes through, fitted to the width. A name that repeats is
/// worked out once, in bounded memory.
///
/// ```
/// let mut options = kmangle::Options::default();
/// options.params = false;
/// let mut namer = kmangle::Namer::new(options);
/// assert_eq!(namer.name("void ns::axpy<float>(T1, T1 *)"), "ns::axpy<float>");
/// assert_eq!(namer.name("_ZN2ns4axpyIfEEvT_PS1_"), "ns::axpy<float>");
/// assert_eq!(namer.name("Memcpy HtoD (Pageable -> Device)"), "Memcpy HtoD (Pageable -> Device)");
/// ```
#[derive(Clone, Debug)]
pub struct Namer {
    demangler: Demangler,
    /// Prints whole names in one spelling, whatever the options say.
    neutral: Demangler,
    label_width: Option<usize>,
    answers: HashMap<Box<str>, (Box<str>, Option<Error>)>,
    remembered: usize,
}

impl Default for Namer {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Namer {
    /// The width of the narrowest label, which is little more than its hash.
    pub const NARROWEST_LABEL: usize = label::NARROWEST;

    /// A namer that prints as `options` say. Text keeps its own spelling unless it is shortened.
    pub fn new(options: Options) -> Self {
        let mut neutral = options.clone();
        (neutral.style, neutral.short, neutral.params, neutral.verbose) =
            (Style::Llvm, None, true, true);
        (neutral.access_specifier, neutral.calling_convention, neutral.return_type) =
            (true, true, true);
        (neutral.member_type, neutral.variable_type) = (true, true);
        let (demangler, neutral) = (Demangler::new(options), Demangler::new(neutral));
        Self { demangler, neutral, label_width: None, answers: HashMap::new(), remembered: 0 }
    }

    /// Gives labels of at most `width` characters, or [`NARROWEST_LABEL`](Self::NARROWEST_LABEL).
    ///
    /// A label ends in a hash of the [canonical](Self::canonical) name if anything was left out.
    /// That hash is the same in every release. Of the options, only `gpu` and `params` change it.
    ///
    /// ```
    /// let mut namer = kmangle::Namer::default().labels(24);
    /// assert_eq!(namer.name("_ZN2ns4fillIfLi4EEEvPT_"), "fill<float> #3c06f7ff23");
    /// ```
    #[must_use]
    pub fn labels(self, width: usize) -> Self {
        let label_width = Some(width.max(Self::NARROWEST_LABEL));
        Self { label_width, answers: HashMap::new(), remembered: 0, ..self }
    }

    /// What `name` becomes. White space around it does not matter.
    pub fn name(&mut self, name: &str) -> &str {
        self.checked_name(name).0
    }

    /// As [`name`](Self::name), and the reason if it passes through although it starts as a
    /// symbol does, or because it is past a limit.
    ///
    /// ```
    /// let mut namer = kmangle::Namer::default();
    /// assert_eq!(namer.checked_name("_Z1fPX").1.unwrap().offset(), 5);
    /// assert_eq!(namer.checked_name("Memset (Device)"), ("Memset (Device)", None));
    /// ```
    pub fn checked_name(&mut self, name: &str) -> (&str, Option<Error>) {
        let name = name.trim_ascii();
        if !self.answers.contains_key(name) {
            let (text, error) = match self.work_out(name) {
                Ok(text) => (text, None),
                Err(error) => (self.fitted(name), Some(error)),
            };
            if self.remembered > MOST_REMEMBERED {
                (self.answers, self.remembered) = (HashMap::new(), 0);
            }
            self.remembered += name.len() + text.len() + ENTRY_BYTES;
            self.answers.insert(name.into(), (text.into(), error));
        }
        let (text, error) = &self.answers[name];
        (text, *error)
    }

    /// The text whose hash a label of `name` ends in.
    ///
    /// ```
    /// let text = "void k<main::[lambda(const int &) (instance 2)], (bool)1>(T1)";
    /// assert_eq!(
    ///     kmangle::Namer::default().canonical(text)?,
    ///     "k<main::{lambda(int const&)#2}, true>(main::{lambda(int const&)#2})"
    /// );
    /// # Ok::<(), kmangle::Error>(())
    /// ```
    pub fn canonical(&mut self, name: &str) -> Result<String, Error> {
        let print = |entity: &Entity| print::canonical(entity).map(|name| name.text);
        self.with_entity(name.trim_ascii(), print, |other| other.into())
    }

    /// What `name` is, with its parts. The errors are those of [`checked_name`](Self::checked_name).
    pub fn read(&mut self, name: &str) -> Result<Reading, Error> {
        let name = name.trim_ascii();
        if let Some((symbol, _)) = self.as_symbol(name)? {
            return self.demangler.parse(symbol).map(Reading::Symbol);
        }
        let Some(entity) = self.entity(name, Source::Unknown)? else { return Ok(Reading::Other) };
        let decorated = decorations::stand_in(&entity).and_then(|it| self.neutral.parse(it).ok());
        let text = decorations::respell(&entity, &mut self.neutral);
        let entity = self.entity(&text, Source::Symbol)?.unwrap_or(entity);
        Ok(Reading::Text(Parts::new(&entity, decorated.as_ref())))
    }

    fn work_out(&mut self, name: &str) -> Result<String, Error> {
        if let Some(width) = self.label_width {
            let label = |entity: &Entity| label::of_entity(entity, width);
            return self.with_entity(name, label, |other| label::of_other(other, width));
        }
        if let Some((symbol, offset)) = self.as_symbol(name)? {
            let text = [self.demangler.demangle(symbol)?, offset].concat();
            return Ok(self.fitted(&text));
        }
        let Options { short, style, .. } = *self.demangler.options();
        if let Some(width) = short {
            let shorten = |entity: &Entity| {
                print::outlined(entity, style)
                    .map(|(text, outline)| shorten(&text, &outline, width))
            };
            return self.with_entity(name, shorten, |other| label::cut(other, width));
        }
        let entity = self.entity(name, Source::Unknown)?;
        Ok(entity.map_or_else(|| name.into(), |it| decorations::respell(&it, &mut self.demangler)))
    }

    /// What `of_entity` makes of `name`, or `of_other` of its text if that is no C++ name.
    fn with_entity(
        &mut self,
        name: &str,
        of_entity: impl FnOnce(&Entity) -> Result<String, ErrorKind>,
        of_other: impl FnOnce(&str) -> String,
    ) -> Result<String, Error> {
        let (spaced, respelled) = (with_single_spaces(name), &mut String::new());
        let entity = if let Some((symbol, offset)) = self.as_symbol(name)? {
            *respelled = [self.neutral.demangle(symbol)?, offset].concat();
            self.entity(respelled, Source::Symbol)?.ok_or(&**respelled)
        } else {
            match self.entity(&spaced, Source::Unknown)? {
                Some(entity) if decorations::stand_in(&entity).is_some() => {
                    *respelled = decorations::respell(&entity, &mut self.neutral);
                    self.entity(respelled, Source::Unknown)?.ok_or(&**respelled)
                }
                entity => entity.ok_or(name),
            }
        };
        match entity {
            Ok(entity) => of_entity(&self.trimmed(entity)).map_err(|kind| Error::new(kind, 0)),
            Err(other) => Ok(of_other(other)),
        }
    }

    /// `entity` with the parameters and the tags that the options ask for.
    fn trimmed<'a>(&self, mut entity: Entity<'a>) -> Entity<'a> {
        let Options { params, gpu, .. } = *self.demangler.options();
        let is_nvccs =
            |tag: &str| tag.strip_prefix("tu ").is_some_and(|id| is_module_id(id.as_bytes()));
        if let Some(id) = entity.internal_id.filter(|_| !entity.tags.iter().any(|it| is_nvccs(it)))
        {
            entity.tags.insert(0, format!("tu {id}").into());
        }
        if gpu == Gpu::Strip {
            entity.tags.clear();
        } else if entity.tags.iter().any(|it| is_nvccs(it)) && decorations::may_hide_tu_id(&entity)
        {
            entity.tags.retain(|tag| !is_nvccs(tag));
        }
        if let Some(own) = entity.path.last_mut().filter(|_| !params) {
            (own.signature, entity.result, entity.suffix) = (None, None, String::new());
        }
        entity
    }

    /// The symbol and the offset in `_Z1fv+0x10`, or in a symbol alone.
    fn as_symbol<'a>(&mut self, name: &'a str) -> Result<Option<(&'a str, &'a str)>, Error> {
        let is_offset = |&at: &usize| name[at + 3..].bytes().all(|byte| byte.is_ascii_hexdigit());
        let parts = name.split_at(name.rfind("+0x").filter(is_offset).unwrap_or(name.len()));
        Ok(self.is_symbol(parts.0)?.then_some(parts))
    }

    /// Whether the demangler has more to say of `name` than that it is a word.
    fn is_symbol(&mut self, name: &str) -> Result<bool, Error> {
        let is_mangled = name.starts_with('?') && name.contains('@')
            || name.trim_start_matches('_').starts_with('Z') && name.starts_with('_');
        if !name.starts_with('?') && name.contains([' ', '(', '<', ':']) {
            return Ok(false);
        }
        match self.neutral.demangle(name) {
            // No profiler lists the parameters of PTX, so `set_param_0` is a plain name.
            Ok(_) => Ok(is_mangled || self.neutral.role(name) != Ok(Role::Parameter)),
            Err(error) if is_mangled || error.kind().is_limit() => Err(error),
            Err(_) => Ok(false),
        }
    }

    /// `text` as a C++ name, if it is one. Only a limit is an error.
    fn entity<'a>(&self, text: &'a str, source: Source) -> Result<Option<Entity<'a>>, Error> {
        match read(text, source, self.neutral.options().limits) {
            Err(error) if error.kind().is_limit() => Err(error),
            entity => Ok(entity.ok()),
        }
    }

    fn fitted(&self, name: &str) -> String {
        match (self.label_width, self.demangler.options().short) {
            (Some(width), _) => label::of_other(name, width),
            (None, width) => label::cut(name, width.unwrap_or(usize::MAX)),
        }
    }
}

/// A name that has been through a web page or a wrapped cell has other white space.
fn with_single_spaces(name: &str) -> Cow<'_, str> {
    let is_plain = !name.contains("  ") && !name.contains(|c: char| c != ' ' && c.is_whitespace());
    if is_plain { name.into() } else { Vec::from_iter(name.split_whitespace()).join(" ").into() }
}

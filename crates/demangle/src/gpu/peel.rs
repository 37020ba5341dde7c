//! Takes the decorations off a symbol, from the outside in.

use core::ops::Range;

use super::Role;
use super::candidates::{candidates, may_be_module_name};
use super::form::{Form, Layer, Origin, Shown};
use super::forms::{ANY_UNDERSCORE, MODULE_NAMES, OTHER_SUFFIX, STRAY_TEXT};
use super::pattern::Values;
use crate::options::{Gpu, Options};
use crate::support::{Buffer, Error, ErrorKind};

/// What the decorations were around.
pub(super) enum Inside {
    /// A name that the callback has parsed.
    Mangled(Range<usize>),
    /// A name of a whole module, which is the last layer.
    Module(Range<usize>),
    /// Anything else.
    Other(Range<usize>),
}

pub(super) struct Peeler<'a> {
    symbol: &'a [u8],
    /// Whether to read more than the reference tools do.
    knows_gpu: bool,
    strip_underscore: bool,
    /// One decoration can cost a pass over the symbol, so their number is bounded.
    max_layers: usize,
}

impl<'a> Peeler<'a> {
    pub fn new(symbol: &'a [u8], options: &Options) -> Self {
        Self {
            symbol,
            knows_gpu: options.gpu != Gpu::Raw,
            strip_underscore: options.strip_underscore,
            max_layers: options.limits.depth as usize,
        }
    }

    /// Lists the decorations in `layers`, outermost first. `parse` is told where the rest starts
    /// after each prefix, until it finds a mangled name there and says where that name ends.
    pub fn peel(
        &self,
        layers: &mut Buffer<Layer>,
        parse: &mut dyn FnMut(usize) -> Result<Option<usize>, Error>,
    ) -> Result<Inside, Error> {
        let mut mangled: Option<Range<usize>> = None;
        let mut rest = self.start(layers);
        let mut tried_at = None;
        for taken in 0.. {
            if mangled.is_none()
                && tried_at.replace(rest.start) != Some(rest.start)
                && let Some(end) = parse(rest.start)?
            {
                mangled = Some(rest.start..end);
                if end > rest.end {
                    // The name's last identifier was taken for a suffix.
                    rest = self.start(layers);
                }
            }
            if mangled.as_ref() == Some(&rest) {
                return Ok(Inside::Mangled(rest));
            }
            if mangled.is_none()
                && self.knows_gpu
                && may_be_module_name(&self.symbol[rest.clone()])
                && let Some(layer) = whole_name(MODULE_NAMES, self.symbol, &rest)
            {
                layers.push(layer);
                return Ok(Inside::Module(rest));
            }
            let Some(layer) = self.outermost(&rest, mangled.as_ref(), layers) else { break };
            if taken >= self.max_layers {
                return Err(Error::new(ErrorKind::DepthLimit, layer.inner.end));
            }
            rest = layer.inner.clone();
            push_merging_suffixes(layers, layer);
        }
        match mangled {
            // llvm-undname reads an MSVC name whatever follows it.
            Some(name) if name.start == rest.start && self.symbol[name.start] == b'?' => {
                let values = Values::default();
                layers.push(Layer { form: &STRAY_TEXT, values, outer: rest, inner: name.clone() });
                Ok(Inside::Mangled(name))
            }
            Some(name) if name.start == rest.start => {
                Err(Error::new(ErrorKind::UnexpectedByte, name.end)
                    .expecting("a suffix or the end of the symbol"))
            }
            _ => Ok(Inside::Other(rest)),
        }
    }

    fn start(&self, layers: &mut Buffer<Layer>) -> Range<usize> {
        let whole = 0..self.symbol.len();
        layers.clear();
        if self.strip_underscore
            && let Some(layer) = ANY_UNDERSCORE.take_off(self.symbol, whole.clone())
        {
            layers.push(layer);
        }
        layers.last().map_or(whole, |layer| layer.inner.clone())
    }

    /// The outermost decoration of `rest` that leaves the `mangled` name whole.
    fn outermost(
        &self,
        rest: &Range<usize>,
        mangled: Option<&Range<usize>>,
        around: &[Layer],
    ) -> Option<Layer> {
        // Nothing is built on a parameter, so `set_param_0.kd` belongs to a kernel of that name.
        let is_possible = |form: &&Form| {
            form.role != Some(Role::Parameter) || around.iter().all(|it| it.form.role.is_none())
        };
        let spares_name = |layer: &Layer| {
            mangled
                .is_none_or(|name| layer.inner.start <= name.start && name.end <= layer.inner.end)
        };
        candidates(&self.symbol[rest.clone()])
            .filter(|form| self.knows_gpu || matches!(form.shown, Shown::Before(_)))
            .filter(is_possible)
            .filter_map(|form| form.take_off(self.symbol, rest.clone()))
            .find(spares_name)
            .or_else(|| self.other_suffix(rest, mangled))
    }

    /// The last piece that starts with `.`, `@`, `$` or `_$_`, which is how PTX spells a dot.
    fn other_suffix(&self, rest: &Range<usize>, mangled: Option<&Range<usize>>) -> Option<Layer> {
        let floor = mangled.map_or(rest.start + 1, |name| name.end);
        let tail = self.symbol.get(floor..rest.end)?;
        let at = memchr::memrchr3(b'.', b'@', b'$', tail)?;
        let is_escape = tail[at..].starts_with(b"$_") && tail[..at].ends_with(b"_");
        let at = match tail[at] {
            b'$' if is_escape && self.knows_gpu => at - 1,
            // A C identifier may hold a dollar.
            b'$' if mangled.is_none() && &tail[at..] != b"$local" => {
                memchr::memrchr2(b'.', b'@', tail)?
            }
            _ => at,
        };
        let (outer, inner) = (rest.clone(), rest.start..floor + at);
        Some(Layer { form: &OTHER_SUFFIX, values: Values::default(), outer, inner })
    }
}

fn push_merging_suffixes(layers: &mut Buffer<Layer>, layer: Layer) {
    match layers.last_mut() {
        Some(last) if last.form.shown == Shown::Suffix && layer.form.shown == Shown::Suffix => {
            last.inner = layer.inner;
        }
        _ => layers.push(layer),
    }
}

/// Reads `symbol[name]` as one of `forms`, which have no name inside.
pub(super) fn whole_name(
    forms: &'static [Form],
    symbol: &[u8],
    name: &Range<usize>,
) -> Option<Layer> {
    forms.iter().find_map(|form| form.match_whole(symbol, name.clone()))
}

/// Whether a symbol that starts with a mangled name may have a decoration after it.
pub fn may_have_suffix(symbol: &[u8]) -> bool {
    let has_separator = match symbol.first() {
        // `@` and `$` are letters of MSVC's alphabet, and `!` starts the name of a module.
        Some(b'?') => memchr::memchr2(b'.', b'!', symbol).is_some(),
        _ => memchr::memchr3(b'.', b'$', b'@', symbol).is_some(),
    };
    has_separator
        || candidates(symbol).any(|form| form.origin != Origin::Platform && form.is_on(symbol))
}

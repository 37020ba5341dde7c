//! The layout of a class in the Microsoft ABI.

use alloc::vec::Vec;

use super::{Layout, Member, Parts, Record, Sema, unknown};
use crate::error::Outcome;
use crate::model::*;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Details {
    /// The alignment that `alignas` demands, which no packing lowers. It is 0 if there is none.
    required: u64,
    /// Whether it starts with a pointer to a table of virtual functions.
    has_functions: bool,
    /// Whether it has a pointer to a table of virtual bases.
    has_bases: bool,
    /// Two classes get a byte between them if one ends, and the next starts, with an empty class.
    starts_empty: bool,
    ends_empty: bool,
}

struct Builder {
    size: u64,
    alignment: u64,
    most: u64,
    own: Details,
    /// The size of the open run of bit-fields' type, and the bits that are left in it.
    unit: Option<(u64, u64)>,
}

impl Builder {
    /// The alignment of a base, which the class takes on.
    fn admit(&mut self, record: &Record) -> u64 {
        let alignment = record.whole.alignment.min(self.most);
        self.alignment = self.alignment.max(alignment);
        self.own.required = self.own.required.max(record.msvc.required);
        self.own.ends_empty = record.msvc.ends_empty;
        alignment.max(record.msvc.required)
    }

    fn field(&mut self, member: &Member, is_union: bool, demanded: u64) -> u64 {
        let (size, mut required) = (member.layout.size, member.alignment.max(demanded));
        if let Some((_, record)) = &member.record {
            (self.own.ends_empty, required) =
                (record.msvc.ends_empty, required.max(record.msvc.required));
        }
        self.own.required = self.own.required.max(required);
        let alignment =
            if member.field.is_packed { 1 } else { member.layout.alignment.min(self.most) }
                .max(required);
        let at = match (member.width, self.unit.take()) {
            (Some(width @ 1..), Some((own, left))) if own == size && width <= left && !is_union => {
                self.unit = Some((size, left - width));
                return 8 * self.size - left;
            }
            (Some(0), None) => return 8 * self.size,
            _ if is_union => 0,
            _ => self.size.next_multiple_of(alignment),
        };
        self.unit = member.width.filter(|&width| width > 0).map(|width| (size, 8 * size - width));
        self.size =
            self.size.max(if member.width == Some(0) && !is_union { at } else { at + size });
        if !is_union || member.width.is_none() {
            self.alignment = self.alignment.max(alignment);
        }
        8 * at
    }

    /// Moves all that is at or after `at` to make room up to `end`, and says by how much.
    fn inject(&mut self, at: u64, end: u64) -> u64 {
        let shift = (end - at).next_multiple_of(self.alignment.max(self.own.required));
        self.size += shift;
        shift
    }
}

impl Sema {
    pub(super) fn msvc_record(&mut self, parts: &Parts) -> Outcome<Record> {
        let (word, class) = (self.settings.target.pointer_size(), parts.class);
        let most = if parts.is_packed {
            1
        } else {
            parts.most.filter(|&most| most <= word).unwrap_or(u64::MAX)
        };
        let own = Details { required: u64::from(word == 8), ..Details::default() };
        let mut builder = Builder { size: 0, alignment: 1, most, own, unit: None };
        let (folds_empty, is_empty) = (self.scopes[class].has_empty_bases, self.is_empty(class)?);

        // The bases that have virtual functions come first.
        let direct: Vec<_> = parts.bases.iter().filter(|(base, _)| !base.is_virtual).collect();
        let mut order: Vec<_> = direct.iter().enumerate().collect();
        order.sort_by_key(|(_, (_, record))| !record.msvc.has_functions);
        let (mut previous, mut site) = (None::<Details>, 0);
        for (position, (base, record)) in order.iter().copied() {
            builder.size += u64::from(
                previous.is_some_and(|it| it.ends_empty)
                    && record.msvc.starts_empty
                    && !folds_empty,
            );
            builder.own.starts_empty |= previous.is_none() && record.msvc.starts_empty;
            let alignment = builder.admit(record);
            let mut at = 0;
            if !(folds_empty && record.as_base.size == 0 && self.is_empty(base.class)?) {
                at = builder.size.next_multiple_of(alignment);
                builder.size = at + record.as_base.size;
            }
            site = if position + 1 == direct.len() { at + record.as_base.size } else { site };
            previous = Some(record.msvc);
        }
        let mut offsets = Vec::new();
        let overlapping = parts
            .members
            .iter()
            .any(|it| it.field.overlaps)
            .then(|| self.overlapping_offsets(parts))
            .transpose()?;
        for (position, member) in parts.members.iter().enumerate() {
            if member.width.is_some() && member.alignment != 0 {
                return Err(unknown());
            }
            let is_aligned = member
                .record
                .as_ref()
                .is_some_and(|(own, _)| !self.scopes[*own].alignments.is_empty());
            let end = builder.size;
            builder.size = overlapping.as_ref().map_or(end, |it| it[position]);
            offsets.push(builder.field(
                member,
                parts.is_union,
                if is_aligned { member.layout.alignment } else { 0 },
            ));
            builder.size = builder.size.max(end);
        }

        let mut virtual_bases = Vec::new();
        self.virtual_bases(class, true, &mut virtual_bases)?;
        let inherits =
            |test: fn(&Details) -> bool| direct.iter().any(|(_, record)| test(&record.msvc));
        let adds_bases = !virtual_bases.is_empty() && !inherits(|it| it.has_bases);
        let adds_functions =
            !inherits(|it| it.has_functions) && self.adds_virtual_function(class)?;
        (builder.own.has_bases, builder.own.has_functions) =
            (!virtual_bases.is_empty(), adds_functions || inherits(|it| it.has_functions));
        let (pointer, mut shift) = (word.min(most), 0);
        if adds_bases {
            shift += builder.inject(site, site.next_multiple_of(pointer) + word);
        }
        if adds_functions {
            shift += builder.inject(0, word);
        }
        if adds_bases || adds_functions {
            builder.alignment = builder.alignment.max(pointer);
        }
        builder.size = builder.size.next_multiple_of(builder.alignment.min(most));
        let mut base_size = builder.size;
        builder.own.required = builder.own.required.max(parts.alignment);

        let mut previous = None::<Details>;
        let records =
            virtual_bases.iter().map(|&base| self.record(base)).collect::<Outcome<Vec<_>>>()?;
        let required =
            records.iter().fold(builder.own.required, |most, it| most.max(it.msvc.required));
        for (&base, record) in virtual_bases.iter().zip(&records) {
            if previous.is_some_and(|it| it.ends_empty) && record.msvc.starts_empty && !folds_empty
                || self.has_displacement(class, base)?
            {
                let alignment = most.min(4).max(required);
                (builder.size, builder.alignment) = (
                    builder.size.next_multiple_of(alignment) + 4,
                    builder.alignment.max(alignment),
                );
            }
            let alignment = builder.admit(record);
            builder.size = builder.size.next_multiple_of(alignment) + record.as_base.size;
            previous = Some(record.msvc);
        }

        let Builder { mut size, mut alignment, mut own, .. } = builder;
        if own.required != 0 {
            alignment = alignment.max(own.required);
            size = size.next_multiple_of(alignment.min(most).max(own.required));
        }
        if size == 0 {
            let is_marked = !(folds_empty && is_empty);
            (own.starts_empty, own.ends_empty) =
                (own.starts_empty || is_marked, own.ends_empty || is_marked);
            (size, base_size) = (if own.required != 0 { alignment } else { 1 }, 0);
        }
        Ok(Record {
            whole: Layout { size, alignment },
            as_base: Layout { size: base_size, alignment },
            offsets: offsets.into_iter().map(|bits| bits + 8 * shift).collect(),
            itanium: Default::default(),
            msvc: own,
        })
    }

    /// The offsets of the members of a plain class, some of which are `[[msvc::no_unique_address]]`.
    fn overlapping_offsets(&mut self, parts: &Parts) -> Outcome<Vec<u64>> {
        let is_simple = |member: &Member| {
            member.width.is_none()
                && member.alignment == 0
                && member.record.as_ref().is_none_or(|&(class, _)| {
                    let Scope { bases, fields, .. } = &self.scopes[class];
                    bases.is_empty() && fields.is_empty() && member.layout.size == 1
                })
        };
        let is_plain =
            parts.bases.is_empty() && parts.most.is_none() && !parts.is_packed && !parts.is_union;
        if !is_plain
            || !parts.members.iter().all(is_simple)
            || self.is_polymorphic(parts.class)?
            || self.is_empty(parts.class)?
        {
            return Err(unknown());
        }
        let (mut offsets, mut taken, mut end) = (Vec::new(), hashbrown::HashSet::new(), 0u64);
        for Member { layout, record, field, .. } in &parts.members {
            let mut at = if field.overlaps { 0 } else { end.next_multiple_of(layout.alignment) };
            while record.as_ref().is_some_and(|it| !taken.insert((it.0, at))) {
                self.spend(1)?;
                at += 1;
            }
            end = if field.overlaps { end } else { at + layout.size };
            offsets.push(at);
        }
        Ok(offsets)
    }

    /// Whether `class` has a virtual function that overrides none.
    fn adds_virtual_function(&mut self, class: ScopeId) -> Outcome<bool> {
        for id in self.virtual_functions(class) {
            if !self.overrides(id)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the virtual base `base` has a `vtordisp` before it. It does if a class with a constructor
    /// or a destructor of its own overrides a function that starts there.
    fn has_displacement(&mut self, class: ScopeId, base: ScopeId) -> Outcome<bool> {
        let mut first = Vec::new();
        for part in self.hierarchy(base)? {
            for id in self.virtual_functions(part) {
                if self.path_to_base(base, part)?.is_some() && !self.overrides(id)? {
                    first.push(id);
                }
            }
        }
        for heir in self.hierarchy(class)? {
            let mut shared = Vec::new();
            self.virtual_bases(heir, true, &mut shared)?;
            let is_written = |&id: &FunctionId| {
                self.functions[id].provision != Provision::Implicit
                    && self.functions[id].name != FunctionName::Operator("=")
            };
            let overrides = |id: FunctionId| {
                !self.functions[id].is_pure
                    && self.functions[id].name != FunctionName::Destructor
                    && first.iter().any(|&it| self.has_same_slot(id, it))
            };
            if shared.contains(&base)
                && self.own_specials(heir)?.iter().any(is_written)
                && self.own_functions(heir).any(overrides)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

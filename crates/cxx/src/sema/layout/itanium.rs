//! The layout of a class in the Itanium ABI, with the bit-fields of System V or of MinGW.

use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::{Layout, Member, Parts, Record, Sema, unknown};
use crate::error::Outcome;
use crate::model::*;
use crate::sema::special::Special;
use crate::target::{Arch, System};

/// An empty class, and its offset. No two of one type may be in one place.
type Empty = (ScopeId, u64);

#[derive(Debug, Default)]
pub(super) struct Details {
    is_empty: bool,
    is_dynamic: bool,
    /// Whether no other class may use the padding at its end.
    is_plain: bool,
    /// Where the data of the whole object ends.
    data_size: u64,
    /// The virtual bases that share a table pointer with it or with one of its bases.
    virtual_primaries: Vec<ScopeId>,
    /// Its empty parts: those that it has as a base, and then those of its virtual bases.
    empties: Vec<Empty>,
    empties_as_base: usize,
}

/// The empty parts of members are tracked only this far, which is past any empty class.
const REACH: u64 = 1 << 12;

#[derive(Default)]
struct Builder {
    size: u64,
    /// Where the padding of its members ends, which a derived class may use.
    padded: u64,
    alignment: u64,
    /// Where the data ends, in bits.
    end: u64,
    /// On MinGW: the size of the open run of bit-fields' type, and the bits that are left in it.
    unit: Option<(u64, u64)>,
    empties: Vec<Empty>,
    taken: HashSet<Empty>,
}

impl Builder {
    fn data_size(&self) -> u64 {
        self.end.div_ceil(8)
    }

    /// Takes the first place for these empty parts: at 0 if `may_overlap`, else after the data.
    fn place(&mut self, empties: &[Empty], alignment: u64, may_overlap: bool) -> u64 {
        let fits = |at: &u64| {
            empties.iter().all(|&(class, offset)| !self.taken.contains(&(class, at + offset)))
        };
        let after = (self.data_size().next_multiple_of(alignment)..).step_by(alignment as usize);
        let at = may_overlap.then_some(0).into_iter().chain(after).find(fits).unwrap_or(0);
        self.take(empties, at);
        at
    }

    fn take(&mut self, empties: &[Empty], at: u64) {
        let moved = empties.iter().map(|&(class, offset)| (class, at + offset));
        self.empties.extend(moved.filter(|&empty| self.taken.insert(empty)));
    }

    fn base(&mut self, record: &Record, parts: &Parts) {
        let Details { is_empty, empties, empties_as_base, .. } = &record.itanium;
        let natural = record.as_base.alignment;
        let alignment = parts.most.map_or(natural, |most| natural.min(most));
        let at = self.place(&empties[..*empties_as_base], alignment, *is_empty);
        if !is_empty {
            self.end = 8 * (at + record.as_base.size);
        }
        self.size =
            self.size.max(at + if *is_empty { record.whole.size } else { record.as_base.size });
        self.alignment = self.alignment.max(if *is_empty && at == 0 { natural } else { alignment });
    }

    fn field(&mut self, member: &Member, parts: &Parts, is_packed: bool) -> u64 {
        let alignment = if is_packed { 1 } else { member.layout.alignment }.max(member.alignment);
        let alignment = parts.most.map_or(alignment, |most| alignment.min(most));
        let (mut empties, mut data, mut is_empty) = (Vec::new(), member.layout.size, false);
        if let Some((_, record)) = &member.record {
            let starts =
                (0..member.layout.size.min(REACH)).step_by(record.whole.size.max(1) as usize);
            empties.extend(starts.flat_map(|at| {
                record.itanium.empties.iter().map(move |&(class, offset)| (class, at + offset))
            }));
            if member.field.overlaps {
                (data, is_empty) =
                    (record.itanium.data_size.max(record.as_base.size), record.itanium.is_empty);
            }
        }
        self.unit = None;
        let at = if parts.is_union {
            (0, self.take(&empties, 0)).0
        } else {
            self.place(&empties, alignment, is_empty)
        };
        if !is_empty {
            self.end = self.end.max(8 * (at + data));
        }
        self.size = self.size.max(at + if is_empty { member.layout.size } else { data });
        self.padded = self.padded.max(at + member.layout.size);
        self.alignment = self.alignment.max(alignment);
        8 * at
    }

    /// `counts_unnamed` says that a bit-field with no name also aligns the class, as on Arm.
    fn bit_field(
        &mut self,
        member: &Member,
        width: u64,
        parts: &Parts,
        is_packed: bool,
        counts_unnamed: bool,
    ) -> u64 {
        let Layout { size, alignment: natural } = member.layout;
        let mut alignment = match parts.most {
            _ if width == 0 => 8 * natural,
            Some(most) => 8 * natural.min(most),
            None if is_packed => 1,
            None => 8 * natural,
        };
        let mut at = if parts.is_union { 0 } else { self.end };
        if width == 0 || parts.most.is_none() && at % alignment + width > 8 * size {
            at = at.next_multiple_of(alignment);
        }
        if member.field.variable.is_none() && !counts_unnamed {
            alignment = 1;
        }
        self.end = self.end.max(at + width);
        self.size = self.size.max(self.data_size());
        self.alignment = self.alignment.max(alignment / 8);
        at
    }

    /// One that is wider than its type is aligned as the widest integer that fits in it.
    fn wide_bit_field(&mut self, width: u64, alignment: u64, parts: &Parts) -> u64 {
        let at = if parts.is_union { 0 } else { self.end.next_multiple_of(8 * alignment) };
        self.end = self.end.max(at + width);
        self.size = self.size.max(self.data_size());
        self.alignment = self.alignment.max(alignment);
        at
    }

    /// On MinGW a run of bit-fields takes whole objects of their type.
    fn microsoft_bit_field(&mut self, member: &Member, width: u64, parts: &Parts) -> u64 {
        let size = member.layout.size;
        let alignment = parts.most.filter(|_| width > 0).map_or(size, |most| size.min(most));
        let at = match self.unit.take() {
            Some((own, left)) if own == size && (1..=left).contains(&width) => {
                self.unit = Some((size, left - width));
                return self.end - left;
            }
            None if width == 0 => return self.end,
            _ => self.end.next_multiple_of(8 * alignment),
        };
        self.unit = (width > 0).then_some((size, 8 * size - width));
        self.end = if width > 0 { at + 8 * size } else { at };
        self.size = self.size.max(self.data_size());
        self.alignment = self.alignment.max(alignment);
        at
    }
}

impl Sema {
    pub(super) fn itanium_record(&mut self, parts: &Parts) -> Outcome<Record> {
        let (target, class) = (self.settings.target, parts.class);
        let mut builder = Builder { alignment: parts.alignment.max(1), ..Builder::default() };
        let mut details = Details {
            is_empty: self.is_empty(class)?,
            is_plain: self.is_plain(parts)?,
            ..Details::default()
        };
        let mut virtual_bases = Vec::new();
        self.virtual_bases(class, false, &mut virtual_bases)?;
        let virtual_bases = virtual_bases
            .into_iter()
            .map(|it| Ok((it, self.record(it)?)))
            .collect::<Outcome<Vec<_>>>()?;
        details.is_dynamic = !virtual_bases.is_empty() || self.is_polymorphic(class)?;
        details.virtual_primaries =
            parts.bases.iter().flat_map(|(_, it)| &it.itanium.virtual_primaries).copied().collect();

        let mut bases: Vec<&Arc<Record>> =
            parts.bases.iter().filter(|(base, _)| !base.is_virtual).map(|(_, it)| it).collect();
        let is_nearly_empty = |it: &&(ScopeId, Arc<Record>)| {
            it.1.itanium.is_dynamic && it.1.as_base.size == target.pointer_size()
        };
        let mut nearly_empty = virtual_bases.iter().filter(is_nearly_empty);
        let unclaimed = nearly_empty.clone().find(|it| !details.virtual_primaries.contains(&it.0));
        if let Some(primary) = bases.iter().position(|it| it.itanium.is_dynamic) {
            builder.base(bases.remove(primary), parts);
        } else if let Some((primary, record)) = unclaimed.or(nearly_empty.next()) {
            details.virtual_primaries.push(*primary);
            builder.base(record, parts);
        } else if details.is_dynamic {
            let word = target.pointer_size();
            let alignment =
                if parts.is_packed { 1 } else { parts.most.map_or(word, |most| word.min(most)) };
            (builder.size, builder.end, builder.alignment) =
                (word, 8 * word, builder.alignment.max(alignment));
        }
        bases.into_iter().for_each(|record| builder.base(record, parts));
        // Where a shared primary base lands is not followed, and only matters to its empty parts.
        if virtual_bases.iter().any(|(it, record)| {
            details.virtual_primaries.contains(it) && !record.itanium.empties.is_empty()
        }) {
            return Err(unknown());
        }

        let mut offsets = Vec::new();
        for member in &parts.members {
            self.spend(member.record.as_ref().map_or(0, |it| {
                it.1.itanium.empties.len() * (1 + member.layout.size.min(REACH) as usize / 16)
            }))?;
            // A packed class leaves alone a member that is no plain data, except on Apple's systems.
            let can_pack = member.record.as_ref().is_none_or(|(own, it)| {
                it.itanium.is_plain
                    || self.scopes[*own].is_packed
                    || target.system == System::Darwin
                    || self.class_of(member.field.ty).is_none()
            });
            let is_packed = member.field.is_packed || parts.is_packed && can_pack;
            offsets.push(match member.width {
                Some(_) if member.alignment != 0 => return Err(unknown()),
                Some(_) if target.system == System::MinGw && (is_packed || parts.is_union) => {
                    return Err(unknown());
                }
                Some(width) if target.system == System::MinGw => {
                    builder.microsoft_bit_field(member, width, parts)
                }
                Some(width) if width > 8 * member.layout.size => {
                    let fitting = [Builtin::Char, Builtin::Short, Builtin::Int, Builtin::LongLong]
                        [(width / 8).ilog2() as usize];
                    builder.wide_bit_field(width, self.builtin_layout(fitting)?.alignment, parts)
                }
                Some(width) => {
                    builder.bit_field(member, width, parts, is_packed, target.is_arm_linux())
                }
                None => builder.field(member, parts, is_packed),
            });
        }
        builder.take(&Vec::from_iter(details.is_empty.then_some((class, 0))), 0);
        builder.end = 8 * builder.data_size();
        let mut as_base = Layout { size: builder.size, alignment: builder.alignment };
        details.empties_as_base = builder.empties.len();
        for (_, record) in
            virtual_bases.iter().filter(|(it, _)| !details.virtual_primaries.contains(it))
        {
            builder.base(record, parts);
        }
        let least = u64::from(details.is_empty);
        let whole = Layout {
            size: builder.size.max(builder.padded).max(least).next_multiple_of(builder.alignment),
            alignment: builder.alignment,
        };
        details.data_size = builder.data_size();
        if self.keeps_padding(class, details.is_plain)? {
            (as_base.size, details.data_size) = (whole.size, whole.size);
        }
        Ok(Record {
            whole,
            as_base,
            offsets,
            itanium: Details { empties: builder.empties, ..details },
            msvc: Default::default(),
        })
    }

    /// Whether a class keeps the padding at its end to itself. The newer ABIs go by C++11's rule.
    fn keeps_padding(&mut self, class: ScopeId, is_plain: bool) -> Outcome<bool> {
        let target = self.settings.target;
        match (target.arch, target.system) {
            (Arch::Aarch64, System::Darwin) | (Arch::Wasm32, _) => {
                Ok(self.term(Form::Tag(class)).and_then(|ty| self.property("pod", ty))?
                    == Some(true))
            }
            _ => Ok(is_plain),
        }
    }

    /// Whether a class is plain old data, as C++03 had it.
    fn is_plain(&mut self, parts: &Parts) -> Outcome<bool> {
        let is_plain = |member: &Member| {
            let field = &member.field;
            (field.access == Access::Public || field.is_padding())
                && !self.is_reference(field.ty)
                && !self.has_initializer(field)
                && member.record.as_ref().is_none_or(|it| it.1.itanium.is_plain)
        };
        let is_written = |&id: &FunctionId| {
            let Function { name, provision, deleted, .. } = &self.functions[id];
            let kind = self.special(id);
            let is_provided = *provision == Provision::User
                && !deleted
                && kind != Some(Special::Assign(Reference::Rvalue));
            (kind.is_some() || *name == FunctionName::Constructor)
                && (is_provided
                    || *provision != Provision::Implicit
                        && self.settings.target.system == System::Darwin)
        };
        let is_simple = !self.scopes[parts.class].more_members
            && parts.bases.is_empty()
            && parts.members.iter().all(is_plain)
            && !self.own_specials(parts.class)?.iter().any(is_written);
        Ok(is_simple && !self.is_polymorphic(parts.class)?)
    }
}

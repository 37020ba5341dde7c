//! `sizeof`, `alignof` and the offsets of members.

mod inheritance;
mod itanium;
mod msvc;

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Sema;
use crate::error::{Fault, Outcome, fault, refuse};
use crate::lex::Packing;
use crate::model::*;
use crate::target::{Arch, System, Target};

#[derive(Clone, Copy, Debug)]
struct Layout {
    size: u64,
    alignment: u64,
}

impl Layout {
    fn natural(size: u64) -> Self {
        Self { size, alignment: size }
    }
}

/// The layout of a class.
#[derive(Debug)]
pub(super) struct Record {
    whole: Layout,
    /// Without its virtual bases: what it takes as a base.
    as_base: Layout,
    /// Of its own fields, in bits.
    offsets: Vec<u64>,
    itanium: itanium::Details,
    msvc: msvc::Details,
}

/// A field, with all that its place depends on.
struct Member {
    layout: Layout,
    /// The class that it is, or is an array of.
    record: Option<(ScopeId, Arc<Record>)>,
    width: Option<u64>,
    /// From `alignas`, or 0.
    alignment: u64,
    field: Field,
}

/// A class, with all that its layout depends on.
struct Parts {
    class: ScopeId,
    bases: Vec<(Base, Arc<Record>)>,
    members: Vec<Member>,
    /// From `alignas`, or 0.
    alignment: u64,
    /// From `#pragma pack`.
    most: Option<u64>,
    is_packed: bool,
    is_union: bool,
}

/// No size is greater, so that sums of sizes in bits cannot overflow.
const LARGEST: u64 = 1 << 48;

fn too_large() -> Fault {
    fault!(NotModelled, "this type is too large")
}

impl Sema {
    pub fn size_of(&mut self, ty: Term) -> Outcome<u64> {
        Ok(self.layout(ty)?.size)
    }

    pub(super) fn measure(&mut self, measure: Measure, ty: Term) -> Outcome<u64> {
        let mut element = self.referent(ty);
        while let (Form::Array(inner, _), false) = (self.form(element), measure == Measure::Size) {
            element = *inner;
        }
        let Layout { size, alignment } = self.layout(element)?;
        let is_wide = self.integer_type(element).is_some()
            || self.is_floating(element)
            || matches!(self.form(self.unqualified(element)), Form::Complex(_));
        match measure {
            Measure::Size => Ok(size),
            Measure::PreferredAlignment
                if is_wide
                    && alignment == 4
                    && size > 4
                    && self.settings.target.arch == Arch::X86 =>
            {
                if size == 8
                    && self.class_of(element).is_none()
                    && !self.is_extended(element)
                    && !self.is_builtin(element, Builtin::LongDouble)
                {
                    Ok(8)
                } else {
                    Err(unknown())
                }
            }
            _ => Ok(alignment),
        }
    }

    fn layout(&mut self, ty: Term) -> Outcome<Layout> {
        self.nested(|sema| sema.new_layout(sema.unqualified(ty)))
    }

    fn new_layout(&mut self, ty: Term) -> Outcome<Layout> {
        let times = |layout: Layout, count: u64| {
            layout.size.checked_mul(count).filter(|&it| it < LARGEST).ok_or_else(too_large)
        };
        let target = self.settings.target;
        match *self.form(ty) {
            Form::Builtin(builtin) => self.builtin_layout(builtin),
            Form::Pointer(to)
                if !target.is_gpu()
                    && !matches!(
                        self.qualifiers(to).space,
                        Some(AddressSpace::Sized { .. } | AddressSpace::Numbered(_))
                    ) =>
            {
                self.builtin_layout(Builtin::Nullptr)
            }
            Form::MemberPointer { class, member } => self.member_pointer_layout(class, member),
            Form::BitInt { bits: bits @ ..=32, .. } => {
                Ok(Layout::natural(u64::from(bits).div_ceil(8).next_power_of_two()))
            }
            Form::BitInt { bits: ..=64, .. } => self.builtin_layout(Builtin::LongLong),
            Form::BitInt { bits, .. }
                if target.arch == Arch::X86_64
                    || target.arch == Arch::X86 && !target.is_windows() =>
            {
                let Layout { alignment, .. } = self.builtin_layout(Builtin::LongLong)?;
                Ok(Layout {
                    size: u64::from(bits).div_ceil(8).next_multiple_of(alignment),
                    alignment,
                })
            }
            Form::BitInt { bits, .. } if target.arch == Arch::Aarch64 && target.is_linux() => {
                Ok(Layout { size: u64::from(bits).div_ceil(8).next_multiple_of(16), alignment: 16 })
            }
            Form::Atomic(inner) => match self.size_of(inner)? {
                size @ 1..=8 => Ok(Layout::natural(size.next_power_of_two())),
                9..=16 if matches!(target.arch, Arch::X86_64 | Arch::Aarch64) => {
                    Ok(Layout::natural(16))
                }
                _ => Err(unknown()),
            },
            Form::Reference(referent, _) => self.layout(referent),
            Form::Array(element, Some(bound)) => {
                let (element, count) = (self.layout(element)?, self.evaluate(bound)?.value as u64);
                let size = times(element, count)?;
                // On 32-bit Windows a class with virtual bases may end off its alignment.
                let is_rounded = !(target.is_msvc() && target.is_32_bit());
                Ok(Layout {
                    size: if is_rounded { size.next_multiple_of(element.alignment) } else { size },
                    ..element
                })
            }
            Form::Complex(part) => {
                self.layout(part).and_then(|part| Ok(Layout { size: times(part, 2)?, ..part }))
            }
            Form::Vector(element, count, _) if !self.is_builtin(element, Builtin::Bool) => {
                let size = times(self.layout(element)?, u64::from(count).next_power_of_two())?;
                let goes_by_options = !self.spelling().has_clang_types
                    || (target.arch, target.system) == (Arch::X86_64, System::Darwin);
                if size > 16 && goes_by_options {
                    refuse!(
                        NotModelled,
                        "the alignment of this vector depends on compiler options"
                    );
                }
                let most = match (target.arch, target.system) {
                    (Arch::Arm, System::Linux) => 8,
                    (Arch::Aarch64, _) => 16,
                    _ => size,
                };
                Ok(Layout { size, alignment: size.min(most) })
            }
            Form::Tag(scope) => match self.integer_type(ty) {
                Some(_) if let Some(fault) = &self.scopes[scope].unread => Err(fault.inherited()),
                Some(_) if !self.scopes[scope].alignments.is_empty() => Err(unknown()),
                Some(builtin) => self.builtin_layout(builtin),
                None => Ok(self.record(scope)?.whole),
            },
            Form::Function(_) | Form::Array(_, None) => refuse!(Invalid, "this type has no size"),
            _ => Err(unknown()),
        }
    }

    fn builtin_layout(&self, builtin: Builtin) -> Outcome<Layout> {
        let target @ Target { arch, system } = self.settings.target;
        let size = match (builtin, self.integer_range(builtin)) {
            (_, Some((bits, _))) => bits.div_ceil(8).into(),
            (Builtin::Void, _) => refuse!(Invalid, "void has no size"),
            (Builtin::Half | Builtin::Float16 | Builtin::BFloat16, _) => 2,
            (Builtin::Float, _) => 4,
            (Builtin::Double, _) => 8,
            (Builtin::Nullptr, _) => target.pointer_size(),
            (Builtin::LongDouble, _) => match (arch, system) {
                (_, System::Msvc)
                | (Arch::Aarch64, System::Darwin | System::MinGw)
                | (Arch::Arm, _)
                | (Arch::X86, System::Android) => 8,
                _ if self.settings.language.is_offloading() => {
                    refuse!(
                        NotModelled,
                        "`long double` has one size on the host and another on the device"
                    )
                }
                (Arch::X86, _) => return Ok(Layout { size: 12, alignment: 4 }),
                _ => 16,
            },
            _ => 16,
        };
        let alignment = match (size, arch) {
            (8, Arch::X86) if !target.is_windows() => 4,
            (16, Arch::S390x) => 8,
            (16, _) if system == System::Emscripten && self.integer_range(builtin).is_none() => 8,
            _ => size,
        };
        Ok(Layout { size, alignment })
    }

    fn member_pointer_layout(&mut self, class: Term, member: Term) -> Outcome<Layout> {
        let word = self.settings.target.pointer_size();
        let is_function = self.signature(member).is_some();
        if !self.settings.target.is_msvc() {
            return Ok(Layout { size: if is_function { 2 * word } else { word }, alignment: word });
        }
        if self.settings.language.is_offloading() {
            refuse!(
                NotModelled,
                "a pointer to a member has one size on this host and another on the device"
            );
        }
        self.microsoft_member_pointer(class, is_function)
    }

    /// The alignment of a variable or a member, which may not be that of its type.
    pub(super) fn alignment_of(&mut self, id: VariableId) -> Outcome<u64> {
        let ty = self.variable_type(id)?;
        if self.is_reference(ty) || !self.spelling().has_clang_types {
            refuse!(NotModelled, "the alignment of this variable is not worked out");
        }
        let natural = self.measure(Measure::PreferredAlignment, ty)?;
        let Some(field) = self.field(id).cloned() else {
            let asked = self.greatest_alignment(&self.variables[id].alignments.clone())?;
            return Ok(if asked == 0 { natural } else { asked });
        };
        let (Variable { scope, position, .. }, asked) =
            (self.variables[id].clone(), self.greatest_alignment(&field.alignments)?);
        let record = self.record(scope)?;
        let own = if field.is_packed || self.scopes[scope].is_packed {
            asked.max(1)
        } else {
            asked.max(natural)
        };
        let by_place =
            1 << ((record.offsets[position] / 8) | record.whole.alignment).trailing_zeros();
        Ok(own.min(by_place))
    }

    /// The bits that the values of a type are made of, unless two of them can be equal.
    pub(super) fn value_bits(&mut self, ty: Term) -> Outcome<Option<u64>> {
        let class = match self.form(self.unqualified(self.element(ty))).clone() {
            Form::Pointer(_) => None,
            _ if self.integer_type(self.element(ty)).is_some() => None,
            _ if self.is_floating(self.element(ty)) || self.is_reference(ty) => return Ok(None),
            Form::Tag(class) if self.element(ty) == ty => Some(class),
            Form::Tag(_) if !self.has_unique_values(self.element(ty))? => return Ok(None),
            Form::Tag(_) => None,
            _ => return Err(unknown()),
        };
        let Some(class) = class else { return self.size_of(ty).map(|it| Some(8 * it)) };
        if self.is_union(class)
            || self.scopes[class].fields.iter().any(|it| it.overlaps || self.is_reference(it.ty))
        {
            return Err(unknown());
        }
        let mut sum = 0;
        for (part, field) in self.subobjects(class)? {
            let Some(bits) = self.nested(|sema| sema.value_bits(part))? else { return Ok(None) };
            sum += field.and_then(|it| it.width).transpose()?.map_or(bits, |width| width.min(bits));
        }
        Ok(Some(sum))
    }

    pub(super) fn has_unique_values(&mut self, ty: Term) -> Outcome<bool> {
        let ty = self.element(ty);
        Ok(self.property("trivially_copyable", ty)? == Some(true)
            && self.value_bits(ty)? == Some(8 * self.size_of(ty)?))
    }

    /// Where a data member is in its class.
    pub fn offset_of(&mut self, field: VariableId) -> Outcome<u64> {
        let Variable { scope, position, .. } = self.variables[field];
        let (mut class, mut bits) =
            (scope, *self.record(scope)?.offsets.get(position).ok_or_else(unknown)?);
        while let Some(outer) = self.scopes[class].parent
            && let Some(position) = self.anonymous_position(outer, class)
        {
            (class, bits) = (outer, bits + self.record(outer)?.offsets[position]);
        }
        Ok(bits / 8)
    }

    fn record(&mut self, class: ScopeId) -> Outcome<Arc<Record>> {
        self.check_in_time(class, None)?;
        if let Some(known) = self.records.get(&class) {
            return Ok(known.clone());
        }
        let parts = self.nested(|sema| sema.parts(class))?;
        let record = match self.settings.target.is_msvc() {
            true => self.msvc_record(&parts)?,
            false => self.itanium_record(&parts)?,
        };
        if record.whole.size >= LARGEST {
            return Err(too_large());
        }
        let record = Arc::new(record);
        self.records.insert(class, record.clone());
        Ok(record)
    }

    fn parts(&mut self, class: ScopeId) -> Outcome<Parts> {
        self.check_no_closure(class)?;
        self.complete(class)?;
        if self.is_incomplete(class) {
            refuse!(Invalid, "`{}` is not complete, and has no size", self.scope_name(class));
        }
        let Scope {
            body,
            bases,
            fields,
            key,
            alignments,
            unread,
            irregular,
            more_fields,
            packing,
            is_packed,
            ..
        } = self.scopes[class].clone();
        if !matches!(body, Body::Complete)
            || irregular
            || more_fields
            || unread.is_some()
            || packing == Packing::Unknown
            || fields.len() > 1 << 12
        {
            refuse!(NotModelled, "the size of `{}` is not known", self.scope_name(class));
        }
        Ok(Parts {
            class,
            bases: bases
                .into_iter()
                .map(|base| Ok((base, self.record(base.class)?)))
                .collect::<Outcome<_>>()?,
            members: fields
                .into_iter()
                .map(|field| self.member_of(field))
                .collect::<Outcome<_>>()?,
            alignment: self.greatest_alignment(&alignments)?,
            most: if let Packing::Bytes(bytes) = packing { Some(bytes.into()) } else { None },
            is_packed,
            is_union: key == Some(Key::Union),
        })
    }

    fn member_of(&mut self, field: Field) -> Outcome<Member> {
        let layout = match *self.form(self.unqualified(field.ty)) {
            Form::Reference(..) => self.builtin_layout(Builtin::Nullptr)?,
            Form::Array(element, None) => Layout { size: 0, ..self.layout(element)? },
            _ => self.layout(field.ty)?,
        };
        let width = field.width.clone().transpose()?;
        let is_plain = !self.settings.target.is_windows() && self.spelling().has_clang_types;
        if field.has_aligned_type
            || width.is_some_and(|width| width > 8 * layout.size && !(is_plain && width < 128))
        {
            return Err(unknown());
        }
        let record = self
            .class_of(self.element(field.ty))
            .map(|class| Outcome::Ok((class, self.record(class)?)))
            .transpose()?;
        Ok(Member {
            layout,
            record,
            width,
            alignment: self.greatest_alignment(&field.alignments)?,
            field,
        })
    }

    fn greatest_alignment(&mut self, operands: &[Term]) -> Outcome<u64> {
        operands.iter().try_fold(0, |most, &operand| {
            let bytes = match self.sort(operand) {
                Sort::Type => self.measure(Measure::Alignment, operand)?,
                _ => self.evaluate(operand)?.value as u64,
            };
            if bytes > 1 << 32 || bytes.count_ones() > 1 {
                Err(unknown())
            } else {
                Ok(most.max(bytes))
            }
        })
    }

    /// The virtual bases of `class`, each once: in the order of the graph, or each after its own.
    pub(super) fn virtual_bases(
        &mut self,
        class: ScopeId,
        inner_first: bool,
        found: &mut Vec<ScopeId>,
    ) -> Outcome<()> {
        for Base { class: base, is_virtual, .. } in self.scopes[class].bases.clone() {
            if is_virtual && found.contains(&base) {
                continue;
            }
            found.extend((is_virtual && !inner_first).then_some(base));
            self.nested(|sema| sema.virtual_bases(base, inner_first, found))?;
            found.extend((is_virtual && inner_first).then_some(base));
        }
        Ok(())
    }
}

fn unknown() -> Fault {
    fault!(NotModelled, "the layout of this type is not known")
}

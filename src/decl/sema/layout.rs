//! `sizeof` and `alignof`, for the types whose layout all the ABIs agree on.

use crate::decl::Unit;
use crate::decl::error::{Fault, Outcome, fault, refuse};
use crate::decl::model::*;
use crate::decl::target::{Arch, System};

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub size: u64,
    pub alignment: u64,
}

impl Layout {
    fn natural(size: u64) -> Self {
        Self { size, alignment: size }
    }
}

fn too_large() -> Fault {
    fault!(Invalid, "this type is too large")
}

impl Unit {
    pub(in crate::decl) fn size_of(&mut self, ty: Term) -> Outcome<u64> {
        Ok(self.layout(ty)?.size)
    }

    pub(super) fn layout(&mut self, ty: Term) -> Outcome<Layout> {
        self.nested(|unit| unit.measure(unit.unqualified(ty)))
    }

    fn measure(&mut self, ty: Term) -> Outcome<Layout> {
        let times =
            |layout: Layout, count: u64| layout.size.checked_mul(count).ok_or_else(too_large);
        match *self.form(ty) {
            Form::Builtin(builtin) => self.builtin_layout(builtin),
            Form::Pointer(_) if !self.settings.target.is_gpu() => {
                self.builtin_layout(Builtin::Nullptr)
            }
            Form::Reference(referent, _) => self.layout(referent),
            Form::Array(element, Some(bound)) => {
                let (element, count) = (self.layout(element)?, self.evaluate(bound)?.value as u64);
                Ok(Layout { size: times(element, count)?, ..element })
            }
            Form::Complex(part) => {
                self.layout(part).and_then(|part| Ok(Layout { size: times(part, 2)?, ..part }))
            }
            Form::Vector(element, count, _) => {
                let size = times(self.layout(element)?, u64::from(count).next_power_of_two())?;
                if size > 16 && !self.settings.target.is_gpu() {
                    refuse!(Unknown, "the alignment of this vector depends on compiler options");
                }
                Ok(Layout::natural(size))
            }
            Form::Tag(scope) => match self.integer_type(ty) {
                Some(builtin) => self.builtin_layout(builtin),
                None => self.class_layout(scope),
            },
            Form::Function(_) | Form::Array(_, None) => refuse!(Invalid, "this type has no size"),
            _ => refuse!(Unknown, "the size of this type is not known"),
        }
    }

    fn builtin_layout(&self, builtin: Builtin) -> Outcome<Layout> {
        let target = self.settings.target;
        let size = match (builtin, self.integer_range(builtin)) {
            (_, Some((bits, _))) => bits.div_ceil(8).into(),
            (Builtin::Void, _) => refuse!(Invalid, "void has no size"),
            (Builtin::Half | Builtin::Float16 | Builtin::BFloat16, _) => 2,
            (Builtin::Float, _) => 4,
            (Builtin::Double, _) => 8,
            (Builtin::Nullptr, _) => target.pointer_size(),
            (Builtin::LongDouble, _) => match (target.arch, target.system) {
                (_, System::Msvc) | (Arch::Aarch64, System::Darwin | System::MinGw) => 8,
                (Arch::X86, _) => return Ok(Layout { size: 12, alignment: 4 }),
                _ => 16,
            },
            _ => 16,
        };
        let is_loose = size == 8 && target.is_32_bit() && !target.is_windows();
        Ok(Layout { size, alignment: if is_loose { 4 } else { size } })
    }

    fn class_layout(&mut self, class: ScopeId) -> Outcome<Layout> {
        self.complete(class)?;
        let Scope { body, bases, fields, key, alignment, unread, irregular, .. } =
            &self.scopes[class];
        let is_plain = matches!(body, Body::Complete)
            && !(*irregular || self.preprocessor.packs || unread.is_some())
            && (bases.is_empty() || bases.len() == 1 && fields.is_empty() && !bases[0].is_virtual);
        if !is_plain {
            refuse!(Unknown, "the size of `{}` is not known", self.scope_name(class));
        }
        let (base, fields, key, alignment) =
            (bases.first().copied(), fields.clone(), *key, *alignment);
        let mut whole = match base {
            Some(base) => self.nested(|unit| unit.class_layout(base.class))?,
            None => Layout { size: 0, alignment: 1 },
        };
        for field in fields {
            let is_reference = self.referent(field) != field;
            let field = if is_reference {
                self.builtin_layout(Builtin::Nullptr)
            } else {
                self.layout(field)
            }?;
            let start = match key {
                Some(Key::Union) => Some(0),
                _ => whole.size.checked_next_multiple_of(field.alignment),
            };
            let end =
                start.and_then(|start| start.checked_add(field.size)).ok_or_else(too_large)?;
            whole = Layout {
                size: whole.size.max(end),
                alignment: whole.alignment.max(field.alignment),
            };
        }
        if let Some(alignment) = alignment {
            whole.alignment = whole.alignment.max(self.evaluate(alignment)?.value as u64);
        }
        let size = whole.size.max(1).checked_next_multiple_of(whole.alignment);
        Ok(Layout { size: size.ok_or_else(too_large)?, ..whole })
    }
}

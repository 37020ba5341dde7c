//! From a declared entity to its family of symbols.

use alloc::string::String;

use kmangle_cxx::Unit;
use kmangle_cxx::model::{Entity, FunctionId, Space};
use kmangle_demangle::gpu::forms;
use kmangle_demangle::write::{self, Family, Kind, Linkage, Name};

use super::signature::signature;
use super::{Mangled, Mangler};
use crate::lower::{self, Description, Side, Variant, describe};
use crate::{Language, MangleError, Role};

pub(super) const VARIANTS: [(Variant, Role); 3] = [
    (Variant::Complete, Role::Complete),
    (Variant::Base, Role::Base),
    (Variant::Deleting, Role::Deleting),
];

impl Mangler {
    pub(super) fn of_entity(
        &mut self,
        unit: &mut Unit,
        entity: Entity,
        variant: Option<Variant>,
        language: Language,
    ) -> Result<Mangled, MangleError> {
        let description = describe(unit.sema(), entity);
        let variant = variant.or(description.variants.first().copied()).unwrap_or(Variant::Only);
        let is_offloaded = matches!(language, Language::Cuda | Language::Hip);
        let usual = match description.kind {
            lower::Kind::Kernel => Role::Device,
            lower::Kind::Variable(space) if is_offloaded && space != Space::Host => Role::Device,
            _ => Role::Plain,
        };
        let role = self.request.role.unwrap_or(usual);
        self.editor.rename_notes.clear();
        let mut declared = Declared { mangler: self, unit, entity, variant };
        let family = declared.family(&description, language, role)?;
        let mut answer = self.editor.answer(&family, &self.request, Ok(role))?;
        answer.notes.extend(self.request.compiler.spelling().assumption.map(String::from));
        let (file, line) = self.declarations.file_and_line(description.place);
        let line = description.place.in_header.then_some(line);
        let signature = self.gives_signatures.then(|| {
            let request = wanted(&self.request, Side::Host, variant, "");
            signature(unit.sema(), entity, &answer.symbol, request)
        });
        let signature = signature.flatten().map(Into::into);
        Ok(Mangled { answer, declared: Some(description.name), file, line, signature })
    }
}

/// One variant of a declared entity.
struct Declared<'a> {
    mangler: &'a mut Mangler,
    unit: &'a mut Unit,
    entity: Entity,
    variant: Variant,
}

impl Declared<'_> {
    /// The family, with no more names worked out than `role` can need.
    fn family(
        &mut self,
        description: &Description,
        language: Language,
        role: Role,
    ) -> Result<Family, MangleError> {
        let kind = match description.kind {
            lower::Kind::Kernel => Kind::Kernel,
            lower::Kind::Function => Kind::Function,
            lower::Kind::Variable(_) => Kind::Variable,
        };
        let linkage = if description.internal { Linkage::Internal } else { Linkage::External };
        let host = self.lower(Side::Host, self.variant, "");
        let mut family = Family::new(kind, linkage, host.clone().map(|host| host.name));
        if let Ok(host) = host {
            (family.underscore, family.host_suffix) = (host.prefix, host.suffix);
        }
        family.language = Some(language);
        family.declared = Some(match description.kind {
            lower::Kind::Variable(Space::Host) => write::Declared::HostVariable,
            lower::Kind::Variable(Space::Shared) => write::Declared::SharedVariable,
            lower::Kind::Variable(Space::Managed) => write::Declared::ManagedVariable,
            _ => write::Declared::Other,
        });
        family.is_nvcc = self.mangler.request.nvcc;
        if role == Role::Plain && !self.mangler.request.all {
            return Ok(family);
        }
        if language != Language::OpenCl {
            self.add_device_names(&mut family);
        }
        for (variant, variant_role) in VARIANTS {
            // MSVC has one constructor, which serves as either.
            let is_structor = description.variants != [Variant::Only];
            let is_asked = variant_role == role && is_structor && variant != Variant::Deleting;
            if is_asked || description.variants.contains(&variant) {
                let Lowered { prefix, name, suffix } = self.lower(Side::Host, variant, "")?;
                let prefix = if name.starts_with('?') { "" } else { prefix };
                family.given.push((variant_role, [prefix, &name, &suffix].concat()));
            }
        }
        Ok(family)
    }

    fn add_device_names(&mut self, family: &mut Family) {
        family.device = self.name(Side::Device, "");
        family.stub = match self.entity {
            _ if family.kind != Kind::Kernel => None,
            Entity::Function(kernel) if family.is_nvcc => Some(self.nvcc_stub(kernel)),
            _ => Some(self.name(Side::Host, forms::STUB.prefix.0)),
        };
        if let (Some(Language::Cuda), Kind::Kernel, Ok(device)) =
            (family.language, family.kind, &family.device)
        {
            family.parameters = self.mangler.editor.parameter_count(device);
        }
    }

    fn nvcc_stub(&mut self, kernel: FunctionId) -> Name {
        let Mangler { request, editor, declarations, .. } = &mut *self.mangler;
        let wanted = wanted(request, Side::Host, self.variant, "");
        let stub = lower::nvcc_stub(self.unit.sema(), kernel, wanted);
        let stub = stub.map_err(|error| declarations.refusal(&error))?;
        if request.renames.is_empty() { Ok(stub) } else { editor.renamed(&stub, &request.renames) }
    }

    fn name(&mut self, side: Side, identifier_prefix: &str) -> Name {
        Ok(self.lower(side, self.variant, identifier_prefix)?.name)
    }

    fn lower(
        &mut self,
        side: Side,
        variant: Variant,
        identifier_prefix: &str,
    ) -> Result<Lowered, MangleError> {
        let Mangler { request, editor, declarations, .. } = &mut *self.mangler;
        let wanted = wanted(request, side, variant, identifier_prefix);
        let lowered = lower::lower(self.unit.sema(), self.entity, wanted);
        let lower::Lowered { name, mut prefix, suffix } =
            lowered.map_err(|error| declarations.refusal(&error))?;
        let name = match (name, request.renames.as_slice()) {
            (lower::Name::Label(name), _)
            | (lower::Name::C(name) | lower::Name::Mangled(name), []) => name,
            (lower::Name::C(name) | lower::Name::Mangled(name), renames) => {
                editor.renamed(&name, renames)?
            }
        };
        // An MSVC name takes no underscore, but what is built around it does.
        if name.starts_with('?') {
            prefix = request.target.unwrap_or_default().symbol_prefix();
        }
        Ok(Lowered { prefix, name, suffix })
    }
}

fn wanted<'a>(
    request: &'a write::Request,
    side: Side,
    variant: Variant,
    prefix: &'a str,
) -> lower::Request<'a> {
    let rdc = request.rdc || request.role == Some(Role::Externalized);
    lower::Request { side, variant, prefix, rdc, tu_id: request.tu_id.as_deref() }
}

/// A name, and what the platform puts around it.
#[derive(Clone)]
struct Lowered {
    prefix: &'static str,
    name: String,
    suffix: String,
}

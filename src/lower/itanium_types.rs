//! Types as an Itanium tree.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kmangle_cxx::error::Outcome;
use kmangle_cxx::model::{self, *};
use kmangle_demangle::write::spelling::{DependentNames, DroppedArguments};
use kmangle_demangle::write::target::{Arch, System};

use super::itanium::Lowering;
use super::nvcc_aliases::Written;
use super::{Side, identity, unsupported};
use crate::itanium::tables;
use crate::itanium::tree::{self, Id, Node};

impl Lowering<'_> {
    /// A type is spelled throughout as it was first.
    pub fn ty(&mut self, term: Term) -> Outcome<Id> {
        let written = self.sema.canonical(term);
        let term = self.sema.without_guards(written).map(|term| self.sema.canonical(term))?;
        let mut spelled = Written::plain(term);
        if term != written {
            if self.spelling.dropped_arguments == DroppedArguments::Compared {
                spelled = Written::of(self.sema, written)?;
            } else if let Some(id) = self.guarded_type(written, term)? {
                return Ok(id);
            }
        }
        // A function parameter is spelled by its distance, so such a type may differ by its place.
        let names_parameter = self.spelling.depth_makes_a_type
            && self.prototypes > 0
            && self.sema.is_dependent(term)
            && self.sema.mentions(term, |form| matches!(form, Form::Argument { .. }))?;
        let prototypes = if names_parameter { self.prototypes } else { 0 };
        let mut unspelled = self.sema.without_spellings(term)?;
        if self.spelling.folds_constants {
            unspelled = identity::folded(self.sema, unspelled)?;
        }
        let key = (unspelled, prototypes);
        let earlier = self.types.get(&key).map_or(&[][..], |it| it);
        let (is_first, same) = match self.spelling.dropped_arguments {
            DroppedArguments::Compared => (earlier.is_empty(), spelled.find(self.sema, earlier)?),
            _ => (true, earlier.first().copied()),
        };
        if let Some((id, first)) = same {
            self.sema.without_guards(first.ty).and_then(|it| self.check_same_calls(it, term))?;
            self.sema.check_same_bounds(term)?;
            return Ok(id);
        }
        let mut first = spelled.ty;
        if self.spelling.dependent_names == DependentNames::AsWritten && unspelled != term {
            first = self.sema.first_spelling(term, unspelled)?;
        }
        let new_type = if is_first { Self::new_type } else { Self::distinct_type };
        let id = self.nested(|this| new_type(this, first))?;
        self.types.entry(key).or_default().push((id, spelled));
        Ok(id)
    }

    pub fn new_type(&mut self, term: Term) -> Outcome<Id> {
        self.check_followed(term)?;
        let node = match self.sema.form(term).clone() {
            Form::Builtin(builtin) => self.builtin(builtin),
            Form::Tag(scope) => return self.scope(scope),
            Form::Qualified(inner, qualifiers) => return self.qualified(inner, qualifiers),
            Form::Pointer(pointee) => Node::Pointer(self.ty(pointee)?),
            Form::Reference(inner, kind) => {
                Node::Reference { inner: self.ty(inner)?, rvalue: kind == Reference::Rvalue }
            }
            Form::MemberPointer { class, member } => {
                Node::MemberPointer { class: self.ty(class)?, member: self.ty(member)? }
            }
            Form::Array(element, bound) => Node::Array {
                size: bound.map(|bound| self.extent(bound)).transpose()?,
                element: self.ty(element)?,
            },
            Form::Function(signature) => return self.function_type(&signature),
            Form::Auto { decltype } => {
                use tables::Builtin::{Auto, DecltypeAuto};
                let auto = Node::Builtin(if decltype { DecltypeAuto } else { Auto });
                if self.switches.auto_takes_slot { Node::Slotted(self.add(auto)?) } else { auto }
            }
            Form::Deduced(template) => return self.template(template, true),
            Form::Constrained(auto, concept) => return self.constrained_auto(auto, concept),
            Form::Guarded(meaning, _) => return self.ty(meaning),
            Form::Parameter { .. } if let Some(id) = self.as_applied(term)? => {
                return Ok(id);
            }
            // A name inside the symbol may have a parameter of another kind at this index.
            form @ (Form::Parameter { pack: true, .. }
            | Form::Parameter { sort: Sort::Template, .. })
                if self.spelling.dependent_names == DependentNames::AsWritten =>
            {
                return self.dependent_type(form).inspect(|&id| self.tree.keep_distinct(id));
            }
            Form::Expansion(pattern) => Node::Expansion(self.ty(pattern)?),
            form @ (Form::Vector(..)
            | Form::Complex(_)
            | Form::Atomic(_)
            | Form::BlockPointer(_)
            | Form::BitInt { .. }
            | Form::Pipe { .. }
            | Form::Opaque(_)) => {
                return self.extended_type(form);
            }
            form => return self.dependent_type(form),
        };
        self.add(node)
    }

    fn extended_type(&mut self, form: Form) -> Outcome<Id> {
        let is_gnu = matches!(form, Form::Vector(_, _, VectorKind::Gnu) | Form::Complex(_));
        if !is_gnu && !self.spelling.has_clang_types {
            return Err(unsupported("a type that only clang has"));
        }
        let node = match form {
            Form::Vector(element, lanes, kind @ (VectorKind::Neon | VectorKind::Polynomial)) => {
                return self.neon_name(element, lanes, kind).map(|name| self.identifier(&name));
            }
            Form::Vector(element, lanes, kind) => {
                let (size, element) = (self.number(lanes.into())?, self.ty(element)?);
                let vector = self.add(Node::Vector { size, element, underscored: false })?;
                // The two kinds of vector are spelled alike.
                if kind == VectorKind::Extended {
                    self.tree.keep_distinct(vector);
                }
                return Ok(vector);
            }
            Form::Complex(inner) => Node::Complex { inner: self.ty(inner)?, imaginary: false },
            Form::Atomic(inner) => {
                return self.ty(inner).and_then(|inner| self.vendor_qualified(inner, "_Atomic"));
            }
            Form::BlockPointer(inner) => {
                return self
                    .ty(inner)
                    .and_then(|inner| self.vendor_qualified(inner, "block_pointer"));
            }
            Form::BitInt { bits, signed } => {
                Node::BitInt { size: self.number(bits.into())?, signed }
            }
            Form::Opaque(name) => return Ok(self.identifier(&name)),
            _ => {
                // Pipes of all types are spelled alike, but only equal ones share a substitution.
                let pipe = self.identifier("ocl_pipe");
                self.tree.keep_distinct(pipe);
                return Ok(pipe);
            }
        };
        self.add(node)
    }

    /// Arm's vectors are spelled as classes, in one way on AArch64 and in another before it and by Apple.
    fn neon_name(&mut self, element: Term, lanes: u32, kind: VectorKind) -> Outcome<String> {
        let bits = 8 * self.sema.size_of(element)?;
        let stem = match self.sema.integer_type(element) {
            _ if kind == VectorKind::Polynomial => "Poly",
            Some(integer) if self.sema.holds(integer, -1) => "Int",
            Some(_) => "Uint",
            None if self.sema.is_builtin(element, Builtin::BFloat16) => "Bfloat",
            None => "Float",
        };
        match (self.sema.settings.target.arch, self.sema.settings.target.system) {
            (Arch::Arm, _) | (Arch::Aarch64, System::Darwin) => {
                Ok(format!("__simd{}_{}{bits}_t", bits * u64::from(lanes), stem.to_lowercase()))
            }
            (Arch::Aarch64, _) => Ok(format!("__{stem}{bits}x{lanes}_t")),
            _ => Err(unsupported("an Arm vector on another processor")),
        }
    }

    /// A parameter with `noescape`, which shows only in a type, or with `pass_object_size`.
    pub fn marked(&mut self, parameter: Id, mark: &str, is_own: bool) -> Outcome<Id> {
        match (mark, is_own) {
            ("noescape", true) => Ok(parameter),
            ("noescape", false) => {
                self.vendor_qualified(parameter, mark).and_then(|it| self.add(Node::Unslotted(it)))
            }
            (_, true) => {
                let attribute = self.identifier(mark);
                self.add(Node::Annotated { parameter, attribute })
            }
            (_, false) => Err(unsupported("`pass_object_size` in a type")),
        }
    }

    fn number(&mut self, number: i128) -> Outcome<Id> {
        let digits = self.text(itoa::Buffer::new().format(number));
        self.add(Node::Verbatim(digits))
    }

    fn extent(&mut self, bound: Term) -> Outcome<Id> {
        match *self.sema.form(bound) {
            Form::Integer(_, length) => self.number(length),
            _ => self.constant_expression(bound),
        }
    }

    fn vendor_qualified(&mut self, inner: Id, name: &str) -> Outcome<Id> {
        let vendor = self.identifier(name);
        let vendor = self.tree.arena.add_list(&[vendor]);
        self.add(Node::Qualified { inner, qualifiers: tree::Qualifiers::NONE, vendor })
    }

    fn qualified(&mut self, inner: Term, qualifiers: model::Qualifiers) -> Outcome<Id> {
        let inner = self.ty(inner)?;
        let unaligned = qualifiers.has(Qualifiers::UNALIGNED).then(|| "__unaligned".into());
        let space = qualifiers.space.map(|space| self.address_space(space));
        let is_unspelled = space == Some(None);
        let names = space.flatten().into_iter().chain(unaligned);
        let vendor: Vec<Id> = names.map(|name| self.identifier(&name)).collect();
        let vendor = self.tree.arena.add_list(&vendor);
        let qualified = self.add(Node::Qualified { inner, qualifiers: cv(qualifiers), vendor })?;
        // An address space that has no spelling still makes a type of its own.
        if is_unspelled {
            self.tree.keep_distinct(qualified);
        }
        Ok(qualified)
    }

    fn address_space(&self, space: AddressSpace) -> Option<String> {
        use AddressSpace::*;
        let number = match (space, self.sema.settings.target.arch) {
            (Numbered(0), _) if !self.sema.settings.target.is_gpu() => return None,
            (Numbered(number), _) => number,
            (Sized { .. }, _) => return None,
            _ if !self.sema.settings.target.is_gpu() => {
                return Some(format!("CL{}", space.name()));
            }
            (Global, _) => 1,
            (Local, _) => 3,
            (Constant, Arch::Spir64) => 2,
            (Constant, _) | (Generic, Arch::Spir64) => 4,
            (Private, Arch::Amdgcn) => 5,
            (Generic, Arch::Amdgcn) if self.spelling.spells_generic_space => 0,
            (Private | Generic, _) => return None,
        };
        Some(format!("AS{number}"))
    }

    fn function_type(&mut self, signature: &Signature) -> Outcome<Id> {
        let exceptions = match signature.noexcept.map(|term| (term, self.sema.form(term))) {
            None => None,
            Some((_, Form::Integer(..))) => Some(self.add(Node::Noexcept(None))?),
            Some((condition, _)) => Some(
                self.expression(condition)
                    .and_then(|condition| self.add(Node::Noexcept(Some(condition))))?,
            ),
        };
        let (result, params) = (self.result(signature)?, self.parameters(signature, false)?);
        let function = self.add(Node::FunctionType {
            result,
            params,
            qualifiers: this_qualifiers(signature)
                .without(tree::Qualifiers::RESTRICT.when(!self.spelling.has_restrict_methods)),
            exceptions,
        })?;
        if signature.no_return {
            self.tree.keep_distinct(function);
        }
        let convention = match signature.convention.filter(|_| self.request.side == Side::Host) {
            Some(Convention::Stdcall) => "stdcall",
            Some(Convention::Fastcall) => "fastcall",
            Some(Convention::Microsoft) => "ms_abi",
            Some(Convention::SystemV) => "sysv_abi",
            Some(Convention::Swift) => "swiftcall",
            Some(
                Convention::Vectorcall
                | Convention::Thiscall
                | Convention::PreserveMost
                | Convention::PreserveAll
                | Convention::Registers(_),
            ) => {
                // It has no spelling, yet makes a type of its own.
                self.tree.keep_distinct(function);
                return Ok(function);
            }
            _ => return Ok(function),
        };
        let function = self.vendor_qualified(function, convention)?;
        match self.switches.convention_is_a_qualifier {
            true => Ok(function),
            false => self.add(Node::WithConvention(function)),
        }
    }

    fn builtin(&mut self, builtin: Builtin) -> Node {
        use tables::Builtin as Code;
        let target = self.sema.settings.target;
        let is_quad = matches!(
            (target.arch, target.system),
            (Arch::Ppc64le | Arch::S390x, _) | (Arch::X86_64, System::Android)
        );
        Node::Builtin(match builtin {
            Builtin::Float16 => return Node::SizedFloat { bits: self.text("16"), extended: false },
            Builtin::BFloat16
                if matches!(target.arch, Arch::Aarch64 | Arch::Arm)
                    && self.request.side == Side::Host =>
            {
                Code::VendorBFloat16
            }
            Builtin::BFloat16 if self.spelling.bfloat_is_a_vendor_type => Code::VendorBFloat16,
            Builtin::BFloat16 => Code::BFloat16,
            Builtin::Void => Code::Void,
            Builtin::Bool => Code::Bool,
            Builtin::Char => Code::Char,
            Builtin::SignedChar => Code::SignedChar,
            Builtin::UnsignedChar => Code::UnsignedChar,
            Builtin::Short => Code::Short,
            Builtin::UnsignedShort => Code::UnsignedShort,
            Builtin::Int => Code::Int,
            Builtin::UnsignedInt => Code::UnsignedInt,
            Builtin::Long => Code::Long,
            Builtin::UnsignedLong => Code::UnsignedLong,
            Builtin::LongLong => Code::LongLong,
            Builtin::UnsignedLongLong => Code::UnsignedLongLong,
            Builtin::Int128 => Code::Int128,
            Builtin::UnsignedInt128 => Code::UnsignedInt128,
            Builtin::WideChar => Code::WChar,
            Builtin::Char8 => Code::Char8,
            Builtin::Char16 => Code::Char16,
            Builtin::Char32 => Code::Char32,
            Builtin::Half => Code::Half,
            Builtin::Float => Code::Float,
            Builtin::Double => Code::Double,
            Builtin::LongDouble if is_quad && self.request.side == Side::Host => Code::Float128,
            Builtin::Float128 if target.arch == Arch::Ppc64le => {
                return Node::VendorType(self.identifier("__ieee128"));
            }
            Builtin::LongDouble => Code::LongDouble,
            Builtin::Float128 => Code::Float128,
            Builtin::Nullptr => Code::Nullptr,
        })
    }
}

pub(super) fn cv(qualifiers: model::Qualifiers) -> tree::Qualifiers {
    tree::Qualifiers::CONST.when(qualifiers.has(Qualifiers::CONST))
        | tree::Qualifiers::VOLATILE.when(qualifiers.has(Qualifiers::VOLATILE))
        | tree::Qualifiers::RESTRICT.when(qualifiers.has(Qualifiers::RESTRICT))
}

pub(super) fn this_qualifiers(signature: &Signature) -> tree::Qualifiers {
    cv(signature.this)
        | tree::Qualifiers::LVALUE.when(signature.reference == Some(Reference::Lvalue))
        | tree::Qualifiers::RVALUE.when(signature.reference == Some(Reference::Rvalue))
}

//! Types as a Microsoft tree. How a type's qualifiers are written depends on where it stands.

use alloc::format;
use alloc::vec::Vec;

use kmangle_cxx::error::{Outcome, refuse};
use kmangle_cxx::model::*;
use kmangle_demangle::write::target::Arch;

use super::msvc::{Lowering, Within};
use super::unsupported;
use crate::msvc::tables;
use crate::msvc::tree::{self, Node, NodeId, Path, PointerKind, Quals, TagKind};

pub(super) fn tag_kind(key: Key) -> TagKind {
    match key {
        Key::Struct => TagKind::Struct,
        Key::Class => TagKind::Class,
        Key::Union => TagKind::Union,
        Key::Enum => TagKind::Enum,
    }
}

fn when(condition: bool, quals: Quals) -> Quals {
    if condition { quals } else { Quals::NONE }
}

fn cv(qualifiers: Qualifiers) -> Quals {
    when(qualifiers.has(Qualifiers::CONST), Quals::CONST)
        | when(qualifiers.has(Qualifiers::VOLATILE), Quals::VOLATILE)
}

fn modifiers(qualifiers: Qualifiers) -> Quals {
    when(qualifiers.has(Qualifiers::RESTRICT), Quals::RESTRICT)
        | when(qualifiers.has(Qualifiers::UNALIGNED), Quals::UNALIGNED)
}

impl Lowering<'_> {
    pub fn width(&self) -> Quals {
        when(!self.sema.settings.target.is_32_bit(), Quals::PTR64)
    }

    /// What a pointer, a reference or a pointer to a member points to.
    fn pointee(&self, ty: Term) -> Option<Term> {
        match *self.sema.form(self.sema.unqualified(ty)) {
            Form::Pointer(pointee)
            | Form::BlockPointer(pointee)
            | Form::Reference(pointee, _)
            | Form::MemberPointer { member: pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// A type without its qualifiers, unless it is a pointer, which spells its own.
    pub fn ty(&mut self, ty: Term) -> Outcome<NodeId> {
        self.nested(|this| {
            let (inner, qualifiers) = this.sema.split(ty);
            match this.sema.form(inner).clone() {
                Form::Builtin(builtin) => this.builtin(builtin),
                Form::Tag(scope) => this.tag(scope),
                Form::Pointer(pointee) => {
                    this.pointer(PointerKind::Pointer, qualifiers, None, pointee)
                }
                Form::BlockPointer(pointee) => {
                    this.pointer(PointerKind::Block, qualifiers, None, pointee)
                }
                Form::Reference(referent, Reference::Lvalue) => {
                    this.pointer(PointerKind::LValueReference, qualifiers, None, referent)
                }
                Form::Reference(referent, Reference::Rvalue) => {
                    this.pointer(PointerKind::RValueReference, qualifiers, None, referent)
                }
                Form::MemberPointer { class, member } => {
                    this.pointer(PointerKind::Pointer, qualifiers, Some(class), member)
                }
                Form::Array(..) => this.array(inner),
                Form::Constrained(auto, _) => this.ty(auto),
                Form::Auto { decltype } if !this.spelling.has_auto_codes => {
                    let name = this.identifier(if decltype { "<decltype-auto>" } else { "<auto>" });
                    this.add(Node::Placeholder { name })
                }
                Form::Auto { decltype: false } => this.add(Node::Builtin(tables::Builtin::Auto)),
                Form::Auto { decltype: true } => {
                    this.add(Node::Builtin(tables::Builtin::DecltypeAuto))
                }
                Form::Function(signature) => {
                    let has_this =
                        signature.this != Qualifiers::NONE || signature.reference.is_some();
                    let mut lowered = this.signature(&signature, has_this)?;
                    lowered.convention = this.convention(&signature, false)?;
                    this.add(Node::Signature(lowered))
                }
                form => this.extended(form),
            }
        })
    }

    /// A type as a template argument or an array's element.
    pub fn escaped(&mut self, ty: Term) -> Outcome<NodeId> {
        let (lowered, qualifiers) = (self.ty(ty)?, self.sema.split(ty).1);
        match self.sema.form(ty) {
            Form::Array(..) => self.add(Node::ArrayArgument(lowered)),
            Form::Qualified(..) if self.pointee(ty).is_none() => {
                self.add(Node::Escaped { quals: cv(qualifiers), ty: lowered })
            }
            _ => Ok(lowered),
        }
    }

    fn result(&mut self, ty: Term) -> Outcome<NodeId> {
        let (inner, qualifiers) = self.sema.split(ty);
        let lowered = self.ty(ty)?;
        let is_marked = match self.sema.form(inner) {
            Form::Tag(_)
            | Form::Vector(_, _, VectorKind::Gnu | VectorKind::Neon | VectorKind::Polynomial)
            | Form::Auto { .. }
            | Form::Constrained(..) => true,
            Form::Builtin(Builtin::Void) => false,
            _ => cv(qualifiers) != Quals::NONE && self.pointee(ty).is_none(),
        };
        if is_marked {
            self.add(Node::Returned { quals: cv(qualifiers), ty: lowered })
        } else {
            Ok(lowered)
        }
    }

    /// An array is passed as a constant pointer, yet is not the same type as one.
    fn parameter(&mut self, written: Term) -> Outcome<NodeId> {
        let mut qualifiers = self.sema.split(written).1;
        // Every OpenCL parameter is `private`, whether or not it says so.
        let written = match qualifiers.space.take() {
            Some(AddressSpace::Private) => self.sema.requalified(written, qualifiers)?,
            _ => written,
        };
        let canonical = self.sema.canonical(written);
        let (identity, passed) = match *self.sema.form(written) {
            Form::Array(element, _) => {
                let pointer = self.sema.term(Form::Pointer(element))?;
                (
                    self.sema.term(Form::Array(self.sema.canonical(element), None))?,
                    self.sema.qualified(pointer, Qualifiers::CONST)?,
                )
            }
            Form::Function(_) => (canonical, self.sema.pointer(written)?),
            _ => (canonical, written),
        };
        if let Some(&first) = self.parameters.get(&identity) {
            return Ok(first);
        }
        let ty = self.ty(passed)?;
        let parameter = self.add(Node::Distinct { mark: identity.index() as u32, ty })?;
        self.parameters.insert(identity, parameter);
        Ok(parameter)
    }

    pub fn convention(&self, signature: &Signature, has_this: bool) -> Outcome<tables::Convention> {
        Ok(match signature.convention {
            Some(Convention::Stdcall) => tables::Convention::STDCALL,
            Some(Convention::Fastcall) => tables::Convention::FASTCALL,
            Some(Convention::Vectorcall) => tables::Convention::VECTORCALL,
            Some(Convention::Thiscall) => tables::Convention::THISCALL,
            Some(Convention::Swift) => tables::Convention::SWIFT,
            Some(Convention::PreserveMost) => tables::Convention::PRESERVE_MOST,
            Some(Convention::PreserveAll) => return Err(unsupported("a code for `preserve_all`")),
            None | Some(Convention::Registers(_))
                if has_this && !signature.variadic && self.sema.settings.target.is_32_bit() =>
            {
                tables::Convention::THISCALL
            }
            None
            | Some(
                Convention::Cdecl
                | Convention::Microsoft
                | Convention::SystemV
                | Convention::Registers(_),
            ) => tables::Convention::CDECL,
        })
    }

    pub fn signature(&mut self, signature: &Signature, has_this: bool) -> Outcome<tree::Signature> {
        if signature
            .noexcept
            .is_some_and(|condition| !matches!(self.sema.form(condition), Form::Integer(..)))
        {
            return Err(unsupported("a function's `noexcept` condition"));
        }
        let reference = when(signature.reference == Some(Reference::Lvalue), Quals::LVALUE)
            | when(signature.reference == Some(Reference::Rvalue), Quals::RVALUE);
        let result = self.result(signature.result)?;
        let mut params = Vec::new();
        for (position, &param) in signature.params.iter().enumerate() {
            params.push(self.parameter(param)?);
            for (_, mark) in
                signature.marks.iter().filter(|it| it.0 == position && &*it.1 != "noescape")
            {
                params.push(self.artificial(TagKind::Enum, &format!("__{mark}"), &[])?);
            }
        }
        Ok(tree::Signature {
            this: has_this
                .then(|| self.width() | modifiers(signature.this) | reference | cv(signature.this)),
            convention: self.convention(signature, has_this)?,
            result: Some(result),
            params: self.list(&params),
            variadic: signature.variadic,
            noexcept: signature.noexcept.is_some(),
            throws: None,
            explicit_object: false,
        })
    }

    fn class_path(&mut self, class: Option<Term>) -> Outcome<Path> {
        class
            .and_then(|class| self.sema.tag_of(class))
            .map_or(Ok(Path::EMPTY), |class| self.scope_path(class))
    }

    fn pointer(
        &mut self,
        kind: PointerKind,
        own: Qualifiers,
        class: Option<Term>,
        target: Term,
    ) -> Outcome<NodeId> {
        let (mut quals, inner) = (cv(own) | modifiers(own), self.sema.qualifiers(target));
        quals =
            quals | when(self.sema.split(target).1.has(Qualifiers::UNALIGNED), Quals::UNALIGNED);
        let path = self.class_path(class)?;
        let (pointee_quals, pointee) = match (self.sema.form(target).clone(), inner.space) {
            (Form::Function(_), _)
                if self.within == Within::Entity && self.sema.was_deduced(target) =>
            {
                return Err(unsupported(
                    "to know whether the result of this function type was written as `auto`",
                ));
            }
            (Form::Function(signature), _) => {
                let signature = self.signature(&signature, class.is_some())?;
                (Quals::NONE, self.add(Node::Signature(signature))?)
            }
            (_, Some(space)) if !matches!(space, AddressSpace::Sized { .. }) => {
                (Quals::NONE, self.in_space(target, space)?)
            }
            (Form::Array(..), _) if class.is_none() => (Quals::NONE, self.ty(target)?),
            _ => (cv(inner), self.ty(target)?),
        };
        let width = match inner.space {
            Some(AddressSpace::Sized { is_wide, .. }) => when(is_wide, Quals::PTR64),
            _ => when(self.sema.signature(target).is_none(), self.width()),
        };
        let quals = quals | width;
        self.add(Node::Pointer { kind, quals, pointee_quals, class: path, pointee })
    }

    fn array(&mut self, mut ty: Term) -> Outcome<NodeId> {
        let mut dimensions = Vec::new();
        while let Form::Array(element, bound) = *self.sema.form(ty) {
            let length = bound
                .map_or(Ok(0), |bound| self.sema.evaluate(bound).map(|constant| constant.value))?;
            dimensions.push(self.integer(length)?);
            ty = element;
        }
        let node = Node::Array { dimensions: self.list(&dimensions), element: self.escaped(ty)? };
        self.add(node)
    }

    /// The type of a variable, and the qualifiers and the class that follow it.
    pub fn variable_type(&mut self, ty: Term) -> Outcome<(NodeId, Quals, Path)> {
        let own = self.sema.qualifiers(ty);
        if let Form::Array(element, _) = *self.sema.form(ty) {
            let quals = when(!matches!(self.sema.form(element), Form::Array(..)), cv(own));
            let pointee = self.ty(element)?;
            let pointer = Node::Pointer {
                kind: PointerKind::Pointer,
                quals: cv(own),
                pointee_quals: quals,
                class: Path::EMPTY,
                pointee,
            };
            return Ok((self.add(pointer)?, quals, Path::EMPTY));
        }
        let lowered = self.ty(ty)?;
        let class = match *self.sema.form(self.sema.unqualified(ty)) {
            Form::BlockPointer(_) => return Ok((lowered, cv(own), Path::EMPTY)),
            Form::MemberPointer { class, .. } => Some(class),
            _ => None,
        };
        let quals = self.pointee(ty).map_or(cv(own), |pointee| {
            self.width() | modifiers(own) | cv(self.sema.qualifiers(pointee))
        });
        Ok((lowered, quals, self.class_path(class)?))
    }

    fn tag(&mut self, scope: ScopeId) -> Outcome<NodeId> {
        let Some(key) = self.sema.class_key(scope, self.since)? else {
            let name = self.sema.scope_name(scope);
            refuse!(
                UnknownName,
                "an MSVC symbol needs to know whether `{name}` is a struct, a class, a union or an enum; declare it"
            );
        };
        self.scope_path(scope).and_then(|path| self.add(Node::Tag { kind: tag_kind(key), path }))
    }

    /// A type that the ABI has no code for is written as a class in the namespace `__clang`.
    fn artificial(&mut self, kind: TagKind, name: &str, args: &[NodeId]) -> Outcome<NodeId> {
        let mut name = self.identifier(name);
        if !args.is_empty() {
            let args = self.list(args);
            name = self.add(Node::Template { name, args })?;
        }
        let pieces = [name, self.identifier("__clang")];
        let path = self.list(&pieces);
        self.add(Node::Tag { kind, path })
    }

    fn global_tag(&mut self, kind: TagKind, name: &str) -> Outcome<NodeId> {
        let name = self.identifier(name);
        self.path(name, self.sema.global).and_then(|path| self.add(Node::Tag { kind, path }))
    }

    fn in_space(&mut self, ty: Term, space: AddressSpace) -> Outcome<NodeId> {
        let ty = self.escaped(ty)?;
        match space {
            AddressSpace::Numbered(number) => self
                .integer(number.into())
                .and_then(|number| self.artificial(TagKind::Struct, "_AS", &[number, ty])),
            _ => self.artificial(TagKind::Struct, &format!("_ASCL{}", space.name()), &[ty]),
        }
    }

    fn extended(&mut self, form: Form) -> Outcome<NodeId> {
        let (name, args) = match form {
            Form::Vector(element, lanes, kind) => {
                return self.vector(element, lanes, kind == VectorKind::Extended);
            }
            Form::Complex(inner) => ("_Complex", Vec::from([self.escaped(inner)?])),
            Form::Atomic(inner) => ("_Atomic", Vec::from([self.escaped(inner)?])),
            Form::BitInt { bits, signed } => (
                if signed { "_BitInt" } else { "_UBitInt" },
                Vec::from([self.integer(bits.into())?]),
            ),
            Form::Pipe { element, reads } => {
                ("ocl_pipe", Vec::from([self.escaped(element)?, self.integer(reads.into())?]))
            }
            Form::Opaque(name) => {
                // An image's name is never referred back to.
                let text = self.tree.text.add(name.as_bytes());
                let is_image = name.starts_with("ocl_image");
                let name =
                    self.add(if is_image { Node::Label(text) } else { Node::Identifier(text) })?;
                let path = self.list(&[name]);
                let pointee = self.add(Node::Tag { kind: TagKind::Struct, path })?;
                let (kind, quals) = (PointerKind::Pointer, Quals::NONE);
                return self.add(Node::Pointer {
                    kind,
                    quals,
                    pointee_quals: quals,
                    class: Path::EMPTY,
                    pointee,
                });
            }
            _ => return Err(unsupported("a type that cannot be worked out")),
        };
        self.artificial(TagKind::Struct, name, &args)
    }

    /// A vector that has the shape of one of Intel's takes its name.
    fn vector(&mut self, element: Term, lanes: u32, extended: bool) -> Outcome<NodeId> {
        let bits = self.sema.size_of(element)? * 8 * u64::from(lanes).next_power_of_two();
        let is_x86 = matches!(self.sema.settings.target.arch, Arch::X86 | Arch::X86_64);
        match (self.sema.form(element), bits) {
            _ if extended || !is_x86 => {}
            (Form::Builtin(Builtin::LongLong), 64) => {
                return self.global_tag(TagKind::Union, "__m64");
            }
            (Form::Builtin(Builtin::Float), 128..) => {
                return self.global_tag(TagKind::Union, &format!("__m{bits}"));
            }
            (Form::Builtin(Builtin::LongLong), 128..) => {
                return self.global_tag(TagKind::Union, &format!("__m{bits}i"));
            }
            (Form::Builtin(Builtin::Double), 128..) => {
                return self.global_tag(TagKind::Struct, &format!("__m{bits}d"));
            }
            _ => {}
        }
        let args = [self.escaped(element)?, self.integer(lanes.into())?];
        self.artificial(TagKind::Union, "__vector", &args)
    }

    fn builtin(&mut self, builtin: Builtin) -> Outcome<NodeId> {
        use tables::Builtin as Code;
        self.add(Node::Builtin(match builtin {
            Builtin::Half => return self.artificial(TagKind::Struct, "_Half", &[]),
            Builtin::Float16 => return self.artificial(TagKind::Struct, "_Float16", &[]),
            Builtin::BFloat16 => return self.artificial(TagKind::Struct, "__bf16", &[]),
            Builtin::Float128 => refuse!(Invalid, "this target has no `__float128`"),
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
            Builtin::WideChar => Code::WideChar,
            Builtin::Char8 => Code::Char8,
            Builtin::Char16 => Code::Char16,
            Builtin::Char32 => Code::Char32,
            Builtin::Float => Code::Float,
            Builtin::Double => Code::Double,
            Builtin::LongDouble => Code::LongDouble,
            Builtin::Nullptr => Code::Nullptr,
        }))
    }
}

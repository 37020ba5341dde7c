//! Template arguments as a Microsoft tree.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kmangle_cxx::error::Outcome;
use kmangle_cxx::model::*;

use super::msvc::{Lowering, Within};
use super::{Variant, unsupported};
use crate::msvc::tree::{Node, NodeId, PackMark};

impl Lowering<'_> {
    pub fn instance(
        &mut self,
        name: NodeId,
        parameters: &[Parameter],
        args: &[Term],
        of_function: bool,
    ) -> Outcome<NodeId> {
        let outer = (
            core::mem::take(&mut self.parameters),
            core::mem::replace(
                &mut self.within,
                if of_function { Within::Function } else { Within::Class },
            ),
        );
        let (mut items, mut follows_pack) = (Vec::new(), false);
        for (parameter, &argument) in parameters.iter().zip(args) {
            if parameter.pack && follows_pack {
                items.push(self.add(Node::PackMark(PackMark::Boundary))?);
            }
            follows_pack = parameter.pack;
            let elements = self.sema.flattened(&[argument]);
            if elements.is_empty() {
                let mark = if parameter.sort() == Sort::Value {
                    PackMark::NoValues
                } else {
                    PackMark::NoTypes
                };
                items.push(self.add(Node::PackMark(mark))?);
            }
            for element in elements {
                items.push(self.nested(|this| this.argument(element, parameter, of_function))?);
            }
        }
        (self.parameters, self.within) = outer;
        let args = self.list(&items);
        self.add(Node::Template { name, args })
    }

    fn argument(
        &mut self,
        argument: Term,
        parameter: &Parameter,
        of_function: bool,
    ) -> Outcome<NodeId> {
        let (ty, value) = match *self.sema.form(argument) {
            Form::Template(id) => return self.template_argument(id),
            Form::Integer(ty, value)
                if matches!(
                    self.sema.integer_type(ty),
                    Some(Builtin::Int128 | Builtin::UnsignedInt128)
                ) =>
            {
                match u64::try_from(value.unsigned_abs()) {
                    Ok(_) => (ty, self.integer(value)?),
                    Err(_) => return Err(unsupported("an integer of more than 64 bits")),
                }
            }
            // Every other integer is taken for a signed one of 64 bits.
            Form::Integer(ty, value) => (ty, self.integer((value as i64).into())?),
            Form::Float(ty, _) => (ty, self.value(argument)?),
            Form::Object(..) => return self.value(argument),
            Form::Null(ty) if let Form::MemberPointer { class, member } = *self.sema.form(ty) => {
                // A class template's has all its fields, and no type before them even for an `auto`.
                match self.null_member(
                    class,
                    self.sema.signature(member).is_some(),
                    !of_function,
                )? {
                    null if of_function => (ty, null),
                    null => return Ok(null),
                }
            }
            Form::Null(ty) => (ty, self.integer(0)?),
            Form::Unary("&", _) | Form::Variable(_) | Form::Functions(..) | Form::Cast(..) => {
                if !self.spelling.types_auto_addresses {
                    return self.address(argument);
                }
                (self.sema.type_of(argument)?, self.address(argument)?)
            }
            _ => return self.escaped(argument),
        };
        match parameter.kind {
            ParameterKind::Value(declared)
                if matches!(
                    self.sema.form(declared),
                    Form::Auto { .. } | Form::Constrained(..)
                ) =>
            {
                self.ty(ty).and_then(|ty| self.add(Node::Typed { ty, value }))
            }
            _ => Ok(value),
        }
    }

    /// A number, an array or an object. A number that is a member has its type before it.
    fn value(&mut self, value: Term) -> Outcome<NodeId> {
        let (ty, parts) = match self.sema.form(value).clone() {
            Form::Integer(_, value) if u64::try_from(value.unsigned_abs()).is_ok() => {
                return self.integer((value as i64).into());
            }
            Form::Float(ty, bits) => {
                let is_single = self.sema.is_builtin(ty, Builtin::Float);
                let bits =
                    if is_single { (f64::from_bits(bits) as f32).to_bits().into() } else { bits };
                if let 1..=10 = bits {
                    return Err(unsupported("a number so near to zero"));
                }
                let letter = |digit: char| char::from(b'A' + digit.to_digit(16).unwrap_or(0) as u8);
                let digits: String = format!("{bits:x}").chars().map(letter).collect();
                let digits = self.tree.text.add(digits.as_bytes());
                return self.add(Node::Float { code: if is_single { b'A' } else { b'B' }, digits });
            }
            Form::Null(ty) if matches!(self.sema.form(ty), Form::Pointer(_)) => {
                return self.integer(0);
            }
            Form::Object(ty, parts) => (ty, parts),
            _ => return Err(unsupported("a pointer or an uninitialized member in an object")),
        };
        if let Form::Array(element, _) = *self.sema.form(ty) {
            let ty = self.escaped(element)?;
            let items = parts
                .iter()
                .map(|&part| self.nested(|this| this.value(part)))
                .collect::<Outcome<Vec<_>>>()?;
            let items = self.list(&items);
            return self.add(Node::Elements { ty, items });
        }
        let (mut fields, lowered) = (Vec::new(), self.ty(ty)?);
        let declared = self
            .sema
            .class_of(ty)
            .map(|class| self.sema.scopes[class].fields.clone())
            .unwrap_or_default();
        let declared: Vec<_> =
            declared.iter().filter(|it| !it.is_padding()).map(|it| it.ty).collect();
        let types = core::iter::repeat_n(ty, parts.len() - declared.len()).chain(declared);
        for (&part, own) in parts.iter().zip(types) {
            if self.sema.qualifiers(own) != Qualifiers::NONE
                && matches!(self.sema.form(part), Form::Object(..))
            {
                return Err(unsupported("a qualified member in an object"));
            }
            let value = self.nested(|this| this.value(part))?;
            fields.push(match self.sema.form(part) {
                Form::Object(..) => value,
                _ => self.escaped(own).and_then(|ty| self.add(Node::Typed { ty, value }))?,
            });
        }
        let fields = self.list(&fields);
        self.add(Node::Record { ty: lowered, fields })
    }

    pub fn integer(&mut self, value: i128) -> Outcome<NodeId> {
        self.add(Node::Integer { negative: value < 0, magnitude: value.unsigned_abs() as u64 })
    }

    fn address(&mut self, argument: Term) -> Outcome<NodeId> {
        let address = self.sema.unconverted(argument);
        if let Form::Unary("&", member) = *self.sema.form(address)
            && let Form::Variable(id) = *self.sema.form(member)
            && self.sema.variables[id].field
        {
            return self.field_pointer(id);
        }
        let symbol = match self.sema.entity_of(address)? {
            Entity::Variable(id) => self.variable(id)?,
            Entity::Function(id) if self.sema.has_this(id) => return self.method_pointer(id),
            Entity::Function(id) => {
                let kernel = self.sema.functions[id].kernel;
                self.function(id, Variant::Only, if kernel { "__device_stub__" } else { "" })?
            }
        };
        let is_object = matches!(self.sema.form(address), Form::Variable(_))
            && !matches!(self.sema.form(argument), Form::Cast(Cast::Decay, ..));
        match is_object && self.spelling.marks_references {
            true => self.add(Node::Reference(symbol)),
            false => self.add(Node::Address(symbol)),
        }
    }

    fn template_argument(&mut self, id: TemplateId) -> Outcome<NodeId> {
        let Template { name, scope, kind, .. } = self.sema.templates[id].clone();
        let name = self.identifier(&name);
        let path = self.path(name, scope)?;
        self.add(match kind {
            TemplateKind::Class(key) => Node::Tag { kind: super::msvc_types::tag_kind(key), path },
            _ => Node::Alias(path),
        })
    }
}

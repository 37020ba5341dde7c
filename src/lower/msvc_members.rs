//! Pointers to members as Microsoft template arguments. The more a class may inherit, the more
//! fields such a pointer has.

use alloc::vec::Vec;

use kmangle_cxx::error::Outcome;
use kmangle_cxx::model::*;

use super::msvc::Lowering;
use super::{Variant, unsupported};
use crate::msvc::tables::Operator;
use crate::msvc::tree::{Node, NodeId};

impl Lowering<'_> {
    pub fn field_pointer(&mut self, id: VariableId) -> Outcome<NodeId> {
        let class = self.sema.named_owner(self.sema.variables[id].scope);
        let (inheritance, offset) = (self.unadjusted_inheritance(class)?, self.sema.offset_of(id)?);
        self.data_member(inheritance, offset.into(), 0)
    }

    pub fn method_pointer(&mut self, id: FunctionId) -> Outcome<NodeId> {
        let class = self.sema.functions[id].scope;
        let inheritance = self.unadjusted_inheritance(class)?;
        let symbol = match self.sema.is_virtual(id)? {
            true => self.virtual_call(id)?,
            false => self.function(id, Variant::Only, "")?,
        };
        self.member_function(inheritance, Some(symbol), 0)
    }

    /// A null pointer to a member of `class`: whole, or as one number.
    pub fn null_member(
        &mut self,
        class: Term,
        is_function: bool,
        is_whole: bool,
    ) -> Outcome<NodeId> {
        if is_function && !is_whole {
            return self.integer(0);
        }
        let class = self.sema.tag_of(class).ok_or_else(|| unsupported("this class"))?;
        let inheritance = self.sema.inheritance(class)?;
        if is_function {
            let table = if inheritance == Inheritance::Unspecified { -1 } else { 0 };
            return self.member_function(inheritance, None, table);
        }
        // Where a member can be at offset 0 and no other field tells, -1 stands for none.
        let is_zero = inheritance >= Inheritance::Virtual || self.sema.starts_with_table(class)?;
        let offset = if is_zero { 0 } else { -1 };
        if is_whole { self.data_member(inheritance, offset, -1) } else { self.integer(offset) }
    }

    /// That of a class whose offsets count from its own start.
    fn unadjusted_inheritance(&mut self, class: ScopeId) -> Outcome<Inheritance> {
        match self.sema.inheritance(class)? {
            Inheritance::Virtual if !self.sema.finds_bases_from_start(class)? => {
                Err(unsupported("the offset of the base that leads to the virtual ones"))
            }
            inheritance => Ok(inheritance),
        }
    }

    fn data_member(
        &mut self,
        inheritance: Inheritance,
        offset: i128,
        table: i128,
    ) -> Outcome<NodeId> {
        match inheritance {
            Inheritance::Single | Inheritance::Multiple => self.integer(offset),
            Inheritance::Virtual => self.with_fields(b'F', None, &[offset, table]),
            Inheritance::Unspecified => self.with_fields(b'G', None, &[offset, 0, table]),
        }
    }

    fn member_function(
        &mut self,
        inheritance: Inheritance,
        symbol: Option<NodeId>,
        table: i128,
    ) -> Outcome<NodeId> {
        match (inheritance, symbol) {
            (Inheritance::Single, Some(symbol)) => self.add(Node::Address(symbol)),
            (Inheritance::Single, None) => self.integer(0),
            (Inheritance::Multiple, _) => self.with_fields(b'H', symbol, &[0]),
            (Inheritance::Virtual, _) => self.with_fields(b'I', symbol, &[0, table]),
            (Inheritance::Unspecified, _) => self.with_fields(b'J', symbol, &[0, 0, table]),
        }
    }

    fn with_fields(
        &mut self,
        code: u8,
        symbol: Option<NodeId>,
        fields: &[i128],
    ) -> Outcome<NodeId> {
        let fields = fields.iter().map(|&it| self.integer(it)).collect::<Outcome<Vec<_>>>()?;
        let offsets = self.list(&fields);
        self.add(Node::MemberPointer { code, symbol, offsets })
    }

    /// The thunk that calls a virtual function through its slot.
    fn virtual_call(&mut self, id: FunctionId) -> Outcome<NodeId> {
        let offset = self.sema.virtual_slot(id)? * self.sema.settings.target.pointer_size();
        let convention = self.convention(&self.sema.function_signature(id)?, true)?;
        let name = self.add(Node::Operator(Operator::VirtualCall))?;
        let path = self.path(name, self.sema.functions[id].scope)?;
        self.add(Node::VirtualCall { path, offset, convention })
    }
}

//! The children, lists and text of any node, for passes that treat all nodes alike.

use super::tree::{Id, Node};
use crate::support::{List, Span};

#[derive(Default)]
pub(crate) struct Fields<'n> {
    pub ids: [Option<&'n mut Id>; 3],
    pub lists: [Option<&'n mut List>; 2],
    pub spans: [Option<&'n mut Span>; 2],
}

impl<'n> Fields<'n> {
    fn id(self, id: &'n mut Id) -> Self {
        self.maybe(Some(id))
    }

    fn maybe(mut self, id: Option<&'n mut Id>) -> Self {
        self.ids.rotate_right(1);
        self.ids[0] = id;
        self
    }

    fn list(mut self, list: &'n mut List) -> Self {
        self.lists = [Some(list), self.lists[0].take()];
        self
    }

    fn span(mut self, span: &'n mut Span) -> Self {
        self.spans = [Some(span), self.spans[0].take()];
        self
    }
}

impl Node {
    pub(crate) fn fields_mut(&mut self) -> Fields<'_> {
        use Node::*;
        let none = Fields::default();
        match self {
            Std(_) | StringLiteral | OperatorName(_) | Builtin(_) | TemplateParam { .. } => none,

            Identifier { text, .. }
            | UnnamedType { number: text }
            | Block { number: text }
            | SizedFloat { bits: text, .. }
            | Verbatim(text) => none.span(text),
            FunctionParam { level, number, .. } => none.span(level).span(number),

            Special { target: id, .. }
            | Friend(id)
            | WithConvention(id)
            | Slotted(id)
            | Unslotted(id)
            | Conversion(id)
            | LiteralOperator(id)
            | VendorOperator { name: id, .. }
            | Destructor { class: id, .. }
            | BitInt { size: id, .. }
            | VendorType(id)
            | Pointer(id)
            | Reference { inner: id, .. }
            | Complex { inner: id, .. }
            | Decltype { expression: id, .. }
            | Expansion(id)
            | Elaborated { name: id, .. }
            | Placeholder { concept: id, .. }
            | ExpressionArg(id)
            | ValueParam(id)
            | PackParam(id)
            | RequiresClause(id)
            | External { entity: id, .. }
            | UnresolvedOperator(id)
            | UnresolvedDestructor { name: id, .. } => none.id(id),
            Noexcept(id) | TypeParam(id) => none.maybe(id.as_mut()),

            Nested { scope: first, name: second }
            | InInitializer { variable: first, name: second, .. }
            | Annotated { parameter: first, attribute: second }
            | UnnamedEnum { underlying: first, first: second }
            | Attached { module: first, name: second }
            | Vector { size: first, element: second, .. }
            | MemberPointer { class: first, member: second }
            | Declared { declaration: first, argument: second } => none.id(first).id(second),
            Constructor { class: id, inherited: other, .. }
            | Array { element: id, size: other }
            | PackIndex { pack: id, index: other }
            | Requirement { subject: id, concept: other, .. } => none.id(id).maybe(other.as_mut()),

            Thunk { target: id, offsets: text }
            | ReferenceTemporary { name: id, index: text }
            | InDefaultArgument { entity: id, parameter: text }
            | Tagged { name: id, tag: text }
            | Numbered { name: id, discriminator: text }
            | Lambda { signature: id, number: text }
            | Literal { ty: id, value: text } => none.id(id).span(text),
            Module { parent, name, .. } => none.maybe(parent.as_mut()).span(name),
            ConstructionVtable { derived: first, base: second, offset: text }
            | Local { function: first, entity: second, discriminator: text } => {
                none.id(first).id(second).span(text)
            }

            Bindings(list) | Throws(list) | Pack { items: list, .. } => none.list(list),
            Operation { operands, .. } | Reflection { operands, .. } => none.list(operands),
            Splice { reflection, args: Some(args) } => none.id(reflection).list(args),
            Splice { reflection, args: None } => none.id(reflection),
            ExtendedLambda { header, parts } => none.span(header).list(parts),
            RequiresExpression { params, requirements } => none.list(params).list(requirements),
            TemplateTemplateParam { params, requires } => {
                none.list(params).maybe(requires.as_mut())
            }
            LambdaSignature { head, params, requires, .. } => {
                none.list(head).list(params).maybe(requires.as_mut())
            }
            Method { name: id, vendor: list, .. }
            | EnabledIf { name: id, conditions: list }
            | Inherited { base: id, args: list }
            | Qualified { inner: id, vendor: list, .. } => none.id(id).list(list),
            Template { name: id, args: list, requires: other }
            | FunctionType { result: id, params: list, exceptions: other, .. }
            | New { ty: id, placement: list, initializer: other, .. }
            | Unresolved { name: id, levels: list, ty: other } => {
                none.id(id).list(list).maybe(other.as_mut())
            }
            Function { name, result, params, requires } => {
                none.id(name).maybe(result.as_mut()).list(params).maybe(requires.as_mut())
            }
        }
    }
}

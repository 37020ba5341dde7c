//! Functions, variables and what the compiler makes beside them.

use super::{Writer, words};
use crate::msvc::tree::{Dispatch, FunctionClass, Node, NodeId, Path, Quals, Storage};
use crate::support::{List, Region, Span};

impl Writer<'_> {
    pub(super) fn symbol(&mut self, id: NodeId) {
        self.nested(|w| match w.tree[id] {
            Node::Function { path, marks, class, adjustments, signature } => {
                w.function(path, class, marks.extern_c, adjustments, signature);
            }
            Node::Variable { path, storage, ty, quals, .. } => w.variable(path, storage, ty, quals),
            Node::TypeName(ty) => w.about_type(ty, words::TYPE_NAME),
            Node::TypeDescriptor(ty) => w.about_type(ty, words::TYPE_DESCRIPTOR),
            _ => w.special_symbol(id),
        });
    }

    /// A function or variable without its type. Other symbols are little more than a name.
    pub(super) fn symbol_name(&mut self, id: NodeId) {
        match self.tree[id] {
            Node::Function { path, signature, .. } => match self.tree[signature] {
                Node::Signature(signature) => self.symbol_path(path, signature.result),
                _ => self.symbol_path(path, None),
            },
            Node::Variable { path, .. } | Node::Untyped { path, .. } => {
                self.symbol_path(path, None)
            }
            Node::Arm64ec(symbol) | Node::Managed { symbol, .. } => self.symbol_name(symbol),
            Node::InModule { symbol, module } => {
                self.symbol_name(symbol);
                self.module(module);
            }
            _ => self.symbol(id),
        }
    }

    #[inline(always)]
    fn function(
        &mut self,
        path: Path,
        class: FunctionClass,
        extern_c: bool,
        adjustments: List,
        signature: NodeId,
    ) {
        let Node::Signature(signature) = &self.tree[signature] else { return };
        self.region(Region::Specifiers, |w| {
            words::function_class(w.out, class, &w.options);
            if extern_c && w.options.member_type {
                w.out.append("extern \"C\" ");
            }
        });
        let mut wrapping_result = None;
        if let Some(result) = signature.result.filter(|_| self.options.return_type) {
            self.region(Region::ReturnType, |w| {
                wrapping_result = w.left(result, Quals::NONE).then_some(result);
            });
            self.out.push(" ");
        }
        if self.options.calling_convention {
            self.region(Region::Specifiers, |w| words::convention(w.out, signature.convention));
        }
        self.symbol_path(path, signature.result);
        if !adjustments.is_empty() {
            self.adjustments(class.dispatch, adjustments);
        }
        self.parameters(signature, Quals::NONE);
        if let Some(result) = wrapping_result {
            self.region(Region::ReturnType, |w| w.right(result, Quals::NONE));
        }
    }

    #[inline(never)]
    fn adjustments(&mut self, dispatch: Dispatch, adjustments: List) {
        self.out.append(match dispatch {
            Dispatch::Vtordisp => "`vtordisp{",
            Dispatch::VtordispEx => "`vtordispex{",
            _ => "`adjustor{",
        });
        self.offsets(adjustments, |index| index + 1 < adjustments.len());
        self.out.append("}'");
    }

    #[inline(never)]
    fn variable(&mut self, path: Path, storage: Storage, ty: NodeId, quals: Quals) {
        if let Storage::StaticMember(access) = storage {
            self.region(Region::Specifiers, |w| words::static_member(w.out, access, &w.options));
        }
        self.declare(ty, quals, |w| w.symbol_path(path, None));
    }

    fn about_type(&mut self, ty: NodeId, what: &str) {
        self.declare(ty, Quals::NONE, |w| w.region(Region::Name, |w| w.out.append(what)));
    }

    /// A type around a name. A pointer keeps the modifiers in `extra`; its pointee gets the rest.
    fn declare(&mut self, ty: NodeId, extra: Quals, name: impl FnOnce(&mut Self)) {
        if !self.options.variable_type {
            return name(self);
        }
        let open = self.begin(Region::VariableType);
        let has_right = match self.tree[ty] {
            Node::Pointer { kind, quals, pointee_quals, class, pointee } => {
                let quals = quals | extra.native_modifiers();
                self.pointer_left(kind, quals, class, pointee, pointee_quals | extra.cv())
            }
            Node::Authenticated { .. } => {
                let has_right = self.left(ty, Quals::NONE);
                self.out.append(" ");
                has_right
            }
            _ => self.left(ty, extra.cv()),
        };
        if extra.has(Quals::TRACKING) && !matches!(self.tree[ty], Node::Pointer { .. }) {
            self.out.append(" %");
        }
        self.end(open);
        words::space(self.out);
        name(self);
        if has_right {
            self.region(Region::VariableType, |w| match w.tree[ty] {
                Node::Pointer { pointee, pointee_quals, .. } => {
                    w.pointer_right(pointee, pointee_quals | extra.cv());
                }
                _ => w.right(ty, extra.cv()),
            });
        }
    }

    #[inline(never)]
    fn special_symbol(&mut self, id: NodeId) {
        match self.tree[id] {
            Node::Untyped { path, code } => {
                if code == Some(b'9') && self.options.member_type {
                    self.region(Region::Specifiers, |w| w.out.append("extern \"C\" "));
                }
                self.symbol_path(path, None);
            }
            Node::Arm64ec(symbol) => self.symbol(symbol),
            Node::Managed { symbol, marks } => {
                if self.options.member_type
                    && self.tree[marks].iter().any(|code| b"JNO".contains(code))
                {
                    self.region(Region::Specifiers, |w| w.out.append("extern \"C\" "));
                }
                self.symbol(symbol);
            }
            Node::BareTemplate(template) => self.piece(template),
            Node::Table { path, quals, bases, .. } => self.table(path, quals, bases),
            Node::VirtualCall { path, offset, convention } => {
                self.region(Region::Specifiers, |w| {
                    w.out.append("[thunk]: ");
                    w.out.append(if w.options.calling_convention { convention.text() } else { "" });
                    words::space(w.out);
                });
                self.path(path);
                self.out.append("{");
                self.out.push_decimal(offset);
                self.out.append(", {flat}}");
            }
            Node::Guard { path, index, .. } => {
                self.path(path);
                if let Some(index) = index {
                    self.out.append("{");
                    self.out.push_decimal(index.into());
                    self.out.append("}");
                }
            }
            Node::DisplacementMap { from, to } => {
                self.path(from);
                self.out.append("{for `");
                self.region(Region::Specifiers, |w| w.path(to));
                self.out.append("'}");
            }
            Node::StringLiteral { wide, length, bytes, .. } => {
                self.region(Region::Name, |w| w.string_literal(wide, length, bytes));
            }
            Node::Hashed(text) | Node::Plain(text) => self.region(Region::Name, |w| w.text(text)),
            Node::InModule { symbol, module } => {
                self.symbol(symbol);
                self.module(module);
            }
            Node::TemplateObject(value) => self.region(Region::Name, |w| {
                w.out.append("`template parameter object for ");
                w.argument(value);
                w.out.append("'");
            }),
            _ => self.exception_symbol(id),
        }
    }

    fn table(&mut self, path: Path, quals: Quals, bases: List) {
        if quals != Quals::NONE {
            self.region(Region::Specifiers, |w| {
                words::qualifiers(w.out, quals);
                w.out.append(" ");
            });
        }
        self.path(path);
        if !bases.is_empty() {
            self.region(Region::Specifiers, |w| {
                w.out.append("{for `");
                w.separated(bases, "'s `", Self::symbol);
                w.out.append("'}");
            });
        }
    }

    fn module(&mut self, module: Span) {
        self.out.append(" [module ");
        self.text(module);
        self.out.append("]");
    }

    fn member_of(&mut self, scope: impl FnOnce(&mut Self), name: impl FnOnce(&mut Self)) {
        self.region(Region::Scope, scope);
        self.out.append("::");
        self.region(Region::Name, name);
    }

    #[cold]
    #[inline(never)]
    fn exception_symbol(&mut self, id: NodeId) {
        let label = |w: &mut Self, label| {
            if let Node::Label(text) = w.tree[label] {
                w.text(text);
            }
        };
        match self.tree[id] {
            Node::Funclet { label: name, function } => {
                if self.options.variable_type {
                    self.region(Region::VariableType, |w| w.out.append("int"));
                    self.out.append(" ");
                }
                self.member_of(|w| w.local_scope(function, 1), |w| label(w, name));
            }
            Node::Handler { label: name, function, .. } => {
                self.member_of(|w| w.symbol_path(function, None), |w| label(w, name));
            }
            Node::Thrown { head, ty } => {
                let head = &self.tree[head];
                let (what, flags) = match head.iter().position(|&byte| byte == b'I') {
                    Some(at) => ("`Throw Info'", &head[at..]),
                    None => ("`Catchable Type Array'", &[][..]),
                };
                let cv = u8::from(flags.contains(&b'C')) | u8::from(flags.contains(&b'V')) << 1;
                let name = |w: &mut Self| w.region(Region::Name, |w| w.out.append(what));
                self.declare(ty, Quals::from_cv_index(cv), name);
            }
            Node::Catchable { descriptor, constructor, .. } => {
                self.catchable(descriptor, constructor)
            }
            Node::Auxiliary { head, function } => {
                let kind = &self.tree[head];
                let start = kind.iter().take_while(|byte| matches!(byte, b'_' | b'$')).count();
                self.region(Region::Specifiers, |w| {
                    w.out.append("[");
                    w.out.append(&kind[start..kind.len() - 1]);
                    w.out.append("]: ");
                });
                self.symbol(function);
            }
            _ => {}
        }
    }

    fn catchable(&mut self, descriptor: NodeId, constructor: Option<NodeId>) {
        if let Node::TypeDescriptor(ty) = self.tree[descriptor] {
            self.about_type(ty, "`Catchable Type'");
        } else {
            self.symbol(descriptor);
            self.out.append(" `Catchable Type'");
        }
        if let Some(constructor) = constructor {
            self.region(Region::Specifiers, |w| {
                w.out.append("{copied by `");
                w.symbol(constructor);
                w.out.append("'}");
            });
        }
    }
}

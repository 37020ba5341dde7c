//! Closures, other unnamed types, and the template parameters that a lambda declares.

use core::mem::discriminant;

use super::Writer;
use super::binding::{Binding, Owner};
use super::declarators::Shape;
use crate::itanium::tree::{Id, Node};
use crate::support::{List, Span};

impl Writer<'_> {
    pub(super) fn unnamed_type(&mut self, id: Id) {
        match self.tree[id] {
            Node::UnnamedType { number } => {
                self.numbered("'unnamed", "{unnamed type", number, |_| {});
            }
            Node::Lambda { signature, number } => {
                self.scope = self.scope.or_else(|| self.function_around(signature));
                self.numbered("'lambda", "{lambda", number, |w| w.lambda_signature(signature, 0));
            }
            Node::UnnamedEnum { first, .. } => {
                self.styled("'enum:", "{enum:");
                self.node(first);
                self.styled("'", "}");
            }
            Node::ExtendedLambda { parts, .. } => {
                let number = self.tree[parts].iter().find_map(|&part| match self.tree[part] {
                    Node::Verbatim(number) => Some(Span { len: number.len - 1, ..number }),
                    _ => None,
                });
                self.styled("'extended-lambda", "{extended lambda#");
                self.span(number.unwrap_or_default());
                self.styled("'", "}");
            }
            _ => self.styled("'block-literal'", "{block literal}"),
        }
    }

    /// The function that a closure is local to, if a constraint may need that. A substitution
    /// names the closure without it.
    fn function_around(&mut self, signature: Id) -> Option<Id> {
        let Node::LambdaSignature { head, requires, .. } = self.tree[signature] else {
            return None;
        };
        let later = &self.nodes[signature.index()..];
        if head.is_empty() && requires.is_none() || !self.spend(later.len() / 16, signature) {
            return None;
        }
        later.iter().find_map(|node| match *node {
            Node::Local { function, .. } if function.index() < signature.index() => Some(function),
            _ => None,
        })
    }

    /// `'lambda0'(int)` to LLVM is `{lambda(int)#2}` to GNU.
    fn numbered(&mut self, llvm: &str, gnu: &str, number: Span, rest: impl FnOnce(&mut Self)) {
        self.styled(llvm, gnu);
        if self.gnu {
            rest(self);
            self.push("#");
            self.position(number);
            self.push("}");
        } else {
            self.span(number);
            self.push("'");
            rest(self);
        }
    }

    /// Prints a signature that is inside at least `templates` levels of template parameters.
    pub(super) fn lambda_signature(&mut self, signature: Id, templates: u8) {
        let Node::LambdaSignature { head, params, requires, level } = self.tree[signature] else {
            return;
        };
        let level = level.max(templates);
        let owner = Owner::Lambda { head, level: level.into(), scope: self.scope.take() };
        self.with_frame(owner, |w, inner| {
            w.signature(inner, |w| {
                w.template_head(head, true);
                w.params(params, false);
                w.requires_clause(requires);
            });
        });
    }

    /// `<typename $T, int $N>`, and the requires-clause after it.
    fn template_head(&mut self, head: List, named: bool) {
        let mut declarations = &self.tree[head];
        let mut requires = None;
        if let [rest @ .., last] = declarations
            && let Node::RequiresClause(constraint) = self.tree[*last]
        {
            (declarations, requires) = (rest, Some(constraint));
        }
        if !declarations.is_empty() {
            self.angled(|w| {
                for (index, &declaration) in declarations.iter().enumerate() {
                    w.push(if index > 0 { ", " } else { "" });
                    w.param_decl(declaration, named.then_some(index as u32));
                }
            });
        }
        if requires.is_some() {
            self.requires_clause(requires);
            self.styled(" ", "");
        }
    }

    /// Prints a declaration. It has a name if it has an `index`.
    pub(super) fn param_decl(&mut self, id: Id, index: Option<u32>) {
        let element = self.pack_element(id);
        let mut declarator = None;
        self.deeper(id, |w| match w.tree[element] {
            Node::TypeParam(Some(concept)) => {
                let binding = Binding { in_constraint: index.is_some(), ..w.binding };
                w.under(binding, |w| w.between("", concept, if w.gnu { "" } else { " " }));
            }
            Node::ValueParam(ty) if w.gnu => w.node(ty),
            Node::ValueParam(ty) => match w.left(ty) {
                Shape::Plain => w.push(" "),
                _ => declarator = Some(ty),
            },
            Node::TemplateTemplateParam { params, .. } => {
                w.push("template");
                w.with_frame(
                    Owner::Template { head: params, level: w.next_level(), position: index },
                    |w, inner| {
                        w.under(inner, |w| w.template_head(params, !w.gnu));
                    },
                );
                w.styled(" typename ", " class");
            }
            _ => w.styled("typename ", "typename"),
        });
        if element != id {
            self.push("...");
        }
        if let Some(index) = index {
            self.styled("", " ");
            self.lambda_param(Some(id), index);
        }
        if let Some(ty) = declarator {
            self.right(ty);
        }
        if let Node::TemplateTemplateParam { requires, .. } = self.tree[element] {
            self.requires_clause(requires);
        }
    }

    fn pack_element(&self, declaration: Id) -> Id {
        match self.tree[declaration] {
            Node::PackParam(element) => element,
            _ => declaration,
        }
    }

    /// Prints the name made up for a lambda's template parameter. GNU numbers it by its position,
    /// and LLVM by how many of its kind the symbol has declared before.
    pub(super) fn lambda_param(&mut self, declaration: Option<Id>, index: u32) {
        let Some(declaration) = declaration.map(|id| self.pack_element(id)) else {
            self.styled("auto", "auto:");
            if self.gnu {
                self.out.push_decimal(u64::from(index) + 1);
            }
            return;
        };
        let node = &self.tree[declaration];
        self.push(match node {
            Node::ValueParam(_) => "$N",
            Node::TemplateTemplateParam { .. } => "$TT",
            _ => "$T",
        });
        if self.gnu {
            return self.out.push_decimal(index.into());
        }
        let earlier = &self.tree.arena.nodes()[..declaration.index()];
        if self.spend(earlier.len() / 16, declaration) {
            let alike = earlier.iter().filter(|other| discriminant(*other) == discriminant(node));
            if let Some(number) = alike.count().checked_sub(1) {
                self.out.push_decimal(number as u64);
            }
        }
    }
}

//! Template arguments, template parameter declarations and constraints.

use core::iter::successors;

use nom::Parser as _;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::char;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};

use super::{Dialect, Parser};
use crate::itanium::tables::Operator;
use crate::itanium::tree::{Id, Node};
use crate::support::{List, Parsed, expected};

fn starts_param_decl(input: &[u8]) -> bool {
    matches!(input, [b'T', b'y' | b'k' | b'n' | b't' | b'p', ..])
}

impl<'a> Parser<'a> {
    /// `template-args = "I" { template-arg } [ requires-clause ] "E"`, applied to `name`.
    pub(super) fn template_args(&mut self, input: &'a [u8], mut name: Id) -> Parsed<'a, Id> {
        if let Node::Template { .. } = self.tree[name] {
            return expected(input, "no second list of template arguments");
        }
        if self.context.concept_depth == Some(self.depth_left) {
            name = self.without_slot_of_concept(name);
        }
        let starts_argument = |rest: &[u8]| !matches!(rest, [b'E' | b'Q', ..]);
        let argument = |parser: &mut Self, input| {
            parser.context.template = Some(name);
            parser.template_arg(input)
        };
        let arguments = |parser: &mut Self, input| parser.many(starts_argument, argument)(input);
        let (rest, args) = self.deeper(arguments)(&input[1..])?;
        let (rest, requires) = match rest {
            [b'E', rest @ ..] => (rest, None),
            _ => terminated(|i| self.requires_clause(i, name), char('E')).parse(rest)?,
        };
        self.make("template-args", input, (rest, Node::Template { name, args, requires }))
    }

    /// ```text
    /// template-arg = type | literal | "X" expression "E" | ( "J" | "I" ) { template-arg } "E"
    ///              | param-decl template-arg
    /// ```
    #[inline(always)]
    pub(super) fn template_arg(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        match input {
            [b'L', ..] => self.deeper(Self::literal)(input),
            [b'X' | b'J' | b'I', ..] => self.deeper(Self::compound_arg)(input),
            _ if starts_param_decl(input) => self.deeper(Self::compound_arg)(input),
            _ => self.ty(input),
        }
    }

    #[inline(never)]
    fn compound_arg(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let argument = match input {
            // nvcc expands an argument without saying so.
            [b'X', ..] => delimited(char('X'), |i| self.pattern(Self::expression, i), char('E'))
                .map(Node::ExpressionArg)
                .parse(input)?,
            [kind @ (b'J' | b'I'), rest @ ..] => self
                .until('E', Self::template_arg)
                .map(|items| Node::Pack { items, old_spelling: *kind == b'I' })
                .parse(rest)?,
            _ => {
                let (rest, declaration) = self.param_decl(input)?;
                let (rest, argument) = self.template_arg(rest)?;
                (rest, Node::Declared { declaration, argument })
            }
        };
        self.make("template-arg", input, argument)
    }

    /// `literal = "L" type [ value ] "E" | "L" [ "_" ] "Z" encoding "E" | reflection "E"`
    pub(super) fn literal(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let (rest, node) = match input {
            [b'L', b'D', b'm', ..] => self.reflection(input)?,
            [b'L', b'_', ..] => self.external(input)?,
            [b'L', b'Z', ..] if self.chooses(Dialect::EXTERNAL_WITHOUT_UNDERSCORE) => {
                self.external(input)?
            }
            _ => {
                let is_value = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'n' | b'_' | b'A'..=b'D' | b'F');
                let (value, ty) = self.ty(&input[1..])?;
                let (rest, _) = take_while(is_value)(value)?;
                (rest, Node::Literal { ty, value: self.span(value, rest) })
            }
        };
        let (rest, _) = char('E')(rest)?;
        self.make("literal", input, (rest, node))
    }

    /// `"L" [ "_" ] "Z" encoding`
    #[inline(never)]
    fn external(&mut self, input: &'a [u8]) -> Parsed<'a, Node> {
        (delimited(char('L'), opt(char('_')), char('Z')), |i| self.encoding(i))
            .map(|(underscore, entity)| Node::External { entity, underscore: underscore.is_some() })
            .parse(input)
    }

    /// `{ param-decl } [ requires-clause ]`
    pub(super) fn template_head(&mut self, input: &'a [u8]) -> Parsed<'a, List> {
        let head = self.tree.arena.open_list();
        let (rest, ()) = self.parts(starts_param_decl, Self::param_decl)(input)?;
        let (rest, constraint) = self.unnamed_requires_clause(rest)?;
        if let Some(constraint) = constraint {
            let clause = self.tree.add(Node::RequiresClause(constraint));
            self.tree.arena.push_item(clause);
        }
        Ok((rest, self.tree.arena.close_list(head)))
    }

    /// ```text
    /// param-decl = "Ty" | "Tk" name | "Tn" type | "Tp" param-decl
    ///            | "Tt" { param-decl } [ requires-clause ] "E"
    /// ```
    fn param_decl(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let declaration = self.deeper(|parser: &mut Self, input: &'a [u8]| match input {
            [b'T', b'y', ..] => tag("Ty").map(|_| Node::TypeParam(None)).parse(input),
            [b'T', b'k', ..] => preceded(tag("Tk"), |i| parser.type_constraint(i))
                .map(|concept| Node::TypeParam(Some(concept)))
                .parse(input),
            [b'T', b'n', ..] => {
                preceded(tag("Tn"), |i| parser.ty(i)).map(Node::ValueParam).parse(input)
            }
            [b'T', b'p', ..] => {
                preceded(tag("Tp"), |i| parser.param_decl(i)).map(Node::PackParam).parse(input)
            }
            [b'T', b't', ..] => {
                let (rest, params) =
                    preceded(tag("Tt"), parser.many(starts_param_decl, Self::param_decl))
                        .parse(input)?;
                terminated(|i| parser.unnamed_requires_clause(i), char('E'))
                    .map(|requires| Node::TemplateTemplateParam { params, requires })
                    .parse(rest)
            }
            _ => expected(input, "a template parameter declaration"),
        })(input)?;
        self.make("param-decl", input, declaration)
    }

    /// `name`, as the concept of a parameter of the latest template.
    fn type_constraint(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let outer = core::mem::replace(&mut self.context.constrained, self.context.template);
        let concept = self.concept(input)?;
        self.context.constrained = outer;
        Ok(concept)
    }

    /// `name`, of a concept. GCC gives it no slot before its arguments.
    pub(super) fn concept(&mut self, input: &'a [u8]) -> Parsed<'a, Id> {
        let outer = self.context.concept_depth.replace(self.depth_left);
        let concept = self.name(input)?;
        self.context.concept_depth = outer;
        Ok(concept)
    }

    /// Takes back the slot of the template `name`, if it is a concept that GCC wrote.
    #[cold]
    fn without_slot_of_concept(&mut self, name: Id) -> Id {
        let has_latest_slot = self.tree.substitutions.last() == Some(&name)
            && name.index() + 1 == self.tree.arena.len();
        if !has_latest_slot || !self.chooses(Dialect::CONCEPT_HAS_NO_SLOT) {
            return name;
        }
        self.tree.substitutions.pop();
        self.unslotted(name)
    }

    /// `[ requires-clause ]`, where `requires-clause = "Q" expression`, on the template `name`.
    #[inline(always)]
    pub(super) fn requires_clause(&mut self, input: &'a [u8], name: Id) -> Parsed<'a, Option<Id>> {
        match input {
            [b'Q', ..] => (|i| self.constraint(i, name)).map(Some).parse(input),
            _ => Ok((input, None)),
        }
    }

    /// The same on a lambda or a template template parameter, which has no name.
    pub(super) fn unnamed_requires_clause(&mut self, input: &'a [u8]) -> Parsed<'a, Option<Id>> {
        if !input.starts_with(b"Q") {
            return Ok((input, None));
        }
        let nameless = self.verbatim(input, input);
        self.requires_clause(input, nameless)
    }

    #[cold]
    fn constraint(&mut self, input: &'a [u8], name: Id) -> Parsed<'a, Id> {
        let outer = self.context.constrained.replace(name);
        let constraint = preceded(char('Q'), |i| self.expression(i)).parse(input)?;
        self.context.constrained = outer;
        self.found("requires-clause", input, constraint)
    }

    /// Gives a type in the constraint of `member` its slots. There are two if it is a class around
    /// `member`, applied to its own parameters.
    #[cold]
    pub(super) fn remember_in_constraint(&mut self, ty: Id, member: Id) -> Id {
        let tree = &self.tree;
        let outward = |&id: &Id| match tree[id] {
            Node::Nested { scope: outer, .. }
            | Node::Template { name: outer, .. }
            | Node::Method { name: outer, .. } => Some(outer),
            _ => None,
        };
        let is_own_param = |(position, &(mut arg)): (usize, &Id)| {
            if let Node::Pack { items, .. } = tree[arg]
                && let [expansion] = tree[items]
            {
                arg = expansion;
            }
            if let Node::ExpressionArg(inner) | Node::Expansion(inner) = tree[arg] {
                arg = inner;
            }
            if let Node::Operation { operator: Operator::Expansion, operands } = tree[arg]
                && let [pattern] = tree[operands]
            {
                arg = pattern;
            }
            matches!(tree[arg], Node::TemplateParam { index, .. } if index as usize == position)
        };
        let is_injected = match tree[ty] {
            Node::Template { name, args, .. } => {
                let scopes = successors(Some(member), outward).take(self.limits.depth as usize);
                scopes.skip(1).any(|scope| scope == name)
                    && tree[args].iter().enumerate().all(is_own_param)
            }
            _ => false,
        };
        self.remember(ty);
        if !is_injected {
            return ty;
        }
        let injected = self.tree.add(Node::Slotted(ty));
        self.remember(injected)
    }
}

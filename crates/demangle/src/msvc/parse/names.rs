//! Names and scopes, and the table of names.

use nom::Parser as _;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::peek;
use nom::sequence::preceded;

use super::leaves::{hash_case, lacks_class, number, short_word, word};
use super::{Meaning, Parser, is_bad_reference};
use crate::compiler::Case;
use crate::msvc::slots::filter_bit;
use crate::msvc::tables::Operator;
use crate::msvc::tree::{Node, NodeId, Path};
use crate::support::{ErrorKind, Parsed, Span, expected, fail, maybe};

const CLASS: &str = "the class of a constructor or destructor";
const INTERFACE_KINDS: [&str; 4] =
    ["PublicNonVirtuals", "ProtectedNonVirtuals", "Statics", "Factory"];

/// Whether the arguments of an implicit interface name a class. One whose arguments do not is
/// also a valid pair of identifiers, and is read as llvm-undname reads it.
#[cold]
fn holds_paths(template: &[u8]) -> bool {
    let args = word(template).and_then(|(rest, _)| word(rest));
    args.is_ok_and(|(_, args)| !INTERFACE_KINDS.iter().any(|kind| args.ends_with(kind.as_bytes())))
}

fn starts_variable(encoding: &[u8]) -> bool {
    let storage = match encoding {
        [b'$', b'$', b'h', rest @ ..] => rest,
        [b'$', b'$', ..] => {
            super::symbols::managed_marks(encoding).map_or(encoding, |(rest, _)| rest)
        }
        _ => encoding,
    };
    matches!(storage, [b'0'..=b'4', ..])
}

impl<'a> Parser<'a> {
    /// `path = name { scope } "@"`
    #[inline(never)]
    pub(super) fn path(&mut self, input: &'a [u8]) -> Parsed<'a, Path> {
        let (rest, name) = self.name(input)?;
        self.scopes(name, input, rest)
    }

    /// `{ scope } "@"`, after a `name` that began at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn scopes(
        &mut self,
        name: NodeId,
        start: &[u8],
        input: &'a [u8],
    ) -> Parsed<'a, Path> {
        let (rest, path) = match input {
            [b'@', rest @ ..] => (rest, self.tree.arena.add_list(&[name])),
            _ => self.outer_scopes(name, input)?,
        };
        self.note("path", start, rest, Meaning::Path(path));
        Ok((rest, path))
    }

    #[inline(never)]
    fn outer_scopes(&mut self, name: NodeId, input: &'a [u8]) -> Parsed<'a, Path> {
        let (rest, scope) = self.scope(input)?;
        match rest {
            [b'@', rest @ ..] => Ok((rest, self.tree.arena.add_list(&[name, scope]))),
            _ => self.list(&[name, scope], Self::scope)(rest),
        }
    }

    /// `symbol-path = ( simple-name | template | operator | structor scope ) { scope } "@"`
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn symbol_path(&mut self, input: &'a [u8]) -> Parsed<'a, Path> {
        let (rest, name) = match input {
            [b'?', b'$', ..] => return self.template_path(input),
            [b'?', ..] => self.operator(input)?,
            _ => self.simple_name(input)?,
        };
        if lacks_class(input, rest) {
            return expected(rest, CLASS);
        }
        self.scopes(name, input, rest)
    }

    /// A variable template takes a slot and a function template does not, and only what follows
    /// the scopes says which this is. So the scopes of a variable are read twice.
    #[inline(never)]
    fn template_path(&mut self, input: &'a [u8]) -> Parsed<'a, Path> {
        let (scopes, name) = self.template(input)?;
        if lacks_class(input, scopes) {
            return expected(scopes, CLASS);
        }
        let (names, params) = (self.tables.names.len(), self.tables.params.len());
        let open = self.tree.arena.open_list();
        let as_function = self.scopes(name, input, scopes);
        let read = match as_function {
            Ok((rest, _)) if starts_variable(rest) => scopes.len() - rest.len(),
            _ if is_bad_reference(&as_function) => scopes.len(),
            _ => return as_function,
        };
        // The first reading stays in the arena, so it costs more than its steps.
        self.budget.spend(read.saturating_mul(8));
        self.tree.arena.abandon_list(open);
        self.tables.names.truncate(names);
        self.tables.params.truncate(params);
        self.note("", scopes, scopes, Meaning::Retry);
        self.remember_name(name, input, scopes);
        match self.scopes(name, input, scopes)? {
            (rest, path) if starts_variable(rest) => Ok((rest, path)),
            _ => as_function.and_then(|_| fail(scopes, ErrorKind::BadReference)),
        }
    }

    /// `name = simple-name | template | implicit-interface`
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn name(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        match input {
            [b'?', b'$', ..] => {
                let (rest, template) = self.template(input)?;
                self.remember_name(template, input, rest);
                Ok((rest, template))
            }
            [b'?', ..] => expected(input, "a name"),
            [b'_', b'_', b'I', b'?', b'$', rest @ ..] if holds_paths(rest) => {
                self.implicit_interface(input)
            }
            _ => self.simple_name(input),
        }
    }

    /// `simple-name = name-reference | identifier`
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn simple_name(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        if let [digit @ b'0'..=b'9', rest @ ..] = input {
            if digit - b'0' >= self.tables.first_doubtful {
                self.tree.has_doubtful_slots = true;
            }
            let Some(&(name, _)) = self.tables.names.as_slice().get(usize::from(digit - b'0'))
            else {
                return fail(input, ErrorKind::BadReference);
            };
            self.note("name-reference", input, rest, Meaning::Node(name));
            return Ok((rest, name));
        }
        let block = self.tree.text.block(Span::new(self.end - input.len(), 0));
        let (rest, text) = short_word(input, block)?;
        let node = Node::Identifier(self.span(input, &input[text.len()..]));
        let (rest, name) = self.make("identifier", input, (rest, node))?;
        self.remember_name(name, input, rest);
        Ok((rest, name))
    }

    /// Names are told apart by their spelling, which for a template depends on nothing outside it.
    #[inline(always)]
    fn remember_name(&mut self, name: NodeId, input: &[u8], rest: &[u8]) {
        let spelling = self.span(input, rest);
        let bit = filter_bit(spelling, input);
        let known = self.tables.name_filter & bit != 0 && self.is_respelled(spelling);
        self.tables.name_filter |= bit;
        if !known && let Some(slot) = self.tables.names.push((name, spelling)) {
            self.note("name", input, rest, Meaning::Slot(slot, name));
        }
    }

    #[cold]
    fn is_respelled(&mut self, spelling: Span) -> bool {
        let mut names = self.tables.names.as_slice().iter();
        let is_known = names.any(|&(_, known)| self.tree[known] == self.tree[spelling]);
        self.tree.respelled_names += u32::from(is_known);
        self.tree.has_doubtful_slots |= is_known && self.tables.first_doubtful != u8::MAX;
        is_known
    }

    /// `template = "?$" ( identifier | operator ) { argument } "@"`
    #[inline(never)]
    fn template(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let instance = |parser: &mut Self, input: &'a [u8]| {
            let (rest, name) = match input {
                [b'?', ..] => parser.operator(input)?,
                _ => parser.simple_name(input)?,
            };
            let (rest, args) = parser.list(&[], Self::argument)(rest)?;
            Ok((rest, Node::Template { name, args }))
        };
        let template = self.with_own_tables(instance)(&input[2..])?;
        self.make("template", input, template)
    }

    /// `implicit-interface = "__I?$" identifier { argument } interface-kind "@"`
    #[cold]
    #[inline(never)]
    fn implicit_interface(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let starts_argument =
            |rest: &[u8]| !INTERFACE_KINDS.iter().any(|kind| rest.starts_with(kind.as_bytes()));
        let instance = |parser: &mut Self, input| {
            let (rest, name) = parser.simple_name(input)?;
            let (rest, args) = parser.many(&[], starts_argument, Self::argument)(rest)?;
            Ok((rest, parser.tree.add(Node::Template { name, args })))
        };
        let (rest, template) =
            preceded(tag("__I?$"), self.with_own_tables(instance)).parse(input)?;
        let (rest, suffix) = self.word(rest)?;
        let interface = Node::ImplicitInterface { template, suffix };
        let (rest, name) = self.make("implicit-interface", input, (rest, interface))?;
        self.remember_name(name, input, rest);
        Ok((rest, name))
    }

    /// `name-byte { name-byte } "@"`, as the span of all but the `@`.
    pub(super) fn word(&self, input: &'a [u8]) -> Parsed<'a, Span> {
        word.map(|text| Span::new(self.end - input.len(), text.len())).parse(input)
    }

    /// `operator = "?" operator-code [ "$exit_thunk" ] | "?__K" simple-name`
    fn operator(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let code = &input[1..];
        if code.starts_with(b"__K") {
            let literal = preceded(tag("__K"), |i| self.simple_name(i))
                .map(|suffix| Node::LiteralOperator { suffix })
                .parse(code)?;
            return self.make("operator", input, literal);
        }
        let operator = match Operator::starting(code) {
            None | Some(Operator::DynamicInitializer | Operator::AtexitDestructor) => {
                return expected(code, "an operator");
            }
            Some(operator) => (&code[operator.code().len()..], Node::Operator(operator)),
        };
        let (rest, name) = self.make("operator", input, operator)?;
        match rest.strip_prefix(b"$exit_thunk") {
            Some(rest) => self.make("operator", input, (rest, Node::ExitThunk(name))),
            None => Ok((rest, name)),
        }
    }

    /// `scope = name | anonymous-namespace | interface | local-scope`
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn scope(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        match input {
            [b'?', b'$', ..] => self.name(input),
            [b'?', b'A', ..] => self.anonymous_namespace(input),
            [b'?', b'Q', ..] => self.interface(input),
            [b'?', ..] => self.local_scope(input),
            _ => self.name(input),
        }
    }

    /// `interface = "?Q" path`
    #[inline(never)]
    fn interface(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let interface = preceded(tag("?Q"), self.doubly_nested(Self::path))
            .map(Node::Interface)
            .parse(input)?;
        self.make("interface", input, interface)
    }

    /// `anonymous-namespace = "?A" { name-byte } "@"`
    ///
    /// cl.exe gives it a slot, and so does clang from version 23.
    #[inline(never)]
    fn anonymous_namespace(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (rest, span) = self.word(input)?;
        let case = hash_case(&self.tree[span]);
        let takes_slot =
            case == Some(Case::Lower) || self.namespace_takes_slot.unwrap_or(case.is_none());
        if case != Some(Case::Lower) {
            self.tables.first_doubtful = self.tables.first_doubtful.min(self.tables.names.len());
        }
        let node = if takes_slot { Node::RememberedNamespace } else { Node::AnonymousNamespace };
        let (rest, name) = self.make("anonymous-namespace", input, (rest, node(span)))?;
        if takes_slot {
            self.remember_name(name, input, rest);
        }
        Ok((rest, name))
    }

    /// `local-scope = "?" number [ "?" symbol ]`
    #[inline(never)]
    fn local_scope(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let function = maybe((char('?'), peek(char('?'))), self.doubly_nested(Self::symbol));
        let scope = preceded(char('?'), (number, function))
            .map(|(number, function)| match function {
                Some(function) => Node::LocalScope { number, function },
                None => Node::NumberedScope(number),
            })
            .parse(input)?;
        self.make("local-scope", input, scope)
    }
}

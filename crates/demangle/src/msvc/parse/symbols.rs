//! Symbols that start with `?`.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, peek, value, verify};
use nom::error::context;
use nom::multi::{length_data, many0_count};
use nom::sequence::{delimited, preceded, terminated};

use super::leaves::{
    after_label, function_class, hex_digits, names_initializer, number, small_number,
};
use super::{Meaning, Parser};
use crate::msvc::literal::Bytes;
use crate::msvc::tables::Operator;
use crate::msvc::tree::{Access, Dispatch, Marks, Node, NodeId, Path, Storage};
use crate::support::{List, Parsed, Span, expected};

/// `marks = [ "$$h" ] [ "$$F" | "$$H" ] [ "$$J0" ]`
#[cold]
fn marks(input: &[u8]) -> Parsed<'_, Marks> {
    (opt(tag("$$h")), opt(preceded(tag("$$"), one_of("FH"))), opt(tag("$$J0")))
        .map(|(arm64ec, managed, extern_c)| Marks {
            arm64ec: arm64ec.is_some(),
            managed: managed.map(|code| code as u8),
            extern_c: extern_c.is_some(),
        })
        .parse(input)
}

/// `managed-marks = { "$$" ( "F" | "H" | "L" | "M" | "Q" ) | "$$" ( "J" | "N" | "O" ) counted-digits }`
///
/// The second kind is `extern "C"`, and its digits give the bytes of the parameters.
pub(super) fn managed_marks(input: &[u8]) -> Parsed<'_, usize> {
    let counted_digits =
        length_data(one_of("0123456789").map(|digit| digit as usize - '0' as usize));
    let mark = alt((one_of("FHLMQ"), terminated(one_of("JNO"), counted_digits)));
    many0_count(preceded(tag("$$"), mark)).parse(input)
}

/// `{ string-byte } [ "@" { nibble } ]`
fn string_bytes(input: &[u8]) -> Parsed<'_, ()> {
    let mut decoder = Bytes(input);
    decoder.by_ref().for_each(drop);
    // Some linkers add the hash of the section that they put the string in.
    let section =
        (char('@'), take_while_m_n(6, 8, |byte| matches!(byte, b'A'..=b'P')), peek(char('@')));
    opt(section).map(drop).parse(decoder.0)
}

/// `digest`, which is 32 hexadecimal digits.
fn digest(input: &[u8]) -> Parsed<'_, ()> {
    match take_while_m_n(0, 32, |byte: u8| byte.is_ascii_hexdigit())(input)? {
        (rest, digits) if digits.len() == 32 => Ok((rest, ())),
        (rest, _) => expected(rest, "32 hexadecimal digits"),
    }
}

/// Whether `symbol` is named by an identifier, a template of one, a constructor or an operator
/// whose text does not depend on what follows the name.
#[inline]
pub fn has_ordinary_name(symbol: &[u8]) -> bool {
    match symbol {
        [b'?', b'?', b'$', first, ..] => *first != b'?',
        [b'?', b'?', code, ..] => code.is_ascii_digit(),
        [b'?', b'$', ..] => false,
        [b'?', name @ ..] => after_label(name).is_none(),
        _ => false,
    }
}

impl<'a> Parser<'a> {
    /// `symbol = "?" ( special | funclet | handler | symbol-path encoding )`
    #[inline(never)]
    pub(super) fn symbol(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        self.nested(Self::unguarded_symbol)(input)
    }

    #[inline(always)]
    fn unguarded_symbol(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let [b'?', name @ ..] = input else { return expected(input, "?") };
        let (rest, path) = match name {
            [b'?', b'@', ..] => return self.hashed(input),
            [b'?', b'?', b'_', b'_', b'E' | b'F', ..] => self.initializer_pointer(name)?,
            [b'?', b'_', b'R', b'0', ..] => return self.special(input),
            [b'?', b'A'..=u8::MAX, ..] if names_initializer(name) => {
                self.initializer_pointer(name)?
            }
            [b'?', b'_', b'C', ..] | [b'?', b'_', b'_', b'N', ..] => return self.special(input),
            [b'?', b'_', b'R', b'1', ..] => self.base_class_descriptor(name)?,
            [b'?', b'_', b'_', b'E' | b'F', ..] => self.initializer(name)?,
            _ => match after_label(name) {
                Some(rest @ ([b'?', b'0', b'?', ..] | [b'0', b'@', ..])) => {
                    return self.labelled(input, rest);
                }
                _ => self.symbol_path(name)?,
            },
        };
        self.encoding(path, input, rest)
    }

    /// `encoding = variable | function | table | virtual-call | guard | displacement-map | "8" | "9"`
    #[inline(always)]
    fn encoding(&mut self, path: Path, start: &[u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        match input {
            [b'0'..=b'9', ..] | [b'$', b'B' | b'C', ..] => self.data(path, start, input),
            [b'$', b'$', b'h', b'0'..=b'4', ..] | [b'$', b'$', b'h', b'$', b'B', ..] => {
                let (rest, symbol) = self.data(path, start, &input[3..])?;
                Ok((rest, self.tree.add(Node::Arm64ec(symbol))))
            }
            [b'$', b'$', ..] => self.marked(path, start, input),
            _ => self.function(path, Marks::default(), start, input),
        }
    }

    /// `marks function | managed-marks ( function | variable )`
    #[cold]
    fn marked(&mut self, path: Path, start: &[u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (after_usual, usual) = marks(input)?;
        let (rest, marks) = self.spelled(managed_marks)(input)?;
        let (rest, symbol) = match rest {
            [b'0'..=b'4', ..] => self.variable(path, start, rest)?,
            _ if rest.len() >= after_usual.len() => {
                return self.function(path, usual, start, after_usual);
            }
            _ => self.function(path, Marks::default(), start, rest)?,
        };
        Ok((rest, self.tree.add(Node::Managed { symbol, marks })))
    }

    /// `function = function-class { integer } ( signature | member-signature )`
    fn function(
        &mut self,
        path: Path,
        marks: Marks,
        start: &[u8],
        code: &'a [u8],
    ) -> Parsed<'a, NodeId> {
        let (rest, class) = function_class(code)?;
        self.note("function-class", code, rest, Meaning::Class(class));
        let (rest, adjustments) = match class.dispatch.adjustments() {
            0 => (rest, List::EMPTY),
            count => self.integers(rest, count)?,
        };
        let has_this = class.access.is_some() && class.dispatch != Dispatch::Static;
        let (rest, signature) = self.signature(has_this, rest)?;
        let node = Node::Function { path, marks, class, adjustments, signature };
        self.make("function", start, (rest, node))
    }

    #[inline(never)]
    fn data(&mut self, path: Path, start: &[u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        let name = self.tree[path].first().map(|&name| self.tree[name]);
        let is_guard =
            matches!(name, Some(Node::Operator(Operator::Guard | Operator::ThreadGuard)));
        match input {
            [b'4', b'I', b'A', ..] if is_guard => self.guard(path, start, input),
            [b'5', ..] => self.guard(path, start, input),
            [code @ (b'6' | b'7'), rest @ ..] => {
                let (rest, quals) = self.qualifiers(rest)?;
                let (rest, bases) = self.list(&[], Self::bare_path)(rest)?;
                self.make("table", start, (rest, Node::Table { path, code: *code, quals, bases }))
            }
            [code @ (b'8' | b'9'), rest @ ..] => {
                self.make("symbol", start, (rest, Node::Untyped { path, code: Some(*code) }))
            }
            [b'$', b'B', ..] => self.virtual_call(path, start, input),
            [b'$', b'C', ..] => self.displacement_map(path, start, input),
            _ => self.variable(path, start, input),
        }
    }

    /// `guard = "4IA" | "5" [ positive ]`
    fn guard(&mut self, path: Path, start: &[u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        let positive = verify(small_number, |&index| index > 0);
        let guard = alt((
            value(Node::Guard { path, visible: false, index: None }, tag("4IA")),
            preceded(char('5'), opt(positive)).map(|index| Node::Guard {
                path,
                visible: true,
                index,
            }),
        ))
        .parse(input)?;
        self.make("guard", start, guard)
    }

    /// `virtual-call = "$B" number "A" convention`
    fn virtual_call(&mut self, path: Path, start: &[u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        let call = (delimited(tag("$B"), number, char('A')), |i| self.convention(i))
            .map(|(offset, convention)| Node::VirtualCall { path, offset, convention })
            .parse(input)?;
        self.make("virtual-call", start, call)
    }

    /// `displacement-map = "$C" path`
    fn displacement_map(
        &mut self,
        from: Path,
        start: &[u8],
        input: &'a [u8],
    ) -> Parsed<'a, NodeId> {
        let map = preceded(tag("$C"), |i| self.path(i))
            .map(|to| Node::DisplacementMap { from, to })
            .parse(input)?;
        self.make("displacement-map", start, map)
    }

    /// `variable = "0".."4" type modifiers pointee-qualifiers`
    fn variable(&mut self, path: Path, start: &[u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (storage, words) = match input.first() {
            Some(b'0') => (Storage::StaticMember(Access::Private), "private: static"),
            Some(b'1') => (Storage::StaticMember(Access::Protected), "protected: static"),
            Some(b'2') => (Storage::StaticMember(Access::Public), "public: static"),
            Some(b'3') => (Storage::Global, "global"),
            Some(b'4') => (Storage::Local, "static local"),
            _ => return expected(input, "the kind of variable"),
        };
        self.note("storage", input, &input[1..], Meaning::Words(words));
        let (rest, ty) = self.ty(&input[1..])?;
        let (rest, (quals, class)) = self.storage_qualifiers(rest)?;
        self.make("variable", start, (rest, Node::Variable { path, storage, ty, quals, class }))
    }

    fn bare_path(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (rest, path) = self.path(input)?;
        Ok((rest, self.tree.add(Node::Untyped { path, code: None })))
    }

    /// `base-class-descriptor = "?_R1" integer integer integer integer`, and its scopes.
    #[inline(never)]
    fn base_class_descriptor(&mut self, input: &'a [u8]) -> Parsed<'a, Path> {
        let place = preceded(tag("?_R1"), |i| self.integers(i, 4))
            .map(Node::BaseClassDescriptor)
            .parse(input)?;
        let (rest, name) = self.make("base-class-descriptor", input, place)?;
        self.scopes(name, input, rest)
    }

    /// `initializer = ( "?__E" | "?__F" ) ( path [ variable "@" ] | symbol "@@" )`
    #[inline(never)]
    fn initializer(&mut self, input: &'a [u8]) -> Parsed<'a, Path> {
        let (name, operator) = alt((
            value(Operator::DynamicInitializer, tag("?__E")),
            value(Operator::AtexitDestructor, tag("?__F")),
        ))
        .parse(input)?;
        let (rest, target) = match name {
            [b'?', b'A', b'0', b'x', ..] => {
                let (rest, path) = self.list(&[], Self::scope)(name)?;
                (rest, self.tree.add(Node::Untyped { path, code: None }))
            }
            [b'?', second, ..] if *second != b'$' => {
                terminated(self.nested(Self::symbol), context("@@", tag("@@"))).parse(name)?
            }
            _ => match self.path(name)? {
                // Old versions of clang left out the `?` and one `@`.
                (rest @ [b'0'..=b'4', ..], path) => {
                    terminated(|i| self.variable(path, name, i), char('@')).parse(rest)?
                }
                (rest, path) => (rest, self.tree.add(Node::Untyped { path, code: None })),
            },
        };
        let (rest, name) =
            self.make("initializer", input, (rest, Node::Initializer { operator, target }))?;
        Ok((rest, self.tree.arena.add_list(&[name])))
    }

    /// `initializer-pointer = symbol "@@"`
    #[inline(never)]
    fn initializer_pointer(&mut self, input: &'a [u8]) -> Parsed<'a, Path> {
        let variable = terminated(self.nested(Self::symbol), char('@'))
            .map(Node::InitializerPointer)
            .parse(input)?;
        let (rest, name) = self.make("initializer-pointer", input, variable)?;
        self.scopes(name, input, rest)
    }

    /// `special = "?_R0" result "@8" | "?__N" value "@" | string-literal`
    #[inline(never)]
    fn special(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let special = match input {
            [_, _, _, b'R', ..] => {
                delimited(tag("??_R0"), |i| self.result(i), context("@8", tag("@8")))
                    .map(Node::TypeDescriptor)
                    .parse(input)?
            }
            [_, _, _, b'_', ..] => delimited(tag("??__N"), |i| self.value(i), char('@'))
                .map(Node::TemplateObject)
                .parse(input)?,
            _ => return self.string_literal(input),
        };
        self.make("special", input, special)
    }

    /// `string-literal = "?_C@_" ( "0" | "1" ) number number { string-byte } "@"`
    #[inline(never)]
    fn string_literal(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let wide = context("0 or 1", alt((value(false, char('0')), value(true, char('1')))));
        let checksum = self.spelled(hex_digits).map(|it| Span { len: it.len - 1, ..it });
        let fields = (wide, number, checksum, self.spelled(string_bytes));
        let literal = delimited(context("??_C@_", tag("??_C@_")), fields, char('@'))
            .map(|(wide, length, checksum, bytes)| Node::StringLiteral {
                wide,
                length,
                checksum,
                bytes,
            })
            .parse(input)?;
        self.make("string-literal", input, literal)
    }

    /// `hashed = "?@" digest "@" [ "??_R4@" ] [ "$$h@" ]`
    #[inline(never)]
    fn hashed(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let name = (tag("??@"), digest, char('@'), opt(tag("??_R4@")), opt(tag("$$h@")));
        let hashed = self.spelled(name).map(Node::Hashed).parse(input)?;
        self.make("hashed", input, hashed)
    }

    /// `funclet | handler`, whose `label` ends where `input` starts.
    #[inline(never)]
    fn labelled(&mut self, start: &'a [u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        let (_, text) = preceded(char('?'), |i| self.word(i)).parse(start)?;
        let (_, label) = self.make("label", &start[1..], (input, Node::Label(text)))?;
        match input {
            [b'0', ..] => self.handler(label, start, input),
            _ => self.funclet(label, start, input),
        }
    }

    /// `handler = label "0@" [ "$$h" ] symbol-path`
    fn handler(&mut self, label: NodeId, start: &[u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        let handler = preceded(tag("0@"), (opt(tag("$$h")), |i| self.symbol_path(i)))
            .map(|(mark, function)| Node::Handler { label, arm64ec: mark.is_some(), function })
            .parse(input)?;
        self.make("handler", start, handler)
    }

    /// `funclet = label "?0?" ( linkage-name | plain-name ) "@4HA"`
    fn funclet(&mut self, label: NodeId, start: &[u8], input: &'a [u8]) -> Parsed<'a, NodeId> {
        let function = |name: &'a [u8]| match name {
            [b'?', ..] => self.with_own_tables(Self::linkage_name)(name),
            _ => self.plain_name(name),
        };
        let funclet = delimited(tag("?0?"), function, context("@4HA", tag("@4HA")))
            .map(|function| Node::Funclet { label, function })
            .parse(input)?;
        self.make("funclet", start, funclet)
    }

    /// `plain-name`. A decorated C name, such as `@f@8`, holds `@` itself.
    fn plain_name(&mut self, input: &'a [u8]) -> Parsed<'a, NodeId> {
        let length = input.windows(4).skip(1).position(|end| end == b"@4HA");
        let rest = &input[length.map_or(input.len(), |length| length + 1)..];
        self.make("plain-name", input, (rest, Node::Plain(self.span(input, rest))))
    }
}

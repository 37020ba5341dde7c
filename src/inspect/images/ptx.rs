//! PTX text. Only the directives that declare a module's symbols are read.

use std::collections::HashSet;

use memchr::memmem;

use crate::inspect::model::{DeviceSymbol, Format, Image, Kind, Linkage};
use crate::inspect::problem::Result;
use crate::inspect::scan::Scan;
use crate::inspect::target::Target;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A module starts with `.version`.
pub(super) fn is_ptx(data: &[u8]) -> bool {
    Tokens::new(data).next() == Some(b".version")
}

pub(super) fn read(scan: &mut Scan, data: &[u8], linkable: bool) -> Result<Image> {
    let mut image = Image::new(Target::default(), Format::Ptx, linkable);
    let mut tokens = Tokens::new(data);
    let mut linkage = Linkage::Local;
    // A function that is used before its definition is declared twice.
    let mut seen = HashSet::new();
    while let Some(token) = tokens.next() {
        match token {
            b".target" => image.target = Target::new(tokens.next().unwrap_or(b"")),
            b".visible" | b".common" => linkage = Linkage::Global,
            b".weak" => linkage = Linkage::Weak,
            b".extern" => linkage = Linkage::Undefined,
            b".entry" | b".func" | b".global" | b".const" | b".shared" => {
                let kind = match token {
                    b".entry" if linkage.is_defined() => Kind::Kernel,
                    b".entry" | b".func" => Kind::Other,
                    _ => Kind::Variable,
                };
                let name = tokens.declared_name()?;
                if seen.insert(name) {
                    image.add(scan, DeviceSymbol::new(name, kind, linkage))?;
                }
                tokens.skip_declaration()?;
                linkage = Linkage::Local;
            }
            b"{" => tokens.skip_braces()?,
            _ => {}
        }
    }
    Ok(image)
}

/// Words and single characters, without comments and strings.
struct Tokens<'a>(&'a [u8]);

impl<'a> Tokens<'a> {
    const CUT_SHORT: &'static str = "the PTX ends inside a declaration";

    fn new(text: &'a [u8]) -> Self {
        Self(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text))
    }

    /// The first identifier outside parentheses, which hold a function's result and attributes.
    fn declared_name(&mut self) -> Result<&'a [u8]> {
        let mut depth = 0usize;
        let name = self.find(|token| {
            match token {
                [b'('] => depth += 1,
                [b')'] => depth = depth.saturating_sub(1),
                [first, ..] => return depth == 0 && *first != b'.' && !first.is_ascii_digit(),
                [] => {}
            }
            false
        });
        Ok(name.ok_or(Self::CUT_SHORT)?)
    }

    fn skip_declaration(&mut self) -> Result<()> {
        match self.find(|token| matches!(token, [b';' | b'{'])).ok_or(Self::CUT_SHORT)? {
            b"{" => self.skip_braces(),
            _ => Ok(()),
        }
    }

    /// Bodies are nearly all of the text, so this looks at braces and comments only.
    fn skip_braces(&mut self) -> Result<()> {
        let mut depth = 1usize;
        while depth > 0 {
            self.0 = &self.0[memchr::memchr3(b'{', b'}', b'/', self.0).ok_or(Self::CUT_SHORT)?..];
            if self.skip_comment() {
                continue;
            }
            match self.0[0] {
                b'{' => depth += 1,
                b'}' => depth -= 1,
                _ => {}
            }
            self.0 = &self.0[1..];
        }
        Ok(())
    }

    /// Skips a comment or a string, if one comes next.
    fn skip_comment(&mut self) -> bool {
        let end = match self.0 {
            [b'/', b'/', rest @ ..] => memchr::memchr(b'\n', rest).map(|at| at + 3),
            [b'/', b'*', rest @ ..] => memmem::find(rest, b"*/").map(|at| at + 4),
            [b'"', rest @ ..] => memchr::memchr(b'"', rest).map(|at| at + 2),
            _ => return false,
        };
        self.0 = &self.0[end.unwrap_or(self.0.len())..];
        true
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        self.0 = self.0.trim_ascii_start();
        while self.skip_comment() {
            self.0 = self.0.trim_ascii_start();
        }
        let in_word =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'%');
        let (first, rest) = self.0.split_first()?;
        let more = if *first == b'.' || in_word(first) {
            rest.iter().take_while(|byte| in_word(byte)).count()
        } else {
            0
        };
        self.0.split_off(..1 + more)
    }
}

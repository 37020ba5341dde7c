//! From a request to the symbols that it asks for.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use super::siblings::Siblings;
use super::{Editor, Family, MangleError, Remedy, Request};
use crate::compiler::{Author, Compiler};
use crate::gpu::Role;
use crate::symbol::Symbol;

/// The symbol that was asked for, its family if that was too, and what had to be assumed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub symbol: String,
    pub family: Vec<(Role, String)>,
    pub notes: Vec<String>,
    /// The option that would settle a missing member of the family.
    pub remedy: Option<Remedy>,
}

impl Editor {
    /// Mangles `symbol`, which has just been loaded and so is known to encode to itself.
    pub fn answer_loaded(
        &mut self,
        symbol: &str,
        request: &Request,
    ) -> Result<Answer, MangleError> {
        // The names inside the symbol are read again without the underscore that tells of Apple.
        self.reader.expected = self.reader.trees.author;
        self.rename_notes.clear();
        let answer = self.answer_symbol(symbol, request);
        self.reader.expected = Author::Unknown;
        answer
    }

    fn answer_symbol(&mut self, symbol: &str, request: &Request) -> Result<Answer, MangleError> {
        let symbol = match request.renames.as_slice() {
            [] => symbol.into(),
            renames => {
                let other_reader = self.other_reader_of(symbol);
                let renamed = self.renamed(symbol, renames)?;
                self.check_renamed(&renamed)?;
                self.rename_notes.extend(other_reader.map(assumed_reading));
                renamed
            }
        };
        if request.role.is_none() && !request.all {
            let notes = take(&mut self.rename_notes);
            return Ok(Answer { symbol, notes, ..Answer::default() });
        }
        let family = Family::of_symbol(&symbol, request, self)?;
        let mut answer = self.answer(&family, request, request.role.ok_or(symbol))?;
        self.check_edited(&answer.symbol)?;
        answer.family.retain(|(_, sibling)| self.check_edited(sibling).is_ok());
        Ok(answer)
    }

    /// `wanted` is the role of the symbol to give, or that symbol.
    pub fn answer(
        &mut self,
        family: &Family,
        request: &Request,
        wanted: Result<Role, String>,
    ) -> Result<Answer, MangleError> {
        let notes = take(&mut self.rename_notes);
        let mut siblings = Siblings { family, request, editor: self, notes };
        let symbol = wanted.map_or_else(Ok, |role| siblings.symbol(role))?;
        let (family, remedy) = if request.all { siblings.all() } else { (Vec::new(), None) };
        Ok(Answer { symbol, family, notes: siblings.notes, remedy })
    }
}

fn assumed_reading(other: Compiler) -> String {
    format!("assuming the likeliest reading of the symbol: from {other} it means something else")
}

impl Symbol {
    /// The symbol that the same entity has in `role`. For TU ids, blocks and the assumptions that
    /// were made, use a `Mangler`.
    ///
    /// ```
    /// use kmangle::{Role, Symbol};
    ///
    /// let stub = Symbol::parse("?__device_stub__same@same@@YAXH@Z")?;
    /// assert_eq!(stub.sibling(Role::Handle)?, "?same@0@YAXH@Z");
    /// assert_eq!(stub.sibling(Role::Descriptor)?, "_ZN4same4sameEi.kd");
    /// # Ok::<(), kmangle::MangleError>(())
    /// ```
    pub fn sibling(&self, role: Role) -> Result<String, MangleError> {
        let request = Request { role: Some(role), ..Request::default() };
        let mut editor = Editor::new(request.limits, self.compiler);
        editor.load(self.input())?;
        Ok(editor.answer_loaded(self.input(), &request)?.symbol)
    }
}

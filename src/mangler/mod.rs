//! Mangling: from a symbol or a declaration to any symbol of the same entity.

mod editor;
mod error;
mod family;
mod nvcc;
mod of_declaration;
mod of_symbol;
mod options;
mod siblings;
mod traits;

use alloc::string::String;
use alloc::vec::Vec;

use editor::Editor;
pub use error::{MangleError, MangleErrorKind};
use family::Family;
use of_declaration::Declarations;
pub use options::MangleOptions;
use siblings::Siblings;

use crate::decl;
use crate::gpu::{Abi, Role};
use crate::support::ErrorKind;
use crate::symbol::Symbol;

/// The symbol of a piece of C++ on this machine, or a symbol encoded again.
///
/// ```
/// assert_eq!(kmangle::mangle("__global__ void saxpy(int, float*);")?, "_Z5saxpyiPf");
/// # Ok::<(), kmangle::MangleError>(())
/// ```
pub fn mangle(input: &str) -> Result<String, MangleError> {
    Ok(Mangler::new(MangleOptions::default())?.mangle(input)?.symbol)
}

/// A symbol that was asked for, and what had to be assumed to get it.
///
/// ```
/// use kmangle::{MangleOptions, Mangler, Role};
///
/// let mut options = MangleOptions::default();
/// options.role = Some(Role::Device);
/// let mangled = Mangler::new(options)?.mangle("?__device_stub__fill@@YAXPEAM@Z")?;
/// assert_eq!(mangled.symbol(), "_Z4fillPf");
/// assert!(mangled.notes().any(|note| note.contains("assuming external linkage")));
/// # Ok::<(), kmangle::MangleError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mangled {
    symbol: String,
    family: Vec<(Role, String)>,
    notes: Vec<String>,
    declared: Option<String>,
}

impl Mangled {
    /// The symbol.
    pub fn symbol(&self) -> &str {
        &self.symbol
    }

    /// Every symbol of the entity with its role, if [`MangleOptions::all`] was set.
    ///
    /// ```
    /// use kmangle::{MangleOptions, Mangler, Role};
    ///
    /// let mut options = MangleOptions::default();
    /// options.all = true;
    /// let mangled = Mangler::new(options)?.mangle("_Z4fillPf.kd")?;
    /// assert!(mangled.family().any(|member| member == (Role::Stub, "_Z19__device_stub__fillPf")));
    /// # Ok::<(), kmangle::MangleError>(())
    /// ```
    pub fn family(&self) -> impl Iterator<Item = (Role, &str)> {
        self.family.iter().map(|(role, symbol)| (*role, symbol.as_str()))
    }

    /// What was assumed because the input does not say, and why a member of the family is missing.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// The qualified name of the entity, if the input was a declaration.
    pub fn declared(&self) -> Option<&str> {
        self.declared.as_deref()
    }
}

/// Gives the symbols of declarations, and the siblings of symbols. It never guesses: what the
/// input does not determine is an error, or an assumption stated in [`Mangled::notes`].
///
/// ```
/// use kmangle::{MangleOptions, Mangler};
///
/// let mut options = MangleOptions::default();
/// options.renames.push(("A".into(), "B".into()));
/// assert_eq!(Mangler::new(options)?.mangle("_Z1fP1AP1B")?.symbol(), "_Z1fP1BS0_");
/// # Ok::<(), kmangle::MangleError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mangler {
    options: MangleOptions,
    editor: Editor,
    declarations: Declarations,
}

impl Mangler {
    /// A mangler for `options`, unless they make no sense.
    pub fn new(options: MangleOptions) -> Result<Self, MangleError> {
        let editor = Editor::new(options.limits);
        Ok(Self { options: options.resolved()?, editor, declarations: Declarations::default() })
    }

    /// Mangles a symbol, or a piece of C++ whose last declaration is the one meant.
    pub fn mangle(&mut self, input: &str) -> Result<Mangled, MangleError> {
        let symbol = input.trim_start_matches('\u{feff}').trim();
        match self.editor.load(symbol) {
            Ok(()) if self.declarations.has_header() && self.is_bare_c_name(symbol) => {
                self.instantiate(input)
            }
            Ok(()) if !is_like_cpp(symbol) => self.of_loaded(symbol),
            Err(error) if error.kind() != ErrorKind::NotMangled && !is_like_cpp(symbol) => {
                Err(error.into())
            }
            _ => self.of_declaration(input),
        }
    }

    fn is_bare_c_name(&self, symbol: &str) -> bool {
        let reader = &self.editor.reader;
        reader.abi == Abi::C && reader.layers.is_empty() && !symbol.starts_with("__")
    }

    /// Mangles `symbol`, which has just been loaded and so is known to encode to itself.
    fn of_loaded(&mut self, symbol: &str) -> Result<Mangled, MangleError> {
        let options = &self.options;
        let symbol = match options.renames.as_slice() {
            [] => symbol.into(),
            renames => {
                let renamed = self.editor.renamed(symbol, renames)?;
                self.editor.check_edited(&renamed)?;
                renamed
            }
        };
        if options.role.is_none() && !options.all {
            return Ok(Mangled { symbol, notes: self.notes_on_renames(), ..Mangled::default() });
        }
        let family = Family::of_symbol(&symbol, &self.options, &mut self.editor)?;
        let mut mangled = self.of_family(&family, self.options.role.ok_or(symbol))?;
        self.editor.check_edited(&mangled.symbol)?;
        mangled.family.retain(|(_, sibling)| self.editor.check_edited(sibling).is_ok());
        Ok(mangled)
    }

    /// `wanted` is the role of the symbol to give, or that symbol.
    fn of_family(
        &mut self,
        family: &Family,
        wanted: Result<Role, String>,
    ) -> Result<Mangled, MangleError> {
        let notes = self.notes_on_renames();
        let (options, editor) = (&self.options, &mut self.editor);
        let mut siblings = Siblings { family, options, editor, notes };
        let symbol = wanted.map_or_else(Ok, |role| siblings.symbol(role))?;
        let family = if options.all { siblings.all() } else { Vec::new() };
        Ok(Mangled { symbol, family, notes: siblings.notes, declared: None })
    }

    fn notes_on_renames(&mut self) -> Vec<String> {
        const NOTE: &str = "two classes that are passed by value became one: assuming that both \
            have the same `const` and `volatile`, which MSVC tells apart but does not show";
        core::mem::take(&mut self.editor.merged_parameters)
            .then(|| NOTE.into())
            .into_iter()
            .collect()
    }
}

/// Whether `input` is C++, even if it starts as a symbol does.
fn is_like_cpp(input: &str) -> bool {
    // An MSVC name, and that of a block in an Objective-C method, can hold any of these.
    let takes_anything = input.starts_with('?') || input.contains("]_block_invoke");
    !takes_anything && (input.contains([' ', '\t', '\n', '(', ';']) || decl::is_keyword(input))
}

impl Symbol {
    /// The symbol that the same entity has in `role`. For TU ids, blocks and the assumptions that
    /// were made, use a [`Mangler`].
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
        let options = MangleOptions { role: Some(role), ..MangleOptions::default() };
        Ok(Mangler::new(options)?.of_loaded(self.input())?.symbol)
    }
}

//! Changes to a symbol, made on its tree and encoded anew.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

use super::cross_abi::{self, DeviceName};
use super::{MangleError, traits};
use crate::compiler::Compiler;
use crate::gpu::forms::{NVCC_STUB, ON_IDENTIFIERS};
use crate::gpu::{Core, Extent, Form, Reader, Role, Root, Values};
use crate::itanium::tree::{Id, Node};
use crate::msvc::tree::NodeId;
use crate::options::Options;
use crate::support::{Error, ErrorKind, Limits, Output};
use crate::{Demangler, itanium, msvc};

pub(super) const HASHED: &str =
    "the symbol is only the MD5 of a long name; the declaration would settle it";

const MERGED: &str = "two classes that are passed by value became one: assuming that both \
    have the same `const` and `volatile`, which MSVC tells apart but does not show";
const MISREAD: &str =
    "the likeliest reading of the result is another compiler's, with another meaning";

type Renames = [(String, String)];

/// Reads symbols, and encodes what has been made of their trees.
#[derive(Clone, Debug)]
pub struct Editor {
    pub reader: Reader,
    options: Options,
    itanium: itanium::Encoder,
    msvc: msvc::Encoder,
    out: Output,
    /// What the renames for one answer have assumed.
    pub rename_notes: Vec<String>,
}

impl Editor {
    pub fn new(limits: Limits, compiler: Option<Compiler>) -> Self {
        Self {
            reader: Reader::default(),
            options: Options { limits, compiler, ..Options::default() },
            itanium: itanium::Encoder::default(),
            msvc: msvc::Encoder::default(),
            out: Output::new(&limits),
            rename_notes: Vec::new(),
        }
    }

    pub fn limits(&self) -> Limits {
        self.options.limits
    }

    /// Reads `symbol` up to its name, which must encode to the bytes that it has: if it does not,
    /// no edit of it can be trusted either.
    pub fn load(&mut self, symbol: &str) -> Result<(), Error> {
        self.reader.read_outside(symbol.as_bytes(), &self.options, Extent::Whole)?;
        let Core::Mangled(root) = self.reader.core else { return Ok(()) };
        let base = self.reader.base.clone();
        if self.reader.has_stray_text() {
            let error = Error::new(ErrorKind::UnexpectedByte, base.end);
            return Err(error.expecting("a suffix or the end of the symbol"));
        }
        self.write(root).map_err(|error| error.shifted(base.start))?;
        let (given, encoded) = (&symbol.as_bytes()[base.clone()], self.out.as_bytes());
        if given == encoded {
            return Ok(());
        }
        let same = given.iter().zip(encoded).take_while(|(a, b)| a == b).count();
        Err(Error::new(ErrorKind::NotReproducible, base.start + same))
    }

    /// Edits of a symbol that no compiler emits can leave pieces that do not fit together.
    pub fn check_edited(&mut self, symbol: &str) -> Result<(), MangleError> {
        self.load(symbol).map_err(|error| no_symbol(symbol, error))
    }

    /// A rename can also make a name that is no C++, such as a concept where a class belongs. The
    /// slots are then read as another compiler's, and may not fit, or a parameter may mean nothing.
    pub fn check_renamed(&mut self, symbol: &str) -> Result<(), MangleError> {
        self.load(symbol).map_err(|error| {
            self.misreading(symbol, error).unwrap_or_else(|| no_symbol(symbol, error))
        })?;
        let Some(root) = self.doubtful_root() else { return Ok(()) };
        match self.print(root) {
            Err(error) if !error.kind().is_limit() => {
                Err(no_symbol(symbol, error.shifted(self.reader.base.start)))
            }
            _ => Ok(()),
        }
    }

    /// Why `renamed`, which has just given `error`, is not read as it was written.
    fn misreading(&self, renamed: &str, error: Error) -> Option<MangleError> {
        let cause = match self.doubtful_root() {
            _ if error.kind() != ErrorKind::NotReproducible => return None,
            Some(Root::Itanium(_)) => "it uses one name for two kinds of thing",
            Some(Root::Msvc(_)) => "its back-references are now read as another compiler's",
            // The word after `__I?$name@` decides whether that is an identifier or starts an interface.
            None if renamed.contains("__I?$") => "part of it is now read as an implicit interface",
            None => return None,
        };
        Some(no_symbol(renamed, cause))
    }

    /// A compiler that would mean something else by `symbol`, which is loaded, or by the kernel in it.
    pub fn other_reader_of(&self, symbol: &str) -> Option<Compiler> {
        (self.doubtful_root().is_some() || symbol.contains(NVCC_STUB.prefix.0)).then_some(())?;
        let parsed = Demangler::new(self.options.clone()).parse(symbol).ok()?;
        Some(parsed.alternatives().first()?.compiler())
    }

    /// Loads a name without decorations, and gives its tree's root unless it is a C name.
    pub fn load_name(&mut self, name: &str) -> Result<Option<Root>, Error> {
        self.load(name)?;
        Ok(self.root())
    }

    /// Loads an Itanium name, for an edit of its tree.
    pub fn load_itanium(&mut self, name: &str) -> Result<Option<(&mut itanium::Tree, Id)>, Error> {
        Ok(match self.load_name(name)? {
            Some(Root::Itanium(root)) => Some((&mut self.reader.trees.itanium, root)),
            _ => None,
        })
    }

    pub fn parameter_count(&mut self, device_name: &str) -> Option<usize> {
        let (tree, root) = self.load_itanium(device_name).ok()??;
        traits::parameter_count(tree, root)
    }

    /// The Itanium constructor or destructor `name` in the variant that `role` is, if it has that.
    pub fn with_variant(&mut self, name: &str, role: Role) -> Result<Option<String>, Error> {
        let Some((tree, root)) = self.load_itanium(name)? else { return Ok(None) };
        let Node::Function { name, .. } = tree[root] else { return Ok(None) };
        let name = tree.unqualified(name);
        match (&mut tree.arena[name], role) {
            (Node::Destructor { variant, .. }, Role::Deleting) => *variant = b'0',
            (_, Role::Deleting) => return Ok(None),
            (Node::Constructor { variant, .. } | Node::Destructor { variant, .. }, _) => {
                *variant = if role == Role::Complete { b'1' } else { b'2' };
            }
            _ => return Ok(None),
        }
        self.encode(Root::Itanium(root)).map(Some)
    }

    fn root(&self) -> Option<Root> {
        match self.reader.core {
            Core::Mangled(root) => Some(root),
            _ => None,
        }
    }

    fn doubtful_root(&self) -> Option<Root> {
        self.root().filter(|&root| self.reader.trees.is_in_doubt(root))
    }

    fn print(&mut self, root: Root) -> Result<&[u8], Error> {
        self.out.reset(false);
        self.reader.trees.print(root, &self.options, &mut self.out)?;
        Ok(self.out.as_bytes())
    }

    fn write(&mut self, root: Root) -> Result<(), Error> {
        let (trees, limits, out) = (&self.reader.trees, &self.options.limits, &mut self.out);
        out.reset(false);
        match root {
            Root::Itanium(root) => self.itanium.encode(&trees.itanium, root, limits, out),
            Root::Msvc(root) => self.msvc.encode(&trees.msvc, root, limits, out),
        }
    }

    pub fn encode(&mut self, root: Root) -> Result<String, Error> {
        self.write(root)?;
        let text = str::from_utf8(self.out.as_bytes());
        text.map(String::from).map_err(|error| Error::new(ErrorKind::NotUtf8, error.valid_up_to()))
    }

    /// A substitution or an abbreviation can give a whole type tags or template arguments, which no
    /// symbol can say once an edit has spelled that type out.
    pub fn encode_rearranged(&mut self, root: Id) -> Result<String, MangleError> {
        self.encode(Root::Itanium(root)).map_err(|error| match error.kind() {
            ErrorKind::NotReproducible => {
                MangleError::undetermined("the result would have a type where a name belongs")
            }
            _ => error.into(),
        })
    }

    /// `name` with `prefix` on its own identifier, if it has one.
    pub fn with_prefix(&mut self, name: &str, prefix: &Form) -> Result<Option<String>, Error> {
        match self.load_name(name)? {
            Some(root) => self.encode_with_prefix(root, prefix),
            None => Ok(Some(prefix.around(name, Values::default()))),
        }
    }

    pub fn encode_with_prefix(
        &mut self,
        root: Root,
        prefix: &Form,
    ) -> Result<Option<String>, Error> {
        let Some(identifier) = self.identifier(root) else { return Ok(None) };
        let identifier = prefix.around(&identifier, Values::default());
        let root = self.reader.trees.set_identifier(root, identifier.as_bytes());
        self.encode(root).map(Some)
    }

    fn identifier(&self, root: Root) -> Option<String> {
        str::from_utf8(self.reader.trees.identifier(root)?.0).ok().map(String::from)
    }

    /// The device name of what the MSVC name `root` stands for.
    pub fn on_device(&mut self, root: NodeId, is_static: bool) -> Result<String, MangleError> {
        let trees = &mut self.reader.trees;
        trees.itanium = itanium::Tree::default();
        match cross_abi::to_itanium(&trees.msvc, root, is_static, &mut trees.itanium) {
            Ok(DeviceName::Mangled(root)) => Ok(self.encode(Root::Itanium(root))?),
            Ok(DeviceName::Plain(name)) => Ok(String::from_utf8_lossy(&name).into()),
            Err(reason) => Err(MangleError::undetermined(reason)),
        }
    }

    /// `symbol` with identifiers replaced, in every name that it holds.
    pub fn renamed(&mut self, symbol: &str, renames: &Renames) -> Result<String, MangleError> {
        self.load(symbol)?;
        let base = self.reader.base.clone();
        let kernels = self.reader.layers.iter().map(|layer| layer.values.kernel.clone());
        let kernels: Vec<_> = kernels.filter(|kernel| !kernel.is_empty()).collect();
        let mut renamed = String::from(symbol);
        renamed.replace_range(base.clone(), &self.renamed_name(&symbol[base], renames, true)?);
        for kernel in kernels.into_iter().rev() {
            renamed.replace_range(kernel.clone(), &self.renamed(&symbol[kernel], renames)?);
        }
        Ok(renamed)
    }

    /// The same for a name without decorations. `may_be_stub` is false inside a stub's identifier.
    fn renamed_name(
        &mut self,
        name: &str,
        renames: &Renames,
        may_be_stub: bool,
    ) -> Result<String, MangleError> {
        let mut all = with_prefixed(renames);
        if may_be_stub && let Some(kernel) = self.nvcc_kernel(name)? {
            let identifier = |kernel: &str| NVCC_STUB.around(kernel, Values::default());
            all.push((identifier(kernel), identifier(&self.renamed_name(kernel, renames, false)?)));
        }
        match self.load_name(name)? {
            Some(Root::Itanium(root)) => {
                let root = self.reader.trees.itanium.rename(root, &all);
                let renamed = self.encode_rearranged(root)?;
                if let Some(meant) = self.text_in_doubt(Root::Itanium(root))
                    && self.load(&renamed).is_ok()
                {
                    self.compare_reading(&meant);
                }
                Ok(renamed)
            }
            Some(Root::Msvc(root)) => self.renamed_msvc(root, &all),
            None if matches!(self.reader.core, Core::Rust(_)) => Err(MangleError::undetermined(
                "a Rust name cannot be renamed: its hash would have to change too",
            )),
            None => Ok(all.into_iter().find(|(old, _)| old == name).map_or(name.into(), |it| it.1)),
        }
    }

    fn renamed_msvc(&mut self, root: NodeId, renames: &Renames) -> Result<String, MangleError> {
        let tree = &mut self.reader.trees.msvc;
        if matches!(tree[root], msvc::tree::Node::Hashed(_)) {
            return Err(MangleError::undetermined(HASHED));
        }
        let classes_before = traits::classes_by_value(tree);
        tree.rename(renames);
        let renamed = self.encode(Root::Msvc(root))?;
        let meant = self.text_in_doubt(Root::Msvc(root));
        self.load(&renamed)
            .map_err(|error| self.misreading(&renamed, error).unwrap_or(error.into()))?;
        if self.reader.base.len() < renamed.len() {
            return Err(MangleError::undetermined("the compiler gives this symbol its name"));
        }
        if traits::classes_by_value(&self.reader.trees.msvc) < classes_before {
            self.note(MERGED);
        }
        meant.iter().for_each(|meant| self.compare_reading(meant));
        Ok(renamed)
    }

    /// The text of an edited tree, if its symbol may have several readings.
    fn text_in_doubt(&mut self, root: Root) -> Option<Vec<u8>> {
        self.reader.trees.is_in_doubt(root).then(|| self.print(root).ok().map(Vec::from))?
    }

    /// A rename can tip the balance between two readings of the symbol that is now loaded.
    fn compare_reading(&mut self, meant: &[u8]) {
        if self.root().is_some_and(|root| self.print(root).is_ok_and(|read| read != meant)) {
            self.note(MISREAD);
        }
    }

    fn note(&mut self, note: &str) {
        if !self.rename_notes.iter().any(|known| known == note) {
            self.rename_notes.push(note.into());
        }
    }

    /// The kernel's name inside `name`, if that is a stub by nvcc or one of its variables.
    fn nvcc_kernel<'a>(&mut self, name: &'a str) -> Result<Option<&'a str>, Error> {
        self.reader.read(name.as_bytes(), &self.options, Extent::Whole)?;
        let stub = self.reader.layers.iter().find(|layer| layer.form.is(&NVCC_STUB));
        Ok(stub.map(|layer| &name[layer.inner.clone()]))
    }
}

fn no_symbol(result: &str, cause: impl Display) -> MangleError {
    MangleError::undetermined(format!("the result, `{result}`, is no symbol: {cause}"))
}

/// `renames`, and the same for the identifiers of stubs and kernel bodies.
fn with_prefixed(renames: &Renames) -> Vec<(String, String)> {
    let mut all = renames.to_vec();
    for form in ON_IDENTIFIERS {
        let prefixed = |name: &str| form.around(name, Values::default());
        all.extend(renames.iter().map(|(old, new)| (prefixed(old), prefixed(new))));
    }
    all
}

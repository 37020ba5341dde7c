//! A symbol that has been read, with its parts.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use core::str::FromStr;

use crate::alternatives::Alternative;
use crate::compiler::Compiler;
use crate::demangler::Demangler;
use crate::gpu::{Abi, Reader, Role};
use crate::options::Options;
use crate::support::{Error, Mark, Region};

/// A part of a symbol's text.
///
/// ```
/// use kmangle_demangle::{Part, Symbol};
///
/// let symbol = Symbol::parse("_ZNK2ns3Vec3getIfEET_i")?;
/// assert_eq!(symbol.text(), "float ns::Vec::get<float>(int) const");
/// assert_eq!(symbol.part(Part::ReturnType), Some("float"));
/// assert_eq!(symbol.part(Part::Scope), Some("ns::Vec"));
/// assert_eq!(symbol.part(Part::Name), Some("get"));
/// assert_eq!(symbol.part(Part::TemplateArgs), Some("<float>"));
/// assert_eq!(symbol.part(Part::Params), Some("(int)"));
/// assert_eq!(symbol.part(Part::Qualifiers), Some("const"));
/// # Ok::<(), kmangle_demangle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// All that precedes the last `::`.
    Scope,
    /// The unqualified name, without template arguments.
    Name,
    /// The template arguments, with their brackets.
    TemplateArgs,
    /// The parameters, with their parentheses.
    Params,
    /// The return type, where the symbol records it. Of one that wraps around the name, as a
    /// function pointer does, this is what precedes the name; see [`Symbol::return_type`].
    ReturnType,
    /// What follows a member function's parameters, such as `const &`.
    Qualifiers,
}

impl Part {
    fn region(self) -> Region {
        match self {
            Self::Scope => Region::Scope,
            Self::Name => Region::Name,
            Self::TemplateArgs => Region::TemplateArgs,
            Self::Params => Region::Params,
            Self::ReturnType => Region::ReturnType,
            Self::Qualifiers => Region::Qualifiers,
        }
    }
}

/// A symbol that has been read: its text and the parts of it, its role and its TU id.
///
/// ```
/// use kmangle_demangle::{Role, Symbol};
///
/// let symbol = Symbol::parse("_ZL2skPi.intern.b04fd23c98500190.kd")?;
/// assert_eq!(symbol.text(), "sk(int*) [tu b04fd23c98500190] [descriptor]");
/// assert_eq!(symbol.role(), Role::Descriptor);
/// assert_eq!(symbol.entity(), Some("sk"));
/// assert_eq!(symbol.tu_id(), Some("b04fd23c98500190"));
/// # Ok::<(), kmangle_demangle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    input: String,
    text: String,
    short: Option<String>,
    alternatives: Vec<Alternative>,
    entity: String,
    pub(crate) compiler: Option<Compiler>,
    abi: Abi,
    role: Role,
    /// Ranges of `input`.
    base: Range<usize>,
    tu_id: Option<Range<usize>>,
    suffixes: Vec<Range<usize>>,
    /// The entity's own regions of `text`, and those directly inside them.
    outline: Vec<Mark>,
}

impl Symbol {
    pub(crate) fn new(
        input: &str,
        text: &str,
        entity: &str,
        outline: &[Mark],
        reader: &mut Reader,
        options: &Options,
    ) -> Self {
        Self {
            input: input.into(),
            text: text.into(),
            short: None,
            alternatives: Vec::new(),
            entity: entity.into(),
            compiler: options.compiler,
            abi: reader.abi,
            role: reader.role(),
            base: reader.base.clone(),
            tu_id: reader.tu_id(input.as_bytes(), options),
            suffixes: reader.suffixes(input.as_bytes()).collect(),
            outline: outline.iter().filter(|mark| mark.depth <= 1).cloned().collect(),
        }
    }

    pub(crate) fn with(self, short: Option<String>, alternatives: Vec<Alternative>) -> Self {
        Self { short, alternatives, ..self }
    }

    /// Reads `symbol` with the default options. For many, use [`Demangler::parse`].
    pub fn parse(symbol: impl AsRef<[u8]>) -> Result<Self, Error> {
        Demangler::default().parse(symbol)
    }

    /// The symbol as it was given.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The demangled text. That of a plain C name is the name.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text as [`Options::short`] asks for it, or else [`text`](Self::text). Parts and ranges
    /// are always those of the whole text.
    ///
    /// ```
    /// let mut options = kmangle_demangle::Options::default();
    /// options.short = Some(16);
    /// let symbol = kmangle_demangle::Demangler::new(options).parse("_ZN2ns4axpyIfEEvT_PS1_PKS1_")?;
    /// assert_eq!(symbol.short_text(), "ns::axpy<float>");
    /// # Ok::<(), kmangle_demangle::Error>(())
    /// ```
    pub fn short_text(&self) -> &str {
        self.short.as_deref().unwrap_or(&self.text)
    }

    /// What each known compiler would mean by the symbol, where that is not [`text`](Self::text).
    /// There are none if [`Options::compiler`] was set.
    pub fn alternatives(&self) -> &[Alternative] {
        &self.alternatives
    }

    /// The scheme in which the name is mangled.
    pub fn abi(&self) -> Abi {
        self.abi
    }

    /// What the symbol is to its entity.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The qualified source name, without template arguments, parameters or GPU prefixes. A name
    /// that belongs to a whole module has none.
    ///
    /// ```
    /// # use kmangle_demangle::Symbol;
    /// assert_eq!(Symbol::parse("_ZZN2ns4axpyIfEEvT_E4tile")?.entity(), Some("ns::axpy::tile"));
    /// assert_eq!(Symbol::parse("__hip_module_ctor")?.entity(), None);
    /// # Ok::<(), kmangle_demangle::Error>(())
    /// ```
    pub fn entity(&self) -> Option<&str> {
        (!self.entity.is_empty()).then_some(&self.entity)
    }

    /// The id that a GPU toolchain gave the translation unit, wherever in the name it is.
    pub fn tu_id(&self) -> Option<&str> {
        self.input.get(self.tu_id.clone()?)
    }

    /// The mangled name or C name inside the decorations that go around whole names.
    ///
    /// ```
    /// let symbol = kmangle_demangle::Symbol::parse(".nv.info._Z4fillPf")?;
    /// assert_eq!(symbol.base(), "_Z4fillPf");
    /// # Ok::<(), kmangle_demangle::Error>(())
    /// ```
    pub fn base(&self) -> &str {
        self.input.get(self.base.clone()).unwrap_or(&self.input)
    }

    /// What follows the name, as it is spelled, innermost first.
    ///
    /// ```
    /// let symbol = kmangle_demangle::Symbol::parse("_ZL1fv.isra.0.cold@plt")?;
    /// assert!(symbol.suffixes().eq([".isra.0", ".cold", "@plt"]));
    /// # Ok::<(), kmangle_demangle::Error>(())
    /// ```
    pub fn suffixes(&self) -> impl Iterator<Item = &str> {
        self.suffixes.iter().filter_map(|range| self.input.get(range.clone()))
    }

    /// The text of `part`, if the symbol has it.
    pub fn part(&self, part: Part) -> Option<&str> {
        self.text.get(self.range(part)?)
    }

    /// The bytes of [`text`](Self::text) that hold `part`.
    ///
    /// ```
    /// let symbol = kmangle_demangle::Symbol::parse("?get@Vec@@QEBAMH@Z")?;
    /// let params = symbol.range(kmangle_demangle::Part::Params).unwrap();
    /// assert_eq!(&symbol.text()[..params.start], "public: float __cdecl Vec::get");
    /// # Ok::<(), kmangle_demangle::Error>(())
    /// ```
    pub fn range(&self, part: Part) -> Option<Range<usize>> {
        let mut own = self.own(part.region());
        // Where a function type stands for the name, its parameters are not the entity's.
        let follows_name = |params: &&Mark| {
            let mut name = [Region::Name, Region::TemplateArgs]
                .into_iter()
                .filter_map(|it| self.own(it).next());
            name.all(|piece| piece.range.end <= params.range.start)
        };
        let mark = if part == Part::Params { own.last().filter(follows_name) } else { own.next() };
        let range = mark?.range.clone();
        let text = self.text.get(range.clone())?;
        let start = range.end - text.trim_start_matches(' ').len();
        Some(start..start + text.trim_matches(' ').len())
    }

    /// The whole return type, where the symbol records it, even if it wraps around the name.
    ///
    /// ```
    /// let symbol = kmangle_demangle::Symbol::parse("_Z4pickIiEPFvT_Ev")?;
    /// assert_eq!(symbol.text(), "void (*pick<int>())(int)");
    /// assert_eq!(symbol.return_type().as_deref(), Some("void (*)(int)"));
    /// # Ok::<(), kmangle_demangle::Error>(())
    /// ```
    pub fn return_type(&self) -> Option<String> {
        let pieces =
            self.own(Region::ReturnType).filter_map(|mark| self.text.get(mark.range.clone()));
        Some(pieces.map(|piece| piece.trim_end_matches(' ')).collect::<String>())
            .filter(|text| !text.is_empty())
    }

    /// Each template argument of the entity. Each element of a pack is one.
    ///
    /// ```
    /// let symbol = kmangle_demangle::Symbol::parse("_Z4tileIfLi32EEvPT_")?;
    /// assert!(symbol.template_args().eq(["float", "32"]));
    /// # Ok::<(), kmangle_demangle::Error>(())
    /// ```
    pub fn template_args(&self) -> impl Iterator<Item = &str> {
        self.items(Part::TemplateArgs)
    }

    /// The type of each parameter.
    ///
    /// ```
    /// let symbol = kmangle_demangle::Symbol::parse("_Z5applyPFfffEi")?;
    /// assert!(symbol.params().eq(["float (*)(float, float)", "int"]));
    /// # Ok::<(), kmangle_demangle::Error>(())
    /// ```
    pub fn params(&self) -> impl Iterator<Item = &str> {
        self.items(Part::Params)
    }

    fn own(&self, region: Region) -> impl Iterator<Item = &Mark> {
        self.outline.iter().filter(move |mark| mark.depth == 0 && mark.region == region)
    }

    fn items(&self, list: Part) -> impl Iterator<Item = &str> {
        let list = self.range(list).unwrap_or_default();
        self.outline
            .iter()
            .filter(move |mark| mark.region == Region::Item && list.contains(&mark.range.start))
            .filter_map(|mark| self.text.get(mark.range.clone()))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl FromStr for Symbol {
    type Err = Error;

    fn from_str(symbol: &str) -> Result<Self, Error> {
        Self::parse(symbol)
    }
}

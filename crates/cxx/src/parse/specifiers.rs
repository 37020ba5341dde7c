//! What stands before a declarator: the type and the storage class.

use super::attributes::Attributes;
use super::keywords::{Keyword, opaque_type};
use super::names::{Path, Qualifier};
use super::{Locate, Mode, Parsed, Parser, expect, expected};
use crate::error::{Outcome, refuse};
use crate::lex::Tokens;
use crate::model::*;

#[derive(Clone, Debug, Default)]
pub(super) struct Specifiers {
    /// None before a constructor, a conversion or demangled text.
    pub ty: Option<Term>,
    pub is_typedef: bool,
    pub is_static: bool,
    pub is_extern: bool,
    pub is_inline: bool,
    pub is_virtual: bool,
    pub is_constexpr: bool,
    pub is_friend: bool,
    pub is_mutable: bool,
    /// Whether they define their class or enumeration.
    pub defines: bool,
    pub explicit: Option<Condition>,
    /// The concept before an `auto`.
    pub constraint: Option<Clause>,
    /// Whether they name a typedef that has an alignment of its own.
    pub has_aligned_type: bool,
    pub attributes: Attributes,
}

/// The words of a type, which may come in any order.
#[derive(Default)]
struct TypeWords {
    base: Option<Term>,
    qualifiers: Qualifiers,
    signed: Option<bool>,
    short: bool,
    longs: u32,
    complex: bool,
    pipe: bool,
    image_access: Option<&'static str>,
}

impl TypeWords {
    fn is_modified(&self) -> bool {
        self.signed.is_some() || self.short || self.longs > 0
    }

    fn has_type(&self) -> bool {
        self.base.is_some() || self.is_modified()
    }

    fn builtin(&self, base: Builtin) -> Option<Builtin> {
        use Builtin::*;
        let [signed, unsigned] = match (base, self.short, self.longs) {
            (Double, false, 1) if self.signed.is_none() => return Some(LongDouble),
            (Char, false, 0) => [SignedChar, UnsignedChar],
            (Int, true, 0) | (Short, false, 0) => [Short, UnsignedShort],
            (Int, false, 0) => [Int, UnsignedInt],
            (Int, false, 1) => [Long, UnsignedLong],
            (Int, false, 2) | (LongLong, false, 0) => [LongLong, UnsignedLongLong],
            (Int128, false, 0) => [Int128, UnsignedInt128],
            _ => return None,
        };
        Some(if self.signed == Some(false) { unsigned } else { signed })
    }
}

impl Parser<'_> {
    /// specifiers = { keyword | attribute | class | enum | type-name }
    ///
    /// In a `declaration`, a name may be the declarator's, with no type before it.
    pub(super) fn specifiers<'t>(
        &mut self,
        start: Tokens<'t>,
        declaration: bool,
    ) -> Parsed<'t, Specifiers> {
        let (mut input, mut found, mut words) =
            (start, Specifiers::default(), TypeWords::default());
        loop {
            input = self.attributes(input, &mut found.attributes)?;
            let transform =
                (!words.has_type() && self.starts_transform(input)).then_some(Keyword::TypePrefix);
            let Some(keyword) = self.keyword(input).or(transform) else {
                if words.has_type() && self.context.demangled {
                    input =
                        self.demangled_suffixes(input, &mut words.complex, &mut found.attributes)?;
                    if self.keyword(input).is_some() {
                        continue;
                    }
                }
                if words.has_type() || words.complex || !self.starts_path(input) {
                    break;
                }
                let (rest, path) = self.path(input)?;
                if (rest.is("auto") || rest.is("decltype"))
                    && let Some((rest, clause)) = self.parameter_constraint(input)?
                {
                    (input, found.constraint) = (rest, Some(clause));
                    continue;
                }
                if path.name.is_none()
                    || declaration && self.is_declarator(&path, rest).at(input)?
                {
                    break;
                }
                if self.context.demangled
                    && self.context.mode == Mode::Input
                    && input.is("half")
                    && rest.at == input.at + 1
                {
                    refuse!(NotModelled at input, "`half` is `__fp16` in demangled text and `__half` in CUDA and HIP; write one of those");
                }
                let is_initialized = self.context.prototypes == 0
                    && match self.context.in_arguments {
                        true => {
                            self.is_identifier(rest)
                                || matches!(rest.peek(), "," | ">" | "=" | "...")
                        }
                        false => {
                            self.is_identifier(rest)
                                && matches!(rest.next().peek(), "=" | "{" | "(")
                        }
                    };
                let ty = match is_initialized && self.path_sort(&path).at(input)? == Sort::Template
                {
                    true => {
                        self.resolve_path(&path, Sort::Template).and_then(|it| self.deduced(it))?
                    }
                    false => None,
                };
                (input, words.base) =
                    (rest, Some(ty.map_or_else(|| self.path_type(&path).at(input), Ok)?));
                continue;
            };
            input = match keyword {
                Keyword::Other => break,
                Keyword::TypePrefix if words.has_type() && input.is("decltype") => break,
                Keyword::Specifier => self.storage(input, &mut found)?,
                _ => {
                    let (rest, ()) = self.type_word(
                        input,
                        keyword,
                        &mut words,
                        declaration && !found.is_friend,
                    )?;
                    // A `__declspec(align)` before the definition of a class is that class's.
                    if let (Keyword::Key(_), Some(class), true) = (
                        keyword,
                        words.base.and_then(|it| self.class_of(it)),
                        found.attributes.is_aligned(),
                    ) && start.until(input).iter().any(|it| it.is("__declspec"))
                        && (rest.follows("}") || rest.is(";"))
                    {
                        self.sema.model.scopes[class].irregular = true;
                    }
                    found.defines |= matches!(keyword, Keyword::Key(_))
                        && input.until(rest).iter().any(|it| it.is("{"));
                    rest
                }
            };
        }
        if words.has_type() || words.complex {
            if let (Some(auto), Some(clause)) = (words.base, &found.constraint) {
                let concept = clause.term.clone()?;
                words.base = Some(self.sema.term(Form::Constrained(auto, concept))?);
            }
            found.has_aligned_type = self.names_aligned_type(start.until(input));
            let ty = self.spelled_type(&words).at(start)?;
            found.ty = Some(self.attributed(ty, &mut found.attributes).at(start)?);
        } else if !declaration || words.qualifiers != Qualifiers::NONE {
            return expected(input, "a type");
        }
        Ok((input, found))
    }

    fn storage<'t>(&mut self, input: Tokens<'t>, found: &mut Specifiers) -> Outcome<Tokens<'t>> {
        match input.peek() {
            "typedef" => found.is_typedef = true,
            "static" => found.is_static = true,
            "extern" => found.is_extern = true,
            "virtual" => found.is_virtual = true,
            "friend" => found.is_friend = true,
            "constexpr" | "consteval" => found.is_constexpr = true,
            "mutable" => found.is_mutable = true,
            "explicit" if input.next().is("(") => {
                found.explicit = Some(Condition::Kept(self.defer(input.skip(2))));
                return self.skip_balanced(input.next());
            }
            "explicit" => found.explicit = Some(Condition::Known(true)),
            word => found.is_inline |= word.contains("inline"),
        }
        Ok(input.next())
    }

    fn type_word<'t>(
        &mut self,
        input: Tokens<'t>,
        keyword: Keyword,
        words: &mut TypeWords,
        may_declare: bool,
    ) -> Parsed<'t, ()> {
        let rest = input.next();
        match (keyword, input.peek()) {
            (Keyword::Qualifier(qualifiers), _) => words.qualifiers = words.qualifiers | qualifiers,
            (Keyword::ImageAccess(access), _) => words.image_access = Some(access),
            (_, "pipe") => words.pipe = true,
            (_, "short") => words.short = true,
            (_, "long") => words.longs += 1,
            (_, "_Complex" | "__complex__") => words.complex = true,
            (Keyword::Modifier, _) if words.signed.is_some() => {
                refuse!(Invalid at input, "a type can be signed or unsigned only once")
            }
            (Keyword::Modifier, word) => words.signed = Some(word != "unsigned"),
            _ if words.base.is_some() => {
                return expected(input, "a name, or `;` before another type");
            }
            _ => {
                let (rest, ty) = match keyword {
                    Keyword::Builtin(builtin) => (rest, self.sema.builtin(builtin)?),
                    Keyword::Key(Key::Enum) => {
                        self.deeper(|parser| parser.enum_specifier(input, may_declare))?
                    }
                    Keyword::Key(key) => self.class_specifier(rest, key, may_declare)?,
                    _ => self.prefixed_type(input)?,
                };
                words.base = Some(ty);
                return Ok((rest, ()));
            }
        }
        Ok((rest, ()))
    }

    #[inline(never)]
    fn spelled_type(&mut self, words: &TypeWords) -> Outcome<Term> {
        let mut ty = match words.base {
            Some(base) => base,
            None => self.sema.builtin(if words.is_modified() {
                Builtin::Int
            } else {
                Builtin::Double
            })?,
        };
        let modified = match self.form(ty).clone() {
            Form::Opaque(name) if name.starts_with("ocl_image") => {
                let stem =
                    ["_ro", "_wo", "_rw"].iter().find_map(|access| name.strip_suffix(access));
                match (stem, words.image_access) {
                    (Some(_), None) => None,
                    (stem, access) => {
                        let name =
                            alloc::format!("{}_{}", stem.unwrap_or(&name), access.unwrap_or("ro"));
                        Some(Form::Opaque(name.into()))
                    }
                }
            }
            _ if !words.is_modified() => None,
            Form::BitInt { bits, .. } => {
                Some(Form::BitInt { bits, signed: words.signed != Some(false) })
            }
            Form::Builtin(base) if let Some(builtin) = words.builtin(base) => {
                Some(Form::Builtin(builtin))
            }
            _ => refuse!(Invalid, "these words do not make a type"),
        };
        if let Some(form) = modified {
            ty = self.sema.term(form)?;
        }
        if words.complex {
            ty = self.sema.term(Form::Complex(ty))?;
        }
        ty = self.sema.qualified(ty, words.qualifiers)?;
        if words.pipe {
            ty = self
                .sema
                .term(Form::Pipe { element: ty, reads: words.image_access != Some("wo") })?;
        }
        Ok(ty)
    }

    /// prefixed-type = "auto" | "typename" path | decltype [ "::" path ] | keyword "(" operand ")"
    #[inline(never)]
    fn prefixed_type<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let rest = input.next();
        let (rest, form) = match input.peek() {
            "auto" => (rest, Form::Auto { decltype: false }),
            "decltype" if rest.next().is("auto") && rest.skip(2).is(")") => {
                (expect(expect(rest, "(")?.next(), ")")?, Form::Auto { decltype: true })
            }
            "typename" if rest.is("decltype") => return self.prefixed_type(rest),
            "typename" => {
                let (end, path) = self.path(rest)?;
                return Ok((end, self.path_type(&path).at(rest)?));
            }
            "decltype" | "__decltype" => {
                let (rest, ty) = match self.decltype_specifier(input) {
                    Err(nom::Err::Error(fault))
                        if fault.is_doubt()
                            && let Some(end) = self.repeats_initializer(rest)? =>
                    {
                        return Ok((end, self.sema.term(Form::Auto { decltype: true })?));
                    }
                    read => read?,
                };
                if !rest.is("::") || self.tag_of(ty).is_none() && !self.is_dependent(ty) {
                    return Ok((rest, ty));
                }
                let (end, path) = self.path_after(rest, ty)?;
                if input.previous().is_none_or(|token| !token.is("typename"))
                    && self.path_sort(&path)? != Sort::Type
                {
                    return expected(rest.next(), "a type");
                }
                return Ok((end, self.path_type(&path).at(rest)?));
            }
            "_BitInt" => self
                .parenthesized_number(rest)
                .map(|(rest, bits)| (rest, Form::BitInt { bits, signed: true }))?,
            word if let Some(name) = opaque_type(word) => {
                (rest, Form::Opaque(alloc::format!("ocl_{name}").into()))
            }
            word => {
                let (rest, operand) = self.deeper(|parser| {
                    parser.type_or_expression(expect(rest, "(")?, Self::enclosed_expression)
                })?;
                return Ok((expect(rest, ")")?, self.type_operator(word, operand).at(input)?));
            }
        };
        Ok((rest, self.sema.term(form)?))
    }

    fn type_operator(&mut self, word: &str, operand: Term) -> Outcome<Term> {
        match (word, self.sort(operand)) {
            ("_Atomic", Sort::Type) => self.sema.term(Form::Atomic(operand)),
            (_, Sort::Type) if gives_type(word) => {
                self.sema.type_trait(word.into(), [operand].into())
            }
            ("__typeof" | "__typeof__", _) if self.is_dependent(operand) => {
                refuse!(NotModelled, "a dependent `{word}` is not supported")
            }
            ("__typeof" | "__typeof__", Sort::Type) => Ok(operand),
            ("__typeof" | "__typeof__", _) => {
                self.sema.type_of(operand).map(|ty| self.referent(ty))
            }
            _ => refuse!(Invalid, "`{word}` takes a type"),
        }
    }

    /// The end of `(e)` in `constexpr decltype(e) name = e;`, which means `decltype(auto)`. So the type
    /// waits until a symbol needs it.
    fn repeats_initializer<'t>(&mut self, open: Tokens<'t>) -> Outcome<Option<Tokens<'t>>> {
        let end = self.skip_balanced(open)?;
        let operand = open.next().until(Tokens { at: end.at - 1, ..end });
        let rest = end.next().after("=").and_then(|value| {
            operand.iter().try_fold(value, |rest, token| rest.after(&token.text))
        });
        let is_constant = Tokens { at: open.at - 1, ..open }.follows("constexpr");
        Ok(rest.filter(|rest| rest.is(";") && is_constant).map(|_| end))
    }

    /// decltype = "decltype" "(" expression ")"
    pub(super) fn decltype_specifier<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        let operand = expect(input.next(), "(")?;
        let (rest, expression) = self.enclosed_expression(operand)?;
        Ok((expect(rest, ")")?, self.in_context(|sema| sema.decltype(expression)).at(operand)?))
    }

    pub(super) fn path_type(&mut self, path: &Path) -> Outcome<Term> {
        let (term, name) =
            (self.resolve_path(path, Sort::Type)?, path.name.clone().unwrap_or_default());
        match self.sort(term) {
            Sort::Type => {
                self.sema.note_alias(&name, term);
                if self.context.replaying {
                    self.sema.note_substituted(term);
                }
                Ok(term)
            }
            Sort::Template => {
                refuse!(NotModelled, "the template `{name}` needs its arguments here")
            }
            Sort::Value => refuse!(Invalid, "`{name}` is not a type"),
        }
    }

    /// Whether `path`, where a declaration's type would be, is the name that it declares.
    fn is_declarator(&mut self, path: &Path, rest: Tokens<'_>) -> Outcome<bool> {
        let opens_parameters = rest.is("(") && !self.opens_pointer(rest.next())?;
        let class = match path.qualifier {
            Some(Qualifier::Scope(scope)) => scope,
            Some(Qualifier::Dependent(_)) => return Ok(opens_parameters),
            None => self.owner(),
        };
        let scope = &self.scopes[class];
        if opens_parameters && scope.kind == ScopeKind::Class && scope.name == path.name {
            return Ok(true);
        }
        let is_text = self.reads_text()
            && self.scopes[self.owner()].kind == ScopeKind::Namespace
            && (opens_parameters
                || rest.at_end()
                    && (path.qualifier.is_some() || self.find(path, Wanted::Any)?.is_some()));
        let is_term = is_text && matches!(self.find(path, Wanted::Any)?, Some(Meaning::Term(_)));
        Ok(is_text && !(is_term && self.path_sort(path)? == Sort::Type))
    }

    /// type = specifiers abstract-declarator
    pub(crate) fn type_id<'t>(&mut self, input: Tokens<'t>) -> Parsed<'t, Term> {
        self.deeper(|parser| {
            let (rest, specifiers) = parser.specifiers(input, false)?;
            let (rest, declarator) =
                parser.declarator(rest, &specifiers, super::declarators::Naming::Abstract)?;
            Ok((rest, declarator.ty))
        })
    }
}

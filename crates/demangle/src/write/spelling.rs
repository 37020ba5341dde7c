//! How each compiler spells what it declares: the half of its switches that reading does not need.

use crate::compiler::{Compiler, Family};

/// What the lowering of a declaration asks of a compiler. `docs/compilers.md` has examples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// What is assumed of a compiler that could not be run.
    pub assumption: Option<&'static str>,

    // What it compiles.
    pub has_itanium_abi: bool,
    pub has_microsoft_abi: bool,
    pub has_gpu_languages: bool,
    /// It compiles only CUDA's device side, with stubs and TU ids of its own, and leaves the host
    /// side to this compiler.
    pub host_compiler: Option<Compiler>,
    /// `_BitInt`, `_Atomic`, blocks, `ext_vector_type` and address spaces.
    pub has_clang_types: bool,
    /// `__underlying_type(T)` and the like, in a symbol.
    pub has_type_traits: bool,
    /// `__is_same(T, U)` and the like, in a symbol.
    pub has_value_traits: bool,
    /// An OpenCL kernel has a second function for its body.
    pub has_kernel_bodies: bool,
    /// A block's handle ends in `.runtime.handle`, and not in `.runtime_handle`.
    pub has_dotted_handles: bool,
    /// In relocatable code, an internal device variable has a TU id even if it is not `static`.
    pub externalizes_every_variable: bool,

    // Names.
    pub static_mark: StaticMark,
    /// The tags of a type go on each public entity that hides it, whatever its scope.
    pub has_gcc_tags: bool,
    /// A template has its tags even without arguments.
    pub tags_bare_templates: bool,
    /// They also go on an entity with internal linkage.
    pub tags_internal_entities: bool,
    /// A function or variable template of the global namespace or `std` has its ABI tags.
    pub tags_unscoped_templates: bool,
    /// `namespace b` makes a new one, even if an inline namespace there has a `b`.
    pub has_twin_namespaces: bool,
    /// How an anonymous namespace is named on Windows, if that is known.
    pub anonymous_hash: Option<PathHash>,

    // Types.
    pub has_restrict_methods: bool,
    /// A type is another after it was a template argument: `void (*)(T)` keeps the `__restrict` of
    /// `T`, and `int[N + 1]` differs from the same array elsewhere.
    pub rebuilds_arguments: bool,
    /// `__bf16` is `u6__bf16` on every target, and not `DF16b`.
    pub bfloat_is_a_vendor_type: bool,
    pub dropped_arguments: DroppedArguments,
    /// The parameter `S a[N]` is such a type too, and not plainly `S*`.
    pub remembers_bounds: bool,
    /// `decltype(N + 1)` is known at once if the type of `N` is.
    pub resolves_known_types: bool,
    pub member_qualifiers: MemberQualifiers,
    /// On Windows `auto` is `_P`, and not `?<auto>@`.
    pub has_auto_codes: bool,
    /// An alias's argument keeps the `const` of a function's parameters, which shows on Windows.
    pub aliases_keep_const: bool,
    /// On AMDGPU, OpenCL's generic address space is `U3AS0`.
    pub spells_generic_space: bool,

    // Template arguments.
    pub declared_parameters: DeclaredParameters,
    /// An address spells its conversion to the parameter's type, and an array's its first element.
    pub has_exact_addresses: bool,
    /// `nullptr` is `LDn0E`, and not `LDnE`.
    pub nullptr_is_zero: bool,
    /// `template <class T> using A = B<T>` is `B`.
    pub sees_through_aliases: bool,
    /// A member template or a template template parameter takes one slot as an argument, and
    /// another before its own arguments.
    pub keeps_templates_apart: bool,
    /// In a member of a class template, such a parameter takes a slot for each list of arguments.
    pub copies_template_parameters: bool,
    /// An integer for a `bool` parameter is spelled `N != 0`.
    pub compares_with_zero: bool,
    /// A character that is deduced from the bound of an array stays one.
    pub deduces_characters: bool,
    /// `N...` has its `sp`.
    pub marks_value_expansions: bool,
    /// The parameters `const T...` keep their `const`.
    pub qualifies_packs: bool,
    /// On Windows a reference to an object is `$E`, and not `$1`.
    pub marks_references: bool,
    /// On Windows an address for an `auto` parameter has its type before it.
    pub types_auto_addresses: bool,

    // Expressions.
    pub dependent_names: DependentNames,
    /// `v<int>` is spelled as `v<T>` would be, and not by its symbol.
    pub known_instances_are_names: bool,
    /// Outside `decltype`, a constant is spelled by its value. Expressions that differ only in
    /// constants of equal value, or in the kind of a cast, are the same.
    pub folds_constants: bool,
    pub substituted_constants: SubstitutedConstants,
    pub known_sizes: KnownSizes,
    /// `-1` is one literal.
    pub has_negative_literals: bool,
    /// A function parameter has its `const`.
    pub qualifies_parameters: bool,
    /// `decltype(p)` is another type inside another list of parameters.
    pub depth_makes_a_type: bool,
}

/// Where a name with internal linkage has an `L`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticMark {
    OutsideAnonymousNamespaces,
    /// On what is `static` or `const`, but for a template of the global namespace or `std`.
    Everywhere,
    /// Also on each function and variable of an anonymous namespace.
    AlsoImplied,
    Nowhere,
}

/// The hash of the source's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathHash {
    Xxh64,
    Xxh3,
}

/// What becomes of a type such as `void_t<T>*`, whose alias drops the argument that is dependent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DroppedArguments {
    /// It is the type that it means.
    Ignored,
    /// The alias and all its arguments are part of each type that is built on it.
    Compared,
    /// As a template argument it may differ from that type.
    Distinct,
    /// It is spelled as it was written.
    AsWritten,
}

/// Which slot `T::In` has in `typename T::In::type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberQualifiers {
    None,
    Own,
    /// That of the type `typename T::In`.
    Shared,
}

/// Which parameters of a function template are declared before their arguments, as with `Tn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclaredParameters {
    None,
    /// In the global namespace and `std`: those with `auto`, and templates that differ from their
    /// arguments.
    Deduced,
    /// Also those of a dependent type, and empty packs.
    Ambiguous,
}

/// How `ns::Traits<T>::value`, `ns::v<T>` and `ns::f(T())` are spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DependentNames {
    AsWritten,
    /// A class is a type, and namespaces are left out.
    ByType,
    /// A class has its whole path, a variable template has no arguments, and no call is resolved.
    ByPath,
}

/// What becomes of the constants of an expression that is still dependent after a substitution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubstitutedConstants {
    Kept,
    /// The condition of `?:` is spelled by its value.
    Conditions,
    /// So is each operand, as its operator converts it.
    Operands,
}

/// How `sizeof(int)` is spelled in a dependent expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnownSizes {
    /// As a literal of the type that it is converted to.
    Converted,
    Literal,
    Operator,
}

const fn clang(major: u8) -> Spelling {
    Spelling {
        assumption: match major {
            ..14 => Some("no clang before 14 was checked: assuming that it spells as clang 14"),
            24.. => Some("no clang after 23 was checked: assuming that it spells as clang 23"),
            _ => None,
        },
        has_itanium_abi: true,
        has_microsoft_abi: true,
        has_gpu_languages: true,
        host_compiler: None,
        has_clang_types: true,
        has_type_traits: major >= 16,
        has_value_traits: major >= 18,
        has_kernel_bodies: major >= 21,
        has_dotted_handles: major >= 21,
        externalizes_every_variable: major >= 17,
        static_mark: StaticMark::OutsideAnonymousNamespaces,
        has_gcc_tags: false,
        tags_bare_templates: false,
        tags_internal_entities: true,
        tags_unscoped_templates: true,
        has_twin_namespaces: true,
        anonymous_hash: Some(if major < 17 { PathHash::Xxh64 } else { PathHash::Xxh3 }),
        has_restrict_methods: true,
        rebuilds_arguments: false,
        bfloat_is_a_vendor_type: major < 17,
        dropped_arguments: DroppedArguments::AsWritten,
        remembers_bounds: major >= 22,
        resolves_known_types: false,
        member_qualifiers: match major {
            ..15 => MemberQualifiers::None,
            15..22 => MemberQualifiers::Own,
            22.. => MemberQualifiers::Shared,
        },
        has_auto_codes: major >= 20,
        aliases_keep_const: major >= 20,
        spells_generic_space: major < 21,
        declared_parameters: match major {
            ..18 => DeclaredParameters::None,
            _ => DeclaredParameters::Ambiguous,
        },
        has_exact_addresses: true,
        nullptr_is_zero: true,
        sees_through_aliases: false,
        keeps_templates_apart: false,
        copies_template_parameters: false,
        compares_with_zero: false,
        deduces_characters: true,
        marks_value_expansions: true,
        qualifies_packs: true,
        marks_references: major < 17,
        types_auto_addresses: major >= 19,
        dependent_names: DependentNames::AsWritten,
        known_instances_are_names: false,
        folds_constants: false,
        substituted_constants: SubstitutedConstants::Kept,
        known_sizes: KnownSizes::Converted,
        has_negative_literals: false,
        qualifies_parameters: true,
        depth_makes_a_type: false,
    }
}

const fn gcc(major: u8) -> Spelling {
    Spelling {
        assumption: match major {
            ..12 => Some("no GCC before 12 was checked: assuming that it spells as GCC 12"),
            17.. => Some("no GCC after 16 was checked: assuming that it spells as GCC 16"),
            _ => None,
        },
        has_itanium_abi: true,
        has_microsoft_abi: false,
        has_gpu_languages: false,
        host_compiler: None,
        has_clang_types: false,
        has_type_traits: false,
        has_value_traits: false,
        has_kernel_bodies: false,
        has_dotted_handles: true,
        externalizes_every_variable: true,
        static_mark: if major < 15 { StaticMark::Everywhere } else { StaticMark::AlsoImplied },
        has_gcc_tags: true,
        tags_bare_templates: true,
        tags_internal_entities: false,
        tags_unscoped_templates: major >= 14,
        has_twin_namespaces: false,
        anonymous_hash: None,
        has_restrict_methods: false,
        rebuilds_arguments: true,
        bfloat_is_a_vendor_type: false,
        dropped_arguments: match major {
            ..13 => DroppedArguments::Ignored,
            _ => DroppedArguments::Distinct,
        },
        remembers_bounds: false,
        resolves_known_types: true,
        member_qualifiers: MemberQualifiers::Shared,
        has_auto_codes: true,
        aliases_keep_const: true,
        spells_generic_space: false,
        declared_parameters: match major {
            ..14 => DeclaredParameters::None,
            _ => DeclaredParameters::Deduced,
        },
        has_exact_addresses: false,
        nullptr_is_zero: false,
        sees_through_aliases: true,
        keeps_templates_apart: true,
        copies_template_parameters: major < 14,
        compares_with_zero: true,
        deduces_characters: true,
        marks_value_expansions: true,
        qualifies_packs: true,
        marks_references: false,
        types_auto_addresses: true,
        dependent_names: DependentNames::ByType,
        known_instances_are_names: major < 13,
        folds_constants: false,
        substituted_constants: SubstitutedConstants::Conditions,
        known_sizes: KnownSizes::Operator,
        has_negative_literals: true,
        qualifies_parameters: false,
        depth_makes_a_type: false,
    }
}

const NVCC: Spelling = Spelling {
    has_microsoft_abi: true,
    has_gpu_languages: true,
    host_compiler: Some(Compiler::gcc(12)),
    static_mark: StaticMark::Nowhere,
    tags_internal_entities: true,
    tags_unscoped_templates: true,
    tags_bare_templates: false,
    resolves_known_types: false,
    keeps_templates_apart: false,
    copies_template_parameters: false,
    compares_with_zero: false,
    deduces_characters: false,
    marks_value_expansions: false,
    qualifies_packs: false,
    dropped_arguments: DroppedArguments::Compared,
    dependent_names: DependentNames::ByPath,
    known_instances_are_names: false,
    folds_constants: true,
    substituted_constants: SubstitutedConstants::Operands,
    known_sizes: KnownSizes::Literal,
    has_negative_literals: false,
    qualifies_parameters: true,
    depth_makes_a_type: true,
    ..gcc(12)
};

const APPLE_CLANG: Spelling = Spelling {
    assumption: Some(
        "Apple's clang could not be run: assuming that it spells as clang 17, but for the slot \
         that it gives `auto`",
    ),
    has_microsoft_abi: false,
    ..clang(17)
};

const CL: Spelling = Spelling {
    assumption: Some("cl.exe could not be run: assuming that it spells as clang 23 for Windows"),
    has_itanium_abi: false,
    has_gpu_languages: false,
    anonymous_hash: None,
    ..clang(23)
};

impl Compiler {
    #[doc(hidden)]
    pub const fn spelling(self) -> Spelling {
        match self.0 {
            Family::Clang(major) => clang(major),
            Family::Gcc(major) => gcc(major),
            Family::Nvcc => NVCC,
            Family::AppleClang => APPLE_CLANG,
            Family::Cl => CL,
        }
    }
}

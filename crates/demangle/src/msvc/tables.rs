//! The codes of builtin types, calling conventions and operators, with their spellings.

use crate::support::Word;

macro_rules! builtins {
    ($($name:ident $code:literal $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin { $($name,)* }

        impl Builtin {
            /// The builtin type that `input` starts with.
            #[inline]
            pub fn starting(input: &[u8]) -> Option<Self> {
                let length = match input.first()? { b'_' => 2, b'$' => 3, _ => 1 };
                match input.get(..length)? {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// The builtin type whose code is this one byte.
            #[inline(always)]
            pub fn from_letter(letter: u8) -> Option<Self> {
                static BY_LETTER: [Option<Builtin>; 256] = {
                    let mut table = [None; 256];
                    $(if $code.len() == 1 { table[$code[0] as usize] = Some(Builtin::$name); })*
                    table
                };
                BY_LETTER[usize::from(letter)]
            }

            #[inline]
            pub fn code(self) -> &'static [u8] {
                match self { $(Self::$name => $code,)* }
            }

            #[inline(always)]
            pub fn word(self) -> &'static Word {
                static WORDS: &[Word] = &[$(Word::new($text),)*];
                &WORDS[self as usize]
            }

            #[inline]
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }
        }
    };
}

builtins! {
    SignedChar b"C" "signed char",
    Char b"D" "char",
    UnsignedChar b"E" "unsigned char",
    Short b"F" "short",
    UnsignedShort b"G" "unsigned short",
    Int b"H" "int",
    UnsignedInt b"I" "unsigned int",
    Long b"J" "long",
    UnsignedLong b"K" "unsigned long",
    Float b"M" "float",
    Double b"N" "double",
    LongDouble b"O" "long double",
    Void b"X" "void",
    Int8 b"_D" "__int8",
    UnsignedInt8 b"_E" "unsigned __int8",
    Int16 b"_F" "__int16",
    UnsignedInt16 b"_G" "unsigned __int16",
    Int32 b"_H" "__int32",
    UnsignedInt32 b"_I" "unsigned __int32",
    LongLong b"_J" "__int64",
    UnsignedLongLong b"_K" "unsigned __int64",
    Int128 b"_L" "__int128",
    UnsignedInt128 b"_M" "unsigned __int128",
    Bool b"_N" "bool",
    Auto b"_P" "auto",
    Char8 b"_Q" "char8_t",
    Char16 b"_S" "char16_t",
    DecltypeAuto b"_T" "decltype(auto)",
    Char32 b"_U" "char32_t",
    WideChar b"_W" "wchar_t",
    Nullptr b"$$T" "std::nullptr_t",
}

/// The elements of SVE's vectors, in the order of their codes from `A`.
pub const SCALABLE_ELEMENTS: [&str; 13] = [
    "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "bfloat16",
    "float16", "float32", "float64",
];

/// A calling convention, by its letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Convention(u8);

impl Convention {
    pub const CDECL: Self = Self(b'A');
    pub const THISCALL: Self = Self(b'E');
    pub const STDCALL: Self = Self(b'G');
    pub const FASTCALL: Self = Self(b'I');
    pub const VECTORCALL: Self = Self(b'Q');
    pub const SWIFT: Self = Self(b'S');
    pub const PRESERVE_MOST: Self = Self(b'U');

    #[inline]
    pub fn from_code(code: u8) -> Option<Self> {
        matches!(code, b'A'..=b'J' | b'M'..=b'Q' | b'S' | b'U'..=b'W' | b'w' | b'x')
            .then_some(Self(code))
    }

    pub fn code(self) -> u8 {
        self.0
    }

    /// llvm-undname has no word for `preserve_most` (`U`), `preserve_none` (`V`) or `__regcall`.
    #[inline]
    pub fn text(self) -> &'static str {
        match self {
            Self::CDECL | Self(b'B') => "__cdecl",
            Self(b'C' | b'D') => "__pascal",
            Self::THISCALL | Self(b'F') => "__thiscall",
            Self::STDCALL | Self(b'H') => "__stdcall",
            Self::FASTCALL | Self(b'J') => "__fastcall",
            Self(b'M' | b'N') => "__clrcall",
            Self(b'O' | b'P') => "__eabi",
            Self::VECTORCALL => "__vectorcall",
            Self(b'S') => "__attribute__((__swiftcall__)) ",
            Self(b'W') => "__attribute__((__swiftasynccall__)) ",
            _ => "",
        }
    }
}

macro_rules! operators {
    ($($name:ident $code:literal $text:literal,)*) => {
        /// An operator or a special name: what follows `?` in place of an identifier.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator { $($name,)* }

        impl Operator {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The operator that `input` starts with.
            #[inline]
            pub fn starting(input: &[u8]) -> Option<Self> {
                let length = match input {
                    [b'_', b'_' | b'R', ..] => 3,
                    [b'_', ..] => 2,
                    _ => 1,
                };
                Self::from_code(input.get(..length)?)
            }

            /// The operator with this code, such as `H` or `_U`.
            #[inline]
            pub fn from_code(code: &[u8]) -> Option<Self> {
                match code {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub fn code(self) -> &'static [u8] {
                match self { $(Self::$name => $code,)* }
            }

            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }
        }
    };
}

operators! {
    Constructor b"0" "",
    Destructor b"1" "~",
    New b"2" "operator new",
    Delete b"3" "operator delete",
    Assign b"4" "operator=",
    ShiftRight b"5" "operator>>",
    ShiftLeft b"6" "operator<<",
    Not b"7" "operator!",
    Equal b"8" "operator==",
    NotEqual b"9" "operator!=",
    Subscript b"A" "operator[]",
    Conversion b"B" "operator",
    Arrow b"C" "operator->",
    Star b"D" "operator*",
    Increment b"E" "operator++",
    Decrement b"F" "operator--",
    Minus b"G" "operator-",
    Plus b"H" "operator+",
    Ampersand b"I" "operator&",
    ArrowStar b"J" "operator->*",
    Divide b"K" "operator/",
    Remainder b"L" "operator%",
    Less b"M" "operator<",
    LessEqual b"N" "operator<=",
    Greater b"O" "operator>",
    GreaterEqual b"P" "operator>=",
    Comma b"Q" "operator,",
    Call b"R" "operator()",
    Complement b"S" "operator~",
    Xor b"T" "operator^",
    Or b"U" "operator|",
    LogicalAnd b"V" "operator&&",
    LogicalOr b"W" "operator||",
    MultiplyAssign b"X" "operator*=",
    PlusAssign b"Y" "operator+=",
    MinusAssign b"Z" "operator-=",
    DivideAssign b"_0" "operator/=",
    RemainderAssign b"_1" "operator%=",
    ShiftRightAssign b"_2" "operator>>=",
    ShiftLeftAssign b"_3" "operator<<=",
    AndAssign b"_4" "operator&=",
    OrAssign b"_5" "operator|=",
    XorAssign b"_6" "operator^=",
    Vftable b"_7" "`vftable'",
    Vbtable b"_8" "`vbtable'",
    VirtualCall b"_9" "`vcall'",
    Typeof b"_A" "`typeof'",
    Guard b"_B" "`local static guard'",
    VbaseDestructor b"_D" "`vbase dtor'",
    VectorDeletingDestructor b"_E" "`vector deleting dtor'",
    DefaultConstructorClosure b"_F" "`default ctor closure'",
    ScalarDeletingDestructor b"_G" "`scalar deleting dtor'",
    VectorConstructorIterator b"_H" "`vector ctor iterator'",
    VectorDestructorIterator b"_I" "`vector dtor iterator'",
    VectorVbaseConstructorIterator b"_J" "`vector vbase ctor iterator'",
    DisplacementMap b"_K" "`virtual displacement map'",
    EhVectorConstructorIterator b"_L" "`eh vector ctor iterator'",
    EhVectorDestructorIterator b"_M" "`eh vector dtor iterator'",
    EhVectorVbaseConstructorIterator b"_N" "`eh vector vbase ctor iterator'",
    CopyConstructorClosure b"_O" "`copy ctor closure'",
    BaseClassArray b"_R2" "`RTTI Base Class Array'",
    ClassHierarchy b"_R3" "`RTTI Class Hierarchy Descriptor'",
    ObjectLocator b"_R4" "`RTTI Complete Object Locator'",
    LocalVftable b"_S" "`local vftable'",
    LocalVftableClosure b"_T" "`local vftable ctor closure'",
    NewArray b"_U" "operator new[]",
    DeleteArray b"_V" "operator delete[]",
    PlacementDeleteClosure b"_X" "`placement delete closure'",
    PlacementDeleteArrayClosure b"_Y" "`placement delete[] closure'",
    ManagedVectorConstructorIterator b"__A" "`managed vector ctor iterator'",
    ManagedVectorDestructorIterator b"__B" "`managed vector dtor iterator'",
    EhVectorCopyIterator b"__C" "`EH vector copy ctor iterator'",
    EhVectorVbaseCopyIterator b"__D" "`EH vector vbase copy ctor iterator'",
    DynamicInitializer b"__E" "`dynamic initializer for ",
    AtexitDestructor b"__F" "`dynamic atexit destructor for ",
    VectorCopyIterator b"__G" "`vector copy ctor iterator'",
    VectorVbaseCopyIterator b"__H" "`vector vbase copy constructor iterator'",
    ManagedVectorVbaseCopyIterator b"__I" "`managed vector vbase copy constructor iterator'",
    ThreadGuard b"__J" "`local static thread guard'",
    CoAwait b"__L" "operator co_await",
    Spaceship b"__M" "operator<=>",
}

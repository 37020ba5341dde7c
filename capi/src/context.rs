//! What each function of the C API does, in safe code.

use std::ffi::{CStr, CString, c_int};
use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use kmangle::{
    Demangler, Error, ErrorKind, Gpu, Language, MangleError, MangleErrorKind, MangleOptions,
    Mangler, Part, Role, Style,
};

/// The failures of `enum kmangle_status`.
#[derive(Clone, Copy)]
pub enum Status {
    NotMangled = -1,
    Invalid = -2,
    Limit = -3,
    Absent = -4,
    Refused = -5,
    BadArgument = -6,
    Internal = -7,
}

impl Status {
    pub fn of(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::NotMangled => Self::NotMangled,
            kind if kind.is_limit() => Self::Limit,
            _ => Self::Invalid,
        }
    }
}

/// `enum kmangle_part`: from 0, the stretches of the text.
const STRETCHES: [Part; 6] =
    [Part::Scope, Part::Name, Part::TemplateArgs, Part::Params, Part::ReturnType, Part::Qualifiers];
const ENTITY: c_int = 32;
const ROLE: c_int = 33;
const TU_ID: c_int = 34;
const ABI: c_int = 35;

pub struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn bad_argument(message: impl Display) -> Self {
        Self::new(Status::BadArgument, message)
    }

    fn absent() -> Self {
        Self::new(Status::Absent, "the symbol has no such part")
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(Status::of(error.kind()), error)
    }
}

impl From<MangleError> for Failure {
    fn from(error: MangleError) -> Self {
        let status = match error.kind() {
            MangleErrorKind::Options => Status::BadArgument,
            MangleErrorKind::Symbol(kind) => Status::of(kind),
            _ => Status::Refused,
        };
        Self::new(status, error)
    }
}

/// `kmangle_context`.
#[derive(Default)]
pub struct Context {
    demangler: Demangler,
    mangling: MangleOptions,
    error: Option<CString>,
}

impl Context {
    pub fn error(&self) -> &CStr {
        self.error.as_deref().unwrap_or_default()
    }

    /// Keeps the message of a failure, and gives the length or the status to return.
    pub fn conclude(&mut self, result: Result<usize, Failure>) -> isize {
        self.error = None;
        result.map_or_else(
            |Failure { status, message }| {
                self.error = CString::new(message).ok();
                status as isize
            },
            usize::cast_signed,
        )
    }

    /// Changes nothing if it fails.
    pub fn set(&mut self, option: &str, value: &str) -> Result<(), Failure> {
        let (mut options, mut mangling) = (self.demangler.options().clone(), self.mangling.clone());
        let switch = || one_of(value, &[("0", false), ("1", true)]);
        match option {
            "style" => {
                options.style = one_of(value, &[("llvm", Style::Llvm), ("gnu", Style::Gnu)])?
            }
            "gpu" => {
                let modes = [("annotate", Gpu::Annotate), ("strip", Gpu::Strip), ("raw", Gpu::Raw)];
                options.gpu = one_of(value, &modes)?;
            }
            "short" => options.short = Some(number(value)?).filter(|&width| width > 0),
            "params" => options.params = switch()?,
            "types" => options.types = switch()?,
            "target" => mangling.target = Some(value.parse().map_err(Failure::bad_argument)?),
            "language" => {
                use Language::{C, Cpp, Cuda, Hip, OpenCl};
                let languages =
                    [("c++", Cpp), ("cuda", Cuda), ("hip", Hip), ("opencl", OpenCl), ("c", C)];
                mangling.language = Some(one_of(value, &languages)?);
            }
            "role" => mangling.role = Some(role(value)?),
            "rdc" => mangling.rdc = switch()?,
            "compiler" => {
                options.compiler = Some(value.parse().map_err(Failure::bad_argument)?);
                mangling.compiler = options.compiler;
            }
            "nvcc" => mangling.nvcc = switch()?,
            "cuid" => (mangling.cuid, mangling.tu_id) = (Some(value.into()), None),
            "tu-id" => (mangling.cuid, mangling.tu_id) = (None, Some(value.into())),
            "source" => mangling.source = Some(value.into()),
            "block" => mangling.block = Some(number(value)?),
            "parameter" => mangling.parameter = Some(number(value)?),
            "max-input" => options.limits.input = number(value)?,
            "max-output" => options.limits.output = number(value)?,
            "max-depth" => options.limits.depth = number(value)?,
            "max-steps" => options.limits.steps = number(value)?,
            _ => return Err(Failure::bad_argument(format_args!("there is no option `{option}`"))),
        }
        mangling.limits = options.limits;
        Mangler::new(mangling.clone()).map_err(Failure::bad_argument)?;
        (self.demangler, self.mangling) = (Demangler::new(options), mangling);
        Ok(())
    }

    pub fn demangle(&mut self, symbol: &[u8]) -> Result<&[u8], Failure> {
        Ok(self.demangler.demangle_bytes(symbol)?)
    }

    pub fn part(&mut self, symbol: &[u8], part: c_int) -> Result<String, Failure> {
        if part == ROLE {
            return Ok(self.demangler.role(symbol)?.as_str().into());
        }
        let symbol = self.demangler.parse(symbol)?;
        let text = match part {
            ENTITY => symbol.entity(),
            TU_ID => symbol.tu_id(),
            ABI => Some(symbol.abi().as_str()),
            _ => symbol.part(stretch(part)?),
        };
        text.map(String::from).ok_or_else(Failure::absent)
    }

    pub fn range(&mut self, symbol: &[u8], part: c_int) -> Result<Range<usize>, Failure> {
        self.demangler.parse(symbol)?.range(stretch(part)?).ok_or_else(Failure::absent)
    }

    pub fn signature(&mut self, symbol: &[u8]) -> Result<String, Failure> {
        serde_json::to_string(&self.demangler.view(symbol)?)
            .map_err(|error| Failure::new(Status::Internal, error))
    }

    pub fn alternatives(&mut self, symbol: &[u8]) -> Result<String, Failure> {
        serde_json::to_string(self.demangler.parse(symbol)?.alternatives())
            .map_err(|error| Failure::new(Status::Internal, error))
    }

    pub fn sibling(&mut self, symbol: &str, name: &str) -> Result<String, Failure> {
        let mut options = self.mangling.clone();
        options.role = Some(role(name)?);
        self.demangler.role(symbol)?;
        Ok(Mangler::new(options)?.mangle(symbol)?.symbol().into())
    }

    pub fn mangle(&self, input: &str) -> Result<String, Failure> {
        Ok(Mangler::new(self.mangling.clone())?.mangle(input)?.symbol().into())
    }
}

fn stretch(part: c_int) -> Result<Part, Failure> {
    let known = usize::try_from(part).ok().and_then(|index| STRETCHES.get(index).copied());
    known
        .ok_or_else(|| Failure::bad_argument(format_args!("part {part} is no stretch of the text")))
}

fn role(name: &str) -> Result<Role, Failure> {
    Role::from_name(name)
        .ok_or_else(|| Failure::bad_argument(format_args!("there is no role `{name}`")))
}

fn number<T: FromStr>(value: &str) -> Result<T, Failure> {
    value
        .parse()
        .map_err(|_| Failure::bad_argument(format_args!("`{value}` is no number in range")))
}

fn one_of<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, Failure> {
    choices.iter().find(|(name, _)| *name == value).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        Failure::bad_argument(format_args!("`{value}` is none of {}", names.join(", ")))
    })
}

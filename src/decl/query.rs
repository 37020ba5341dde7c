//! Comparing a source name with demangled ones, as types and values, with no header at hand.

use alloc::vec::Vec;

use super::error::{DeclError, Outcome};
use super::lex::Name;
use super::model::List;
use super::unit::Mode;
use super::{Language, Settings, Target, Unit};

/// One part of a qualified name.
pub(super) struct Component {
    pub name: Name,
    pub args: Option<List>,
}

pub(super) struct Written {
    pub is_global: bool,
    pub components: Vec<Component>,
}

/// A name such as `ns::axpy<float, 2*2>`. It may leave out leading scopes and trailing arguments.
pub(crate) struct Query {
    /// The name as CUDA and as HIP read it: their vector types differ.
    readings: Vec<(Unit, Written)>,
}

impl Query {
    pub fn new(expression: &str, target: Target) -> Result<Self, DeclError> {
        let read = |language| {
            let mut unit = Unit::new(Settings {
                target,
                language,
                source: None,
                limits: crate::Limits::default(),
            });
            let written = unit.written_name(expression)?;
            Outcome::Ok((unit, written))
        };
        Ok(Self { readings: Vec::from([read(Language::Cuda)?, read(Language::Hip)?]) })
    }

    /// The last identifier.
    pub fn name(&self) -> &str {
        self.readings[0].1.components.last().map_or("", |last| &last.name)
    }

    /// Whether it names `name`, which is a demangled scope, name and template arguments.
    pub fn matches(&mut self, name: &str) -> bool {
        self.readings
            .iter_mut()
            .any(|(unit, wanted)| unit.written_name(name).is_ok_and(|found| wanted.covers(&found)))
    }
}

impl Written {
    fn covers(&self, found: &Self) -> bool {
        let Some(start) = found.components.len().checked_sub(self.components.len()) else {
            return false;
        };
        (start == 0 || !self.is_global)
            && self.components.iter().zip(&found.components[start..]).all(|(wanted, found)| {
                let has_arguments =
                    |args: &List| found.args.as_ref().is_some_and(|found| found.starts_with(args));
                wanted.name == found.name && wanted.args.as_ref().is_none_or(has_arguments)
            })
    }
}

impl Unit {
    fn written_name(&mut self, text: &str) -> Outcome<Written> {
        self.read(text, Mode::Query, |unit, input| unit.unresolved_name(input))
    }
}

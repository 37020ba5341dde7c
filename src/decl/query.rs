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
            let written = unit.written_name(expression, false)?;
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
        self.readings.iter_mut().any(|(unit, wanted)| {
            unit.written_name(name, true).is_ok_and(|found| wanted.covers(&found))
        })
    }
}

impl Written {
    fn covers(&self, found: &Self) -> bool {
        let (Some((name, scopes)), Some((own, found))) =
            (self.components.split_last(), found.components.split_last())
        else {
            return false;
        };
        let mut found = found.iter().rev();
        let is_covered = name.covers(own)
            && scopes.iter().rev().all(|wanted| {
                let next = found.find(|found| found.name == wanted.name || !found.is_version());
                next.is_some_and(|found| wanted.covers(found))
            });
        is_covered && (!self.is_global || found.all(Component::is_version))
    }
}

impl Component {
    fn covers(&self, found: &Self) -> bool {
        let has_arguments =
            |args: &List| found.args.as_ref().is_some_and(|own| own.starts_with(args));
        self.name == found.name && self.args.as_ref().is_none_or(has_arguments)
    }

    /// Whether it is named as the inline namespaces are that libraries keep their versions in:
    /// `__1`, `_V2`, `v3`, `CUB_200400_800_NS`. Source leaves those out.
    fn is_version(&self) -> bool {
        let number = self.name.trim_start_matches('_').trim_start_matches(['v', 'V']);
        self.name.ends_with("_NS")
            || number.starts_with(|c: char| c.is_ascii_digit()) && self.args.is_none()
    }
}

impl Unit {
    fn written_name(&mut self, text: &str, is_symbol: bool) -> Outcome<Written> {
        self.read(text, Mode::Query, |unit, input| unit.unresolved_name(input, is_symbol))
    }
}

#[cfg(test)]
mod tests {
    use super::Query;

    fn matches(expression: &str, name: &str) -> bool {
        Query::new(expression, "x86_64-linux-gnu".parse().unwrap()).unwrap().matches(name)
    }

    #[test]
    fn arguments_are_compared_as_types_and_values() {
        assert!(matches("ns::axpy<float, 2*2>", "ns::axpy<float, 4u>"));
        assert!(matches("k<size_t, const V*>", "k<unsigned long, V const*>"));
        assert!(matches("k<Tile<int, 1 << 3>, 2>", "k<Tile<int, 8ul>, (Mode)2>"));
        assert!(matches("k<float4>", "k<HIP_vector_type<float, 4u>>"));
        assert!(matches("k<float4>", "k<float4>"));
        assert!(!matches("axpy<float, 5>", "ns::axpy<float, 4>"));
        assert!(!matches("k<long long>", "k<long>"));
    }

    #[test]
    fn scopes_and_arguments_may_be_left_out() {
        assert!(matches("axpy<float>", "a::(anonymous namespace)::axpy<float, 4>"));
        assert!(matches("::cub::scan", "cub::CUB_101702_800_NS::scan<int>"));
        assert!(!matches("::axpy", "ns::axpy"));
        assert!(!matches("ns::axpy", "ns::detail::axpy"));
        assert!(!matches("ns", "ns::v2"));
    }

    #[test]
    fn an_argument_that_source_cannot_name_spoils_no_other() {
        let name = "each<float, run<int>(int, char)::'lambda'(int)>";
        assert!(matches("each", name) && matches("each<float>", name));
        assert!(!matches("each<float, int>", name));
    }
}

//! A share of rows that must pass, with its misses grouped by kind.

use std::collections::BTreeMap;
use std::fmt;

pub struct Rate {
    name: &'static str,
    /// In percent.
    least: f64,
    rows: usize,
    /// For each kind of miss, how many there were and the shortest.
    misses: BTreeMap<String, (usize, String)>,
}

impl Rate {
    pub fn new(name: &'static str, least: f64) -> Self {
        Self { name, least, rows: 0, misses: BTreeMap::new() }
    }

    /// Counts a row, which is a miss if it has a kind of miss.
    pub fn count(&mut self, input: &str, miss: Option<impl ToString>) {
        self.rows += 1;
        let Some(kind) = miss else { return };
        let (count, shortest) = self.misses.entry(kind.to_string()).or_insert((0, input.into()));
        *count += 1;
        if input.len() < shortest.len() {
            *shortest = input.into();
        }
    }

    fn passed(&self) -> usize {
        self.rows - self.misses.values().map(|(count, _)| count).sum::<usize>()
    }

    fn percent(&self) -> f64 {
        100.0 * self.passed() as f64 / self.rows as f64
    }

    /// A rate of no rows does not hold.
    pub fn holds(&self) -> bool {
        self.percent() >= self.least
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, least, rows, .. } = self;
        let verdict = if self.holds() { "ok" } else { "SHORT" };
        let (passed, percent) = (self.passed(), self.percent());
        writeln!(f, "  {verdict:5} {percent:7.3}% ({passed} of {rows}, least {least}%)  {name}")?;
        self.misses.iter().try_for_each(|(kind, (count, shortest))| {
            writeln!(f, "        {count:5}  {kind}: {shortest:.120}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_holds_at_its_least_and_not_below() {
        let mut rate = Rate::new("half", 50.0);
        assert!(!rate.holds());
        rate.count("a", None::<&str>);
        rate.count("b", Some("wrong"));
        assert!(rate.holds());
        rate.count("c", Some("wrong"));
        assert!(!rate.holds());
    }
}

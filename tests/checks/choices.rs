//! A repeatable source of decisions.

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

/// Decisions from a seed, or spelled out by a fuzzer's bytes.
pub enum Choices<'a> {
    Random(Rng),
    /// One byte for each decision, and the first option once they run out.
    Given(&'a [u8]),
}

impl Choices<'_> {
    pub fn seeded(seed: u64) -> Self {
        Self::Random(Rng::with_seed(seed))
    }

    /// Decisions that follow from `input`, so that a saved input needs no settings beside it.
    pub fn for_input(input: &[u8]) -> Self {
        Self::seeded(xxh3_64(input))
    }

    pub fn below(&mut self, count: usize) -> usize {
        match self {
            Self::Random(rng) => rng.u64(..count as u64) as usize,
            Self::Given(bytes) => bytes.split_off_first().map_or(0, |&it| usize::from(it) % count),
        }
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<'a, T>(&mut self, options: &'a [T]) -> &'a T {
        &options[self.below(options.len())]
    }
}

//! Filtering running text.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::num::NonZero;

use kmangle::{Demangler, Filter, Gpu};

use super::{Choices, options};

/// The output is the input with some symbols replaced, however the input is cut into reads.
pub fn filter(input: &[u8]) {
    let mut choices = Choices::for_input(input);
    let options = options(|it| {
        it.gpu = *choices.pick(&[Gpu::Annotate, Gpu::Annotate, Gpu::Strip, Gpu::Raw]);
        it.params = !choices.one_in(4);
        it.limits.input = *choices.pick(&[8, 40, 4096, 4096]);
    });
    let filter = Filter::new(options.clone()).jobs(NonZero::<usize>::MIN);

    let (mut whole, mut in_pieces) = (Vec::new(), Vec::new());
    filter.run(input, &mut whole).unwrap();
    let longest = *choices.pick(&[1, 3, 17, 100]);
    let lines = 1..=1 + input.iter().filter(|&&byte| byte == b'\n').count() as u64;
    let refused = |line, _: &[u8], _| assert!(lines.contains(&line));
    filter.run_strict(Trickle { input, longest, choices }, &mut in_pieces, refused).unwrap();

    assert!(whole == in_pieces, "{} became {}", whole.escape_ascii(), in_pieces.escape_ascii());
    let is_faithful = only_symbols_differ(input, &whole, &mut Demangler::new(options));
    assert!(is_faithful, "text outside a symbol changed: {}", whole.escape_ascii());
}

/// Searches for an alignment in which each byte is copied, or is in a word that is demangled.
/// It knows nothing of how the filter finds words.
fn only_symbols_differ(input: &[u8], output: &[u8], demangler: &mut Demangler) -> bool {
    let (mut open, mut seen) = (vec![(0, 0, false)], HashSet::new());
    let mut words = HashMap::new();
    while let Some(state @ (from, to, as_symbol)) = open.pop() {
        if (from, to) == (input.len(), output.len()) {
            return true;
        } else if from == input.len() || !seen.insert(state) {
            continue;
        }
        if !as_symbol {
            open.push((from, to, true));
            open.extend((output.get(to) == Some(&input[from])).then_some((
                from + 1,
                to + 1,
                false,
            )));
            continue;
        }
        let words = words.entry(from).or_insert_with(|| words_at(input, from, demangler));
        let fitting = words.iter().filter(|(_, text)| output[to..].starts_with(text));
        open.extend(fitting.map(|(end, text)| (*end, to + text.len(), false)));
    }
    false
}

/// The end and the text of each symbol that starts at `from`.
fn words_at(input: &[u8], from: usize, demangler: &mut Demangler) -> Vec<(usize, Vec<u8>)> {
    let ends = (from + 1..=input.len()).take_while(|&end| input[end - 1] != b'\n');
    ends.filter(|&end| input.get(end).is_none_or(|it| !it.is_ascii_alphanumeric()))
        .filter_map(|end| Some((end, demangler.demangle_word(&input[from..end])?.to_vec())))
        .collect()
}

/// Hands over its input a few bytes at a time.
struct Trickle<'a> {
    input: &'a [u8],
    longest: usize,
    choices: Choices<'a>,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1 + self.choices.below(self.longest));
        self.input.read(&mut buffer[..length])
    }
}

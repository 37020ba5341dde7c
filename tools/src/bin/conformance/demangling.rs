//! The rates of reading symbols, of printing them as the reference tools do, and of re-encoding.

use kmangle::{Demangler, Gpu, Options, Style};

use crate::corpus::Corpus;
use crate::faults::{self, Fault};
use crate::mangling;
use crate::rate::Rate;

pub fn itanium(corpus: &Corpus) -> Vec<Rate> {
    let llvm = corpus.rows().map(|[symbol, llvm]| [symbol, llvm]);
    let llvm = llvm.filter(|[symbol, _]| !faults::llvm_may_misbind(symbol));
    let gnu = corpus.rows().map(|[symbol, _, gnu]| [symbol, gnu]);
    let mut rates = vec![read(corpus, 99.95)];
    // The plain rates count the references' faults against us. Their floors catch a regression
    // that hides among rows that look like a known fault.
    let llvm_rates = [
        Rate::new("equal to LLVM, where it cannot bind in the wrong template", 99.6),
        Rate::new("the same, leaving out LLVM's other known faults", 99.95),
    ];
    rates.extend(compare(llvm, Style::Llvm, &*faults::LLVM, llvm_rates));
    let gnu_rates = [
        Rate::new("equal to GNU", 99.65),
        Rate::new("the same, leaving out GNU's known faults", 99.8),
    ];
    rates.extend(compare(gnu, Style::Gnu, &*faults::GNU, gnu_rates));
    rates.extend(mangling::round_trip(corpus));
    rates
}

pub fn itanium_suite(corpus: &Corpus) -> Vec<Rate> {
    vec![read(corpus, 98.0)]
}

pub fn msvc(corpus: &Corpus) -> Vec<Rate> {
    let mut equal = Rate::new("equal to llvm-undname", 99.95);
    undname_misses(corpus).for_each(|(symbol, miss)| equal.count(symbol, miss));
    [read(corpus, 99.9), equal].into_iter().chain(mangling::round_trip(corpus)).collect()
}

pub fn msvc_suite(corpus: &Corpus) -> Vec<Rate> {
    let mut equal = Rate::new("equal to llvm-undname, but for trailing text that it drops", 99.95);
    for (symbol, miss) in undname_misses(corpus) {
        equal.count(symbol, miss.filter(|&miss| miss != TRAILING_TEXT));
    }
    vec![read(corpus, 99.9), equal]
}

const TRAILING_TEXT: &str = "trailing text";

/// Each symbol that llvm-undname reads, with the kind of difference if there is one.
fn undname_misses(corpus: &Corpus) -> impl Iterator<Item = (&str, Option<&'static str>)> {
    let mut demangler = raw(Style::Llvm);
    let rows = corpus.rows().filter(|[_, reference]| !reference.is_empty());
    rows.map(move |[symbol, reference]| match demangler.demangle(symbol) {
        Ok(text) if text == reference => (symbol, None),
        Ok(text) if text.starts_with(reference) => (symbol, Some(TRAILING_TEXT)),
        Ok(_) => (symbol, faults::find(&*faults::UNDNAME, symbol).or(Some("unexplained"))),
        Err(_) => (symbol, Some("refused")),
    })
}

pub fn gpu_names(corpus: &Corpus) -> Vec<Rate> {
    let mut right = Rate::new("role, entity and TU id right", 100.0);
    let mut demangler = Demangler::default();
    for [input, _, _, _, role, entity, tu_id] in corpus.rows() {
        let miss = match demangler.parse(input) {
            Err(_) => Some("refused"),
            Ok(symbol) if symbol.role().as_str() != role => Some("role"),
            Ok(symbol) if symbol.entity().unwrap_or("") != entity => Some("entity"),
            Ok(symbol) => (symbol.tu_id().unwrap_or("") != tu_id).then_some("TU id"),
        };
        right.count(input, miss);
    }
    vec![right]
}

pub fn reported_symbols(corpus: &Corpus) -> Vec<Rate> {
    let mut right = Rate::new("right", 100.0);
    let mut stripping = Options::default();
    stripping.gpu = Gpu::Strip;
    let mut demanglers = [Demangler::default(), raw(Style::Llvm), Demangler::new(stripping)];
    for [input, kind, expected, must_contain] in corpus.rows() {
        let texts =
            demanglers.each_mut().map(|demangler| demangler.demangle(input).unwrap_or(input));
        let is_right =
            texts[0].contains(must_contain) && (expected.is_empty() || texts.contains(&expected));
        right.count(input, (!is_right).then_some(kind));
    }
    vec![right]
}

fn raw(style: Style) -> Demangler {
    let mut options = Options::default();
    (options.gpu, options.style) = (Gpu::Raw, style);
    Demangler::new(options)
}

fn read(corpus: &Corpus, least: f64) -> Rate {
    let mut read = Rate::new("read", least);
    let mut demangler = Demangler::default();
    for [symbol] in corpus.rows() {
        read.count(symbol, demangler.demangle(symbol).err().map(|error| error.kind()));
    }
    read
}

/// Counts the rows that the reference reads in `all`, and in `fair` unless a fault explains a miss.
fn compare<'a>(
    rows: impl Iterator<Item = [&'a str; 2]>,
    style: Style,
    faults: &[Fault],
    [mut all, mut fair]: [Rate; 2],
) -> [Rate; 2] {
    let mut demangler = raw(style);
    for [symbol, reference] in rows.filter(|[_, reference]| !reference.is_empty()) {
        let (miss, fault) = match demangler.demangle(symbol) {
            Ok(text) if text == reference => (None, None),
            Ok(_) => (Some("unexplained"), faults::find(faults, symbol)),
            Err(_) => (Some("refused"), None),
        };
        all.count(symbol, fault.or(miss));
        if fault.is_none() {
            fair.count(symbol, miss);
        }
    }
    [all, fair]
}

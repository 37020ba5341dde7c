//! A warm demangler allocates nothing, and the filter's memory does not grow with its input.

use std::io::{self, Read};
use std::num::NonZero;

use allocation_counter::measure;
use kmangle::{Demangler, Filter, Gpu, Options, Style};

fn symbols() -> Vec<&'static str> {
    let listings = [
        include_str!("filter/tools/nm.txt"),
        include_str!("filter/tools/nm-amdgpu.txt"),
        include_str!("filter/tools/nm-coff.txt"),
        "_Z25__device_stub__Z5plainPfiPfi\n_RNvCs1234_3foo3bar\n_ZN1AcvT_IiEEv\n_Z1qIJRicEEvDpOT_\n_Z3f",
    ];
    listings
        .iter()
        .flat_map(|text| text.lines())
        .filter_map(|line| line.split(' ').next_back())
        .collect()
}

#[test]
fn a_warm_demangler_allocates_nothing() {
    let symbols = symbols();
    for (style, gpu) in
        [(Style::Llvm, Gpu::Annotate), (Style::Gnu, Gpu::Raw), (Style::Llvm, Gpu::Strip)]
    {
        let mut options = Options::default();
        (options.style, options.gpu) = (style, gpu);
        let (mut demangler, mut text) = (Demangler::new(options), String::new());
        let mut read = |symbol: &str| {
            text.clear();
            _ = demangler.role(symbol);
            _ = demangler.entity(symbol);
            demangler.demangle_into(symbol, &mut text).is_ok()
        };
        // Twice, since buffers may change places from one symbol to the next.
        assert!(symbols.repeat(2).into_iter().filter(|symbol| read(symbol)).count() > 80);
        for symbol in &symbols {
            assert_eq!(measure(|| _ = read(symbol)).count_total, 0, "{symbol}, {style:?}, {gpu:?}");
        }
    }
}

#[test]
fn the_filter_needs_no_newlines_to_keep_its_memory_small() {
    let filter = Filter::default().jobs(NonZero::<usize>::MIN);
    let endless_word = || io::repeat(b'?').take(16 << 20);
    let held = measure(|| filter.run(endless_word(), io::sink()).unwrap()).bytes_max;
    assert!(held < 8 << 20, "{held} bytes");

    let [short, long] = [30_000, 90_000].map(|count| {
        let input = "_Z1fv ".repeat(count);
        measure(|| filter.run(input.as_bytes(), io::sink()).unwrap()).bytes_max
    });
    assert!(long < short + short / 10, "{short} bytes, then {long}");
}

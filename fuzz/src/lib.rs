//! The checks of `tests/checks`, and what joins one to libFuzzer.

#[path = "../../tests/checks/mod.rs"]
mod checks;

use std::cell::RefCell;

pub use checks::*;
use libfuzzer_sys::Corpus;

/// Makes a program of a function that takes bytes.
#[macro_export]
macro_rules! target {
    ($check:expr) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| -> libfuzzer_sys::Corpus {
            $check(input);
            $crate::verdict()
        });
    };
}

/// Keeps the input if it took some edge more often than any before it, by a power of two.
///
/// libFuzzer would find that out too, but a counter at a time, which takes half as long as the check.
pub fn verdict() -> Corpus {
    thread_local!(static MOST: RefCell<Vec<u8>> = RefCell::new(vec![0; counters().len()]));
    MOST.with_borrow_mut(|most| {
        let pairs = most.iter().zip(counters());
        if pairs.fold(0, |excess, (&most, count)| excess | count.saturating_sub(most)) == 0 {
            return Corpus::Reject;
        }
        for (most, &count) in most.iter_mut().zip(counters()) {
            *most |= u8::MAX.unbounded_shr(count.leading_zeros());
        }
        Corpus::Keep
    })
}

fn counters() -> &'static [u8] {
    unsafe extern "C" {
        static __start___sancov_cntrs: u8;
        static __stop___sancov_cntrs: u8;
    }
    let (start, stop) = (&raw const __start___sancov_cntrs, &raw const __stop___sancov_cntrs);
    // SAFETY: the linker puts the two around the counters, and only a check changes those.
    unsafe { std::slice::from_raw_parts(start, stop.addr() - start.addr()) }
}

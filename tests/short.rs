//! Short names. Each symbol is clang's or nvcc's; the comment or the text shows its source.

use kmangle::{Demangler, Options};

/// `amrex::launch_global` over a lambda of `ParallelFor` over a lambda of the user's.
const AMREX: &str = "_ZN5amrex13launch_globalILi256EZNS_11ParallelForILi256EiZN12_GLOBAL__N_116ResizeRandomSeedEmEUliE_vEENSt9enable_ifIXsr19MaybeDeviceRunnableIT1_EE5valueEvE4typeERKNS_3Gpu10KernelInfoET0_OS5_EUlvE_EEvSC_.intern.d7af845c30f8642d.kd";
const NVCC_LAMBDA: &str =
    "_Z2tkI17__nv_dl_wrapper_tI11__nv_dl_tagIPFviEXadL_Z4hostiEELj1EEJiEEEvT_";
const MSVC_VECTOR: &str = "??$emplace_back@AEBM@?$vector@MV?$allocator@M@std@@@std@@QEAA?A_TAEBM@Z";

fn short(symbol: &str, width: usize) -> String {
    let mut options = Options::default();
    options.short = Some(width);
    Demangler::new(options).demangle(symbol).unwrap().to_owned()
}

#[test]
fn a_name_that_fits_loses_only_its_return_type() {
    assert_eq!(
        short("_ZN2ns19__device_stub__axpyIfEEvT_PS1_PKS1_", 80),
        "ns::axpy<float>(float, float*, float const*) [stub]"
    );
}

#[test]
fn standard_types_are_spelled_as_in_source() {
    let string = "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
    assert_eq!(short(&format!("_Z4nameB5cxx11RK{string}"), 80), "name(std::string const&)");
    assert_eq!(short("_Z1fSs", 80), "f(std::string)");
    assert_eq!(short("_Z1fSsy", 18), "f(std::string, …)");
    assert_eq!(short("_Z1fSt3mapIifSt4lessIiESaISt4pairIKifEEE", 80), "f(std::map<int, float>)");
    assert_eq!(
        short(MSVC_VECTOR, 80),
        "std::vector<float>::emplace_back<float const &>(float const &)"
    );
}

#[test]
fn an_argument_that_only_looks_like_a_default_stays() {
    assert_eq!(short("_Z1fSt3setIiSt4lessIvESaIiEE", 80), "f(std::set<int, std::less<void>>)");
    assert_eq!(short("_Z4sortIiSt4lessIiEEvv", 80), "sort<int, std::less<int>>()");
}

#[test]
fn noise_namespaces_go() {
    assert_eq!(short("_ZN3cub16_V_300200_SM_8006detail6KernelEv", 80), "cub::Kernel()");
}

#[test]
fn the_function_that_holds_the_users_lambda_outlasts_the_library() {
    let text = short(AMREX, 70);
    assert!(text.contains("launch_global<") && text.contains("ResizeRandomSeed"), "{text}");
    assert!(!text.contains("ParallelFor"), "{text}");
    assert!(text.ends_with(" [descriptor]"), "{text}");
}

#[test]
fn nvccs_wrapper_is_named_after_its_lambda() {
    assert_eq!(short(NVCC_LAMBDA, 28), "tk<host::'extended-lambda1'>");
}

#[test]
fn an_unexpanded_pack_keeps_its_dots() {
    assert_eq!(
        short("_ZZ1fvENKUlDpOT_E_clIJEEEDaS1_", 80),
        "f()::'lambda'(auto&&...)::operator()<>() const"
    );
}

#[test]
fn every_width_is_kept_with_balanced_brackets() {
    for symbol in [AMREX, NVCC_LAMBDA, MSVC_VECTOR, "_Z4pickIiEPFvT_Ev.cold", "c_kernel.kd"] {
        for width in 1..200 {
            let text = short(symbol, width);
            assert!((1..=width).contains(&text.chars().count()), "{width}: {text}");
            for [open, close] in [['<', '>'], ['(', ')'], ['[', ']']] {
                assert_eq!(text.matches(open).count(), text.matches(close).count(), "{text}");
            }
        }
    }
}

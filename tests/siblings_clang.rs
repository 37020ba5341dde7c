//! From the stubs that clang emits for the host to the kernels that it emits for the device.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use kmangle::{MangleOptions, Mangler, Role, Symbol};

/// Kernels of every kind of linkage.
const SOURCE: &str = r#"
#define __global__ __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
extern "C" int cudaSetupArgument(const void*, unsigned long, unsigned long);
extern "C" int cudaLaunch(const void*);

namespace { struct Hidden {}; __global__ void anonymous(int*) {} }
namespace ns { static __global__ void internal(int*) {} struct Open {}; }
extern "C" __global__ void unmangled(int*) {}
__global__ void takes_hidden(Hidden) {}
template<class T> __global__ void of_type(T) {}
template<void (*)()> __global__ void of_function() {}
template<class T> static __global__ void static_template(T*) {}
static void helper() {}
struct { int x; } unnamed;
auto closure = [] {};
void keep(const void*);
template<class T> void in_template() { auto f = [] {}; keep((void*)of_type<decltype(f)>); }
void launch() {
    auto f = [](int) {};
    struct Local {};
    in_template<int>();
    in_template<Hidden>();
    in_template<Local>();
    keep((void*)anonymous), keep((void*)ns::internal), keep((void*)takes_hidden);
    keep((void*)of_type<Hidden>), keep((void*)of_type<ns::Open>), keep((void*)of_type<Local>);
    keep((void*)of_type<decltype(f)>), keep((void*)of_type<decltype(unnamed)>);
    keep((void*)of_type<decltype(closure)>), keep((void*)of_function<helper>);
    keep((void*)of_function<launch>), keep((void*)static_template<int>);
}
"#;

/// The functions that `command` defines, in lines of IR that hold `marker`.
fn functions(command: &str, marker: &str) -> BTreeSet<String> {
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).output().expect("clang-22");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let ir = String::from_utf8(output.stdout).unwrap();
    let definitions = ir.lines().filter(|line| line.starts_with("define") && line.contains(marker));
    let names = definitions.filter_map(|line| line.split_once('@')?.1.split_once('('));
    names.map(|(name, _)| name.trim_matches('"').into()).collect()
}

#[test]
#[ignore = "needs clang-22"]
fn each_stub_gives_its_device_name() {
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join("linkage.cu");
    fs::write(&source, SOURCE).unwrap();
    for (language, marker) in [
        ("-x hip --offload-arch=gfx906 --no-gpu-bundle-output", "amdgpu_kernel"),
        ("-x cuda --offload-arch=sm_70 --cuda-feature=+ptx70", "ptx_kernel"),
    ] {
        for rdc in ["-fgpu-rdc", "-fno-gpu-rdc"] {
            let command = |side| {
                let common = "--target=x86_64-linux-gnu -nogpuinc -nogpulib -O0 -S -emit-llvm -o -";
                format!("clang-22 {language} {rdc} {common} {side} {}", source.display())
            };
            let mut options = MangleOptions::default();
            options.role = Some(Role::Device);
            options.compile_command = Some(command("--cuda-device-only"));
            let mut mangler = Mangler::new(options).unwrap();
            let stubs = functions(&command("--cuda-host-only"), "__device_stub__");
            assert!(stubs.iter().all(|stub| Symbol::parse(stub).unwrap().role() == Role::Stub));
            let kernels = stubs.iter().map(|stub| mangler.mangle(stub).unwrap().symbol().into());
            let expected = functions(&command("--cuda-device-only"), marker);
            assert_eq!(kernels.collect::<BTreeSet<String>>(), expected, "{language} {rdc}");
            assert_eq!(expected.len(), 16);
        }
    }
}

//! What is taken from a `compile_commands.json`, and what is not.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::Project;

/// Notes its arguments, and expands anything to one declaration.
const RECORDER: &str =
    "#!/bin/sh\nprintf '%s\\n' \"$@\" >arguments\nprintf '# 1 \"k\"\\nvoid f();\\n'\n";

const KERNEL: &str = "'static __global__ void sk(int*);'";

fn project(entries: Value) -> Project {
    let project =
        Project::new(&[("clang-recorder", RECORDER), ("src/k.cpp", "#include <lib/k.h>")]);
    fs::set_permissions(
        project.root.path().join("clang-recorder"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    project.write("build/compile_commands.json", format!("\u{feff}{entries:#}"));
    project
}

/// The arguments that the preprocessor gets, with the project's directory left out.
fn arguments(project: &Project, more: &str) -> String {
    let run =
        project.run(&format!("--compile-commands build --preprocessor ./clang-recorder {more}"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    let root = project.root.path().canonicalize().unwrap();
    let arguments = fs::read_to_string(root.join("arguments")).unwrap();
    arguments.replace(&format!("{}/", root.display()), "").replace("/./", "/").replace('\n', " ")
}

#[test]
fn only_what_shapes_preprocessing_is_taken() {
    let command = "A=b ccache /bin/false -I../include -isystem sys '-DA=\"$(x) y\"' -UB -std=c++20 \
        -fplugin=p.so -Xclang -load -Xclang p.so -B tools -wrapper w -specs=s --config=c -o -Dout \
        -MD -MF out.d -Wp,-MD,out.d,-DC -Xarch_gfx906 -DG -Xclang -include -Xclang pch.h @more.rsp \
        --target=aarch64-linux-gnu -fno-rtti -c ../src/k.cpp";
    let entry =
        |key: &str, value: Value| json!([{"directory": ".", "file": "../src/k.cpp", key: value}]);
    for entry in
        [entry("command", json!(command)), entry("arguments", json!(shlex::split(command)))]
    {
        let project = project(entry);
        project.write("build/more.rsp", "-DD\r\n-o out\r\n");
        let given = arguments(&project, "--file src/k.cpp -DE -Imine");
        let (_, taken) = given.split_once("-I mine").unwrap();
        let expected = " -I build/../include -isystem build/sys -Xpreprocessor -include \
            -Xpreprocessor pch.h -fno-rtti -DA=\"$(x) y\" -UB -DC -DD -DE src/k.cpp ";
        assert_eq!(taken, expected);
        assert!(given.contains("-std=c++20 "), "{given}");
        assert!(cfg!(target_arch = "aarch64") || given.contains("=aarch64-linux-gnu"), "{given}");
    }
}

#[test]
fn the_options_of_cl_and_nvcc_are_understood() {
    let entry = |command| json!([{"directory": "..", "file": "src/k.cpp", "command": command}]);
    let cl =
        project(entry(r#"C:\VS\cl.exe /nologo /MT /DA="a b" /Iinc\x /std:c++20 /c src\k.cpp"#));
    let given = arguments(&cl, "--file src/k.cpp");
    for part in ["-std=c++20", "=x86_64-pc-windows-msvc", r"/inc\x ", "-DA=a b "] {
        assert!(given.contains(part), "{part}: {given}");
    }
    let nvcc = project(entry(
        "nvcc -Xcompiler=-DA,-Wall -isystem=inc -arch sm_80 -gencode=arch=compute_75,code=sm_86 -x cu src/k.cpp",
    ));
    let given = arguments(&nvcc, "--file src/k.cpp");
    for part in ["-D__CUDACC__", "-isystem build/../inc ", "-DA ", "_LIST__=750,800 "] {
        assert!(given.contains(part), "{part}: {given}");
    }
}

#[test]
fn a_header_takes_the_entry_of_a_source_that_includes_it() {
    let project = project(json!([
        {"directory": "..", "file": "src/other.cpp", "command": "c++ -DOTHER src/other.cpp"},
        {"directory": "..", "file": "src/k.cpp", "command": "c++ -DK src/k.cpp"},
        {"directory": "..", "file": "src/c.c", "command": "cc src/c.c"},
    ]));
    project.write("lib/k.h", "");
    project.write("lone.h", "");
    assert!(arguments(&project, "--file lib/k.h").contains("-DK"));
    project.run("--compile-commands build --file lone.h").gives(2, "").says("no entry for lone.h");
    assert!(arguments(&project, "--file lone.h --source src/other.cpp").contains("-DOTHER"));
    project.run("--compile-commands build --source src/c.c 'int f(int new);'").gives(0, "f");
}

#[test]
fn a_broken_database_is_named() {
    for (entries, cause) in [
        (json!({}), "expected an array"),
        (json!([{}]), "entry 1 has no \"file\""),
        (json!([{"file": "../src/k.cpp"}]), "has neither"),
        (json!([{"file": "../src/k.cpp", "command": "c++ 'a"}]), "unclosed quote"),
        (json!([{"file": "../src/k.cpp", "command": "c++ @gone"}]), "gone"),
        (json!([{"file": "../src/k.cpp", "command": "c++ -D@x"}]), "names no macro"),
    ] {
        project(entries).run("--compile-commands build --file src/k.cpp").gives(2, "").says(cause);
    }
}

#[test]
fn an_entry_gives_the_suffix_where_that_is_certain() {
    let command = "clang-22 -x hip -nogpuinc -nogpulib -include gpu.h -fgpu-rdc \
        --offload-arch=gfx906 --cuda-device-only -S -o h.ll src/h.cu";
    let entry = |command| json!({"directory": "..", "file": "src/h.cu", "command": command});
    let run = |project: &Project, more| {
        project.run(&format!("--compile-commands build --source src/h.cu {more} {KERNEL}"))
    };
    let plain = project(json!([entry(command.to_owned())]));
    run(&plain, "").gives(0, "_ZL2skPi.intern.5ee3eadfc36cc05b").is_quiet();
    run(&plain, "--tu-id 1f").gives(0, "_ZL2skPi.intern.1f");
    plain.write("build/CMakeFiles/marker", "");
    run(&plain, "").gives(1, "").says("CMake's entries lack");

    let cached = project(json!([entry(format!("ccache {command}"))]));
    run(&cached, "").gives(1, "").says("`ccache` adds");
    let twice = project(json!([entry(command.to_owned()), entry(format!("{command} -g"))]));
    run(&twice, "").gives(1, "").says("several ways");
}

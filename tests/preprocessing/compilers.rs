//! Headers that a real compiler expands. The expected symbols are those that it gives.

use std::process::Command;

use serde_json::json;

use crate::Project;

const LIBRARY: &[(&str, &str)] = &[
    (
        "include/lib/config.h",
        "#pragma once\n#define OPEN namespace lib {\n#define N 4\nvoid setup();",
    ),
    (
        "include/lib/api.h",
        "#pragma once\n#include \"config.h\"\n#include <extra.h>\nOPEN\n  void   run(int (*)[N]);\n\
         template <int> void tile();\n#ifdef BROKEN\nvoid   bad(int   (*)[N],   missing);\n#endif\n}",
    ),
    ("system/extra.h", "void extra();"),
];

#[test]
#[ignore = "runs clang-22 and g++"]
fn a_header_is_listed_with_what_is_asked_of_its_includes() {
    let project = Project::new(LIBRARY);
    for program in ["", "--preprocessor clang++-22", "--preprocessor g++"] {
        let run = |more| {
            project.run(&format!("--file include/lib/api.h -isystem system {program} {more}"))
        };
        run("").gives(0, "_ZN3lib3runEPA4_i").is_quiet();
        run("--from include --from ./system/extra.h")
            .gives(0, "_Z5setupv _Z5extrav _ZN3lib3runEPA4_i");
        run("--instantiate 'lib::tile<N>'").gives(0, "_ZN3lib4tileILi4EEEvv");
        run("-DBROKEN").says("include/lib/api.h:8:28: ").says("expanded the header");
        let places = run("--json --from include").values(&["text", "file", "line"]);
        let run = ["lib::run(int (*) [4])", "include/lib/api.h"];
        assert_eq!(places, json!([["setup()", "include/lib/config.h", 4], [run[0], run[1], 5]]));
    }
}

#[test]
#[ignore = "runs clang-22"]
fn a_compiler_that_fails_is_quoted() {
    let project = Project::new(LIBRARY);
    project.run("--file include/lib/api.h -DX").gives(2, "").says("'extra.h' file not found");
    project.write("a.h", "#include \"gone.h\"\nvoid f();");
    project.run("--file a.h").gives(1, "_Z1fv").says("'gone.h' file not found").says("built-in");
    project.run("--file a.h --preprocessor g++ --target i686-w64-mingw32").gives(2, "");
    project.run("--file a.h --preprocessor true").gives(2, "").says("is no preprocessor");
}

#[test]
#[ignore = "runs clang-22"]
fn headers_that_this_machine_lacks_are_stood_in_for() {
    let project = Project::new(&[
        ("a.h", "#include <cstdint>\nvoid f(int64_t);"),
        ("k.h", "#include <hip/hip_runtime.h>\n__global__ void k(float4 (*)[N]);"),
    ]);
    project.run("--file a.h --target arm64-apple-darwin").gives(0, "__Z1fx");
    project.run("--file a.h --target x86_64-pc-windows-msvc").gives(0, "?f@@YAX_J@Z");
    project.run("--file k.h -DN=2").gives(0, "_Z1kPA2_15HIP_vector_typeIfLj4EE");
}

#[test]
#[ignore = "runs clang-22"]
fn files_are_read_as_they_are_saved() {
    let project = Project::new(&[("a b/é.h", "typedef long T;"), ("-@x.h", "void f();")]);
    let text = "\u{feff}#include \"é.h\"\r\nvoid f(T);\r\n";
    project.write("a b/wide.h", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.write("a b/bom.h", text);
    for file in ["a b/wide.h", "a b/bom.h"] {
        let run = project.run(&format!("--json --file '{file}'"));
        assert_eq!(run.values(&["symbol", "file", "line"]), json!([["_Z1fl", file, 2]]));
    }
    project.run("--file=-@x.h -DX").gives(0, "_Z1fv");
    project.pipe("--file -", "#include \"a b/é.h\"\nvoid f(T);").gives(0, "_Z1fl");
}

#[test]
#[ignore = "runs clang-22 with libc++, g++ and nm"]
fn each_standard_library_has_its_own_names() {
    let text =
        "#include <list>\n#include <map>\n#include <memory>\n#include <string>\n#include <vector>
        #include <functional>\n#include <fstream>\n#include <chrono>\n#include <unordered_map>
        void a(std::vector<int>::iterator, std::vector<int>::size_type) {}
        std::string b(std::string::const_iterator, std::list<int>::iterator) { return {}; }
        void c(std::map<std::string, int>::value_type*, std::map<int, int>::iterator) {}
        void d(std::unique_ptr<int>::pointer, std::function<void(int)>, std::ifstream::pos_type) {}
        void e(std::chrono::steady_clock::time_point, std::vector<bool>::reference) {}
        void f(std::vector<char>::const_reverse_iterator, std::ios::openmode,
            std::unordered_map<int, int>::const_iterator) {}";
    let project = Project::new(&[("a.cpp", text)]);
    for (program, option) in [
        ("clang++-22", "-DX"),
        ("clang++-22", "-std=c++20"),
        ("clang++-22", "-D_GLIBCXX_USE_CXX11_ABI=0"),
        ("clang++-22", "-stdlib=libc++"),
        ("g++", "-std=c++20"),
        ("g++", "-D_GLIBCXX_USE_CXX11_ABI=0"),
    ] {
        let output = |program, arguments: &[&str]| {
            let output = Command::new(program).args(arguments).current_dir(&project.root).output();
            String::from_utf8(output.unwrap().stdout).unwrap()
        };
        output(program, &[option, "-c", "a.cpp"]);
        let table = output("nm", &["a.o"]);
        let defined = table.lines().filter_map(|row| Some(row.split_once(" T ")?.1));
        let defined: Vec<_> = defined.filter(|name| name.starts_with("_Z1")).collect();
        assert_eq!(defined.len(), 6, "{program} {option}");
        let run = project.run(&format!("--file a.cpp --preprocessor {program} {option}"));
        run.gives(0, &defined.join(" "));
    }
}

#[test]
#[ignore = "runs clang-22 and g++"]
fn a_header_of_c_has_plain_names() {
    let header = "#include <stddef.h>\n#include <stdio.h>\n/* A class of its own. */\n\
        struct list { struct node { int private; } *first; };\nconst int limit = 3;\n\
        _Bool put(struct node *restrict new, wchar_t this, FILE *);\nstatic inline void own(void) {}\n\
        #ifdef __clang__\n__attribute__((overloadable)) void both(struct node *, wchar_t);\n#endif";
    let project = Project::new(&[
        ("list.h", header),
        ("one.h", "/* A class. */ void f(int);\nvoid g(void);"),
    ]);
    let listed = |options| project.run(&format!("--file list.h -x c {options}"));
    listed("--std c11").gives(0, "limit put own _Z4bothP4nodei").is_quiet();
    listed("--compiler gcc-12 --preprocessor g++").gives(0, "limit put own").is_quiet();
    project.run("--file one.h").gives(0, "_Z1fi _Z1gv").says("looks like C");
    project.run("--file one.h -x c++").gives(0, "_Z1fi _Z1gv").is_quiet();
}

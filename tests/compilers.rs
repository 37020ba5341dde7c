//! Each compiler's symbols, against the tables that `cargo record` took from it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use kmangle::{Compiler, MangleError, MangleErrorKind, MangleOptions, Mangled, Mangler, Role};

const WINDOWS: &str = "x86_64-pc-windows-msvc";

/// The symbols of a fixture, under each way to compile it, such as `nvcc/host/rdc`.
fn tables(file: &str) -> BTreeMap<String, BTreeSet<String>> {
    let snapshot = fs::read_to_string(format!("snapshots/fixtures/compilers/{file}.snap")).unwrap();
    let mut tables = BTreeMap::<_, BTreeSet<_>>::new();
    for (symbol, ways) in snapshot.lines().filter_map(|row| row.split_once('\t')) {
        ways.split(' ')
            .for_each(|way| _ = tables.entry(way.into()).or_default().insert(symbol.into()));
    }
    assert!(tables.len() >= 4);
    tables
}

fn options(file: &str, way: &str) -> MangleOptions {
    let mut options = MangleOptions::default();
    options.compiler = Some(way.split('/').next().unwrap().parse().unwrap());
    options.target = if way.ends_with("msvc") { WINDOWS } else { "x86_64-linux-gnu" }.parse().ok();
    (options.source, options.rdc) = (Some(file.into()), way.ends_with("rdc"));
    let id = format!("00000000_{}_{}_5a64d06c", file.len(), file.replace('.', "_"));
    options.tu_id = way.starts_with("nvcc").then_some(id);
    options
}

fn assert_is_recorded(file: &str) {
    let read = |name| fs::read_to_string(format!("tests/fixtures/compilers/{name}")).unwrap();
    let source = read(file).replace("#include \"helpers.h\"", &read("helpers.h"));
    let requests = source.lines().filter_map(|it| it.split_once("(void*)")?.1.strip_suffix(','));
    let mut differences = Vec::new();
    for (way, recorded) in tables(file) {
        let roles: &[_] = match way.split('/').nth(1) {
            Some("device") => &[Role::Device],
            Some("host") => &[Role::Plain, Role::Stub],
            _ => &[Role::Plain],
        };
        let mut symbols = BTreeSet::new();
        for &role in roles {
            let mut options = options(file, &way);
            options.role = Some(role);
            let mut mangler = Mangler::new(options).unwrap();
            mangler.set_header(&source);
            for request in requests.clone() {
                match mangler.instantiate(request) {
                    Ok(mangled) => _ = symbols.insert(mangled.symbol().to_owned()),
                    Err(error) if error.kind() == MangleErrorKind::NoSuchRole => {}
                    Err(error) => differences.push(format!("{way} refuses {request}: {error}")),
                }
            }
        }
        differences.extend(symbols.difference(&recorded).map(|it| format!("{way} invents {it}")));
        differences.extend(recorded.difference(&symbols).map(|it| format!("{way} lacks {it}")));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn templates() {
    assert_is_recorded("templates.cpp");
}

#[test]
fn names() {
    assert_is_recorded("names.cpp");
}

#[test]
fn kernels() {
    assert_is_recorded("kernels.cu");
}

#[test]
fn aliases() {
    assert_is_recorded("aliases.cu");
}

#[test]
fn constants() {
    assert_is_recorded("constants.cu");
}

/// A rename to a new name of the same length changes only the bytes of that name.
#[test]
fn renames_and_siblings_keep_the_spelling() {
    for file in ["templates.cpp", "names.cpp", "kernels.cu", "aliases.cu"] {
        for (way, symbols) in tables(file) {
            for symbol in symbols {
                for is_told in [true, false] {
                    let mut options = MangleOptions::default();
                    options.compiler = self::options(file, &way).compiler.filter(|_| is_told);
                    options.renames = vec![("Traits".into(), "Policy".into())];
                    let renamed = Mangler::new(options).unwrap().mangle(&symbol).expect(&symbol);
                    assert_eq!(renamed.symbol(), symbol.replace("Traits", "Policy"), "{way}");
                }
                if file == "templates.cpp" {
                    let descriptor = format!("{symbol}.kd");
                    let device = kmangle::Symbol::parse(descriptor).unwrap().sibling(Role::Device);
                    assert_eq!(device.as_ref(), Ok(&symbol));
                }
            }
        }
    }
}

fn mangled(compiler: &str, target: Option<&str>, input: &str) -> Result<Mangled, MangleError> {
    let mut options = MangleOptions::default();
    options.compiler = Some(compiler.parse().unwrap());
    options.target = target.map(|target| target.parse().unwrap());
    Mangler::new(options)?.mangle(input)
}

/// The symbol is clang 22's with `-fclang-abi-compat=6`, which gives `auto` a slot as Apple's does.
#[test]
fn apple_clang_gives_auto_a_slot() {
    let source = "struct A; template <class T> auto f(A*, A*) {} template auto f<int>(A*, A*);";
    let apple = mangled("apple-clang", Some("arm64-apple-macos"), source).unwrap();
    assert_eq!(apple.symbol(), "__Z1fIiEDaP1AS2_");
}

/// The symbols are those of nvcc 13 and g++ 12. They are not in the tables, since nvcc adds an alias
/// to the first, and the fixtures have only what is also a kernel.
#[test]
fn host_functions_and_members() {
    let linux = Some("x86_64-linux-gnu");
    let head = "template <int> struct I; template <class> constexpr int v = 1;";
    for (compiler, parameter, symbol) in [
        ("gcc-12", "I<(sizeof(int) + 1 ? sizeof(T) : 1)>*", "_ZN1WIiE1fIiEEvP1IIXquLm5EstT_Li1EEE"),
        ("gcc-12", "I<sizeof(T) + v<int>>*", "_ZN1WIiE1fIiEEvP1IIXplstT_L_Z1vIiEEEE"),
    ] {
        let instance = parameter.replace('T', "int");
        let source = format!(
            "{head} template <class> struct W {{ template <class T> void f({parameter}); }};
             template void W<int>::f<int>({instance});"
        );
        assert_eq!(mangled(compiler, linux, &source).unwrap().symbol(), symbol);
    }
    let given =
        "template <long> struct I; template <short N> void f(I<N>*); template void f<1>(I<1>*);";
    assert_eq!(mangled("gcc-12", linux, given).unwrap().symbol(), "_Z1fILs1EEvP1IIXT_EE");
    let mut options = MangleOptions::default();
    (options.compiler, options.role) = (Some(Compiler::NVCC), Some(Role::Plain));
    options.target = linux.map(|target| target.parse().unwrap());
    let kernel = "template <int> struct I {}; template <class T> __global__ void a(I<alignof(T)>);
                  template __global__ void a<int>(I<4>);";
    let host = Mangler::new(options).unwrap().mangle(kernel).unwrap();
    assert_eq!(host.symbol(), "_Z1aIiEv1IIXu11__alignof__T_EEE");
}

#[test]
fn what_could_not_be_checked_is_stated() {
    for compiler in ["apple-clang", "cl", "gcc-9", "gcc-17", "clang-11", "clang-24"] {
        let mangled = mangled(compiler, None, "void f(int);").unwrap();
        assert!(mangled.notes().any(|note| note.contains("assuming")), "{compiler}");
    }
    for compiler in ["gcc-12", "gcc", "clang-14", "clang", "nvcc"] {
        assert_eq!(mangled(compiler, None, "void f(int);").unwrap().notes().count(), 0);
    }
}

#[test]
fn what_a_compiler_cannot_do_is_refused() {
    let linux = Some("x86_64-linux-gnu");
    for (compiler, target, input, cause) in [
        ("gcc", Some(WINDOWS), "void f();", "no MSVC target"),
        ("cl", linux, "void f();", "only MSVC targets"),
        ("cl", None, "namespace { void f(); }", "anonymous namespace"),
        ("gcc", linux, "void f(_BitInt(7));", "only clang has"),
("clang", Some("i686-linux-gnu"), "void f(char (*)[0x80000000]);", "on a 32-bit target"),
        (
            "clang",
            Some("i686-w64-mingw32"),
            "typedef int (*const A)(float); void f(A __stdcall* p);",
            "a typedef of a qualified pointer",
        ),
        (
            "clang",
            linux,
            "typedef int (*const A)(float); void f(A* p __attribute__((noreturn)));",
            "a typedef of a qualified pointer",
        ),
        (
            "gcc",
            linux,
            "template <int N, class T, bool = N == sizeof(T)> struct B {}; template <class T> struct W { template <class U> void f(B<sizeof(T) + 1, U>); }; template void W<int>::f<int>(B<5, int>);",
            "a computed argument",
        ),
        (
            "gcc",
            linux,
            r#"namespace n { template <class> [[gnu::abi_tag("x")]] void f(); template <> void f<int>(); }"#,
            "repeats its template's ABI tags",
        ),
        (
            "gcc",
            linux,
            "struct S { int m; }; template <class> void f(decltype(S().m)); template void f<int>(int);",
            "a known object's member",
        ),
        (
            "gcc",
            linux,
            "template <class T> using F = void (*)(T); void f(F<int* __restrict>);",
            "`__restrict` of a template argument",
        ),
        (
            "nvcc",
            linux,
            "template <wchar_t N> __global__ void k(int (*)[N]); template __global__ void k(int (*)[2]);",
            "deduces from the bound",
        ),
        (
            "gcc",
            linux,
            "template <class> struct A; template <template <class> class> struct H;
             template <template <class> class C> void f(C<int>*, H<C>*); template void f(A<int>*, H<A>*);",
            "what GCC has read before",
        ),
        (
            "gcc",
            linux,
            "template <class> struct B; template <int N> void f(B<int[N + 1]>*, int (*)[N + 1]);
             template void f<1>(B<int[2]>*, int (*)[2]);",
            "two arrays with this bound",
        ),
        (
            "gcc-12",
            linux,
            "template <class> using Int = int; template <class> struct B { using type = char; };
             template <class T> void f(typename B<Int<T>>::type); template void f<int>(char);",
            "as they were written",
        ),
        (
            "clang-22",
            linux,
            "template <short N> using A = decltype(N + 1);
             template <int N> void f(A<N>, decltype(N + 1)); template void f<1>(int, int);",
            "converts its value",
        ),
        (
            "nvcc",
            linux,
            "constexpr int c = 3; template <auto = c> __global__ void k(); template __global__ void k<>();",
            "default of an `auto` parameter",
        ),
        (
            "gcc",
            linux,
            "struct S { int m; }; template <class T, class = decltype(T().m)> struct B;
             template <class> void f(B<S>*); template void f<int>(B<S>*);",
            "a known object's member",
        ),
        (
            "nvcc",
            linux,
            "template <long> struct B; constexpr char f() { return 1; }
             template <class> __global__ void k(B<long(f())>*); template __global__ void k<int>(B<1>*);",
            "the cast of a call",
        ),
        (
            "nvcc",
            linux,
            "template <class> struct B; template <int, class T> using Id = T;
             template <class T> __global__ void k(B<Id<1, T>>*, B<Id<2, T>>*, B<T>*);
             template __global__ void k<int>(B<int>*, B<int>*, B<int>*);",
            "an alias that drops",
        ),
        (
            "nvcc",
            linux,
            "template <int> struct B; template <int N> __global__ void k(B<sizeof(float4) * N>*);
             template __global__ void k<1>(B<16>*);",
            "may write a size as 0",
        ),
        (
            "nvcc",
            linux,
            "template <int> struct B; constexpr int f() { return 1; }
             template <int N> __global__ void k(B<f() ? 1 : N>*); template __global__ void k<1>(B<1>*);",
            "a known condition with a call",
        ),
        (
            "nvcc",
            linux,
            "template <class T, class = volatile T*> struct B;
             template <int N> __global__ void k(B<const decltype(N + 1)>*);
             template __global__ void k<1>(B<const int>*);",
            "qualified twice",
        ),
        ("nvcc", linux, "namespace { __global__ void k(); }", "translation unit"),
    ] {
        let error = mangled(compiler, target, input).unwrap_err();
        assert!(error.message().contains(cause), "{compiler}, {input}: {error}");
    }
    let mut options = MangleOptions::default();
    (options.compiler, options.cuid) = (Some(Compiler::NVCC), Some("abc".into()));
    let error = Mangler::new(options).unwrap().mangle("namespace { __global__ void k(); }");
    assert!(error.unwrap_err().message().contains("and not clang's"));
    let mut options = MangleOptions::default();
    (options.nvcc, options.compiler) = (true, Some(Compiler::gcc(12)));
    assert_eq!(Mangler::new(options).unwrap_err().kind(), MangleErrorKind::Options);
}

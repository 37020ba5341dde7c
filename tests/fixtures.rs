//! The fixtures, against the symbol tables that `cargo record` took from clang.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use kmangle::{Demangler, Gpu, Language, MangleOptions, Mangled, Mangler, Options, Role};

/// What one run of clang defined.
struct Table {
    title: String,
    /// Each symbol, and LLVM's text for it if it has one.
    rows: Vec<(String, Option<String>)>,
}

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn source(fixture: &str) -> String {
    fs::read_to_string(path("tests/fixtures").join(fixture)).unwrap()
}

fn tables(fixture: &str) -> Vec<Table> {
    let snapshot = insta::Snapshot::from_file(&path(&format!("snapshots/fixtures/{fixture}.snap")));
    let mut tables = Vec::new();
    for line in snapshot.unwrap().as_text().unwrap().to_string().lines() {
        match line.split_once(' ').unwrap() {
            ("#", title) => tables.push(Table { title: title.into(), rows: Vec::new() }),
            (_, row) => {
                let mut columns = row.split('\t').map(String::from);
                tables.last_mut().unwrap().rows.push((columns.next().unwrap(), columns.next()));
            }
        }
    }
    tables
}

/// The tables of the clang that kmangle follows.
fn newest_tables(fixture: &str) -> Vec<Table> {
    let mut tables = tables(fixture);
    tables.retain(|table| table.title.starts_with("clang-22"));
    assert!(!tables.is_empty());
    tables
}

/// Every recorded row, of every fixture and version.
fn all_rows() -> BTreeSet<(String, Option<String>)> {
    let mut rows = BTreeSet::new();
    for folder in ["", "symbols-only/"] {
        for entry in fs::read_dir(path("tests/fixtures").join(folder)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if [".cpp", ".cu", ".cl"].iter().any(|ending| name.ends_with(ending)) {
                rows.extend(tables(&format!("{folder}{name}")).into_iter().flat_map(|it| it.rows));
            }
        }
    }
    assert!(rows.len() > 800, "{}", rows.len());
    rows
}

impl Table {
    fn is(&self, word: &str) -> bool {
        self.title.split(' ').any(|own| own == word)
    }

    fn options(&self, fixture: &str) -> MangleOptions {
        let mut options = MangleOptions::default();
        let languages =
            [("cuda", Language::Cuda), ("hip", Language::Hip), ("opencl", Language::OpenCl)];
        options.language = languages.iter().find(|(name, _)| self.is(name)).map(|row| row.1);
        options.target = Some(self.title.split(' ').nth(2).unwrap().parse().unwrap());
        options.rdc = self.is("rdc");
        options.cuid = options.rdc.then(|| "fixture".into());
        options.source = Some(fixture.into());
        options.all = true;
        options
    }

    /// The members of an entity's family that belong in this table.
    fn share_of(&self, mangled: &Mangled) -> Vec<String> {
        let has_device_name = mangled.family().any(|(role, _)| role == Role::Device);
        let belongs = |role| match role {
            Role::Parameter => false,
            _ if self.is("opencl") => true,
            Role::Device | Role::Externalized | Role::Descriptor => self.is("device"),
            Role::Managed => !self.title.contains("msvc") || self.is("device"),
            _ => self.is("host") || !has_device_name && self.is("c++"),
        };
        mangled.family().filter(|(role, _)| belongs(*role)).map(|(_, name)| name.into()).collect()
    }

    /// Fails unless `symbols` are those of the table, apart from what no declaration stands for.
    fn assert_is(&self, symbols: BTreeSet<String>) {
        let recorded: BTreeSet<String> = self.rows.iter().map(|row| row.0.clone()).collect();
        let invented: Vec<_> = symbols.difference(&recorded).collect();
        let missed: Vec<_> = recorded.difference(&symbols).filter(|it| is_declared(it)).collect();
        let title = &self.title;
        assert!(invented.is_empty() && missed.is_empty(), "{title}: {invented:#?} for {missed:#?}");
    }
}

/// Whether a declaration stands for `symbol`, as none does for what the compiler adds.
fn is_declared(symbol: &str) -> bool {
    const ADDED: &[&str] =
        &["_ZT", "??_7", "??_R", "??_E", ".", "$", "__clang_", "__real@", "amdgpu."];
    let role = kmangle::Symbol::parse(symbol).map(|symbol| symbol.role());
    match role {
        Ok(Role::Plain) | Err(_) => !ADDED.iter().any(|prefix| symbol.starts_with(prefix)),
        Ok(Role::Descriptor) => !symbol.contains("_block_invoke"),
        Ok(role) => matches!(role, Role::Stub | Role::Externalized | Role::KernelBody),
    }
}

fn assert_mangles_to_its_tables(fixture: &str) {
    for table in newest_tables(fixture) {
        let entities = Mangler::new(table.options(fixture)).unwrap().read_header(&source(fixture));
        let symbols = entities.iter().flat_map(|entity| table.share_of(entity.as_ref().unwrap()));
        table.assert_is(symbols.collect());
    }
}

#[test]
fn scopes() {
    assert_mangles_to_its_tables("scopes.cpp");
}

#[test]
fn declarators() {
    assert_mangles_to_its_tables("declarators.cpp");
}

#[test]
fn members() {
    assert_mangles_to_its_tables("members.cpp");
}

#[test]
fn templates() {
    assert_mangles_to_its_tables("templates.cpp");
}

#[test]
fn targets() {
    assert_mangles_to_its_tables("targets.cpp");
}

#[test]
fn standard_library() {
    assert_mangles_to_its_tables("library.cpp");
}

/// For each of these, the obvious symbol is not clang's.
#[test]
fn refusals_where_a_symbol_would_be_wrong() {
    let mut options = MangleOptions::default();
    options.target = Some("x86_64-linux-gnu".parse().unwrap());
    let mut mangler = Mangler::new(options).unwrap();
    mangler.set_header("template <int, int = 0> struct B; template <class> using Dropped = B<1>;");
    for (input, cause) in [
        ("void f(std::chrono::steady_clock::time_point);", "is not built in"),
        ("__global__ void f(B<sizeof(long double)>*);", "another on the device"),
        (
            "template <class T> void f(Dropped<T>*); template void f<int>(B<1>*);",
            "as they were written",
        ),
        (
            "template <int N> void f(B<sizeof(N)>*); template void f<1>(B<4>*);",
            "as they were written",
        ),
    ] {
        let error = mangler.mangle(input).unwrap_err();
        assert!(error.message().contains(cause), "{input}: {error}");
    }
}

#[test]
fn kernels() {
    assert_mangles_to_its_tables("kernels.cu");
}

#[test]
fn opencl() {
    assert_mangles_to_its_tables("opencl.cl");
}

/// llvm-undname spells a type where source has none, and conventions where clang reads others.
#[test]
fn text_of_msvc_symbols() {
    let symbols = [
        ("members.cpp", "x86_64-pc-windows-msvc", "??B"),
        ("targets.cpp", "i686-pc-windows-msvc", "?replaced"),
    ];
    for (fixture, target, prefix) in symbols {
        let table = newest_tables(fixture).into_iter().find(|table| table.is(target)).unwrap();
        let mut mangler = Mangler::new(table.options(fixture)).unwrap();
        let rows: Vec<_> = table.rows.iter().filter(|row| row.0.starts_with(prefix)).collect();
        assert!(!rows.is_empty());
        for (symbol, text) in rows {
            assert_eq!(mangler.mangle(text.as_ref().unwrap()).unwrap().symbol(), symbol);
        }
    }
}

#[test]
fn opencl_blocks() {
    for table in newest_tables("opencl.cl") {
        let mut symbols = BTreeSet::new();
        for block in [1, 2] {
            let mut options = table.options("opencl.cl");
            options.block = Some(block);
            let mut mangler = Mangler::new(options).unwrap();
            mangler.set_header(&source("opencl.cl"));
            symbols.extend(table.share_of(&mangler.instantiate("parent").unwrap()));
        }
        let is_of_block = |symbol: &String| symbol.contains("_block_invoke");
        let is_resource =
            |symbol: &String| kmangle::Symbol::parse(symbol).unwrap().role() == Role::Resource;
        let recorded = table
            .rows
            .into_iter()
            .map(|row| row.0)
            .filter(|it| is_of_block(it) && !is_resource(it));
        symbols.retain(is_of_block);
        assert_eq!(symbols, recorded.collect(), "{}", table.title);
    }
}

#[test]
fn instances_of_a_header() {
    let instances = source("instances.cu");
    let requests =
        instances.lines().filter_map(|line| line.split_once("(void*)")?.1.strip_suffix(','));
    for table in newest_tables("instances.cu") {
        let mut mangler = Mangler::new(table.options("instances.cu")).unwrap();
        let mut entities = mangler.read_header(&source("kernels.cuh"));
        entities.extend(requests.clone().map(|request| mangler.instantiate(request)));
        entities.push(mangler.mangle("void* requested[4];"));
        let symbols = entities.iter().flat_map(|entity| table.share_of(entity.as_ref().unwrap()));
        table.assert_is(symbols.collect());
    }
}

#[test]
fn every_symbol_is_read_and_encodes_to_itself() {
    let mut mangler = Mangler::new(MangleOptions::default()).unwrap();
    let mut rows = all_rows();
    rows.retain(|(symbol, text)| text.is_some() || symbol.contains("_Z") || symbol.contains('?'));
    rows.retain(|(symbol, _)| {
        kmangle::demangle(symbol).is_err()
            || !mangler.mangle(symbol).is_ok_and(|it| it.symbol() == symbol)
    });
    assert_eq!(rows, BTreeSet::new());
}

const ANONYMOUS: &str = "an anonymous namespace is given a back-reference";
const CONSTRAINT: &str = "a parameter that is first seen in a constraint stays unbound";
const MISBOUND: &str = "a parameter is bound in the template where it was first seen";

/// Where LLVM's text is wrong: the fault, the symbol, and the text that the source calls for.
#[rustfmt::skip]
const FAULTS_OF_LLVM: &[(&str, &str, &str)] = &[
    (ANONYMOUS, "?anonymous@?A0x12B848DB@outer@@YAXUHidden@?A0x12B848DB@1@@Z",
        "void __cdecl outer::`anonymous namespace'::anonymous(struct outer::`anonymous namespace'::Hidden)"),
    (ANONYMOUS, "?anonymous@?A0x214C9804@outer@@YAXUHidden@?A0x214C9804@1@@Z",
        "void __cdecl outer::`anonymous namespace'::anonymous(struct outer::`anonymous namespace'::Hidden)"),
    ("trailing text is dropped", "?progress@@3HA.managed",
        "int progress (.managed)"),
    ("an empty pack is printed as dots", "_Z7countedITpTniJEEv5ArrayIiXsZT_EE",
        "void counted<>(Array<int, sizeof...()>)"),
    (CONSTRAINT, "_Z13by_expressionIiQrQT__XplfL0p_Li1EXfL0p_NR5SmallEEvS0_",
        "void by_expression<int>(int)"),
    (CONSTRAINT, "_Z9by_clauseIiQaa5SmallIT_Ent4SameIS0_cEEvS0_",
        "void by_clause<int>(int)"),
    (MISBOUND, "_Z4callIZ11in_templateIiEvT_EUliE_EvS1_",
        "void call<void in_template<int>(int)::'lambda'(int)>(void in_template<int>(int)::'lambda'(int))"),
    (MISBOUND, "_Z4callIZ7lambdasvEUlT_E_EvS0_",
        "void call<lambdas()::'lambda'(auto)>(lambdas()::'lambda'(auto))"),
    (MISBOUND, "_Z4callIZ7lambdasvEUlTyT_E_EvS0_",
        "void call<lambdas()::'lambda'<typename $T>($T)>(lambdas()::'lambda'<typename $T>($T))"),
    (MISBOUND, "_ZZ7lambdasvENKUlT_E_clIiEEDaS_",
        "auto lambdas()::'lambda'(auto)::operator()<int>(int) const"),
    (MISBOUND, "_ZZ7lambdasvENKUlTyT_E_clIiEEDaS_",
        "auto lambdas()::'lambda'<typename $T>($T)::operator()<int>(int) const"),
    (MISBOUND, "_ZZ7lambdasvENUlDpT_E_clIJiEEEDaS0_",
        "auto lambdas()::'lambda'(auto...)::operator()<int>(int)"),
];

#[test]
fn every_text_is_that_of_llvm() {
    let mut options = Options::default();
    options.gpu = Gpu::Raw;
    let mut demangler = Demangler::new(options);
    let mut differences = Vec::new();
    for (symbol, reference) in all_rows() {
        let Some(reference) = reference else { continue };
        let fault = FAULTS_OF_LLVM.iter().find(|fault| fault.1 == symbol);
        assert!(fault.is_none_or(|fault| fault.2 != reference), "no longer a fault: {fault:?}");
        let expected = fault.map_or(reference.as_str(), |fault| fault.2);
        let text = demangler.demangle(&symbol);
        if text != Ok(expected) {
            differences.push(format!("{symbol}\n  {text:?}\n  {expected}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

//! Generated declarations that are sure to be valid, and so to have a symbol that a compiler writes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use kmangle::{MangleOptions, Mangler};

use super::Choices;
use super::grammar::Generator;

pub const LINUX: &str = "x86_64-linux-gnu";
pub const WINDOWS: &str = "x86_64-pc-windows-msvc";

const HEADER: &str = "
    struct A;
    template<class...> struct List;
    namespace ns {
        struct B;
        enum E { e };
        namespace in { class C; }
        template<class> struct Box { struct Inner; };
        template<class, int> class Tile;
    }
    template<class T> using Ptr = T*;
    template<class T> using Ref = T&;
    template<class T> using Moved = T&&;
    template<class T, int N> using Array = T[N];
    template<class C, class T> using Member = T C::*;
    template<class R, class... P> using Function = R(P...);
    template<class R, class... P> using Method = R(P...) const;
";

static DECLARATIONS: LazyLock<Generator> =
    LazyLock::new(|| Generator::new(include_str!("portable.ebnf"), " "));

thread_local! {
    /// A mangler for each target. To read the header takes several times as long as a declaration.
    static WARM: RefCell<BTreeMap<&'static str, Mangler>> = RefCell::default();
}

/// A sentence of `portable.ebnf`.
pub struct Declaration(pub String);

impl Declaration {
    pub fn new(choices: &mut Choices) -> Self {
        Self(DECLARATIONS.sentence(4 + choices.below(60), choices).text)
    }

    pub fn symbol(&self, target: &'static str) -> String {
        self.modelled_symbol(target).unwrap()
    }

    /// `None` where clang's MSVC back-references run out in a way that the mangler refuses to follow.
    pub fn modelled_symbol(&self, target: &'static str) -> Option<String> {
        let Self(source) = self;
        let with_header = |more| {
            let mut options = MangleOptions::default();
            options.target = target.parse().ok();
            let mut mangler = Mangler::new(options).unwrap();
            mangler.set_header(&[HEADER, more].concat());
            mangler
        };
        let mangled = match source.split_once('@') {
            None => WARM.with_borrow_mut(|warm| {
                warm.entry(target).or_insert_with(|| with_header("")).mangle(source)
            }),
            Some((template, instance)) => with_header(template).instantiate(instance),
        };
        match mangled {
            Ok(mangled) => Some(mangled.symbol().into()),
            Err(error) if error.message().contains("no back-reference left") => None,
            Err(error) => panic!("{source}\n{error}"),
        }
    }
}

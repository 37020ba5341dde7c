//! Compares our text with that of the crates `cpp_demangle` and `msvc-demangler`.
//!
//! The symbols are valid ones: generated declarations, mangled. The texts must have the same words
//! and punctuation in the same order. Spacing is a matter of style, and so is the convention of a
//! bare function type, which llvm-undname leaves out in some places.

use kmangle::{Part, Symbol};
use msvc_demangler::DemangleFlags;

use super::Choices;
use super::portable::{Declaration, LINUX, WINDOWS};

/// Another demangler, and what it is known to get wrong.
pub struct Peer {
    target: &'static str,
    demangle: fn(&str) -> Option<String>,
    pub faults: &'static [Fault],
}

pub struct Fault {
    pub name: &'static str,
    /// A symbol that shows it. A test notices when the peer has mended it.
    pub example: &'static str,
    /// Whether a symbol, with our text for it, may be hit.
    pub applies: fn(&str, &str) -> bool,
}

pub const CPP_DEMANGLE: Peer = Peer {
    target: LINUX,
    demangle: |symbol| {
        // Its own limits stop at nine nested templates.
        let parsing = cpp_demangle::ParseOptions::default().recursion_limit(1000);
        let printing = cpp_demangle::DemangleOptions::default().recursion_limit(1000);
        cpp_demangle::Symbol::new_with_options(symbol, &parsing)
            .ok()?
            .demangle_with_options(&printing)
            .ok()
    },
    faults: &[
        Fault {
            name: "a declarator around a pointer to member goes before its `::*`",
            example: "_Z1fRKMN2ns2in1CEi",
            applies: |_, text| text.split("::*").skip(1).any(|it| !it.starts_with([',', '>', ')'])),
        },
        Fault {
            name: "a class that is nested in an earlier type is split by its declarator",
            example: "_Z1fMN2ns3BoxIvEENS1_5InnerE",
            applies: |symbol, _| symbol.contains("_5Inner"),
        },
        Fault {
            name: "a result that wraps around the name is put before it",
            example: "_Z1fIiEPFvvEv",
            applies: |symbol, _| {
                let symbol = Symbol::parse(symbol).unwrap();
                symbol.return_type().as_deref() != symbol.part(Part::ReturnType)
            },
        },
        Fault {
            name: "the `const` of a pointer to method goes on one of its parameters",
            example: "_Z1fMN2ns1AEKFOiS0_E",
            applies: |symbol, _| symbol.contains("KF"),
        },
    ],
};

pub const MSVC_DEMANGLER: Peer = Peer {
    target: WINDOWS,
    demangle: |symbol| msvc_demangler::demangle(symbol, DemangleFlags::llvm()).ok(),
    faults: &[
        Fault {
            name: "pointers to members are refused, or shift the back-references",
            example: "?f@@YAXPEQA@@H@Z",
            applies: |_, text| text.contains("::*"),
        },
        Fault {
            name: "an rvalue reference loses all that follows it in its declarator",
            example: "?f@@YAX$$QEAP6AXXZ@Z",
            applies: |_, text| {
                text.contains("*&&") || text.contains("(&&") || text.contains(" &&)")
            },
        },
        Fault {
            name: "a qualified pointer to a function is refused",
            example: "?f@@YAXQ6AXXZ@Z",
            applies: |symbol, _| symbol.contains("Q6A") || symbol.contains("R6A"),
        },
        Fault {
            name: "a qualified enum as a template argument is refused",
            example: "?x@@3U?$A@$$CBW4E@@@@A",
            applies: |symbol, _| symbol.contains("$$CBW4") || symbol.contains("$$CCW4"),
        },
        Fault {
            name: "a template argument shifts the back-references of parameters in later arguments",
            example: "?x@@3U?$List@PEAH$$A6AXW4E@@0@Z@@A",
            // No other template here takes a type after its first argument.
            applies: |symbol, _| {
                symbol.split_once("?$List@").is_some_and(|(_, rest)| rest.contains("6A"))
            },
        },
    ],
};

impl Peer {
    /// Compares the texts for one generated symbol. False if a known fault excuses the peer.
    pub fn compare(&self, choices: &mut Choices) -> bool {
        let Some(symbol) = Declaration::new(choices).modelled_symbol(self.target) else {
            return false;
        };
        let ours = kmangle::demangle(&symbol).unwrap_or_else(|error| panic!("{symbol}: {error}"));
        let is_held = !self.faults.iter().any(|fault| (fault.applies)(&symbol, &ours));
        if is_held && !self.agrees(&symbol, &ours) {
            panic!("{symbol}\n  ours: {ours}\n  peer: {:?}", (self.demangle)(&symbol));
        }
        is_held
    }

    pub fn agrees(&self, symbol: &str, ours: &str) -> bool {
        let essence = |text: &str| text.replace(' ', "").replace("__cdecl(", "(");
        (self.demangle)(symbol).is_some_and(|theirs| essence(&theirs) == essence(ours))
    }
}

//! A translation unit: all that has been declared, and the bounds on the work of reading more.

use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use super::Settings;
use super::error::{Fault, Outcome, fault, refuse};
use super::lex::{Name, Preprocessor, Tokens};
use super::model::*;
use super::parse::Remembered;
use crate::support::Arena;

/// What a text is, which decides what an undeclared name may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// It may be anything from an included file.
    Header,
    /// It is a class, where the symbol is the same for any class of that name.
    Input,
    /// It is a class or a class template. No symbol will be made.
    Query,
    Prelude,
}

/// Where the parser is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Context {
    pub mode: Mode,
    pub scope: ScopeId,
    /// Names that a namespace got after this many declarations are not seen.
    pub horizon: u32,
    pub access: Option<Access>,
    pub extern_c: bool,
    /// Whether text is being read again, for a template instance or a constant.
    pub replaying: bool,
    /// Whether what is declared goes unreported, as that of a system header does.
    pub quiet: bool,
    /// Whether the declaration has no type before its name, as demangled text has none.
    pub demangled: bool,
    /// Whether a `>` ends an expression.
    pub in_arguments: bool,
    /// How many lists of function parameters are open.
    pub prototypes: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(super) settings: Settings,
    pub(super) preprocessor: Preprocessor,
    pub(super) context: Context,
    pub(super) global: ScopeId,

    pub(super) terms: Arena<TermData>,
    pub(super) term_ids: HashMap<Form, Term>,
    pub(super) scopes: Arena<Scope>,
    pub(super) templates: Arena<Template>,
    pub(super) functions: Arena<Function>,
    pub(super) variables: Arena<Variable>,
    pub(super) instances: HashMap<(TemplateId, List), Term>,
    /// Stand-ins for template template parameters, by their own parameters.
    pub(super) shapes: HashMap<Term, TemplateId>,
    pub(super) function_instances: HashMap<(FunctionId, List), FunctionId>,
    /// The functions by what tells overloads apart, for redeclarations.
    pub(super) overloads: HashMap<(ScopeId, FunctionName, Term), Vec<FunctionId>>,
    /// The texts of the prelude that have been read.
    pub(super) loaded: HashSet<Name>,

    /// The count of declarations so far.
    pub(super) clock: u32,
    /// The count of lookups that found something that depends on a template argument.
    pub(super) dependent_lookups: u32,
    pub(super) remembered: Option<Remembered>,
    /// What the text being read has declared, or failed to.
    pub(super) found: Vec<Outcome<Entity>>,
    /// Why the last declaration read has no symbol, if it has none.
    pub(super) symbolless: Option<Fault>,
    depth: u32,
    pub(super) steps: u32,
}

/// What one step of the front end costs in [`crate::Limits::steps`], which counts far lighter ones.
const STEP: u32 = 8;
/// What one production costs in [`crate::Limits::depth`].
const PRODUCTION: u32 = 3;

impl Unit {
    pub fn new(settings: Settings) -> Self {
        let mut scopes = Arena::default();
        let global = scopes.add(Scope { kind: ScopeKind::Namespace, ..Scope::default() });
        Self {
            steps: settings.limits.steps,
            settings,
            preprocessor: Preprocessor::default(),
            context: Context::at(global, Mode::Header),
            global,
            terms: Arena::default(),
            term_ids: HashMap::new(),
            scopes,
            templates: Arena::default(),
            functions: Arena::default(),
            variables: Arena::default(),
            instances: HashMap::new(),
            shapes: HashMap::new(),
            function_instances: HashMap::new(),
            overloads: HashMap::new(),
            loaded: HashSet::new(),
            clock: 1,
            dependent_lookups: 0,
            remembered: None,
            found: Vec::new(),
            symbolless: None,
            depth: 0,
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Outcome<()> {
        let cost = u32::try_from(steps).unwrap_or(u32::MAX).saturating_mul(STEP);
        let enough = cost <= self.steps;
        self.steps = self.steps.saturating_sub(cost);
        if !enough {
            refuse!(Limit, "this takes more work than the step limit");
        }
        Ok(())
    }

    /// Does `work` one level deeper.
    pub(super) fn nested<T, E: From<Fault>>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.descend(1)?;
        let result = work(self);
        self.ascend(1);
        result
    }

    /// As [`Self::nested`], for the parser, whose productions take several levels' worth of stack.
    pub(super) fn deeper<T, E: From<Fault>>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.descend(PRODUCTION)?;
        let result = work(self);
        self.ascend(PRODUCTION);
        result
    }

    /// Every recursion passes through here.
    pub(super) fn descend(&mut self, levels: u32) -> Outcome<()> {
        self.spend(1)?;
        if self.depth.saturating_add(levels) > self.settings.limits.depth {
            return Err(too_deep());
        }
        self.depth += levels;
        Ok(())
    }

    pub(super) fn ascend(&mut self, levels: u32) {
        self.depth -= levels;
    }

    /// Does `work` in another context.
    pub(super) fn within<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = core::mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { scope, ..self.context }, work)
    }

    pub(super) fn defer(&self, input: Tokens<'_>) -> Deferred {
        let horizon = match self.context.mode {
            Mode::Prelude => u32::MAX,
            _ => self.context.horizon.min(self.clock),
        };
        Deferred { tokens: input.all.clone(), at: input.at, scope: self.context.scope, horizon }
    }

    /// Reads deferred tokens.
    pub(super) fn replay<T>(
        &mut self,
        text: &Deferred,
        read: impl FnOnce(&mut Self, Tokens<'_>) -> Outcome<T>,
    ) -> Outcome<T> {
        let context = Context {
            horizon: text.horizon,
            replaying: true,
            quiet: true,
            ..Context::at(text.scope, Mode::Header)
        };
        let input = Tokens { all: &text.tokens, at: text.at };
        self.deeper(|unit| unit.within(context, |unit| read(unit, input)))
            .map_err(|fault| fault.at(input.place()).inherited())
    }
}

pub(super) fn too_deep() -> Fault {
    fault!(Limit, "nesting is deeper than the depth limit")
}

impl Context {
    pub fn at(scope: ScopeId, mode: Mode) -> Self {
        Self {
            mode,
            scope,
            horizon: u32::MAX,
            access: None,
            extern_c: false,
            replaying: false,
            quiet: mode == Mode::Prelude,
            demangled: false,
            in_arguments: false,
            prototypes: 0,
        }
    }
}

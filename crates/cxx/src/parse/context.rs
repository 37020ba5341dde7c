//! The parser's state: where it is, and what it has found.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Deref;

use super::declarations::Head;
use super::names::Remembered;
use super::statements::Goal;
use crate::error::{Fault, Outcome};
use crate::lex::{Token, Tokens};
use crate::model::*;
use crate::sema::{MemberInitializer, Reader, Sema, Viewpoint};

/// What a text is, which decides what an undeclared name may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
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
    /// A class whose functions are seen only up to a count of declarations.
    pub open_class: Option<(ScopeId, u32)>,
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
    /// How many parameters the template that is being declared has in its head.
    pub template_parameters: usize,
    /// How many `template <>` the declaration starts with.
    pub specializations: usize,
}

impl Context {
    pub fn at(scope: ScopeId, mode: Mode) -> Self {
        Self {
            mode,
            scope,
            horizon: u32::MAX,
            open_class: None,
            access: None,
            extern_c: false,
            replaying: false,
            quiet: mode == Mode::Prelude,
            demangled: false,
            in_arguments: false,
            prototypes: 0,
            template_parameters: 0,
            specializations: 0,
        }
    }
}

/// Reads one text. It sees the [`Model`] as its own, and changes it through `sema`.
pub(crate) struct Parser<'s> {
    pub(super) sema: &'s mut Sema,
    pub(super) context: Context,
    pub(super) remembered: Option<Remembered>,
    pub(super) mentions: Option<super::passed_over::Mentions>,
    /// What the text has declared, or failed to.
    pub found: Vec<Outcome<Entity>>,
    /// Why the last declaration read has no symbol, if it has none.
    pub symbolless: Option<Fault>,
    /// The undeclared names in source that were taken for classes.
    pub assumed: Vec<String>,
}

impl Deref for Parser<'_> {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.sema.model
    }
}

/// What one production costs in `Limits::depth`.
const PRODUCTION: u32 = 3;

impl<'s> Parser<'s> {
    /// A parser in the global namespace.
    pub fn new(sema: &'s mut Sema, mode: Mode) -> Self {
        let context = Context::at(sema.global, mode);
        Self {
            sema,
            context,
            remembered: None,
            mentions: None,
            found: Vec::new(),
            symbolless: None,
            assumed: Vec::new(),
        }
    }

    /// Has `work` make a term, knowing whether it stands in the declaration of a template.
    pub(super) fn in_context<T>(&mut self, work: impl FnOnce(&mut Sema) -> T) -> T {
        let in_template = self.context.template_parameters > 0;
        let outer = core::mem::replace(&mut self.sema.frame.in_template, in_template);
        let result = work(self.sema);
        self.sema.frame.in_template = outer;
        result
    }

    /// Does `work` one level deeper.
    pub(super) fn nested<T, E: From<Fault>>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.sema.descend(1)?;
        let result = work(self);
        self.sema.ascend(1);
        result
    }

    /// As [`Self::nested`], for a production, which takes several levels' worth of stack.
    pub(super) fn deeper<T, E: From<Fault>>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.sema.descend(PRODUCTION)?;
        let result = work(self);
        self.sema.ascend(PRODUCTION);
        result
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
            _ => self.context.horizon.min(self.sema.clock),
        };
        Deferred {
            tokens: input.all.clone(),
            at: input.at,
            scope: self.context.scope,
            horizon,
            open_class: None,
        }
    }

    /// As [`Self::defer`], for text that does not see the members that its class declares later.
    pub(super) fn defer_in_place(&self, input: Tokens<'_>) -> Deferred {
        let class = self.owner();
        let own = matches!(self.scopes[class].body, Body::Open).then_some((class, self.sema.clock));
        Deferred { open_class: own.or(self.context.open_class), ..self.defer(input) }
    }

    pub(super) fn lookup(&mut self, name: &str, wanted: Wanted) -> Outcome<Option<Meaning>> {
        let Context { scope, horizon, .. } = self.context;
        let found = self.sema.lookup_from(Viewpoint { scope, horizon }, name, wanted)?;
        Ok(self.without_later_members(found))
    }

    pub(super) fn without_later_members(&self, mut found: Option<Meaning>) -> Option<Meaning> {
        if let (Some(Meaning::Functions(overloads)), Some((class, count))) =
            (&mut found, self.context.open_class)
        {
            let is_seen = |&id: &FunctionId| {
                self.functions[id].scope != class || self.functions[id].since <= count
            };
            if overloads.functions.iter().any(is_seen) {
                Arc::make_mut(overloads).functions.retain(is_seen);
            }
        }
        found
    }

    /// Notes whether `expression`, which started after `lookups`, depends on a template's arguments. If it
    /// does not, it finds no function that is declared after the template.
    pub(super) fn bind_names(&mut self, expression: Term, lookups: u32) {
        if self.context.template_parameters > 0
            && !self.context.replaying
            && !self.is_dependent(expression)
        {
            self.sema.bound_early.insert((expression, 0), ());
        }
        if self.sema.frame.is_instance && self.context.replaying {
            let key = (expression, self.context.horizon);
            match lookups == self.sema.dependent_lookups {
                true => drop(self.sema.bound_early.insert(key, ())),
                false => self.sema.bound_early.remove(&key),
            }
        }
    }

    /// The namespace or class that a declaration here belongs to.
    pub(super) fn owner(&self) -> ScopeId {
        self.enclosing(|kind| kind != ScopeKind::Block)
    }

    pub(super) fn enclosing(&self, test: impl Fn(ScopeKind) -> bool) -> ScopeId {
        self.outwards(self.context.scope)
            .find(|&scope| test(self.scopes[scope].kind))
            .unwrap_or(self.global)
    }

    /// Reports that the text being read declares `entity`.
    pub(super) fn record(&mut self, entity: Entity) {
        if !self.context.quiet {
            self.found.push(Ok(entity));
            self.symbolless = None;
        }
    }
}

/// Reads deferred tokens for [`Sema`], each time with a parser of their own.
#[derive(Debug)]
pub(crate) struct Replay;

fn replay<T>(
    sema: &mut Sema,
    text: &Deferred,
    read: impl FnOnce(&mut Parser<'_>, Tokens<'_>) -> Outcome<T>,
) -> Outcome<T> {
    let mut parser = Parser::new(sema, Mode::Header);
    parser.context = Context {
        scope: text.scope,
        horizon: text.horizon,
        open_class: text.open_class,
        replaying: true,
        quiet: true,
        ..parser.context
    };
    parser.deeper(|parser| read(parser, Tokens { all: &text.tokens, at: text.at }))
}

impl Reader for Replay {
    fn class(&self, sema: &mut Sema, text: &Deferred, class: ScopeId) -> Outcome<()> {
        replay(sema, text, |parser, input| Ok(parser.class_again(input, class).map(drop)?))
    }

    fn body(&self, sema: &mut Sema, text: &Deferred, result: Term) -> Outcome<Term> {
        match replay(sema, text, |parser, input| parser.function_body(input, Goal::Value(result)))?
        {
            Some(value) => Ok(value),
            None => sema.term(Form::Indeterminate),
        }
    }

    fn first_result(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Option<Term>> {
        replay(sema, text, |parser, input| parser.function_body(input, Goal::FirstResult))
    }

    fn member_initializers(
        &self,
        sema: &mut Sema,
        text: &Deferred,
    ) -> Outcome<(Vec<MemberInitializer>, Deferred)> {
        replay(sema, text, |parser, input| {
            let (initializers, body) = parser.member_initializers(input)?;
            Ok((initializers, Deferred { at: body.at, ..text.clone() }))
        })
    }

    fn expression(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Term> {
        replay(sema, text, |parser, input| match parser.enclosed_value(input)? {
            (rest, expression) if rest.is(",") || rest.is(")") => Ok(expression),
            (rest, _) => Err(super::missing(rest, "`)`")),
        })
    }

    fn declaration(&self, sema: &mut Sema, text: &Deferred) -> Outcome<()> {
        replay(sema, text, |parser, input| Ok(parser.declaration(input, &Head::None).map(drop)?))
    }

    fn ty(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Term> {
        replay(sema, text, |parser, input| Ok(parser.type_id(input)?.1))
    }

    fn guide(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Term> {
        replay(sema, text, |parser, input| {
            let (rest, declarator) = parser.declarator(
                input,
                &Default::default(),
                super::declarators::Naming::Abstract,
            )?;
            super::expect(rest, ";").map(|_| declarator.ty)
        })
    }

    fn initializer(&self, sema: &mut Sema, text: &Deferred) -> Outcome<Initialization> {
        replay(sema, text, |parser, input| {
            let (rest, initialization) = parser.initializer(input)?;
            parser.check_declarator_end(rest).map(|()| initialization)
        })
    }

    fn prelude(&self, sema: &mut Sema, tokens: &Arc<[Token]>) -> Outcome<()> {
        Parser::new(sema, Mode::Prelude).translation_unit(Tokens::new(tokens))
    }
}

//! A recursive-descent parser that checks types as it goes, from tokens to the typed tree.
//!
//! The files here follow the grammar, and hand each construct to `typing`, which holds the rules of the language. An
//! error unwinds to the enclosing statement or declaration, which is logged and skipped.

mod attribute;
mod cursor;
mod declaration;
mod declarator;
mod expression;
mod extension;
mod function;
mod goto;
mod initialiser;
mod instance;
mod label;
mod link;
mod literal;
mod outline;
mod record;
mod scope;
mod specifier;
mod statement;
mod switch;
mod typing;

use rustc_hash::FxHashMap;

pub use self::attribute::is_known_attribute;
use self::cursor::Cursor;
pub use self::cursor::declaration_length;
pub use self::extension::is_known_builtin;
use self::instance::Instances;
use self::label::Labels;
use self::link::Linkage;
pub use self::link::join;
pub use self::outline::outline;
use self::scope::Scopes;
use self::switch::Cases;
use super::limits;
use super::log::Log;
use super::lower;
use super::options::Math;
use super::token::{Name, Token};
use super::tree::{ExprId, FunctionId, StmtId, Tree};
use super::types::Type;
use crate::diagnostic::{Diagnostic, Span};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Parses a program. The tree is of use only if no error is logged.
pub fn parse(tokens: &[Token], math: Math, log: &mut Log) -> Tree {
    let mut parser = Parser::new(tokens, log);
    parser.math = math;
    while !parser.cursor.is_at_end() {
        parser.recovering(Parser::external_declaration, Cursor::skip_declaration);
    }
    parser.link();
    parser.tree
}

/// The truth of an `#if`, whose macros and names have been replaced.
pub fn evaluate_condition(tokens: &[Token]) -> Result<bool> {
    let mut log = Log::default();
    let mut parser = Parser::new(tokens, &mut log);
    parser.context.mode = Mode::Directive;
    let value = parser.integer_constant()?;
    if parser.cursor.is_at_end() { Ok(value != 0) } else { Err(parser.cursor.expected("the end of the line")) }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    context: Context,
    tree: Tree,
    math: Math,
    instances: Instances,
    linkage: Linkage<'a>,
    log: &'a mut Log,
    /// The names in code that was skipped, each with the error that was the cause.
    skipped_names: FxHashMap<Name, Diagnostic>,
    nesting: usize,
    implied_nodes: usize,
}

/// What the place of the cursor means. It is set aside while a function of the library is parsed.
#[derive(Default)]
struct Context {
    mode: Mode,
    scopes: Scopes,
    function: Option<FunctionId>,
    in_loop: bool,
    /// Of the innermost `switch`.
    cases: Option<Cases>,
    labels: Labels,
    /// Whether it is inside a statement expression, which only `return` may leave.
    in_expression: bool,
    /// The latest item of a block, if that is an expression.
    last_expression: Option<StmtId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Program,
    Library,
    /// In `#if`, where every integer has 64 bits.
    Directive,
}

impl<'a> Parser<'a> {
    fn new(tokens: &'a [Token], log: &'a mut Log) -> Parser<'a> {
        Parser {
            cursor: Cursor::new(tokens),
            context: Context::default(),
            tree: Tree::default(),
            math: Math::default(),
            instances: Instances::default(),
            linkage: Linkage::default(),
            log,
            skipped_names: FxHashMap::default(),
            nesting: 0,
            implied_nodes: 0,
        }
    }

    /// Parses one construct. If that fails, logs the error and skips the construct.
    fn recovering<T>(&mut self, parse: fn(&mut Self) -> Result<T>, skip: fn(&mut Cursor<'a>)) -> Option<T> {
        let start = self.cursor;
        let error = match parse(self) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        self.log.report(error.clone());
        if self.log.is_full() || self.cursor.is_at_end() {
            self.cursor.skip_all();
            return None;
        }
        self.cursor = start;
        skip(&mut self.cursor);
        for token in self.cursor.since(start).iter().filter(|token| token.is_identifier()) {
            self.skipped_names.entry(token.text.clone()).or_insert_with(|| error.clone());
        }
        None
    }

    /// The error for an unknown name. Where its declaration may have been skipped, this is the error that is already
    /// in the log, which takes nothing twice.
    fn unknown(&self, name: &Token, what: &str) -> Diagnostic {
        let earlier = self.skipped_names.get(&name.text).cloned();
        earlier.unwrap_or_else(|| Diagnostic::error(name.span, format!("unknown {what} `{}`", name.text)))
    }

    /// Parses something that may hold more of its own kind.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= limits::NESTING {
            let message = format!("the code is nested more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(self.cursor.peek().span, message));
        }
        self.nesting += 1;
        let parsed = limits::with_stack(|| parse(self));
        self.nesting -= 1;
        parsed
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        if self.context.mode == Mode::Program {
            self.log.report(Diagnostic::warning(span, message));
        }
    }

    /// constant-expression = conditional-expression
    fn integer_constant(&mut self) -> Result<i128> {
        let value = self.conditional()?;
        self.fold(value).ok_or_else(|| Diagnostic::error(self.span(value), "this must be a constant integer"))
    }

    /// range = constant-expression [ "..." constant-expression ]
    fn constant_range(&mut self) -> Result<(i128, i128)> {
        let first = self.integer_constant()?;
        Ok((first, if self.cursor.eat("...") { self.integer_constant()? } else { first }))
    }

    /// Counts nodes that have no tokens of their own against their limit.
    fn spend(&mut self, nodes: usize, cause: Span) -> Result<()> {
        self.implied_nodes = self.implied_nodes.saturating_add(nodes);
        if self.implied_nodes > limits::IMPLIED_NODES {
            return Err(Diagnostic::error(
                cause,
                "the program's jumps, ranges and fills are too large once written out",
            ));
        }
        Ok(())
    }

    /// The value of a constant integer expression.
    fn fold(&self, value: ExprId) -> Option<i128> {
        (self.tree[value].is_constant && self.ty(value).is_integer()).then(|| lower::evaluate(&self.tree, value))?
    }

    fn ty(&self, value: ExprId) -> Type {
        self.tree[value].ty
    }

    fn span(&self, value: ExprId) -> Span {
        self.tree[value].span
    }

    fn type_name(&self, ty: Type) -> String {
        self.tree.types.name(ty)
    }
}

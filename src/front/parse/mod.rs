//! A recursive-descent parser that checks types as it goes, from tokens to the typed tree.
//!
//! The files here follow the grammar, and hand each construct to `typing`, which holds the rules of the language. An
//! error unwinds to the enclosing statement or declaration, which is logged and skipped.

mod attribute;
mod cursor;
mod declaration;
mod declarator;
mod expression;
mod function;
mod initialiser;
mod instance;
mod literal;
mod outline;
mod record;
mod scope;
mod specifier;
mod statement;
mod typing;

use rustc_hash::FxHashMap;

use self::cursor::Cursor;
pub use self::cursor::declaration_length;
use self::instance::Instances;
pub use self::outline::outline;
use self::scope::Scopes;
use super::limits;
use super::log::Log;
use super::lower;
use super::token::{Name, Token};
use super::tree::{ExprId, FunctionId, Tree};
use super::types::Type;
use crate::diagnostic::{Diagnostic, Span};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Parses a program. The tree is of use only if no error is logged.
pub fn parse(tokens: &[Token], fast_math: bool, log: &mut Log) -> Tree {
    let mut parser = Parser::new(tokens, log);
    parser.instances.fast_math = fast_math;
    while !parser.cursor.is_at_end() {
        parser.recovering(Parser::external_declaration, Cursor::skip_declaration);
    }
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
    instances: Instances,
    log: &'a mut Log,
    /// The names in code that was skipped, each with the error that was the cause.
    skipped_names: FxHashMap<Name, Diagnostic>,
    nesting: usize,
}

/// What the place of the cursor means. It is set aside while a function of the library is parsed.
#[derive(Default)]
struct Context {
    mode: Mode,
    scopes: Scopes,
    function: Option<FunctionId>,
    in_loop: bool,
    in_switch: bool,
    /// A label of the innermost `switch` that lies inside another statement.
    nested_label: Option<Span>,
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
            instances: Instances::default(),
            log,
            skipped_names: FxHashMap::default(),
            nesting: 0,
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

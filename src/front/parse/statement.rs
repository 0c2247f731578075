//! The grammar of statements.

use std::mem::replace;

use super::attribute::Attributes;
use super::cursor::Cursor;
use super::specifier::is_name;
use super::{Mode, Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::tree::{ExprId, Loop, Stmt, StmtId};
use crate::front::types::Type;

impl Parser<'_> {
    /// block = "{" { declaration | statement } "}"
    pub(super) fn block_items(&mut self) -> Result<Vec<StmtId>> {
        self.cursor.expect("{")?;
        let mut body = Vec::new();
        while !self.cursor.is("}") && !self.cursor.is_at_end() {
            body.extend(self.checked_item()?);
        }
        if !self.log.is_full() {
            self.cursor.expect("}")?;
        }
        Ok(body)
    }

    /// An error in the library is not the program's to log: it becomes an error at the program's call.
    pub(super) fn checked_item(&mut self) -> Result<Vec<StmtId>> {
        match self.context.mode {
            Mode::Library => self.block_item(),
            _ => Ok(self.recovering(Self::block_item, Cursor::skip_statement).unwrap_or_default()),
        }
    }

    fn block_item(&mut self) -> Result<Vec<StmtId>> {
        let mut item = self.labels_here()?;
        self.cursor.eat("__extension__");
        self.attributes(&mut Attributes::default())?;
        // A statement expression has labels of its own anyway.
        if self.context.in_expression && self.cursor.eat("__label__") {
            self.list_until(";", Self::name)?;
        } else if self.is_at_declaration() {
            item.extend(self.declaration()?);
        } else if item.is_empty() || !self.cursor.is("}") {
            let statement = self.statement()?;
            self.context.last_expression = matches!(self.tree[statement], Stmt::Expr(_)).then_some(statement);
            item.push(statement);
        }
        Ok(item)
    }

    fn is_at_label(&self) -> bool {
        self.cursor.is("case")
            || self.cursor.is("default")
            || (is_name(self.cursor.peek()) && self.cursor.peek_second().is(":"))
    }

    /// labels = { ( name | "case" range | "default" ) ":" }
    fn labels_here(&mut self) -> Result<Vec<StmtId>> {
        let mut labels = Vec::new();
        while self.is_at_label() {
            labels.push(if is_name(self.cursor.peek()) { self.named_label()? } else { self.inner_case()? });
        }
        Ok(labels)
    }

    /// Two names in a row count, so that a misspelt type is reported as one.
    fn is_at_declaration(&self) -> bool {
        let (first, second) = (self.cursor.peek(), self.cursor.peek_second());
        let is_unknown = || is_name(first) && self.context.scopes.symbols.get(&first.text).is_none();
        first.is("_Static_assert")
            || self.starts_type(first)
            || (is_name(second) && is_unknown() && !first.is("vec_step"))
    }

    fn statement(&mut self) -> Result<StmtId> {
        let statement = self.nested(Self::bare_statement)?;
        Ok(self.tree.add_statement(statement))
    }

    /// statement = block | if | switch | loop | jump | label statement | [ expression ] ";"
    fn bare_statement(&mut self) -> Result<Stmt> {
        self.attributes(&mut Attributes::default())?;
        let token = self.cursor.peek();
        match &*token.text {
            "{" => self.block(Self::block_items),
            "if" => self.if_statement(),
            "switch" => self.block(|parser| parser.switch().map(|switch| vec![parser.tree.add_statement(switch)])),
            "for" => self.block(Self::for_loop),
            "while" | "do" => self.while_loop(),
            "break" | "continue" | "return" | "goto" => self.jump(),
            _ if self.is_at_label() => self.block_item().map(sequence),
            _ if self.cursor.eat(";") => Ok(sequence(Vec::new())),
            _ => {
                let value = self.expression()?;
                self.cursor.expect(";")?;
                Ok(Stmt::Expr(value))
            }
        }
    }

    fn block(&mut self, items: impl FnOnce(&mut Self) -> Result<Vec<StmtId>>) -> Result<Stmt> {
        let (body, variables) = self.scoped(items)?;
        Ok(Stmt::Block { variables, body })
    }

    pub(super) fn parenthesised(&mut self) -> Result<ExprId> {
        self.cursor.expect("(")?;
        let value = self.expression()?;
        self.cursor.expect(")")?;
        Ok(value)
    }

    /// if = "if" "(" expression ")" statement [ "else" statement ]
    fn if_statement(&mut self) -> Result<Stmt> {
        self.cursor.advance();
        let condition = self.parenthesised()?;
        let condition = self.condition(condition)?;
        // A template may have a branch that makes sense only for other types.
        let known = if self.context.mode == Mode::Library { self.fold(condition) } else { None };
        let then = self.statement_unless(known == Some(0))?;
        let otherwise = if self.cursor.eat("else") { Some(self.statement_unless(known == Some(1))?) } else { None };
        Ok(Stmt::If { condition, then, otherwise })
    }

    fn statement_unless(&mut self, is_dead: bool) -> Result<StmtId> {
        if !is_dead {
            return self.statement();
        }
        self.cursor.skip_statement();
        Ok(self.tree.add_statement(sequence(Vec::new())))
    }

    /// for = "for" "(" ( declaration | [ expression ] ";" ) [ expression ] ";" [ expression ] ")" statement
    fn for_loop(&mut self) -> Result<Vec<StmtId>> {
        let start = self.cursor.advance().span;
        self.cursor.expect("(")?;
        let mut statements = if self.is_at_declaration() {
            self.declaration()?
        } else {
            Vec::from_iter(self.optional_until(";")?.map(|value| self.tree.add_statement(Stmt::Expr(value))))
        };
        let condition = match self.optional_until(";")? {
            Some(condition) => self.condition(condition)?,
            None => self.integer(1, Type::BOOL, start),
        };
        let step = self.optional_until(")")?;
        let span = self.cursor.span_from(start);
        let body = self.loop_body()?;
        statements.push(self.tree.add_statement(Stmt::Loop(Loop { span, condition, tests_first: true, body, step })));
        Ok(statements)
    }

    fn optional_until(&mut self, end: &str) -> Result<Option<ExprId>> {
        let value = if self.cursor.is(end) { None } else { Some(self.expression()?) };
        self.cursor.expect(end)?;
        Ok(value)
    }

    /// loop = "while" "(" expression ")" statement | "do" statement "while" "(" expression ")" ";"
    fn while_loop(&mut self) -> Result<Stmt> {
        let early_body = if self.cursor.eat("do") { Some(self.loop_body()?) } else { None };
        let start = self.cursor.peek().span;
        self.cursor.expect("while")?;
        let condition = self.parenthesised()?;
        let (condition, span) = (self.condition(condition)?, self.cursor.span_from(start));
        let body = match early_body {
            Some(body) => self.cursor.expect(";").map(|()| body)?,
            None => self.loop_body()?,
        };
        Ok(Stmt::Loop(Loop { span, condition, tests_first: early_body.is_none(), body, step: None }))
    }

    fn loop_body(&mut self) -> Result<StmtId> {
        let outer = replace(&mut self.context.in_loop, true);
        let body = self.statement();
        self.context.in_loop = outer;
        body
    }

    /// jump = ( "break" | "continue" | "return" [ expression ] | "goto" name ) ";"
    fn jump(&mut self) -> Result<Stmt> {
        let keyword = self.cursor.advance();
        let statement = match &*keyword.text {
            "break" if self.context.in_loop || self.context.cases.is_some() => Stmt::Break,
            "continue" if self.context.in_loop => Stmt::Continue,
            "return" => self.return_value(keyword.span)?,
            "goto" => self.name().map(|name| sequence(vec![self.goto_name(name)]))?,
            other if self.context.in_expression => {
                return Err(Diagnostic::error(keyword.span, format!("`{other}` cannot leave a statement expression")));
            }
            other => return Err(Diagnostic::error(keyword.span, format!("`{other}` is not inside a loop"))),
        };
        self.cursor.expect(";")?;
        Ok(statement)
    }

    fn return_value(&mut self, keyword: Span) -> Result<Stmt> {
        let result = self.context.function.map_or(Type::Void, |function| self.result_type(function));
        if !self.cursor.is(";") {
            let value = self.expression()?;
            return Ok(Stmt::Return(Some(self.assigned(value, result)?)));
        }
        if result != Type::Void {
            return Err(Diagnostic::error(keyword, format!("this function must return `{}`", self.type_name(result))));
        }
        Ok(Stmt::Return(None))
    }
}

pub fn sequence(body: Vec<StmtId>) -> Stmt {
    Stmt::Block { variables: Vec::new(), body }
}

//! The grammar of statements.

use std::mem::replace;

use rustc_hash::FxHashSet;

use super::attribute::Attributes;
use super::cursor::Cursor;
use super::specifier::is_name;
use super::{Mode, Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::tree::{ExprId, Loop, Section, Stmt, StmtId};
use crate::front::types::{Scalar, Type};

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
    fn checked_item(&mut self) -> Result<Vec<StmtId>> {
        match self.context.mode {
            Mode::Library => self.block_item(),
            _ => Ok(self.recovering(Self::block_item, Cursor::skip_statement).unwrap_or_default()),
        }
    }

    fn block_item(&mut self) -> Result<Vec<StmtId>> {
        self.attributes(&mut Attributes::default())?;
        if self.is_at_declaration() { self.declaration() } else { Ok(vec![self.statement()?]) }
    }

    /// Two names in a row count, so that a misspelt type is reported as one.
    fn is_at_declaration(&self) -> bool {
        let (first, second) = (self.cursor.peek(), self.cursor.peek_second());
        let is_unknown = || is_name(first) && self.context.scopes.symbols.get(&first.text).is_none();
        (self.starts_type(first) && !second.is(":")) || (is_name(second) && is_unknown() && !first.is("vec_step"))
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
            "case" | "default" if self.context.in_switch => {
                self.context.nested_label = Some(token.span);
                self.label(Scalar::Long, &mut Section::default())?;
                Ok(sequence(vec![self.statement()?]))
            }
            "case" | "default" => Err(Diagnostic::error(token.span, "this label is not inside a `switch`")),
            _ if is_name(token) && self.cursor.peek_second().is(":") => {
                self.cursor.advance();
                self.cursor.advance();
                Ok(sequence(if self.cursor.is("}") { Vec::new() } else { self.block_item()? }))
            }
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

    fn parenthesised(&mut self) -> Result<ExprId> {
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

    /// switch = "switch" "(" expression ")" ( "{" { label | declaration | statement } "}" | { label } statement )
    fn switch(&mut self) -> Result<Stmt> {
        self.cursor.advance();
        let value = self.parenthesised()?;
        let Some(scalar) = self.ty(value).element().filter(|_| self.ty(value).is_integer()).map(Scalar::promoted)
        else {
            return Err(self.wrong_type(value, "an integer"));
        };
        let value = self.convert(value, Type::Number(scalar, 1))?;

        let outer = (replace(&mut self.context.in_switch, true), self.context.nested_label.take());
        let sections = self.sections(scalar);
        self.context.in_switch = outer.0;
        let (nested_label, sections) = (replace(&mut self.context.nested_label, outer.1), sections?);
        Ok(match nested_label {
            None => Stmt::Switch { value, sections },
            Some(span) => self.refusal(span, "a `case` inside another statement", "move it out to the `switch` itself"),
        })
    }

    fn sections(&mut self, scalar: Scalar) -> Result<Vec<Section>> {
        let has_braces = self.cursor.eat("{");
        let (mut sections, mut section, mut seen) = (Vec::new(), Section::default(), FxHashSet::default());
        while !self.cursor.is("}") && !self.cursor.is_at_end() {
            if !self.cursor.is("case") && !self.cursor.is("default") {
                section.body.extend(self.checked_item()?);
                if has_braces {
                    continue;
                }
                break;
            }
            if !section.body.is_empty() {
                sections.push(std::mem::take(&mut section));
            }
            let start = self.cursor.peek().span;
            if !seen.insert(self.label(scalar, &mut section)?) {
                return Err(Diagnostic::error(self.cursor.span_from(start), "the `switch` already has this label"));
            }
        }
        if has_braces {
            self.cursor.expect("}")?;
        }
        sections.push(section);
        Ok(sections)
    }

    /// label = ( "case" constant-expression | "default" ) ":"
    fn label(&mut self, scalar: Scalar, section: &mut Section) -> Result<Option<i128>> {
        let case = if self.cursor.advance().is("case") { Some(scalar.wrap(self.integer_constant()?)) } else { None };
        self.cursor.expect(":")?;
        section.cases.extend(case);
        section.is_default |= case.is_none();
        Ok(case)
    }

    /// jump = ( "break" | "continue" | "return" [ expression ] | "goto" name ) ";"
    fn jump(&mut self) -> Result<Stmt> {
        let keyword = self.cursor.advance();
        let statement = match &*keyword.text {
            "break" if self.context.in_loop || self.context.in_switch => Stmt::Break,
            "continue" if self.context.in_loop => Stmt::Continue,
            "return" => self.return_value(keyword.span)?,
            "goto" => {
                let span = keyword.span.to(self.name()?.span);
                self.refusal(span, "`goto`", "use `break`, `continue`, `return` or a flag")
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

    fn refusal(&mut self, span: Span, what: &str, help: &str) -> Stmt {
        let error =
            Diagnostic::error(span, format!("{what} is not supported")).label("a shader cannot jump").help(help);
        Stmt::Expr(self.unsupported(error, Type::Void))
    }
}

fn sequence(body: Vec<StmtId>) -> Stmt {
    Stmt::Block { variables: Vec::new(), body }
}

//! The grammar of expressions.

use super::extension::FUNCTION_NAMES;
use super::scope::Symbol;
use super::specifier::{Qualified, is_name};
use super::{Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::token::{Token, TokenKind};
use crate::front::tree::{ExprId, ExprKind, Operator};
use crate::front::types::Type;

/// The precedence and operation of a binary operator. `&&` and `||` are `And` and `Or` at the lowest two levels.
fn binary_operator(text: &str) -> Option<(u8, Operator)> {
    Some(match text {
        "*" => (10, Operator::Mul),
        "/" => (10, Operator::Div),
        "%" => (10, Operator::Rem),
        "+" => (9, Operator::Add),
        "-" => (9, Operator::Sub),
        "<<" => (8, Operator::Shl),
        ">>" => (8, Operator::Shr),
        "<" => (7, Operator::Less),
        ">" => (7, Operator::Greater),
        "<=" => (7, Operator::LessEqual),
        ">=" => (7, Operator::GreaterEqual),
        "==" => (6, Operator::Equal),
        "!=" => (6, Operator::NotEqual),
        "&" => (5, Operator::And),
        "^" => (4, Operator::Xor),
        "|" => (3, Operator::Or),
        "&&" => (LOGICAL, Operator::And),
        "||" => (1, Operator::Or),
        _ => return None,
    })
}

const LOGICAL: u8 = 2;

impl Parser<'_> {
    /// expression = assignment { "," assignment }
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let mut left = self.assignment()?;
        while self.cursor.eat(",") {
            let right = self.assignment()?;
            let right = self.decayed(right);
            left = self.value(ExprKind::Comma(left, right), self.ty(right), self.span(left).to(self.span(right)));
        }
        Ok(left)
    }

    /// assignment = conditional [ ( "=" | "+=" | "-=" | ... ) assignment ]
    pub(super) fn assignment(&mut self) -> Result<ExprId> {
        let left = self.conditional()?;
        let operator = match self.cursor.peek().text.strip_suffix('=').map(|rest| (rest, binary_operator(rest))) {
            Some(("", _)) => None,
            Some((_, Some((_, operator)))) => Some(operator),
            _ => return Ok(left),
        };
        self.cursor.advance();
        let right = self.nested(Self::assignment)?;
        let span = self.span(left).to(self.span(right));
        match operator {
            Some(operator) => self.update(left, operator, right, false, span),
            None => self.assign(left, right, span),
        }
    }

    /// conditional = binary [ "?" [ expression ] ":" conditional ]
    pub(super) fn conditional(&mut self) -> Result<ExprId> {
        let condition = self.binary_above(0)?;
        if !self.cursor.eat("?") {
            return Ok(condition);
        }
        let (condition, then) = if self.cursor.is(":") {
            self.evaluated_once(condition)?
        } else {
            (condition, self.nested(Self::expression)?)
        };
        self.cursor.expect(":")?;
        let otherwise = self.nested(Self::conditional)?;
        self.choose(condition, then, otherwise, self.span(condition).to(self.span(otherwise)))
    }

    /// binary = unary { operator binary }, for the operators that bind more tightly than `floor`
    fn binary_above(&mut self, floor: u8) -> Result<ExprId> {
        let mut left = self.unary()?;
        while let Some((precedence, operator)) = binary_operator(&self.cursor.peek().text).filter(|it| it.0 > floor) {
            self.cursor.advance();
            let right = self.binary_above(precedence)?;
            let span = self.span(left).to(self.span(right));
            left = if precedence <= LOGICAL {
                self.logical(operator, left, right, span)?
            } else {
                self.binary(operator, left, right, span)?
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ExprId> {
        self.nested(Self::prefixed)
    }

    /// unary = ( "+" | "-" | "~" | "!" | "*" | "&" | "++" | "--" ) unary | measure | cast | primary { postfix }
    fn prefixed(&mut self) -> Result<ExprId> {
        let token = self.cursor.peek();
        match &*token.text {
            operator @ ("+" | "-" | "~" | "!" | "*" | "&" | "++" | "--") => {
                self.cursor.advance();
                let operand = self.unary()?;
                let span = token.span.to(self.span(operand));
                match operator {
                    "!" => self.logical_not(operand, span),
                    "*" => self.dereference(operand, span),
                    "&" => self.address_of(operand, span),
                    "++" | "--" => self.increment(operand, token, false, span),
                    _ => self.arithmetic_prefix(operator, operand, span),
                }
            }
            "__extension__" => {
                self.cursor.advance();
                self.unary()
            }
            "sizeof" | "vec_step" | "__alignof__" | "__alignof" | "_Alignof" => self.measure(),
            _ if self.is_at_parenthesised_type() => self.cast_or_literal(),
            _ => {
                let primary = self.primary()?;
                self.postfix(primary)
            }
        }
    }

    pub(super) fn is_at_parenthesised_type(&self) -> bool {
        self.cursor.is("(") && self.starts_type(self.cursor.peek_second())
    }

    pub(super) fn parenthesised_type(&mut self) -> Result<Qualified> {
        self.cursor.expect("(")?;
        let qualified = self.type_name_in_source()?;
        self.cursor.expect(")")?;
        Ok(qualified)
    }

    /// measure = ( "sizeof" | "vec_step" | "__alignof__" ) ( "(" type-name ")" | unary )
    fn measure(&mut self) -> Result<ExprId> {
        let keyword = self.cursor.advance();
        let ty = if self.is_at_parenthesised_type() {
            let qualified = self.parenthesised_type()?;
            if self.cursor.is("{") {
                self.compound_literal(qualified, keyword.span).map(|literal| self.ty(literal))?
            } else {
                qualified.ty
            }
        } else {
            self.unary().map(|operand| self.ty(operand))?
        };
        let span = self.cursor.span_from(keyword.span);
        let (value, result) = match &*keyword.text {
            "vec_step" => (ty.lanes().next_power_of_two().into(), Type::INT),
            "sizeof" if ty == Type::Void => (1, Type::UINT),
            "sizeof" => (self.complete(ty, span)?.size, Type::UINT),
            _ => (self.complete(ty, span)?.align, Type::UINT),
        };
        Ok(self.integer(value.into(), result, span))
    }

    /// cast = "(" type-name ")" ( unary | ( initialiser | "(" assignment { "," assignment } ")" ) { postfix } )
    fn cast_or_literal(&mut self) -> Result<ExprId> {
        let start = self.cursor.peek().span;
        let qualified = self.parenthesised_type()?;
        let literal = if self.cursor.is("{") {
            self.compound_literal(qualified, start)?
        } else if qualified.ty.is_vector() && !self.is_at_parenthesised_type() && self.cursor.eat("(") {
            let components = self.list_until(")", Self::assignment)?;
            self.vector(qualified.ty, components, self.cursor.span_from(start))?
        } else {
            let operand = self.unary()?;
            return self.cast(operand, qualified.ty, start.to(self.span(operand)));
        };
        self.postfix(literal)
    }

    fn compound_literal(&mut self, qualified: Qualified, start: Span) -> Result<ExprId> {
        let variable = self.temporary(qualified, start);
        self.initialise(variable)?;
        Ok(self.initialised(variable, self.cursor.span_from(start)))
    }

    /// postfix = "[" expression "]" | ( "." | "->" ) name | "++" | "--"
    pub(super) fn postfix(&mut self, mut operand: ExprId) -> Result<ExprId> {
        loop {
            let (token, start) = (self.cursor.peek(), self.span(operand));
            operand = match &*token.text {
                "[" => {
                    self.cursor.advance();
                    let index = self.expression()?;
                    self.cursor.expect("]")?;
                    self.subscript(operand, index, self.cursor.span_from(start))?
                }
                "." | "->" => {
                    self.cursor.advance();
                    let name = self.name()?;
                    let object = if token.is("->") { self.dereference(operand, start)? } else { operand };
                    self.member(object, name, start.to(name.span))?
                }
                "++" | "--" => {
                    self.cursor.advance();
                    self.increment(operand, token, true, start.to(token.span))?
                }
                "(" => return Err(Diagnostic::error(start, "this is not a function")),
                _ => return Ok(operand),
            };
        }
    }

    /// primary = number | character | string | name | name "(" arguments ")" | "(" expression ")"
    fn primary(&mut self) -> Result<ExprId> {
        let token = self.cursor.peek();
        if token.kind == TokenKind::String {
            let (bytes, span) = self.string()?;
            return self.string_object(&bytes, span);
        }
        let unexpected = self.cursor;
        self.cursor.advance();
        match token.kind {
            TokenKind::Number => self.number(token),
            TokenKind::Character => self.character(token),
            TokenKind::Identifier if is_name(token) => self.named(token),
            _ if token.is("(") && self.cursor.is("{") => self.statement_expression(token.span),
            _ if token.is("(") => {
                let inner = self.expression()?;
                self.cursor.expect(")")?;
                self.tree[inner].span = self.cursor.span_from(token.span).to(self.span(inner));
                Ok(inner)
            }
            _ => Err(unexpected.expected("an expression")),
        }
    }

    fn named(&mut self, name: &Token) -> Result<ExprId> {
        let overloads = match self.context.scopes.symbols.get(&name.text) {
            Some(&Symbol::Variable(id)) => {
                let (ty, qualifiers) = (self.tree[id].ty, self.tree[id].qualifiers);
                return Ok(self.place(ExprKind::Variable(id), ty, qualifiers, name.span));
            }
            Some(&Symbol::Enumerator(ty, value)) => return Ok(self.integer(value, ty, name.span)),
            Some(Symbol::Functions(overloads)) => overloads.clone(),
            _ if name.is("true") || name.is("false") => {
                return Ok(self.integer(name.is("true").into(), Type::BOOL, name.span));
            }
            _ if self.starts_type(name) => {
                return Err(Diagnostic::error(name.span, format!("expected an expression, found `{}`", name.text)));
            }
            _ => match self.extension(name)? {
                Some(value) => return Ok(value),
                None => Vec::new(),
            },
        };
        if self.cursor.eat("(") {
            let arguments = self.arguments()?;
            return self.call(name, &overloads, arguments, self.cursor.span_from(name.span));
        }
        match self.context.function {
            _ if !overloads.is_empty() => Err(Diagnostic::error(name.span, "OpenCL C has no pointers to functions")),
            Some(function) if FUNCTION_NAMES.contains(&&*name.text) => {
                self.string_object(self.tree[function].name.clone().as_bytes(), name.span)
            }
            _ => Err(self.unknown(name, "name")),
        }
    }

    /// arguments = [ assignment { "," assignment } ] ")"
    pub(super) fn arguments(&mut self) -> Result<Vec<ExprId>> {
        self.list_until(")", |parser| parser.assignment().map(|value| parser.decayed(value)))
    }

    fn increment(&mut self, place: ExprId, token: &Token, yields_old: bool, span: Span) -> Result<ExprId> {
        let one = self.integer(1, Type::INT, span);
        self.update(place, if token.is("++") { Operator::Add } else { Operator::Sub }, one, yields_old, span)
    }
}

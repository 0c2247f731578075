//! What Clang takes beyond C99, from GNU C and C11, where that has a grammar of its own.

use std::mem::replace;

use super::specifier::Qualified;
use super::typing::is_clang_function;
use super::{Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::token::{Token, TokenKind};
use crate::front::tree::{ExprId, ExprKind, Stmt};
use crate::front::types::{Qualifiers, Type};

/// The names that stand for the name of the function that they are in.
pub const FUNCTION_NAMES: [&str; 2] = ["__func__", "__FUNCTION__"];

type Form = for<'a> fn(&mut Parser<'a>, Span) -> Result<ExprId>;

/// How to parse what stands between the brackets of a built-in that is not a function.
fn form(name: &str) -> Option<Form> {
    Some(match name {
        "_Generic" => |parser, span| parser.generic_selection(span),
        "__builtin_astype" => |parser, span| parser.retyped("as", span),
        "__builtin_choose_expr" => |parser, _| parser.chosen(),
        "__builtin_convertvector" => |parser, span| parser.retyped("convert", span),
        "__builtin_offsetof" => |parser, span| parser.offset_of(span),
        "__builtin_types_compatible_p" => |parser, span| parser.types_are_compatible(span),
        _ => return None,
    })
}

pub fn is_known_builtin(name: &str) -> bool {
    form(name).is_some() || is_clang_function(name)
}

impl Parser<'_> {
    /// What follows a name that the program has not declared. `None` if it is not one of these built-ins.
    pub(super) fn extension(&mut self, name: &Token) -> Result<Option<ExprId>> {
        let Some(parse) = form(&name.text) else { return Ok(None) };
        self.cursor.expect("(")?;
        let value = parse(self, name.span)?;
        self.cursor.expect(")")?;
        Ok(Some(value))
    }

    /// typeof = "__typeof__" "(" ( type-name | expression ) ")"
    pub(super) fn type_of(&mut self) -> Result<Qualified> {
        self.cursor.advance();
        if self.is_at_parenthesised_type() {
            return self.parenthesised_type();
        }
        let operand = self.parenthesised()?;
        Ok(Qualified { qualifiers: self.tree[operand].place.unwrap_or_default(), ..self.ty(operand).into() })
    }

    /// assertion = "_Static_assert" "(" constant-expression [ "," string ] ")" ";"
    ///
    /// Says whether there was one.
    pub(super) fn static_assertion(&mut self) -> Result<bool> {
        let start = self.cursor.peek().span;
        if !self.cursor.eat("_Static_assert") {
            return Ok(false);
        }
        self.cursor.expect("(")?;
        let holds = self.integer_constant()? != 0;
        let mut message = "this static assertion fails".to_owned();
        if self.cursor.eat(",") {
            if self.cursor.peek().kind != TokenKind::String {
                return Err(self.cursor.expected("a string"));
            }
            message += &format!(": {}", String::from_utf8_lossy(&self.string()?.0));
        }
        self.cursor.expect(")")?;
        if !holds {
            self.log.report(Diagnostic::error(self.cursor.span_from(start), message));
        }
        self.cursor.expect(";").map(|()| true)
    }

    /// statement-expression = "(" block ")"
    pub(super) fn statement_expression(&mut self, start: Span) -> Result<ExprId> {
        if self.context.function.is_none() {
            return Err(Diagnostic::error(start, "a statement expression must be inside a function"));
        }
        let context = &mut self.context;
        let outer =
            (replace(&mut context.in_loop, false), context.cases.take(), replace(&mut context.in_expression, true));
        let mut value = None;
        let parsed = self.scoped(|parser| {
            parser.with_labels(|parser| {
                let mut body = parser.block_items()?;
                let last = body.last().filter(|&&last| Some(last) == parser.context.last_expression);
                if let Some(&Stmt::Expr(last)) = last.map(|&last| &parser.tree[last]) {
                    value = Some(parser.decayed(last));
                    body.pop();
                }
                Ok(body)
            })
        });
        (self.context.in_loop, self.context.cases, self.context.in_expression) = outer;
        let (body, variables) = parsed?;
        self.cursor.expect(")")?;
        let ty = value.map_or(Type::Void, |value| self.ty(value));
        Ok(self.value(ExprKind::Block { variables, body, value }, ty, self.cursor.span_from(start)))
    }

    /// Two expressions for one value: the first evaluates it, and the second only gives it again.
    pub(super) fn evaluated_once(&mut self, value: ExprId) -> Result<(ExprId, ExprId)> {
        let value = self.decayed(value);
        if self.tree[value].is_constant {
            return Ok((value, value));
        }
        let (ty, span) = (self.ty(value), self.span(value));
        self.complete(ty, span)?;
        let copy = self.temporary(ty.into(), span);
        self.set_initialiser(copy, vec![(0, value)])?;
        Ok((self.initialised(copy, span), self.place(ExprKind::Variable(copy), ty, Qualifiers::default(), span)))
    }

    /// generic-selection = assignment "," ( type-name | "default" ) ":" assignment { "," ... }
    fn generic_selection(&mut self, span: Span) -> Result<ExprId> {
        let control = self.assignment()?;
        let control = self.decayed(control);
        let (mut matching, mut default) = (None, None);
        while self.cursor.eat(",") {
            let start = self.cursor.peek().span;
            let named = if self.cursor.eat("default") { None } else { Some(self.type_name_in_source()?) };
            self.cursor.expect(":")?;
            let value = self.assignment()?;
            let chosen = match named {
                None => &mut default,
                Some(named) if named.ty == self.ty(control) && named.qualifiers == Qualifiers::default() => {
                    &mut matching
                }
                Some(_) => continue,
            };
            if chosen.replace(value).is_some() {
                return Err(Diagnostic::error(start, "the `_Generic` already has this case"));
            }
        }
        let absent = || {
            Diagnostic::error(span, format!("the `_Generic` has no case for `{}`", self.type_name(self.ty(control))))
        };
        matching.or(default).ok_or_else(absent)
    }

    /// choice = constant-expression "," assignment "," assignment
    fn chosen(&mut self) -> Result<ExprId> {
        let holds = self.integer_constant()? != 0;
        let mut arm = || self.cursor.expect(",").and_then(|()| self.assignment());
        let (then, otherwise) = (arm()?, arm()?);
        Ok(if holds { then } else { otherwise })
    }

    /// retyped = assignment "," type-name
    ///
    /// `verb` starts the name of OpenCL's function that does the same.
    fn retyped(&mut self, verb: &str, span: Span) -> Result<ExprId> {
        let value = self.assignment()?;
        self.cursor.expect(",")?;
        let to = self.type_name_in_source()?.ty;
        let call = self.primitive_call(&format!("{verb}_{}", self.type_name(to)), &[value], span)?;
        let call = call.ok_or_else(|| Diagnostic::error(span, "this needs a scalar or vector type"))?;
        Ok(self.as_value(call, span))
    }

    /// offset = type-name "," name { postfix }
    fn offset_of(&mut self, span: Span) -> Result<ExprId> {
        let record = self.type_name_in_source()?.ty;
        self.cursor.expect(",")?;
        let pointer = self.tree.types.pointer_to(record, Qualifiers::default());
        let zero = self.integer(0, Type::INT, span);
        let null = self.cast(zero, pointer, span)?;
        let (object, name) = (self.dereference(null, span)?, self.name()?);
        let member = self.member(object, name, span)?;
        let member = self.postfix(member)?;
        let address = self.address_of(member, span)?;
        self.cast(address, Type::UINT, span)
    }

    /// compatible = type-name "," type-name
    fn types_are_compatible(&mut self, span: Span) -> Result<ExprId> {
        let first = self.type_name_in_source()?.ty;
        self.cursor.expect(",")?;
        let second = self.type_name_in_source()?.ty;
        let arrays = self.tree.types.array(first).zip(self.tree.types.array(second));
        let is_open = arrays.is_some_and(|(a, b)| a.element == b.element && a.length.and(b.length).is_none());
        Ok(self.integer((first == second || is_open).into(), Type::INT, span))
    }
}

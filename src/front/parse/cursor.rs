//! A place in the tokens, with the ways to step over them that need no knowledge of names.

use super::Result;
use crate::diagnostic::{Diagnostic, Span};
use crate::front::token::{Token, TokenKind};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The last is `End`, which the cursor never passes.
    tokens: &'a [Token],
    at: usize,
}

/// How many tokens the declaration or function definition at the start of `tokens` has.
pub fn declaration_length(tokens: &[Token]) -> usize {
    let mut cursor = Cursor::new(tokens);
    cursor.skip_declaration();
    cursor.at
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token]) -> Cursor<'a> {
        Cursor { tokens, at: 0 }
    }

    pub fn peek(&self) -> &'a Token {
        &self.tokens[self.at]
    }

    pub fn peek_second(&self) -> &'a Token {
        &self.tokens[(self.at + 1).min(self.tokens.len() - 1)]
    }

    pub fn is(&self, text: &str) -> bool {
        self.peek().is(text)
    }

    pub fn is_at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    pub fn advance(&mut self) -> &'a Token {
        let token = self.peek();
        self.at += usize::from(!self.is_at_end());
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is(text);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        let mut error = self.expected(&format!("`{text}`"));
        if text == ";" {
            // The next token is usually on another line, which is not the one at fault.
            error.span = self.previous_span();
        }
        Err(error)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let Token { kind, text, .. } = self.peek();
        let found = match (kind, text.chars().next()) {
            (_, None) => "the end".to_owned(),
            // It may be invisible, or look like one that would be right.
            (TokenKind::Punctuator, Some(stray)) if !stray.is_ascii_graphic() => {
                format!("`{}` (U+{:04X})", stray.escape_debug(), u32::from(stray))
            }
            _ => format!("`{text}`"),
        };
        Diagnostic::error(self.peek().span, format!("expected {what}, found {found}"))
    }

    /// The span from `start` to the last token that was passed.
    pub fn span_from(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    /// The tokens passed since an earlier place.
    pub fn since(&self, start: Cursor<'a>) -> &'a [Token] {
        &self.tokens[start.at..self.at]
    }

    pub fn skip_all(&mut self) {
        self.at = self.tokens.len() - 1;
    }

    /// Skips one token, or all that a bracket encloses.
    pub fn skip_group(&mut self) {
        let mut depth = 0;
        while !self.is_at_end() {
            match &*self.advance().text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
    }

    pub fn skip_declaration(&mut self) {
        while !self.is_at_end() && !self.eat(";") && !self.eat("}") {
            let is_body = self.is("{") && self.at > 0 && self.tokens[self.at - 1].is(")");
            self.skip_group();
            if is_body {
                break;
            }
        }
    }

    pub fn skip_statement(&mut self) {
        // The keywords of the statements that enclose the cursor.
        let mut open = Vec::new();
        loop {
            match &*self.peek().text {
                keyword @ ("if" | "for" | "while" | "switch" | "do") => {
                    self.advance();
                    if keyword != "do" && self.is("(") {
                        self.skip_group();
                    }
                    open.push(keyword);
                    continue;
                }
                "{" => self.skip_group(),
                _ => self.skip_past_semicolon(),
            }
            loop {
                match open.pop() {
                    None => return,
                    Some("if") if self.eat("else") => break,
                    Some("do") => self.skip_past_semicolon(),
                    Some(_) => {}
                }
            }
        }
    }

    /// Only braces count here, so that an open `(` costs no more than its own statement.
    fn skip_past_semicolon(&mut self) {
        while !self.is_at_end() && !self.is("}") && !self.eat(";") {
            if self.is("{") {
                self.skip_group();
            } else {
                self.advance();
            }
        }
    }

    fn previous_span(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }
}

//! Carries out the lines that start with `#`.

use std::rc::Rc;

use super::expand::Input;
use super::lex::Lexeme;
use super::macros::Macro;
use super::{Preprocessor, Result, spelling};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::parse::evaluate_condition;
use crate::front::token::{Token, TokenKind};

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    pub span: Span,
    state: Group,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Taken,
    /// No condition has held yet.
    Waiting,
    /// An earlier group was taken, or the whole conditional is being skipped.
    Done,
}

impl Preprocessor<'_> {
    pub(super) fn is_skipping(&mut self) -> bool {
        self.file().conditionals.last().is_some_and(|open| open.state != Group::Taken)
    }

    /// `line` is what follows the `#`.
    pub(super) fn directive(&mut self, line: &[Lexeme]) -> Result<()> {
        let Some((name, rest)) = line.split_first() else { return Ok(()) };
        let span = rest.last().map_or(name.token.span, |last| name.token.span.to(last.token.span));
        match &*name.token.text {
            "if" | "ifdef" | "ifndef" => {
                let state = if self.is_skipping() { Group::Done } else { self.test(name, rest, span)? };
                self.file().conditionals.push(Conditional { span, state, has_else: false });
            }
            "elif" | "else" | "endif" => self.next_group(name, rest, span)?,
            _ if self.is_skipping() => {}
            "define" => self.define(rest, span),
            "undef" => {
                if let Some(name) = self.macro_name(rest, span) {
                    self.macros.remove(&name.token.text);
                }
            }
            "include" => self.include(rest, span)?,
            "pragma" => self.pragma(rest),
            "error" => self.error(span, format!("#error {}", spelling(rest))),
            "warning" => self.log.report(Diagnostic::warning(span, format!("#warning {}", spelling(rest)))),
            "line" => self.renumber(rest, span)?,
            _ if name.token.kind == TokenKind::Number => self.renumber(line, span)?,
            other => self.error(name.token.span, format!("unknown directive `#{other}`")),
        }
        Ok(())
    }

    fn next_group(&mut self, name: &Lexeme, rest: &[Lexeme], span: Span) -> Result<()> {
        let Some(mut open) = self.file().conditionals.pop() else {
            self.error(span, format!("`#{}` has no `#if`", name.token.text));
            return Ok(());
        };
        if name.is("endif") {
            return Ok(());
        }
        if open.has_else {
            self.error(span, format!("`#{}` comes after `#else`", name.token.text));
        }
        open.has_else = name.is("else");
        open.state = if open.state == Group::Waiting { self.test(name, rest, span)? } else { Group::Done };
        self.file().conditionals.push(open);
        Ok(())
    }

    fn test(&mut self, directive: &Lexeme, rest: &[Lexeme], span: Span) -> Result<Group> {
        let holds = match &*directive.token.text {
            "else" => true,
            "ifdef" => self.macro_name(rest, span).is_some_and(|name| self.is_defined(&name.token.text)),
            "ifndef" => self.macro_name(rest, span).is_some_and(|name| !self.is_defined(&name.token.text)),
            _ => evaluate_condition(&self.condition_tokens(rest, span)?).unwrap_or_else(|error| {
                self.log.report(error);
                false
            }),
        };
        Ok(if holds { Group::Taken } else { Group::Waiting })
    }

    /// Expands a condition, and replaces `defined` and the names that are left with numbers.
    fn condition_tokens(&mut self, condition: &[Lexeme], span: Span) -> Result<Vec<Token>> {
        let (mut input, mut tokens) = (Input::from_lexemes(condition), Vec::new());
        while let Some(lexeme) = self.next_expanded(&mut input)? {
            let mut token = lexeme.token.clone();
            if token.is_identifier() {
                let holds = match &*token.text {
                    "true" => true,
                    "defined" => self.defined_operand(&mut input, token.span)?,
                    _ => self.answer(&lexeme, &mut input)?,
                };
                token = Token { kind: TokenKind::Number, text: if holds { "1" } else { "0" }.into(), span: token.span };
            }
            tokens.push(token);
        }
        tokens.push(Token::end(span));
        Ok(tokens)
    }

    /// operand = name | "(" name ")"
    fn defined_operand(&mut self, input: &mut Input, span: Span) -> Result<bool> {
        let mut name = self.next_unexpanded(input)?;
        if name.as_ref().is_some_and(|open| open.is("(")) {
            let (inner, close) = (self.next_unexpanded(input)?, self.next_unexpanded(input)?);
            name = inner.filter(|_| close.is_some_and(|close| close.is(")")));
        }
        Ok(self.macro_name(name.as_slice(), span).is_some_and(|name| self.is_defined(&name.token.text)))
    }

    fn macro_name<'a>(&mut self, rest: &'a [Lexeme], span: Span) -> Option<&'a Lexeme> {
        let name = rest.first().filter(|name| name.token.is_identifier() && !name.is("defined"));
        if name.is_none() {
            self.error(span, "expected the name of a macro");
        }
        name
    }

    fn define(&mut self, rest: &[Lexeme], span: Span) {
        let Some(name) = self.macro_name(rest, span) else { return };
        let new = match Macro::parse(name, &rest[1..]) {
            Ok(new) => Rc::new(new),
            Err(error) => return self.log.report(error),
        };
        let old = self.macros.insert(name.token.text.clone(), new.clone());
        if let Some(old) = old.filter(|old| !old.means_the_same_as(&new)) {
            let warning = Diagnostic::warning(new.span, format!("the macro `{}` is redefined", name.token.text));
            self.log.report(warning.note_at(old.span, "the earlier definition"));
        }
    }

    /// Other pragmas, such as `unroll` and `FP_CONTRACT`, are hints that change no result here.
    fn pragma(&mut self, rest: &[Lexeme]) {
        match rest {
            [once] if once.is("once") => self.include_only_once(),
            [opencl, extension, name, _, behaviour]
                if opencl.is("OPENCL") && extension.is("EXTENSION") && behaviour.is("enable") =>
            {
                let name = &name.token;
                if !name.is("all") && !self.is_defined(&name.text) {
                    let message = format!("the extension `{}` is not supported", name.text);
                    self.log.report(Diagnostic::warning(name.span, message));
                }
            }
            _ => {}
        }
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Diagnostics keep to the text that they quote.
    fn renumber(&mut self, rest: &[Lexeme], span: Span) -> Result<()> {
        let operands = self.expand_all(rest, span)?;
        let Some(number) = operands.first().and_then(|number| number.token.text.parse::<u32>().ok()) else {
            self.error(span, "`#line` needs a line number");
            return Ok(());
        };
        self.file().line_shift = i64::from(number) - self.sources.line(span).map_or(0, |line| line as i64 + 1);
        if let Some(name) = operands.get(1).filter(|name| name.token.kind == TokenKind::String) {
            self.file().shown_name = Some(name.token.text.clone());
        }
        Ok(())
    }
}

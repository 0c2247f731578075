//! Macro expansion.
//!
//! An expansion is pushed back onto the input and read again, with a mark at its end. The macro is switched off until
//! the mark is passed, which is how C stops recursion.

use std::rc::Rc;

use super::capability::QUESTIONS;
use super::lex::{Lexeme, token_at};
use super::macros::{Macro, Parameters};
use super::{Preprocessor, Result, spelling};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::limits;
use crate::front::token::TokenKind;

/// Tokens that wait to be expanded.
pub struct Input {
    /// The next one is last.
    pending: Vec<Pending>,
    /// Whether the open files follow `pending`.
    reads_files: bool,
}

enum Pending {
    Lexeme(Lexeme),
    EndOf(Rc<Macro>),
}

impl Input {
    pub fn from_files() -> Input {
        Input { pending: Vec::new(), reads_files: true }
    }

    pub fn from_lexemes(lexemes: &[Lexeme]) -> Input {
        Input { pending: lexemes.iter().rev().cloned().map(Pending::Lexeme).collect(), reads_files: false }
    }
}

/// Macros whose value depends on where they are used.
const POSITIONAL: [&str; 3] = ["__LINE__", "__FILE__", "__COUNTER__"];

impl Preprocessor<'_> {
    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name) || POSITIONAL.contains(&name) || QUESTIONS.contains(&name)
    }

    /// The next token that is not a macro call.
    pub(super) fn next_expanded(&mut self, input: &mut Input) -> Result<Option<Lexeme>> {
        while let Some(name) = self.next_unexpanded(input)? {
            if !name.token.is_identifier() || name.never_expands {
                return Ok(Some(name));
            }
            if name.is("_Pragma") && self.eat_open(input)? {
                self.arguments(input, &name, Parameters { count: 1, is_variadic: false })?;
                continue;
            }
            let Some(definition) = self.macros.get(&name.token.text).cloned() else {
                return Ok(Some(self.positional(&name).unwrap_or(name)));
            };
            let (arguments, span) = match definition.parameters {
                None => (Vec::new(), name.token.span),
                Some(_) if !self.eat_open(input)? => return Ok(Some(name)),
                Some(parameters) => match self.arguments(input, &name, parameters)? {
                    Some(call) => call,
                    None => continue,
                },
            };
            let mut expansion = self.substitute(&definition, &arguments, span)?;
            if let Some(first) = expansion.first_mut() {
                first.after_space = name.after_space;
            }
            definition.is_active.set(true);
            input.pending.push(Pending::EndOf(definition));
            input.pending.extend(expansion.into_iter().rev().map(Pending::Lexeme));
        }
        Ok(None)
    }

    pub(super) fn next_unexpanded(&mut self, input: &mut Input) -> Result<Option<Lexeme>> {
        loop {
            match input.pending.pop() {
                Some(Pending::EndOf(definition)) => definition.is_active.set(false),
                Some(Pending::Lexeme(mut lexeme)) => {
                    let named = lexeme.token.is_identifier().then(|| self.macros.get(&lexeme.token.text)).flatten();
                    lexeme.never_expands |= named.is_some_and(|definition| definition.is_active.get());
                    return Ok(Some(lexeme));
                }
                None if input.reads_files => return self.next_in_files(),
                None => return Ok(None),
            }
        }
    }

    /// Expands some tokens on their own, as C does with an argument.
    pub(super) fn expand_all(&mut self, lexemes: &[Lexeme], cause: Span) -> Result<Vec<Lexeme>> {
        self.count_tokens(lexemes.len(), cause)?;
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            return Err(Diagnostic::error(cause, format!("macro calls are nested more than {} deep", limits::NESTING)));
        }
        let (mut input, mut expanded) = (Input::from_lexemes(lexemes), Vec::new());
        while let Some(lexeme) = limits::with_stack(|| self.next_expanded(&mut input))? {
            expanded.push(lexeme);
        }
        self.nesting -= 1;
        Ok(expanded)
    }

    fn positional(&mut self, name: &Lexeme) -> Option<Lexeme> {
        let (span, file) = (name.token.span, self.files.last()?);
        let (kind, text) = match &*name.token.text {
            "__LINE__" => (TokenKind::Number, (self.sources.line(span)? as i64 + file.line_shift).to_string()),
            "__COUNTER__" => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            "__FILE__" => match &file.shown_name {
                Some(literal) => (TokenKind::String, literal.to_string()),
                None => (TokenKind::String, quote(self.sources.name(span.file())?)),
            },
            _ => return None,
        };
        Some(Lexeme { after_space: name.after_space, ..Lexeme::new(kind, &text, span) })
    }

    pub(super) fn eat_open(&mut self, input: &mut Input) -> Result<bool> {
        let next = self.next_unexpanded(input)?;
        let is_open = next.as_ref().is_some_and(|next| next.is("("));
        input.pending.extend(next.filter(|_| !is_open).map(Pending::Lexeme));
        Ok(is_open)
    }

    /// Reads what follows the `(` of a call, and returns the arguments and the call's span if it is well formed.
    pub(super) fn arguments(
        &mut self,
        input: &mut Input,
        name: &Lexeme,
        parameters: Parameters,
    ) -> Result<Option<(Vec<Vec<Lexeme>>, Span)>> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        let span = loop {
            let Some(lexeme) = self.next_unexpanded(input)? else {
                self.error(name.token.span, format!("this call of the macro `{}` is not closed", name.token.text));
                return Ok(None);
            };
            let takes_the_rest = parameters.is_variadic && arguments.len() + 1 == parameters.count;
            match &*lexeme.token.text {
                ")" if depth == 0 => break name.token.span.to(lexeme.token.span),
                "," if depth == 0 && !takes_the_rest => arguments.push(std::mem::take(&mut current)),
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    current.push(lexeme);
                }
            }
        };
        if parameters.count > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if parameters.is_variadic && arguments.len() + 1 == parameters.count {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.count {
            let (name, count) = (&name.token.text, parameters.count);
            self.error(span, format!("the macro `{name}` takes {count} argument(s), not {}", arguments.len()));
            return Ok(None);
        }
        Ok(Some((arguments, span)))
    }

    /// The body of a macro with its parameters replaced, and `#` and `##` done.
    fn substitute(&mut self, definition: &Macro, arguments: &[Vec<Lexeme>], call: Span) -> Result<Vec<Lexeme>> {
        let variadic = definition.parameters.filter(|list| list.is_variadic).map(|list| list.count - 1);
        let mut expanded: Vec<Option<Vec<Lexeme>>> = vec![None; arguments.len()];
        let mut output: Vec<Lexeme> = Vec::new();
        // Where the operands of the current run of `##` start. If nothing is there, they were all empty.
        let mut run_start = 0;
        for (index, part) in definition.body.iter().enumerate() {
            let touches_paste = part.is_pasted || definition.body.get(index + 1).is_some_and(|next| next.is_pasted);
            let start = output.len();
            match part.parameter {
                None => {
                    output.push(part.lexeme.clone());
                    output[start].token.span = call;
                }
                Some(at) if part.is_quoted => {
                    output.push(self.make(TokenKind::String, &quote(&spelling(&arguments[at])), call)?);
                }
                Some(at) if touches_paste => output.extend_from_slice(&arguments[at]),
                Some(at) => {
                    if expanded[at].is_none() {
                        expanded[at] = Some(self.expand_all(&arguments[at], call)?);
                    }
                    output.extend(expanded[at].iter().flatten().cloned());
                }
            }
            self.count_tokens((output.len() - start).max(1), call)?;
            if let Some(first) = output.get_mut(start) {
                first.after_space = part.lexeme.after_space;
            }

            if !part.is_pasted {
                run_start = start;
            } else if start > run_start && output[start - 1].is(",") && variadic.is_some() && part.parameter == variadic
            {
                // As in GNU C, `, ## __VA_ARGS__` drops the comma when there are no arguments to follow it.
                output.truncate(if output.len() == start { start - 1 } else { output.len() });
            } else if start > run_start && output.len() > start {
                let right = output.remove(start);
                output[start - 1] = self.paste(&output[start - 1], &right, call)?;
            }
        }
        Ok(output)
    }

    fn paste(&mut self, left: &Lexeme, right: &Lexeme, call: Span) -> Result<Lexeme> {
        let text = format!("{}{}", left.token.text, right.token.text);
        let kind = token_at(&text).filter(|&(_, length)| length == text.len()).map(|(kind, _)| kind);
        if kind.is_none() {
            self.error(call, format!("pasting `{}` and `{}` does not give a token", left.token.text, right.token.text));
        }
        Ok(Lexeme { after_space: left.after_space, ..self.make(kind.unwrap_or(left.token.kind), &text, call)? })
    }

    fn make(&mut self, kind: TokenKind, text: &str, call: Span) -> Result<Lexeme> {
        self.made_bytes += text.len();
        if self.made_bytes > limits::MADE_BYTES {
            let message = format!("`#` and `##` make more than {} MiB of text", limits::MADE_BYTES >> 20);
            return Err(Diagnostic::error(call, message));
        }
        Ok(Lexeme::new(kind, text, call))
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

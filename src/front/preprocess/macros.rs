//! Macro definitions: what `#define` says, checked and split into parts that are quick to substitute.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::Result;
use super::lex::Lexeme;
use crate::diagnostic::{Diagnostic, Span};

pub struct Macro {
    /// The name in the definition.
    pub span: Span,
    /// `None` for an object-like macro.
    pub parameters: Option<Parameters>,
    pub body: Vec<Part>,
    /// Whether its expansion is being read, during which its name does not expand.
    pub is_active: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Parameters {
    pub count: usize,
    /// Whether the last one takes all remaining arguments.
    pub is_variadic: bool,
}

pub struct Part {
    pub lexeme: Lexeme,
    /// The parameter that the token names.
    pub parameter: Option<usize>,
    /// Whether `#` comes before it.
    pub is_quoted: bool,
    /// Whether `##` comes before it.
    pub is_pasted: bool,
}

impl Macro {
    /// definition = name [ "(" parameters ")" ] body
    pub fn parse(name: &Lexeme, rest: &[Lexeme]) -> Result<Macro> {
        let mut names = FxHashMap::default();
        let (parameters, body) = match rest {
            [open, rest @ ..] if open.is("(") && !open.after_space => {
                let close = rest.iter().position(|lexeme| lexeme.is(")"));
                let close = close.ok_or_else(|| Diagnostic::error(open.token.span, "this `(` is not closed"))?;
                (Some(parameters(&rest[..close], open.token.span, &mut names)?), &rest[close + 1..])
            }
            _ => (None, rest),
        };

        let mut parts: Vec<Part> = Vec::new();
        let mut body = body.iter();
        while let Some(first) = body.next() {
            let misplaced = |message| Diagnostic::error(first.token.span, message);
            let is_pasted = first.is("##");
            let operand = if is_pasted { body.next().filter(|_| !parts.is_empty()) } else { Some(first) };
            let mut lexeme = operand.ok_or_else(|| misplaced("`##` needs a token on each side"))?;
            let is_quoted = lexeme.is("#") && parameters.is_some();
            if is_quoted {
                let operand = body.next().filter(|operand| names.contains_key(&*operand.token.text));
                lexeme = operand.ok_or_else(|| misplaced("`#` must be followed by a parameter"))?;
            }
            let parameter = names.get(&*lexeme.token.text).copied();
            let lexeme = Lexeme { after_space: first.after_space, ..lexeme.clone() };
            parts.push(Part { lexeme, parameter, is_quoted, is_pasted });
        }
        Ok(Macro { span: name.token.span, parameters, body: parts, is_active: Cell::new(false) })
    }

    pub fn means_the_same_as(&self, other: &Macro) -> bool {
        fn meaning(part: &Part) -> (&str, Option<usize>, bool, bool) {
            (&part.lexeme.token.text, part.parameter, part.is_quoted, part.is_pasted)
        }
        self.parameters == other.parameters && self.body.iter().map(meaning).eq(other.body.iter().map(meaning))
    }
}

/// parameters = [ { name "," } ( name | name "..." | "..." ) ]
fn parameters<'a>(list: &'a [Lexeme], open: Span, names: &mut FxHashMap<&'a str, usize>) -> Result<Parameters> {
    let mut is_variadic = false;
    for parameter in list.split(|lexeme| lexeme.is(",")).filter(|_| !list.is_empty()) {
        let name = match parameter {
            _ if is_variadic => None,
            [dots] if dots.is("...") => Some("__VA_ARGS__"),
            [name] if name.token.is_identifier() => Some(&*name.token.text),
            [name, dots] if name.token.is_identifier() && dots.is("...") => Some(&*name.token.text),
            _ => None,
        };
        if name.is_none_or(|name| names.insert(name, names.len()).is_some()) {
            let span = parameter.first().map_or(open, |first| first.token.span);
            return Err(Diagnostic::error(span, "a macro's parameters must be distinct names, with any `...` last"));
        }
        is_variadic = parameter.last().is_some_and(|last| last.is("..."));
    }
    Ok(Parameters { count: names.len(), is_variadic })
}

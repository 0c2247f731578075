//! Tokens: all that passes from the preprocessor to the parser.

use std::sync::Arc;

use crate::diagnostic::Span;

/// The text of a token. Copies are cheap.
pub type Name = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Identifier,
    /// Anything that starts like a number. The parser decides whether it is one.
    Number,
    Character,
    String,
    /// An operator, a bracket, or a stray character that no rule of the grammar takes.
    Punctuator,
    /// Follows the last token.
    End,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// The spelling, with the quotes of a literal.
    pub text: Name,
    /// For a token from the body of a macro, the place where the user called the macro.
    pub span: Span,
}

impl Token {
    pub fn end(span: Span) -> Token {
        Token { kind: TokenKind::End, text: Name::default(), span }
    }

    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_identifier(&self) -> bool {
        self.kind == TokenKind::Identifier
    }
}

/// The character that `u00e9` or `U000000e9` names after a backslash, and the length of that name.
pub fn universal_character(escape: &str) -> Option<(char, usize)> {
    let length = match escape.bytes().next()? {
        b'u' => 5,
        b'U' => 9,
        _ => return None,
    };
    let digits = escape.get(1..length).filter(|digits| !digits.starts_with('+'))?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, length))
}

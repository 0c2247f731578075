//! Splits a file into preprocessing tokens, after joining continued lines and dropping comments.

use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::front::token::{Token, TokenKind, universal_character};

/// C's other spellings of some punctuators.
const DIGRAPHS: [(&str, &str); 6] = [("<:", "["), (":>", "]"), ("<%", "{"), ("%>", "}"), ("%:", "#"), ("%:%:", "##")];

/// A token with what only the preprocessor needs to know about it.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub starts_line: bool,
    pub after_space: bool,
    /// Set on a macro's name that was met inside that macro's own expansion.
    pub never_expands: bool,
}

impl Lexeme {
    pub fn new(kind: TokenKind, text: &str, span: Span) -> Lexeme {
        let token = Token { kind, text: text.into(), span };
        Lexeme { token, starts_line: false, after_space: false, never_expands: false }
    }

    pub fn is(&self, text: &str) -> bool {
        self.token.is(text)
    }
}

/// Reads the tokens of one file.
pub struct Lexer {
    file: FileId,
    /// The file without its line continuations.
    text: String,
    /// For each continuation, where it was in `text` and how many bytes have been removed up to there.
    joins: Vec<(usize, usize)>,
    at: usize,
}

impl Lexer {
    pub fn new(file: FileId, source: &str) -> Lexer {
        let (mut text, mut joins) = (String::with_capacity(source.len()), Vec::new());
        let mut rest = source;
        while let Some((before, after)) = rest.split_once('\\') {
            text.push_str(before);
            let line_end = after.trim_start_matches([' ', '\t']);
            if let Some(next_line) =
                line_end.trim_start_matches('\r').strip_prefix('\n').or(line_end.strip_prefix('\r'))
            {
                rest = next_line;
                joins.push((text.len(), source.len() - rest.len() - text.len()));
            } else if let Some(after) = after.strip_prefix('\\').filter(|after| universal_character(after).is_some()) {
                rest = after;
                text.push_str("\\\\");
            } else if let Some((letter, length)) = universal_character(after).filter(|it| is_foreign_letter(it.0)) {
                // A name is the same however its letters are spelt.
                rest = &after[length..];
                text.push(letter);
                joins.push((text.len(), source.len() - rest.len() - text.len()));
            } else {
                rest = after;
                text.push('\\');
            }
        }
        text.push_str(rest);
        Lexer { file, text, joins, at: 0 }
    }

    /// The next token, or `None` at the end of the file.
    pub fn next(&mut self) -> Result<Option<Lexeme>, Diagnostic> {
        let previous_end = self.at;
        let starts_line = self.skip_space()? || previous_end == 0;
        let start = self.at;
        let Some((kind, length)) = token_at(&self.text[start..]) else { return Ok(None) };
        self.at += length;
        let text = &self.text[start..self.at];
        let digraph = DIGRAPHS.iter().find(|digraph| kind == TokenKind::Punctuator && digraph.0 == text);
        let lexeme = Lexeme::new(kind, digraph.map_or(text, |digraph| digraph.1), self.span(start, self.at));
        Ok(Some(Lexeme { starts_line, after_space: start > previous_end, ..lexeme }))
    }

    /// Returns whether a line ended.
    fn skip_space(&mut self) -> Result<bool, Diagnostic> {
        let mut line_ended = false;
        loop {
            let rest = &self.text[self.at..];
            self.at += match rest.as_bytes() {
                [b'\n' | b'\r', ..] => {
                    line_ended = true;
                    1
                }
                [b' ' | b'\t' | 0x0b | 0x0c | 0, ..] => 1,
                [0x80..=0xff, ..] if rest.starts_with(is_blank) => rest.chars().next().map_or(1, char::len_utf8),
                [b'/', b'/', ..] => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(length) => length + 4,
                    None => return Err(Diagnostic::error(self.span(self.at, self.at + 2), "this comment never ends")),
                },
                _ => return Ok(line_ended),
            };
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        let removed_before = |at: usize| self.joins[..self.joins.partition_point(|join| join.0 <= at)].last();
        let original = |at: usize| at + removed_before(at).map_or(0, |join| join.1);
        Span::new(self.file, original(start)..original(end - 1) + 1)
    }
}

/// Whether a character outside ASCII shows as a gap or as nothing. Code that is pasted from a page often has these.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

fn is_foreign_letter(character: char) -> bool {
    !character.is_ascii() && unicode_ident::is_xid_continue(character) && !is_blank(character)
}

fn name_length(text: &str) -> usize {
    let continues = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '$') || is_foreign_letter(it);
    text.find(|character| !continues(character)).unwrap_or(text.len())
}

/// The kind and length of the token that `text` starts with.
pub fn token_at(text: &str) -> Option<(TokenKind, usize)> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
    let bytes = text.as_bytes();
    let punctuator = |length| (TokenKind::Punctuator, length);
    Some(match *bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let continues =
                |pair: &&[u8]| is_word(pair[1]) || matches!(pair, [_, b'.'] | [b'e' | b'E' | b'p' | b'P', b'+' | b'-']);
            (TokenKind::Number, 1 + bytes.windows(2).take_while(continues).count())
        }
        [first, ..] if is_word(first) => (TokenKind::Identifier, name_length(text)),
        [0x80..=0xff, ..] if text.starts_with(unicode_ident::is_xid_start) => {
            (TokenKind::Identifier, name_length(text))
        }
        [b'"', ..] => quoted(TokenKind::String, bytes),
        [b'\'', ..] => quoted(TokenKind::Character, bytes),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => punctuator(3),
        [b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => punctuator(2),
        [first @ (b'<' | b'>' | b'+' | b'-' | b'&' | b'|' | b'#'), second, ..] if first == second => punctuator(2),
        [b'%', b':', b'%', b':', ..] => punctuator(4),
        [b'-' | b':' | b'%', b'>', ..] | [b'<' | b'%', b':', ..] | [b'<', b'%', ..] => punctuator(2),
        _ => punctuator(text.chars().next()?.len_utf8()),
    })
}

/// A string or character literal. One that does not end on its line is a stray token that takes the rest of the line.
fn quoted(kind: TokenKind, bytes: &[u8]) -> (TokenKind, usize) {
    let mut is_escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return (TokenKind::Punctuator, at),
            _ if byte == bytes[0] && !is_escaped => return (kind, at + 1),
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    (TokenKind::Punctuator, bytes.len())
}

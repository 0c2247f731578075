//! Finds what a source text declares at file scope, so that several users' texts can share one program.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Names<'a> {
    pub macros: BTreeSet<&'a str>,
    /// Functions, constants, types and enumerators, each with whether it is a function.
    pub symbols: BTreeMap<&'a str, bool>,
}

impl<'a> Names<'a> {
    /// Macros are not expanded, so a name that only a macro declares is missed.
    pub fn of(source: &'a str) -> Names<'a> {
        let mut names = Names::default();
        let tokens = names.outside_directives(source);
        // For each open bracket, whether it holds a list of enumerators.
        let mut brackets: Vec<bool> = vec![];
        let mut in_initialiser = false;
        for (at, &token) in tokens.iter().enumerate() {
            let declares = matches!(brackets[..], [] | [true]);
            match token {
                "{" => brackets.push(tokens[at.saturating_sub(2)..at].contains(&"enum")),
                "(" | "[" => brackets.push(false),
                "}" | ")" | "]" => in_initialiser &= brackets.pop() != Some(true),
                "=" if declares => in_initialiser = true,
                "," | ";" if declares => in_initialiser = false,
                _ if declares && !in_initialiser && is_name(token) && !names.macros.contains(token) => {
                    let next = tokens.get(at + 1).copied().unwrap_or_default();
                    let has_attribute = next == "__attribute__" && tokens.get(at + 3) == Some(&"(");
                    if ["(", "[", "{", "}", "=", ",", ";"].contains(&next)
                        || has_attribute && ends_declarator(&tokens[at + 2..])
                    {
                        names.symbols.insert(token, next == "(");
                    }
                }
                _ => {}
            }
        }
        names
    }

    /// The tokens of the code. On the way it notes the macros that are defined.
    fn outside_directives(&mut self, source: &'a str) -> Vec<&'a str> {
        let (mut tokens, mut rest) = (vec![], source);
        while !rest.is_empty() {
            let (token, after) = rest.split_at(token_length(rest));
            let is_blank = token.trim_matches([' ', '\t', '\r']).is_empty();
            if !is_blank && !["//", "/*", "\\"].iter().any(|start| token.starts_with(start)) {
                tokens.push(token);
            }
            rest = after;
        }
        let mut code = vec![];
        for line in tokens.split(|&token| token == "\n") {
            match *line {
                ["#", "define", name, ..] => self.macros.extend([name]),
                ["#", ..] => {}
                _ => code.extend(line),
            }
        }
        code
    }
}

/// Whether the attribute that these tokens start with comes after a declared name, not before one.
fn ends_declarator(tokens: &[&str]) -> bool {
    let mut depth = 0;
    let end = tokens.iter().position(|&token| {
        depth += i32::from(token == "(") - i32::from(token == ")");
        depth == 0
    });
    end.and_then(|end| tokens.get(end + 1)).is_some_and(|next| ["=", ",", ";"].contains(next))
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !["struct", "union", "enum", "__attribute__", "_Pragma"].contains(&token)
}

/// The length of the word, comment, literal, line continuation or single character that `text` starts with.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    match *bytes {
        [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
        [b'/', b'*', ..] => text[2..].find("*/").map_or(text.len(), |length| length + 4),
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\n', ..] => 2,
        [quote @ (b'"' | b'\''), ..] => {
            let mut is_escaped = false;
            let is_end = |&byte: &u8| {
                let is_end = !is_escaped && byte == quote;
                is_escaped = !is_escaped && byte == b'\\';
                is_end
            };
            bytes[1..].iter().take_while(|&&byte| byte != b'\n').position(is_end).map_or(1, |length| length + 2)
        }
        _ => match bytes.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count() {
            0 => text.chars().next().map_or(0, char::len_utf8),
            word => word,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn only_what_the_file_scope_declares_is_found() {
        let names = Names::of(
            "#define TWICE(v) \\\n ignored(v);\n  # define N 3\n\
             // float commented(void);\n/* é { */\n\
             typedef struct Node { float member[N]; } Link;\n\
             enum Colour { RED = (int)1.0f, GREEN, BLUE = '}' };\n\
             constant float table[2] = { 1, M_PI_F }, scale __attribute__((aligned(4))) = FLT_MAX;\n\
             TWICE(1)\n\
             static float __attribute__((overloadable)) helper(float parameter) { int inner = sin(1); }",
        );
        assert_eq!(Vec::from_iter(names.macros), ["N", "TWICE"]);
        let functions: Vec<_> = names.symbols.iter().filter(|symbol| *symbol.1).map(|symbol| *symbol.0).collect();
        assert_eq!(functions, ["helper"]);
        let all = ["BLUE", "Colour", "GREEN", "Link", "Node", "RED", "helper", "scale", "table"];
        assert_eq!(Vec::from_iter(names.symbols.into_keys()), all);
    }
}

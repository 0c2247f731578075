//! Joins the tokens of separately preprocessed sources into one program.
//!
//! Sources that share a header repeat its declarations, and a repeat is dropped. Two different things of one name are
//! an error as in one source, even if both are `static`.

use rustc_hash::FxHashSet;

use super::parse::declaration_length;
use super::token::{Name, Token};

/// Each unit ends in `End`, as the result does.
pub fn join(mut units: Vec<Vec<Token>>) -> Vec<Token> {
    if units.len() == 1 {
        return units.remove(0);
    }
    let spelling = |declaration: &[Token]| declaration.iter().map(|token| token.text.clone()).collect::<Vec<Name>>();
    let (mut joined, mut earlier) = (Vec::new(), FxHashSet::default());
    for unit in &units {
        let (mut rest, mut own) = (&unit[..], Vec::new());
        while rest.len() > 1 {
            let declaration;
            (declaration, rest) = rest.split_at(declaration_length(rest).clamp(1, rest.len() - 1));
            if !earlier.contains(&spelling(declaration)) {
                joined.extend_from_slice(declaration);
                own.extend(may_repeat(declaration).then(|| spelling(declaration)));
            }
        }
        earlier.extend(own);
    }
    joined.push(Token::end(joined.last().map(|last| last.span).unwrap_or_default()));
    joined
}

/// Anything but the definition of a function that other sources can call.
fn may_repeat(declaration: &[Token]) -> bool {
    let mut head = declaration.iter().take_while(|token| !token.is("{"));
    !declaration.last().is_some_and(|last| last.is("}")) || head.any(|token| token.is("static") || token.is("inline"))
}

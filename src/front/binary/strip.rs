//! Drops the functions that no kernel reaches, and numbers the private names.
//!
//! Every use of one spelling gets the same number, so each name hides and is hidden by the same names as before.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Preprocessed;
use crate::front::parse::outline;
use crate::front::token::{Name, Token};

pub fn strip(program: &Preprocessed, keeps_names: bool) -> Vec<Token> {
    let outline = outline(&program.tokens, program.math);

    let (mut unreached, mut reached) = (FxHashMap::<&Name, Vec<_>>::default(), Vec::new());
    for declaration in &outline.declarations {
        let list = declaration.helper.as_ref().map_or(&mut reached, |name| unreached.entry(name).or_default());
        list.push(declaration.tokens.clone());
    }
    let mut visited = 0;
    while let Some(range) = reached.get(visited).cloned() {
        reached.extend(program.tokens[range].iter().filter_map(|token| unreached.remove(&token.text)).flatten());
        visited += 1;
    }
    reached.sort_by_key(|range| range.start);
    let mut tokens: Vec<Token> = reached.into_iter().flat_map(|range| &program.tokens[range]).cloned().collect();
    if keeps_names {
        return tokens;
    }

    let is_private = |token: &Token| outline.private_names.contains(&token.text);
    let taken: FxHashSet<Name> = tokens.iter().filter(|it| !is_private(it)).map(|it| it.text.clone()).collect();
    let mut numbers = (1..).map(|number: u32| Name::from(format!("_{number}"))).filter(|name| !taken.contains(name));
    let mut renamed = FxHashMap::<Name, Name>::default();
    for token in tokens.iter_mut().filter(|token| is_private(token)) {
        let fresh = || numbers.next().expect("there are more numbers than tokens");
        token.text = renamed.entry(token.text.clone()).or_insert_with(fresh).clone();
    }
    tokens
}

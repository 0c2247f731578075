//! What a valid program's tokens are for, as far as stripping it needs to know: which declare a function, and which
//! words must keep their spelling.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Parser;
use super::extension::FUNCTION_NAMES;
use super::specifier::is_name;
use super::typing::swizzle;
use crate::diagnostic::Span;
use crate::front::library::LIBRARY;
use crate::front::log::Log;
use crate::front::options::Math;
use crate::front::token::{Name, Token};
use crate::front::types::Type;

pub struct Outline {
    pub declarations: Vec<Declaration>,
    /// The names that only the program's own text depends on.
    pub private_names: FxHashSet<Name>,
}

/// A declaration at file scope.
pub struct Declaration {
    pub tokens: Range<usize>,
    /// The function that it declares or defines, if that is all that it does and the function is not a kernel.
    pub helper: Option<Name>,
}

/// `tokens` have been parsed before, without errors.
pub fn outline(tokens: &[Token], math: Math) -> Outline {
    let mut log = Log::default();
    let mut parser = Parser::new(tokens, &mut log);
    parser.math = math;
    let (mut declarations, mut kept, mut at) = (Vec::new(), FxHashSet::<Name>::default(), 0);
    while !parser.cursor.is_at_end() {
        let (start, earlier_functions) = (parser.cursor, parser.tree.functions().len());
        parser.external_declaration().expect("the program is valid");
        let own = parser.cursor.since(start);
        let function = parser.tree.functions()[earlier_functions..].iter().find(|function| !function.is_library);
        let name = function.map(|function| function.name.clone());
        if own.iter().any(|token| FUNCTION_NAMES.contains(&&*token.text)) {
            kept.extend(name.clone());
        }
        declarations.push(Declaration { tokens: at..at + own.len(), helper: name.filter(|_| declares_one_thing(own)) });
        at += own.len();
    }

    let kernels: FxHashSet<Name> = parser.tree.kernels.iter().map(|&kernel| parser.tree[kernel].name.clone()).collect();
    for declaration in &mut declarations {
        declaration.helper.take_if(|name| kernels.contains(name));
    }
    kept.extend(kernels);
    kept.extend(parser.signature_words());
    kept.extend(contextual_words(tokens).map(|token| token.text.clone()));

    let mut private_names: FxHashSet<Name> =
        tokens.iter().filter(|token| is_name(token)).map(|token| token.text.clone()).collect();
    private_names.retain(|name| !kept.contains(name) && !parser.is_predeclared(name));
    Outline { declarations, private_names }
}

impl Parser<'_> {
    /// The names of the kernels' parameters and of their types, which a host can ask for.
    fn signature_words(&self) -> Vec<Name> {
        let mut words = Vec::new();
        for &parameter in self.tree.kernels.iter().flat_map(|&kernel| &self.tree[kernel].parameters) {
            words.extend(self.tree[parameter].name.clone());
            words.extend(self.type_name(self.tree[parameter].ty).split([' ', '[']).map(Name::from));
        }
        words
    }

    fn is_predeclared(&mut self, name: &str) -> bool {
        name.starts_with("__")
            || ["true", "false", "vec_step", "_Alignof", "_Alignas", "_Generic", "_Static_assert", "_Bool", "_Float16"]
                .contains(&name)
            || Type::named(name).is_some()
            || LIBRARY.definitions.contains_key(name)
            || !matches!(self.primitive_call(name, &[], Span::default()), Ok(None))
    }
}

/// Whether a function's declaration has no second declarator, and defines no type on the way to its body.
fn declares_one_thing(tokens: &[Token]) -> bool {
    let head = if tokens.last().is_some_and(|last| last.is("}")) { before_last_group(tokens) } else { tokens };
    nested(head, "(", ")").all(|(depth, token)| !token.is("{") && (depth > 0 || !token.is(",")))
}

fn before_last_group(tokens: &[Token]) -> &[Token] {
    let opening = nested(tokens, "{", "}").enumerate().filter(|(_, (depth, token))| *depth == 0 && token.is("{"));
    &tokens[..opening.last().map_or(0, |(at, _)| at)]
}

/// Words that belong to the language only because of where they stand: attributes, and the lanes of vectors.
fn contextual_words(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let attributes = (0..tokens.len()).filter(|&at| tokens[at].text.starts_with("__attribute")).flat_map(|at| {
        let list = nested(&tokens[at + 1..], "(", ")").skip(1).take_while(|&(depth, _)| depth > 0);
        list.filter(|&(depth, _)| depth == 2).map(|(_, token)| token)
    });
    let members = tokens.windows(2).filter(|pair| pair[0].is(".") || pair[0].is("->")).map(|pair| &pair[1]);
    attributes.chain(members.filter(|member| swizzle(&member.text, 16).is_some()))
}

/// Each token with the number of brackets around it.
fn nested<'a>(tokens: &'a [Token], open: &'a str, close: &'a str) -> impl Iterator<Item = (i32, &'a Token)> {
    tokens.iter().scan(0, move |depth, token| {
        let around = *depth - i32::from(token.is(close));
        *depth = around + i32::from(token.is(open));
        Some((around, token))
    })
}

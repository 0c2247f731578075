//! Clang's `__has_builtin` and its kin, by which an `#if` asks what the compiler takes.

use super::expand::Input;
use super::lex::Lexeme;
use super::macros::Parameters;
use super::{Preprocessor, Result, spelling};
use crate::front::parse::{is_known_attribute, is_known_builtin};

pub const QUESTIONS: [&str; 5] =
    ["__has_attribute", "__has_builtin", "__has_extension", "__has_feature", "__has_include"];

impl Preprocessor<'_> {
    /// question = name "(" operand ")"
    ///
    /// False for any other name.
    pub(super) fn answer(&mut self, question: &Lexeme, input: &mut Input) -> Result<bool> {
        if !QUESTIONS.contains(&&*question.token.text) || !self.eat_open(input)? {
            return Ok(false);
        }
        let Some((operands, span)) = self.arguments(input, question, Parameters { count: 1, is_variadic: false })?
        else {
            return Ok(false);
        };
        let name = spelling(&operands[0]);
        Ok(match &*question.token.text {
            "__has_include" => self.has_include(&operands[0], span)?,
            "__has_attribute" => is_known_attribute(&name),
            "__has_builtin" => is_known_builtin(&name),
            "__has_extension" => {
                ["c_alignas", "c_alignof", "c_generic_selections", "c_static_assert"].contains(&&*name)
            }
            _ => false,
        })
    }
}

//! The built-in functions that are written in OpenCL C, and an index of them by name.
//!
//! The files hold only function definitions, in any order. They are split into tokens once, when a program first calls
//! one, and the parser then reads just the definitions that it needs. In a signature, `T` stands for any integer type
//! and `U` for its unsigned twin, `V` for a float scalar or vector, and `I` for an image. A function on scalars
//! also serves vectors, lane by lane, and a function on `float` also serves `half`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::log::Log;
use super::options::Options;
use super::parse::declaration_length;
use super::preprocess::preprocess;
use super::token::{Name, Token};
use crate::diagnostic::Sources;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!($name))),*]
    };
}

const FILES: &[(&str, &str)] = &files![
    "clang.cl",
    "common.cl",
    "conversion.cl",
    "correctly_rounded.cl",
    "exact.cl",
    "exponential.cl",
    "geometric.cl",
    "hyperbolic.cl",
    "image.cl",
    "image_types.cl",
    "integer.cl",
    "inverse_trigonometric.cl",
    "logarithm.cl",
    "native.cl",
    "power.cl",
    "relational.cl",
    "representation.cl",
    "rounding.cl",
    "special.cl",
    "trigonometric.cl",
];

pub static LIBRARY: LazyLock<Library> = LazyLock::new(Library::index);

pub struct Library {
    pub sources: Sources,
    pub tokens: Vec<Token>,
    pub definitions: FxHashMap<Name, Vec<Definition>>,
}

pub struct Definition {
    /// The index of its first token.
    pub start: usize,
    /// For each parameter, the template type that it is or points to.
    pub parameters: Vec<Option<Template>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Template {
    /// `T`.
    Integer,
    /// `V`.
    Floats,
    /// `I`.
    Image,
}

impl Library {
    fn index() -> Library {
        let (mut sources, mut log) = (Sources::default(), Log::default());
        let tokens = preprocess(FILES, &Options::default(), &mut sources, &mut log);
        debug_assert_eq!(log.diagnostics, []);

        let mut definitions = FxHashMap::<Name, Vec<Definition>>::default();
        let mut start = 0;
        while let Some(open) = tokens[start..].iter().position(|token| token.is("(")).map(|at| start + at) {
            let list = tokens[open..].split(|token| token.is(")")).next().unwrap_or_default();
            let parameters = list.split(|token| token.is(",")).map(template).collect();
            definitions.entry(tokens[open - 1].text.clone()).or_default().push(Definition { start, parameters });
            start += declaration_length(&tokens[start..]);
        }
        Library { sources, tokens, definitions }
    }
}

fn template(parameter: &[Token]) -> Option<Template> {
    parameter.iter().find_map(|token| match &*token.text {
        "T" => Some(Template::Integer),
        "V" => Some(Template::Floats),
        "I" => Some(Template::Image),
        _ => None,
    })
}

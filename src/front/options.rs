//! Build options, set one by one or read from the string that `clBuildProgram` takes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// How to compile a program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(super) defines: Vec<(String, String)>,
    pub(super) include_dirs: Vec<PathBuf>,
    pub(super) headers: Vec<(String, String)>,
    /// If this is set, `#include` finds these files and never looks at the disk.
    pub(crate) kept_files: Option<HeaderFiles>,
    pub(super) standard: Standard,
    pub(super) math: Math,
    pub(super) hide_warnings: bool,
    pub(super) warnings_are_errors: bool,
}

/// The options that change what a program's floats come to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Math {
    pub is_fast: bool,
    /// Whether `/` and `sqrt` are correctly rounded.
    pub rounds_correctly: bool,
}

/// Headers as they were read from disk, each under the path at which it was found.
pub type HeaderFiles = BTreeMap<PathBuf, HeaderFile>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeaderFile {
    /// The same for every path to one file, which is how `#pragma once` knows it.
    pub identity: PathBuf,
    pub text: Arc<str>,
}

/// A version of OpenCL C, valued as `__OPENCL_C_VERSION__` gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Standard {
    V1_0 = 100,
    V1_1 = 110,
    #[default]
    V1_2 = 120,
}

/// Why a string of build options was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionsError {
    /// The option is not one of OpenCL 1.2's.
    #[error("unknown build option `{0}`")]
    Unknown(String),
    /// `-D` or `-I` came last.
    #[error("the build option `{0}` needs a value")]
    MissingValue(String),
    /// `-cl-std` names a later language.
    #[error("`{0}` is not supported: the language is OpenCL C 1.2")]
    Standard(String),
    /// A double quote has no partner.
    #[error("a quote in the build options is not closed")]
    OpenQuote,
}

/// Options that allow a compiler something without demanding it.
const PERMISSIONS: [&str; 10] = [
    "-cl-denorms-are-zero",
    "-cl-finite-math-only",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-opt-disable",
    "-cl-single-precision-constant",
    "-cl-strict-aliasing",
    "-cl-unsafe-math-optimizations",
    "-g",
];

impl Options {
    /// Reads OpenCL build options, such as `-D N=4 -I "my headers" -cl-fast-relaxed-math`.
    pub fn parse(text: &str) -> Result<Options, OptionsError> {
        let mut options = Options::default();
        let mut words = words(text)?.into_iter();
        while let Some(word) = words.next() {
            let mut value = || match &word[2..] {
                "" => words.next().ok_or_else(|| OptionsError::MissingValue(word.clone())),
                joined => Ok(joined.to_owned()),
            };
            match word.as_str() {
                "-w" => options.hide_warnings = true,
                "-Werror" => options.warnings_are_errors = true,
                "-cl-fast-relaxed-math" => options.math.is_fast = true,
                "-cl-fp32-correctly-rounded-divide-sqrt" => options.math.rounds_correctly = true,
                "-cl-std=CL1.0" => options.standard = Standard::V1_0,
                "-cl-std=CL1.1" => options.standard = Standard::V1_1,
                "-cl-std=CL1.2" => options.standard = Standard::V1_2,
                word if word.starts_with("-cl-std=") => return Err(OptionsError::Standard(word.to_owned())),
                word if word.starts_with("-I") => options = options.include_dir(value()?),
                word if word.starts_with("-D") => {
                    let definition = value()?;
                    let (name, body) = definition.split_once('=').unwrap_or((&definition, "1"));
                    options = options.define(name, body);
                }
                word if PERMISSIONS.contains(&word) => {}
                word => return Err(OptionsError::Unknown(word.to_owned())),
            }
        }
        Ok(options)
    }

    /// Defines a macro, as `-D name=value` does. The name may have a parameter list.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Options {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// Adds a folder to search for `#include` files, as `-I` does.
    pub fn include_dir(mut self, dir: impl Into<PathBuf>) -> Options {
        self.include_dirs.push(dir.into());
        self
    }

    /// Supplies the text that `#include "name"` reads, in place of any file.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Options {
        self.headers.push((name.into(), text.into()));
        self
    }
}

/// Splits at white space outside double quotes. `\"` is a quote that stays.
fn words(text: &str) -> Result<Vec<String>, OptionsError> {
    let mut words = vec![String::new()];
    let mut quoted = false;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let last = words.len() - 1;
        match character {
            '\\' if characters.next_if_eq(&'"').is_some() => words[last].push('"'),
            '"' => quoted = !quoted,
            _ if character.is_whitespace() && !quoted => words.push(String::new()),
            _ => words[last].push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    if quoted { Err(OptionsError::OpenQuote) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use super::{Options, OptionsError};

    #[test]
    fn values_may_be_joined_apart_or_quoted() {
        let parsed = Options::parse(r#" -DA -D T=int4 -DOPS=A(0)A(1) -D "S=a + b" -DF=\"f.h\" -I "my dir" -Iinc -g"#);
        let built = Options::default().define("A", "1").define("T", "int4").define("OPS", "A(0)A(1)");
        let built = built.define("S", "a + b").define("F", "\"f.h\"").include_dir("my dir").include_dir("inc");
        assert_eq!(parsed, Ok(built));
    }

    #[test]
    fn bad_options_are_named() {
        assert_eq!(Options::parse("-O9"), Err(OptionsError::Unknown("-O9".into())));
        assert_eq!(Options::parse("é"), Err(OptionsError::Unknown("é".into())));
        assert_eq!(Options::parse("-w -D"), Err(OptionsError::MissingValue("-D".into())));
        assert_eq!(Options::parse("-cl-std=CL2.0"), Err(OptionsError::Standard("-cl-std=CL2.0".into())));
        assert_eq!(Options::parse("-I \"dir"), Err(OptionsError::OpenQuote));
    }
}

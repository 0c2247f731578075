//! The C99 preprocessor: from source files to the tokens that the parser reads.
//!
//! A fault in one directive or macro call is logged, and work goes on. Going past a limit ends the run.

mod capability;
mod directive;
mod expand;
mod include;
mod lex;
mod macros;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::directive::Conditional;
use self::expand::Input;
pub use self::lex::token_at;
use self::lex::{Lexeme, Lexer};
use self::macros::Macro;
use super::limits;
use super::log::Log;
use super::options::{HeaderFiles, Options};
use super::token::{Name, Token};
use crate::diagnostic::{Diagnostic, Sources, Span};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Preprocesses files, given as name and text, as if each included the next at its end. The last token is `End`.
pub fn preprocess(files: &[(&str, &str)], options: &Options, sources: &mut Sources, log: &mut Log) -> Vec<Token> {
    tokens_and_headers(files, options, sources, log).0
}

/// Like [`preprocess`], and also gives the headers that were read from disk.
pub fn tokens_and_headers(
    files: &[(&str, &str)],
    options: &Options,
    sources: &mut Sources,
    log: &mut Log,
) -> (Vec<Token>, HeaderFiles) {
    let mut preprocessor = Preprocessor {
        options,
        sources,
        log,
        files: Vec::new(),
        files_read: HeaderFiles::new(),
        included_once: FxHashSet::default(),
        macros: FxHashMap::default(),
        source_bytes: 0,
        made_bytes: 0,
        tokens: 0,
        nesting: 0,
        counter: 0,
    };
    let mut tokens = Vec::new();
    if let Err(fatal) = preprocessor.run(files, &mut tokens) {
        preprocessor.log.report(fatal);
    }
    tokens.push(Token::end(tokens.last().map_or(Span::default(), |last| last.span)));
    (tokens, preprocessor.files_read)
}

struct Preprocessor<'a> {
    options: &'a Options,
    sources: &'a mut Sources,
    log: &'a mut Log,
    /// The file being read, after those that include it.
    files: Vec<OpenFile>,
    files_read: HeaderFiles,
    /// The identities of the files that have said `#pragma once`.
    included_once: FxHashSet<PathBuf>,
    macros: FxHashMap<Name, Rc<Macro>>,
    source_bytes: usize,
    made_bytes: usize,
    tokens: usize,
    nesting: usize,
    /// The next value of `__COUNTER__`.
    counter: u32,
}

struct OpenFile {
    path: PathBuf,
    identity: PathBuf,
    lexer: Lexer,
    /// The first token of the next line, read to find where a directive ends.
    lookahead: Option<Lexeme>,
    conditionals: Vec<Conditional>,
    /// What `#line` adds to `__LINE__`.
    line_shift: i64,
    /// The string literal that `#line` gave for `__FILE__`.
    shown_name: Option<Name>,
}

impl Preprocessor<'_> {
    fn run(&mut self, files: &[(&str, &str)], tokens: &mut Vec<Token>) -> Result<()> {
        let mut definitions = format!("#define __OPENCL_C_VERSION__ {}\n", self.options.standard as u32);
        if self.options.math.is_fast {
            definitions += "#define __FAST_RELAXED_MATH__ 1\n";
        }
        definitions.extend(self.options.defines.iter().map(|(name, value)| format!("#define {name} {value}\n")));
        let preamble = [("<predefined>", include_str!("predefined.h")), ("<build options>", &definitions)];

        for (name, text) in preamble.iter().chain(files) {
            self.open(name.into(), self.identity(Path::new(name)), text, Span::default())?;
            let mut input = Input::from_files();
            while let Some(lexeme) = self.next_expanded(&mut input)? {
                tokens.push(lexeme.token);
            }
        }
        Ok(())
    }

    fn open(&mut self, path: PathBuf, identity: PathBuf, text: &str, cause: Span) -> Result<()> {
        self.source_bytes += text.len();
        if self.source_bytes > limits::SOURCE_BYTES {
            let message = format!("the source and its headers are larger than {} MiB", limits::SOURCE_BYTES >> 20);
            return Err(Diagnostic::error(cause, message));
        }
        if self.files.len() >= limits::INCLUDE_DEPTH {
            let message = format!("`#include` is nested more than {} deep", limits::INCLUDE_DEPTH);
            return Err(Diagnostic::error(cause, message).help("a header that includes itself needs `#pragma once`"));
        }
        let lexer = Lexer::new(self.sources.add(path.display().to_string(), text), text);
        let conditionals = Vec::new();
        self.files.push(OpenFile {
            path,
            identity,
            lexer,
            lookahead: None,
            conditionals,
            line_shift: 0,
            shown_name: None,
        });
        Ok(())
    }

    /// The next token of the open files that is neither in a directive nor skipped by one.
    fn next_in_files(&mut self) -> Result<Option<Lexeme>> {
        while !self.files.is_empty() {
            match self.lex()? {
                Some(hash) if hash.starts_line && hash.is("#") => {
                    let line = self.rest_of_line()?;
                    self.directive(&line)?;
                }
                Some(_) if self.is_skipping() => {}
                Some(lexeme) => return Ok(Some(lexeme)),
                None => {
                    for open in self.files.pop().into_iter().flat_map(|file| file.conditionals) {
                        self.log.report(Diagnostic::error(open.span, "this conditional has no `#endif`"));
                    }
                }
            }
        }
        Ok(None)
    }

    fn rest_of_line(&mut self) -> Result<Vec<Lexeme>> {
        let mut line = Vec::new();
        while let Some(lexeme) = self.lex()? {
            if lexeme.starts_line {
                self.file().lookahead = Some(lexeme);
                break;
            }
            line.push(lexeme);
        }
        Ok(line)
    }

    fn lex(&mut self) -> Result<Option<Lexeme>> {
        if let Some(lexeme) = self.file().lookahead.take() {
            return Ok(Some(lexeme));
        }
        let Some(lexeme) = self.file().lexer.next()? else { return Ok(None) };
        self.count_tokens(1, lexeme.token.span)?;
        Ok(Some(lexeme))
    }

    fn file(&mut self) -> &mut OpenFile {
        self.files.last_mut().expect("tokens and directives come from an open file")
    }

    fn count_tokens(&mut self, count: usize, cause: Span) -> Result<()> {
        self.tokens += count;
        if self.tokens > limits::TOKENS {
            return Err(Diagnostic::error(cause, format!("the program expands to over {} tokens", limits::TOKENS)));
        }
        Ok(())
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.log.report(Diagnostic::error(span, message));
    }
}

/// The text of some tokens, with one space wherever there was any.
fn spelling(lexemes: &[Lexeme]) -> String {
    let mut text = String::new();
    for lexeme in lexemes {
        if lexeme.after_space && !text.is_empty() {
            text.push(' ');
        }
        text += &lexeme.token.text;
    }
    text
}

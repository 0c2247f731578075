//! The front end: from OpenCL C 1.2 to the IR.
//!
//! `preprocess` makes tokens, `parse` makes a typed tree of them, and `lower` runs each kernel of the tree
//! symbolically to build its graph. Most built-ins are OpenCL C themselves, in `library`.

pub mod binary;
mod file;
mod host_type;
mod library;
mod limits;
mod log;
mod lower;
mod options;
mod parse;
mod preprocess;
#[cfg(test)]
mod tests;
mod token;
mod tree;
mod types;

use self::binary::Preprocessed;
pub use self::file::read_file;
pub use self::limits::with_stack;
use self::log::Log;
use self::options::Math;
#[cfg(feature = "icd")]
pub use self::options::{HeaderFile, HeaderFiles};
pub use self::options::{Options, OptionsError};
use self::token::Token;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Sources};
use crate::ir;

/// The largest id, offset or size that a module's kernels are right for. Up to here an id is the same as an `int` and
/// as a `uint`, which makes comparisons and divisions cheaper, and lets the checker prove more.
pub const USUAL_ID_LIMIT: u32 = i32::MAX as u32;

/// A program that is valid OpenCL C.
#[derive(Debug)]
pub struct Module {
    pub sources: Sources,
    pub warnings: Vec<Diagnostic>,
    /// Each kernel by name, in the order of the source. One that reaches something that no shader can do, such as
    /// `double` or recursion, has its errors instead.
    pub kernels: Vec<(String, Result<ir::Kernel, Vec<Diagnostic>>)>,
    pub preprocessed: Preprocessed,
}

/// Compiles a program. Messages call the source `name`, and `#include "..."` looks beside that path.
pub fn compile(name: &str, source: impl AsRef<[u8]>, options: &Options) -> Result<Module, Diagnostics> {
    link(&[Unit { name, source: source.as_ref(), options: options.clone() }])
}

/// One source of a program.
#[derive(Clone, Debug)]
pub struct Unit<'a> {
    /// Its file name in messages. `#include "..."` looks beside it.
    pub name: &'a str,
    /// Its text.
    pub source: &'a [u8],
    /// Its own macros and headers.
    pub options: Options,
}

#[cfg(feature = "icd")]
impl Unit<'_> {
    /// The headers that it reads from disk, as they are now.
    pub(crate) fn read_headers(&self) -> Result<HeaderFiles, Diagnostics> {
        let (mut sources, mut log) = (Sources::default(), Log::default());
        let text = file::decode(self.source);
        let files = [(self.name, &*text)];
        let (_, headers) = preprocess::tokens_and_headers(&files, &self.options, &mut sources, &mut log);
        if log.has_errors() { Err(Diagnostics::new(&sources, &log.diagnostics)) } else { Ok(headers) }
    }
}

/// Compiles several sources as one program. An option that is not the preprocessor's holds if every source has it, and
/// correct rounding if any has.
pub fn link(units: &[Unit]) -> Result<Module, Diagnostics> {
    let (mut sources, mut log) = (Sources::default(), Log::default());
    let preprocess = |Unit { name, source, options }: &Unit| {
        preprocess::preprocess(&[(name, &file::decode(source))], options, &mut sources, &mut log)
    };
    let tokens = parse::join(units.iter().map(preprocess).collect());
    let all = |has: fn(&Options) -> bool| units.iter().all(|unit| has(&unit.options));
    let options = Options {
        math: Math {
            is_fast: all(|options| options.math.is_fast),
            rounds_correctly: !all(|options| !options.math.rounds_correctly),
        },
        hide_warnings: all(|options| options.hide_warnings),
        warnings_are_errors: all(|options| options.warnings_are_errors),
        ..Options::default()
    };
    compile_tokens(tokens, sources, log, &options)
}

fn compile_tokens(
    tokens: Vec<Token>,
    sources: Sources,
    mut log: Log,
    options: &Options,
) -> Result<Module, Diagnostics> {
    // After a fault in preprocessing, the tokens are not what the author meant, and errors in them would mislead.
    let tree = if log.has_errors() { None } else { Some(parse::parse(&tokens, options.math, &mut log)) };

    let mut diagnostics = log.diagnostics;
    let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
    if options.hide_warnings {
        diagnostics.retain(is_error);
    }
    if options.warnings_are_errors {
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    let Some(tree) = tree.filter(|_| !diagnostics.iter().any(is_error)) else {
        return Err(Diagnostics::new(&sources, &diagnostics));
    };

    let lower = |&kernel| {
        let lowered = lower::lower_kernel(&tree, kernel, options.math.is_fast, USUAL_ID_LIMIT);
        (tree[kernel].name.to_string(), lowered.map_err(|error| vec![error]))
    };
    let preprocessed = Preprocessed { tokens, math: options.math };
    Ok(Module { sources, warnings: diagnostics, kernels: tree.kernels.iter().map(lower).collect(), preprocessed })
}

/// A module's kernel, given by its position, compiled again for launches that go past [`USUAL_ID_LIMIT`].
pub fn kernel_for_any_ids(program: &Preprocessed, position: usize) -> Result<ir::Kernel, Vec<Diagnostic>> {
    let tree = parse::parse(&program.tokens, program.math, &mut Log::default());
    lower::lower_kernel(&tree, tree.kernels[position], program.math.is_fast, u32::MAX).map_err(|error| vec![error])
}

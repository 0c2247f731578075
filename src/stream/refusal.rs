//! Words a GPU's refusal of generated code for the user, who has never seen that code.

use crate::diagnostic::{Diagnostic, Diagnostics, Sources, Span};
use crate::{Error, Report, ReportKind, Result};

/// Runs an operator. Where the GPU refuses generated code, the error names the operator instead.
pub fn naming<T>(operator: &str, run: impl FnOnce() -> Result<T>) -> Result<T> {
    let is_generated = |report: &&Report| report.location.as_ref().is_none_or(|at| at.file.starts_with("<stream>"));
    run().map_err(|error| {
        let Error::Compile(log) = &error else { return error };
        let Some(report) = log.iter().filter(is_generated).find(|report| report.kind == ReportKind::Device) else {
            return error;
        };
        let message = format!("`{operator}` is refused: {}", report.message);
        let refusal = Diagnostic::new(ReportKind::Device, Span::default(), message)
            .help("it addresses the whole stream, so a shorter stream may do");
        Diagnostics::new(&Sources::default(), [&refusal]).into()
    })
}

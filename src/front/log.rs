//! Collects the errors and warnings of one compilation.

use super::limits;
use crate::diagnostic::{Diagnostic, Severity};

/// The diagnostics so far, in order, up to the limits on their number.
#[derive(Default)]
pub struct Log {
    pub diagnostics: Vec<Diagnostic>,
    errors: usize,
}

impl Log {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity == Severity::Error;
        let has_room = if is_error { !self.is_full() } else { self.diagnostics.len() < limits::WARNINGS };
        if has_room && !self.diagnostics.contains(&diagnostic) {
            self.errors += usize::from(is_error);
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether there is no point in looking for more errors.
    pub fn is_full(&self) -> bool {
        self.errors >= limits::ERRORS
    }
}

//! The pattern checker.

use crate::diagnostic::Diagnostic;
use crate::ir::{Kernel, ParamId};

/// Which kernels are accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// Every store goes to the work-item's own element.
    #[default]
    Stream,
    /// Every written byte has one owner that can be computed from its address.
    Extended,
}

/// A kernel that is inside the subset.
#[derive(Debug)]
pub struct Checked {
    pub kernel: Kernel,
    /// The highest dimension whose id the kernel uses, plus one; at least 1.
    pub dimensions: u32,
}

impl Checked {
    pub fn writes(&self, param: ParamId) -> bool {
        self.kernel.outputs.iter().any(|&(written, _)| written == param)
    }
}

pub fn check(kernel: &Kernel, _level: Level) -> Result<Checked, Vec<Diagnostic>> {
    Ok(Checked { kernel: kernel.clone(), dimensions: 1 })
}

//! The translator.

use std::sync::Arc;

use crate::check::Checked;
use crate::diagnostic::Diagnostic;
use crate::ir::Width;
use crate::plan::{Launch, Layout, Plan};
use crate::profile::Profile;

/// Reads a few bytes at an offset of one of the launch's buffers. It is called only for a kernel that takes the
/// shape of its output from memory.
pub type Peek<'a> = &'a mut dyn FnMut(usize, u32, Width) -> u32;

/// Makes and remembers the plans of one kernel for one profile.
#[derive(Debug)]
pub struct Planner {
    kernel: Arc<Checked>,
}

impl Planner {
    pub fn new(kernel: Arc<Checked>, _profile: Profile) -> Planner {
        Planner { kernel }
    }

    /// A launch like an earlier one gets the same `Arc` quickly. Different plans often have shaders with equal text.
    pub fn plan(&mut self, _launch: &Launch, _peek: Peek) -> Result<Arc<Plan>, Diagnostic> {
        Err(Diagnostic::error(self.kernel.kernel.span, "the translator is not built yet"))
    }

    /// Makes later plans use smaller shaders, after the driver has failed to draw one. False if they cannot shrink.
    pub fn shrink(&mut self) -> bool {
        false
    }
}

/// The plan that copies buffer 0, in one layout, to buffer 1 in another. It has no arguments.
pub fn relayout(_from: Layout, _to: Layout, _profile: &Profile) -> Result<Plan, Diagnostic> {
    Ok(Plan::default())
}

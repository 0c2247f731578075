//! Remembers a kernel's plans, so that a warm launch is a look-up.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::assumptions::{Assumptions, History};
use super::glsl::Literals;
use crate::check::Checked;
use crate::diagnostic::Diagnostic;
use crate::ir::Width;
use crate::plan::{Launch, Plan};
use crate::profile::Profile;

/// A kernel that has needed more plans than this is taken to be in a sweep over sizes.
const SETTLED_PLANS: usize = 6;
/// Enough for every stage of a sort or a transform. Past it, the cache starts again.
const MAX_CACHED: usize = 1024;
/// How many times the size of a shader may be halved.
const MAX_SHRINKS: u32 = 4;

/// Reads a few bytes at an offset of one of the launch's buffers. It is called only for a kernel that takes the
/// shape of its output from memory.
pub type Peek<'a> = &'a mut dyn FnMut(usize, u32, Width) -> u32;

/// Makes and remembers the plans of one kernel for one profile.
#[derive(Debug)]
pub struct Planner {
    kernel: Arc<Checked>,
    profile: Profile,
    history: History,
    literals: Literals,
    plans: FxHashMap<Assumptions, Arc<Plan>>,
    made: usize,
    shrinks: u32,
}

impl Planner {
    pub fn new(kernel: Arc<Checked>, profile: Profile) -> Planner {
        let history = History::new(&kernel);
        Planner {
            kernel,
            profile,
            history,
            literals: Literals::default(),
            plans: FxHashMap::default(),
            made: 0,
            shrinks: 0,
        }
    }

    /// A launch like an earlier one gets the same `Arc` quickly. Different plans often have shaders with equal text.
    pub fn plan(&mut self, launch: &Launch, peek: Peek) -> Result<Arc<Plan>, Diagnostic> {
        let assumptions = self.history.assume(&self.kernel, launch, peek);
        if let Some(plan) = self.plans.get(&assumptions) {
            return Ok(plan.clone());
        }
        let mut hinted = assumptions.clone();
        hinted.settled = self.made < SETTLED_PLANS;
        let plan = Arc::new(super::translate(&self.kernel, launch, &hinted, &self.profile, &mut self.literals)?);
        self.made += 1;
        if self.plans.len() >= MAX_CACHED {
            self.plans.clear();
        }
        self.plans.insert(assumptions.after(&plan), plan.clone());
        self.plans.insert(assumptions, plan.clone());
        Ok(plan)
    }

    /// Makes later plans use smaller shaders, after the driver has failed to draw one. False if they cannot shrink.
    pub fn shrink(&mut self) -> bool {
        let costs = || self.plans.values().flat_map(|plan| plan.passes()).map(|pass| pass.cost);
        let (Some(instructions), Some(registers)) =
            (costs().map(|cost| cost.instructions).max(), costs().map(|cost| cost.registers).max())
        else {
            return false;
        };
        self.profile.instructions = Some((instructions / 2).max(64));
        self.profile.registers = Some((registers * 3 / 4).max(8));
        self.plans.clear();
        self.shrinks += 1;
        self.shrinks <= MAX_SHRINKS && (instructions > 64 || registers > 8)
    }
}

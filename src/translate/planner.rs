//! Remembers a kernel's plans, so that a warm launch is a look-up.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::assumptions::{Assumptions, History};
use super::glsl::Literals;
use crate::check::Checked;
use crate::diagnostic::Diagnostic;
use crate::ir::{ParamId, Width};
use crate::plan::{Launch, Plan, View};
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
    plans: FxHashMap<Assumptions, Result<Arc<Plan>, Diagnostic>>,
    /// For the launches that the kernel's usual form cannot serve.
    general: Option<Box<Planner>>,
    made: usize,
    shrinks: u32,
}

impl Planner {
    pub fn new(kernel: Arc<Checked>, profile: Profile) -> Planner {
        let history = History::new(&kernel);
        let general = kernel.general.clone().map(|general| Box::new(Planner::new(general, profile.clone())));
        Planner {
            kernel,
            profile,
            history,
            literals: Literals::default(),
            plans: FxHashMap::default(),
            general,
            made: 0,
            shrinks: 0,
        }
    }

    /// A launch like an earlier one gets the same `Arc` quickly. Different plans often have shaders with equal text.
    pub fn plan(&mut self, launch: &Launch, peek: Peek) -> Result<Arc<Plan>, Diagnostic> {
        let usual = shared_buffer(&self.kernel, launch).map_or_else(|| self.cached(launch, peek), Err);
        match (usual, &mut self.general) {
            (Err(refusal), Some(general)) if shared_buffer(&self.kernel, launch).is_none() => {
                general.cached(launch, peek).map_err(|_| refusal)
            }
            (Err(_), Some(general)) => general.cached(launch, peek),
            (plan, _) => plan,
        }
    }

    fn cached(&mut self, launch: &Launch, peek: Peek) -> Result<Arc<Plan>, Diagnostic> {
        let assumptions = self.history.assume(&self.kernel, launch, peek);
        if let Some(plan) = self.plans.get(&assumptions) {
            return plan.clone();
        }
        let settled = self.made < SETTLED_PLANS;
        let plan = super::translate(&self.kernel, launch, &assumptions, settled, &self.profile, &mut self.literals)
            .map(Arc::new);
        self.made += 1;
        if self.plans.len() >= MAX_CACHED {
            self.plans.clear();
        }
        self.plans.extend(plan.as_ref().ok().map(|made| (assumptions.after(made), plan.clone())));
        self.plans.insert(assumptions, plan.clone());
        plan
    }

    /// Makes later plans use smaller shaders, after the driver has failed to draw one. False if they cannot shrink.
    pub fn shrink(&mut self) -> bool {
        self.general.as_mut().is_some_and(|general| general.shrink_own()) | self.shrink_own()
    }

    fn shrink_own(&mut self) -> bool {
        let costs = || self.plans.values().flatten().flat_map(|plan| plan.passes()).map(|pass| pass.cost);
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

/// The refusal for a launch in which a written argument shares its buffer with another.
fn shared_buffer(Checked { kernel, .. }: &Checked, launch: &Launch) -> Option<Diagnostic> {
    let views =
        || (0..).map(ParamId).zip(launch.arguments).filter_map(|(param, argument)| Some((param, argument.view?)));
    let is_written = |param| kernel.outputs.iter().any(|output| output.0 == param);
    kernel.outputs.iter().find_map(|&(written, _)| {
        let own = launch.view(written)?;
        let meets = |view: View| own.offset < view.offset + view.len && view.offset < own.offset + own.len;
        let (other, _) = views().find(|&(other, view)| {
            other != written && view.buffer == own.buffer && (is_written(other) || meets(view))
        })?;
        let [first, second] = [written, other].map(|param| &kernel.params[param.index()]);
        let message = format!("`{}` is the same buffer as `{}`, which is written", second.name, first.name);
        Some(Diagnostic::error(second.span, message).help("pass a copy, or use the extended level, which allows this"))
    })
}

//! The search among the ways to draw a launch.
//!
//! The [`Choices`] are the same for every launch. Tuning and history decide only the order in which they are tried, so
//! a launch is refused only if each of them is, and always in the same words.

use super::{Choices, Result, to_drawings, to_maps, to_plan, to_prepared};
use crate::check::Checked;
use crate::plan::{Launch, Layout, Plan, Step};
use crate::profile::Profile;
use crate::translate::context::Context;
use crate::translate::forms::{Drawings, Maps};
use crate::translate::glsl::Literals;
use crate::translate::legalise::Shader;
use crate::translate::prepare::Unrolling;
use crate::translate::specialise::Assumptions;
use crate::translate::trace::Trace;
use crate::translate::tune;

/// What a step that the host repeats counts as, in draws.
const REPEATED_DRAWS: usize = 16;

/// The choices that a kernel's first launch tries first. If all are refused, theirs is the refusal.
const USUAL: Choices = Choices { unrolling: Unrolling::Eager, tuned: true, interleaved: false };

/// A launch to be translated.
pub struct Request<'a> {
    pub checked: &'a Checked,
    pub launch: &'a Launch<'a>,
    pub assumptions: &'a Assumptions,
    pub profile: &'a Profile,
    /// Whether the kernel has been launched in many shapes, and so should get shaders that depend less on them.
    pub is_sweeping: bool,
}

/// One run of the passes.
struct Attempt {
    choices: Choices,
    plan: Result<Plan>,
    trace: Trace,
}

pub fn translate(request: &Request, literals: &mut Literals, trace: &mut Trace) -> Result<Plan> {
    let context = Context::new(request.checked, request.profile);
    let maps = to_maps(request.checked, request.launch, request.assumptions, &context, trace)?;
    let mut attempt = |unrolling, tuned| {
        let (choices, mut trace) = (Choices { unrolling, tuned, ..USUAL }, trace.branch());
        let plan = to_prepared(maps.clone(), choices, &context, &mut trace)
            .and_then(|prepared| draw(prepared, choices, &context, literals, &mut trace));
        Attempt { choices, plan, trace }
    };

    let tuned = request.profile.tuning.optional_passes;
    let (preferred, last_resorts) = unrollings(maps.has_loops(), tuned, request.is_sweeping);
    let mut best = attempt(preferred[0], tuned);
    // Unrolling pays only while it costs no extra passes.
    for &unrolling in &preferred[1..] {
        if best.plan.as_ref().is_ok_and(|plan| !plan.was_cut) {
            break;
        }
        best = better(best, attempt(unrolling, tuned));
    }

    let with_other_tuning = preferred.iter().chain(last_resorts).map(|&unrolling| (unrolling, !tuned));
    for (unrolling, tuned) in last_resorts.iter().map(|&unrolling| (unrolling, tuned)).chain(with_other_tuning) {
        if best.plan.is_ok() {
            break;
        }
        best = better(best, attempt(unrolling, tuned));
    }
    log::debug!("`{}` is translated with {:?}", request.checked.kernel.name, best.choices);
    trace.append(best.trace);
    best.plan
}

/// The unrollings to choose among, and those that are only better than a refusal.
fn unrollings(has_loops: bool, tuned: bool, is_sweeping: bool) -> (&'static [Unrolling], &'static [Unrolling]) {
    use Unrolling::{Aligned, Eager, Never};
    match () {
        () if !has_loops => (&[Eager], &[]),
        () if !tuned => (&[Never], &[Aligned, Eager]),
        () if is_sweeping => (&[Aligned, Never], &[Eager]),
        () => (&[Eager, Aligned, Never], &[]),
    }
}

fn better(earlier: Attempt, later: Attempt) -> Attempt {
    let draws = |plan: &Plan| -> usize {
        plan.steps.iter().map(|step| if matches!(step, Step::Repeat { .. }) { REPEATED_DRAWS } else { 1 }).sum()
    };
    let is_later_better = match (&earlier.plan, &later.plan) {
        (Ok(earlier), Ok(later)) => draws(later) <= draws(earlier),
        (Ok(_), Err(_)) => false,
        (Err(_), Ok(_)) => true,
        (Err(_), Err(_)) => later.choices == USUAL,
    };
    if is_later_better { later } else { earlier }
}

/// The plan that copies buffer 0, in one layout, to buffer 1 in another. It has no arguments.
pub fn relayout(from: Layout, to: Layout, profile: &Profile) -> Result<Plan> {
    let choices = Choices { tuned: profile.tuning.optional_passes, ..USUAL };
    draw(Maps::copy(from, to), choices, &Context::for_copying(profile), &mut Literals::default(), &mut Trace::default())
}

fn draw(
    prepared: Maps,
    choices: Choices,
    context: &Context,
    literals: &mut Literals,
    trace: &mut Trace,
) -> Result<Plan> {
    let drawings = quickest_drawings(prepared, choices, context, trace)?;
    to_plan(drawings, choices, context, literals, trace)
}

/// An element that no texel holds a whole number of is cut into parts, or interleaved if that is much quicker.
fn quickest_drawings(launch: Maps, choices: Choices, context: &Context, trace: &mut Trace) -> Result<Drawings> {
    let profile = context.profile;
    if !choices.tuned || !launch.maps.iter().any(|map| tune::can_interleave(map, &launch.buffers, profile)) {
        return to_drawings(launch, choices, context, trace);
    }
    let mut other_trace = trace.clone();
    let in_parts = to_drawings(launch.clone(), choices, context, trace)?;
    if tune::interleaving_may_pay(&in_parts, profile)
        && let Ok(interleaved) =
            to_drawings(launch, Choices { interleaved: true, ..choices }, context, &mut other_trace)
        && tune::interleaving_pays(&in_parts, &interleaved, profile)
    {
        *trace = other_trace;
        return Ok(interleaved);
    }
    Ok(in_parts)
}

/// The shader with fewer instructions, or the first if they have as many.
pub fn shorter(first: Shader, second: Shader) -> Shader {
    if second.cost.instructions < first.cost.instructions { second } else { first }
}

//! Loop collapsing: a loop over blocks with a loop over each is one plain loop. Tiled kernels are left with these.
//!
//! `for (t < 4) for (k < 16) sum += a[16 * t + k]` becomes `for (j < 64) sum += a[j]`, by way of `t = j / 16` and
//! `k = j % 16`. That is kept only if the division then drops out.

use crate::ir::{
    Binary, Graph, Induction, Item, LoopId, Op, Rewriter, Rule, Schedule, Trips, Value, Variable, bound_loops,
};
use crate::profile::{Precision, Profile};
use crate::translate::forms::Map;

pub fn collapse_loops(map: &mut Map, profile: &Profile) {
    // One long loop might be too much for a GPU that caps its loops, or whose floats cannot count far.
    if profile.numbers.precision != Precision::Fp32 || profile.limits.loop_cap.is_some() {
        return;
    }
    let schedule = map.schedule();
    let Some(mut rule) = schedule.loops(None).find_map(|outer| Collapse::of(&map.graph, &schedule, outer)) else {
        return;
    };
    let mut cells = map.cells.clone();
    let graph = map.graph.rewrite(&mut cells, &mut rule);
    if let Some(graph) = rule.parts.and_then(|parts| graph.rejoined(&mut cells, parts)) {
        map.graph = bound_loops(graph, &mut cells);
        map.cells = cells;
    }
}

struct Collapse {
    outer: LoopId,
    inner: LoopId,
    trips: [u64; 2],
    /// The quotient and the remainder, in the new graph.
    parts: Option<[Value; 2]>,
}

/// A loop's variables that are not induction variables.
fn sums(graph: &Graph, schedule: &Schedule, id: LoopId) -> Vec<Variable> {
    schedule.variables(graph, id).into_iter().filter(|&variable| graph.induction(id, variable).is_none()).collect()
}

impl Collapse {
    /// The outer loop must do nothing but find addresses, and hand its variables to the inner one and back.
    fn of(graph: &Graph, schedule: &Schedule, outer: LoopId) -> Option<Collapse> {
        let [inner] = schedule.loops(Some(outer)).collect::<Vec<_>>()[..] else { return None };
        let (Trips::Exactly(blocks), Trips::Exactly(size)) = (graph[outer].trips, graph[inner].trips) else {
            return None;
        };
        let (ours, theirs) = (sums(graph, schedule, outer), sums(graph, schedule, inner));
        let uses = schedule.use_counts(graph, &[]);
        let is_handed_on = |own: &Variable| {
            let Op::Result(id, slot) = graph[own.next].op else { return false };
            id == inner && graph[id].variables[slot as usize].init == own.carried && uses[own.carried.index()] == 1
        };
        let is_address = |item: &Item| !matches!(*item, Item::Value(value) if graph.reads_memory(value));
        let leaves_no_counter = |id: LoopId| {
            let mut used = schedule.slots(id).iter().filter(|(_, result)| result.is_some());
            used.all(|&(slot, _)| graph.induction(id, graph[id].variables[slot]).is_none())
        };
        let is_plain = ours.len() == theirs.len()
            && ours.iter().all(is_handed_on)
            && leaves_no_counter(outer)
            && leaves_no_counter(inner)
            && schedule.items(Some(outer)).iter().all(is_address)
            && (graph[inner].enter == graph[outer].enter || graph.as_bool(graph[inner].enter) == Some(true))
            && blocks.checked_mul(size).is_some_and(|all| all <= i32::MAX as u64);
        is_plain.then_some(Collapse { outer, inner, trips: [blocks, size], parts: None })
    }

    /// A loop's variables in one iteration. `other` gives those that are not induction variables.
    fn variables(
        rewriter: &mut Rewriter,
        id: LoopId,
        iteration: Value,
        mut other: impl FnMut(&mut Rewriter, Variable) -> Value,
    ) -> Vec<Value> {
        let variables = rewriter.schedule.variables(rewriter.old, id);
        let value = |variable: Variable| match rewriter.old.induction(id, variable) {
            Some(induction) => {
                let (step, init) = (rewriter.get(induction.step), rewriter.get(variable.init));
                Induction { step, ..induction }.after(&mut rewriter.new, init, iteration)
            }
            None => other(rewriter, variable),
        };
        variables.into_iter().map(value).collect()
    }
}

impl Rule for Collapse {
    fn rewrite_loop(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        if id == self.inner {
            let [_, remainder] = self.parts.expect("the outer loop is being copied");
            let before = Collapse::variables(rewriter, id, remainder, |rewriter, variable| rewriter.get(variable.init));
            let after = rewriter.iteration(self, id, &before, None).variables;
            return rewriter.bind_results(id, &after);
        }
        if id != self.outer {
            return rewriter.copy_loop(self, id);
        }
        let (old, [blocks, size]) = (rewriter.old, self.trips);
        rewriter.new.set_span(old[id].span);
        let (new, counter) = rewriter.new.open_counted_loop(blocks * size);
        let parts = [Binary::DivU, Binary::RemU].map(|op| rewriter.new.binary_int(op, counter, size as i64));
        self.parts = Some(parts);
        // Within a block a sum may go past what it is between blocks, so its range is found again.
        let before = Collapse::variables(rewriter, id, parts[0], |rewriter, variable| {
            let init = rewriter.get(variable.init);
            rewriter.new.carry(new, init)
        });
        let mut finals = rewriter.iteration(self, id, &before, None).variables;

        let variables = rewriter.schedule.variables(old, id);
        let sums = finals.iter_mut().zip(variables).filter(|(_, variable)| old.induction(id, *variable).is_none());
        let sums: Vec<&mut Value> = sums.map(|(sum, _)| sum).collect();
        let (enter, always) = (rewriter.entering(id), rewriter.new.bool(true));
        let results =
            rewriter.new.close_counted_loop(new, enter, always, &Vec::from_iter(sums.iter().map(|sum| **sum)));
        sums.into_iter().zip(results).for_each(|(sum, result)| *sum = result);
        rewriter.bind_results(id, &finals);
    }
}

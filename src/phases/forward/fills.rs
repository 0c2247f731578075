//! Unrolls the loops that fill a tile, so that each store has an address in terms of the local ids alone.
//!
//! Each copy is simplified for its own iteration: the halo on the right loses the clamp on the left. The copies would
//! then seem to store different things. So the loop is also kept as it was, and gives them all one value.

use rustc_hash::FxHashMap;

use crate::ir::{Graph, LoopId, ParamId, Rewriter, Rule, Schedule, Value};
use crate::phases::draft::Draft;

/// The most values that a loop may have once it is unrolled.
const MAX_UNROLLED: u64 = 8192;

/// What a store of an unrolled loop stores, in terms of the loop as it was.
#[derive(Clone)]
pub struct Rolled {
    pub value: Value,
    pub guard: Value,
    /// Each variable of that loop, with its value in this iteration.
    pub variables: Vec<(Value, Value)>,
}

/// Leaves the loops with barriers. `None` if another is too long.
pub fn unroll(draft: &mut Draft, array: ParamId) -> Option<FxHashMap<Value, Rolled>> {
    let mut rule =
        Unroll { array, is_too_long: false, open: vec![], kept: FxHashMap::default(), stores: FxHashMap::default() };
    draft.rewrite(&mut rule);
    (!rule.is_too_long).then_some(rule.stores)
}

struct Unroll {
    array: ParamId,
    is_too_long: bool,
    /// The old variables of the loops that are being unrolled.
    open: Vec<Value>,
    /// What their old values are in the loop that is kept.
    kept: FxHashMap<Value, Value>,
    stores: FxHashMap<Value, Rolled>,
}

impl Unroll {
    fn fills(&self, graph: &Graph, schedule: &Schedule, id: LoopId) -> bool {
        let values = schedule.nested_values(id);
        values.iter().any(|&value| graph.as_store(value).is_some_and(|store| store.param == self.array))
            && !schedule.has_barrier(graph, id)
    }

    fn unrolled_size(&self, graph: &Graph, schedule: &Schedule, id: LoopId) -> Option<u64> {
        let mut size = schedule.nested_values(id).len() as u64;
        for inner in schedule.loops(Some(id)).filter(|&inner| self.fills(graph, schedule, inner)) {
            size = size.checked_add(self.unrolled_size(graph, schedule, inner)?)?;
        }
        size.checked_mul(graph[id].trips.most()?)
    }
}

impl Rule for Unroll {
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        let new = rewriter.copy(old);
        if let Some(store) = rewriter.old.as_store(old).filter(|_| !self.open.is_empty()) {
            let variables = self.open.iter().map(|variable| (self.kept[variable], rewriter.get(*variable))).collect();
            let [value, guard] =
                [store.value, store.guard].map(|old| self.kept.get(&old).copied().unwrap_or_else(|| rewriter.get(old)));
            // A store that never happens has become the memory before it.
            if new != rewriter.get(store.memory) {
                self.stores.insert(new, Rolled { value, guard, variables });
            }
        }
        new
    }

    fn rewrite_loop(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        let (graph, schedule) = (rewriter.old, rewriter.schedule);
        let is_short = || self.unrolled_size(graph, schedule, id).is_some_and(|size| size <= MAX_UNROLLED);
        let fills = self.fills(graph, schedule, id);
        let Some(trips) = graph[id].trips.most().filter(|_| fills && is_short()) else {
            self.is_too_long |= fills;
            return rewriter.copy_loop(self, id);
        };
        let outer = self.open.len();
        if outer == 0 {
            rewriter.copy_loop(&mut |_: &mut Rewriter, _: Value| None::<Value>, id);
            let inside =
                schedule.values(graph).filter(|&value| !graph.is_invariant(value, id) && rewriter.is_bound(value));
            self.kept = inside.map(|value| (value, rewriter.get(value))).collect();
        }
        self.open.extend(schedule.variables(graph, id).into_iter().map(|variable| variable.carried));
        rewriter.unroll_whole(self, id, trips);
        self.open.truncate(outer);
    }
}

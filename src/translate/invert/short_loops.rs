//! Unrolls the short loops that store. Each store then has a place of its own, and any may be read back.

use super::stores::MAX_PLACES;
use crate::ir::{LoopId, Rewriter, Rule, Schedule, Trips, Value};
use crate::translate::forms::Specialised;

/// Enough for the lanes of the widest vector.
const MOST_TRIPS: u64 = 16;
/// A lone work-item has no other way to read back what it stores, so it gets more.
const MOST_TRIPS_ALONE: u64 = 64;
/// Each copy of a loop that may end early also needs selects for all its variables.
const MOST_UNCERTAIN_TRIPS: u64 = 4;

/// Returns the kernel as it was, if it has any such loop.
pub fn unroll_short_loops(kernel: &mut Specialised) -> Option<Specialised> {
    let most = if kernel.has_one_work_item() { MOST_TRIPS_ALONE } else { MOST_TRIPS };
    let (graph, schedule) = (&kernel.graph, kernel.schedule());
    let mut rule = Unroller { copies: vec![None; graph.loop_count()], stores: 0 };
    let mut pending: Vec<LoopId> = schedule.loops(None).collect();
    while let Some(id) = pending.pop() {
        let trips = match graph[id].trips {
            Trips::Exactly(trips) if trips <= most => Some(trips),
            Trips::AtMost(trips) if trips <= MOST_UNCERTAIN_TRIPS => Some(trips),
            _ => None,
        };
        rule.copies[id.index()] = trips.filter(|_| has_other_stores(kernel, &schedule, id));
        pending.extend(schedule.loops(Some(id)));
    }
    let rolled = rule.copies.iter().any(Option::is_some).then(|| kernel.clone())?;
    kernel.graph = rolled.graph.rewrite(&mut kernel.memories, &mut rule);
    Some(rolled)
}

/// Stores to own elements have fixed positions already, and become variables of the loop.
fn has_other_stores(kernel: &Specialised, schedule: &Schedule, id: LoopId) -> bool {
    let mut stores = schedule.nested_values(id).into_iter().filter_map(|value| kernel.graph.as_store(value));
    stores.any(|store| kernel.buffers[store.param].own_elements.is_none())
}

struct Unroller {
    /// For each loop that is to be unrolled, its trips.
    copies: Vec<Option<u64>>,
    /// How many have been copied. Nested loops multiply them, so there is a limit.
    stores: usize,
}

impl Rule for Unroller {
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        self.stores += usize::from(rewriter.old.as_store(old).is_some());
        rewriter.copy(old)
    }

    fn rewrite_loop(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        match self.copies[id.index()] {
            Some(trips) if self.stores <= MAX_PLACES => rewriter.unroll_whole(self, id, trips),
            _ => rewriter.copy_loop(self, id),
        }
    }
}

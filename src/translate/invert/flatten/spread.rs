//! Parallelises a loop whose stores move: its iteration becomes one more axis, as if each were a work-item.
//!
//! In `for (j = 0; j < n; j++) { s += x[j]; out[i * n + j] = s; }`, `j` is an induction variable, and follows from the
//! iteration in closed form. `s` is not, so it is found by running the loop again up to that iteration.

use super::Flatten;
use super::promote::{Body, State};
use crate::diagnostic::Span;
use crate::ir::{Binary, Distance, Graph, Induction, Op, Rewriter, Schedule, Trips, Value};
use crate::translate::invert::stores::{FlatStore, Place};

/// A loop of more iterations than this is run in rounds, if replaying it would take more than `LONG_REPLAY` in all.
const SHORT_REPLAY: u64 = 64;
const LONG_REPLAY: u64 = 1 << 26;

/// A loop that is being spread.
struct Spreading<'a> {
    body: &'a Body,
    start: &'a State,
    /// The new axis.
    iteration: Value,
    /// The state that the loop is in after that many iterations.
    replayed: State,
    /// Values that are older than this were computed before the loop.
    first_inside: usize,
}

impl Flatten<'_> {
    /// Adds the stores that move to the list.
    pub(super) fn spread(&mut self, rewriter: &mut Rewriter, body: &Body, start: &State) {
        let (trips, first_inside) = (rewriter.old[body.id].trips, rewriter.new.len());
        let iteration = self.new_axis(&mut rewriter.new, trips.most().unwrap_or(u64::MAX));

        // The copies that only find the iteration's state and whether it happens are not loads of the kernel.
        let earlier_loads = std::mem::take(&mut self.loads);
        let replayed = self.run_loop(rewriter, body, start, Some(iteration));
        let replayed_values = first_inside..rewriter.new.len();
        let spreading = Spreading { body, start, iteration, replayed, first_inside };
        let happens = self.happens(rewriter, &spreading);
        self.loads.clear();

        let state = spreading.state_at(rewriter, iteration);
        let (_, stores) = self.iterate(rewriter, body, &state, Some(happens));
        let loads = std::mem::replace(&mut self.loads, earlier_loads);
        self.check_independence(&rewriter.new, &spreading, &loads, &stores);
        self.loads.extend(loads);

        if let Some(store) = stores.first()
            && trips == Trips::Unknown
            && rewriter.new.loop_depth() == 0
        {
            self.refuse(store.has_no_single_owner("nothing bounds the loop that this store moves with", self.buffers));
        }
        if let Some(store) = stores.first().filter(|_| self.has_fallback && self.is_long_to_replay(trips)) {
            let (graph, roots) = (&rewriter.new, stores.iter().flat_map(|store| [store.value, store.guard]));
            let is_result = |value: Value| matches!(graph[value].op, Op::Result(..));
            let is_replayed = |value: Value| is_result(value) && replayed_values.contains(&value.index());
            if Schedule::until(graph, roots, is_replayed).values(graph).any(is_replayed) {
                self.refuse(store.is_left_to_the_host("each element would run the loop up to its place", self.buffers));
            }
        }
        self.stores.extend(stores.into_iter().map(|store| FlatStore { is_many: true, ..store }));
    }

    /// Running a loop again for each iteration takes time that grows with the square of its length.
    fn is_long_to_replay(&self, trips: Trips) -> bool {
        let work_items = self.axes[..3].iter().fold(1u64, |count, ids| count.saturating_mul(ids.spread() as u64 + 1));
        let is_long =
            |trips: u64| trips > SHORT_REPLAY && work_items.saturating_mul(trips.saturating_pow(2)) > LONG_REPLAY;
        trips.most().is_some_and(is_long)
    }

    /// Whether the loop gets as far as the iteration.
    fn happens(&mut self, rewriter: &mut Rewriter, spreading: &Spreading) -> Value {
        let (old, id, entered) = (rewriter.old, spreading.body.id, spreading.start.going_on);
        if old[id].trips.is_exact() {
            return entered;
        }
        let steady = old.steady_conditions(id);
        let may_happen = self.passes_conditions(rewriter, spreading, &steady);
        if steady.len() == old.conjuncts(old[id].again).len() {
            return may_happen;
        }
        // Only running the loop can say. But it is the steady conditions that show where the stores end.
        rewriter.new.and(may_happen, spreading.replayed.going_on)
    }

    /// Whether some steady conditions let the loop get as far as the iteration. Only the one before need be asked.
    fn passes_conditions(&mut self, rewriter: &mut Rewriter, spreading: &Spreading, steady: &[(Value, bool)]) -> Value {
        let entered = spreading.start.going_on;
        if steady.is_empty() {
            return entered;
        }
        let (minus_one, previous) =
            (rewriter.new.int(-1), rewriter.new.binary_int(Binary::Add, spreading.iteration, -1));
        let [leads_to_first, leads_here] = [minus_one, previous].map(|iteration| {
            let state = spreading.state_at(rewriter, iteration);
            self.iterate(rewriter, spreading.body, &state, Some(entered));
            let conditions: Vec<_> =
                steady.iter().map(|&(condition, truth)| (rewriter.get(condition), truth)).collect();
            rewriter.new.all_of(&conditions)
        });
        // The first has none before it. But in a `for` loop, asking iteration -1 is the same as asking whether to
        // enter.
        let graph = &mut rewriter.new;
        let is_rotated =
            graph.as_bool(leads_to_first) == Some(true) || graph.implied(entered, true, leads_to_first) == Some(true);
        let is_first =
            if is_rotated { graph.bool(false) } else { graph.binary_int(Binary::Eq, spreading.iteration, 0) };
        let is_reached = graph.or(is_first, leads_here);
        graph.and(entered, is_reached)
    }

    /// No iteration may depend on an earlier one through memory, nor write over it.
    fn check_independence(
        &mut self,
        graph: &Graph,
        spreading: &Spreading,
        loads: &[(Place, Span)],
        stores: &[FlatStore],
    ) {
        for (index, store) in stores.iter().enumerate() {
            if let Some(&(_, span)) = loads.iter().find(|&&(load, _)| spreading.may_follow(graph, load, store.place)) {
                self.refuse_reading_back(span, store);
            }
            let is_overwritten =
                stores[..index].iter().any(|other| spreading.may_follow(graph, other.place, store.place));
            let is_on_cell = spreading.body.cells.iter().any(|cell| cell.store.place.may_overlap(graph, store.place));
            if is_overwritten || is_on_cell {
                let reason = "another iteration of this loop may store to the same place";
                self.refuse(store.has_no_single_owner(reason, self.buffers));
            }
        }
    }
}

impl Spreading<'_> {
    /// The state before an iteration. For any but the one of the axis, only the induction variables are right.
    fn state_at(&self, rewriter: &mut Rewriter, iteration: Value) -> State {
        let mut state = self.replayed.clone();
        for (index, variable) in rewriter.schedule.variables(rewriter.old, self.body.id).into_iter().enumerate() {
            if let Some(induction) = rewriter.old.induction(self.body.id, variable) {
                let induction = Induction { step: rewriter.get(induction.step), ..induction };
                state.variables[index] = induction.after(&mut rewriter.new, self.start.variables[index], iteration);
            }
        }
        state
    }

    /// Whether an access in some iteration may touch what another did in an earlier one.
    fn may_follow(&self, graph: &Graph, later: Place, earlier: Place) -> bool {
        let is_from_outside = |atom: Value| atom.index() < self.first_inside;
        later.buffer == earlier.buffer
            && Distance::across(graph, later.offset, earlier.offset, Some(self.iteration), is_from_outside)
                .may_overlap(later.width, earlier.width)
    }
}

//! Induction variable substitution in loops with barriers.
//!
//! After `for (a = row * n; a < end; a += 16)` has become `a = row * n + 16 * t`, only `t` changes, and the host knows
//! it. So nothing is kept for `a` from round to round, and one work-item can compute another's `a`.

use super::draft::Draft;
use crate::ir::{Induction, LoopId, Rewriter, Rule};

pub fn count_barrier_loops(draft: &mut Draft) {
    draft.rewrite(&mut Count);
}

struct Count;

impl Rule for Count {
    fn rewrite_loop(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        let (old, schedule) = (rewriter.old, rewriter.schedule);
        if !schedule.has_barrier(old, id) || old[id].trips.most().is_none_or(|trips| trips > i32::MAX as u64) {
            return rewriter.copy_loop(self, id);
        }
        rewriter.copy_with_counter(id, |rewriter, counter, mut before| {
            for (variable, value) in schedule.variables(old, id).into_iter().zip(&mut before) {
                if let Some(induction) = old.induction(id, variable) {
                    let (step, init) = (rewriter.get(induction.step), rewriter.get(variable.init));
                    *value = Induction { step, ..induction }.after(&mut rewriter.new, init, counter);
                }
            }
            rewriter.iteration(self, id, &before, None)
        });
    }
}

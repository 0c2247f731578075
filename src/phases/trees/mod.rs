//! Fuses the steps of a reduction in `local` memory, so that it takes a draw for every three of them.
//!
//! ```text
//! if (l < 4) s[l] += s[l + 4];  barrier();
//! if (l < 2) s[l] += s[l + 2];  barrier();     becomes     if (l < 2) s[l] = (s[l] + s[l + 4]) + (s[l + 2] + s[l + 6]);
//! ```
//!
//! The order of the operations stays as it was. `s[2]` and `s[3]` are no longer written, which is right if nothing reads
//! them. `steps` finds such stores and the cells that matter, and `fuse` makes the new ones.

mod fuse;
mod steps;

use super::draft::Draft;
use crate::ir::{LoopId, Op, Rewriter, Rule, Trips};
use fuse::Fuse;
use steps::Tree;

/// Enough to halve the largest group down to one.
const MAX_TRIPS: u64 = 10;

pub fn fuse_reductions(draft: &mut Draft) {
    let mut unrolled = draft.clone();
    unrolled.rewrite(&mut Unroll(draft));
    if let Some(tree) = Tree::find(&unrolled) {
        log::debug!("{} steps of a reduction become {}", tree.steps.len(), tree.segments.len());
        let mut roots = [unrolled.memory];
        draft.graph = unrolled.graph.rewrite(&mut roots, &mut Fuse::new(&unrolled, &tree));
        draft.memory = roots[0];
    }
}

/// Unrolls the short loops in which each work-item keeps to one place in `local` memory.
struct Unroll<'a>(&'a Draft<'a>);

impl Rule for Unroll<'_> {
    fn rewrite_loop(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        let (graph, values) = (rewriter.old, rewriter.schedule.nested_values(id));
        let writes =
            values.iter().filter_map(|&value| graph.as_access(value)).filter(|access| access.written.is_some());
        let stay: Vec<bool> =
            writes.map(|store| self.0.is_local(store.param) && graph.is_invariant(store.offset, id)).collect();
        let is_tree = rewriter.new.loop_depth() == 0
            && rewriter.schedule.loops(Some(id)).next().is_none()
            && !values.iter().any(|&value| matches!(graph[value].op, Op::Atomic { .. }))
            && !stay.is_empty()
            && !stay.contains(&false);
        match graph[id].trips {
            Trips::Exactly(trips @ ..=MAX_TRIPS) if is_tree => rewriter.unroll_whole(self, id, trips),
            _ => rewriter.copy_loop(self, id),
        }
    }
}

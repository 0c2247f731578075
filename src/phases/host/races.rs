//! The stores at which the host looks out for races. Others may race harmlessly, as `if (found) *flag = 1` does.

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::ir::{Kernel, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Race {
    /// The value is computed from the one that it replaces, as in `bins[x]++`. No two work-items may share the place.
    LostUpdate,
    /// The ids alone make work-items share a place, as rows that are too long do. They must store the same there.
    Overlap,
}

/// How far back from a stored value its old one is looked for.
const MAX_UPDATE_VALUES: usize = 256;

/// `refusal` is what the translator said of the kernel.
pub fn possible_races(kernel: &Kernel, refusal: Option<&Diagnostic>) -> FxHashMap<Value, Race> {
    let (graph, schedule) = (&kernel.graph, kernel.schedule());
    let from_data = schedule.own_data(graph);
    let overlapping = refusal.map(|refusal| refusal.span);
    let race = |value: Value| {
        let store = graph.as_store(value).filter(|store| !kernel.private_arrays.contains(&store.param))?;
        let (mut pending, mut visits) = (vec![store.value], 0..MAX_UPDATE_VALUES);
        while let Some((used, _)) = pending.pop().zip(visits.next()) {
            match graph.as_access(used) {
                Some(load) if (load.param, load.offset) == (store.param, store.offset) && used != store.value => {
                    return Some((value, Race::LostUpdate));
                }
                None if graph[used].op != Op::Previous => pending.extend(graph[used].operands()),
                _ => {}
            }
        }
        let is_fixed = !from_data[store.offset.index()] && !from_data[store.guard.index()];
        (is_fixed && overlapping == Some(graph.span(value))).then_some((value, Race::Overlap))
    };
    schedule.values(graph).filter_map(race).collect()
}

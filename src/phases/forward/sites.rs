//! Reaching definitions: the stores to a `local` array that each of its loads may see.
//!
//! In a loop, a load may also see what an earlier iteration stored, which cannot be forwarded. So there the stores of
//! the same iteration must be certain to cover every cell that is ever written. A group is small, so the cells are
//! simply listed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fills::Rolled;
use super::owner::Owner;
use crate::ir::{Distance, Graph, LoopId, Op, ParamId, Schedule, Store, Value};
use crate::phases::draft::Draft;
use crate::phases::probe::for_each_local_id;
use crate::plan::NdRange;

/// The most stores to one array, once the loops that fill it are unrolled.
const MAX_SITES: usize = 256;

/// One store of the graph.
pub struct Site {
    pub store: Store,
    pub owner: Owner,
    pub rolled: Option<Rolled>,
}

pub struct Sites {
    pub local_ids: [Value; 3],
    /// For each value, whether the work-items of one group may see different ones.
    pub differs: Vec<bool>,
    /// The loads from written buffers that no store can come before.
    pub originals: FxHashSet<Value>,
    sites: FxHashMap<Value, Site>,
    /// For each load, in the order of the program.
    seen: FxHashMap<Value, Vec<Value>>,
}

impl Sites {
    pub fn find(
        draft: &mut Draft,
        array: ParamId,
        local_ids: [Value; 3],
        rolled: &FxHashMap<Value, Rolled>,
    ) -> Option<Sites> {
        let (schedule, range) = (draft.schedule(), draft.setting.range);
        let differs = draft.differences_in_a_group(&schedule);
        let graph = &draft.graph;
        let accesses =
            || schedule.values(graph).filter(|&value| graph.as_access(value).is_some_and(|it| it.param == array));
        let stores: Vec<Value> = accesses().filter(|&value| graph.as_store(value).is_some()).collect();
        let loads: Vec<Value> = accesses().filter(|&value| graph.as_load(value).is_some()).collect();
        if stores.len() > MAX_SITES {
            return None;
        }
        let is_original = |&load: &Value| {
            let buffer = graph.as_access(load).map(|access| draft.buffer_of(access.param));
            let (earlier, is_all) =
                stores_before(graph, &schedule, load, |param| Some(draft.buffer_of(param)) == buffer);
            is_all && earlier.is_empty()
        };
        let is_global = |&value: &Value| graph.as_access(value).is_some_and(|access| !draft.is_local(access.param));
        let written = schedule.values(graph).filter(|&value| draft.loads_written(graph, value));
        let originals = written.filter(is_global).filter(is_original).collect();

        let mut cells = Cells { range, known: FxHashMap::default() };
        let mut sites = FxHashMap::default();
        for &value in &stores {
            let store = graph.as_store(value)?;
            let truths = for_each_local_id(graph, range, store.guard);
            let may_store: Vec<bool> = truths.iter().map(|&truth| truth != Some(0)).collect();
            if may_store.contains(&true) {
                let owner = Owner::solve(graph, range, store, &may_store, local_ids)?;
                sites.insert(value, Site { store, owner, rolled: rolled.get(&value).cloned() });
            }
        }

        let mut seen = FxHashMap::default();
        for value in loads {
            let graph = &draft.graph;
            let load = graph.as_load(value)?;
            let may_meet = |site: &Site| {
                Distance::across(graph, load.offset, site.store.offset, None, |_| false)
                    .may_overlap(load.width, site.store.width)
            };
            let all: Vec<Store> = sites.values().filter(|site| may_meet(site)).map(|site| site.store).collect();
            let (mut earlier, is_all) = stores_before(graph, &schedule, value, |param| param == array);
            earlier.retain(|store| sites.get(store).is_some_and(may_meet));
            let recent: Vec<Store> = earlier.iter().map(|store| sites[store].store).collect();
            if all.iter().any(|store| store.width != load.width)
                || !is_all && !cells.are_covered(&mut draft.graph, &differs, load.guard, &recent, &all)
            {
                return None;
            }
            earlier.reverse();
            seen.insert(value, earlier);
        }
        Some(Sites { local_ids, differs, originals, sites, seen })
    }

    pub fn seen_by(&self, load: Value) -> impl Iterator<Item = &Site> {
        self.seen[&load].iter().map(|store| &self.sites[store])
    }

    pub fn pairs(&self) -> usize {
        self.seen.values().map(Vec::len).sum()
    }
}

/// The stores and atomics before a load, latest first, through the parameters that `matters` picks. The list ends
/// early, with false, at a loop that has any.
fn stores_before(
    graph: &Graph,
    schedule: &Schedule,
    load: Value,
    matters: impl Fn(ParamId) -> bool,
) -> (Vec<Value>, bool) {
    let writes = |value: Value| graph.as_access(value).is_some_and(|it| it.written.is_some() && matters(it.param));
    let loop_writes = |id: LoopId| schedule.nested_values(id).into_iter().any(writes);
    let (mut found, mut memory) = (vec![], graph[load].args[0]);
    loop {
        memory = match graph[memory].op {
            Op::Input(_) => return (found, true),
            Op::Carried(id, _) | Op::Result(id, _) if loop_writes(id) => return (found, false),
            Op::Carried(id, slot) | Op::Result(id, slot) => graph[id].variables[slot as usize].init,
            _ => {
                if writes(memory) {
                    found.push(memory);
                }
                graph[memory].args[0]
            }
        };
    }
}

/// The offsets that a group stores to.
struct Cells {
    range: NdRange,
    /// For an offset and a guard: each work-item's offset, and whether it is certain to store, unless it never does.
    known: FxHashMap<(Value, Value), Vec<(u64, bool)>>,
}

impl Cells {
    fn of(&mut self, graph: &Graph, offset: Value, guard: Value) -> &[(u64, bool)] {
        self.known.entry((offset, guard)).or_insert_with(|| {
            let [offsets, truths] = [offset, guard].map(|value| for_each_local_id(graph, self.range, value));
            let pairs = offsets.into_iter().zip(truths);
            let storing = pairs.filter(|&(_, truth)| truth != Some(0));
            storing.filter_map(|(offset, truth)| Some((offset?, truth.is_some()))).collect()
        })
    }

    /// Whether, wherever `given` holds, the `recent` stores certainly write each cell that any of `all` may.
    fn are_covered(
        &mut self,
        graph: &mut Graph,
        differs: &[bool],
        given: Value,
        recent: &[Store],
        all: &[Store],
    ) -> bool {
        // The two arms of `if (inside) tile[l] = x; else tile[l] = 0;` cover a cell together.
        let mut guards: Vec<(Value, Value)> = vec![];
        for store in recent {
            match guards.iter_mut().find(|(offset, _)| *offset == store.offset) {
                Some((_, guard)) => *guard = graph.or(*guard, store.guard),
                None => guards.push((store.offset, store.guard)),
            }
        }
        let mut known = graph.conjuncts(given);
        known.retain(|(conjunct, _)| differs.get(conjunct.index()) == Some(&false));

        let mut covered = FxHashSet::default();
        for (offset, guard) in guards {
            let mut conjuncts = graph.conjuncts(guard);
            conjuncts.retain(|conjunct| !known.contains(conjunct));
            let guard = graph.all_of(&conjuncts);
            covered.extend(self.of(graph, offset, guard).iter().filter(|cell| cell.1).map(|cell| cell.0));
        }
        all.iter().all(|store| self.of(graph, store.offset, store.guard).iter().all(|cell| covered.contains(&cell.0)))
    }
}

//! Which barriers order anything.
//!
//! Within a phase a work-item sees its own stores, and all else as it was when the phase began. So a load before a
//! barrier and a store after it can share a phase. Only what is stored before a barrier and used after it cannot.

use rustc_hash::FxHashSet;

use super::Result;
use super::draft::Draft;
use super::probe::{self, Probe};
use super::timeline::Pending;
use crate::diagnostic::{Diagnostic, ReportKind};
use crate::ir::{
    Access, Graph, Input, Interval, Item, Linear, LoopId, Node, Op, ParamId, Query, Schedule, Type, Value,
};
use crate::plan::NdRange;

const FEW_STORES: usize = 8;
const MAX_HALVINGS: u32 = 256;
const MAX_GROUPS_TRIED: u32 = 4;

/// Refuses a barrier that their ids keep some work-items from. The other guards no longer matter: all work-items go
/// through the kernel in step, so none waits for one that has left it.
pub fn check_and_unguard(draft: &mut Draft) -> Result<()> {
    let (graph, range) = (&draft.graph, draft.setting.range);
    let mut seen = FxHashSet::default();
    for barrier in draft.schedule().values(graph).filter(|&value| matches!(graph[value].op, Op::Barrier { .. })) {
        let guard = graph[barrier].args[1];
        if seen.insert(guard) && splits_a_group(graph, range, guard) {
            let mut conditions = graph.conjuncts(guard).into_iter().map(|(condition, _)| condition);
            let culprit = conditions.find(|&condition| splits_a_group(graph, range, condition));
            let message = "only some work-items of a group reach this barrier";
            return Err(Diagnostic::new(ReportKind::Launch, graph.span(barrier), message)
                .note_at(graph.span(culprit.unwrap_or(guard)), "this is true for some of them, and false for others")
                .help("move the barrier out of the condition"));
        }
    }
    draft.replace(|rewriter, old| {
        let Node { op: op @ Op::Barrier { .. }, args: [memory, ..] } = rewriter.old[old] else { return None };
        let operands = [rewriter.get(memory), rewriter.new.bool(true)];
        Some(rewriter.new.add(Node::new(op, &operands)))
    });
    Ok(())
}

/// Whether a condition is seen to be true for some work-items of one group, and false for others.
fn splits_a_group(graph: &Graph, range: NdRange, condition: Value) -> bool {
    let mut probe = Probe::new(graph, range, condition);
    let mut pending = vec![probe::all(range.group_counts())];
    // Bisection finds the group that `if (id < n)` cuts through. It gives up on a condition that depends on data.
    let (mut halvings, mut groups_tried) = (0..MAX_HALVINGS, 0..MAX_GROUPS_TRIED);
    while let Some(groups) = pending.pop() {
        if probe.among(groups, probe::all(range.group_size())).constant(Type::Bool).is_some() {
            continue;
        }
        match (0..3).find(|&axis| groups[axis].spread() > 0) {
            Some(axis) if halvings.next().is_some() => {
                let Interval { lo, hi } = groups[axis];
                for half in [Interval::new(lo, (lo + hi) / 2), Interval::new((lo + hi) / 2 + 1, hi)] {
                    pending.push(std::array::from_fn(|own| if own == axis { half } else { groups[own] }));
                }
            }
            None if groups_tried.next().is_some() => {
                let truths = probe.each_work_item(groups);
                if truths.contains(&Some(0)) && truths.contains(&Some(1)) {
                    return true;
                }
            }
            _ => break,
        }
    }
    false
}

/// The stores of the current phase, and the barriers that have come after them.
pub struct Fences<'a> {
    draft: &'a Draft<'a>,
    differs: Vec<bool>,
    stores: Vec<Access>,
    /// How many of the stores lie before a barrier, and before one with a fence for `global` memory.
    fenced: usize,
    globally_fenced: usize,
    /// The buffers that a loop stores to.
    filled: Vec<ParamId>,
}

impl<'a> Fences<'a> {
    pub fn new(draft: &'a Draft) -> Self {
        let differs = draft.differences_in_a_group(&draft.schedule());
        Fences { draft, differs, stores: vec![], fenced: 0, globally_fenced: 0, filled: vec![] }
    }

    /// The accesses of an item, and whether each of its barriers has a fence for `global` memory.
    fn contents(&self, schedule: &Schedule, item: Item) -> (Vec<(Value, Access)>, Vec<bool>) {
        let (graph, values) = (&self.draft.graph, schedule.values_of(item));
        let accesses = values.iter().filter_map(|&value| Some((value, graph.as_access(value)?)));
        let fence =
            |&value: &Value| if let Op::Barrier { is_global } = graph[value].op { Some(is_global) } else { None };
        (accesses.collect(), values.iter().filter_map(fence).collect())
    }

    /// Whether a barrier orders an access after another work-item's store.
    ///
    /// Programs count on any barrier to let them read `global` memory, though OpenCL asks for a fence.
    fn orders(&self, store: Access, (value, access): (Value, Access), is_global: bool) -> bool {
        let is_plain_store = self.draft.graph.as_store(value).is_some();
        self.draft.buffer_of(store.param) == self.draft.buffer_of(access.param)
            && (is_global || !is_plain_store || self.draft.is_local(access.param))
    }

    /// Whether an access to a private array should wait for the phase's stores to it. Else a shader would forward them, in
    /// the very chain of selects that the array is in memory to avoid.
    fn is_better_from_memory(&self, access: Access, is_in_loop: bool) -> bool {
        let stores = || self.stores.iter().filter(|store| store.param == access.param).count();
        self.draft.source.private_arrays.contains(&access.param)
            && (self.filled.contains(&access.param)
                || (is_in_loop || access.written.is_none()) && stores() > FEW_STORES)
    }

    /// Whether a load is from where a neighbour stores in `local` memory, as in `s[l] += s[l + 1]`. With no barrier
    /// between them that is a race, but code for GPUs whose work-items run in step counts on it.
    fn reads_a_neighbour(&self, store: Access, load: Access) -> bool {
        let graph = &self.draft.graph;
        if load.written.is_some() || load.param != store.param || !self.draft.is_local(load.param) {
            return false;
        }
        let place = Linear::of(graph, store.offset);
        let is_local_id = |term: &&(Value, i64)| graph[term.0].op == Op::Input(Input::WorkItem(Query::LocalId, 0));
        let Some(&(_, step)) = place.terms.iter().find(is_local_id) else { return false };
        let row = step.abs() * i64::from(self.draft.setting.range.group_size()[0]);
        let distance = Linear::of(graph, load.offset).plus(&place, -1);
        let is_multiple = |unit: i64| distance.constant % unit == 0 && distance.stride() % unit == 0;
        let is_near = !distance.terms.is_empty() || distance.constant.abs() < row;
        // It is a whole number of cells away for every work-item, but not a whole group's worth, as `s[l + k * size]` is.
        distance.terms.iter().all(|&(atom, _)| !self.differs[atom.index()])
            && is_near
            && is_multiple(step)
            && !is_multiple(row)
    }
}

impl Pending for Fences<'_> {
    fn needs_rounds(&self, schedule: &Schedule, id: LoopId) -> bool {
        let (accesses, fences) = self.contents(schedule, Item::Loop(id));
        let is_global = fences.contains(&true);
        let needs = |store: Access, later: (Value, Access)| {
            // In `out[i] += ...` the same work-items load and store one place each time, so it is their own.
            let (graph, (_, other)) = (&self.draft.graph, later);
            let is_same = (other.param, other.offset, other.guard) == (store.param, store.offset, store.guard);
            let stays = graph.is_invariant(store.offset, id) && graph.is_invariant(store.guard, id);
            let is_own = is_same && stays && !is_global && !self.draft.is_local(store.param);
            !fences.is_empty() && !is_own && self.orders(store, later, is_global)
                || self.reads_a_neighbour(store, later.1)
        };
        let mut stores = accesses.iter().filter(|(_, access)| access.written.is_some());
        stores.any(|&(_, store)| accesses.iter().any(|&later| needs(store, later)))
    }

    fn holds_up(&self, schedule: &Schedule, item: Item) -> bool {
        let (accesses, fences) = self.contents(schedule, item);
        let waits = |access: (Value, Access), (index, &store): (usize, &Access)| {
            let is_fenced = index < self.fenced || !fences.is_empty();
            let is_global = index < self.globally_fenced || fences.contains(&true);
            is_fenced && self.orders(store, access, is_global) || self.reads_a_neighbour(store, access.1)
        };
        let is_loop = matches!(item, Item::Loop(_));
        accesses.into_iter().any(|access| {
            self.is_better_from_memory(access.1, is_loop)
                || self.stores.iter().enumerate().any(|store| waits(access, store))
        })
    }

    fn add(&mut self, schedule: &Schedule, item: Item) {
        let (accesses, fences) = self.contents(schedule, item);
        for (_, store) in accesses.into_iter().filter(|(_, access)| access.written.is_some()) {
            self.stores.push(store);
            if matches!(item, Item::Loop(_)) {
                self.filled.push(store.param);
            }
        }
        if !fences.is_empty() {
            self.fenced = self.stores.len();
        }
        if fences.contains(&true) {
            self.globally_fenced = self.stores.len();
        }
    }

    fn clear(&mut self) {
        (self.stores, self.filled, self.fenced, self.globally_fenced) = (vec![], vec![], 0, 0);
    }
}

//! Finds the last run of stores in which each work-item writes only its own cells, and which of those are ever read.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::ir::{Access, Graph, Input, Item, Linear, Op, ParamId, Query, Schedule, Store, Type, Value, Width, gcd};
use crate::phases::draft::Draft;
use crate::phases::probe::for_each_local_id;

/// The most stores to one cell that are fused. Each doubles the loads of a shader.
const MAX_FUSED: usize = 3;
/// The most values that a store is computed from.
const MAX_VALUES: usize = 48;

/// A work-item's cell is at `size * local id + start`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub array: ParamId,
    pub width: Width,
    pub size: i64,
    pub start: i64,
}

pub struct Step {
    pub node: Value,
    pub store: Store,
    pub cell: Cell,
    /// The loads of the tree's arrays that it is computed from.
    loads: Vec<Value>,
}

/// Steps that become one.
pub struct Segment {
    pub steps: Range<usize>,
    /// The local ids whose cells are read afterwards lie among the first `count` multiples of `spacing`.
    pub spacing: i64,
    pub count: i64,
}

pub struct Tree {
    pub steps: Vec<Step>,
    /// The last is not stored at all, but computed where it is read.
    pub segments: Vec<Segment>,
    /// The loads that come after the steps, each with the one offset that it has.
    pub results: FxHashMap<Value, i64>,
}

impl Cell {
    pub fn of(graph: &Graph, access: Access) -> Option<Cell> {
        let offset = Linear::of(graph, access.offset);
        let [(id, size)] = offset.terms[..] else { return None };
        let is_own =
            graph[id].op == Op::Input(Input::WorkItem(Query::LocalId, 0)) && size >= access.width.bytes().into();
        is_own.then_some(Cell { array: access.param, width: access.width, size, start: offset.constant })
    }

    /// The local id whose cell this is, if the cell is at an offset of an array.
    pub fn owner(self, array: ParamId, offset: i64) -> Option<i64> {
        (array == self.array && (offset - self.start) % self.size == 0).then(|| (offset - self.start) / self.size)
    }
}

impl Tree {
    pub fn find(draft: &Draft) -> Option<Tree> {
        let (graph, schedule, range) = (&draft.graph, draft.schedule(), draft.setting.range);
        let steps = last_run(draft, &schedule).filter(|_| range.group_size()[1..] == [1, 1])?;
        let mut tree = Tree { steps, segments: vec![], results: FxHashMap::default() };
        let inner: BTreeSet<Value> = tree.steps.iter().flat_map(|step| step.loads.iter().copied()).collect();

        // Nothing else may use what lies between the steps, nor see it in another width.
        let is_step = |value: Value| tree.steps.iter().any(|step| step.node == value);
        let others = schedule.values(graph).filter(|&value| graph.ty(value) == Type::Memory && !is_step(value));
        let roots = others.flat_map(|value| uses_of_effect(graph, value));
        let outside = Schedule::until(graph, roots, |value| graph.ty(value) == Type::Memory);
        let mut results = FxHashMap::default();
        for value in schedule.values(graph).filter(|&value| value > tree.steps[0].node || inner.contains(&value)) {
            let Some(access) = graph.as_access(value) else { continue };
            let mut cells =
                tree.steps.iter().map(|step| step.cell).filter(|cell| cell.array == access.param).peekable();
            let Some(&first) = cells.peek() else { continue };
            let fits = |cell: Cell| (cell.width, cell.size) == (access.width, first.size);
            if !cells.all(fits) || !is_step(value) && access.written.is_some() {
                return None;
            }
            if inner.contains(&value) && Cell::of(graph, access)?.size != first.size {
                return None;
            }
            if outside.is_live(value) && access.written.is_none() && tree.version(graph, value) > 0 {
                let is_last = tree.version(graph, value) == tree.steps.len();
                results.insert(value, only_offset(draft, access).filter(|_| is_last && !inner.contains(&value))?);
            }
        }
        tree.results = results;
        tree.cut_into_segments(graph)?;
        tree.find_live_cells(draft)?;
        Some(tree)
    }

    /// How many steps a load comes after.
    pub fn version(&self, graph: &Graph, load: Value) -> usize {
        self.steps.partition_point(|step| step.node <= graph[load].args[0])
    }

    fn cut_into_segments(&mut self, graph: &Graph) -> Option<()> {
        let can_cut = |at: usize| {
            self.steps[at..].iter().flat_map(|step| &step.loads).all(|&load| self.version(graph, load) >= at)
        };
        let depth = |steps: &[Step]| {
            let folds = || steps.iter().filter(|step| !step.loads.is_empty());
            folds().map(|step| folds().filter(|other| other.cell == step.cell).count()).max().unwrap_or(0)
        };
        if depth(&self.steps) < 2 {
            return None;
        }
        let (mut start, mut segments) = (0, vec![]);
        while start < self.steps.len() {
            let end = (start + 1..=self.steps.len())
                .rfind(|&end| depth(&self.steps[start..end]) <= MAX_FUSED && can_cut(end))?;
            segments.push(Segment { steps: start..end, spacing: 1, count: 1 });
            start = end;
        }
        self.segments = segments;
        Some(())
    }

    /// Liveness, from the results backwards. `None` unless each segment stores fewer cells than it reads.
    fn find_live_cells(&mut self, draft: &Draft) -> Option<()> {
        let (graph, range) = (&draft.graph, draft.setting.range);
        let owners = |load: Value, offset: i64| {
            let array = graph.as_access(load).map(|access| access.param);
            Vec::from_iter(self.steps.iter().filter_map(|step| step.cell.owner(array?, offset)))
        };
        let mut live: BTreeSet<i64> = self.results.iter().flat_map(|(&load, &offset)| owners(load, offset)).collect();
        let mut kept = vec![];
        for segment in self.segments.iter().rev() {
            live.retain(|id| (0..range.group_size()[0].into()).contains(id));
            let spacing = live.iter().fold(0, |common, &id| gcd(common, id)).max(1);
            let count = live.last()? / spacing + 1;
            live = (0..count).map(|index| index * spacing).collect();
            kept.push((spacing, count));
            for step in self.steps[segment.steps.clone()].iter().rev() {
                let truths = for_each_local_id(graph, range, step.store.guard);
                let may_store = |id: &i64| {
                    usize::try_from(*id).ok().and_then(|id| truths.get(id)).is_some_and(|&truth| truth != Some(0))
                };
                for id in live.clone().into_iter().filter(may_store) {
                    for &load in &step.loads {
                        let cell = Cell::of(graph, graph.as_access(load)?)?;
                        live.extend(owners(load, cell.size * id + cell.start));
                    }
                }
            }
            if kept.len() > 1 && live.len() < 2 * count as usize {
                return None;
            }
        }
        for (segment, (spacing, count)) in self.segments.iter_mut().rev().zip(kept) {
            (segment.spacing, segment.count) = (spacing, count);
        }
        Some(())
    }
}

/// What a store, an atomic or a loop that changes memory uses, beside memory.
fn uses_of_effect(graph: &Graph, memory: Value) -> Vec<Value> {
    match graph[memory].op {
        Op::Carried(id, _) => vec![graph[id].enter, graph[id].again],
        _ => graph[memory].operands().iter().skip(1).copied().collect(),
    }
}

/// The offset of a load, if it is the same for all the work-items that make it.
fn only_offset(draft: &Draft, access: Access) -> Option<i64> {
    let [offsets, truths] =
        [access.offset, access.guard].map(|value| for_each_local_id(&draft.graph, draft.setting.range, value));
    let mut offsets = offsets.into_iter().zip(truths).filter(|&(_, truth)| truth != Some(0)).map(|(offset, _)| offset);
    let first = offsets.next()??;
    offsets.all(|offset| offset == Some(first)).then_some(Type::I32.sign_extend(first))
}

/// The last stores to `local` memory, as far back as nothing but barriers lies between them.
fn last_run(draft: &Draft, schedule: &Schedule) -> Option<Vec<Step>> {
    let graph = &draft.graph;
    let is_local = |value: Value| graph.as_access(value).is_some_and(|access| draft.is_local(access.param));
    let stores_locally = |item: &&Item| {
        schedule.values_of(**item).into_iter().any(|value| is_local(value) && graph.as_load(value).is_none())
    };
    let &Item::Value(mut memory) = schedule.items(None).iter().rfind(stores_locally)? else { return None };
    let mut steps = vec![];
    loop {
        match as_step(draft, memory) {
            Some(step) => steps.push(step),
            None if matches!(graph[memory].op, Op::Barrier { .. }) => {}
            None => break,
        }
        memory = graph[memory].args[0];
    }
    steps.reverse();
    // A load from before the run may have seen what a store just before it has replaced.
    let is_of_run = |&load: &Value| {
        let array = graph.as_access(load).map(|access| access.param);
        graph[load].args[0] >= memory && steps.iter().any(|step| Some(step.cell.array) == array)
    };
    (!steps.is_empty() && steps.iter().flat_map(|step| &step.loads).all(is_of_run)).then_some(steps)
}

/// A store to the work-item's own cell, of a value that another work-item could compute as well.
fn as_step(draft: &Draft, node: Value) -> Option<Step> {
    let graph = &draft.graph;
    let store = graph.as_store(node).filter(|store| draft.is_local(store.param))?;
    let is_end = |value: Value| draft.loads_written(graph, value) || matches!(graph[value].op, Op::Result(..));
    let needed = Schedule::until(graph, [store.value, store.guard], is_end);
    let loads: Vec<Value> = needed.values(graph).filter(|&value| is_end(value)).collect();
    let is_cell = |&load: &Value| {
        graph.as_access(load).is_some_and(|it| draft.is_local(it.param) && Cell::of(graph, it).is_some())
    };
    let is_plain = needed.len() <= MAX_VALUES && !needed.values(graph).any(|value| graph[value].op == Op::Previous);
    (is_plain && loads.iter().all(is_cell)).then_some(Step {
        node,
        store,
        cell: Cell::of(graph, graph.as_access(node)?)?,
        loads,
    })
}

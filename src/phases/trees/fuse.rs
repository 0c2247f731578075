//! Computes what a cell holds after some steps, from what the cells held before them.

use rustc_hash::FxHashMap;

use super::steps::{Cell, Segment, Tree};
use crate::ir::{Binary, Input, Interval, Load, Node, Op, Query, Rewriter, Rule, Storage, Store, Value};
use crate::phases::draft::{Draft, id};

pub struct Fuse<'a> {
    draft: &'a Draft<'a>,
    tree: &'a Tree,
    /// The memory that the last segment starts from.
    last_memory: Option<Value>,
}

/// One segment, for one work-item and its neighbours.
struct Unfolding<'a, 'b> {
    draft: &'a Draft<'a>,
    tree: &'a Tree,
    segment: &'a Segment,
    rewriter: &'a mut Rewriter<'b>,
    memory: Value,
    /// The local id that neighbours are counted from.
    origin: Value,
    /// An old value, as the neighbour at some distance has it.
    known: FxHashMap<(Value, i64), Value>,
}

impl<'a> Fuse<'a> {
    pub fn new(draft: &'a Draft, tree: &'a Tree) -> Self {
        Fuse { draft, tree, last_memory: None }
    }

    fn unfolding<'b, 'c>(
        &'b self,
        rewriter: &'b mut Rewriter<'c>,
        segment: &'b Segment,
        memory: Value,
        origin: Value,
    ) -> Unfolding<'b, 'c> {
        Unfolding { draft: self.draft, tree: self.tree, segment, rewriter, memory, origin, known: FxHashMap::default() }
    }

    /// Stores the cells that are read after a segment. Returns the memory afterwards.
    fn store_segment(&self, rewriter: &mut Rewriter, segment: &Segment, memory: Value) -> Value {
        let graph = &mut rewriter.new;
        let own = id(graph, self.draft.setting.range, Query::LocalId, 0);
        let [index, over] = [Binary::DivU, Binary::RemU].map(|op| graph.binary_int(op, own, segment.spacing));
        let (is_spaced, is_early) =
            (graph.binary_int(Binary::Eq, over, 0), graph.binary_int(Binary::LtS, index, segment.count));
        let (guard, index) = (graph.and(is_spaced, is_early), graph.within(index, segment.count as u32 - 1));
        // Knowing the id this well decides the steps' own guards.
        let origin = graph.binary_int(Binary::Mul, index, segment.spacing);

        let (mut unfolding, mut stores) =
            (self.unfolding(rewriter, segment, memory, origin), Vec::<(Cell, Store)>::new());
        for step in &self.tree.steps[segment.steps.clone()] {
            if stores.iter().all(|(cell, _)| *cell != step.cell) {
                let value = unfolding.contents(step.cell, segment.steps.end);
                stores.push((
                    step.cell,
                    Store { offset: unfolding.rewriter.get(step.store.offset), value, guard, ..step.store },
                ));
            }
        }
        let graph = &mut rewriter.new;
        let stored = stores.into_iter().fold(memory, |memory, (_, store)| graph.store(Store { memory, ..store }));
        barrier(rewriter, stored)
    }
}

fn barrier(rewriter: &mut Rewriter, memory: Value) -> Value {
    let always = rewriter.new.bool(true);
    rewriter.new.add(Node::new(Op::Barrier { is_global: false }, &[memory, always]))
}

impl Rule for Fuse<'_> {
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        let (tree, last) = (self.tree, &self.tree.segments[self.tree.segments.len() - 1]);
        if let Some((&start, load)) = tree.results.get(&old).zip(rewriter.old.as_access(old)) {
            let (memory, origin) = (self.last_memory.expect("results come after the steps"), rewriter.new.int(0));
            let step =
                tree.steps.iter().find(|step| step.cell.array == load.param).expect("it is one of the tree's arrays");
            return self
                .unfolding(rewriter, last, memory, origin)
                .contents(Cell { start, ..step.cell }, tree.steps.len());
        }
        let Some(index) = tree.steps.iter().position(|step| step.node == old) else { return rewriter.copy(old) };
        let memory = rewriter.get(tree.steps[index].store.memory);
        let Some(segment) = tree.segments.iter().find(|segment| segment.steps.end == index + 1) else { return memory };
        let memory = barrier(rewriter, memory);
        if segment.steps == last.steps {
            self.last_memory = Some(memory);
            return memory;
        }
        self.store_segment(rewriter, segment, memory)
    }
}

impl Unfolding<'_, '_> {
    /// What a cell of the origin holds after so many steps.
    fn contents(&mut self, cell: Cell, version: usize) -> Value {
        let mut earlier = self.tree.steps[self.segment.steps.start..version].iter().enumerate().rev();
        let Some((index, step, distance)) =
            earlier.find_map(|(index, step)| Some((index, step, step.cell.owner(cell.array, cell.start)?)))
        else {
            let graph = &mut self.rewriter.new;
            let cells = graph.binary_int(Binary::Mul, self.origin, cell.size);
            let (offset, guard) = (graph.binary_int(Binary::Add, cells, cell.start), graph.bool(true));
            return graph.load(Load {
                storage: Storage::Param(cell.array),
                width: cell.width,
                memory: self.memory,
                offset,
                guard,
            });
        };
        let (owner, guard) = (self.local_id(distance), self.value(step.store.guard, distance));
        let graph = &mut self.rewriter.new;
        let exists = graph.is_within(owner, Interval::new(0, self.draft.setting.range.group_size()[0] - 1));
        let happens = graph.and(exists, guard);

        let (stored, before) =
            (self.value(step.store.value, distance), self.contents(cell, self.segment.steps.start + index));
        let stored = self.rewriter.new.binary_int(Binary::And, stored, cell.width.mask());
        self.rewriter.new.select(happens, stored, before)
    }

    fn local_id(&mut self, distance: i64) -> Value {
        self.rewriter.new.binary_int(Binary::Add, self.origin, distance)
    }

    fn value(&mut self, old: Value, distance: i64) -> Value {
        if let Some(&known) = self.known.get(&(old, distance)) {
            return known;
        }
        let (graph, range) = (self.rewriter.old, self.draft.setting.range);
        let cell = graph
            .as_access(old)
            .filter(|access| self.draft.is_local(access.param))
            .and_then(|access| Cell::of(graph, access));
        let value = match (graph[old].op, cell) {
            (_, Some(cell)) => {
                self.contents(Cell { start: cell.start + cell.size * distance, ..cell }, self.tree.version(graph, old))
            }
            (Op::Input(Input::WorkItem(Query::LocalId, 0)), _) => self.local_id(distance),
            (Op::Input(Input::WorkItem(Query::GlobalId, 0)), _) => {
                let (local, graph) = (self.local_id(distance + i64::from(range.offset[0])), &mut self.rewriter.new);
                let group = id(graph, range, Query::GroupId, 0);
                let start = graph.binary_int(Binary::Mul, group, range.group_size()[0]);
                graph.binary(Binary::Add, start, local)
            }
            (Op::Input(_), _) => self.rewriter.copy(old),
            _ => {
                let node = graph[old].map(|operand| self.value(operand, distance));
                self.rewriter.new.add(node)
            }
        };
        self.known.insert((old, distance), value);
        value
    }
}

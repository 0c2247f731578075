//! Takes the stores out of a kernel. A load that may see the work-item's own store gets that store's value. Any other
//! reads the buffer as it was when the launch began, which is all that OpenCL promises of other work-items' stores.

use rustc_hash::FxHashMap;

use super::alias::Distance;
use super::{Flat, Flattened};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Binary, Graph, Input, Interval, Linear, LoopId, Op, ParamId, Rewriter, Rule, Schedule, Storage, Type, Value, Width,
};
use crate::translate::Context;
use crate::translate::stream::Axis;

/// Each store is part of a shader, and is compared with each load.
const MAX_STORES: usize = 4096;

pub fn flatten(graph: &Graph, memories: &[Value], context: &Context) -> Result<Flattened, Diagnostic> {
    let schedule = Schedule::new(graph, memories.iter().copied());
    let mut rewriter = Rewriter::new(graph, &schedule, Graph::default());
    let (ids, running) = ((0..3).map(|axis| context.launch.range.ids(axis)).collect(), rewriter.new.bool(true));
    let mut rule =
        Flatten { context, stores: vec![], versions: FxHashMap::default(), loads: vec![], ids, running, refusal: None };
    rewriter.block(&mut rule, None);
    let stores = rule.stores.into_iter().flat_map(|store| in_placeable_parts(&mut rewriter.new, store)).collect();
    rule.refusal.map_or(Ok(Flattened { graph: rewriter.new, stores, ids: rule.ids }), Err)
}

/// The places that a store may go to must not overlap. Those of `c ? 4 : 0` seem to, so it is taken apart into bytes.
fn in_placeable_parts(graph: &mut Graph, store: Flat) -> Vec<Flat> {
    let is_fine = |&(atom, factor): &(Value, i64)| {
        factor.abs() < store.width.bytes().into() && !matches!(graph[atom].op, Op::Input(Input::WorkItem(..)))
    };
    if !Linear::of(graph, store.offset).terms.iter().any(is_fine) {
        return vec![store];
    }
    let part = |byte: u32| Flat {
        offset: graph.binary_int(Binary::Add, store.offset, byte),
        value: graph.bit_field(store.value, 8 * byte, 8),
        width: Width::Byte,
        ..store
    };
    (0..store.width.bytes()).map(part).collect()
}

pub struct Flatten<'a> {
    pub context: &'a Context<'a>,
    /// In program order.
    pub stores: Vec<Flat>,
    /// For each old memory, how many of `stores` came before it.
    pub versions: FxHashMap<Value, usize>,
    /// The loads so far, in the same form.
    pub loads: Vec<Flat>,
    pub ids: Vec<Interval>,
    /// The condition under which the iteration that is being copied really runs.
    pub running: Value,
    pub refusal: Option<Diagnostic>,
}

impl Flatten<'_> {
    /// A new id with values from 0 to `count - 1`.
    pub fn new_id(&mut self, graph: &mut Graph, count: u64) -> Value {
        let (number, ids) = (self.ids.len(), Interval::new(0, count.clamp(1, i32::MAX as u64) - 1));
        self.ids.push(ids);
        if number >= Axis::MOST {
            self.refusal
                .get_or_insert(Diagnostic::error(self.context.span, "this kernel has too many loops that store"));
        }
        graph.ranged(Axis::input(number), ids)
    }

    /// An access with no value yet. Loads have had the view's offset added already.
    pub fn access(&self, rewriter: &mut Rewriter, old: Value, param: ParamId, width: Width) -> Flat {
        let (node, view) = (rewriter.old[old], self.context.launch.view(param));
        let start = view.filter(|_| matches!(node.op, Op::Store { .. })).map_or(0, |view| view.offset);
        let offset = rewriter.new.binary_int(Binary::Add, rewriter.get(node.args[1]), start);
        let buffer = view.map_or(0, |view| view.buffer);
        Flat {
            param,
            buffer,
            offset,
            width,
            value: offset,
            guard: self.running,
            span: rewriter.old.span(old),
            is_many: false,
        }
    }

    /// What a load gives after the first `seen` stores.
    pub fn load(&mut self, graph: &mut Graph, load: Flat, seen: usize) -> Value {
        let meets = |store: &&Flat| {
            store.buffer == load.buffer
                && Distance::between(graph, load.offset, store.offset).may_overlap(load.width, store.width)
        };
        let stores: Vec<Flat> = self.stores[..seen].iter().filter(meets).copied().collect();
        if let Some(store) = stores.iter().find(|store| store.is_many) {
            self.stale(&load, store);
        }
        let width = stores.iter().map(|store| store.width).fold(load.width, Width::min);
        let storage = Storage::Param(load.param);
        let memory = graph.input(Input::Memory(storage));
        let part = |part: u32| {
            let offset = graph.binary_int(Binary::Add, load.offset, part * width.bytes());
            let original = graph.load(storage, width, memory, offset, load.guard);
            stores.iter().fold(original, |before, store| overlaid(graph, store, offset, width, before))
        };
        let parts: Vec<Value> = (0..load.width.bytes() / width.bytes()).map(part).collect();
        graph.join_fields(&parts, 8 * width.bytes())
    }

    pub fn stale(&mut self, load: &Flat, store: &Flat) {
        let name = &self.context.params[load.param.index()].name;
        let refusal = Diagnostic::error(load.span, format!("this may read what a loop has stored in `{name}`"))
            .label("each element is computed alone, and cannot see the others")
            .note_at(store.span, "stored here")
            .help("keep the value in a variable, or split the kernel in two");
        self.refusal.get_or_insert(refusal);
    }
}

/// The `width` bytes at `offset` after a store that is at least as wide, given what they were `before`.
pub fn overlaid(graph: &mut Graph, store: &Flat, offset: Value, width: Width, before: Value) -> Value {
    (0..store.width.bytes()).step_by(width.bytes() as usize).fold(before, |before, byte| {
        let place = graph.binary_int(Binary::Add, store.offset, byte);
        let (same, field) =
            (graph.binary(Binary::Eq, place, offset), graph.bit_field(store.value, 8 * byte, 8 * width.bytes()));
        let hit = graph.and(store.guard, same);
        graph.select(hit, field, before)
    })
}

impl Rule for Flatten<'_> {
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        let node = rewriter.old[old];
        match node.op {
            Op::Load { storage: Storage::Param(param), width } => {
                let load = Flat { guard: rewriter.get(node.args[2]), ..self.access(rewriter, old, param, width) };
                self.loads.push(load);
                let seen = self.versions.get(&node.args[0]).map_or(0, |&seen| seen.min(self.stores.len()));
                self.load(&mut rewriter.new, load, seen)
            }
            Op::Store { storage: Storage::Param(param), width, .. } => {
                let guard = rewriter.new.and(self.running, rewriter.get(node.args[3]));
                let store =
                    Flat { value: rewriter.get(node.args[2]), guard, ..self.access(rewriter, old, param, width) };
                if self.stores.len() >= MAX_STORES {
                    self.refusal.get_or_insert(Diagnostic::error(
                        store.span,
                        format!("a work-item makes more than {MAX_STORES} separate stores"),
                    ));
                } else if rewriter.new.as_bool(guard) != Some(false) {
                    self.stores.push(store);
                }
                self.versions.insert(old, self.stores.len());
                rewriter.get(node.args[0])
            }
            _ => rewriter.copy(old),
        }
    }

    fn repeat(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        let carries_memory =
            |&(slot, _): &(usize, _)| rewriter.old.ty(rewriter.old[id].variables[slot].init) == Type::Memory;
        if rewriter.schedule.slots(id).iter().any(carries_memory) {
            self.storing_loop(rewriter, id)
        } else {
            rewriter.copy_loop(self, id)
        }
    }

    fn enter(&mut self, rewriter: &mut Rewriter, id: LoopId) -> Value {
        rewriter.new.and(self.running, rewriter.get(rewriter.old[id].enter))
    }
}

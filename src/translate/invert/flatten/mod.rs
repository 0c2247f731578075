//! Takes the stores out of the graph and puts them in a list, by store-to-load forwarding.
//!
//! A load that may see the work-item's own store gets that store's value. Any other reads the buffer as it was when the
//! launch began, which is all that OpenCL promises of other work-items' stores.
//!
//! In a loop, a store that stays in one place is handled by `promote`, and one that moves by `spread`.

mod promote;
mod spread;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stores::{FlatStore, Flattened, MAX_PLACES, Place};
use crate::diagnostic::{Diagnostic, ReportKind, Span};
use crate::ir::{Binary, Form, Graph, Input, Interval, Linear, Load, LoopId, Op, Rewriter, Rule, Storage, Store};
use crate::ir::{Type, Value, Width};
use crate::translate::context::Context;
use crate::translate::forms::{Axis, Buffers, Specialised};

pub fn flatten(kernel: Specialised, context: &Context) -> Result<Flattened, Diagnostic> {
    let (schedule, has_one_work_item) = (kernel.schedule(), kernel.has_one_work_item());
    let mut rewriter = Rewriter::new(&kernel.graph, &schedule, Graph::new(Form::Map));
    let mut rule = Flatten {
        buffers: &kernel.buffers,
        has_one_work_item,
        has_fallback: context.has_fallback,
        span: context.span,
        stores: vec![],
        versions: FxHashMap::default(),
        loads: vec![],
        axes: kernel.ids.to_vec(),
        refusal: None,
    };
    rewriter.block(&mut rule, None);
    let Flatten { stores, axes, refusal, .. } = rule;
    if let Some(refusal) = refusal {
        return Err(refusal);
    }
    check_count(&stores)?;

    let stores: Vec<FlatStore> =
        stores.into_iter().flat_map(|store| in_placeable_parts(&mut rewriter.new, store)).collect();
    let roots: Vec<Value> = stores.iter().flat_map(|store| [store.place.offset, store.value, store.guard]).collect();
    let graph = rewriter.finish(&roots);
    Ok(Flattened {
        graph,
        stores,
        axes,
        buffers: kernel.buffers,
        has_one_work_item,
        has_fallback: context.has_fallback,
    })
}

fn check_count(stores: &[FlatStore]) -> Result<(), Diagnostic> {
    let mut places: FxHashMap<_, FxHashSet<Value>> = FxHashMap::default();
    for store in stores {
        let offsets = places.entry(store.place.buffer).or_default();
        offsets.insert(store.place.offset);
        if offsets.len() > MAX_PLACES {
            let message = format!("a work-item makes more than {MAX_PLACES} separate stores");
            return Err(Diagnostic::new(ReportKind::Subset, store.span, message));
        }
    }
    Ok(())
}

/// The places that a store may go to must not overlap. Those of `c ? 4 : 0` seem to, so it is taken apart into bytes.
fn in_placeable_parts(graph: &mut Graph, store: FlatStore) -> Vec<FlatStore> {
    let Place { buffer, offset, width } = store.place;
    let is_fine = |&(atom, factor): &(Value, i64)| factor.abs() < width.bytes().into() && !graph.is_id(atom);
    if !Linear::of(graph, offset).terms.iter().any(is_fine) {
        return vec![store];
    }
    let part = |byte: u32| FlatStore {
        place: Place { buffer, offset: graph.binary_int(Binary::Add, offset, byte), width: Width::Byte },
        value: graph.bit_field(store.value, 8 * byte, 8),
        ..store
    };
    (0..width.bytes()).map(part).collect()
}

struct Flatten<'a> {
    buffers: &'a Buffers,
    has_one_work_item: bool,
    has_fallback: bool,
    span: Span,
    /// In program order.
    stores: Vec<FlatStore>,
    /// For each old memory, how many of `stores` came before it.
    versions: FxHashMap<Value, usize>,
    /// The loads so far, each with where it is in the source.
    loads: Vec<(Place, Span)>,
    axes: Vec<Interval>,
    /// The first reason why the kernel cannot be flattened.
    refusal: Option<Diagnostic>,
}

impl Flatten<'_> {
    fn refuse(&mut self, refusal: Diagnostic) {
        self.refusal.get_or_insert(refusal);
    }

    /// A new axis, with ids from 0 to `count - 1`.
    fn new_axis(&mut self, graph: &mut Graph, count: u64) -> Value {
        let ids = Interval::new(0, count.clamp(1, i32::MAX as u64) - 1);
        if self.axes.len() < Axis::MOST {
            self.axes.push(ids);
        } else {
            self.refuse(Diagnostic::new(ReportKind::Subset, self.span, "this kernel has too many loops that store"));
        }
        graph.axis(self.axes.len() - 1, ids)
    }

    /// What a load gives after the first `seen` stores.
    fn forward(&mut self, graph: &mut Graph, place: Place, guard: Value, span: Span, seen: usize) -> Value {
        let may_see = |store: &&FlatStore| place.may_overlap(graph, store.place);
        let stores: Vec<FlatStore> = self.stores[..seen].iter().filter(may_see).copied().collect();
        if let Some(store) = stores.iter().find(|store| store.is_many) {
            self.refuse_reading_back(span, store);
        }
        // The load is made in parts that no store is narrower than.
        let width = stores.iter().map(|store| store.place.width).fold(place.width, Width::min);
        let storage = Storage::Buffer(place.buffer);
        let memory = graph.input(Input::Memory(storage));
        let part = |index: u32| {
            let offset = graph.binary_int(Binary::Add, place.offset, index * width.bytes());
            let original = graph.load(Load { storage, width, memory, offset, guard });
            stores.iter().fold(original, |before, store| store.overlay(graph, Place { offset, width, ..place }, before))
        };
        let parts: Vec<Value> = (0..place.width.bytes() / width.bytes()).map(part).collect();
        graph.join_fields(&parts, 8 * width.bytes())
    }

    fn refuse_reading_back(&mut self, load: Span, store: &FlatStore) {
        let message = format!("this may read what a loop has stored in `{}`", self.buffers[store.param].name);
        self.refuse(
            Diagnostic::new(ReportKind::Subset, load, message)
                .label("each element is computed alone, and cannot see the others")
                .note_at(store.span, "stored here")
                .help("keep the value in a variable, or split the kernel in two"),
        );
    }

    fn storing_loop(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        let body = self.find_cells(rewriter, id);
        let start = self.before_loop(rewriter, &body);
        let end = self.run_loop(rewriter, &body, &start, None);
        if body.has_moving_stores {
            self.spread(rewriter, &body, &start);
        }
        self.store_cells(&mut rewriter.new, &body, &end);
        rewriter.bind_results(id, &end.variables);
        for result in rewriter.schedule.results(id) {
            self.versions.insert(result, self.stores.len());
        }
    }
}

impl Rule for Flatten<'_> {
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        if !matches!(rewriter.old[old].op, Op::Load { .. } | Op::Store { .. }) {
            return rewriter.copy(old);
        }
        let (node, span) = (rewriter.mapped(old), rewriter.old.span(old));
        if let Some(Store { storage, offset, width, param, value, guard, memory, .. }) = node.as_store() {
            if rewriter.new.as_bool(guard) != Some(false) {
                let place = Place { buffer: storage.buffer(), offset, width };
                self.stores.push(FlatStore { place, param, value, guard, span, is_many: false });
            }
            self.versions.insert(old, self.stores.len());
            return memory;
        }
        let (before, load) = rewriter.old.as_load(old).zip(node.as_load()).expect("what is not a store is a load");
        let place = Place { buffer: load.storage.buffer(), offset: load.offset, width: load.width };
        self.loads.push((place, span));
        let seen = self.versions.get(&before.memory).map_or(0, |&seen| seen.min(self.stores.len()));
        self.forward(&mut rewriter.new, place, load.guard, span, seen)
    }

    fn rewrite_loop(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        let old = rewriter.old;
        if self.refusal.is_some() {
            // Each storing loop is copied several times, so nested ones would take long to no purpose.
            rewriter.bind_results(id, &rewriter.initial_values(id));
        } else if rewriter.schedule.variables(old, id).iter().any(|variable| old.ty(variable.init) == Type::Memory) {
            self.storing_loop(rewriter, id);
        } else {
            rewriter.copy_loop(self, id);
        }
    }
}

//! Scalar promotion: a place that a loop keeps storing to becomes a variable, a *cell*, and is stored once afterwards.
//!
//! `for (k = 0; k < n; k++) out[i] += x[k];` becomes `c = out[i]; for (...) c += x[k]; out[i] = c;`.
//!
//! A lone work-item's stores may move anyhow, as in `out[count++] = v`. Its cell is then the place that the fragment
//! draws: each fragment runs the whole loop, and keeps the last store that lands there.

use super::Flatten;
use crate::ir::{
    Binary, Graph, Interval, Item, Linear, LoopId, Op, Rewriter, Storage, Store, Trips, Type, Unary, Value, Width,
};
use crate::translate::invert::footprint::storing_ids;
use crate::translate::invert::stores::{FlatStore, MAX_CHOICES, Place, is_plain_float};

/// A loop that stores.
pub struct Body {
    pub id: LoopId,
    pub cells: Vec<Cell>,
    /// Whether any store is left that no cell takes.
    pub has_moving_stores: bool,
}

#[derive(Clone, Copy)]
pub struct Cell {
    /// The store after the loop, but for its value. Its guard is what is known beforehand of whether it happens.
    pub store: FlatStore,
    /// Carried as an `F32`, so that it is not encoded and decoded each time round.
    is_float: bool,
}

/// Where a loop has got to.
#[derive(Clone)]
pub struct State {
    pub variables: Vec<Value>,
    pub cells: Vec<Contents>,
    pub going_on: Value,
}

/// What a cell holds.
#[derive(Clone, Copy)]
pub struct Contents {
    value: Value,
    was_stored: Value,
}

impl Cell {
    fn takes(&self, store: &FlatStore) -> bool {
        self.store.place == store.place || self.store.is_many && self.store.param == store.param
    }

    fn after(&self, graph: &mut Graph, store: &FlatStore, before: Contents) -> Contents {
        let is_there = graph.binary(Binary::Eq, store.place.offset, self.store.place.offset);
        let hits = graph.and(store.guard, is_there);
        let was_stored = graph.or(before.was_stored, hits);
        let value = if self.is_float {
            let float = graph.unary(Unary::FromBits, store.value);
            graph.select(hits, float, before.value)
        } else {
            store.overlay(graph, self.store.place, before.value)
        };
        Contents { value, was_stored }
    }
}

impl Flatten<'_> {
    pub(super) fn find_cells(&mut self, rewriter: &mut Rewriter, id: LoopId) -> Body {
        let old = rewriter.old;
        let with_span = |value: Value| Some((old.as_store(value)?, old.span(value)));
        let stores: Vec<_> = rewriter.schedule.nested_values(id).into_iter().filter_map(with_span).collect();
        let is_erratic = |store: &Store| self.has_one_work_item && !is_affine(old, store.offset, id);
        let erratic: Vec<_> =
            stores.iter().filter(|(store, _)| is_erratic(store)).map(|(store, _)| store.param).collect();

        let mut body = Body { id, cells: vec![], has_moving_stores: false };
        let always = rewriter.new.bool(true);
        for (source @ Store { storage, width, param, offset, value, .. }, span) in stores {
            let is_many = erratic.contains(&param);
            let offset = if is_many {
                if body.cells.iter().any(|cell| cell.store.param == param && cell.store.place.width == width) {
                    continue;
                }
                let pointer = &self.buffers[param];
                let index = self.new_axis(&mut rewriter.new, (pointer.len / width.bytes()).into());
                let bytes = rewriter.new.binary_int(Binary::Mul, index, width.bytes());
                rewriter.new.binary_int(Binary::Add, bytes, pointer.offset)
            } else if old.is_invariant(offset, id) {
                rewriter.get(offset)
            } else {
                body.has_moving_stores = true;
                continue;
            };
            let place = Place { buffer: storage.buffer(), offset, width };
            let is_float = !is_many && width == Width::Word && is_plain_float(old, value);
            let is_own = self.buffers[param].own_elements.is_some();
            let may_happen = if is_many || is_own { always } else { known_beforehand(rewriter, source, id) };
            let guard = rewriter.if_running(may_happen);
            if let Some(cell) = body.cells.iter_mut().find(|cell| cell.store.place == place) {
                cell.is_float &= is_float;
                cell.store.guard = rewriter.new.or(cell.store.guard, guard);
                continue;
            }
            let store = FlatStore { place, param, value: offset, guard, span, is_many };
            if is_many && self.has_fallback && self.buffers[param].len / width.bytes() > MAX_CHOICES {
                self.refuse(store.is_left_to_the_host("each element would run the whole loop", self.buffers));
            }
            if body.cells.iter().any(|cell| place.may_overlap(&rewriter.new, cell.store.place)) {
                self.refuse(
                    store.has_no_single_owner("another store in this loop may go to the same place", self.buffers),
                );
            }
            body.cells.push(Cell { store, is_float });
        }
        keep_bits_where_needed(rewriter, &mut body);
        body
    }

    pub(super) fn before_loop(&mut self, rewriter: &mut Rewriter, body: &Body) -> State {
        let (variables, going_on) = (rewriter.initial_values(body.id), rewriter.entering(body.id));
        let graph = &mut rewriter.new;
        let load = |cell: &Cell| {
            // The loop's loads see the cell too, even in a work-item that never stores to it. So this one has no guard.
            let (FlatStore { place, span, is_many, .. }, guard) = (cell.store, graph.bool(true));
            let bits = if is_many { graph.int(0) } else { self.forward(graph, place, guard, span, self.stores.len()) };
            let value = if cell.is_float { graph.unary(Unary::FromBits, bits) } else { bits };
            Contents { value, was_stored: graph.bool(false) }
        };
        State { variables, cells: body.cells.iter().map(load).collect(), going_on }
    }

    pub(super) fn store_cells(&mut self, graph: &mut Graph, body: &Body, end: &State) {
        for (cell, contents) in body.cells.iter().zip(&end.cells) {
            // To store an own element's bits again does no harm, and saves a variable.
            let is_harmless = !cell.is_float && self.buffers[cell.store.param].own_elements.is_some();
            let guard = if is_harmless { cell.store.guard } else { graph.and(cell.store.guard, contents.was_stored) };
            let value = graph.bits_of(contents.value);
            self.stores.push(FlatStore { value, guard, ..cell.store });
        }
    }

    /// Copies the body once. Returns the next state, and the stores that no cell took.
    pub(super) fn iterate(
        &mut self,
        rewriter: &mut Rewriter,
        body: &Body,
        state: &State,
        running: Option<Value>,
    ) -> (State, Vec<FlatStore>) {
        // The body's loads see each cell as a store that came just before.
        let (outside, always) = (self.stores.len(), rewriter.new.bool(true));
        for (cell, contents) in body.cells.iter().zip(&state.cells) {
            self.stores.push(FlatStore { value: rewriter.new.bits_of(contents.value), guard: always, ..cell.store });
        }
        for variable in rewriter.schedule.variables(rewriter.old, body.id) {
            if rewriter.old.ty(variable.init) == Type::Memory {
                self.versions.insert(variable.carried, self.stores.len());
            }
        }
        let next = rewriter.iteration(self, body.id, &state.variables, running);
        let mut stores = self.stores.split_off(outside + body.cells.len());
        self.stores.truncate(outside);

        let mut cells = state.cells.clone();
        for (cell, contents) in body.cells.iter().zip(&mut cells) {
            for store in stores.extract_if(.., |store| cell.takes(store)) {
                *contents = cell.after(&mut rewriter.new, &store, *contents);
            }
        }
        (State { variables: next.variables, cells, going_on: next.again }, stores)
    }

    /// Builds the loop without its stores. It runs to its end, or for at most `limit` iterations.
    pub(super) fn run_loop(
        &mut self,
        rewriter: &mut Rewriter,
        body: &Body,
        start: &State,
        limit: Option<Value>,
    ) -> State {
        let (old, graph) = (rewriter.old, &mut rewriter.new);
        let (new, trips) = (graph.open_loop(), old[body.id].trips);
        graph.set_trips(new, if limit.is_some() { trips.most().map_or(Trips::Unknown, Trips::AtMost) } else { trips });

        let zero = graph.int(0);
        let count = graph.carry(new, zero);
        let mut state = State { variables: vec![], cells: vec![], going_on: graph.carry(new, start.going_on) };
        for (variable, &init) in rewriter.schedule.variables(old, body.id).iter().zip(&start.variables) {
            state.variables.push(graph.carry_within(new, init, old.range(variable.carried)));
        }
        for &Contents { value, was_stored } in &start.cells {
            state.cells.push(Contents { value: graph.carry(new, value), was_stored: graph.carry(new, was_stored) });
        }

        let (next, _) = self.iterate(rewriter, body, &state, None);

        let graph = &mut rewriter.new;
        let counted = graph.binary_int(Binary::Add, count, 1);
        let (mut enter, mut again) = (start.going_on, next.going_on);
        if let Some(limit) = limit {
            let (wants_any, wants_more) =
                (graph.binary(Binary::LtS, zero, limit), graph.binary(Binary::LtS, counted, limit));
            (enter, again) = (graph.and(enter, wants_any), graph.and(again, wants_more));
        }
        let finals = graph.close_loop(new, enter, again, &[vec![counted], next.to_values()].concat());
        State::from_values(&finals[1..], start.variables.len())
    }
}

/// A state as a list, in the order in which `run_loop` carries it.
impl State {
    fn to_values(&self) -> Vec<Value> {
        let cells = self.cells.iter().flat_map(|contents| [contents.value, contents.was_stored]);
        [self.going_on].into_iter().chain(self.variables.iter().copied()).chain(cells).collect()
    }

    fn from_values(values: &[Value], variable_count: usize) -> State {
        let (variables, cells) = values[1..].split_at(variable_count);
        let cells = cells.chunks(2).map(|pair| Contents { value: pair[0], was_stored: pair[1] }).collect();
        State { going_on: values[0], variables: variables.to_vec(), cells }
    }
}

/// A GPU may flush or change the bits that it holds as a float. So a cell is one only if the loop computes floats for
/// it, and none of its loads is read as an integer, or only copied.
fn keep_bits_where_needed(rewriter: &Rewriter, body: &mut Body) {
    if !body.cells.iter().any(|cell| cell.is_float) {
        return;
    }
    let (old, schedule) = (rewriter.old, rewriter.schedule);
    let mut uses_as_bits = schedule.use_counts(old, &[]);
    for value in schedule.values(old).rev() {
        let as_floats = match old[value].op {
            Op::Unary(Unary::FromBits) => old[value].operands(),
            Op::Select if uses_as_bits[value.index()] == 0 => &old[value].operands()[1..],
            _ => &[],
        };
        as_floats.iter().for_each(|operand| uses_as_bits[operand.index()] -= 1);
    }

    // A place that moves may be any in its buffer.
    let touches = |cell: &Cell, storage: Storage, offset: Value, width: Width| {
        let is_fixed = old.is_invariant(offset, body.id);
        let place = || Place { buffer: storage.buffer(), offset: rewriter.get(offset), width };
        storage.buffer() == cell.store.place.buffer
            && (!is_fixed || place().may_overlap(&rewriter.new, cell.store.place))
    };
    let values = schedule.nested_values(body.id);
    let loads = values.iter().filter(|value| uses_as_bits[value.index()] > 0).filter_map(|&value| old.as_load(value));
    let bit_loads: Vec<_> = loads.collect();
    let stores = values.iter().filter_map(|&value| old.as_store(value));
    let computed: Vec<_> = stores.filter(|store| old.as_const(store.value).is_none()).collect();
    let is_float = |cell: &Cell| {
        cell.is_float
            && computed.iter().any(|store| touches(cell, store.storage, store.offset, store.width))
            && !bit_loads.iter().any(|load| touches(cell, load.storage, load.offset, load.width))
    };
    let floats: Vec<bool> = body.cells.iter().map(is_float).collect();
    body.cells.iter_mut().zip(floats).for_each(|(cell, is_float)| cell.is_float = is_float);
}

/// What must hold before a loop for a store inside it to happen: the parts of its guard that do not change, and what the
/// others say of the ids. In `for (k...) if (i + k < n) out[i + 1] += ...` that is `i < n`, without which `out` would
/// seem too short for the range.
fn known_beforehand(rewriter: &mut Rewriter, store: Store, id: LoopId) -> Value {
    let (old, offset) = (rewriter.old, Linear::of(rewriter.old, store.offset));
    let ids = rewriter.schedule.items(None).iter().filter_map(|&item| match item {
        Item::Value(value) if old.is_id(value) && rewriter.is_bound(value) => Some(value),
        _ => None,
    });
    let mut bounded: Vec<(Value, Interval)> = ids.map(|id| (id, storing_ids(old, id, store.guard))).collect();
    // The guard may bound the index as a whole, as `if (y * width + x < n)` does.
    if offset.terms.len() > 1 && offset.bounds_in(old).within(Interval::full(Type::I32)) {
        bounded.push((store.offset, old.bounds_given(&offset, store.guard)));
    }

    let unchanging = old.conjuncts(store.guard).into_iter().filter(|&(part, _)| old.is_invariant(part, id));
    let unchanging: Vec<(Value, bool)> = unchanging.map(|(part, truth)| (rewriter.get(part), truth)).collect();
    let mut condition = rewriter.new.all_of(&unchanging);
    for (value, bounds) in bounded.into_iter().filter(|(_, bounds)| bounds.within(Interval::full(Type::I32))) {
        let (value, graph) = (rewriter.get(value), &mut rewriter.new);
        let holds = graph.is_within(value, bounds);
        condition = graph.and(condition, holds);
    }
    condition
}

/// Whether an offset moves by constant steps in a loop and in the loops within it, all of which have a bound.
fn is_affine(graph: &Graph, offset: Value, outermost: LoopId) -> bool {
    let is_steady = |atom: Value| {
        graph.as_induction(atom).is_some_and(|(id, variable, induction)| {
            graph.as_const(induction.step).is_some()
                && graph[id].trips != Trips::Unknown
                && is_affine(graph, variable.init, outermost)
        })
    };
    Linear::of(graph, offset).terms.iter().all(|&(atom, _)| graph.is_invariant(atom, outermost) || is_steady(atom))
}

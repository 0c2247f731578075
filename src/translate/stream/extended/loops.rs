//! Takes the stores out of a loop.
//!
//! - A short loop is unrolled.
//! - A store that stays in one place becomes a variable of the loop, and is made once after it.
//! - For a store that moves, the loop's counter becomes one more id, as if each iteration were a work-item. Induction
//!   variables follow from it. Any other variable is found by running the loop up to there again.
//! - A lone work-item's store may move anyhow. Each fragment runs the loop, and keeps the last store to its own place.

use super::alias::Distance;
use super::flatten::{Flatten, overlaid};
use super::{Flat, no_single_owner};
use crate::ir::{Binary, Graph, Linear, LoopId, Op, Rewriter, Rule, Storage, Trips, Type, Unary, Value, Variable};

const MAX_UNROLLED: u64 = 16;
const MAX_UNROLLED_ALONE: u64 = 64;

/// A place that the loop keeps in a variable.
#[derive(Clone, Copy)]
struct Cell {
    place: Flat,
    /// Carried as an `F32`, so that it is not encoded and decoded each time round.
    is_float: bool,
}

/// Where a loop has got to.
#[derive(Clone)]
struct State {
    variables: Vec<Value>,
    /// For each cell, its value and whether it has been stored to.
    cells: Vec<(Value, Value)>,
    going_on: Value,
}

struct Body {
    id: LoopId,
    /// All but the memories.
    variables: Vec<Variable>,
    memories: Vec<Value>,
    cells: Vec<Cell>,
}

impl Flatten<'_> {
    pub fn storing_loop(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        let (old, slots) = (rewriter.old, rewriter.schedule.slots(id));
        let all = slots.iter().map(|&(slot, _)| old[id].variables[slot]);
        let (memories, variables): (Vec<Variable>, Vec<Variable>) =
            all.partition(|variable| old.ty(variable.init) == Type::Memory);
        memories.iter().for_each(|memory| rewriter.bind(memory.carried, rewriter.get(memory.init)));
        let mut body =
            Body { id, variables, memories: memories.iter().map(|memory| memory.carried).collect(), cells: vec![] };
        let mut start = State {
            variables: body.variables.iter().map(|own| rewriter.get(own.init)).collect(),
            cells: vec![],
            going_on: self.enter(rewriter, id),
        };

        let is_alone = self.context.launch.range.size == [1; 3];
        let last = match old[id].trips {
            _ if self.refusal.is_some() => start,
            Trips::Exactly(trips) if trips <= if is_alone { MAX_UNROLLED_ALONE } else { MAX_UNROLLED } => {
                self.unrolled(rewriter, &body, start, trips)
            }
            Trips::AtMost(trips) if trips <= 4 => self.unrolled(rewriter, &body, start, trips),
            _ => {
                let moves = self.find_cells(rewriter, &mut body, is_alone);
                start.cells = body.cells.iter().map(|cell| self.initial(&mut rewriter.new, cell)).collect();
                let last = self.run(rewriter, &body, &start, None);
                if moves {
                    self.spread(rewriter, &body, &start);
                }
                for (cell, &(value, guard)) in body.cells.iter().zip(&last.cells) {
                    self.stores.push(Flat { value: rewriter.new.bits_of(value), guard, ..cell.place });
                }
                last
            }
        };
        let mut finals = last.variables.into_iter();
        for &(slot, result) in slots {
            let init = old[id].variables[slot].init;
            let value = if old.ty(init) == Type::Memory { None } else { finals.next() };
            if let Some(result) = result {
                rewriter.bind(result, value.unwrap_or(rewriter.get(init)));
                self.versions.insert(result, self.stores.len());
            }
        }
    }

    /// Copies the body once. Its stores are added to the list.
    fn iteration(
        &mut self,
        rewriter: &mut Rewriter,
        body: &Body,
        before: &[Value],
        running: Value,
    ) -> (Vec<Value>, Value) {
        body.variables.iter().zip(before).for_each(|(variable, &value)| rewriter.bind(variable.carried, value));
        self.versions.extend(body.memories.iter().map(|&memory| (memory, self.stores.len())));
        let outer = std::mem::replace(&mut self.running, running);
        rewriter.block(self, Some(body.id));
        self.running = outer;
        (
            body.variables.iter().map(|variable| rewriter.get(variable.next)).collect(),
            rewriter.get(rewriter.old[body.id].again),
        )
    }

    fn unrolled(&mut self, rewriter: &mut Rewriter, body: &Body, start: State, trips: u64) -> State {
        let (mut last, mut variables) = (start.clone(), start.variables);
        for _ in 0..trips {
            let again;
            (variables, again) = self.iteration(rewriter, body, &variables, last.going_on);
            last.variables
                .iter_mut()
                .zip(&variables)
                .for_each(|(kept, &next)| *kept = rewriter.new.select(last.going_on, next, *kept));
            if !rewriter.old[body.id].trips.is_exact() {
                last.going_on = rewriter.new.and(last.going_on, again);
            }
        }
        last
    }

    /// Gives the body its cells, and returns whether any store is left that moves.
    fn find_cells(&mut self, rewriter: &mut Rewriter, body: &mut Body, is_alone: bool) -> bool {
        let (old, mut moves) = (rewriter.old, false);
        let stores = rewriter.schedule.nested_values(body.id).into_iter().filter_map(|store| match old[store].op {
            Op::Store { storage: Storage::Param(param), width, .. } => Some((store, param, width)),
            _ => None,
        });
        let stores: Vec<_> = stores.collect();
        let wanders = |param| {
            is_alone && stores.iter().any(|store| store.1 == param && !is_affine(old, old[store.0].args[1], body.id))
        };
        for &(store, param, width) in &stores {
            let [_, offset, value, _] = old[store].args;
            let is_float = old.as_unary(value, Unary::ToBits).is_some();
            let view = self.context.launch.view(param);
            let place = match view {
                Some(view) if wanders(param) => {
                    if body.cells.iter().any(|cell| cell.place.param == param && cell.place.width == width) {
                        continue;
                    }
                    let position = self.new_id(&mut rewriter.new, (view.len / width.bytes()).into());
                    let position = rewriter.new.binary_int(Binary::Mul, position, width.bytes());
                    let (offset, span) = (rewriter.new.binary_int(Binary::Add, position, view.offset), old.span(store));
                    body.cells.push(Cell {
                        place: Flat {
                            param,
                            buffer: view.buffer,
                            offset,
                            width,
                            value: offset,
                            guard: self.running,
                            span,
                            is_many: true,
                        },
                        is_float: false,
                    });
                    continue;
                }
                _ if old.scope(offset) >= Some(body.id) => {
                    moves = true;
                    continue;
                }
                _ => self.access(rewriter, store, param, width),
            };
            match body.cells.iter_mut().find(|cell| is_same_place(&cell.place, &place)) {
                Some(cell) => cell.is_float &= is_float,
                None => body.cells.push(Cell { place, is_float }),
            }
        }
        for (index, cell) in body.cells.iter().enumerate() {
            let meets = |other: &Cell| {
                meet(&cell.place, &other.place, Distance::between(&rewriter.new, cell.place.offset, other.place.offset))
            };
            if body.cells[..index].iter().any(meets) {
                self.refusal.get_or_insert(no_single_owner(
                    &cell.place,
                    "another store in this loop may go to the same place",
                    self.context,
                ));
            }
        }
        moves
    }

    fn initial(&mut self, graph: &mut Graph, cell: &Cell) -> (Value, Value) {
        let value = if cell.place.is_many { graph.int(0) } else { self.load(graph, cell.place, self.stores.len()) };
        (if cell.is_float { graph.unary(Unary::FromBits, value) } else { value }, graph.bool(false))
    }

    /// Copies the body once from a state, and returns the next with the stores that no cell took.
    fn step(&mut self, rewriter: &mut Rewriter, body: &Body, state: &State, running: Value) -> (State, Vec<Flat>) {
        let (outside, always) = (self.stores.len(), rewriter.new.bool(true));
        for (cell, &(value, _)) in body.cells.iter().zip(&state.cells) {
            self.stores.push(Flat { value: rewriter.new.bits_of(value), guard: always, ..cell.place });
        }
        let (variables, going_on) = self.iteration(rewriter, body, &state.variables, running);
        let mut stores = self.stores.split_off(outside).split_off(body.cells.len());

        let (graph, mut cells) = (&mut rewriter.new, state.cells.clone());
        for (cell, (value, stored)) in body.cells.iter().zip(&mut cells) {
            let is_own = |store: &mut Flat| {
                is_same_place(&cell.place, store) || cell.place.is_many && cell.place.param == store.param
            };
            for store in stores.extract_if(.., is_own) {
                let (same, before) = (graph.binary(Binary::Eq, store.offset, cell.place.offset), *value);
                let hit = graph.and(store.guard, same);
                *stored = graph.or(*stored, hit);
                *value = match cell.is_float {
                    true => {
                        let float = graph.unary(Unary::FromBits, store.value);
                        graph.select(hit, float, before)
                    }
                    false => overlaid(graph, &store, cell.place.offset, cell.place.width, before),
                };
            }
        }
        (State { variables, cells, going_on }, stores)
    }

    /// The loop as a loop, to its end or for `limit` iterations.
    fn run(&mut self, rewriter: &mut Rewriter, body: &Body, start: &State, limit: Option<Value>) -> State {
        let (old, graph) = (rewriter.old, &mut rewriter.new);
        let new = graph.open_loop();
        graph.set_trips(
            new,
            if limit.is_some() {
                old[body.id].trips.most().map_or(Trips::Unknown, Trips::AtMost)
            } else {
                old[body.id].trips
            },
        );
        let (zero, always) = (graph.int(0), graph.bool(true));
        let count = graph.carry(new, zero);
        graph.carry(new, start.going_on);
        let variables = body
            .variables
            .iter()
            .zip(&start.variables)
            .map(|(own, &init)| graph.carry_within(new, init, old.range(own.carried)))
            .collect();
        let cells =
            start.cells.iter().map(|&(value, stored)| (graph.carry(new, value), graph.carry(new, stored))).collect();
        let loads = self.loads.len();
        let (next, _) = self.step(rewriter, body, &State { variables, cells, going_on: always }, always);
        self.loads.truncate(if limit.is_some() { loads } else { self.loads.len() });

        let graph = &mut rewriter.new;
        let counted = graph.binary_int(Binary::Add, count, 1);
        let [enter, again] = [(start.going_on, zero), (next.going_on, counted)].map(|(condition, done)| {
            let more = limit.map_or(always, |limit| graph.binary(Binary::LtS, done, limit));
            graph.and(condition, more)
        });
        let cells = next.cells.iter().flat_map(|&(value, stored)| [value, stored]);
        let values: Vec<Value> = [counted, next.going_on].into_iter().chain(next.variables).chain(cells).collect();
        let finals = graph.close_loop(new, enter, again, &values);
        let (variables, cells) = finals[2..].split_at(body.variables.len());
        State {
            variables: variables.to_vec(),
            cells: cells.chunks(2).map(|pair| (pair[0], pair[1])).collect(),
            going_on: finals[1],
        }
    }

    /// Adds the stores that move, with the iteration as an id.
    fn spread(&mut self, rewriter: &mut Rewriter, body: &Body, start: &State) {
        let (old, first_new) = (rewriter.old, rewriter.new.len());
        let counter = self.new_id(&mut rewriter.new, old[body.id].trips.most().unwrap_or(u64::MAX));
        let replayed = self.run(rewriter, body, start, Some(counter));
        let at = |rewriter: &mut Rewriter, iteration: Value| {
            let value = |((&variable, &init), &replayed): ((&Variable, &Value), &Value)| {
                let Some((step, sign)) = old.step_of(body.id, variable) else { return replayed };
                let (step, graph) = (rewriter.get(step), &mut rewriter.new);
                let iteration =
                    if graph.ty(step) == Type::I64 { graph.unary(Unary::ExtendS, iteration) } else { iteration };
                let distance = graph.binary(Binary::Mul, iteration, step);
                graph.binary(if sign < 0 { Binary::Sub } else { Binary::Add }, init, distance)
            };
            State {
                variables: body.variables.iter().zip(&start.variables).zip(&replayed.variables).map(value).collect(),
                ..replayed.clone()
            }
        };
        let loads = self.loads.len();
        let happens = if old[body.id].trips.is_exact() {
            start.going_on
        } else if old.ends_steadily(body.id) {
            // An iteration happens if the one before it would go on, which for the first is often the loop's guard.
            let [before_first, before] =
                [rewriter.new.int(-1), rewriter.new.binary_int(Binary::Add, counter, -1)].map(|iteration| {
                    let state = at(rewriter, iteration);
                    self.step(rewriter, body, &state, start.going_on).0.going_on
                });
            let graph = &mut rewriter.new;
            let is_rotated = graph.as_bool(before_first) == Some(true)
                || graph.implied(start.going_on, true, before_first) == Some(true);
            let is_first = if is_rotated { graph.bool(false) } else { graph.binary_int(Binary::Eq, counter, 0) };
            let reached = graph.or(is_first, before);
            graph.and(start.going_on, reached)
        } else {
            replayed.going_on
        };
        self.loads.truncate(loads);
        let state = at(rewriter, counter);
        let (_, stores) = self.step(rewriter, body, &state, happens);

        // No iteration may depend on an earlier one through memory, nor write over it.
        let graph = &rewriter.new;
        let follows = |later: &Flat, earlier: &Flat| {
            meet(
                later,
                earlier,
                Distance::across(graph, later.offset, earlier.offset, Some(counter), |atom| atom.index() < first_new),
            )
        };
        for (index, store) in stores.iter().enumerate() {
            if let Some(load) = self.loads[loads..].iter().copied().find(|load| follows(load, store)) {
                self.stale(&load, store);
            }
            let on_cell =
                |cell: &Cell| meet(&cell.place, store, Distance::between(graph, cell.place.offset, store.offset));
            if stores[..index].iter().any(|other| follows(other, store)) || body.cells.iter().any(on_cell) {
                self.refusal.get_or_insert(no_single_owner(
                    store,
                    "another iteration of this loop may store to the same place",
                    self.context,
                ));
            }
        }
        if let (Some(store), true) =
            (stores.first(), rewriter.new.loop_depth() == 0 && old[body.id].trips == Trips::Unknown)
        {
            self.refusal.get_or_insert(no_single_owner(
                store,
                "nothing bounds the loop that this store moves with",
                self.context,
            ));
        }
        self.stores.extend(stores.into_iter().map(|store| Flat { is_many: true, ..store }));
    }
}

fn is_same_place(a: &Flat, b: &Flat) -> bool {
    (a.buffer, a.offset, a.width) == (b.buffer, b.offset, b.width)
}

fn meet(a: &Flat, b: &Flat, distance: Distance) -> bool {
    a.buffer == b.buffer && distance.may_overlap(a.width, b.width)
}

/// Whether an offset moves by constant steps in a loop and in the loops within it, all of which have a bound.
fn is_affine(graph: &Graph, offset: Value, outermost: LoopId) -> bool {
    let is_steady = |id: LoopId, slot: u32| {
        let variable = graph[id].variables[slot as usize];
        let by_constant = graph.step_of(id, variable).is_some_and(|(step, _)| graph.as_const(step).is_some());
        by_constant && graph[id].trips != Trips::Unknown && is_affine(graph, variable.init, outermost)
    };
    Linear::of(graph, offset).terms.iter().all(|&(atom, _)| match graph[atom].op {
        _ if graph.scope(atom) < Some(outermost) => true,
        Op::Carried(id, slot) => is_steady(id, slot),
        _ => false,
    })
}

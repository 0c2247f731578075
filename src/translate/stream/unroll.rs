//! Unrolls loops, wholly or in part, and gives each counted loop a counter from zero.
//!
//! Unrolling by the number of elements in a texel is what lets `a[k]` be a fixed channel of a texel that is fetched
//! once. Writing induction variables as multiples of the counter is what shows `p += width` to be a step down a column.

use super::Stream;
use crate::ir::{Binary, Graph, Item, Linear, LoopId, Op, Rewriter, Rule, Schedule, Trips, Type};
use crate::ir::{Value, Variable};
use crate::profile::{Dialect, Loops, Profile};
use crate::translate::cost;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrolling {
    /// As far as the budget goes.
    Eager,
    /// Only as far as finds channels, so that the shader's form hardly depends on the trip count.
    Aligned,
    Never,
}

/// The weight that a loop may grow to. Drivers take about 0.1 ms to compile each unit.
const BUDGET: u64 = 2400;
/// Even a short launch gains from unrolling this much, because private arrays and tables fold.
const SMALL_BUDGET: u64 = 600;
/// A device with no loops at all would otherwise need a pass for each iteration.
const BUDGET_WITHOUT_LOOPS: u64 = 8000;

/// A loop that may end at any time is unrolled this far, if it may have so many iterations and its body weighs no more.
const OPEN_FACTOR: u64 = 4;
const OPEN_FACTOR_TRIPS: u64 = 32;
const SHORT_BODY: u64 = 32;

/// The new graph and cells, unless there are no loops.
pub fn unroll(stream: &Stream, unrolling: Unrolling, profile: &Profile) -> Option<(Graph, Vec<Value>)> {
    let schedule = stream.schedule();
    schedule.loops(None).next()?;
    let [lanes, _] = stream.grid.group(profile.dialect.texel_bytes());
    let items = stream.grid.axes.iter().fold(1u64, |items, axis| items.saturating_mul(axis.ids.spread() as u64 + 1));
    let is_long = cost::work(&stream.graph, &schedule, profile.dialect).saturating_mul(items) > cost::WORTH_TUNING;
    let budget = if is_long { BUDGET } else { SMALL_BUDGET };
    let budget = match profile.loops {
        Loops::Never => BUDGET_WITHOUT_LOOPS,
        _ => profile.instructions.map_or(budget, |limit| budget.min(2 * u64::from(limit))),
    };
    let mut rule = Unroller { factors: vec![1; stream.graph.loop_count()], running: None };
    if unrolling != Unrolling::Never {
        let from_memory = schedule.dependents(&stream.graph, |value| matches!(stream.graph[value].op, Op::Load { .. }));
        let indices = from_memory.into_iter().map(|from_memory| !from_memory).collect();
        let chooser = Chooser {
            graph: &stream.graph,
            schedule: &schedule,
            profile,
            unrolling,
            budget: budget / u64::from(lanes),
            repeats_open: is_long
                && profile.loops == Loops::Any
                && profile.instructions.is_none_or(|limit| u64::from(limit) > BUDGET),
            indices,
        };
        chooser.choose_within(None, &mut rule.factors);
    }
    let mut cells = stream.cells.clone();
    Some((stream.graph.rewrite(&mut cells, &mut rule), cells))
}

struct Chooser<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    profile: &'a Profile,
    unrolling: Unrolling,
    budget: u64,
    /// Whether to unroll loops whose iterations are not known.
    repeats_open: bool,
    /// For each value, whether it is computed without memory.
    indices: Vec<bool>,
}

impl Chooser<'_> {
    /// Chooses for the loops in a scope, innermost first, and returns the scope's weight afterwards.
    fn choose_within(&self, scope: Option<LoopId>, factors: &mut [u64]) -> u64 {
        let weight = |&item| match item {
            Item::Value(value) => self.weight(value).into(),
            Item::Loop(id) => {
                let body = self.choose_within(Some(id), factors).max(1);
                factors[id.index()] = self.factor(id, body, factors);
                body.saturating_mul(factors[id.index()])
            }
        };
        self.schedule.items(scope).iter().map(weight).fold(0, u64::saturating_add)
    }

    /// Unrolled, loads share texels, and sums of counters and constants fold into their addresses.
    fn weight(&self, value: Value) -> u32 {
        let (graph, dialect) = (self.graph, self.profile.dialect);
        let weight = cost::weight(graph, value, dialect);
        match graph[value].op {
            Op::Load { width, .. } => weight * width.bytes().max(2) / dialect.texel_bytes(),
            Op::Binary(Binary::Add | Binary::Mul | Binary::LtS) if self.indices[value.index()] => 0,
            _ => weight,
        }
    }

    fn factor(&self, id: LoopId, body: u64, factors: &[u64]) -> u64 {
        let affordable = self.budget / body;
        let is_gone = |inner: LoopId| self.graph[inner].trips.most() == Some(factors[inner.index()]);
        let is_innermost = self.schedule.loops(Some(id)).all(is_gone);
        let eager = self.unrolling == Unrolling::Eager;
        match self.graph[id].trips {
            Trips::Exactly(trips) if trips <= affordable && (eager && is_innermost || trips <= 4) => trips,
            Trips::AtMost(trips) if trips <= affordable && self.profile.loops == Loops::Never => trips,
            Trips::Exactly(trips) if is_innermost => {
                let aligned = self.alignment(id);
                // Beside a codec, going round a loop costs next to nothing.
                let wanted = if eager && self.profile.dialect == Dialect::Es300 {
                    aligned.max((affordable / 2).clamp(1, 4))
                } else {
                    aligned
                };
                Some(1 << wanted.ilog2()).filter(|&factor| factor <= 2 * affordable && factor <= trips).unwrap_or(1)
            }
            // Going round a loop takes as long as a short body, most of all where each variable must be masked.
            Trips::AtMost(OPEN_FACTOR_TRIPS..) | Trips::Unknown
                if eager && self.repeats_open && self.is_short(id, body) =>
            {
                OPEN_FACTOR
            }
            _ => 1,
        }
    }

    /// Whether an iteration too many costs little.
    fn is_short(&self, id: LoopId, body: u64) -> bool {
        let is_arithmetic =
            |item: &Item| matches!(item, &Item::Value(value) if !matches!(self.graph[value].op, Op::Load { .. }));
        body <= SHORT_BODY && self.schedule.items(Some(id)).iter().all(is_arithmetic)
    }

    /// After how many iterations every load that steps through a buffer is back at the same place in a texel.
    fn alignment(&self, id: LoopId) -> u64 {
        let (graph, texel) = (self.graph, i64::from(self.profile.dialect.texel_bytes()));
        let step = |&(slot, _): &(usize, _)| {
            Some((graph[id].variables[slot].carried, constant_step(graph, id, graph[id].variables[slot])?))
        };
        let steps: Vec<(Value, i64)> = self.schedule.slots(id).iter().filter_map(step).collect();
        let period = |load: Value| {
            let offset = Linear::of(graph, graph[load].args[1]);
            let advance =
                steps.iter().fold(0i64, |sum, &(carried, step)| sum.wrapping_add(offset.factor(carried) * step));
            (texel / crate::ir::gcd(advance % texel, texel)) as u64
        };
        let loads =
            self.schedule.nested_values(id).into_iter().filter(|&value| matches!(graph[value].op, Op::Load { .. }));
        loads.map(period).max().unwrap_or(1)
    }
}

fn constant_step(graph: &Graph, id: LoopId, variable: Variable) -> Option<i64> {
    let (step, sign) = graph.step_of(id, variable).filter(|_| graph.ty(variable.init) == Type::I32)?;
    Some(graph.as_int(step)? * sign)
}

struct Unroller {
    factors: Vec<u64>,
    /// The condition under which the iteration that is being copied really runs, if it may not.
    running: Option<Value>,
}

/// What some copies of a loop's body leave.
struct Run {
    /// The variables after all the copies.
    state: Vec<Value>,
    /// The variables after those that really ran.
    finals: Vec<Value>,
    /// Whether the loop goes on.
    alive: Value,
}

impl Unroller {
    /// Copies the body once, from the variables' values before it to those after it.
    fn iteration(
        &mut self,
        rewriter: &mut Rewriter,
        id: LoopId,
        variables: &[Variable],
        state: &[Value],
    ) -> Vec<Value> {
        variables.iter().zip(state).for_each(|(variable, &value)| rewriter.bind(variable.carried, value));
        rewriter.block(self, Some(id));
        variables.iter().map(|variable| rewriter.get(variable.next)).collect()
    }

    /// Copies the body `count` times.
    fn straight(
        &mut self,
        rewriter: &mut Rewriter,
        id: LoopId,
        variables: &[Variable],
        state: Vec<Value>,
        count: u64,
    ) -> Run {
        let (outer, exact) = (self.running, rewriter.old[id].trips.is_exact());
        let entered = self.enter(rewriter, id);
        let mut run = Run { finals: state.clone(), state, alive: rewriter.new.bool(true) };
        for _ in 0..count {
            self.running = Some(rewriter.new.and(entered, run.alive));
            run.state = self.iteration(rewriter, id, variables, &run.state);
            run.finals
                .iter_mut()
                .zip(&run.state)
                .for_each(|(last, &next)| *last = rewriter.new.select(run.alive, next, *last));
            if !exact {
                run.alive = rewriter.new.and(run.alive, rewriter.get(rewriter.old[id].again));
            }
        }
        self.running = outer;
        run
    }

    /// A loop whose iterations are each `factor` of the old ones, any of which may be the last.
    fn open(
        &mut self,
        rewriter: &mut Rewriter,
        id: LoopId,
        variables: &[Variable],
        inits: &[Value],
        factor: u64,
    ) -> Vec<Value> {
        let (old, enter) = (rewriter.old, self.enter(rewriter, id));
        rewriter.new.set_span(old[id].span);
        let new = rewriter.new.open_loop();
        rewriter
            .new
            .set_trips(new, old[id].trips.most().map_or(Trips::Unknown, |most| Trips::AtMost(most.div_ceil(factor))));
        let carry =
            |(variable, &init): (&Variable, _)| rewriter.new.carry_within(new, init, old.range(variable.carried));
        let state = variables.iter().zip(inits).map(carry).collect();
        // The results are kept apart, so that a counter stays the same for work-items that end at different times.
        for (variable, &init) in variables.iter().zip(inits) {
            rewriter.new.carry_within(new, init, old.range(variable.carried));
        }
        let run = self.straight(rewriter, id, variables, state, factor);
        rewriter.new.close_loop(new, enter, run.alive, &[run.state, run.finals].concat()).split_off(variables.len())
    }

    /// A loop of `rounds` iterations, each of which is `factor` of the old ones.
    fn counted(
        &mut self,
        rewriter: &mut Rewriter,
        id: LoopId,
        variables: &[Variable],
        inits: &[Value],
        [rounds, factor]: [u64; 2],
    ) -> Vec<Value> {
        let old = rewriter.old;
        let enter = self.enter(rewriter, id);
        let steps: Vec<Option<i64>> = variables.iter().map(|&variable| constant_step(old, id, variable)).collect();
        let advanced = |graph: &mut Graph, init, step: i64, rounds| {
            let distance = graph.binary_int(Binary::Mul, rounds, step.wrapping_mul(factor as i64));
            graph.binary(Binary::Add, init, distance)
        };
        rewriter.new.set_span(old[id].span);
        let (new, counter) = rewriter.new.open_counted_loop(rounds);
        let mut state = vec![];
        for ((variable, &init), step) in variables.iter().zip(inits).zip(&steps) {
            state.push(match *step {
                Some(step) => advanced(&mut rewriter.new, init, step, counter),
                None => rewriter.new.carry_within(new, init, old.range(variable.carried)),
            });
        }
        let outer = self.running.take();
        for _ in 0..factor {
            state = self.iteration(rewriter, id, variables, &state);
        }
        self.running = outer;

        let next: Vec<Value> =
            state.iter().zip(&steps).filter(|(_, step)| step.is_none()).map(|(&next, _)| next).collect();
        let always = rewriter.new.bool(true);
        let mut finals = rewriter.new.close_counted_loop(new, enter, always, &next).into_iter();
        let rounds = rewriter.new.int(rounds as i64);
        let last = |(&init, step): (&Value, &Option<i64>)| match *step {
            Some(step) => advanced(&mut rewriter.new, init, step, rounds),
            None => finals.next().unwrap_or(init),
        };
        inits.iter().zip(&steps).map(last).collect()
    }
}

impl Rule for Unroller {
    fn repeat(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        let (old, slots, factor) = (&rewriter.old[id], rewriter.schedule.slots(id), self.factors[id.index()]);
        let variables: Vec<Variable> = slots.iter().map(|&(slot, _)| old.variables[slot]).collect();
        let inits: Vec<Value> = variables.iter().map(|variable| rewriter.get(variable.init)).collect();
        let finals = match old.trips {
            Trips::Exactly(trips) | Trips::AtMost(trips) if trips == factor => {
                self.straight(rewriter, id, &variables, inits.clone(), trips).finals
            }
            Trips::Exactly(trips) if trips <= i32::MAX as u64 => {
                let state = self.counted(rewriter, id, &variables, &inits, [trips / factor, factor]);
                self.straight(rewriter, id, &variables, state, trips % factor).finals
            }
            Trips::AtMost(_) | Trips::Unknown if factor > 1 => self.open(rewriter, id, &variables, &inits, factor),
            _ => return rewriter.copy_loop(self, id),
        };
        for ((&(_, result), last), init) in slots.iter().zip(finals).zip(inits) {
            let value = rewriter.new.select(rewriter.get(old.enter), last, init);
            result.into_iter().for_each(|result| rewriter.bind(result, value));
        }
    }

    fn enter(&mut self, rewriter: &mut Rewriter, id: LoopId) -> Value {
        let enter = rewriter.get(rewriter.old[id].enter);
        self.running.map_or(enter, |running| rewriter.new.and(running, enter))
    }
}

//! Unrolls loops, wholly or in part, and gives each counted loop a counter from zero.
//!
//! Unrolling by the number of elements in a texel is what lets `a[k]` be a fixed channel of a texel that is fetched
//! once. Writing induction variables as multiples of the counter is what shows `p += width` to be a step down a column.

mod factors;

use super::Stream;
use crate::ir::{Binary, Graph, LoopId, Rewriter, Rule, Trips, Type, Value, Variable};
use crate::profile::Profile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrolling {
    /// As far as the budget goes.
    Eager,
    /// Only as far as finds channels, so that the shader's form hardly depends on the trip count.
    Aligned,
    Never,
}

/// The new graph and cells, unless there are no loops.
pub fn unroll(stream: &Stream, unrolling: Unrolling, profile: &Profile) -> Option<(Graph, Vec<Value>)> {
    let schedule = stream.schedule();
    schedule.loops(None).next()?;
    let mut rule = Unroller { factors: factors::choose(stream, &schedule, unrolling, profile), running: None };
    let mut cells = stream.cells.clone();
    Some((stream.graph.rewrite(&mut cells, &mut rule), cells))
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

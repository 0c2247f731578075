//! The interpreter: each value has a lane for each work-item, and is computed for all of them before the next.
//!
//! That is the order of the program, so every barrier is kept. It also spreads the cost of looking at a node.

use std::ops::Range;

use super::HostKernel;
use super::memory::{Accesses, Memory};
use crate::diagnostic::{Diagnostic, ReportKind};
use crate::ir::{Arithmetic, Binary, Input, Item, LoopId, Op, Query, Type, Unary, Value, Variability};
use crate::phases::Result;
use crate::plan::Launch;

pub struct Lanes<'a> {
    kernel: &'a HostKernel,
    launch: &'a Launch<'a>,
    memory: Memory<'a>,
    /// The bits of each value in each lane. Those of an atomic are what it found.
    values: Vec<Vec<u64>>,
    /// The lanes are a box of work-items. This is its first corner, counted from the global offset, and its size.
    start: [u32; 3],
    size: [u32; 3],
    /// Room for the lanes that take part in an access.
    chosen: Vec<u32>,
    /// The number of the first lane's work-item, for finding races.
    first: u32,
}

/// The lanes that run some code. It is also computed for those between them, but has no effect there.
struct Active<'a> {
    lanes: Range<usize>,
    mask: &'a [bool],
}

impl<'a> Lanes<'a> {
    pub fn new(kernel: &'a HostKernel, launch: &'a Launch, memory: Memory<'a>) -> Self {
        Lanes {
            kernel,
            launch,
            memory,
            values: vec![vec![]; kernel.kernel.graph.len()],
            start: [0; 3],
            size: [0; 3],
            chosen: vec![],
            first: 0,
        }
    }

    fn count(&self) -> usize {
        self.size.iter().product::<u32>() as usize
    }

    /// Runs the kernel for a box of work-items, no larger than the first. Those of a group race only with each other.
    pub fn run(&mut self, start: [u32; 3], size: [u32; 3], is_group: bool) -> Result<()> {
        self.first = if is_group { 0 } else { self.first.wrapping_add(self.count() as u32) };
        if is_group {
            self.memory.synchronise();
        }
        (self.start, self.size) = (start, size);
        self.block(None, &Active { lanes: 0..self.count(), mask: &vec![true; self.count()] })
    }

    fn get(&self, value: Value) -> &[u64] {
        &self.values[value.index()]
    }

    fn block(&mut self, scope: Option<LoopId>, active: &Active) -> Result<()> {
        let (kernel, graph) = (self.kernel, &self.kernel.kernel.graph);
        for &item in kernel.schedule.items(scope) {
            match item {
                // What is the same for all work-items is kept from the first of them.
                Item::Value(value)
                    if graph.variability(value) <= Variability::Uniform && !self.get(value).is_empty() => {}
                Item::Value(value) => {
                    let mut own = self.take(value);
                    self.node(value, active, &mut own[active.lanes.clone()])?;
                    self.values[value.index()] = own;
                }
                Item::Loop(id) if kernel.contended.contains(&id) => {
                    for lane in active.lanes.clone().filter(|&lane| active.mask[lane]) {
                        self.memory.synchronise();
                        self.run_loop(id, &Active { lanes: lane..lane + 1, mask: active.mask })?;
                    }
                }
                Item::Loop(id) => self.run_loop(id, active)?,
            }
        }
        Ok(())
    }

    /// A value's lanes, to be put back once they are filled.
    fn take(&mut self, value: Value) -> Vec<u64> {
        let mut own = std::mem::take(&mut self.values[value.index()]);
        own.resize(own.len().max(self.count()), 0);
        own
    }

    /// `to = from`, in the lanes that are running.
    fn assign(&mut self, to: Value, from: &[u64], Active { lanes, mask }: &Active) -> bool {
        let (mut own, mut has_changed) = (self.take(to), false);
        for (lane, &bits) in lanes.clone().zip(from).filter(|&(lane, _)| mask[lane]) {
            has_changed |= std::mem::replace(&mut own[lane], bits) != bits;
        }
        self.values[to.index()] = own;
        has_changed
    }

    fn run_loop(&mut self, id: LoopId, outer: &Active) -> Result<()> {
        let (graph, slots) = (&self.kernel.kernel.graph, self.kernel.schedule.slots(id));
        let repeated = &graph[id];
        let variables =
            || slots.iter().map(|&(slot, _)| repeated.variables[slot]).filter(|it| graph.ty(it.init) != Type::Memory);
        let mut state: Vec<u64> = vec![];
        for variable in variables() {
            state.clear();
            state.extend(&self.get(variable.init)[outer.lanes.clone()]);
            self.assign(variable.carried, &state, outer);
        }

        let (mut lanes, mut has_stored) = (outer.lanes.clone(), self.memory.has_changed);
        let mut mask = vec![false; lanes.end];
        lanes.clone().for_each(|lane| mask[lane] = outer.mask[lane] && self.get(repeated.enter)[lane] != 0);
        while let Some((first, last)) = lanes.clone().find(|&lane| mask[lane]).zip(lanes.rfind(|&lane| mask[lane])) {
            lanes = first..last + 1;
            let active = Active { lanes: lanes.clone(), mask: &mask };
            self.memory.has_changed = false;
            self.block(Some(id), &active)?;
            let mut has_moved = self.memory.has_changed;
            has_stored |= has_moved;

            // The variables all change at once, and the condition may be one of them.
            state.clear();
            for next in [repeated.again].into_iter().chain(variables().map(|variable| variable.next)) {
                state.extend(&self.get(next)[lanes.clone()]);
            }
            let (again, nexts) = state.split_at(lanes.len());
            for (variable, next) in variables().zip(nexts.chunks(lanes.len())) {
                has_moved |= self.assign(variable.carried, next, &active);
            }
            for (lane, _) in lanes.clone().zip(again).filter(|&(_, &again)| again == 0) {
                has_moved |= std::mem::replace(&mut mask[lane], false);
            }
            if !has_moved {
                return Err(Diagnostic::new(ReportKind::Launch, repeated.span, "this loop would never end")
                    .label("it waits for something that no work-item can do until it has ended")
                    .help("OpenCL lets a work-item wait for others only at a barrier"));
            }
        }
        self.memory.has_changed = has_stored;

        for &(slot, result) in slots {
            if let Some(result) = result.filter(|&result| graph.ty(result) != Type::Memory) {
                state.clear();
                state.extend(&self.get(repeated.variables[slot].carried)[outer.lanes.clone()]);
                self.assign(result, &state, outer);
            }
        }
        Ok(())
    }

    /// `out` is the value's active lanes.
    fn node(&mut self, value: Value, active: &Active, out: &mut [u64]) -> Result<()> {
        let (graph, lanes) = (&self.kernel.kernel.graph, active.lanes.clone());
        let node = graph[value];
        let operand = |index: usize| &self.values[node.args[index].index()][lanes.clone()];
        match node.op {
            Op::Const(_, bits) => out.fill(bits),
            Op::Input(Input::Memory(_)) => {}
            Op::Input(input) => self.input(input, out),
            Op::Unary(Unary::Not) => each(operand(0), operand(0), out, |truth, _| truth ^ 1),
            Op::Unary(op) => out.iter_mut().zip(operand(0)).for_each(|(out, &a)| *out = Arithmetic::IEEE.unary(op, a)),
            Op::Binary(op) => binary(op, graph.ty(node.args[0]), operand(0), operand(1), out),
            Op::Pair => each(operand(0), operand(1), out, |expected, new| expected | new << 32),
            Op::Within { .. } | Op::Previous => out.copy_from_slice(operand(0)),
            Op::Select => {
                for (((out, &condition), &a), &b) in out.iter_mut().zip(operand(0)).zip(operand(1)).zip(operand(2)) {
                    *out = if condition != 0 { a } else { b };
                }
            }
            Op::Load { .. } | Op::Store { .. } | Op::Atomic { .. } => {
                let chosen = choose(operand(node.op.arity() - 1), &active.mask[lanes.clone()], &mut self.chosen);
                let accesses = Accesses { lanes: chosen, offsets: operand(1) };
                match node.op {
                    _ if chosen.is_empty() => {}
                    Op::Load { storage, width } => self.memory.load(storage, width, &accesses, out),
                    _ => self.memory.update(
                        value,
                        &accesses,
                        operand(2),
                        self.first.wrapping_add(lanes.start as u32),
                        out,
                    )?,
                }
            }
            Op::Barrier { .. } => self.memory.synchronise(),
            op => unreachable!("a kernel of the front end has no {op:?} to compute"),
        }
        Ok(())
    }

    /// An input lies outside all loops, so `out` has every lane.
    fn input(&self, input: Input, out: &mut [u64]) {
        let range = self.launch.range;
        let Input::WorkItem(query @ (Query::GlobalId | Query::LocalId | Query::GroupId), axis) = input else {
            return out.fill(self.launch.known(input).into());
        };
        let axis = usize::from(axis);
        let (places, group) = (self.start[axis]..self.start[axis] + self.size[axis], range.group_size()[axis]);
        let id = |place: u32| match query {
            Query::LocalId => place % group,
            Query::GroupId => place / group,
            _ => place + range.offset[axis],
        };
        // An id stays the same through the dimensions before its own, and starts again in those after it.
        let run = self.size[..axis].iter().product::<u32>() as usize;
        for period in out.chunks_mut(run * places.len()) {
            match run {
                1 => period.iter_mut().zip(places.clone()).for_each(|(out, place)| *out = id(place).into()),
                _ => period.chunks_mut(run).zip(places.clone()).for_each(|(out, place)| out.fill(id(place).into())),
            }
        }
    }
}

/// The lanes that are running and whose guard holds. Guards are hard to predict, so this has no branch.
fn choose<'a>(guards: &[u64], mask: &[bool], room: &'a mut Vec<u32>) -> &'a [u32] {
    room.resize(guards.len(), 0);
    let mut count = 0;
    for (lane, (&guard, &is_running)) in (0..).zip(guards.iter().zip(mask)) {
        room[count] = lane;
        count += usize::from(is_running) & guard as usize;
    }
    &room[..count]
}

#[inline]
fn each(a: &[u64], b: &[u64], out: &mut [u64], op: impl Fn(u64, u64) -> u64) {
    out.iter_mut().zip(a.iter().zip(b)).for_each(|(out, (&a, &b))| *out = op(a, b));
}

/// The operations that addresses and guards are made of get a loop each, which the compiler can vectorise.
fn binary(op: Binary, ty: Type, a: &[u64], b: &[u64], out: &mut [u64]) {
    macro_rules! by_case {
        ($($op:ident $ty:ident),*) => {
            match (op, ty) {
                $((Binary::$op, Type::$ty) => each(a, b, out, |a, b| Arithmetic::IEEE.binary(Binary::$op, Type::$ty, a, b)),)*
                _ => each(a, b, out, |a, b| Arithmetic::IEEE.binary(op, ty, a, b)),
            }
        };
    }
    by_case!(Add I32, Sub I32, Mul I32, Eq I32, LtS I32, And Bool);
}

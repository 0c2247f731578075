//! Turns each written buffer's memory into the cells of the work-item's own element, so that no store is left.

use rustc_hash::FxHashMap;

use super::Axis;
use super::own::Written;
use crate::check::Checked;
use crate::ir::{Binary, Graph, Input, Op, ParamId, Range, Rewriter, Rule, Schedule, Storage, Type, Unary, Value};
use crate::ir::{Variable, Width};
use crate::plan::NdRange;

/// Returns the final cells of each buffer's element. A cell that is not stored to is a load of its old contents.
pub fn to_cells(graph: &Graph, checked: &Checked, written: &[Written], range: NdRange) -> (Graph, Vec<Vec<Value>>) {
    let schedule = Schedule::new(graph, written.iter().map(|written| written.memory));
    let mut rule = Cells { checked, written, range, floats: vec![], states: FxHashMap::default() };
    rule.floats = written.iter().map(|written| rule.float_cells(graph, &schedule, written)).collect();
    let mut rewriter = Rewriter::new(graph, &schedule, Graph::default());
    rewriter.block(&mut rule, None);
    let mut new = rewriter.new;
    let cells = written.iter().map(|written| rule.finals(&mut new, written.memory)).collect();
    (new, cells)
}

#[derive(Clone, Copy)]
struct Cell {
    /// An `F32` if only computed floats are stored here, so that a loop does not encode and decode it each time round.
    value: Value,
    stored: Value,
    original: Value,
}

#[derive(Clone)]
struct State {
    /// An index into `Cells::written`.
    buffer: usize,
    cells: Vec<Cell>,
}

struct Cells<'a> {
    checked: &'a Checked,
    written: &'a [Written],
    range: NdRange,
    floats: Vec<Vec<bool>>,
    states: FxHashMap<Value, State>,
}

impl Cells<'_> {
    fn float_cells(&self, graph: &Graph, schedule: &Schedule, written: &Written) -> Vec<bool> {
        let count = (written.grid.element / written.output.cell.bytes()) as usize;
        let (mut computed, mut other) = (vec![false; count], vec![written.output.cell != Width::Word; count]);
        for value in schedule.values(graph) {
            let (Op::Store { storage: Storage::Own(own), .. }, [_, inner, stored, _]) =
                (graph[value].op, graph[value].args)
            else {
                continue;
            };
            let is_computed = graph.as_unary(stored, Unary::ToBits).is_some();
            let is_plain = graph.as_float(stored).is_some_and(|float| float.is_normal() || float == 0.0);
            let cells = graph.unsigned(inner).floor_div(4);
            for cell in (0..count).filter(|&cell| {
                self.checked.elements[own as usize].param == written.param && cells.contains(cell as i128)
            }) {
                computed[cell] |= is_computed && graph.scope(value).is_some();
                other[cell] |= !is_computed && !is_plain;
            }
        }
        computed.into_iter().zip(other).map(|(computed, other)| computed && !other).collect()
    }

    fn initial(&self, rewriter: &mut Rewriter, param: ParamId, memory: Value) -> Option<State> {
        let buffer = self.written.iter().position(|written| written.param == param)?;
        let Written { grid, output, .. } = &self.written[buffer];
        let graph = &mut rewriter.new;
        let mut start = graph.int(grid.base);
        for (number, axis) in grid.axes.iter().enumerate() {
            let id = graph.ranged(Axis::input(number), self.range.ids(number));
            let term = graph.binary_int(Binary::Mul, id, axis.stride);
            start = graph.binary(Binary::Add, start, term);
        }
        let cell = |(index, &is_float): (i64, &bool)| {
            let offset = graph.binary_int(Binary::Add, start, index * i64::from(output.cell.bytes()));
            let (always, stored) = (graph.bool(true), graph.bool(false));
            let original = graph.load(Storage::Param(param), output.cell, memory, offset, always);
            Cell { value: if is_float { graph.unary(Unary::FromBits, original) } else { original }, stored, original }
        };
        Some(State { buffer, cells: (0..).zip(&self.floats[buffer]).map(cell).collect() })
    }

    /// The cells that an access covers, as their size and their number.
    fn span(&self, state: &State, width: Width) -> (u32, u32) {
        let cell = self.written[state.buffer].output.cell.bytes();
        (cell, width.bytes() / cell)
    }

    fn load(&self, graph: &mut Graph, state: &State, width: Width, inner: Value) -> Value {
        let (size, count) = self.span(state, width);
        let bits: Vec<Value> = state.cells.iter().map(|cell| graph.bits_of(cell.value)).collect();
        let first = graph.floor_div(inner, size.into());
        let field = |part: u32| {
            let index = graph.binary_int(Binary::Add, first, part);
            graph.pick(index, &bits)
        };
        let fields: Vec<Value> = (0..count).map(field).collect();
        graph.join_fields(&fields, 8 * size)
    }

    fn store(&self, graph: &mut Graph, state: &mut State, width: Width, [inner, value, guard]: [Value; 3]) {
        let (size, count) = self.span(state, width);
        for (index, cell) in (0u32..).zip(&mut state.cells) {
            let here = graph.binary_int(Binary::Eq, inner, (index - index % count) * size);
            let hit = graph.and(guard, here);
            let field = graph.bit_field(value, 8 * size * (index % count), 8 * size);
            let field = if graph.ty(cell.value) == Type::F32 { graph.unary(Unary::FromBits, field) } else { field };
            cell.value = graph.select(hit, field, cell.value);
            cell.stored = graph.or(cell.stored, hit);
        }
    }

    fn finals(&self, graph: &mut Graph, memory: Value) -> Vec<Value> {
        let last = |cell: &Cell| {
            let bits = graph.bits_of(cell.value);
            if bits == cell.value { bits } else { graph.select(cell.stored, bits, cell.original) }
        };
        self.states.get(&memory).map_or(vec![], |state| state.cells.iter().map(last).collect())
    }
}

impl Rule for Cells<'_> {
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        let node = rewriter.old[old];
        let [_, inner, value, guard] = node.map(|operand| rewriter.get(operand)).args;
        match (node.op, self.states.get(&node.args[0])) {
            (Op::Input(Input::Memory(Storage::Param(param))), _) => {
                let memory = rewriter.copy(old);
                self.states.extend(self.initial(rewriter, param, memory).map(|state| (old, state)));
                memory
            }
            (Op::Load { width, .. }, Some(state)) => self.load(&mut rewriter.new, state, width, inner),
            (Op::Store { width, .. }, Some(state)) => {
                let mut state = state.clone();
                self.store(&mut rewriter.new, &mut state, width, [inner, value, guard]);
                self.states.insert(old, state);
                rewriter.get(node.args[0])
            }
            _ => rewriter.copy(old),
        }
    }

    fn split(&mut self, rewriter: &mut Rewriter, variable: Variable, old: Value) -> Vec<(Value, Range)> {
        let Some(state) = self.states.get(&old) else { return rewriter.whole(variable, old) };
        let parts = state.cells.iter().flat_map(|cell| [cell.value, cell.stored]);
        parts.map(|part| (part, Range::full(rewriter.new.ty(part)))).collect()
    }

    fn join(&mut self, rewriter: &mut Rewriter, variable: Variable, old: Value, parts: &[Value]) {
        let Some(mut state) = self.states.get(&variable.init).cloned() else { return rewriter.bind(old, parts[0]) };
        for (cell, parts) in state.cells.iter_mut().zip(parts.chunks(2)) {
            (cell.value, cell.stored) = (parts[0], parts[1]);
        }
        self.states.insert(old, state);
        rewriter.bind(old, rewriter.get(variable.init));
    }
}

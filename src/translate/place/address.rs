//! Turns byte offsets into rows and columns.
//!
//! An offset is a sum. Its terms that are multiples of the layout's rows count rows, and the others count along the
//! row. If the guard shows that those stay inside it, nothing needs dividing.

use super::layouts::{Layouts, Space};
use crate::ir::{Binary, Graph, Input, Interval, Linear, Node, Op, Query, Rewriter, Value, gcd};
use crate::plan::Layout;
use crate::translate::Context;
use crate::translate::stream::Stream;

/// Sums up to this size are left as they are. Larger ones are first told what range matters.
const MODEST: Interval = Interval { lo: -(1 << 26), hi: 1 << 26 };

/// Replaces the ids by what they are for the element at `Input::Element`.
pub fn ids_from_elements(stream: &mut Stream, layout: &Layout) {
    let mut owner = None;
    let grid = &stream.grid;
    stream.graph = stream.graph.replace(&mut stream.cells, |rewriter, old| match rewriter.old[old].op {
        Op::Input(Input::WorkItem(Query::GlobalId, axis)) => {
            let graph = &mut rewriter.new;
            let owner = owner.get_or_insert_with(|| {
                let bounds = grid.bounds(layout);
                let place = [0, 1].map(|axis| graph.ranged(Input::Element(axis), bounds[usize::from(axis)]));
                grid.owner(graph, layout, place)
            });
            Some(owner.ids[usize::from(axis)])
        }
        _ => None,
    });
}

/// Replaces each `Load` by a `Read`.
pub fn rows_and_columns(stream: &mut Stream, layouts: &Layouts, context: &Context) {
    stream.graph = stream.graph.replace(&mut stream.cells, |rewriter, old| {
        let Op::Load { storage, width } = rewriter.old[old].op else { return None };
        let layout = layouts.of(Space::of(storage, context));
        let Placement { row, column, wraps } = Address::of(rewriter.old, old).place(&layout);
        let limit = if wraps { layout.bytes } else { layout.row_bytes };
        let (row, column) = (translated(rewriter, &row).build(&mut rewriter.new), translated(rewriter, &column));
        let column = confined(&mut rewriter.new, &column, limit, layout.texel_bytes);
        Some(rewriter.new.add(Node::new(Op::Read { storage, width, wraps }, &[row, column])))
    });
}

fn translated(rewriter: &Rewriter, sum: &Linear) -> Linear {
    let term =
        |new: Linear, &(atom, factor): &(Value, i64)| new.plus(&Linear::of(&rewriter.new, rewriter.get(atom)), factor);
    sum.terms.iter().fold(Linear::constant(sum.constant), term)
}

/// A column that matters only when it is below `limit`. Its place in the texel stays visible.
fn confined(graph: &mut Graph, column: &Linear, limit: u32, texel_bytes: u32) -> Value {
    let bounds = column.bounds_in(graph);
    if bounds.within(MODEST) && bounds.spread() <= 64 * i128::from(limit) || bounds.within(Interval::new(0, limit)) {
        return column.build(graph);
    }
    let step = gcd(column.stride(), texel_bytes.into());
    let (steps, rest) = column.split(step);
    let (mut steps, last) = (steps.build(graph), (limit - 1) / step as u32);
    if !bounds.is_exact_below(limit) {
        // Dividing a sum that may have wrapped leaves its top bits wrong.
        steps = graph.binary_int(Binary::And, steps, (last + 1).next_power_of_two() - 1);
    }
    let steps = graph.within(steps, last);
    let start = graph.binary_int(Binary::Mul, steps, step);
    graph.binary_int(Binary::Add, start, rest.constant)
}

pub struct Address<'a> {
    graph: &'a Graph,
    pub offset: Linear,
    guard: Value,
    pub width: u32,
    /// Roughly how often a work-item makes the access.
    pub frequency: u64,
}

pub struct Placement {
    pub row: Linear,
    /// In bytes.
    pub column: Linear,
    /// Whether the column may lie outside the row.
    pub wraps: bool,
}

impl Address<'_> {
    pub fn of(graph: &Graph, load: Value) -> Address<'_> {
        let ([_, offset, guard, _], op) = (graph[load].args, graph[load].op);
        let width = if let Op::Load { width, .. } = op { width.bytes() } else { 1 };
        Address {
            graph,
            offset: Linear::of(graph, offset),
            guard,
            width,
            frequency: if graph.scope(load).is_some() { 16 } else { 1 },
        }
    }

    pub fn place(&self, layout: &Layout) -> Placement {
        let pitch = i64::from(layout.row_bytes);
        let whole = Placement { row: Linear::default(), column: self.offset.clone(), wraps: layout.rows() > 1 };
        // A read outside the buffer may give anything, so in a single row every read that matters is inside it.
        if !whole.wraps {
            return whole;
        }
        // A stride that is nearly a row, as on a diagonal, is a row and a step back.
        let splits =
            [0, pitch / 2].map(|lean| self.split(pitch, |factor| (factor.abs() + lean) / pitch * factor.signum()));
        let is_exact = |(row, column): &(Linear, Linear)| {
            let [rows, bytes] = [row, column].map(|part| self.graph.bounds_given(part, self.guard));
            rows.scaled(pitch).plus(bytes).is_exact_below(layout.bytes)
        };
        for (row, column) in splits.iter().filter(|split| is_exact(split)) {
            let reach = self.graph.bounds_given(column, self.guard).plus(Interval::new(0, self.width - 1));
            let rows = reach.floor_div(pitch.into());
            if rows.spread() <= 0 && reach.within(MODEST) {
                let rows = rows.lo as i64;
                return Placement {
                    row: row.clone().offset(rows),
                    column: column.clone().offset(-rows * pitch),
                    wraps: false,
                };
            }
        }
        let (is_exact, [(row, column), _]) = (is_exact(&splits[0]), splits);
        let bounds = column.bounds_in(self.graph);
        if is_exact && bounds.within(MODEST) && bounds.spread() <= layout.bytes.into() {
            Placement { row, column, wraps: true }
        } else {
            whole
        }
    }

    fn split(&self, pitch: i64, rows_in: impl Fn(i64) -> i64) -> (Linear, Linear) {
        let mut row = Linear::constant(self.offset.constant / pitch);
        self.offset.terms.iter().for_each(|&(atom, factor)| row.add_term(atom, rows_in(factor)));
        let column = self.offset.clone().plus(&row, -pitch);
        (row, column)
    }
}

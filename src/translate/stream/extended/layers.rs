//! Makes one stream of the groups that write a buffer.
//!
//! A single group is a stream on its own grid, and as fast as any. Several are laid over each other on a plain grid of
//! cells, where each cell asks every group in turn whether it has an owner there.

use super::groups::Group;
use crate::ir::{Binary, Graph, Input, Interval, Op, ParamId, Query, Storage, Value, Width};
use crate::translate::stream::{Axis, Grid, Output, Stream};

pub fn compose(mut groups: Vec<Group>, buffer: usize) -> Option<Stream> {
    if groups.len() > 1 {
        return layered(groups, buffer);
    }
    let Group { mut graph, param, grid, cell, cells } = groups.pop()?;
    let start = grid.offset(&mut graph);
    let cell_at = |(index, [value, written]): (u32, [Value; 2])| {
        let offset = graph.binary_int(Binary::Add, start, index * cell.bytes());
        let kept = original(&mut graph, param, cell, offset);
        graph.select(written, value, kept)
    };
    let cells = (0..).zip(cells).map(cell_at).collect();
    Some(Stream { graph, cells, outputs: vec![Output { buffer, cell }], grid })
}

fn original(graph: &mut Graph, param: ParamId, width: Width, offset: Value) -> Value {
    let (memory, always) = (graph.input(Input::Memory(Storage::Param(param))), graph.bool(true));
    graph.load(Storage::Param(param), width, memory, offset, always)
}

fn layered(groups: Vec<Group>, buffer: usize) -> Option<Stream> {
    let cell = groups.iter().map(|group| group.cell).min()?;
    let size = i64::from(cell.bytes());
    let bytes = groups.iter().map(|group| group.grid.bytes()).reduce(Interval::hull)?;
    let grid = Grid {
        base: 0,
        element: cell.bytes(),
        axes: vec![Axis { stride: size, ids: bytes.floor_div(size.into()) }],
        has_parts: false,
    };
    let mut graph = Graph::default();
    let (offset, number) = (grid.offset(&mut graph), graph.ranged(Axis::input(0), grid.axes[0].ids));
    let mut value = original(&mut graph, groups[0].param, cell, offset);

    for mut group in groups {
        let narrow = |&[value, written]: &[Value; 2]| {
            (0..group.cell.bytes()).step_by(size as usize).map(move |byte| (value, written, byte))
        };
        let parts: Vec<_> = group.cells.iter().flat_map(narrow).collect();
        let mut roots = vec![];
        for &(value, written, byte) in &parts {
            roots.extend([group.graph.bit_field(value, 8 * byte, 8 * cell.bytes()), written]);
        }
        group.grid.axes.push(Axis { stride: size, ids: Interval::new(0, parts.len() as i64 - 1) });
        group.grid.element = cell.bytes();
        let owner = group.grid.owner_of(&mut graph, number);
        let confine = |(&id, axis): (&Value, &Axis)| {
            let steps = graph.binary_int(Binary::Sub, id, axis.ids.lo as i64);
            let steps = graph.within(steps, axis.ids.spread() as u32);
            graph.binary_int(Binary::Add, steps, axis.ids.lo as i64)
        };
        let ids: Vec<Value> = owner.ids.iter().zip(&group.grid.axes).map(confine).collect();
        graph = group.graph.copy_into(
            graph,
            &mut roots,
            |_| owner.exists,
            |rewriter, old| match rewriter.old[old].op {
                Op::Input(Input::WorkItem(Query::GlobalId, axis)) => Some(ids[usize::from(axis)]),
                _ => None,
            },
        );
        let [new, written] = [0, 1].map(|which| {
            graph.pick(ids[ids.len() - 1], &roots.iter().copied().skip(which).step_by(2).collect::<Vec<_>>())
        });
        let hit = graph.and(owner.exists, written);
        value = graph.select(hit, new, value);
    }
    Some(Stream { graph, cells: vec![value], outputs: vec![Output { buffer, cell }], grid })
}

//! Puts what is known of a launch into the graph.

use crate::check::Checked;
use crate::ir::{Binary, Graph, Input, Op, Query, Rewriter, Storage, Value};
use crate::plan::Launch;
use crate::translate::assumptions::Assumptions;

/// Afterwards a load's offset counts from the start of the buffer, not of the view that the argument is.
pub fn specialise(checked: &Checked, assumptions: &Assumptions, launch: &Launch, roots: &mut [Value]) -> Graph {
    checked.kernel.graph.replace(roots, |rewriter, old| {
        if let Ok(index) = checked.shape.values.binary_search(&old) {
            return Some(rewriter.new.constant(rewriter.old.ty(old), assumptions.shape[index]));
        }
        match rewriter.old[old].op {
            Op::Input(input @ Input::Argument { .. }) => {
                let &(_, range) = assumptions.arguments.iter().find(|known| known.0 == input)?;
                Some(rewriter.new.ranged(input, range))
            }
            Op::Input(input @ Input::WorkItem(Query::GlobalId, axis)) => {
                Some(rewriter.new.ranged(input, launch.range.ids(axis.into())))
            }
            Op::Input(Input::WorkItem(query @ (Query::LocalId | Query::GroupId), axis)) => {
                let (graph, ids) = (&mut rewriter.new, launch.range.ids(axis.into()));
                let id = graph.ranged(Input::WorkItem(Query::GlobalId, axis), ids);
                let steps = graph.binary_int(Binary::Sub, id, ids.lo as i64);
                let size = launch.uniform(Input::WorkItem(Query::LocalSize, axis))?;
                Some(graph.binary_int(if query == Query::LocalId { Binary::RemU } else { Binary::DivU }, steps, size))
            }
            Op::Input(input) => launch.uniform(input).map(|value| rewriter.new.int(value)),
            Op::Load { storage: Storage::Param(param), .. } => Some(match launch.view(param) {
                Some(view) if view.len > 0 => moved_load(rewriter, old, view.offset),
                _ => rewriter.new.int(0),
            }),
            _ => None,
        }
    })
}

fn moved_load(rewriter: &mut Rewriter, old: Value, distance: u32) -> Value {
    let mut node = rewriter.old[old].map(|operand| rewriter.get(operand));
    node.args[1] = rewriter.new.binary_int(Binary::Add, node.args[1], distance);
    rewriter.new.add(node)
}

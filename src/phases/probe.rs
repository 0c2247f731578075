//! Evaluates a value for chosen work-items, as far as their ids decide it. This is range analysis on narrower inputs.

use crate::ir::{Arithmetic, Graph, Input, Interval, Op, Query, Range, Schedule, Type, Value};
use crate::plan::NdRange;

/// Some ids in each dimension.
pub type Ids = [Interval; 3];

pub struct Probe<'a> {
    graph: &'a Graph,
    range: NdRange,
    /// What the value is computed from, in order, and then the value itself.
    needed: Vec<Value>,
    ranges: Vec<Range>,
}

fn is_opaque(graph: &Graph, value: Value) -> bool {
    graph.reads_memory(value) || matches!(graph[value].op, Op::Carried(..) | Op::Result(..))
}

/// All the ids of a box of this size.
pub fn all(size: [u32; 3]) -> Ids {
    size.map(|side| Interval::new(0, side - 1))
}

impl<'a> Probe<'a> {
    pub fn new(graph: &'a Graph, range: NdRange, value: Value) -> Self {
        let needed: Vec<Value> = Schedule::until(graph, [value], |used| is_opaque(graph, used)).values(graph).collect();
        Probe { graph, range, ranges: needed.iter().map(|&used| graph.range(used)).collect(), needed }
    }

    /// The value's range among some work-items of some groups.
    pub fn among(&mut self, groups: Ids, locals: Ids) -> Range {
        let (graph, range) = (self.graph, self.range);
        for (index, &value) in self.needed.iter().enumerate() {
            self.ranges[index] = match graph[value].op {
                Op::Input(input @ Input::WorkItem(query, axis)) if input.is_id() => {
                    let axis = usize::from(axis);
                    let start = groups[axis].scaled(range.group_size()[axis]).plus(Interval::point(range.offset[axis]));
                    Range::Int(match query {
                        Query::LocalId => locals[axis],
                        Query::GroupId => groups[axis],
                        _ => start.plus(locals[axis]).wrapped(Type::I32),
                    })
                }
                _ if graph[value].operands().is_empty() || is_opaque(graph, value) => continue,
                _ => self.range_of_operation(value),
            };
        }
        self.ranges[self.needed.len() - 1]
    }

    fn range_of_operation(&self, value: Value) -> Range {
        let (graph, node) = (self.graph, self.graph[value]);
        let range = |operand: Value| self.ranges[self.needed.partition_point(|&other| other < operand)];
        let bits = |operand: Value| range(operand).constant(graph.ty(operand));
        // The ranges of bitwise operations are loose, even for single numbers.
        if let Op::Binary(op) = node.op
            && !op.is_float()
            && let Some((a, b)) = bits(node.args[0]).zip(bits(node.args[1]))
        {
            let result = Arithmetic::IEEE.binary(op, graph.ty(node.args[0]), a, b);
            return Range::Int(Interval::point(result).wrapped(graph.ty(value)));
        }
        Range::of(graph, node, graph.ty(value), range)
    }

    /// The value's bits for each work-item of a group, where they are the same in all these groups.
    pub fn each_work_item(&mut self, groups: Ids) -> Vec<Option<u64>> {
        let ty = self.graph.ty(self.needed[self.needed.len() - 1]);
        let places = NdRange::places(self.range.group_size());
        places.map(|place| self.among(groups, place.map(Interval::point)).constant(ty)).collect()
    }
}

/// [`Probe::each_work_item`], whichever group it is.
pub fn for_each_local_id(graph: &Graph, range: NdRange, value: Value) -> Vec<Option<u64>> {
    Probe::new(graph, range, value).each_work_item(all(range.group_counts()))
}

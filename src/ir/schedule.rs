//! Finds the nodes that some roots need, and puts each in its loop, in an order in which it can be computed.

use super::{Graph, LoopId, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Any node but a loop's `Carried` and `Result`, which the loop itself defines.
    Value(Value),
    Loop(LoopId),
}

#[derive(Clone, Debug, Default)]
struct Block {
    items: Vec<Item>,
    /// The loop's variables that matter, each with its `Result` if that is used.
    slots: Vec<(usize, Option<Value>)>,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    top: Vec<Item>,
    loops: Vec<Block>,
    live: Vec<bool>,
}

impl Schedule {
    pub fn new(graph: &Graph, roots: impl IntoIterator<Item = Value>) -> Schedule {
        Schedule::until(graph, roots, |_| false)
    }

    /// Like [`new`](Self::new), but does not look at what the `given` values need.
    pub fn until(graph: &Graph, roots: impl IntoIterator<Item = Value>, given: impl Fn(Value) -> bool) -> Schedule {
        let mut live = vec![false; graph.len()];
        let mut pending: Vec<Value> = roots.into_iter().collect();
        while let Some(value) = pending.pop() {
            if std::mem::replace(&mut live[value.index()], true) || given(value) {
                continue;
            }
            match graph[value].op {
                Op::Result(id, slot) => pending.push(graph[id].variables[slot as usize].carried),
                Op::Carried(id, slot) => {
                    let variable = graph[id].variables[slot as usize];
                    pending.extend([variable.init, variable.next, graph[id].enter, graph[id].again]);
                }
                _ => pending.extend(graph[value].operands()),
            }
        }

        let mut schedule = Schedule { top: vec![], loops: vec![Block::default(); graph.loop_count()], live: vec![] };
        for value in graph.values().filter(|value| live[value.index()]) {
            let item = match graph[value].op {
                _ if given(value) => Item::Value(value),
                Op::Carried(id, slot) => {
                    schedule.loops[id.index()].slots.push((slot as usize, None));
                    continue;
                }
                Op::Result(id, slot) => {
                    let slots = &mut schedule.loops[id.index()].slots;
                    let first = slots.iter().all(|(_, result)| result.is_none());
                    let position = slots.partition_point(|&(earlier, _)| earlier < slot as usize);
                    slots[position].1 = Some(value);
                    if !first {
                        continue;
                    }
                    Item::Loop(id)
                }
                _ => Item::Value(value),
            };
            match graph.scope(value) {
                Some(id) => schedule.loops[id.index()].items.push(item),
                None => schedule.top.push(item),
            }
        }
        Schedule { live, ..schedule }
    }

    /// What a loop's body computes, or with `None` what lies outside all loops.
    pub fn items(&self, scope: Option<LoopId>) -> &[Item] {
        scope.map_or(&self.top, |id| &self.loops[id.index()].items)
    }

    /// The indices of a loop's variables that matter, each with its `Result` if that is used.
    pub fn slots(&self, id: LoopId) -> &[(usize, Option<Value>)] {
        &self.loops[id.index()].slots
    }

    /// The loops that lie directly in `scope`.
    pub fn loops(&self, scope: Option<LoopId>) -> impl Iterator<Item = LoopId> {
        self.items(scope).iter().filter_map(|item| match item {
            Item::Loop(id) => Some(*id),
            Item::Value(_) => None,
        })
    }

    pub fn is_live(&self, value: Value) -> bool {
        self.live[value.index()]
    }

    /// Every live value, operands first.
    pub fn values<'a>(&'a self, graph: &Graph) -> impl DoubleEndedIterator<Item = Value> + use<'a> {
        graph.values().filter(|&value| self.is_live(value))
    }
}

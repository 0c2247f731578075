//! Gives each buffer a memory of its own, on the assumption that no two arguments are the same buffer. A load then
//! depends only on the stores to its own buffer, and is free to be shared or to leave a loop.

use rustc_hash::FxHashMap;

use crate::ir::{
    Graph, Input, Kernel, Op, ParamId, Range, Rewriter, Rule, Schedule, Storage, Type, Value, Variability, Variable,
};

pub fn separate_memories(kernel: &mut Kernel) {
    let schedule = Schedule::new(&kernel.graph, kernel.outputs.iter().map(|&(_, memory)| memory));
    let written = kernel.outputs.iter().map(|&(param, _)| param).collect();
    let fixed = fixed_values(&kernel.graph, &schedule);
    let mut rule = Separate { written, fixed, memories: FxHashMap::default() };
    let mut rewriter = Rewriter::new(&kernel.graph, &schedule, Graph::default());
    rewriter.block(&mut rule, None);
    for (index, (_, memory)) in kernel.outputs.iter_mut().enumerate() {
        *memory = rule.each(&mut rewriter.new, *memory)[index];
    }
    kernel.graph = rewriter.new;
}

/// For each value, whether it is computed from the arguments and from what lies at such places in buffers.
fn fixed_values(graph: &Graph, schedule: &Schedule) -> Vec<bool> {
    let mut fixed = vec![false; graph.len()];
    for value in schedule.values(graph) {
        fixed[value.index()] = match graph[value].op {
            Op::Load { .. } => fixed[graph[value].args[1].index()],
            Op::Unary(_) | Op::Binary(_) | Op::Select => graph[value].operands().iter().all(|used| fixed[used.index()]),
            _ => graph.variability(value) < Variability::Varying,
        };
    }
    fixed
}

struct Separate {
    fixed: Vec<bool>,
    written: Vec<ParamId>,
    /// For an old memory, that of each written buffer.
    memories: FxHashMap<Value, Vec<Value>>,
}

impl Separate {
    fn each(&self, graph: &mut Graph, old: Value) -> Vec<Value> {
        let initial = || self.written.iter().map(|&param| graph.input(Input::Memory(Storage::Param(param)))).collect();
        self.memories.get(&old).cloned().unwrap_or_else(initial)
    }
}

impl Rule for Separate {
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        let (Op::Load { storage, .. } | Op::Store { storage, .. }) = rewriter.old[old].op else {
            return rewriter.copy(old);
        };
        let mut memories = self.each(&mut rewriter.new, rewriter.old[old].args[0]);
        let own = self.written.iter().position(|&param| Storage::Param(param) == storage);
        let mut node = rewriter.old[old].map(|operand| rewriter.get(operand));
        node.args[0] = own.map_or_else(|| rewriter.new.input(Input::Memory(storage)), |own| memories[own]);
        // Without its guard, such a load is the same for all work-items, and may be the width of a row.
        if self.fixed[old.index()] && own.is_none() {
            node.args[2] = rewriter.new.bool(true);
        }
        let value = rewriter.new.add(node);
        if let (Op::Store { .. }, Some(own)) = (node.op, own) {
            memories[own] = value;
            self.memories.insert(old, memories);
        }
        value
    }

    fn split(&mut self, rewriter: &mut Rewriter, variable: Variable, old: Value) -> Vec<(Value, Range)> {
        if rewriter.old.ty(old) != Type::Memory {
            return rewriter.whole(variable, old);
        }
        self.each(&mut rewriter.new, old).into_iter().map(|memory| (memory, Range::full(Type::Memory))).collect()
    }

    fn join(&mut self, rewriter: &mut Rewriter, _: Variable, old: Value, parts: &[Value]) {
        if rewriter.old.ty(old) == Type::Memory {
            self.memories.insert(old, parts.to_vec());
        }
        rewriter.bind(old, parts[0]);
    }
}

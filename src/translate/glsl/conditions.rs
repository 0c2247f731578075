//! Keeps a driver from reassociating the arithmetic that only a condition depends on.
//!
//! Mesa spreads an output's `invariant` along assignments alone. It does not reach the condition of a `?:` or a
//! `break`, and an expression that is used once is folded into that condition and loses it. So such comparisons are
//! assigned to components of `bvec4`s, which are never folded, and a dead store ties those to the output.

use super::expression::{component, is_truth};
use crate::ir::{Op, Schedule, Type, Value};
use crate::plan::Computation;

/// The comparisons in question, in order.
pub struct Tests(Vec<Value>);

impl Tests {
    pub fn find(Computation { graph, schedule, .. }: &Computation) -> Tests {
        let conditions = schedule.values(graph).flat_map(|value| match graph[value].op {
            Op::Select if !is_truth(graph, value) => vec![graph[value].args[0]],
            Op::Carried(id, _) => vec![graph[id].enter, graph[id].again],
            _ => vec![],
        });
        let deciding = Schedule::until(graph, conditions, |value| graph.ty(value) != Type::Bool);
        let from_floats =
            schedule.dependents(graph, |value| matches!(graph[value].op, Op::Binary(op) if op.is_float()));
        let is_test = |&value: &Value| {
            from_floats[value.index()] && matches!(graph[value].op, Op::Binary(op) if op.is_comparison())
        };
        Tests(deciding.values(graph).filter(is_test).collect())
    }

    /// The statements that `main` begins with.
    pub fn preamble(&self, output: &str, texel: &str) -> Vec<String> {
        let declare = |index| format!("bvec4 tests{index} = bvec4(false); {output} = {texel}(tests{index});");
        let remark =
            (!self.0.is_empty()).then(|| "// These stores make the tests as invariant as the output.".to_string());
        remark.into_iter().chain((0..self.0.len().div_ceil(4)).map(declare)).collect()
    }

    /// Where a value is kept, if it is one of them.
    pub fn place(&self, value: Value) -> Option<String> {
        let index = self.0.binary_search(&value).ok()? as u32;
        Some(format!("tests{}.{}", index / 4, component(index)))
    }
}

//! The algebra that is applied to each node as it is built.
//!
//! Every rule is exact: floats are never reassociated. Rules build only smaller or more canonical nodes, so they end.

mod division;
mod float;
mod integer;
mod logic;
#[cfg(test)]
mod tests;

use super::{Arithmetic, Graph, Interval, Node, Op, Type, Unary, Value};

impl Graph {
    pub(super) fn simplify(&mut self, node: Node) -> Option<Value> {
        let [a, b, c, d] = node.args;
        match node.op {
            Op::Unary(op) => match self.as_const(a) {
                Some(bits) => Some(self.constant(op.signature().1, Arithmetic::IEEE.unary(op, bits))),
                None if op == Unary::Not => self.simplify_not(a),
                None if [op.signature().0, op.signature().1].contains(&Type::F32) => self.simplify_float_unary(op, a),
                None => self.simplify_resize(op, a),
            },
            Op::Binary(op) => match (self.ty(a), self.as_const(a), self.as_const(b)) {
                (ty, Some(left), Some(right)) => {
                    let result = if op.is_comparison() { Type::Bool } else { ty };
                    Some(self.constant(result, Arithmetic::IEEE.binary(op, ty, left, right)))
                }
                (Type::Bool, ..) => self.simplify_logic(op, a, b),
                (Type::F32, ..) => self.simplify_float_binary(op, a, b),
                _ => self.simplify_integer(op, a, b),
            },
            Op::Select => self.simplify_select(a, b, c),
            Op::Load { .. } if self.as_bool(c) == Some(false) => Some(self.int(0)),
            Op::Store { .. } | Op::Atomic { .. } if self.as_bool(d) == Some(false) => Some(a),
            Op::Previous if self.as_bool(b) == Some(false) => Some(self.int(0)),
            Op::Barrier { .. } if self.as_bool(b) == Some(false) => Some(a),
            Op::Within { limit } if self.unsigned(a).within(Interval::new(0, limit)) => Some(a),
            _ => None,
        }
    }

    /// Moves `apply` into both arms of a select between constants, where it folds.
    fn through_constant_select(&mut self, value: Value, apply: impl Fn(&mut Graph, Value) -> Value) -> Option<Value> {
        let [condition, a, b, _] = self[value].args;
        if self[value].op != Op::Select || self.as_const(a).is_none() || self.as_const(b).is_none() {
            return None;
        }
        let (a, b) = (apply(self, a), apply(self, b));
        Some(self.select(condition, a, b))
    }
}

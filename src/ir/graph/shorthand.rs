//! Short ways to recognise a node and to build one.

use super::{Graph, Value};
use crate::ir::{Binary, Input, Interval, Linear, Node, Op, Type, Unary};

impl Graph {
    /// A constant's bits, zero-extended.
    pub fn as_const(&self, value: Value) -> Option<u64> {
        match self[value].op {
            Op::Const(_, bits) => Some(bits),
            _ => None,
        }
    }

    /// An integer constant, sign-extended.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        self.as_const(value).map(|bits| self.ty(value).sign_extend(bits))
    }

    pub fn as_bool(&self, value: Value) -> Option<bool> {
        self.as_const(value).map(|bits| bits != 0)
    }

    pub fn as_float(&self, value: Value) -> Option<f32> {
        self.as_const(value).map(|bits| f32::from_bits(bits as u32))
    }

    /// The number of an [`Input::Axis`].
    pub fn as_axis(&self, value: Value) -> Option<usize> {
        match self[value].op {
            Op::Input(Input::Axis(number)) => Some(number.into()),
            _ => None,
        }
    }

    pub fn is_id(&self, value: Value) -> bool {
        matches!(self[value].op, Op::Input(input) if input.is_id())
    }

    pub fn as_unary(&self, value: Value, op: Unary) -> Option<Value> {
        (self[value].op == Op::Unary(op)).then(|| self[value].args[0])
    }

    pub fn as_binary(&self, value: Value, op: Binary) -> Option<(Value, Value)> {
        (self[value].op == Op::Binary(op)).then(|| (self[value].args[0], self[value].args[1]))
    }

    /// The operands of `value op constant`.
    pub fn as_binary_const(&self, value: Value, op: Binary) -> Option<(Value, i64)> {
        let (left, right) = self.as_binary(value, op)?;
        Some((left, self.as_int(right)?))
    }

    /// Whether one integer is minus the other.
    pub fn is_negation(&self, a: Value, b: Value) -> bool {
        self.ty(a) == Type::I32 && Linear::of(self, a).plus(&Linear::of(self, b), 1).as_constant() == Some(0)
    }

    pub fn unary(&mut self, op: Unary, operand: Value) -> Value {
        self.add(Node::new(Op::Unary(op), &[operand]))
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.add(Node::new(Op::Binary(op), &[left, right]))
    }

    /// `left op constant`, for an integer of either width.
    pub fn binary_int(&mut self, op: Binary, left: Value, constant: impl Into<i64>) -> Value {
        let right = self.constant(self.ty(left), constant.into() as u64);
        self.binary(op, left, right)
    }

    pub fn binary_float(&mut self, op: Binary, left: Value, constant: f32) -> Value {
        let right = self.float(constant);
        self.binary(op, left, right)
    }

    pub fn not(&mut self, condition: Value) -> Value {
        self.unary(Unary::Not, condition)
    }

    pub fn and(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::And, left, right)
    }

    pub fn or(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::Or, left, right)
    }

    /// That each condition has its truth: the reverse of [`conjuncts`](Self::conjuncts).
    pub fn all_of(&mut self, conjuncts: &[(Value, bool)]) -> Value {
        conjuncts.iter().fold(self.bool(true), |all, &(condition, truth)| {
            let holds = if truth { condition } else { self.not(condition) };
            self.and(all, holds)
        })
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.add(Node::new(Op::Select, &[condition, if_true, if_false]))
    }

    /// Whether a signed `I32` lies in a range.
    pub fn is_within(&mut self, value: Value, range: Interval) -> Value {
        if range.is_empty() {
            return self.bool(false);
        }
        let (first, last) = (self.int(range.lo as i64), self.int(range.hi as i64));
        let (is_below, is_above) = (self.binary(Binary::LtS, value, first), self.binary(Binary::LtS, last, value));
        let is_outside = self.or(is_below, is_above);
        self.not(is_outside)
    }

    /// 1 or 0 as an `I32`.
    pub fn bool_to_int(&mut self, condition: Value) -> Value {
        let (one, zero) = (self.int(1), self.int(0));
        self.select(condition, one, zero)
    }

    /// `options[index]`, as a tree of selects. An index out of range gives one of the ends.
    pub fn pick(&mut self, index: Value, options: &[Value]) -> Value {
        self.pick_from(index, 0, options)
    }

    fn pick_from(&mut self, index: Value, first: usize, options: &[Value]) -> Value {
        let (low, high) = options.split_at(options.len() / 2);
        if low.is_empty() {
            return high[0];
        }
        let middle = first + low.len();
        let below = self.binary_int(Binary::LtS, index, middle as i64);
        let (low, high) = (self.pick_from(index, first, low), self.pick_from(index, middle, high));
        self.select(below, low, high)
    }

    /// `width` bits of an `I32`, from bit `first` on.
    pub fn bit_field(&mut self, value: Value, first: u32, width: u32) -> Value {
        let shifted = self.binary_int(Binary::ShrU, value, first);
        self.binary_int(Binary::And, shifted, (1i64 << width) - 1)
    }

    /// The `I32` whose bits are the low `width` bits of each field, the first field lowest.
    pub fn join_fields(&mut self, fields: &[Value], width: u32) -> Value {
        let mut joined = self.int(0);
        for (index, &field) in (0..).zip(fields) {
            let field = self.bit_field(field, 0, width);
            let placed = self.binary_int(Binary::Shl, field, index * width);
            joined = self.binary(Binary::Add, joined, placed);
        }
        joined
    }

    /// An `F32`'s bits, or an `I32` as it is.
    pub fn bits_of(&mut self, value: Value) -> Value {
        if self.ty(value) == Type::F32 { self.unary(Unary::ToBits, value) } else { value }
    }

    /// An `I32` that lies in a range whenever the result matters.
    pub fn confined(&mut self, value: Value, range: Interval) -> Value {
        let steps = self.binary_int(Binary::Sub, value, range.lo as i64);
        let steps = self.within(steps, range.spread() as u32);
        self.binary_int(Binary::Add, steps, range.lo as i64)
    }

    pub fn within(&mut self, value: Value, limit: u32) -> Value {
        self.add(Node::new(Op::Within { limit }, &[value]))
    }
}

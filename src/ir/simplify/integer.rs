//! Rules for integers. Constants move outwards in sums, so that `4 * x + 1` and `4 * x + 2` share their product, and
//! an `I64` whose range fits becomes an `I32`.

use crate::ir::Binary::{self, Add, And, DivS, DivU, Eq, LtS, LtU, MaxS, MaxU, MinS, MinU, Mul, Or};
use crate::ir::Binary::{RemS, RemU, Shl, ShrS, ShrU, Sub, Xor};
use crate::ir::{Graph, Interval, Linear, Node, Op, Range, Type, Unary, Value};

impl Graph {
    pub(super) fn simplify_integer(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        if self.as_const(b).is_some()
            && let Some(folded) = self.through_constant_select(a, |graph, arm| graph.binary(op, arm, b))
        {
            return Some(folded);
        }
        if self.as_const(a).is_some()
            && let Some(folded) = self.through_constant_select(b, |graph, arm| graph.binary(op, a, arm))
        {
            return Some(folded);
        }
        let simpler = match op {
            Add | Sub | Mul => self.simplify_ring(op, a, b),
            And | Or | Xor => self.simplify_bitwise(op, a, b),
            Shl | ShrS | ShrU => self.simplify_shift(op, a, b),
            DivS | DivU | RemS | RemU => self.simplify_division(op, a, b),
            _ => self.simplify_ordering(op, a, b),
        };
        simpler.or_else(|| self.narrow_long(op, a, b))
    }

    fn simplify_ring(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        let (offset_a, offset_b) = (self.as_binary_const(a, Add), self.as_binary_const(b, Add));
        match (op, self.as_int(b)) {
            (Add | Sub, Some(0)) | (Mul, Some(1)) => Some(a),
            (Sub, Some(c)) => Some(self.binary_int(Add, a, c.wrapping_neg())),
            (Add, Some(c)) => offset_a.map(|(x, first)| self.binary_int(Add, x, first.wrapping_add(c))),
            (Mul, Some(c)) => match offset_a {
                // Large constants stay inside, where the range of the sum may be smaller than those of its terms.
                Some((x, offset)) if offset.unsigned_abs() <= 1 << 16 => {
                    let product = self.binary(Mul, x, b);
                    Some(self.binary_int(Add, product, offset.wrapping_mul(c)))
                }
                _ => self.as_binary_const(a, Mul).map(|(x, first)| self.binary_int(Mul, x, first.wrapping_mul(c))),
            },
            (Sub, _) if a == b => Some(self.constant(self.ty(a), 0)),
            (Add | Sub, _) if offset_a.is_some() || offset_b.is_some() => {
                let ((x, c), (y, d)) = (offset_a.unwrap_or((a, 0)), offset_b.unwrap_or((b, 0)));
                let varying = self.binary(op, x, y);
                Some(self.binary_int(Add, varying, if op == Add { c.wrapping_add(d) } else { c.wrapping_sub(d) }))
            }
            // `group * size + local` is the global id again.
            (Add, _) if [a, b].iter().any(|&term| self.as_remainder(term).is_some()) => {
                let (remainder, product) = if self.as_remainder(a).is_some() { (a, b) } else { (b, a) };
                let ((quotient, factor), parts) = (self.as_binary_const(product, Mul)?, self.as_remainder(remainder)?);
                (factor == parts.1 && self.as_quotient(quotient) == Some(parts)).then_some(parts.0)
            }
            (Sub, _) => match self.as_binary(a, Add)? {
                (x, y) if x == b => Some(y),
                (x, y) => (y == b).then_some(x),
            },
            _ => None,
        }
    }

    fn simplify_bitwise(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        let ty = self.ty(a);
        match (op, self.as_int(b)) {
            (And | Or, _) if a == b => return Some(a),
            (Xor, _) if a == b => return Some(self.constant(ty, 0)),
            (And, Some(-1)) | (Or | Xor, Some(0)) => return Some(a),
            (Or, Some(-1)) => return Some(b),
            _ => {}
        }
        // A vector comparison gives masks of all ones or none.
        for (mask, other) in [(a, b), (b, a)] {
            let [_, first, second, _] = self[mask].args;
            if op != Xor
                && [first, second].iter().all(|&arm| matches!(self.as_int(arm), Some(0 | -1)))
                && let Some(selected) = self.through_constant_select(mask, |graph, arm| graph.binary(op, other, arm))
            {
                return Some(selected);
            }
        }
        let (bits_a, bits_b) = (self.possible_bits(a), self.possible_bits(b));
        if bits_a & bits_b == 0 {
            return Some(if op == And { self.constant(ty, 0) } else { self.binary(Add, a, b) });
        }
        let mask = self.as_const(b)?;
        if let Some((x, first)) = self.as_binary(a, op).filter(|&(_, first)| self.as_const(first).is_some()) {
            let both = self.binary(op, first, b);
            return Some(self.binary(op, x, both));
        }
        match op {
            And if bits_a & !mask == 0 => Some(a),
            And if ty == Type::I32 && mask & (mask + 1) == 0 => self.reduce(a, mask as i64 + 1),
            _ => None,
        }
    }

    /// A mask of the bits that may be set in an integer.
    pub fn possible_bits(&self, value: Value) -> u64 {
        let up_to_highest = u64::MAX.checked_shr((self.unsigned(value).hi as u64).leading_zeros()).unwrap_or(0);
        let [_, right, ..] = self[value].args;
        let pattern = match (self[value].op, self.as_const(right)) {
            (Op::Const(_, bits), _) | (Op::Binary(And), Some(bits)) => bits,
            (Op::Binary(Mul), Some(factor)) => factor | factor.wrapping_neg(),
            _ => u64::MAX,
        };
        up_to_highest & pattern
    }

    fn simplify_shift(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        let ty = self.ty(a);
        if op == ShrS && self.signed(a).lo >= 0 {
            return Some(self.binary(ShrU, a, b));
        }
        let written = self.as_const(b)?;
        let count = (written % u64::from(ty.bits())) as i64;
        match op {
            _ if count == 0 => Some(a),
            Shl => Some(self.binary_int(Mul, a, 1i64 << count)),
            _ if written != count as u64 => Some(self.binary_int(op, a, count)),
            _ => match self.as_binary_const(a, op) {
                Some((x, first)) if first + count < ty.bits().into() => Some(self.binary_int(op, x, first + count)),
                _ if ty == Type::I32 && count < 31 => self.divide(a, 1 << count, op == ShrS),
                _ => None,
            },
        }
    }

    /// Comparisons, minima and maxima.
    fn simplify_ordering(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        // `(inside ? index : -1) >= 0` is `inside && index >= 0`.
        let [condition, first, second, _] = self[a].args;
        let is_constant = |value| self.as_const(value).is_some();
        if op.is_comparison()
            && self[a].op == Op::Select
            && is_constant(b)
            && (is_constant(first) || is_constant(second))
        {
            let other = if is_constant(first) { second } else { first };
            if self[other].op != Op::Select {
                let (first, second) = (self.binary(op, first, b), self.binary(op, second, b));
                return Some(self.select(condition, first, second));
            }
        }
        let ty = self.ty(a);
        let (left, right) = (self.signed(a), self.signed(b));
        if left.lo >= 0 && right.lo >= 0 && matches!(op, LtU | MinU | MaxU) {
            let signed = if op == LtU {
                LtS
            } else if op == MinU {
                MinS
            } else {
                MaxS
            };
            return Some(self.binary(signed, a, b));
        }
        let exact = |value| self.range(value).int().read_as(op.is_signed(), ty);
        let mut difference = exact(a).plus(exact(b).scaled(-1));
        if ty == Type::I32 && difference.within(Interval::full(ty)) {
            let cancelled = Linear::of(self, a).plus(&Linear::of(self, b), -1);
            difference = difference.intersect(cancelled.bounds_in(self).signed(ty));
            if op == Eq
                && cancelled.stride() > 1
                && cancelled.constant % (1 << cancelled.stride().trailing_zeros()) != 0
            {
                return Some(self.bool(false));
            }
        }
        if a == b {
            difference = Interval::point(0);
        }
        match op {
            MinS | MinU | MaxS | MaxU if difference.hi <= 0 => Some(if matches!(op, MinS | MinU) { a } else { b }),
            MinS | MinU | MaxS | MaxU if difference.lo >= 0 => Some(if matches!(op, MinS | MinU) { b } else { a }),
            LtS | LtU if difference.hi < 0 || difference.lo >= 0 => Some(self.bool(difference.hi < 0)),
            Eq if !difference.contains(0) || difference.spread() == 0 => Some(self.bool(difference.contains(0))),
            // With the constants on one side, the lanes of a fragment share the other.
            LtS if self.as_const(a).is_some() => {
                let below = self.binary_int(LtS, b, self.as_int(a)? + 1);
                Some(self.not(below))
            }
            LtS => {
                let ((x, offset), bound) = (self.as_binary_const(a, Add)?, self.as_int(b)?);
                let (all, moved) = (Interval::full(ty), i128::from(bound) - i128::from(offset));
                let is_exact = self.signed(x).plus(Interval::point(offset)).within(all) && all.contains(moved);
                let is_counter = matches!(self[x].op, Op::Carried(..));
                (is_exact && !is_counter).then(|| self.binary_int(LtS, x, moved as i64))
            }
            Eq => {
                let constant = self.as_int(b)?;
                if let Some((x, offset)) = self.as_binary_const(a, Add) {
                    return Some(self.binary_int(Eq, x, constant.wrapping_sub(offset)));
                }
                let (x, factor) = self.as_binary_const(a, Mul).filter(|&(_, factor)| factor > 0)?;
                let is_exact = self.signed(x).scaled(factor).within(Interval::full(ty));
                is_exact.then(|| {
                    if constant % factor == 0 { self.binary_int(Eq, x, constant / factor) } else { self.bool(false) }
                })
            }
            _ => None,
        }
    }

    /// Does an `I64` operation in 32 bits, if its operands and its result fit.
    fn narrow_long(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        if self.ty(a) != Type::I64 {
            return None;
        }
        let node = Node::new(Op::Binary(op), &[a, b]);
        let result = Range::of(self, node, Type::I64, |operand| self.range(operand)).int();
        let is_ring = matches!(op, Add | Sub | Mul | And | Or | Xor);
        let is_shift = matches!(op, Shl | ShrS | ShrU);
        let fit = |room: Interval| {
            let operands = self.signed(a).within(room) && self.signed(b).within(room);
            (is_ring || operands) && result.within(room) && (!is_shift || self.unsigned(b).hi < 32)
        };
        let extend = match op {
            _ if fit(Interval::new(0, i32::MAX)) => Unary::ExtendS,
            _ if (is_ring || op.is_signed() || op == Eq) && fit(Interval::full(Type::I32)) => Unary::ExtendS,
            _ if !op.is_signed() && fit(Interval::new(0, u32::MAX)) => Unary::ExtendU,
            _ => return None,
        };
        let (a, b) = (self.unary(Unary::Narrow, a), self.unary(Unary::Narrow, b));
        let narrow = self.binary(op, a, b);
        Some(if op.is_comparison() { narrow } else { self.unary(extend, narrow) })
    }

    pub(super) fn simplify_resize(&mut self, op: Unary, value: Value) -> Option<Value> {
        match op {
            Unary::ExtendU if self.signed(value).lo >= 0 => Some(self.unary(Unary::ExtendS, value)),
            Unary::Narrow => self.narrow_within(value, 12),
            _ => None,
        }
    }

    /// The low word of an `I64`, computed from the low words of its operands.
    fn narrow_within(&mut self, value: Value, depth: u32) -> Option<Value> {
        let [a, b, c, _] = self[value].args;
        match self[value].op {
            Op::Const(_, bits) => Some(self.int(bits as i64)),
            Op::Unary(Unary::ExtendS | Unary::ExtendU) => Some(a),
            Op::Binary(op @ (Add | Sub | Mul | And | Or | Xor)) => {
                let (a, b) = (self.low_word(a, depth.checked_sub(1)?), self.low_word(b, depth - 1));
                Some(self.binary(op, a, b))
            }
            Op::Select => {
                let (b, c) = (self.low_word(b, depth.checked_sub(1)?), self.low_word(c, depth - 1));
                Some(self.select(a, b, c))
            }
            _ => None,
        }
    }

    fn low_word(&mut self, value: Value, depth: u32) -> Value {
        let node = Node::new(Op::Unary(Unary::Narrow), &[value]);
        self.add_with(node, |graph| graph.narrow_within(value, depth))
    }
}

//! Relates the quotients that take an id apart, as in `x = i % w, y = i / w % h, z = i / (w * h)`.
//!
//! These identities hold only if the product of the divisors does not wrap, so each comes with that as its premise.

use crate::ir::{Binary, Graph, Type, Unary, Value, Variability};

/// Another spelling of a quotient, which is right where the premise holds. The premise is uniform.
pub struct Respelling {
    pub value: Value,
    pub premise: Value,
}

pub fn respell(graph: &mut Graph, value: Value) -> Option<Respelling> {
    if graph.ty(value) != Type::I32 {
        return None;
    }
    [SIGNED, UNSIGNED]
        .iter()
        .find_map(|kind| kind.of_quotient(graph, value).or_else(|| kind.of_remainder(graph, value)))
}

struct Division {
    quotient: Binary,
    remainder: Binary,
    extend: Unary,
}

const SIGNED: Division = Division { quotient: Binary::DivS, remainder: Binary::RemS, extend: Unary::ExtendS };
const UNSIGNED: Division = Division { quotient: Binary::DivU, remainder: Binary::RemU, extend: Unary::ExtendU };

impl Division {
    /// `a / b / c` is `a / (b * c)`.
    fn of_quotient(&self, graph: &mut Graph, value: Value) -> Option<Respelling> {
        let (inner, c) = self.operands(graph, value, self.quotient)?;
        let (a, b) = self.operands(graph, inner, self.quotient)?;
        let product = graph.binary(Binary::Mul, b, c);
        Some(Respelling { value: graph.binary(self.quotient, a, product), premise: self.is_exact(graph, b, c) })
    }

    /// `a % (b * c) / b` is `a / b - a / (b * c) * c`.
    fn of_remainder(&self, graph: &mut Graph, value: Value) -> Option<Respelling> {
        let (inner, b) = self.operands(graph, value, self.quotient)?;
        let (a, product) = self.operands(graph, inner, self.remainder)?;
        let c = match graph.as_binary(product, Binary::Mul) {
            Some((left, right)) if left == b => right,
            Some((left, right)) if right == b => left,
            _ => {
                let (product, b) = (graph.as_int(product)?, graph.as_int(b).filter(|&b| b > 0)?);
                (product > 0 && product % b == 0).then(|| graph.int(product / b))?
            }
        };
        let [rows, slices] = [b, product].map(|divisor| graph.binary(self.quotient, a, divisor));
        let skipped = graph.binary(Binary::Mul, slices, c);
        Some(Respelling { value: graph.binary(Binary::Sub, rows, skipped), premise: self.is_exact(graph, b, c) })
    }

    /// The dividend and the uniform divisor of `op`. The simplifier may have made it unsigned, or a shift or a mask.
    fn operands(&self, graph: &mut Graph, value: Value, op: Binary) -> Option<(Value, Value)> {
        let (unsigned, by_power) = if op == self.quotient {
            let shift = graph.as_binary_const(value, Binary::ShrU).filter(|(_, bits)| (0..31).contains(bits));
            (Binary::DivU, shift.map(|(a, bits)| (a, 1 << bits)))
        } else {
            let mask = graph.as_binary_const(value, Binary::And);
            (
                Binary::RemU,
                mask.map(|(a, mask)| (a, mask + 1)).filter(|&(_, power)| power > 0 && power.count_ones() == 1),
            )
        };
        let operands = graph.as_binary(value, op).or_else(|| {
            let (a, b) =
                graph.as_binary(value, unsigned).or_else(|| by_power.map(|(a, power)| (a, graph.int(power))))?;
            (op == unsigned || graph.signed(a).lo >= 0 && graph.signed(b).lo >= 0).then_some((a, b))
        });
        operands.filter(|&(_, divisor)| graph.variability(divisor) != Variability::Varying)
    }

    fn is_exact(&self, graph: &mut Graph, b: Value, c: Value) -> Value {
        let product = graph.binary(Binary::Mul, b, c);
        let [b, c, product] = [b, c, product].map(|value| graph.unary(self.extend, value));
        let exact = graph.binary(Binary::Mul, b, c);
        graph.binary(Binary::Eq, product, exact)
    }
}

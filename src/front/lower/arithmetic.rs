//! C's operators and conversions on one scalar, as IR operations.

use super::leaf::held_in;
use crate::front::tree::{Operator, Rounding};
use crate::front::types::Scalar;
use crate::ir::{Binary, Graph, Interval, Type, Unary, Value};

/// Brings an `I32` back into the range of a narrower type.
pub fn wrap(graph: &mut Graph, scalar: Scalar, value: Value) -> Value {
    let (least, greatest) = scalar.limits();
    if scalar.size() >= 4 || scalar == Scalar::Bool || graph.signed(value).within(Interval::new(least, greatest)) {
        return value;
    }
    // A bias and a mask stay small, where a pair of shifts would need all 32 bits.
    let biased = graph.binary_int(Binary::Sub, value, least as i64);
    let masked = graph.binary_int(Binary::And, biased, (greatest - least) as i64);
    graph.binary_int(Binary::Add, masked, least as i64)
}

pub fn negate(graph: &mut Graph, scalar: Scalar, value: Value) -> Value {
    match scalar {
        Scalar::Float => graph.unary(Unary::FNeg, value),
        Scalar::Half => graph.binary_int(Binary::Xor, value, 0x8000),
        _ => {
            let zero = graph.constant(held_in(scalar), 0);
            binary(graph, Operator::Sub, scalar, zero, value)
        }
    }
}

pub fn complement(graph: &mut Graph, scalar: Scalar, value: Value) -> Value {
    if scalar == Scalar::Bool {
        return graph.not(value);
    }
    let ones = graph.constant(held_in(scalar), scalar.wrap(-1) as u64);
    graph.binary(Binary::Sub, ones, value)
}

pub fn binary(graph: &mut Graph, operator: Operator, scalar: Scalar, a: Value, b: Value) -> Value {
    if scalar == Scalar::Half {
        let (a, b) = (graph.unary(Unary::HalfToFloat, a), graph.unary(Unary::HalfToFloat, b));
        let result = binary(graph, operator, Scalar::Float, a, b);
        return if operator.is_comparison() { result } else { graph.unary(Unary::FloatToHalf, result) };
    }
    // The narrow unsigned types are never negative, so they can use the signed operations.
    let pick = |float, signed, unsigned| match scalar {
        Scalar::Float => float,
        Scalar::Uint | Scalar::Ulong => unsigned,
        _ => signed,
    };
    let op = match operator {
        Operator::Greater => return binary(graph, Operator::Less, scalar, b, a),
        Operator::GreaterEqual => return binary(graph, Operator::LessEqual, scalar, b, a),
        Operator::LessEqual if scalar == Scalar::Float => Binary::FLe,
        Operator::LessEqual | Operator::NotEqual => {
            let opposite = if operator == Operator::NotEqual { Operator::Equal } else { Operator::Greater };
            let opposite = binary(graph, opposite, scalar, a, b);
            return graph.not(opposite);
        }
        Operator::Less => pick(Binary::FLt, Binary::LtS, Binary::LtU),
        Operator::Equal => pick(Binary::FEq, Binary::Eq, Binary::Eq),
        Operator::Add => pick(Binary::FAdd, Binary::Add, Binary::Add),
        Operator::Sub => pick(Binary::FSub, Binary::Sub, Binary::Sub),
        Operator::Mul => pick(Binary::FMul, Binary::Mul, Binary::Mul),
        Operator::Div => pick(Binary::FDiv, Binary::DivS, Binary::DivU),
        Operator::Min => pick(Binary::FMin, Binary::MinS, Binary::MinU),
        Operator::Max => pick(Binary::FMax, Binary::MaxS, Binary::MaxU),
        Operator::Rem => pick(Binary::RemS, Binary::RemS, Binary::RemU),
        Operator::Shr => pick(Binary::ShrS, Binary::ShrS, Binary::ShrU),
        Operator::Shl => Binary::Shl,
        Operator::And => Binary::And,
        Operator::Or => Binary::Or,
        Operator::Xor => Binary::Xor,
    };
    let is_narrow_shift = matches!(operator, Operator::Shl | Operator::Shr) && scalar.size() < 4;
    let b = if is_narrow_shift { graph.binary_int(Binary::And, b, 8 * scalar.size() - 1) } else { b };
    let result = graph.binary(op, a, b);
    if op.is_comparison() { result } else { wrap(graph, scalar, result) }
}

/// A cast. The parser has turned those between floats and 64-bit integers into calls.
pub fn convert(graph: &mut Graph, from: Scalar, to: Scalar, value: Value) -> Value {
    match (from, to) {
        _ if from == to => value,
        (_, Scalar::Bool) => {
            let zero = graph.constant(held_in(from), 0);
            binary(graph, Operator::NotEqual, from, value, zero)
        }
        (Scalar::Bool, _) => from_truth(graph, to, value, 1),
        (Scalar::Half, _) => {
            let float = graph.unary(Unary::HalfToFloat, value);
            convert(graph, Scalar::Float, to, float)
        }
        (_, Scalar::Half) => {
            let float = convert(graph, from, Scalar::Float, value);
            graph.unary(Unary::FloatToHalf, float)
        }
        (Scalar::Uint, Scalar::Float) => graph.unary(Unary::UintToFloat, value),
        (_, Scalar::Float) => graph.unary(Unary::IntToFloat, value),
        (Scalar::Float, Scalar::Uint) => graph.unary(Unary::FloatToUint, value),
        _ => {
            let resized = match (held_in(from), held_in(to)) {
                (Type::F32, _) => graph.unary(Unary::FloatToInt, value),
                (Type::I64, Type::I32) => graph.unary(Unary::Narrow, value),
                (Type::I32, Type::I64) if from == Scalar::Uint => graph.unary(Unary::ExtendU, value),
                (Type::I32, Type::I64) => graph.unary(Unary::ExtendS, value),
                _ => value,
            };
            wrap(graph, to, resized)
        }
    }
}

/// `truth ? if_true : 0`.
pub fn from_truth(graph: &mut Graph, to: Scalar, truth: Value, if_true: i64) -> Value {
    let (if_true, zero) = (graph.int(if_true), graph.constant(held_in(to), 0));
    let if_true = convert(graph, Scalar::Int, to, if_true);
    graph.select(truth, if_true, zero)
}

/// A float rounded to a whole number.
pub fn round(graph: &mut Graph, rounding: Rounding, value: Value) -> Value {
    match rounding {
        Rounding::NearestEven => graph.unary(Unary::Rint, value),
        Rounding::Zero => graph.unary(Unary::Trunc, value),
        Rounding::Down => graph.unary(Unary::Floor, value),
        Rounding::Up => [Unary::FNeg, Unary::Floor, Unary::FNeg].into_iter().fold(value, |x, op| graph.unary(op, x)),
    }
}

/// `convert_*_sat` of an integer.
pub fn saturate_integer(graph: &mut Graph, from: Scalar, to: Scalar, mut value: Value) -> Value {
    let (own, wanted) = (from.limits(), to.limits());
    for (operator, bound, binds) in
        [(Operator::Max, wanted.0, wanted.0 > own.0), (Operator::Min, wanted.1, wanted.1 < own.1)]
    {
        if binds {
            let bound = graph.constant(held_in(from), bound as u64);
            value = binary(graph, operator, from, value, bound);
        }
    }
    convert(graph, from, to, value)
}

/// `convert_*_sat` of a float, to at most 32 bits. NaN gives 0.
pub fn saturate_float(graph: &mut Graph, to: Scalar, rounding: Rounding, value: Value) -> Value {
    let (least, greatest) = to.limits();
    // `FMax` turns NaN into its second operand, which is right where that is 0.
    let (is_number, zero) = (graph.binary(Binary::FEq, value, value), graph.float(0.0));
    let number = if to.is_signed() { graph.select(is_number, value, zero) } else { value };

    // The bounds are whole, so clamping may come before rounding, which then sees only small values.
    let top = if to.size() < 4 { greatest as f32 } else { (greatest as f32).next_down() };
    let above = graph.binary_float(Binary::FMax, number, least as f32);
    let clamped = graph.binary_float(Binary::FMin, above, top);
    let whole = if rounding == Rounding::Zero { clamped } else { round(graph, rounding, clamped) };
    let integer = convert(graph, Scalar::Float, to, whole);
    if to.size() < 4 {
        return integer;
    }
    let (top, greatest) = (graph.float(top), graph.int(greatest as i64));
    let overflows = graph.binary(Binary::FLt, top, value);
    graph.select(overflows, greatest, integer)
}

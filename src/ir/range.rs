//! What is known of a value without running the kernel, and how each operation passes that on.

use std::fmt::{self, Display, Formatter};

use super::{Binary, ChannelKind, Graph, Input, Node, Op, Query, Type, Unary, Value};

/// The integers `lo..=hi`.
///
/// As a value's range it says that one of them is congruent to the value modulo 2^width. So it needs no sign, and
/// addition and multiplication are plain interval arithmetic however they wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub lo: i128,
    pub hi: i128,
}

impl Interval {
    pub fn new(lo: impl Into<i128>, hi: impl Into<i128>) -> Interval {
        Interval { lo: lo.into(), hi: hi.into() }
    }

    pub fn point(value: impl Into<i128>) -> Interval {
        let value = value.into();
        Interval::new(value, value)
    }

    pub fn full(ty: Type) -> Interval {
        let half = 1i128 << (ty.bits() - 1);
        if ty == Type::Bool { Interval::new(0, 1) } else { Interval::new(-half, half - 1) }
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn within(self, outer: Interval) -> bool {
        outer.lo <= self.lo && self.hi <= outer.hi
    }

    pub fn contains(self, value: i128) -> bool {
        self.lo <= value && value <= self.hi
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> i128 {
        self.lo.saturating_abs().max(self.hi.saturating_abs())
    }

    pub fn spread(self) -> i128 {
        self.hi.saturating_sub(self.lo)
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    pub fn intersect(self, other: Interval) -> Interval {
        Interval::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    pub fn plus(self, other: Interval) -> Interval {
        Interval::new(self.lo.saturating_add(other.lo), self.hi.saturating_add(other.hi))
    }

    pub fn times(self, other: Interval) -> Interval {
        self.corners(other, i128::saturating_mul)
    }

    pub fn scaled(self, factor: impl Into<i128>) -> Interval {
        self.times(Interval::point(factor))
    }

    /// Divided by a positive number, rounding down.
    pub fn floor_div(self, divisor: i128) -> Interval {
        Interval::new(self.lo.div_euclid(divisor), self.hi.div_euclid(divisor))
    }

    fn corners(self, other: Interval, f: impl Fn(i128, i128) -> i128) -> Interval {
        let corners = [f(self.lo, other.lo), f(self.lo, other.hi), f(self.hi, other.lo), f(self.hi, other.hi)];
        corners.map(Interval::point).into_iter().fold(Interval::point(corners[0]), Interval::hull)
    }

    /// The same values modulo 2^width, moved to begin in the signed range.
    pub fn wrapped(self, ty: Type) -> Interval {
        let full = Interval::full(ty);
        if self.spread() >= full.spread() || self.magnitude() == i128::MAX {
            return full;
        }
        let lo = (self.lo - full.lo).rem_euclid(1 << ty.bits()) + full.lo;
        Interval::new(lo, lo + self.spread())
    }

    /// The bounds of the values as signed numbers.
    pub fn signed(self, ty: Type) -> Interval {
        Some(self.wrapped(ty)).filter(|wrapped| wrapped.within(Interval::full(ty))).unwrap_or(Interval::full(ty))
    }

    /// The bounds of the values as unsigned numbers.
    pub fn unsigned(self, ty: Type) -> Interval {
        let (wrapped, all) = (self.wrapped(ty), Interval::new(0, ty.mask()));
        let moved = if wrapped.lo < 0 { wrapped.plus(Interval::point(all.hi + 1)) } else { wrapped };
        if moved.within(all) { moved } else { all }
    }

    pub fn read_as(self, signed: bool, ty: Type) -> Interval {
        if signed { self.signed(ty) } else { self.unsigned(ty) }
    }

    fn binary(op: Binary, ty: Type, left: Interval, right: Interval) -> Interval {
        let (a, b) = (left.read_as(op.is_signed(), ty), right.read_as(op.is_signed(), ty));
        let ones = |x: i128| (1i128 << (128 - x.leading_zeros())) - 1;
        let count = Some(right.unsigned(ty)).filter(|count| count.hi < ty.bits().into());
        let count = count.unwrap_or(Interval::new(0, ty.bits() - 1));
        match op {
            Binary::Add => left.plus(right),
            Binary::Sub => left.plus(right.scaled(-1)),
            Binary::Mul => left.times(right),
            Binary::DivS | Binary::DivU if !b.contains(0) => a.corners(b, |a, b| a / b),
            Binary::DivS | Binary::DivU if b.lo == 0 => a.hull(Interval::point(0)),
            Binary::DivS | Binary::DivU => Interval::new(-a.magnitude(), a.magnitude()),
            Binary::RemS | Binary::RemU => {
                let largest = (b.magnitude() - 1).max(0);
                Interval::new(a.lo.clamp(-largest, 0), a.hi.clamp(0, largest))
            }
            Binary::And => Interval::new(0, a.hi.min(b.hi)),
            Binary::Or | Binary::Xor if a.hi.max(b.hi) > Interval::full(ty).hi => {
                let bound = ones(left.signed(ty).hull(right.signed(ty)).magnitude());
                Interval::new(-bound - 1, bound)
            }
            Binary::Or => Interval::new(a.lo.max(b.lo), ones(a.hi | b.hi).min(a.hi + b.hi)),
            Binary::Xor => Interval::new(0, ones(a.hi | b.hi)),
            Binary::Shl => left.times(Interval::new(1i128 << count.lo, 1i128 << count.hi)),
            Binary::ShrS | Binary::ShrU => a.corners(count, |a, count| a >> count),
            Binary::MinS | Binary::MinU => a.corners(b, i128::min),
            Binary::MaxS | Binary::MaxU => a.corners(b, i128::max),
            Binary::Eq if a.intersect(b).is_empty() || left.signed(ty).intersect(right.signed(ty)).is_empty() => {
                Interval::point(0)
            }
            Binary::LtS | Binary::LtU => Interval::new(a.hi < b.lo, a.lo < b.hi),
            _ => Interval::full(Type::Bool),
        }
    }
}

/// Floats from `lo` to `hi`, infinities included, and perhaps NaN. It leaves room for a GPU's rounding and flushing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatRange {
    pub lo: f32,
    pub hi: f32,
    pub nan: bool,
}

impl FloatRange {
    pub const FULL: FloatRange = FloatRange { lo: f32::NEG_INFINITY, hi: f32::INFINITY, nan: true };

    pub fn new(lo: f32, hi: f32) -> FloatRange {
        FloatRange { lo, hi, nan: false }
    }

    pub fn magnitude(self) -> f32 {
        self.lo.abs().max(self.hi.abs())
    }

    pub fn is_finite(self) -> bool {
        !self.nan && self.magnitude().is_finite()
    }

    pub fn contains_zero(self) -> bool {
        self.lo < f32::MIN_POSITIVE && self.hi > -f32::MIN_POSITIVE
    }

    fn or_nan(self, nan: bool) -> FloatRange {
        FloatRange { nan: self.nan || nan, ..self }
    }

    fn hull(self, other: FloatRange) -> FloatRange {
        FloatRange { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi), nan: self.nan || other.nan }
    }

    fn map(self, increasing: impl Fn(f32) -> f32) -> FloatRange {
        FloatRange { lo: increasing(self.lo), hi: increasing(self.hi), nan: self.nan }
    }

    /// The bounds of exact results, once they are rounded in any direction with a relative `error` on top.
    fn rounded(exact: &[f64], error: f64) -> FloatRange {
        let numbers = || exact.iter().copied().filter(|x| !x.is_nan());
        let (Some(lo), Some(hi)) = (numbers().reduce(f64::min), numbers().reduce(f64::max)) else {
            return FloatRange::FULL;
        };
        let below = |x: f64| {
            let x = x * (1.0 - error.copysign(x));
            let rounded = if f64::from(x as f32) > x { (x as f32).next_down() } else { x as f32 };
            if rounded > 0.0 && rounded < f32::MIN_POSITIVE { 0.0 } else { rounded }
        };
        FloatRange { lo: below(lo), hi: -below(-hi), nan: numbers().count() < exact.len() }
    }

    /// The ends, as a GPU that flushes denormals may also see them.
    fn ends(self) -> [f64; 2] {
        let flushed = |x: f32| if x.is_subnormal() { 0.0 } else { x };
        [self.lo.min(flushed(self.lo)).into(), self.hi.max(flushed(self.hi)).into()]
    }

    fn unary(self, op: Unary) -> FloatRange {
        const APPROXIMATE: f64 = 1e-2;
        let [lo, hi] = self.ends();
        let range = match op {
            Unary::FNeg => FloatRange::new(-self.hi, -self.lo),
            Unary::FAbs => FloatRange::new(self.lo.max(-self.hi).max(0.0), self.magnitude()),
            Unary::Floor => FloatRange::new(lo.floor() as f32, hi.floor() as f32),
            Unary::Trunc => self.map(f32::trunc),
            Unary::Rint => self.map(f32::round_ties_even),
            Unary::Sqrt => FloatRange::rounded(&[lo.max(0.0).sqrt(), hi.sqrt()], APPROXIMATE).or_nan(lo < 0.0),
            Unary::Rsqrt if lo > 0.0 => FloatRange::rounded(&[lo.sqrt().recip(), hi.sqrt().recip()], APPROXIMATE),
            Unary::Exp2 => FloatRange::rounded(&[lo.exp2(), hi.exp2()], APPROXIMATE),
            Unary::Log2 if lo >= 0.0 => FloatRange::rounded(&[lo.log2() - 0.5, hi.log2() + 0.5], APPROXIMATE),
            _ => FloatRange::FULL,
        };
        range.or_nan(self.nan)
    }

    fn binary(op: Binary, a: FloatRange, b: FloatRange, same: bool) -> FloatRange {
        let ([a_lo, a_hi], [b_lo, b_hi]) = (a.ends(), b.ends());
        let corners = |f: fn(f64, f64) -> f64| [f(a_lo, b_lo), f(a_lo, b_hi), f(a_hi, b_lo), f(a_hi, b_hi)];
        let (a_infinite, b_infinite) = (a.magnitude().is_infinite(), b.magnitude().is_infinite());
        let range = match op {
            Binary::FAdd => FloatRange::rounded(&corners(|a, b| a + b), 0.0),
            Binary::FSub => FloatRange::rounded(&corners(|a, b| a - b), 0.0),
            Binary::FMul if same => {
                let [lo, hi] = a.unary(Unary::FAbs).ends();
                FloatRange::rounded(&[lo * lo, hi * hi], 0.0)
            }
            Binary::FMul => FloatRange::rounded(&corners(|a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b }), 0.0)
                .or_nan(a_infinite && b.contains_zero() || b_infinite && a.contains_zero()),
            // The reciprocal of a huge divisor flushes to zero.
            Binary::FDiv if !b.contains_zero() && b.magnitude() > 8e37 => {
                FloatRange::rounded(&corners(|a, b| a / b), 1e-6).hull(FloatRange::new(0.0, 0.0)).or_nan(a_infinite)
            }
            Binary::FDiv if !b.contains_zero() => FloatRange::rounded(&corners(|a, b| a / b), 1e-6),
            Binary::FMin => {
                return FloatRange { lo: a.lo.min(b.lo), hi: if a.nan { b.hi } else { a.hi.min(b.hi) }, ..b };
            }
            Binary::FMax => {
                return FloatRange { lo: if a.nan { b.lo } else { a.lo.max(b.lo) }, hi: a.hi.max(b.hi), ..b };
            }
            _ => FloatRange::FULL,
        };
        range.or_nan(a.nan || b.nan)
    }

    fn compare(op: Binary, a: FloatRange, b: FloatRange, same: bool) -> Interval {
        let ([a_lo, a_hi], [b_lo, b_hi]) = (a.ends(), b.ends());
        let (always, sometimes) = match op {
            Binary::FLt => (a_hi < b_lo, a_lo < b_hi && !same),
            Binary::FLe => (a_hi <= b_lo || same, a_lo <= b_hi),
            _ => (same, a_lo <= b_hi && b_lo <= a_hi),
        };
        Interval::new(always && !a.nan && !b.nan, sometimes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    /// Of an integer, or of a `Bool` as 0 or 1.
    Int(Interval),
    Float(FloatRange),
}

impl Range {
    pub fn full(ty: Type) -> Range {
        if ty == Type::F32 { Range::Float(FloatRange::FULL) } else { Range::Int(Interval::full(ty)) }
    }

    pub fn int(self) -> Interval {
        match self {
            Range::Int(interval) => interval,
            Range::Float(_) => Interval::full(Type::I32),
        }
    }

    pub fn float(self) -> FloatRange {
        match self {
            Range::Float(range) => range,
            Range::Int(_) => FloatRange::FULL,
        }
    }

    /// The value's bits, if there is only one that it can have. Zero is left out for floats, which have two.
    pub fn constant(self, ty: Type) -> Option<u64> {
        match self {
            Range::Int(Interval { lo, hi }) => (lo == hi).then_some(lo as u64 & ty.mask()),
            Range::Float(FloatRange { lo, hi, nan }) => (lo == hi && lo != 0.0 && !nan).then(|| lo.to_bits().into()),
        }
    }

    pub fn union(self, other: Range, ty: Type) -> Range {
        match (self, other) {
            (Range::Int(a), Range::Int(b)) => {
                let (signed, unsigned) = (a.hull(b), a.unsigned(ty).hull(b.unsigned(ty)));
                Range::Int(if unsigned.spread() < signed.spread() { unsigned } else { signed }.wrapped(ty))
            }
            _ => Range::Float(self.float().hull(other.float())),
        }
    }

    pub fn includes(self, other: Range, ty: Type) -> bool {
        match (self, other) {
            (Range::Int(a), Range::Int(b)) => {
                a == Interval::full(ty)
                    || [0, 1i128 << ty.bits()].iter().any(|&up| b.plus(Interval::point(up)).within(a))
            }
            _ => self.union(other, ty) == self,
        }
    }

    /// The better of two ranges that both hold.
    pub fn tighter(self, other: Range, ty: Type) -> Range {
        let (Range::Int(a), Range::Int(b)) = (self, other) else {
            let (a, b) = (self.float(), other.float());
            let both = FloatRange { lo: a.lo.max(b.lo), hi: a.hi.min(b.hi), nan: a.nan && b.nan };
            return if both.lo <= both.hi { Range::Float(both) } else { self };
        };
        let options = [a, b, a.signed(ty).intersect(b.signed(ty)), a.unsigned(ty).intersect(b.unsigned(ty))];
        let best = options.into_iter().filter(|option| !option.is_empty()).min_by_key(|option| option.spread());
        Range::Int(best.unwrap_or(a).wrapped(ty))
    }

    /// The range of a node of type `ty`, given those of its operands.
    pub fn of(graph: &Graph, node: Node, ty: Type, range: impl Fn(Value) -> Range) -> Range {
        let [a, b, c, _] = node.args;
        let int = |interval: Interval| Range::Int(interval.wrapped(ty));
        match node.op {
            Op::Const(Type::F32, bits) => match f32::from_bits(bits as u32) {
                value if value.is_nan() => Range::full(ty),
                value => Range::Float(FloatRange::new(value, value)),
            },
            Op::Const(_, bits) => int(Interval::point(bits)),
            Op::Input(Input::WorkItem(Query::GlobalSize | Query::LocalSize | Query::GroupCount, _)) => {
                int(Interval::new(1, i32::MAX))
            }
            Op::Input(Input::WorkItem(..)) => int(Interval::new(0, i32::MAX)),
            Op::Input(Input::Argument { width, .. } | Input::Contents { width, .. })
            | Op::Load { width, .. }
            | Op::Read { width, .. } => int(Interval::new(0, width.mask())),
            Op::Unary(op) => Range::unary(op, range(a)),
            Op::Binary(op) if op.is_float() && op.is_comparison() => {
                int(FloatRange::compare(op, range(a).float(), range(b).float(), a == b))
            }
            Op::Binary(op) if op.is_float() => {
                Range::Float(FloatRange::binary(op, range(a).float(), range(b).float(), a == b))
            }
            Op::Binary(op) => int(Interval::binary(op, graph.ty(a), range(a).int(), range(b).int())),
            Op::Select => match range(a).constant(Type::Bool) {
                Some(0) => range(c),
                Some(_) => range(b),
                None => range(b).union(range(c), ty),
            },
            Op::Within { limit } => int(Interval::new(0, limit)),
            Op::Channel { kind: ChannelKind::Byte, .. } => int(Interval::new(0, 255)),
            Op::Channel { kind: ChannelKind::Whole, .. } => Range::Float(FloatRange::new(0.0, 255.0)),
            Op::Channel { kind: ChannelKind::Normalised, .. } => Range::Float(FloatRange::new(0.0, 1.0)),
            _ => Range::full(ty),
        }
    }

    fn unary(op: Unary, operand: Range) -> Range {
        let (from, to) = op.signature();
        let (n, x) = (operand.int(), operand.float());
        let int = |interval: Interval| Range::Int(interval.wrapped(to));
        let float = |n: Interval| Range::Float(FloatRange::rounded(&[n.lo as f64, n.hi as f64], 0.0));
        let exponent = |x: f32| (x.to_bits() >> 23 & 0xff) as i32 - 127;
        match op {
            Unary::Not => int(Interval::new(1 - n.hi, 1 - n.lo)),
            Unary::ExtendS => int(n.signed(from)),
            Unary::ExtendU => int(n.unsigned(from)),
            Unary::Narrow => int(n),
            Unary::IntToFloat => float(n.signed(from)),
            Unary::UintToFloat => float(n.unsigned(from)),
            Unary::FloatToInt if !x.nan && x.magnitude() < 2147483648.0 => int(Interval::new(x.lo as i64, x.hi as i64)),
            Unary::FloatToUint if !x.nan && x.lo > -1.0 => int(Interval::new(x.lo as u32, x.hi as u32)),
            Unary::FloatToHalf => int(Interval::new(0, 0xffff)),
            Unary::Exponent if !x.nan => {
                let size = x.unary(Unary::FAbs);
                int(Interval::new(exponent(size.lo), exponent(size.hi)))
            }
            Unary::Exponent => int(Interval::new(-127, 128)),
            Unary::Pow2 if n.signed(from).within(Interval::new(-126, 127)) => {
                let n = n.signed(from);
                Range::Float(FloatRange::new(2f32.powi(n.lo as i32), 2f32.powi(n.hi as i32)))
            }
            Unary::SignBit => int(Interval::new(x.hi < 0.0 && !x.nan, x.lo <= 0.0 || x.nan)),
            _ if from == Type::F32 && to == Type::F32 => Range::Float(x.unary(op)),
            _ => Range::full(to),
        }
    }
}

impl Display for Range {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Range::Int(Interval { lo, hi }) => write!(f, "{lo}..={hi}"),
            Range::Float(FloatRange { lo, hi, nan }) => {
                write!(f, "{lo:?}..={hi:?}{}", if *nan { " or NaN" } else { "" })
            }
        }
    }
}

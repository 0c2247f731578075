//! A float's representation, for dialects that cannot see it: IEEE 754 bytes to floats and back, exponents, signs and
//! rounding, all from arithmetic that is exact even on a GPU that truncates and has a sloppy `log2`.

use crate::ir::Binary::{self, FAdd, FDiv, FEq, FLe, FLt, FMax, FMin, FMul, FSub};
use crate::ir::{Graph, Unary, Value};
use crate::profile::{Dialect, Precision, Profile};

pub struct Codec<'a> {
    pub graph: &'a mut Graph,
    pub profile: &'a Profile,
    pub special_values: bool,
}

impl Codec<'_> {
    /// The expansion of an operation, if the dialect needs one.
    pub fn unary(&mut self, op: Unary, x: Value) -> Option<Value> {
        Some(match (op, self.profile.dialect) {
            (Unary::HalfToFloat, _) => self.decode_half(x),
            (Unary::FloatToHalf, _) => self.encode_half(x),
            (Unary::Exponent, _) => self.exponent(x),
            (Unary::Pow2, _) => self.power_of_two(x),
            (Unary::SignBit, _) => self.sign_bit(x),
            (_, Dialect::Es300) => return None,
            (Unary::FromBits, _) => self.decode(x),
            (Unary::ToBits, _) => self.encode(x),
            (Unary::Rint, _) => self.on_size(x, Self::rint_of_size),
            (Unary::Trunc, _) => self.on_size(x, Self::floor),
            (Unary::FloatToInt | Unary::FloatToUint, _) if !self.graph.is_whole(x) => {
                let whole = if op == Unary::FloatToUint || self.graph.range(x).float().lo >= 0.0 {
                    let size = self.graph.unary(Unary::FAbs, x);
                    self.floor(size)
                } else {
                    self.on_size(x, Self::floor)
                };
                self.graph.unary(op, whole)
            }
            _ => return None,
        })
    }

    fn with(&mut self, op: Binary, x: Value, constant: f32) -> Value {
        self.graph.binary_float(op, x, constant)
    }

    /// `x * factor + y`.
    fn scale_add(&mut self, x: Value, factor: f32, y: Value) -> Value {
        let product = self.with(FMul, x, factor);
        self.graph.binary(FAdd, product, y)
    }

    fn floor(&mut self, x: Value) -> Value {
        self.graph.unary(Unary::Floor, x)
    }

    fn floor_scaled(&mut self, x: Value, factor: f32) -> Value {
        let scaled = self.with(FMul, x, factor);
        self.floor(scaled)
    }

    fn choose(&mut self, condition: Value, if_true: f32, if_false: f32) -> Value {
        let (a, b) = (self.graph.float(if_true), self.graph.float(if_false));
        self.graph.select(condition, a, b)
    }

    /// 1 if `x >= edge`, else 0.
    fn step(&mut self, edge: f32, x: Value) -> Value {
        let edge = self.graph.float(edge);
        let reached = self.graph.binary(FLe, edge, x);
        self.choose(reached, 1.0, 0.0)
    }

    fn field(&mut self, bits: Value, first: u32, width: u32) -> Value {
        let field = self.graph.bit_field(bits, first, width);
        self.graph.unary(Unary::IntToFloat, field)
    }

    /// A whole float from 0 to `limit`, as an `I32`.
    fn integer(&mut self, x: Value, limit: u32) -> Value {
        let number = self.graph.unary(Unary::FloatToInt, x);
        self.graph.within(number, limit)
    }

    fn max_exponent(&self) -> f32 {
        self.profile.precision.arithmetic().max_exponent as f32
    }

    /// An odd function, given its values from +0 on.
    fn on_size(&mut self, x: Value, function: impl Fn(&mut Self, Value) -> Value) -> Value {
        let size = self.graph.unary(Unary::FAbs, x);
        let result = function(self, size);
        let (negated, zero) = (self.graph.unary(Unary::FNeg, result), self.graph.float(0.0));
        let (negative, positive) = (self.graph.binary(FLt, x, zero), self.graph.binary(FLt, zero, x));
        let otherwise = if size != x && self.special_values { self.graph.select(positive, result, x) } else { result };
        self.graph.select(negative, negated, otherwise)
    }

    /// Adding and taking away 2^23 would need a GPU that rounds to nearest.
    fn rint_of_size(&mut self, size: Value) -> Value {
        let pairs = self.floor_scaled(size, 0.5);
        let (over, half) = (self.scale_add(pairs, -2.0, size), self.graph.float(0.5));
        let first = self.graph.binary(FLt, half, over);
        let (first, second) = (self.choose(first, 1.0, 0.0), self.step(1.5, over));
        let up = self.graph.binary(FAdd, first, second);
        self.scale_add(pairs, 2.0, up)
    }

    fn sign_bit(&mut self, x: Value) -> Value {
        if self.profile.dialect == Dialect::Es300 {
            let bits = self.graph.unary(Unary::ToBits, x);
            return self.graph.binary_int(Binary::LtS, bits, 0);
        }
        if self.graph.is_positive(x) {
            return self.graph.bool(false);
        }
        // Only its reciprocal shows the sign of a zero.
        let one = self.graph.float(1.0);
        let reciprocal = self.graph.binary(FDiv, one, x);
        let shows_zero = self.special_values && self.graph.range(x).float().contains_zero();
        let signed = if shows_zero { self.graph.binary(FAdd, x, reciprocal) } else { x };
        self.with(FLt, signed, 0.0)
    }

    pub fn power_of_two(&mut self, n: Value) -> Value {
        if self.profile.dialect == Dialect::Es300 {
            let biased = self.graph.binary_int(Binary::Add, n, 127);
            let bits = self.graph.binary_int(Binary::Shl, biased, 23);
            return self.graph.unary(Unary::FromBits, bits);
        }
        let n = self.graph.unary(Unary::IntToFloat, n);
        self.exp2(n)
    }

    /// Exactly 2^n, for a whole float. One past the largest exponent gives infinity.
    fn exp2(&mut self, n: Value) -> Value {
        if self.profile.exact_exp2 {
            return self.graph.unary(Unary::Exp2, n);
        }
        let (range, top) = (self.graph.range(n).float(), self.max_exponent());
        let (lowest, highest) = (range.lo.max(1.0 - top).ceil(), range.hi.min(top + 1.0));
        let (mut power, mut rest) = (self.graph.float(2f32.powi(lowest as i32)), self.with(FSub, n, lowest));
        for stride in [top, 64.0, 32.0, 16.0, 8.0, 4.0, 2.0, 1.0] {
            if stride <= (highest - lowest).min(top) {
                let edge = self.graph.float(stride);
                let takes = self.graph.binary(FLe, edge, rest);
                let (factor, taken) =
                    (self.choose(takes, 2f32.powi(stride as i32), 1.0), self.choose(takes, stride, 0.0));
                (power, rest) = (self.graph.binary(FMul, power, factor), self.graph.binary(FSub, rest, taken));
            }
        }
        power
    }

    /// A whole `e` and `size * 2^-e`, which is from 1 to 4 for a normal `size`. Aiming half a step low leaves `log2`
    /// that much room for error, and needs a correction in one direction only.
    fn normalise(&mut self, size: Value) -> (Value, Value) {
        let logarithm = self.graph.unary(Unary::Log2, size);
        let low = self.with(FSub, logarithm, 0.5);
        let (guess, limit) = (self.floor(low), self.max_exponent() - 1.0);
        let guess = self.with(FMin, guess, limit);
        let guess = self.with(FMax, guess, -limit);
        let down = self.graph.unary(Unary::FNeg, guess);
        let scale = self.exp2(down);
        (guess, self.graph.binary(FMul, size, scale))
    }

    fn exponent(&mut self, x: Value) -> Value {
        let biased = if self.profile.dialect == Dialect::Es300 {
            let bits = self.graph.unary(Unary::ToBits, x);
            self.graph.bit_field(bits, 23, 8)
        } else {
            let size = self.graph.unary(Unary::FAbs, x);
            let (guess, scaled) = self.normalise(size);
            let over = self.step(2.0, scaled);
            let exponent = self.graph.binary(FAdd, guess, over);
            return self.graph.unary(Unary::FloatToInt, exponent);
        };
        self.graph.binary_int(Binary::Sub, biased, 127)
    }

    fn decode(&mut self, bits: Value) -> Value {
        let [b0, b1, b2, b3] = [0, 8, 16, 24].map(|first| self.field(bits, first, 8));
        let (odd, minus) = (self.step(128.0, b2), self.step(128.0, b3));
        let (b2, b3) = (self.scale_add(odd, -128.0, b2), self.scale_add(minus, -128.0, b3));
        let biased = self.scale_add(b3, 2.0, odd);
        let mut significand = self.graph.float(1.0);
        for (byte, weight) in [(b2, 1.0 / 128.0), (b1, 1.0 / 32768.0), (b0, 1.0 / 8388608.0)] {
            significand = self.scale_add(byte, weight, significand);
        }
        // The sign is 1 or -1, and 0 or -0 for a zero or a denormal.
        let (one, normal) = (self.graph.float(1.0), self.with(FMin, biased, 1.0));
        let sign = self.scale_add(minus, -2.0, one);
        let sign = self.graph.binary(FMul, sign, normal);
        let exponent = self.with(FSub, biased, 127.0);
        let (scale, signed) = (self.exp2(exponent), self.graph.binary(FMul, significand, sign));
        let value = self.graph.binary(FMul, signed, scale);
        self.or_nan(value, exponent, 128.0, significand)
    }

    /// NaN if the exponent is `top` and the significand is over 1, else the value.
    fn or_nan(&mut self, value: Value, exponent: Value, top: f32, significand: Value) -> Value {
        if !self.special_values {
            return value;
        }
        let (below, one, nan) = (self.with(FSub, exponent, top), self.graph.float(1.0), self.graph.float(f32::NAN));
        let beyond = self.graph.binary(FAdd, below, significand);
        let is_nan = self.graph.binary(FLt, one, beyond);
        self.graph.select(is_nan, nan, value)
    }

    fn encode(&mut self, x: Value) -> Value {
        let (size, range) = (self.graph.unary(Unary::FAbs, x), self.graph.range(x).float());
        let (mut guess, mut scaled) = self.normalise(size);
        if self.special_values && !range.is_finite() {
            // 4 and 5 come out below as the significands 2 and 2.5, which carry into the bytes of infinity and NaN.
            let (is_number, nan) = (self.graph.binary(FEq, x, x), self.graph.float(5.0));
            let finite = self.with(FLt, scaled, 4.0);
            let (four, top) = (self.graph.float(4.0), self.graph.float(126.0));
            let special = self.graph.select(is_number, four, nan);
            scaled = self.graph.select(finite, scaled, special);
            guess =
                if self.profile.precision == Precision::Fp32 { guess } else { self.graph.select(finite, guess, top) };
        }
        let (normal, over, one) = (self.step(1.0, scaled), self.step(2.0, scaled), self.graph.float(1.0));
        let halving = self.scale_add(over, -0.5, one);
        let significand = self.graph.binary(FMul, scaled, halving);
        let fraction = self.with(FSub, significand, 1.0);
        let fraction = self.with(FMax, fraction, 0.0);
        let biased = self.with(FAdd, guess, 127.0);
        let biased = self.graph.binary(FMul, biased, normal);
        let biased = self.graph.binary(FAdd, biased, over);

        let [b0, b1, top] = self.fraction_bytes(fraction);
        let high = self.floor_scaled(biased, 0.5);
        let odd = self.scale_add(high, -2.0, biased);
        let minus = self.sign_bit(x);
        let minus = self.choose(minus, 1.0, 0.0);
        let bytes = [b0, b1, self.scale_add(odd, 128.0, top), self.scale_add(minus, 128.0, high)]
            .map(|byte| self.integer(byte, 255));
        self.graph.join_fields(&bytes, 8)
    }

    /// The low two bytes of a 23-bit fraction, and the rest.
    fn fraction_bytes(&mut self, fraction: Value) -> [Value; 3] {
        let top = self.floor_scaled(fraction, 128.0);
        if self.profile.precision == Precision::Fp32 {
            let (upper, all) = (self.floor_scaled(fraction, 32768.0), self.with(FMul, fraction, 8388608.0));
            return [self.scale_add(upper, -256.0, all), self.scale_add(top, -256.0, upper), top];
        }
        // The products above would overflow.
        let rest = self.scale_add(top, -1.0 / 128.0, fraction);
        let middle = self.floor_scaled(rest, 32768.0);
        let rest = self.with(FMul, rest, 32768.0);
        let rest = self.graph.binary(FSub, rest, middle);
        [self.floor_scaled(rest, 256.0), middle, top]
    }

    fn decode_half(&mut self, bits: Value) -> Value {
        let (fraction, biased, minus) =
            (self.field(bits, 0, 10), self.graph.bit_field(bits, 10, 5), self.field(bits, 15, 1));
        let (field, one) = (self.graph.unary(Unary::IntToFloat, biased), self.graph.float(1.0));
        let normal = self.with(FMin, field, 1.0);
        let significand = self.scale_add(fraction, 1.0 / 1024.0, normal);
        let exponent = self.graph.binary_int(Binary::MaxS, biased, 1);
        let exponent = self.graph.binary_int(Binary::Sub, exponent, 15);
        let mut scale = self.power_of_two(exponent);
        if self.special_values {
            let (finite, infinity) = (self.with(FLt, field, 31.0), self.graph.float(f32::INFINITY));
            scale = self.graph.select(finite, scale, infinity);
        }
        let sign = self.scale_add(minus, -2.0, one);
        let signed = self.graph.binary(FMul, significand, sign);
        let value = self.graph.binary(FMul, signed, scale);
        self.or_nan(value, field, 31.0, significand)
    }

    /// The exponent of the nearest half, as an `I32`, and its significand times 1024, which may be 2048 or more.
    fn half_parts(&mut self, size: Value) -> (Value, Value) {
        let exponent = self.exponent(size);
        let exponent = self.graph.binary_int(Binary::MaxS, exponent, -14);
        let (exponent, zero) = (self.graph.binary_int(Binary::MinS, exponent, 15), self.graph.int(0));
        // In two steps, because 2^-15 is not a normal fp16.
        let down = self.graph.binary(Binary::Sub, zero, exponent);
        let down = self.graph.binary_int(Binary::Add, down, 1);
        let scale = self.power_of_two(down);
        let scaled = self.graph.binary(FMul, size, scale);
        let scaled = self.with(FMul, scaled, 512.0);
        let whole = match self.profile.dialect {
            Dialect::Es100 => self.rint_of_size(scaled),
            Dialect::Es300 => self.graph.unary(Unary::Rint, scaled),
        };
        (exponent, whole)
    }

    fn encode_half(&mut self, x: Value) -> Value {
        let size = self.graph.unary(Unary::FAbs, x);
        let (exponent, significand) = self.half_parts(size);
        let significand = self.with(FMin, significand, 2048.0);
        let (significand, biased) = (self.integer(significand, 2048), self.graph.binary_int(Binary::Add, exponent, 14));
        let high = self.graph.binary_int(Binary::Shl, biased, 10);
        let mut bits = self.graph.binary(Binary::Add, high, significand);
        if self.special_values {
            let (is_number, nan) = (self.graph.binary(FEq, x, x), self.graph.int(0x7e00));
            bits = self.graph.select(is_number, bits, nan);
        }
        let (minus, sign, zero) = (self.sign_bit(x), self.graph.int(0x8000), self.graph.int(0));
        let sign = self.graph.select(minus, sign, zero);
        self.graph.binary(Binary::Add, bits, sign)
    }

    /// The nearest half, as a float.
    pub fn round_to_half(&mut self, x: Value) -> Value {
        if self.profile.precision == Precision::Fp16 {
            return x;
        }
        self.on_size(x, |codec, size| {
            let (exponent, significand) = codec.half_parts(size);
            let exponent = codec.graph.binary_int(Binary::Sub, exponent, 10);
            let scale = codec.power_of_two(exponent);
            let rounded = codec.graph.binary(FMul, significand, scale);
            // Asked this way round, a NaN stays one.
            let (limit, infinity) = (codec.graph.float(65520.0), codec.graph.float(f32::INFINITY));
            let overflows = codec.graph.binary(FLe, limit, size);
            if codec.special_values { codec.graph.select(overflows, infinity, rounded) } else { rounded }
        })
    }
}

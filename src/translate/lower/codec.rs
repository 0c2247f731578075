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
        let limit = self.max_exponent() - 1.0;
        // Clamped first, because some GPUs take the floor of an infinity to be NaN.
        let low = self.with(FMin, low, limit);
        let low = self.with(FMax, low, -limit);
        let guess = self.floor(low);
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

    /// Written for GPUs whose drivers fuse no multiply-add in an invariant shader: a select is cheaper than one.
    fn decode(&mut self, bits: Value) -> Value {
        let [b0, b1, b2, b3] = [0, 8, 16, 24].map(|first| self.field(bits, first, 8));
        // The fraction, plus the exponent's lowest bit. Narrow floats have no room for the smaller weights.
        let low = if self.profile.precision == Precision::Fp32 {
            let top = self.with(FMul, b2, 1.0 / 128.0);
            let upper = self.scale_add(b1, 1.0 / 32768.0, top);
            self.scale_add(b0, 1.0 / 8388608.0, upper)
        } else {
            let lower = self.scale_add(b0, 1.0 / 256.0, b1);
            let all = self.scale_add(lower, 1.0 / 256.0, b2);
            self.with(FMul, all, 1.0 / 128.0)
        };
        let (even, high) = (self.with(FLt, low, 1.0), self.with(FMul, b3, 2.0));
        let (even, plus) = (self.choose(even, 1.0, 0.0), self.with(FLt, high, 256.0));
        let (significand, bias) = (self.graph.binary(FAdd, low, even), self.choose(plus, 126.0, 382.0));
        let exponent = self.graph.binary(FSub, high, even);
        let exponent = self.graph.binary(FSub, exponent, bias);
        // A denormal becomes a zero of its sign.
        let normal = self.step(-126.0, exponent);
        let (scale, size) = (self.exp2(exponent), self.graph.binary(FMul, significand, normal));
        let size = self.graph.binary(FMul, size, scale);
        let negated = self.graph.unary(Unary::FNeg, size);
        let value = self.graph.select(plus, size, negated);
        self.or_nan(value, exponent, 128.0, significand)
    }

    /// NaN if the exponent is `top` and the significand is over 1, else the value.
    fn or_nan(&mut self, value: Value, exponent: Value, top: f32, significand: Value) -> Value {
        if !self.special_values {
            return value;
        }
        let (past, nan) = (self.graph.float(top + 1.0), self.graph.float(f32::NAN));
        let most = self.graph.binary(FSub, past, exponent);
        let is_nan = self.graph.binary(FLt, most, significand);
        self.graph.select(is_nan, nan, value)
    }

    fn encode(&mut self, x: Value) -> Value {
        let (size, range) = (self.graph.unary(Unary::FAbs, x), self.graph.range(x).float());
        let (guess, mut scaled) = self.normalise(size);
        if self.special_values && !range.is_finite() {
            // 4 and 5 carry into the bits of infinity and NaN.
            let four = self.graph.float(4.0);
            let is_infinite = self.graph.binary(FLe, four, scaled);
            let special = self.choose(is_infinite, 4.0, 5.0);
            scaled = self.graph.binary(FMin, scaled, special);
        }
        // The fraction, plus what the guess is short by. For a zero that is -1.
        let (exact, short) = (self.with(FSub, scaled, 1.0), self.with(FMul, scaled, 0.5));
        let (rest, minus) = (self.graph.binary(FMin, exact, short), self.sign_bit(x));
        let bytes = match self.profile.precision {
            Precision::Fp32 => self.wide_bytes(minus, guess, rest),
            _ => self.narrow_bytes(minus, guess, rest),
        };
        let bytes = bytes.map(|byte| self.integer(byte, 255));
        self.graph.join_fields(&bytes, 8)
    }

    /// The bytes of `(sign and bias + guess + rest) * 2^23`.
    fn wide_bytes(&mut self, minus: Value, guess: Value, rest: Value) -> [Value; 4] {
        let all = self.with(FMul, rest, 8388608.0);
        let [upper, top] = [32768.0, 128.0].map(|factor| self.floor_scaled(rest, factor));
        let bias = self.choose(minus, 383.0, 127.0);
        let biased = self.graph.binary(FAdd, guess, bias);
        let high_half = self.scale_add(biased, 128.0, top);
        let last = self.floor_scaled(high_half, 1.0 / 256.0);
        let pairs = [(all, upper), (upper, top), (high_half, last)];
        let [b0, b1, b2] = pairs.map(|(number, above)| self.scale_add(above, -256.0, number));
        [b0, b1, b2, last]
    }

    /// The same for floats that hold no more than a byte and a few bits, and have fewer exponents than binary32.
    fn narrow_bytes(&mut self, minus: Value, guess: Value, rest: Value) -> [Value; 4] {
        let (whole, normal) = (self.floor(rest), self.step(0.0, rest));
        let (biased, finite) = (self.with(FAdd, guess, 127.0), self.with(FLt, rest, 2.0));
        let (biased, top) = (self.graph.binary(FAdd, biased, whole), self.graph.float(255.0));
        let biased = self.graph.binary(FMul, biased, normal);
        let biased = self.graph.select(finite, biased, top);
        let fraction = self.graph.binary(FSub, rest, whole);
        let mut fraction = self.graph.binary(FMul, fraction, normal);
        let [b2, b1, b0] = [128.0, 256.0, 256.0].map(|factor| {
            let scaled = self.with(FMul, fraction, factor);
            let digit = self.floor(scaled);
            fraction = self.graph.binary(FSub, scaled, digit);
            digit
        });
        let (high, sign) = (self.floor_scaled(biased, 0.5), self.choose(minus, 128.0, 0.0));
        let odd = self.scale_add(high, -2.0, biased);
        [b0, b1, self.scale_add(odd, 128.0, b2), self.graph.binary(FAdd, high, sign)]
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

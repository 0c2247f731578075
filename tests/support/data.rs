//! The contents of a buffer: listed, counted, or drawn from a seeded distribution.

use fastrand::Rng;

use super::types::{Kind, Number, Scalar, Type};

/// Fills padding and buffers with no data, so that an element written by mistake shows.
const UNWRITTEN: u8 = 0x5a;

pub enum Data {
    Unwritten,
    Uniform(Number, Number),
    Random,
    Index,
    List(Vec<Number>),
}

impl Data {
    /// An array of `length` elements. The buffer's name seeds the distributions.
    pub fn bytes(&self, element: &Type, length: usize, name: &str) -> Vec<u8> {
        let mut rng = Rng::with_seed(name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(257) ^ u64::from(byte)));
        let mut bytes = vec![UNWRITTEN; element.size * length];
        for (index, (offset, scalar)) in element.scalars(length).enumerate() {
            let number = match self {
                Data::Unwritten => break,
                Data::Uniform(low, high) => uniform(&mut rng, scalar, *low, *high),
                Data::Random => random(&mut rng, scalar),
                Data::Index => Number::Integer(index as i128),
                Data::List(numbers) => numbers[index % numbers.len()],
            };
            scalar.write(number, &mut bytes[offset..]);
        }
        bytes
    }
}

fn uniform(rng: &mut Rng, scalar: Scalar, low: Number, high: Number) -> Number {
    if scalar.kind != Kind::Float {
        return Number::Integer(rng.i128(low.to_i128()..high.to_i128()));
    }
    // Whole steps of the type's precision keep a value from rounding up to `high`.
    let steps = 1 << scalar.float_format().0;
    let fraction = f64::from(rng.u32(..steps)) / f64::from(steps);
    Number::Float(low.to_f64() + fraction * (high.to_f64() - low.to_f64()))
}

fn random(rng: &mut Rng, scalar: Scalar) -> Number {
    if scalar.kind != Kind::Float {
        return Number::Bits(rng.u64(..));
    }
    let least = scalar.float_format().1;
    let magnitude = uniform(rng, scalar, Number::Integer(1), Number::Integer(2)).to_f64();
    let sign = if rng.bool() { 1.0 } else { -1.0 };
    Number::Float(sign * magnitude * 2f64.powi(rng.i32(least..=1 - least)))
}

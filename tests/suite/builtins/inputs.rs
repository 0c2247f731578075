//! Arguments that find a function's worst cases: every combination of special values, then seeded random ones.

use std::f64::consts::FRAC_PI_2;

use fastrand::Rng;

use super::floats::{Rounding, largest, least_normal, ulp};
use crate::support::types::Scalar;

#[derive(Clone, Copy)]
pub enum Inputs {
    Unary,
    /// Also next to multiples of π/2.
    Angle,
    /// Also evenly over the range between underflow and overflow.
    Exponential,
    Binary,
    /// Never two zeros, either of which may count as the smaller.
    Ordered,
    /// Also with every distance between the two exponents.
    Wide,
    /// Also with powers that reach for the ends of the type's range.
    Power,
    /// Three values, also such that the sum of a product cancels or nearly ties.
    Product,
}

/// The floats that come closest to a multiple of π/2: below 4096, around 2^34, and of all.
const HARD_ANGLES: [f64; 3] = [252.898_208_618_164_06, 21_999_384_576.0, 7.729_178_919_452_904e28];

impl Inputs {
    pub fn generate(self, scalar: Scalar, count: usize) -> Vec<[f64; 3]> {
        let mut rng = Rng::with_seed(1);
        let mut rows = self.special(scalar);
        rows.extend((0..count).map(|_| self.random(scalar, &mut rng)));
        rows.into_iter().map(|row| row.map(|x| Rounding::Nearest.to_type(scalar, x))).collect()
    }

    fn special(self, scalar: Scalar) -> Vec<[f64; 3]> {
        let (largest, least) = (largest(scalar), least_normal(scalar));
        let signed = |sizes: &[f64]| sizes.iter().flat_map(|&x| [x, -x]).chain([f64::NAN]).collect::<Vec<_>>();
        let few = signed(&[0.0, least, 1.0, largest, f64::INFINITY]);
        let odd = 2f64.powi(scalar.float_format().0) + 1.0;
        let many = signed(&[0.0, least, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, odd / 2.0, odd, largest, f64::INFINITY]);
        let pairs = |values: &[f64]| values.iter().flat_map(|&x| values.iter().map(move |&y| [x, y, 0.0])).collect();
        match self {
            Inputs::Unary | Inputs::Angle | Inputs::Exponential => {
                many.into_iter().chain(HARD_ANGLES).chain([least / 4.0]).map(|x| [x, 0.0, 0.0]).collect()
            }
            Inputs::Binary | Inputs::Wide | Inputs::Power => pairs(&many),
            Inputs::Ordered => Inputs::Binary.special(scalar).into_iter().filter(|row| *row != [0.0; 3]).collect(),
            Inputs::Product => {
                let pairs: Vec<[f64; 3]> = pairs(&few);
                pairs.iter().flat_map(|&[x, y, _]| few.iter().map(move |&z| [x, y, z])).collect()
            }
        }
    }

    fn random(self, scalar: Scalar, rng: &mut Rng) -> [f64; 3] {
        let [x, y, z] = [(); 3].map(|()| Rounding::Nearest.to_type(scalar, mixed(scalar, rng)));
        let reach = (largest(scalar).log2() + 2.0) * between_ones(rng);
        match self {
            Inputs::Unary | Inputs::Binary | Inputs::Ordered => [x, y, z],
            _ if rng.bool() => [x, y, z],
            Inputs::Angle => [(y * 16.0).round() * FRAC_PI_2, y, z],
            Inputs::Exponential => [reach, y, z],
            Inputs::Wide => [anywhere(scalar, rng), anywhere(scalar, rng), z],
            Inputs::Power => [x.abs(), reach / x.abs().log2(), z],
            Inputs::Product if rng.bool() => [x, y, -x * y],
            Inputs::Product => {
                // Factors of just over half the type's bits give products that are ties, for a tiny z to break.
                let short = |x: f64| {
                    let unit = ulp(scalar, x) * 2f64.powi(scalar.float_format().0 / 2);
                    (x / unit).round() * unit
                };
                [short(x), short(y), z * ulp(scalar, x * y) / 1024.0]
            }
        }
    }
}

fn between_ones(rng: &mut Rng) -> f64 {
    2.0 * rng.f64() - 1.0
}

/// A normal value with any exponent.
fn anywhere(scalar: Scalar, rng: &mut Rng) -> f64 {
    let least = scalar.float_format().1;
    (1.0 + rng.f64()).copysign(between_ones(rng)) * 2f64.powi(rng.i32(least..=1 - least))
}

/// Mostly of everyday size, or close to 1.
fn mixed(scalar: Scalar, rng: &mut Rng) -> f64 {
    match rng.u8(..4) {
        0 => anywhere(scalar, rng),
        1 => 1.0 + between_ones(rng) * 0.5f64.powi(rng.i32(1..scalar.float_format().0)),
        2 => between_ones(rng) * 2f64.powi(rng.i32(-8..14)),
        _ => between_ones(rng) * 2.0,
    }
}

/// The ends of an integer type, values around each power of two that matters, and random values of every length.
pub fn integers(scalar: Scalar, rng: &mut Rng, count: usize) -> Vec<i128> {
    let bits = 8 * scalar.size as u32;
    let edges = [0, bits / 2, 24, bits - 1].map(|bit| 1i128 << bit).map(|at| [at - 1, at, at + 1, -at]).concat();
    let value = |_| match rng.u8(..3) {
        0 => edges[rng.usize(..edges.len())],
        1 => rng.i128(..),
        _ => (rng.i64(..) >> rng.u32(64 - bits..64)).into(),
    };
    (0..count).map(value).map(|value| wrap(scalar, value)).collect()
}

pub fn wrap(scalar: Scalar, value: i128) -> i128 {
    scalar.read(&value.to_le_bytes()).to_i128()
}

pub fn saturate(scalar: Scalar, value: i128) -> i128 {
    let half = 1 << (8 * scalar.size - 1);
    let lowest = wrap(scalar, half).min(0);
    value.clamp(lowest, lowest + 2 * half - 1)
}

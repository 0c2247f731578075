//! The grid of a float type: rounding to it, and distances on it.

use crate::support::types::Scalar;

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    Zero,
    Up,
    Down,
}

impl Rounding {
    pub const ALL: [(Rounding, &str); 4] =
        [(Rounding::Nearest, "_rte"), (Rounding::Zero, "_rtz"), (Rounding::Up, "_rtp"), (Rounding::Down, "_rtn")];

    pub fn to_whole(self, x: f64) -> f64 {
        match self {
            Rounding::Nearest => x.round_ties_even(),
            Rounding::Zero => x.trunc(),
            Rounding::Up => x.ceil(),
            Rounding::Down => x.floor(),
        }
    }

    pub fn to_type(self, scalar: Scalar, x: f64) -> f64 {
        if !x.is_finite() {
            return x;
        }
        let (unit, largest) = (ulp(scalar, x), largest(scalar));
        let rounded = self.to_whole(x / unit) * unit;
        let stays_finite = self == Rounding::Zero || self == if x < 0.0 { Rounding::Up } else { Rounding::Down };
        match rounded.abs() > largest {
            true if stays_finite => largest.copysign(x),
            true => f64::INFINITY.copysign(x),
            false => rounded,
        }
    }
}

pub fn ulp(scalar: Scalar, x: f64) -> f64 {
    let (fraction_bits, least_exponent) = scalar.float_format();
    2f64.powi(libm::ilogb(x).max(least_exponent) - fraction_bits)
}

pub fn largest(scalar: Scalar) -> f64 {
    if scalar == Scalar::HALF { half::f16::MAX.into() } else { f32::MAX.into() }
}

pub fn least_normal(scalar: Scalar) -> f64 {
    2f64.powi(scalar.float_format().1)
}

/// Equal, with the sign of a zero but without the payload of a NaN.
pub fn same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
}

/// How many ulp `actual` is from `exact`. A wrong NaN, infinity or sign of zero is infinitely far.
pub fn distance(scalar: Scalar, actual: f64, exact: f64) -> f64 {
    if actual.is_finite() && exact.is_finite() && (actual != 0.0 || exact != 0.0) {
        return (actual - exact).abs() / ulp(scalar, exact);
    }
    match actual {
        _ if same(actual, Rounding::Nearest.to_type(scalar, exact)) => 0.0,
        // An overflow is one step past the largest value.
        _ if actual.is_infinite() && exact.is_finite() => {
            distance(scalar, (largest(scalar) + ulp(scalar, largest(scalar))).copysign(actual), exact)
        }
        _ => f64::INFINITY,
    }
}

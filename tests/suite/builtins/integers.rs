//! The integer functions on every type, against 128-bit arithmetic.

use fastrand::Rng;

use super::inputs::{integers, saturate, wrap};
use super::{Failures, evaluate, expect_all, targets};
use crate::support::types::{Kind, Number, Scalar};

type Reference = fn(Scalar, [i128; 3]) -> i128;

/// Results are compared as the arguments' type, so that those of `abs` and `abs_diff` wrap.
const FUNCTIONS: &[(&str, Reference)] = &[
    ("abs(x)", |_, [x, ..]| x.abs()),
    ("abs(x) / 2", |_, [x, ..]| x.abs() / 2),
    ("abs_diff(x, y)", |_, [x, y, _]| (x - y).abs()),
    ("add_sat(x, y)", |scalar, [x, y, _]| saturate(scalar, x + y)),
    ("sub_sat(x, y)", |scalar, [x, y, _]| saturate(scalar, x - y)),
    ("hadd(x, y)", |_, [x, y, _]| (x + y) >> 1),
    ("rhadd(x, y)", |_, [x, y, _]| (x + y + 1) >> 1),
    ("clamp(x, min(y, z), max(y, z))", |_, [x, y, z]| x.clamp(y.min(z), y.max(z))),
    ("clz(x)", |scalar, [x, ..]| i128::from(unsigned(scalar, x).leading_zeros()) + bits(scalar) - 128),
    ("popcount(x)", |scalar, [x, ..]| unsigned(scalar, x).count_ones().into()),
    ("mad_hi(x, y, z)", |scalar, [x, y, z]| (x.wrapping_mul(y) >> bits(scalar)) + z),
    ("mad_sat(x, y, z)", |scalar, [x, y, z]| saturate(scalar, x.saturating_mul(y).saturating_add(z))),
    ("rotate(x, y)", |scalar, [x, y, _]| {
        let shifted = unsigned(scalar, x) << y.rem_euclid(bits(scalar));
        shifted | shifted >> bits(scalar)
    }),
    ("bitselect(x, y, z)", |_, [x, y, z]| x & !z | y & z),
];

const OF_24_BITS: &[(&str, Reference)] = &[
    ("mul24(x >> 8, y >> 8)", |_, [x, y, _]| (x >> 8) * (y >> 8)),
    ("mad24(x >> 8, y >> 8, z)", |_, [x, y, z]| (x >> 8) * (y >> 8) + z),
];

fn bits(scalar: Scalar) -> i128 {
    8 * scalar.size as i128
}

fn unsigned(scalar: Scalar, x: i128) -> i128 {
    x.rem_euclid(1 << bits(scalar))
}

fn check(cases: impl IntoIterator<Item = (Scalar, Scalar, String, Reference)>) {
    let (targets, mut failures, mut rng) = (targets(), Failures::default(), Rng::with_seed(1));
    for (from, to, expression, reference) in cases {
        let values = integers(from, &mut rng, 3 * 1500);
        let rows = values.as_chunks::<3>().0;
        let inputs: Vec<_> = rows.iter().map(|row| row.map(Number::Integer)).collect();
        let expected: Vec<_> = rows.iter().map(|&row| Number::Integer(wrap(to, reference(from, row)))).collect();
        for target in &targets {
            let results = evaluate(target, &expression, from, to, &inputs);
            let outcome = results.and_then(|results| expect_all(&inputs, &results, &expected));
            failures.note(target, &format!("{expression} of {}", from.name), outcome);
        }
    }
    failures.assert_none();
}

fn check_on(scalars: &[Scalar], functions: &[(&str, Reference)]) {
    check(scalars.iter().flat_map(|&scalar| {
        functions.iter().map(move |&(expression, reference)| (scalar, scalar, expression.to_owned(), reference))
    }));
}

#[test]
fn functions_of_narrow_types() {
    check_on(&Scalar::INTEGERS[..4], FUNCTIONS);
}

#[test]
fn functions_of_32_bits() {
    check_on(&[Scalar::INT, Scalar::UINT], &[FUNCTIONS, OF_24_BITS].concat());
}

#[test]
fn functions_of_64_bits() {
    check_on(&[Scalar::LONG, Scalar::ULONG], FUNCTIONS);
}

#[test]
fn upsample_joins_two_halves() {
    let join: Reference = |scalar, [x, y, _]| (x << bits(scalar)) + unsigned(scalar, y);
    check(Scalar::INTEGERS.into_iter().zip(&Scalar::INTEGERS[2..]).map(|(from, &to)| {
        let prefix = if from.kind == Kind::Signed { "u" } else { "" };
        (from, to, format!("upsample(x, ({prefix}{})y)", from.name), join)
    }));
}

//! What is timed, each with the plain Rust that it must agree with. Floats travel as their bits.

use fastrand::Rng;
use fragcl::Result;
use fragcl::stream::Stream;

pub struct Operator {
    pub name: &'static str,
    pub is_in_pyopencl: bool,
    /// One item of an input of the given length.
    pub item: fn(&mut Rng, usize) -> u32,
    /// It returns nothing lazy, so that all the work is queued.
    pub run: fn(&Stream<u32>) -> Result<Stream<u32>>,
    pub expected: fn(Vec<u32>) -> Vec<u32>,
}

const BINS: usize = 256;

const MAP: Operator = Operator {
    name: "map",
    is_in_pyopencl: false,
    item: |rng, _| rng.u32(..),
    run: |x| x.map("x + 1")?.evaluate(),
    expected: |items| items.into_iter().map(|x| x.wrapping_add(1)).collect(),
};

fn position(rng: &mut Rng, len: usize) -> u32 {
    rng.u32(..len as u32)
}

pub const OPERATORS: [Operator; 11] = [
    MAP,
    Operator {
        name: "gather",
        item: position,
        run: |x| x.gather(x)?.evaluate(),
        expected: |items| items.iter().map(|&x| items[x as usize]).collect(),
        ..MAP
    },
    Operator {
        name: "sum",
        is_in_pyopencl: true,
        run: |x| Ok(x.sum()?.as_stream().clone()),
        expected: |items| vec![items.into_iter().fold(0, u32::wrapping_add)],
        ..MAP
    },
    Operator {
        name: "dot",
        is_in_pyopencl: true,
        run: |x| Ok(x.dot(x)?.as_stream().clone()),
        expected: |items| vec![items.into_iter().map(|x| x.wrapping_mul(x)).fold(0, u32::wrapping_add)],
        ..MAP
    },
    Operator {
        name: "argmax",
        run: |x| Ok(x.argmax()?.expect("no length is 0").as_stream().clone()),
        expected: |items| Vec::from_iter((0..items.len() as u32).rev().max_by_key(|&at| items[at as usize])),
        ..MAP
    },
    Operator {
        name: "scan",
        is_in_pyopencl: true,
        run: |x| x.inclusive_scan("x + y"),
        expected: |mut items| {
            (1..items.len()).for_each(|at| items[at] = items[at].wrapping_add(items[at - 1]));
            items
        },
        ..MAP
    },
    Operator {
        name: "filter",
        is_in_pyopencl: true,
        run: |x| Ok(x.filter("x % 2 == 0")?.padded().clone()),
        expected: |items| {
            items.iter().copied().filter(|x| x % 2 == 0).chain(std::iter::repeat(0)).take(items.len()).collect()
        },
        ..MAP
    },
    Operator {
        name: "histogram",
        item: |rng, _| position(rng, BINS),
        run: |x| x.histogram(BINS),
        expected: |items| {
            let mut counts = vec![0; BINS];
            items.into_iter().for_each(|x| counts[x as usize] += 1);
            counts
        },
        ..MAP
    },
    Operator { name: "sort", is_in_pyopencl: true, run: Stream::sort, expected: sorted, ..MAP },
    Operator { name: "sort_by_key", run: |x| x.sort_by_key(x), expected: sorted, ..MAP },
    Operator {
        name: "scatter",
        item: position,
        run: |x| Stream::indices(x.device(), x.len())?.scatter(x, x),
        expected: |items| {
            let mut placed = items.clone();
            (0..).zip(items).for_each(|(from, to)| placed[to as usize] = from);
            placed
        },
        ..MAP
    },
];

fn sorted(mut items: Vec<u32>) -> Vec<u32> {
    items.sort_unstable();
    items
}

/// Each product is by a power of two, so it does not matter whether a driver fuses it with an addition.
const CHAIN: [&str; 5] = ["x + 1.5f", "x * 0.5f", "fabs(x - 1.0f)", "fmin(x, 0.2f)", "x * 4.0f + 3.0f"];

fn chain(bits: &Stream<u32>, after_each: fn(Stream<f32>) -> Result<Stream<f32>>) -> Result<Stream<u32>> {
    let mut stream = bits.map::<f32>("as_float(x)")?;
    for (index, step) in CHAIN.into_iter().enumerate() {
        stream = if index == 0 { stream } else { after_each(stream)? }.map(step)?;
    }
    stream.map("as_uint(x)")?.evaluate()
}

pub const FUSED: Operator = Operator {
    name: "fused",
    item: |rng, _| rng.f32().to_bits(),
    run: |x| chain(x, Ok),
    expected: |items| {
        let chain = |x: f32| ((x + 1.5) * 0.5 - 1.0).abs().min(0.2) * 4.0 + 3.0;
        items.into_iter().map(|x| chain(f32::from_bits(x)).to_bits()).collect()
    },
    ..MAP
};

pub const SEPARATE: Operator = Operator { name: "five launches", run: |x| chain(x, |step| step.evaluate()), ..FUSED };

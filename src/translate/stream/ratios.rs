//! Replaces a small integer's way through floats, such as `rint(sum / 9.0f)`, with a ratio of integers.
//!
//! The floats are evaluated for every value that the integer can have, and the ratio must give the same for each. It is
//! shorter, and does not depend on how well the GPU divides.

use super::Stream;
use crate::ir::{Arithmetic, Binary, Graph, Interval, Node, Op, Type, Unary, Value, Variability};

const MOST_VALUES: i128 = 1 << 14;
const MOST_LINKS: usize = 8;
const LARGEST_DIVISOR: i64 = 1024;
/// Up to here, a quotient is one multiplication.
const LARGEST_DIVIDEND: i64 = 1 << 20;

/// `(factor * n + offset) / divisor` rounded down, and clamped to `bounds`.
#[derive(Clone, Copy)]
struct Ratio {
    factor: i64,
    offset: i64,
    divisor: i64,
    bounds: Interval,
}

pub fn floats_to_ratios(stream: &mut Stream) {
    let (graph, schedule) = (&stream.graph, stream.schedule());
    let uses = schedule.use_counts(graph, &stream.cells);
    let mut known = rustc_hash::FxHashMap::default();
    let mut ratio = |end: Value| {
        let (integer, links) = chain(graph, end, &uses)?;
        let range = Some(graph.signed(integer)).filter(|range| range.spread() < MOST_VALUES)?;
        let ratio = known.entry((links, range.lo, range.hi)).or_insert_with_key(|(links, ..)| fit(range, links));
        Some((end, (integer, (*ratio)?)))
    };
    let ratios: rustc_hash::FxHashMap<_, _> = schedule.values(graph).filter_map(&mut ratio).collect();
    if ratios.is_empty() {
        return;
    }
    stream.graph = graph.replace(&mut stream.cells, |rewriter, old| {
        let &(integer, Ratio { factor, offset, divisor, bounds }) = ratios.get(&old)?;
        let (integer, graph) = (rewriter.get(integer), &mut rewriter.new);
        let product = graph.binary_int(Binary::Mul, integer, factor);
        let dividend = graph.binary_int(Binary::Add, product, offset);
        let quotient = graph.floor_div(dividend, divisor);
        let raised = graph.binary_int(Binary::MaxS, quotient, bounds.lo as i64);
        Some(graph.binary_int(Binary::MinS, raised, bounds.hi as i64))
    });
}

/// An operation with the bits of its constant operands. The other is the result of the one before.
type Link = (Op, [Option<u64>; 2]);

/// The integer that a conversion from a float goes back to, and the links from there, if any divides or rounds to even.
fn chain(graph: &Graph, end: Value, uses: &[u32]) -> Option<(Value, Vec<Link>)> {
    let is_conversion = matches!(graph[end].op, Op::Unary(Unary::FloatToInt | Unary::FloatToUint));
    let (mut value, mut links) =
        (Some(end).filter(|_| is_conversion && graph.variability(end) == Variability::Varying)?, vec![]);
    while links.is_empty() || graph.ty(value) == Type::F32 {
        let Node { op, args: [a, b, ..] } = graph[value];
        let constants = match op {
            _ if links.len() == MOST_LINKS => return None,
            Op::Unary(Unary::FloatToInt | Unary::FloatToUint | Unary::IntToFloat) => [None; 2],
            // Its other users would see the GPU's value, and in `x - floor(x)` a last bit would then become a whole.
            _ if uses[value.index()] > 1 => return None,
            Op::Unary(Unary::FNeg | Unary::Floor | Unary::Trunc | Unary::Rint) => [None; 2],
            Op::Binary(_) => Some([a, b].map(|operand| graph.as_const(operand))).filter(|both| *both != [None; 2])?,
            _ => return None,
        };
        links.insert(0, (op, constants));
        value = if constants[0].is_some() { b } else { a };
    }
    let is_costly = links.iter().any(|(op, _)| matches!(op, Op::Binary(Binary::FDiv) | Op::Unary(Unary::Rint)));
    is_costly.then_some((value, links))
}

/// The ratio with the smallest divisor that gives what the links do, over a range.
fn fit(range: Interval, links: &[Link]) -> Option<Ratio> {
    let evaluate = |number: i64| {
        let link = |bits: u64, &(op, [a, b]): &Link| match op {
            Op::Unary(op) => Arithmetic::IEEE.unary(op, bits),
            Op::Binary(op) => Arithmetic::IEEE.binary(op, Type::F32, a.unwrap_or(bits), b.unwrap_or(bits)),
            _ => bits,
        };
        (number, Type::I32.sign_extend(links.iter().fold(number as u64 & Type::I32.mask(), link)))
    };
    let points: Vec<(i64, i64)> = (range.lo as i64..=range.hi as i64).map(evaluate).collect();
    // A ratio is monotonic, so it is right for a run of equal results if it is at both ends.
    let points: Vec<_> = points.chunk_by(|a, b| a.1 == b.1).flat_map(|run| [run[0], run[run.len() - 1]]).collect();
    let bounds = points.iter().map(|&(_, result)| Interval::point(result)).reduce(Interval::hull)?;
    // At either bound a clamp may be at work, so the slope is taken from the points in between.
    let mut between = points.iter().filter(|&&(_, result)| bounds.lo < result.into() && bounds.hi > result.into());
    let (first, last) = (between.next()?, between.next_back()?);
    let slope = (last.1 - first.1) as f64 / (last.0 - first.0) as f64;

    (1..=LARGEST_DIVISOR).find_map(|divisor| {
        let factor = (slope * divisor as f64).round() as i64;
        let any = Interval::new(-LARGEST_DIVIDEND, LARGEST_DIVIDEND);
        let products = Some(range.scaled(factor)).filter(|products| products.within(any))?;
        let offsets = points.iter().try_fold(any, |offsets, &(number, result)| {
            let least = i128::from(result * divisor - factor * number);
            let lo = if bounds.lo == result.into() { offsets.lo } else { least };
            let hi = if bounds.hi == result.into() { offsets.hi } else { least + i128::from(divisor) - 1 };
            Some(offsets.intersect(Interval::new(lo, hi))).filter(|offsets| !offsets.is_empty())
        })?;
        let offset = 0.clamp(offsets.lo, offsets.hi);
        products.plus(Interval::point(offset)).within(any).then_some(Ratio {
            factor,
            offset: offset as i64,
            divisor,
            bounds,
        })
    })
}

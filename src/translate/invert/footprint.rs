//! The checks that only a launch can make: finds the work-items that store, and refuses a launch in which two of them
//! would share an element or one would write outside its buffer.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::check::out_of_bounds;
use crate::diagnostic::{Diagnostic, ReportKind, Span};
use crate::ir::{Graph, Interval, Linear, Op, Range, Type, Value};
use crate::translate::forms::{Axis, Grid, Pointer};

/// Stores to one element for each combination of some ids.
pub struct Footprint<'a> {
    pub pointer: &'a Pointer,
    /// The offset of the element whose ids are all zero.
    pub base: i64,
    pub element: u32,
    /// Each id, with its stride in bytes.
    pub axes: Vec<(Value, i64)>,
    pub writes: &'a [Write],
}

pub struct Write {
    pub guard: Value,
    /// The bytes of the element that it may write.
    pub bytes: Interval,
    pub span: Span,
}

/// For each axis, the ids for which a guard may hold.
type Domain = Vec<Interval>;

impl Footprint<'_> {
    /// The grid of the work-items that may store. It is empty if none does.
    pub fn grid(&self, graph: &Graph) -> Result<Grid, Diagnostic> {
        let domains = self.domains(graph);
        let axis = |(number, &(_, stride)): (usize, &(Value, i64))| {
            let ids = domains.iter().map(|(_, domain)| domain[number]).reduce(Interval::hull);
            Axis { stride, ids: ids.unwrap_or(Interval::new(1, 0)) }
        };
        let axes: Vec<Axis> = self.axes.iter().enumerate().map(axis).collect();
        let grid = Grid { base: self.unwrapped_base(&axes), element: self.element, axes, has_parts: false };
        for (write, domain) in &domains {
            check_overlap(&grid, &self.pointer.name, write.span)?;
            self.check_bounds(graph, write, domain, grid.base)?;
        }
        Ok(grid)
    }

    /// The writes that may happen at all, each with its domain.
    fn domains(&self, graph: &Graph) -> Vec<(&Write, Domain)> {
        // Most writes share a guard.
        let mut known: FxHashMap<Value, Domain> = FxHashMap::default();
        let mut domains = vec![];
        for write in self.writes {
            let domain = known
                .entry(write.guard)
                .or_insert_with(|| self.axes.iter().map(|&(id, _)| storing_ids(graph, id, write.guard)).collect());
            if domain.iter().all(|ids| !ids.is_empty()) {
                domains.push((write, domain.clone()));
            }
        }
        domains
    }

    /// Of the numbers that a base which wraps may stand for, the one that puts the first element nearest to the buffer.
    fn unwrapped_base(&self, axes: &[Axis]) -> i64 {
        if !self.pointer.offsets_wrap {
            return self.base;
        }
        let add_first = |sum: i64, axis: &Axis| sum.checked_add(axis.stride.checked_mul(axis.ids.lo as i64)?);
        let Some(first) = axes.iter().try_fold(self.base, add_first) else { return self.base };
        let wrapped = i64::from(first as i32);
        (self.base + wrapped).checked_sub(first).unwrap_or(self.base)
    }

    fn check_bounds(&self, graph: &Graph, write: &Write, domain: &Domain, base: i64) -> Result<(), Diagnostic> {
        let term = |sum: Interval, (&(_, stride), ids): (&(Value, i64), &Interval)| sum.plus(ids.scaled(stride));
        let mut reach = self.axes.iter().zip(domain).fold(Interval::point(0), term);
        if reach.within(Interval::full(Type::I32)) {
            // The guard may bound the index as a whole, as `if (y * width + x < n)` does.
            let offset =
                self.axes.iter().fold(Linear::default(), |sum, &(id, stride)| sum.plus(&Linear::of(graph, id), stride));
            reach = reach.intersect(graph.bounds_given(&offset, write.guard));
        }
        let Pointer { name, offset, len, declared_size, .. } = self.pointer;
        let bytes = reach.plus(write.bytes).plus(Interval::point(base - i64::from(*offset)));
        if reach.is_empty() || bytes.within(Interval::new(0, i64::from(*len) - 1)) {
            return Ok(());
        }
        Err(out_of_bounds(write.span, name, if bytes.lo < 0 { bytes.lo } else { bytes.hi }, *len, *declared_size))
    }
}

fn check_overlap(grid: &Grid, name: &str, span: Span) -> Result<(), Diagnostic> {
    let mut taken = i64::from(grid.element);
    for (number, axis) in grid.spread_axes() {
        if axis.stride == 0 && number < 3 {
            return Err(Diagnostic::new(
                ReportKind::Launch,
                span,
                format!("{} work-items would write each element of `{name}`", axis.len()),
            )
            .label(format!(
                "the index does not change with `get_global_id({number})`, so that dimension must have extent 1"
            ))
            .help("use the id in the index, or launch with fewer dimensions"));
        }
        if axis.stride < taken {
            let [apart, long] = [axis.stride, taken].map(|bytes| bytes / i64::from(grid.element));
            return Err(Diagnostic::new(
                ReportKind::Launch,
                span,
                format!("the rows of `{name}` overlap in this launch"),
            )
            .label(format!("they are {apart} elements apart, but {long} long"))
            .help("launch no more columns than the width, or guard the store with `if (x < width)`"));
        }
        taken = taken.saturating_add(axis.reach());
    }
    Ok(())
}

/// The values of an id for which a guard can hold.
pub fn storing_ids(graph: &Graph, id: Value, guard: Value) -> Interval {
    let ids = graph.bounds_given(&Linear::of(graph, id), guard);
    if ids.spread() <= 0 {
        return ids;
    }
    // Bisection finds the ends that a guard gives by way of floats, quotients or the like.
    let between = computed_from(graph, id, guard);
    let mut ranges: FxHashMap<Value, Range> = FxHashMap::default();
    let mut never_holds = |ids: Interval| {
        let range = |ranges: &FxHashMap<Value, Range>, value| ranges.get(&value).copied().unwrap_or(graph.range(value));
        ranges.insert(id, Range::Int(ids));
        for &value in &between {
            ranges.insert(value, Range::of(graph, graph[value], graph.ty(value), |used| range(&ranges, used)));
        }
        range(&ranges, guard).constant(Type::Bool) == Some(0)
    };
    let all = ids.spread() + 1;
    let idle_first = longest(all, |count| never_holds(Interval::new(ids.lo, ids.lo + count - 1)));
    let idle_last = longest(all, |count| never_holds(Interval::new(ids.hi - count + 1, ids.hi)));
    Interval::new(ids.lo + idle_first, ids.hi - idle_last)
}

/// The largest count up to `most` that passes a test, if all smaller ones do. 0 if none does.
fn longest(most: i128, mut passes: impl FnMut(i128) -> bool) -> i128 {
    if !passes(1) {
        return 0;
    }
    let mut count = 0;
    for step in (0..=32).rev().map(|bit| 1 << bit) {
        if count + step <= most && passes(count + step) {
            count += step;
        }
    }
    count
}

/// The values on the way from an id to a guard, in order, other than by way of memory or a loop.
fn computed_from(graph: &Graph, id: Value, guard: Value) -> Vec<Value> {
    let is_opaque =
        |value: Value| graph.scope(value).is_some() || matches!(graph[value].op, Op::Load { .. } | Op::Result(..));
    let (mut needed, mut pending) = (BTreeSet::new(), vec![guard]);
    while let Some(value) = pending.pop() {
        if value > id && !is_opaque(value) && needed.insert(value) {
            pending.extend(graph[value].operands());
        }
    }
    let mut following = BTreeSet::from([id]);
    for value in needed {
        if graph[value].operands().iter().any(|used| following.contains(used)) {
            following.insert(value);
        }
    }
    following.into_iter().skip(1).collect()
}

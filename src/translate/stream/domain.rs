//! The checks that only a launch can make: finds the work-items that store, and refuses a launch in which two of them
//! would share an element or one would write outside its buffer.

use super::{Axis, Grid, Output};
use crate::check::{Checked, Element};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Graph, Interval, Linear, Op, ParamId, Range, Schedule, Storage, Type, Value, Width};
use crate::translate::Context;
use crate::translate::assumptions::Assumptions;

/// A buffer that this launch stores to.
pub struct Written {
    pub param: ParamId,
    /// Its final contents.
    pub memory: Value,
    pub output: Output,
    pub grid: Grid,
}

struct Access {
    element: Element,
    width: Width,
    inner: Value,
    /// For a store.
    guard: Option<Value>,
    span: Span,
}

pub fn written_buffers(
    checked: &Checked,
    assumptions: &Assumptions,
    graph: &mut Graph,
    memories: &[Value],
    context: &Context,
) -> Result<Vec<Written>, Diagnostic> {
    let schedule = Schedule::new(graph, memories.iter().copied());
    let access = |value: Value| {
        let (own, width, guard) = match graph[value].op {
            Op::Load { storage: Storage::Own(own), width } => (own, width, None),
            Op::Store { storage: Storage::Own(own), width, .. } => (own, width, Some(graph[value].args[3])),
            _ => return None,
        };
        Some(Access {
            element: checked.elements[own as usize],
            width,
            inner: graph[value].args[1],
            guard,
            span: graph.span(value),
        })
    };
    let accesses: Vec<Access> = schedule.values(graph).filter_map(access).collect();
    let number = |value| checked.shape.values.binary_search(&value).map_or(0, |index| assumptions.shape[index] as i32);

    let mut written = vec![];
    for (&(param, _), &memory) in checked.kernel.outputs.iter().zip(memories) {
        let accesses: Vec<&Access> = accesses.iter().filter(|access| access.element.param == param).collect();
        let buffer = Buffer { param, name: &context.params[param.index()].name, accesses, context };
        let strides = |element: Element| {
            [element.size as i32, number(element.strides[0]), number(element.strides[1])].map(i64::from)
        };
        written.push(buffer.written(graph, memory, strides)?);
    }
    check_aliases(&written, graph, &schedule, context)?;
    Ok(written)
}

struct Buffer<'a> {
    param: ParamId,
    name: &'a str,
    accesses: Vec<&'a Access>,
    context: &'a Context<'a>,
}

impl Buffer<'_> {
    fn written(
        &self,
        graph: &mut Graph,
        memory: Value,
        strides: impl Fn(Element) -> [i64; 3],
    ) -> Result<Written, Diagnostic> {
        let launched = [0, 1, 2].map(|axis| self.context.launch.range.ids(axis));
        let ids = [0, 1, 2].map(|axis| graph.ranged(Axis::input(axis), launched[axis]));
        let stores = self.accesses.iter().filter_map(|&access| Some((access, access.guard?)));
        let stores: Vec<(&Access, [Interval; 3])> = stores
            .map(|(store, guard)| (store, ids.map(|id| storing_ids(graph, id, guard))))
            .filter(|(_, domain)| domain.iter().all(|ids| !ids.is_empty()))
            .collect();
        let domain =
            stores.iter().map(|&(_, domain)| domain).reduce(|a, b| [0, 1, 2].map(|axis| a[axis].hull(b[axis])));

        let view = self.context.launch.view(self.param);
        let first = stores.first().map(|&(store, _)| store).or(self.accesses.first().copied());
        let own = first.map_or([1, 0, 0], |first| strides(first.element));
        let axes =
            own.iter().zip(domain.unwrap_or([Interval::new(1, 0); 3])).map(|(&stride, ids)| Axis { stride, ids });
        let grid =
            Grid { base: view.map_or(0, |view| view.offset.into()), element: own[0] as u32, axes: axes.collect() };
        for access in &self.accesses {
            let theirs = strides(access.element);
            if (0..3).any(|axis| theirs[axis] != own[axis] && (axis == 0 || launched[axis] != Interval::point(0))) {
                return Err(self.disagreement(access, first.map_or(access.span, |first| first.span)));
            }
        }
        if let Some(&(store, _)) = stores.first() {
            self.check_overlap(&grid, store.span)?;
        }
        for &(store, domain) in &stores {
            self.check_bounds(graph, store, ids, domain, own)?;
        }

        let aligned = |width: &Width| {
            grid.axes.iter().map(|axis| axis.stride).chain([grid.base]).all(|n| n % i64::from(width.bytes()) == 0)
        };
        let cell = self.accesses.iter().map(|access| access.width).min().filter(aligned).unwrap_or(Width::Byte);
        Ok(Written {
            param: self.param,
            memory,
            output: Output { buffer: view.map_or(0, |view| view.buffer), cell },
            grid,
        })
    }

    fn disagreement(&self, access: &Access, other: Span) -> Diagnostic {
        Diagnostic::error(
            access.span,
            format!("`{}` has two different row widths or element sizes in this launch", self.name),
        )
        .label("this is not the work-item's own element")
        .note_at(other, "as it is here")
        .help("use one width for every access to a buffer that is written")
    }

    fn check_overlap(&self, grid: &Grid, span: Span) -> Result<(), Diagnostic> {
        let (name, mut taken) = (self.name, i64::from(grid.element));
        for (number, axis) in grid.spread_axes() {
            let count = axis.ids.spread() + 1;
            if axis.stride == 0 {
                return Err(Diagnostic::error(
                    span,
                    format!("{count} work-items would write each element of `{name}`"),
                )
                .label(format!(
                    "the index does not change with `get_global_id({number})`, so that dimension must have extent 1"
                ))
                .help("use the id in the index, or launch with fewer dimensions"));
            }
            if axis.stride < taken {
                let [apart, long] = [axis.stride, taken].map(|bytes| bytes / i64::from(grid.element));
                return Err(Diagnostic::error(span, format!("the rows of `{name}` overlap in this launch"))
                    .label(format!("they are {apart} elements apart, but {long} long"))
                    .help("launch no more columns than the width, or guard the store with `if (x < width)`"));
            }
            taken = taken.saturating_add(axis.reach());
        }
        Ok(())
    }

    fn check_bounds(
        &self,
        graph: &mut Graph,
        store: &Access,
        ids: [Value; 3],
        domain: [Interval; 3],
        strides: [i64; 3],
    ) -> Result<(), Diagnostic> {
        let inner = graph.bounds_given(&Linear::of(graph, store.inner), store.guard.unwrap_or(store.inner));
        let inner = inner.intersect(Interval::new(0, strides[0] - i64::from(store.width.bytes())));
        let mut reach = (0..3).fold(Interval::point(0), |sum, axis| sum.plus(domain[axis].scaled(strides[axis])));
        if reach.within(Interval::full(Type::I32)) {
            // The guard may bound the index as a whole, as `if (y * width + x < n)` does.
            let offset =
                (0..3).fold(Linear::default(), |sum, axis| sum.plus(&Linear::of(graph, ids[axis]), strides[axis]));
            reach = reach.intersect(store.guard.map_or(reach, |guard| graph.bounds_given(&offset, guard)));
        }
        let len = self.context.launch.view(self.param).map_or(0, |view| view.len);
        if reach.is_empty() || reach.lo >= 0 && reach.hi + inner.hi + i128::from(store.width.bytes()) <= len.into() {
            return Ok(());
        }
        let (name, size) = (self.name, i128::from(strides[0]));
        let (place, index) = if reach.lo < 0 { ("before the start", reach.lo) } else { ("past the end", reach.hi) };
        Err(Diagnostic::error(store.span, format!("this launch writes {place} of `{name}`"))
            .label(format!("the index reaches {}, and `{name}` has {} elements", index / size, i128::from(len) / size))
            .help("use a larger buffer or a smaller range, or guard the store with `if (i < n)`"))
    }
}

/// The values of an id for which a guard can hold.
fn storing_ids(graph: &Graph, id: Value, guard: Value) -> Interval {
    let ids = graph.bounds_given(&Linear::of(graph, id), guard);
    if ids.spread() <= 0 {
        return ids;
    }
    // Bisection finds the ends that a guard gives by way of floats, quotients or the like.
    let is_given = |value| graph.scope(value).is_some() || matches!(graph[value].op, Op::Load { .. } | Op::Result(..));
    let schedule = Schedule::until(graph, [guard], is_given);
    let values: Vec<Value> =
        schedule.values(graph).filter(|&value| !is_given(value) && graph[value].op.arity() > 0).collect();
    let mut ranges: Vec<Range> = graph.values().map(|value| graph.range(value)).collect();
    let mut never = |ids: Interval| {
        ranges[id.index()] = Range::Int(ids);
        for &value in &values {
            ranges[value.index()] = Range::of(graph, graph[value], graph.ty(value), |used| ranges[used.index()]);
        }
        ranges[guard.index()].constant(Type::Bool) == Some(0)
    };
    let mut idle = |from: &dyn Fn(i128) -> Interval| {
        let (mut count, mut step) = (0, if never(from(1)) { 1 << 32 } else { 0 });
        while step > 0 {
            count += if count + step <= ids.spread() + 1 && never(from(count + step)) { step } else { 0 };
            step /= 2;
        }
        count
    };
    let low = idle(&|count| Interval::new(ids.lo, ids.lo + count - 1));
    Interval::new(ids.lo + low, ids.hi - idle(&|count| Interval::new(ids.hi - count + 1, ids.hi)))
}

/// The kernel was compiled as if its pointers never met, so a written buffer may not be another argument too.
fn check_aliases(written: &[Written], graph: &Graph, schedule: &Schedule, context: &Context) -> Result<(), Diagnostic> {
    let loads = schedule.values(graph).filter_map(|value| match graph[value].op {
        Op::Load { storage: Storage::Param(param), .. } => Some((param, graph.span(value), false)),
        _ => None,
    });
    let storing = || written.iter().filter(|written| !written.grid.is_empty());
    for (other, span, stores) in storing().map(|written| (written.param, graph.span(written.memory), true)).chain(loads)
    {
        for written in storing().filter(|written| written.param != other) {
            let (Some(a), Some(b)) = (context.launch.view(written.param), context.launch.view(other)) else { continue };
            if a.buffer == b.buffer && (stores || a.offset < b.offset + b.len && b.offset < a.offset + a.len) {
                let [first, second] = [written.param, other].map(|param| &context.params[param.index()].name);
                return Err(Diagnostic::error(
                    span,
                    format!("`{second}` is the same buffer as `{first}`, which is written"),
                )
                .help(format!("pass a copy as `{second}`, or use only `{first}` in the kernel")));
            }
        }
    }
    Ok(())
}

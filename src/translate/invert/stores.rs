//! A kernel whose stores are a plain list: no loop is around them, and no load depends on them.

use crate::diagnostic::{Diagnostic, ReportKind, Span};
use crate::ir::{Binary, BufferId, Distance, Graph, Interval, Linear, ParamId, Unary, Value, Width};
use crate::translate::forms::Buffers;

/// A work-item may store to this many places in a buffer. Each is a part of a shader, and is compared with each load.
pub const MAX_PLACES: usize = 4096;

/// Where data pick a store's place, a fragment is drawn for each that they might. Past this many the host is quicker.
pub const MAX_CHOICES: u32 = 256;

pub struct Flattened {
    pub graph: Graph,
    /// In program order.
    pub stores: Vec<FlatStore>,
    /// The ids of each axis: first the global ones, then those that stand for iterations and positions.
    pub axes: Vec<Interval>,
    pub buffers: Buffers,
    pub has_one_work_item: bool,
    /// See [`Context::has_fallback`](crate::translate::context::Context::has_fallback).
    pub has_fallback: bool,
}

/// The bytes that a load or a store touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub buffer: BufferId,
    pub offset: Value,
    pub width: Width,
}

/// A store that happens once for each combination of the ids that it depends on.
#[derive(Clone, Copy, Debug)]
pub struct FlatStore {
    pub place: Place,
    pub param: ParamId,
    pub value: Value,
    pub guard: Value,
    pub span: Span,
    /// It stands for many stores by one work-item, so a later load cannot be answered from it.
    pub is_many: bool,
}

impl Place {
    /// Whether two accesses by the same work-item, in the same iteration, may touch the same byte.
    pub fn may_overlap(self, graph: &Graph, other: Place) -> bool {
        self.buffer == other.buffer
            && Distance::between(graph, self.offset, other.offset).may_overlap(self.width, other.width)
    }
}

impl FlatStore {
    /// The bytes that it covers, counted from the sum of its offset's terms.
    pub fn window(&self, graph: &Graph) -> Interval {
        let first = Linear::of(graph, self.place.offset).constant;
        Interval::new(first, first + i64::from(self.place.width.bytes()) - 1)
    }

    /// What a place holds after this store, given what it held `before`. The store is at least as wide as the place.
    pub fn overlay(&self, graph: &mut Graph, place: Place, before: Value) -> Value {
        let mut contents = before;
        for byte in (0..self.place.width.bytes()).step_by(place.width.bytes() as usize) {
            let offset = graph.binary_int(Binary::Add, self.place.offset, byte);
            let is_there = graph.binary(Binary::Eq, offset, place.offset);
            let field = graph.bit_field(self.value, 8 * byte, 8 * place.width.bytes());
            let hits = graph.and(self.guard, is_there);
            contents = select_bits(graph, hits, field, contents);
        }
        contents
    }

    /// A refusal that only sends the store another way.
    pub fn is_left_to_the_host(&self, reason: &str, buffers: &Buffers) -> Diagnostic {
        Diagnostic::new(ReportKind::Subset, self.span, format!("to write `{}`, {reason}", buffers[self.param].name))
    }

    pub fn has_no_single_owner(&self, reason: &str, buffers: &Buffers) -> Diagnostic {
        let message =
            format!("the bytes of `{}` have no single owner that their address shows", buffers[self.param].name);
        Diagnostic::new(ReportKind::Subset, self.span, message)
            .label(reason)
            .help("give each output element a work-item that gathers its value")
    }
}

/// Whether some bits are those of a computed float, or of a constant that any GPU holds as it is.
pub fn is_plain_float(graph: &Graph, bits: Value) -> bool {
    graph.as_unary(bits, Unary::ToBits).is_some()
        || graph.as_float(bits).is_some_and(|x| x.is_normal() || x.to_bits() == 0)
}

/// A select of bits, made between floats if that is what they are. Otherwise both would be encoded, and then decoded.
fn select_bits(graph: &mut Graph, condition: Value, a: Value, b: Value) -> Value {
    let are_constants = graph.as_const(a).is_some() && graph.as_const(b).is_some();
    if are_constants || !is_plain_float(graph, a) || !is_plain_float(graph, b) {
        return graph.select(condition, a, b);
    }
    let (a, b) = (graph.unary(Unary::FromBits, a), graph.unary(Unary::FromBits, b));
    let float = graph.select(condition, a, b);
    graph.unary(Unary::ToBits, float)
}

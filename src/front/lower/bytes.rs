//! Sees scalars as little-endian bytes, for unions, casts of pointers, `as_*` and memory.

use std::ops::Range;

use super::arithmetic;
use super::leaf::{Field, Kind, Leaf, held_in};
use crate::front::types::Scalar;
use crate::ir::{Binary, Graph, Unary, Value, Width};

/// A scalar's bytes, zero-extended.
pub fn to_bits(graph: &mut Graph, scalar: Scalar, value: Value) -> Value {
    match scalar {
        Scalar::Bool => graph.bool_to_int(value),
        Scalar::Float => graph.unary(Unary::ToBits, value),
        Scalar::Char | Scalar::Short => arithmetic::wrap(graph, scalar.unsigned(), value),
        _ => value,
    }
}

fn from_bits(graph: &mut Graph, scalar: Scalar, bits: Value) -> Value {
    match scalar {
        Scalar::Bool | Scalar::Char | Scalar::Short => arithmetic::convert(graph, Scalar::Int, scalar, bits),
        Scalar::Float => graph.unary(Unary::FromBits, bits),
        _ => bits,
    }
}

/// Of the bits of the bytes `from`, those that lie among the bytes `to`, in their place there.
fn overlap(graph: &mut Graph, bits: Value, from: &Range<u32>, to: &Range<u32>) -> Value {
    let (start, end) = (from.start.max(to.start), from.end.min(to.end));
    let lowered = graph.binary_int(Binary::ShrU, bits, 8 * (start - from.start));
    let mut part = match (from.len() > 4, to.len() > 4) {
        (true, false) => graph.unary(Unary::Narrow, lowered),
        (false, true) => graph.unary(Unary::ExtendU, lowered),
        _ => lowered,
    };
    if end < from.end {
        part = graph.binary_int(Binary::And, part, ones(end - start));
    }
    graph.binary_int(Binary::Shl, part, 8 * (start - to.start))
}

fn ones(bytes: u32) -> i64 {
    (u64::MAX >> (64 - 8 * bytes)) as i64
}

/// The scalar at some bytes, from the bits of parts that cover them. Bytes that no part covers are zero.
fn join(graph: &mut Graph, scalar: Scalar, bytes: Range<u32>, parts: &[(Range<u32>, Value)]) -> Value {
    let mut bits = graph.constant(held_in(scalar.unsigned()), 0);
    for (from, part) in parts {
        let part = overlap(graph, *part, from, &bytes);
        bits = graph.binary(Binary::Or, bits, part);
    }
    from_bits(graph, scalar, bits)
}

/// The offsets and the width of the accesses that move a scalar.
fn accesses(scalar: Scalar, is_packed: bool) -> (impl Iterator<Item = Range<u32>>, Width) {
    let width = match scalar.size() {
        2 if !is_packed => Width::Short,
        4.. if !is_packed => Width::Word,
        _ => Width::Byte,
    };
    ((0..scalar.size()).step_by(width as usize).map(move |start| start..start + width.bytes()), width)
}

/// Reads a scalar from memory, given a way to read at an offset from its start.
pub fn gather(
    graph: &mut Graph,
    scalar: Scalar,
    is_packed: bool,
    mut read: impl FnMut(&mut Graph, u32, Width) -> Value,
) -> Value {
    let (accesses, width) = accesses(scalar, is_packed);
    let parts: Vec<_> = accesses.map(|bytes| (bytes.clone(), read(graph, bytes.start, width))).collect();
    join(graph, scalar, 0..scalar.size(), &parts)
}

/// The offset, width and bits of each store that writes a scalar to memory.
pub fn scatter(graph: &mut Graph, scalar: Scalar, is_packed: bool, value: Value) -> Vec<(u32, Width, Value)> {
    let ((accesses, width), bits) = (accesses(scalar, is_packed), to_bits(graph, scalar, value));
    accesses.map(|bytes| (bytes.start, width, overlap(graph, bits, &(0..scalar.size()), &bytes))).collect()
}

/// The indices of the fields that share a byte with `wanted`.
pub fn touching(fields: &[Field], wanted: Field) -> Range<usize> {
    fields.partition_point(|field| field.end() <= wanted.offset)
        ..fields.partition_point(|field| field.offset < wanted.end())
}

/// Reads any field of an object. `None` if that would take a pointer for a number, or the reverse.
pub fn read(graph: &mut Graph, fields: &[Field], leaves: &[Leaf], wanted: Field) -> Option<Leaf> {
    let mut parts = Vec::new();
    for index in touching(fields, wanted) {
        let (field, leaf) = (fields[index], leaves[index].or_zero(graph));
        match field.kind {
            _ if (field.offset, field.kind) == (wanted.offset, wanted.kind) => return Some(leaf),
            Kind::Number(scalar) => parts.push((field.offset..field.end(), to_bits(graph, scalar, leaf.number()))),
            Kind::Pointer(_) => return None,
        }
    }
    let Kind::Number(scalar) = wanted.kind else { return None };
    Some(Leaf::Number(join(graph, scalar, wanted.offset..wanted.end(), &parts)))
}

/// What `field` holds once `written`, which touches it, has been given `new`. `None` as for [`read`].
pub fn overwrite(graph: &mut Graph, field: Field, old: Leaf, written: Field, new: Leaf) -> Option<Leaf> {
    if (field.offset, field.kind) == (written.offset, written.kind) {
        return Some(new);
    }
    let (Kind::Number(own), Kind::Number(other)) = (field.kind, written.kind) else { return None };
    let (start, end) = (field.offset.max(written.offset), field.end().min(written.end()));
    let old = old.or_zero(graph).number();
    let (old, new) = (to_bits(graph, own, old), to_bits(graph, other, new.number()));
    let kept =
        graph.binary_int(Binary::And, old, ones(own.size()) & !(ones(end - start) << (8 * (start - field.offset))));
    let bytes = field.offset..field.end();
    Some(Leaf::Number(join(graph, own, bytes.clone(), &[(bytes, kept), (written.offset..written.end(), new)])))
}

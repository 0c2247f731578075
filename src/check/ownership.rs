//! Rules 1 and 3: a written buffer is touched only at the work-item's own element.

use rustc_hash::FxHashMap;

use super::Element;
use super::polynomial::{Affine, Divisions, Expander};
use super::refusal::{self, Fault};
use crate::diagnostic::Diagnostic;
use crate::ir::{Binary, Graph, Interval, Kernel, Linear, Op, Param, ParamId, ParamKind, Schedule, Storage};
use crate::ir::{Rewriter, Type, Unary, Value, Width};

/// The largest element. Each of its parts is a value of the shader.
const MAX_ELEMENT_BYTES: i32 = 4096;

/// Proves every access to a written buffer, and rewrites it as an access to one of the returned elements.
pub fn prove(kernel: &mut Kernel) -> Result<Vec<Element>, Vec<Diagnostic>> {
    let schedule = Schedule::new(&kernel.graph, kernel.outputs.iter().map(|&(_, memory)| memory));
    let pointees: Vec<u32> = kernel.params.iter().map(pointee).collect();
    let mut accesses: Vec<Value> = schedule.values(&kernel.graph).collect();
    // Stores come first, because they decide what the element is.
    accesses.sort_by_key(|&access| !matches!(kernel.graph[access].op, Op::Store { .. }));

    let mut expander = Expander::new(kernel, &schedule);
    let (mut proofs, mut elements, mut faults) = (FxHashMap::default(), Vec::<Element>::new(), vec![]);
    for access in accesses {
        let (param, width, sizes) = match expander.graph[access].op {
            Op::Store { storage: Storage::Param(param), width, object } => {
                (param, width, vec![pointees[param.index()], object])
            }
            Op::Load { storage: Storage::Param(param), width } => {
                (param, width, elements.iter().filter(|own| own.param == param).map(|own| own.size).collect())
            }
            _ => continue,
        };
        if sizes.is_empty() {
            continue;
        }
        match own_element(&mut expander, &Access { value: access, param, width, sizes }) {
            Ok((element, inner)) => {
                let index = elements.iter().position(|&known| known == element).unwrap_or(elements.len());
                elements.extend((index == elements.len()).then_some(element));
                proofs.insert(access, (Storage::Own(index as u32), inner));
            }
            Err(fault) => faults.push((access, param, fault)),
        }
    }
    if !faults.is_empty() {
        return Err(refusal::accesses(kernel, faults));
    }
    apply(kernel, &mut elements, &proofs);
    Ok(elements)
}

struct Access {
    value: Value,
    param: ParamId,
    width: Width,
    /// The sizes that its element may have.
    sizes: Vec<u32>,
}

fn pointee(param: &Param) -> u32 {
    match &param.kind {
        ParamKind::Buffer { element, .. } => element.size,
        _ => 0,
    }
}

/// The element that an access lies in, and its offset there.
fn own_element(expander: &mut Expander, access: &Access) -> Result<(Element, Value), Fault> {
    let node = expander.graph[access.value];
    let (offset, guard) = (node.args[1], node.args[node.op.arity() - 1]);
    let plain = expander.affine(offset, guard, Divisions::Atoms);
    let fault = match judge(expander, &plain, guard, access) {
        Ok(proof) => return Ok(proof),
        Err(fault) => fault,
    };
    let respellings = with_equalities(expander.graph, offset, guard, access.sizes[0]);
    let opened = [offset].into_iter().chain(respellings).map(|offset| (offset, Divisions::OpenRemainders));
    let proves = |(offset, divisions)| {
        let opened = expander.affine(offset, guard, divisions);
        judge(expander, &opened, guard, access).ok()
    };
    opened.chain([(offset, Divisions::MergeQuotients)]).find_map(proves).ok_or(fault)
}

/// The offset plus multiples of what the guard says is zero. Under `if (i == n - 1)`, `out[n - 1]` is `out[i]`.
fn with_equalities(graph: &mut Graph, offset: Value, guard: Value, size: u32) -> Vec<Value> {
    let holding = graph.conjuncts(guard).into_iter().filter(|&(_, truth)| truth);
    let equal: Vec<_> = holding.filter_map(|(condition, _)| graph.as_binary(condition, Binary::Eq)).collect();
    let respell = |(a, b): (Value, Value)| {
        let zero = graph.binary(Binary::Sub, a, b);
        let zero = if graph.ty(zero) == Type::I64 { graph.unary(Unary::Narrow, zero) } else { zero };
        let bytes = graph.binary_int(Binary::Mul, zero, size);
        [Binary::Add, Binary::Sub].map(|op| graph.binary(op, offset, bytes))
    };
    equal.into_iter().flat_map(respell).collect()
}

fn judge(expander: &mut Expander, index: &Affine, guard: Value, access: &Access) -> Result<(Element, Value), Fault> {
    let Access { param, width, ref sizes, .. } = *access;
    let graph = &mut *expander.graph;
    let (inner, stride) = (index.rest.build(graph), index.strides[0].as_constant());
    let reach = graph.bounds_given(&Linear::of(graph, inner), guard);
    let size = stride.filter(|&stride| stride > 0 && sizes.contains(&(stride as u32)));
    let inside = |size: &i32| reach.is_empty() || reach.within(Interval::new(0, size - width.bytes() as i32));
    let Some(size) = size.filter(inside) else { return Err(diagnose(expander, index, size.is_some())) };
    if size > MAX_ELEMENT_BYTES {
        return Err(Fault::HugeElement { size, limit: MAX_ELEMENT_BYTES });
    }
    let unit = if index.strides.iter().all(|stride| stride.is_multiple_of(size)) { size } else { 1 };
    let strides = [1, 2].map(|axis| index.strides[axis].divided(unit).build(graph));
    Ok((Element { param, size: size as u32, strides, unit: unit as u32, premise: expander.premise }, inner))
}

fn diagnose(expander: &Expander, index: &Affine, right_stride: bool) -> Fault {
    let graph = &*expander.graph;
    let varying: Vec<Value> = index.rest.atoms().filter(|&atom| !expander.is_uniform(atom)).collect();
    let sources = Schedule::new(graph, varying.iter().copied());
    let any = |wanted: fn(Op) -> bool| sources.values(graph).any(|value| wanted(graph[value].op));
    match index.strides[0].as_constant() {
        _ if any(|op| matches!(op, Op::Load { .. })) => Fault::Data,
        _ if varying.iter().any(|&atom| graph.scope(atom).is_some()) => Fault::Loop,
        _ if !varying.is_empty() => Fault::NotAffine,
        _ if right_stride => Fault::Shifted,
        Some(0) => Fault::Shared,
        _ => Fault::Strided,
    }
}

/// Gives each proved access its element, and its offset in that.
fn apply(kernel: &mut Kernel, elements: &mut [Element], proofs: &FxHashMap<Value, (Storage, Value)>) {
    let memories = kernel.outputs.iter_mut().map(|output| &mut output.1);
    let uniforms = elements.iter_mut().flat_map(|element| element.strides.iter_mut().chain([&mut element.premise]));
    let places: Vec<&mut Value> = memories.chain(uniforms).collect();
    let mut roots: Vec<Value> = places.iter().map(|place| **place).collect();
    kernel.graph = kernel.graph.replace(&mut roots, |rewriter, access| {
        let (own, inner) = *proofs.get(&access)?;
        let mut node = rewriter.old[access].map(|operand| rewriter.get(operand));
        if let Op::Load { storage, .. } | Op::Store { storage, .. } = &mut node.op {
            *storage = own;
        }
        node.args[1] = copy_offset(rewriter, inner);
        Some(rewriter.new.add(node))
    });
    places.into_iter().zip(roots).for_each(|(place, root)| *place = root);
}

/// The proved offset is a short expression over parts of the original one, which have been rewritten already.
fn copy_offset(rewriter: &mut Rewriter, value: Value) -> Value {
    if !rewriter.is_bound(value) {
        for &operand in rewriter.old[value].operands() {
            copy_offset(rewriter, operand);
        }
        let copy = rewriter.copy(value);
        rewriter.bind(value, copy);
    }
    rewriter.get(value)
}

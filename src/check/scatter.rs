//! The extended level's one rule that needs no launch: work-items may not choose where to store by data.

use super::polynomial::{Divisions, Expander};
use super::refusal::{self, Fault};
use crate::diagnostic::Diagnostic;
use crate::ir::{Input, Kernel, Op, Query, Schedule, Storage, Value};

/// Data may choose a place within a row that the work-item owns, if it is known to stay this close.
const MAX_CHOICES: i128 = 1 << 16;

pub fn refuse_scatter(kernel: &mut Kernel) -> Result<(), Vec<Diagnostic>> {
    let schedule = Schedule::new(&kernel.graph, kernel.outputs.iter().map(|&(_, memory)| memory));
    let values: Vec<Value> = schedule.values(&kernel.graph).collect();
    let is_id = |&value: &Value| {
        matches!(
            kernel.graph[value].op,
            Op::Input(Input::WorkItem(Query::GlobalId | Query::LocalId | Query::GroupId, _))
        )
    };
    // A kernel that never asks for an id is meant for a single work-item, which may store anywhere.
    if !values.iter().any(is_id) {
        return Ok(());
    }
    let mut expander = Expander::new(kernel, &schedule);
    let graph = &*expander.graph;
    let from_data =
        schedule.dependents(graph, |value| matches!(graph[value].op, Op::Load { .. }) && !expander.is_uniform(value));
    let mut faults = vec![];
    for store in values {
        let (Op::Store { storage: Storage::Param(param), .. }, [_, offset, _, guard]) =
            (expander.graph[store].op, expander.graph[store].args)
        else {
            continue;
        };
        let index = expander.affine(offset, guard, Divisions::Atoms);
        let graph = &*expander.graph;
        let has_row = index.strides.iter().any(|stride| stride.as_constant() != Some(0));
        let may_stay = |atom| {
            has_row && (graph.range(atom).int().spread() <= MAX_CHOICES || !matches!(graph[atom].op, Op::Load { .. }))
        };
        if index.rest.atoms().any(|atom| from_data.get(atom.index()) == Some(&true) && !may_stay(atom)) {
            faults.push((store, param, Fault::Data));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(refusal::accesses(kernel, faults)) }
}

//! Private arrays that are better kept in memory.
//!
//! An access at a run-time index is a chain of selects, one for each element. That is quickest for a small array, but a
//! driver takes minutes over a long chain. So a kernel that has any is lowered a second time, with each such array as a
//! scratch buffer that has a row for each work-item. The device then picks one of the two.

use super::leaf::Kind;
use super::{Lowering, MEMORY, Result};
use crate::front::tree::VariableId;
use crate::front::types::Type;
use crate::ir::{ArraysInMemory, Binary, ParamId, Schedule, Value};

/// A store at a place that data pick makes every element a variable of its loops, and no unrolling undoes that.
const STORE_WEIGHT: usize = 4;

/// An access to a private array at a run-time index.
pub struct Chain {
    pub variable: VariableId,
    pub length: usize,
    /// That the access is at one of its places.
    pub condition: Value,
    pub is_store: bool,
}

impl Lowering<'_> {
    /// The arrays with chains that may be too long for some GPU, and the weight of the longest.
    pub(super) fn long_chains(&mut self) -> Result<(Vec<VariableId>, usize)> {
        let (mut arrays, mut heaviest, chains) = (Vec::new(), 0, std::mem::take(&mut self.chains));
        if chains.is_empty() {
            return Ok((arrays, heaviest));
        }
        let schedule = Schedule::new(&self.graph, [self.slots[MEMORY].number()]);
        let from_data = schedule.data_dependents(&self.graph, |value| self.graph.reads_memory(value));
        for Chain { variable, length, condition, is_store } in chains {
            let weight = if is_store && from_data[condition.index()] { STORE_WEIGHT * length } else { length };
            let ty = self.tree[variable].ty;
            let has_bytes = matches!(ty, Type::Array(_))
                && self.fields(ty)?.iter().all(|field| matches!(field.kind, Kind::Number(_)));
            if schedule.is_live(condition) && weight > ArraysInMemory::LEAST_WEIGHT && has_bytes {
                heaviest = heaviest.max(weight);
                arrays.push(variable);
            }
        }
        Ok((arrays, heaviest))
    }

    /// The size of the private array that a parameter stands for, if it does.
    pub(super) fn private_array(&self, param: ParamId) -> Option<u32> {
        let array = self.in_memory.iter().find(|array| self.locals.get(array) == Some(&param))?;
        Some(self.tree.types.size(self.tree[*array].ty))
    }

    /// Where the work-item's own row begins.
    pub(super) fn row_of_array(&mut self, size: u32) -> Value {
        let number = self.work_item_number();
        self.graph.binary_int(Binary::Mul, number, size)
    }
}

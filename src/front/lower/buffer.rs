//! Loads and stores of what lives in textures: buffers, images and constant tables.

use super::bytes;
use super::leaf::{Field, Kind, Leaf};
use super::memory::Place;
use super::{Lowering, MEMORY, Result};
use crate::front::tree::VariableId;
use crate::front::types::Scalar;
use crate::ir::{Binary, Input, Load, ParamId, Storage, Store, Table, TableId, Value};

impl Lowering<'_> {
    /// `condition` says whether the place lies in this storage.
    pub(super) fn load_storage(&mut self, storage: Storage, place: &Place, condition: Value) -> Result<Vec<Leaf>> {
        let memory = match storage {
            Storage::Param(_) => self.slots[MEMORY].number(),
            _ => self.graph.input(Input::Memory(storage)),
        };
        let (start, guard) = self.in_buffer(storage, place, condition);
        let load = |field: &Field| {
            let (scalar, is_packed) = self.in_storage(place, *field)?;
            Ok(Leaf::Number(bytes::gather(&mut self.graph, scalar, is_packed, |graph, at, width| {
                let offset = graph.binary_int(Binary::Add, start, field.offset + at);
                graph.load(Load { storage, width, memory, offset, guard })
            })))
        };
        place.fields.iter().map(load).collect()
    }

    pub(super) fn store_buffer(
        &mut self,
        param: ParamId,
        place: &Place,
        leaves: &[Leaf],
        condition: Value,
    ) -> Result<()> {
        let (mut memory, (start, guard)) =
            (self.slots[MEMORY].number(), self.in_buffer(Storage::Param(param), place, condition));
        for (&field, leaf) in place.fields.iter().zip(leaves) {
            let (scalar, is_packed) = self.in_storage(place, field)?;
            for (at, width, bits) in bytes::scatter(&mut self.graph, scalar, is_packed, leaf.number()) {
                let offset = self.graph.binary_int(Binary::Add, start, field.offset + at);
                let (storage, object) = (Storage::Param(param), place.size);
                memory = self.graph.store(Store { storage, width, param, object, memory, offset, value: bits, guard });
            }
        }
        self.slots[MEMORY] = Leaf::Number(memory);
        Ok(())
    }

    /// A place's offset, and the guard of an access to it. Past a private array lies another work-item's.
    fn in_buffer(&mut self, storage: Storage, place: &Place, condition: Value) -> (Value, Value) {
        let (offset, guard) = (place.pointer.offset, self.guard_and(condition));
        let size = if let Storage::Param(param) = storage { self.private_array(param) } else { None };
        let Some(size) = size else { return (offset, guard) };
        let (row, is_inside) = (self.row_of_array(size), self.graph.binary_int(Binary::LtU, offset, size));
        (self.graph.binary(Binary::Add, row, offset), self.graph.and(guard, is_inside))
    }

    /// A field's type, and whether it may be unaligned.
    fn in_storage(&self, place: &Place, field: Field) -> Result<(Scalar, bool)> {
        match field.kind {
            Kind::Number(scalar) => Ok((scalar, field.is_packed || self.origins.get(place.pointer.origin).is_packed)),
            Kind::Pointer(_) => Err(self.no_addresses("a pointer cannot be kept in a buffer")),
        }
    }

    /// The table that holds a constant variable, unless some of it has no bytes, as a pointer has none.
    pub(super) fn table(&mut self, variable: VariableId, fields: &[Field], leaves: &[Leaf]) -> Option<TableId> {
        if let Some(&known) = self.table_ids.get(&variable) {
            return known;
        }
        let id = self.bytes_of(variable, fields, leaves).map(|bytes| {
            self.tables.push(Table { name: self.tree[variable].name.as_deref().unwrap_or("table").to_owned(), bytes });
            TableId(self.tables.len() as u32 - 1)
        });
        *self.table_ids.entry(variable).or_insert(id)
    }

    pub(super) fn bytes_of(&mut self, variable: VariableId, fields: &[Field], leaves: &[Leaf]) -> Option<Vec<u8>> {
        let mut bytes = vec![0; self.tree.types.size(self.tree[variable].ty) as usize];
        let filled = fields.iter().zip(leaves).try_for_each(|(field, leaf)| {
            let Kind::Number(scalar) = field.kind else { return None };
            let bits = bytes::to_bits(&mut self.graph, scalar, leaf.number());
            let own = &mut bytes[field.offset as usize..field.end() as usize];
            own.copy_from_slice(&self.graph.as_const(bits)?.to_le_bytes()[..own.len()]);
            Some(())
        });
        filled.map(|()| bytes)
    }
}

//! Reads and writes through a pointer, whatever it points into.
//!
//! A variable has no memory, only leaves. An access at a run-time offset becomes a chain of selects over the offsets
//! that it could have.

use std::rc::Rc;

use super::arrays::Chain;
use super::bytes;
use super::leaf::{Field, Kind, Leaf};
use super::pointer::{Object, Pointer};
use super::{Lowering, Result};
use crate::diagnostic::Diagnostic;
use crate::front::tree::VariableId;
use crate::front::types::Type;
use crate::ir::{Binary, Linear, Storage, Value};

/// Up to this many entries, selecting among constants is cheaper than fetching one from a texture and decoding it.
const LARGEST_CHAIN_OF_CONSTANTS: u32 = 8;

/// Some scalars at offsets from a pointer.
pub struct Place {
    pub pointer: Pointer,
    pub fields: Rc<[Field]>,
    /// The bytes of the whole object that the source names.
    pub size: u32,
}

impl Place {
    /// `None` if it has no pointer.
    fn with_addresses(&self) -> Option<Place> {
        let has_pointer = self.fields.iter().any(|field| matches!(field.kind, Kind::Pointer(_)));
        has_pointer.then(|| Place { fields: self.fields.iter().map(|field| field.as_number()).collect(), ..*self })
    }
}

impl Lowering<'_> {
    pub(super) fn place_of(&mut self, pointer: Pointer, ty: Type) -> Result<Place> {
        Ok(Place { pointer, fields: self.fields(ty)?, size: self.tree.types.size(ty) })
    }

    /// What is undefined, such as a read past the end of a variable, gives some value.
    pub(super) fn load(&mut self, place: &Place) -> Result<Vec<Leaf>> {
        let mut loaded = None;
        for (object, condition) in self.objects(place.pointer) {
            self.spend(place.fields.len())?;
            let leaves = match object {
                Object::Param(param) => {
                    let addresses = place.with_addresses().filter(|_| !self.is_buffer(object));
                    let words =
                        self.load_storage(Storage::Param(param), addresses.as_ref().unwrap_or(place), condition)?;
                    Some(self.as_pointers(&place.fields, words)?)
                }
                Object::Variable(variable) => self.load_variable(variable, place, condition)?,
                Object::Null => None,
            };
            loaded = self.prefer(condition, leaves, loaded);
        }
        Ok(loaded.unwrap_or_else(|| self.zeros(&place.fields)))
    }

    /// What is undefined, such as a write past the end of a variable, is dropped.
    pub(super) fn store(&mut self, place: &Place, leaves: &[Leaf]) -> Result<()> {
        for (object, condition) in self.objects(place.pointer) {
            self.spend(leaves.len())?;
            match object {
                Object::Param(param) => match place.with_addresses().filter(|_| !self.is_buffer(object)) {
                    Some(addresses) => {
                        let words = self.as_addresses(&place.fields, leaves)?;
                        self.store_buffer(param, &addresses, &words, condition)?
                    }
                    None => self.store_buffer(param, place, leaves, condition)?,
                },
                Object::Variable(variable) => self.store_variable(variable, place, leaves, condition)?,
                Object::Null => {}
            }
        }
        Ok(())
    }

    fn prefer(&mut self, condition: Value, new: Option<Vec<Leaf>>, old: Option<Vec<Leaf>>) -> Option<Vec<Leaf>> {
        match (new, old) {
            (Some(new), Some(old)) => Some(self.select_all(condition, &new, &old)),
            (new, old) => new.or(old),
        }
    }

    fn load_variable(&mut self, variable: VariableId, place: &Place, condition: Value) -> Result<Option<Vec<Leaf>>> {
        let ty = self.tree[variable].ty;
        let fields = self.fields(ty)?;
        let constant = if self.tree[variable].is_constant { Some(self.constant(variable)?) } else { None };
        if let Some(leaves) = &constant
            && self.graph.as_const(place.pointer.offset).is_none()
            && self.tree.types.size(ty) > LARGEST_CHAIN_OF_CONSTANTS * place.size
            && let Some(table) = self.table(variable, &fields, leaves)
        {
            return self.load_storage(Storage::Table(table), place, condition).map(Some);
        }

        let positions = self.positions(place, variable, false)?;
        let mut loaded = None;
        for &(position, is_there) in &positions {
            let own = match (&constant, self.first_slots.get(&variable)) {
                (Some(leaves), _) => leaves,
                (None, Some(&first)) => &self.slots[first..],
                (None, None) => return Ok(None),
            };
            let read = |field: &Field| bytes::read(&mut self.graph, &fields, own, field.moved(position));
            let leaves = place.fields.iter().map(read).collect();
            loaded = self.prefer(is_there, leaves, loaded);
        }
        if loaded.is_none() && !positions.is_empty() {
            // A union that also has numbers holds a pointer as its address.
            let addresses = place.with_addresses().ok_or_else(|| self.pointer_as_bytes())?;
            let words = self.load_variable(variable, &addresses, condition)?;
            return words.map(|words| self.as_pointers(&place.fields, words)).transpose();
        }
        Ok(loaded)
    }

    fn store_variable(&mut self, variable: VariableId, place: &Place, leaves: &[Leaf], condition: Value) -> Result<()> {
        let Some(&first) = self.first_slots.get(&variable) else { return Ok(()) };
        let (fields, positions) = (self.fields(self.tree[variable].ty)?, self.positions(place, variable, true)?);
        let mut fits_somewhere = positions.is_empty();
        for (position, is_there) in positions {
            let happens = self.graph.and(condition, is_there);
            let mut fits = true;
            for (written, &new) in place.fields.iter().map(|field| field.moved(position)).zip(leaves) {
                for index in bytes::touching(&fields, written) {
                    let old = self.slots[first + index];
                    let new = bytes::overwrite(&mut self.graph, fields[index], old, written, new);
                    fits &= new.is_some();
                    let leaf = self.select(happens, new.unwrap_or(old), old);
                    self.set_slot(first + index, leaf);
                }
            }
            fits_somewhere |= fits;
        }
        if fits_somewhere {
            return Ok(());
        }
        let addresses = place.with_addresses().ok_or_else(|| self.pointer_as_bytes())?;
        let words = self.as_addresses(&place.fields, leaves)?;
        self.store_variable(variable, &addresses, &words, condition)
    }

    /// The offsets that a place may have in a variable, each with the condition under which it does.
    fn positions(&mut self, place: &Place, variable: VariableId, is_store: bool) -> Result<Vec<(u32, Value)>> {
        // A swizzle of three lanes may name the padding after them, so only the start of a place must be inside.
        let size = i64::from(self.tree.types.size(self.tree[variable].ty));
        let offset = Linear::of(&self.graph, place.pointer.offset);
        if let Some(constant) = offset.as_constant() {
            return Ok(Vec::from_iter((0..size).contains(&constant).then(|| (constant as u32, self.graph.bool(true)))));
        }
        let is_exact = offset.bounds_in(&self.graph).is_exact_below(size);
        let (stride, constant) = (offset.step(is_exact), offset.constant);
        let offset = offset.build(&mut self.graph);

        let is_packed = self.origins.get(place.pointer.origin).is_packed;
        let aligned = place.fields.iter().filter(|field| !field.is_packed && !is_packed);
        let align = aligned.map(|field| field.kind.size()).max().unwrap_or(1);
        let mut positions = Vec::new();
        for position in
            (constant.rem_euclid(stride)..size).step_by(stride as usize).filter(|at| at % i64::from(align) == 0)
        {
            self.spend(place.fields.len())?;
            let is_there = self.graph.binary_int(Binary::Eq, offset, position);
            if self.graph.as_bool(is_there) != Some(false) {
                positions.push((position as u32, is_there));
            }
        }
        if let [_, .., (_, condition)] = positions[..]
            && !self.tree[variable].is_constant
        {
            self.work.chains += 1;
            self.chains.push(Chain { variable, length: positions.len() * place.fields.len(), condition, is_store });
        }
        Ok(positions)
    }

    pub(super) fn pointer_as_bytes(&self) -> Diagnostic {
        self.error("the bytes of a pointer variable cannot be used as a number").help("use a cast or a union")
    }
}

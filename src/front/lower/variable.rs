//! Gives variables their slots, their first values and their names.

use std::rc::Rc;

use super::bytes;
use super::leaf::{Kind, Leaf};
use super::pointer::{Object, Pointer};
use super::{Lowering, Result};
use crate::diagnostic::Diagnostic;
use crate::front::limits;
use crate::front::tree::VariableId;
use crate::front::types::{Space, Type};

impl Lowering<'_> {
    /// Lowers something while some private variables are in scope.
    pub(super) fn with_variables<T>(
        &mut self,
        variables: &[VariableId],
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (height, live) = (self.slots.len(), self.live.len());
        let (tree, in_memory) = (self.tree, self.in_memory);
        let is_private = |&&id: &&VariableId| {
            !tree[id].is_constant && tree[id].qualifiers.space != Space::Local && !in_memory.contains(&id)
        };
        for &variable in variables.iter().filter(is_private) {
            self.at(self.tree[variable].span);
            let fields = self.fields(self.tree[variable].ty)?;
            self.spend(fields.len())?;
            if self.slots.len() + fields.len() > limits::PRIVATE_SCALARS {
                let message = format!("the private variables hold more than {} scalars", limits::PRIVATE_SCALARS);
                return Err(self.error(message).help("keep large data in a `global` buffer or a `constant` table"));
            }
            self.live.push((variable, self.slots.len()));
            self.first_slots.insert(variable, self.slots.len());
            self.slots.extend(fields.iter().map(|field| Leaf::Unset(field.kind)));
        }
        let lowered = lower(self)?;
        for (variable, _) in self.live.drain(live..) {
            self.first_slots.remove(&variable);
        }
        self.slots.truncate(height);
        Ok(lowered)
    }

    pub(super) fn address(&mut self, id: VariableId) -> Result<Pointer> {
        let id = self.tree[id].definition.unwrap_or(id);
        let variable = &self.tree[id];
        match variable.qualifiers.space {
            space if space == Space::Local || self.in_memory.contains(&id) => {
                return self.local_variable(id).map(|param| self.pointer_to(Object::Param(param)));
            }
            Space::Constant if !variable.is_constant => {
                return Err(Diagnostic::error(variable.span, "this variable is declared, but never defined"));
            }
            _ => {}
        }
        Ok(self.pointer_to(Object::Variable(id)))
    }

    /// Gives a private variable a whole new value.
    pub(super) fn set_variable(&mut self, variable: VariableId, leaves: &[Leaf]) {
        if let Some(&first) = self.first_slots.get(&variable) {
            (first..).zip(leaves).for_each(|(slot, &leaf)| self.set_slot(slot, leaf));
        }
    }

    /// Also names the value after the variable that the slot belongs to.
    pub(super) fn set_slot(&mut self, slot: usize, leaf: Leaf) {
        self.slots[slot] = leaf;
        let owner = self.live[..self.live.partition_point(|&(_, first)| first <= slot)].last();
        let (Leaf::Number(value), Some(&(variable, first))) = (leaf, owner) else { return };
        let Some(name) = &self.tree[variable].name else { return };
        let (ty, index) = (self.tree[variable].ty, slot - first);
        if self.graph.as_const(value).is_some() || self.graph.name(value).is_some() {
            return;
        }
        match ty {
            Type::Number(_, 1) if index == 0 => self.graph.set_name(value, name.clone()),
            Type::Number(_, 1) => {}
            Type::Number(_, ..=4) if index < 4 => {
                self.graph.set_name(value, format!("{name}_{}", &"xyzw"[index..=index]))
            }
            _ => self.graph.set_name(value, format!("{name}_{index}")),
        }
    }

    /// Evaluates a variable's initialiser.
    pub(super) fn initial_value(&mut self, variable: VariableId) -> Result<Vec<Leaf>> {
        let (tree, fields) = (self.tree, self.fields(self.tree[variable].ty)?);
        self.spend(fields.len())?;
        let mut leaves = self.zeros(&fields);
        for &(offset, part) in tree[variable].initialiser.iter().flatten() {
            let (values, written) = (self.value(part)?, self.fields(tree[part].ty)?);
            for (written, new) in written.iter().map(|field| field.moved(offset)).zip(values) {
                for index in bytes::touching(&fields, written) {
                    let (written, new) = match fields[index].kind {
                        Kind::Number(_) => (written.as_number(), self.as_address(written, new)?),
                        Kind::Pointer(_) => (written, new),
                    };
                    let leaf = bytes::overwrite(&mut self.graph, fields[index], leaves[index], written, new);
                    leaves[index] = leaf.ok_or_else(|| self.pointer_as_bytes())?;
                }
            }
        }
        Ok(leaves)
    }

    /// The contents of a variable that always holds its initialiser.
    pub(super) fn constant(&mut self, variable: VariableId) -> Result<Rc<[Leaf]>> {
        if let Some(leaves) = self.constants.get(&variable) {
            return Ok(leaves.clone());
        }
        let span = self.span;
        let leaves: Rc<[Leaf]> = self.unconditionally(|lowering| lowering.initial_value(variable))?.into();
        self.at(span);
        self.constants.insert(variable, leaves.clone());
        Ok(leaves)
    }
}

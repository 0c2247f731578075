//! Loads and stores, with their operands by name.

use std::collections::BTreeSet;

use super::{Graph, Value};
use crate::ir::{Input, Node, Op, ParamId, Schedule, Storage, Width};

#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub storage: Storage,
    pub width: Width,
    pub memory: Value,
    pub offset: Value,
    pub guard: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct Store {
    pub storage: Storage,
    pub width: Width,
    /// See [`Op::Store`].
    pub param: ParamId,
    pub object: u32,
    pub memory: Value,
    pub offset: Value,
    pub value: Value,
    pub guard: Value,
}

/// What a load, a store and an atomic through a parameter have in common.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub param: ParamId,
    pub width: Width,
    pub offset: Value,
    pub guard: Value,
    /// The operand of a store or an atomic.
    pub written: Option<Value>,
}

impl Node {
    pub fn as_access(self) -> Option<Access> {
        let (param, width) = match self.op {
            Op::Load { storage: Storage::Param(param), width } | Op::Store { param, width, .. } => (param, width),
            Op::Atomic { param, .. } => (param, Width::Word),
            _ => return None,
        };
        let written = self.as_load().is_none().then_some(self.args[2]);
        Some(Access { param, width, offset: self.args[1], guard: *self.operands().last()?, written })
    }

    pub fn as_load(self) -> Option<Load> {
        let (Op::Load { storage, width }, [memory, offset, guard, _]) = (self.op, self.args) else { return None };
        Some(Load { storage, width, memory, offset, guard })
    }

    pub fn as_store(self) -> Option<Store> {
        let Op::Store { storage, width, param, object } = self.op else { return None };
        let [memory, offset, value, guard] = self.args;
        Some(Store { storage, width, param, object, memory, offset, value, guard })
    }
}

impl Graph {
    pub fn as_access(&self, value: Value) -> Option<Access> {
        self[value].as_access()
    }

    pub fn as_load(&self, value: Value) -> Option<Load> {
        self[value].as_load()
    }

    pub fn as_store(&self, value: Value) -> Option<Store> {
        self[value].as_store()
    }

    pub fn load(&mut self, Load { storage, width, memory, offset, guard }: Load) -> Value {
        self.add(Node::new(Op::Load { storage, width }, &[memory, offset, guard]))
    }

    /// Returns the memory afterwards.
    pub fn store(&mut self, Store { storage, width, param, object, memory, offset, value, guard }: Store) -> Value {
        self.add(Node::new(Op::Store { storage, width, param, object }, &[memory, offset, value, guard]))
    }

    /// Whether a value comes out of memory: a load, or what an atomic found.
    pub fn reads_memory(&self, value: Value) -> bool {
        matches!(self[value].op, Op::Load { .. } | Op::Previous)
    }

    /// The start of the one chain of memory that a kernel of the front end has.
    pub fn initial_memory(&mut self) -> Value {
        self.input(Input::Memory(Storage::Param(ParamId(0))))
    }

    /// Each parameter that is written on the way to a memory, with that memory.
    pub fn outputs(&self, memory: Value) -> Vec<(ParamId, Value)> {
        let target = |value: Value| self.as_access(value).and_then(|access| access.written.and(Some(access.param)));
        let written: BTreeSet<ParamId> = Schedule::new(self, [memory]).values(self).filter_map(target).collect();
        written.into_iter().map(|param| (param, memory)).collect()
    }

    /// A load, with no guard, of what was there when the launch began.
    pub fn load_original(&mut self, storage: Storage, width: Width, offset: Value) -> Value {
        let (memory, guard) = (self.input(Input::Memory(storage)), self.bool(true));
        self.load(Load { storage, width, memory, offset, guard })
    }
}

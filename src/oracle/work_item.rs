//! Runs a graph that still has its stores, for each work-item in turn.

use super::memory::{Address, Version, Versions};
use crate::ir::{Arithmetic, Environment, Graph, Input, Interpreter, Query, Schedule, Storage, Table, Value, Width};
use crate::plan::{Launch, NdRange, View};

/// `roots` are the kernel's final memories: one for all its buffers, or one for each.
pub fn run(graph: &Graph, roots: &[Value], launch: &Launch, tables: &[Table], before: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mut roots = roots.to_vec();
    roots.dedup();
    let schedule = Schedule::new(graph, roots.iter().copied());
    let mut interpreter = Interpreter::new(graph, &schedule, Arithmetic::IEEE);
    let mut after = before.to_vec();
    for position in NdRange::places(launch.range.size) {
        let mut work_item = WorkItem { launch, tables, before, position, memory: Versions::new(before) };
        interpreter.run(&mut work_item);
        for &root in &roots {
            work_item.memory.write_back(interpreter.get(root).into(), &mut after);
        }
    }
    after
}

/// The world as one work-item sees it: its ids, the launch's arguments, and memory through their views.
struct WorkItem<'a> {
    launch: &'a Launch<'a>,
    tables: &'a [Table],
    before: &'a [Vec<u8>],
    /// Its global ids, less the global offset.
    position: [u32; 3],
    memory: Versions<'a>,
}

impl WorkItem<'_> {
    /// The bytes of an access, lowest first. There are none through a null pointer or outside the view.
    fn addresses(&self, storage: Storage, offset: u32, width: Width) -> impl Iterator<Item = Address> + use<> {
        let view = match storage {
            Storage::Param(param) => self.launch.view(param),
            Storage::Buffer(id) => Some(View {
                buffer: id.index(),
                offset: 0,
                len: self.before[id.index()].len() as u32,
                keeps_layout: false,
            }),
            Storage::Table(_) => unreachable!("a table is only loaded from"),
        };
        let view = view.filter(|view| offset.saturating_add(width.bytes()) <= view.len);
        view.into_iter().flat_map(move |view| {
            let first = (view.offset + offset) as usize;
            (first..first + width.bytes() as usize).map(move |byte| Address { buffer: view.buffer, byte })
        })
    }
}

impl Environment for WorkItem<'_> {
    fn input(&mut self, input: Input) -> u64 {
        let place = |axis: u8| self.position[usize::from(axis)];
        let local_size = |axis: u8| self.launch.known(Input::WorkItem(Query::LocalSize, axis));
        match input {
            Input::WorkItem(Query::GlobalId, axis) | Input::Axis(axis) => {
                (place(axis) + self.launch.range.offset[usize::from(axis)]).into()
            }
            Input::WorkItem(Query::LocalId, axis) => (place(axis) % local_size(axis)).into(),
            Input::WorkItem(Query::GroupId, axis) => (place(axis) / local_size(axis)).into(),
            _ => super::uniform(input, self.launch, self.before),
        }
    }

    fn load(&mut self, memory: u64, storage: Storage, offset: u32, width: Width) -> u32 {
        if let Storage::Table(table) = storage {
            return width.read(&self.tables[table.0 as usize].bytes, offset);
        }
        let mut word = [0; 4];
        for (byte, address) in word.iter_mut().zip(self.addresses(storage, offset, width)) {
            *byte = self.memory.load(memory.into(), address);
        }
        u32::from_le_bytes(word)
    }

    fn store(&mut self, memory: u64, storage: Storage, offset: u32, width: Width, value: u32) -> u64 {
        let mut version = Version::from(memory);
        for (address, byte) in self.addresses(storage, offset, width).zip(value.to_le_bytes()) {
            version = self.memory.store(version, address, byte);
        }
        version.into()
    }
}

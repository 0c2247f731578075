//! The loads, stores and atomics of the host's interpreter, each for many lanes at once.

use super::{HostBuffer, HostKernel, Race};
use crate::check::out_of_bounds;
use crate::diagnostic::{Diagnostic, ReportKind};
use crate::ir::{Access, Arithmetic, Binary, Change, Op, ParamId, ParamKind, Storage, Type, Value, Width};
use crate::phases::Result;
use crate::plan::{Launch, View};

pub struct Memory<'a> {
    kernel: &'a HostKernel,
    launch: &'a Launch<'a>,
    buffers: &'a mut [HostBuffer],
    fetch: &'a mut dyn FnMut(usize, usize, &mut [u8]),
    /// Whether any store has changed a byte since this was last cleared.
    pub has_changed: bool,
    /// Work-items are numbered on from here since the last barrier, so a lower number is from before it.
    first_writer: u32,
}

/// The operands of a load, a store or an atomic.
pub struct Accesses<'a> {
    /// Those that take part, in order. They index the other lists.
    pub lanes: &'a [u32],
    pub offsets: &'a [u64],
}

impl<'a> Memory<'a> {
    pub fn new(
        kernel: &'a HostKernel,
        launch: &'a Launch,
        buffers: &'a mut [HostBuffer],
        fetch: &'a mut dyn FnMut(usize, usize, &mut [u8]),
    ) -> Self {
        let mut memory = Memory { kernel, launch, buffers, fetch, has_changed: false, first_writer: 0 };
        memory.synchronise();
        memory
    }

    /// What has been stored so far races with nothing that follows.
    pub fn synchronise(&mut self) {
        self.first_writer = self.buffers.iter().map(|buffer| buffer.last_writer).max().unwrap_or(0).wrapping_add(1);
        if !(1..u32::MAX / 2).contains(&self.first_writer) {
            self.buffers.iter_mut().for_each(|buffer| (buffer.writers, buffer.last_writer) = (vec![], 0));
            self.first_writer = 1;
        }
    }

    /// What a parameter points to, with the bytes that these accesses need. A null pointer has none.
    fn bytes(&mut self, param: ParamId, width: Width, accesses: &Accesses) -> &mut [u8] {
        let Some(View { buffer: index, offset, len, .. }) = self.launch.view(param) else { return &mut [] };
        let starts = accesses.lanes.iter().map(|&lane| offset as usize + accesses.offsets[lane as usize] as usize);
        let ends = starts.flat_map(|start| [start, start + width.bytes() as usize - 1]);
        self.buffers[index].bring(ends, |start, bytes| (self.fetch)(index, start, bytes));
        &mut self.buffers[index].bytes[offset as usize..][..len as usize]
    }

    /// A load outside its buffer gives 0.
    pub fn load(&mut self, storage: Storage, width: Width, accesses: &Accesses, loaded: &mut [u64]) {
        let bytes: &[u8] = match storage {
            Storage::Param(param) => self.bytes(param, width, accesses),
            Storage::Table(table) => &self.kernel.kernel.tables[table.0 as usize].bytes,
            Storage::Buffer(_) => unreachable!("the host runs kernels before their buffers are resolved"),
        };
        match width {
            Width::Byte => load::<1>(bytes, accesses, loaded),
            Width::Short => load::<2>(bytes, accesses, loaded),
            Width::Word => load::<4>(bytes, accesses, loaded),
        }
    }

    /// Carries out a store or an atomic. The work-item of lane 0 has the number `first` since the last barrier.
    pub fn update(
        &mut self,
        effect: Value,
        accesses: &Accesses,
        operands: &[u64],
        first: u32,
        found: &mut [u64],
    ) -> Result<()> {
        let (kernel, graph) = (self.kernel, &self.kernel.kernel.graph);
        let Access { param, width, .. } = graph.as_access(effect).expect("it is a store or an atomic");
        let bytes = self.bytes(param, width, accesses);
        let offsets = accesses.lanes.iter().map(|&lane| accesses.offsets[lane as usize] as u32);
        let (least, most) = offsets.fold((u32::MAX, 0), |(least, most), offset| (offset.min(least), offset.max(most)));
        if most as usize + width.bytes() as usize > bytes.len() {
            return Err(kernel.outside(effect, most, bytes.len() as u32));
        }

        let replace = |_, operand| operand as u32;
        let has_changed = match (graph[effect].op, width) {
            (Op::Atomic { change: Change::Combine(Binary::Add), .. }, _) => {
                update::<4>(bytes, accesses, operands, found, |old, operand| old.wrapping_add(operand as u32))
            }
            (Op::Atomic { change, .. }, _) => {
                update::<4>(bytes, accesses, operands, found, |old, operand| changed(change, old, operand))
            }
            (_, Width::Byte) => update::<1>(bytes, accesses, operands, found, replace),
            (_, Width::Short) => update::<2>(bytes, accesses, operands, found, replace),
            (_, Width::Word) => update::<4>(bytes, accesses, operands, found, replace),
        };
        self.has_changed |= has_changed;

        let view = self.launch.view(param).expect("it has bytes");
        let buffer = &mut self.buffers[view.buffer];
        let own = (view.offset + least) as usize..(view.offset + most + width.bytes()) as usize;
        let all = buffer.changed.take().unwrap_or(own.clone());
        buffer.changed = Some(all.start.min(own.start)..all.end.max(own.end));

        let Some(&race) = kernel.races.get(&effect) else { return Ok(()) };
        if buffer.writers.is_empty() {
            buffer.writers = vec![0; buffer.bytes.len()];
        }
        for lane in accesses.lanes.iter().map(|&lane| lane as usize) {
            let (offset, writer) =
                (accesses.offsets[lane] as u32, self.first_writer.wrapping_add(first).wrapping_add(lane as u32));
            let other = std::mem::replace(&mut buffer.writers[(view.offset + offset) as usize], writer);
            let is_new = found[lane] != operands[lane] & u64::from(width.mask());
            if other >= self.first_writer && other != writer && (race == Race::LostUpdate || is_new) {
                return Err(kernel.race(effect, race, offset));
            }
            buffer.last_writer = buffer.last_writer.max(writer);
        }
        Ok(())
    }
}

fn word<const BYTES: usize>(bytes: &[u8; BYTES]) -> u32 {
    let mut word = [0; 4];
    word[..BYTES].copy_from_slice(bytes);
    u32::from_le_bytes(word)
}

fn load<const BYTES: usize>(bytes: &[u8], accesses: &Accesses, loaded: &mut [u64]) {
    for lane in accesses.lanes.iter().map(|&lane| lane as usize) {
        let place = bytes.get(accesses.offsets[lane] as usize..).and_then(<[u8]>::first_chunk::<BYTES>);
        loaded[lane] = place.map_or(0, word).into();
    }
}

/// `change` gets what is in memory and an operand. Returns whether any byte has changed.
fn update<const BYTES: usize>(
    bytes: &mut [u8],
    accesses: &Accesses,
    operands: &[u64],
    found: &mut [u64],
    change: impl Fn(u32, u64) -> u32,
) -> bool {
    let mut has_changed = false;
    for lane in accesses.lanes.iter().map(|&lane| lane as usize) {
        let place: &mut [u8; BYTES] =
            bytes[accesses.offsets[lane] as usize..].first_chunk_mut().expect("it lies inside");
        let old = word(place);
        place.copy_from_slice(&change(old, operands[lane]).to_le_bytes()[..BYTES]);
        has_changed |= word(place) != old;
        found[lane] = old.into();
    }
    has_changed
}

fn changed(change: Change, old: u32, operand: u64) -> u32 {
    match change {
        Change::Combine(op) => Arithmetic::IEEE.binary(op, Type::I32, old.into(), operand) as u32,
        Change::Exchange => operand as u32,
        Change::CompareExchange if old == operand as u32 => (operand >> 32) as u32,
        Change::CompareExchange => old,
    }
}

impl HostKernel {
    /// The name of what a store or an atomic writes, and the size of its elements.
    fn target(&self, effect: Value) -> (&str, u32) {
        let access = self.kernel.graph.as_access(effect).expect("it is a store or an atomic");
        let param = &self.kernel.params[access.param.index()];
        let size = match &param.kind {
            ParamKind::Buffer { element, .. } if element.components.is_some() => element.size,
            _ => access.width.bytes(),
        };
        (&param.name, size)
    }

    fn outside(&self, effect: Value, offset: u32, len: u32) -> Diagnostic {
        let (name, size) = self.target(effect);
        let found = out_of_bounds(self.kernel.graph.span(effect), name, (offset as i32).into(), len, size);
        self.refusal
            .clone()
            .filter(|refusal| (refusal.span, &refusal.message) == (found.span, &found.message))
            .unwrap_or(found)
    }

    fn race(&self, effect: Value, race: Race, offset: u32) -> Diagnostic {
        let ((name, size), span) = (self.target(effect), self.kernel.graph.span(effect));
        let index = offset / size;
        match (race, &self.refusal) {
            (Race::Overlap, Some(refusal)) if refusal.kind == ReportKind::Launch => refusal.clone(),
            (Race::Overlap, _) => {
                Diagnostic::new(ReportKind::Launch, span, format!("work-items race to write `{name}`"))
                    .label(format!("they store different values in element {index}"))
                    .help("give each work-item an element of its own")
            }
            (Race::LostUpdate, _) => {
                Diagnostic::new(ReportKind::Launch, span, format!("work-items race to update `{name}`"))
                    .label(format!("more than one reads and writes element {index}, so updates would be lost"))
                    .help("use an atomic, such as `atomic_add`, or put a barrier between them")
            }
        }
    }
}

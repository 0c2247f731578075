//! The buffers, as the host's interpreter loads from them and stores to them.

use std::ops::Range;

use super::{HostKernel, Race};
use crate::check::out_of_bounds;
use crate::diagnostic::{Diagnostic, ReportKind};
use crate::ir::{ParamId, ParamKind, Storage, Value, Width};
use crate::phases::Result;
use crate::plan::{Launch, View};

const PAGE: usize = 64 << 10;
/// After so many single pages, the rest of a buffer is fetched at once.
const FEW_PAGES: usize = 4;

/// A buffer's bytes. Those that are on the GPU are fetched only when they are needed.
#[derive(Debug, Default)]
pub struct HostBuffer {
    pub bytes: Vec<u8>,
    /// The pages that have been fetched, unless all are here.
    pages: Option<Vec<usize>>,
    /// From the first byte that was changed to the last.
    changed: Option<Range<usize>>,
    /// For each byte at which a store that may race begins, who made the last.
    writers: Vec<u32>,
}

impl HostBuffer {
    pub fn whole(bytes: Vec<u8>) -> HostBuffer {
        HostBuffer { bytes, ..HostBuffer::default() }
    }

    /// `room` is as long as the buffer.
    pub fn on_demand(room: Vec<u8>) -> HostBuffer {
        HostBuffer { pages: Some(vec![]), ..HostBuffer::whole(room) }
    }

    fn page(&self, page: usize) -> Range<usize> {
        page * PAGE..self.bytes.len().min((page + 1) * PAGE)
    }

    /// The bytes to be written back.
    pub fn changes(&self) -> Vec<Range<usize>> {
        let Some(changed) = self.changed.clone() else { return vec![] };
        let Some(pages) = &self.pages else { return vec![changed] };
        let part = |page: Range<usize>| page.start.max(changed.start)..page.end.min(changed.end);
        pages.iter().map(|&page| part(self.page(page))).filter(|part| !part.is_empty()).collect()
    }

    #[cold]
    fn fetch(&mut self, at: usize, mut fetch: impl FnMut(usize, &mut [u8])) {
        let Some(pages) = self.pages.take_if(|pages| !pages.contains(&(at / PAGE))) else { return };
        if pages.len() < FEW_PAGES {
            let page = self.page(at / PAGE);
            fetch(page.start, &mut self.bytes[page]);
            self.pages = Some([pages, vec![at / PAGE]].concat());
            return;
        }
        let kept: Vec<_> = pages.iter().map(|&page| (self.page(page), self.bytes[self.page(page)].to_vec())).collect();
        fetch(0, &mut self.bytes);
        kept.into_iter().for_each(|(page, bytes)| self.bytes[page].copy_from_slice(&bytes));
    }
}

pub struct Memory<'a> {
    kernel: &'a HostKernel,
    launch: &'a Launch<'a>,
    buffers: &'a mut [HostBuffer],
    fetch: &'a mut dyn FnMut(usize, usize, &mut [u8]),
    /// Whether any store has changed a byte since this was last cleared.
    pub has_changed: bool,
    /// Work-items are numbered on from here since the last barrier, so a lower number is from before it.
    first_writer: u32,
    last_writer: u32,
}

/// The memory behind one parameter.
pub struct Pointer<'a> {
    view: View,
    buffer: &'a mut HostBuffer,
    fetch: &'a mut dyn FnMut(usize, usize, &mut [u8]),
}

impl Pointer<'_> {
    /// The bytes of an access, unless they lie outside.
    #[inline]
    fn place(&mut self, offset: u32, width: Width) -> Option<Range<usize>> {
        if offset.checked_add(width.bytes())? > self.view.len {
            return None;
        }
        let start = (self.view.offset + offset) as usize;
        let place = start..start + width.bytes() as usize;
        if self.buffer.pages.is_some() {
            for at in [place.start, place.end - 1] {
                self.buffer.fetch(at, |start, bytes| (self.fetch)(self.view.buffer, start, bytes));
            }
        }
        Some(place)
    }

    #[inline]
    fn read(&self, place: Range<usize>) -> u32 {
        match self.buffer.bytes[place] {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            ref bytes => bytes[0].into(),
        }
    }

    #[inline]
    fn write(&mut self, place: Range<usize>, value: u32) {
        let changed = self.buffer.changed.get_or_insert(place.clone());
        *changed = changed.start.min(place.start)..changed.end.max(place.end);
        match &mut self.buffer.bytes[place] {
            word @ [_, _, _, _] => word.copy_from_slice(&value.to_le_bytes()),
            short @ [_, _] => short.copy_from_slice(&(value as u16).to_le_bytes()),
            bytes => bytes[0] = value as u8,
        }
    }
}

/// One lane's part in a store or an atomic.
pub struct Update {
    pub lane: usize,
    /// The work-item's number among those that are not ordered by a barrier.
    pub work_item: u32,
    pub offset: u32,
}

impl<'a> Memory<'a> {
    pub fn new(
        kernel: &'a HostKernel,
        launch: &'a Launch,
        buffers: &'a mut [HostBuffer],
        fetch: &'a mut dyn FnMut(usize, usize, &mut [u8]),
    ) -> Self {
        Memory { kernel, launch, buffers, fetch, has_changed: false, first_writer: 1, last_writer: 0 }
    }

    fn pointer(&mut self, param: ParamId) -> Option<Pointer<'_>> {
        let view = self.launch.view(param)?;
        Some(Pointer { view, buffer: &mut self.buffers[view.buffer], fetch: self.fetch })
    }

    /// What has been stored so far races with nothing that follows.
    pub fn synchronise(&mut self) {
        if self.last_writer > u32::MAX / 2 {
            self.buffers.iter_mut().for_each(|buffer| buffer.writers.clear());
            self.last_writer = 0;
        }
        self.first_writer = self.last_writer + 1;
    }

    /// Loads at each offset, into its place. A load outside the buffer gives 0.
    pub fn load<'b>(&mut self, storage: Storage, width: Width, loads: impl Iterator<Item = (u32, &'b mut u64)>) {
        let pointer = match storage {
            Storage::Param(param) => self.pointer(param),
            Storage::Table(table) => {
                let bytes = &self.kernel.kernel.tables[table.0 as usize].bytes;
                return loads.for_each(|(offset, loaded)| *loaded = width.read(bytes, offset).into());
            }
            Storage::Buffer(_) => unreachable!("the host runs kernels before their buffers are resolved"),
        };
        let Some(mut pointer) = pointer else { return loads.for_each(|(_, loaded)| *loaded = 0) };
        for (offset, loaded) in loads {
            *loaded = pointer.place(offset, width).map_or(0, |place| pointer.read(place).into());
        }
    }

    /// Carries out a store or an atomic. `change` gets a lane and what is in memory, and gives what replaces that.
    pub fn update(
        &mut self,
        effect: Value,
        mut updates: impl Iterator<Item = Update>,
        mut change: impl FnMut(usize, u32) -> u32,
    ) -> Result<()> {
        let kernel = self.kernel;
        let access = kernel.kernel.graph.as_access(effect).expect("it is a store or an atomic");
        let (race, first_writer) = (kernel.races.get(&effect).copied(), self.first_writer);
        let (mut has_changed, mut last_writer) = (false, self.last_writer);
        let Some(mut pointer) = self.pointer(access.param) else {
            return updates.next().map_or(Ok(()), |update| Err(kernel.outside(effect, update.offset, 0)));
        };
        if race.is_some() && pointer.buffer.writers.is_empty() {
            pointer.buffer.writers = vec![0; pointer.buffer.bytes.len()];
        }
        for Update { lane, work_item, offset } in updates {
            let Some(place) = pointer.place(offset, access.width) else {
                return Err(kernel.outside(effect, offset, pointer.view.len));
            };
            let old = pointer.read(place.clone());
            let new = change(lane, old) & access.width.mask();
            if let Some(race) = race {
                let writer = first_writer.wrapping_add(work_item);
                let other = std::mem::replace(&mut pointer.buffer.writers[place.start], writer);
                if other >= first_writer && other != writer && (race == Race::LostUpdate || old != new) {
                    return Err(kernel.race(effect, race, offset));
                }
                last_writer = last_writer.max(writer);
            }
            has_changed |= old != new;
            pointer.write(place, new);
        }
        (self.has_changed, self.last_writer) = (self.has_changed || has_changed, last_writer);
        Ok(())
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

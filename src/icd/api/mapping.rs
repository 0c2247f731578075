//! Mapping and unmapping. A map reads into the object's host memory, and the unmap writes it back.

use std::ffi::c_void;

use opencl_sys as cl;

use super::memory::{self, Part};
use super::parameter::Out;
use super::queue::Waits;
use crate::icd::handle::Shared;
use crate::icd::model::memory::{Mapping, Memory};
use crate::icd::model::queue::{Command, Queue};
use crate::icd::model::region::Region;
use crate::icd::model::{context, transfer};
use crate::icd::{Result, require};

fn map(
    kind: cl::cl_command_type,
    Part { memory, region }: Part,
    host_region: Region,
    flags: cl::cl_map_flags,
    enqueue: impl FnOnce(Command) -> Result<()>,
) -> Result<*mut c_void> {
    let discards = flags == cl::CL_MAP_WRITE_INVALIDATE_REGION;
    require(discards || flags & !(cl::CL_MAP_READ | cl::CL_MAP_WRITE) == 0, cl::CL_INVALID_VALUE)?;
    let is_written = flags != cl::CL_MAP_READ;
    memory::require_host_access(&memory, flags & cl::CL_MAP_READ != 0, flags & !cl::CL_MAP_READ != 0)?;
    let mapping = Mapping { region, host: memory.host()?, host_region, is_written };
    let read = || transfer::read(kind, memory.clone(), region, mapping.host, host_region);
    enqueue(if discards { Command::empty(kind) } else { read() })?;
    memory.add_mapping(mapping);
    Ok(mapping.address())
}

pub fn map_buffer(
    queue: Shared<Queue>,
    buffer: Shared<Memory>,
    blocks: cl::cl_bool,
    flags: cl::cl_map_flags,
    offset: usize,
    size: usize,
    count: u32,
    waits: *const cl::cl_event,
    event: Out<cl::cl_event>,
) -> Result<*mut c_void> {
    let part = Part::of_buffer(&queue, buffer, Region::range(offset, size))?;
    // SAFETY: `count` is the length of `waits`.
    let (waits, host_region) = (unsafe { Waits::new(count, waits) }?, part.region);
    let enqueue = |command: Command| waits.enqueue(&queue, command.blocking(blocks), event);
    map(cl::CL_COMMAND_MAP_BUFFER, part, host_region, flags, enqueue)
}

pub fn map_image(
    queue: Shared<Queue>,
    image: Shared<Memory>,
    blocks: cl::cl_bool,
    flags: cl::cl_map_flags,
    origin: [usize; 3],
    pixels: [usize; 3],
    row_pitch: Out<usize>,
    slice_pitch: Out<usize>,
    count: u32,
    waits: *const cl::cl_event,
    event: Out<cl::cl_event>,
) -> Result<*mut c_void> {
    let shape = image.image.ok_or(cl::CL_INVALID_MEM_OBJECT)?;
    let part = Part::of_image(&queue, image, origin, pixels)?;
    let [row, slice] = shape.reported_pitches()?;
    require(row_pitch.is_wanted() && (slice == 0 || slice_pitch.is_wanted()), cl::CL_INVALID_VALUE)?;
    row_pitch.set(row);
    slice_pitch.set(slice);
    // SAFETY: `count` is the length of `waits`.
    let waits = unsafe { Waits::new(count, waits) }?;
    let enqueue = |command: Command| waits.enqueue(&queue, command.blocking(blocks), event);
    map(cl::CL_COMMAND_MAP_IMAGE, part, shape.region(origin, pixels, shape.host_pitches)?, flags, enqueue)
}

pub fn unmap(
    queue: Shared<Queue>,
    memory: Shared<Memory>,
    address: *mut c_void,
    count: u32,
    waits: *const cl::cl_event,
    event: Out<cl::cl_event>,
) -> Result<()> {
    const KIND: cl::cl_command_type = cl::CL_COMMAND_UNMAP_MEM_OBJECT;
    context::require_same(&queue.context, &memory.context)?;
    // SAFETY: `count` is the length of `waits`.
    let waits = unsafe { Waits::new(count, waits) }?;
    let mapping = memory.take_mapping(address)?;
    let write = || transfer::write(KIND, memory.clone(), mapping.region, mapping.host, mapping.host_region);
    let command = if mapping.is_written { write() } else { Command::empty(KIND) };
    waits.enqueue(&queue, command, event).inspect_err(|_| memory.add_mapping(mapping))
}

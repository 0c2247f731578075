//! Images and their transfers. Only 2D images have any formats.

use std::ffi::c_void;

use opencl_sys as cl;

use super::answer::Answer;
use super::device::MAX_IMAGE_SIDE;
use super::memory::{self, Part};
use super::parameter::{self, Out};
use crate::ImageFormat;
use crate::icd::handle::Shared;
use crate::icd::model::context::Context;
use crate::icd::model::memory::{ImageShape, Memory};
use crate::icd::model::pixel;
use crate::icd::model::queue::{Command, Queue};
use crate::icd::model::region::Region;
use crate::icd::{Result, require};

fn is_image_type(kind: cl::cl_mem_object_type) -> bool {
    (cl::CL_MEM_OBJECT_IMAGE2D..=cl::CL_MEM_OBJECT_IMAGE1D_BUFFER).contains(&kind)
}

fn codes(format: ImageFormat) -> [u32; 2] {
    [format.order as u32, format.channel_type as u32]
}

fn find_format(format: Option<cl::cl_image_format>) -> Result<ImageFormat> {
    let format = format.ok_or(cl::CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    let wanted @ [order, channel_type] = [format.image_channel_order, format.image_channel_data_type];
    let is_known =
        (cl::CL_R..=cl::CL_RGBx).contains(&order) && (cl::CL_SNORM_INT8..=cl::CL_FLOAT).contains(&channel_type);
    require(is_known, cl::CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    pixel::formats().find(|&format| codes(format) == wanted).ok_or(cl::CL_IMAGE_FORMAT_NOT_SUPPORTED)
}

pub fn list_formats(
    _: Shared<Context>,
    flags: cl::cl_mem_flags,
    kind: cl::cl_mem_object_type,
    room: u32,
    place: *mut cl::cl_image_format,
    count: Out<u32>,
) -> Result<()> {
    memory::check_flags(flags)?;
    require(is_image_type(kind), cl::CL_INVALID_VALUE)?;
    let formats: Vec<_> = pixel::formats().filter(|_| kind == cl::CL_MEM_OBJECT_IMAGE2D).map(codes).collect();
    // SAFETY: `room` is the length of `place`, and the struct is these two words.
    unsafe { parameter::give_list(&formats, room, place.cast(), count) }
}

pub fn create(
    context: Shared<Context>,
    flags: cl::cl_mem_flags,
    format: Option<cl::cl_image_format>,
    description: Option<cl::cl_image_desc>,
    host: *mut c_void,
) -> Result<Shared<Memory>> {
    memory::check_flags(flags)?;
    find_format(format)?;
    let is_valid =
        |it: &cl::cl_image_desc| is_image_type(it.image_type) && it.num_mip_levels == 0 && it.num_samples == 0;
    let it = description.filter(is_valid).ok_or(cl::CL_INVALID_IMAGE_DESCRIPTOR)?;
    require(it.image_type == cl::CL_MEM_OBJECT_IMAGE2D, cl::CL_IMAGE_FORMAT_NOT_SUPPORTED)?;
    require(it.buffer.is_null(), cl::CL_INVALID_IMAGE_DESCRIPTOR)?;
    create_2d(context, flags, format, it.image_width, it.image_height, it.image_row_pitch, host)
}

pub fn create_2d(
    context: Shared<Context>,
    flags: cl::cl_mem_flags,
    format: Option<cl::cl_image_format>,
    width: usize,
    height: usize,
    pitch: usize,
    host: *mut c_void,
) -> Result<Shared<Memory>> {
    memory::check_flags(flags)?;
    let format = find_format(format)?;
    require([width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)), cl::CL_INVALID_IMAGE_SIZE)?;
    let row_bytes = width * format.pixel_size();
    let region = Region::new([0; 3], [row_bytes, height, 1], pitch, 0).map_err(|_| cl::CL_INVALID_IMAGE_SIZE)?;
    require(pitch == 0 || (!host.is_null() && pitch.is_multiple_of(format.pixel_size())), cl::CL_INVALID_IMAGE_SIZE)?;
    let host_pitch = if flags & cl::CL_MEM_USE_HOST_PTR != 0 { region.row_pitch } else { row_bytes };
    // SAFETY: `host` has `height` rows of this pitch, for as long as the flags say.
    let contents = unsafe { memory::first_contents(flags, host, region) }?;
    Memory::new(context, flags, Some(ImageShape { format, width, height, host_pitch }), region, contents)
}

pub fn create_3d(
    _: Shared<Context>,
    _: cl::cl_mem_flags,
    _: Option<cl::cl_image_format>,
    _: usize,
    _: usize,
    _: usize,
    _: usize,
    _: usize,
    _: *mut c_void,
) -> Result<Shared<Memory>> {
    Err(cl::CL_IMAGE_FORMAT_NOT_SUPPORTED)
}

pub fn info(image: Shared<Memory>, name: cl::cl_image_info) -> Result<Answer> {
    let shape = image.image.ok_or(cl::CL_INVALID_MEM_OBJECT)?;
    Ok(match name {
        cl::CL_IMAGE_FORMAT => Answer::of(codes(shape.format)),
        cl::CL_IMAGE_ELEMENT_SIZE => Answer::of(shape.format.pixel_size()),
        cl::CL_IMAGE_ROW_PITCH => Answer::of(shape.host_pitch),
        cl::CL_IMAGE_WIDTH => Answer::of(shape.width),
        cl::CL_IMAGE_HEIGHT => Answer::of(shape.height),
        cl::CL_IMAGE_SLICE_PITCH | cl::CL_IMAGE_DEPTH | cl::CL_IMAGE_ARRAY_SIZE => Answer::of(0usize),
        cl::CL_IMAGE_BUFFER => Answer::address(None),
        cl::CL_IMAGE_NUM_MIP_LEVELS | cl::CL_IMAGE_NUM_SAMPLES => Answer::of(0u32),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

pub fn read(
    queue: &Queue,
    image: Shared<Memory>,
    blocks: cl::cl_bool,
    origin: [usize; 3],
    pixels: [usize; 3],
    row_pitch: usize,
    _slice_pitch: usize,
    host: *mut c_void,
) -> Result<Command> {
    let part = Part::of_image(queue, image, origin, pixels)?;
    let to = Region::new([0; 3], part.region.extent, row_pitch, 0)?;
    // SAFETY: `host` has room for the pixels, in rows of this pitch.
    Ok(unsafe { part.read(cl::CL_COMMAND_READ_IMAGE, host, to) }?.blocking(blocks))
}

pub fn write(
    queue: &Queue,
    image: Shared<Memory>,
    blocks: cl::cl_bool,
    origin: [usize; 3],
    pixels: [usize; 3],
    row_pitch: usize,
    _slice_pitch: usize,
    host: *const c_void,
) -> Result<Command> {
    let part = Part::of_image(queue, image, origin, pixels)?;
    let from = Region::new([0; 3], part.region.extent, row_pitch, 0)?;
    // SAFETY: `host` holds the pixels, in rows of this pitch.
    Ok(unsafe { part.write(cl::CL_COMMAND_WRITE_IMAGE, host, from) }?.blocking(blocks))
}

pub fn copy(
    queue: &Queue,
    source: Shared<Memory>,
    target: Shared<Memory>,
    from: [usize; 3],
    to: [usize; 3],
    pixels: [usize; 3],
) -> Result<Command> {
    let (source, target) = (Part::of_image(queue, source, from, pixels)?, Part::of_image(queue, target, to, pixels)?);
    let format = |part: &Part| part.memory.image.map(|shape| shape.format);
    require(format(&source) == format(&target), cl::CL_IMAGE_FORMAT_MISMATCH)?;
    source.copy_to(cl::CL_COMMAND_COPY_IMAGE, target)
}

/// The bytes of a buffer that hold an image's part, tightly packed.
fn packed(queue: &Queue, buffer: Shared<Memory>, offset: usize, image: &Part) -> Result<Part> {
    Part::of_buffer(queue, buffer, Region::new([offset, 0, 0], image.region.extent, 0, 0))
}

pub fn copy_to_buffer(
    queue: &Queue,
    image: Shared<Memory>,
    buffer: Shared<Memory>,
    origin: [usize; 3],
    pixels: [usize; 3],
    offset: usize,
) -> Result<Command> {
    let image = Part::of_image(queue, image, origin, pixels)?;
    let buffer = packed(queue, buffer, offset, &image)?;
    image.copy_to(cl::CL_COMMAND_COPY_IMAGE_TO_BUFFER, buffer)
}

pub fn copy_from_buffer(
    queue: &Queue,
    buffer: Shared<Memory>,
    image: Shared<Memory>,
    offset: usize,
    origin: [usize; 3],
    pixels: [usize; 3],
) -> Result<Command> {
    let image = Part::of_image(queue, image, origin, pixels)?;
    packed(queue, buffer, offset, &image)?.copy_to(cl::CL_COMMAND_COPY_BUFFER_TO_IMAGE, image)
}

pub fn fill(
    queue: &Queue,
    image: Shared<Memory>,
    colour: *const c_void,
    origin: [usize; 3],
    pixels: [usize; 3],
) -> Result<Command> {
    let format = image.image.ok_or(cl::CL_INVALID_MEM_OBJECT)?.format;
    let part = Part::of_image(queue, image, origin, pixels)?;
    require(!colour.is_null(), cl::CL_INVALID_VALUE)?;
    // SAFETY: a colour is four words.
    let colour = unsafe { colour.cast::<[u32; 4]>().read_unaligned() };
    Ok(part.fill(cl::CL_COMMAND_FILL_IMAGE, pixel::encode(format, colour)))
}

//! Kernels: their arguments, what they say of themselves, and launches.

use std::ffi::c_void;
use std::sync::Arc;

use opencl_sys as cl;

use super::answer::Answer;
use super::device::{DEVICE, MAX_GROUP_SIZE};
use super::parameter::{self, Out};
use crate::icd::handle::{Object, Shared};
use crate::icd::model::context::{self, SamplerObject};
use crate::icd::model::kernel::{Kernel, Setting, Value};
use crate::icd::model::memory::Memory;
use crate::icd::model::program::Program;
use crate::icd::model::queue::{Command, Queue};
use crate::icd::{Result, require};
use crate::{AddressSpace, ImageType, Param, ParamKind, Range};

pub fn create(program: Shared<Program>, name: Option<String>) -> Result<Shared<Kernel>> {
    program.executable()?;
    Kernel::new(&program, &name.ok_or(cl::CL_INVALID_VALUE)?)
}

pub fn create_all(program: Shared<Program>, room: u32, place: *mut cl::cl_kernel, count: Out<u32>) -> Result<()> {
    let executable = program.executable()?;
    let names = executable.kernel_names();
    if place.is_null() || names.is_empty() {
        count.set(names.len() as u32);
        return Ok(());
    }
    require(names.len() <= room as usize, cl::CL_INVALID_VALUE)?;
    let kernels: Vec<_> = names.iter().map(|name| Kernel::new(&program, name)).collect::<Result<_>>()?;
    let handles: Vec<_> = kernels.into_iter().map(Object::into_handle).collect();
    // SAFETY: `room` is the length of `place`.
    unsafe { parameter::give_list(&handles, room, place, count) }
}

fn parameter(kernel: &Kernel, index: u32) -> Result<&Param> {
    kernel.compiled.parameters().get(index as usize).ok_or(cl::CL_INVALID_ARG_INDEX)
}

pub fn set_argument(kernel: Shared<Kernel>, index: u32, size: usize, value: *const c_void) -> Result<()> {
    let kind = &parameter(&kernel, index)?.kind;
    if let ParamKind::Buffer { space: AddressSpace::Local, .. } = kind {
        require(value.is_null(), cl::CL_INVALID_ARG_VALUE)?;
        require(size > 0, cl::CL_INVALID_ARG_SIZE)?;
        kernel.set_argument(index as usize, Value::Local(size));
        return Ok(());
    }
    let wanted_size =
        if let ParamKind::Value(data_type) = kind { data_type.size as usize } else { size_of::<cl::cl_mem>() };
    require(!value.is_null() || matches!(kind, ParamKind::Buffer { .. }), cl::CL_INVALID_ARG_VALUE)?;
    require(size == wanted_size, cl::CL_INVALID_ARG_SIZE)?;
    // SAFETY: `value` is null or has `size` bytes.
    let bytes = unsafe { parameter::list(size as u32, value.cast::<u8>()) }.ok();
    let handle = bytes.and_then(|bytes| bytes.try_into().ok()).map_or(0, usize::from_ne_bytes) as *mut c_void;
    let setting = match kind {
        ParamKind::Value(_) => Value::Bytes(bytes.unwrap_or_default().into()),
        // SAFETY: the argument is a handle.
        ParamKind::Sampler => Value::Sampler(unsafe { Object::<SamplerObject>::from_handle(handle) }?.sampler),
        ParamKind::Buffer { .. } if handle.is_null() => Value::Null,
        // SAFETY: the argument is a handle.
        _ => memory_argument(&kernel, index as usize, &unsafe { Object::from_handle(handle) }?)?,
    };
    kernel.set_argument(index as usize, setting);
    Ok(())
}

fn memory_argument(kernel: &Kernel, index: usize, memory: &Shared<Memory>) -> Result<Setting> {
    let is_of_context = context::require_same(&kernel.program.context, &memory.context).is_ok();
    let is_of_kind = kernel.compiled.image_type(index) == memory.image.map(|shape| shape.image_type);
    require(is_of_context && is_of_kind, cl::CL_INVALID_MEM_OBJECT)?;
    if let ParamKind::Image { writable } = kernel.compiled.parameters()[index].kind {
        let forbidden = if writable { cl::CL_MEM_READ_ONLY } else { cl::CL_MEM_WRITE_ONLY };
        require(memory.flags & forbidden == 0, cl::CL_INVALID_ARG_VALUE)?;
    }
    Ok(Value::Memory(Arc::downgrade(memory)))
}

pub fn info(kernel: Shared<Kernel>, name: cl::cl_kernel_info) -> Result<Answer> {
    Ok(match name {
        cl::CL_KERNEL_FUNCTION_NAME => Answer::text(kernel.compiled.name()),
        cl::CL_KERNEL_NUM_ARGS => Answer::of(kernel.compiled.parameters().len() as u32),
        cl::CL_KERNEL_REFERENCE_COUNT => Answer::references(&kernel),
        cl::CL_KERNEL_CONTEXT => Answer::handle(&kernel.program.context),
        cl::CL_KERNEL_PROGRAM => Answer::handle(&kernel.program),
        cl::CL_KERNEL_ATTRIBUTES => Answer::text(attributes(&kernel.compiled)),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

fn attributes(kernel: &crate::Kernel) -> String {
    let sizes =
        [("reqd_work_group_size", kernel.required_local_size()), ("work_group_size_hint", kernel.local_size_hint())];
    let spell = |(name, size): (&str, Option<[usize; 3]>)| size.map(|[x, y, z]| format!("{name}({x},{y},{z})"));
    let vector = kernel.vector_hint().map(|name| format!("vec_type_hint({name})"));
    sizes.into_iter().filter_map(spell).chain(vector).collect::<Vec<_>>().join(" ")
}

pub fn argument_info(kernel: Shared<Kernel>, index: u32, name: cl::cl_kernel_arg_info) -> Result<Answer> {
    let parameter = parameter(&kernel, index)?;
    require(kernel.executable.flags.has_argument_info, cl::CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?;
    Ok(match name {
        cl::CL_KERNEL_ARG_NAME => Answer::text(&parameter.name),
        cl::CL_KERNEL_ARG_TYPE_NAME => match &parameter.kind {
            ParamKind::Value(data_type) => Answer::text(&data_type.name),
            ParamKind::Buffer { element, .. } => Answer::text(format!("{}*", element.name)),
            ParamKind::Image { .. } => {
                Answer::text(kernel.compiled.image_type(index as usize).map_or("", ImageType::name))
            }
            ParamKind::Sampler => Answer::text("sampler_t"),
        },
        cl::CL_KERNEL_ARG_ADDRESS_QUALIFIER => Answer::of(match parameter.kind {
            ParamKind::Buffer { space: AddressSpace::Constant, .. } => cl::CL_KERNEL_ARG_ADDRESS_CONSTANT,
            ParamKind::Buffer { space: AddressSpace::Local, .. } => cl::CL_KERNEL_ARG_ADDRESS_LOCAL,
            ParamKind::Buffer { .. } | ParamKind::Image { .. } => cl::CL_KERNEL_ARG_ADDRESS_GLOBAL,
            ParamKind::Value(_) | ParamKind::Sampler => cl::CL_KERNEL_ARG_ADDRESS_PRIVATE,
        }),
        cl::CL_KERNEL_ARG_ACCESS_QUALIFIER => Answer::of(match parameter.kind {
            ParamKind::Image { writable: true } => cl::CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            ParamKind::Image { writable: false } => cl::CL_KERNEL_ARG_ACCESS_READ_ONLY,
            _ => cl::CL_KERNEL_ARG_ACCESS_NONE,
        }),
        // It is a bit field, though opencl-sys declares it as a word.
        cl::CL_KERNEL_ARG_TYPE_QUALIFIER => Answer::of(cl::cl_bitfield::from(match parameter.kind {
            ParamKind::Buffer { is_const: true, .. } => cl::CL_KERNEL_ARG_TYPE_CONST,
            _ => cl::CL_KERNEL_ARG_TYPE_NONE,
        })),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

pub fn group_info(
    kernel: Shared<Kernel>,
    device: cl::cl_device_id,
    name: cl::cl_kernel_work_group_info,
) -> Result<Answer> {
    require(device.is_null() || device == DEVICE.handle(), cl::CL_INVALID_DEVICE)?;
    Ok(match name {
        cl::CL_KERNEL_WORK_GROUP_SIZE => Answer::of(MAX_GROUP_SIZE),
        cl::CL_KERNEL_COMPILE_WORK_GROUP_SIZE => Answer::of(kernel.compiled.required_local_size().unwrap_or_default()),
        // Clients take this for the work-items that run in step, and leave out the barriers between so many.
        cl::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Answer::of(1usize),
        cl::CL_KERNEL_LOCAL_MEM_SIZE => Answer::of(kernel.local_bytes() as u64),
        cl::CL_KERNEL_PRIVATE_MEM_SIZE => Answer::of(0u64),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

pub fn launch(
    queue: &Queue,
    kernel: Shared<Kernel>,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
) -> Result<Command> {
    require((1..=3).contains(&dimensions), cl::CL_INVALID_WORK_DIMENSION)?;
    // SAFETY: each list is null, or has an entry for each dimension.
    let [offset, global, local] = [offset, global, local].map(|list| unsafe { parameter::list(dimensions, list) }.ok());
    let range = range(&kernel, offset.unwrap_or_default(), global.ok_or(cl::CL_INVALID_GLOBAL_WORK_SIZE)?, local)?;
    context::require_same(&queue.context, &kernel.program.context)?;
    kernel.launch(cl::CL_COMMAND_NDRANGE_KERNEL, range)
}

pub fn task(queue: &Queue, kernel: Shared<Kernel>) -> Result<Command> {
    context::require_same(&queue.context, &kernel.program.context)?;
    kernel.launch(cl::CL_COMMAND_TASK, range(&kernel, &[], &[1], Some(&[1]))?)
}

fn range(kernel: &Kernel, offset: &[usize], global: &[usize], local: Option<&[usize]>) -> Result<Range> {
    let padded = |values: &[usize], unused| std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(unused));
    let (size, offset, local): ([_; 3], [_; 3], _) =
        (padded(global, 1), padded(offset, 0), local.map(|it| padded(it, 1)));
    let last = u32::MAX as usize;
    require(size.iter().all(|size| (1..=last).contains(size)), cl::CL_INVALID_GLOBAL_WORK_SIZE)?;
    require(size.iter().zip(offset).all(|(size, offset)| offset <= last - size), cl::CL_INVALID_GLOBAL_OFFSET)?;
    let required = kernel.compiled.required_local_size();
    require(required.is_none() || required == local, cl::CL_INVALID_WORK_GROUP_SIZE)?;
    let range = Range::new(global).map_err(|_| cl::CL_INVALID_WORK_DIMENSION)?.with_offset(offset);
    let Some(local) = local else { return Ok(range) };
    require(local.iter().all(|&side| side <= MAX_GROUP_SIZE), cl::CL_INVALID_WORK_ITEM_SIZE)?;
    let divides = size.iter().zip(local).all(|(size, local)| size.is_multiple_of(local));
    require(divides && local.iter().product::<usize>() <= MAX_GROUP_SIZE, cl::CL_INVALID_WORK_GROUP_SIZE)?;
    Ok(range.with_local(local))
}

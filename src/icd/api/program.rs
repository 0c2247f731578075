//! Programs: making, building and asking about them.

use std::ffi::{CStr, c_char};
use std::slice;

use opencl_sys as cl;

use super::answer::Answer;
use super::device::{self, DEVICE, Device};
use super::parameter::{self, ObjectCallback, Out, Parameter, UserData};
use crate::icd::handle::Shared;
use crate::icd::model::context::{self, Context};
use crate::icd::model::program::{Binary, Program};
use crate::icd::{Result, require};

pub fn create_with_source(
    context: Shared<Context>,
    count: u32,
    strings: *mut *const c_char,
    lengths: *const usize,
) -> Result<Shared<Program>> {
    // SAFETY: `count` is the length of `strings`, and of `lengths` unless that is null.
    let (strings, lengths) = unsafe { (parameter::list(count, strings)?, parameter::list(count, lengths).ok()) };
    require(count > 0 && !strings.iter().any(|string| string.is_null()), cl::CL_INVALID_VALUE)?;
    let mut source = Vec::new();
    for (index, &string) in strings.iter().enumerate() {
        let text = match lengths.map_or(0, |lengths| lengths[index]) {
            // SAFETY: a string with no length ends in a zero.
            0 => unsafe { CStr::from_ptr(string) }.to_bytes(),
            // SAFETY: any other has its length.
            len => unsafe { slice::from_raw_parts(string.cast(), len) },
        };
        // Hosts often count the final zero in.
        source.extend(text.iter().take_while(|&&byte| byte != 0));
    }
    Ok(Program::new(context, Some(source), None))
}

pub fn create_with_binary(
    context: Shared<Context>,
    count: u32,
    devices: *const cl::cl_device_id,
    lengths: *const usize,
    binaries: *mut *const u8,
    status: Out<cl::cl_int>,
) -> Result<Shared<Program>> {
    // SAFETY: `count` is the length of each list.
    let (_, lengths, binaries) = unsafe {
        (device::check_list(count, devices)?, parameter::list(count, lengths)?, parameter::list(count, binaries)?)
    };
    let (&[len], &[start]) = (lengths, binaries) else { return Err(cl::CL_INVALID_VALUE) };
    let binary = require(len > 0 && !start.is_null(), cl::CL_INVALID_VALUE).and_then(|()| {
        // SAFETY: the binary has its length.
        let parsed = Binary::parse(unsafe { slice::from_raw_parts(start, len) });
        parsed.inspect_err(|error| context.report(error)).map_err(|_| cl::CL_INVALID_BINARY)
    });
    status.set(binary.as_ref().err().copied().unwrap_or(cl::CL_SUCCESS));
    Ok(Program::new(context, None, Some(binary?)))
}

/// There are none, so no name is valid.
pub fn create_with_built_in_kernels(
    _: Shared<Context>,
    count: u32,
    devices: *const cl::cl_device_id,
    _: Option<String>,
) -> Result<Shared<Program>> {
    // SAFETY: `count` is the length of `devices`.
    unsafe { device::check_list(count, devices) }.and(Err(cl::CL_INVALID_VALUE))
}

/// Builds are done by the time that their call returns, so the callback comes just before.
fn notify(program: &Shared<Program>, callback: Option<ObjectCallback>, data: UserData) {
    // SAFETY: this is the client's function, called as OpenCL specifies.
    callback.into_iter().for_each(|callback| unsafe { callback(program.handle(), data.get()) });
}

pub fn build(
    program: Shared<Program>,
    count: u32,
    devices: *const cl::cl_device_id,
    options: Option<String>,
    callback: Option<ObjectCallback>,
    data: UserData,
) -> Result<()> {
    // SAFETY: `count` is the length of `devices`.
    unsafe { device::check_list(count, devices) }?;
    data.require_callback(callback.is_some())?;
    let outcome = program.build(&options.unwrap_or_default());
    notify(&program, callback, data);
    outcome
}

pub fn compile(
    program: Shared<Program>,
    count: u32,
    devices: *const cl::cl_device_id,
    options: Option<String>,
    header_count: u32,
    headers: *const cl::cl_program,
    names: *mut *const c_char,
    callback: Option<ObjectCallback>,
    data: UserData,
) -> Result<()> {
    // SAFETY: each list has its count.
    let (names, headers) = unsafe {
        device::check_list(count, devices)?;
        (parameter::list(header_count, names)?, parameter::objects::<Program>(header_count, headers)?)
    };
    data.require_callback(callback.is_some())?;
    let named = |(&name, header): (&*const c_char, Shared<Program>)| {
        // SAFETY: a name is a C string.
        let name = unsafe { Option::<String>::convert(name) }?.ok_or(cl::CL_INVALID_VALUE)?;
        Ok((name, String::from_utf8_lossy(header.source.as_ref().ok_or(cl::CL_INVALID_OPERATION)?).into_owned()))
    };
    let headers = names.iter().zip(headers).map(named).collect::<Result<_>>()?;
    let outcome = program.compile(&options.unwrap_or_default(), headers);
    notify(&program, callback, data);
    outcome
}

pub fn link(
    context: Shared<Context>,
    count: u32,
    devices: *const cl::cl_device_id,
    options: Option<String>,
    input_count: u32,
    inputs: *const cl::cl_program,
    callback: Option<ObjectCallback>,
    data: UserData,
) -> Result<(Shared<Program>, Result<()>)> {
    // SAFETY: each list has its count.
    let inputs = unsafe { device::check_list(count, devices).and(parameter::objects::<Program>(input_count, inputs)) }?;
    require(input_count > 0, cl::CL_INVALID_VALUE)?;
    data.require_callback(callback.is_some())?;
    inputs.iter().try_for_each(|input| context::require_same(&context, &input.context))?;
    Program::link(context, &options.unwrap_or_default(), &inputs)
        .inspect(|(program, _)| notify(program, callback, data))
}

pub fn info(program: Shared<Program>, name: cl::cl_program_info) -> Result<Answer> {
    let binary = || program.last_build().binary.map(|binary| binary.to_bytes()).unwrap_or_default();
    Ok(match name {
        cl::CL_PROGRAM_REFERENCE_COUNT => Answer::references(&program),
        cl::CL_PROGRAM_CONTEXT => Answer::handle(&program.context),
        cl::CL_PROGRAM_NUM_DEVICES => Answer::of(1u32),
        cl::CL_PROGRAM_DEVICES => Answer::handle(&DEVICE),
        cl::CL_PROGRAM_SOURCE => Answer::text(program.source.as_deref().unwrap_or_default()),
        cl::CL_PROGRAM_BINARY_SIZES => Answer::of(binary().len()),
        cl::CL_PROGRAM_BINARIES => Answer::Indirect(binary()),
        cl::CL_PROGRAM_NUM_KERNELS => Answer::of(program.executable()?.kernel_names().len()),
        cl::CL_PROGRAM_KERNEL_NAMES => Answer::text(program.executable()?.kernel_names().join(";")),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

pub fn build_info(program: Shared<Program>, _: Device, name: cl::cl_program_build_info) -> Result<Answer> {
    let build = program.last_build();
    Ok(match name {
        cl::CL_PROGRAM_BUILD_STATUS => Answer::of(build.status),
        cl::CL_PROGRAM_BUILD_OPTIONS => Answer::text(build.options),
        cl::CL_PROGRAM_BUILD_LOG => Answer::text(build.log()),
        cl::CL_PROGRAM_BINARY_TYPE => Answer::of(build.binary.map_or(cl::CL_PROGRAM_BINARY_TYPE_NONE, |it| it.kind())),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

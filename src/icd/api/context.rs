//! Contexts, and the counting of references to any object.

use std::ffi::CString;
use std::ptr;
use std::sync::Arc;

use opencl_sys as cl;

use super::answer::Answer;
use super::device::{self, DEVICE};
use super::parameter::{ContextCallback, UserData};
use super::platform::PLATFORM;
use crate::icd::handle::{Kind, Object, Shared};
use crate::icd::model::context::{Context, Listener};
use crate::icd::model::worker;
use crate::icd::{Result, require};

pub fn retain<T: Kind>(object: Shared<T>) -> Result<()> {
    object.into_handle();
    Ok(())
}

pub fn release<T: Kind>(object: Shared<T>) -> Result<()> {
    // SAFETY: the client gives up a reference that `into_handle` gave it.
    unsafe { Arc::decrement_strong_count(Arc::as_ptr(&object)) };
    Ok(())
}

pub fn create(
    properties: *const cl::cl_context_properties,
    count: u32,
    devices: *const cl::cl_device_id,
    callback: Option<ContextCallback>,
    data: UserData,
) -> Result<Shared<Context>> {
    // SAFETY: `count` is the length of `devices`.
    require(unsafe { device::check_list(count, devices) }? > 0, cl::CL_INVALID_VALUE)?;
    create_from_type(properties, cl::CL_DEVICE_TYPE_GPU, callback, data)
}

pub fn create_from_type(
    properties: *const cl::cl_context_properties,
    types: cl::cl_device_type,
    callback: Option<ContextCallback>,
    data: UserData,
) -> Result<Shared<Context>> {
    // SAFETY: the list ends in a zero.
    let properties = unsafe { read_properties(properties) }?;
    data.require_callback(callback.is_some())?;
    device::find(types)?;
    require(worker::is_running(), cl::CL_DEVICE_NOT_AVAILABLE)?;
    let listener = callback.map(|callback| -> Listener {
        Arc::new(move |message| {
            let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
            // SAFETY: this is the client's function, called as OpenCL specifies.
            unsafe { callback(message.as_ptr(), ptr::null(), 0, data.get()) }
        })
    });
    Ok(Object::shared(Context { properties, listener }))
}

/// # Safety
///
/// `list` is null, or has pairs of name and value, and then a zero.
unsafe fn read_properties(list: *const cl::cl_context_properties) -> Result<Vec<cl::cl_context_properties>> {
    let mut properties = Vec::new();
    while !list.is_null() {
        // SAFETY: the zero has not been passed.
        let name = unsafe { *list.add(properties.len()) };
        if name == 0 {
            properties.push(0);
            break;
        }
        // SAFETY: a name has a value.
        let value = unsafe { *list.add(properties.len() + 1) };
        require(!properties.iter().step_by(2).any(|&earlier| earlier == name), cl::CL_INVALID_PROPERTY)?;
        match name {
            cl::CL_CONTEXT_PLATFORM => require(value == PLATFORM.handle() as isize, cl::CL_INVALID_PLATFORM)?,
            cl::CL_CONTEXT_INTEROP_USER_SYNC => require(matches!(value, 0 | 1), cl::CL_INVALID_PROPERTY)?,
            _ => return Err(cl::CL_INVALID_PROPERTY),
        }
        properties.extend([name, value]);
    }
    Ok(properties)
}

pub fn info(context: Shared<Context>, name: cl::cl_context_info) -> Result<Answer> {
    Ok(match name {
        cl::CL_CONTEXT_REFERENCE_COUNT => Answer::references(&context),
        cl::CL_CONTEXT_NUM_DEVICES => Answer::of(1u32),
        cl::CL_CONTEXT_DEVICES => Answer::handle(&DEVICE),
        cl::CL_CONTEXT_PROPERTIES => Answer::list(&context.properties),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

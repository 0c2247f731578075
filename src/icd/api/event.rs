//! Events, user events and profiling.

use opencl_sys as cl;

use super::answer::Answer;
use super::parameter::{self, EventCallback, UserData};
use crate::icd::handle::Shared;
use crate::icd::model::context::{self, Context};
use crate::icd::model::event::Event;
use crate::icd::{Result, require};

/// A list of at least one event.
///
/// # Safety
///
/// `events` is null, or has `count` handles.
pub unsafe fn some_events(count: u32, events: *const cl::cl_event) -> Result<Vec<Shared<Event>>> {
    require(count > 0, cl::CL_INVALID_VALUE)?;
    // SAFETY: the caller's promise.
    unsafe { parameter::objects(count, events) }
}

pub fn wait(count: u32, events: *const cl::cl_event) -> Result<()> {
    // SAFETY: `count` is the length of `events`.
    let events = unsafe { some_events(count, events) }?;
    events.iter().try_for_each(|event| context::require_same(&event.context, &events[0].context))?;
    // All are waited for, even after one has failed.
    let outcomes: Vec<_> = events.iter().map(|event| event.wait()).collect();
    outcomes.into_iter().collect()
}

pub fn info(event: Shared<Event>, name: cl::cl_event_info) -> Result<Answer> {
    Ok(match name {
        cl::CL_EVENT_COMMAND_QUEUE => Answer::address(event.queue.as_ref().map(|queue| queue.handle())),
        cl::CL_EVENT_CONTEXT => Answer::handle(&event.context),
        cl::CL_EVENT_COMMAND_TYPE => Answer::of(event.kind),
        cl::CL_EVENT_COMMAND_EXECUTION_STATUS => Answer::of(event.status()),
        cl::CL_EVENT_REFERENCE_COUNT => Answer::references(&event),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

pub fn profiling_info(event: Shared<Event>, name: cl::cl_profiling_info) -> Result<Answer> {
    let status = match name {
        cl::CL_PROFILING_COMMAND_QUEUED => cl::CL_QUEUED,
        cl::CL_PROFILING_COMMAND_SUBMIT => cl::CL_SUBMITTED,
        cl::CL_PROFILING_COMMAND_START => cl::CL_RUNNING,
        cl::CL_PROFILING_COMMAND_END => cl::CL_COMPLETE,
        _ => return Err(cl::CL_INVALID_VALUE),
    };
    event.time_of(status).map(Answer::of)
}

pub fn set_callback(
    event: Shared<Event>,
    status: cl::cl_int,
    callback: Option<EventCallback>,
    data: UserData,
) -> Result<()> {
    let callback = callback.ok_or(cl::CL_INVALID_VALUE)?;
    require(matches!(status, cl::CL_SUBMITTED | cl::CL_RUNNING | cl::CL_COMPLETE), cl::CL_INVALID_VALUE)?;
    let held = event.clone();
    // SAFETY: this is the client's function, called as OpenCL specifies, with an event that is still alive.
    event.on_status(status, Box::new(move |status| unsafe { callback(held.handle(), status, data.get()) }));
    Ok(())
}

pub fn create_user_event(context: Shared<Context>) -> Result<Shared<Event>> {
    Ok(Event::of_user(context))
}

pub fn set_user_status(event: Shared<Event>, status: cl::cl_int) -> Result<()> {
    require(event.kind == cl::CL_COMMAND_USER, cl::CL_INVALID_EVENT)?;
    require(status <= cl::CL_COMPLETE, cl::CL_INVALID_VALUE)?;
    event.end(status)
}

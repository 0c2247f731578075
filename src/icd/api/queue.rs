//! Command queues, wait lists, and the commands that only order others.

use opencl_sys as cl;

use super::answer::Answer;
use super::device::{DEVICE, Device, QUEUE_PROPERTIES};
use super::event;
use super::parameter::{self, Out};
use crate::icd::handle::Shared;
use crate::icd::model::context::Context;
use crate::icd::model::event::Event;
use crate::icd::model::queue::{self, Command, Queue};
use crate::icd::{Result, require};

/// The events that a command waits for.
#[derive(Default)]
pub struct Waits(Vec<Shared<Event>>);

impl Waits {
    /// # Safety
    ///
    /// `events` is null, or has `count` handles.
    pub unsafe fn new(count: u32, events: *const cl::cl_event) -> Result<Waits> {
        // SAFETY: the caller's promise.
        unsafe { parameter::objects(count, events) }.map(Waits).map_err(|_| cl::CL_INVALID_EVENT_WAIT_LIST)
    }

    pub fn enqueue(self, queue: &Shared<Queue>, command: Command, event: Out<cl::cl_event>) -> Result<()> {
        let made = queue::enqueue(queue, command, self.0)?;
        if event.is_wanted() {
            event.set(made.into_handle());
        }
        Ok(())
    }
}

pub fn create(
    context: Shared<Context>,
    _: Device,
    properties: cl::cl_command_queue_properties,
) -> Result<Shared<Queue>> {
    require(properties & !QUEUE_PROPERTIES == 0, cl::CL_INVALID_VALUE)?;
    Ok(Queue::new(context, properties))
}

/// This is OpenCL 2.0's, but hosts that were compiled with newer headers often call it without asking.
pub fn create_with_properties(
    context: Shared<Context>,
    device: Device,
    list: *const cl::cl_queue_properties,
) -> Result<Shared<Queue>> {
    // SAFETY: the list has pairs of name and value and then a zero, and nothing past a zero name is read.
    let at = |index| if list.is_null() { 0 } else { unsafe { *list.add(index) } };
    if at(0) == 0 {
        return create(context, device, 0);
    }
    require(at(0) == cl::CL_QUEUE_PROPERTIES.into() && at(2) == 0, cl::CL_INVALID_VALUE)?;
    create(context, device, at(1))
}

pub fn info(queue: Shared<Queue>, name: cl::cl_command_queue_info) -> Result<Answer> {
    Ok(match name {
        cl::CL_QUEUE_CONTEXT => Answer::handle(&queue.context),
        cl::CL_QUEUE_DEVICE => Answer::handle(&DEVICE),
        cl::CL_QUEUE_REFERENCE_COUNT => Answer::references(&queue),
        cl::CL_QUEUE_PROPERTIES => Answer::of(queue.properties),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}

/// Every command that can be with the driver already is.
pub fn flush(_: Shared<Queue>) -> Result<()> {
    Ok(())
}

pub fn finish(queue: Shared<Queue>) -> Result<()> {
    queue::enqueue(&queue, Command::empty(cl::CL_COMMAND_MARKER).blocking(cl::CL_TRUE), Vec::new()).map(drop)
}

pub fn marker(_: &Queue) -> Result<Command> {
    Ok(Command::empty(cl::CL_COMMAND_MARKER))
}

pub fn barrier(_: &Queue) -> Result<Command> {
    Ok(Command::empty(cl::CL_COMMAND_BARRIER))
}

pub fn plain_marker(queue: Shared<Queue>, event: Out<cl::cl_event>) -> Result<()> {
    require(event.is_wanted(), cl::CL_INVALID_VALUE)?;
    Waits::default().enqueue(&queue, marker(&queue)?, event)
}

/// Every queue runs in order.
pub fn plain_barrier(_: Shared<Queue>) -> Result<()> {
    Ok(())
}

pub fn wait_for_events(queue: Shared<Queue>, count: u32, events: *const cl::cl_event) -> Result<()> {
    // SAFETY: `count` is the length of `events`.
    queue::enqueue(&queue, barrier(&queue)?, unsafe { event::some_events(count, events) }?).map(drop)
}

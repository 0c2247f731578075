//! Command queues. They run in order, as OpenCL also allows of an out-of-order queue.

use std::sync::Mutex;

use opencl_sys as cl;

use super::context::{self, Context};
use super::event::Event;
use super::gpu::Gpu;
use super::schedule::{Failure, Submission};
use super::{lock, worker};
use crate::Error;
use crate::icd::Result;
use crate::icd::handle::{Kind, Object, Shared};

type Work = Box<dyn FnOnce(&Gpu) -> crate::Result<()> + Send>;

pub struct Command {
    pub kind: cl::cl_command_type,
    /// Whether the call returns only once the command is complete.
    pub blocks: bool,
    pub work: Work,
}

impl Command {
    pub fn new(kind: cl::cl_command_type, work: impl FnOnce(&Gpu) -> crate::Result<()> + Send + 'static) -> Command {
        Command { kind, blocks: false, work: Box::new(work) }
    }

    /// A command that only takes its place in the order.
    pub fn empty(kind: cl::cl_command_type) -> Command {
        Command::new(kind, |_| Ok(()))
    }

    pub fn blocking(self, blocks: cl::cl_bool) -> Command {
        Command { blocks: blocks != cl::CL_FALSE, ..self }
    }
}

pub struct Queue {
    pub context: Shared<Context>,
    pub properties: cl::cl_command_queue_properties,
    /// A failure that no call has returned yet. Until one has, later commands fail too, so that none reads stale data.
    failure: Mutex<Option<cl::cl_int>>,
}

impl Kind for Queue {
    const INVALID: cl::cl_int = cl::CL_INVALID_COMMAND_QUEUE;
}

impl Queue {
    pub fn new(context: Shared<Context>, properties: cl::cl_command_queue_properties) -> Shared<Queue> {
        Object::shared(Queue { context, properties, failure: Mutex::new(None) })
    }

    pub fn is_profiled(&self) -> bool {
        self.properties & cl::CL_QUEUE_PROFILING_ENABLE != 0
    }

    pub(super) fn failure(&self) -> Option<cl::cl_int> {
        *lock(&self.failure)
    }

    /// Notes the failure of a command whose call has already returned.
    pub(super) fn fail(&self, error: &Error) -> cl::cl_int {
        let code = self.context.report_failure(error);
        *lock(&self.failure).insert(code)
    }
}

pub fn enqueue(queue: &Shared<Queue>, command: Command, after: Vec<Shared<Event>>) -> Result<Shared<Event>> {
    after.iter().try_for_each(|event| context::require_same(&event.context, &queue.context))?;
    let (event, blocks) = (Event::of_command(queue, command.kind), command.blocks);
    let submission = Submission { queue: queue.clone(), command, after, event: event.clone() };
    let outcome = match worker::call(|schedule| schedule.submit(submission))? {
        Ok(()) if blocks => event.wait(),
        Ok(()) => Ok(()),
        Err(Failure::Work(error)) => Err(queue.context.report_failure(&error)),
        Err(Failure::Earlier(code)) => Err(code),
    };
    outcome.map(|()| event).map_err(|code| lock(&queue.failure).take().unwrap_or(code))
}

//! Events: the status of a command, its times and its callbacks.

use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::time::Instant;

use opencl_sys as cl;

use super::context::Context;
use super::queue::Queue;
use super::schedule::Schedule;
use super::{callback, lock, worker};
use crate::icd::handle::{Kind, Object, Shared};
use crate::icd::{Result, require};

/// Takes the status that was waited for, or the error that came instead.
pub type Callback = Box<dyn FnOnce(cl::cl_int) + Send>;

pub struct Event {
    pub context: Shared<Context>,
    /// `None` for a user event.
    pub queue: Option<Shared<Queue>>,
    pub kind: cl::cl_command_type,
    state: Mutex<State>,
    ended: Condvar,
}

struct State {
    /// Falls from `CL_QUEUED` to `CL_COMPLETE`, which is zero, or to an error.
    status: cl::cl_int,
    /// When each status was reached, in nanoseconds.
    times: [u64; 4],
    callbacks: Vec<(cl::cl_int, Callback)>,
}

impl Kind for Event {
    const INVALID: cl::cl_int = cl::CL_INVALID_EVENT;
}

fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

impl Event {
    pub fn of_command(queue: &Shared<Queue>, kind: cl::cl_command_type) -> Shared<Event> {
        Event::starting_at(cl::CL_QUEUED, queue.context.clone(), Some(queue.clone()), kind)
    }

    pub fn of_user(context: Shared<Context>) -> Shared<Event> {
        Event::starting_at(cl::CL_SUBMITTED, context, None, cl::CL_COMMAND_USER)
    }

    fn starting_at(
        status: cl::cl_int,
        context: Shared<Context>,
        queue: Option<Shared<Queue>>,
        kind: cl::cl_command_type,
    ) -> Shared<Event> {
        let state = Mutex::new(State { status, times: [now(); 4], callbacks: Vec::new() });
        Object::shared(Event { context, queue, kind, state, ended: Condvar::new() })
    }

    pub fn status(&self) -> cl::cl_int {
        lock(&self.state).status
    }

    /// Whether the commands that wait for it may go to the driver.
    pub(super) fn is_issued(&self) -> bool {
        self.status() <= cl::CL_RUNNING
    }

    /// When it reached a status.
    pub fn time_of(&self, status: cl::cl_int) -> Result<u64> {
        let state = lock(&self.state);
        let is_profiled = self.queue.as_ref().is_some_and(|queue| queue.is_profiled());
        require(is_profiled && state.status == cl::CL_COMPLETE, cl::CL_PROFILING_INFO_NOT_AVAILABLE)?;
        Ok(state.times[status as usize])
    }

    pub(super) fn set_status(&self, status: cl::cl_int) {
        self.try_set_status(status);
    }

    /// False if it had already ended.
    fn try_set_status(&self, status: cl::cl_int) -> bool {
        let mut state = lock(&self.state);
        if state.status <= cl::CL_COMPLETE {
            return false;
        }
        state.status = status;
        state.times[status.max(cl::CL_COMPLETE) as usize] = now();
        let due: Vec<_> = state.callbacks.extract_if(.., |(wanted, _)| status <= *wanted).collect();
        drop(state);
        if status <= cl::CL_COMPLETE {
            self.ended.notify_all();
        }
        due.into_iter().for_each(|(wanted, callback)| notify(callback, wanted, status));
        true
    }

    /// Ends a user event.
    pub fn end(&self, status: cl::cl_int) -> Result<()> {
        require(self.try_set_status(status), cl::CL_INVALID_OPERATION)?;
        worker::call(Schedule::advance)
    }

    pub fn on_status(&self, wanted: cl::cl_int, callback: Callback) {
        let mut state = lock(&self.state);
        let status = state.status;
        if status > wanted {
            return state.callbacks.push((wanted, callback));
        }
        drop(state);
        notify(callback, wanted, status);
    }

    pub fn wait(&self) -> Result<()> {
        if self.status() > cl::CL_COMPLETE {
            worker::call(Schedule::settle)?;
        }
        let state = self.ended.wait_while(lock(&self.state), |state| state.status > cl::CL_COMPLETE);
        let status = state.unwrap_or_else(PoisonError::into_inner).status;
        require(status == cl::CL_COMPLETE, cl::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    }
}

fn notify(callback: Callback, wanted: cl::cl_int, status: cl::cl_int) {
    callback::run(move || callback(if status < 0 { status } else { wanted }));
}

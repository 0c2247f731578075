//! Keeps what a launch would overwrite before its last audit, so that a wrong shader loses nothing.

use super::Verdict;
use crate::exec::launch::Prepared;
use crate::exec::steps::written;
use crate::exec::storage::Contents;
use crate::exec::{Executor, Failure, Storage};
use crate::gl::Fault;
use crate::plan::{Plan, Step, Surface};

impl Executor {
    /// Sets aside a copy of each buffer that needs one, until the plan has once run to its end.
    pub(in crate::exec) fn back_up(
        &mut self,
        plan: &Plan,
        prepared: &Prepared,
        buffers: &[&mut Storage],
        set_aside: &mut [Option<Contents>],
    ) -> Result<(), Failure> {
        if self.auditor.is_none() || prepared.has_run {
            return Ok(());
        }
        let is_right = |pass| prepared.programs.get(&pass).is_some_and(|it| it.verdict.get() == Verdict::Right);
        if plan.passes().into_iter().all(|pass| is_right(std::ptr::from_ref(pass))) {
            return Ok(());
        }
        let moves = plan.steps.iter().rev().take_while(|step| matches!(step, Step::Copy { .. } | Step::Swap(..)));
        for surface in written(&plan.steps[..plan.steps.len() - moves.count()]) {
            if let Surface::Buffer { buffer, .. } = surface
                && set_aside[buffer].is_none()
            {
                let len = buffers[buffer].state().bytes as usize;
                let mut copy = Storage::zeros(len);
                match self.copy(Some(buffers[buffer]), 0..len, &mut copy, 0) {
                    Ok(()) => set_aside[buffer] = Some(copy.contents),
                    Err(Failure::Driver(Fault::OutOfMemory)) => log::debug!("there is no room to back up a buffer"),
                    Err(failure) => return Err(failure),
                }
            }
        }
        Ok(())
    }
}

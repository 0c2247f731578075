//! Loops: rotated so that the test comes last, and unrolled where only the front end can see the gain.
//!
//! Whether to unroll is otherwise for the translator to say, which knows the device and the launch.

use super::flow::Jump;
use super::leaf::Leaf;
use super::{Lowering, Result, Work};
use crate::front::tree::{Loop, StmtId};
use crate::ir::Value;

/// The library's loops over lanes, terms and digits end within this many turns.
const LIBRARY_TURNS: usize = 64;

/// To keep private arrays free of run-time indices, a loop may take this many steps, or this many times its own.
const UNROLLED_STEPS: usize = 20_000;
const UNROLLED_GROWTH: usize = 16;

impl Lowering<'_> {
    pub(super) fn repeat(&mut self, id: StmtId, repeated: &Loop) -> Result<()> {
        let enters = if repeated.tests_first { self.scalar(repeated.condition)? } else { self.graph.bool(true) };
        if self.is_never(enters) {
            return Ok(());
        }
        let returned = self.slots.len();
        self.slots.push(Leaf::Number(self.graph.bool(false)));
        if self.graph.as_bool(enters).is_some() {
            self.unroll_or_carry(id, repeated, returned, enters)?;
        } else {
            self.carry_around(id, repeated, returned, enters)?;
        }
        let has_returned = self.slots.remove(returned).number();
        let leave = |lowering: &mut Self| lowering.jump(Jump::Return).map(|()| Vec::new());
        self.branch(has_returned, leave, |_| Ok(Vec::new())).map(drop)
    }

    /// Lowers a loop that is known to be entered.
    fn unroll_or_carry(&mut self, id: StmtId, repeated: &Loop, returned: usize, enters: Value) -> Result<()> {
        // The one turn is for `do { ... } while (0)`.
        let is_fixed = !repeated.tests_first && self.tree[repeated.condition].is_constant;
        let most = if self.is_in_library() { LIBRARY_TURNS } else { is_fixed.into() };
        if most > 0 && self.unroll(repeated, returned, |turns, _| turns <= most)? {
            return Ok(());
        }
        let (before, chains) = (self.snapshot()?, self.work.chains);
        let body = self.carry_around(id, repeated, returned, enters)?;
        if body.chains == 0 {
            return Ok(());
        }

        let rolled = std::mem::replace(&mut self.slots, before);
        self.work.chains = chains;
        let budget = UNROLLED_STEPS.max(UNROLLED_GROWTH * body.steps);
        let pays = |turns, work: Work| work.chains < turns * body.chains && work.steps <= budget;
        if !self.unroll(repeated, returned, pays)? {
            (self.slots, self.work.chains) = (rolled, chains + body.chains);
        }
        Ok(())
    }

    /// Lowers a loop turn by turn, while its condition folds and `pays` approves of the turns and the work so far.
    /// If the loop has not ended by then, changes nothing and returns false.
    fn unroll(&mut self, repeated: &Loop, returned: usize, pays: impl Fn(usize, Work) -> bool) -> Result<bool> {
        let (before, start) = (self.snapshot()?, self.work);
        let has_ended = self.region(Jump::Break, Some(returned), |lowering| {
            let mut turns = 0;
            loop {
                let again = lowering.turn(repeated)?;
                turns += 1;
                match lowering.graph.as_bool(again).filter(|_| pays(turns, lowering.work.since(start))) {
                    Some(true) => {}
                    known => return Ok(known.is_some()),
                }
            }
        })?;
        if !has_ended {
            (self.slots, self.work.chains) = (before, start.chains);
        }
        Ok(has_ended)
    }

    /// Lowers the body, the step and the condition, and returns the condition.
    pub(super) fn turn(&mut self, repeated: &Loop) -> Result<Value> {
        self.region(Jump::Continue, None, |lowering| lowering.statement(repeated.body))?;
        if self.is_unreachable() {
            return Ok(self.graph.bool(false));
        }
        if let Some(step) = repeated.step {
            self.effects(step)?;
        }
        self.scalar(repeated.condition)
    }
}

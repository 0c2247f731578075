//! Branches and jumps, as conditions and selects.
//!
//! A jump sets the state aside with the condition under which it happens, and the code after it goes on as if it had
//! not. The state comes back where the jump lands. So `if (i >= n) return;` narrows the guard and changes no variable.

use std::mem::replace;

use super::leaf::Leaf;
use super::{Lowering, MEMORY, Result};
use crate::ir::{Graph, Value};

/// One of the nested stretches of code that the current code lies in.
#[derive(Clone, Copy)]
pub struct Level {
    /// Whether it is entered, given that the code around it runs.
    condition: Value,
    /// The whole condition under which it is entered.
    guard: Value,
    /// Whether no jump has left it so far, given that it is entered.
    alive: Value,
}

impl Level {
    pub fn always(graph: &mut Graph) -> Level {
        let always = graph.bool(true);
        Level { condition: always, guard: always, alive: always }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    Return,
}

/// A construct that a jump lands at the end of.
pub struct Region {
    jump: Jump,
    /// For a loop, the slot that says that a `return` left it. Nothing jumps out of a loop but by its `break`.
    returned: Option<usize>,
    /// The index of its level in the path.
    depth: usize,
    /// How many slots outlive it.
    height: usize,
    exits: Vec<Exit>,
    /// Whether a jump has passed it by for an outer region.
    is_escaped: bool,
}

struct Exit {
    /// Whether the jump happens, given that the region is entered.
    happens: Value,
    /// A simpler condition, which is the same wherever no earlier jump to this region or beyond has happened.
    is_next: Value,
    slots: Vec<Leaf>,
}

impl Lowering<'_> {
    /// The whole condition under which the current code runs.
    pub(super) fn guard(&mut self) -> Value {
        let Level { guard, alive, .. } = *self.level();
        self.graph.and(guard, alive)
    }

    pub(super) fn guard_and(&mut self, condition: Value) -> Value {
        let guard = self.guard();
        self.graph.and(guard, condition)
    }

    pub(super) fn is_unreachable(&mut self) -> bool {
        let guard = self.guard();
        self.is_never(guard)
    }

    pub(super) fn is_never(&self, condition: Value) -> bool {
        self.graph.as_bool(condition) == Some(false)
    }

    /// Whether no jump has left the innermost level.
    pub(super) fn alive(&mut self) -> Value {
        self.level().alive
    }

    /// Lets the rest of the innermost level run only where a condition holds.
    pub(super) fn narrow(&mut self, condition: Value) {
        let alive = self.alive();
        self.level().alive = self.graph.and(alive, condition);
    }

    fn level(&mut self) -> &mut Level {
        self.path.last_mut().expect("the outermost level is never left")
    }

    /// Lowers something that runs only where a condition holds. Also returns whether it runs to its end there.
    pub(super) fn under<T>(
        &mut self,
        condition: Value,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Value)> {
        let level = Level { condition, guard: self.guard_and(condition), alive: self.graph.bool(true) };
        self.path.push(level);
        let lowered = lower(self)?;
        let alive = self.alive();
        self.path.pop();
        Ok((lowered, alive))
    }

    /// Lowers something whose result does not depend on where it is first needed.
    pub(super) fn unconditionally<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.path.push(Level::always(&mut self.graph));
        let lowered = lower(self);
        self.path.pop();
        lowered
    }

    /// Lowers two arms, and returns the leaves of the one that runs.
    pub(super) fn branch(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Result<Vec<Leaf>>,
        otherwise: impl FnOnce(&mut Self) -> Result<Vec<Leaf>>,
    ) -> Result<Vec<Leaf>> {
        if let Some(truth) = self.graph.as_bool(condition) {
            return if truth { then(self) } else { otherwise(self) };
        }
        let (span, before) = (self.span, self.snapshot()?);
        let (then_value, then_alive) = self.under(condition, then)?;
        let then_slots = self.resume(before);
        let opposite = self.graph.not(condition);
        let (other_value, other_alive) = self.under(opposite, otherwise)?;

        self.at(span);
        if self.is_never(other_alive) {
            self.resume(then_slots);
        } else if !self.is_never(then_alive) {
            self.merge(condition, &then_slots);
        }
        let alive = self.graph.select(condition, then_alive, other_alive);
        self.narrow(alive);
        Ok(self.select_all(condition, &then_value, &other_value))
    }

    pub(super) fn snapshot(&mut self) -> Result<Vec<Leaf>> {
        // Copying and comparing a slot is far less work than building a node.
        self.spend(self.slots.len() / 64)?;
        Ok(self.slots.clone())
    }

    /// Goes on from another state, and returns the present one. Memory goes on as it is, since stores are guarded.
    pub(super) fn resume(&mut self, mut slots: Vec<Leaf>) -> Vec<Leaf> {
        slots[MEMORY] = self.slots[MEMORY];
        replace(&mut self.slots, slots)
    }

    /// Takes on another state where a condition holds.
    pub(super) fn merge(&mut self, condition: Value, other: &[Leaf]) {
        for (slot, &leaf) in other.iter().enumerate().skip(MEMORY + 1) {
            if leaf != self.slots[slot] {
                let merged = self.select(condition, leaf, self.slots[slot]);
                self.set_slot(slot, merged);
            }
        }
    }

    /// Lowers a construct at whose end one kind of jump lands.
    pub(super) fn region<T>(
        &mut self,
        jump: Jump,
        returned: Option<usize>,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (depth, height) = (self.path.len(), self.slots.len());
        self.regions.push(Region { jump, returned, depth, height, exits: Vec::new(), is_escaped: false });
        let always = self.graph.bool(true);
        let (lowered, mut arrives) = self.under(always, lower)?;
        let region = self.regions.pop().expect("the region was pushed above");

        for exit in region.exits.into_iter().rev() {
            if self.is_never(arrives) {
                self.resume(exit.slots);
            } else {
                self.merge(exit.is_next, &exit.slots);
            }
            arrives = self.graph.or(arrives, exit.happens);
        }
        if region.is_escaped {
            self.narrow(arrives);
        }
        Ok(lowered)
    }

    pub(super) fn jump(&mut self, jump: Jump) -> Result<()> {
        let lands = |region: &Region| region.jump == jump || region.returned.is_some();
        let index = self.regions.iter().rposition(lands).expect("the parser has checked that the jump has a target");
        let Region { depth, height, returned, .. } = self.regions[index];
        let inner_depth = self.regions.get(index + 1).map_or(usize::MAX, |inner| inner.depth);
        self.regions[index + 1..].iter_mut().for_each(|inner| inner.is_escaped = true);
        self.spend(self.path.len() - depth)?;

        let (mut happens, mut is_next) = (self.graph.bool(true), self.graph.bool(true));
        for (at, level) in self.path.iter().enumerate().skip(depth) {
            let reached = self.graph.and(level.condition, level.alive);
            happens = self.graph.and(happens, reached);
            is_next = self.graph.and(is_next, if at < inner_depth { level.condition } else { reached });
        }
        let mut slots = self.snapshot()?;
        slots.truncate(height);
        if let Some(flag) = returned.filter(|_| jump == Jump::Return) {
            slots[flag] = Leaf::Number(self.graph.bool(true));
        }
        if !self.is_never(happens) {
            self.regions[index].exits.push(Exit { happens, is_next, slots });
        }
        self.level().alive = self.graph.bool(false);
        Ok(())
    }
}

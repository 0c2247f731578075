//! Goes through a kernel in the order of the program, and says where one phase ends and the next begins.
//!
//! A phase ends as late as it can: just before something that needs one of its effects to have taken place. So a
//! barrier that orders nothing costs nothing.

use super::draft::Draft;
use crate::ir::{Item, LoopId, Op, Schedule, Type, Value};

/// What the current phase has done that has not yet taken effect.
pub trait Pending {
    /// Whether a loop's iterations need each other's effects, so that the host must run it in rounds.
    fn needs_rounds(&self, schedule: &Schedule, id: LoopId) -> bool;

    /// Whether a value, or a whole loop, must wait for the next phase.
    fn holds_up(&self, schedule: &Schedule, item: Item) -> bool;

    fn add(&mut self, schedule: &Schedule, item: Item);

    /// A phase has ended.
    fn clear(&mut self);
}

pub struct Timeline {
    pub schedule: Schedule,
    pub pieces: Vec<Piece>,
    pub phases: Vec<Phase>,
    /// For each value outside the loops that stay whole, the phase in which the program comes to it.
    pub phase_of: Vec<usize>,
}

pub enum Piece {
    Phase(usize),
    Rounds(LoopId, Vec<Piece>),
}

pub struct Phase {
    /// The loops around it, outermost first. All are run in rounds.
    pub loops: Vec<LoopId>,
    /// The memory after its last effect, if it has any.
    pub memory: Option<Value>,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Plain,
    /// The next phase is the first of a loop.
    Enters(LoopId),
    /// It is the last of a loop.
    Repeats(LoopId),
}

pub fn cut(draft: &Draft, mut pending: impl Pending) -> Timeline {
    let schedule = draft.schedule();
    let mut walk = Walk { draft, schedule: &schedule, phases: vec![], phase_of: vec![0; draft.graph.len()] };
    let pieces = walk.block(&mut pending, &[]);
    let Walk { phases, phase_of, .. } = walk;
    Timeline { schedule, pieces, phases, phase_of }
}

struct Walk<'a> {
    draft: &'a Draft<'a>,
    schedule: &'a Schedule,
    phases: Vec<Phase>,
    phase_of: Vec<usize>,
}

impl Walk<'_> {
    /// The pieces of the innermost of `loops`, or of the whole kernel.
    fn block(&mut self, pending: &mut impl Pending, loops: &[LoopId]) -> Vec<Piece> {
        let mut pieces = vec![self.begin(pending, loops)];
        for &item in self.schedule.items(loops.last().copied()) {
            match item {
                Item::Loop(id) if pending.needs_rounds(self.schedule, id) => {
                    self.current().end = End::Enters(id);
                    pieces.push(Piece::Rounds(id, self.block(pending, &[loops, &[id]].concat())));
                    self.current().end = End::Repeats(id);
                    pieces.push(self.begin(pending, loops));
                }
                _ => {
                    if pending.holds_up(self.schedule, item) {
                        pieces.push(self.begin(pending, loops));
                    }
                    pending.add(self.schedule, item);
                    self.place(item);
                }
            }
        }
        pieces
    }

    fn begin(&mut self, pending: &mut impl Pending, loops: &[LoopId]) -> Piece {
        pending.clear();
        self.phases.push(Phase { loops: loops.to_vec(), memory: None, end: End::Plain });
        Piece::Phase(self.phases.len() - 1)
    }

    fn current(&mut self) -> &mut Phase {
        self.phases.last_mut().expect("a block begins with a phase")
    }

    fn place(&mut self, item: Item) {
        let graph = &self.draft.graph;
        let values = match item {
            Item::Value(value) => vec![value],
            Item::Loop(id) => self.schedule.results(id),
        };
        for value in values {
            self.phase_of[value.index()] = self.phases.len() - 1;
            let is_initial = matches!(graph[value].op, Op::Input(_));
            if graph.ty(value) == Type::Memory && !is_initial {
                self.current().memory = Some(value);
            }
        }
    }
}

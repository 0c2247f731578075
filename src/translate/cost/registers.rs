//! Counts the `vec4` registers that a shader's live values and literals take.

use rustc_hash::FxHashSet;

use super::Fetches;
use crate::ir::{Graph, LoopId, Value};
use crate::plan::Computation;
use crate::profile::Architecture;
use crate::translate::pack::{Code, InstructionId, Kind, Reader, Source, Statement};

pub fn temporaries(shader: &Computation, code: &Code, fetches: Fetches, architecture: Architecture) -> u32 {
    let graph = &shader.graph;
    let most = |sunk: &[bool]| {
        let mut walk = Walk { graph, code, sunk, live: FxHashSet::default(), floats: 0, most: [0; 2] };
        walk.uses(&shader.roots);
        walk.place(walk.sunk_among(&shader.roots));
        walk.backwards(None);
        walk.most.map(|most| most as u32)
    };
    let as_printed = most(&vec![false; code.id_count()]);
    let as_sunk = if architecture == Architecture::Modern { as_printed } else { most(&sunk(shader, code)) };
    let [vectors, floats] = [0, 1].map(|index| as_printed[index].max(as_sunk[index]));
    // Drivers reorder the code, and those for ATI's GPUs issue all the fetches that they can before any arithmetic.
    match architecture {
        Architecture::Modern => floats.div_ceil(4),
        Architecture::R600 => floats.div_ceil(2) + 2 * fetches.at_once + 8,
        Architecture::VideoCore => floats.div_ceil(3) + 3,
        Architecture::Vec4 | Architecture::Utgard => vectors * 5 / 4 + 5,
        Architecture::Nv40 => vectors * 3 / 2 + 7,
        Architecture::R300 => vectors + fetches.all * 3 / 2 + 6,
        Architecture::R500 => vectors + fetches.at_once + 12,
    }
}

/// For each instruction, whether it is used just once and in its own block. Mesa moves those down to their use, so a
/// running sum may be added up only at the end, with all its terms live until then.
fn sunk(shader: &Computation, code: &Code) -> Vec<bool> {
    let (graph, mut uses) = (&shader.graph, vec![0; code.id_count()]);
    for read in code.reads(shader) {
        let scope = match read.by {
            Reader::Operand(user, _) => graph.scope(code[user].lanes[0]),
            Reader::Loop(id) => Some(id),
            Reader::Output => None,
        };
        for source in code.sources(graph, &read.lanes) {
            let Source::Written(id) = source else { continue };
            let moves = code[id].kind != Kind::Variable && graph.scope(code[id].lanes[0]) == scope;
            uses[id.index()] += if moves { 1 } else { 2 };
        }
    }
    uses.into_iter().map(|count| count == 1).collect()
}

/// Follows what is live, from the end of the shader to its start.
struct Walk<'a> {
    graph: &'a Graph,
    code: &'a Code,
    sunk: &'a [bool],
    live: FxHashSet<Source>,
    floats: usize,
    /// The most vectors, and the most floats.
    most: [usize; 2],
}

impl Walk<'_> {
    fn width(&self, source: Source) -> usize {
        match source {
            Source::Written(id) => self.code.width(self.graph, id),
            Source::Varying(_) => 2,
            Source::Literal | Source::Uniform(_) => 0,
        }
    }

    fn uses(&mut self, values: &[Value]) {
        for source in values.iter().map(|&value| self.code.source(self.graph, value)) {
            if self.width(source) > 0 && self.live.insert(source) {
                self.floats += self.width(source);
            }
        }
        self.most = [self.most[0].max(self.live.len()), self.most[1].max(self.floats)];
    }

    fn defines(&mut self, source: Source) {
        if self.live.remove(&source) {
            self.floats -= self.width(source);
        }
    }

    /// In the order of the values, because Mesa computes an operand whole before it starts on the next.
    fn sunk_among(&self, values: &[Value]) -> Vec<InstructionId> {
        let mut seen = FxHashSet::default();
        let is_sunk = |&value: &Value| match self.code.source(self.graph, value) {
            Source::Written(id) if self.sunk[id.index()] && seen.insert(id) => Some(id),
            _ => None,
        };
        values.iter().filter_map(is_sunk).collect()
    }

    /// Passes some instructions, each with all that has sunk to it.
    fn place(&mut self, mut pending: Vec<InstructionId>) {
        while let Some(id) = pending.pop() {
            let inputs = self.code.inputs(self.graph, Statement::Instruction(id));
            self.defines(Source::Written(id));
            self.uses(&inputs);
            pending.extend(self.sunk_among(&inputs));
        }
    }

    fn backwards(&mut self, scope: Option<LoopId>) {
        let (graph, code) = (self.graph, self.code);
        for &statement in code.statements(scope).iter().rev() {
            match statement {
                Statement::Instruction(id) if self.sunk[id.index()] => {}
                Statement::Instruction(id) => self.place(vec![id]),
                Statement::Loop(id) => {
                    // What the body takes from outside is live all the way round.
                    self.uses(&code.inputs(graph, statement));
                    let nexts =
                        code.variables(id).iter().flat_map(|&variable| code.updates(graph, variable)[1].clone());
                    let ends: Vec<Value> = nexts.chain([graph[id].again]).collect();
                    self.uses(&ends);
                    self.place(self.sunk_among(&ends));
                    self.backwards(Some(id));
                    code.variables(id).iter().for_each(|&variable| self.defines(Source::Written(variable)));
                }
            }
        }
    }
}

/// Where literals share the uniforms' registers, those of one instruction go in the first that has them or has room.
pub fn literals(shader: &Computation, code: &Code, architecture: Architecture) -> u32 {
    if !matches!(architecture, Architecture::Vec4 | Architecture::R300 | Architecture::R500) {
        return 0;
    }
    let bits = |lanes: &[Value]| lanes.iter().filter_map(|&lane| Some(shader.graph.as_const(lane)? as u32)).collect();
    let mut wanted: Vec<Vec<u32>> = code.reads(shader).iter().map(|read| bits(&read.lanes)).collect();
    wanted.extend(code.ids().filter_map(|id| match code[id].kind {
        Kind::Dot(weights) => Some(weights.to_vec()),
        Kind::Bytes => Some([255f32, 0.5].map(f32::to_bits).to_vec()),
        _ => None,
    }));
    let mut registers: Vec<FxHashSet<u32>> = vec![];
    for literals in wanted.into_iter().filter(|literals| !literals.is_empty()) {
        let literals = FxHashSet::from_iter(literals);
        match registers.iter_mut().find(|register| register.union(&literals).count() <= 4) {
            Some(register) => register.extend(literals),
            None => registers.push(literals),
        }
    }
    // Drivers make some literals of their own, and pack less well. R300's copies those that it cannot swizzle.
    registers.len() as u32 * 5 / 4 + if architecture == Architecture::R300 { 6 } else { 4 }
}

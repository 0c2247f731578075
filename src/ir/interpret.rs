//! Runs a graph, one work-item or fragment at a time. It computes uniforms at each launch, and stands in for a GPU in
//! tests.

use super::{Arithmetic, ChannelKind, Graph, Input, Item, LoopId, Op, Schedule, Storage, Value, Width};

/// The world outside a graph. Values are bits, zero-extended. A graph calls only what its [`Form`](super::Form) has, so
/// the rest is left out.
pub trait Environment {
    fn input(&mut self, input: Input) -> u64;

    /// A load from one version of memory, whose bits came from `input` or `store`.
    fn load(&mut self, _memory: u64, _storage: Storage, _offset: u32, _width: Width) -> u32 {
        unreachable!("this form of graph has no loads")
    }

    /// Returns the version of memory after the store.
    fn store(&mut self, _memory: u64, _storage: Storage, _offset: u32, _width: Width, _value: u32) -> u64 {
        unreachable!("this form of graph has no stores")
    }

    /// A load at a row, and a byte in that row.
    fn read(&mut self, _storage: Storage, _place: [u32; 2], _width: Width) -> u32 {
        unreachable!("this form of graph has no reads")
    }

    /// The channels of the texel at the coordinates that a `Fetch` has as operands.
    fn fetch(&mut self, _surface: u32, _coordinates: [u32; 2]) -> [u32; 4] {
        unreachable!("this form of graph has no fetches")
    }
}

pub struct Interpreter<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    arithmetic: Arithmetic,
    values: Vec<u64>,
    texels: Vec<[u32; 4]>,
}

impl<'a> Interpreter<'a> {
    pub fn new(graph: &'a Graph, schedule: &'a Schedule, arithmetic: Arithmetic) -> Self {
        Interpreter { graph, schedule, arithmetic, values: vec![0; graph.len()], texels: vec![] }
    }

    /// Computes everything in the schedule.
    pub fn run(&mut self, environment: &mut impl Environment) {
        self.block(None, environment);
    }

    /// A value's bits after the last run.
    pub fn get(&self, value: Value) -> u64 {
        self.values[value.index()]
    }

    fn block(&mut self, scope: Option<LoopId>, environment: &mut impl Environment) {
        for &item in self.schedule.items(scope) {
            match item {
                Item::Value(value) => self.values[value.index()] = self.node(value, environment),
                Item::Loop(id) => self.run_loop(id, environment),
            }
        }
    }

    fn run_loop(&mut self, id: LoopId, environment: &mut impl Environment) {
        let (repeated, slots) = (&self.graph[id], self.schedule.slots(id));
        let variables = || slots.iter().map(|&(slot, _)| repeated.variables[slot]);
        let mut state: Vec<u64> = variables().map(|variable| self.get(variable.init)).collect();
        let mut running = self.get(repeated.enter) != 0;
        while running {
            variables().zip(&state).for_each(|(variable, &bits)| self.values[variable.carried.index()] = bits);
            self.block(Some(id), environment);
            variables().zip(&mut state).for_each(|(variable, bits)| *bits = self.get(variable.next));
            running = self.get(repeated.again) != 0;
        }
        for (&(_, result), bits) in slots.iter().zip(state) {
            if let Some(result) = result {
                self.values[result.index()] = bits;
            }
        }
    }

    fn node(&mut self, value: Value, environment: &mut impl Environment) -> u64 {
        let node = self.graph[value];
        let [a, b, c, d] = node.args.map(|operand| self.get(operand));
        match node.op {
            Op::Const(_, bits) => bits,
            Op::Input(input) => environment.input(input),
            Op::Unary(op) => self.arithmetic.unary(op, a),
            Op::Binary(op) => self.arithmetic.binary(op, self.graph.ty(node.args[0]), a, b),
            Op::Select if a != 0 => b,
            Op::Select => c,
            Op::Within { .. } => a,
            Op::Load { storage, width } if c != 0 => environment.load(a, storage, b as u32, width).into(),
            Op::Store { storage, width, .. } if d != 0 => {
                environment.store(a, storage, b as u32, width, c as u32 & width.mask())
            }
            Op::Store { .. } => a,
            Op::Fetch { surface } => {
                self.texels.resize(self.graph.len(), [0; 4]);
                self.texels[value.index()] = environment.fetch(surface, [a as u32, b as u32]);
                0
            }
            Op::Channel { index, kind } => {
                let channel = self.texels[node.args[0].index()][usize::from(index)];
                match kind {
                    ChannelKind::Normalised => self.arithmetic.round(f64::from(channel) / 255.0).to_bits().into(),
                    ChannelKind::Whole => (channel as f32).to_bits().into(),
                    ChannelKind::Byte | ChannelKind::Word => channel.into(),
                }
            }
            Op::Read { storage, width, .. } => environment.read(storage, [a as u32, b as u32], width).into(),
            // Where its guard is false, a load may give anything.
            Op::Load { .. } => 0,
            Op::Atomic { .. } | Op::Previous | Op::Pair | Op::Barrier { .. } => {
                unreachable!("work-items that know of each other are not run one at a time")
            }
            Op::Carried(..) | Op::Result(..) => unreachable!("a loop defines its own variables"),
        }
    }
}

//! What a plan takes for granted. A launch that gives the same assumptions gets the same plan.
//!
//! Sizes, and integer arguments as far as possible, are constants of the plan: that unrolls loops, finds texels without
//! division, and keeps integers in single floats. An argument that shapes no address and keeps changing, such as a
//! seed or a frame number, is known only by its range and becomes a uniform. Floats always do.

use rustc_hash::FxHashSet;

use super::Peek;
use crate::check::Checked;
use crate::ir::{Arithmetic, Environment, Input, Interpreter, Interval, Op, ParamKind, Scalar, Schedule, Storage};
use crate::ir::{Type, Unary, Value, Width};
use crate::plan::{BufferState, Launch, NdRange, View};

/// How many values an argument may take before it is no longer a constant.
const CONSTANT_VALUES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assumptions {
    range: NdRange,
    views: Vec<Option<View>>,
    buffers: Vec<BufferState>,
    /// The words of the integer arguments.
    pub arguments: Vec<(Input, Interval)>,
    /// The bits of each of the kernel's shape values.
    pub shape: Vec<u64>,
}

impl Assumptions {
    /// The assumptions of the launch that follows one with this plan, when the buffers have its layouts.
    pub fn after(&self, plan: &crate::plan::Plan) -> Assumptions {
        let mut next = self.clone();
        for (buffer, binding) in next.buffers.iter_mut().zip(&plan.bindings) {
            buffer.layout = binding.map(|binding| binding.layout).or(buffer.layout);
        }
        next
    }
}

/// One kernel's integer arguments, with the values that each has had.
#[derive(Debug)]
pub struct History(Vec<Word>);

#[derive(Debug)]
struct Word {
    input: Input,
    shapes: bool,
    seen: Vec<u32>,
    /// Once it is not a constant. It only grows, so that few plans are made.
    range: Option<Interval>,
}

impl History {
    pub fn new(Checked { kernel, shape, .. }: &Checked) -> History {
        let graph = &kernel.graph;
        let schedule = Schedule::new(graph, kernel.outputs.iter().map(|&(_, memory)| memory));
        let is_float = |value: Value| matches!(graph[value].op, Op::Unary(Unary::FromBits | Unary::HalfToFloat));
        let floats: FxHashSet<Value> =
            schedule.values(graph).filter(|&user| is_float(user)).map(|user| graph[user].args[0]).collect();
        let word = |value: Value| {
            let Op::Input(input @ Input::Argument { param, .. }) = graph[value].op else { return None };
            let components = match &kernel.params[param.index()].kind {
                ParamKind::Value(ty) => ty.components,
                // The formats of images and samplers choose between whole routines.
                _ => return Some(Word { input, shapes: true, seen: vec![], range: None }),
            };
            let is_float = matches!(components, Some((Scalar::Float | Scalar::Half, _))) || floats.contains(&value);
            (!is_float).then(|| Word { input, shapes: shape.schedule.is_live(value), seen: vec![], range: None })
        };
        History(schedule.values(graph).filter_map(word).collect())
    }

    pub fn assume(&mut self, checked: &Checked, launch: &Launch, peek: Peek) -> Assumptions {
        let mut interpreter = Interpreter::new(&checked.kernel.graph, &checked.shape.schedule, Arithmetic::IEEE);
        interpreter.run(&mut Host { checked, launch, peek });
        let arguments = self.0.iter_mut().map(|word| (word.input, word.note(launch.uniform(word.input).unwrap_or(0))));
        Assumptions {
            range: launch.range,
            views: launch.arguments.iter().map(|argument| argument.view).collect(),
            buffers: launch.buffers.to_vec(),
            arguments: arguments.collect(),
            shape: checked.shape.values.iter().map(|&value| interpreter.get(value)).collect(),
        }
    }
}

impl Word {
    fn note(&mut self, bits: u32) -> Interval {
        if !self.shapes && self.seen.len() <= CONSTANT_VALUES && !self.seen.contains(&bits) {
            self.seen.push(bits);
        }
        let value = Interval::point(bits as i32);
        if self.seen.len() <= CONSTANT_VALUES {
            return value;
        }
        let limit = [1 << 8, 1 << 15, 1 << 22].into_iter().find(|&limit| value.magnitude() < limit);
        let class = limit
            .map_or(Interval::full(Type::I32), |limit| Interval::new(if value.lo < 0 { -limit } else { 0 }, limit));
        *self.range.insert(self.range.map_or(class, |range| range.hull(class)))
    }
}

struct Host<'a, 'b> {
    checked: &'a Checked,
    launch: &'a Launch<'a>,
    peek: Peek<'b>,
}

impl Environment for Host<'_, '_> {
    fn input(&mut self, input: Input) -> u64 {
        self.launch.uniform(input).unwrap_or(0).into()
    }

    fn load(&mut self, storage: Storage, offset: u32, width: Width) -> u32 {
        match storage {
            Storage::Table(table) => width.read(&self.checked.kernel.tables[table.0 as usize].bytes, offset),
            Storage::Param(param) => {
                let view = self.launch.view(param).filter(|view| offset.saturating_add(width.bytes()) <= view.len);
                view.map_or(0, |view| (self.peek)(view.buffer, view.offset + offset, width))
            }
            Storage::Own(_) => 0,
        }
    }
}

//! Decides what a plan takes for granted, by the values that a kernel's arguments have had.
//!
//! Sizes, and integer arguments as far as possible, are constants of the plan: that unrolls loops, finds texels without
//! division, and keeps integers in single floats. An argument that shapes no address and keeps changing, such as a
//! seed or a frame number, is known only by its range and becomes a uniform. Floats always do.

use rustc_hash::FxHashSet;

use crate::check::Checked;
use crate::ir::{Arithmetic, Environment, Input, Interpreter, Interval, Op, ParamKind, Scalar, Storage};
use crate::ir::{Type, Unary, Value, Width};
use crate::plan::{BufferState, Launch};
use crate::translate::specialise::Assumptions;

/// How many values an argument may take before it is no longer a constant.
const CONSTANT_VALUES: usize = 3;

/// Reads a few bytes at an offset of one of the launch's buffers. It is called only for a kernel that takes the
/// shape of its output from memory.
pub type Peek<'a> = &'a mut dyn FnMut(usize, u32, Width) -> u32;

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
        let schedule = kernel.schedule();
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
        History(schedule.values(graph).filter(|&value| !kernel.is_counter(value)).filter_map(word).collect())
    }

    pub fn assume(&mut self, checked: &Checked, launch: &Launch, peek: Peek) -> Assumptions {
        let mut interpreter = Interpreter::new(&checked.kernel.graph, &checked.shape.schedule, Arithmetic::IEEE);
        interpreter.run(&mut Host { checked, launch, peek });
        let arguments = self.0.iter_mut().map(|word| (word.input, word.note(launch.known(word.input))));
        Assumptions {
            range: launch.range,
            views: launch.arguments.iter().map(|argument| argument.view).collect(),
            buffers: launch.buffers.to_vec(),
            arguments: arguments.collect(),
            shape: checked.shape.values.iter().map(|&value| interpreter.get(value)).collect(),
        }
    }
}

/// What a kernel's first launch would assume: every argument is a constant, and no buffer has a layout yet.
pub fn without_history(assumptions: &Assumptions, launch: &Launch) -> Assumptions {
    let exact = |&(input, _): &(Input, Interval)| (input, Interval::point(launch.known(input) as i32));
    Assumptions {
        arguments: assumptions.arguments.iter().map(exact).collect(),
        buffers: assumptions.buffers.iter().map(|&state| BufferState { layout: None, ..state }).collect(),
        ..assumptions.clone()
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
        if input.ty() == Type::Memory { 0 } else { self.launch.known(input).into() }
    }

    fn load(&mut self, _memory: u64, storage: Storage, offset: u32, width: Width) -> u32 {
        match storage {
            Storage::Table(table) => width.read(&self.checked.kernel.tables[table.0 as usize].bytes, offset),
            Storage::Param(param) => {
                let view = self.launch.view(param).filter(|view| offset.saturating_add(width.bytes()) <= view.len);
                view.map_or(0, |view| (self.peek)(view.buffer, view.offset + offset, width))
            }
            Storage::Buffer(_) => unreachable!("the shape is found before buffers are resolved"),
        }
    }
}

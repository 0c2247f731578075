//! The arena of nodes and loops, and the functions that add to it.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Binary, ChannelKind, Input, Interval, Node, Op, Query, Range, Storage, Type, Unary, Width};
use crate::diagnostic::Span;

/// How deeply the front end may nest loops.
pub const MAX_LOOP_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoopId(u32);

impl LoopId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// `variables = init; if (enter) do { variables = next } while (again)`, where `next` and `again` are both computed
/// from the variables as they were when the iteration began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub enter: Value,
    pub again: Value,
    pub variables: Vec<Variable>,
    pub trips: Trips,
    pub span: Span,
    depth: usize,
}

/// The iterations of a loop that is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trips {
    Exactly(u64),
    AtMost(u64),
    Unknown,
}

impl Trips {
    pub fn most(self) -> Option<u64> {
        match self {
            Trips::Exactly(trips) | Trips::AtMost(trips) => Some(trips),
            Trips::Unknown => None,
        }
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Trips::Exactly(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub init: Value,
    pub carried: Value,
    pub next: Value,
}

/// How often a value can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variability {
    Constant,
    /// It depends on the launch's arguments and sizes alone, so the host can compute it.
    Uniform,
    Varying,
}

#[derive(Clone, Debug)]
struct Entry {
    node: Node,
    ty: Type,
    range: Range,
    variability: Variability,
    /// Bit `n` is set if the value depends on the enclosing loop at depth `n`.
    depths: u64,
    scope: Option<LoopId>,
    span: Span,
    name: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    entries: Vec<Entry>,
    loops: Vec<Loop>,
    interned: FxHashMap<Node, Value>,
    open: Vec<LoopId>,
    span: Span,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Graph) -> bool {
        let same = |(a, b): (&Entry, &Entry)| a.node == b.node && a.range == b.range;
        self.len() == other.len() && self.loops == other.loops && self.entries.iter().zip(&other.entries).all(same)
    }
}

impl Index<Value> for Graph {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.entries[value.index()].node
    }
}

impl Index<LoopId> for Graph {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.index()]
    }
}

/// Reading.
impl Graph {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.entries.len() as u32).map(Value)
    }

    pub fn loop_count(&self) -> usize {
        self.loops.len()
    }

    /// How many loops are open.
    pub fn loop_depth(&self) -> usize {
        self.open.len()
    }

    pub fn ty(&self, value: Value) -> Type {
        self.entries[value.index()].ty
    }

    pub fn range(&self, value: Value) -> Range {
        self.entries[value.index()].range
    }

    pub fn signed(&self, value: Value) -> Interval {
        self.range(value).int().signed(self.ty(value))
    }

    pub fn unsigned(&self, value: Value) -> Interval {
        self.range(value).int().unsigned(self.ty(value))
    }

    pub fn variability(&self, value: Value) -> Variability {
        self.entries[value.index()].variability
    }

    /// The innermost loop whose variables the value depends on.
    pub fn scope(&self, value: Value) -> Option<LoopId> {
        self.entries[value.index()].scope
    }

    /// Whether a value that is visible inside a loop changes from one of its iterations to the next.
    pub fn changes_in(&self, value: Value, id: LoopId) -> bool {
        self.entries[value.index()].depths >> self[id].depth & 1 != 0
    }

    /// Where the source first computes the value.
    pub fn span(&self, value: Value) -> Span {
        self.entries[value.index()].span
    }

    pub fn name(&self, value: Value) -> Option<&Arc<str>> {
        self.entries[value.index()].name.as_ref()
    }

    /// A constant's bits, zero-extended.
    pub fn as_const(&self, value: Value) -> Option<u64> {
        match self[value].op {
            Op::Const(_, bits) => Some(bits),
            _ => None,
        }
    }

    /// An integer constant, sign-extended.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        self.as_const(value).map(|bits| self.ty(value).sign_extend(bits))
    }

    pub fn as_bool(&self, value: Value) -> Option<bool> {
        self.as_const(value).map(|bits| bits != 0)
    }

    pub fn as_float(&self, value: Value) -> Option<f32> {
        self.as_const(value).map(|bits| f32::from_bits(bits as u32))
    }

    pub fn as_unary(&self, value: Value, op: Unary) -> Option<Value> {
        (self[value].op == Op::Unary(op)).then(|| self[value].args[0])
    }

    pub fn as_binary(&self, value: Value, op: Binary) -> Option<(Value, Value)> {
        (self[value].op == Op::Binary(op)).then(|| (self[value].args[0], self[value].args[1]))
    }

    /// The operands of `value op constant`.
    pub fn as_binary_const(&self, value: Value, op: Binary) -> Option<(Value, i64)> {
        let (left, right) = self.as_binary(value, op)?;
        Some((left, self.as_int(right)?))
    }
}

/// Building. Each function returns the simplest equal value that it can find, which may be an old one.
impl Graph {
    /// Sets the span of the nodes and loops that are built from now on.
    pub fn set_span(&mut self, span: Span) {
        self.span = span;
    }

    /// Suggests what to call the value in a shader. The first suggestion stands.
    pub fn set_name(&mut self, value: Value, name: impl Into<Arc<str>>) {
        self.entries[value.index()].name.get_or_insert_with(|| name.into());
    }

    pub fn add(&mut self, node: Node) -> Value {
        let node = self.canonical(node);
        self.add_with(node, |graph| graph.simplify(node))
    }

    pub(super) fn add_with(&mut self, node: Node, simplify: impl FnOnce(&mut Graph) -> Option<Value>) -> Value {
        if let Some(&known) = self.interned.get(&node) {
            return known;
        }
        let value = simplify(self).unwrap_or_else(|| {
            let ty = self.result_type(node);
            let range = Range::of(self, node, ty, |operand| self.range(operand));
            match range.constant(ty) {
                Some(bits) if !matches!(node.op, Op::Const(..)) => self.constant(ty, bits),
                _ => self.push(node, ty, range),
            }
        });
        self.interned.insert(node, value);
        value
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.add(Node::new(Op::Const(ty, bits & ty.mask()), &[]))
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Type::Bool, value.into())
    }

    /// An `I32` of the low 32 bits.
    pub fn int(&mut self, value: impl Into<i64>) -> Value {
        self.constant(Type::I32, value.into() as u64)
    }

    pub fn float(&mut self, value: f32) -> Value {
        self.constant(Type::F32, value.to_bits().into())
    }

    pub fn input(&mut self, input: Input) -> Value {
        self.add(Node::new(Op::Input(input), &[]))
    }

    /// An input of which more is known than its type says. Its first range stands.
    pub fn input_within(&mut self, input: Input, range: Range) -> Value {
        let node = Node::new(Op::Input(input), &[]);
        match self.interned.get(&node) {
            Some(&known) => known,
            None => self.push(node, input.ty(), range),
        }
    }

    /// An integer input in a range, or the constant if that has only one value.
    pub fn ranged(&mut self, input: Input, range: Interval) -> Value {
        match range.spread() {
            0 => self.int(range.lo as i64),
            _ => self.input_within(input, Range::Int(range.wrapped(Type::I32))),
        }
    }

    pub fn unary(&mut self, op: Unary, operand: Value) -> Value {
        self.add(Node::new(Op::Unary(op), &[operand]))
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.add(Node::new(Op::Binary(op), &[left, right]))
    }

    /// `left op constant`, for an integer of either width.
    pub fn binary_int(&mut self, op: Binary, left: Value, constant: impl Into<i64>) -> Value {
        let right = self.constant(self.ty(left), constant.into() as u64);
        self.binary(op, left, right)
    }

    pub fn binary_float(&mut self, op: Binary, left: Value, constant: f32) -> Value {
        let right = self.float(constant);
        self.binary(op, left, right)
    }

    pub fn not(&mut self, condition: Value) -> Value {
        self.unary(Unary::Not, condition)
    }

    pub fn and(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::And, left, right)
    }

    pub fn or(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::Or, left, right)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.add(Node::new(Op::Select, &[condition, if_true, if_false]))
    }

    /// 1 or 0 as an `I32`.
    pub fn bool_to_int(&mut self, condition: Value) -> Value {
        let (one, zero) = (self.int(1), self.int(0));
        self.select(condition, one, zero)
    }

    /// `options[index]`, as a tree of selects. An index out of range gives one of the ends.
    pub fn pick(&mut self, index: Value, options: &[Value]) -> Value {
        self.pick_from(index, 0, options)
    }

    fn pick_from(&mut self, index: Value, first: usize, options: &[Value]) -> Value {
        let (low, high) = options.split_at(options.len() / 2);
        if low.is_empty() {
            return high[0];
        }
        let middle = first + low.len();
        let below = self.binary_int(Binary::LtS, index, middle as i64);
        let (low, high) = (self.pick_from(index, first, low), self.pick_from(index, middle, high));
        self.select(below, low, high)
    }

    /// `width` bits of an `I32`, from bit `first` on.
    pub fn bit_field(&mut self, value: Value, first: u32, width: u32) -> Value {
        let shifted = self.binary_int(Binary::ShrU, value, first);
        self.binary_int(Binary::And, shifted, (1i64 << width) - 1)
    }

    /// The `I32` whose bits are the low `width` bits of each field, the first field lowest.
    pub fn join_fields(&mut self, fields: &[Value], width: u32) -> Value {
        let mut joined = self.int(0);
        for (index, &field) in (0..).zip(fields) {
            let field = self.bit_field(field, 0, width);
            let placed = self.binary_int(Binary::Shl, field, index * width);
            joined = self.binary(Binary::Add, joined, placed);
        }
        joined
    }

    pub fn within(&mut self, value: Value, limit: u32) -> Value {
        self.add(Node::new(Op::Within { limit }, &[value]))
    }

    pub fn load(&mut self, storage: Storage, width: Width, memory: Value, offset: Value, guard: Value) -> Value {
        self.add(Node::new(Op::Load { storage, width }, &[memory, offset, guard]))
    }

    /// Begins a loop inside those that are open. There may be [`MAX_LOOP_DEPTH`] of them.
    pub fn open_loop(&mut self) -> LoopId {
        let id = LoopId(self.loops.len() as u32);
        let never = self.bool(false);
        let depth = self.open.len();
        self.loops.push(Loop {
            enter: never,
            again: never,
            variables: vec![],
            trips: Trips::Unknown,
            span: self.span,
            depth,
        });
        self.open.push(id);
        id
    }

    /// Gives an open loop a variable, at any time before it closes, and returns its value inside the loop.
    pub fn carry(&mut self, id: LoopId, init: Value) -> Value {
        self.carry_within(id, init, Range::full(self.ty(init)))
    }

    /// Like [`carry`](Self::carry), for a variable that is in `range` at the start of every iteration.
    pub fn carry_within(&mut self, id: LoopId, init: Value, range: Range) -> Value {
        let slot = self[id].variables.len() as u32;
        let carried = self.push(Node::new(Op::Carried(id, slot), &[]), self.ty(init), range);
        let entry = &mut self.entries[carried.index()];
        (entry.depths, entry.scope) = (1 << self.loops[id.index()].depth, Some(id));
        self.loops[id.index()].variables.push(Variable { init, carried, next: carried });
        carried
    }

    pub fn set_trips(&mut self, id: LoopId, trips: Trips) {
        self.loops[id.index()].trips = trips;
    }

    /// Ends the innermost loop. `next` and the returned final values are in the order of the calls to `carry`.
    pub fn close_loop(&mut self, id: LoopId, enter: Value, again: Value, next: &[Value]) -> Vec<Value> {
        self.open.pop();
        let closing = &mut self.loops[id.index()];
        (closing.enter, closing.again) = (enter, again);
        closing.variables.iter_mut().zip(next).for_each(|(variable, &next)| variable.next = next);
        let Loop { variables, depth, .. } = closing.clone();

        let used = variables.iter().flat_map(|variable| [variable.init, variable.next]).chain([enter, again]);
        let depths = used.fold(0, |depths, value| depths | self.entries[value.index()].depths) & ((1 << depth) - 1);
        let scope = depths.checked_ilog2().map(|innermost| self.open[innermost as usize]);
        let mut results = vec![];
        for (slot, Variable { init, carried, next }) in (0..).zip(variables) {
            if next == carried || next == init || self.as_bool(enter) == Some(false) {
                results.push(init);
                continue;
            }
            let ty = self.ty(init);
            let range = self.range(init).union(self.range(next), ty);
            let result = self.push(Node::new(Op::Result(id, slot), &[]), ty, range);
            let entry = &mut self.entries[result.index()];
            (entry.depths, entry.scope) = (depths, scope);
            results.push(result);
        }
        results
    }

    /// Begins a loop of at most `trips` iterations, and returns it with its counter, which starts from 0.
    pub fn open_counted_loop(&mut self, trips: u64) -> (LoopId, Value) {
        let (id, zero) = (self.open_loop(), self.int(0));
        self.set_trips(id, Trips::Exactly(trips));
        (id, self.carry_within(id, zero, Range::Int(Interval::new(0, trips - 1))))
    }

    /// Like [`close_loop`](Self::close_loop), for the variables other than the counter.
    pub fn close_counted_loop(&mut self, id: LoopId, enter: Value, again: Value, next: &[Value]) -> Vec<Value> {
        let trips = self[id].trips.most().unwrap_or(1);
        if self.as_bool(again) != Some(true) {
            self.set_trips(id, Trips::AtMost(trips));
        }
        let counted = self.binary_int(Binary::Add, self[id].variables[0].carried, 1);
        let more = self.binary_int(Binary::LtS, counted, trips as i64);
        let again = self.and(again, more);
        self.close_loop(id, enter, again, &[&[counted], next].concat()).split_off(1)
    }

    /// Orders the operands of a commutative operation, with a constant last, so that equal nodes look equal.
    fn canonical(&self, mut node: Node) -> Node {
        let rank = |value| (self.as_const(value).is_some(), value);
        if matches!(node.op, Op::Binary(op) if op.commutes()) && rank(node.args[0]) > rank(node.args[1]) {
            node.args.swap(0, 1);
        }
        node
    }

    fn result_type(&self, node: Node) -> Type {
        match node.op {
            Op::Const(ty, _) => ty,
            Op::Input(input) => input.ty(),
            Op::Unary(op) => op.signature().1,
            Op::Binary(op) if op.is_comparison() => Type::Bool,
            Op::Binary(_) | Op::Select => self.ty(node.args[1]),
            Op::Carried(id, slot) | Op::Result(id, slot) => self.ty(self[id].variables[slot as usize].init),
            Op::Store { .. } => Type::Memory,
            Op::Fetch { .. } => Type::Texel,
            Op::Channel { kind: ChannelKind::Normalised | ChannelKind::Whole, .. } => Type::F32,
            Op::Load { .. } | Op::Read { .. } | Op::Within { .. } | Op::Channel { .. } => Type::I32,
        }
    }

    fn push(&mut self, node: Node, ty: Type, range: Range) -> Value {
        let operands = || node.operands().iter().map(|operand| &self.entries[operand.index()]);
        let variability = match node.op {
            Op::Const(..) => Variability::Constant,
            Op::Input(Input::WorkItem(Query::GlobalId | Query::LocalId | Query::GroupId, _)) => Variability::Varying,
            Op::Input(Input::WorkItem(..) | Input::WorkDim | Input::Argument { .. }) => Variability::Uniform,
            Op::Input(Input::Contents { .. } | Input::Uniform(..) | Input::Hidden(..)) => Variability::Uniform,
            Op::Unary(_) | Op::Binary(_) | Op::Select | Op::Within { .. } => {
                operands().map(|operand| operand.variability).fold(Variability::Uniform, Variability::max)
            }
            _ => Variability::Varying,
        };
        let depths = operands().fold(0, |depths, operand| depths | operand.depths);
        let scope = operands().max_by_key(|operand| operand.depths).and_then(|operand| operand.scope);
        let value = Value(self.entries.len() as u32);
        self.entries.push(Entry { node, ty, range, variability, depths, scope, span: self.span, name: None });
        self.interned.insert(node, value);
        value
    }
}

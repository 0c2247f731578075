//! Checks a graph's invariants. Debug builds do so after every pass.

use super::{Binary, Change, Graph, Item, LoopId, Op, Schedule, Type, Value};

impl Graph {
    /// The graph itself. A debug build first checks it, and stops at a broken invariant, which is a bug in fragcl.
    pub fn verified(self, roots: &[Value]) -> Graph {
        if cfg!(debug_assertions)
            && let Err(fault) = verify(&self, roots)
        {
            panic!("{fault} in\n{}", self.listing(roots, &|storage| format!("{storage:?}")));
        }
        self
    }
}

/// Checks, for everything that `roots` need, that:
///
/// - the graph's [`Form`](super::Form) allows each operation;
/// - operands have the types that their operation takes;
/// - a loop's conditions are `Bool`s, and each variable keeps its type;
/// - no value is used outside the loop that it changes in, or before it is computed.
fn verify(graph: &Graph, roots: &[Value]) -> Result<(), String> {
    let schedule = Schedule::new(graph, roots.iter().copied());
    if let Some(value) = schedule.values(graph).find(|&value| !graph.form().allows(graph[value].op)) {
        return Err(format!("v{} is not allowed in the form {:?}", value.index(), graph.form()));
    }
    let mut verifier = Verifier { graph, schedule: &schedule, visible: vec![false; graph.len()] };
    verifier.block(None)?;
    roots.iter().try_for_each(|&root| verifier.used(root, None))
}

struct Verifier<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    visible: Vec<bool>,
}

impl Verifier<'_> {
    fn used(&self, value: Value, expected: Option<Type>) -> Result<(), String> {
        match expected {
            _ if !self.visible[value.index()] => Err(format!("v{} is used where it is not defined", value.index())),
            Some(ty) if ty != self.graph.ty(value) => Err(format!("v{} is used as {ty:?}", value.index())),
            _ => Ok(()),
        }
    }

    fn block(&mut self, scope: Option<LoopId>) -> Result<(), String> {
        self.schedule.items(scope).iter().try_for_each(|&item| match item {
            Item::Value(value) => self.node(value),
            Item::Loop(id) => self.check_loop(id),
        })
    }

    fn node(&mut self, value: Value) -> Result<(), String> {
        use Type::{Bool, F32, I32, I64, Memory, Texel};
        let node = self.graph[value];
        let last = node.operands().last().map_or(I32, |&operand| self.graph.ty(operand));
        let expected: &[Type] = match node.op {
            Op::Const(..) | Op::Input(_) | Op::Carried(..) | Op::Result(..) => &[],
            Op::Unary(op) => &[op.signature().0],
            Op::Binary(op) if op.is_float() => &[F32, F32],
            Op::Binary(Binary::And | Binary::Or | Binary::Xor) if last == Bool => &[Bool, Bool],
            Op::Binary(_) if last == I64 => &[I64, I64],
            Op::Fetch { .. } if last == F32 => &[F32, F32],
            Op::Binary(_) | Op::Read { .. } | Op::Fetch { .. } => &[I32, I32],
            Op::Select if last == Memory => return Err(format!("v{} selects memory", value.index())),
            Op::Select => &[Bool, last, last],
            Op::Load { .. } => &[Memory, I32, Bool],
            Op::Store { .. } => &[Memory, I32, I32, Bool],
            Op::Atomic { change: Change::CompareExchange, .. } => &[Memory, I32, I64, Bool],
            Op::Atomic { .. } => &[Memory, I32, I32, Bool],
            Op::Previous | Op::Barrier { .. } => &[Memory, Bool],
            Op::Pair => &[I32, I32],
            Op::Within { .. } => &[I32],
            Op::Channel { .. } => &[Texel],
        };
        node.operands().iter().zip(expected).try_for_each(|(&operand, &ty)| self.used(operand, Some(ty)))?;
        self.visible[value.index()] = true;
        Ok(())
    }

    fn check_loop(&mut self, id: LoopId) -> Result<(), String> {
        let (repeated, slots) = (&self.graph[id], self.schedule.slots(id));
        let variables = || slots.iter().map(|&(slot, _)| repeated.variables[slot]);
        self.used(repeated.enter, Some(Type::Bool))?;
        variables().try_for_each(|variable| self.used(variable.init, None))?;
        variables().for_each(|variable| self.visible[variable.carried.index()] = true);
        self.block(Some(id))?;
        self.used(repeated.again, Some(Type::Bool))?;
        variables().try_for_each(|variable| self.used(variable.next, Some(self.graph.ty(variable.init))))?;

        for value in self.graph.values().filter(|&value| self.graph.scope(value) == Some(id)) {
            self.visible[value.index()] = false;
        }
        slots.iter().filter_map(|&(_, result)| result).for_each(|result| self.visible[result.index()] = true);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::verify;
    use crate::ir::{Binary, BufferId, Form, Graph, Input, Interval, Node, Op, ParamId, Storage, Width};

    #[test]
    fn each_form_refuses_what_an_earlier_stage_should_have_removed() {
        let load = |form, storage| {
            let mut graph = Graph::new(form);
            let offset = graph.int(0);
            let loaded = graph.load_original(storage, Width::Word, offset);
            verify(&graph, &[loaded])
        };
        let (param, buffer) = (Storage::Param(ParamId(0)), Storage::Buffer(BufferId(0)));
        assert_eq!(load(Form::Source, param), Ok(()));
        assert_eq!(load(Form::Map, buffer), Ok(()));
        assert!(load(Form::Map, param).is_err());
        assert!(load(Form::Fragment, buffer).is_err());

        let mut graph = Graph::new(Form::Placed);
        let id = graph.axis(0, Interval::new(0, 9));
        assert!(verify(&graph, &[id]).is_err());
    }

    #[test]
    fn a_variable_is_not_seen_outside_its_loop() {
        let mut graph = Graph::new(Form::Map);
        let ((id, counter), zero, always) = (graph.open_counted_loop(9), graph.int(0), graph.bool(true));
        let sum = graph.carry(id, zero);
        let next = graph.binary(Binary::Add, sum, counter);
        let result = graph.close_counted_loop(id, always, always, &[next])[0];
        assert_eq!(verify(&graph, &[result]), Ok(()));
        assert!(verify(&graph, &[result, next]).is_err());
    }

    #[test]
    fn operands_have_the_types_that_their_operation_takes() {
        let mut graph = Graph::new(Form::Fragment);
        let column = graph.input(Input::Fragment(0));
        let channel = graph.add(Node::new(Op::Channel { index: 0, kind: crate::ir::ChannelKind::Byte }, &[column]));
        assert!(verify(&graph, &[channel]).is_err());
    }
}

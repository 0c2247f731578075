//! Checks a graph's invariants. Debug builds do so after every pass.

use super::{Binary, Graph, Item, LoopId, Op, Schedule, Type, Value};

/// Checks, for everything that `roots` need, that:
///
/// - operands have the types that their operation takes;
/// - a loop's conditions are `Bool`s, and each variable keeps its type;
/// - no value is used outside the loop that it changes in, or before it is computed.
pub fn verify(graph: &Graph, roots: &[Value]) -> Result<(), String> {
    let schedule = Schedule::new(graph, roots.iter().copied());
    let mut verifier = Verifier { graph, schedule: &schedule, visible: vec![false; graph.len()] };
    let verdict = verifier.block(None).and_then(|()| roots.iter().try_for_each(|&root| verifier.used(root, None)));
    verdict.map_err(|fault| format!("{fault} in\n{}", graph.listing(roots)))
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
            Item::Loop(id) => self.repeat(id),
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
            Op::Within { .. } => &[I32],
            Op::Channel { .. } => &[Texel],
        };
        node.operands().iter().zip(expected).try_for_each(|(&operand, &ty)| self.used(operand, Some(ty)))?;
        self.visible[value.index()] = true;
        Ok(())
    }

    fn repeat(&mut self, id: LoopId) -> Result<(), String> {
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

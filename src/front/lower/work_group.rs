//! Barriers, atomics and asynchronous copies.

use super::leaf::Leaf;
use super::pointer::{Object, Pointer};
use super::{Lowering, MEMORY, Result, bytes};
use crate::front::types::{Scalar, Space, Type};
use crate::ir::{Binary, Change, Hazard, MAX_LOOP_DEPTH, Node, Op, Query, Unary, Value};

/// The value of `CLK_GLOBAL_MEM_FENCE`.
const GLOBAL_FENCE: u64 = 2;

impl Lowering<'_> {
    pub(super) fn barrier(&mut self, fences: Value) -> Vec<Leaf> {
        self.hazard(Hazard::Barrier, self.span);
        self.meet(self.graph.as_const(fences).is_none_or(|fences| fences & GLOBAL_FENCE != 0));
        Vec::new()
    }

    /// A copy is made at once, so to wait for it is only to wait for the other work-items.
    pub(super) fn group_wait(&mut self) -> Vec<Leaf> {
        self.hazard(Hazard::LocalMemory, self.span);
        self.meet(true);
        Vec::new()
    }

    fn meet(&mut self, is_global: bool) {
        let operands = [self.slots[MEMORY].number(), self.guard()];
        self.slots[MEMORY] = Leaf::Number(self.graph.add(Node::new(Op::Barrier { is_global }, &operands)));
    }

    /// Returns the word as it was before.
    pub(super) fn atomic(&mut self, change: Change, scalar: Scalar, operands: &[Vec<Leaf>]) -> Result<Value> {
        self.hazard(Hazard::Atomic, self.span);
        let pointer = operands[0][0].pointer();
        let words: Vec<Value> =
            operands[1..].iter().map(|value| bytes::to_bits(&mut self.graph, scalar, value[0].number())).collect();
        let operand = if words.len() == 2 { self.graph.add(Node::new(Op::Pair, &words)) } else { words[0] };

        let mut found = None;
        for (object, condition) in self.objects(pointer) {
            let Object::Param(param) = object else {
                return Err(self.error("an atomic needs a pointer to `global` or `local` memory"));
            };
            let (memory, guard) = (self.slots[MEMORY].number(), self.guard_and(condition));
            let after = Node::new(Op::Atomic { param, change }, &[memory, pointer.offset, operand, guard]);
            let after = self.graph.add(after);
            self.slots[MEMORY] = Leaf::Number(after);
            let own = self.graph.add(Node::new(Op::Previous, &[after, guard]));
            found = Some(found.map_or(own, |other| self.graph.select(condition, own, other)));
        }
        let word = found.unwrap_or_else(|| self.graph.int(0));
        Ok(if scalar == Scalar::Float { self.graph.unary(Unary::FromBits, word) } else { word })
    }

    /// `for (i = place in the group; i < count; i += size of the group) to[i] = from[i]`, with a stride on one side.
    pub(super) fn group_copy(&mut self, target_type: Type, operands: &[Vec<Leaf>]) -> Result<Vec<Leaf>> {
        let (element, target) = self.tree.types.pointee(target_type).expect("the parser has checked the target");
        if self.graph.loop_depth() >= MAX_LOOP_DEPTH {
            return Err(self.error(format!("loops are nested more than {MAX_LOOP_DEPTH} deep")));
        }
        let (to, from) = (operands[0][0].pointer(), operands[1][0].pointer());
        let (count, stride, one) = (operands[2][0].number(), operands[3][0].number(), self.graph.int(1));
        let (to_stride, from_stride) = if target.space == Space::Local { (one, stride) } else { (stride, one) };
        // What the group has stored so far is copied, as it is on GPUs whose copy engine waits for the group.
        self.group_wait();

        let (first, step) = self.place_in_group();
        let enters = self.graph.binary(Binary::LtU, first, count);
        let (enter, id) = (self.guard_and(enters), self.graph.open_loop());
        let memory = self.graph.carry(id, self.slots[MEMORY].number());
        self.slots[MEMORY] = Leaf::Number(memory);
        let index = self.graph.carry(id, first);
        self.under(enters, |lowering| {
            let [to, from] = [(to, to_stride), (from, from_stride)].map(|(pointer, stride)| {
                let elements = lowering.graph.binary(Binary::Mul, index, stride);
                let bytes = lowering.graph.binary_int(Binary::Mul, elements, lowering.tree.types.size(element));
                Pointer { offset: lowering.graph.binary(Binary::Add, pointer.offset, bytes), ..pointer }
            });
            let (to, from) = (lowering.place_of(to, element)?, lowering.place_of(from, element)?);
            let leaves = lowering.load(&from)?;
            lowering.store(&to, &leaves)
        })?;
        let next = self.graph.binary(Binary::Add, index, step);
        let again = self.graph.binary(Binary::LtU, next, count);
        let results = self.graph.close_loop(id, enter, again, &[self.slots[MEMORY].number(), next]);
        self.slots[MEMORY] = Leaf::Number(results[0]);
        Ok(vec![Leaf::Number(one)])
    }

    /// The work-item's number within its group, and how many work-items that has.
    fn place_in_group(&mut self) -> (Value, Value) {
        let (mut place, mut size) = (self.graph.int(0), self.graph.int(1));
        for dimension in 0..3 {
            let dimension = self.graph.int(dimension);
            let (id, side) = (self.work_item(Query::LocalId, dimension), self.work_item(Query::LocalSize, dimension));
            let steps = self.graph.binary(Binary::Mul, id, size);
            place = self.graph.binary(Binary::Add, place, steps);
            size = self.graph.binary(Binary::Mul, size, side);
        }
        (place, size)
    }
}

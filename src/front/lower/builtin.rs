//! The built-ins that are not library code.

use super::leaf::Leaf;
use super::memory::Place;
use super::pointer::{Object, Pointer};
use super::{Lowering, Result, arithmetic, bytes};
use crate::diagnostic::Span;
use crate::front::tree::{Builtin, ExprId};
use crate::front::types::{Scalar, Type};
use crate::ir::{Binary, Hazard, ImageField, Input, Interval, Query, Value};

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[ExprId], ty: Type, span: Span) -> Result<Vec<Leaf>> {
        let values = self.values(operands)?;
        self.at(span);
        let first_type = operands.first().map_or(Type::Void, |&operand| self.tree[operand].ty);
        let (from, to) = (first_type.element().unwrap_or(Scalar::Int), ty.element().unwrap_or(Scalar::Int));
        let single = |value| vec![Leaf::Number(value)];
        Ok(match builtin {
            Builtin::WorkItem(query) => single(self.work_item(query, values[0][0].number())),
            Builtin::WorkDim => single(self.graph.input(Input::WorkDim)),
            Builtin::Unary(op) => self.each(&values[0], |graph, x| graph.unary(op, x)),
            Builtin::Round(rounding) => self.each(&values[0], |graph, x| arithmetic::round(graph, rounding, x)),
            Builtin::Saturate(rounding) => self.each(&values[0], |graph, x| match from {
                Scalar::Float => arithmetic::saturate_float(graph, to, rounding, x),
                _ => arithmetic::saturate_integer(graph, from, to, x),
            }),
            Builtin::Reinterpret => {
                let (own, wanted) = (self.fields(first_type)?, self.fields(ty)?);
                wanted.iter().filter_map(|&field| bytes::read(&mut self.graph, &own, &values[0], field)).collect()
            }
            Builtin::Select => {
                let lanes = 0..values[0].len();
                lanes.map(|lane| self.select(values[0][lane].number(), values[1][lane], values[2][lane])).collect()
            }
            Builtin::Reduce(operator) => {
                let lanes = values[0].iter().map(|lane| lane.number());
                lanes
                    .reduce(|a, b| arithmetic::binary(&mut self.graph, operator, from, a, b))
                    .map(single)
                    .unwrap_or_default()
            }
            Builtin::Shuffle => {
                let (sources, indices) = values.split_at(values.len() - 1);
                let lanes = sources.concat();
                indices[0].iter().map(|index| self.pick(&lanes, index.number())).collect()
            }
            Builtin::Load => {
                let place = self.lanes_at(values[0][0].pointer(), ty)?;
                self.load(&place)?
            }
            Builtin::Store => {
                let place = self.lanes_at(values[1][0].pointer(), first_type)?;
                self.store(&place, &values[0]).map(|()| Vec::new())?
            }
            Builtin::Printf => single(self.printf(operands, &values)?),
            Builtin::IsConstant => single(self.graph.bool(self.graph.as_const(values[0][0].number()).is_some())),
            Builtin::ImageField(field) => single(self.image_field(values[0][0].pointer(), field)),
            Builtin::Barrier => self.barrier(values[0][0].number()),
            Builtin::Atomic(change) => single(self.atomic(change, to, &values)?),
            Builtin::GroupCopy => self.group_copy(first_type, &values)?,
            Builtin::GroupWait => self.group_wait(),
            Builtin::Nothing => Vec::new(),
        })
    }

    /// The work-item's place in the whole range, with the first dimension changing fastest.
    pub(super) fn work_item_number(&mut self) -> Value {
        let mut number = self.graph.int(0);
        for dimension in (0..3).rev() {
            let dimension = self.graph.int(dimension);
            let [id, first, side] =
                [Query::GlobalId, Query::GlobalOffset, Query::GlobalSize].map(|query| self.work_item(query, dimension));
            let (place, before) =
                (self.graph.binary(Binary::Sub, id, first), self.graph.binary(Binary::Mul, number, side));
            number = self.graph.binary(Binary::Add, before, place);
        }
        number
    }

    pub(super) fn work_item(&mut self, query: Query, dimension: Value) -> Value {
        if !matches!(query, Query::GlobalId | Query::GlobalSize | Query::GlobalOffset) {
            self.hazard(Hazard::GroupQuery, self.span);
        }
        let least = matches!(query, Query::GlobalSize | Query::LocalSize | Query::GroupCount);
        let (beyond, answers) = (self.graph.int(least), Interval::new(least, self.id_limit));
        (0..3).fold(beyond, |other, own: u8| {
            let is_asked = self.graph.binary_int(Binary::Eq, dimension, own);
            if self.is_never(is_asked) {
                return other;
            }
            let answer = self.graph.ranged(Input::WorkItem(query, own), answers);
            self.graph.select(is_asked, answer, other)
        })
    }

    /// The lane that the low bits of an index name, among a power of two of them.
    fn pick(&mut self, lanes: &[Leaf], index: Value) -> Leaf {
        let index = self.graph.binary_int(Binary::And, index, lanes.len() as i64 - 1);
        (1..lanes.len()).fold(lanes[0], |other, lane| {
            let is_picked = self.graph.binary_int(Binary::Eq, index, lane as i64);
            self.select(is_picked, lanes[lane], other)
        })
    }

    /// A vector without its padding, as `vload` and `vstore` see it.
    fn lanes_at(&mut self, pointer: Pointer, ty: Type) -> Result<Place> {
        let fields = self.fields(ty)?;
        Ok(Place { pointer, size: fields.iter().map(|field| field.kind.size()).sum(), fields })
    }

    fn image_field(&mut self, image: Pointer, field: ImageField) -> Value {
        let mut answer = None;
        for (object, condition) in self.objects(image) {
            if let Object::Param(param) = object {
                let own = self.graph.input(field.of(param));
                answer = Some(answer.map_or(own, |other| self.graph.select(condition, own, other)));
            }
        }
        answer.unwrap_or_else(|| self.graph.int(0))
    }
}

//! Expressions, as values or as places.

use super::arithmetic;
use super::leaf::{Field, Leaf, held_in};
use super::memory::Place;
use super::pointer::Pointer;
use super::{Lowering, Result};
use crate::front::tree::{Expr, ExprId, ExprKind, Operator};
use crate::front::types::{Scalar, Type};
use crate::ir::{Binary, Graph, Value};

impl Lowering<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Result<Vec<Leaf>> {
        let expression = &self.tree[id];
        self.at(expression.span);
        self.check_not_double(expression.ty)?;
        self.nested(|lowering| {
            if expression.place.is_none() {
                return lowering.compute(id, expression);
            }
            let place = lowering.place(id)?;
            lowering.load(&place)
        })
    }

    pub(super) fn scalar(&mut self, id: ExprId) -> Result<Value> {
        Ok(self.value(id)?[0].number())
    }

    pub(super) fn pointer(&mut self, id: ExprId) -> Result<Pointer> {
        Ok(self.value(id)?[0].pointer())
    }

    /// Evaluates an expression whose value is not wanted.
    pub(super) fn effects(&mut self, id: ExprId) -> Result<()> {
        if self.tree[id].place.is_some() { self.place(id).map(drop) } else { self.value(id).map(drop) }
    }

    pub(super) fn values(&mut self, ids: &[ExprId]) -> Result<Vec<Vec<Leaf>>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    pub(super) fn check_not_double(&self, ty: Type) -> Result<()> {
        if ty.element() == Some(Scalar::Double) {
            return Err(self
                .error("`double` is not supported")
                .label("no shader has 64-bit floats")
                .help("use `float`"));
        }
        Ok(())
    }

    /// Leaves the span at the whole expression, for the loads or stores that follow.
    fn place(&mut self, id: ExprId) -> Result<Place> {
        let Expr { kind, ty, span, .. } = &self.tree[id];
        let place = match (kind, ty.element()) {
            (ExprKind::Swizzle(vector, lanes), Some(scalar)) => {
                let whole = self.nested(|lowering| lowering.place(*vector))?;
                let field = |&lane: &u8| whole.fields.get(usize::from(lane)).copied().unwrap_or(Field::lane(scalar, 3));
                Place { fields: lanes.iter().map(field).collect(), ..whole }
            }
            _ => {
                let pointer = self.location(id)?;
                self.place_of(pointer, *ty)?
            }
        };
        self.at(*span);
        Ok(place)
    }

    fn location(&mut self, id: ExprId) -> Result<Pointer> {
        match self.tree[id].kind {
            ExprKind::Variable(variable) => self.address(variable),
            ExprKind::Initialise(variable) => {
                if !self.tree[variable].is_constant {
                    let leaves = self.initial_value(variable)?;
                    self.set_variable(variable, &leaves);
                    if self.in_memory.contains(&variable) {
                        let pointer = self.address(variable)?;
                        let place = self.place_of(pointer, self.tree[variable].ty)?;
                        self.store(&place, &leaves)?;
                    }
                }
                self.address(variable)
            }
            ExprKind::Deref(pointer) => self.pointer(pointer),
            ExprKind::Member { record, offset, is_packed } => {
                let pointer = self.nested(|lowering| lowering.location(record))?.moved(&mut self.graph, offset);
                Ok(if is_packed { Pointer { origin: self.origins.packed(pointer.origin), ..pointer } } else { pointer })
            }
            _ => unreachable!("the parser has checked that this has an address"),
        }
    }

    fn compute(&mut self, id: ExprId, Expr { kind, ty, span, .. }: &Expr) -> Result<Vec<Leaf>> {
        let scalar = ty.element().unwrap_or(Scalar::Int);
        let operand = |lowering: &mut Self, operand| lowering.value(operand).inspect(|_| lowering.at(*span));
        Ok(match *kind {
            ExprKind::Literal(bits) => vec![Leaf::Number(self.graph.constant(held_in(scalar), bits))],
            ExprKind::Swizzle(vector, ref lanes) => {
                let vector = self.value(vector)?;
                lanes.iter().map(|&lane| *vector.get(usize::from(lane)).unwrap_or(&vector[0])).collect()
            }
            ExprKind::AddressOf(place) => vec![Leaf::Pointer(self.location(place)?)],
            ExprKind::Convert(value) if *ty == Type::Void => self.effects(value).map(|()| Vec::new())?,
            ExprKind::Convert(value) => {
                operand(self, value).and_then(|leaves| self.convert(leaves, self.tree[value].ty, *ty))?
            }
            ExprKind::Vector(ref components) => self.values(components)?.concat(),
            ExprKind::Negate(value) => operand(self, value)
                .map(|leaves| self.each(&leaves, |graph, x| arithmetic::negate(graph, scalar, x)))?,
            ExprKind::Not(value) => operand(self, value)
                .map(|leaves| self.each(&leaves, |graph, x| arithmetic::complement(graph, scalar, x)))?,
            ExprKind::Binary(operator, left, right) => {
                let (a, b) = (self.value(left)?, operand(self, right)?);
                self.binary(operator, self.tree[left].ty, &a, &b)?
            }
            ExprKind::Offset(pointer, count) => {
                let (base, count) = (self.pointer(pointer)?, operand(self, count)?[0].number());
                let bytes = self.graph.binary_int(Binary::Mul, count, self.stride(pointer));
                vec![Leaf::Pointer(Pointer { offset: self.graph.binary(Binary::Add, base.offset, bytes), ..base })]
            }
            ExprKind::Distance(to, from) => {
                let (end, start) = (self.pointer(to)?, operand(self, from)?[0].pointer());
                let (end, start, _) = self.positions_of(end, start)?;
                let bytes = self.graph.binary(Binary::Sub, end, start);
                vec![Leaf::Number(self.graph.binary_int(Binary::DivS, bytes, self.stride(to)))]
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let condition = operand(self, condition)?[0].number();
                self.branch(condition, |lowering| lowering.value(then), |lowering| lowering.value(otherwise))?
            }
            ExprKind::Comma(first, second) => self.effects(first).and_then(|()| self.value(second))?,
            ExprKind::Block { ref variables, ref body, value } => self.with_variables(variables, |lowering| {
                lowering.sequence(body)?;
                value.map_or(Ok(Vec::new()), |value| lowering.value(value))
            })?,
            ExprKind::Assign(place, value) => {
                let (leaves, place) = (self.value(value)?, self.place(place)?);
                self.store(&place, &leaves).map(|()| leaves)?
            }
            ExprKind::Update { place, value, yields_old } => self.update(place, value, yields_old)?,
            ExprKind::Old => self.olds.last().cloned().unwrap_or_default(),
            ExprKind::Call(function, ref arguments) => {
                let arguments = self.values(arguments)?;
                self.call(id, function, arguments)?
            }
            ExprKind::Lifted { function, ref arguments, lanes } => self.lifted_call(id, function, arguments, lanes)?,
            ExprKind::Builtin(builtin, ref operands) => self.builtin(builtin, operands, *ty, *span)?,
            ExprKind::Unsupported(ref error) => return Err((**error).clone()),
            ExprKind::Variable(_) | ExprKind::Initialise(_) | ExprKind::Deref(_) | ExprKind::Member { .. } => {
                unreachable!("these are places")
            }
        })
    }

    fn update(&mut self, target: ExprId, value: ExprId, yields_old: bool) -> Result<Vec<Leaf>> {
        let place = self.place(target)?;
        let old = self.load(&place)?;
        self.olds.push(old);
        let new = self.value(value)?;
        let old = self.olds.pop().unwrap_or_default();
        self.at(self.tree[target].span);
        self.store(&place, &new)?;
        Ok(if yields_old { old } else { new })
    }

    /// The size of what a pointer points to.
    fn stride(&self, pointer: ExprId) -> u32 {
        self.tree.types.pointee(self.tree[pointer].ty).map_or(1, |(ty, _)| self.tree.types.size(ty))
    }

    pub(super) fn each(&mut self, lanes: &[Leaf], mut apply: impl FnMut(&mut Graph, Value) -> Value) -> Vec<Leaf> {
        lanes.iter().map(|lane| Leaf::Number(apply(&mut self.graph, lane.number()))).collect()
    }

    fn binary(&mut self, operator: Operator, ty: Type, a: &[Leaf], b: &[Leaf]) -> Result<Vec<Leaf>> {
        let Some(scalar) = ty.element() else {
            return Ok(vec![Leaf::Number(self.compare_pointers(operator, a[0].pointer(), b[0].pointer())?)]);
        };
        let lane =
            |(a, b): (&Leaf, &Leaf)| arithmetic::binary(&mut self.graph, operator, scalar, a.number(), b.number());
        Ok(a.iter().zip(b).map(lane).map(Leaf::Number).collect())
    }

    pub(super) fn convert(&mut self, leaves: Vec<Leaf>, from: Type, to: Type) -> Result<Vec<Leaf>> {
        Ok(match (from, to) {
            (Type::Number(Scalar::Bool, 2..), Type::Number(scalar, _)) => {
                self.each(&leaves, |graph, truth| arithmetic::from_truth(graph, scalar, truth, -1))
            }
            (Type::Number(old, own), Type::Number(new, lanes)) => self
                .each(&leaves, |graph, lane| arithmetic::convert(graph, old, new, lane))
                .repeat((lanes / own).into()),
            (Type::Number(..), Type::Sampler | Type::Event) => self.convert(leaves, from, Type::INT)?,
            (Type::Number(..), _) => {
                let address = self.convert(leaves, from, Type::UINT)?[0].number();
                let space = self.tree.types.pointee(to).map(|(_, qualifiers)| qualifiers.space).unwrap_or_default();
                vec![Leaf::Pointer(self.integer_to_pointer(address, space)?)]
            }
            (Type::Pointer(_), Type::BOOL | Type::Event) => {
                let is_null = self.is_null(leaves[0].pointer());
                let truth = Leaf::Number(self.graph.not(is_null));
                self.convert(vec![truth], Type::BOOL, to)?
            }
            (Type::Pointer(_), Type::Number(..)) => {
                let space = self.tree.types.pointee(from).map(|(_, qualifiers)| qualifiers.space).unwrap_or_default();
                let address = Leaf::Number(self.pointer_to_integer(leaves[0].pointer(), space)?);
                self.convert(vec![address], Type::UINT, to)?
            }
            _ => leaves,
        })
    }
}

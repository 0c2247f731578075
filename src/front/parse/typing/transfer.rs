//! The built-ins whose names spell a type or a width: `convert_*`, `as_*`, `vload*` and `vstore*`.

use super::builtin::Call;
use crate::diagnostic::Diagnostic;
use crate::front::parse::{Parser, Result};
use crate::front::tree::{Builtin, ExprId, Operator, Rounding};
use crate::front::types::{Scalar, Type, split_lanes};

/// What the name of a `vload` or `vstore` says of the memory.
#[derive(Clone, Copy)]
struct Shape {
    lanes: u8,
    /// The elements that an offset of 1 stands for.
    stride: u8,
    is_half: bool,
}

fn split_rounding(name: &str) -> (&str, Option<Rounding>) {
    let modes =
        [("_rte", Rounding::NearestEven), ("_rtz", Rounding::Zero), ("_rtp", Rounding::Up), ("_rtn", Rounding::Down)];
    modes.into_iter().find_map(|(suffix, mode)| Some((name.strip_suffix(suffix)?, Some(mode)))).unwrap_or((name, None))
}

/// `suffix` is what follows `vload` or `vstore`, without any rounding mode.
fn shape(suffix: &str) -> Option<Shape> {
    match split_lanes(suffix)? {
        ("", lanes @ 2..) => Some(Shape { lanes, stride: lanes, is_half: false }),
        ("_half", lanes) => Some(Shape { lanes, stride: lanes, is_half: true }),
        ("a_half", lanes) => Some(Shape { lanes, stride: lanes.next_power_of_two(), is_half: true }),
        _ => None,
    }
}

fn number_named(name: &str) -> Option<(Scalar, u8)> {
    Type::named(name)?.number().filter(|&(scalar, _)| scalar != Scalar::Bool)
}

impl Parser<'_> {
    /// `None` if the name is not that of such a built-in.
    pub(super) fn transfer_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        let (stem, rounding) = split_rounding(call.name);
        let unsaturated = stem.strip_suffix("_sat").unwrap_or(stem);
        let built = if let Some(to) = unsaturated.strip_prefix("convert_").and_then(number_named) {
            self.explicit_conversion(call, to, unsaturated != stem, rounding)
        } else if let Some((scalar, lanes)) = call.name.strip_prefix("as_").and_then(number_named) {
            self.reinterpretation(call, Type::Number(scalar, lanes))
        } else if let Some(shape) = call.name.strip_prefix("vload").and_then(shape) {
            self.vector_load(call, shape)
        } else if let Some(shape) =
            stem.strip_prefix("vstore").and_then(shape).filter(|it| it.is_half || rounding.is_none())
        {
            self.vector_store(call, shape, rounding.unwrap_or(Rounding::NearestEven))
        } else {
            return Ok(None);
        };
        built.map(Some)
    }

    fn explicit_conversion(
        &mut self,
        call: Call,
        (to, lanes): (Scalar, u8),
        saturates: bool,
        rounding: Option<Rounding>,
    ) -> Result<ExprId> {
        let [value] = self.operands(call)?;
        if self.ty(value).lanes() != lanes || (saturates && to.is_float()) {
            return Err(self.refused(call));
        }
        let usual = if to.is_float() { Rounding::NearestEven } else { Rounding::Zero };
        self.convert_rounding(value, to, saturates, rounding.unwrap_or(usual))
    }

    fn reinterpretation(&mut self, call: Call, to: Type) -> Result<ExprId> {
        let [value] = self.operands(call)?;
        let from = self.ty(value);
        if from.number().is_none() || self.tree.types.size(from) != self.tree.types.size(to) {
            return Err(self.refused(call).label("both types must have the same size"));
        }
        Ok(self.builtin(Builtin::Reinterpret, &[value], to, call.span))
    }

    fn vector_load(&mut self, call: Call, shape: Shape) -> Result<ExprId> {
        let [offset, pointer] = self.operands(call)?;
        let (first, scalar) = self.first_lane(call, shape, offset, pointer)?;
        let loaded = self.builtin(Builtin::Load, &[first], Type::Number(scalar, shape.lanes), call.span);
        if shape.is_half { self.convert_lanes(loaded, Scalar::Float) } else { Ok(loaded) }
    }

    fn vector_store(&mut self, call: Call, shape: Shape, rounding: Rounding) -> Result<ExprId> {
        let [value, offset, pointer] = self.operands(call)?;
        if self.tree.types.pointee(self.ty(pointer)).is_some_and(|(_, qualifiers)| qualifiers.is_const) {
            return Err(Diagnostic::error(self.span(pointer), "this points to memory that cannot be written"));
        }
        let (first, scalar) = self.first_lane(call, shape, offset, pointer)?;
        let value = if shape.is_half {
            let float = self.ty(value).element().filter(|scalar| scalar.is_float()).unwrap_or(Scalar::Float);
            let value = self.assigned(value, Type::Number(float, shape.lanes))?;
            self.convert_rounding(value, Scalar::Half, false, rounding)?
        } else {
            self.assigned(value, Type::Number(scalar, shape.lanes))?
        };
        Ok(self.builtin(Builtin::Store, &[value, first], Type::Void, call.span))
    }

    /// A pointer to the first element that is moved, and the elements' type.
    fn first_lane(&mut self, call: Call, shape: Shape, offset: ExprId, pointer: ExprId) -> Result<(ExprId, Scalar)> {
        let scalar = match self.tree.types.pointee(self.ty(pointer)) {
            Some((Type::Number(scalar, 1), _))
                if scalar != Scalar::Bool && (scalar == Scalar::Half || !shape.is_half) =>
            {
                scalar
            }
            _ => return Err(self.refused(call)),
        };
        let offset = self.assigned(offset, Type::UINT)?;
        let stride = self.integer(shape.stride.into(), Type::UINT, call.span);
        let elements = self.binary(Operator::Mul, offset, stride, call.span)?;
        Ok((self.offset(pointer, elements, call.span)?, scalar))
    }
}

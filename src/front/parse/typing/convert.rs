//! Conversions: implicit ones, casts, vector literals and `convert_*`.

use crate::diagnostic::{Diagnostic, Span};
use crate::front::parse::{Parser, Result};
use crate::front::tree::{Builtin, ExprId, ExprKind, Operator, Rounding};
use crate::front::types::{Scalar, Type};

impl Parser<'_> {
    /// Turns an array into a pointer to its first element.
    pub(in crate::front::parse) fn decayed(&mut self, value: ExprId) -> ExprId {
        let Some(array) = self.tree.types.array(self.ty(value)) else { return value };
        let pointer = self.tree.types.pointer_to(array.element, self.tree[value].place.unwrap_or_default());
        self.value(ExprKind::AddressOf(value), pointer, self.span(value))
    }

    /// The truth of a scalar or a pointer, as a `Bool`.
    pub(in crate::front::parse) fn condition(&mut self, value: ExprId) -> Result<ExprId> {
        let value = self.decayed(value);
        match self.ty(value) {
            Type::Number(_, 1) | Type::Pointer(_) => self.convert(value, Type::BOOL),
            Type::Number(..) => Err(self.wrong_type(value, "a scalar").help("use `any` or `all` on a vector")),
            _ => Err(self.wrong_type(value, "a scalar")),
        }
    }

    /// Converts as assignment does.
    pub(in crate::front::parse) fn assigned(&mut self, value: ExprId, to: Type) -> Result<ExprId> {
        let value = self.decayed(value);
        let (from, span) = (self.ty(value), self.span(value));
        let mismatch = |parser: &Self| parser.wrong_type(value, &format!("`{}`", parser.type_name(to)));
        match (from, to) {
            _ if from == to => {}
            (Type::Number(_, 1), Type::Number(..)) | (Type::Pointer(_), Type::BOOL) => {}
            (Type::Number(_, lanes), Type::Number(_, wanted)) if lanes == wanted => {
                return Err(mismatch(self).help(format!("use `convert_{}`", self.type_name(to))));
            }
            (_, Type::Sampler) if from.is_integer() => {}
            (_, Type::Pointer(_) | Type::Event) if self.is_null(value) => {}
            _ => {
                let (Some(old), Some(new)) = (self.tree.types.pointee(from), self.tree.types.pointee(to)) else {
                    return Err(mismatch(self));
                };
                if old.1.space != new.1.space {
                    return Err(mismatch(self).label("a pointer cannot change its address space"));
                }
                let is_unrelated = old.0 != new.0 && old.0 != Type::Void && new.0 != Type::Void;
                if is_unrelated || (old.1.is_const && !new.1.is_const) {
                    let (from, to) = (self.type_name(from), self.type_name(to));
                    self.warn(span, format!("`{from}` becomes `{to}` without a cast"));
                }
            }
        }
        self.convert(value, to)
    }

    pub(in crate::front::parse) fn cast(&mut self, value: ExprId, to: Type, span: Span) -> Result<ExprId> {
        let value = self.decayed(value);
        let from = self.ty(value);
        if from == Type::BOOL && to.is_vector() && !to.element().is_some_and(Scalar::is_float) {
            // Truth in an integer vector has every bit set.
            let ones = self.convert(value, to)?;
            return Ok(self.value(ExprKind::Negate(ones), to, span));
        }
        let space = |ty| self.tree.types.pointee(ty).map(|(_, qualifiers)| qualifiers.space);
        let is_plain = match (from, to) {
            (_, Type::Void) => true,
            (Type::Pointer(_), Type::Pointer(_)) => space(from) == space(to),
            (Type::Pointer(_), other) | (other, Type::Pointer(_)) => other.is_integer(),
            _ => false,
        };
        let converted = if is_plain { self.convert(value, to)? } else { self.assigned(value, to)? };
        Ok(self.as_value(converted, span))
    }

    /// The same expression, with another span and no longer assignable.
    pub(in crate::front::parse) fn as_value(&mut self, value: ExprId, span: Span) -> ExprId {
        if self.tree[value].place.is_some() {
            return self.value(ExprKind::Convert(value), self.ty(value), span);
        }
        self.tree[value].span = span;
        value
    }

    /// Whether it is C's null pointer constant.
    pub(super) fn is_null(&self, value: ExprId) -> bool {
        let is_untyped = self.tree.types.pointee(self.ty(value)) == Some((Type::Void, Default::default()));
        match self.tree[value].kind {
            ExprKind::Convert(number) if is_untyped => self.fold(number) == Some(0),
            _ => self.fold(value) == Some(0),
        }
    }

    /// A conversion that has been checked. Vectors convert lane by lane.
    pub(in crate::front::parse) fn convert(&mut self, value: ExprId, to: Type) -> Result<ExprId> {
        let (from, span) = (self.ty(value), self.span(value));
        if from == to {
            return Ok(value);
        }
        let is_long_and_float = |a: Scalar, b: Scalar| a.is_long() && matches!(b, Scalar::Half | Scalar::Float);
        let value = match (from.number(), to.number()) {
            (Some((_, 1)), Some((new, 2..))) => self.convert(value, Type::Number(new, 1))?,
            (Some((old, _)), Some((new, _))) if is_long_and_float(old, new) => {
                return self.convert_rounding(value, new, false, Rounding::NearestEven);
            }
            (Some((old, _)), Some((new, _))) if is_long_and_float(new, old) => {
                return self.convert_rounding(value, new, false, Rounding::Zero);
            }
            _ => value,
        };
        Ok(self.value(ExprKind::Convert(value), to, span))
    }

    pub(super) fn convert_lanes(&mut self, value: ExprId, to: Scalar) -> Result<ExprId> {
        self.convert(value, Type::Number(to, self.ty(value).lanes()))
    }

    /// What `convert_*` does to a scalar or vector. The IR has no conversions between floats and 64-bit integers, nor
    /// directed rounding to a float, so the library has them.
    pub(super) fn convert_rounding(
        &mut self,
        value: ExprId,
        to: Scalar,
        saturates: bool,
        rounding: Rounding,
    ) -> Result<ExprId> {
        let (from, lanes) = self.ty(value).number().ok_or_else(|| self.wrong_type(value, "a scalar or vector"))?;
        let (result, span) = (Type::Number(to, lanes), self.span(value));
        let mode = self.integer(rounding as i128, Type::INT, span);
        let is_directed = rounding != Rounding::NearestEven;
        match to {
            _ if from == to || from == Scalar::Bool || from.max(to) == Scalar::Double => self.convert(value, result),
            Scalar::Half => {
                // Every integer that a float rounds is far beyond the largest half, so this never rounds twice.
                let float = self.convert_lanes(value, Scalar::Float)?;
                if !is_directed {
                    return self.convert(float, result);
                }
                let bits = self.library_call("__float_to_half", &[float, mode], span)?;
                Ok(self.builtin(Builtin::Reinterpret, &[bits], result, span))
            }
            Scalar::Float if from.is_long() || (is_directed && from.size() == 4) => {
                let (long, name) = if from.is_signed() {
                    (Scalar::Long, "__long_to_float")
                } else {
                    (Scalar::Ulong, "__ulong_to_float")
                };
                let value = self.convert_lanes(value, long)?;
                self.library_call(name, &[value, mode], span)
            }
            Scalar::Float => self.convert(value, result),
            _ if saturates && !(from.is_float() && to.is_long()) => {
                let value = if from.is_float() { self.convert_lanes(value, Scalar::Float)? } else { value };
                Ok(self.builtin(Builtin::Saturate(rounding), &[value], result, span))
            }
            _ if from.is_float() => {
                let mut whole = self.convert_lanes(value, Scalar::Float)?;
                if rounding != Rounding::Zero {
                    whole = self.builtin(Builtin::Round(rounding), &[whole], self.ty(whole), span);
                }
                match to {
                    Scalar::Long => self.library_call("__float_to_long", &[whole], span),
                    Scalar::Ulong => self.library_call("__float_to_ulong", &[whole], span),
                    _ => self.convert(whole, result),
                }
            }
            _ => self.convert(value, result),
        }
    }

    /// A vector literal: one scalar for all lanes, or scalars and vectors that add up to them.
    pub(in crate::front::parse) fn vector(&mut self, ty: Type, components: Vec<ExprId>, span: Span) -> Result<ExprId> {
        if let [only] = components[..] {
            return self.cast(only, ty, span);
        }
        let element = ty.element().unwrap_or(Scalar::Int);
        let lanes: usize = components.iter().map(|&component| usize::from(self.ty(component).lanes())).sum();
        if lanes != ty.lanes().into() {
            let message = format!("`{}` has {} components, not {lanes}", self.type_name(ty), ty.lanes());
            return Err(Diagnostic::error(span, message));
        }
        let convert = |component| self.assigned(component, Type::Number(element, self.ty(component).lanes()));
        let components = components.into_iter().map(convert).collect::<Result<_>>()?;
        Ok(self.value(ExprKind::Vector(components), ty, span))
    }

    /// `value operator 0` for each lane, as `Bool`s.
    pub(super) fn compare_with_zero(&mut self, operator: Operator, value: ExprId) -> Result<ExprId> {
        let (ty, span) = (self.ty(value), self.span(value));
        let zero = self.integer(0, Type::INT, span);
        let zero = self.convert(zero, ty)?;
        Ok(self.value(ExprKind::Binary(operator, value, zero), Type::Number(Scalar::Bool, ty.lanes()), span))
    }

    /// The top bit of each lane of an integer, as `Bool`s.
    pub(super) fn top_bits(&mut self, value: ExprId) -> Result<ExprId> {
        let scalar = self.ty(value).element().filter(|scalar| !scalar.is_float());
        let signed = scalar.ok_or_else(|| self.wrong_type(value, "integers"))?.signed();
        let value = self.convert_lanes(value, signed)?;
        self.compare_with_zero(Operator::Less, value)
    }

    /// `Bool`s as a program sees them: 1 for a scalar, and -1 in a vector whose lanes are as wide as `compared`.
    pub(super) fn truth_value(&mut self, bools: ExprId, compared: Scalar) -> Result<ExprId> {
        self.convert_lanes(bools, if self.ty(bools).is_vector() { compared.signed() } else { Scalar::Int })
    }
}

//! Unary, binary, conditional and assignment operators, with C's conversions and OpenCL's rules for vectors.

use crate::diagnostic::{Diagnostic, Span};
use crate::front::parse::{Parser, Result};
use crate::front::tree::{Builtin, ExprId, ExprKind, Operator};
use crate::front::types::{Scalar, Space, Type};

impl Parser<'_> {
    /// `+`, `-` or `~`.
    pub(in crate::front::parse) fn arithmetic_prefix(
        &mut self,
        text: &str,
        operand: ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let ty = match self.ty(operand) {
            Type::Number(scalar, _) if text == "~" && scalar.is_float() => {
                return Err(self.wrong_type(operand, "an integer"));
            }
            ty @ Type::Number(..) => promoted(ty),
            _ => return Err(self.wrong_type(operand, "a number")),
        };
        let operand = self.convert(operand, ty)?;
        Ok(match text {
            "-" => self.value(ExprKind::Negate(operand), ty, span),
            "~" => self.value(ExprKind::Not(operand), ty, span),
            _ => self.as_value(operand, span),
        })
    }

    pub(in crate::front::parse) fn logical_not(&mut self, operand: ExprId, span: Span) -> Result<ExprId> {
        if self.ty(operand).is_vector() {
            let zero = self.integer(0, Type::INT, span);
            return self.binary(Operator::Equal, operand, zero, span);
        }
        let condition = self.condition(operand)?;
        let opposite = self.value(ExprKind::Not(condition), Type::BOOL, span);
        self.convert(opposite, Type::INT)
    }

    /// `&&` or `||`. With a vector, both sides are always evaluated.
    pub(in crate::front::parse) fn logical(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<ExprId> {
        if self.ty(left).is_vector() || self.ty(right).is_vector() {
            let (left, right, scalar) = self.balance(left, right, span)?;
            let left = self.compare_with_zero(Operator::NotEqual, left)?;
            let right = self.compare_with_zero(Operator::NotEqual, right)?;
            let bools = self.value(ExprKind::Binary(operator, left, right), self.ty(left), span);
            return self.truth_value(bools, scalar);
        }
        let (left, right) = (self.condition(left)?, self.condition(right)?);
        let decided = self.integer((operator == Operator::Or).into(), Type::BOOL, span);
        let (then, otherwise) = if operator == Operator::Or { (decided, right) } else { (right, decided) };
        let truth = self.value(ExprKind::Conditional(left, then, otherwise), Type::BOOL, span);
        self.convert(truth, Type::INT)
    }

    pub(in crate::front::parse) fn binary(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let (left, right) = (self.decayed(left), self.decayed(right));
        if self.ty(left).is_pointer() || self.ty(right).is_pointer() {
            return self.pointer_binary(operator, left, right, span);
        }
        let is_shift = matches!(operator, Operator::Shl | Operator::Shr);
        if is_shift || matches!(operator, Operator::Rem | Operator::And | Operator::Or | Operator::Xor) {
            let mut operands = [left, right].into_iter();
            if let Some(float) = operands.find(|&operand| self.ty(operand).element().is_none_or(Scalar::is_float)) {
                let error = self.wrong_type(float, "an integer");
                return Err(if operator == Operator::Rem { error.help("use `fmod` for floats") } else { error });
            }
        }
        if is_shift {
            let ty = promoted(self.ty(left));
            if self.ty(right).is_vector() && self.ty(right).lanes() != ty.lanes() {
                return Err(self.mismatch(left, right, span));
            }
            let (left, right) = (self.convert(left, ty)?, self.convert(right, ty)?);
            return Ok(self.value(ExprKind::Binary(operator, left, right), ty, span));
        }

        let (left, right, scalar) = self.balance(left, right, span)?;
        let (kind, ty) = (ExprKind::Binary(operator, left, right), self.ty(left));
        if operator == Operator::Div && self.rounds_correctly(left) {
            return self.library_call("__rounded_quotient", &[left, right], span);
        }
        if !operator.is_comparison() {
            return Ok(self.value(kind, ty, span));
        }
        let bools = self.value(kind, Type::Number(Scalar::Bool, ty.lanes()), span);
        self.truth_value(bools, scalar)
    }

    /// Converts two numbers to one type, and also returns its element.
    pub(super) fn balance(&mut self, left: ExprId, right: ExprId, span: Span) -> Result<(ExprId, ExprId, Scalar)> {
        // A scalar takes a vector's type only if nothing is lost, except that constants are taken at their word.
        let widens = |value: ExprId, from: Scalar, to: Scalar| match (from.is_float(), to.is_float()) {
            (false, true) => true,
            (true, false) => false,
            _ => from.size() <= to.size() || self.tree[value].is_constant,
        };
        let (scalar, lanes) = match (self.ty(left).number(), self.ty(right).number()) {
            (Some((a, 1)), Some((b, 1))) => (a.max(b).promoted(), 1),
            (Some(a), Some(b)) if a == b => a,
            (Some((a, 1)), Some(vector)) if widens(left, a, vector.0) => vector,
            (Some(vector), Some((b, 1))) if widens(right, b, vector.0) => vector,
            _ => return Err(self.mismatch(left, right, span)),
        };
        let ty = Type::Number(scalar, lanes);
        Ok((self.convert(left, ty)?, self.convert(right, ty)?, scalar))
    }

    fn mismatch(&self, left: ExprId, right: ExprId, span: Span) -> Diagnostic {
        let (a, b) = (self.ty(left), self.ty(right));
        let message = format!("this operator cannot take `{}` and `{}`", self.type_name(a), self.type_name(b));
        let error = Diagnostic::error(span, message);
        if a.is_vector() || b.is_vector() { error.help("vectors change type only through `convert_*`") } else { error }
    }

    fn pointer_binary(&mut self, operator: Operator, left: ExprId, right: ExprId, span: Span) -> Result<ExprId> {
        let pointee = |value| self.tree.types.pointee(self.ty(value)).map(|(ty, qualifiers)| (ty, qualifiers.space));
        match operator {
            Operator::Add if self.ty(left).is_integer() => self.offset(right, left, span),
            Operator::Add if self.ty(right).is_integer() => self.offset(left, right, span),
            Operator::Sub if self.ty(right).is_integer() => {
                let count = self.convert(right, Type::INT)?;
                let count = self.value(ExprKind::Negate(count), Type::INT, span);
                self.offset(left, count, span)
            }
            Operator::Sub if pointee(left) == pointee(right) => {
                Ok(self.value(ExprKind::Distance(left, right), Type::INT, span))
            }
            _ if operator.is_comparison() => {
                let (left, right) = self.balance_pointers(left, right, span)?;
                let truth = self.value(ExprKind::Binary(operator, left, right), Type::BOOL, span);
                self.convert(truth, Type::INT)
            }
            _ => Err(self.mismatch(left, right, span)),
        }
    }

    pub(super) fn offset(&mut self, pointer: ExprId, count: ExprId, span: Span) -> Result<ExprId> {
        if let Some((element, _)) = self.tree.types.pointee(self.ty(pointer)).filter(|to| to.0 != Type::Void) {
            self.complete(element, span)?;
        }
        let count = self.convert(count, Type::INT)?;
        Ok(self.value(ExprKind::Offset(pointer, count), self.ty(pointer), span))
    }

    fn balance_pointers(&mut self, left: ExprId, right: ExprId, span: Span) -> Result<(ExprId, ExprId)> {
        let ty = match (self.tree.types.pointee(self.ty(left)), self.tree.types.pointee(self.ty(right))) {
            (Some(_), _) if self.is_null(right) => self.ty(left),
            (_, Some(_)) if self.is_null(left) => self.ty(right),
            (Some((a, mut qualifiers)), Some((b, other))) if qualifiers.space == other.space => {
                qualifiers.is_const |= other.is_const;
                self.tree.types.pointer_to(if a == b { a } else { Type::Void }, qualifiers)
            }
            _ => return Err(self.mismatch(left, right, span)),
        };
        Ok((self.convert(left, ty)?, self.convert(right, ty)?))
    }

    /// `?:`. A vector condition picks lane by lane, by the top bit.
    pub(in crate::front::parse) fn choose(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let (then, otherwise) = (self.decayed(then), self.decayed(otherwise));
        let (then, otherwise) = match (self.ty(then), self.ty(otherwise)) {
            (a, b) if a == b && (a == promoted(a) || self.ty(condition).is_vector()) => (then, otherwise),
            (Type::Pointer(_), _) | (_, Type::Pointer(_)) => self.balance_pointers(then, otherwise, span)?,
            (Type::Void, _) | (_, Type::Void) => {
                (self.convert(then, Type::Void)?, self.convert(otherwise, Type::Void)?)
            }
            _ => self.balance(then, otherwise, span).map(|(then, otherwise, _)| (then, otherwise))?,
        };
        if self.ty(condition).is_vector() {
            return self.select(condition, then, otherwise, span);
        }
        let condition = self.condition(condition)?;
        Ok(self.value(ExprKind::Conditional(condition, then, otherwise), self.ty(then), span))
    }

    /// Picks between two values of one type, both of which are evaluated.
    pub(super) fn select(&mut self, mask: ExprId, then: ExprId, otherwise: ExprId, span: Span) -> Result<ExprId> {
        let lanes = self.ty(mask).lanes();
        let ty = match self.ty(then) {
            Type::Number(scalar, own) if own == lanes || own == 1 => Type::Number(scalar, lanes),
            _ => return Err(self.mismatch(mask, then, span)),
        };
        let bools = if lanes > 1 { self.top_bits(mask)? } else { self.condition(mask)? };
        let (then, otherwise) = (self.convert(then, ty)?, self.convert(otherwise, ty)?);
        Ok(self.builtin(Builtin::Select, &[bools, then, otherwise], ty, span))
    }

    pub(in crate::front::parse) fn assign(&mut self, place: ExprId, value: ExprId, span: Span) -> Result<ExprId> {
        self.check_assignable(place)?;
        let value = self.assigned(value, self.ty(place))?;
        Ok(self.value(ExprKind::Assign(place, value), self.ty(place), span))
    }

    /// A compound assignment, an increment or a decrement.
    pub(in crate::front::parse) fn update(
        &mut self,
        place: ExprId,
        operator: Operator,
        operand: ExprId,
        yields_old: bool,
        span: Span,
    ) -> Result<ExprId> {
        self.check_assignable(place)?;
        let ty = self.ty(place);
        let old = self.value(ExprKind::Old, ty, self.span(place));
        let value = self.binary(operator, old, operand, span)?;
        let value = self.assigned(value, ty)?;
        Ok(self.value(ExprKind::Update { place, value, yields_old }, ty, span))
    }

    fn check_assignable(&self, place: ExprId) -> Result<()> {
        let place = &self.tree[place];
        let message = match (place.place, &place.kind) {
            (None, _) => "this cannot be assigned to",
            (Some(qualifiers), _) if qualifiers.space == Space::Constant => "`constant` memory cannot be written",
            (Some(qualifiers), _) if qualifiers.is_const => "this is `const`, so it cannot be written",
            (_, ExprKind::Swizzle(_, lanes)) if (1..lanes.len()).any(|at| lanes[..at].contains(&lanes[at])) => {
                "a component cannot be assigned twice at once"
            }
            _ if matches!(place.ty, Type::Number(..) | Type::Pointer(_) | Type::Record(_) | Type::Event) => {
                return self.complete(place.ty, place.span).map(drop);
            }
            _ => {
                return Err(Diagnostic::error(
                    place.span,
                    format!("`{}` cannot be assigned", self.type_name(place.ty)),
                ));
            }
        };
        Err(Diagnostic::error(place.span, message))
    }
}

/// C's integer promotion, which leaves vectors alone.
fn promoted(ty: Type) -> Type {
    match ty {
        Type::Number(scalar, 1) => Type::Number(scalar.promoted(), 1),
        _ => ty,
    }
}

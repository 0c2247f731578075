//! The rules of the language: each function checks one construct and builds its typed node.

mod access;
mod builtin;
mod call;
mod clang;
mod convert;
mod operator;
mod transfer;
mod work_group;

pub(super) use self::access::swizzle;
pub(super) use self::clang::is_clang_function;
use super::Parser;
use crate::diagnostic::{Diagnostic, Span};
use crate::front::tree::{Builtin, Expr, ExprId, ExprKind, VariableId};
use crate::front::types::{Qualifiers, Space, Type};

impl Parser<'_> {
    /// Adds an expression that is only a value.
    pub(super) fn value(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let is_constant = self.is_constant(&kind);
        self.tree.add_expression(Expr { kind, ty, span, place: None, is_constant })
    }

    /// Adds an expression that names an object.
    pub(super) fn place(&mut self, kind: ExprKind, ty: Type, qualifiers: Qualifiers, span: Span) -> ExprId {
        let place = self.value(kind, ty, span);
        self.tree[place].place = Some(qualifiers);
        place
    }

    pub(super) fn integer(&mut self, value: i128, ty: Type, span: Span) -> ExprId {
        self.value(ExprKind::Literal(value as u64), ty, span)
    }

    /// A temporary, once it holds its initialiser.
    pub(super) fn initialised(&mut self, variable: VariableId, span: Span) -> ExprId {
        let (ty, qualifiers) = (self.tree[variable].ty, self.tree[variable].qualifiers);
        let kind = if qualifiers.space == Space::Private { ExprKind::Initialise } else { ExprKind::Variable };
        self.place(kind(variable), ty, qualifiers, span)
    }

    pub(super) fn unsupported(&mut self, error: Diagnostic, ty: Type) -> ExprId {
        let span = error.span;
        self.value(ExprKind::Unsupported(Box::new(error)), ty, span)
    }

    pub(super) fn wrong_type(&self, value: ExprId, expected: &str) -> Diagnostic {
        Diagnostic::error(self.span(value), format!("expected {expected}, found `{}`", self.type_name(self.ty(value))))
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[ExprId], ty: Type, span: Span) -> ExprId {
        self.value(ExprKind::Builtin(builtin, operands.to_vec()), ty, span)
    }

    fn is_constant(&self, kind: &ExprKind) -> bool {
        let all = |operands: &[ExprId]| operands.iter().all(|&operand| self.tree[operand].is_constant);
        match *kind {
            ExprKind::Literal(_) => true,
            ExprKind::Variable(variable) => self.tree[variable].is_constant,
            ExprKind::Deref(a)
            | ExprKind::Member { record: a, .. }
            | ExprKind::Swizzle(a, _)
            | ExprKind::AddressOf(a)
            | ExprKind::Convert(a)
            | ExprKind::Negate(a)
            | ExprKind::Not(a) => all(&[a]),
            ExprKind::Binary(_, a, b) | ExprKind::Offset(a, b) | ExprKind::Distance(a, b) => all(&[a, b]),
            ExprKind::Conditional(a, b, c) => all(&[a, b, c]),
            ExprKind::Builtin(
                Builtin::WorkItem(_) | Builtin::WorkDim | Builtin::Store | Builtin::Printf | Builtin::Nothing,
                _,
            )
            | ExprKind::Builtin(Builtin::Barrier | Builtin::Atomic(_) | Builtin::GroupCopy | Builtin::GroupWait, _) => {
                false
            }
            ExprKind::Vector(ref operands) | ExprKind::Builtin(_, ref operands) => all(operands),
            ExprKind::Call(function, ref operands) => {
                self.tree[function].is_library && all(operands) && operands.iter().all(|&it| !self.ty(it).is_pointer())
            }
            ExprKind::Lifted { ref arguments, .. } => arguments.iter().all(|&(a, out)| out.is_none() && all(&[a])),
            ExprKind::Initialise(_)
            | ExprKind::Comma(..)
            | ExprKind::Block { .. }
            | ExprKind::Assign(..)
            | ExprKind::Update { .. }
            | ExprKind::Old
            | ExprKind::Unsupported(_) => false,
        }
    }
}

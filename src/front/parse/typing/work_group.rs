//! The built-ins through which work-items cooperate: barriers, atomics and asynchronous copies.

use super::builtin::Call;
use crate::diagnostic::Diagnostic;
use crate::front::parse::{Parser, Result};
use crate::front::tree::{Builtin, ExprId};
use crate::front::types::{Scalar, Space, Type};
use crate::ir::{Binary, Change};

/// What an atomic function does to a word of some sign, and how many values it takes. `inc` and `dec` take none.
fn atomic(name: &str, is_signed: bool) -> Option<(Change, usize)> {
    let combine = |op| (Change::Combine(op), 1);
    Some(match name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_"))? {
        "inc" => (Change::Combine(Binary::Add), 0),
        "dec" => (Change::Combine(Binary::Sub), 0),
        "add" => combine(Binary::Add),
        "sub" => combine(Binary::Sub),
        "and" => combine(Binary::And),
        "or" => combine(Binary::Or),
        "xor" => combine(Binary::Xor),
        "min" => combine(if is_signed { Binary::MinS } else { Binary::MinU }),
        "max" => combine(if is_signed { Binary::MaxS } else { Binary::MaxU }),
        "xchg" => (Change::Exchange, 1),
        "cmpxchg" => (Change::CompareExchange, 2),
        _ => return None,
    })
}

impl Parser<'_> {
    /// `None` if the name is not that of such a built-in.
    pub(super) fn work_group_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        let built = match call.name {
            "barrier" => {
                let [fences] = self.operands(call)?;
                let fences = self.assigned(fences, Type::UINT)?;
                self.builtin(Builtin::Barrier, &[fences], Type::Void, call.span)
            }
            "async_work_group_copy" => {
                let [to, from, count, event] = self.operands(call)?;
                let stride = self.integer(1, Type::UINT, call.span);
                self.group_copy(call, [to, from, count, stride, event])?
            }
            "async_work_group_strided_copy" => self.group_copy(call, self.operands(call)?)?,
            "wait_group_events" => {
                let operands: [ExprId; 2] = self.operands(call)?;
                self.builtin(Builtin::GroupWait, &operands, Type::Void, call.span)
            }
            name if atomic(name, false).is_some() => self.atomic_call(call)?,
            _ => return Ok(None),
        };
        Ok(Some(built))
    }

    /// What a pointer to `global` or `local` memory points to, and which of the two it is.
    fn shared_pointee(&self, call: Call, pointer: ExprId) -> Result<(Type, Space)> {
        match self.tree.types.pointee(self.ty(pointer)) {
            Some((ty, qualifiers)) if matches!(qualifiers.space, Space::Global | Space::Local) => {
                Ok((ty, qualifiers.space))
            }
            _ => Err(self.refused(call)),
        }
    }

    fn atomic_call(&mut self, call: Call) -> Result<ExprId> {
        let (&pointer, values) = call.arguments.split_first().ok_or_else(|| self.refused(call))?;
        let (ty, _) = self.shared_pointee(call, pointer)?;
        let found = atomic(call.name, ty == Type::INT).filter(|&(_, count)| count == values.len());
        let (change, _) = found.ok_or_else(|| self.refused(call))?;
        match ty {
            Type::INT | Type::UINT => {}
            Type::FLOAT if change == Change::Exchange => {}
            Type::Number(Scalar::Long | Scalar::Ulong, 1) => {
                let error = Diagnostic::error(call.span, "atomics of 64 bits are not supported");
                return Ok(self.unsupported(error.help("use `int` or `uint`"), ty));
            }
            _ => return Err(self.refused(call)),
        }
        let mut operands = vec![pointer];
        for &value in values {
            operands.push(self.assigned(value, ty)?);
        }
        if values.is_empty() {
            operands.push(self.integer(1, ty, call.span));
        }
        Ok(self.builtin(Builtin::Atomic(change), &operands, ty, call.span))
    }

    fn group_copy(&mut self, call: Call, [to, from, count, stride, event]: [ExprId; 5]) -> Result<ExprId> {
        let (target, source) = (self.shared_pointee(call, to)?, self.shared_pointee(call, from)?);
        if target.0 != source.0 || target.0.number().is_none() || target.1 == source.1 {
            return Err(self.refused(call));
        }
        let (count, stride) = (self.assigned(count, Type::UINT)?, self.assigned(stride, Type::UINT)?);
        Ok(self.builtin(Builtin::GroupCopy, &[to, from, count, stride, event], Type::Event, call.span))
    }
}

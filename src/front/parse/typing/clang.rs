//! Clang's `__builtin_` functions, but for those that the library defines under that very name.

use super::builtin::Call;
use crate::diagnostic::{Diagnostic, Span};
use crate::front::library::LIBRARY;
use crate::front::parse::{Parser, Result};
use crate::front::tree::{ExprId, ExprKind};
use crate::front::types::{Scalar, Type};

/// Those that need more than a call, without the prefix.
const PRIMITIVES: [&str; 15] = [
    "assume",
    "assume_aligned",
    "constant_p",
    "huge_val",
    "huge_valf",
    "inf",
    "inff",
    "memcpy",
    "memmove",
    "memset",
    "nan",
    "nanf",
    "prefetch",
    "shufflevector",
    "unreachable",
];

pub fn is_clang_function(name: &str) -> bool {
    name.strip_prefix("__builtin_").is_some_and(|stem| PRIMITIVES.contains(&stem) || library_name(name).is_some())
}

/// The function that does the work: `sqrt` for `__builtin_sqrtf`, and `__builtin_clzl` for `__builtin_clzll`.
fn library_name(name: &str) -> Option<&str> {
    let stem = name.strip_prefix("__builtin_")?;
    let as_long = name.strip_suffix('l').filter(|rest| rest.ends_with('l'));
    [Some(name), as_long, Some(stem), stem.strip_suffix('f')]
        .into_iter()
        .flatten()
        .find(|&it| LIBRARY.definitions.contains_key(it))
}

impl Parser<'_> {
    pub(super) fn clang_call(&mut self, name: &str, arguments: &[ExprId], span: Span) -> Result<ExprId> {
        let call = Call { name, arguments, span };
        let float = |parser: &mut Self, value: f32| parser.integer(value.to_bits().into(), Type::FLOAT, span);
        Ok(match (name.trim_start_matches("__builtin_"), arguments) {
            ("inf" | "inff" | "huge_val" | "huge_valf", []) => float(self, f32::INFINITY),
            ("nan" | "nanf", [_]) => float(self, f32::NAN),
            ("constant_p", &[value]) => self.integer(self.tree[value].is_constant.into(), Type::INT, span),
            // An assumption is not evaluated.
            ("assume", [_]) | ("unreachable", []) => {
                let nothing = self.integer(0, Type::INT, span);
                self.convert(nothing, Type::Void)?
            }
            ("prefetch", &[pointer, ..]) => self.convert(pointer, Type::Void)?,
            ("assume_aligned", &[pointer, _, ..]) => self.pointer_to(pointer, Type::Void)?,
            ("shufflevector", &[first, second, ref lanes @ ..]) => self.shuffle_vector(call, first, second, lanes)?,
            ("memcpy" | "memmove" | "memset", &[to, from, size]) => self.fill(call, to, from, size)?,
            _ => self.named_library_call(library_name(name).ok_or_else(|| self.refused(call))?, arguments, span)?,
        })
    }

    /// The same address, as a pointer to another type.
    fn pointer_to(&mut self, pointer: ExprId, ty: Type) -> Result<ExprId> {
        let (_, qualifiers) =
            self.tree.types.pointee(self.ty(pointer)).ok_or_else(|| self.wrong_type(pointer, "a pointer"))?;
        let to = self.tree.types.pointer_to(ty, qualifiers);
        self.convert(pointer, to)
    }

    fn shuffle_vector(&mut self, call: Call, first: ExprId, second: ExprId, lanes: &[ExprId]) -> Result<ExprId> {
        let (scalar, width) = match self.ty(first) {
            Type::Number(scalar, width @ 2..) if self.ty(second) == self.ty(first) => (scalar, width),
            _ => return Err(self.refused(call)),
        };
        // -1 stands for any lane.
        let lane = |&lane: &ExprId| self.fold(lane).filter(|lane| (-1..2 * i128::from(width)).contains(lane));
        let picked: Option<Vec<u8>> = lanes.iter().map(|it| Some(lane(it)?.max(0) as u8)).collect();
        let picked = picked.filter(|picked| [2, 3, 4, 8, 16].contains(&picked.len()));
        let picked = picked.ok_or_else(|| self.refused(call).label("it takes a constant for each lane of a vector"))?;
        let both = self.value(ExprKind::Vector(vec![first, second]), Type::Number(scalar, 2 * width), call.span);
        Ok(self.value(ExprKind::Swizzle(both, picked), Type::Number(scalar, lanes.len() as u8), call.span))
    }

    /// A copy or a fill of a constant size, as the assignment of an array of bytes.
    fn fill(&mut self, call: Call, to: ExprId, from: ExprId, size: ExprId) -> Result<ExprId> {
        let (span, byte) = (call.span, Type::Number(Scalar::Uchar, 1));
        let to = self.pointer_to(to, Type::Void)?;
        if self.tree.types.pointee(self.ty(to)).is_some_and(|(_, qualifiers)| qualifiers.is_const) {
            return Err(Diagnostic::error(self.span(to), "this points to memory that cannot be written"));
        }
        let Some(size) = self.fold(size).and_then(|size| u64::try_from(size).ok()) else {
            let error = Diagnostic::error(self.span(size), format!("`{}` needs a constant size", call.name));
            return Ok(self.unsupported(error.help("use a loop"), self.ty(to)));
        };
        let bytes = self.array_type(byte, Some(size), span)?;
        let value = if call.name.ends_with("set") {
            let value = self.assigned(from, byte)?;
            let (first, again) = self.evaluated_once(value)?;
            self.spend(size as usize, span)?;
            let copies = self.value(ExprKind::Vector(vec![again; size as usize]), bytes, span);
            self.value(ExprKind::Comma(first, copies), bytes, span)
        } else {
            self.pointer_to(from, bytes).and_then(|from| self.dereference(from, span))?
        };
        let (first, again) = self.evaluated_once(to)?;
        let target = self.pointer_to(first, bytes).and_then(|to| self.dereference(to, span))?;
        let assign = self.value(ExprKind::Assign(target, value), bytes, span);
        Ok(self.value(ExprKind::Comma(assign, again), self.ty(to), span))
    }
}

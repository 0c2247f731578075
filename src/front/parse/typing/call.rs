//! Calls, and the choice between overloads of the program's functions or the library's.

use super::is_clang_function;
use crate::diagnostic::{Diagnostic, Span};
use crate::front::library::LIBRARY;
use crate::front::parse::{Mode, Parser, Result};
use crate::front::token::Token;
use crate::front::tree::{ExprId, ExprKind, FunctionId, VariableId};
use crate::front::types::{Qualifiers, Scalar, Space, Type};

/// How well a function takes some arguments.
#[derive(Clone, Copy)]
struct Fit {
    /// The lowest is the best.
    cost: u32,
    /// More than 1 if a function on scalars is given vectors.
    lanes: u8,
}

impl Parser<'_> {
    /// `overloads` are the program's functions of that name, which come before the built-ins.
    pub(in crate::front::parse) fn call(
        &mut self,
        name: &Token,
        overloads: &[FunctionId],
        arguments: Vec<ExprId>,
        span: Span,
    ) -> Result<ExprId> {
        let fit = |function| self.fit(function, &arguments).map(|fit| (fit.cost, function));
        let best = overloads.iter().copied().filter_map(fit).min();
        let is_builtin = || LIBRARY.definitions.contains_key(&name.text);
        match (overloads, best) {
            (_, Some((cost, function))) if cost == 0 || !is_builtin() => {
                return self.direct_call(function, arguments, span);
            }
            (&[only], _) if !self.tree[only].is_overloadable => return self.direct_call(only, arguments, span),
            _ => {}
        }

        let call = match self.primitive_call(&name.text, &arguments, span)? {
            Some(call) => call,
            None if !is_builtin() && is_clang_function(&name.text) => self.clang_call(&name.text, &arguments, span)?,
            None if is_builtin() => self.named_library_call(&name.text, &arguments, span)?,
            None if overloads.is_empty() => return Err(self.unknown(name, "function")),
            None => return Err(self.no_overload(&name.text, &arguments, span)),
        };
        Ok(self.as_value(call, span))
    }

    fn direct_call(&mut self, function: FunctionId, arguments: Vec<ExprId>, span: Span) -> Result<ExprId> {
        let parameters = self.parameter_types(function);
        if parameters.len() != arguments.len() {
            let function = &self.tree[function];
            let message =
                format!("`{}` takes {} argument(s), not {}", function.name, parameters.len(), arguments.len());
            return Err(Diagnostic::error(span, message).note_at(function.span, "declared here"));
        }
        let arguments = arguments.into_iter().zip(parameters).map(|(argument, ty)| self.assigned(argument, ty));
        let arguments = arguments.collect::<Result<_>>()?;
        Ok(self.value(ExprKind::Call(function, arguments), self.result_type(function), span))
    }

    /// A call that the source spells, which the build options may send to another function.
    pub(super) fn named_library_call(&mut self, name: &str, arguments: &[ExprId], span: Span) -> Result<ExprId> {
        let is_rounded_root = name == "sqrt" && matches!(*arguments, [only] if self.rounds_correctly(only));
        self.library_call(if is_rounded_root { "__rounded_root" } else { name }, arguments, span)
    }

    /// Whether the quotient or the root of this operand must be correctly rounded.
    pub(super) fn rounds_correctly(&self, operand: ExprId) -> bool {
        let is_asked = self.math.rounds_correctly && self.context.mode == Mode::Program;
        is_asked && self.ty(operand).element() == Some(Scalar::Float)
    }

    pub(super) fn library_call(&mut self, name: &str, arguments: &[ExprId], span: Span) -> Result<ExprId> {
        let types: Vec<Type> = arguments.iter().map(|&argument| self.ty(argument)).collect();
        self.check_image_access(name, arguments)?;
        let mut candidates = Vec::new();
        for definition in LIBRARY.definitions.get(name).into_iter().flatten() {
            if let Some(instance) = self.deduce(definition, &types) {
                let function = self.signature(instance, span)?;
                candidates.extend(self.fit(function, arguments).map(|fit| (fit, instance)));
            }
        }
        let best = candidates.into_iter().min_by_key(|(fit, instance)| (fit.cost, instance.is_template()));
        let (Fit { lanes, .. }, instance) = best.ok_or_else(|| self.no_overload(name, arguments, span))?;
        let function = self.instantiate(instance, span)?;

        let parameters = self.parameter_types(function);
        let passed = arguments.iter().zip(&parameters).map(|(&argument, &ty)| self.pass(argument, ty, lanes));
        let passed = passed.collect::<Result<Vec<_>>>()?;
        let result = self.result_type(function);
        let call = if lanes > 1 || passed.iter().any(|(_, temporary)| temporary.is_some()) {
            let ty = result.number().map_or(result, |(scalar, own)| Type::Number(scalar, own.max(lanes)));
            self.value(ExprKind::Lifted { function, arguments: passed, lanes }, ty, span)
        } else {
            self.value(
                ExprKind::Call(function, passed.into_iter().map(|(argument, _)| argument).collect()),
                result,
                span,
            )
        };

        // The float type that the call is in is that of its vectors, or else the widest.
        let numbers = || types.iter().filter_map(|ty| ty.number());
        let precision = numbers().filter(|number| number.0.is_float()).max_by_key(|&(scalar, lanes)| (lanes, scalar));
        match (result.element(), precision) {
            (Some(Scalar::Bool), _) => {
                self.truth_value(call, numbers().max_by_key(|it| it.1).map_or(Scalar::Int, |it| it.0))
            }
            (Some(Scalar::Float), Some((scalar, _))) if !parameters.iter().any(|ty| ty.element() == Some(scalar)) => {
                self.convert_lanes(call, scalar)
            }
            _ => Ok(call),
        }
    }

    /// Converts an argument for a function of the library, and gives a pointer its temporary if it needs one.
    fn pass(&mut self, argument: ExprId, parameter: Type, lanes: u8) -> Result<(ExprId, Option<VariableId>)> {
        match (parameter, self.tree.types.pointee(parameter)) {
            (Type::Number(scalar, own), _) => Ok((self.convert(argument, Type::Number(scalar, own.max(lanes)))?, None)),
            (_, Some((result, qualifiers)))
                if self.ty(argument) != parameter && qualifiers == Qualifiers::default() =>
            {
                Ok((argument, Some(self.temporary(result.into(), self.span(argument)))))
            }
            _ => Ok((argument, None)),
        }
    }

    fn fit(&self, function: FunctionId, arguments: &[ExprId]) -> Option<Fit> {
        let parameters = self.parameter_types(function);
        let is_library = self.tree[function].is_library;
        let lifts = is_library && !parameters.iter().chain([&self.result_type(function)]).any(|ty| ty.is_vector());
        let inner = |ty: Type| self.tree.types.pointee(ty).map_or(ty, |(pointee, _)| pointee);
        let widest = arguments.iter().map(|&argument| inner(self.ty(argument)).lanes()).max();
        let lanes = widest.filter(|_| lifts).unwrap_or(1);

        let costs = arguments.iter().zip(&parameters).map(|(&argument, &to)| {
            let from = self.ty(argument);
            match (self.tree.types.pointee(from), self.tree.types.pointee(to)) {
                // The library's pointers to private memory are results, and serve any memory that can be written.
                (Some((Type::Number(a, own), old)), Some((Type::Number(b, 1), new)))
                    if is_library && new == Qualifiers::default() =>
                {
                    let is_writable = !old.is_const && old.space != Space::Constant;
                    (is_writable && own == lanes && (a == b || is_served_by(a, b))).then(|| conversion_cost(a, b))
                }
                (Some((a, old)), Some((b, new))) if old.space == new.space && (a == b || b == Type::Void) => {
                    (new.is_const || !old.is_const).then_some(u32::from(from != to))
                }
                _ => argument_cost(from, to, lanes, is_library),
            }
        });
        let cost = costs.sum::<Option<u32>>().filter(|_| parameters.len() == arguments.len())?;
        Some(Fit { cost, lanes })
    }

    fn check_image_access(&self, name: &str, arguments: &[ExprId]) -> Result<()> {
        let Some(&image) = arguments.first().filter(|_| self.context.mode == Mode::Program) else { return Ok(()) };
        match self.ty(image) {
            Type::Image { writable: false, .. } if name.starts_with("write_") => {
                Err(self.wrong_type(image, "a `write_only` image"))
            }
            Type::Image { writable: true, .. } if name.starts_with("read_") => {
                Err(self.wrong_type(image, "a `read_only` image"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn no_overload(&self, name: &str, arguments: &[ExprId], span: Span) -> Diagnostic {
        let types: Vec<String> = arguments.iter().map(|&argument| self.type_name(self.ty(argument))).collect();
        let error = Diagnostic::error(span, format!("`{name}` cannot take ({})", types.join(", ")));
        if name == "abs" { error.help("use `fabs` for floats") } else { error }
    }
}

/// Whether the library's functions on `to` stand in for those on `from`.
fn is_served_by(from: Scalar, to: Scalar) -> bool {
    from.is_float() && to == Scalar::Float
}

fn argument_cost(from: Type, to: Type, lanes: u8, is_library: bool) -> Option<u32> {
    const BROADCAST: u32 = 16;
    match (from, to) {
        (Type::Number(a, 1), Type::Number(b, width)) => Some(conversion_cost(a, b) + BROADCAST * u32::from(width > 1)),
        (Type::Number(a, own), Type::Number(b, width)) if own == width.max(lanes) => {
            (a == b || (is_library && is_served_by(a, b))).then(|| conversion_cost(a, b))
        }
        (Type::Image { kind: a, .. }, Type::Image { kind: b, .. }) if is_library => (a == b).then_some(0),
        (Type::Sampler, Type::INT) if is_library => Some(0),
        _ => (from == to).then_some(0),
    }
}

/// Ranks conversions by what they may lose.
fn conversion_cost(from: Scalar, to: Scalar) -> u32 {
    match (from.is_float(), to.is_float()) {
        _ if from == to => 0,
        (false, false) if to == from.promoted() => 1,
        (true, true) if to == Scalar::Float => 1,
        (false, false) if to.size() > from.size() => 2,
        (false, false) if to.size() == from.size() => 3,
        (false, false) => 4,
        (false, true) if to == Scalar::Float => 5,
        (_, true) => 6,
        (true, false) => 12,
    }
}

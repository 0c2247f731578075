//! Declarations and definitions of functions, and the rules for a kernel's signature.

use super::declarator::{Declarator, Parameter};
use super::scope::Symbol;
use super::specifier::Specifiers;
use super::{Mode, Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::front::token::Token;
use crate::front::tree::{Function, FunctionId, Stmt};
use crate::front::types::{Space, Type};

impl Parser<'_> {
    /// Declares a function, or finds its earlier declaration.
    pub(super) fn declare_function(
        &mut self,
        name: &Token,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Result<FunctionId> {
        let new = self.new_function(name, declarator)?;
        let mut overloads = match self.context.scopes.symbols.get_outermost(&name.text) {
            None => Vec::new(),
            Some(Symbol::Functions(overloads)) => overloads.clone(),
            Some(other) => return Err(self.redeclared(name, other)),
        };
        let same = overloads.iter().copied().find(|&old| self.parameter_types(old) == self.parameter_types(new));
        let may_add = |&old: &FunctionId| self.tree[old].is_overloadable || self.tree[new].is_overloadable;
        let function = match same {
            Some(old) if self.result_type(old) == self.result_type(new) => old,
            None if overloads.iter().all(may_add) => {
                overloads.push(new);
                self.context.scopes.symbols.insert_outermost(&name.text, Symbol::Functions(overloads));
                new
            }
            _ => {
                let error =
                    Diagnostic::error(name.span, format!("`{}` is already declared with other types", name.text));
                return Err(error.note_at(self.tree[same.unwrap_or(overloads[0])].span, "first declared here"));
            }
        };

        if specifiers.is_kernel {
            self.check_kernel_signature(name, declarator);
        }
        self.linkage.note_function(function, specifiers);
        let function_data = &mut self.tree[function];
        function_data.is_kernel |= specifiers.is_kernel;
        function_data.required_group_size =
            declarator.attributes.required_group_size.or(function_data.required_group_size);
        function_data.group_size_hint = declarator.attributes.group_size_hint.or(function_data.group_size_hint);
        function_data.vector_hint = declarator.attributes.vector_hint.or(function_data.vector_hint);
        Ok(function)
    }

    pub(super) fn new_function(&mut self, name: &Token, declarator: &Declarator) -> Result<FunctionId> {
        let result = declarator.qualified.ty;
        if matches!(result, Type::Array(_)) {
            return Err(Diagnostic::error(name.span, "a function cannot return an array"));
        }
        if result != Type::Void {
            self.complete(result, name.span)?;
        }
        let parameters = declarator.parameters.iter().flatten();
        let function = Function {
            name: name.text.clone(),
            span: name.span,
            parameters: parameters.map(|it| self.new_variable(it.name, it.span, it.qualified)).collect(),
            result: self.new_variable(None, name.span, result.into()),
            body: None,
            is_kernel: false,
            is_overloadable: declarator.attributes.is_overloadable,
            is_library: self.context.mode == Mode::Library,
            required_group_size: None,
            group_size_hint: None,
            vector_hint: None,
        };
        Ok(self.tree.add_function(function))
    }

    /// Parses the body, which the cursor is at.
    pub(super) fn define_function(
        &mut self,
        function: FunctionId,
        name: &Token,
        declarator: &Declarator,
    ) -> Result<()> {
        if self.tree[function].body.is_some() {
            let error = Diagnostic::error(name.span, format!("`{}` is already defined", name.text));
            return Err(error.note_at(self.tree[function].span, "first defined here"));
        }
        self.tree[function].span = name.span;
        self.context.function = Some(function);
        let parsed = self.scoped(|parser| {
            // The definition's names and qualifiers replace those of any prototype.
            for (index, parameter) in declarator.parameters.iter().flatten().enumerate() {
                let variable = parser.new_variable(parameter.name, parameter.span, parameter.qualified);
                parser.tree[function].parameters[index] = variable;
                if let Some(name) = parameter.name {
                    parser.declare(name, Symbol::Variable(variable))?;
                }
            }
            parser.with_labels(Self::block_items)
        });
        self.context.function = None;

        let (body, variables) = parsed?;
        self.tree[function].body = Some(self.tree.add_statement(Stmt::Block { variables, body }));
        if self.tree[function].is_kernel {
            self.tree.kernels.push(function);
        }
        Ok(())
    }

    pub(super) fn parameter_types(&self, function: FunctionId) -> Vec<Type> {
        self.tree[function].parameters.iter().map(|&parameter| self.tree[parameter].ty).collect()
    }

    pub(super) fn result_type(&self, function: FunctionId) -> Type {
        self.tree[self.tree[function].result].ty
    }

    /// These errors are only logged, so that the body is checked too.
    fn check_kernel_signature(&mut self, name: &Token, declarator: &Declarator) {
        if declarator.qualified.ty != Type::Void {
            let error = Diagnostic::error(name.span, "a kernel must return `void`");
            self.log.report(error.help("write the result to a `global` buffer"));
        }
        if declarator.attributes.is_overloadable {
            self.log.report(Diagnostic::error(name.span, "a kernel cannot be `overloadable`"));
        }
        for &Parameter { span, qualified, .. } in declarator.parameters.iter().flatten() {
            let message = match (qualified.ty, self.tree.types.pointee(qualified.ty)) {
                (_, Some((_, qualifiers))) if qualifiers.space == Space::Private => {
                    "a kernel's pointer must point to `global`, `constant` or `local` memory"
                }
                (_, Some((Type::Pointer(_), _))) => "a kernel cannot take a pointer to a pointer",
                (Type::BOOL | Type::Event, _) => "a kernel cannot take a `bool` or an `event_t`",
                _ => continue,
            };
            self.log.report(Diagnostic::error(span, message));
        }
    }
}

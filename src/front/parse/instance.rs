//! Parses a function of the library for one choice of its template types, when a call first needs it.

use std::mem::replace;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::Cursor;
use super::declarator::Declarator;
use super::scope::Symbol;
use super::{Context, Mode, Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::library::{Definition, LIBRARY, Template};
use crate::front::token::Token;
use crate::front::tree::FunctionId;
use crate::front::types::{Scalar, Type};
use crate::ir::ImageType;

#[derive(Default)]
pub struct Instances {
    signatures: FxHashMap<Instance, FunctionId>,
    /// Those whose bodies have been parsed, or are being parsed.
    defined: FxHashSet<Instance>,
}

/// A definition with types for its templates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instance {
    start: usize,
    integer: Option<Scalar>,
    /// The lanes of `V`.
    floats: Option<u8>,
    image: Option<ImageType>,
}

impl Instance {
    pub fn is_template(self) -> bool {
        self.integer.is_some() || self.floats.is_some()
    }
}

impl<'a> Parser<'a> {
    /// The instance of a definition that could take arguments of these types.
    pub(super) fn deduce(&self, definition: &Definition, arguments: &[Type]) -> Option<Instance> {
        if definition.parameters.len() != arguments.len() {
            return None;
        }
        let (mut integer, mut floats, mut image): (Option<(u8, Scalar)>, _, _) = (None, None, None);
        for (template, &ty) in definition.parameters.iter().zip(arguments) {
            let Some(template) = template else { continue };
            if let (Template::Image, Type::Image { kind, .. }) = (template, ty) {
                image = Some(kind);
                continue;
            }
            let (scalar, lanes) = self.tree.types.pointee(ty).map_or(ty, |pointee| pointee.0).number()?;
            let scalar = if scalar == Scalar::Bool { Scalar::Int } else { scalar };
            match (template, integer) {
                (Template::Image, _) => return None,
                (Template::Floats, _) => floats = floats.max(Some(lanes)),
                (Template::Integer, _) if scalar.is_float() => return None,
                (Template::Integer, Some((1, other))) if lanes == 1 && other != scalar => {
                    integer = Some((1, scalar.max(other).promoted()));
                }
                (Template::Integer, _) => integer = integer.max(Some((lanes, scalar))),
            }
        }
        Some(Instance { start: definition.start, integer: integer.map(|(_, scalar)| scalar), floats, image })
    }

    /// The function, perhaps still without its body.
    pub(super) fn signature(&mut self, instance: Instance, call: Span) -> Result<FunctionId> {
        if let Some(&function) = self.instances.signatures.get(&instance) {
            return Ok(function);
        }
        let function = self.in_library(instance, call, Self::new_function)?;
        self.instances.signatures.insert(instance, function);
        Ok(function)
    }

    pub(super) fn instantiate(&mut self, instance: Instance, call: Span) -> Result<FunctionId> {
        let function = self.signature(instance, call)?;
        if self.instances.defined.insert(instance) {
            self.in_library(instance, call, |parser, name, declarator| {
                parser.define_function(function, name, declarator)
            })?;
        }
        Ok(function)
    }

    /// Parses the head of an instance, and goes on with `rest`.
    fn in_library<T>(
        &mut self,
        instance: Instance,
        call: Span,
        rest: impl FnOnce(&mut Self, &Token, &Declarator<'a>) -> Result<T>,
    ) -> Result<T> {
        let mut context = Context { mode: Mode::Library, ..Context::default() };
        let templates = [
            ("T", instance.integer.map(|scalar| Type::Number(scalar, 1))),
            ("U", instance.integer.map(|scalar| Type::Number(scalar.unsigned(), 1))),
            ("V", instance.floats.map(|lanes| Type::Number(Scalar::Float, lanes))),
            ("I", instance.image.map(|kind| Type::Image { kind, writable: false })),
        ];
        for (name, ty) in templates.into_iter().filter_map(|(name, ty)| Some((name, ty?))) {
            context.scopes.symbols.insert(&name.into(), Symbol::Typedef(ty.into()));
        }
        context.scopes.symbols.insert(&"__FAST".into(), Symbol::Enumerator(Type::INT, self.math.is_fast.into()));

        let cursor = Cursor::new(&LIBRARY.tokens[instance.start..]);
        let outer = (replace(&mut self.cursor, cursor), replace(&mut self.context, context));
        let parsed = self.specifiers().and_then(|specifiers| {
            let declarator = self.declarator(&specifiers)?;
            let name = self.declared_name(&declarator)?;
            rest(self, name, &declarator)
        });
        (self.cursor, self.context) = outer;
        parsed.map_err(|error| match self.context.mode {
            Mode::Library => error,
            _ => Diagnostic::error(call, "this built-in cannot be compiled").help(error.render(&LIBRARY.sources)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Parser;
    use crate::diagnostic::{Diagnostics, Span};
    use crate::front::library::{LIBRARY, Template};
    use crate::front::log::Log;
    use crate::front::token::Token;
    use crate::front::types::Type;
    use crate::ir::ImageType;

    #[test]
    fn every_definition_compiles_for_every_type() {
        let (tokens, mut log) = ([Token::end(Span::default())], Log::default());
        let mut parser = Parser::new(&tokens, &mut log);
        let integers = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];
        let floats = ["float", "float2", "float3", "float4"];
        for definition in LIBRARY.definitions.values().flatten() {
            for (index, integer) in integers.into_iter().enumerate() {
                let name = |template: &Option<Template>| match template {
                    Some(Template::Floats) => floats[index % floats.len()],
                    Some(Template::Image) => ImageType::ALL[index % ImageType::ALL.len()].name(),
                    _ => integer,
                };
                let arguments: Vec<_> = definition.parameters.iter().filter_map(|it| Type::named(name(it))).collect();
                let instance = parser.deduce(definition, &arguments).unwrap();
                if let Err(error) = parser.instantiate(instance, Span::default()) {
                    panic!("{}", Diagnostics::new(&LIBRARY.sources, [&error]));
                }
            }
        }
    }
}

//! Declarators: the name in a declaration, with the pointers, arrays and parameters around it.

use super::attribute::Attributes;
use super::record::check_extent;
use super::specifier::{Qualified, Specifiers, is_name};
use super::{Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::token::Token;
use crate::front::types::{Array, Layout, Qualifiers, Scalar, Space, Type};

pub struct Declarator<'a> {
    pub name: Option<&'a Token>,
    /// For a function, its result.
    pub qualified: Qualified,
    /// `Some` for a function.
    pub parameters: Option<Vec<Parameter<'a>>>,
    /// With those of the specifiers.
    pub attributes: Attributes,
}

pub struct Parameter<'a> {
    pub name: Option<&'a Token>,
    pub span: Span,
    pub qualified: Qualified,
}

enum Derivation<'a> {
    Pointer(Qualifiers),
    Array(Option<u64>),
    Function(Vec<Parameter<'a>>),
}

impl<'a> Parser<'a> {
    /// The name may be left out, as it is in a cast.
    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Result<Declarator<'a>> {
        let start = self.cursor.peek().span;
        let mut declarator =
            Declarator { name: None, qualified: specifiers.base, parameters: None, attributes: specifiers.attributes };
        let derivations = self.derivations(&mut declarator)?;
        let span = self.cursor.span_from(start);
        if let Some(lanes) = declarator.attributes.lanes.take() {
            declarator.qualified.ty = match declarator.qualified.ty {
                Type::Number(scalar, 1) if scalar != Scalar::Bool => Type::Number(scalar, lanes),
                _ => return Err(Diagnostic::error(span, "`ext_vector_type` makes a vector of a scalar type")),
            };
        }
        for derivation in derivations {
            if declarator.parameters.is_some() {
                return Err(Diagnostic::error(span, "OpenCL C has no pointers to functions"));
            }
            let Qualified { ty, qualifiers, .. } = declarator.qualified;
            check_extent(0, self.tree.types.derivations(ty) as u32 + 1, span)?;
            match derivation {
                Derivation::Pointer(own) => {
                    let ty = self.tree.types.pointer_to(ty, qualifiers);
                    declarator.qualified = Qualified { ty, qualifiers: own, align: 0 };
                }
                Derivation::Array(length) => declarator.qualified.ty = self.array_type(ty, length, span)?,
                Derivation::Function(parameters) => declarator.parameters = Some(parameters),
            }
        }
        Ok(declarator)
    }

    /// declarator = { "*" qualifiers } [ name | "(" declarator ")" ] { suffix } attributes
    ///
    /// Returns what is to be applied to the base type, in order.
    fn derivations(&mut self, declarator: &mut Declarator<'a>) -> Result<Vec<Derivation<'a>>> {
        let mut derivations = Vec::new();
        while self.cursor.eat("*") {
            let mut qualifiers = Qualifiers::default();
            self.qualifiers(&mut qualifiers, &mut declarator.attributes)?;
            derivations.push(Derivation::Pointer(qualifiers));
        }

        let mut inner = Vec::new();
        let second = self.cursor.peek_second();
        if self.cursor.is("(") && !second.is(")") && !self.starts_type(second) {
            self.cursor.advance();
            inner = self.nested(|parser| parser.derivations(declarator))?;
            self.cursor.expect(")")?;
        } else if is_name(self.cursor.peek()) && !self.is_at_attribute() {
            declarator.name = Some(self.cursor.advance());
        }

        let mut suffixes = Vec::new();
        while let Some(suffix) = self.nested(Self::suffix)? {
            suffixes.push(suffix);
        }
        self.attributes(&mut declarator.attributes)?;
        derivations.extend(suffixes.into_iter().rev().chain(inner));
        Ok(derivations)
    }

    /// suffix = "[" qualifiers [ constant-expression ] "]" | "(" [ "void" | parameter { "," parameter } ] ")"
    fn suffix(&mut self) -> Result<Option<Derivation<'a>>> {
        if self.cursor.eat("(") {
            if self.cursor.is("void") && self.cursor.peek_second().is(")") {
                self.cursor.advance();
            }
            return Ok(Some(Derivation::Function(self.list_until(")", Self::parameter)?)));
        }
        if !self.cursor.eat("[") {
            return Ok(None);
        }
        self.cursor.eat("static");
        self.qualifiers(&mut Qualifiers::default(), &mut Attributes::default())?;
        self.cursor.eat("static");
        if self.cursor.eat("]") {
            return Ok(Some(Derivation::Array(None)));
        }
        let length = self.conditional()?;
        let Some(length) = self.fold(length).and_then(|length| u64::try_from(length).ok()) else {
            let error = Diagnostic::error(self.span(length), "the length of an array must be a positive constant");
            return Err(error.help("use a macro, which the build option `-D` can set"));
        };
        self.cursor.expect("]")?;
        Ok(Some(Derivation::Array(Some(length))))
    }

    /// parameter = specifiers declarator
    fn parameter(&mut self) -> Result<Parameter<'a>> {
        let start = self.cursor.peek().span;
        if self.cursor.is("...") {
            return Err(Diagnostic::error(start, "OpenCL C has no variadic functions"));
        }
        let (name, mut qualified) = self.object_declarator()?;
        let span = name.map_or(self.cursor.span_from(start), |name| name.span);
        if let Some(array) = self.tree.types.array(qualified.ty) {
            qualified = self.tree.types.pointer_to(array.element, qualified.qualifiers).into();
        }
        if matches!(qualified.ty, Type::Image { .. }) {
            qualified.qualifiers.space = Space::Private;
        }
        if qualified.qualifiers.space != Space::Private {
            let error = Diagnostic::error(span, "a parameter itself cannot have an address space");
            return Err(error.help("to pass a buffer, declare a pointer, as in `global float *x`"));
        }
        self.complete(qualified.ty, span)?;
        Ok(Parameter { name, span, qualified })
    }

    /// type-name = specifiers declarator
    pub(super) fn type_name_in_source(&mut self) -> Result<Qualified> {
        match self.nested(Self::object_declarator)? {
            (Some(name), _) => Err(Diagnostic::error(name.span, format!("expected `)`, found `{}`", name.text))),
            (None, qualified) => Ok(qualified),
        }
    }

    fn object_declarator(&mut self) -> Result<(Option<&'a Token>, Qualified)> {
        let start = self.cursor.peek().span;
        let specifiers = self.specifiers()?;
        let declarator = self.declarator(&specifiers)?;
        if declarator.parameters.is_some() {
            return Err(Diagnostic::error(self.cursor.span_from(start), "OpenCL C has no pointers to functions"));
        }
        Ok((declarator.name, declarator.qualified))
    }

    pub(super) fn declared_name(&self, declarator: &Declarator<'a>) -> Result<&'a Token> {
        declarator.name.ok_or_else(|| self.cursor.expected("a name"))
    }

    pub(super) fn name(&mut self) -> Result<&'a Token> {
        if is_name(self.cursor.peek()) { Ok(self.cursor.advance()) } else { Err(self.cursor.expected("a name")) }
    }

    pub(super) fn array_type(&mut self, element: Type, length: Option<u64>, span: Span) -> Result<Type> {
        let layout = self.complete(element, span)?;
        if layout.size == 0 {
            return Err(Diagnostic::error(span, "the elements of an array cannot be empty"));
        }
        check_extent(length.unwrap_or(1).saturating_mul(layout.size.into()), layout.depth + 1, span)?;
        Ok(self.tree.types.array_of(Array { element, length: length.map(|length| length as u32) }))
    }

    /// The layout of a type that must have one.
    pub(super) fn complete(&self, ty: Type, span: Span) -> Result<Layout> {
        let unknown = || Diagnostic::error(span, format!("the size of `{}` is not known", self.type_name(ty)));
        self.tree.types.layout(ty).ok_or_else(unknown)
    }

    /// list = [ item { "," item } ] close
    pub(super) fn list_until<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(close) {
            if !items.is_empty() && !self.cursor.eat(",") {
                return Err(self.cursor.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}

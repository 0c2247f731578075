//! Structs, unions and enums, laid out as OpenCL lays them out.

use rustc_hash::FxHashSet;

use super::attribute::Attributes;
use super::scope::Symbol;
use super::specifier::{Qualified, is_name};
use super::{Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::limits;
use crate::front::token::Token;
use crate::front::types::{Array, Layout, Member, RecordId, Scalar, Space, Type};

/// A member whose offset is not yet known.
struct Declared<'a> {
    name: Option<&'a Token>,
    qualified: Qualified,
    layout: Layout,
    attributes: Attributes,
}

impl<'a> Parser<'a> {
    /// record = ( "struct" | "union" ) attributes [ name ] [ "{" { members } "}" attributes ]
    pub(super) fn record(&mut self) -> Result<Type> {
        let keyword = self.cursor.advance();
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let id = self.record_tag(keyword)?;
        if !self.cursor.eat("{") {
            return Ok(Type::Record(id));
        }

        let mut members = Vec::new();
        while !self.cursor.eat("}") {
            self.cursor.eat("__extension__");
            if !self.cursor.eat(";") && !self.static_assertion()? {
                self.members(&mut members)?;
            }
        }
        self.attributes(&mut attributes)?;
        let mut names = FxHashSet::default();
        if let Some(name) = members.iter().filter_map(|member| member.name).find(|name| !names.insert(&name.text)) {
            return Err(Diagnostic::error(name.span, format!("there is already a member `{}`", name.text)));
        }
        self.lay_out(id, &members, attributes, keyword.span)?;
        Ok(Type::Record(id))
    }

    /// Finds the record that a tag names, or declares a new one.
    fn record_tag(&mut self, keyword: &Token) -> Result<RecordId> {
        let is_union = keyword.is("union");
        let Some(tag) = self.tag()? else { return Ok(self.tree.types.declare_record(None, is_union)) };
        let tags = &mut self.context.scopes.tags;
        let declares = self.cursor.is("{") || self.cursor.is(";");
        match if declares { tags.get_here(&tag.text) } else { tags.get(&tag.text) } {
            Some(&Type::Record(id)) if self.tree.types.record(id).is_union == is_union => Ok(id),
            Some(_) => Err(Diagnostic::error(tag.span, format!("`{}` is not a {}", tag.text, keyword.text))),
            None => {
                let id = self.tree.types.declare_record(Some(format!("{} {}", keyword.text, tag.text)), is_union);
                tags.insert(&tag.text, Type::Record(id));
                Ok(id)
            }
        }
    }

    fn tag(&mut self) -> Result<Option<&'a Token>> {
        match self.cursor.peek() {
            tag if is_name(tag) => Ok(Some(self.cursor.advance())),
            open if open.is("{") => Ok(None),
            _ => Err(self.cursor.expected("a name or `{`")),
        }
    }

    /// members = specifiers [ declarator { "," declarator } ] ";"
    fn members(&mut self, members: &mut Vec<Declared<'a>>) -> Result<()> {
        let start = self.cursor.peek().span;
        let specifiers = self.specifiers()?;
        if self.cursor.eat(";") {
            let qualified = specifiers.base;
            if matches!(qualified.ty, Type::Record(id) if self.tree.types.record(id).name.is_none()) {
                let layout = self.complete(qualified.ty, start)?;
                members.push(Declared { name: None, qualified, layout, attributes: specifiers.attributes });
            }
            return Ok(());
        }
        loop {
            let declarator = self.declarator(&specifiers)?;
            let name = self.declared_name(&declarator)?;
            let refuse = |message| Err(Diagnostic::error(name.span, message));
            if self.cursor.is(":") {
                return refuse("OpenCL C has no bit-fields");
            }
            if declarator.parameters.is_some() || declarator.qualified.qualifiers.space != Space::Private {
                return refuse("a member cannot be a function or have an address space");
            }
            let (mut qualified, attributes) = (declarator.qualified, declarator.attributes);
            // A flexible array member takes no room.
            if let Some(Array { element, length: None }) = self.tree.types.array(qualified.ty)
                && self.cursor.peek_second().is("}")
            {
                qualified.ty = self.array_type(element, Some(0), name.span)?;
            }
            let layout = self.complete(qualified.ty, name.span)?;
            members.push(Declared { name: Some(name), qualified, layout, attributes });
            if !self.cursor.eat(",") {
                return self.cursor.expect(";");
            }
        }
    }

    fn lay_out(&mut self, id: RecordId, declared: &[Declared], attributes: Attributes, span: Span) -> Result<()> {
        let record = self.tree.types.record(id);
        if record.layout.is_some() {
            return Err(Diagnostic::error(span, format!("`{}` is already defined", self.type_name(Type::Record(id)))));
        }
        let (mut members, mut size, mut align, mut depth) = (Vec::new(), 0u64, attributes.align.max(1), 0);
        for Declared { name, qualified, layout, attributes: own } in declared {
            let natural = if qualified.align > 0 { qualified.align } else { layout.align };
            let own_align = if attributes.is_packed || own.is_packed { 1 } else { natural }.max(own.align);
            let offset = if record.is_union { 0 } else { size.next_multiple_of(own_align.into()) };
            (size, align) = (size.max(offset + u64::from(layout.size)), align.max(own_align));
            depth = depth.max(layout.depth + 1);
            members.push(Member {
                name: name.map(|name| name.text.clone()),
                ty: qualified.ty,
                is_const: qualified.qualifiers.is_const,
                offset: offset as u32,
                is_packed: own_align < layout.align,
            });
        }
        // An empty record takes a byte, so that the size of a type bounds the number of its parts.
        let size = check_extent(size.max(1).next_multiple_of(align.into()), depth, span)?;
        let record = self.tree.types.record_mut(id);
        (record.members, record.layout) = (members, Some(Layout { size, align, depth }));
        Ok(())
    }

    /// enum = "enum" attributes [ name ] [ "{" enumerator { "," enumerator } [ "," ] "}" ]
    pub(super) fn enumeration(&mut self) -> Result<Type> {
        self.cursor.advance();
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let tag = self.tag()?;
        if let Some(tag) = tag.filter(|_| !self.cursor.is("{")) {
            let known = self.context.scopes.tags.get(&tag.text).filter(|ty| ty.is_integer());
            return known.copied().ok_or_else(|| self.unknown(tag, "enum"));
        }

        self.cursor.expect("{")?;
        let (mut next, mut least, mut greatest) = (0, 0, 0);
        while !self.cursor.eat("}") {
            let value = self.enumerator(next)?;
            (next, least, greatest) = (value + 1, least.min(value), greatest.max(value));
            if !self.cursor.is("}") {
                self.cursor.expect(",")?;
            }
        }
        self.attributes(&mut attributes)?;

        // As in Clang, the type is unsigned unless a value is negative.
        let sizes =
            [Scalar::Char, Scalar::Short, Scalar::Int].into_iter().skip(if attributes.is_packed { 0 } else { 2 });
        let mut choices = sizes.map(|signed| if least < 0 { signed } else { signed.unsigned() });
        let scalar = choices.find(|scalar| scalar.wrap(least) == least && scalar.wrap(greatest) == greatest);
        let ty = Type::Number(scalar.unwrap_or(Scalar::Long), 1);
        if let Some(tag) = tag {
            self.context.scopes.tags.insert(&tag.text, ty);
        }
        Ok(ty)
    }

    /// enumerator = name [ "=" constant-expression ]
    fn enumerator(&mut self, next: i128) -> Result<i128> {
        let name = self.name()?;
        self.attributes(&mut Attributes::default())?;
        let value = if self.cursor.eat("=") { self.integer_constant()? } else { next };
        let scalar = [Scalar::Int, Scalar::Uint].into_iter().find(|scalar| scalar.wrap(value) == value);
        let scalar = scalar.ok_or_else(|| Diagnostic::error(name.span, "an enumerator must fit in 32 bits"))?;
        self.declare(name, Symbol::Enumerator(Type::Number(scalar, 1), value))?;
        Ok(value)
    }
}

/// Refuses a type that is past a limit, and returns its size.
pub fn check_extent(size: u64, depth: u32, span: Span) -> Result<u32> {
    if size > limits::TYPE_BYTES {
        return Err(Diagnostic::error(span, format!("this type is larger than {} MiB", limits::TYPE_BYTES >> 20)));
    }
    if depth > limits::TYPE_DEPTH {
        return Err(Diagnostic::error(span, format!("this type is nested more than {} deep", limits::TYPE_DEPTH)));
    }
    Ok(size as u32)
}

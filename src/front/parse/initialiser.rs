//! Initialisers, with C99's designators and the braces that it lets a program leave out.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::limits;
use crate::front::token::TokenKind;
use crate::front::tree::{ExprId, ExprKind, VariableId};
use crate::front::types::{Scalar, Space, Type};

/// Values by byte offset.
type Parts = Vec<(u32, ExprId)>;

/// The parts so far, by offset and then by turn, so that a designator finds those that it replaces.
#[derive(Default)]
struct Given {
    parts: BTreeMap<(u32, usize), ExprId>,
    turns: usize,
}

impl Given {
    fn push(&mut self, (offset, value): (u32, ExprId)) {
        self.parts.insert((offset, self.turns), value);
        self.turns += 1;
    }

    fn remove(&mut self, bytes: Range<u32>) {
        while let Some((&key, _)) = self.parts.range((bytes.start, 0)..(bytes.end, 0)).next() {
            self.parts.remove(&key);
        }
    }

    fn in_turn(self) -> Parts {
        let mut parts: Vec<_> = self.parts.into_iter().collect();
        parts.sort_by_key(|&((_, turn), _)| turn);
        parts.into_iter().map(|((offset, _), value)| (offset, value)).collect()
    }
}

/// The elements before the last of a designator's range, which get the same value.
struct Repeat {
    earlier: u32,
    stride: u32,
}

/// An array or record that is being filled.
#[derive(Clone, Copy)]
struct Position {
    ty: Type,
    offset: u32,
    /// The element or member that comes next.
    index: u64,
}

impl Position {
    fn start(ty: Type, offset: u32) -> Position {
        Position { ty, offset, index: 0 }
    }
}

impl Parser<'_> {
    /// Parses a variable's initialiser, which also gives an array without a length its own.
    pub(super) fn initialise(&mut self, variable: VariableId) -> Result<()> {
        let (ty, span) = (self.tree[variable].ty, self.tree[variable].span);
        let open_array = self.tree.types.array(ty).filter(|array| array.length.is_none());
        if open_array.is_none() {
            self.complete(ty, span)?;
        }
        let mut parts = Given::default();
        let length = self.initialiser(ty, 0, &mut parts)?;
        if let Some(array) = open_array {
            self.tree[variable].ty = self.array_type(array.element, Some(length.max(1)), span)?;
        }
        self.set_initialiser(variable, parts.in_turn())
    }

    pub(super) fn set_initialiser(&mut self, variable: VariableId, parts: Parts) -> Result<()> {
        let varying = parts.iter().find(|part| !self.tree[part.1].is_constant).map(|part| self.span(part.1));
        let variable = &mut self.tree[variable];
        if let Some(span) = varying.filter(|_| variable.qualifiers.space == Space::Constant) {
            return Err(Diagnostic::error(span, "a `constant` variable must be initialised with constants"));
        }
        variable.is_constant = variable.qualifiers.is_const && varying.is_none();
        variable.initialiser = Some(parts);
        Ok(())
    }

    /// initialiser = assignment-expression | "{" [ item { "," item } [ "," ] ] "}"
    ///
    /// Returns how many elements it gives, if the type is an array.
    fn initialiser(&mut self, ty: Type, offset: u32, parts: &mut Given) -> Result<u64> {
        if self.is_string_for(ty) {
            return self.string_initialiser(ty, offset, parts);
        }
        let start = self.cursor.peek().span;
        if !self.cursor.eat("{") {
            let value = self.assignment()?;
            parts.push((offset, self.assigned(value, ty)?));
            return Ok(1);
        }

        let mut length = 0;
        if ty.is_vector() {
            let mut components = Vec::new();
            self.items(|parser| parser.assignment().map(|component| components.push(component)))?;
            if !components.is_empty() {
                parts.push((offset, self.vector(ty, components, self.cursor.span_from(start))?));
            }
        } else if ty.is_aggregate() && !self.is_string_for(ty) {
            let mut path = vec![Position::start(ty, offset)];
            self.items(|parser| {
                parser.item(&mut path, parts)?;
                length = length.max(path[0].index + u64::from(path.len() > 1));
                Ok(())
            })?;
        } else {
            self.items(|parser| {
                if length > 0 {
                    return Err(parser.too_many(ty));
                }
                length = parser.initialiser(ty, offset, parts)?;
                Ok(())
            })?;
        }
        Ok(length)
    }

    fn items(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        while !self.cursor.eat("}") {
            self.nested(&mut item)?;
            if !self.cursor.is("}") && !self.cursor.eat(",") {
                return Err(self.cursor.expected("`,` or `}`"));
            }
        }
        Ok(())
    }

    /// item = [ designator { designator } "=" ] initialiser
    ///
    /// `path` leads from the aggregate whose braces these are, through those whose braces were left out.
    fn item(&mut self, path: &mut Vec<Position>, parts: &mut Given) -> Result<()> {
        let is_designated = self.cursor.is(".") || self.cursor.is("[");
        let range = if is_designated { self.designators(path)? } else { None };
        let (mut ty, mut offset) = loop {
            match self.part(path[path.len() - 1]) {
                Some(part) => break part,
                None if path.len() == 1 => return Err(self.too_many(path[0].ty)),
                None => {
                    path.pop();
                    self.step(path);
                }
            }
        };

        let (start, first_turn) = (self.cursor.peek().span, parts.turns);
        if self.cursor.is("{") {
            if is_designated {
                parts.remove(offset..offset + self.tree.types.size(ty));
            }
            self.initialiser(ty, offset, parts)?;
        } else {
            let is_string = self.cursor.peek().kind == TokenKind::String;
            let value = if is_string { None } else { Some(self.assignment()?) };
            while ty.is_aggregate() && value.map_or(!self.is_string_for(ty), |value| self.ty(value) != ty) {
                path.push(Position::start(ty, offset));
                (ty, offset) = self.part(Position::start(ty, offset)).ok_or_else(|| self.too_many(ty))?;
            }
            match value {
                Some(value) => parts.push((offset, self.assigned(value, ty)?)),
                None => drop(self.initialiser(ty, offset, parts)?),
            }
        }
        if let Some(Repeat { earlier, stride }) = range {
            let bytes = offset..offset + self.tree.types.size(ty);
            let own = parts.parts.range((bytes.start, 0)..(bytes.end, 0)).filter(|(key, _)| key.1 >= first_turn);
            let own: Parts = own.map(|(key, &value)| (key.0, value)).collect();
            if own.iter().any(|part| !self.tree[part.1].is_constant && !self.is_variable(part.1)) {
                let span = self.cursor.span_from(start);
                return Err(Diagnostic::error(span, "a range of elements takes a constant or a variable"));
            }
            self.spend(earlier as usize * own.len().max(1), start)?;
            for back in (1..=earlier).map(|count| count * stride) {
                parts.remove(bytes.start - back..bytes.end - back);
                own.iter().for_each(|&(at, value)| parts.push((at - back, value)));
            }
        }
        self.step(path);
        Ok(())
    }

    /// designator = "." name | "[" constant-expression [ "..." constant-expression ] "]"
    ///
    /// The path leads to the last element of a range.
    fn designators(&mut self, path: &mut Vec<Position>) -> Result<Option<Repeat>> {
        let mut range = None;
        let mut inside = (path[0].ty, path[0].offset);
        path.truncate(1);
        let mut designated = Vec::new();
        while !self.cursor.eat("=") {
            let start = self.cursor.peek().span;
            let indices: Option<Vec<u64>> = if self.cursor.eat("[") {
                let (first, last) = self.constant_range()?;
                self.cursor.expect("]")?;
                if let Some(array) = self.tree.types.array(inside.0).filter(|_| first != last) {
                    let repeat = Repeat { earlier: (last - first) as u32, stride: self.tree.types.size(array.element) };
                    if range.replace(repeat).is_some() {
                        return Err(Diagnostic::error(start, "a designator can have only one range"));
                    }
                }
                let index = u64::try_from(last).ok().filter(|_| (0..=last).contains(&first));
                index.filter(|_| matches!(inside.0, Type::Array(_))).map(|index| vec![index])
            } else {
                self.cursor.expect(".")?;
                let name = self.name()?;
                let members = self.tree.types.find_member(inside.0, &name.text);
                members.map(|members| members.iter().map(|member| member.0 as u64).collect())
            };
            let (span, outer) = (self.cursor.span_from(start), inside.0);
            let absent = || Diagnostic::error(span, format!("`{}` has no such part", self.type_name(outer)));
            for index in indices.ok_or_else(absent)? {
                let position = Position { ty: inside.0, offset: inside.1, index };
                inside = self.part(position).ok_or_else(absent)?;
                designated.push(position);
            }
        }
        *path = designated;
        Ok(range)
    }

    /// The type and offset of what comes next at a position, unless it is full.
    fn part(&self, Position { ty, offset, index }: Position) -> Option<(Type, u32)> {
        if let Type::Record(id) = ty {
            let member = self.tree.types.record(id).members.get(usize::try_from(index).ok()?)?;
            return Some((member.ty, offset + member.offset));
        }
        let array = self.tree.types.array(ty)?;
        let size = self.tree.types.size(array.element);
        let room = array.length.map_or(limits::TYPE_BYTES / u64::from(size), u64::from);
        (index < room).then(|| (array.element, offset + index as u32 * size))
    }

    /// Moves past the part that was just filled. A union holds only one.
    fn step(&self, path: &mut [Position]) {
        if let Some(position) = path.last_mut() {
            position.index = match position.ty {
                Type::Record(id) if self.tree.types.record(id).is_union => u32::MAX.into(),
                _ => position.index + 1,
            };
        }
    }

    /// Whether evaluating it again does no more than read the same variable.
    fn is_variable(&self, mut value: ExprId) -> bool {
        while let ExprKind::Convert(operand) = self.tree[value].kind {
            value = operand;
        }
        matches!(self.tree[value].kind, ExprKind::Variable(_))
    }

    fn too_many(&self, ty: Type) -> Diagnostic {
        let (span, name) = (self.cursor.peek().span, self.type_name(ty));
        match self.tree.types.array(ty) {
            Some(array) if array.length.is_none() => {
                Diagnostic::error(span, format!("this `{name}` is larger than {} MiB", limits::TYPE_BYTES >> 20))
            }
            _ => Diagnostic::error(span, format!("too many values for `{name}`")),
        }
    }

    fn is_string_for(&self, ty: Type) -> bool {
        let element = self.tree.types.array(ty).map(|array| array.element);
        self.cursor.peek().kind == TokenKind::String
            && matches!(element, Some(Type::Number(Scalar::Char | Scalar::Uchar, 1)))
    }

    fn string_initialiser(&mut self, ty: Type, offset: u32, parts: &mut Given) -> Result<u64> {
        let too_long = self.too_many(ty);
        let (bytes, span) = self.string()?;
        let room = self.tree.types.layout(ty).map_or(limits::TYPE_BYTES, |layout| layout.size.into());
        if bytes.len() as u64 > room {
            return Err(too_long);
        }
        self.characters(&bytes, offset, span).into_iter().for_each(|part| parts.push(part));
        Ok(bytes.len() as u64 + 1)
    }

    pub(super) fn characters(&mut self, bytes: &[u8], offset: u32, span: Span) -> Parts {
        let character = Type::Number(Scalar::Uchar, 1);
        (offset..).zip(bytes).map(|(offset, &byte)| (offset, self.integer(byte.into(), character, span))).collect()
    }
}

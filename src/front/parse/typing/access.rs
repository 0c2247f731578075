//! The ways to name an object or a part of one: `*`, `&`, `[]`, members and swizzles.

use crate::diagnostic::{Diagnostic, Span};
use crate::front::parse::{Mode, Parser, Result};
use crate::front::token::Token;
use crate::front::tree::{ExprId, ExprKind};
use crate::front::types::{Member, Qualifiers, Type};

impl Parser<'_> {
    pub(in crate::front::parse) fn dereference(&mut self, pointer: ExprId, span: Span) -> Result<ExprId> {
        let pointer = self.decayed(pointer);
        let pointee = self.tree.types.pointee(self.ty(pointer));
        let (ty, qualifiers) = pointee.ok_or_else(|| self.wrong_type(pointer, "a pointer"))?;
        Ok(self.place(ExprKind::Deref(pointer), ty, qualifiers, span))
    }

    pub(in crate::front::parse) fn address_of(&mut self, place: ExprId, span: Span) -> Result<ExprId> {
        if matches!(self.tree[place].kind, ExprKind::Swizzle(..)) {
            return Err(Diagnostic::error(span, "the components of a vector have no address"));
        }
        let qualifiers = self.tree[place].place.ok_or_else(|| Diagnostic::error(span, "this has no address"))?;
        let pointer = self.tree.types.pointer_to(self.ty(place), qualifiers);
        Ok(self.value(ExprKind::AddressOf(place), pointer, span))
    }

    pub(in crate::front::parse) fn subscript(&mut self, base: ExprId, index: ExprId, span: Span) -> Result<ExprId> {
        let (base, index) = (self.decayed(base), self.decayed(index));
        let (base, index) = if self.ty(index).is_pointer() { (index, base) } else { (base, index) };
        if !self.ty(index).is_integer() {
            return Err(self.wrong_type(index, "an integer"));
        }
        let pointer = match self.ty(base) {
            Type::Pointer(_) => base,
            // Clang lets a program index a vector. The library's templates index scalars too.
            Type::Number(scalar, lanes) if lanes > 1 || self.context.mode == Mode::Library => {
                let (vector, qualifiers) = self.in_memory(base)?;
                let pointer = self.tree.types.pointer_to(Type::Number(scalar, 1), qualifiers);
                self.value(ExprKind::AddressOf(vector), pointer, span)
            }
            _ => return Err(self.wrong_type(base, "an array or a pointer")),
        };
        let element = self.offset(pointer, index, span)?;
        self.dereference(element, span)
    }

    pub(in crate::front::parse) fn member(&mut self, object: ExprId, name: &Token, span: Span) -> Result<ExprId> {
        let ty = self.ty(object);
        let absent = || Diagnostic::error(name.span, format!("`{}` has no member `{}`", self.type_name(ty), name.text));
        if let Type::Number(scalar, lanes @ 2..) = ty {
            let picked = swizzle(&name.text, lanes).ok_or_else(absent)?;
            let ty = Type::Number(scalar, picked.len() as u8);
            let part = self.value(ExprKind::Swizzle(object, picked), ty, span);
            self.tree[part].place = self.tree[object].place;
            return Ok(part);
        }
        let Some(path) = self.tree.types.find_member(ty, &name.text) else {
            return Err(if ty.is_pointer() { absent().help("use `->` on a pointer") } else { absent() });
        };
        let path: Vec<Member> = path.into_iter().map(|(_, member)| member.clone()).collect();
        let (mut record, mut qualifiers) = self.in_memory(object)?;
        for Member { ty, is_const, offset, is_packed, .. } in path {
            qualifiers.is_const |= is_const;
            record = self.place(ExprKind::Member { record, offset, is_packed }, ty, qualifiers, span);
        }
        Ok(record)
    }

    /// The object itself if it has an address, and otherwise a read-only copy that has one.
    fn in_memory(&mut self, object: ExprId) -> Result<(ExprId, Qualifiers)> {
        let (ty, span) = (self.ty(object), self.span(object));
        if let Some(qualifiers) = self.tree[object].place
            && !matches!(self.tree[object].kind, ExprKind::Swizzle(..))
        {
            return Ok((object, qualifiers));
        }
        let copy = self.temporary(ty.into(), span);
        self.tree[copy].qualifiers.is_const = true;
        self.set_initialiser(copy, vec![(0, object)])?;
        Ok((self.initialised(copy, span), self.tree[copy].qualifiers))
    }
}

/// The lanes that a name picks from a vector. The halves of three lanes are those of four.
pub fn swizzle(name: &str, lanes: u8) -> Option<Vec<u8>> {
    let padded = lanes.next_power_of_two();
    let spelt = |letters: &str, alphabet: &str| -> Option<Vec<u8>> {
        letters
            .chars()
            .map(|letter| alphabet.find(letter).map(|lane| lane as u8).filter(|&lane| lane < lanes))
            .collect()
    };
    let picked = match name {
        "lo" => (0..padded / 2).collect(),
        "hi" => (padded / 2..padded).collect(),
        "even" => (0..padded).step_by(2).collect(),
        "odd" => (1..padded).step_by(2).collect(),
        _ if name.starts_with(['s', 'S']) => spelt(&name[1..].to_ascii_lowercase(), "0123456789abcdef")?,
        _ => spelt(name, "xyzw").or_else(|| spelt(name, "rgba"))?,
    };
    [1, 2, 3, 4, 8, 16].contains(&picked.len()).then_some(picked)
}

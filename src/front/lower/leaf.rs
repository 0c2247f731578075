//! Takes types apart into scalars. A value of any type is a list of leaves, one for each field of the type.
//!
//! An integer narrower than 32 bits is held at its own value, so a `char` is sign-extended. A `half` is its bits.

use std::rc::Rc;

use super::pointer::Pointer;
use super::{Lowering, Result};
use crate::front::types::{RecordId, Scalar, Space, Type, Types};
use crate::ir::{self, Graph, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf {
    Number(Value),
    Pointer(Pointer),
    /// A slot that has not been written. Where paths meet, it yields to whatever the other path has.
    Unset(Kind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number(Scalar),
    Pointer(Space),
}

/// One scalar of a type.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub offset: u32,
    pub kind: Kind,
    /// Whether it may lie off its natural alignment.
    pub is_packed: bool,
}

impl Kind {
    pub fn size(self) -> u32 {
        match self {
            Kind::Number(scalar) => scalar.size(),
            Kind::Pointer(_) => 4,
        }
    }
}

impl Field {
    pub fn lane(scalar: Scalar, lane: u8) -> Field {
        Field { offset: scalar.size() * u32::from(lane), kind: Kind::Number(scalar), is_packed: false }
    }

    pub fn end(self) -> u32 {
        self.offset + self.kind.size()
    }

    /// The same bytes, with an address in place of a pointer.
    pub fn as_number(self) -> Field {
        if let Kind::Pointer(_) = self.kind { Field { kind: Kind::Number(Scalar::Uint), ..self } } else { self }
    }

    pub fn moved(self, by: u32) -> Field {
        Field { offset: self.offset + by, ..self }
    }
}

impl Leaf {
    /// The leaf, or zero if it is unset.
    pub fn or_zero(self, graph: &mut Graph) -> Leaf {
        match self {
            Leaf::Unset(Kind::Number(scalar)) => Leaf::Number(graph.constant(held_in(scalar), 0)),
            Leaf::Unset(Kind::Pointer(_)) => Leaf::Pointer(Pointer::null(graph)),
            leaf => leaf,
        }
    }

    pub fn number(self) -> Value {
        match self {
            Leaf::Number(value) => value,
            _ => unreachable!("the parser has checked that this is a number"),
        }
    }

    pub fn pointer(self) -> Pointer {
        match self {
            Leaf::Pointer(pointer) => pointer,
            _ => unreachable!("the parser has checked that this is a pointer"),
        }
    }
}

/// The IR type that holds a scalar. A `double` can be a member of a struct that is copied.
pub fn held_in(scalar: Scalar) -> ir::Type {
    match scalar {
        Scalar::Bool => ir::Type::Bool,
        Scalar::Float => ir::Type::F32,
        Scalar::Long | Scalar::Ulong | Scalar::Double => ir::Type::I64,
        _ => ir::Type::I32,
    }
}

impl Lowering<'_> {
    /// The fields of a type, by rising offset.
    pub(super) fn fields(&mut self, ty: Type) -> Result<Rc<[Field]>> {
        if let Some(fields) = self.layouts.get(&ty) {
            return Ok(fields.clone());
        }
        let types: &Types = &self.tree.types;
        let single = |kind| vec![Field { offset: 0, kind, is_packed: false }];
        let fields = match (ty, types.array(ty)) {
            (Type::Number(scalar, lanes), _) => (0..lanes).map(|lane| Field::lane(scalar, lane)).collect(),
            (Type::Pointer(_) | Type::Image { .. }, _) => {
                single(Kind::Pointer(types.pointee(ty).map_or(Space::Global, |to| to.1.space)))
            }
            (Type::Sampler | Type::Event, _) => single(Kind::Number(Scalar::Int)),
            (Type::Record(id), _) => self.record_fields(id)?,
            (_, Some(array)) => {
                let (element, size) = (self.fields(array.element)?, types.size(array.element));
                let starts = (0..array.length.unwrap_or(0)).map(|index| index * size);
                starts.flat_map(|start| element.iter().map(move |field| field.moved(start))).collect()
            }
            _ => Vec::new(),
        };
        self.spend(fields.len())?;
        Ok(self.layouts.entry(ty).or_insert(fields.into()).clone())
    }

    fn record_fields(&mut self, id: RecordId) -> Result<Vec<Field>> {
        let record = self.tree.types.record(id);
        let mut fields = Vec::new();
        for member in &record.members {
            let own = self.fields(member.ty)?;
            self.spend(own.len())?;
            let placed =
                |field: &Field| Field { is_packed: field.is_packed || member.is_packed, ..field.moved(member.offset) };
            fields.extend(own.iter().map(placed));
        }
        let (Some(layout), Some(first)) = (record.layout.filter(|_| record.is_union), fields.first()) else {
            return Ok(fields);
        };
        // Members of different kinds share plain bits, because not every pattern survives as a float on a GPU.
        let is_uniform = fields.iter().all(|field| field.kind == first.kind && !field.is_packed);
        let kind = if is_uniform { first.kind } else { Kind::Number(Scalar::unsigned_of_size(layout.align.min(4))) };
        Ok((0..layout.size)
            .step_by(kind.size() as usize)
            .map(|offset| Field { offset, kind, is_packed: false })
            .collect())
    }

    pub(super) fn zeros(&mut self, fields: &[Field]) -> Vec<Leaf> {
        fields.iter().map(|field| Leaf::Unset(field.kind).or_zero(&mut self.graph)).collect()
    }

    /// `condition ? then : otherwise`.
    pub(super) fn select(&mut self, condition: Value, then: Leaf, otherwise: Leaf) -> Leaf {
        match (then, otherwise) {
            (leaf, Leaf::Unset(_)) | (Leaf::Unset(_), leaf) => leaf,
            (Leaf::Pointer(a), Leaf::Pointer(b)) => Leaf::Pointer(self.select_pointer(condition, a, b)),
            _ => Leaf::Number(self.graph.select(condition, then.number(), otherwise.number())),
        }
    }

    pub(super) fn select_all(&mut self, condition: Value, then: &[Leaf], otherwise: &[Leaf]) -> Vec<Leaf> {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.select(condition, then, otherwise)).collect()
    }
}

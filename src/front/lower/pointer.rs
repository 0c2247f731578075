//! Pointers. A pointer is a byte offset into one of a known set of objects, and has an address only when asked for one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arithmetic;
use super::{Lowering, Result};
use crate::diagnostic::Diagnostic;
use crate::front::tree::{Operator, VariableId};
use crate::front::types::Scalar;
use crate::ir::{Binary, Graph, Input, ParamId, Value, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Object {
    Null,
    /// A buffer, an image or `local` memory.
    Param(ParamId),
    Variable(VariableId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub origin: OriginId,
    /// The number of the object that it points into. See [`Origins::number`].
    pub which: Value,
    pub offset: Value,
}

/// What is known of a pointer before the kernel runs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The objects that it may point into, sorted.
    pub objects: Rc<[Object]>,
    /// Whether it may lead into a packed struct, and so be unaligned.
    pub is_packed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OriginId(u32);

impl OriginId {
    pub const NULL: OriginId = OriginId(0);
}

/// The origins so far. Equal ones have equal ids.
pub struct Origins {
    list: Vec<Origin>,
    ids: FxHashMap<Origin, OriginId>,
}

impl Default for Origins {
    fn default() -> Origins {
        let mut origins = Origins { list: Vec::new(), ids: FxHashMap::default() };
        origins.only(Object::Null);
        origins
    }
}

impl Origins {
    pub fn get(&self, id: OriginId) -> &Origin {
        &self.list[id.0 as usize]
    }

    pub fn union(&mut self, a: OriginId, b: OriginId) -> OriginId {
        if a == b {
            return a;
        }
        let (a, b) = (self.get(a), self.get(b));
        let mut objects = [&*a.objects, &*b.objects].concat();
        objects.sort();
        objects.dedup();
        self.intern(Origin { objects: objects.into(), is_packed: a.is_packed || b.is_packed })
    }

    pub fn packed(&mut self, id: OriginId) -> OriginId {
        self.intern(Origin { is_packed: true, ..self.get(id).clone() })
    }

    /// A number that stands for an object at run time. The null object's is 0.
    fn number(&mut self, object: Object) -> u32 {
        self.only(object).0
    }

    pub fn only(&mut self, object: Object) -> OriginId {
        self.intern(Origin { objects: [object].into(), is_packed: false })
    }

    fn intern(&mut self, origin: Origin) -> OriginId {
        *self.ids.entry(origin).or_insert_with_key(|origin| {
            self.list.push(origin.clone());
            OriginId(self.list.len() as u32 - 1)
        })
    }
}

impl Pointer {
    pub fn null(graph: &mut Graph) -> Pointer {
        Pointer { origin: OriginId::NULL, which: graph.int(0), offset: graph.int(0) }
    }

    pub fn moved(self, graph: &mut Graph, bytes: u32) -> Pointer {
        Pointer { offset: graph.binary_int(Binary::Add, self.offset, bytes), ..self }
    }
}

impl Lowering<'_> {
    pub(super) fn pointer_to(&mut self, object: Object) -> Pointer {
        let (origin, which) = (self.origins.only(object), self.origins.number(object));
        Pointer { origin, which: self.graph.int(which), offset: self.graph.int(0) }
    }

    pub(super) fn select_pointer(&mut self, condition: Value, a: Pointer, b: Pointer) -> Pointer {
        if let Some(truth) = self.graph.as_bool(condition) {
            return if truth { a } else { b };
        }
        // Following a null pointer is undefined, so its offset matters only to comparisons, which ignore it.
        let offset = match (a.origin, b.origin) {
            (OriginId::NULL, origin) if origin != OriginId::NULL => b.offset,
            (origin, OriginId::NULL) if origin != OriginId::NULL => a.offset,
            _ => self.graph.select(condition, a.offset, b.offset),
        };
        Pointer {
            origin: self.origins.union(a.origin, b.origin),
            which: self.graph.select(condition, a.which, b.which),
            offset,
        }
    }

    /// The objects that a pointer can be followed into, each with the condition under which it is the one.
    pub(super) fn objects(&mut self, pointer: Pointer) -> Vec<(Object, Value)> {
        let objects = self.origins.get(pointer.origin).objects.clone();
        let objects = objects.strip_prefix(&[Object::Null]).unwrap_or(&objects);
        let condition = |&object| match objects {
            [_] => (object, self.graph.bool(true)),
            _ => (object, self.graph.binary_int(Binary::Eq, pointer.which, self.origins.number(object))),
        };
        objects.iter().map(condition).collect()
    }

    /// Whether the host passes the object, as it does not pass `local` memory or a private array.
    pub(super) fn is_buffer(&self, object: Object) -> bool {
        matches!(object, Object::Param(param) if self.params[param.index()].kind.local_element().is_none() && self.private_array(param).is_none())
    }

    /// The host may pass null for a buffer.
    pub(super) fn is_null(&mut self, pointer: Pointer) -> Value {
        let mut is_null = self.graph.binary_int(Binary::Eq, pointer.which, 0);
        for (object, condition) in self.objects(pointer) {
            if let Object::Param(param) = object
                && self.is_buffer(object)
            {
                let is_given = self.graph.input(Input::Argument { param, offset: 0, width: Width::Byte });
                let is_absent = self.graph.binary_int(Binary::Eq, is_given, 0);
                let is_absent = self.graph.and(condition, is_absent);
                is_null = self.graph.or(is_null, is_absent);
            }
        }
        is_null
    }

    /// Two numbers that differ as the pointers do. Two parameters may be given the same buffer, which only their
    /// addresses show.
    pub(super) fn positions_of(&mut self, a: Pointer, b: Pointer) -> Result<(Value, Value, Scalar)> {
        let (own, other) = (&self.origins.get(a.origin).objects, &self.origins.get(b.origin).objects);
        if own.iter().any(|object| *object != Object::Null && other.contains(object)) {
            return Ok((a.offset, b.offset, Scalar::Int));
        }
        Ok((self.address_of(a)?, self.address_of(b)?, Scalar::Uint))
    }

    pub(super) fn compare_pointers(&mut self, operator: Operator, a: Pointer, b: Pointer) -> Result<Value> {
        if !matches!(operator, Operator::Equal | Operator::NotEqual) {
            let (a, b, scalar) = self.positions_of(a, b)?;
            return Ok(arithmetic::binary(&mut self.graph, operator, scalar, a, b));
        }
        let both = self.origins.union(a.origin, b.origin);
        let objects = self.origins.get(both).objects.clone();
        let has_addresses = objects.iter().filter(|object| matches!(object, Object::Param(_))).count() > 1;
        if has_addresses && a.which != b.which {
            let (a, b) = (self.address_of(a)?, self.address_of(b)?);
            return Ok(arithmetic::binary(&mut self.graph, operator, Scalar::Uint, a, b));
        }
        let same_object = self.graph.binary(Binary::Eq, a.which, b.which);
        let same_offset = self.graph.binary(Binary::Eq, a.offset, b.offset);
        let mut equal = self.graph.and(same_object, same_offset);
        if objects.contains(&Object::Null) {
            let (a_is_null, b_is_null) = (self.is_null(a), self.is_null(b));
            let both_are_null = self.graph.and(a_is_null, b_is_null);
            equal = self.graph.or(equal, both_are_null);
        }
        Ok(if operator == Operator::Equal { equal } else { self.graph.not(equal) })
    }

    pub(super) fn no_addresses(&self, message: &str) -> Diagnostic {
        self.error(message).label("an address has no meaning outside its launch").help("use an index instead")
    }
}

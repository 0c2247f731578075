//! Casts between pointers and integers.
//!
//! An object gets an address when the kernel asks for one: a buffer's comes with the launch, and a variable's, or
//! that of `local` memory, is a constant. An integer that becomes a pointer again is traced to the buffers whose addresses it was computed from. Where
//! that fails, it is compared with the address of everything that the kernel casts to an integer.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::leaf::{Field, Kind, Leaf};
use super::pointer::{Object, OriginId, Pointer};
use super::{Lowering, Result};
use crate::diagnostic::Diagnostic;
use crate::front::types::Space;
use crate::ir::{Binary, FIRST_BUFFER_ADDRESS, Input, Linear, Op, Storage, Value};

/// The largest alignment that a variable can ask for.
const VARIABLE_ALIGNMENT: u32 = 1 << 16;

#[derive(Default)]
pub struct Addresses {
    /// The objects that have been cast to an integer, in this try at the kernel or an earlier one.
    exposed: BTreeMap<Object, Space>,
    /// How many were exposed when an integer was first compared with them all.
    searched: Option<usize>,
    /// The first cast that found no object.
    untraced: Option<Diagnostic>,
    variables: FxHashMap<Object, u32>,
    /// The bytes that the variables' addresses cover.
    taken: u32,
    /// For each value of the graph so far.
    sources: Vec<Source>,
}

impl Addresses {
    /// Whether an integer was compared with too few objects. A loop can bring it an address that is taken further on.
    pub fn were_missed(&self) -> bool {
        self.searched.is_some_and(|count| count < self.exposed.len())
    }

    pub fn check(&self) -> Result<()> {
        self.untraced.clone().map_or(Ok(()), Err)
    }

    pub fn for_another_try(self) -> Addresses {
        Addresses { exposed: self.exposed, ..Addresses::default() }
    }
}

/// Whose addresses an integer is computed from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    None,
    /// What `local` memory holds, or a loop's variable that does not start as an address. It may be one, but where it
    /// meets another it is taken for an offset.
    Hidden,
    /// Buffers, and null if it may be 0 instead.
    Objects(OriginId),
    Unknown,
}

impl Lowering<'_> {
    pub(super) fn address_of(&mut self, pointer: Pointer) -> Result<Value> {
        let (mut start, objects) = (self.graph.int(0), self.objects(pointer));
        for &(object, condition) in &objects {
            let own = self.start_of(object)?;
            start = self.graph.select(condition, own, start);
        }
        let address = self.graph.binary(Binary::Add, start, pointer.offset);
        if objects.is_empty() || !self.origins.get(pointer.origin).objects.contains(&Object::Null) {
            return Ok(address);
        }
        let (is_null, zero) = (self.graph.binary_int(Binary::Eq, pointer.which, 0), self.graph.int(0));
        Ok(self.graph.select(is_null, zero, address))
    }

    pub(super) fn pointer_to_integer(&mut self, pointer: Pointer, space: Space) -> Result<Value> {
        let objects = self.objects(pointer);
        self.addresses.exposed.extend(objects.into_iter().map(|(object, _)| (object, space)));
        self.address_of(pointer)
    }

    /// A leaf as it is kept where only numbers can be.
    pub(super) fn as_address(&mut self, field: Field, leaf: Leaf) -> Result<Leaf> {
        let Kind::Pointer(space) = field.kind else { return Ok(leaf) };
        self.pointer_to_integer(leaf.pointer(), space).map(Leaf::Number)
    }

    pub(super) fn as_addresses(&mut self, fields: &[Field], leaves: &[Leaf]) -> Result<Vec<Leaf>> {
        fields.iter().zip(leaves).map(|(&field, &leaf)| self.as_address(field, leaf)).collect()
    }

    pub(super) fn as_pointers(&mut self, fields: &[Field], words: Vec<Leaf>) -> Result<Vec<Leaf>> {
        let restore = |(field, word): (&Field, Leaf)| match field.kind {
            Kind::Pointer(space) => self.integer_to_pointer(word.number(), space).map(Leaf::Pointer),
            Kind::Number(_) => Ok(word),
        };
        fields.iter().zip(words).map(restore).collect()
    }

    pub(super) fn integer_to_pointer(&mut self, address: Value, space: Space) -> Result<Pointer> {
        if self.graph.as_const(address) == Some(0) {
            return Ok(Pointer::null(&mut self.graph));
        }
        // As a plain sum, it has no address that only cancels another.
        let address = Linear::of(&self.graph, address).build(&mut self.graph);
        let source = self.source(address);
        if let Source::Objects(origin) = source {
            return match *self.origins.get(origin).objects.clone() {
                [only] => self.pointer_at(only, address),
                ref several => self.search(several, address),
            };
        }

        self.addresses.searched.get_or_insert(self.addresses.exposed.len());
        let exposed = &self.addresses.exposed;
        let is_possible = |&object: &Object| source != Source::None || !self.is_buffer(object);
        let objects: Vec<Object> =
            exposed.iter().filter(|it| *it.1 == space).map(|it| *it.0).filter(is_possible).collect();
        if objects.is_empty() {
            let error = self.no_addresses("this integer is not computed from a pointer, so it cannot become one");
            self.addresses.untraced.get_or_insert(error);
        }
        self.search(&objects, address)
    }

    /// A pointer into the object that starts last at or before an address.
    fn search(&mut self, objects: &[Object], address: Value) -> Result<Pointer> {
        self.spend(objects.len())?;
        let (mut found, mut latest) = (Pointer::null(&mut self.graph), self.graph.int(0));
        for &object in objects {
            let (start, pointer) = (self.start_of(object)?, self.pointer_at(object, address)?);
            let (is_later, is_beyond) =
                (self.graph.binary(Binary::LtU, latest, start), self.graph.binary(Binary::LtU, address, start));
            let is_reached = self.graph.not(is_beyond);
            let is_better = self.graph.and(is_later, is_reached);
            (found, latest) =
                (self.select_pointer(is_better, pointer, found), self.graph.select(is_better, start, latest));
        }
        Ok(found)
    }

    fn pointer_at(&mut self, object: Object, address: Value) -> Result<Pointer> {
        let start = self.start_of(object)?;
        let offset = Linear::of(&self.graph, address).plus(&Linear::of(&self.graph, start), -1).build(&mut self.graph);
        Ok(Pointer { offset, ..self.pointer_to(object) })
    }

    fn start_of(&mut self, object: Object) -> Result<Value> {
        let size = match object {
            Object::Null => return Ok(self.graph.int(0)),
            Object::Param(param) if self.is_buffer(object) => return Ok(self.graph.input(Input::address(param))),
            // No `local` memory is as large.
            Object::Param(param) => self.private_array(param).unwrap_or(VARIABLE_ALIGNMENT - 1),
            Object::Variable(variable) => self.tree.types.size(self.tree[variable].ty),
        };
        let taken = &mut self.addresses.taken;
        let start = *self.addresses.variables.entry(object).or_insert_with(|| {
            // The gap keeps the end of one variable apart from the start of the next.
            let start = (*taken + 1).next_multiple_of(VARIABLE_ALIGNMENT);
            *taken = start + size;
            start
        });
        if *taken >= FIRST_BUFFER_ADDRESS {
            return Err(self.error("too many variables have their addresses cast to integers"));
        }
        Ok(self.graph.int(start))
    }

    fn source(&mut self, address: Value) -> Source {
        for value in self.graph.values().skip(self.addresses.sources.len()) {
            let source = self.source_from_operands(value);
            self.addresses.sources.push(source);
        }
        self.addresses.sources[address.index()]
    }

    fn source_from_operands(&mut self, value: Value) -> Source {
        let (node, Addresses { sources, exposed, .. }) = (self.graph[value], &self.addresses);
        let of = |operand: Value| sources[operand.index()];
        let (a, b) = match node.op {
            Op::Input(input @ Input::Argument { param, .. })
                if input == Input::address(param) && exposed.contains_key(&Object::Param(param)) =>
            {
                return Source::Objects(self.origins.only(Object::Param(param)));
            }
            Op::Carried(id, index) | Op::Result(id, index) => {
                let init = self.graph[id].variables.get(index as usize).map(|variable| of(variable.init));
                return if matches!(init, Some(Source::None | Source::Hidden)) {
                    Source::Hidden
                } else {
                    Source::Unknown
                };
            }
            Op::Load { storage: Storage::Param(param), .. } if !self.is_buffer(Object::Param(param)) => {
                return Source::Hidden;
            }
            Op::Unary(_) => return of(node.args[0]),
            Op::Binary(_) => (node.args[0], node.args[1]),
            Op::Select => (node.args[1], node.args[2]),
            _ => return Source::None,
        };
        let has_zero = self.graph.as_const(a) == Some(0) || self.graph.as_const(b) == Some(0);
        match (of(a), of(b)) {
            (Source::Unknown, _) | (_, Source::Unknown) => Source::Unknown,
            (Source::Objects(a), Source::Objects(b)) => Source::Objects(self.origins.union(a, b)),
            (Source::Objects(one), _) | (_, Source::Objects(one)) => match node.op {
                Op::Select if has_zero => Source::Objects(self.origins.union(one, OriginId::NULL)),
                Op::Select => Source::Unknown,
                _ => Source::Objects(one),
            },
            (Source::None, Source::None) => Source::None,
            _ => Source::Hidden,
        }
    }
}

//! Writes a column's tree as the OpenCL C statements that compute one of its elements.

use std::rc::Rc;

use super::column::{Axis, Column, Kind};
use super::element::Type;
use super::function::{Call, Content};
use super::shape::Shape;
use super::unit::{Passed, Signature, Unit};
use crate::RawBuffer;

/// A position, as `int` expressions. It changes form only when it must, since one direction divides.
pub enum Position {
    Index(String),
    Cell([String; 2]),
}

/// The body of one C function.
pub struct Body<'a> {
    unit: &'a mut Unit,
    statements: String,
    variables: usize,
}

impl Body<'_> {
    pub fn new(unit: &mut Unit) -> Body<'_> {
        Body { unit, statements: String::new(), variables: 0 }
    }

    pub fn returning(self, value: &str) -> String {
        format!("{{\n{}    return {value};\n}}\n", self.statements)
    }

    /// An expression for the element at a position, which is inside the column.
    pub fn element(&mut self, column: &Column, position: &Position) -> String {
        let (ty, shape) = (column.ty(), column.shape());
        let name = self.unit.type_name(ty);
        let value = match column.kind() {
            Kind::Stored(buffer) => format!("{}[{}]", self.pointer(ty, buffer), self.index(position, shape)),
            Kind::Zero => self.assemble(ty, &["0".into()]),
            Kind::Constant(bytes) => self.argument(ty, bytes),
            Kind::Coordinate(axis) => self.cell(position, shape)[*axis].clone(),
            Kind::Map { call, inputs } => {
                let elements = inputs.iter().map(|input| (input.ty(), self.element(input, position))).collect();
                self.call(call, elements)
            }
            Kind::Reshape(source) => {
                let index = self.index(position, shape);
                return self.element(source, &Position::Index(index));
            }
            Kind::View { source, axes } => {
                let cell = self.cell(position, shape);
                let moved = [0, 1].map(|axis| self.along(axes[axis], &cell[axis]));
                return self.element(source, &Position::Cell(moved));
            }
            Kind::Gather { source, indices, fallback } => return self.gather(source, indices, fallback, position),
        };
        self.variable(name, &value)
    }

    /// An expression that calls a user's function on some elements.
    pub fn call(&mut self, call: &Call, elements: Vec<(Type, String)>) -> String {
        let (types, mut arguments): (Vec<_>, Vec<_>) = elements.into_iter().unzip();
        let mut operands = vec![];
        for (name, ty, content) in &call.operands {
            let element = self.unit.type_name(*ty);
            let (declared, argument) = match content {
                Content::Bytes(bytes) => (element.into(), self.argument(*ty, bytes)),
                Content::First(buffer) => (element.into(), format!("{}[0]", self.pointer(*ty, buffer))),
                Content::Pointer(buffer) => (pointer_to(element), self.pointer(*ty, buffer)),
            };
            operands.push((declared, Rc::clone(name)));
            arguments.push(argument);
        }
        let elements = types.into_iter().map(|ty| self.unit.type_name(ty)).collect();
        let function = self.unit.function(&call.code, Signature { result: call.result, elements, operands });
        format!("{function}({})", arguments.join(", "))
    }

    fn gather(&mut self, source: &Column, indices: &Column, fallback: &Column, position: &Position) -> String {
        let (index, result) = (self.element(indices, position), self.element(fallback, position));
        self.statements += &format!("    if ({index} < (uint){}) {{\n", self.unit.size(source.len()));
        let found = self.element(source, &Position::Index(format!("(int){index}")));
        self.statements += &format!("    {result} = {found};\n    }}\n");
        result
    }

    fn variable(&mut self, ty: &str, value: &str) -> String {
        let name = format!("v{}", self.variables);
        self.variables += 1;
        self.statements += &format!("    {ty} {name} = {value};\n");
        name
    }

    /// If a read changed a buffer's layout, the operators before it would need new shaders in the next frame.
    fn pointer(&mut self, ty: Type, buffer: &RawBuffer) -> String {
        self.unit.parameter(pointer_to(ty.name), Passed::Buffer(buffer.clone().keeping_layout()))
    }

    /// A value goes in as floats, whatever its type: the first few values of an integer would each get a shader.
    fn argument(&mut self, ty: Type, bytes: &[u8]) -> String {
        let word = |chunk: &[u8]| {
            let word = std::array::from_fn(|at| chunk.get(at).copied().unwrap_or(0));
            format!("as_uint({})", self.unit.parameter("float", Passed::Word(word)))
        };
        let words: Vec<_> = bytes.chunks(4).map(word).collect();
        self.assemble(ty, &words)
    }

    /// The value with these words, and zeros after them.
    fn assemble(&mut self, Type { name, size, .. }: Type, words: &[String]) -> String {
        let union = format!("union {{ uint words[{}]; {name} value; }}", size.div_ceil(4));
        self.variable(&union, &format!("{{{{{}}}}}", words.join(", "))) + ".value"
    }

    fn index(&mut self, position: &Position, shape: Shape) -> String {
        match position {
            Position::Index(index) => index.clone(),
            Position::Cell([x, _]) if shape.height == 1 => x.clone(),
            Position::Cell([x, y]) => format!("({y} * {} + {x})", self.unit.size(shape.width)),
        }
    }

    fn cell(&mut self, position: &Position, shape: Shape) -> [String; 2] {
        match position {
            Position::Cell(cell) => cell.clone(),
            Position::Index(index) if shape.height == 1 => [index.clone(), "0".into()],
            Position::Index(index) => {
                let width = self.unit.size(shape.width);
                ['%', '/'].map(|operator| self.variable("int", &format!("{index} {operator} {width}")))
            }
        }
    }

    fn along(&mut self, axis: Axis, position: &str) -> String {
        let [start, repeat, step] = [axis.start, axis.repeat, axis.step].map(|size| self.unit.size(size));
        self.variable("int", &format!("{start} + {position} / {repeat} * {step}"))
    }
}

fn pointer_to(element: &str) -> String {
    format!("global const {element} *")
}

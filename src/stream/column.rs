//! An untyped stream of single elements: a tree of lazy operators with buffers at its leaves.

use std::rc::Rc;

use super::element::Type;
use super::function::{Call, Function};
use super::launch::{Launch, Template, template};
use super::shape::Shape;
use crate::{Device, RawBuffer, Result};

/// A tree of more operators than this is computed and stored, which bounds its kernel and every walk over it.
const MOST_FUSED: usize = 128;

const STORE: Template = template!("store.cl");

#[derive(Clone)]
pub struct Column(Rc<Node>);

struct Node {
    device: Device,
    ty: Type,
    shape: Shape,
    /// The operators in the tree, counting a shared one for each use.
    weight: usize,
    kind: Kind,
}

pub enum Kind {
    Stored(RawBuffer),
    Zero,
    /// One value everywhere. It is an argument of the kernel.
    Constant(Rc<[u8]>),
    /// Each element's position along an axis.
    Coordinate(usize),
    /// The inputs have this column's shape.
    Map {
        call: Call,
        inputs: Vec<Column>,
    },
    Reshape(Column),
    View {
        source: Column,
        axes: [Axis; 2],
    },
    /// `fallback` has the elements for the indices that are outside `source`.
    Gather {
        source: Column,
        indices: Column,
        fallback: Column,
    },
}

/// Position `i` of a view is position `start + i / repeat * step` of its source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Axis {
    pub start: usize,
    pub step: usize,
    pub repeat: usize,
}

impl Axis {
    pub const WHOLE: Axis = Axis { start: 0, step: 1, repeat: 1 };
}

impl Kind {
    fn sources(&self) -> Vec<&Column> {
        match self {
            Kind::Stored(_) | Kind::Zero | Kind::Constant(_) | Kind::Coordinate(_) => vec![],
            Kind::Map { inputs, .. } => inputs.iter().collect(),
            Kind::Reshape(source) | Kind::View { source, .. } => vec![source],
            Kind::Gather { source, indices, fallback } => vec![source, indices, fallback],
        }
    }
}

impl Column {
    pub fn new(device: &Device, ty: Type, shape: Shape, kind: Kind) -> Column {
        let weight = 1 + kind.sources().iter().map(|source| source.0.weight).sum::<usize>();
        Column(Rc::new(Node { device: device.clone(), ty, shape, weight, kind }))
    }

    pub fn over(buffer: RawBuffer, ty: Type, shape: Shape) -> Column {
        Column::new(&buffer.device().clone(), ty, shape, Kind::Stored(buffer))
    }

    /// A column on the same device.
    pub fn derive(&self, ty: Type, shape: Shape, kind: Kind) -> Result<Column> {
        let column = Column::new(self.device(), ty, shape, kind);
        if column.0.weight > MOST_FUSED { column.stored() } else { Ok(column) }
    }

    pub fn device(&self) -> &Device {
        &self.0.device
    }

    pub fn ty(&self) -> Type {
        self.0.ty
    }

    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    pub fn len(&self) -> usize {
        self.0.shape.len()
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// Zeros of this column's type.
    pub fn zeros(&self, shape: Shape) -> Column {
        Column::new(self.device(), self.ty(), shape, Kind::Zero)
    }

    /// Each element's position in row-major order.
    pub fn indices(&self) -> Result<Column> {
        self.derive(Type::of::<u32>(), Shape::row(self.len()), Kind::Coordinate(0))?.reshaped(self.shape())
    }

    /// Applies a function to columns of one shape, of which there is at least one.
    pub fn map(inputs: &[Column], function: Function, ty: Type) -> Result<Column> {
        Column::call(inputs, Call::new(function, ty.name)?, ty)
    }

    /// Like [`Column::map`], converting what the call returns to `ty`.
    pub fn call(inputs: &[Column], call: Call, ty: Type) -> Result<Column> {
        inputs[0].derive(ty, inputs[0].shape(), Kind::Map { call, inputs: inputs.to_vec() })
    }

    /// `shape` has as many elements.
    pub fn reshaped(&self, shape: Shape) -> Result<Column> {
        match self.kind() {
            _ if shape == self.shape() => Ok(self.clone()),
            Kind::Stored(buffer) => Ok(Column::over(buffer.clone(), self.ty(), shape)),
            Kind::Reshape(source) => source.reshaped(shape),
            _ => self.derive(self.ty(), shape, Kind::Reshape(self.clone())),
        }
    }

    pub fn flat(&self) -> Result<Column> {
        self.reshaped(Shape::row(self.len()))
    }

    pub fn view(&self, shape: Shape, axes: [Axis; 2]) -> Result<Column> {
        self.derive(self.ty(), shape, Kind::View { source: self.clone(), axes })
    }

    pub fn gather(&self, indices: &Column, fallback: &Column) -> Result<Column> {
        let kind = Kind::Gather { source: self.clone(), indices: indices.clone(), fallback: fallback.clone() };
        self.derive(self.ty(), indices.shape(), kind)
    }

    /// Like [`Column::gather`], with zero for an index that is outside.
    pub fn pick(&self, indices: &Column) -> Result<Column> {
        self.gather(indices, &self.zeros(indices.shape()))
    }

    /// Each element moved one place on, with the first of `first` in the place that is left.
    pub fn shifted(&self, first: &Column) -> Result<Column> {
        self.gather(&Column::map(&[self.indices()?], "x - 1".into(), Type::of::<u32>())?, first)
    }

    /// The elements in a buffer, which is a new one if the column is lazy.
    pub fn buffer(&self) -> Result<RawBuffer> {
        match self.kind() {
            Kind::Stored(buffer) => Ok(buffer.clone()),
            _ => self.copied()?.buffer(),
        }
    }

    pub fn stored(&self) -> Result<Column> {
        Ok(Column::over(self.buffer()?, self.ty(), self.shape()))
    }

    /// The elements as they are now, in a buffer that nothing else can write.
    pub fn copied(&self) -> Result<Column> {
        let copy = Column::allocate(self.device(), self.ty(), self.shape())?;
        self.write_to(&copy.buffer()?).map(|()| copy)
    }

    pub fn allocate(device: &Device, ty: Type, shape: Shape) -> Result<Column> {
        Ok(Column::over(device.zero_bytes(shape.len().saturating_mul(ty.size))?, ty, shape))
    }

    /// `target` has this column's size.
    pub fn write_to(&self, target: &RawBuffer) -> Result<()> {
        if let Kind::Stored(buffer) = self.kind() {
            return target.copy_from(0, buffer, ..);
        }
        let mut launch = Launch::new(self.device(), STORE);
        launch.input("IN", self);
        if launch.reads(target) {
            return self.copied()?.write_to(target);
        }
        launch.output("out", self.ty(), target).run(self.shape())
    }
}

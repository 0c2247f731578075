//! Brook-style streams: whole-array operators, built as kernels on the crate's public API.
//!
//! ```
//! use fragcl::Device;
//! use fragcl::stream::{Function, Stream};
//!
//! let device = Device::new()?;
//! let x = Stream::upload(&device, &[1.0f32, 2.0, 3.0])?;
//! let y = Stream::upload(&device, &[10.0f32, 20.0, 30.0])?;
//! let saxpy = x.zip(&y)?.map::<f32>(Function::expression("a * x + y").with("a", 2.0f32))?;
//! assert_eq!(saxpy.sum()?.get()?, 72.0);
//! # Ok::<(), fragcl::Error>(())
//! ```
//!
//! A lazy stream is a tree of operators over buffers. Whatever consumes it pastes the tree, as OpenCL C, into its own
//! kernel, so nothing between the buffers and the consumer is stored.

mod cache;
mod column;
mod element;
mod filter;
mod function;
mod fuse;
mod launch;
mod map;
mod names;
mod reduce;
mod refusal;
mod scan;
mod scatter;
mod shape;
mod sort;
mod start;
mod sum;
mod unit;
mod view;

use std::fmt;
use std::marker::PhantomData;

use self::column::Column;
pub use self::element::{Element, Integer, Item, Number};
pub use self::filter::Selection;
pub use self::function::{Function, Operand};
pub use self::reduce::Value;
pub use self::shape::MAX_LEN;
pub use self::sum::Summable;
use crate::{Buffer, Device, Error, Result};

/// Rows of items on a device, or a recipe for them. A 1D stream is one row.
///
/// Maps, zips, gathers and views are lazy: they read their buffers, and report errors in their functions, each time
/// that a result is needed. Reductions, scans and sorts are queued at once. Filters, histograms and scatters also wait
/// for the GPU.
///
/// Operators that do not speak of rows see the items in row-major order. Clones are cheap.
pub struct Stream<T> {
    /// One for each element of an item. They have one shape.
    columns: Vec<Column>,
    item: PhantomData<T>,
}

impl<T: Item> Stream<T> {
    fn of(columns: impl IntoIterator<Item = Column>) -> Self {
        Stream { columns: columns.into_iter().collect(), item: PhantomData }
    }

    /// The first column, which is all of a stream of [`Element`]s.
    fn column(&self) -> &Column {
        &self.columns[0]
    }

    fn each_column(&self, operator: impl FnMut(&Column) -> Result<Column>) -> Result<Self> {
        self.columns.iter().map(operator).collect::<Result<Vec<_>>>().map(Stream::of)
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        self.column().device()
    }

    /// How many items it has.
    pub fn len(&self) -> usize {
        self.column().len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its width and height.
    pub fn shape(&self) -> (usize, usize) {
        (self.column().shape().width, self.column().shape().height)
    }

    /// Computes a lazy stream now and keeps it on the device, so that several consumers do not each compute it.
    pub fn evaluate(&self) -> Result<Self> {
        self.each_column(Column::stored)
    }

    /// All its items, on the host.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        T::read(&self.columns, self.len())
    }
}

impl<T: Element> Stream<T> {
    /// Its items in a new buffer.
    pub fn to_buffer(&self) -> Result<Buffer<T>> {
        let mut buffer = match self.shape() {
            (len, 1) => self.device().zeros(len)?,
            (width, height) => self.device().zeros_2d(width, height)?,
        };
        self.write_to(&mut buffer).map(|()| buffer)
    }

    /// Replaces the contents of a buffer of the same length, which may be one that the stream reads.
    pub fn write_to(&self, buffer: &mut Buffer<T>) -> Result<()> {
        if buffer.len() != self.len() {
            let message = format!("a stream of {} items does not fit a buffer of {}", self.len(), buffer.len());
            return Err(Error::Invalid(message));
        }
        self.column().write_to(buffer.raw())
    }
}

impl<T> Clone for Stream<T> {
    fn clone(&self) -> Self {
        Stream { columns: self.columns.clone(), item: PhantomData }
    }
}

impl<T: Item> fmt::Debug for Stream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream<{}>({})", std::any::type_name::<T>(), self.column().shape())
    }
}

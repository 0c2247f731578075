//! Ways to start a stream: from data, and the iterators, which read no memory.

use super::column::{Column, Kind};
use super::element::Type;
use super::shape::Shape;
use super::{Element, Function, Item, Stream};
use crate::{Buffer, Device, Result};

impl<T: Element> Stream<T> {
    /// A stream with a copy of `data`.
    pub fn upload(device: &Device, data: &[T]) -> Result<Self> {
        Stream::over(&device.upload(data)?)
    }

    /// A stream of a buffer's elements, in its shape. It shares them, so it sees what is written to the buffer later.
    pub fn over(buffer: &Buffer<T>) -> Result<Self> {
        let (width, height) = buffer.shape().unwrap_or((buffer.len(), 1));
        Ok(Stream::of([Column::over(buffer.raw().clone(), Type::of::<T>(), Shape::checked(width, height)?)]))
    }

    /// One value, `len` times.
    pub fn repeat(device: &Device, value: T, len: usize) -> Result<Self> {
        Ok(Stream::of([Column::constant(device, value, Shape::checked(len, 1)?)]))
    }
}

impl Stream<u32> {
    /// The numbers `0..len`.
    pub fn indices(device: &Device, len: usize) -> Result<Self> {
        Ok(Stream::of([Column::new(device, Type::of::<u32>(), Shape::checked(len, 1)?, Kind::Coordinate(0))]))
    }
}

impl Stream<(u32, u32)> {
    /// A 2D stream in which each item is its own column and row.
    pub fn coordinates(device: &Device, width: usize, height: usize) -> Result<Self> {
        let shape = Shape::checked(width, height)?;
        Ok(Stream::of([0, 1].map(|axis| Column::new(device, Type::of::<u32>(), shape, Kind::Coordinate(axis)))))
    }
}

impl Stream<f32> {
    /// `len` evenly spaced numbers from the start of a range, without its end: Brook's `iter`.
    pub fn spaced(device: &Device, range: std::ops::Range<f32>, len: usize) -> Result<Self> {
        let step = (f64::from(range.end) - f64::from(range.start)) / len as f64;
        let line = Function::expression("start + x * step").with("start", range.start).with("step", step as f32);
        Stream::indices(device, len)?.map(line)
    }
}

impl<T: Item> Stream<T> {
    /// Pairs each item with its position in row-major order, which comes first.
    pub fn enumerate(&self) -> Result<Stream<(u32, T)>> {
        Stream::<u32>::of([self.column().indices()?]).zip(self)
    }
}

impl Column {
    pub fn constant<T: Element>(device: &Device, value: T, shape: Shape) -> Column {
        Column::new(device, Type::of::<T>(), shape, Kind::Constant(bytemuck::bytes_of(&value).into()))
    }
}

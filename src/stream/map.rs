//! Operators that work item by item: map, zip and gather.

use super::column::Column;
use super::element::Type;
use super::{Element, Function, Item, Stream};
use crate::{Argument, Arguments, Error, Kernel, ParamKind, Range, Result};

impl<T: Item> Stream<T> {
    /// Applies a function to each item.
    #[track_caller]
    pub fn map<U: Element>(&self, function: impl Into<Function>) -> Result<Stream<U>> {
        Ok(Stream::of([Column::map(&self.columns, function.into(), Type::of::<U>())?]))
    }

    /// Pairs each item with the other stream's. They must have one shape.
    pub fn zip<U: Item>(&self, other: &Stream<U>) -> Result<Stream<(T, U)>> {
        self.column().shape().must_equal(other.column().shape(), "zip")?;
        Ok(Stream::of(self.columns.iter().chain(&other.columns).cloned()))
    }

    /// The items at some positions, in the shape of `indices`. A position past the end gives zeros.
    pub fn gather(&self, indices: &Stream<u32>) -> Result<Self> {
        self.each_column(|column| column.pick(indices.column()))
    }

    /// Runs a whole kernel with a work-item for each item. It is not lazy, and does not fuse.
    ///
    /// The kernel takes a buffer for each element of an item, then the output, then `arguments`. The range has the
    /// stream's shape if the kernel asks for a second id, and is flat otherwise.
    pub fn apply<'a, U: Element>(&self, kernel: &Kernel, arguments: impl Arguments<'a>) -> Result<Stream<U>> {
        let output = Column::allocate(self.device(), Type::of::<U>(), self.column().shape())?;
        let mut buffers = vec![];
        for (position, column) in self.columns.iter().chain([&output]).enumerate() {
            check_parameter(kernel, position, column.ty(), position < T::COUNT)?;
            buffers.push(column.buffer()?);
        }
        let others = arguments.into_list();
        let arguments: Vec<_> = buffers.iter().map(Argument::from).chain(others.as_ref().iter().cloned()).collect();
        let range: Range = if kernel.dimensions() > 1 { self.shape().into() } else { self.len().into() };
        self.device().run(kernel, range, arguments).map(|()| Stream::of([output]))
    }
}

impl<T: Element> Stream<T> {
    /// Like [`Stream::gather`], but a position past the end gives `fallback`.
    pub fn gather_or(&self, indices: &Stream<u32>, fallback: T) -> Result<Self> {
        let fallback = Column::constant(self.device(), fallback, indices.column().shape());
        self.each_column(|column| column.gather(indices.column(), &fallback))
    }
}

impl<A: Item, B: Item> Stream<(A, B)> {
    /// The two halves of each pair.
    pub fn unzip(&self) -> (Stream<A>, Stream<B>) {
        let (first, second) = self.columns.split_at(A::COUNT);
        (Stream::of(first.to_vec()), Stream::of(second.to_vec()))
    }
}

/// The checks that a launch cannot make of an untyped buffer. It reports a missing parameter itself.
fn check_parameter(kernel: &Kernel, position: usize, ty: Type, is_input: bool) -> Result<()> {
    let Some(parameter) = kernel.parameters().get(position) else { return Ok(()) };
    let problem = match &parameter.kind {
        _ if is_input && kernel.writes(position) => "is a stream's input, so the kernel must not write it".into(),
        ParamKind::Buffer { element, .. }
            if element.size as usize != ty.size || element.components.is_some() && element.name != ty.name =>
        {
            format!("points to `{}`, but the stream holds `{}`", element.name, ty.name)
        }
        _ => return Ok(()),
    };
    Err(Error::Argument { kernel: kernel.name().into(), parameter: parameter.name.clone(), problem })
}

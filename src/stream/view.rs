//! Operators that only move positions: shapes, sub-domains, strides and replication.

use std::ops::{Bound, Range, RangeBounds};

use super::column::Axis;
use super::shape::Shape;
use super::{Item, MAX_LEN, Stream};
use crate::{Error, Result};

impl<T: Item> Stream<T> {
    /// The same items in rows of another width.
    pub fn reshape(&self, width: usize, height: usize) -> Result<Self> {
        let shape = Shape::checked(width, height)?;
        if shape.len() != self.len() {
            return Err(Error::Invalid(format!("{} items do not have the shape {width} x {height}", self.len())));
        }
        self.each_column(|column| column.reshaped(shape))
    }

    /// The same items in one row.
    pub fn flatten(&self) -> Result<Self> {
        self.reshape(self.len(), 1)
    }

    /// The items in a range of positions.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        self.flatten()?.slice_2d(range, ..)
    }

    /// The items in a rectangle.
    pub fn slice_2d(&self, columns: impl RangeBounds<usize>, rows: impl RangeBounds<usize>) -> Result<Self> {
        let (width, height) = self.shape();
        let ranges = [within(columns, width)?, within(rows, height)?];
        self.view(ranges.map(|range| (range.len(), Axis { start: range.start, ..Axis::WHOLE })))
    }

    /// The first item, and every `step`th after it.
    pub fn step_by(&self, step: usize) -> Result<Self> {
        self.flatten()?.step_by_2d(step, 1)
    }

    /// Like [`Stream::step_by`], along both axes.
    pub fn step_by_2d(&self, across: usize, down: usize) -> Result<Self> {
        if across == 0 || down == 0 {
            return Err(Error::Invalid("a stream's step must not be 0".into()));
        }
        let (width, height) = self.shape();
        let stepped = |(len, step): (usize, usize)| (len.div_ceil(step), Axis { step: step.min(len), ..Axis::WHOLE });
        self.view([(width, across), (height, down)].map(stepped))
    }

    /// Each item `times` times in a row: `1, 2` becomes `1, 1, 2, 2`.
    pub fn replicate(&self, times: usize) -> Result<Self> {
        self.flatten()?.replicate_2d(times, 1)
    }

    /// Each item as a rectangle of copies.
    pub fn replicate_2d(&self, across: usize, down: usize) -> Result<Self> {
        let (width, height) = self.shape();
        let repeated = |(len, repeat): (usize, usize)| (len.saturating_mul(repeat), Axis { repeat, ..Axis::WHOLE });
        self.view([(width, across), (height, down)].map(repeated))
    }

    /// Takes each axis with its new length.
    fn view(&self, [(width, across), (height, down)]: [(usize, Axis); 2]) -> Result<Self> {
        let shape = Shape::checked(width, height)?;
        // Nothing is read from an empty view, whose repeat may be 0 or too large for a kernel.
        let axes = if shape.len() == 0 { [Axis::WHOLE; 2] } else { [across, down] };
        self.each_column(|column| column.view(shape, axes))
    }
}

/// `range` as a part of `0..len`, by the rules for slices.
fn within(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
    let (places, start) = (&[(); MAX_LEN][..len], range.start_bound().cloned());
    match (places.get((start, Bound::Unbounded)), places.get((start, range.end_bound().cloned()))) {
        (Some(rest), Some(part)) => Ok(len - rest.len()..len - rest.len() + part.len()),
        _ => Err(Error::Invalid(format!("a slice is not inside a stream's {len} places"))),
    }
}

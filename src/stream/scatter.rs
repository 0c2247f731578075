//! Histograms and scatters. Both sort the destinations, so that each can search for what belongs to it.

use super::column::Column;
use super::search::{ranks, searching};
use super::shape::Shape;
use super::sort::Sorted;
use super::{Item, Number, Stream};
use crate::Result;

/// A histogram sorts runs of about this many items for each bin, so its cost for an item does not grow with the length.
const ITEMS_PER_BIN: usize = 4;

impl Stream<u32> {
    /// How many items equal each of `0..bins`. Larger items are not counted.
    pub fn histogram(&self, bins: usize) -> Result<Self> {
        searching("histogram", || {
            let run = Shape::checked(bins, 1)?.len().saturating_mul(ITEMS_PER_BIN).next_power_of_two();
            let run = run.min(self.len()).max(1);
            let sorted = Sorted::new(&self.column().flat()?, u32::LESS.into(), run, false)?;
            let in_runs = ranks(&sorted.keys, run, Shape::checked(bins, self.len().div_ceil(run))?)?;
            with_previous(Stream::<u32>::of([in_runs]).reduce_columns(0, "x + y")?.column())?
                .map::<u32>("x - y")?
                .evaluate()
        })
    }
}

impl<T: Item> Stream<T> {
    /// A copy of `onto` in which each item has replaced the one at its index.
    ///
    /// Of items with one index, the last wins, as in a loop on the host. An index past the end is ignored.
    pub fn scatter(&self, indices: &Stream<u32>, onto: &Self) -> Result<Self> {
        searching("scatter", || {
            self.column().shape().must_equal(indices.column().shape(), "scatter")?;
            let sorted = Sorted::new(&indices.column().flat()?, u32::LESS.into(), self.len(), true)?;
            let ends = ranks(&sorted.keys, self.len(), Shape::row(onto.len()))?.reshaped(onto.column().shape())?;
            let lasts = with_previous(&ends)?.map("x > y ? x - 1 : UINT_MAX")?;
            let sources = Stream::<u32>::of(sorted.order).gather_or(&lasts, u32::MAX)?;
            let placed = |(items, onto): (&Column, _)| items.gather(sources.column(), onto)?.stored();
            self.columns.iter().zip(&onto.columns).map(placed).collect::<Result<Vec<_>>>().map(Stream::of)
        })
    }
}

/// Pairs each count with the one before it, or with 0.
fn with_previous(counts: &Column) -> Result<Stream<(u32, u32)>> {
    Ok(Stream::of([counts.clone(), counts.shifted(&counts.zeros(counts.shape()))?]))
}

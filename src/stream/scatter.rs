//! Histograms and scatters, by atomics: the GPU computes where each item goes, and the host goes through those places.

use super::column::Column;
use super::element::Type;
use super::launch::{Launch, Template, template};
use super::refusal::naming;
use super::shape::Shape;
use super::{Integer, Item, Stream};
use crate::Result;

const HISTOGRAM: Template = template!("histogram.cl");
const LAST: Template = template!("last.cl");

const UINT: Type = Type::of::<u32>();

impl<T: Integer> Stream<T> {
    /// How many items equal each of `0..bins`. Other items are not counted.
    pub fn histogram(&self, bins: usize) -> Result<Stream<u32>> {
        naming("histogram", || {
            let counts = Column::allocate(self.device(), UINT, Shape::checked(bins, 1)?)?;
            Launch::scattering(self.device(), HISTOGRAM)
                .define("ITEM", T::NAME)
                .input("IN", self.column())
                .size("bins", bins)
                .output("counts", UINT, &counts.buffer()?)
                .run(self.column().shape())?;
            Ok(Stream::of([counts]))
        })
    }
}

impl<T: Item> Stream<T> {
    /// A copy of `onto` in which each item has replaced the one at its index.
    ///
    /// Of items with one index, the last wins, as in a loop on the host. An index past the end is ignored.
    pub fn scatter(&self, indices: &Stream<u32>, onto: &Self) -> Result<Self> {
        naming("scatter", || {
            self.column().shape().must_equal(indices.column().shape(), "scatter")?;
            let lasts = Column::allocate(self.device(), UINT, onto.column().shape())?;
            Launch::scattering(self.device(), LAST)
                .input("INDICES", indices.column())
                .size("places", onto.len())
                .output("lasts", UINT, &lasts.buffer()?)
                .run(self.column().shape())?;
            // A place that no item goes to wraps past the end, and so keeps what `onto` has.
            let sources = Column::map(&[lasts], "x - 1".into(), UINT)?;
            let placed = |(items, onto): (&Column, _)| items.gather(&sources, onto)?.stored();
            self.columns.iter().zip(&onto.columns).map(placed).collect::<Result<Vec<_>>>().map(Stream::of)
        })
    }
}

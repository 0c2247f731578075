//! Compaction: a scan counts the items that stay, and each place of the result searches the counts for its item.

use std::fmt;

use super::column::Column;
use super::element::Type;
use super::function::Call;
use super::search::{ranks, searching};
use super::{Element, Function, Item, Stream, Value};
use crate::Result;

/// The items that a filter kept, in their order. How many there are is known only to the device.
pub struct Selection<T> {
    padded: Stream<T>,
    count: Value<u32>,
}

impl<T: Item> Stream<T> {
    /// Keeps the items for which a function that returns `bool` is true.
    #[track_caller]
    pub fn filter(&self, predicate: impl Into<Function>) -> Result<Selection<T>> {
        let predicate = Call::new(predicate.into(), "bool")?;
        searching("filter", || self.select(predicate))
    }

    fn select(&self, predicate: Call) -> Result<Selection<T>> {
        let items = self.flatten()?;
        let kept = Stream::<u32>::of([Column::call(&items.columns, predicate, Type::of::<u32>())?]);
        let counts = kept.inclusive_scan("x + y")?;
        let sources = Stream::of([ranks(counts.column(), items.len(), items.column().shape())?]);
        let count = match items.len().checked_sub(1) {
            Some(last) => counts.slice(last..)?,
            None => Stream::repeat(self.device(), 0, 1)?,
        };
        Ok(Selection { padded: items.gather(&sources)?.evaluate()?, count: Value(count.evaluate()?) })
    }
}

impl<T: Item> Selection<T> {
    /// How many were kept, still on the device.
    pub fn count(&self) -> &Value<u32> {
        &self.count
    }

    /// The kept items and then zeros, as long as the stream that was filtered. Nothing visits the host.
    pub fn padded(&self) -> &Stream<T> {
        &self.padded
    }

    /// Just the kept items. This reads the count, and what follows is translated anew for each length.
    pub fn trimmed(&self) -> Result<Stream<T>> {
        self.padded.slice(..self.count.get()? as usize)
    }

    /// The kept items, on the host.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        T::read(&self.padded.columns, self.count.get()? as usize)
    }
}

impl<T: Element> Selection<T> {
    /// Like [`Selection::padded`], with `padding` in place of the zeros.
    pub fn padded_with(&self, padding: T) -> Result<Stream<T>> {
        let choice = Function::expression("x < count ? y : padding").with("count", &self.count);
        self.padded.enumerate()?.map(choice.with("padding", padding))
    }
}

impl<T: Item> fmt::Debug for Selection<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Selection").field(&self.padded).finish()
    }
}

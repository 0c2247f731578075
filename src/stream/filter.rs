//! Compaction: the GPU computes which items stay, and the host lists them.

use std::fmt;

use super::column::Column;
use super::element::Type;
use super::function::Call;
use super::launch::{Launch, Template, template};
use super::refusal::naming;
use super::shape::Shape;
use super::{Element, Function, Item, Stream, Value};
use crate::Result;

const APPEND: Template = template!("append.cl");

/// The items that a filter kept, in their order.
pub struct Selection<T> {
    padded: Stream<T>,
    count: Value<u32>,
}

impl<T: Item> Stream<T> {
    /// Keeps the items for which a function that returns `bool` is true.
    #[track_caller]
    pub fn filter(&self, predicate: impl Into<Function>) -> Result<Selection<T>> {
        let predicate = Call::new(predicate.into(), "bool")?;
        naming("filter", || self.select(predicate))
    }

    fn select(&self, predicate: Call) -> Result<Selection<T>> {
        let (device, uint) = (self.device(), Type::of::<u32>());
        let count = Column::allocate(device, uint, Shape::row(1))?;
        let padded = self.each_column(|column| Column::allocate(device, column.ty(), Shape::row(self.len())))?;
        let (mut launch, mut stores) = (Launch::scattering(device, APPEND), String::new());
        launch.input("KEPT", &Column::call(&self.columns, predicate, uint)?).output("count", uint, &count.buffer()?);
        for (index, (items, kept)) in self.columns.iter().zip(&padded.columns).enumerate() {
            launch.input(&format!("IN{index}"), items).output(&format!("out{index}"), kept.ty(), &kept.buffer()?);
            stores += &format!("out{index}[at] = IN{index}(x, y); ");
        }
        launch.define("STORES", &stores).run(self.column().shape())?;
        Ok(Selection { padded, count: Value(Stream::of([count])) })
    }
}

impl<T: Item> Selection<T> {
    /// How many were kept, as an operand for functions.
    pub fn count(&self) -> &Value<u32> {
        &self.count
    }

    /// The kept items and then zeros, as long as the stream that was filtered.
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

//! A stable merge sort in which every element gathers.
//!
//! Each round merges pairs of sorted runs. The split of a place in the merged run is how many of the elements before
//! it come from the first run. Splits are found by binary search at wide intervals, then between those, and from each
//! a block of a few elements is merged in sequence. So a round costs a few reads an element, however long the runs.

use super::column::Column;
use super::element::Type;
use super::function::Call;
use super::launch::{Launch, Template, template};
use super::refusal::naming;
use super::shape::Shape;
use super::{Element, Function, Item, Number, Stream};
use crate::Result;

const SPLIT: Template = template!("split.cl");
const MERGE: Template = template!("merge.cl");

/// The intervals at which splits are found. The last is the block that is merged in sequence.
const INTERVALS: [usize; 2] = [32, 4];

/// Keys, and optionally the position that each had at first.
struct Sorted {
    keys: Column,
    order: Option<Column>,
}

impl Sorted {
    /// Sorts a flat column.
    fn new(keys: &Column, less: Function, keeps_order: bool) -> Result<Sorted> {
        let less = Call::new(less, "bool")?;
        let first = Sorted { keys: keys.stored()?, order: keeps_order.then(|| keys.indices()).transpose()? };
        let mut runs = (1..usize::BITS).map(|bit| 1 << bit).take_while(|&run| run < keys.len());
        runs.try_fold(first.merge(&less, 1)?, |sorted, run| sorted.merge(&less, run))
    }

    fn launch(&self, template: Template, less: &Call, run: usize, splits: &Splits) -> Launch<'_> {
        let mut launch = Launch::new(self.keys.device(), template);
        launch
            .input("KEYS", &self.keys)
            .input("SPLITS", &splits.column)
            .operator("LESS", less, self.keys.ty())
            .size("len", self.keys.len())
            .size("run", run)
            .size("interval", splits.interval);
        launch
    }

    fn merge(&self, less: &Call, run: usize) -> Result<Sorted> {
        let (ty, shape, uint) = (self.keys.ty(), self.keys.shape(), Type::of::<u32>());
        // At the start of a pair of runs, the split is 0.
        let mut splits = Splits { column: self.keys.indices()?.zeros(shape), interval: 2 * run };
        for interval in INTERVALS.into_iter().filter(|&interval| interval < 2 * run) {
            let column = self
                .launch(SPLIT, less, run, &splits)
                .size("finer", interval)
                .size("steps", steps_for(run.min(splits.interval - interval)))
                .produce(uint, Shape::row(shape.len().div_ceil(interval)))?;
            splits = Splits { column, interval };
        }

        let mut launch = self.launch(MERGE, less, run, &splits);
        let mut order = None;
        if let Some(before) = &self.order {
            let after = order.insert(Column::allocate(before.device(), uint, shape)?);
            launch.input("ORDER", before).output("order", uint, &after.buffer()?);
        }
        Ok(Sorted { keys: launch.define("ITEM", ty.name).produce(ty, shape)?, order })
    }
}

/// How many halvings tell apart the answers `0..=most`.
fn steps_for(most: usize) -> usize {
    (usize::BITS - most.leading_zeros()) as usize
}

struct Splits {
    column: Column,
    interval: usize,
}

impl<T: Element> Stream<T> {
    /// Sorts by a function that returns the `bool` "`x` goes before `y`". Equal items keep their order.
    #[track_caller]
    pub fn sort_by(&self, less: impl Into<Function>) -> Result<Self> {
        let less = less.into();
        naming("sort", || Ok(Stream::of([Sorted::new(&self.column().flat()?, less, false)?.keys])))
    }
}

impl<T: Number> Stream<T> {
    /// The items in ascending order. Floats are in the order of [`f32::total_cmp`].
    pub fn sort(&self) -> Result<Self> {
        self.sort_by(T::LESS)
    }

    /// The positions of the items, in the order in which [`Stream::sort`] puts them.
    pub fn argsort(&self) -> Result<Stream<u32>> {
        naming("argsort", || Ok(Stream::of(Sorted::new(&self.column().flat()?, T::LESS.into(), true)?.order)))
    }
}

impl<T: Item> Stream<T> {
    /// The items in the ascending order of their keys. Those with equal keys keep their order.
    pub fn sort_by_key<K: Number>(&self, keys: &Stream<K>) -> Result<Self> {
        self.column().shape().must_equal(keys.column().shape(), "sort_by_key")?;
        let order = keys.argsort()?;
        naming("sort_by_key", || self.gather(&order)?.evaluate())
    }
}

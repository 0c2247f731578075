//! Binary search, which stands in for the scattered writes that a fragment shader cannot make.

use super::column::Column;
use super::launch::{Launch, Template, template};
use super::shape::Shape;
use crate::Result;

const RANKS: Template = template!("ranks.cl");

/// How many halvings tell apart the answers `0..=most`.
pub fn steps_for(most: usize) -> usize {
    (usize::BITS - most.leading_zeros()) as usize
}

/// Takes a flat column of `uint` that is sorted in runs. Element (x, y) of the result is how many in run y are at most x.
pub fn ranks(sorted: &Column, run: usize, shape: Shape) -> Result<Column> {
    Launch::new(sorted.device(), RANKS)
        .input("SORTED", sorted)
        .size("len", sorted.len())
        .size("run", run)
        .size("steps", steps_for(run.min(sorted.len())))
        .produce(sorted.ty(), shape)
}

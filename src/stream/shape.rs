//! The width and height of a stream.

use std::fmt;

use crate::{Error, Result};

/// The most items in a stream. It leaves the kernels room to add two positions in an `int`.
pub const MAX_LEN: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
}

impl Shape {
    /// For sizes that come from the user.
    pub fn checked(width: usize, height: usize) -> Result<Shape> {
        if width.saturating_mul(height).max(width).max(height) > MAX_LEN {
            return Err(Error::Invalid(format!("a stream may have at most {MAX_LEN} items")));
        }
        Ok(Shape { width, height })
    }

    pub fn row(width: usize) -> Shape {
        Shape { width, height: 1 }
    }

    pub fn len(self) -> usize {
        self.width * self.height
    }

    /// For an operator that pairs the items of two streams.
    pub fn must_equal(self, other: Shape, operator: &str) -> Result<()> {
        if self != other {
            return Err(Error::Invalid(format!("`{operator}` needs streams of one shape, not {self} and {other}")));
        }
        Ok(())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.height {
            1 => write!(f, "{}", self.width),
            height => write!(f, "{} x {height}", self.width),
        }
    }
}

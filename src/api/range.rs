//! The work-items of a launch.

use super::{Error, Result};
use crate::plan::NdRange;

/// OpenCL's NDRange: one to three extents, width first. It converts from a `usize`, a tuple or an array.
///
/// A range with an extent of zero is valid, and runs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    dimensions: usize,
    size: [usize; 3],
    offset: [usize; 3],
    local: Option<[usize; 3]>,
}

/// `values`, with `unused` for the dimensions that they leave out.
fn padded(values: &[usize], unused: usize) -> [usize; 3] {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(unused))
}

impl Range {
    /// A range whose number of dimensions is known only at run time.
    pub fn new(extents: &[usize]) -> Result<Range> {
        if !(1..=3).contains(&extents.len()) {
            return Err(Error::Invalid(format!("a range has one to three dimensions, not {}", extents.len())));
        }
        Ok(Range::of(extents))
    }

    fn of(extents: &[usize]) -> Range {
        Range { dimensions: extents.len(), size: padded(extents, 1), offset: [0; 3], local: None }
    }

    /// Sets the first work-item's global id.
    pub fn with_offset(self, offset: impl Into<Range>) -> Range {
        let offset = offset.into();
        Range { offset: padded(&offset.size[..offset.dimensions.min(self.dimensions)], 0), ..self }
    }

    /// Sets the work-group size, which must divide the range. It matters only to kernels that use their groups.
    pub fn with_local(self, local: impl Into<Range>) -> Range {
        Range { local: Some(local.into().size), ..self }
    }

    /// `required` is the work-group size that the kernel insists on.
    pub(super) fn check(self, required: Option<[usize; 3]>) -> Result<NdRange> {
        let Range { dimensions, size, offset, local } = self;
        if size
            .iter()
            .zip(offset)
            .any(|(size, offset)| size.checked_add(offset).is_none_or(|end| end > u32::MAX as usize))
        {
            return Err(Error::Invalid(format!("the range {:?} has ids that do not fit 32 bits", &size[..dimensions])));
        }
        if let (Some(local), Some(required)) = (local, required)
            && local != required
        {
            return Err(Error::Invalid(format!("the kernel requires work-groups of {required:?}, not {local:?}")));
        }
        if let Some(local) = local
            && size.iter().zip(local).any(|(size, local)| size.checked_rem(local) != Some(0))
        {
            return Err(Error::Invalid(format!("work-groups of {local:?} do not divide the range {size:?}")));
        }
        let divides = |local: &[usize; 3]| size.iter().zip(local).all(|(size, &local)| size.is_multiple_of(local));
        let narrow = |values: [usize; 3]| values.map(|value| value as u32);
        let local = local.or(required.filter(divides)).map(narrow);
        Ok(NdRange { dimensions: dimensions as u32, size: narrow(size), offset: narrow(offset), local })
    }
}

impl From<usize> for Range {
    fn from(len: usize) -> Range {
        Range::of(&[len])
    }
}

impl From<(usize, usize)> for Range {
    fn from((width, height): (usize, usize)) -> Range {
        Range::of(&[width, height])
    }
}

impl From<(usize, usize, usize)> for Range {
    fn from((width, height, depth): (usize, usize, usize)) -> Range {
        Range::of(&[width, height, depth])
    }
}

impl<const DIMENSIONS: usize> From<[usize; DIMENSIONS]> for Range {
    fn from(extents: [usize; DIMENSIONS]) -> Range {
        const { assert!(1 <= DIMENSIONS && DIMENSIONS <= 3, "a range has one to three dimensions") };
        Range::of(&extents)
    }
}

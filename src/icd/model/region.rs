//! Boxes of bytes in pitched memory. Every transfer, of a plain range or of an image, moves one.

use opencl_sys as cl;

use crate::icd::{Result, require};

/// Bytes in a row, rows in a slice, and slices. None is zero.
pub type Extent = [usize; 3];

/// A box and its place. Its end fits a `usize`, and its rows do not overlap.
#[derive(Clone, Copy)]
pub struct Region {
    pub start: usize,
    pub extent: Extent,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl Region {
    /// A pitch of zero stands for the tightest.
    pub fn new(origin: [usize; 3], extent: Extent, row_pitch: usize, slice_pitch: usize) -> Result<Region> {
        let checked = || {
            let row_pitch = if row_pitch == 0 { extent[0] } else { row_pitch };
            let tightest = row_pitch.checked_mul(extent[1])?;
            let slice_pitch = if slice_pitch == 0 { tightest } else { slice_pitch };
            let offset = |[x, y, z]: [usize; 3]| {
                z.checked_mul(slice_pitch)?.checked_add(y.checked_mul(row_pitch)?)?.checked_add(x)
            };
            let start = offset(origin)?;
            start.checked_add(offset([extent[0], extent[1].checked_sub(1)?, extent[2].checked_sub(1)?])?)?;
            let is_valid = extent[0] > 0 && row_pitch >= extent[0] && slice_pitch >= tightest;
            is_valid.then_some(Region { start, extent, row_pitch, slice_pitch })
        };
        checked().ok_or(cl::CL_INVALID_VALUE)
    }

    pub fn range(start: usize, len: usize) -> Result<Region> {
        Region::new([start, 0, 0], [len, 1, 1], 0, 0)
    }

    /// The same box, with no gaps.
    pub fn packed(self) -> Result<Region> {
        Region::new([0; 3], self.extent, 0, 0)
    }

    pub fn end(self) -> usize {
        self.row(self.rows() - 1) + self.extent[0]
    }

    pub fn inside(self, len: usize) -> Result<Region> {
        require(self.end() <= len, cl::CL_INVALID_VALUE).map(|()| self)
    }

    pub fn shifted(self, by: usize) -> Region {
        Region { start: self.start + by, ..self }
    }

    fn rows(self) -> usize {
        self.extent[1] * self.extent[2]
    }

    fn row(self, index: usize) -> usize {
        self.start + index / self.extent[1] * self.slice_pitch + index % self.extent[1] * self.row_pitch
    }

    fn is_contiguous(self) -> bool {
        self.end() - self.start == self.extent[0] * self.rows()
    }

    /// The runs of bytes that are contiguous both here and in a box of the same extent: where each starts here, where
    /// it starts there, and its length.
    pub fn runs(self, other: Region) -> impl Iterator<Item = (usize, usize, usize)> {
        let joined = if self.is_contiguous() && other.is_contiguous() { self.rows() } else { 1 };
        (0..self.rows()).step_by(joined).map(move |row| (self.row(row), other.row(row), self.extent[0] * joined))
    }

    pub fn overlaps(self, other: Region) -> bool {
        let (mut ours, mut theirs) = (0, 0);
        while ours < self.rows() && theirs < other.rows() {
            if self.row(ours) + self.extent[0] <= other.row(theirs) {
                ours += 1;
            } else if other.row(theirs) + other.extent[0] <= self.row(ours) {
                theirs += 1;
            } else {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::Region;

    #[test]
    fn rows_that_interleave_do_not_overlap() {
        let column = |x| Region::new([x, 0, 0], [4, 3, 2], 10, 0).unwrap();
        assert!(!column(0).overlaps(column(4)));
        assert!(column(0).overlaps(column(3)));
        assert!(column(7).overlaps(column(0)), "a row that runs past the pitch meets the next");
    }

    #[test]
    fn runs_join_only_where_both_sides_are_contiguous() {
        let tight = Region::new([0, 1, 0], [4, 2, 1], 4, 0).unwrap();
        let loose = Region::new([1, 0, 0], [4, 2, 1], 6, 0).unwrap();
        assert!(tight.runs(tight.packed().unwrap()).eq([(4, 0, 8)]));
        assert!(tight.runs(loose).eq([(4, 1, 4), (8, 7, 4)]));
    }

    #[test]
    fn sizes_that_overflow_are_refused() {
        assert!(Region::range(usize::MAX, 1).is_err());
        assert!(Region::new([0; 3], [2, usize::MAX, 1], 0, 0).is_err());
    }
}

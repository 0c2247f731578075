//! The shape of an image, and where its pixels lie in pitched memory.

use opencl_sys as cl;

use super::region::Region;
use crate::icd::{Result, require};
use crate::{ImageFormat, ImageType};

/// The bytes from row to row and from slice to slice, as OpenCL's calls give them. Zero stands for the tightest.
pub type Pitches = [usize; 2];

pub const TIGHT: Pitches = [0, 0];

#[derive(Clone, Copy)]
pub struct ImageShape {
    pub image_type: ImageType,
    pub format: ImageFormat,
    /// An array's layers are its last axis, and any axis after that has one pixel.
    pub extents: [usize; 3],
    /// Of the host memory that it is mapped to. On the device, rows are tightly packed.
    pub host_pitches: Pitches,
}

impl ImageShape {
    /// The bytes of some pixels, in memory that holds the whole image with these pitches.
    pub fn region(self, origin: [usize; 3], pixels: [usize; 3], pitches: Pitches) -> Result<Region> {
        let fits = |axis: usize| origin[axis].checked_add(pixels[axis]).is_some_and(|end| end <= self.extents[axis]);
        require((0..3).all(fits), cl::CL_INVALID_VALUE)?;
        let whole = self.on_host(self.extents, pitches)?;
        Region::new(self.in_bytes(origin), self.in_bytes(pixels), whole.row_pitch, whole.slice_pitch)
    }

    /// Host memory that holds only so many pixels, which are no more than the image has.
    pub fn on_host(self, pixels: [usize; 3], [row, slice]: Pitches) -> Result<Region> {
        let (row, slice) = match self.image_type {
            ImageType::D2Array | ImageType::D3 => (row, slice),
            // OpenCL calls its layers slices.
            ImageType::D1Array if slice != 0 => require(slice >= row, cl::CL_INVALID_VALUE).map(|()| (slice, 0))?,
            _ => (row, 0),
        };
        Region::new([0; 3], self.in_bytes(pixels), row, slice)
    }

    /// The pitches that a client is told. An image without slices has zero for the second.
    pub fn reported_pitches(self) -> Result<Pitches> {
        let Region { row_pitch, slice_pitch, extent, .. } = self.on_host(self.extents, self.host_pitches)?;
        Ok(match self.image_type {
            ImageType::D2Array | ImageType::D3 => [row_pitch, slice_pitch],
            ImageType::D1Array => [self.host_pitches[0].max(extent[0]), row_pitch],
            _ => [row_pitch, 0],
        })
    }

    pub fn host_size(self) -> Result<usize> {
        let whole = self.on_host(self.extents, self.host_pitches)?;
        Ok(whole.slice_pitch.saturating_mul(whole.extent[2]))
    }

    fn in_bytes(self, [x, y, z]: [usize; 3]) -> [usize; 3] {
        [x * self.format.pixel_size(), y, z]
    }
}

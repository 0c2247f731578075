//! Images of one to three dimensions, and arrays of them.

use bytemuck::Pod;

use super::{Device, Error, ImageFormat, RawBuffer, Result};
use crate::ir::{ImageField, ImageType};

/// The value of an image parameter: a buffer of tightly packed rows, with a format and a size.
#[derive(Debug)]
pub struct Image {
    raw: RawBuffer,
    image_type: ImageType,
    format: ImageFormat,
    /// 1 on the axes that the type lacks.
    extents: [usize; 3],
}

impl Device {
    /// An `image2d_t` with a copy of `pixels`, row after row. `T` may be a channel, a pixel or a byte.
    pub fn image<T: Pod>(&self, format: ImageFormat, width: usize, height: usize, pixels: &[T]) -> Result<Image> {
        Image::over(self.upload_bytes(bytemuck::cast_slice::<T, u8>(pixels))?, format, width, height)
    }

    /// An `image2d_t` whose bytes are all zero.
    pub fn zero_image(&self, format: ImageFormat, width: usize, height: usize) -> Result<Image> {
        Image::over(self.zero_bytes(size_in_bytes(format, &[width, height]))?, format, width, height)
    }
}

fn size_in_bytes(format: ImageFormat, extents: &[usize]) -> usize {
    extents.iter().fold(format.pixel_size(), |size, &extent| size.saturating_mul(extent))
}

impl Image {
    /// Sees a buffer as an `image2d_t`, without a copy.
    pub fn over(raw: RawBuffer, format: ImageFormat, width: usize, height: usize) -> Result<Image> {
        Image::of_type(ImageType::D2, raw, format, &[width, height])
    }

    /// Sees a buffer as an image of any type, without a copy. The width is the first of `extents`, and an array's
    /// number of layers the last.
    pub fn of_type(image_type: ImageType, raw: RawBuffer, format: ImageFormat, extents: &[usize]) -> Result<Image> {
        let (size, axes) = (size_in_bytes(format, extents), image_type.axes());
        let shape = || Vec::from_iter(extents.iter().map(usize::to_string)).join(" x ");
        if extents.len() != axes {
            let (name, given) = (image_type.name(), extents.len());
            return Err(Error::Invalid(format!("an `{name}` has {axes} extent(s), not {given}")));
        }
        if size == 0 {
            return Err(Error::Invalid(format!("an image needs at least one pixel, not {}", shape())));
        }
        if size != raw.len() {
            let (shape, given) = (shape(), raw.len());
            return Err(Error::Invalid(format!("a {shape} image of this format has {size} bytes, not {given}")));
        }
        let raw = if axes > 1 { raw.with_rows_of(extents[0] * format.pixel_size()) } else { raw };
        Ok(Image { raw, image_type, format, extents: std::array::from_fn(|axis| *extents.get(axis).unwrap_or(&1)) })
    }

    /// The type of the parameters that it suits.
    pub fn image_type(&self) -> ImageType {
        self.image_type
    }

    /// Its size on each axis that its type has.
    pub fn extents(&self) -> &[usize] {
        &self.extents[..self.image_type.axes()]
    }

    /// How its pixels are stored.
    pub fn format(&self) -> ImageFormat {
        self.format
    }

    /// The pixels in a row.
    pub fn width(&self) -> usize {
        self.extents[0]
    }

    /// The rows in a slice, or the layers of an `image1d_array_t`.
    pub fn height(&self) -> usize {
        self.extents[1]
    }

    /// Its bytes, to read or write a part of them, or to pass them to a pointer.
    pub fn raw(&self) -> &RawBuffer {
        &self.raw
    }

    /// All its pixels, row after row. `T` may be a channel, a pixel or a byte.
    pub fn to_vec<T: Pod>(&self) -> Result<Vec<T>> {
        self.raw.to_vec_of()
    }

    /// The words from which a kernel learns its size and format.
    pub(super) fn descriptor(&self) -> [u32; 5] {
        let mut words = [0; 5];
        words[ImageField::Width as usize] = self.extents[0] as u32;
        words[ImageField::Height as usize] = self.extents[1] as u32;
        words[ImageField::Depth as usize] = self.extents[2] as u32;
        words[ImageField::Order as usize] = self.format.order as u32;
        words[ImageField::Type as usize] = self.format.channel_type as u32;
        words
    }
}

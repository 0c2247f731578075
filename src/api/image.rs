//! Two-dimensional images.

use bytemuck::Pod;

use super::{Device, Error, ImageFormat, RawBuffer, Result};
use crate::ir::ImageField;

/// The value of an `image2d_t` parameter: a buffer of tightly packed rows, with a format and a size.
#[derive(Debug)]
pub struct Image {
    raw: RawBuffer,
    format: ImageFormat,
    width: usize,
    height: usize,
}

impl Device {
    /// An image with a copy of `pixels`, row after row. `T` may be a channel, a pixel or a byte.
    pub fn image<T: Pod>(&self, format: ImageFormat, width: usize, height: usize, pixels: &[T]) -> Result<Image> {
        Image::over(self.upload_bytes(bytemuck::cast_slice::<T, u8>(pixels))?, format, width, height)
    }

    /// An image whose bytes are all zero.
    pub fn zero_image(&self, format: ImageFormat, width: usize, height: usize) -> Result<Image> {
        Image::over(self.zero_bytes(size_in_bytes(format, width, height))?, format, width, height)
    }
}

fn size_in_bytes(format: ImageFormat, width: usize, height: usize) -> usize {
    width.saturating_mul(height).saturating_mul(format.pixel_size())
}

impl Image {
    /// Sees a buffer as an image, without a copy.
    pub fn over(raw: RawBuffer, format: ImageFormat, width: usize, height: usize) -> Result<Image> {
        let size = size_in_bytes(format, width, height);
        if size == 0 {
            return Err(Error::Invalid(format!("an image needs at least one pixel, not {width} x {height}")));
        }
        if size != raw.len() {
            let given = raw.len();
            return Err(Error::Invalid(format!(
                "a {width} x {height} image of this format has {size} bytes, not {given}"
            )));
        }
        Ok(Image { raw: raw.with_rows_of(width * format.pixel_size()), format, width, height })
    }

    /// How its pixels are stored.
    pub fn format(&self) -> ImageFormat {
        self.format
    }

    /// The pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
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
    pub(super) fn descriptor(&self) -> [u32; 4] {
        let mut words = [0; 4];
        words[ImageField::Width as usize] = self.width as u32;
        words[ImageField::Height as usize] = self.height as u32;
        words[ImageField::Order as usize] = self.format.order as u32;
        words[ImageField::Type as usize] = self.format.channel_type as u32;
        words
    }
}

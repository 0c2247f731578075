//! The files that hold buffers and images: NumPy arrays, pictures and raw bytes.

mod npy;
mod npz;
mod output;
mod picture;
mod record;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use image::{DynamicImage, ImageFormat};

pub use self::output::{Staged, abandon, destination};
use crate::element::Element;
use crate::failure::{Failure, Result};
use crate::number::Encoding;

/// A kind of file, which its extension tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Npy,
    Npz,
    Picture(ImageFormat),
    Raw,
}

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "npy" => Some(Self::Npy),
            "png" => Some(Self::Picture(ImageFormat::Png)),
            "jpg" | "jpeg" | "jfif" => Some(Self::Picture(ImageFormat::Jpeg)),
            "bmp" => Some(Self::Picture(ImageFormat::Bmp)),
            "pam" | "pbm" | "pgm" | "pnm" | "ppm" => Some(Self::Picture(ImageFormat::Pnm)),
            "tif" | "tiff" => Some(Self::Picture(ImageFormat::Tiff)),
            "npz" => Some(Self::Npz),
            "bin" => Some(Self::Raw),
            _ => None,
        }
    }

    /// Says why this kind of file cannot hold such an array, if it cannot.
    pub fn check_holds(self, element: &Element, shape: &Shape) -> std::result::Result<(), String> {
        match self {
            Self::Picture(ImageFormat::Png | ImageFormat::Jpeg) => picture::check_holds(element, shape),
            Self::Picture(_) | Self::Npz => Err("results are saved as .npy, .png, .jpg or .bin".into()),
            Self::Npy | Self::Raw => Ok(()),
        }
    }

    pub fn write(self, to: &mut dyn Write, element: &Element, shape: &Shape, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Npy | Self::Npz => npy::write(to, element, shape, bytes),
            Self::Picture(format) => picture::write(to, format, element, shape, bytes).map_err(io::Error::other),
            Self::Raw => to.write_all(bytes),
        }
    }
}

/// Splits `photo.png:rgb` or `data.npz:x` into the file and the part of it that is meant.
pub fn split_part(text: &str) -> (&str, Option<&str>) {
    let has_parts = |file| matches!(Kind::of(Path::new(file)), Some(Kind::Npz | Kind::Picture(_)));
    match text.rsplit_once(':') {
        Some((file, part)) if has_parts(file) && Kind::of(Path::new(text)).is_none() => (file, Some(part)),
        _ => (text, None),
    }
}

/// An array's extents, slowest first as in NumPy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// In the kernel's elements.
    pub elements: Vec<usize>,
    /// In numbers, as a `.npy` file has it.
    pub numbers: Vec<usize>,
}

impl Shape {
    /// The shape in which a vector is the last axis.
    pub fn of_elements(elements: Vec<usize>, element: &Element) -> Self {
        let numbers = elements.iter().copied().chain((element.width > 1).then_some(element.width)).collect();
        Self { elements, numbers }
    }

    pub fn element_count(&self) -> usize {
        self.elements.iter().fold(1, |count, &extent| count.saturating_mul(extent))
    }
}

/// Elements as a kernel's buffer holds them.
pub struct Array {
    pub shape: Shape,
    pub bytes: Vec<u8>,
}

/// A file's contents, before they take a parameter's type.
pub enum Contents {
    Npy(npy::Npy),
    /// With the channels that were asked for, if any were.
    Picture(DynamicImage, Option<usize>),
    Raw(Vec<u8>),
}

impl Contents {
    /// `part` is what follows the file's name and a colon, and `parameter` is what it is for.
    pub fn read(path: &Path, kind: Kind, part: Option<&str>, parameter: &str) -> Result<Self> {
        let bytes = fs::read(path).map_err(|error| Failure::in_file(path, error))?;
        match kind {
            Kind::Npy => npy::Npy::parse(bytes).map(Self::Npy),
            Kind::Npz => npz::extract(&bytes, part, parameter).and_then(npy::Npy::parse).map(Self::Npy),
            Kind::Picture(_) => part.map(picture::parse_channels).transpose().and_then(|channels| {
                Ok(Self::Picture(picture::decode(&bytes).map_err(|error| error.to_string())?, channels))
            }),
            Kind::Raw => Ok(Self::Raw(bytes)),
        }
        .map_err(|problem| Failure::in_file(path, problem))
    }

    /// The type and number of the channels, if the contents are seen as an image with so many axes.
    pub fn channels(&self, axes: usize) -> Option<(Encoding, usize)> {
        match self {
            Self::Npy(npy) => npy.channels(axes),
            Self::Picture(picture, _) => Some(picture::channels(picture)),
            Self::Raw(_) => None,
        }
    }

    /// Whether a colour picture would become grey without that having been asked for.
    pub fn loses_colour(&self, element: &Element) -> bool {
        matches!(self, Self::Picture(picture, None) if picture.color().has_color() && element.width == 1)
    }

    pub fn into_array(self, element: &Element) -> std::result::Result<Array, String> {
        match self {
            Self::Npy(npy) => npy.into_array(element),
            Self::Picture(picture, channels) => picture::into_array(picture, channels, element),
            Self::Raw(bytes) if bytes.len().is_multiple_of(element.size()) => {
                Ok(Array { shape: Shape::of_elements(vec![bytes.len() / element.size()], element), bytes })
            }
            Self::Raw(bytes) => Err(format!(
                "{} bytes are not a whole number of {}-byte `{}`s",
                bytes.len(),
                element.size(),
                element.name
            )),
        }
    }
}

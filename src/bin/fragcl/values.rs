//! A launch's arguments: first on the host, then on a device.

use fragcl::{Argument, Device, Image, ImageFormat, ImageType, RawBuffer, Sampler};

use crate::element::Element;
use crate::failure::Result;
use crate::files::Shape;
use crate::images;

/// The contents of a buffer or image.
pub struct Data {
    pub element: Element,
    pub shape: Shape,
    /// `None` is all zeros.
    pub bytes: Option<Vec<u8>>,
}

/// An argument on the host.
pub enum Input {
    Value(Vec<u8>),
    /// So many bytes of local memory.
    Local(usize),
    Sampler(Sampler),
    Buffer(Data),
    Image {
        image_type: ImageType,
        format: ImageFormat,
        extents: Vec<usize>,
        data: Data,
    },
}

/// An argument on a device.
pub enum Value {
    Bytes(Vec<u8>),
    Local(usize),
    Sampler(Sampler),
    Buffer(RawBuffer),
    Image(Image),
}

impl Input {
    pub fn image(image_type: ImageType, format: ImageFormat, data: Data) -> std::result::Result<Self, String> {
        let shape = &data.shape.elements;
        let Some((axes, [] | [1])) = shape.split_at_checked(image_type.axes()) else {
            let (name, axes) = (image_type.name(), images::axis_names(image_type));
            return Err(format!("an `{name}` needs the shape ({axes}), not {shape:?}"));
        };
        Ok(Self::Image { image_type, format, extents: axes.iter().rev().copied().collect(), data })
    }

    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Buffer(data) | Self::Image { data, .. } => Some(data),
            Self::Value(_) | Self::Local(_) | Self::Sampler(_) => None,
        }
    }

    pub fn upload(self, device: &Device) -> Result<Value> {
        let upload = |data: Data| match data.bytes {
            Some(bytes) => device.upload_bytes(bytes),
            None => device.zero_bytes(data.shape.element_count().saturating_mul(data.element.size())),
        };
        Ok(match self {
            Self::Value(bytes) => Value::Bytes(bytes),
            Self::Local(bytes) => Value::Local(bytes),
            Self::Sampler(sampler) => Value::Sampler(sampler),
            Self::Buffer(data) => Value::Buffer(upload(data)?),
            Self::Image { image_type, format, extents, data } => {
                Value::Image(Image::of_type(image_type, upload(data)?, format, &extents)?)
            }
        })
    }
}

impl Value {
    pub fn argument(&mut self) -> Argument<'_> {
        match self {
            Self::Bytes(bytes) => Argument::bytes(bytes),
            Self::Local(bytes) => Argument::local(*bytes),
            Self::Sampler(sampler) => (*sampler).into(),
            Self::Buffer(buffer) => (&*buffer).into(),
            Self::Image(image) => image.into(),
        }
    }

    pub fn download(&self) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Bytes(bytes) => bytes.clone(),
            Self::Local(_) | Self::Sampler(_) => Vec::new(),
            Self::Buffer(buffer) => buffer.to_vec()?,
            Self::Image(image) => image.to_vec()?,
        })
    }
}

pub fn upload(inputs: Vec<Input>, device: &Device) -> Result<Vec<Value>> {
    inputs.into_iter().map(|input| input.upload(device)).collect()
}

pub fn arguments(values: &mut [Value]) -> Vec<Argument<'_>> {
    values.iter_mut().map(Value::argument).collect()
}

//! A launch's arguments: first on the host, then on a device.

use fragcl::{Argument, Device, Image, ImageFormat, RawBuffer, Sampler};

use crate::element::Element;
use crate::failure::Result;
use crate::files::Shape;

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
        format: ImageFormat,
        width: usize,
        height: usize,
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
    pub fn image(format: ImageFormat, data: Data) -> std::result::Result<Self, String> {
        match data.shape.elements[..] {
            [height, width] | [height, width, 1] => Ok(Self::Image { format, width, height, data }),
            _ => Err(format!("an image needs a height and a width, not the shape {:?}", data.shape.elements)),
        }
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
            Self::Image { format, width, height, data } => {
                Value::Image(Image::over(upload(data)?, format, width, height)?)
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

//! Tries a kernel on a profile with no GPU and no real arguments, by translating a made-up launch.

use half::f16;

use crate::{
    AddressMode, AddressSpace, Argument, Arithmetic, ChannelOrder, ChannelType, DataType, Device, Error, Filter, Image,
    ImageFormat, ImageType, Kernel, MAX_LOCAL_BYTES, ParamKind, Profile, Range, RawBuffer, ReportKind, Result, Sampler,
    Scalar, Shader,
};

/// The extent of a sample launch in each dimension, and the value of each of its numbers.
pub const SAMPLE: usize = 64;

/// The shaders of a sample launch, or why the profile cannot run the kernel. `None` if such a launch does not suit the
/// kernel on any profile, as when it writes a buffer that is not as large as the range.
pub fn sample_shaders(kernel: &Kernel, profile: &Profile) -> Result<Option<Vec<Shader>>> {
    match translate(kernel, profile.clone()) {
        Err(Error::Compile(log)) if log.iter().any(|report| report.kind == ReportKind::Bug) => Err(log.into()),
        Err(_) if translate(kernel, Profile::GLES2).is_err() => Ok(None),
        shaders => shaders.map(Some),
    }
}

enum Value {
    Bytes(Vec<u8>),
    Local(usize),
    Buffer(RawBuffer),
    Image(Image),
    Sampler,
}

fn translate(kernel: &Kernel, profile: Profile) -> Result<Vec<Shader>> {
    let device = Device::reference(profile, Arithmetic::IEEE);
    let values = (0..kernel.parameters().len()).map(|position| value(&device, kernel, position));
    let mut values = values.collect::<Result<Vec<_>>>()?;
    let arguments = values.iter_mut().map(|value| match value {
        Value::Bytes(bytes) => Argument::bytes(bytes),
        Value::Local(bytes) => Argument::local(*bytes),
        Value::Buffer(buffer) => (&*buffer).into(),
        Value::Image(image) => image.into(),
        Value::Sampler => {
            Sampler { normalized: false, address: AddressMode::ClampToEdge, filter: Filter::Nearest }.into()
        }
    });
    device.translate(kernel, Range::new(&vec![SAMPLE; kernel.dimensions()])?, arguments.collect::<Vec<_>>())
}

/// A buffer is at least a square matrix.
fn value(device: &Device, kernel: &Kernel, position: usize) -> Result<Value> {
    Ok(match &kernel.parameters()[position].kind {
        ParamKind::Value(data_type) => Value::Bytes(number(data_type)),
        ParamKind::Buffer { element, space: AddressSpace::Local, .. } => {
            Value::Local(SAMPLE.saturating_mul(element.size as usize).min(MAX_LOCAL_BYTES))
        }
        ParamKind::Buffer { element, .. } => {
            let elements = SAMPLE.pow(kernel.dimensions().max(2) as u32);
            Value::Buffer(device.zero_bytes(elements.saturating_mul(element.size as usize))?)
        }
        ParamKind::Image { .. } => {
            let format = ImageFormat { order: ChannelOrder::Rgba, channel_type: ChannelType::UnormInt8 };
            let image_type = kernel.image_type(position).unwrap_or(ImageType::D2);
            let raw = device.zero_bytes(format.pixel_size() * SAMPLE.pow(image_type.axes() as u32))?;
            Value::Image(Image::of_type(image_type, raw, format, &vec![SAMPLE; image_type.axes()])?)
        }
        ParamKind::Sampler => Value::Sampler,
    })
}

/// A struct is all zeros.
fn number(data_type: &DataType) -> Vec<u8> {
    let component = match data_type.components {
        None => vec![0],
        Some((Scalar::Float, _)) => (SAMPLE as f32).to_le_bytes().into(),
        Some((Scalar::Half, _)) => f16::from_f32(SAMPLE as f32).to_le_bytes().into(),
        Some((integer, _)) => (SAMPLE as u64).to_le_bytes()[..integer.size() as usize].into(),
    };
    component.repeat(data_type.size as usize / component.len())
}

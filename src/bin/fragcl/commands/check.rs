//! `fragcl check`: whether each kernel is inside the subset, and what it would cost on a profile.

use fragcl::{
    AddressMode, Arithmetic, ChannelOrder, ChannelType, Device, DeviceOptions, Filter, ImageFormat, Kernel, Param,
    ParamKind, Profile, Range, Sampler, Shader,
};

use crate::cli::SourceArgs;
use crate::element::Element;
use crate::failure::{Failure, Result};
use crate::terminal::{count, print, remark};
use crate::values::{self, Value};

/// The extent of a sample launch in each dimension, and the value of each of its numbers.
const SAMPLE: usize = 64;

pub fn check(source: &SourceArgs, only: Option<&str>, options: &DeviceOptions) -> Result<()> {
    let device = options.named_profile()?.map(|profile| Device::reference(profile, Arithmetic::IEEE));
    let program = source.compile()?;
    let names: Vec<&str> = only.map_or_else(|| program.kernel_names().collect(), |name| vec![name]);
    if names.is_empty() {
        remark(format_args!("note: there is no kernel in {}", source.file.display()));
    }
    let mut refused = 0;
    for name in &names {
        match source.kernel(&program, name).and_then(|kernel| describe(&kernel, device.as_ref())) {
            Ok(description) => print(description)?,
            Err(refusal @ Failure::Refused(_)) => {
                remark(format_args!("{refusal}\n"));
                refused += 1;
            }
            Err(failure) => return Err(failure),
        }
    }
    match refused {
        0 => Ok(()),
        _ => Err(Failure::Failed(format!("{refused} of {} refused", count(names.len(), "kernel", "kernels")))),
    }
}

fn describe(kernel: &Kernel, device: Option<&Device>) -> Result<String> {
    let parameters = kernel.parameters().iter().enumerate();
    let written: Vec<&str> =
        parameters.filter(|&(index, _)| kernel.writes(index)).map(|(_, each)| &*each.name).collect();
    let written = if written.is_empty() { "nothing".into() } else { written.join(", ") };
    let summary = format!("{}: ok, {}D, writes {written}", kernel.name(), kernel.dimensions());
    let Some(device) = device else { return Ok(summary) };
    let shaders = match translate_sample(device, kernel) {
        // A launch that even the roomiest profile refuses says nothing of this one.
        Err(_) if translate_sample(&Device::reference(Profile::GLES2, Arithmetic::IEEE), kernel).is_err() => {
            return Ok(format!(
                "{summary}\n  the sample launch does not suit it; use `fragcl emit` with real arguments"
            ));
        }
        shaders => shaders?,
    };
    let passes = count(shaders.len(), "pass", "passes");
    let mut lines =
        vec![summary, format!("  {passes} on {}, with every size and number {SAMPLE}", device.profile().name)];
    lines.extend(shaders.iter().enumerate().map(|(pass, shader)| format!("  pass {pass}: {}", shader.cost)));
    Ok(lines.join("\n"))
}

fn translate_sample(device: &Device, kernel: &Kernel) -> Result<Vec<Shader>> {
    let values = kernel.parameters().iter().map(|parameter| sample(device, kernel, parameter));
    let mut values = values.collect::<Result<Vec<_>>>()?;
    Ok(device.translate(kernel, Range::new(&vec![SAMPLE; kernel.dimensions()])?, values::arguments(&mut values))?)
}

/// An argument for a square launch. A buffer is at least a square matrix.
fn sample(device: &Device, kernel: &Kernel, parameter: &Param) -> Result<Value> {
    Ok(match &parameter.kind {
        ParamKind::Value(data_type) => {
            let element = Element::from(data_type);
            Value::Bytes(element.parse(&SAMPLE.to_string()).unwrap_or_else(|_| vec![0; element.size()]))
        }
        ParamKind::Buffer { element, .. } => {
            let elements = SAMPLE.pow(kernel.dimensions().max(2) as u32);
            Value::Buffer(device.zero_bytes(elements.saturating_mul(element.size as usize))?)
        }
        ParamKind::Image { .. } => {
            let format = ImageFormat { order: ChannelOrder::Rgba, channel_type: ChannelType::UnormInt8 };
            Value::Image(device.zero_image(format, SAMPLE, SAMPLE)?)
        }
        ParamKind::Sampler => {
            Value::Sampler(Sampler { normalized: false, address: AddressMode::ClampToEdge, filter: Filter::Nearest })
        }
    })
}

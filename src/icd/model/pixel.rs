//! The image formats on offer, and a colour as the bytes of one pixel.

use half::f16;

use crate::{ChannelOrder, ChannelType, ImageFormat};

/// Every pair of order and type that OpenCL allows and the library has.
pub fn formats() -> impl Iterator<Item = ImageFormat> {
    let of_order = |&order| ChannelType::ALL.iter().map(move |&channel_type| ImageFormat { order, channel_type });
    ChannelOrder::ALL.iter().flat_map(of_order).filter(|format| {
        let is_integer = (ChannelType::SignedInt8 as u32..=ChannelType::UnsignedInt32 as u32)
            .contains(&(format.channel_type as u32));
        match format.order {
            ChannelOrder::Bgra | ChannelOrder::Argb => format.channel_type.scalar().size() == 1,
            ChannelOrder::Intensity | ChannelOrder::Luminance => !is_integer,
            _ => true,
        }
    })
}

/// `colour` is the bits of a `float4`, `int4` or `uint4`, whichever `write_image` takes for this format.
pub fn encode(format: ImageFormat, colour: [u32; 4]) -> Vec<u8> {
    let channels: &[usize] = match format.order {
        ChannelOrder::R | ChannelOrder::Intensity | ChannelOrder::Luminance => &[0],
        ChannelOrder::A => &[3],
        ChannelOrder::Rg => &[0, 1],
        ChannelOrder::Ra => &[0, 3],
        ChannelOrder::Rgba => &[0, 1, 2, 3],
        ChannelOrder::Bgra => &[2, 1, 0, 3],
        ChannelOrder::Argb => &[3, 0, 1, 2],
    };
    let size = format.channel_type.scalar().size() as usize;
    let bytes = |&channel: &usize| convert(format.channel_type, colour[channel]).to_le_bytes().into_iter().take(size);
    channels.iter().flat_map(bytes).collect()
}

fn convert(channel_type: ChannelType, bits: u32) -> u32 {
    // Rust's casts from floats saturate, and turn NaN into zero, as OpenCL asks.
    let scaled = |by: f32| (f32::from_bits(bits) * by).round_ties_even();
    match channel_type {
        ChannelType::SnormInt8 => scaled(127.0) as i8 as u32,
        ChannelType::SnormInt16 => scaled(32767.0) as i16 as u32,
        ChannelType::UnormInt8 => (scaled(255.0) as u8).into(),
        ChannelType::UnormInt16 => (scaled(65535.0) as u16).into(),
        ChannelType::SignedInt8 => (bits as i32).clamp(i8::MIN.into(), i8::MAX.into()) as u32,
        ChannelType::SignedInt16 => (bits as i32).clamp(i16::MIN.into(), i16::MAX.into()) as u32,
        ChannelType::UnsignedInt8 => bits.min(u8::MAX.into()),
        ChannelType::UnsignedInt16 => bits.min(u16::MAX.into()),
        ChannelType::HalfFloat => f16::from_f32(f32::from_bits(bits)).to_bits().into(),
        ChannelType::SignedInt32 | ChannelType::UnsignedInt32 | ChannelType::Float => bits,
    }
}

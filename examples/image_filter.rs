//! Finds the edges in a picture, with an OpenCL image and a sampler.
//!
//! `cargo run --example image_filter -- photo.jpg edges.png` filters a file. With no arguments it filters a disc and
//! prints the result.

use std::error::Error;

use fragcl::{AddressMode, ChannelOrder, ChannelType, Device, Filter, ImageFormat, Program, Sampler};
use image::{GrayImage, Rgba, RgbaImage};

const SOURCE: &str = "
    float brightness(read_only image2d_t picture, sampler_t sampler, int2 at) {
        return dot(read_imagef(picture, sampler, at).xyz, (float3)(0.299f, 0.587f, 0.114f));
    }

    kernel void edges(read_only image2d_t picture, sampler_t sampler, write_only image2d_t result) {
        int2 at = (int2)(get_global_id(0), get_global_id(1)), right = (int2)(1, 0), down = (int2)(0, 1);
        float dx = brightness(picture, sampler, at + right) - brightness(picture, sampler, at - right);
        float dy = brightness(picture, sampler, at + down) - brightness(picture, sampler, at - down);
        write_imagef(result, at, (float4)(sqrt(dx * dx + dy * dy)));
    }
";

fn edges(picture: &RgbaImage) -> Result<GrayImage, Box<dyn Error>> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let format = |order| ImageFormat { order, channel_type: ChannelType::UnormInt8 };
    let sampler = Sampler { normalized: false, address: AddressMode::ClampToEdge, filter: Filter::Nearest };

    let device = Device::new()?;
    let kernel = Program::compile(SOURCE)?.kernel("edges")?;
    let input = device.image(format(ChannelOrder::Rgba), width, height, picture.as_raw())?;
    let mut output = device.zero_image(format(ChannelOrder::R), width, height)?;
    device.run(&kernel, (width, height), (&input, sampler, &mut output))?;
    Ok(GrayImage::from_raw(picture.width(), picture.height(), output.to_vec()?).ok_or("too few pixels")?)
}

fn main() -> Result<(), Box<dyn Error>> {
    if let [input, output] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        return Ok(edges(&image::open(input)?.into_rgba8())?.save(output)?);
    }

    let in_disc = |x: u32, y: u32| x.abs_diff(20).pow(2) + 4 * y.abs_diff(10).pow(2) < 256;
    let result = edges(&RgbaImage::from_fn(41, 21, |x, y| Rgba([if in_disc(x, y) { 255 } else { 0 }; 4])))?;
    for row in result.rows() {
        println!("{}", row.map(|pixel| if pixel[0] > 127 { '#' } else { ' ' }).collect::<String>());
    }
    assert_eq!([0, 4, 20].map(|x| result[(x, 10)][0]), [0, 255, 0], "outside, on and inside the edge");
    Ok(())
}

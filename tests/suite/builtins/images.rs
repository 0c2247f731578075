//! Every image format, type and sampler, against OpenCL 1.2's sections 8.2 and 8.3 in plain Rust.

use fastrand::Rng;
use fragcl::{AddressMode, ChannelOrder, ChannelType, Filter, ImageFormat, ImageType, Sampler};

use super::floats::Rounding;
use super::inputs::{integers, saturate};
use super::{Failures, buffer, case, expecting, run, targets};
use crate::support::case::{Argument, Buffer, Image, Shape};
use crate::support::compare::Tolerance;
use crate::support::types::{Kind, Number, Scalar};

const SIZE: [usize; 3] = [7, 5, 3];
const PIXELS: usize = SIZE[0] * SIZE[1];

fn size(image_type: ImageType) -> [usize; 3] {
    std::array::from_fn(|axis| if axis < image_type.axes() { SIZE[axis] } else { 1 })
}

/// The components of a coordinate.
fn lanes(image_type: ImageType) -> usize {
    image_type.axes().next_power_of_two()
}

struct Format {
    name: ImageFormat,
    /// Which of R, G, B and A each stored channel holds.
    slots: &'static [usize],
    stored: Scalar,
    /// The type of a channel in a kernel.
    seen: Scalar,
}

impl Format {
    fn new(order: ChannelOrder, channel_type: ChannelType) -> Format {
        let slots: &[usize] = match order {
            ChannelOrder::R | ChannelOrder::Intensity | ChannelOrder::Luminance => &[0],
            ChannelOrder::A => &[3],
            ChannelOrder::Rg => &[0, 1],
            ChannelOrder::Ra => &[0, 3],
            ChannelOrder::Rgba => &[0, 1, 2, 3],
            ChannelOrder::Bgra => &[2, 1, 0, 3],
            ChannelOrder::Argb => &[3, 0, 1, 2],
        };
        let (stored, seen) = match channel_type {
            ChannelType::UnormInt8 => (Scalar::UCHAR, Scalar::FLOAT),
            ChannelType::UnormInt16 => (Scalar::USHORT, Scalar::FLOAT),
            ChannelType::SnormInt8 => (Scalar::CHAR, Scalar::FLOAT),
            ChannelType::SnormInt16 => (Scalar::SHORT, Scalar::FLOAT),
            ChannelType::UnsignedInt8 => (Scalar::UCHAR, Scalar::UINT),
            ChannelType::UnsignedInt16 => (Scalar::USHORT, Scalar::UINT),
            ChannelType::UnsignedInt32 => (Scalar::UINT, Scalar::UINT),
            ChannelType::SignedInt8 => (Scalar::CHAR, Scalar::INT),
            ChannelType::SignedInt16 => (Scalar::SHORT, Scalar::INT),
            ChannelType::SignedInt32 => (Scalar::INT, Scalar::INT),
            ChannelType::HalfFloat => (Scalar::HALF, Scalar::FLOAT),
            ChannelType::Float => (Scalar::FLOAT, Scalar::FLOAT),
        };
        Format { name: ImageFormat { order, channel_type }, slots, stored, seen }
    }

    /// The combinations that OpenCL allows.
    fn all() -> impl Iterator<Item = Format> {
        let of_order = |&order| ChannelType::ALL.iter().map(move |&channel_type| Format::new(order, channel_type));
        ChannelOrder::ALL.iter().flat_map(of_order).filter(|format| match format.name.order {
            ChannelOrder::Bgra | ChannelOrder::Argb => format.stored.size == 1,
            ChannelOrder::Intensity | ChannelOrder::Luminance => format.seen == Scalar::FLOAT,
            _ => true,
        })
    }

    fn suffix(&self) -> &str {
        match self.seen.kind {
            Kind::Float => "f",
            Kind::Signed => "i",
            Kind::Unsigned => "ui",
        }
    }

    /// The stored value that is seen as 1.
    fn unit(&self) -> f64 {
        if self.stored.kind == self.seen.kind { 1.0 } else { saturate(self.stored, i128::MAX) as f64 }
    }

    fn image(&self, image_type: ImageType, channels: &[f64]) -> Buffer {
        let image = Image { image_type, size: size(image_type), format: self.name };
        Buffer { shape: Shape::Image(image), ..buffer(self.stored, channels.iter().copied().map(Number::Float)) }
    }

    fn decode(&self, pixel: &[f64]) -> [f64; 4] {
        let mut colour = [0.0, 0.0, 0.0, 1.0];
        for (&slot, &value) in self.slots.iter().zip(pixel) {
            colour[slot] = if self.unit() == 1.0 { value } else { (value / self.unit()).max(-1.0) };
        }
        match self.name.order {
            ChannelOrder::Intensity => [colour[0]; 4],
            ChannelOrder::Luminance => [colour[0], colour[0], colour[0], 1.0],
            _ => colour,
        }
    }

    fn encode(&self, value: f64) -> f64 {
        if self.stored.kind == Kind::Float {
            return Rounding::Nearest.to_type(self.stored, value);
        }
        let scaled = if self.unit() == 1.0 { value } else { (value as f32 * self.unit() as f32).into() };
        saturate(self.stored, scaled.round_ties_even() as i128) as f64
    }

    /// The colour at a position that is inside the image, or is the border.
    fn texel(&self, channels: &[f64], [x, y, z]: [Option<usize>; 3]) -> [f64; 4] {
        let start = x.zip(y).zip(z).map(|((x, y), z)| (z * PIXELS + y * SIZE[0] + x) * self.slots.len());
        self.decode(start.map_or(&[0.0; 4], |start| &channels[start..]))
    }
}

fn random(scalar: Scalar, count: usize) -> Vec<f64> {
    let mut rng = Rng::with_seed(1);
    match scalar.kind {
        Kind::Float => (0..count).map(|_| Rounding::Nearest.to_type(scalar, 3.0 * rng.f64() - 1.5)).collect(),
        _ => integers(scalar, &mut rng, count).into_iter().map(|x| x as f64).collect(),
    }
}

/// Along one axis, the pixels that a sample takes and their weights. `None` is the border.
fn taps(sampler: Sampler, s: f64, size: usize) -> Vec<(Option<usize>, f64)> {
    let folded = match sampler.address {
        AddressMode::Repeat => s - s.floor(),
        AddressMode::MirroredRepeat => (s - 2.0 * (s / 2.0).round_ties_even()).abs(),
        _ => s,
    };
    let u = if sampler.normalized { folded * size as f64 } else { folded };
    let pixel = |i: f64| match sampler.address {
        AddressMode::Repeat => Some(i.rem_euclid(size as f64) as usize),
        AddressMode::Clamp => (0.0..size as f64).contains(&i).then_some(i as usize),
        _ => Some((i as usize).min(size - 1)),
    };
    if sampler.filter == Filter::Nearest {
        return vec![(pixel(u.floor()), 1.0)];
    }
    let first = (u - 0.5).floor();
    vec![(pixel(first), 1.0 - (u - 0.5 - first)), (pixel(first + 1.0), u - 0.5 - first)]
}

/// Like [`taps`], but an array's layer is rounded and clamped whatever the sampler is.
fn taps_on(image_type: ImageType, axis: usize, sampler: Sampler, position: &[f64]) -> Vec<(Option<usize>, f64)> {
    match (image_type, axis) {
        _ if axis >= image_type.axes() => vec![(Some(0), 1.0)],
        (ImageType::D1Array, 1) | (ImageType::D2Array, 2) => {
            vec![(Some((position[axis].round_ties_even() as usize).min(SIZE[axis] - 1)), 1.0)]
        }
        _ => taps(sampler, position[axis], SIZE[axis]),
    }
}

/// Reads at each of `positions`, which are the components of coordinates.
fn check_reads(
    image_type: ImageType,
    cases: impl Iterator<Item = (Format, Sampler)>,
    coordinate: Scalar,
    positions: impl Fn(Sampler) -> Vec<f64>,
) {
    let (targets, mut failures) = (targets(), Failures::default());
    for (format, sampler) in cases {
        let (pixels, lanes) = (size(image_type).iter().product::<usize>(), lanes(image_type));
        let (channels, positions) = (random(format.stored, pixels * format.slots.len()), positions(sampler));
        let expected = positions.chunks(lanes).flat_map(|position| {
            let (mut sum, on) = ([-0.0; 4], |axis| taps_on(image_type, axis, sampler, position));
            for (z, deep) in on(2) {
                for (y, down) in on(1) {
                    for (x, across) in on(0) {
                        let colour = format.texel(&channels, [x, y, z]);
                        sum = [0, 1, 2, 3].map(|i| sum[i] + deep * down * across * colour[i]);
                    }
                }
            }
            sum.map(Number::Float)
        });
        let tolerance = match sampler.filter {
            // A third axis rounds two products and a sum more.
            Filter::Linear if image_type == ImageType::D3 => Tolerance { ulps: 0.0, absolute: 6e-7 },
            // The weights are exact, and the sum of four values below 1.5 is rounded three times.
            Filter::Linear => Tolerance { ulps: 0.0, absolute: 4e-7 },
            // OpenCL allows 1.5 ulp from the exact quotient, which the expected value has rounded.
            _ => Tolerance { ulps: if format.unit() == 1.0 { 0.0 } else { 1.0 }, absolute: 0.0 },
        };
        let out = expecting(Buffer { tolerance, ..buffer(format.seen, expected) });
        let source = format!(
            "kernel void test(read_only {} image, global {}{} *at, global {}4 *out, sampler_t sampler) {{
                 out[get_global_id(0)] = read_image{}(image, sampler, at[get_global_id(0)]);
             }}",
            image_type.name(),
            coordinate.name,
            if lanes > 1 { lanes.to_string() } else { String::new() },
            format.seen.name,
            format.suffix()
        );
        let buffers = vec![
            format.image(image_type, &channels),
            buffer(coordinate, positions.iter().copied().map(Number::Float)),
            out,
        ];
        let case = case(buffers, vec![positions.len() / lanes], [Argument::Sampler(sampler)]);
        let name = format!("{image_type:?}, {:?}, {sampler:?}", format.name);
        for target in &targets {
            failures.note(target, &name, run(target, &source, &case).map(drop));
        }
    }
    failures.assert_none();
}

/// Every pixel, and a margin of two around the image.
fn grid(_: Sampler) -> Vec<f64> {
    let axis = |size: usize| (0..size + 4).map(|i| i as f64 - 2.0);
    axis(SIZE[1]).flat_map(|y| axis(SIZE[0]).flat_map(move |x| [x, y])).collect()
}

#[test]
fn every_format_is_read_with_its_border() {
    let sampler = Sampler { normalized: false, address: AddressMode::Clamp, filter: Filter::Nearest };
    check_reads(ImageType::D2, Format::all().map(|format| (format, sampler)), Scalar::INT, grid);
}

fn address_modes() -> impl Iterator<Item = (bool, AddressMode)> {
    let clamping = [AddressMode::ClampToEdge, AddressMode::Clamp].map(|address| [(false, address), (true, address)]);
    let repeating = [(true, AddressMode::Repeat), (true, AddressMode::MirroredRepeat)];
    clamping.into_iter().flatten().chain(repeating)
}

/// Multiples of 1/32 keep the coordinates' arithmetic exact, and often fall on the edges of pixels and of the image.
fn scattered(sampler: Sampler) -> Vec<f64> {
    let (mut rng, reach) = (Rng::with_seed(1), if sampler.normalized { 80 } else { 300 });
    let near = (0..2000).map(|_| f64::from(rng.i32(-reach / 2..reach)) / 32.0);
    near.chain([1e6, -1e6, -1e10, 1e10]).collect()
}

#[test]
fn every_sampler_picks_and_weighs_the_right_pixels() {
    let cases = address_modes().flat_map(|(normalized, address)| {
        [
            (ChannelOrder::Rgba, ChannelType::UnormInt8, Filter::Nearest),
            (ChannelOrder::R, ChannelType::SignedInt16, Filter::Nearest),
            (ChannelOrder::Rgba, ChannelType::UnormInt8, Filter::Linear),
            (ChannelOrder::R, ChannelType::Float, Filter::Linear),
        ]
        .map(|(order, channel, filter)| (Format::new(order, channel), Sampler { normalized, address, filter }))
    });
    check_reads(ImageType::D2, cases, Scalar::FLOAT, scattered);
}

#[test]
fn the_other_types_are_sampled_on_their_own_axes() {
    let grey = |sampler| (Format::new(ChannelOrder::R, ChannelType::UnormInt8), sampler);
    for image_type in [ImageType::D1, ImageType::D1Array, ImageType::D2Array, ImageType::D3] {
        let samplers = address_modes().flat_map(|(normalized, address)| {
            [Filter::Nearest, Filter::Linear].map(|filter| Sampler { normalized, address, filter })
        });
        check_reads(image_type, samplers.map(grey), Scalar::FLOAT, scattered);

        let border = Sampler { normalized: false, address: AddressMode::Clamp, filter: Filter::Nearest };
        let whole = |sampler| scattered(sampler).iter().map(|s| s.clamp(-9.0, 9.0).floor()).collect();
        check_reads(image_type, [grey(border)].into_iter(), Scalar::INT, whole);
    }
}

#[test]
fn every_format_is_written_and_writes_outside_are_dropped() {
    let (targets, mut failures) = (targets(), Failures::default());
    for format in Format::all() {
        let colours = random(format.seen, 4 * PIXELS);
        let channels =
            colours.chunks(4).flat_map(|colour| format.slots.iter().map(|&slot| format.encode(colour[slot])));
        let image = expecting(format.image(ImageType::D2, &channels.collect::<Vec<_>>()));
        let source = format!(
            "kernel void test(write_only image2d_t image, global {}4 *colours) {{
                 int2 at = (int2)(get_global_id(0), get_global_id(1));
                 write_image{}(image, at, colours[min(at.y * get_image_width(image) + at.x, {PIXELS} - 1)]);
             }}",
            format.seen.name,
            format.suffix()
        );
        let colours = buffer(format.seen, colours.iter().copied().map(Number::Float));
        let case = case(vec![image, colours], vec![SIZE[0] + 3, SIZE[1] + 2], []);
        for target in &targets {
            failures.note(target, &format!("{:?}", format.name), run(target, &source, &case).map(drop));
        }
    }
    failures.assert_none();
}

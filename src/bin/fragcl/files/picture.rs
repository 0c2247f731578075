//! Pictures, as pixels of one to four channels: grey, grey and alpha, RGB or RGBA.
//!
//! `uchar` and `ushort` channels span their whole range, and `float` and `half` channels span 0 to 1.

use std::error::Error;
use std::io::{Cursor, Write};

use image::{DynamicImage, ExtendedColorType, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, LumaA};
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Array, Shape};
use crate::element::Element;
use crate::number::{Encoding, Number};

const JPEG_QUALITY: u8 = 90;

/// The picture the way up that a viewer shows it.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, Box<dyn Error>> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    if is_jpeg {
        check_is_whole(bytes).map_err(|error| format!("the picture is cut short or damaged: {error}"))?;
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// `image` fills what is missing of a JPEG with grey, and says nothing. Cameras' quirks in the headers do no harm.
fn check_is_whole(jpeg: &[u8]) -> Result<(), DecodeErrors> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(jpeg), options.set_strict_mode(false));
    decoder.decode_headers()?;
    decoder.set_options(decoder.options().set_strict_mode(true));
    decoder.decode().map(drop)
}

/// RGBA, at the picture's own depth.
pub fn channels(picture: &DynamicImage) -> (Encoding, usize) {
    let colour = picture.color();
    (Encoding::Unsigned(if colour.bytes_per_pixel() == colour.channel_count() { 1 } else { 2 }), 4)
}

fn check_is_pixel(element: &Element) -> Result<(), String> {
    let is_channel = matches!(element.encoding, Encoding::Unsigned(1 | 2) | Encoding::Half | Encoding::Float);
    if is_channel && element.width <= 4 && !element.is_struct {
        return Ok(());
    }
    Err(format!(
        "a picture holds `uchar`, `ushort`, `half` or `float`, or vectors of up to 4, not `{}`; use .npy or .bin",
        element.name
    ))
}

pub fn check_holds(element: &Element, shape: &Shape) -> Result<(), String> {
    check_is_pixel(element)?;
    colour_shape(shape).map(drop)
}

/// Width, height and channels. The channels may be a vector's components or an axis of scalars.
fn colour_shape(shape: &Shape) -> Result<(usize, usize, usize), String> {
    match (&shape.elements[..], &shape.numbers[..]) {
        (&[height, width], _) => Ok((width, height, 0)),
        (&[height, width, channels @ 1..=4], [_, _, _]) => Ok((width, height, channels)),
        (elements, _) => {
            Err(format!("a picture needs a height and a width, not the shape {elements:?}; give --global W,H"))
        }
    }
}

pub fn parse_channels(text: &str) -> Result<usize, String> {
    match text {
        "grey" | "gray" => Ok(1),
        "rgb" => Ok(3),
        "rgba" => Ok(4),
        _ => Err(format!("a picture can be given as `grey`, `rgb` or `rgba`, not as `{text}`")),
    }
}

/// With the weights of BT.601, which Pillow and OpenCV use too.
fn to_grey(picture: &DynamicImage) -> DynamicImage {
    let luma = |[red, green, blue, _]: [u32; 4]| (19595 * red + 38470 * green + 7471 * blue + 0x8000) >> 16;
    let (width, height) = (picture.width(), picture.height());
    if channels(picture).0 == Encoding::Unsigned(1) {
        let rgba = picture.to_rgba8();
        let pixel = |x, y| LumaA([luma(rgba[(x, y)].0.map(u32::from)) as u8, rgba[(x, y)][3]]);
        return ImageBuffer::from_fn(width, height, pixel).into();
    }
    let rgba = picture.to_rgba16();
    ImageBuffer::from_fn(width, height, |x, y| LumaA([luma(rgba[(x, y)].0.map(u32::from)) as u16, rgba[(x, y)][3]]))
        .into()
}

/// The channels that are `asked` for are a last axis of scalars. A vector has its own.
pub fn into_array(picture: DynamicImage, asked: Option<usize>, element: &Element) -> Result<Array, String> {
    check_is_pixel(element)?;
    let channels = asked.unwrap_or(element.width);
    if element.width > 1 && channels != element.width {
        return Err(format!("`{}` takes {} channels, not {channels}", element.name, element.width));
    }
    let mut extents = vec![picture.height() as usize, picture.width() as usize];
    extents.extend(Some(channels).filter(|_| channels > element.width));
    let shape = Shape::of_elements(extents, element);
    let picture = if channels < 3 && picture.color().has_color() { to_grey(&picture) } else { picture };
    let numbers = if element.encoding == Encoding::Unsigned(1) {
        match channels {
            1 => picture.into_luma8().into_raw(),
            2 => picture.into_luma_alpha8().into_raw(),
            3 => picture.into_rgb8().into_raw(),
            _ => picture.into_rgba8().into_raw(),
        }
    } else {
        let levels = match channels {
            1 => picture.into_luma16().into_raw(),
            2 => picture.into_luma_alpha16().into_raw(),
            3 => picture.into_rgb16().into_raw(),
            _ => picture.into_rgba16().into_raw(),
        };
        let white = if element.encoding == Encoding::Unsigned(2) { 1.0 } else { f64::from(u16::MAX) };
        let mut numbers = Vec::new();
        let encode = |level| element.encoding.encode(Number::Float(f64::from(level) / white), &mut numbers);
        levels.into_iter().try_for_each(encode).ok_or("a pixel is out of range")?;
        numbers
    };
    Ok(Array { shape, bytes: element.pad(numbers) })
}

pub fn write(
    to: &mut dyn Write,
    format: ImageFormat,
    element: &Element,
    shape: &Shape,
    bytes: &[u8],
) -> Result<(), Box<dyn Error + Send + Sync>> {
    use ExtendedColorType::{L8, L16, La8, La16, Rgb8, Rgb16, Rgba8, Rgba16};
    use image::ImageEncoder;
    use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};

    let (width, height, axis) = colour_shape(shape)?;
    let (width, height, channels) = (width.try_into()?, height.try_into()?, axis.max(element.width));
    let numbers = element.unpad(bytes);
    let to_byte = |item: &[u8]| match element.encoding.decode(item) {
        Number::Integer(_) => item[item.len() - 1],
        Number::Float(level) => (level * 255.0).round() as u8,
    };
    let eight_bits = || numbers.chunks_exact(element.encoding.size()).map(to_byte).collect::<Vec<u8>>();
    if format == ImageFormat::Jpeg {
        // JPEG has no alpha.
        let (colours, colour) = if channels < 3 { (1, L8) } else { (3, Rgb8) };
        let opaque: Vec<u8> =
            eight_bits().chunks_exact(channels).flat_map(|pixel| &pixel[..colours]).copied().collect();
        JpegEncoder::new_with_quality(to, JPEG_QUALITY).write_image(&opaque, width, height, colour)?;
    } else if element.encoding == Encoding::Unsigned(2) {
        PngEncoder::new(to).write_image(&numbers, width, height, [L16, La16, Rgb16, Rgba16][channels - 1])?;
    } else {
        PngEncoder::new(to).write_image(&eight_bits(), width, height, [L8, La8, Rgb8, Rgba8][channels - 1])?;
    }
    Ok(())
}

//! The formats of image arguments, and samplers as text.

use fragcl::{AddressMode, ChannelOrder, ChannelType, Filter, ImageFormat, ImageType, Sampler};

use crate::files::{Contents, Kind};
use crate::number::Encoding;

/// Reads `ORDER,TYPE`.
pub fn parse_format(text: &str) -> Result<ImageFormat, String> {
    let (order, channel_type) = text.split_once(',').ok_or("expected ORDER,TYPE, such as rgba,unorm_int8")?;
    let parse = || Ok(ImageFormat { order: order.parse()?, channel_type: channel_type.parse()? });
    parse().map_err(|error: fragcl::Error| error.to_string())
}

/// The shape of an image, slowest axis first.
pub fn axis_names(image_type: ImageType) -> &'static str {
    match image_type {
        ImageType::D1 | ImageType::D1Buffer => "w",
        ImageType::D1Array => "layers, w",
        ImageType::D2 => "h, w",
        ImageType::D2Array => "layers, h, w",
        ImageType::D3 => "d, h, w",
    }
}

/// The format that holds a file's pixels as they are. 8-bit and 16-bit unsigned channels are levels from 0 to 1.
pub fn input_format(contents: &Contents, image_type: ImageType) -> Result<ImageFormat, String> {
    let misshapen = || {
        let axes = axis_names(image_type);
        format!("an image needs a picture, or a .npy array of shape ({axes}), or that with a last axis of 2 to 4")
    };
    let (encoding, channels) = contents.channels(image_type.axes()).ok_or_else(misshapen)?;
    let order = match channels {
        1 => ChannelOrder::R,
        2 => ChannelOrder::Rg,
        3 | 4 => ChannelOrder::Rgba,
        _ => return Err(misshapen()),
    };
    let channel_type = match encoding {
        Encoding::Unsigned(1) => ChannelType::UnormInt8,
        Encoding::Unsigned(2) => ChannelType::UnormInt16,
        Encoding::Unsigned(_) => ChannelType::UnsignedInt32,
        Encoding::Signed(1) => ChannelType::SignedInt8,
        Encoding::Signed(2) => ChannelType::SignedInt16,
        Encoding::Signed(_) => ChannelType::SignedInt32,
        Encoding::Half => ChannelType::HalfFloat,
        Encoding::Float | Encoding::Double => ChannelType::Float,
    };
    Ok(ImageFormat { order, channel_type })
}

/// The format of an image that only `--out` names.
pub fn output_format(kind: Kind) -> ImageFormat {
    let channel_type = if matches!(kind, Kind::Picture(_)) { ChannelType::UnormInt8 } else { ChannelType::Float };
    ImageFormat { order: ChannelOrder::Rgba, channel_type }
}

/// Reads words such as `linear,repeat,normalized`, or OpenCL's `CLK_*` flags joined by `|`.
pub fn parse_sampler(text: &str) -> Result<Sampler, String> {
    let mut sampler = Sampler { normalized: false, address: AddressMode::ClampToEdge, filter: Filter::Nearest };
    for word in text.to_ascii_lowercase().split([',', '|']) {
        let prefixes = ["clk_", "address_", "filter_"];
        let word = prefixes.iter().fold(word.trim(), |word, prefix| word.strip_prefix(prefix).unwrap_or(word));
        match (word, word.parse(), word.parse()) {
            (_, Ok(address), _) => sampler.address = address,
            (_, _, Ok(filter)) => sampler.filter = filter,
            ("normalized" | "normalised" | "normalized_coords_true", ..) => sampler.normalized = true,
            ("normalized_coords_false", ..) => sampler.normalized = false,
            _ => {
                let filters = Filter::ALL.iter().map(|filter| filter.name());
                let known: Vec<&str> = filters.chain(AddressMode::ALL.iter().map(|mode| mode.name())).collect();
                return Err(format!("`{word}` is not a sampler's setting: use normalized, {}", known.join(", ")));
            }
        }
    }
    Ok(sampler)
}

//! How an image's pixels are stored, and how a sampler reads them. The codes are OpenCL's.

use std::str::FromStr;

use super::Error;
use crate::ir::Scalar;

/// Declares an enumeration of OpenCL's, with each variant's code and its name without the prefix.
macro_rules! opencl_enum {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($variant:ident = $code:literal $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u32)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $variant = $code,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// OpenCL's name, in lower case and without its prefix.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                Self::ALL.iter().copied().find(|each| each.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
                    Error::Invalid(format!("`{text}` is not {}: use one of {}", $what, [$($text),*].join(", ")))
                })
            }
        }
    };
}

opencl_enum! {
    /// The channels of a pixel, in the order that memory has them. The values are `cl_channel_order` codes.
    ChannelOrder, "a channel order" {
        R = 0x10B0 "r",
        A = 0x10B1 "a",
        Rg = 0x10B2 "rg",
        Ra = 0x10B3 "ra",
        Rgba = 0x10B5 "rgba",
        Bgra = 0x10B6 "bgra",
        Argb = 0x10B7 "argb",
        Intensity = 0x10B8 "intensity",
        Luminance = 0x10B9 "luminance",
    }
}

opencl_enum! {
    /// The type of each channel. The values are `cl_channel_type` codes.
    ChannelType, "a channel type" {
        SnormInt8 = 0x10D0 "snorm_int8",
        SnormInt16 = 0x10D1 "snorm_int16",
        UnormInt8 = 0x10D2 "unorm_int8",
        UnormInt16 = 0x10D3 "unorm_int16",
        SignedInt8 = 0x10D7 "signed_int8",
        SignedInt16 = 0x10D8 "signed_int16",
        SignedInt32 = 0x10D9 "signed_int32",
        UnsignedInt8 = 0x10DA "unsigned_int8",
        UnsignedInt16 = 0x10DB "unsigned_int16",
        UnsignedInt32 = 0x10DC "unsigned_int32",
        HalfFloat = 0x10DD "half_float",
        Float = 0x10DE "float",
    }
}

opencl_enum! {
    /// What a read outside the image gives. The values are `CLK_ADDRESS_*` flags.
    AddressMode, "an address mode" {
        None = 0 "none",
        ClampToEdge = 2 "clamp_to_edge",
        Clamp = 4 "clamp",
        Repeat = 6 "repeat",
        MirroredRepeat = 8 "mirrored_repeat",
    }
}

opencl_enum! {
    /// What a read between pixels gives. The values are `CLK_FILTER_*` flags.
    Filter, "a filter" {
        Nearest = 0x10 "nearest",
        Linear = 0x20 "linear",
    }
}

impl ChannelOrder {
    /// How many channels a pixel has in memory.
    pub fn channels(self) -> usize {
        match self {
            Self::R | Self::A | Self::Intensity | Self::Luminance => 1,
            Self::Rg | Self::Ra => 2,
            Self::Rgba | Self::Bgra | Self::Argb => 4,
        }
    }
}

impl ChannelType {
    /// The type that a channel has in memory.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::SnormInt8 | Self::SignedInt8 => Scalar::Char,
            Self::UnormInt8 | Self::UnsignedInt8 => Scalar::Uchar,
            Self::SnormInt16 | Self::SignedInt16 => Scalar::Short,
            Self::UnormInt16 | Self::UnsignedInt16 => Scalar::Ushort,
            Self::SignedInt32 => Scalar::Int,
            Self::UnsignedInt32 => Scalar::Uint,
            Self::HalfFloat => Scalar::Half,
            Self::Float => Scalar::Float,
        }
    }
}

/// How an image's pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat {
    /// The channels.
    pub order: ChannelOrder,
    /// The type of each.
    pub channel_type: ChannelType,
}

impl ImageFormat {
    /// The bytes of one pixel.
    pub fn pixel_size(self) -> usize {
        self.order.channels() * self.channel_type.scalar().size() as usize
    }
}

/// The value of a `sampler_t` parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Whether coordinates run from 0 to 1, instead of counting pixels.
    pub normalized: bool,
    /// What a read outside the image gives.
    pub address: AddressMode,
    /// What a read between pixels gives.
    pub filter: Filter,
}

impl Sampler {
    /// The `CLK_*` flags that a kernel sees.
    pub(super) fn flags(self) -> u32 {
        u32::from(self.normalized) | self.address as u32 | self.filter as u32
    }
}

//! Numbers as text and as bytes, converted without silent loss.

use std::fmt;
use std::str::FromStr;

use fragcl::Scalar;
use half::f16;

/// A value of any type that a file or a kernel can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl FromStr for Number {
    type Err = String;

    /// Reads a decimal or hexadecimal integer, or a float with C's optional `f`.
    fn from_str(text: &str) -> Result<Self, String> {
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        let integer = match digits.to_ascii_lowercase().strip_prefix("0x") {
            Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok(),
            None => digits.parse::<u64>().ok(),
        };
        // An integer has no negative zero.
        let integer =
            integer.filter(|&value| value != 0 || sign > 0).map(|value| Self::Integer(sign * i128::from(value)));
        let float = || text.parse().ok().or_else(|| text.strip_suffix(['f', 'F'])?.parse().ok()).map(Self::Float);
        integer.or_else(float).ok_or_else(|| format!("`{text}` is not a number"))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

/// How a number is held in little-endian bytes. The integers carry their size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Signed(usize),
    Unsigned(usize),
    Half,
    Float,
    Double,
}

impl From<Scalar> for Encoding {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Char | Scalar::Short | Scalar::Int | Scalar::Long => Self::Signed(scalar.size() as usize),
            Scalar::Uchar | Scalar::Ushort | Scalar::Uint | Scalar::Ulong => Self::Unsigned(scalar.size() as usize),
            Scalar::Half => Self::Half,
            Scalar::Float => Self::Float,
        }
    }
}

impl Encoding {
    pub fn size(self) -> usize {
        match self {
            Self::Signed(size) | Self::Unsigned(size) => size,
            Self::Half => 2,
            Self::Float => 4,
            Self::Double => 8,
        }
    }

    /// The number in `bytes`, of which there are `self.size()`.
    pub fn decode(self, bytes: &[u8]) -> Number {
        let bits = bytes.iter().rev().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
        let spare = 64 - 8 * bytes.len();
        match self {
            Self::Signed(_) => Number::Integer(((bits << spare).cast_signed() >> spare).into()),
            Self::Unsigned(_) => Number::Integer(bits.into()),
            Self::Half => Number::Float(f16::from_bits(bits as u16).into()),
            Self::Float => Number::Float(f32::from_bits(bits as u32).into()),
            Self::Double => Number::Float(f64::from_bits(bits)),
        }
    }

    /// Appends a number, rounded if this is a float. `None` means that it is out of range, or is not the integer needed.
    pub fn encode(self, number: Number, bytes: &mut Vec<u8>) -> Option<()> {
        let (integer, float) = match number {
            Number::Integer(value) => (Some(value), value as f64),
            Number::Float(value) => ((value.fract() == 0.0).then_some(value as i128), value),
        };
        let stays_finite = |is_finite: bool| (is_finite == float.is_finite()).then_some(());
        let values = 1i128 << (8 * self.size());
        let bits = match self {
            Self::Signed(_) => integer.filter(|value| (-values / 2..values / 2).contains(value))? as u64,
            Self::Unsigned(_) => integer.filter(|value| (0..values).contains(value))? as u64,
            Self::Half => {
                stays_finite(f16::from_f64(float).is_finite()).map(|()| f16::from_f64(float).to_bits())?.into()
            }
            Self::Float => stays_finite((float as f32).is_finite()).map(|()| (float as f32).to_bits())?.into(),
            Self::Double => float.to_bits(),
        };
        bytes.extend_from_slice(&bits.to_le_bytes()[..self.size()]);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding;

    fn encoded(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        encoding.encode(text.parse().ok()?, &mut bytes).map(|()| bytes)
    }

    #[test]
    fn integers_fit_up_to_the_ends_of_their_range() {
        assert_eq!(encoded("-128", Encoding::Signed(1)), Some(vec![0x80]));
        assert_eq!(encoded("0xFFffFFffFFffFFff", Encoding::Unsigned(8)), Some(vec![0xff; 8]));
        assert_eq!(encoded("1e3", Encoding::Signed(2)), Some(1000i16.to_le_bytes().into()));
        for text in ["128", "-129", "1.5", "nan", "inf", "1e300", "--1", "0x", ""] {
            assert_eq!(encoded(text, Encoding::Signed(1)), None, "{text}");
        }
        assert_eq!(encoded("-1", Encoding::Unsigned(4)), None);
    }

    #[test]
    fn floats_round_but_do_not_overflow() {
        for (text, value) in [("0.1f", 0.1), ("-0", -0.0), ("-inf", f32::NEG_INFINITY), ("16777217", 16777216.0)] {
            assert_eq!(encoded(text, Encoding::Float), Some(f32::to_le_bytes(value).into()), "{text}");
        }
        assert_eq!(encoded("1e39", Encoding::Float), None);
        assert_eq!(encoded("65504", Encoding::Half), Some(vec![0xff, 0x7b]));
        assert_eq!(encoded("70000", Encoding::Half), None);
    }
}

//! Numbers as text and as bytes, converted without silent loss.

use std::fmt;

use fragcl::Scalar;
use half::f16;

/// A value of any type that a file or a kernel can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    /// Reads a hexadecimal integer, or a decimal with C's optional `f`, to be encoded as `encoding`. Going by way of a
    /// `double` would lose an integer's last digits and round a float twice. `None` means that it cannot fit.
    pub fn parse(text: &str, encoding: Encoding) -> Result<Option<Self>, String> {
        let not_a_number = || format!("`{text}` is not a number");
        let lower = text.to_ascii_lowercase();
        let (sign, digits) =
            (if text.starts_with('-') { -1 } else { 1 }, lower.strip_prefix(['+', '-']).unwrap_or(&lower));
        if let Some(hexadecimal) = digits.strip_prefix("0x").filter(|digits| !digits.starts_with('+')) {
            let value = u64::from_str_radix(hexadecimal, 16).map_err(|_| not_a_number())?;
            return Ok(Some(Self::Integer(sign * i128::from(value))));
        }
        let is_finite = digits.starts_with(|first: char| first == '.' || first.is_ascii_digit());
        let decimal = if is_finite { lower.strip_suffix('f').unwrap_or(&lower) } else { &lower };
        let float = if encoding == Encoding::Float { decimal.parse::<f32>().map(f64::from) } else { decimal.parse() };
        let float = float.map_err(|_| not_a_number())?;
        Ok(match encoding {
            Encoding::Signed(_) | Encoding::Unsigned(_) => whole_number(decimal).map(Self::Integer),
            _ => (float.is_finite() == is_finite).then_some(Self::Float(float)),
        })
    }
}

/// The exact value of a well-formed decimal, if that is an integer.
fn whole_number(decimal: &str) -> Option<i128> {
    let (mantissa, exponent) = decimal.split_once('e').unwrap_or((decimal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if matches!(significant, "" | "+" | "-") {
        return Some(0);
    }
    let zeros = i128::from(exponent.parse::<i64>().ok()?) + whole.len() as i128 - significant.len() as i128;
    significant.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(zeros.try_into().ok()?)?)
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

    /// The level of white, or of an opaque alpha, in a normalised channel.
    pub fn full_level(self) -> Number {
        Number::Integer(match self {
            Self::Signed(size @ (1 | 2)) => (1 << (8 * size - 1)) - 1,
            Self::Unsigned(size @ (1 | 2)) => (1 << (8 * size)) - 1,
            _ => 1,
        })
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
        let (integer, float, single) = match number {
            Number::Integer(value) => (Some(value), value as f64, value as f32),
            Number::Float(value) => ((value.fract() == 0.0).then_some(value as i128), value, value as f32),
        };
        let stays_finite = |is_finite: bool| (is_finite == float.is_finite()).then_some(());
        let values = 1i128 << (8 * self.size());
        let bits = match self {
            Self::Signed(_) => integer.filter(|value| (-values / 2..values / 2).contains(value))? as u64,
            Self::Unsigned(_) => integer.filter(|value| (0..values).contains(value))? as u64,
            Self::Half => {
                stays_finite(f16::from_f64(float).is_finite()).map(|()| f16::from_f64(float).to_bits())?.into()
            }
            Self::Float => stays_finite(single.is_finite()).map(|()| single.to_bits())?.into(),
            Self::Double => float.to_bits(),
        };
        bytes.extend_from_slice(&bits.to_le_bytes()[..self.size()]);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::{Encoding, Number};

    fn encoded(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        encoding.encode(Number::parse(text, encoding).ok()??, &mut bytes).map(|()| bytes)
    }

    #[test]
    fn integers_fit_up_to_the_ends_of_their_range() {
        assert_eq!(encoded("-128", Encoding::Signed(1)), Some(vec![0x80]));
        assert_eq!(encoded("0xFFffFFffFFffFFff", Encoding::Unsigned(8)), Some(vec![0xff; 8]));
        assert_eq!(encoded("1e3", Encoding::Signed(2)), Some(1000i16.to_le_bytes().into()));
        for text in ["128", "-129", "1.5", "nan", "inf", "1e300", "--1", "-+1", "0x", "0x+1", "e", ""] {
            assert_eq!(encoded(text, Encoding::Signed(1)), None, "{text}");
        }
        assert_eq!(encoded("-1", Encoding::Unsigned(4)), None);
    }

    #[test]
    fn integers_are_exact_however_they_are_spelled() {
        let odd = (1 << 53) + 1;
        let spellings = [("9007199254740993.0", odd), ("-9.007199254740993e15", -odd), ("90071992547409930E-1f", odd)];
        let more = [("9223372036854775807.", i64::MAX), ("+.5e1", 5), ("-0.0", 0), ("0e999", 0), ("1200", 1200)];
        for (text, value) in spellings.into_iter().chain(more) {
            assert_eq!(encoded(text, Encoding::Signed(8)), Some(i64::to_le_bytes(value).into()), "{text}");
        }
        for text in ["9007199254740992.5", "1.00000000000000000001", "1e-400", "-9223372036854775809.0"] {
            assert_eq!(encoded(text, Encoding::Signed(8)), None, "{text}");
        }
    }

    #[test]
    fn floats_are_rounded_once() {
        // Each is just above the middle of two floats, and as a `double` is exactly in the middle.
        assert_eq!(encoded("1.0000000596046447754", Encoding::Float), Some(1f32.next_up().to_le_bytes().into()));
        let mut bytes = Vec::new();
        Encoding::Float.encode(Number::Integer((1 << 60) + (1 << 36) + 1), &mut bytes);
        assert_eq!(bytes, ((1u64 << 60) as f32).next_up().to_le_bytes());
    }

    #[test]
    fn floats_round_but_do_not_overflow() {
        for (text, value) in [("0.1f", 0.1), ("-0", -0.0), ("-inf", f32::NEG_INFINITY), ("16777217", 16777216.0)] {
            assert_eq!(encoded(text, Encoding::Float), Some(f32::to_le_bytes(value).into()), "{text}");
        }
        assert_eq!(encoded("1e39", Encoding::Float), None);
        assert_eq!(encoded("1e400", Encoding::Float), None);
        assert_eq!(encoded("1e400", Encoding::Half), None);
        assert_eq!(encoded("65504", Encoding::Half), Some(vec![0xff, 0x7b]));
        assert_eq!(encoded("70000", Encoding::Half), None);
    }
}

//! OpenCL's types and their layout in memory, worked out here so that no test relies on fragcl's own idea of them.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
    /// The encoding of a scalar of any type.
    Bits(u64),
}

impl Number {
    pub fn to_f64(self) -> f64 {
        match self {
            Number::Integer(value) => value as f64,
            Number::Float(value) => value,
            Number::Bits(bits) => bits as f64,
        }
    }

    pub fn to_i128(self) -> i128 {
        match self {
            Number::Integer(value) => value,
            Number::Float(value) => value as i128,
            Number::Bits(bits) => bits.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct Scalar {
    pub name: &'static str,
    pub kind: Kind,
    pub size: usize,
}

impl Scalar {
    pub const CHAR: Scalar = Scalar { name: "char", kind: Kind::Signed, size: 1 };
    pub const UCHAR: Scalar = Scalar { name: "uchar", kind: Kind::Unsigned, size: 1 };
    pub const SHORT: Scalar = Scalar { name: "short", kind: Kind::Signed, size: 2 };
    pub const USHORT: Scalar = Scalar { name: "ushort", kind: Kind::Unsigned, size: 2 };
    pub const INT: Scalar = Scalar { name: "int", kind: Kind::Signed, size: 4 };
    pub const UINT: Scalar = Scalar { name: "uint", kind: Kind::Unsigned, size: 4 };
    pub const LONG: Scalar = Scalar { name: "long", kind: Kind::Signed, size: 8 };
    pub const ULONG: Scalar = Scalar { name: "ulong", kind: Kind::Unsigned, size: 8 };
    pub const HALF: Scalar = Scalar { name: "half", kind: Kind::Float, size: 2 };
    pub const FLOAT: Scalar = Scalar { name: "float", kind: Kind::Float, size: 4 };
    pub const INTEGERS: [Scalar; 8] =
        [Self::CHAR, Self::UCHAR, Self::SHORT, Self::USHORT, Self::INT, Self::UINT, Self::LONG, Self::ULONG];

    /// Encodes `number` at the start of `bytes`. Integers wrap.
    pub fn write(self, number: Number, bytes: &mut [u8]) {
        let bits = match (number, self) {
            (Number::Bits(bits), _) => bits,
            (_, Scalar::HALF) => f16::from_f64(number.to_f64()).to_bits().into(),
            (_, Scalar::FLOAT) => (number.to_f64() as f32).to_bits().into(),
            _ => number.to_i128() as u64,
        };
        bytes[..self.size].copy_from_slice(&bits.to_le_bytes()[..self.size]);
    }

    pub fn read(self, bytes: &[u8]) -> Number {
        let bits = bytes[..self.size].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let unused = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (Kind::Signed, _) => Number::Integer(((bits << unused) as i64 >> unused).into()),
            (Kind::Unsigned, _) => Number::Integer(bits.into()),
            (Kind::Float, 2) => Number::Float(f16::from_bits(bits as u16).into()),
            (Kind::Float, _) => Number::Float(f32::from_bits(bits as u32).into()),
        }
    }

    /// For a float type, the bits after the point and the least exponent of a normal value.
    pub fn float_format(self) -> (i32, i32) {
        if self == Scalar::HALF { (10, -14) } else { (23, -126) }
    }
}

/// A type as the scalars in it, each at its offset. Any other byte is padding.
#[derive(Clone, Debug, Hash)]
pub struct Type {
    pub fields: Vec<(usize, Scalar)>,
    pub size: usize,
    align: usize,
}

impl Type {
    pub fn named(name: &str) -> Option<Type> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let mut scalars = Scalar::INTEGERS.into_iter().chain([Scalar::HALF, Scalar::FLOAT]);
        let scalar = scalars.find(|scalar| scalar.name == stem)?;
        Some(Type::vector(scalar, name[stem.len()..].parse().unwrap_or(1)))
    }

    pub fn vector(scalar: Scalar, width: usize) -> Type {
        let size = scalar.size * width.next_power_of_two();
        Type { fields: (0..width).map(|lane| (lane * scalar.size, scalar)).collect(), size, align: size }
    }

    pub fn structure(members: impl IntoIterator<Item = Type>) -> Type {
        let mut whole = Type { fields: Vec::new(), size: 0, align: 1 };
        for member in members {
            let start = whole.size.next_multiple_of(member.align);
            whole.fields.extend(member.fields.iter().map(|&(offset, scalar)| (start + offset, scalar)));
            whole.size = start + member.size;
            whole.align = whole.align.max(member.align);
        }
        whole.size = whole.size.next_multiple_of(whole.align);
        whole
    }

    /// The offset and type of every scalar in an array of this type.
    pub fn scalars(&self, length: usize) -> impl Iterator<Item = (usize, Scalar)> {
        let starts = (0..length).map(|element| element * self.size);
        starts.flat_map(|start| self.fields.iter().map(move |&(offset, scalar)| (start + offset, scalar)))
    }
}

//! NumPy's `.npy` files, in any numeric type, byte order and axis order.

use std::io::{self, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr, WriteOptions, WriterBuilder};

use super::{Array, Shape, record};
use crate::element::Element;
use crate::number::{Encoding, Number};

/// An array in C order.
pub struct Npy {
    shape: Vec<usize>,
    items: Items,
    item_size: usize,
    data: Vec<u8>,
}

enum Items {
    /// Little-endian.
    Numbers(Encoding),
    Truths,
    /// The real and imaginary parts are the last axis.
    Complex(Encoding),
    Records(DType),
}

impl Npy {
    pub fn parse(mut file: Vec<u8>) -> Result<Self, String> {
        simplify_header(&mut file);
        let mut data = file.as_slice();
        let header = NpyHeader::from_reader(&mut data).map_err(|error| format!("not a valid .npy file: {error}"))?;
        let dtype = header.dtype();
        let unsupported = || format!("arrays of type {} are not supported", dtype.descr());
        let items = match &dtype {
            DType::Plain(plain) => match (plain.type_char(), encoding(plain).ok_or_else(unsupported)?) {
                (TypeChar::Bool, _) => Items::Truths,
                (TypeChar::Complex, part) => Items::Complex(part),
                (_, encoding) => Items::Numbers(encoding),
            },
            _ => Items::Records(dtype.clone()),
        };
        let mut item_size = dtype.num_bytes().filter(|&size| size > 0).ok_or_else(unsupported)?;
        let mut shape: Vec<usize> =
            header.shape().iter().map(|&extent| extent.try_into().unwrap_or(usize::MAX)).collect();
        let size = shape.iter().fold(item_size, |size, &extent| size.saturating_mul(extent));
        if data.len() < size {
            return Err(format!("the file is cut short: it has {} of {size} bytes of data", data.len()));
        }
        file.drain(..file.len() - data.len());
        file.truncate(size);
        let mut data = if header.order() == Order::Fortran { to_c_order(&file, &shape, item_size) } else { file };
        if let Items::Complex(part) = items {
            item_size = part.size();
            shape.push(2);
        }
        if matches!(&dtype, DType::Plain(plain) if plain.endianness() == Endianness::Big) {
            data.chunks_exact_mut(item_size).for_each(<[u8]>::reverse);
        }
        Ok(Self { shape, items, item_size, data })
    }

    /// `None` for records.
    fn encoding(&self) -> Option<Encoding> {
        match self.items {
            Items::Numbers(encoding) | Items::Complex(encoding) => Some(encoding),
            Items::Truths => Some(Encoding::Unsigned(1)),
            Items::Records(_) => None,
        }
    }

    pub fn channels(&self, axes: usize) -> Option<(Encoding, usize)> {
        match *self.shape.get(axes..)? {
            [] => Some((self.encoding()?, 1)),
            [channels] => Some((self.encoding()?, channels)),
            _ => None,
        }
    }

    pub fn into_array(mut self, element: &Element) -> Result<Array, String> {
        let encoding = match self.items {
            Items::Records(ref dtype) => {
                let bytes = record::convert(dtype, &self.data, element)?;
                return Ok(Array { shape: Shape::of_elements(self.shape, element), bytes });
            }
            Items::Complex(_) if element.width != 2 => {
                return Err(format!("complex numbers are not supported for `{}`; use `float2`", element.name));
            }
            Items::Truths if element.is_normalised => {
                let (mut levels, full) = (Vec::new(), element.encoding.full_level());
                for &truth in &self.data {
                    element.encoding.encode(if truth == 0 { Number::Integer(0) } else { full }, &mut levels);
                }
                (self.data, self.item_size) = (levels, element.encoding.size());
                element.encoding
            }
            Items::Truths => Encoding::Unsigned(1),
            Items::Numbers(encoding) | Items::Complex(encoding) => encoding,
        };
        if element.width == 4 && !element.is_struct && matches!(self.shape[..], [_, _, .., 3]) {
            return self.with_alpha(encoding, element);
        }
        if element.is_struct && encoding != element.encoding {
            return Err(format!("`{}` needs an array of records, or their bytes as uint8", element.name));
        }
        let elements = self.element_shape(element)?;
        let numbers = if encoding == element.encoding { self.data } else { self.convert(encoding, element)? };
        let is_padded = element.slots() != element.width && self.shape.last() == Some(&element.slots());
        let bytes = if is_padded { numbers } else { element.pad(numbers) };
        Ok(Array { shape: Shape { elements, numbers: self.shape }, bytes })
    }

    /// RGB pixels as opaque RGBA ones.
    fn with_alpha(self, from: Encoding, element: &Element) -> Result<Array, String> {
        let holds_levels = matches!(element.encoding, Encoding::Unsigned(1 | 2));
        let mut alpha = Vec::new();
        let opaque =
            if holds_levels && !matches!(from, Encoding::Unsigned(1)) { element.encoding } else { from }.full_level();
        element
            .encoding
            .encode(opaque, &mut alpha)
            .ok_or_else(|| format!("an alpha of {opaque} does not fit `{}`", element.name))?;
        let numbers = self.convert(from, element)?;
        let bytes =
            numbers.chunks_exact(3 * alpha.len()).flat_map(|colour| [colour, &alpha]).flatten().copied().collect();
        Ok(Array { shape: Shape::of_elements(self.shape[..self.shape.len() - 1].to_vec(), element), bytes })
    }

    /// A last axis as long as the vector is the vector. A longer one holds several.
    fn element_shape(&self, element: &Element) -> Result<Vec<usize>, String> {
        let count: usize = self.shape.iter().product();
        match self.shape.split_last() {
            _ if element.width == 1 => Ok(self.shape.clone()),
            Some((&last, outer)) if last == element.width || last == element.slots() => Ok(outer.to_vec()),
            Some((&last, outer)) if last.is_multiple_of(element.width) => Ok([outer, &[last / element.width]].concat()),
            _ => Err(format!(
                "its {count} numbers in the shape {:?} do not make `{}`s: the last axis must be a multiple of {}",
                self.shape, element.name, element.width
            )),
        }
    }

    fn convert(&self, from: Encoding, element: &Element) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::with_capacity(self.data.len() / self.item_size * element.encoding.size());
        for (index, item) in self.data.chunks_exact(self.item_size).enumerate() {
            let number = from.decode(item);
            element.encoding.encode(number, &mut bytes).ok_or_else(|| {
                let mut position: Vec<usize> = coordinates(index, &self.shape).collect();
                position.reverse();
                format!("the value {number} at {position:?} does not fit `{}`", element.name)
            })?;
        }
        Ok(bytes)
    }
}

/// Blanks what `npyz` cannot read: the `L` after Python 2's integers, and the title in a field's `('title', 'name')`.
fn simplify_header(file: &mut [u8]) {
    let start = file.iter().take(13).rposition(|&byte| byte == b'{').unwrap_or(file.len());
    let header = file[start..].split_mut(|&byte| byte == b'\n').next().unwrap_or_default();
    let (mut is_quoted, mut title, mut is_titled) = (header.starts_with(b"{'"), None, false);
    for at in 2..header.len() {
        match header[at - 2..=at] {
            [b'(', b'(', b'\''] if !is_quoted => (title, is_quoted) = (Some(at - 1), true),
            [_, _, b'\''] => is_quoted = !is_quoted,
            _ if is_quoted => {}
            [_, b'0'..=b'9', b'L'] => header[at] = b' ',
            [_, _, b','] => {
                if let Some(first) = title.take() {
                    header[first..=at].fill(b' ');
                    is_titled = true;
                }
            }
            [_, _, b')'] if is_titled => (header[at], is_titled) = (b' ', false),
            _ => {}
        }
    }
}

/// That of a number, or of each part of a complex one.
pub fn encoding(plain: &TypeStr) -> Option<Encoding> {
    let size = plain.size_field();
    match (plain.type_char(), size) {
        (TypeChar::Int, 1 | 2 | 4 | 8) => Some(Encoding::Signed(size as usize)),
        (TypeChar::Uint | TypeChar::Bool, 1 | 2 | 4 | 8) => Some(Encoding::Unsigned(size as usize)),
        (TypeChar::Float, 2) => Some(Encoding::Half),
        (TypeChar::Float, 4) | (TypeChar::Complex, 8) => Some(Encoding::Float),
        (TypeChar::Float, 8) | (TypeChar::Complex, 16) => Some(Encoding::Double),
        _ => None,
    }
}

/// The coordinates of an index in C order, last axis first.
fn coordinates(index: usize, shape: &[usize]) -> impl Iterator<Item = usize> {
    shape.iter().rev().scan(index, |rest, &extent| Some(std::mem::replace(rest, *rest / extent) % extent))
}

fn to_c_order(data: &[u8], shape: &[usize], item_size: usize) -> Vec<u8> {
    let mut reordered = Vec::with_capacity(data.len());
    for index in 0..data.len() / item_size {
        let axes = coordinates(index, shape).zip(shape.iter().rev());
        let source = axes.fold(0, |source, (coordinate, &extent)| source * extent + coordinate);
        reordered.extend_from_slice(&data[source * item_size..][..item_size]);
    }
    reordered
}

pub fn write(mut to: &mut dyn Write, element: &Element, shape: &Shape, bytes: &[u8]) -> io::Result<()> {
    let kind = match element.encoding {
        Encoding::Signed(_) => 'i',
        Encoding::Unsigned(_) => 'u',
        Encoding::Half | Encoding::Float | Encoding::Double => 'f',
    };
    let size = element.encoding.size();
    let order = if size == 1 { '|' } else { '<' };
    let dtype = DType::Plain(format!("{order}{kind}{size}").parse().map_err(io::Error::other)?);
    let extents: Vec<u64> = shape.numbers.iter().map(|&extent| extent as u64).collect();
    WriteOptions::new_header_only().dtype(dtype).shape(&extents).writer(&mut to).write_header_only()?;
    let keeps_padding = shape.numbers.iter().product::<usize>() * size == bytes.len();
    to.write_all(&if keeps_padding { bytes.into() } else { element.unpad(bytes) })
}

//! NumPy's `.npy` files, in any numeric type, byte order and axis order.

use std::io::{self, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::{Array, Shape};
use crate::element::Element;
use crate::number::Encoding;

/// An array in C order and little-endian.
pub struct Npy {
    shape: Vec<usize>,
    /// `None` for records, whose bytes are taken as they are.
    encoding: Option<Encoding>,
    item_size: usize,
    data: Vec<u8>,
}

impl Npy {
    pub fn parse(mut file: Vec<u8>) -> Result<Self, String> {
        let mut data = file.as_slice();
        let header = NpyHeader::from_reader(&mut data).map_err(|error| format!("not a valid .npy file: {error}"))?;
        let dtype = header.dtype();
        let unsupported = || format!("arrays of type {} are not supported", dtype.descr());
        let encoding = match &dtype {
            DType::Plain(plain) => Some(encoding(plain.type_char(), plain.size_field()).ok_or_else(unsupported)?),
            _ if has_big_endian(&dtype) => return Err(unsupported()),
            _ => None,
        };
        let item_size = dtype.num_bytes().filter(|&size| size > 0).ok_or_else(unsupported)?;
        let shape: Vec<usize> = header.shape().iter().map(|&extent| extent.try_into().unwrap_or(usize::MAX)).collect();
        let size = shape.iter().fold(item_size, |size, &extent| size.saturating_mul(extent));
        if data.len() < size {
            return Err(format!("the file is cut short: it has {} of {size} bytes of data", data.len()));
        }
        file.drain(..file.len() - data.len());
        file.truncate(size);
        if has_big_endian(&dtype) {
            file.chunks_exact_mut(item_size).for_each(<[u8]>::reverse);
        }
        let data = if header.order() == Order::Fortran { to_c_order(&file, &shape, item_size) } else { file };
        Ok(Self { shape, encoding, item_size, data })
    }

    pub fn channels(&self, axes: usize) -> Option<(Encoding, usize)> {
        match *self.shape.get(axes..)? {
            [] => Some((self.encoding?, 1)),
            [channels] => Some((self.encoding?, channels)),
            _ => None,
        }
    }

    pub fn into_array(self, element: &Element) -> Result<Array, String> {
        let Some(encoding) = self.encoding else {
            if self.item_size != element.size() {
                let (name, size) = (&element.name, element.size());
                return Err(format!("its records have {} bytes, but `{name}` has {size}", self.item_size));
            }
            return Ok(Array { shape: Shape::of_elements(self.shape, element), bytes: self.data });
        };
        if element.is_struct && encoding != element.encoding {
            return Err(format!("`{}` needs an array of records, or their bytes as uint8", element.name));
        }
        let elements = self.element_shape(element)?;
        let numbers = if encoding == element.encoding { self.data } else { self.convert(encoding, element)? };
        let is_padded = element.slots() != element.width && self.shape.last() == Some(&element.slots());
        let bytes = if is_padded { numbers } else { element.pad(numbers) };
        Ok(Array { shape: Shape { elements, numbers: self.shape }, bytes })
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

fn encoding(kind: TypeChar, size: u64) -> Option<Encoding> {
    match (kind, size) {
        (TypeChar::Int, 1 | 2 | 4 | 8) => Some(Encoding::Signed(size as usize)),
        (TypeChar::Uint | TypeChar::Bool, 1 | 2 | 4 | 8) => Some(Encoding::Unsigned(size as usize)),
        (TypeChar::Float, 2) => Some(Encoding::Half),
        (TypeChar::Float, 4) => Some(Encoding::Float),
        (TypeChar::Float, 8) => Some(Encoding::Double),
        _ => None,
    }
}

fn has_big_endian(dtype: &DType) -> bool {
    match dtype {
        DType::Plain(plain) => plain.endianness() == Endianness::Big,
        DType::Array(_, inner) => has_big_endian(inner),
        DType::Record(fields) => fields.iter().any(|field| has_big_endian(&field.dtype)),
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

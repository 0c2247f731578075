//! The type of a value, a buffer's element or a pixel, as far as files and text need it.

use std::borrow::Cow;

use fragcl::{DataType, ImageFormat, Member, Scalar};

use crate::number::{Encoding, Number};

/// A number, a vector of them, or a struct, which is a vector of its bytes.
#[derive(Clone)]
pub struct Element {
    /// The name in OpenCL C, for messages.
    pub name: String,
    pub encoding: Encoding,
    pub width: usize,
    pub is_struct: bool,
    pub members: Vec<Member>,
    /// Whether its integers stand for levels up to 1, as those of a `unorm` image do.
    pub is_normalised: bool,
}

impl From<&Member> for Element {
    fn from(member: &Member) -> Self {
        Self::new(&member.data_type, &member.members)
    }
}

impl From<ImageFormat> for Element {
    fn from(format: ImageFormat) -> Self {
        Self {
            name: format!("{},{}", format.order.name(), format.channel_type.name()),
            encoding: format.channel_type.scalar().into(),
            width: format.order.channels(),
            is_struct: false,
            members: Vec::new(),
            is_normalised: format.channel_type.name().contains("norm"),
        }
    }
}

impl Element {
    pub fn new(data_type: &DataType, members: &[Member]) -> Self {
        let (scalar, width) = match data_type.components {
            Some((scalar, width)) => (scalar, width.into()),
            None => (Scalar::Uchar, data_type.size.max(1) as usize),
        };
        let (name, is_struct, members) = (data_type.name.clone(), data_type.components.is_none(), members.to_vec());
        Self { name, encoding: scalar.into(), width, is_struct, members, is_normalised: false }
    }

    /// The numbers that an element has room for: a vector of three takes as much as one of four.
    pub fn slots(&self) -> usize {
        if self.width == 3 && !self.is_struct { 4 } else { self.width }
    }

    pub fn size(&self) -> usize {
        self.slots() * self.encoding.size()
    }

    /// Elements from their numbers, with any padding put in.
    pub fn pad(&self, numbers: Vec<u8>) -> Vec<u8> {
        let used = self.width * self.encoding.size();
        if used == self.size() {
            return numbers;
        }
        let padding = vec![0; self.size() - used];
        numbers.chunks_exact(used).flat_map(|element| [element, &padding]).flatten().copied().collect()
    }

    /// The numbers of elements, with any padding taken out.
    pub fn unpad<'a>(&self, elements: &'a [u8]) -> Cow<'a, [u8]> {
        let used = self.width * self.encoding.size();
        if used == self.size() {
            return elements.into();
        }
        elements.chunks_exact(self.size()).flat_map(|element| &element[..used]).copied().collect()
    }

    /// Reads `1,2,3,4`. One number stands for every component, as in OpenCL C.
    pub fn parse(&self, text: &str) -> Result<Vec<u8>, String> {
        if self.is_struct {
            return Err(format!("give `{}` as a .bin or .npy file of {} bytes", self.name, self.size()));
        }
        let numbers: Vec<&str> = text.split(',').map(str::trim).collect();
        if numbers.len() != 1 && numbers.len() != self.width {
            return Err(format!("{} numbers do not make one `{}`", numbers.len(), self.name));
        }
        self.encode(numbers.into_iter().cycle().take(self.width))
    }

    /// Reads `1,2,3,4,5,6` as so many elements as that makes. It may end in a comma.
    pub fn parse_list(&self, text: &str) -> Result<Vec<u8>, String> {
        if self.is_struct {
            return Err(format!("give an array of `{}` as a .bin or .npy file", self.name));
        }
        let numbers: Vec<&str> = text.strip_suffix(',').unwrap_or(text).split(',').map(str::trim).collect();
        if !numbers.len().is_multiple_of(self.width) {
            return Err(format!("{} numbers do not make whole `{}`s", numbers.len(), self.name));
        }
        self.encode(numbers)
    }

    fn encode<'a>(&self, numbers: impl IntoIterator<Item = &'a str>) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        for text in numbers {
            let encoded =
                Number::parse(text, self.encoding)?.and_then(|number| self.encoding.encode(number, &mut bytes));
            encoded.ok_or_else(|| format!("{text} does not fit `{}`", self.name))?;
        }
        Ok(self.pad(bytes))
    }
}

//! Reads programs and headers from disk.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{binary, limits};

/// All of a binary, and of anything else enough to show that it is too large a source.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if binary::is_binary(&bytes) {
        file.take(u32::MAX.into()).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// The text of a source: UTF-16 if its byte-order mark says so, and otherwise UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes),
    };
    let mut text = String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>());
    // A file that was read only in part must still count as too large.
    if bytes.len() > limits::SOURCE_BYTES {
        text += &" ".repeat(bytes.len().saturating_sub(text.len()));
    }
    text.into()
}

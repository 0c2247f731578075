//! Reads programs and headers from disk.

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

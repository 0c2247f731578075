//! The `.fcl` format: a stripped program as text, behind a header that finds damage.
//!
//! It holds tokens and not IR, so a file outlives any change to the compiler. `docs/ahead-of-time.md` specifies it.

mod strip;
mod text;

use super::log::Log;
use super::options::Math;
use super::token::Token;
use super::{Module, Options};
use crate::diagnostic::{Diagnostics, Sources};

const MAGIC: &[u8; 8] = b"\x89FCL\r\n\x1a\n";
const VERSION: u32 = 1;

/// The bits of the flags.
const FAST_RELAXED_MATH: u32 = 1;
const CORRECT_ROUNDING: u32 = 2;

/// All that a binary keeps of a valid program.
#[derive(Debug)]
pub struct Preprocessed {
    /// The last is `End`.
    pub(super) tokens: Vec<Token>,
    pub(super) math: Math,
}

/// Why bytes are not a program binary that can be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BinaryError {
    /// They do not start as a `.fcl` file does.
    #[error("this is not a fragcl program binary; `fragcl build` makes one")]
    Foreign,
    /// They end early.
    #[error("the program binary is truncated")]
    Truncated,
    /// They are not what was written.
    #[error("the program binary is damaged: {0}")]
    Damaged(&'static str),
    /// A later fragcl wrote them, in the format of this version.
    #[error("the program binary has format version {0}, and this fragcl reads up to {VERSION}; update fragcl")]
    Newer(u32),
    /// They hold a program that does not compile. This is the log.
    #[error("the program binary does not hold a valid program:\n{0}")]
    Invalid(Diagnostics),
}

impl Preprocessed {
    /// The bytes of its `.fcl` file. `sources` are the files that it was compiled from.
    pub fn to_binary(&self, sources: &Sources, keeps_names: bool) -> Vec<u8> {
        let flags =
            u32::from(self.math.is_fast) * FAST_RELAXED_MATH + u32::from(self.math.rounds_correctly) * CORRECT_ROUNDING;
        let text = text::write(&strip::strip(self, keeps_names), sources);
        let body = [&flags.to_le_bytes(), text.as_bytes()].concat();
        let header = [VERSION, body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [MAGIC, header.as_flattened(), &body].concat()
    }
}

/// Whether bytes start as a `.fcl` file does. No valid source does.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// Compiles the program in a `.fcl` file.
pub fn load(bytes: &[u8]) -> Result<Module, BinaryError> {
    let mut body = checked_body(bytes)?;
    let flags = take_word(&mut body)?;
    if flags & !(FAST_RELAXED_MATH | CORRECT_ROUNDING) != 0 {
        return Err(BinaryError::Damaged("it has unknown flags"));
    }
    let text = str::from_utf8(body).map_err(|_| BinaryError::Damaged("its text is not UTF-8"))?;
    let (tokens, sources) = text::read(text)?;
    let math = Math { is_fast: flags & FAST_RELAXED_MATH != 0, rounds_correctly: flags & CORRECT_ROUNDING != 0 };
    let options = Options { math, hide_warnings: true, ..Options::default() };
    super::compile_tokens(tokens, sources, Log::default(), &options).map_err(BinaryError::Invalid)
}

fn checked_body(bytes: &[u8]) -> Result<&[u8], BinaryError> {
    let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
        return Err(if MAGIC.starts_with(bytes) { BinaryError::Truncated } else { BinaryError::Foreign });
    };
    match take_word(&mut rest)? {
        VERSION => {}
        0 => return Err(BinaryError::Damaged("its format version is 0")),
        newer => return Err(BinaryError::Newer(newer)),
    }
    let (length, checksum) = (take_word(&mut rest)?, take_word(&mut rest)?);
    match rest.split_at_checked(length as usize) {
        None => Err(BinaryError::Truncated),
        Some((body, [])) if crc32fast::hash(body) == checksum => Ok(body),
        Some((_, [])) => Err(BinaryError::Damaged("its checksum is wrong")),
        Some(_) => Err(BinaryError::Damaged("other bytes follow it")),
    }
}

fn take_word(bytes: &mut &[u8]) -> Result<u32, BinaryError> {
    let (word, rest) = bytes.split_first_chunk().ok_or(BinaryError::Truncated)?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*word))
}

//! `printf`. A kernel appends a record for each call to a hidden buffer, and the host formats them after the launch.
//!
//! The buffer is words. The first counts those that calls have reserved after it. A record is the number of its format,
//! counted from 1, the number of its work-item, and then [each conversion's words](Conversion::words). A call that finds
//! no room for its record stores nothing.

mod format;
mod render;

pub use format::{Class, Conversion, Format};

/// The size of the hidden buffer.
pub const BUFFER_BYTES: usize = 1 << 20;

/// The words that the records may take.
pub const ROOM: u32 = BUFFER_BYTES as u32 / 4 - 1;

/// What the host needs to make text of a kernel's records.
#[derive(Clone, Debug, Default)]
pub struct Printer {
    pub formats: Vec<Format>,
    /// The arrays that `%s` may point into, each followed by a zero. A record has an offset in these.
    pub strings: Vec<u8>,
}

impl Printer {
    /// The text of some records. With `by_work_item`, each work-item's calls stay together, in the order of the ids.
    pub fn text(&self, mut words: &[u32], by_work_item: bool) -> Vec<u8> {
        let mut records = Vec::new();
        while let [number, work_item, rest @ ..] = words
            && let Some(format) = number.checked_sub(1).and_then(|index| self.formats.get(index as usize))
            && let Some((values, later)) = rest.split_at_checked(format.conversions().map(Conversion::words).sum())
        {
            records.push((work_item, format, values));
            words = later;
        }
        if by_work_item {
            records.sort_by_key(|record| record.0);
        }
        let mut text = Vec::new();
        for (_, format, values) in records {
            render::render(format, values, &self.strings, &mut text);
        }
        text
    }
}

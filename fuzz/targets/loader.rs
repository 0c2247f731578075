//! Any bytes are loaded as a `.fcl` file: as they are, and with a header that matches them.

#![no_main]

use fragcl::Program;
use fragcl_fuzz::{assert_round_trip, shown};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some((header, body)) = file.split_at_checked(20) else { return drop(shown(Program::from_binary(file))) };
    let (start, sums) = header.split_at(12);
    let right = [body.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
    if sums != right.as_flattened() {
        assert!(shown(Program::from_binary(file)).is_none());
    }
    // No mutation would get past the length and the checksum.
    if let Some(program) = shown(Program::from_binary(&[start, right.as_flattened(), body].concat())) {
        assert_round_trip(&program);
    }
});

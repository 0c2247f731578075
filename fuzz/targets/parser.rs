//! Any bytes are parsed, typed and lowered, and a valid program survives being saved.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    if let Some(program) = fragcl_fuzz::compile(source) {
        fragcl_fuzz::assert_round_trip(&program);
    }
});

//! Any bytes go through the preprocessor alone.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    // After an error the preprocessor goes on, and the parser does not run.
    assert!(fragcl_fuzz::compile(&[b"#ifndef ONCE\n#define ONCE\n#error\n#endif\n", source].concat()).is_none());
});

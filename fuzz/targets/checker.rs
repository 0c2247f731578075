//! Every kernel of a valid program is accepted or refused, and the extended level holds the stream level.

#![no_main]

use fragcl::Level;
use fragcl_fuzz::{compile, shown};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|source: &[u8]| -> Corpus {
    // A corpus of valid programs keeps the mutations near the checker.
    let Some(program) = compile(source) else { return Corpus::Reject };
    for name in program.kernel_names() {
        let [stream, extended] = [Level::Stream, Level::Extended].map(|level| shown(program.kernel_at(name, level)));
        assert!(stream.is_none() || extended.is_some());
    }
    Corpus::Keep
});

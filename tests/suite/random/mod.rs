//! Seeded random kernels give PoCL's results, bit for bit, on the interpreter and on GL.
//!
//! Each seed makes a file test. Its kernel has no undefined behaviour, and uses floats only in exactly rounded
//! operations on values that stay normal. To study a failure, save the printed source under `tests/`.

mod bounded;
mod expression;
mod generator;
mod kernel;
mod range;
mod statement;

use std::env;
use std::ops::Range;

use crate::runner::{check_all, run_cases, targets};
use crate::support::file::TestFile;

/// PoCL spends most of a small program's build on reading its headers.
const KERNELS_PER_PROGRAM: usize = 20;

const PREAMBLE: &str = "// options: -cl-opt-disable\n#pragma OPENCL FP_CONTRACT OFF\n";

fn seeds() -> Range<u64> {
    let text = env::var("FRAGCL_TEST_SEEDS").unwrap_or_else(|_| "0..240".to_owned());
    let (first, end) = text.split_once("..").expect("FRAGCL_TEST_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn kernels_agree_with_pocl() {
    let (seeds, targets) = (Vec::from_iter(seeds()), targets("interpreter,interpreter/tiny,native,gles2"));
    assert!(!seeds.is_empty());
    check_all(&Vec::from_iter(seeds.chunks(KERNELS_PER_PROGRAM)), |seeds| {
        let kernels: Vec<_> = seeds.iter().map(|&seed| kernel::generate(seed)).collect();
        let file = TestFile::parse("random.cl", &format!("{PREAMBLE}{}", kernels.concat())).unwrap();
        let failures = run_cases(&file, &targets).into_iter().map(|failure| match failure.template {
            Some(index) => format!("seed {}: {}\n{PREAMBLE}{}", seeds[index], failure.message, kernels[index]),
            None => format!("seeds {seeds:?}: {}", failure.message),
        });
        let messages: Vec<_> = failures.collect();
        eprintln!("seeds {} to {}: {} failures", seeds[0], seeds[seeds.len() - 1], messages.len());
        messages
    });
}

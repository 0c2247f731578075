//! Seeded random kernels give PoCL's results, bit for bit, on the oracle, the interpreter and GL.
//!
//! In each of three families, each seed makes a file test. Its kernel has no undefined behaviour, and uses floats only
//! where OpenCL allows one result. To study a failure, save the printed file under `tests/`.

mod bounded;
mod expression;
mod extended;
mod floats;
mod generator;
mod groups;
mod kernel;
mod loops;
mod range;
mod reads;
mod signature;
mod statement;

use std::env;
use std::ops::Range;

use crate::answers::Answers;
use crate::runner::{check_all, run_files, targets};
use crate::support::case::Source;
use crate::support::file::TestFile;

/// PoCL spends most of a small program's build on reading its headers, and a device takes time to open.
const KERNELS_PER_PROGRAM: usize = 20;

pub struct Family {
    /// Makes a seed's file.
    pub generate: fn(u64) -> String,
    /// The name of the test that checks it.
    pub test: &'static str,
    /// How many seeds are checked unless `FRAGCL_TEST_SEEDS` names some.
    usual_seeds: u64,
}

impl Family {
    pub fn seeds(&self) -> Range<u64> {
        let Ok(text) = env::var("FRAGCL_TEST_SEEDS") else { return 0..self.usual_seeds };
        let (first, end) = text.split_once("..").expect("FRAGCL_TEST_SEEDS is FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    }

    /// The seeds, as many at a time as make one program.
    pub fn batches(&self) -> Vec<Range<u64>> {
        let batch = |first| first..self.seeds().end.min(first + KERNELS_PER_PROGRAM as u64);
        self.seeds().step_by(KERNELS_PER_PROGRAM).map(batch).collect()
    }

    fn print(&self) {
        self.seeds().for_each(|seed| println!("{}", (self.generate)(seed)));
    }
}

/// Kernels that compute all sorts of things, and store to the work-item's own element.
pub const STREAM: Family =
    Family { generate: kernel::generate, test: "random::kernels_agree_with_pocl", usual_seeds: 240 };

/// Kernels that compute little, and store in all the ways that the extended level accepts.
pub const EXTENDED: Family =
    Family { generate: extended::generate, test: "random::extended_stores_agree_with_pocl", usual_seeds: 240 };

/// Kernels whose work-items share memory, through barriers and atomics.
pub const GROUPS: Family =
    Family { generate: groups::generate, test: "random::work_groups_agree_with_pocl", usual_seeds: 100 };

#[test]
fn kernels_agree_with_pocl() {
    check(&STREAM);
}

#[test]
fn extended_stores_agree_with_pocl() {
    check(&EXTENDED);
}

#[test]
fn work_groups_agree_with_pocl() {
    check(&GROUPS);
}

fn check(family: &Family) {
    let file = |seed| TestFile::parse(&format!("seed_{seed}.cl"), &(family.generate)(seed)).unwrap();
    let (seeds, targets) =
        (Vec::from_iter(family.seeds()), targets("oracle,interpreter,interpreter/tiny,native,gles2"));
    assert!(!seeds.is_empty());
    check_all(&Vec::from_iter(seeds.chunks(KERNELS_PER_PROGRAM)), |seeds| {
        let files = Vec::from_iter(seeds.iter().map(|&seed| file(seed)));
        let text = files.iter().map(|file| file.source.text.as_str()).collect();
        let mut answers = Answers::new(Source { text, ..files[0].source.clone() });
        let failures = run_files(&files, &mut answers, &targets).into_iter().map(|failure| match failure.file {
            Some(index) => format!("seed {}: {}\n{}", seeds[index], failure.message, files[index].source.text),
            None => format!("seeds {seeds:?}: {}", failure.message),
        });
        let messages: Vec<_> = failures.collect();
        eprintln!("seeds {} to {}: {} failures", seeds[0], seeds[seeds.len() - 1], messages.len());
        messages
    });
}

#[test]
#[ignore = "prints the seeds' files, and checks nothing"]
fn print_files() {
    STREAM.print();
}

#[test]
#[ignore = "prints the seeds' files, and checks nothing"]
fn print_extended_files() {
    EXTENDED.print();
}

#[test]
#[ignore = "prints the seeds' files, and checks nothing"]
fn print_group_files() {
    GROUPS.print();
}

//! Compiled kernels, found by their text. A device keeps its shaders for as long as the kernel is here.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::{BuildOptions, Kernel, Level, Program, Result};

/// Past this many kernels on a thread, the one that has gone unused the longest is dropped.
const MOST_KERNELS: usize = 512;

/// A program whose kernel is called `stream`.
#[derive(PartialEq, Eq, Hash)]
pub struct Source {
    pub text: String,
    /// Users' texts are files of their own, so that an error in one is at its own line.
    pub headers: Vec<(String, String)>,
    pub level: Level,
}

#[derive(Default)]
struct Cache {
    /// Each with the time of its last use.
    kernels: HashMap<Source, (Kernel, u64)>,
    clock: u64,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

pub fn kernel(source: Source) -> Result<Kernel> {
    CACHE.with_borrow_mut(|Cache { kernels, clock }| {
        *clock += 1;
        if let Some((kernel, used)) = kernels.get_mut(&source) {
            *used = *clock;
            return Ok(kernel.clone());
        }
        let kernel = compile(&source)?;
        if kernels.len() == MOST_KERNELS {
            let oldest = kernels.values().map(|&(_, used)| used).min();
            kernels.retain(|_, &mut (_, used)| Some(used) != oldest);
        }
        kernels.insert(source, (kernel.clone(), *clock));
        Ok(kernel)
    })
}

fn compile(Source { text, headers, level }: &Source) -> Result<Kernel> {
    log::trace!("\n{text}");
    let options = headers.iter().fold(BuildOptions::default(), |options, (name, text)| options.header(name, text));
    Program::build("<stream>", text, &options)?.kernel_at("stream", *level)
}

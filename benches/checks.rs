//! What the checks on the driver cost: the audit in a first launch, and the search for lost jobs in a warm one.
//!
//! It runs on the first device, so also under `ci/simulate`. Arguments choose parts: `warm` and `first`.

use std::time::{Duration, Instant};

use fragcl::{Device, DeviceOptions, Program, Result};

/// The two devices take turns, and each one's best time counts.
const ROUNDS: usize = 40;
const FIRST_ROUNDS: usize = 5;

/// Every GPU can run it, and it is about the least that a launch can do.
const STEP: &str =
    "kernel void step(global uchar4 *x) { x[get_global_id(0)] = x[get_global_id(0)] / (uchar)2 + (uchar)9; }";

fn main() -> Result<()> {
    let parts = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|name| name == part);
    println!("{}\n\n{:<44}{:>12}{:>12}{:>8}", Device::new()?.info().renderer, "", "unchecked", "checked", "ratio");
    if is_wanted("warm") {
        for items in [64, 4096, 65_536, 1 << 18] {
            let queued = (16_384 / items).clamp(2, 32);
            report(&format!("{items} items, queued"), warm(items, queued)?);
            report(&format!("{items} items, each read back"), warm(items, 1)?);
        }
    }
    if is_wanted("first") {
        let kernels =
            [("sobel", include_str!("../kernels/sobel.cl"), 1), ("blur", include_str!("../kernels/blur.cl"), 4)];
        for (name, source, channels) in kernels {
            for size in [[64, 64], [1920, 1080]] {
                let times = best_of(FIRST_ROUNDS, |checked| first_result(name, source, size, channels, checked == 1))?;
                report(&format!("{name}, {} x {}, source to first result", size[0], size[1]), times);
            }
        }
    }
    Ok(())
}

fn report(name: &str, [unchecked, checked]: [Duration; 2]) {
    println!("{name:<44}{unchecked:>12.1?}{checked:>12.1?}{:>8.2}", checked.div_duration_f64(unchecked));
}

/// `time` gets 0 for the run without checks, and 1 for that with them.
fn best_of(rounds: usize, mut time: impl FnMut(usize) -> Result<Duration>) -> Result<[Duration; 2]> {
    (0..rounds).try_fold([Duration::MAX; 2], |best, _| Ok([best[0].min(time(0)?), best[1].min(time(1)?)]))
}

/// The time of one launch, when so many come before each read.
fn warm(items: usize, launches: usize) -> Result<[Duration; 2]> {
    let step = Program::compile(STEP)?.kernel("step")?;
    let buffer = |trust_driver| {
        let device = Device::open(&DeviceOptions { trust_driver, ..DeviceOptions::default() })?;
        device.upload(&vec![[200u8; 4]; items]).map(|buffer| (device, buffer))
    };
    let mut sides = [buffer(true)?, buffer(false)?];
    best_of(ROUNDS, |side| {
        let (device, buffer) = &mut sides[side];
        // This makes the context current.
        device.finish()?;
        let start = Instant::now();
        (0..launches).try_for_each(|_| device.run(&step, items, (&mut *buffer,)))?;
        buffer.to_vec().map(|_| start.elapsed() / launches as u32)
    })
}

fn first_result(name: &str, source: &str, size: [usize; 2], channels: usize, audits: bool) -> Result<Duration> {
    let device = Device::open(&DeviceOptions { skip_audit: !audits, ..DeviceOptions::default() })?;
    let picture = Vec::from_iter(std::iter::repeat_with(|| fastrand::u8(..)).take(size[0] * size[1] * channels));
    let start = Instant::now();
    let kernel = Program::compile(source)?.kernel(name)?;
    let (input, output) = (device.upload(&picture)?, device.zeros::<u8>(picture.len())?);
    device.run(&kernel, size, (size[0] as i32, size[1] as i32, input.raw(), output.raw()))?;
    output.to_vec().map(|_| start.elapsed())
}

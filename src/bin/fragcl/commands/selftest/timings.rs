//! The timings: transfers, and some kernels of the suite at sizes that the slowest GPU finishes in about a second.

use std::time::{Duration, Instant};

use fragcl::{Device, Program, Result};

const SIDE: usize = 512;
const MATRIX: usize = 128;

pub struct Timing {
    pub title: &'static str,
    /// The shortest time of one run, among those that fit in about this long.
    pub measure: fn(&Device, Duration) -> Result<Duration>,
}

macro_rules! suite_kernel {
    ($name:literal) => {
        Program::compile(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/", $name, ".cl")))?.kernel($name)?
    };
}

pub const ALL: [Timing; 6] = [
    Timing {
        title: "upload and download of 1 MiB",
        measure: |device, time| {
            let (kernel, words) = (super::checks::program()?.kernel("copy")?, vec![7u32; SIDE * SIDE]);
            let mut output = device.zeros::<u32>(words.len())?;
            // A buffer reaches the GPU only when a kernel needs it.
            shortest(device, time, || {
                device.run(&kernel, words.len(), (&device.upload(&words)?, &mut output))?;
                output.to_vec().map(drop)
            })
        },
    },
    Timing {
        title: "saxpy, 262,144 floats",
        measure: |device, time| {
            let (kernel, x, mut y) = (suite_kernel!("saxpy"), device.upload(&ramp(SIDE))?, device.upload(&ramp(SIDE))?);
            shortest(device, time, || device.run(&kernel, x.len(), (0.5f32, &x, &mut y)))
        },
    },
    Timing {
        title: "sobel, 512 x 512",
        measure: |device, time| {
            let (kernel, side) = (suite_kernel!("sobel"), SIDE as i32);
            let (from, mut to) = (device.upload(&vec![9u8; SIDE * SIDE])?, device.zeros::<u8>(SIDE * SIDE)?);
            shortest(device, time, || device.run(&kernel, (SIDE, SIDE), (side, side, &from, &mut to)))
        },
    },
    Timing {
        title: "blur, 512 x 512",
        measure: |device, time| {
            let (kernel, side) = (suite_kernel!("blur"), SIDE as i32);
            let (from, mut to) = (device.upload(&vec![[9u8; 4]; SIDE * SIDE])?, device.zeros::<[u8; 4]>(SIDE * SIDE)?);
            shortest(device, time, || device.run(&kernel, (SIDE, SIDE), (side, side, &from, &mut to)))
        },
    },
    Timing {
        title: "sgemm, 128 x 128",
        measure: |device, time| {
            let (kernel, a, mut c) =
                (suite_kernel!("sgemm"), device.upload(&ramp(MATRIX))?, device.upload(&ramp(MATRIX))?);
            shortest(device, time, || device.run(&kernel, (MATRIX, MATRIX), (MATRIX as i32, &a, &a, &mut c)))
        },
    },
    Timing {
        title: "mandelbrot, 512 x 512, 64 iterations",
        measure: |device, time| {
            let (kernel, step) = (suite_kernel!("mandelbrot"), 3.0 / SIDE as f32);
            let mut counts = device.zeros::<i32>(SIDE * SIDE)?;
            shortest(device, time, || device.run(&kernel, (SIDE, SIDE), (-2.0f32, -1.5f32, step, 64, &mut counts)))
        },
    },
];

/// A square of floats from 0 to 1.
fn ramp(side: usize) -> Vec<f32> {
    (0..side * side).map(|index| index as f32 / (side * side) as f32).collect()
}

/// The first run compiles shaders, and does not count.
fn shortest(device: &Device, time: Duration, mut run: impl FnMut() -> Result<()>) -> Result<Duration> {
    let mut once = || {
        let start = Instant::now();
        run().and_then(|()| device.finish()).map(|()| start.elapsed())
    };
    once()?;
    let (start, mut least) = (Instant::now(), once()?);
    while start.elapsed() < time {
        least = least.min(once()?);
    }
    Ok(least)
}

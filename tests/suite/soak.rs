//! Long use leaves memory and GL objects flat. `ci/long soak` runs these alone, since they weigh the whole process.

use std::fs;

use fragcl::Device;

use crate::api::{INCREMENT, kernel};
use crate::faults::{LIVE_OBJECTS, wrapped};

/// The allocator and the driver's caches move a little. A leak of 53 bytes a launch is more than this.
const SLACK_KIB: usize = 4 << 10;

#[derive(Clone, Copy, Debug, Default)]
struct Use {
    resident_kib: usize,
    gl_objects: i32,
    files: usize,
    threads: usize,
}

impl Use {
    fn now() -> Use {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let field = |name| status.split(name).nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
        let files = fs::read_dir("/proc/self/fd").unwrap().count();
        Use { resident_kib: field("VmRSS:"), gl_objects: LIVE_OBJECTS.get(), files, threads: field("Threads:") }
    }

    fn max(self, other: Use) -> Use {
        Use {
            resident_kib: self.resident_kib.max(other.resident_kib),
            gl_objects: self.gl_objects.max(other.gl_objects),
            files: self.files.max(other.files),
            threads: self.threads.max(other.threads),
        }
    }
}

/// Runs `step` in five rounds, and compares the most that each uses with the most that the first does, by the end
/// of which every cache must have filled.
fn assert_flat(steps: usize, mut step: impl FnMut(usize)) {
    let mut peaks = [Use::default(); 5];
    for index in 0..steps {
        step(index);
        if index % (steps / 500) == 0 {
            let peak = &mut peaks[index * 5 / steps];
            *peak = peak.max(Use::now());
        }
        if (index + 1) % (steps / 5) == 0 {
            println!("{} steps: {:?}", index + 1, peaks[index * 5 / steps]);
        }
    }
    let (early, late) = (peaks[0], peaks.into_iter().fold(peaks[0], Use::max));
    assert!(late.resident_kib <= early.resident_kib + SLACK_KIB);
    assert!(late.gl_objects <= early.gl_objects + early.gl_objects / 10);
    assert!(late.files <= early.files && late.threads <= early.threads);
}

fn increment_zeros(device: &Device, increment: &fragcl::Kernel, len: usize) {
    let mut data = device.zeros::<i32>(len).unwrap();
    device.run(increment, len, (&mut data,)).unwrap();
    assert!(data.to_vec().unwrap() == vec![1; len], "{len} items");
}

#[test]
#[ignore = "ci/long runs it"]
fn a_hundred_thousand_launches_of_changing_sizes() {
    let (devices, increment) = (["native", "gles2"].map(|profile| wrapped(profile, false)), kernel(INCREMENT));
    let mut random = fastrand::Rng::with_seed(1);
    // Every other launch draws a new length. The rest repeat one of 64 recent lengths, to wear the warm path too.
    let mut recent = [1; 64];
    assert_flat(100_000, |index| {
        let len = &mut recent[random.usize(..64)];
        if index % 2 == 0 {
            let limit = 1 << random.u32(1..=16);
            *len = random.usize(1..limit);
        }
        increment_zeros(&devices[index / 1000 % 2], &increment, *len);
    });
    drop(devices);
    assert_eq!(LIVE_OBJECTS.get(), 0);
}

#[test]
#[ignore = "ci/long runs it"]
fn a_thousand_devices() {
    let increment = kernel(INCREMENT);
    assert_flat(1000, |index| increment_zeros(&wrapped(["native", "gles2"][index % 2], false), &increment, 1000));
}

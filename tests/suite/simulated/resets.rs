//! Jobs that are cut short or dropped without a word from the driver. What they wrote must never be read as a result.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::{env, fs, slice};

use fragcl::{Buffer, Device, Error, Fault, Kernel};
use tempfile::NamedTempFile;

use super::gpu::{Gpu, chips};
use super::{SUITE, in_parallel, worker};
use crate::answers::Answers;
use crate::api::{INCREMENT, kernel};
use crate::outcome::{Outcome, Verdict};
use crate::runner::check_on_gpu;
use crate::support::file::TestFile;
use crate::support::{Result, device};
use crate::{corpus, faults};

/// The runs of each file on one device, and whether the GPU is reset during them.
const RUNS: [(&str, bool); 3] = [("first", true), ("undisturbed", false), ("warm", true)];

const ADD: &str = "kernel void k(global const int *x, global int *y) { y[get_global_id(0)] += x[get_global_id(0)]; }";

fn is_lost(error: Option<Error>) -> bool {
    matches!(error, Some(Error::Driver(Fault::JobLost) | Error::Lost))
}

/// A device, `INCREMENT` and `ADD`. An audit waits for the GPU, so they have had all of theirs for these lengths.
fn warmed(lengths: &[usize]) -> Result<(Device, Kernel, Kernel)> {
    let (device, increment, add) = (faults::wrapped("native", false), kernel(INCREMENT), kernel(ADD));
    for &len in lengths {
        let (mut x, mut y) = (device.zeros::<i32>(len)?, device.zeros::<i32>(len)?);
        for _ in 0..4 {
            device.run(&increment, len, (&mut x,))?;
            device.run(&add, len, (&x, &mut y))?;
        }
    }
    Ok((device, increment, add))
}

/// The GPUs whose drivers report no reset.
fn silent_gpus() -> Vec<Gpu> {
    let silent = chips().into_iter().filter(|gpu| gpu.family != "rv6xx");
    silent.map(Gpu::rounding_to_nearest).collect()
}

#[test]
#[ignore = "ci/simulated-gpus runs it"]
fn file_tests() -> Result<()> {
    let paths = corpus::paths(env::var("FRAGCL_TEST_FILES").as_deref().unwrap_or(SUITE));
    let limits = env::var("FRAGCL_TEST_RESET_AFTER").unwrap_or("300".to_owned());
    let counts = Mutex::new(BTreeMap::<_, BTreeMap<_, usize>>::new());
    in_parallel(&paths, |path| {
        let count = TestFile::load(path)?.templates.iter().map(|template| template.variants.len()).sum::<usize>();
        for gpu in silent_gpus().into_iter().filter(|_| count > 0) {
            for limit in limits.split(',') {
                let (switch, mut test) = (NamedTempFile::new()?, worker::ignored(gpu, "resets::run_one_file")?);
                test.env("GPUSIM_RESET_FILE", switch.path()).env("FRAGCL_TEST_RESET_AFTER", limit);
                test.env("FRAGCL_TEST_FILES", path);
                for (index, (case, outcome)) in worker::cases(test, RUNS.len() * count)?.into_iter().enumerate() {
                    let (run, is_reset) = RUNS[index / count];
                    let kind = kind_of(&outcome, is_reset);
                    if kind == "missed" {
                        eprintln!("MISSED on {gpu}, {run}, after {limit} fragments: {path}: {case}: {outcome}\n");
                    }
                    *counts.lock().unwrap().entry((gpu.name, run)).or_default().entry(kind).or_default() += 1;
                }
            }
        }
        Ok(())
    });
    let counts = counts.into_inner()?;
    counts.iter().for_each(|((gpu, run), counts)| eprintln!("{gpu} {run}: {counts:?}"));
    for ((gpu, run), counts) in counts {
        assert!(!counts.contains_key("missed"), "{gpu} {run}: some cases are wrong, or failed for another reason");
        assert_eq!(counts.contains_key("reported"), RUNS.contains(&(run, true)), "{gpu} {run}: no job was lost");
    }
    Ok(())
}

fn kind_of(outcome: &Outcome, is_reset: bool) -> &'static str {
    let says = |error: Error| outcome.detail.contains(&error.to_string());
    match outcome.verdict {
        Verdict::Right => "right",
        Verdict::Refused | Verdict::Skipped => "not run",
        Verdict::Failed if is_reset && (says(Fault::JobLost.into()) || says(Error::Lost)) => "reported",
        _ => "missed",
    }
}

/// It only logs the outcomes.
#[test]
#[ignore = "`file_tests` runs it"]
fn run_one_file() -> Result<()> {
    let (file, device) = (TestFile::load(&env::var("FRAGCL_TEST_FILES")?)?, device::open("native")?);
    let mut answers = Answers::new(file.source.clone());
    for (_, is_reset) in RUNS {
        let limit = if is_reset { env::var("FRAGCL_TEST_RESET_AFTER")? } else { String::new() };
        fs::write(env::var("GPUSIM_RESET_FILE")?, limit)?;
        check_on_gpu(&device, &device, slice::from_ref(&file), &mut answers)?;
    }
    Ok(())
}

#[test]
#[ignore = "ci/simulated-gpus runs it"]
fn dropped_draws() {
    in_parallel(&silent_gpus(), |&gpu| {
        // Only etnaviv uploads by the GPU.
        let uploads = (gpu.family == "gc-nano").then_some("resets::lose_an_upload");
        let always = ["resets::drop_each_run_of_draws", "resets::lose_one_launch_among_many", "resets::hide_a_loss"];
        for name in always.into_iter().chain(uploads).chain(["resets::cut_a_copy_short"]) {
            let (switch, mut test) = (NamedTempFile::new()?, worker::ignored(gpu, name)?);
            test.env("GPUSIM_RESET_FILE", switch.path());
            let outcome = worker::whole(gpu, test)?;
            if outcome != Outcome::RIGHT {
                return Err(format!("{name} on {gpu}: {outcome}").into());
            }
        }
        Ok(())
    });
}

/// Has the GPU clear, compute in place, take a partial write, copy, and compute a part.
fn exercise(device: &Device, increment: &Kernel, [data, copy]: &mut [Buffer<i32>; 2]) -> fragcl::Result<Vec<i32>> {
    data.fill(.., 0)?;
    device.run(increment, 64, (&mut *data,))?;
    data.write(0, &[7])?;
    copy.raw().copy_from(0, data.raw(), ..)?;
    device.run(increment, 32, (&mut *copy,))?;
    copy.to_vec()
}

#[test]
#[ignore = "`dropped_draws` runs it"]
fn drop_each_run_of_draws() -> Result<()> {
    let (device, increment) = (faults::wrapped("native", false), kernel(INCREMENT));
    let expected = [vec![8], vec![2; 31], vec![1; 32]].concat();
    let mut buffers = [device.zeros(64)?, device.zeros(64)?];
    for length in [1, 2, 3, 4, 5, 1000] {
        for first in 0.. {
            // This also shows that the device recovers, and leaves stale contents that differ from the right ones.
            assert_eq!(exercise(&device, &increment, &mut buffers)?, expected);
            buffers.iter_mut().try_for_each(|buffer| device.run(&increment, 64, (buffer,)))?;
            let (outcome, draws) =
                faults::dropping_draws(first..first + length, || exercise(&device, &increment, &mut buffers));
            match outcome {
                Ok(values) => assert_eq!(values, expected, "{length} draws dropped from {first}"),
                Err(error) => assert!(matches!(error, Error::Driver(Fault::JobLost)), "{error}"),
            }
            if first >= draws {
                break;
            }
        }
    }
    Ok(())
}

#[test]
#[ignore = "`dropped_draws` runs it"]
fn lose_one_launch_among_many() -> Result<()> {
    let (device, increment, add) = warmed(&[64])?;
    for launches_after in [0, 1, 100, 1500] {
        let [mut earlier, mut struck, mut derived] = [(); 3].map(|()| device.upload(&[1; 64]).unwrap());
        device.run(&add, 64, (&struck, &mut derived))?;
        device.run(&increment, 64, (&mut earlier,))?;
        let pending = earlier.start_read()?;
        faults::dropping_draws(0..u32::MAX, || device.run(&increment, 64, (&mut struck,))).0?;
        device.run(&add, 64, (&struck, &mut derived))?;
        // With enough launches in the queue, one of them finds the loss.
        let launched = (0..launches_after).try_for_each(|_| device.run(&increment, 64, (&mut derived,)));
        assert!(launched.is_ok() || is_lost(launched.err()));

        assert_eq!(pending.wait()?, [2; 64]);
        assert!(is_lost(derived.to_vec().err()) && is_lost(struck.to_vec().err()));
        assert!(is_lost(device.finish().err()));
        device.finish()?;
        assert!(is_lost(struck.to_vec().err()) && is_lost(struck.write(0, &[1]).err()));
        assert!(is_lost(device.run(&add, 64, (&derived, &mut earlier)).err()));

        struck.write(0, &[5; 64])?;
        device.run(&add, 64, (&earlier, &mut struck))?;
        assert_eq!(struck.to_vec()?, [7; 64]);
    }
    Ok(())
}

/// What comes after a lost job overwrites its witness, or gives its texture away.
#[test]
#[ignore = "`dropped_draws` runs it"]
fn hide_a_loss() -> Result<()> {
    type Hide = fn(&Device, &mut Buffer<i32>) -> fragcl::Result<()>;
    let ways: [Hide; 4] = [
        |_, data| data.write(data.len() - 1, &[9]),
        |_, data| data.fill(.., 0),
        |device, data| device.run(&kernel(INCREMENT), data.len(), (data,)),
        |device, data| device.zeros(data.len()).map(|new| *data = new),
    ];
    // The host watches only draws of the first size.
    let lengths = [64, 1 << 17];
    let (device, increment, add) = warmed(&lengths)?;
    for (len, hide) in lengths.into_iter().flat_map(|len| ways.map(|hide| (len, hide))) {
        let (mut struck, mut derived) = (device.zeros::<i32>(len)?, device.zeros::<i32>(len)?);
        device.run(&increment, len, (&mut struck,))?;
        device.run(&add, len, (&struck, &mut derived))?;
        faults::dropping_draws(0..u32::MAX, || device.run(&increment, len, (&mut struck,))).0?;
        device.run(&add, len, (&struck, &mut derived))?;
        let hidden = hide(&device, &mut struck);
        assert!(hidden.is_ok() || is_lost(hidden.err()));
        assert!(is_lost(derived.to_vec().err()) && is_lost(device.finish().err()), "{len}");
    }
    Ok(())
}

#[test]
#[ignore = "`dropped_draws` runs it"]
fn lose_an_upload() -> Result<()> {
    let (device, _, add) = warmed(&[64])?;
    let [first, second, mut sum] = [1, 2, 3].map(|value| device.upload(&[value; 64]).unwrap());
    device.run(&add, 64, (&first, &mut sum))?;
    faults::dropping_everything(|| device.run(&add, 64, (&second, &mut sum)))?;
    assert!(is_lost(sum.to_vec().err()) && is_lost(second.to_vec().err()));
    assert_eq!(first.to_vec()?, [1; 64]);
    Ok(())
}

#[test]
#[ignore = "`dropped_draws` runs it"]
fn cut_a_copy_short() -> Result<()> {
    let (device, increment, _) = warmed(&[1024])?;
    let (mut original, copy) = (device.zeros::<i32>(1024)?, device.zeros::<i32>(1024)?);
    device.run(&increment, 1024, (&mut original,))?;
    device.finish()?;
    fs::write(env::var("GPUSIM_RESET_FILE")?, "300")?;
    copy.raw().copy_from(0, original.raw(), ..)?;
    // VideoCore IV copies with no fragments, so there it is never cut short.
    match copy.to_vec() {
        Ok(values) => assert_eq!(values, [1; 1024]),
        Err(error) => assert!(is_lost(Some(error))),
    }
    Ok(())
}

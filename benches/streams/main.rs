//! Times the stream operators beside PyOpenCL's on PoCL, and a fused chain of maps beside separate launches.
//!
//! Arguments pick operators by name, or `fusion`. On `gles2`, a run that would take seconds is left out unless
//! `--long` is given. `FRAGCL_BENCH_PYTHON` is an interpreter that has PyOpenCL.

mod operators;

use std::env;
use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

use fragcl::Device;
use fragcl::stream::Stream;

use crate::operators::{FUSED, OPERATORS, Operator, SEPARATE};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const LENGTHS: [usize; 3] = [1_000, 1_000_000, 16_000_000];
const PROFILES: [&str; 2] = ["native", "gles2"];

/// How long each measurement is repeated for.
const TURN: Duration = Duration::from_millis(150);
const LONG: Duration = Duration::from_secs(1);

/// The best time at each length, where it was measured.
type Times = [Option<Duration>; LENGTHS.len()];

fn main() -> Result<()> {
    let (flags, picked): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let names = Vec::from_iter(OPERATORS.iter().map(|operator| operator.name).chain(["fusion"]));
    if let Some(unknown) = picked.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("`{unknown}` is none of {}", names.join(", ")).into());
    }
    let is_picked = |name: &str| picked.is_empty() || picked.iter().any(|picked| picked == name);
    let limits = [Duration::MAX, if flags.iter().any(|flag| flag == "--long") { Duration::MAX } else { LONG }];

    println!("\nStream operators on {}: best time in ms\n", Device::new()?.info().renderer);
    print_heading();
    for operator in OPERATORS.iter().filter(|operator| is_picked(operator.name)) {
        if operator.is_in_pyopencl {
            print_times(operator.name, "PyOpenCL", pyopencl(operator.name)?);
        }
        for (profile, limit) in PROFILES.into_iter().zip(limits) {
            print_times(operator.name, profile, measure(operator, profile, limit)?);
        }
    }
    if is_picked("fusion") {
        println!("\nA chain of five maps: best time in ms\n");
        print_heading();
        for profile in PROFILES {
            let [separate, fused] =
                [measure(&SEPARATE, profile, Duration::MAX)?, measure(&FUSED, profile, Duration::MAX)?];
            print_times(SEPARATE.name, profile, separate);
            print_times(FUSED.name, profile, fused);
            let gain = |(separate, fused): (Option<Duration>, _)| Some(separate?.div_duration_f64(fused?));
            let gains = separate.into_iter().zip(fused).filter_map(gain);
            print_line("gain", profile, gains.map(|gain| format!("{gain:.2}x")));
        }
    }
    Ok(())
}

/// The first run at each length compiles the shaders, and its result is checked.
fn measure(operator: &Operator, profile: &str, limit: Duration) -> Result<Times> {
    let device = Device::with_profile(profile)?;
    let mut times = [None; LENGTHS.len()];
    for (index, len) in LENGTHS.into_iter().enumerate() {
        let mut rng = fastrand::Rng::with_seed(0);
        let items: Vec<u32> = (0..len).map(|_| (operator.item)(&mut rng, len)).collect();
        let stream = Stream::upload(&device, &items)?;
        if (operator.run)(&stream)?.to_vec()? != (operator.expected)(items) {
            return Err(format!("{} of {len} items is wrong on {profile}", operator.name).into());
        }
        let (turn, mut best) = (Instant::now(), Duration::MAX);
        while turn.elapsed() < TURN {
            let start = Instant::now();
            (operator.run)(&stream)?;
            device.finish()?;
            best = best.min(start.elapsed());
        }
        times[index] = Some(best);
        // The shortest length measures the cost of a launch, which says nothing of the others.
        if index > 0 && LENGTHS.get(index + 1).is_some_and(|next| best * (next / len) as u32 > limit) {
            break;
        }
    }
    Ok(times)
}

fn pyopencl(operator: &str) -> Result<Times> {
    let python = env::var("FRAGCL_BENCH_PYTHON").unwrap_or_else(|_| "python3".into());
    let lengths = LENGTHS.map(|len| len.to_string());
    let output = Command::new(python).args(["benches/streams/reference.py", operator]).args(lengths).output()?;
    if !output.status.success() {
        return Err(format!("PyOpenCL failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let mut times = [None; LENGTHS.len()];
    for (time, seconds) in times.iter_mut().zip(String::from_utf8(output.stdout)?.lines()) {
        *time = Some(Duration::try_from_secs_f64(seconds.parse()?)?);
    }
    Ok(times)
}

fn print_heading() {
    print_line("", "", LENGTHS.iter().map(ToString::to_string));
    print_line("---", "---", LENGTHS.iter().map(|_| "--:".into()));
}

fn print_times(name: &str, contender: &str, times: Times) {
    let cell = |time: Option<Duration>| time.map_or("--long".into(), |time| format!("{:.3}", time.as_secs_f64() * 1e3));
    print_line(name, contender, times.into_iter().map(cell));
}

fn print_line(name: &str, contender: &str, cells: impl Iterator<Item = String>) {
    println!("| {name:<13} | {contender:<8} |{}", cells.map(|cell| format!(" {cell:>10} |")).collect::<String>());
}

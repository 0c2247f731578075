//! Times one case on PoCL and on each profile, once its results are known to be right.

use std::time::{Duration, Instant};

use crate::support::Result;
use crate::support::case::Case;
use crate::support::compare::compare;
use crate::support::device;
use crate::support::file::TestFile;
use crate::support::platform::{Loaded, Platform};
use crate::support::pocl::{Mode, Pocl};
use crate::table::Row;

pub const PROFILES: [&str; 2] = ["native", "gles2"];

/// Contenders take turns, so that a busy moment on the machine does not count against one of them.
const ROUNDS: usize = 4;
const TURN: Duration = Duration::from_millis(120);

pub struct Contenders {
    reference: Pocl,
    pocl: Pocl,
}

impl Contenders {
    pub fn new() -> Result<Contenders> {
        Ok(Contenders { reference: Pocl::new(Mode::Reference)?, pocl: Pocl::new(Mode::Default)? })
    }

    pub fn pocl_version(&self) -> &str {
        self.pocl.version
    }

    pub fn measure(&self, file: &TestFile, variables: &str) -> Result<Row> {
        let case = file.templates[0].instantiate(variables)?;
        let expected = load(&self.reference, file, &case)?.results()?;
        let data_bytes: usize = case.buffers.iter().map(|buffer| buffer.contents.len()).sum();

        let devices = PROFILES.map(device::open).into_iter().collect::<Result<Vec<_>>>()?;
        let mut on_gpu = Vec::new();
        for (device, profile) in devices.iter().zip(PROFILES) {
            let loaded = load(device, file, &case)?;
            for ((buffer, actual), expected) in case.buffers.iter().zip(loaded.results()?).zip(&expected) {
                compare(buffer, &actual, expected)
                    .map_err(|error| format!("{} on {profile}: {error}", file.source.name))?;
            }
            on_gpu.push(loaded);
        }
        let on_pocl = load(&self.pocl, file, &case)?;
        on_pocl.run(&case.launches)?;

        let mut row = Row::UNMEASURED;
        for _ in 0..ROUNDS {
            row.pocl = row.pocl.min(best_time(&on_pocl, &case)?);
            for (time, loaded) in row.profiles.iter_mut().zip(&on_gpu) {
                *time = best_time(loaded, &case)?.min(*time);
            }
        }
        let memory = |index: usize| devices[index].statistics().peak_gpu_bytes as f64 / data_bytes as f64;
        Ok(Row { memory: Some(std::array::from_fn(memory)), ..row })
    }
}

pub fn load<'a, P: Platform>(platform: &'a P, file: &TestFile, case: &'a Case) -> Result<Loaded<'a, P>> {
    Loaded::new(platform, &platform.build(&file.source)?, case)
}

fn best_time<P: Platform>(loaded: &Loaded<P>, case: &Case) -> Result<Duration> {
    let (turn, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        loaded.run(&case.launches)?;
        best = best.min(start.elapsed());
        if turn.elapsed() >= TURN {
            return Ok(best);
        }
    }
}

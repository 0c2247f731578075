//! Times one case on each contender, once its results are known to be right.

use std::time::{Duration, Instant};

use crate::by_hand::ByHand;
use crate::support::Result;
use crate::support::case::Case;
use crate::support::compare::compare;
use crate::support::device;
use crate::support::file::TestFile;
use crate::support::platform::{Loaded, Platform};
use crate::support::pocl::{Mode, Pocl};

pub const PROFILES: [&str; 2] = ["native", "gles2"];

/// Contenders take turns, so that a busy moment on the machine does not count against one of them.
const ROUNDS: usize = 3;
const TURN: Duration = Duration::from_millis(100);
const MOST_RUNS: usize = 200;

pub struct Measurement {
    pub pocl: Duration,
    /// fragcl through its OpenCL driver.
    pub icd: Duration,
    /// For each profile, like the other lists.
    pub fragcl: Vec<Duration>,
    pub by_hand: Vec<Duration>,
    /// Peak GPU memory over the size of the data.
    pub memory: Vec<f64>,
}

/// A file's timed case with its variables filled in, and PoCL's answers.
pub struct Trial<'a> {
    pub file: &'a TestFile,
    pub case: Case,
    pub expected: Vec<Vec<u8>>,
}

impl<'a> Trial<'a> {
    pub fn new(file: &'a TestFile, variables: &str) -> Result<Trial<'a>> {
        let case = file.timed()?.instantiate(variables)?;
        let expected = load(&Pocl::new(Mode::Reference)?, file, &case)?.results()?;
        Ok(Trial { file, case, expected })
    }

    /// `results` has every buffer.
    pub fn check(&self, contender: &str, results: &[Vec<u8>]) -> Result<()> {
        let mut buffers = self.case.buffers.iter().zip(results).zip(&self.expected);
        let same = buffers.try_for_each(|((buffer, actual), expected)| compare(buffer, actual, expected));
        Ok(same.map_err(|error| format!("{} on {contender}: {error}", self.file.source.name))?)
    }

    /// The case on a platform that has run it once, with the right results.
    pub fn checked<'p, P: Platform>(&'p self, contender: &str, platform: &'p P) -> Result<Loaded<'p, P>> {
        let loaded = load(platform, self.file, &self.case)?;
        self.check(contender, &loaded.results()?).map(|()| loaded)
    }

    /// `by_hand` names the hand-written shaders for this launch, if it has them.
    pub fn measure(&self, profiles: &[&str], by_hand: Option<&str>) -> Result<Measurement> {
        let (case, steps) = (&self.case, self.case.timed_steps());
        let devices = profiles.iter().copied().map(device::open).collect::<Result<Vec<_>>>()?;
        let (mut on_fragcl, mut shaders) = (Vec::new(), Vec::new());
        for (device, profile) in devices.iter().zip(profiles) {
            on_fragcl.push(self.checked(profile, device)?);
            if let Some(kernel) = by_hand {
                let shader = ByHand::new(kernel, profile, case)?;
                self.check(&format!("{profile}, by hand"), &shader.results(case)?)?;
                shaders.push(shader);
            }
        }
        let (pocl, icd) = (Pocl::new(Mode::Default)?, Pocl::replaced_by_icd()?);
        let (on_pocl, on_icd) = (load(&pocl, self.file, case)?, self.checked("the ICD", &icd)?);
        // The steps that are not timed may set up data for those that are.
        on_pocl.run(&case.steps)?;

        let mut contenders: Vec<Contender> = vec![Box::new(|| on_pocl.run(steps)), Box::new(|| on_icd.run(steps))];
        contenders.extend(on_fragcl.iter().map(|loaded| Box::new(|| loaded.run(steps)) as Contender));
        contenders.extend(shaders.iter().map(|shader| Box::new(|| shader.run()) as Contender));
        let times = best_times(&mut contenders)?;

        let data_bytes: usize = case.buffers.iter().map(|buffer| buffer.contents.len()).sum();
        let memory =
            devices.iter().map(|device| device.statistics().peak_gpu_bytes as f64 / data_bytes as f64).collect();
        let (fragcl, by_hand) = times[2..].split_at(profiles.len());
        Ok(Measurement { pocl: times[0], icd: times[1], fragcl: fragcl.to_vec(), by_hand: by_hand.to_vec(), memory })
    }
}

pub fn load<'a, P: Platform>(platform: &'a P, file: &TestFile, case: &'a Case) -> Result<Loaded<'a, P>> {
    Loaded::new(platform, &platform.build(&file.source)?, case)
}

pub type Contender<'a> = Box<dyn FnMut() -> Result<()> + 'a>;

pub fn best_times(contenders: &mut [Contender]) -> Result<Vec<Duration>> {
    let mut times = vec![Duration::MAX; contenders.len()];
    for _ in 0..ROUNDS {
        for (run, best) in contenders.iter_mut().zip(&mut times) {
            let turn = Instant::now();
            for _ in (0..MOST_RUNS).take_while(|_| turn.elapsed() < TURN) {
                let start = Instant::now();
                run()?;
                *best = start.elapsed().min(*best);
            }
        }
    }
    Ok(times)
}

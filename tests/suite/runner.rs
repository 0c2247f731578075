//! Runs a file test on each target and describes what went wrong.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, slice, thread};

use fragcl::{Device, Profile, Stage};

use crate::answers::Answers;
use crate::judge::check_case;
use crate::outcome::{Outcome, Verdict};
use crate::shaders::Saver;
use crate::support::Result;
use crate::support::case::{Case, Need};
use crate::support::command_line::{CommandLine, FRAGCL};
use crate::support::device;
use crate::support::file::TestFile;
use crate::support::platform::{Loaded, Platform};
use crate::support::pocl::{Mode, Pocl};
use crate::support::pyopencl::PyOpenCl;
use crate::{blame, glslang, rounding};

pub const MENDED: &str = "it is right, but only after a shader failed its audit";

pub struct Failure {
    /// The index of the file at fault, if one of its cases failed.
    pub file: Option<usize>,
    pub message: String,
}

impl Failure {
    pub fn of_file(message: impl ToString) -> Failure {
        Failure { file: None, message: message.to_string() }
    }
}

/// The names in `FRAGCL_TEST_PROFILES`, or else in `default`.
pub fn targets(default: &str) -> Vec<String> {
    env::var("FRAGCL_TEST_PROFILES").as_deref().unwrap_or(default).split(',').map(str::to_owned).collect()
}

/// One for each core, unless the test harness's own `RUST_TEST_THREADS` says otherwise.
pub fn threads() -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    env::var("RUST_TEST_THREADS").map_or_else(|_| cores(), |count| count.parse().expect("a number of threads"))
}

/// Checks the jobs on every thread, then fails with all of their messages.
pub fn check_all<T: Sync>(jobs: &[T], check: impl Fn(&T) -> Vec<String> + Sync) {
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed)));
        // Printed at once, because a crash in a driver would lose them.
        taken.flat_map(&check).inspect(|message| eprintln!("{message}\n")).count()
    };
    let failures: usize = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    assert!(failures == 0, "{failures} failures");
}

/// Turns a panic into an error, so that one file does not hide the others.
pub fn guarded<T>(check: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Err("panicked".into()))
}

pub fn run_cases(file: &TestFile, targets: &[String]) -> Vec<Failure> {
    run_files(slice::from_ref(file), &mut Answers::new(file.source.clone()), targets)
}

/// Opens each target once for all the files.
pub fn run_files(files: &[TestFile], answers: &mut Answers, targets: &[String]) -> Vec<Failure> {
    let mut failures = Vec::new();
    for target in targets {
        let outcome = guarded(|| match target.as_str() {
            "pocl" => check_on_pocl(Mode::Default, files, answers),
            "oclgrind" => check_on_pocl(Mode::Oclgrind, files, answers),
            "oracle" => check_on_oracle(&Device::oracle(Profile::GLES2, "front end")?, files, answers),
            _ if target.starts_with("passes/") => check_each_pass(&target["passes/".len()..], files, answers),
            "answers" => ask_pocl(files, answers),
            "command" => {
                let command_line = CommandLine::new(&|| Command::new(FRAGCL));
                check_on_gpu(&command_line, &device::open("native")?, files, answers)
            }
            "pyopencl" => {
                let device = device::open("native")?;
                check_on_gpu(&PyOpenCl::new(&device.info().renderer)?, &device, files, answers)
            }
            _ if target.starts_with("alarms/") => look_for_alarms(&target["alarms/".len()..], files),
            _ if target.starts_with("save/") => save_shaders(&target["save/".len()..], files),
            _ => check_on_fragcl(target, files, answers),
        });
        let found = outcome.unwrap_or_else(|error| vec![Failure::of_file(error)]);
        let labelled = |failure: Failure| Failure { message: format!("[{target}] {}", failure.message), ..failure };
        failures.extend(found.into_iter().map(labelled));
    }
    failures
}

/// Builds each file, checks and logs each variant of each case, and reports the first that fails in each case.
fn each_case<P: Platform>(
    platform: &P,
    files: &[TestFile],
    mut check: impl FnMut(&TestFile, &P::Program, Case) -> Result<Outcome>,
) -> Result<Vec<Failure>> {
    let mut failures = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let program = guarded(|| platform.build(&file.source)).map_err(|error| error.to_string());
        for template in &file.templates {
            let mut first_failure = None;
            for variant in &template.variants {
                let outcome =
                    guarded(|| check(file, program.as_ref().map_err(String::as_str)?, template.instantiate(variant)?));
                let outcome = outcome.unwrap_or_else(|error| Verdict::Failed.because(error));
                let case = format!("case at line {} {variant}", template.line).trim_end().to_owned();
                outcome.log(&case)?;
                if outcome.verdict.is_failure() {
                    first_failure.get_or_insert(format!("{case}: {outcome}"));
                }
            }
            failures.extend(first_failure.map(|message| Failure { file: Some(index), message }));
        }
    }
    Ok(failures)
}

fn check_on_fragcl(target: &str, files: &[TestFile], answers: &mut Answers) -> Result<Vec<Failure>> {
    let device = device::open(target)?;
    let mut failures = check_on_gpu(&device, &device, files, answers)?;
    if let "gles2" | "sgx530" | "cautious/gc-nano" = target {
        failures.extend(glslang::validate(&device.shaders(), target == "sgx530").err().map(Failure::of_file));
    }
    Ok(failures)
}

/// `platform` runs the cases, and `device` tells what its GPU is like.
pub fn check_on_gpu<P: Platform>(
    platform: &P,
    device: &Device,
    files: &[TestFile],
    answers: &mut Answers,
) -> Result<Vec<Failure>> {
    let has_special_values = device.profile().numbers.special_values;
    each_case(platform, files, |file, program, mut case| {
        if case.needs.contains(&Need::Nan) && !has_special_values {
            return Ok(Verdict::Skipped.because("it needs NaN"));
        }
        if case.needs.contains(&Need::RoundingToNearest) && rounding::truncates() {
            return Ok(Verdict::Skipped.because("it needs rounding to nearest"));
        }
        if case.needs.contains(&Need::NegativeZero) && !has_special_values {
            case.buffers.iter_mut().for_each(|buffer| buffer.tolerance = buffer.tolerance.with_either_zero());
        }
        let failed_audits = device.statistics().failed_audits;
        let outcome =
            check_case(platform, file, program, &case, answers).or_else(|error| excused(device, file, error))?;
        // That is a false alarm, or a miscompile that needs a workaround.
        if outcome.verdict == Verdict::Right && device.statistics().failed_audits > failed_audits {
            return Ok(Verdict::Failed.because(MENDED));
        }
        if outcome.verdict != Verdict::Wrong {
            return Ok(outcome);
        }
        let culprit = blame::culprit(device.profile(), file, &case, answers)?;
        Ok(Verdict::Wrong.because(format!("{}\n{culprit}", outcome.detail)))
    })
}

/// A GPU may refuse what docs/devices.md says it does, except in the files written for GPUs with narrow floats.
fn excused(device: &Device, file: &TestFile, error: Box<dyn Error>) -> Result<Outcome> {
    let (family, message) = (device.info().family().unwrap_or(device.profile().name), error.to_string());
    let by_device = documented_refusal(family, &message).filter(|_| !file.source.name.contains("/narrow/"));
    by_device.ok_or(error)
}

/// The refusal in a message, if docs/devices.md lists it for this family of GPUs.
pub fn documented_refusal(family: &str, message: &str) -> Option<Outcome> {
    const FLOAT: &str = "this GPU cannot compute with `float`";
    let reasons: &[&str] = match family {
        "mali400" => {
            &[FLOAT, "this GPU cannot address buffers this large", "this GPU cannot divide integers this large"]
        }
        "r300" => &[FLOAT, "does not fit this GPU, however it is split"],
        "r400" => &[FLOAT],
        _ => &[],
    };
    reasons.iter().find(|reason| message.contains(*reason)).map(|reason| Verdict::Refused.because(reason))
}

/// Only fills the folder of answers.
fn ask_pocl(files: &[TestFile], answers: &mut Answers) -> Result<Vec<Failure>> {
    // The interpreter is the platform that needs no driver.
    each_case(&device::open("interpreter")?, files, |file, _, case| {
        if !case.states_its_outcome() {
            answers.of(&file.source, &case)?;
            // Few cases need one, and those say so if there is none.
            drop(Answers::second_opinion(&file.source, &case));
        }
        Ok(Outcome::RIGHT)
    })
}

fn save_shaders(profile: &str, files: &[TestFile]) -> Result<Vec<Failure>> {
    let saver = Saver::new(profile)?;
    each_case(&saver, files, |file, program, case| run_unchecked(&saver, &saver.device, file, program, &case))
}

/// Only the audit looks at the results, so this needs no answers.
fn look_for_alarms(target: &str, files: &[TestFile]) -> Result<Vec<Failure>> {
    let device = device::open(target)?;
    each_case(&device, files, |file, program, case| {
        let failed_audits = device.statistics().failed_audits;
        let outcome = run_unchecked(&device, &device, file, program, &case);
        device.finish()?;
        if device.statistics().failed_audits > failed_audits {
            Err("a shader failed its audit".into())
        } else {
            outcome
        }
    })
}

/// Runs a case's steps, but for one that must be refused.
fn run_unchecked<P: Platform>(
    platform: &P,
    device: &Device,
    file: &TestFile,
    program: &P::Program,
    case: &Case,
) -> Result<Outcome> {
    let accepted = &case.steps[..case.steps.len() - usize::from(case.refusal.is_some())];
    let ran = Loaded::new(platform, program, case)?.run(accepted);
    ran.map(|()| Outcome::RIGHT).or_else(|error| excused(device, file, error))
}

/// Tests the tests. Launches that must be refused are left out, because PoCL would write out of bounds.
fn check_on_pocl(mode: Mode, files: &[TestFile], answers: &mut Answers) -> Result<Vec<Failure>> {
    let pocl = Pocl::new(mode)?;
    each_case(&pocl, files, |file, program, case| match case.refusal {
        Some(_) => Ok(Outcome::RIGHT),
        None => check_case(&pocl, file, program, &case, answers),
    })
}

fn check_on_oracle(oracle: &Device, files: &[TestFile], answers: &mut Answers) -> Result<Vec<Failure>> {
    each_case(oracle, files, |file, program, case| match case.refusal {
        Some(_) => Ok(Verdict::Skipped.because("the oracle refuses no launch")),
        None if !blame::is_small(&case) => Ok(Verdict::Skipped.because("it has too many work-items")),
        None => check_case(oracle, file, program, &case, answers).or_else(|error| excused(oracle, file, error)),
    })
}

/// Interprets the launches after each of the translator's passes in turn.
fn check_each_pass(profile: &str, files: &[TestFile], answers: &mut Answers) -> Result<Vec<Failure>> {
    let profile = device::open(&format!("interpreter/{profile}"))?.profile().clone();
    for pass in Stage::NAMES {
        let failures = check_on_oracle(&Device::oracle(profile.clone(), pass)?, files, answers)?;
        if !failures.is_empty() {
            let labelled =
                |failure: Failure| Failure { message: format!("after `{pass}`: {}", failure.message), ..failure };
            return Ok(failures.into_iter().map(labelled).collect());
        }
    }
    Ok(Vec::new())
}

//! Runs a file test on each target and describes what went wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use fragcl::Device;

use crate::answers::Answers;
use crate::glslang;
use crate::shaders::Saver;
use crate::support::Result;
use crate::support::case::Case;
use crate::support::compare::compare;
use crate::support::device;
use crate::support::file::TestFile;
use crate::support::platform::{Loaded, Platform};
use crate::support::pocl::{Mode, Pocl};

pub struct Failure {
    /// The index of the template at fault, unless it is the whole file.
    pub template: Option<usize>,
    pub message: String,
}

impl Failure {
    pub fn of_file(message: impl ToString) -> Failure {
        Failure { template: None, message: message.to_string() }
    }
}

/// The names in `FRAGCL_TEST_PROFILES`, or else in `default`.
pub fn targets(default: &str) -> Vec<String> {
    env::var("FRAGCL_TEST_PROFILES").as_deref().unwrap_or(default).split(',').map(str::to_owned).collect()
}

/// Checks the jobs on every core, then fails with all of their messages.
pub fn check_all<T: Sync>(jobs: &[T], check: impl Fn(&T) -> Vec<String> + Sync) {
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed)));
        // Printed at once, because a crash in a driver would lose them.
        taken.flat_map(&check).inspect(|message| eprintln!("{message}\n")).count()
    };
    let failures: usize = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    assert!(failures == 0, "{failures} failures");
}

/// Turns a panic into an error, so that one file does not hide the others.
pub fn guarded<T>(check: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Err("panicked".into()))
}

pub fn run_cases(file: &TestFile, targets: &[String]) -> Vec<Failure> {
    let mut answers = Answers::new(file.source.clone());
    let mut failures = Vec::new();
    for target in targets {
        let outcome = guarded(|| match target.as_str() {
            "pocl" => check_on_pocl(file, &mut answers),
            _ if target.starts_with("save/") => save_shaders(&target["save/".len()..], file),
            _ => check_on_fragcl(target, file, &mut answers),
        });
        let found = outcome.unwrap_or_else(|error| vec![Failure::of_file(error)]);
        let labelled = |failure: Failure| Failure { message: format!("[{target}] {}", failure.message), ..failure };
        failures.extend(found.into_iter().map(labelled));
    }
    failures
}

/// Checks each variant of each case, and reports the first that fails in each case.
fn each_case(file: &TestFile, mut check: impl FnMut(&Case) -> Result<()>) -> Vec<Failure> {
    let failures = file.templates.iter().enumerate().filter_map(|(index, template)| {
        template.variants.iter().find_map(|variant| {
            let error = guarded(|| check(&template.instantiate(variant)?)).err()?;
            Some(Failure {
                template: Some(index),
                message: format!("case at line {} {variant}: {error}", template.line),
            })
        })
    });
    failures.collect()
}

fn check_case<P: Platform>(platform: &P, program: &P::Program, case: &Case, answers: &mut Answers) -> Result<()> {
    let loaded = Loaded::new(platform, program, case)?;
    if let Some(part) = &case.refusal {
        let (accepted, refused) = case.launches.split_at(case.launches.len() - 1);
        loaded.run(accepted)?;
        let message = loaded.run(refused).err().ok_or("the launch was not refused")?.to_string();
        if !message.contains(part) {
            return Err(format!("the refusal does not say `{part}`:\n{message}").into());
        }
    } else {
        loaded.run(&case.launches)?;
    }
    let answers = if case.states_its_outcome() { Vec::new() } else { answers.of(case)? };
    let mut differences = Vec::new();
    for (index, buffer) in case.buffers.iter().enumerate() {
        if let Some(expected) = buffer.expected.as_ref().or(answers.get(index)) {
            differences.extend(compare(buffer, &loaded.read(index)?, expected).err().map(|error| error.to_string()));
        }
    }
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}

fn check_on_fragcl(target: &str, file: &TestFile, answers: &mut Answers) -> Result<Vec<Failure>> {
    let device = device::open(target)?;
    let program = device.build(&file.source)?;
    let mut failures = each_case(file, |case| excused(&device, file, check_case(&device, &program, case, answers)));
    if let "gles2" | "sgx530" = target {
        failures.extend(glslang::validate(&device.shaders(), target == "sgx530").err().map(Failure::of_file));
    }
    Ok(failures)
}

/// A GPU with narrow floats may refuse what docs/devices.md says it does, except in the files written for such GPUs.
fn excused(device: &Device, file: &TestFile, outcome: Result<()>) -> Result<()> {
    const FLOAT: &str = "this GPU cannot compute with `float`";
    let reasons: &[&str] = match device.profile().name {
        _ if file.source.name.contains("/narrow/") => &[],
        "mali400" => {
            &[FLOAT, "this GPU cannot address buffers this large", "this GPU cannot divide integers this large"]
        }
        "r300" => &[FLOAT, "does not fit this GPU, however it is split"],
        "r400" => &[FLOAT],
        _ => &[],
    };
    outcome
        .or_else(|error| if reasons.iter().any(|part| error.to_string().contains(part)) { Ok(()) } else { Err(error) })
}

fn save_shaders(profile: &str, file: &TestFile) -> Result<Vec<Failure>> {
    let saver = Saver::new(profile)?;
    let program = saver.build(&file.source)?;
    Ok(each_case(file, |case| {
        let accepted = &case.launches[..case.launches.len() - usize::from(case.refusal.is_some())];
        excused(&saver.device, file, Loaded::new(&saver, &program, case)?.run(accepted))
    }))
}

/// Tests the tests. Launches that must be refused are left out, because PoCL would write out of bounds.
fn check_on_pocl(file: &TestFile, answers: &mut Answers) -> Result<Vec<Failure>> {
    let pocl = Pocl::new(Mode::Default)?;
    let program = pocl.build(&file.source)?;
    Ok(each_case(file, |case| if case.refusal.is_some() { Ok(()) } else { check_case(&pocl, &program, case, answers) }))
}

//! What the audit catches. Each case runs on a faulty GPU without the audit, and then with it.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Mutex;
use std::{env, fmt};

use fragcl::Quirk;

use super::gpu::{Arithmetic, Gpu, chips};
use super::{SUITE, in_parallel, worker};
use crate::outcome::{Outcome, Verdict};
use crate::runner::MENDED;
use crate::support::Result;
use crate::support::file::TestFile;
use crate::{corpus, random};

/// These go wrong outside any shader, where the audit does not look.
const TRANSFERS: [Quirk; 4] = [Quirk::BrokenCopies, Quirk::LostUploads, Quirk::UnorderedUploads, Quirk::LostState];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    /// Right, with the audit and without.
    Sound,
    Mended,
    /// The launch was an error.
    Stopped,
    Missed,
    /// Right without the audit, though a shader failed it. On a faulty GPU, that shader may really be wrong.
    Alarm,
    /// Refused, skipped or crashed.
    Other,
}

fn finding(without: &Outcome, with: &Outcome) -> Finding {
    let is_stopped = with.verdict == Verdict::Failed && with.detail.contains("the driver computes wrong values");
    match (without.verdict, with.verdict) {
        (_, Verdict::Wrong) => Finding::Missed,
        (Verdict::Right, Verdict::Right) => Finding::Sound,
        (Verdict::Right, _) if is_stopped || with.detail == MENDED => Finding::Alarm,
        (Verdict::Wrong, _) if is_stopped => Finding::Stopped,
        (Verdict::Wrong, _) if with.verdict == Verdict::Right || with.detail == MENDED => Finding::Mended,
        _ => Finding::Other,
    }
}

/// The findings on each GPU.
#[derive(Default)]
struct Findings(Mutex<BTreeMap<String, BTreeMap<Finding, usize>>>);

impl Findings {
    /// Runs a test of `count` cases both ways.
    fn add(&self, gpu: Gpu, name: impl fmt::Display, count: usize, test: impl Fn() -> Result<Command>) -> Result<()> {
        let run = |skips_audit| {
            let mut test = test()?;
            test.env("FRAGCL_SKIP_AUDIT", skips_audit);
            worker::cases(test, count)
        };
        for (index, ((_, without), (case, with))) in run("1")?.iter().zip(run("0")?).enumerate() {
            let finding = finding(without, &with);
            if matches!(finding, Finding::Missed | Finding::Alarm) {
                let detail = with.detail.lines().next().unwrap_or_default();
                eprintln!("{finding:?} on {gpu}: {name}, number {index}, {case}: {detail}");
            }
            *self.0.lock().unwrap().entry(gpu.to_string()).or_default().entry(finding).or_default() += 1;
        }
        Ok(())
    }

    /// Prints the counts. Fails if over 1% of the wrong cases are missed.
    fn judge(self) -> Result<()> {
        let findings = self.0.into_inner()?;
        findings.iter().for_each(|(gpu, counts)| eprintln!("{gpu}: {counts:?}"));
        let total = |finding| findings.values().filter_map(|counts| counts.get(&finding)).sum::<usize>();
        let (caught, missed) = (total(Finding::Mended) + total(Finding::Stopped), total(Finding::Missed));
        eprintln!("the audit catches {caught} of {} wrong cases", caught + missed);
        if total(Finding::Sound) + caught == 0 {
            return Err("nothing ran".into());
        }
        if 99 * missed > caught { Err("that is under 99%".into()) } else { Ok(()) }
    }
}

fn rounding_to_nearest() -> Vec<Gpu> {
    Vec::from_iter(chips().into_iter().map(|gpu| Gpu { arithmetic: Arithmetic::Nearest, ..gpu }))
}

/// Random kernels, with the workarounds in `FRAGCL_SKIP_WORKAROUNDS` off, or else all of those for shaders.
#[test]
#[ignore = "ci/simulated-gpus runs it"]
fn without_workarounds() -> Result<()> {
    let for_shaders = Quirk::ALL.iter().filter(|quirk| !TRANSFERS.contains(quirk)).map(|quirk| quirk.name());
    let skipped = env::var("FRAGCL_SKIP_WORKAROUNDS").unwrap_or_else(|_| Vec::from_iter(for_shaders).join(","));
    let findings = Findings::default();
    in_parallel(&random::STREAM.batches(), |seeds| {
        rounding_to_nearest().into_iter().try_for_each(|gpu| {
            findings.add(gpu, format!("seeds {seeds:?}"), seeds.clone().count(), || {
                let mut test = worker::test(Some(gpu), random::STREAM.test, "native")?;
                test.env("FRAGCL_TEST_SEEDS", format!("{seeds:?}")).env("FRAGCL_SKIP_WORKAROUNDS", &skipped);
                Ok(test)
            })
        })
    });
    findings.judge()
}

/// File tests, under each of the simulator's settings in `FRAGCL_TEST_SWITCHES`, or else with its faults on GC600.
#[test]
#[ignore = "ci/simulated-gpus runs it"]
fn with_faults() -> Result<()> {
    let mut gpus = rounding_to_nearest();
    let settings = match env::var("FRAGCL_TEST_SWITCHES") {
        Ok(settings) => Vec::from_iter(settings.split_whitespace().map(str::to_owned)),
        Err(_) => {
            gpus.truncate(1);
            let spoils = (1..=40).map(|place| format!("spoil={place}"));
            Vec::from_iter(spoils.chain((10..=14).map(|bits| format!("varying_bits={bits}"))))
        }
    };
    let settings = Vec::from_iter(settings.into_iter().map(|switches| &*switches.leak()));
    let findings = Findings::default();
    in_parallel(&corpus::paths(env::var("FRAGCL_TEST_FILES").as_deref().unwrap_or(SUITE)), |path| {
        let count = TestFile::load(path)?.templates.iter().map(|template| template.variants.len()).sum();
        let faulty = gpus.iter().flat_map(|&gpu| settings.iter().map(move |&switches| Gpu { switches, ..gpu }));
        faulty.filter(|_| count > 0).try_for_each(|gpu| {
            findings.add(gpu, path, count, || {
                let mut test = worker::test(Some(gpu), "files::launches_give_the_right_results", "native")?;
                test.env("FRAGCL_TEST_FILES", path);
                Ok(test)
            })
        })
    });
    findings.judge()
}

//! Runs one case on a platform, and judges its results.

use crate::answers::Answers;
use crate::outcome::{Outcome, Verdict};
use crate::rounding::{self, Envelope};
use crate::support::Result;
use crate::support::case::Case;
use crate::support::compare::compare;
use crate::support::file::TestFile;
use crate::support::platform::{Loaded, Platform};

pub fn check_case<P: Platform>(
    platform: &P,
    file: &TestFile,
    program: &P::Program,
    case: &Case,
    answers: &mut Answers,
) -> Result<Outcome> {
    let loaded = Loaded::new(platform, program, case)?;
    if let Some(part) = &case.refusal {
        let (accepted, refused) = case.steps.split_at(case.steps.len() - 1);
        loaded.run(accepted)?;
        let message = loaded.run(refused).err().ok_or("the launch was not refused")?.to_string();
        if !message.contains(part) {
            return Err(format!("the refusal does not say `{part}`:\n{message}").into());
        }
    } else {
        loaded.run(&case.steps)?;
    }
    let answers = if case.states_its_outcome() { Vec::new() } else { answers.of(&file.source, case)? };
    let outcome = compare_all(&loaded, file, case, &answers)?;
    if outcome.verdict == Verdict::Wrong
        && let Some(second) = Answers::second_opinion(&file.source, case)
    {
        return match second {
            Ok(second) if second == answers => Ok(outcome),
            Ok(second) => {
                eprintln!("{}: PoCL and Oclgrind disagree, so Oclgrind's answer counts", file.source.name);
                compare_all(&loaded, file, case, &second)
            }
            Err(error) => {
                Ok(Verdict::Wrong.because(format!("{}\nand Oclgrind has no answer: {error}", outcome.detail)))
            }
        };
    }
    Ok(outcome)
}

/// `answers` is empty if the case states its outcome.
fn compare_all<P: Platform>(loaded: &Loaded<P>, file: &TestFile, case: &Case, answers: &[Vec<u8>]) -> Result<Outcome> {
    // PoCL would write out of bounds in a launch that must be refused.
    let mut envelope = (rounding::truncates() && case.refusal.is_none()).then(|| Envelope::new(&file.source));
    let mut differences = Vec::new();
    for (index, buffer) in case.buffers.iter().enumerate() {
        let Some(expected) = buffer.expected.as_ref().or(answers.get(index)) else { continue };
        let actual = loaded.read(index)?;
        let mut comparison = compare(buffer, &actual, expected);
        if let (Err(error), Some(envelope)) = (&comparison, &mut envelope) {
            let nearest = envelope.nearest(case, index, &actual, expected);
            comparison = match nearest {
                Ok(nearest) => compare(buffer, &actual, &nearest),
                Err(reason) => Err(format!("{error}\nand PoCL has no answer in other rounding modes: {reason}").into()),
            };
        }
        differences.extend(comparison.err().map(|error| error.to_string()));
    }
    Ok(if differences.is_empty() { Outcome::RIGHT } else { Verdict::Wrong.because(differences.join("\n")) })
}

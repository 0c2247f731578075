//! Every file test is refused at the lines that it marks, and nowhere else.

use fragcl::{Error, Report, Severity};

use crate::corpus::check_files;
use crate::runner::Failure;
use crate::support::Result;
use crate::support::case::Source;
use crate::support::device;

#[test]
fn errors_are_at_the_marked_lines() {
    check_files(|file| {
        let reports = errors(&file.source)?;
        let matches = |report: &Report, (line, part): &(usize, String)| {
            report.location.as_ref().is_some_and(|location| location.line == *line) && says(report, part)
        };
        let missing = file.errors.iter().filter(|mark| !reports.iter().any(|report| matches(report, mark)));
        let unmarked = reports.iter().filter(|report| !file.errors.iter().any(|mark| matches(report, mark)));
        let about_glsl = reports.iter().filter(|report| says(report, "GLSL"));
        let messages = missing
            .map(|(line, part)| format!("line {line} has no error that says `{part}`"))
            .chain(unmarked.map(|report| format!("unexpected {}", report.text)))
            .chain(about_glsl.map(|report| format!("the user wrote no GLSL, but got {}", report.text)));
        Ok(messages.map(Failure::of_file).collect())
    });
}

/// Looks in the message, its label and its help, but not in the quoted source, which holds the mark itself.
fn says(report: &Report, part: &str) -> bool {
    let is_quoted = |line: &str| line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    report.text.lines().any(|line| !is_quoted(line) && line.contains(part))
}

/// The errors of the program, or else of each of its kernels.
fn errors(source: &Source) -> Result<Vec<Report>> {
    let refusals = match device::build(source) {
        Ok(program) => program.kernel_names().filter_map(|name| program.kernel_at(name, source.level).err()).collect(),
        Err(error) => vec![error],
    };
    let mut reports = Vec::new();
    for refusal in refusals {
        let Error::Compile(diagnostics) = refusal else { return Err(refusal.into()) };
        reports.extend(diagnostics.iter().filter(|report| report.severity == Severity::Error).cloned());
    }
    Ok(reports)
}

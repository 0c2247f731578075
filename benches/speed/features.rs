//! Times a kernel for each feature of the language, at three sizes, through every interface.

use crate::command;
use crate::measure::Trial;
use crate::support::Result;
use crate::support::file::TestFile;
use crate::table::{milliseconds, print_heading, print_line, ratio};

/// The last holds so few instructions that long kernels take several passes.
const PROFILES: [&str; 3] = ["native", "gles2", "gc-nano"];

pub fn table(features: &[&(String, TestFile)]) -> Result<()> {
    let title = "Features on a small / large / odd-sized input: speed beside PoCL, and the command's whole process";
    if !features.is_empty() {
        print_heading(title, &[&["PoCL, ms"][..], &PROFILES, &["ICD", "command, ms"]].concat());
    }
    for (name, file) in features {
        let mut cells = vec![Vec::new(); PROFILES.len() + 3];
        for variables in file.bench_variables()?.split('|') {
            let trial = Trial::new(file, variables)?;
            let row = trial.measure(&PROFILES, None)?;
            let speeds = row.fragcl.iter().chain([&row.icd]).map(|&time| ratio(row.pocl.div_duration_f64(time)));
            let process = command::time(&trial)?.as_millis().to_string();
            let figures = [milliseconds(row.pocl)].into_iter().chain(speeds).chain([process]);
            cells.iter_mut().zip(figures).for_each(|(cell, figure)| cell.push(figure));
        }
        print_line(name, cells.iter().map(|cell| cell.join(" / ")));
    }
    Ok(())
}

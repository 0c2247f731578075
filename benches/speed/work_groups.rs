//! Times kernels with local memory, barriers, atomics and scatter, at one size and at ten times that.

use crate::measure::{Measurement, PROFILES, Trial};
use crate::support::Result;
use crate::support::file::TestFile;
use crate::table::{Table, print_heading, print_line, ratio};

type Kernels<'a> = [&'a (String, TestFile)];

pub fn tables(kernels: &Kernels) -> Result<()> {
    if kernels.is_empty() {
        return Ok(());
    }
    let small = table("Work-group kernels", kernels, 0)?;
    let large = table("The same at ten times the size", kernels, 1)?;
    let kinds = ["time", "memory"].into_iter().flat_map(|kind| PROFILES.map(|profile| format!("{profile} {kind}")));
    let title = "Growth for each element, which is 1 if it is linear";
    print_heading(title, &Vec::from_iter(["PoCL time".to_owned()].into_iter().chain(kinds)));
    for ((name, _), (small, large)) in kernels.iter().zip(small.iter().zip(&large)) {
        let times = [(&small.pocl, &large.pocl)].into_iter().chain(small.fragcl.iter().zip(&large.fragcl));
        let times = times.map(|(small, large)| large.div_duration_f64(*small) / 10.0);
        let memory = small.memory.iter().zip(&large.memory).map(|(small, large)| large / small);
        print_line(name, times.chain(memory).map(ratio));
    }
    Ok(())
}

/// `size` picks one of the sets of variables in each `bench:` line.
fn table(title: &str, kernels: &Kernels, size: usize) -> Result<Vec<Measurement>> {
    let title = format!("{title}: best time in ms, and peak GPU memory over the data's size");
    let (mut table, mut rows) = (Table::start(&title, "PoCL", &PROFILES), Vec::new());
    for (name, file) in kernels {
        let variables = file.bench_variables()?.split('|').nth(size).ok_or("`bench:` needs two sizes")?;
        let row = Trial::new(file, variables)?.measure(&PROFILES, None)?;
        table.row(name, row.pocl, &row.fragcl, &row.memory);
        rows.push(row);
    }
    table.mean();
    Ok(rows)
}

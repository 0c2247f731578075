//! Times the suite on fragcl and on PoCL, from the same sources and the launches in `tests/kernels/`.
//!
//! Arguments pick kernels by name, or the tables `warm`, `shapes` and `cold`. With none, everything runs.

#[path = "../../tests/support/mod.rs"]
pub mod support;

mod cold;
mod measure;
mod table;

use std::{env, fs};

use crate::measure::{Contenders, PROFILES};
use crate::support::Result;
use crate::support::device;
use crate::support::file::TestFile;
use crate::table::Table;

const TABLES: [&str; 3] = ["warm", "shapes", "cold"];

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, contender, kernel] = &arguments[..]
        && flag == cold::CHILD_FLAG
    {
        return cold::child(contender, kernel);
    }
    let suite = suite()?;
    if let Some(unknown) = arguments.iter().find(|name| !suite.contains(name) && !TABLES.contains(&name.as_str())) {
        return Err(format!("`{unknown}` is none of {}, {}", suite.join(", "), TABLES.join(", ")).into());
    }
    let is_picked = |name: &str| arguments.is_empty() || arguments.iter().any(|argument| argument == name);

    let contenders = Contenders::new()?;
    let gpu = device::open(PROFILES[0])?;
    println!("fragcl on {}, {}\nbeside {}", gpu.info().renderer, gpu.info().version, contenders.pocl_version());

    let kernels: Vec<_> = suite.iter().filter(|name| is_picked(name)).collect();
    if !kernels.is_empty() {
        let mut table = Table::start("The suite: best time in ms, and peak GPU memory over the data's size");
        for kernel in kernels {
            let file = TestFile::of_suite(kernel)?;
            let variables = file.templates[0].bench.as_deref().ok_or("the case has no `bench:`")?;
            table.row(kernel, contenders.measure(&file, variables)?);
        }
        table.mean();
    }
    if is_picked("warm") {
        let mut table = Table::start("A warm launch, and the wait for it: best time in ms");
        table.row("saxpy of 64", contenders.measure(&TestFile::of_suite("saxpy")?, "n=64")?.without_memory());
    }
    if is_picked("shapes") {
        let mut table = Table::start("blur on 70,000 pixels of any shape: best time in ms, and GPU memory");
        for variables in ["w=280 h=250", "w=1 h=70000", "w=70000 h=1"] {
            table.row(variables, contenders.measure(&TestFile::of_suite("blur")?, variables)?);
        }
    }
    if is_picked("cold") {
        cold::tables(&suite)?;
    }
    Ok(())
}

fn suite() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir("tests/kernels")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".cl").map(str::to_owned));
    }
    names.sort();
    Ok(names)
}

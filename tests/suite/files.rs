//! The launches of every file test give the expected results.

use crate::corpus::check_files;
use crate::runner::{run_cases, targets};

#[test]
fn launches_give_the_right_results() {
    let targets = targets("native,gles2");
    check_files(|file| Ok(if file.templates.is_empty() { Vec::new() } else { run_cases(file, &targets) }));
}

//! `fragcl completions` and `fragcl manual`: the command line's grammar, for a shell and for `man`.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;
use crate::failure::{Failure, Result};
use crate::terminal::print;

pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "fragcl", &mut script);
    print(String::from_utf8_lossy(&script))
}

/// Writes `fragcl.1`, and a page for each subcommand.
pub fn manual(folder: &Path) -> Result<()> {
    clap_mangen::generate_to(Cli::command(), folder).map_err(|error| Failure::in_file(folder, error))
}

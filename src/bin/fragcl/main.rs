//! The `fragcl` command: checks kernels, and runs them on files.

mod cli;
mod commands;
mod element;
mod failure;
mod files;
mod images;
mod launch;
mod number;
mod terminal;
mod values;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::{Cli, Command};

fn main() -> ExitCode {
    env_logger::init();
    let outcome = match Cli::parse().command {
        Command::Devices { json } => commands::devices(json),
        Command::Selftest { profile, seconds } => commands::selftest(&profile.device_options(), seconds),
        Command::Check { source, kernel, profile } => {
            commands::check(&source, kernel.as_deref(), &profile.device_options())
        }
        Command::Build(args) => commands::build(&args),
        Command::Run { launch, time } => commands::run(&launch, time),
        Command::Emit { launch, dir } => commands::emit(&launch, dir.as_deref()),
        #[cfg(feature = "icd")]
        Command::Icd { library, install } => commands::icd(library.as_deref(), install.as_deref()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            terminal::remark(&failure);
            failure.exit_code()
        }
    }
}

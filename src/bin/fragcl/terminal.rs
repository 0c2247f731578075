//! Printing that survives a closed pipe, which `println!` does not.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use crate::failure::{Failure, Result};

/// Prints a line of the command's result. A reader that has gone, such as `head`, is not a failure.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Failed(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line on standard error.
pub fn remark(line: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{line}");
}

/// "1 pass", "2 passes".
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

//! Why a command stopped, and the exit code that says so.

use std::fmt::{self, Display};
use std::path::Path;
use std::process::ExitCode;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// A file, the kernel or the device is.
    Failed(String),
    /// Like `Failed`, in the compiler's words.
    Refused(fragcl::Diagnostics),
    /// Like `Refused`, of what the extended level accepts.
    NeedsExtended(fragcl::Diagnostics),
}

impl Failure {
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::Failed(format!("{}: {problem}", path.display()))
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

impl From<fragcl::Error> for Failure {
    fn from(error: fragcl::Error) -> Self {
        match error {
            fragcl::Error::Compile(diagnostics) => Self::Refused(diagnostics),
            fragcl::Error::Options(_) | fragcl::Error::NoSuchKernel { .. } | fragcl::Error::NoSuchProfile(_) => {
                Self::Usage(error.to_string())
            }
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(message) | Self::Failed(message) => write!(f, "error: {message}"),
            Self::Refused(diagnostics) => diagnostics.fmt(f),
            Self::NeedsExtended(diagnostics) => {
                write!(f, "{}\nnote: `--extended` accepts this", diagnostics.to_string().trim_end())
            }
        }
    }
}

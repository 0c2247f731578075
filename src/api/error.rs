//! Everything that can go wrong, as values.

use std::path::PathBuf;
use std::{fmt, io};

use crate::diagnostic::{Diagnostics, Sources};
use crate::exec::Failure;
use crate::front::OptionsError;
use crate::front::binary::BinaryError;
use crate::gl::Fault;
use crate::profile::Profile;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. Its `Debug` form is its message, so that `unwrap` and `main` show a compiler's log as text.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program is not valid, a kernel is outside the subset, or a launch of it would be.
    #[error(transparent)]
    Compile(#[from] Diagnostics),
    /// The build options are not valid.
    #[error(transparent)]
    Options(#[from] OptionsError),
    /// The bytes are not a whole, sound `.fcl` file.
    #[error(transparent)]
    Binary(#[from] BinaryError),
    /// A source file cannot be read.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The reason.
        source: io::Error,
    },
    /// The program has no kernel of this name.
    #[error("there is no kernel `{name}`; the program has: {}", known.join(", "))]
    NoSuchKernel {
        /// The name that was asked for.
        name: String,
        /// The program's kernels.
        known: Vec<String>,
    },
    /// No profile has this name.
    #[error("there is no profile `{0}`; the profiles are: native, {names}", names = Profile::NAMES.join(", "))]
    NoSuchProfile(String),
    /// A launch has too many or too few arguments.
    #[error("`{kernel}` takes {} arguments ({}), but was given {given}", parameters.len(), parameters.join(", "))]
    ArgumentCount {
        /// The kernel's name.
        kernel: String,
        /// The names of its parameters.
        parameters: Vec<String>,
        /// How many arguments there were.
        given: usize,
    },
    /// An argument does not suit its parameter.
    #[error("parameter `{parameter}` of `{kernel}` {problem}")]
    Argument {
        /// The kernel's name.
        kernel: String,
        /// The parameter's name.
        parameter: String,
        /// The rest of the sentence.
        problem: String,
    },
    /// A size, a range or a name is not valid.
    #[error("{0}")]
    Invalid(String),
    /// There is no driver, or it failed.
    #[error(transparent)]
    Driver(#[from] Fault),
    /// The host has no room for a buffer.
    #[error("the host is out of memory")]
    OutOfHostMemory,
    /// An earlier failure left a buffer partly written. Writing or filling all of it makes it usable again.
    #[error("a buffer's contents were lost in an earlier failure")]
    Lost,
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Compile(diagnostics) => diagnostics.fmt(f),
            _ => write!(f, "{self}"),
        }
    }
}

impl Error {
    pub(super) fn from_failure(failure: Failure, sources: &Sources) -> Self {
        match failure {
            Failure::Driver(fault) => fault.into(),
            Failure::Refused(diagnostic) => Diagnostics::new(sources, [&diagnostic]).into(),
            Failure::Lost => Error::Lost,
            Failure::OutOfHostMemory => Error::OutOfHostMemory,
        }
    }

    /// For a failure that no kernel has a part in.
    pub(super) fn from_transfer(failure: Failure) -> Self {
        Error::from_failure(failure, &Sources::default())
    }
}

//! One function for each subcommand.

mod build;
mod check;
mod describe;
mod devices;
mod emit;
#[cfg(feature = "icd")]
mod icd;
mod run;
mod selftest;

pub use self::build::build;
pub use self::check::check;
pub use self::describe::{completions, manual};
pub use self::devices::devices;
pub use self::emit::emit;
#[cfg(feature = "icd")]
pub use self::icd::icd;
pub use self::run::run;
pub use self::selftest::selftest;

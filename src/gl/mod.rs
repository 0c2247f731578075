//! The OpenGL ES driver: headless contexts, what each can do, and safe wrappers over the few calls that a plan needs.
//!
//! Every wrapper makes its context current, skips state that is already set, and reports the driver's errors.

#![allow(unsafe_code)]

mod context;
mod display;
mod family;
mod fault;
mod headless;
mod loader;
mod probe;
mod program;
mod select;
mod state;
mod texture;

pub use context::{Context, DeviceInfo};
pub use fault::Fault;
pub use loader::Interceptor;
pub use probe::native_profile;
pub use program::{Draw, Program};
pub use select::{open, open_all};
pub use texture::Texture;

/// The name of a device's own profile.
pub const NATIVE: &str = "native";

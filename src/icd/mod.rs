//! The OpenCL 1.2 host API, as an installable client driver.
//!
//! `api` validates and converts what C passes. `model` holds the objects, and runs their commands on one thread that
//! owns the GL context. Both reach the compiler and the device only through the crate's public API.

mod api;
mod handle;
mod host;
mod model;

use opencl_sys::cl_int;

/// The error is one of OpenCL's codes.
type Result<T> = std::result::Result<T, cl_int>;

fn require(condition: bool, code: cl_int) -> Result<()> {
    if condition { Ok(()) } else { Err(code) }
}

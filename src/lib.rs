//! Runs OpenCL C kernels as OpenGL ES 2.0 fragment shaders.

pub mod diagnostic;
pub mod front;
pub mod check;
pub mod ir;
pub mod plan;
pub mod profile;
pub mod translate;

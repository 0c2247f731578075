//! Runs OpenCL C kernels as OpenGL ES 2.0 fragment shaders.

pub mod diagnostic;

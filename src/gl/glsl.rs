//! The GLSL that the probes and the copies share.

use crate::profile::Dialect;

/// The best floats that a fragment shader has. Unless a `#version` comes first, NVIDIA denies having `highp`.
pub const BEST_FLOATS: &str = "
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif";

pub fn version(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Es100 => "#version 100\n",
        Dialect::Es300 => "#version 300 es\n",
    }
}

/// A vertex shader that covers the viewport. Each of a draw's mappings makes a `vec2`, with the name at its place in `varyings`.
pub fn quad(dialect: Dialect, varyings: &[&str]) -> String {
    let (input, output) = if dialect == Dialect::Es100 { ("attribute", "varying") } else { ("in", "out") };
    let mapped = |(index, name)| format!("    {name} = corner * mapping[{index}].xy + mapping[{index}].zw;\n");
    format!(
        "{}{input} vec2 corner;
uniform vec4 mapping[{}];
{output} vec2 {};
void main() {{
{}    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}}",
        version(dialect),
        varyings.len(),
        varyings.join(", "),
        String::from_iter(varyings.iter().enumerate().map(mapped)),
    )
}

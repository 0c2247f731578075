//! A start-up probe of whether every byte that a shader writes is the byte that is stored.
//!
//! A shader gives a byte as its fraction of 255, and OpenGL ES 2.0 leaves the rounding of that to the GPU.

use std::rc::Rc;

use super::probe::{Probe, texture_of};
use super::{Context, Fault};

const FRAGMENT: &str = "
uniform mediump sampler2D bytes;
void main() {
    vec4 texel = texture2D(bytes, at);
    gl_FragColor = floor(texel * u[0].x + u[0].y) * u[0].z + texel * u[0].w;
}";

/// Kernels write bytes that they have computed, and bytes as they were fetched.
const COMPUTED: [f32; 4] = [255.0, 0.5, 1.0 / 255.0, 0.0];
const AS_FETCHED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

pub fn check_every_byte(context: &Rc<Context>) -> Result<(), Fault> {
    // So small that even a poor interpolator finds each texel.
    const SIZE: [u32; 2] = [16, 16];
    let texels = Vec::from_iter((0..=u8::MAX).map(|byte| [byte, !byte, byte ^ 0x55, byte ^ 0xaa]));
    let (probe, bytes) = (Probe::new(context, FRAGMENT)?, texture_of(context, SIZE, &texels)?);
    for way in [COMPUTED, AS_FETCHED] {
        if probe.draw(SIZE, &[[1.0, 1.0, 0.0, 0.0]], &[way], Some(&bytes))? != texels {
            return Err(Fault::Unfit("it does not store the bytes that a shader writes"));
        }
    }
    Ok(())
}

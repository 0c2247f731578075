//! Blending and the colour mask, which later versions of OpenGL ES keep for each colour output.

use glow::HasContext;

use super::switch;
use crate::gl::loader::Functions;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Output {
    blends: bool,
    mask: [bool; 4],
}

const NEUTRAL: Output = Output { blends: false, mask: [true; 4] };

/// One for each output, or one for all.
pub unsafe fn take(functions: &Functions) -> Vec<Output> {
    let gl = &**functions.gl;
    // SAFETY: the context is current, and a colour mask has four values.
    unsafe {
        let read = |index, mut mask: [i32; 4]| match &functions.indexed {
            Some(indexed) => {
                (indexed.get)(glow::COLOR_WRITEMASK, index, mask.as_mut_ptr());
                Output { blends: (indexed.is_enabled)(glow::BLEND, index) != 0, mask: mask.map(|on| on != 0) }
            }
            None => {
                gl.get_parameter_i32_slice(glow::COLOR_WRITEMASK, &mut mask);
                Output { blends: gl.is_enabled(glow::BLEND), mask: mask.map(|on| on != 0) }
            }
        };
        let count = if functions.indexed.is_some() { gl.get_parameter_i32(glow::MAX_DRAW_BUFFERS) } else { 1 };
        let outputs = (0..count.cast_unsigned()).map(|index| read(index, [0; 4])).collect();
        restore(functions, &[NEUTRAL]);
        outputs
    }
}

pub unsafe fn restore(functions: &Functions, outputs: &[Output]) {
    let (gl, Some(&first)) = (&**functions.gl, outputs.first()) else { return };
    // SAFETY: the context is current, and has as many outputs as were saved.
    unsafe {
        let [red, green, blue, alpha] = first.mask;
        gl.color_mask(red, green, blue, alpha);
        switch(gl, glow::BLEND, first.blends);
        let Some(indexed) = &functions.indexed else { return };
        for (index, output) in (0..).zip(outputs).filter(|&(_, &output)| output != first) {
            let [red, green, blue, alpha] = output.mask.map(u8::from);
            (indexed.set_mask)(index, red, green, blue, alpha);
            (if output.blends { indexed.enable } else { indexed.disable })(glow::BLEND, index);
        }
    }
}

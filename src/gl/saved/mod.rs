//! Sets aside the application's GL state while fragcl uses its context, and puts it back.
//!
//! Everything that could change what a draw or a transfer does is saved and made neutral. So is everything that fragcl
//! sets. Every function here is unsafe for the same reason: the context must be current.

mod attributes;
mod outputs;

use std::num::NonZeroU32;

use glow::HasContext;

use self::attributes::Attributes;
use self::outputs::Output;
use super::loader::Functions;

/// What a context needs in order to have a piece of state.
#[derive(Clone, Copy)]
enum Need {
    Nothing,
    Es3,
    Es3Or(&'static str),
    Extension(&'static str),
}

const SWITCHES: [(u32, Need); 9] = [
    (glow::CULL_FACE, Need::Nothing),
    (glow::DEPTH_TEST, Need::Nothing),
    (glow::DITHER, Need::Nothing),
    (glow::POLYGON_OFFSET_FILL, Need::Nothing),
    (glow::SAMPLE_ALPHA_TO_COVERAGE, Need::Nothing),
    (glow::SAMPLE_COVERAGE, Need::Nothing),
    (glow::SCISSOR_TEST, Need::Nothing),
    (glow::STENCIL_TEST, Need::Nothing),
    (glow::RASTERIZER_DISCARD, Need::Es3),
];

const PACK_INVERT_MESA: u32 = 0x8758;
const PACK_REVERSE_ROW_ORDER_ANGLE: u32 = 0x93a4;

/// Each with its neutral value.
const PIXEL_STORES: [(u32, i32, Need); 10] = [
    (glow::PACK_ALIGNMENT, 1, Need::Nothing),
    (glow::UNPACK_ALIGNMENT, 1, Need::Nothing),
    (glow::PACK_ROW_LENGTH, 0, Need::Es3Or("GL_NV_pack_subimage")),
    (glow::PACK_SKIP_ROWS, 0, Need::Es3Or("GL_NV_pack_subimage")),
    (glow::PACK_SKIP_PIXELS, 0, Need::Es3Or("GL_NV_pack_subimage")),
    (glow::UNPACK_ROW_LENGTH, 0, Need::Es3Or("GL_EXT_unpack_subimage")),
    (glow::UNPACK_SKIP_ROWS, 0, Need::Es3Or("GL_EXT_unpack_subimage")),
    (glow::UNPACK_SKIP_PIXELS, 0, Need::Es3Or("GL_EXT_unpack_subimage")),
    (PACK_INVERT_MESA, 0, Need::Extension("GL_MESA_pack_invert")),
    (PACK_REVERSE_ROW_ORDER_ANGLE, 0, Need::Extension("GL_ANGLE_pack_reverse_row_order")),
];

/// Each target with the name of its binding.
const BUFFERS: [(u32, u32, Need); 3] = [
    (glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING, Need::Nothing),
    (glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING, Need::Es3Or("GL_NV_pixel_buffer_object")),
    (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING, Need::Es3Or("GL_NV_pixel_buffer_object")),
];

/// The extensions under which OpenGL ES 2.0 has one framebuffer to read and another to draw to.
const READ_FRAMEBUFFER: [Need; 3] = [
    Need::Es3Or("GL_ANGLE_framebuffer_blit"),
    Need::Es3Or("GL_NV_framebuffer_blit"),
    Need::Es3Or("GL_APPLE_framebuffer_multisample"),
];

fn has(gl: &glow::Context, need: Need) -> bool {
    match need {
        Need::Nothing => true,
        Need::Es3 => gl.version().major >= 3,
        Need::Es3Or(name) => has(gl, Need::Es3) || has(gl, Need::Extension(name)),
        Need::Extension(name) => gl.supported_extensions().contains(name),
    }
}

/// The object that is bound, if any.
pub unsafe fn binding(gl: &glow::Context, name: u32) -> Option<NonZeroU32> {
    // SAFETY: the context is current.
    NonZeroU32::new(unsafe { gl.get_parameter_i32(name) }.cast_unsigned())
}

unsafe fn switch(gl: &glow::Context, name: u32, on: bool) {
    // SAFETY: the context is current.
    unsafe { if on { gl.enable(name) } else { gl.disable(name) } }
}

/// The application's state.
pub struct Saved {
    switches: Vec<(u32, bool)>,
    pixel_stores: Vec<(u32, i32)>,
    buffers: Vec<(u32, Option<glow::Buffer>)>,
    framebuffers: Vec<(u32, Option<glow::Framebuffer>)>,
    outputs: Vec<Output>,
    attributes: Attributes,
    program: Option<glow::Program>,
    /// Whether transform feedback was running. It is paused meanwhile, since it forbids a change of program.
    feeds_back: bool,
    viewport: [i32; 4],
    scissor: [i32; 4],
    clear_colour: [f32; 4],
    active_unit: u32,
    /// Only those that have been used.
    units: Vec<Unit>,
}

struct Unit {
    index: u32,
    texture: Option<glow::Texture>,
    sampler: Option<glow::Sampler>,
}

impl Saved {
    pub unsafe fn take(functions: &Functions) -> Saved {
        let gl = &**functions.gl;
        // SAFETY: the context is current, and each array has as many values as the state that is read into it.
        unsafe {
            let switches = SWITCHES.into_iter().filter(|&(_, need)| has(gl, need));
            let pixel_stores = PIXEL_STORES.into_iter().filter(|&(.., need)| has(gl, need));
            let buffers = BUFFERS.into_iter().filter(|&(.., need)| has(gl, need));
            let mut framebuffers = vec![(glow::FRAMEBUFFER, glow::FRAMEBUFFER_BINDING)];
            if READ_FRAMEBUFFER.into_iter().any(|need| has(gl, need)) {
                framebuffers.push((glow::READ_FRAMEBUFFER, glow::READ_FRAMEBUFFER_BINDING));
            }
            let framebuffer = |(target, name)| (target, binding(gl, name).map(glow::NativeFramebuffer));
            let mut saved = Saved {
                switches: switches.map(|(name, _)| (name, gl.is_enabled(name))).collect(),
                pixel_stores: pixel_stores.clone().map(|(name, ..)| (name, gl.get_parameter_i32(name))).collect(),
                buffers: buffers.map(|(target, name, _)| (target, binding(gl, name).map(glow::NativeBuffer))).collect(),
                framebuffers: framebuffers.into_iter().map(framebuffer).collect(),
                outputs: outputs::take(functions),
                attributes: Attributes::take(functions),
                program: binding(gl, glow::CURRENT_PROGRAM).map(glow::NativeProgram),
                feeds_back: has(gl, Need::Es3)
                    && gl.get_parameter_bool(glow::TRANSFORM_FEEDBACK_ACTIVE)
                    && !gl.get_parameter_bool(glow::TRANSFORM_FEEDBACK_PAUSED),
                viewport: [0; 4],
                scissor: [0; 4],
                clear_colour: [0.0; 4],
                active_unit: gl.get_parameter_i32(glow::ACTIVE_TEXTURE).cast_unsigned(),
                units: Vec::new(),
            };
            gl.get_parameter_i32_slice(glow::VIEWPORT, &mut saved.viewport);
            gl.get_parameter_i32_slice(glow::SCISSOR_BOX, &mut saved.scissor);
            gl.get_parameter_f32_slice(glow::COLOR_CLEAR_VALUE, &mut saved.clear_colour);

            saved.switches.iter().filter(|&&(_, on)| on).for_each(|&(name, _)| gl.disable(name));
            pixel_stores.for_each(|(name, neutral, _)| gl.pixel_store_i32(name, neutral));
            saved.buffers.iter().for_each(|&(target, _)| gl.bind_buffer(target, None));
            if saved.feeds_back {
                gl.pause_transform_feedback();
            }
            saved
        }
    }

    /// Saves a texture unit, which is the active one, before its first use.
    pub unsafe fn take_unit(&mut self, gl: &glow::Context, index: u32) {
        if self.units.iter().any(|unit| unit.index == index) {
            return;
        }
        // SAFETY: the context is current, and has sampler objects if it says that one is bound.
        unsafe {
            let texture = binding(gl, glow::TEXTURE_BINDING_2D).map(glow::NativeTexture);
            let sampler =
                has(gl, Need::Es3).then(|| binding(gl, glow::SAMPLER_BINDING)).flatten().map(glow::NativeSampler);
            if sampler.is_some() {
                gl.bind_sampler(index, None);
            }
            self.units.push(Unit { index, texture, sampler });
        }
    }

    pub unsafe fn restore(self, functions: &Functions) {
        let gl = &**functions.gl;
        // SAFETY: the context is current, and every value came from it.
        unsafe {
            for Unit { index, texture, sampler } in self.units {
                gl.active_texture(glow::TEXTURE0 + index);
                gl.bind_texture(glow::TEXTURE_2D, texture);
                if sampler.is_some() {
                    gl.bind_sampler(index, sampler);
                }
            }
            gl.active_texture(self.active_unit);
            // A program that was deleted while in use has gone by now.
            gl.use_program(self.program.filter(|&program| gl.is_program(program)));
            if self.feeds_back {
                gl.resume_transform_feedback();
            }
            self.attributes.restore(gl);
            outputs::restore(functions, &self.outputs);
            self.switches.into_iter().for_each(|(name, on)| switch(gl, name, on));
            self.pixel_stores.into_iter().for_each(|(name, value)| gl.pixel_store_i32(name, value));
            self.buffers.into_iter().for_each(|(target, buffer)| gl.bind_buffer(target, buffer));
            self.framebuffers.into_iter().for_each(|(target, framebuffer)| gl.bind_framebuffer(target, framebuffer));
            let [x, y, width, height] = self.viewport;
            gl.viewport(x, y, width, height);
            let [x, y, width, height] = self.scissor;
            gl.scissor(x, y, width, height);
            let [red, green, blue, alpha] = self.clear_colour;
            gl.clear_color(red, green, blue, alpha);
        }
    }
}

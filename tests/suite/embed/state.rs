//! Scrambles a context's state, and lists it.

use std::ffi::c_void;

use glow::HasContext;

use super::application::{Application, function};

const UNITS: u32 = 8;
const ATTRIBUTES: u32 = 4;

const SWITCHES: [u32; 9] = [
    glow::BLEND,
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::DITHER,
    glow::POLYGON_OFFSET_FILL,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_COVERAGE,
    glow::SCISSOR_TEST,
    glow::STENCIL_TEST,
];

const SUBIMAGE: [u32; 6] = [
    glow::PACK_ROW_LENGTH,
    glow::PACK_SKIP_PIXELS,
    glow::PACK_SKIP_ROWS,
    glow::UNPACK_ROW_LENGTH,
    glow::UNPACK_SKIP_PIXELS,
    glow::UNPACK_SKIP_ROWS,
];

impl Application {
    /// Without `beyond_es2`, only the state that every OpenGL ES 2.0 has.
    pub fn scramble(&self, beyond_es2: bool) {
        let gl = &self.gl;
        // SAFETY: the context is current, and nothing is drawn or transferred.
        unsafe {
            for unit in (0..UNITS).rev().chain([3]) {
                gl.active_texture(glow::TEXTURE0 + unit);
                self.texture(1, 1, &[[9; 4]]);
            }
            SWITCHES.into_iter().for_each(|name| gl.enable(name));
            gl.blend_func(glow::ZERO, glow::ONE);
            gl.cull_face(glow::FRONT_AND_BACK);
            gl.depth_func(glow::NEVER);
            gl.stencil_func(glow::NEVER, 1, 1);
            gl.sample_coverage(0.0, false);
            gl.color_mask(false, true, false, false);
            gl.clear_color(0.25, 0.5, 0.75, 1.0);
            gl.scissor(1, 2, 0, 0);
            gl.viewport(5, 6, 7, 8);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 8);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 8);
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.bind_renderbuffer(glow::RENDERBUFFER, gl.create_renderbuffer().ok());
            gl.use_program(Some(self.program()));
            if beyond_es2 {
                self.scramble_beyond_es2();
            }
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, gl.create_buffer().ok());
            for index in 0..ATTRIBUTES {
                gl.bind_buffer(glow::ARRAY_BUFFER, gl.create_buffer().ok());
                gl.vertex_attrib_pointer_f32(index, 3, glow::SHORT, true, 20, 4 + 2 * index as i32);
                if index % 2 == 1 {
                    gl.enable_vertex_attrib_array(index);
                }
            }
            assert_eq!(gl.get_error(), glow::NO_ERROR);
        }
    }

    unsafe fn scramble_beyond_es2(&self) {
        let gl = &self.gl;
        // SAFETY: the context is current, and its version or extensions have each piece of state.
        unsafe {
            if self.has_subimages() {
                SUBIMAGE.into_iter().zip(3..).for_each(|(name, value)| gl.pixel_store_i32(name, value));
            }
            if gl.version().major < 3 {
                return;
            }
            gl.enable(glow::RASTERIZER_DISCARD);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, gl.create_buffer().ok());
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, gl.create_buffer().ok());
            (0..UNITS).for_each(|unit| gl.bind_sampler(unit, gl.create_sampler().ok()));
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            gl.vertex_attrib_divisor(0, 1);
            gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, gl.create_buffer().ok());
            gl.buffer_data_size(glow::TRANSFORM_FEEDBACK_BUFFER, 256, glow::STREAM_READ);
            gl.begin_transform_feedback(glow::POINTS);
            if gl.version().minor >= 2 {
                gl.disable_draw_buffer(glow::BLEND, 0);
                gl.color_mask_draw_buffer(1, true, false, false, true);
            }
        }
    }

    fn has_subimages(&self) -> bool {
        let offers = |name| self.gl.supported_extensions().contains(name);
        self.gl.version().major >= 3 || (offers("GL_NV_pack_subimage") && offers("GL_EXT_unpack_subimage"))
    }

    unsafe fn program(&self) -> glow::Program {
        let gl = &self.gl;
        // SAFETY: the context is current.
        unsafe {
            let program = gl.create_program().unwrap();
            for (stage, output) in [(glow::VERTEX_SHADER, "gl_Position"), (glow::FRAGMENT_SHADER, "gl_FragColor")] {
                let shader = gl.create_shader(stage).unwrap();
                gl.shader_source(shader, &format!("void main() {{ {output} = vec4(0.0); }}"));
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            if gl.version().major >= 3 {
                gl.transform_feedback_varyings(program, &["gl_Position"], glow::INTERLEAVED_ATTRIBS);
            }
            gl.link_program(program);
            program
        }
    }

    /// A line for each piece of state, of the core and of extensions, that the context answers for.
    pub fn state(&self) -> Vec<String> {
        let (gl, mut lines) = (&self.gl, Vec::new());
        // SAFETY: the context is current, the types are those of the headers, and no state has 1024 values.
        unsafe {
            assert_eq!(gl.get_error(), glow::NO_ERROR);
            let mut note = |label: String, read: &dyn Fn(&mut [i32])| {
                let mut values = [0; 1024];
                read(&mut values);
                if gl.get_error() == glow::NO_ERROR {
                    lines.push(format!("{label} = {:?}", &values[..4]));
                }
            };
            const TIMESTAMP: u32 = 0x8e28;
            // The free memory that GL_NVX_gpu_memory_info reports.
            const MEMORY: std::ops::Range<u32> = 0x9047..0x904c;
            for name in
                (0x0b00..0x0e00).chain(0x8000..0x9400).filter(|name| *name != TIMESTAMP && !MEMORY.contains(name))
            {
                note(format!("{name:#x}"), &|values| gl.get_parameter_i32_slice(name, values));
            }
            let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            for unit in 0..UNITS {
                gl.active_texture(glow::TEXTURE0 + unit);
                for name in [glow::TEXTURE_BINDING_2D, glow::SAMPLER_BINDING] {
                    note(format!("unit {unit} {name:#x}"), &|values| gl.get_parameter_i32_slice(name, values));
                }
            }
            gl.active_texture(active);

            type Indexed<T> = unsafe extern "system" fn(u32, u32, *mut T);
            let (output, attribute): (Indexed<i32>, Indexed<i32>) =
                (function(c"glGetIntegeri_v"), function(c"glGetVertexAttribiv"));
            let pointer: Indexed<c_void> = function(c"glGetVertexAttribPointerv");
            for index in 0..ATTRIBUTES {
                for name in [glow::BLEND, glow::COLOR_WRITEMASK] {
                    note(format!("output {index} {name:#x}"), &|values| output(name, index, values.as_mut_ptr()));
                }
                for name in (0x8622..=0x8625).chain([0x886a, 0x889f, 0x88fe]) {
                    note(format!("attribute {index} {name:#x}"), &|values| attribute(index, name, values.as_mut_ptr()));
                }
                let name = glow::VERTEX_ATTRIB_ARRAY_POINTER;
                note(format!("pointer {index}"), &|values| pointer(index, name, values.as_mut_ptr().cast()));
            }
        }
        lines
    }
}

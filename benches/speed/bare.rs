//! The least GL that moves data and draws, as the measure of what fragcl adds to it.

#![allow(unsafe_code)]

use glow::{HasContext, PixelPackData, PixelUnpackData};
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::context::PossiblyCurrentGlContext;

use crate::support::Result;
use crate::support::context::new_context;

/// A context, whose objects go with it.
pub struct Bare {
    context: PossiblyCurrentContext,
    gl: glow::Context,
}

#[derive(Clone, Copy)]
pub struct Format {
    internal: u32,
    layout: u32,
    channel: u32,
    texel_bytes: usize,
}

impl Format {
    pub fn named(name: &str) -> Result<Format> {
        let (internal, layout, channel, texel_bytes) = match name {
            "RGBA8" => (glow::RGBA, glow::RGBA, glow::UNSIGNED_BYTE, 4),
            "RGBA32F" => (glow::RGBA32F, glow::RGBA, glow::FLOAT, 16),
            "RGBA32UI" => (glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT, 16),
            _ => return Err(format!("no format is called {name}").into()),
        };
        Ok(Format { internal, layout, channel, texel_bytes })
    }
}

#[derive(Clone, Copy)]
pub struct Texture {
    name: glow::Texture,
    format: Format,
    width: i32,
    height: i32,
}

impl Texture {
    pub fn bytes(&self) -> usize {
        (self.width * self.height) as usize * self.format.texel_bytes
    }
}

#[derive(Clone, Copy)]
pub struct Target {
    framebuffer: glow::Framebuffer,
    first: Texture,
}

/// One triangle covers the target, with no seam along its diagonal.
const CORNERS: [f32; 6] = [0.0, 0.0, 2.0, 0.0, 0.0, 2.0];

impl Bare {
    pub fn new() -> Result<Bare> {
        let (context, gl) = new_context();
        // SAFETY: the context is current, and the attribute reads the buffer that has just been filled.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&CORNERS), glow::STATIC_DRAW);
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(0);
            gl.disable(glow::DITHER);
        }
        Ok(Bare { context, gl })
    }

    /// fragcl's devices take turns on this thread.
    fn gl(&self) -> Result<&glow::Context> {
        if !self.context.is_current() {
            self.context.make_current_surfaceless()?;
        }
        Ok(&self.gl)
    }

    /// A texture that holds `bytes`, in rows of at most `width` texels.
    pub fn texture(&self, format: Format, width: usize, bytes: &[u8]) -> Result<Texture> {
        let (gl, texels) = (self.gl()?, bytes.len().div_ceil(format.texel_bytes));
        let (width, height) = (width.min(texels) as i32, texels.div_ceil(width) as i32);
        let (kind, Format { internal, layout, channel, .. }) = (glow::TEXTURE_2D, format);
        // SAFETY: the context is current, and no pixels are passed.
        let name = unsafe {
            let name = gl.create_texture()?;
            gl.bind_texture(kind, Some(name));
            gl.tex_image_2d(kind, 0, internal as i32, width, height, 0, layout, channel, PixelUnpackData::Slice(None));
            gl.tex_parameter_i32(kind, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            gl.tex_parameter_i32(kind, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            gl.tex_parameter_i32(kind, glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE as i32);
            gl.tex_parameter_i32(kind, glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE as i32);
            name
        };
        let (texture, mut padded) = (Texture { name, format, width, height }, bytes.to_vec());
        padded.resize(texture.bytes(), 0);
        self.write(texture, &padded).map(|()| texture)
    }

    pub fn write(&self, texture: Texture, bytes: &[u8]) -> Result<()> {
        let (gl, Texture { name, format, width, height }) = (self.gl()?, texture);
        let pixels = PixelUnpackData::Slice(Some(&bytes[..texture.bytes()]));
        // SAFETY: the context is current, and there are as many pixels as GL reads.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(name));
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, format.layout, format.channel, pixels);
            gl.finish();
        }
        Ok(())
    }

    /// Reads the target's first texture.
    pub fn read(&self, target: Target, bytes: &mut [u8]) -> Result<()> {
        let (gl, Texture { format, width, height, .. }) = (self.gl()?, target.first);
        let pixels = PixelPackData::Slice(Some(&mut bytes[..target.first.bytes()]));
        // SAFETY: the context is current, and there is room for every pixel.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(target.framebuffer));
            gl.read_pixels(0, 0, width, height, format.layout, format.channel, pixels);
        }
        Ok(())
    }

    pub fn target(&self, textures: &[Texture]) -> Result<Target> {
        let (gl, attachments) = (self.gl()?, Vec::from_iter((glow::COLOR_ATTACHMENT0..).take(textures.len())));
        // SAFETY: the context is current, and the textures are its own.
        unsafe {
            let framebuffer = gl.create_framebuffer()?;
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            for (texture, &attachment) in textures.iter().zip(&attachments) {
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, Some(texture.name), 0);
            }
            if textures.len() > 1 {
                gl.draw_buffers(&attachments);
            }
            Ok(Target { framebuffer, first: textures[0] })
        }
    }

    /// Links a program whose samplers use the texture units in the order given. Each uniform is an array of `vec4`.
    pub fn program(
        &self,
        vertex: &str,
        fragment: &str,
        samplers: &[String],
        uniforms: &[(&str, &[u8])],
    ) -> Result<glow::Program> {
        let gl = self.gl()?;
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            let program = gl.create_program()?;
            for (stage, text) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gl.get_shader_info_log(shader).into());
                }
                gl.attach_shader(program, shader);
            }
            gl.bind_attrib_location(program, 0, "corner");
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program).into());
            }
            gl.use_program(Some(program));
            for (name, unit) in samplers.iter().zip(0..) {
                gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), unit);
            }
            for (name, bytes) in uniforms {
                let floats = bytemuck::pod_collect_to_vec(bytes);
                gl.uniform_4_f32_slice(gl.get_uniform_location(program, name).as_ref(), &floats);
            }
            Ok(program)
        }
    }

    /// Draws over the whole target and waits.
    pub fn draw(&self, program: glow::Program, inputs: &[Texture], target: Target) -> Result<()> {
        let gl = self.gl()?;
        // SAFETY: the context is current, the objects are its own, and the vertex buffer has three corners.
        unsafe {
            gl.use_program(Some(program));
            for (texture, unit) in inputs.iter().zip(glow::TEXTURE0..) {
                gl.active_texture(unit);
                gl.bind_texture(glow::TEXTURE_2D, Some(texture.name));
            }
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(target.framebuffer));
            gl.viewport(0, 0, target.first.width, target.first.height);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            gl.finish();
        }
        Ok(())
    }
}

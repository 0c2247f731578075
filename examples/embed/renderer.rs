//! The application's renderer, which knows nothing of fragcl. It sets its GL state once, and counts on it to stay.

use std::error::Error;
use std::rc::Rc;

use glow::HasContext;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::{Api, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::prelude::{GlDisplay, GlSurface, NotCurrentGlContext};
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use minifb::Window;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

const VERTEX: &str = "
    attribute vec2 corner;
    uniform float angle;
    varying vec2 at;
    void main() {
        at = 0.5 * corner + 0.5;
        gl_Position = vec4(0.7 * mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner, 0.0, 1.0);
    }";

const FRAGMENT: &str = "
    precision mediump float;
    uniform sampler2D picture;
    varying vec2 at;
    void main() {
        gl_FragColor = texture2D(picture, at);
    }";

/// Draws a turning square with a texture on it, blended over the background.
pub struct Renderer {
    pub gl: Rc<glow::Context>,
    pub texture: glow::Texture,
    angle: Option<glow::UniformLocation>,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
}

impl Renderer {
    /// The texture starts with some white texels.
    ///
    /// # Safety
    ///
    /// The window must outlive the renderer.
    pub unsafe fn new(window: &Window, texels: i32, white: &[[i32; 2]]) -> Result<Renderer, Box<dyn Error>> {
        // SAFETY: the caller's promise. The context is current before any GL call, and stays so.
        unsafe {
            let (handle, [width, height]) = (window.window_handle()?.as_raw(), <[usize; 2]>::from(window.get_size()));
            let display = Display::new(window.display_handle()?.as_raw())?;
            let template = ConfigTemplateBuilder::new().with_api(Api::GLES2).with_alpha_size(0).build();
            let config = display.find_configs(template)?.next().ok_or("EGL has no configuration for a window")?;
            let [width, height] = [width as u32, height as u32].map(TryFrom::try_from);
            let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, width?, height?);
            let surface = display.create_window_surface(&config, &attributes)?;
            let attributes = ContextAttributesBuilder::new()
                .with_context_api(ContextApi::Gles(Some(Version::new(2, 0))))
                .build(None);
            let context = display.create_context(&config, &attributes)?.make_current(&surface)?;
            let gl = Rc::new(glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)));

            let texture = paint_texture(&gl, texels, white)?;
            let program = set_up_square(&gl)?;
            gl.enable(glow::BLEND);
            gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
            gl.clear_color(0.2, 0.2, 0.4, 1.0);
            Ok(Renderer { angle: gl.get_uniform_location(program, "angle"), gl, texture, context, surface })
        }
    }

    pub fn draw(&self, angle: f32) -> Result<(), Box<dyn Error>> {
        // SAFETY: the context is current, and the attribute's buffer has four vertices.
        unsafe {
            self.gl.clear(glow::COLOR_BUFFER_BIT);
            self.gl.uniform_1_f32(self.angle.as_ref(), angle);
            self.gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
        }
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}

unsafe fn paint_texture(gl: &glow::Context, size: i32, white: &[[i32; 2]]) -> Result<glow::Texture, String> {
    // SAFETY: the context is current, and no pixels are passed.
    unsafe {
        let (texture, framebuffer) = (gl.create_texture()?, gl.create_framebuffer()?);
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
        let (format, none) = (glow::RGBA, glow::PixelUnpackData::Slice(None));
        gl.tex_image_2d(glow::TEXTURE_2D, 0, format as i32, size, size, 0, format, glow::UNSIGNED_BYTE, none);
        for (name, value) in [
            (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
            (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ] {
            gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
        }
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, Some(texture), 0);
        gl.clear(glow::COLOR_BUFFER_BIT);
        gl.enable(glow::SCISSOR_TEST);
        gl.clear_color(1.0, 1.0, 1.0, 1.0);
        for &[x, y] in white {
            gl.scissor(x, y, 1, 1);
            gl.clear(glow::COLOR_BUFFER_BIT);
        }
        gl.disable(glow::SCISSOR_TEST);
        gl.delete_framebuffer(framebuffer);
        Ok(texture)
    }
}

unsafe fn set_up_square(gl: &glow::Context) -> Result<glow::Program, String> {
    const CORNERS: [f32; 8] = [-1.0, -1.0, 1.0, -1.0, -1.0, 1.0, 1.0, 1.0];
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program()?;
        for (stage, source) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, FRAGMENT)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.bind_attrib_location(program, 0, "corner");
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(gl.get_program_info_log(program));
        }
        gl.use_program(Some(program));
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&CORNERS), glow::STATIC_DRAW);
        gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(0);
        Ok(program)
    }
}

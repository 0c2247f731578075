//! Sets a context's bindings, and remembers them so that a repeated launch makes few calls.
//!
//! Every function here is unsafe for the same reason: the context that the state belongs to must be current.

use glow::HasContext;

use super::Fault;
use crate::plan::Rect;

/// Where the only vertex attribute is bound.
pub const CORNER_LOCATION: u32 = 0;

pub fn gl_rect(Rect { x, y, width, height }: Rect) -> [i32; 4] {
    [x, y, width, height].map(u32::cast_signed)
}

/// `None` and short lists mean that the binding is not known.
#[derive(Default)]
pub struct State {
    program: Option<glow::Program>,
    viewport: Option<Rect>,
    scissor: Option<Rect>,
    active_unit: Option<usize>,
    units: Vec<Option<glow::Texture>>,
    /// The framebuffer's colour attachments, if they are known to be complete.
    targets: Vec<glow::Texture>,
    /// How many attachment points may hold a texture.
    attached: usize,
    draw_buffers: usize,
}

impl State {
    /// Sets everything that never changes: one framebuffer, one triangle, and no dithering or row alignment.
    pub unsafe fn set_up(gl: &glow::Context) -> Result<Self, Fault> {
        const CORNERS: [f32; 6] = [0.0, 0.0, 2.0, 0.0, 0.0, 2.0];
        // SAFETY: the context is current, and the attribute reads three vertices from a buffer that holds three.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().map_err(|_| Fault::OutOfMemory)?));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer().map_err(|_| Fault::OutOfMemory)?));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&CORNERS), glow::STATIC_DRAW);
            gl.vertex_attrib_pointer_f32(CORNER_LOCATION, 2, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(CORNER_LOCATION);
            gl.disable(glow::DITHER);
            gl.enable(glow::SCISSOR_TEST);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
        }
        Ok(Self { draw_buffers: 1, ..Self::default() })
    }

    /// Makes the next use of each binding set it again.
    pub fn forget(&mut self) {
        *self = Self { attached: self.attached, draw_buffers: self.draw_buffers, ..Self::default() };
    }

    /// GL unbinds a texture that is deleted, and may give its name to the next one.
    pub fn forget_texture(&mut self, texture: glow::Texture) {
        for unit in &mut self.units {
            unit.take_if(|bound| *bound == texture);
        }
        if self.targets.contains(&texture) {
            self.targets.clear();
        }
    }

    pub fn forget_program(&mut self, program: glow::Program) {
        self.program.take_if(|used| *used == program);
    }

    pub unsafe fn use_program(&mut self, gl: &glow::Context, program: glow::Program) {
        if self.program.replace(program) != Some(program) {
            // SAFETY: the context is current.
            unsafe { gl.use_program(Some(program)) };
        }
    }

    pub unsafe fn set_viewport(&mut self, gl: &glow::Context, rect: Rect) {
        if self.viewport.replace(rect) != Some(rect) {
            let [x, y, width, height] = gl_rect(rect);
            // SAFETY: the context is current.
            unsafe { gl.viewport(x, y, width, height) };
        }
    }

    pub unsafe fn set_scissor(&mut self, gl: &glow::Context, rect: Rect) {
        if self.scissor.replace(rect) != Some(rect) {
            let [x, y, width, height] = gl_rect(rect);
            // SAFETY: the context is current.
            unsafe { gl.scissor(x, y, width, height) };
        }
    }

    /// Binds a texture for a shader to sample.
    pub unsafe fn bind(&mut self, gl: &glow::Context, unit: usize, texture: glow::Texture) {
        if self.units.len() <= unit {
            self.units.resize(unit + 1, None);
        }
        // SAFETY: the context is current.
        unsafe {
            if self.units[unit].replace(texture) != Some(texture) {
                if self.active_unit.replace(unit) != Some(unit) {
                    gl.active_texture(glow::TEXTURE0 + unit as u32);
                }
                gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            }
        }
    }

    /// Makes a texture the one that `glTex*` calls change.
    pub unsafe fn edit(&mut self, gl: &glow::Context, texture: glow::Texture) {
        // SAFETY: the context is current. With no active unit known no binding is known either, so `bind` sets both.
        unsafe { self.bind(gl, self.active_unit.unwrap_or(0), texture) };
    }

    /// Makes these textures the framebuffer's only attachments.
    pub unsafe fn attach(
        &mut self,
        gl: &glow::Context,
        targets: impl ExactSizeIterator<Item = glow::Texture> + Clone,
    ) -> Result<(), Fault> {
        if self.targets.iter().copied().eq(targets.clone()) {
            return Ok(());
        }
        let count = targets.len();
        let points = (0..count.max(self.attached) as u32).map(|index| glow::COLOR_ATTACHMENT0 + index);
        self.targets.clear();
        self.attached = count;
        // SAFETY: the context is current. More than one target is used only where the driver has `glDrawBuffers`.
        let status = unsafe {
            for (point, texture) in points.clone().zip(targets.clone().map(Some).chain(std::iter::repeat(None))) {
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, glow::TEXTURE_2D, texture, 0);
            }
            if std::mem::replace(&mut self.draw_buffers, count) != count {
                gl.draw_buffers(&points.take(count).collect::<Vec<_>>());
            }
            gl.check_framebuffer_status(glow::FRAMEBUFFER)
        };
        if status != glow::FRAMEBUFFER_COMPLETE {
            return Err(Fault::IncompleteFramebuffer(status));
        }
        self.targets.extend(targets);
        Ok(())
    }
}
